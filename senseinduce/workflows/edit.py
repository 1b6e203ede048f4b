"""Regrouping senses and writing their entries, and undoing that."""

import re
from collections.abc import Sequence

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.inputs import Inputs
from senseinduce.editing.entries import annotate, choose, define, nest, unchoose, unnest
from senseinduce.editing.history import logged, undo
from senseinduce.editing.regrouping import drop, merge, rename
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.naming import find_sense, no_such_sense, tidy
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word
lazy from senseinduce.editing.citing import cited
lazy from senseinduce.editing.splitting import split

_ID = re.compile(r"(.+?#*)#(.+)")  # a word or a name may hold the mark too, as C# does
_FORMS = {
    "merge": "merge ID ID...",
    "split": "split ID [PARTS]",
    "rename": "rename ID NAME",
    "drop": "drop ID...",
    "define": "define ID TEXT",
    "note": "note ID TEXT",
    "choose": "choose ID EXAMPLE...",
    "unchoose": "unchoose ID NUMBER...",
    "nest": "nest ID PARENT",
    "unnest": "unnest ID",
    "undo": "undo",
}


def edit(
    senses: Inventory | PathLike,
    action: str,
    *arguments: str | int | Example,
    index: Inputs | None = None,
) -> Inventory:
    """Regroup, name or define senses, or undo that.

    Args:
        senses: An inventory, or its folder.
        action: `merge`, `split`, `rename`, `drop`, `define`, `note`, `choose`, `unchoose`, `nest`,
            `unnest` or `undo`.
        *arguments: Ids; and after the id, a split's number of parts, the name or the text (empty
            to remove it), or examples. An example is its number in `Sense.best_examples`, a
            sentence, an `Example`, or the `id` of a hit in `index`.
        index: An index, a corpus or a table of usages, which lends text to a split or a choice.

    Returns:
        A copy of the inventory with one more edit, or one less. Nothing is saved.

    >>> si.edit(senses, "rename", "bass#1", "commonest")["bass"].senses[0].label
    'commonest'
    """
    inventory = as_inventory(senses)
    given = [each.text if isinstance(each, Example) else str(each) for each in arguments]
    written = " ".join([action, *given])
    if written != written.encode(errors="replace").decode():
        raise SettingError(
            f"The edit {written!a} is not in UTF-8. Set the terminal's encoding to that."
        )
    match action, given:
        case "undo", []:
            return undo(inventory)
        case "merge", [_, _, *_]:
            word, chosen = _senses(inventory, given)
            edited = merge(word, chosen)
        case "drop", [_, *_]:
            word, chosen = _senses(inventory, given)
            edited = drop(word, chosen)
        case "rename", [id, _, *_]:
            word, [sense] = _senses(inventory, [id])
            edited = rename(word, sense, tidy(" ".join(given[1:])))
        case "define" | "note", [id, _, *_]:
            word, [sense] = _senses(inventory, [id])
            edited = (define if action == "define" else annotate)(word, sense, " ".join(given[1:]))
        case "choose" | "unchoose", [id, _, *_]:
            word, [sense] = _senses(inventory, [id])
            meant = (each if isinstance(each, Example) else str(each) for each in arguments[1:])
            lines = [cited(each, sense, word, inventory, index) for each in meant]
            edited = (choose if action == "choose" else unchoose)(word, sense, lines)
        case "nest", [_, _]:
            word, [sense, parent] = _senses(inventory, given)
            edited = nest(word, sense, parent)
        case "unnest", [_]:
            word, [sense] = _senses(inventory, given)
            edited = unnest(word, sense)
        case "split", [id, *parts] if len(parts) < 2:
            word, [sense] = _senses(inventory, [id])
            inventory, edited = split(inventory, word, sense, _parts(parts), index)
        case _:
            forms = _FORMS.get(action) or "; ".join(_FORMS.values())
            raise SettingError(f"Cannot read the edit {written!r}. Write: {forms}.")
    return logged(inventory, [(word, edited)], written)


def _senses(inventory: Inventory, ids: Sequence[str]) -> tuple[Word, list[Sense]]:
    """The senses, all of one word, that are named as `bass#2` or `bass#fish`."""
    word, senses = None, []
    for id in ids:
        if not (parts := _ID.fullmatch(id)):
            raise SettingError(f"{id!r} is not a sense's id, such as {next(iter(inventory))}#1.")
        name, rest = parts.groups()
        named = inventory[name]
        alike = [other.name for other in inventory.targets.values() if other.lemma == named.lemma]
        if len(alike) > 1 and name != named.name:
            raise SettingError(f"{id!r} could be a sense of {' or '.join(alike)}. Say which.")
        if word and named.name != word.name:
            raise SettingError(f"{ids[0]} and {id} are senses of different words. Edit one word.")
        word = named
        # A number is the id's own, even where another sense has it as its name.
        if not (sense := find_sense(word, f"{word.name}#{rest}" if rest.isdecimal() else rest)):
            raise SettingError(no_such_sense(word, id))
        if sense in senses:
            raise SettingError(f"{sense.id} is named twice. Name each sense once.")
        senses.append(sense)
    assert word
    return word, senses


def _parts(given: list[str]) -> int | None:
    if given and not (given[0].isdecimal() and 2 <= int(given[0][:9]) <= 100):
        raise SettingError(f"The number of parts is {given[0]!r}; it must be from 2 to 100.")
    return int(given[0]) if given else None
