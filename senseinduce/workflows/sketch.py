"""Each sense's typical collocations."""

from dataclasses import replace

import numpy as np

from senseinduce.analysis.sketch import Sketch, sketch_of
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.inputs import Inputs
from senseinduce.corpus.lookup import absence
from senseinduce.corpus.metadata import check_where
from senseinduce.corpus.occurrences import Where
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, slices
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.naming import choices, find_sense, no_such_sense
from senseinduce.senses.texts import Texts

_BATCH = 1000  # usages


def sketch(
    senses: Inventory | PathLike,
    word: str,
    index: Inputs,
    *,
    sense: str | None = None,
    limit: int = 8,
    min_count: int = 2,
    where: Where | None = None,
    text_field: str = "text",
) -> Sketch:
    """Find each sense's typical collocations, by grammatical relation or else by position.

    Args:
        senses: An inventory, or its folder.
        word: One of its words.
        index: An index, a corpus or a table of usages, whose every occurrence of it is tagged.
        sense: Keeps to the sense with this id or label.
        limit: The most collocations of a relation.
        min_count: The fewest times that a collocation must occur.
        where: As for `induce`.
        text_field: The column of a table that holds the text.

    Returns:
        For each sense and relation, the collocations with the highest logDice, and their lines.

    >>> best = si.sketch(senses, "bass", index).senses[0].collocations[0]
    >>> len(list(best.lines())) == best.count
    True
    """
    for name, number in ("limit", limit), ("least count", min_count):
        if number < 1:
            raise SettingError(f"The {name} is {number}; it must be 1 or more.")
    inventory = as_inventory(senses)
    entry = inventory[word]
    if not entry.senses:
        raise SettingError(choices(entry))
    wanted = None if sense is None else find_sense(entry, sense)
    if sense is not None and not wanted:
        raise SettingError(no_such_sense(entry, sense))
    texts = Texts.open(index, inventory, text_field)
    check_where(texts.index, where)
    if not len(found := texts.occurrences(entry, where, with_repeats=False)):
        raise UnknownWordError(absence(texts.index, entry.name, entry.target, where))

    def tagged(rows: slice) -> Array:
        contexts = contexts_of(texts.index, found[rows], with_sources=False)
        return entry.predict(contexts, inventory.origin(entry).space).senses

    tags = np.concatenate(list(parallel_map(tagged, slices(len(found), _BATCH), "Tagging")))
    whole = sketch_of(texts.index, entry, found, tags, limit=limit, min_count=min_count)
    return replace(whole, senses=tuple(s for s in whole.senses if wanted in (None, s.sense)))
