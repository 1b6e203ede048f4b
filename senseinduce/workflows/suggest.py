"""Selective sampling: the usages whose labels would teach the most."""

from collections.abc import Iterable
from typing import Any

from senseinduce.corpus.inputs import Inputs
from senseinduce.editing.teaching.sampling import _POOL, sheet_rows
from senseinduce.methods.inducer import check_numbers
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, serial_blas
from senseinduce.runtime.reporting import note
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.texts import Texts


def suggest(
    senses: Inventory | PathLike,
    words: str | Iterable[str] | None = None,
    *,
    index: Inputs,
    count: int = 10,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """For each word, `count` usages from `index` to label, as the rows of a sheet.

    `sense` holds the current guess, for the user to correct and `teach` to read. Each next usage
    is the one that best stands for those that nothing labelled is like yet, where a usage counts
    for more the less sure the tagger is (after Fujii and others 1998).
    """
    inventory = as_inventory(senses)
    check_numbers(None, seed)
    if not 1 <= count <= _POOL:
        raise SettingError(f"The number of usages is {count}; it must be from 1 to {_POOL:,}.")
    names = [words] if isinstance(words, str) else words or inventory
    chosen = list(dict.fromkeys(inventory[name] for name in names))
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
        return [row for sheet in sheets for row in sheet]
