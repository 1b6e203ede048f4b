"""Inducing the senses of a corpus's whole vocabulary."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import orjson
import xxhash

from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.metadata import check_where, wanted_values
from senseinduce.corpus.occurrences import Where, find
from senseinduce.corpus.target import Target
from senseinduce.methods.inducer import FEWEST_CONTEXTS, Inducer
from senseinduce.runtime.arrays import Arrays, read_arrays, write_arrays
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike, locked, replacing
from senseinduce.runtime.parallel import process_map, serial_blas, slices
from senseinduce.runtime.reporting import note
from senseinduce.senses.inventory import Inventory, as_inventory, check_inventory_output
from senseinduce.senses.storage import as_block, from_block, pack_word, unpack_word
from senseinduce.senses.word import Word
from senseinduce.workflows.induce import InductionOptions, open_inducer
lazy from senseinduce.editing.keeping import carry_over

_BATCH_WORDS = 16  # a task, and the most that each worker loses to an interruption
_LOCK = "lock"
_BATCH_FILE = re.compile(r".*[0-9a-f]{16}\.arrays")


def induce_all(
    source: Index | Corpus,
    path: PathLike,
    *,
    limit: int | None = None,
    where: Where | None = None,
    keep: Inventory | PathLike | None = None,
    **options: Unpack[InductionOptions],
) -> Inventory:
    """Find the senses of every content word, or of the `limit` commonest, and save them in `path`.

    Finished words wait on disk, in a folder beside `path`. After an interruption the same call
    takes up where it stopped. The other options are those of `induce`.
    """
    if limit is not None and limit < 1:
        raise SettingError(f"The limit is {limit}; it must be 1 or more.")
    earlier = None if keep is None else as_inventory(keep)
    check_inventory_output(path, earlier)
    inducer = replace(open_inducer(source, **options), is_compact=True)
    index = inducer.index
    targets = content_words(index, limit)
    check_where(index, where)
    provenance = inducer.provenance(where=wanted_values(where))

    with _workspace(Path(path)) as folder:
        files = _induce_missing(inducer, targets, where, provenance, folder)
        places = {target.name: place for place, target in enumerate(targets)}
        read = lru_cache(1)(read_arrays)

        def entry(name: str) -> Arrays:
            number, place = divmod(places[name], _BATCH_WORDS)
            return from_block(read(files[number]), place)

        space = inducer.space_for(unpack_word(entry(name), with_details=False) for name in places)
        induced = Inventory(targets, entry, index.text_language, provenance, space)
        (induced if earlier is None else carry_over(earlier, induced, index)).save(path)
        read.cache_clear()
        return Inventory.open(path)


def content_words(index: Index, limit: int | None = None) -> list[Target]:
    """The words that occur often enough to induce, commonest first, less stop words and numbers."""
    vocabulary = index.vocabulary
    ids = np.flatnonzero(vocabulary.word_counts >= FEWEST_CONTEXTS)
    lemmas = [vocabulary.words[word] for word in ids[vocabulary.is_content[ids]][:limit].tolist()]
    if not lemmas:
        raise InputError(
            f"No content word of this corpus occurs {FEWEST_CONTEXTS} times. Give more text."
        )
    return [Target(lemma, words=(lemma,)) for lemma in lemmas]


def _induce_missing(
    inducer: Inducer,
    targets: list[Target],
    where: Where | None,
    provenance: dict[str, Any],
    folder: Path,
) -> list[Path]:
    """A file for each batch of words, named after all that its contents depend on."""
    recipe = [provenance, inducer.senses, bool(inducer.assess)]
    batches = {
        folder / f"{xxhash.xxh3_64_hexdigest(orjson.dumps([recipe, batch]))}.arrays": batch
        for batch in map(targets.__getitem__, slices(len(targets), _BATCH_WORDS))
    }
    missing = {file: batch for file, batch in batches.items() if not _is_whole(file)}
    if done := len(targets) - sum(map(len, missing.values())):
        note(f"Resuming: {done:,} of {len(targets):,} words were done before.")
    if missing:
        inducer.method.prepare(inducer.background)
    with serial_blas():
        induce_batch = partial(_induce_batch, inducer, where)
        blocks = process_map(induce_batch, missing.values(), f"Inducing {len(targets):,} words")
        for file, block in zip(missing, blocks, strict=True):
            with replacing(file) as draft:
                write_arrays(draft, block)
    return list(batches)


def _induce_batch(inducer: Inducer, where: Where | None, targets: Sequence[Target]) -> Arrays:
    packed = []
    for target in targets:
        occurrences, forms = find(inducer.index, target, where)
        packed.append(pack_word(inducer.word(Word(target, len(occurrences), forms), occurrences)))
    return as_block(packed)


def _is_whole(file: Path) -> bool:
    with suppress(OSError, ValueError):
        return bool(read_arrays(file))
    return False


@contextmanager
def _workspace(path: Path) -> Iterator[Path]:
    """A locked folder beside `path`. It is removed once the work in it has been saved."""
    folder = Path(f"{path.resolve()}.unfinished")
    with locked(folder / _LOCK, path):
        yield folder
        with suppress(OSError):
            for file in folder.iterdir():
                if file.name == _LOCK or _BATCH_FILE.fullmatch(file.name):
                    file.unlink()
            folder.rmdir()
