"""What a lexicographer writes into an entry: definitions, notes, chosen examples and subsenses."""

from collections.abc import Sequence
from dataclasses import replace

from senseinduce.corpus.concordance import Example
from senseinduce.runtime.errors import SettingError
from senseinduce.senses.naming import marked, tidy
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word


def define(word: Word, sense: Sense, text: str) -> Word:
    return word.with_sense(marked(replace(sense, definition=tidy(text)), "defined"))


def annotate(word: Word, sense: Sense, text: str) -> Word:
    note = "\n".join(map(tidy, text.splitlines())).strip()
    return word.with_sense(marked(replace(sense, note=note), "noted"))


def choose(word: Word, sense: Sense, lines: Sequence[Example]) -> Word:
    """The lines follow those chosen before. One that is chosen again moves to the end."""
    return _with_chosen(word, sense, [*_without(sense.chosen, lines), *lines])


def unchoose(word: Word, sense: Sense, lines: Sequence[Example]) -> Word:
    if strays := _without(lines, sense.chosen):
        raise SettingError(f"{strays[0].text!r} is not a chosen example of {sense.id}.")
    return _with_chosen(word, sense, _without(sense.chosen, lines))


def nest(word: Word, sense: Sense, parent: Sense) -> Word:
    if sense in lineage(parent, word.senses):
        raise SettingError(
            f"{parent.id} is a subsense of {sense.id}, and cannot hold it too. Unnest it first."
        )
    return word.with_sense(marked(replace(sense, parent=parent.id), "nested"))


def unnest(word: Word, sense: Sense) -> Word:
    if not sense.parent:
        raise SettingError(f"{sense.id} is not a subsense.")
    return word.with_sense(replace(sense, parent=None))


def lineage(sense: Sense, senses: Sequence[Sense]) -> list[Sense]:
    """The sense, its parent, and so on up to a main sense."""
    parent = next((other for other in senses if other.id == sense.parent), None)
    return [sense, *(lineage(parent, senses) if parent else ())]


def reparented(senses: Sequence[Sense], earlier: Sequence[Sense]) -> list[Sense]:
    """A sense whose parent is no longer among them goes to its nearest ancestor that is."""
    ids = {sense.id for sense in senses}

    def parent_of(sense: Sense) -> str | None:
        ancestors = (ancestor.id for ancestor in lineage(sense, earlier)[1:])
        return next((id for id in (sense.parent, *ancestors) if id in ids), None)

    return [replace(sense, parent=parent_of(sense)) for sense in senses]


def written_together(heir: Sense, senses: Sequence[Sense], word: Word) -> Sense:
    """`heir` with all that was written of these senses, in the place of the highest above it."""
    highest = [sense for sense in lineage(senses[0], word.senses) if sense in senses][-1]
    return replace(
        heir,
        definition="; ".join(dict.fromkeys(s.definition for s in senses if s.definition)),
        note="\n".join(dict.fromkeys(s.note for s in senses if s.note)),
        chosen=_distinct([line for sense in senses for line in sense.chosen]),
        parent=highest.parent,
    )


def _with_chosen(word: Word, sense: Sense, lines: Sequence[Example]) -> Word:
    return word.with_sense(marked(replace(sense, chosen=_distinct(lines)), "chosen"))


def _distinct(lines: Sequence[Example]) -> tuple[Example, ...]:
    return tuple({line.text: line for line in lines}.values())


def _without(lines: Sequence[Example], others: Sequence[Example]) -> list[Example]:
    texts = {line.text for line in others}
    return [line for line in lines if line.text not in texts]
