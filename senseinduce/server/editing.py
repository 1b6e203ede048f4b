"""The page's calls that save. Each answers with the word as it then is on disk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import Field

from senseinduce.corpus.concordance import sentences_of
from senseinduce.corpus.lookup import resolve
from senseinduce.editing.teaching.pending import label, unlearned
from senseinduce.io.records import Usage
from senseinduce.runtime.errors import LossError, SettingError, StoreError
from senseinduce.runtime.reporting import progress
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import sense_named
from senseinduce.senses.storage import digest
from senseinduce.server.reading import Short
from senseinduce.server.shown import shown_word
from senseinduce.server.workbench import Workbench
from senseinduce.workflows.edit import edit
from senseinduce.workflows.induce import induce
from senseinduce.workflows.map import map_senses
from senseinduce.workflows.teach import teach

type Shown = dict[str, Any]
Rows = Annotated[list[int], Field(min_length=1, max_length=1000)]

_ACTIONS = {"label": "rename", "definition": "define", "note": "note"}


def look_up(bench: Workbench, typed: Short) -> Shown:
    """The saved word, or else its senses found now."""
    inventory = bench.inventory()
    name = typed if typed in inventory.targets else resolve(bench.index, typed).name
    if name not in inventory.targets:
        with progress("Finding senses"):
            found = induce(bench.index, [typed], **bench.inducing)
        [name] = found
        try:
            if name not in bench.inventory().targets:
                bench.save(found)
        except LossError:
            if name not in bench.inventory().targets:  # or another was quicker, and theirs stay
                raise
    return shown_word(bench.holding(name), name)


def regroup(
    bench: Workbench, name: str, action: Literal["merge", "drop", "nest", "unnest"], ids: list[str]
) -> Shown:
    return _saved(bench, name, lambda senses: edit(senses, action, *ids))


def split(bench: Workbench, name: str, id: str, parts: int | None = None) -> Shown:
    """Along its fine clusters, which is quick, if each part then has examples. Or else by text."""
    given: list[str | int] = [id] if parts is None else [id, parts]

    def divide(senses: Inventory) -> Inventory:
        with suppress(SettingError):
            divided = edit(senses, "split", *given)
            if all(
                sense.examples or sense in senses[name].senses for sense in divided[name].senses
            ):
                return divided
        with progress("Splitting"):
            return edit(senses, "split", *given, index=bench.index)

    return _saved(bench, name, divide)


def write(
    bench: Workbench,
    name: str,
    id: str,
    field: Literal["label", "definition", "note"],
    text: str,
    was: str,
) -> Shown:
    """`was` is the text that the page showed, so that a newer one is never written over unseen."""

    def written(senses: Inventory) -> Inventory:
        sense = sense_named(senses[name], id)
        is_typed = field != "label" or "named" in sense.edits
        if is_typed and (now := getattr(sense, field)) not in (was, text):
            raise StoreError(
                f"The {field} of {id} was changed elsewhere meanwhile, to “{now}”. "
                "Yours is not saved. Save again to replace it."
            )
        return edit(senses, _ACTIONS[field], id, text)

    return _saved(bench, name, written)


def undo(bench: Workbench, name: str, version: str) -> Shown:
    return _saved(bench, name, lambda senses: edit(_as_shown(senses, version), "undo"))


def pick(
    bench: Workbench,
    name: str,
    version: str,
    action: Literal["choose", "unchoose"],
    id: str,
    number: int,
) -> Shown:
    """An example of the entry, by its number there."""
    return _saved(bench, name, lambda senses: edit(_as_shown(senses, version), action, id, number))


def quote(bench: Workbench, name: str, id: str, row: int) -> Shown:
    """Make a line's sentence an example."""
    found = bench.concordance(bench.holding(name).targets[name]).at(row)
    [sentence] = sentences_of(bench.index, found)
    return _saved(bench, name, lambda senses: edit(senses, "choose", id, sentence))


def move(bench: Workbench, name: str, rows: Rows, id: str) -> Shown:
    lines = list(map(bench.concordance(bench.holding(name).targets[name]).example, rows))

    def moved(senses: Inventory) -> Inventory:
        return label(senses, senses[name], lines, sense_named(senses[name], id), in_round=False)

    return _saved(bench, name, moved)


def add_sense(bench: Workbench, name: str, rows: Rows, called: Short) -> Shown:
    target = bench.holding(name).targets[name]
    labels = [
        (Usage(target.lemma, line.text, line.document, target.pos, line.start, line.end), called)
        for line in map(bench.concordance(target).example, rows)
    ]
    with progress("Teaching"):
        return _saved(bench, name, lambda old: teach(old, labels, index=bench.index, new=True))


def learn(bench: Workbench, name: str) -> Shown:
    def taught(senses: Inventory) -> Inventory:
        is_due = unlearned(senses[name])  # another tab may have seen to it
        return teach(senses, word=name, index=bench.index) if is_due else senses

    with progress("Teaching"):
        return _saved(bench, name, taught)


def match(bench: Workbench, name: str) -> Shown:
    def mapped(senses: Inventory) -> Inventory:
        has_space = senses.origin(senses[name]).has_space
        return map_senses(senses, index=None if has_space else bench.index)

    return _saved(bench, name, mapped)


def _as_shown(senses: Inventory, version: str) -> Inventory:
    """For an edit that means something else once the word has changed."""
    [name] = senses
    if digest(senses.contents, name) != version:
        raise StoreError(f"{name!r} was changed elsewhere meanwhile. Look at it, and try again.")
    return senses


def _saved(bench: Workbench, name: str, change: Callable[[Inventory], Inventory]) -> Shown:
    bench.change(name, change)
    return shown_word(bench.holding(name), name)


CALLS = look_up, regroup, split, write, undo, pick, quote, move, add_sense, learn, match
