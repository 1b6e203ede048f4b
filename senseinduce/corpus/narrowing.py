"""Choosing among a word's occurrences, and ordering them, by the words around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from senseinduce.corpus.contexts import REACH, Contexts, contexts_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import absence, resolve
from senseinduce.corpus.occurrences import Occurrences, find
from senseinduce.corpus.scanner import PARAGRAPH
from senseinduce.corpus.target import Target
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.parallel import slices
from senseinduce.runtime.reporting import note, printable

_PHRASE = re.compile(r'["“„«»]([^"“”„«»]*\w[^"“”„«»]*)["“”«»]')
_SORTING_WORDS = 3
_BATCH = 1000  # usages, whose contexts fit in the processor's cache
_RARE = 2  # times the hits: so rare a word is found sooner than their contexts are read


def terms_of(query: str) -> tuple[list[str], tuple[str, ...]]:
    """A query's loose words, and the phrases that it has in quotes."""
    pieces = _PHRASE.split(query)
    return " ".join(pieces[::2]).split(), tuple(printable(each).strip() for each in pieces[1::2])


def with_terms(
    index: Index, target: Target, found: Occurrences, words: Sequence[str], phrases: Sequence[str]
) -> Array:
    """The rows of those that have any form of each word near them, and fit each exact phrase."""
    needed = [part for word in words for part in resolve(index, word).words]
    ids = [index.vocabulary.word_id(part) for part in needed]
    if None in ids:
        absent = needed[ids.index(None)]
        note(absence(index, absent, resolve(index, absent), None))
    exact = [_Phrase.of(index, phrase, target, found) for phrase in phrases]
    fits = np.ones(len(found), bool)
    for word, id in zip(needed, ids, strict=True):
        if id is None or index.vocabulary.word_counts[id] < _RARE * len(found):
            fits &= _within_reach(
                found, find(index, Target(word, words=(word,)), with_repeats=True)[0]
            )
    candidates = np.flatnonzero(fits)
    for batch in slices(len(candidates), _BATCH) if ids or exact else ():
        rows = candidates[batch]
        contexts = contexts_of(index, found[rows], with_sources=False)
        for phrase in exact:
            fits[rows] &= phrase.fits(contexts)
        for id in ids:
            fits[rows] &= contexts.per_token(contexts.ids == id).any(axis=1)
    return np.flatnonzero(fits)


def _within_reach(hits: Occurrences, others: Occurrences) -> Array:
    """[hit] whether one of the others is near enough to be in its context."""
    (firsts, lasts), places = hits.places, np.sort(others.places[0])
    following = np.append(places, np.iinfo(np.int64).max)[places.searchsorted(firsts - REACH)]
    return np.asarray(following <= lasts + REACH)


def ranks_beside(index: Index, found: Occurrences, side: str) -> list[Array]:
    """For the nearest few words on the `left` or `right`, [occurrence] its alphabetical rank."""
    vocabulary, is_left = index.vocabulary, side == "left"
    beside = np.full((_SORTING_WORDS, len(found)), -1)  # -1 is past the paragraph's end
    for number, rows in found.by_shard():
        shard, entries = index.shard(number), vocabulary.entries_of_shard(number)
        for step in range(1, _SORTING_WORDS + 1):
            at = found.firsts[rows] - step if is_left else found.lasts[rows] + step
            is_inside = shard.gaps.take(at + is_left, mode="clip") < PARAGRAPH
            is_inside &= at < len(shard.tokens)
            rows = rows[is_inside]
            beside[step - 1, rows] = vocabulary.entry_words[entries[shard.tokens[at[is_inside]]]]
    ids = np.flatnonzero(np.bincount(beside.ravel() + 1)) - 1
    spellings = [vocabulary.words[id] if id >= 0 else "" for id in ids.tolist()]
    ranks = np.zeros(len(vocabulary.word_counts) + 1, np.min_scalar_type(len(ids)))
    ranks[ids[sorted(range(len(ids)), key=spellings.__getitem__)]] = np.arange(len(ids))
    return list(ranks[beside])


@dataclass(frozen=True)
class _Phrase:
    """Where some forms stand side by side: the first and last token of each run."""

    firsts: Array
    lasts: Array
    holds_word: bool

    @classmethod
    def of(cls, index: Index, phrase: str, target: Target, hits: Occurrences) -> _Phrase:
        runs, _ = find(index, resolve(index, phrase, [phrase]), with_repeats=True)
        if not len(runs):
            note(f"The phrase {phrase!r} is not in the corpus.")
        ends = (-np.inf, np.inf)  # so that every hit has a run on each side
        firsts, lasts = (np.insert(x.astype(float), [0, len(x)], ends) for x in runs.places)
        holding = cls(firsts, lasts, holds_word=True)
        has_lemmas = set(target.words) <= set(resolve(index, phrase).words)
        return replace(holding, holds_word=has_lemmas or bool(holding._covers(hits).any()))

    def fits(self, contexts: Contexts) -> Array:
        """[hit] whether it is inside the phrase or, if the phrase lacks the word, near it."""
        if self.holds_word:
            return self._covers(contexts.occurrences)
        firsts, lasts = contexts.occurrences.places
        before = firsts - self.firsts[self.firsts.searchsorted(firsts) - 1]
        after = self.lasts[self.lasts.searchsorted(lasts, "right")] - lasts
        is_seen = contexts.tokens >= 0
        left, right = is_seen[:, :REACH].sum(axis=1), is_seen[:, REACH:].sum(axis=1)
        return np.asarray((before <= left) | (after <= right))

    def _covers(self, hits: Occurrences) -> Array:
        firsts, lasts = hits.places
        return np.asarray(lasts <= self.lasts[self.firsts.searchsorted(firsts, "right") - 1])
