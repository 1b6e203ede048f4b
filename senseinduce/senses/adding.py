"""Adding words to a stored inventory, so that nobody's work is lost."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import fields, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from senseinduce.corpus.language import Language
from senseinduce.runtime.arrays import Arrays
from senseinduce.runtime.errors import LossError
from senseinduce.runtime.reporting import listed, listener, note, option
from senseinduce.senses.contents import Contents, as_log, edits_of
from senseinduce.senses.sense import Sense
from senseinduce.senses.storage import digest, read_word
from senseinduce.senses.word import Word

Seen = Callable[[str], str | None]  # a word's digest when it was last read from a store, or saved

_OVERTAKEN = "Changed there by another command, and left so: {}."
_UNRENEWED = "No senses were found now, so the earlier ones stay: {}."
_UNMAPPED = "The WordNet mapping does not fit the new senses of {}. Run `map` again."


def added(ours: Contents, stored: Contents, seen: Seen, path: Path) -> Contents:
    """The `stored` words, with ours in place of their namesakes or after them."""
    remarks: dict[str, list[str]] = {_OVERTAKEN: [], _UNRENEWED: [], _UNMAPPED: []}
    entries: dict[str, Word | Arrays] = {}
    our_edits, stored_edits, lost = ours.edited, stored.edited, []
    for name in filter(stored.targets.__contains__, ours.targets):
        if (mine := digest(ours, name)) == (theirs := digest(stored, name)):
            continue
        if (before := seen(name)) == mine:
            remarks[_OVERTAKEN].append(name)
            continue
        if before not in (None, theirs):
            raise LossError(
                f"Another command has changed {name} in {path} since it was opened here, and "
                "saving would lose that change.",
                "Run this again",
            )
        new, old = (read_word(side.entry, name, with_details=False) for side in (ours, stored))
        if old.senses and not (new.senses or new.retired):
            remarks[_UNRENEWED].append(name)
        elif (
            not before
            and name in stored_edits
            and not (name in our_edits and _goes_on(ours, stored, name))
        ):
            lost.append(name)
        elif old.senses and old.is_mapped and not new.is_mapped:
            if mapped := _mapped_like(read_word(ours.entry, name), read_word(stored.entry, name)):
                entries[name] = mapped
            else:
                remarks[_UNMAPPED].append(name)
    check_edits(lost, path)

    taken = ours.targets.keys() - remarks[_OVERTAKEN] - set(remarks[_UNRENEWED])
    kept = stored.targets.keys() - taken
    if kept and not _reads_alike(ours, stored.language):
        check_language(ours.language, stored.language, kept, path)
    for remark, names in remarks.items():
        if names:
            note(remark.format(listed(names)))
    sides = dict.fromkeys(stored.targets, stored) | {n: ours for n in ours.targets if n in taken}
    return Contents(
        {name: side.targets[name] for name, side in sides.items()},
        lambda name: entries.get(name) or sides[name].entry(name),
        stored.language if kept else ours.language,
        {name: side.origins[name] for name, side in sides.items()},
        _joined_log(ours.log, taken, stored.log, kept),
    )


def check_edits(lost: Collection[str], path: Path) -> None:
    """Refuse to lose the edits of these words."""
    if lost:
        keeping = "senseinduce induce " * listener.get().flags + option("keep", str(path))
        raise LossError(
            f"{path} carries your edits of {listed(sorted(lost))}, which would be lost.",
            f"Carry them over with `{keeping}`",
        )


def check_language(ours: Language, stored: Language, kept: Collection[str], path: Path) -> None:
    """An inventory reads text in one way, which must stay that of the words that are `kept`."""
    if kept and ours == stored and not stored.finds_words_of(ours):
        raise LossError(
            f"{path} holds {listed(sorted(kept))}, made by a release that read {ours.code!r} "
            "in another way. All the words of an inventory read text in one way.",
            "Save the new words apart, or induce them from the same index as the others",
        )
    if kept and ours != stored:
        settings = [
            each.name
            for each in fields(ours)
            if each.compare and getattr(ours, each.name) != getattr(stored, each.name)
        ]
        differing = " and ".join(option("lang" if s == "code" else s) for s in settings)
        raise LossError(
            f"{path} holds {listed(sorted(kept))}, made with another {differing}. "
            "All the words of an inventory read text in one way.",
            "Use the same settings",
        )


def _reads_alike(ours: Contents, stored: Language) -> bool:
    """Whether only the lemmas that an annotated corpus taught differ, as they do once it grows.

    The stored ones then serve, if they find our words.
    """
    if not stored.lemmas or replace(ours.language, lemmas=stored.lemmas) != stored:
        return False
    if not all(o.provenance.get("corpus", {}).get("annotated") for o in ours.origins.values()):
        return False
    words = (read_word(ours.entry, name, with_details=False) for name in ours.targets)
    forms = [part for word in words for form in word.forms for part in form.split()]
    return ours.language.lemmatise(forms) == stored.lemmatise(forms)


def _goes_on(ours: Contents, stored: Contents, name: str) -> bool:
    """Whether our word has had all that a user did to the stored one."""
    word = read_word(ours.entry, name)
    done = {deed for state in (*word.history, word) for deed in _deeds(state)}
    return done.issuperset(_deeds(read_word(stored.entry, name)))


def _deeds(word: Word) -> Iterable[object]:
    yield from word.retired.items()
    for sense in word.senses:
        outcomes = {
            "named": sense.label,
            "defined": sense.definition,
            "noted": sense.note,
            "chosen": tuple(line.text for line in sense.chosen),
            "nested": sense.parent,
        }
        yield from ((sense.id, edit, outcomes.get(edit)) for edit in sense.edits)
        yield from ((sense.id, x.text, x.start) for x in word.labels if x.cluster in sense.clusters)


def _mapped_like(new: Word, old: Word) -> Word | None:
    """The new word with the old one's mapping, if they have the same senses."""
    ours, theirs = ([(s.id, s.label, s.clues) for s in word.senses] for word in (new, old))
    if ours != theirs:
        return None
    senses = map(Sense.mapped_like, new.senses, old.senses, strict=True)
    return replace(new, senses=tuple(senses), unseen=old.unseen)


def _joined_log(
    ours: dict[str, Any], taken: set[str], stored: dict[str, Any], kept: set[str]
) -> dict[str, Any]:
    """The edits that both begin with, then those of the words that are kept, and then ours."""
    mine, theirs = ours.get("edits", []), stored.get("edits", [])
    common = [a for a, _ in takewhile(lambda ab: ab[0] == ab[1], zip(mine, theirs, strict=False))]
    edits = common + edits_of(theirs[len(common) :], kept) + edits_of(mine[len(common) :], taken)
    older = taken.intersection(ours.get("kept_edits", ()))
    undone = {"edited": False, "edits": []} if "edits" in ours | stored else {}
    return undone | as_log(edits, older | kept.intersection(stored.get("kept_edits", ())))
