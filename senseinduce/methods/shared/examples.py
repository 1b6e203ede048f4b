"""Good dictionary examples, after GDEX (Kilgarriff, Husák, McAdam, Rundell and Rychlý 2008).

A sentence's merit is how typical it is of its sense, times a factor below 1 for each flaw. Its
tokens show most flaws, so only the best few sentences are read as text. The factors were set by
reading examples, and are not fitted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from senseinduce.corpus.concordance import Example, sentences_of
from senseinduce.corpus.contexts import DISTANCES, REACH, Contexts
from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import COMMA, PUNCTUATION, SENTENCE, hash_words
from senseinduce.models.prediction import Predictions
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel

_EXAMPLES = 8
_SHOWN = 3  # of them, unless more are asked for
_ENOUGH = 5  # of them, that prove to be whole sentences
_SPARES = 4  # read in case too few do
_CANDIDATES = 400
_SHORTEST, _LONGEST = 10, 22  # tokens, of a sentence that reads well
_COMMON = 5000  # words; a rarer one is harder to read
_NEARNESS = DISTANCES**-0.3
_BROKEN = 0.1  # the factor for what is not one whole sentence

# Lemmas that point outside a sentence: anywhere in it, and then as its first word.
_ANAPHORS = {
    "en": ("he she it they him her them his its their this these those latter former also too",
           "that such and but or so yet however thus then therefore hence other another both "
           "instead nevertheless moreover furthermore additionally similarly likewise here"),
    "de": ("er sie ihr ihm ihn dies dieser jener auch dort dabei damit dazu daher deshalb jedoch",
           "es sein und aber oder doch denn so dann danach außerdem zudem hier solcher anderer"),
    "es": ("ella ello este ese aquel también", "él su y pero o así entonces además otro ambos"),
    "fr": ("il elle celui cela aussi", "ce son leur et mais ou donc ainsi puis cependant autre"),
    "it": ("egli esso lui lei ciò questo anche", "suo loro e ma o così quindi tuttavia inoltre"),
    "nl": ("hij zij ze deze dit ook", "dat die en maar of dus toen daarom daarna echter ander"),
    "pt": ("ele ela este esse isso isto também", "seu e mas ou assim então porém outro ambos"),
    "ru": ("он она оно они его ее их этот это также", "тот такой и а но или однако поэтому затем"),
}  # fmt: skip
_STOP = re.compile(r"[^.][.!?։؟۔।॥።。！？][\"'”“’»«」』) ]*\Z")
_ABBREVIATED = re.compile(r"(?:\s\d\d?|[\s.][a-z])\.\Z")  # am 3. Mai, e.g.
_INNER_STOP = re.compile(r"[.!?][\"”]?\s+[^\W\d_a-z]")
_MARKUP = re.compile(r"[][{}<>|\\^=*#@_/\t]|\.\.|\(\W*\)|\A\(")
_PAIRED = re.compile(r'["“”„«»]'), re.compile(r"[()]")


@dataclass(frozen=True)
class Sentences:
    """The sentences of a word's sampled usages."""

    contexts: Contexts
    predictions: Predictions
    documents: Array  # [usage] a number for its document
    spans: Array  # [usage, 2] the sentence's first column, and the one after its last
    ease: Array  # [usage] from 0 to 1, how well it reads alone

    @classmethod
    def of(
        cls, contexts: Contexts, predictions: Predictions, documents: Array, own: tuple[str, ...]
    ) -> Sentences:
        """`own` are the lemmas of the word itself."""
        vocabulary, ids = contexts.index.vocabulary, contexts.ids
        hashes, is_stop = vocabulary.word_hashes[ids], vocabulary.is_stop[ids]
        is_odd = ~vocabulary.is_content[ids] & ~is_stop  # numbers and single letters
        factors = np.where(is_odd, 0.8, 1 - 0.15 * np.log10(ids / _COMMON + 1e-9).clip(0, 2))
        factors[hashes == hash_words([own[-1] if own else ""])] = 0.6
        pronouns, openers = _anaphors(contexts.index.language.code)
        factors[_among(hashes, pronouns)] = 0.7
        as_first = np.where(_among(hashes, openers), 0.25, 1)
        spans, ease = _ease(contexts.tokens, contexts.gaps, factors, as_first, is_stop, is_odd)
        return cls(contexts, predictions, documents, spans, ease)

    def examples(
        self, sense: int, clues: Array, weights: Array, drawn: list[int]
    ) -> dict[int, Example]:
        """By usage, a sense's best sentences; then what it takes to show each clue in `drawn`."""
        contexts, predictions = self.contexts, self.predictions
        rows = np.flatnonzero(predictions.senses == sense)
        telling = np.zeros(len(contexts.ids))
        telling[clues] = np.sqrt(weights)
        evidence = _evidence(contexts.tokens, self.spans, rows, telling)
        merits = predictions.confidences[rows].round(3) ** 2 * (0.2 + evidence) * self.ease[rows]
        best = np.argsort(-merits.round(9), kind="stable")[:_CANDIDATES]
        rows, merits = rows[best], merits[best] + 1e-12
        tokens, spans, sources = contexts.tokens[rows], self.spans[rows], contexts.sources[rows]
        is_content = contexts.index.vocabulary.is_content[contexts.ids]
        kin = self.documents[rows], predictions.clusters[rows].astype(np.int64)
        is_drawn = np.zeros(len(contexts.ids), bool)
        is_drawn[drawn] = True
        picks, gains = _unlike(tokens, spans, merits, is_content, is_drawn, sources, *kin)

        lines = self._read(rows[picks], gains)
        taken = picks[[row in lines for row in rows[picks].tolist()]]
        more = rows[_covering(tokens, spans, merits, sources, is_drawn, taken)]
        return lines | dict(zip(more.tolist(), self._sentences(more), strict=True))

    def _read(self, rows: Array, gains: Array) -> dict[int, Example]:
        """The best of these once their text is seen. Fragments stay only if little else does."""
        whole: dict[str, tuple[float, int, Example]] = {}
        broken: dict[str, tuple[float, int, Example]] = {}
        for row, gain, line in zip(rows.tolist(), gains, self._sentences(rows), strict=True):
            polish = polish_of(line.text, self.contexts.index.language)
            (whole if polish > _BROKEN else broken).setdefault(
                line.text, (-gain * polish, row, line)
            )
            if len(whole) >= _ENOUGH and len(whole) + len(broken) >= _EXAMPLES:
                break
        ranked = sorted(whole.values()) + sorted(broken.values()) * (len(whole) < _ENOUGH)
        return {row: line for _, row, line in ranked[:_EXAMPLES]}

    def _sentences(self, rows: Array) -> Iterator[Example]:
        return sentences_of(self.contexts.index, self.contexts.occurrences[rows])


def polish_of(sentence: str, language: Language) -> float:
    """From 0 to 1: whether it is one whole sentence, free of markup and of many names."""
    first = next(filter(str.isalnum, sentence), "")
    is_open = any(len(marks.findall(sentence)) % 2 for marks in _PAIRED)
    is_whole = _STOP.search(sentence[-8:]) and not (first.islower() or is_open)
    later = [] if language.capitalises_nouns else sentence.split()[1:]
    return float(
        (1 if is_whole else _BROKEN)
        * (0.2 if _ABBREVIATED.search(sentence[-5:]) else 1)
        * (0.3 if _INNER_STOP.search(sentence) else 1)
        * (0.3 if _MARKUP.search(sentence) else 1)
        * 0.88 ** sum(word[0].isupper() for word in later)
    )


@cache
def _anaphors(code: str) -> tuple[Array, Array]:
    """The hashes of a language's pronouns, and of all that should not open an example."""
    pronouns, openers = (f"{w} {w.title()} ." for w in _ANAPHORS.get(code, ("", "")))
    return np.sort(hash_words(pronouns.split())), np.sort(
        hash_words(f"{pronouns} {openers}".split())
    )


def _among(hashes: Array, rising: Array) -> Array:
    return np.asarray(rising[rising[:-1].searchsorted(hashes)] == hashes)


@kernel
def _ease(
    tokens: Array, gaps: Array, factors: Array, as_first: Array, is_stop: Array, is_odd: Array
) -> tuple[Array, Array]:
    """Each usage's sentence, as a span of columns; and the product of its flaws' factors."""
    spans, ease = np.empty((len(tokens), 2), np.int64), np.ones(len(tokens))
    for row in range(len(tokens)):
        start, stop = REACH, REACH
        while start > 0 and gaps[row, start - 1] < SENTENCE:
            start -= 1
        while stop < 2 * REACH and gaps[row, stop] < SENTENCE:
            stop += 1
        merit, commas, function_words, length = 1.0, 0, 0, stop - start + 1
        for column in range(start, stop):
            merit *= factors[tokens[row, column]]
            if gaps[row, column] == PUNCTUATION:
                merit *= 0.8
            commas += gaps[row, column] == COMMA
            function_words += is_stop[tokens[row, column]]
        if start < REACH:
            merit *= as_first[tokens[row, start]]
        if start > 0 and tokens[row, start - 1] >= 0 and is_odd[tokens[row, start - 1]]:
            merit *= 0.6  # the stop before it may be an abbreviation's or an ordinal's
        merit *= 0.75 ** max(commas - 1, 0)
        if function_words < 0.2 * length:  # a list or a heading
            merit *= 0.5
        merit *= 0.75 ** max(_SHORTEST - length, 0) * 0.9 ** max(length - _LONGEST, 0)
        spans[row, 0], spans[row, 1], ease[row] = start, stop, merit
    return spans, ease


@kernel
def _evidence(tokens: Array, spans: Array, rows: Array, telling: Array) -> Array:
    """[row] from 0 to 1, how well the sentence shows its sense without the text around it."""
    evidence = np.zeros(len(rows))
    for at, row in enumerate(rows):
        for column in range(spans[row, 0], spans[row, 1]):
            evidence[at] += telling[tokens[row, column]] * _NEARNESS[column]
        evidence[at] = min(evidence[at], 1.0)
    return evidence


@kernel
def _unlike(
    tokens: Array,
    spans: Array,
    merits: Array,
    is_content: Array,
    is_drawn: Array,
    sources: Array,
    documents: Array,
    clusters: Array,
) -> tuple[Array, Array]:
    """Pick in turn, each the best once it has paid for what it shares with those before it.

    No two have one source. `merits` are falling. Returns the picks, and what each had left.
    """
    most = _EXAMPLES + _SPARES
    picks, gains, count = np.empty(most, np.int64), np.zeros(most), 0
    merits, is_used = merits.copy(), np.zeros(len(is_content), np.bool_)
    while count < most:
        for row in range(len(tokens)):
            if merits[row] <= gains[count]:
                continue
            words, used, new = 1, 0.0, 0
            for column in range(spans[row, 0], spans[row, 1]):
                word = tokens[row, column]
                if is_content[word]:
                    weight = 3 if DISTANCES[column] == 1 else 1  # the same collocation again
                    words, used = words + weight, used + weight * is_used[word]
                    new += is_drawn[word] and not is_used[word]
            gain = merits[row] * (1 - used / words) ** 2
            if count >= _SHOWN:  # later examples also serve to show the drawn clues
                gain *= 0.4 ** max(2 - new, 0)
            if gain > gains[count]:
                picks[count], gains[count] = row, gain
        if not gains[count]:
            break
        pick, count = picks[count], count + 1
        for column in range(spans[pick, 0], spans[pick, 1]):
            is_used[tokens[pick, column]] = True
        for row in range(len(tokens)):
            if sources[row] == sources[pick]:
                merits[row] = 0
            if documents[row] == documents[pick]:
                merits[row] *= 0.3
            if clusters[row] == clusters[pick]:
                merits[row] *= 0.7
    return picks[:count], gains[:count]


@kernel
def _covering(
    tokens: Array, spans: Array, merits: Array, sources: Array, is_drawn: Array, taken: Array
) -> Array:
    """More picks, of other sources, until all the drawn words are shown."""
    is_wanted, is_free = is_drawn.copy(), np.ones(len(tokens), np.bool_)
    picks, count, done = np.empty(len(tokens), np.int64), len(taken), 0
    for at in range(count):
        picks[at] = taken[at]
    while done < count:
        for pick in picks[done:count]:
            for column in range(spans[pick, 0], spans[pick, 1]):
                is_wanted[tokens[pick, column]] = False
            for row in range(len(tokens)):
                is_free[row] &= sources[row] != sources[pick]
        best, done = 0.0, count
        for row in range(len(tokens)):
            new = 0
            for column in range(spans[row, 0], spans[row, 1] * is_free[row]):
                new += is_wanted[tokens[row, column]]
            if new * new * merits[row] > best:
                best, picks[done], count = new * new * merits[row], row, done + 1
    return picks[len(taken) : count]
