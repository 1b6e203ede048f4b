"""Checking usages' offsets against their word, and reading those that count in other units."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

lazy from rapidfuzz.distance import LCSseq

from senseinduce.corpus.index import batches
from senseinduce.corpus.language import Language
from senseinduce.io.records import Document, Usage
from senseinduce.io.tables import is_graph_table
from senseinduce.runtime.errors import refuse, some_of
from senseinduce.runtime.reporting import counted, note

type Span = tuple[int, int]
type Forms = Callable[[Usage], Iterable[str]]  # those that a user gave for a usage's word

_BATCH_CHARACTERS = 2_000_000
_HOPELESS = 100  # a convention that has fallen so far behind the best is tried no more
_SOUND = 0.9  # the least mean fit of a table whose rows mark whole words
_LONGEST_WORD = 40
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\U00020000-\U0003ffff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])"
_WORD = re.compile(rf"{_LETTER}+|[{_UNSPACED}]+")
_INSIDE_A_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}")
_STAND_IN = re.compile(r"[%&#@§°+$¢-¥₠-⃀]|['’]\w+|[\[<]\w+[]>]")  # stands for a word: %, 's, [MASK]
_VOWELS = re.compile("[aeiouy]")
_PART_OF_SPEECH = re.compile(r"(?<=..)(\.[nvajr]|_(nn|vb))$")
_ENCODINGS = {"UTF-8 bytes": ("utf-8", 1), "UTF-16 units": ("utf-16-le", 2)}
_TOKENS = {"words": re.compile(r"\S+"), "tokens": re.compile(r"\w+|\S")}


class Fit(IntEnum):
    """How well a span fits a lemma, as evidence for the convention that gave the span."""

    NONE = 0
    OTHER_WORD = 1
    OVERLAP = 2  # it cuts into the word, and touches no other
    VARIANT = 3  # another spelling, a compound, or the word with what stands around it
    EXACT = 5


class Convention(NamedTuple):
    """A way to count offsets. The default is ours."""

    unit: str = "characters"
    first: int = 0
    includes_end: bool = False

    def span(self, usage: Usage) -> Span | None:
        """The characters that the usage's offsets mark, if they mark any."""
        if usage.start is None or usage.end is None:
            return None
        text = usage.text
        start, end = usage.start - self.first, usage.end - self.first + self.includes_end
        if not 0 <= start < end:
            return None
        if self.unit in _TOKENS:
            if end - start > len(_TOKENS["tokens"].findall(usage.lemma)):
                return None
            tokens = list(_TOKENS[self.unit].finditer(text))
            return (tokens[start].start(), tokens[end - 1].end()) if end <= len(tokens) else None
        if self.unit in _ENCODINGS and not text.isascii():
            encoding, width = _ENCODINGS[self.unit]
            data = text[:end].encode(encoding, "replace")
            if end * width > len(data):
                return None
            start, end = (len(data[: at * width].decode(encoding, "ignore")) for at in (start, end))
        return (start, end) if start < end <= len(text) else None

    def __str__(self) -> str:
        return f"{self.unit} from {self.first}" + ", with the end included" * self.includes_end


_OURS = Convention()
# Of those that fit equally well, the earliest is taken.
_CONVENTIONS = [
    Convention(*way) for way in product([_OURS.unit, *_ENCODINGS, *_TOKENS], (0, 1), (False, True))
]


def checked[Text: Document | Usage](
    texts: Iterable[Text], language: Language, forms: Forms | None = None
) -> Iterator[Text]:
    """Pass texts on, with offsets in characters. At the end, name the usages that are misplaced."""
    named: list[str] = []
    count = 0
    for text, is_new in _checked(texts, language, forms):
        if is_new and isinstance(text, Usage) and text.misplaced:
            count += 1
            named += [text.misplaced] * (count <= 100)
        yield text
    if count:
        heading = f"{counted(count, 'usage')} got no sense, for offsets that miss the word:"
        note("\n".join([heading, *some_of(named, count)]))


def checked_labels(
    usages: Sequence[Usage],
    are_labelled: Iterable[object],
    language: Language,
    forms: Forms | None = None,
) -> list[Usage]:
    """As `checked`, but refuse a misplaced usage from which a label would be learned."""
    found = [usage for usage, _ in _checked(usages, language, forms)]
    pairs = zip(found, are_labelled, strict=True)
    problems = [usage.misplaced for usage, is_labelled in pairs if usage.misplaced and is_labelled]
    refuse(problems, "Count characters from 0, with the end excluded, or leave both empty.")
    return found


def _checked[Text: Document | Usage](
    texts: Iterable[Text], language: Language, forms: Forms | None
) -> Iterator[tuple[Text, bool]]:
    """Each text, and whether it is checked here for the first time."""
    judge = _Judge(language, forms)
    for file, run in groupby(texts, lambda t: _file_of(t) if isinstance(t, Usage) else None):
        if file is None:
            yield from ((text, False) for text in run)
            continue
        table = _Table(file, judge)
        for batch in batches(run, _BATCH_CHARACTERS):
            table.learn([text for text in batch if isinstance(text, Usage) and _is_due(text)])
            for text in batch:
                if isinstance(text, Usage) and _is_due(text):
                    yield table.settled(text), True  # type: ignore[misc]
                else:
                    yield text, False


def _file_of(usage: Usage) -> str:
    return usage.place.rpartition(", ")[0]


def _is_due(usage: Usage) -> bool:
    return usage.misplaced is None and (usage.start, usage.end) != (None, None)


class _Table:
    """One file's usages. The rows that have been read so far decide how its offsets count."""

    def __init__(self, file: str, judge: _Judge) -> None:
        self._file, self._judge = file, judge
        self._evidence = dict.fromkeys(_CONVENTIONS, 0)
        self._rows = 0
        self._convention = _OURS
        self._stand_ins: Counter[tuple[str, str]] = Counter()  # marked where the lemma is absent

    def learn(self, usages: Sequence[Usage]) -> None:
        for usage in usages:
            spans = {convention: convention.span(usage) for convention in self._evidence}
            fits = {span: self._judge.fit(usage, span) for span in set(spans.values())}
            totals = {way: self._evidence[way] + fits[span] for way, span in spans.items()}
            least = max(totals.values()) - _HOPELESS
            self._evidence = {way: n for way, n in totals.items() if n > least or way == _OURS}
        self._rows += len(usages)
        best = max(self._evidence, key=self._evidence.__getitem__)
        # Where no word is known, as with pseudo-words, only whole words in every row are plain.
        needed = self._rows * (Fit.OTHER_WORD if self._rows > 2 else Fit.VARIANT)
        if best.unit in _TOKENS:  # which are always whole
            needed = self._rows * Fit.OVERLAP
        if best != self._convention and (best == _OURS or self._evidence[best] >= needed):
            self._convention = best
            note(f"The offsets of {self._file or 'the usages'} count {best}, and are read so.")
        for usage in usages:
            span = self._convention.span(usage)
            is_other = self._judge.fit(usage, span) == Fit.OTHER_WORD
            if span and is_other and not self._judge.occurs(usage):
                self._stand_ins[self._judge.pair(usage, span)] += 1

    def settled(self, usage: Usage) -> Usage:
        span = self._convention.span(usage)
        fit = self._judge.fit(usage, span)
        if span and (fit > Fit.OTHER_WORD or (fit and self._is_meant(usage, span))):
            start, end = _widened(usage.text, span) if fit == Fit.OVERLAP else span
            return replace(usage, start=start, end=end, misplaced="")
        marked = repr(usage.text[slice(*span)][:_LONGEST_WORD]) if span else "no part of the text"
        place = usage.place or f"The usage {usage.id or usage.text[:_LONGEST_WORD]!r}"
        why = f"{place}: {usage.start} to {usage.end} marks {marked}, not {usage.lemma!r}."
        return replace(usage, start=None, end=None, misplaced=why)

    def _is_meant(self, usage: Usage, span: Span) -> bool:
        """Whether another word stands for the lemma on purpose."""
        lemma, other = self._judge.pair(usage, span)
        if self._stand_ins[lemma, other] > 1 or is_graph_table(usage.row):  # as it was judged
            return True
        if self._evidence[self._convention] < self._rows * _SOUND:
            return False
        shared = LCSseq.normalized_similarity(_unaccented(lemma), _unaccented(other))
        if self._judge.occurs(usage):
            return shared >= (0.8 if self._judge.is_known(other) else 0.7)
        are_two_words = self._judge.is_known(lemma) and self._judge.is_known(other)
        return not are_two_words or shared >= 1 / 2 or lemma[0] == other[0]


class _Judge:
    """Tells how far a part of a text looks like a lemma."""

    def __init__(self, language: Language, forms: Forms | None) -> None:
        self._language = replace(language, keep_case=False)
        self._forms = forms or (lambda usage: ())
        self._readings = lru_cache(100_000)(self._find_readings)
        self._likeness = lru_cache(100_000)(self._find_likeness)

    def fit(self, usage: Usage, span: Span | None) -> Fit:
        if span is None:
            return Fit.NONE
        text, names = usage.text, (usage.lemma, *self._forms(usage))
        marked, whole = text[slice(*span)], _widened(text, span)
        likeness = self._likeness(marked, names)
        if whole == span:
            return likeness
        if likeness == Fit.EXACT:  # a part of a compound
            return Fit.VARIANT
        word = text[slice(*whole)]
        touched, wanted = (len(_WORD.findall(each)) for each in (word, usage.lemma))
        is_near = touched <= wanted and self._likeness(word, names) >= Fit.VARIANT
        return Fit.OVERLAP if is_near else Fit.NONE

    def occurs(self, usage: Usage) -> bool:
        names = usage.lemma, *self._forms(usage)
        if re.search(f"[{_UNSPACED}]|\\s", usage.lemma):
            return usage.lemma.casefold() in usage.text.casefold()
        return any(self._likeness(word, names) == Fit.EXACT for word in _WORD.findall(usage.text))

    def pair(self, usage: Usage, span: Span) -> tuple[str, str]:
        """The usage's lemma, and the lemma of what the span marks."""
        forms = self._language.normalise([usage.lemma, " ".join(usage.text[slice(*span)].split())])
        return forms[0], self._language.lemmatise(forms)[-1]

    def is_known(self, lemma: str) -> bool:
        return self._language.is_headword(lemma)

    def _find_readings(self, text: str) -> list[set[str]]:
        """For each word, its form and the lemmas that it may have."""
        language = self._language
        forms = _WORD.findall(language.normalise_text(text))
        pairs = zip(forms, language.lemmatise(forms), strict=True)
        return [{form, lemma, language.second_lemmas.get(form, form)} for form, lemma in pairs]

    def _find_likeness(self, marked: str, names: tuple[str, ...]) -> Fit:
        if marked in names:
            return Fit.EXACT
        words = self._readings(marked)
        is_bare = bool(_WORD.match(marked) and _WORD.match(marked[-1]))
        likeness = Fit.OTHER_WORD if is_bare or _STAND_IN.fullmatch(marked) else Fit.NONE
        for name in names:
            parts = self._readings(_PART_OF_SPEECH.sub("", name))
            is_same = len(words) == len(parts) and all(
                map(set.intersection, words, parts, strict=True)
            )
            if is_same and is_bare:
                return Fit.EXACT
            ours, theirs = (
                set().union(*parts),
                set().union(*words, ["".join(_WORD.findall(marked))]),
            )
            if ours & theirs or any(_is_variant(*pair) for pair in product(ours, theirs)):
                likeness = Fit.VARIANT
        return likeness


def _widened(text: str, span: Span) -> Span:
    """The span with the rest of any word that it cuts."""
    start, end = span
    while start > span[0] - _LONGEST_WORD and _INSIDE_A_WORD.match(text, start):
        start -= 1
    while end < span[1] + _LONGEST_WORD and _INSIDE_A_WORD.match(text, end):
        end += 1
    return start, end


def _is_variant(lemma: str, form: str) -> bool:
    """Whether the form holds the lemma, or differs from it in vowels alone."""
    lemma, form = _unaccented(lemma), _unaccented(form)
    stem = lemma.removesuffix("e")  # rule, ruling
    if (len(lemma) > 2 or not lemma.isascii()) and lemma in form:
        return True
    if len(stem) > 2 and form.startswith(stem):
        return True
    ours, theirs = (word[:1] + _VOWELS.sub("", word[1:]) for word in (lemma, form))
    return len(ours) > 1 and ours == theirs  # shake, shook


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
