"""Finding the sense that a user means, and giving out ids."""

from collections.abc import Sequence
from dataclasses import replace

from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import printable
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word

MERGED = "it was merged into "


def find_sense(word: Word, name: str, *, exactly: bool = False) -> Sense | None:
    """The sense with this id or label; or, unless `exactly`, this number or word of its label."""
    name = tidy(name).casefold()
    ways = [
        lambda sense: name == sense.id.casefold(),
        lambda sense: name == sense.label.casefold(),
        lambda sense: name.removeprefix("#") == sense.id.rpartition("#")[2],
        lambda sense: name in sense.label.casefold().split(", "),
    ]
    for fits in ways[:2] if exactly else ways:
        if len(found := list(filter(fits, word.senses))) == 1:
            return found[0]
    return None


def sense_named(word: Word, id: str) -> Sense:
    if not (sense := find_sense(word, id, exactly=True)):
        raise SettingError(no_such_sense(word, id))
    return sense


def no_such_sense(word: Word, name: str) -> str:
    return f"{why_not_found(word, name)} {choices(word)}"


def why_not_found(word: Word, name: str) -> str:
    fate = word.retired.get(name.strip()) or word.retired.get(f"{word.name}#{name.strip()}")
    return f"{name!r} is retired: {fate}." if fate else f"{name!r} names no one sense."


def merged_into(fate: str) -> str:
    """The id that took in a retired sense, if one did."""
    return fate.removeprefix(MERGED) if fate.startswith(MERGED) else ""


def choices(word: Word) -> str:
    if not word.senses:
        return f"{word.name!r} has no senses, as there was too little evidence."
    return f"The senses of {word.name!r} are: {listing(word.senses)}."


def listing(senses: Sequence[Sense], most: int = 12) -> str:
    shown = [f"{sense.id} ({sense.label})" for sense in senses[:most]]
    return "; ".join(shown) + "; ..." * (len(senses) > most)


def legend(word: Word) -> str:
    """A sheet's `choices`, which tell `teach` what the ids meant when it was written."""
    return listing(word.senses, len(word.senses))


def tidy(name: str) -> str:
    return printable(name).strip()


def with_ids(word: Word, senses: Sequence[Sense]) -> list[Sense]:
    """Give each sense that has no id one that this word has never used."""
    used = [*word.retired, *(sense.id for sense in word.senses)]
    number = max((int(id.rpartition("#")[2]) for id in used), default=0)
    numbered = []
    for sense in senses:
        number += not sense.id
        numbered.append(replace(sense, id=sense.id or f"{word.name}#{number}"))
    return numbered


def marked(sense: Sense, *edits: str) -> Sense:
    return replace(sense, edits=tuple(dict.fromkeys(sense.edits + edits)))
