"""What a sheet's labels mean now, when the senses may have changed since it was written.

Our sheets, exports and tags say what each id was called at the time. If the word once had just
those senses, each id is followed through the edits since. If not, an old sense is continued by the
one that has its label's words and takes its usages. A label whose meaning is not sure is a problem.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from senseinduce.editing.history import undoable
from senseinduce.editing.teaching.labels import Annotation
from senseinduce.editing.teaching.teacher import new_sense
from senseinduce.io.labelling import heaviest, our_column, weights_in
from senseinduce.io.tables import as_text
from senseinduce.runtime.reporting import note
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import find_sense, listing, merged_into, tidy
from senseinduce.senses.texts import contexts_of_lines
from senseinduce.senses.word import Word

type Legend = dict[str, str]  # each id's label

ADVICE = (
    "Teach the inventory that the sheet came from. Or give the rows their present senses, and "
    "delete whichever of the columns choices, guess, label and scores the sheet has."
)
_ID = re.compile(r"[^#]+#\d+")
_ENTRY = re.compile(r"([^#]+#\d+) \((.*?)\)(?:; (?=[^#;]+#\d+ \()|$)")  # as `listing` writes it
_AGREEMENT = 2 / 3  # of the rows that were given a sense, for its heir to take
_CONTRADICTION = 1 / 3  # a tagger that repeats fewer of the guesses did not make them
_ROUNDING = 0.006  # of a confidence, in a sheet
_DOUBTFUL = 0.99  # higher confidences are alike for all taggers


class Guess(NamedTuple):
    """What we said of a usage: in a sheet, or now. What is unknown is empty."""

    id: str = ""
    confidence: float | None = None
    label: str = ""
    choices: str = ""


class Lost(Exception):
    """Why a label has no sure meaning now."""


def in_present_terms(
    labels: Sequence[Annotation], word: Word, inventory: Inventory, *, exactly: bool
) -> tuple[list[Annotation], list[str]]:
    """The labels under the word's present ids, and the problems of those that cannot be."""
    rounds: dict[str, list[tuple[Annotation, Guess]]] = defaultdict(list)
    guesses = list(map(_guess_in, labels))
    choices = next((guess.choices for guess in guesses if guess.choices), "")
    for label, guess in zip(labels, guesses, strict=True):
        choices = guess.choices or choices
        if label.row and not guess.id:  # a row that the user added is in the terms of those above
            guess = guess._replace(choices=choices)
        rounds[guess.choices].append((label, guess))  # sheets may have been joined
    found, problems = [], []
    moves: dict[str, None] = {}
    for rows in rounds.values():
        sheet = _Sheet(word, inventory, *zip(*rows, strict=True))
        for row, (label, _) in enumerate(rows):
            try:
                old = sheet.id_in(row, exactly)
                new = old and sheet.heir(old, row)
            except Lost as why:
                problems.append(f"{label.where}: {why}")
            else:
                found.append(replace(label, sense=new or label.sense))
                moves |= {f"{old} is now {new}": None} if old != new else {}
    if moves and not problems:
        note(f"The senses have changed since the sheet was written: its {', '.join(moves)}.")
    return found, problems


def _guess_in(label: Annotation) -> Guess:
    row = {name.strip().lower(): cell for name, cell in label.row.items()}

    def ours(name: str) -> str:
        return tidy(as_text(row.get(our_column(name, set(row)))))

    guess, choices = (tidy(as_text(row.get(name))) for name in ("guess", "choices"))
    choices = choices if _ENTRY.match(choices) else ""
    confidence = ours("confidence").replace(",", ".")
    sureness = float(confidence) if re.fullmatch(r"[01](\.\d+)?", confidence) else None
    if entry := _ENTRY.fullmatch(guess):
        return Guess(entry[1], sureness, entry[2], choices)
    if not _ID.fullmatch(guess):
        scores = ours("scores")
        is_ours = scores.startswith('{"') and "#" in scores
        guess = (is_ours and heaviest(weights_in(scores, label.where))) or ""
    return Guess(guess, sureness, ours("label"), choices)


@dataclass
class _Sheet:
    """One word's rows that were written at one time."""

    word: Word
    inventory: Inventory
    labels: Sequence[Annotation]
    guesses: Sequence[Guess]

    def __post_init__(self) -> None:
        self._tags: dict[Word, list[Guess]] = {}
        self._states = undoable(self.word, self.inventory)
        self._is_whole = bool(self.guesses[0].choices)
        self._legend = dict(_ENTRY.findall(self.guesses[0].choices)) or self._legend_in_rows()
        self._origin = self._find_origin() if self._legend else None
        # The senses that the user had before them
        senses = tuple(replace(new_sense(label), id=id) for id, label in self._legend.items())
        self._shown = replace(self.word, senses=senses)
        self._heirs: dict[str, str] = {}
        if self._origin is None:
            self._heirs = {id: self._find_heir(id) for id in self._legend}
        elif not self._is_whole and self._vouches_for_the_rest(self._origin):
            self._shown = self._origin

    def id_in(self, row: int, exactly: bool) -> str | None:
        """The sheet's id for the sense that the row names; None for a name that needs no past."""
        name, guess = self.labels[row].sense, self.guesses[row]
        if not self._legend:
            return None
        sense = find_sense(self._shown, name, exactly=True)
        now = find_sense(self.word, name, exactly=True)
        is_id = bool(re.fullmatch(r"(.*#)?\d+" if not exactly else r".*#\d+", name.strip()))
        if not sense and not exactly and (is_id or not now):
            sense = find_sense(self._shown, name)
        if not sense:
            if is_id and not (self._origin and (self._is_whole or self._shown is self._origin)):
                raise Lost(f"the sheet is of other senses, and does not say what {name!r} was.")
            return None
        other = find_sense(self._shown, guess.label)
        if other and other != sense and sense.id == guess.id:
            raise Lost(f"its sense is {name!r}, but its label is {other.id}'s. Correct both.")
        return sense.id

    def heir(self, id: str, row: int) -> str:
        """The present id of what the sheet calls `id`."""
        if self._origin:
            return self._followed(id, self._states[self._states.index(self._origin) :])
        was = f"{id} was {self._legend[id]!r} when the sheet was written"
        if not (heir := self._heirs[id]):
            raise Lost(f"{was}, and no present sense is plainly that.")
        if (tag := self._tagged(self.word)[row].id) and tag not in self._heirs.values():
            [other] = (sense for sense in self.word.senses if sense.id == tag)
            raise Lost(f"{was}, and {listing([other])}, which fits here, may be a part of that.")
        return heir

    def _legend_in_rows(self) -> Legend:
        """Each guess's commonest label. Where no guess is left, `sense` is mostly still that."""
        known = {_plain(sense.label) for state in self._states for sense in state.senses}
        rows = list(zip(self.labels, self.guesses, strict=True))
        pairs = Counter((guess.id, guess.label) for _, guess in rows if guess.id and guess.label)
        if pairs:
            return dict(pair for pair, _ in reversed(pairs.most_common()))
        pairs.update(
            (label.sense, guess.label)
            for label, guess in rows
            if guess.label and _ID.fullmatch(label.sense)
            if guess.confidence is not None or _plain(guess.label) in known
        )
        ids = {label: id for (id, label), _ in reversed(pairs.most_common())}
        return {id: label for label, id in ids.items()}

    def _find_origin(self) -> Word | None:
        """The state of the word that the sheet was written from."""
        ours = _entries(self._legend.items())
        states = [
            state
            for state in self._states
            for its in [_entries((sense.id, sense.label) for sense in state.senses)]
            if its == ours or (its > ours and not self._is_whole)
        ]
        if not states:
            return None
        # A few of its senses may fit several states. The earliest is followed through most edits.
        repeating = (s for s in reversed(states) if self._is_whole or self._repeats(s, least=1))
        origin = next(repeating, states[0])
        pairs = zip(self.guesses, self._tagged(origin), strict=True)
        agreed = [guess.id == tag.id for guess, tag in pairs if guess.id and tag.id]
        return None if len(agreed) > 3 and sum(agreed) < _CONTRADICTION * len(agreed) else origin

    def _vouches_for_the_rest(self, origin: Word) -> bool:
        """Whether the ids that the sheet does not explain meant what they do in `origin`."""
        return len(origin.senses) <= len(self._legend) + 1 or self._repeats(origin)

    def _repeats(self, state: Word, least: int = 0) -> bool:
        """Whether the state's tagger gives the sheet's confidences, `least` doubtful or more."""
        same = [
            guess.id == tag.id and abs(guess.confidence - tag.confidence) <= _ROUNDING
            for guess, tag in zip(self.guesses, self._tagged(state), strict=True)
            if guess.id and guess.confidence is not None and tag.confidence is not None
            if min(guess.confidence, tag.confidence) < _DOUBTFUL
        ]
        return len(same) >= least and sum(same) >= _CONTRADICTION * len(same)

    def _find_heir(self, id: str) -> str:
        """The present sense that continues one of a past that is not recorded; or nothing."""
        if not (self._is_whole or any(guess.id for guess in self.guesses)):
            return ""  # a corrected row would look like an id that has moved
        label, senses = _plain(self._legend[id]), self.word.senses
        words = set(label.split(", "))
        pairs = zip(self.guesses, self._tagged(self.word), strict=True)
        tags = [tag.id for guess, tag in pairs if guess.id == id]
        # A sense's claim is a whole label, then the number of its words, then how early they come.
        # One word of a label is claim enough where there are usages to bear it out.
        claims = {
            sense.id: (_plain(sense.label) == label, len(ranks), -sum(ranks))
            for sense in senses
            for ranks in [[n for n, clue in enumerate(sense.clues) if _plain(clue) in words]]
            if _plain(sense.label) == label
            or len(ranks) > len(words) / 2
            or (len(tags) > 1 and words.intersection(_plain(sense.label).split(", ")))
        }
        if claims:
            heir = max(claims, key=claims.__getitem__)
            if not tags:
                return heir if claims[heir][0] or len(claims) == 1 else ""
        elif tags and self._differs_in_one_label():  # a name that was taken back
            heir = id
        else:
            return ""
        return heir if tags.count(heir) >= _AGREEMENT * len(tags) else ""

    def _differs_in_one_label(self) -> bool:
        now = {sense.id: sense.label for sense in self.word.senses}
        changed = _entries(self._legend.items()) - _entries(now.items())
        return now.keys() == self._legend.keys() and len(changed) == 1

    @staticmethod
    def _followed(id: str, states: Sequence[Word]) -> str:
        heir = id
        for before, after in pairwise(states):
            if heir == _split_between(before, after):
                raise Lost(f"{id} has been split since the sheet was written. Which part is it?")
            if (fate := after.retired.get(heir)) and not (heir := merged_into(fate)):
                raise Lost(f"{id} is retired: {fate}. Correct the row, or empty its sense.")
        return heir

    def _tagged(self, state: Word) -> list[Guess]:
        """What that state of the word says of each row."""
        if state not in self._tags:
            lines = [label.line for label in self.labels]
            contexts = contexts_of_lines(lines, state, self.inventory)
            found = state.predict(contexts, self.inventory.origin(state).space)
            ids = [*(sense.id for sense in state.senses), ""]
            answers = zip(found.senses.tolist(), found.confidences.tolist(), strict=True)
            self._tags[state] = [Guess(ids[sense], confidence) for sense, confidence in answers]
        return self._tags[state]


def _split_between(before: Word, after: Word) -> str | None:
    """The id of the sense that this edit split, if it split one."""
    shares = {sense.id: sense.share for sense in before.senses}
    if not any(sense.id not in shares and "split" in sense.edits for sense in after.senses):
        return None
    marked = (sense for sense in after.senses if sense.id in shares and "split" in sense.edits)
    return min(marked, key=lambda sense: sense.share - shares[sense.id]).id


def _entries(pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    return {(_plain(id), _plain(label)) for id, label in pairs}


def _plain(name: str) -> str:
    return tidy(name).casefold()
