"""An inventory's log of edits, and undoing them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import note
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.word import Word


def recorded(before: Word, after: Word) -> Word:
    """`after`, able to go back to `before`."""
    return replace(after, history=(*before.history, replace(before, history=())))


def origin(word: Word) -> Word:
    """The word as it was last described from text: before the edits that only regrouped it."""
    return next(state for state in (*word.history, word) if state.usages is word.usages)


def edit_log(inventory: Inventory) -> list[dict[str, Any]]:
    """The edits that can be undone, the earliest first, each with the words that it changed."""
    return list(inventory.provenance.get("edits", []))


def undoable(word: Word, inventory: Inventory) -> list[Word]:
    """The states that `undo` can bring the word back to, the earliest first; and then itself."""
    edits = sum(word.name in entry["words"] for entry in edit_log(inventory))
    return [*word.history, word][-edits - 1 :]


def logged(inventory: Inventory, changes: Iterable[tuple[Word, Word]], edit: str) -> Inventory:
    """The inventory with each word changed from before to after, in one step for `undo`."""
    words = [recorded(before, after) for before, after in changes]
    entry = {"edit": edit, "words": [word.name for word in words]}
    return inventory.with_words(words, {"edited": True, "edits": [*edit_log(inventory), entry]})


def undo(inventory: Inventory) -> Inventory:
    if not (log := edit_log(inventory)):
        raise SettingError("There is no edit to undo.")
    words = []
    for name in log.pop()["words"]:
        after = inventory[name]
        before = _with_later_mapping(replace(after.history[-1], history=after.history[:-1]), after)
        # An id that the edit gave out is not given again, for tags that carry it may be about.
        retired = after.retired | {sense.id: "its edit was undone" for sense in after.senses}
        back = {sense.id for sense in before.senses}
        words.append(replace(before, retired={i: f for i, f in retired.items() if i not in back}))
    is_edited = bool(log or inventory.provenance.get("kept_edits"))
    return inventory.with_words(words, {"edited": is_edited, "edits": log})


def _with_later_mapping(before: Word, after: Word) -> Word:
    """`map` is no edit, so what it did since stays, if the edit left the same senses."""
    if not after.is_mapped:
        return before
    later = {sense.id: sense for sense in after.senses}
    if later.keys() == {sense.id for sense in before.senses}:
        senses = tuple(sense.mapped_like(later[sense.id]) for sense in before.senses)
        return replace(before, senses=senses, unseen=after.unseen)
    if not before.is_mapped:
        note(f"The WordNet mapping of {after.name!r} was of the edited senses. Run `map` again.")
    return before
