"""Selective sampling: the usages whose labels would teach the most."""

from collections.abc import Iterable
from typing import Any

from senseinduce.corpus.inputs import Inputs
from senseinduce.editing.teaching.sampling import POOL, sheet_rows
from senseinduce.methods.inducer import check_numbers
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, serial_blas
from senseinduce.runtime.reporting import note
from senseinduce.senses.frames import line_frame
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.texts import Texts

_COLUMNS = {"rank": int, "lemma": str, "pos": str, "sense": str, "text": str, "guess": str}
_COLUMNS |= {"confidence": float, "choices": str, "document": str}


def suggest(
    senses: Inventory | PathLike,
    words: str | Iterable[str] | None = None,
    *,
    index: Inputs,
    count: int = 10,
    seed: int = 0,
) -> list[dict[str, Any]] | Any:
    """Pick the usages that are most worth labelling.

    Each next one best stands for those that nothing labelled is like yet, where a usage counts
    for more the less sure the tagger is (after Fujii and others 1998).

    Args:
        senses: An inventory, or its folder.
        words: Keeps to these.
        index: An index, a corpus or a table of usages, to pick from.
        count: Usages for each word.
        seed: The seed of sampling.

    Returns:
        A sheet's rows. `sense` holds the guess, for the user to correct and `teach` to read.
        Rows that are picked from a data frame are a frame of its kind.

    >>> [row["rank"] for row in si.suggest(senses, "bass", index=index, count=3)]
    [1, 2, 3]
    """
    inventory = as_inventory(senses)
    check_numbers(None, seed)
    if not 1 <= count <= POOL:
        raise SettingError(f"The number of usages is {count}; it must be from 1 to {POOL:,}.")
    chosen = inventory.choose(words)
    texts = Texts.open(index, inventory)
    found = [word for word in chosen if word.senses and len(texts.occurrences(word))]
    if others := [word.name for word in chosen if word not in found]:
        message = f"No senses, or not in the index: {', '.join(others[:20])}."
        if not found:
            raise InputError(message)
        note(message)
    inventory = texts.lending_space(inventory)
    with serial_blas():
        sheets = parallel_map(lambda word: sheet_rows(word, inventory, texts, count, seed), found)
        rows = [row for sheet in sheets for row in sheet]
    frame = texts.frame
    return line_frame(rows, _COLUMNS, frame.library, frame) if frame else rows
