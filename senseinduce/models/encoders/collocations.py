"""Contexts as the very words in them: a bag for HyperLex, and collocations for learners."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any, NamedTuple, cast

import numpy as np
from scipy.sparse import csr_array, safely_cast_index_arrays

from senseinduce.corpus.contexts import DISTANCES, OFFSETS, Contexts
from senseinduce.models.encoders.base import DenseEncoder, Encoded, Encoder
from senseinduce.runtime.arrays import Array, pack_words, unpack_words
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import multiply, unit
from senseinduce.vectors.space import LazySpace, Space

_BESIDE = np.flatnonzero(DISTANCES <= 2)
# A context has a slot for each of its words, and another for each of the four beside the target.
_COLUMNS = np.concatenate([np.arange(len(OFFSETS)), _BESIDE])
_POSITIONS = np.concatenate([np.zeros(len(OFFSETS), int), np.arange(1, 5)])
_POSITION_NAMES = ("nearby", "second before", "just before", "just after", "second after")
_MOST_COLLOCATIONS = 8000
_COMMON_RATE = 3e-3  # a word this frequent counts half
_NEARNESS = (DISTANCES**-0.3).astype(np.float32)
_WEIGHTS = {"topics": 0.7, "roles": 0.5, "nearby": 0.7, "beside": 0.2}  # against 1 for `inner`


@dataclass(frozen=True)
class WordEncoder(Encoder):
    """Features are [usage, column]: the token's index among the known words, or -1."""

    schema = Schema("packed_words")

    packed_words: Array

    @classmethod
    def of(cls, words: Sequence[str]) -> WordEncoder:
        return cls(pack_words(words))

    def indices(self, contexts: Contexts) -> Array:
        known = dict(zip(unpack_words(self.packed_words), count()))
        indices = np.fromiter(map(known.get, contexts.words, repeat(-1)), np.int32)
        return contexts.per_token(indices, -1)

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        indices = self.indices(contexts)
        return Encoded(indices, np.any(indices >= 0, axis=1), explain=lambda pushes: pushes)


class Features(NamedTuple):
    vectors: Array  # [usage, dimension]
    collocations: Array  # [usage, slot] a known word in a known position, or -1
    strengths: Array  # [usage, slot]

    def rows(self, rows: Array | slice) -> Features:
        return Features(*(part[rows] for part in self))

    def matrix(self, width: int, *, is_binary: bool = False) -> csr_array:
        """[usage, collocation] its strength there, or 1."""
        rows, slots = np.nonzero(self.collocations >= 0)
        cells = self.strengths[rows, slots], (rows, self.collocations[rows, slots])
        matrix = csr_array(cells, (len(self.collocations), width))
        matrix.indices, matrix.indptr = safely_cast_index_arrays(matrix)  # scikit-learn needs int32
        return matrix.sign() if is_binary else matrix


@dataclass(frozen=True)
class CollocationEncoder(Encoder):
    """Its features are `Features`: what `inner` gives, plain sums in the space, and collocations.

    A collocation is a word nearby, or a word at one of the four positions beside the target.
    """

    schema = Schema("packed_words known sums_vectors inner")
    uses_space = True

    packed_words: Array
    known: Array  # [word, position] its collocation, or -1
    sums_vectors: Array  # one flag
    inner: DenseEncoder | None = None

    @classmethod
    def fit(
        cls,
        samples: Sequence[Contexts],
        target_words: Sequence[str],
        inner: DenseEncoder | None,
        has_space: bool,
    ) -> CollocationEncoder:
        """Know the commonest collocations. Each sample has an equal say, whatever its size."""
        rates: dict[tuple[str, int], float] = defaultdict(float)
        for contexts in samples:
            tokens, words = contexts.tokens[:, _COLUMNS], contexts.words
            is_stop = contexts.per_token(contexts.index.vocabulary.is_stop[contexts.ids])
            counts = (tokens >= 0) & ~(is_stop[:, _COLUMNS] & (_POSITIONS == 0))
            keys, times = np.unique((tokens * 5 + _POSITIONS)[counts], return_counts=True)
            for key, rate in zip(keys.tolist(), (times / len(contexts)).tolist(), strict=True):
                rates[words[key // 5], key % 5] += rate
        ranked = sorted(
            (key for key in rates if key[0] not in target_words), key=lambda k: (-rates[k], k)
        )
        ranked = ranked[:_MOST_COLLOCATIONS]
        rows = dict(zip(dict.fromkeys(word for word, _ in ranked), count()))
        known = np.full((len(rows) + 1, len(_POSITION_NAMES)), -1, np.int16)
        for collocation, (word, position) in enumerate(ranked):
            known[rows[word], position] = collocation
        return cls(pack_words(list(rows)), known, np.array([has_space]), inner)

    def dense(self) -> DenseEncoder | None:
        return self.inner

    @property
    def width(self) -> int:
        return max(int(self.known.max()) + 1, 1)

    def names(self) -> dict[int, tuple[str, str]]:
        """Each collocation's word and position."""
        words = unpack_words(self.packed_words)
        cells = np.argwhere(self.known >= 0).tolist()
        return {
            int(self.known[w, position]): (words[w], _POSITION_NAMES[position])
            for w, position in cells
        }

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        words = WordEncoder(self.packed_words).indices(contexts)
        collocations = self.known[words[:, _COLUMNS], _POSITIONS]
        is_known = collocations >= 0
        nearby = _WEIGHTS["nearby"] * unit(is_known[:, : len(OFFSETS)] * _NEARNESS)
        beside = np.float32(_WEIGHTS["beside"]) * is_known[:, len(OFFSETS) :]

        blocks, has_evidence = [np.zeros((len(contexts), 0), np.float32)], is_known.any(axis=1)
        if inner := self.inner and self.inner.encode(contexts, space):
            blocks.append(inner.features)
            has_evidence |= inner.has_evidence
        if self.sums_vectors[0]:
            blocks += _plain_sums(contexts, space())

        def explain(directions: Any) -> Array:
            along, _, by_slot = directions
            pushes: Array = by_slot[:, : len(OFFSETS)].copy()
            pushes[:, _BESIDE] += by_slot[:, len(OFFSETS) :]
            if inner and along.size:
                pushes += inner.explain(along[:, : inner.features.shape[1]])
            return pushes

        evidence = Features(np.hstack(blocks), collocations, np.hstack([nearby, beside]))
        return Encoded(cast(Array, evidence), has_evidence, explain)


def _plain_sums(contexts: Contexts, space: Space) -> list[Array]:
    """What the whole context is about, and what kinds of word stand near, by rarity alone."""
    rows = space.rows_of(contexts)
    rates = np.append(space.rates, np.float32(np.inf))[rows]
    weights = contexts.per_token(_COMMON_RATE / (_COMMON_RATE + rates))
    usages, columns = np.nonzero(weights)
    cells, shape = (usages, contexts.tokens[usages, columns]), (len(contexts), len(rows))
    flat = weights[usages, columns]
    near = flat * DISTANCES[columns].astype(np.float32) ** -0.5
    topics = multiply(csr_array((flat, cells), shape), space.topic_vectors(rows))
    roles = multiply(csr_array((near, cells), shape), space.role_vectors(rows))
    return [_WEIGHTS["topics"] * unit(topics), _WEIGHTS["roles"] * unit(roles)]
