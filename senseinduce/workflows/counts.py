"""The document-by-sense matrix."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack
lazy import narwhals as nw

from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import Inputs, check_keywords, each_input, open_inputs
from senseinduce.io.frames import Tabular, as_frame, frame_of, library_of
from senseinduce.io.memory import Table
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.tagger import Tagger
from senseinduce.senses.texts import as_document

DENSE_LIMIT = 500 * 10**6  # cells, of four bytes


class Counts(NamedTuple):
    """What `sense_counts` gives when it is asked for a sparse matrix.

    Attributes:
        matrix: [document, sense] a SciPy `csr_array`.
        documents, senses: The ids of its rows and of its columns.
    """

    matrix: csr_array
    documents: list[str]
    senses: list[str]

    def dense(self) -> Array:
        """The matrix as a NumPy array, unless that would be over the limit."""
        rows, columns = self.matrix.shape
        if rows * columns > DENSE_LIMIT:
            raise SettingError(
                f"{rows:,} documents by {columns:,} senses are over the limit of "
                f"{DENSE_LIMIT:,} cells. Give {option('sparse', True)}, or fewer words."
            )
        return np.asarray(self.matrix.toarray())


def sense_counts(
    senses: Inventory | PathLike,
    inputs: Inputs,
    *,
    threshold: float = 0.0,
    sparse: bool = False,
    like: Tabular | str | None = None,
    **reading: Any,
) -> Any:
    """Count how often each document uses each sense.

    Args:
        senses, inputs, threshold, **reading: As in `tag`. A table is read as running text.
        sparse: Whether to return `Counts`, for more senses than a frame can hold.
        like: Where the input is no frame, the kind that is wanted: as in `Inventory.to_frame`.

    Returns:
        A frame with a column for each sense's id. For a frame or a Series it is of the same kind,
        with the same rows and index. Otherwise its first column, `document`, has their ids.

    >>> counts = si.sense_counts(senses, ["We caught a bass in the lake.", "No fish today."])
    >>> counts.drop("document").sum_horizontal().to_list()
    [1, 0]
    """
    check_keywords(reading)
    frame = as_frame(inputs, reading.get("text_field", "text"))
    library = frame.library if frame else library_of("polars" if like is None else like)
    sources = each_input(frame or inputs, **reading)
    counts = count_senses(as_inventory(senses), sources, threshold, **reading)
    if not counts.matrix.nnz:
        note("No document has a sense of the inventory's words.")
    if sparse:
        return counts._replace(documents=list(map(str, frame.ids()))) if frame else counts
    table = nw.from_numpy(counts.dense(), counts.senses, backend=import_module(library))
    if frame:
        return frame.aligned(table.to_native())
    ids = frame_of(({"document": id} for id in counts.documents), {"document": str}, library)
    return nw.concat([nw.from_native(ids), table], how="horizontal").to_native()


def count_senses(
    inventory: Inventory, sources: Iterable[Any], threshold: float, **reading: Any
) -> Counts:
    """A row for each document of the sources. Of a `Table`, even for each row that has no text."""
    tagger, senses = Tagger(inventory, threshold), sense_ids(inventory)
    column_of = {id: column for column, id in enumerate(senses)}
    items = (
        item
        for source in sources
        for item in (source.numbered_texts() if isinstance(source, Table) else [source])
    )
    documents: list[str] = []
    owners, parts = [], [csr_array((0, len(senses)), dtype=np.int32)]
    for corpus in open_inputs(items, **reading):
        running = corpus if isinstance(corpus, Index) else map(as_document, corpus)
        for index, tagged in tagger.columns(running):
            shard = index.shard(tagged.number)
            for piece, offset in enumerate(shard.document_origins[:, 1].tolist()):
                if not (offset and documents):
                    documents.append(shard.record(piece)[0])
                owners.append(len(documents) - 1)
            is_sure = tagged.answers.are_sure(threshold)
            firsts = np.array([column_of[word.ids[0]] for word in tagged.names], np.intp)
            columns = (firsts[tagged.words] + tagged.answers.senses)[is_sure]
            parts.append(_ones(tagged.documents[is_sure], columns, shard.documents, len(senses)))
    # A long document comes in pieces, whose rows are summed.
    joining = _ones(np.array(owners, np.intp), np.arange(len(owners)), len(documents), len(owners))
    return Counts(joining @ vstack(parts, "csr"), documents, senses)


def sense_ids(inventory: Inventory) -> list[str]:
    if ids := [sense.id for name in inventory for sense in inventory.outline(name).senses]:
        return ids
    raise InputError("None of the words has senses: there was too little evidence. Give more text.")


def _ones(rows: Array, columns: Array, *shape: int) -> csr_array:
    """How often each pair of a row and a column is given. scikit-learn wants short indices."""
    pairs = rows.astype(np.int32), columns.astype(np.int32)
    return coo_array((np.ones(len(rows), np.int32), pairs), shape).tocsr()
