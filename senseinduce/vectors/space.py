"""The word space: two vectors for each common word, learned from a corpus's counts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import SENTENCE, hash_tokens, hash_words, lines
from senseinduce.runtime.arrays import Array, Arrays, pack_words, unpack_words
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.counting import Window, count_neighbours
from senseinduce.vectors.svd import left_singular_vectors, weigh_by_pmi

_WORDS = 50_000
_TOPIC_COLUMNS = 5000
_ROLE_COLUMNS = 1500
_SMALL_CORPUS = 20_000_000  # tokens; below this, a wider window makes up for sparse counts
_CONTEXT_SMOOTHING = 0.75
_RELATED_CANDIDATES = 15_000


@dataclass(frozen=True)
class Space:
    """A word's *topic* vector comes from the words around it, and says what it is about.
    Its *role* vector comes from its immediate neighbours, and says what could take its place.

    Vectors are unit length, and stored as bytes with one scale a row.
    """

    schema: ClassVar = Schema("packed_words rates topics topic_scales roles role_scales")

    packed_words: Array
    rates: Array  # [word] its share of the corpus's tokens
    topics: Array  # [word, dimension]; zero for stop words and numbers
    topic_scales: Array
    roles: Array
    role_scales: Array

    @classmethod
    def of(cls, index: Index) -> Space:
        """The corpus's space, built on first need and then cached."""
        return index.cache.get("space 1", lambda: _build(index), cls.load)

    @classmethod
    def load(cls, arrays: Arrays) -> Space:
        return cls(**cls.schema.load(arrays))

    @property
    def arrays(self) -> Arrays:
        return self.schema.dump(self)

    @cached_property
    def words(self) -> list[str]:
        return unpack_words(self.packed_words)

    def rows(self, words: list[str]) -> Array:
        """Each word's row, or -1."""
        return self._rows(hash_words(words))

    def rows_of(self, contexts: Contexts) -> Array:
        """The same for the contexts' words, without touching a string."""
        return self._rows(contexts.index.vocabulary.word_hashes[contexts.ids])

    def topic_vectors(self, rows: Array) -> Array:
        return _expand(self.topics, self.topic_scales, rows)

    def role_vectors(self, rows: Array) -> Array:
        return _expand(self.roles, self.role_scales, rows)

    def related(self, word: str, topics: Array, most: int) -> list[list[str]]:
        """For each topic, the words that are about it and that behave as `word` does."""
        candidate_topics, candidate_roles, penalties = self._candidates
        role = self.role_vectors(self.rows([word]))[0]
        fits = unit(topics) @ candidate_topics.T + 0.6 * (candidate_roles @ role) - penalties
        most = min(most + 1, fits.shape[1])
        related = []
        for fit in fits:
            best = np.argpartition(-fit, most - 1)[:most].tolist() if most else []
            ranked = sorted(best, key=lambda row: (-fit[row], row))
            related.append([self.words[r] for r in ranked if fit[r] > 0 and self.words[r] != word])
        return [words[: most - 1] for words in related]

    def _rows(self, hashes: Array) -> Array:
        known, rows = self._by_hash
        found = np.searchsorted(known[:-1], hashes)
        return np.where(known[found] == hashes, rows[found], np.int32(-1))

    @cached_property
    def _by_hash(self) -> tuple[Array, Array]:
        hashes = hash_tokens(*lines(self.packed_words))
        rows = np.argsort(hashes).astype(np.int32)
        return np.append(hashes[rows], np.uint64(0)), np.append(rows, np.int32(-1))

    @cached_property
    def _candidates(self) -> tuple[Array, Array, Array]:
        rows = np.arange(min(len(self.rates), _RELATED_CANDIDATES))
        penalties = np.where(self.topic_scales[rows] > 0, np.float32(0), np.float32(9))
        return self.topic_vectors(rows), self.role_vectors(rows), penalties


type LazySpace = Callable[[], Space]  # built or read only if it is needed


def _build(index: Index) -> Arrays:
    vocabulary = index.vocabulary
    words = np.flatnonzero(vocabulary.word_counts[:_WORDS] >= 2)
    spellings = vocabulary.commonest(len(words))
    content = words[vocabulary.is_content[words]]
    # A small corpus cannot fill many dimensions; fewer make it generalise.
    dimensions = int(np.clip(0.75 * vocabulary.tokens ** (1 / 3), 16, 300))
    reach = 25 if vocabulary.tokens < _SMALL_CORPUS else 10
    around = Window(weights=tuple(range(reach, 0, -1)))
    beside = Window(weights=(1, 1), barrier=SENTENCE, positional=True)

    vectors = _embed(index, content, content[:_TOPIC_COLUMNS], around, dimensions)
    topics = np.zeros((len(words), vectors.shape[1]), np.float32)
    topics[content] = vectors
    roles = _embed(index, words, words[:_ROLE_COLUMNS], beside, min(dimensions, 64))
    return Space(
        pack_words(spellings),
        (vocabulary.word_counts[words] / vocabulary.tokens).astype(np.float32),
        *quantise(topics),
        *quantise(roles),
    ).arrays


def _embed(index: Index, rows: Array, columns: Array, window: Window, dimensions: int) -> Array:
    if not len(rows):
        return np.zeros((0, 0), np.float32)
    counts = count_neighbours(index, rows, columns, window)
    weigh_by_pmi(counts, _CONTEXT_SMOOTHING, count_unit=window.weights[0])
    vectors, _ = left_singular_vectors(counts, dimensions)
    is_seen = vectors.any(axis=1, keepdims=True)
    return np.asarray((vectors - vectors.mean(axis=0)) * is_seen)


def quantise(vectors: Array) -> tuple[Array, Array]:
    """Rows as bytes, and the scale that brings each to length 1."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-20)
    rounded = np.rint(vectors * (127 / largest))
    lengths = np.sqrt(np.einsum("ij,ij->i", rounded, rounded))
    return rounded.astype(np.int8), ((lengths > 0) / np.maximum(lengths, 1)).astype(np.float32)


def _expand(vectors: Array, scales: Array, rows: Array) -> Array:
    """Unit vectors for any shape of rows; zeros for row -1."""
    if not len(vectors):
        return np.zeros((*rows.shape, 0), np.float32)
    return np.asarray(vectors[rows] * (scales[rows] * (rows >= 0))[..., None])
