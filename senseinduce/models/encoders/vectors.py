"""A context as a vector in the word space."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from senseinduce.corpus.contexts import DISTANCES, Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import COMMA
from senseinduce.corpus.target import Target
from senseinduce.models.encoders.base import DenseEncoder, Encoded
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel, ordered_kernel, prefetch
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.space import LazySpace, Space

_COMMON_RATE = 3e-3  # a word this frequent counts half
_KEYNESS_STEP = 1 / 16
_KEYNESSES = np.arange(256, dtype=np.float32) * _KEYNESS_STEP
_BESIDE = np.flatnonzero(DISTANCES <= 2)
_PUNCTUATION_WEIGHT = 0.7
_NOT_LOOKED_UP = -2
_NO_ROW = np.array([-1], np.int32)

_looked_up: WeakKeyDictionary[Index, tuple[Space, Array]] = WeakKeyDictionary()
_DECAY = (DISTANCES**-0.5).astype(np.float32)
_AHEAD = 8  # vectors that are asked for before they are needed


@dataclass(frozen=True)
class VectorEncoder(DenseEncoder):
    """A context as the sum of its words' topic vectors, then its neighbours' role vectors.

    A word weighs more the nearer it is, the rarer it is, and the more *key* it is: the log of
    how much oftener it occurs near the target than elsewhere.
    """

    schema = Schema("key_rows keyness own_rows mix")
    uses_space = True

    key_rows: Array  # of the space
    keyness: Array  # in steps
    own_rows: Array  # the target's words, which say nothing of its sense
    mix: Array  # the weight of a word that is not key; the weight of the role block

    @classmethod
    def fit(
        cls,
        contexts: Contexts,
        target: Target,
        space: LazySpace,
        floor: float = 0.5,
        role_weight: float = 0.4,
        **others: Any,
    ) -> Self:
        words = space()
        rows = _rows_of(contexts, words)
        order = np.argsort(contexts.sources)
        counts, sources = _tally(contexts.tokens, contexts.sources, order, len(rows))
        known = np.flatnonzero((rows >= 0) & (counts > 0))
        known = known[np.argsort(rows[known])]
        rows, counts, sources = rows[known], counts[known], sources[known]
        expected = words.rates[rows] * (counts.sum() / max(words.rates.sum(), 1e-9))
        keyness = np.log(np.maximum(counts / expected, 1)) * sources / (sources + 1)
        steps = np.rint(keyness / _KEYNESS_STEP).clip(0, 255).astype(np.uint8)
        return cls(
            key_rows=rows[steps > 0].astype(np.uint32),
            keyness=steps[steps > 0],
            own_rows=words.rows(list(target.words)),
            mix=np.array([floor, role_weight], np.float32),
        )

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        words = space()
        floor, role_weight = self.mix
        rows, weights = self._weigh(contexts, words, lambda keyness: floor + keyness)
        terms = _terms_of(contexts.tokens, rows, weights)
        topics = _sum_rows(words.topics, *terms)
        roles = _role_block(words.roles, words.role_scales, contexts.tokens, contexts.gaps, rows)
        features = _side_by_side(topics, _lengths(topics), roles, _lengths(roles), role_weight)
        features /= _lengths(features)[:, None]

        def explain(directions: Array) -> Array:
            along = np.ascontiguousarray(directions, np.float32)
            return _dot_rows(words.topics, along, *terms)

        return Encoded(features, terms[0][1:] > terms[0][:-1], explain)

    def key_vectors(self, contexts: Contexts, space: LazySpace) -> Array:
        """Topic vectors from the most key words alone."""
        terms = _terms_of(contexts.tokens, *self._weigh(contexts, space(), np.square))
        return unit(_sum_rows(space().topics, *terms))

    def _weigh(
        self, contexts: Contexts, space: Space, emphasis: Callable[[Array], Array]
    ) -> tuple[Array, Array]:
        """[word] its row in the space, and its weight. One more word stands for none."""
        by_step = emphasis(_KEYNESSES)
        rows = np.concatenate([_rows_of(contexts, space), _NO_ROW])
        keys = self.key_rows, self.keyness, by_step, self.own_rows
        return rows, _weights(rows, *keys, space.rates, space.topic_scales)


def _rows_of(contexts: Contexts, space: Space) -> Array:
    """`space.rows_of`, remembered for each index: the same words come up again and again."""
    known = _looked_up.get(contexts.index)
    if known is None or known[0] is not space:
        size = len(contexts.index.vocabulary.word_counts)
        known = _looked_up[contexts.index] = space, np.full(size, _NOT_LOOKED_UP, np.int32)
    rows: Array = known[1][contexts.ids]
    if len(new := np.flatnonzero(rows == _NOT_LOOKED_UP)):
        ids = contexts.ids[new]
        rows[new] = known[1][ids] = space.rows_of(replace(contexts, ids=ids))
    return rows


def _lengths(vectors: Array) -> Array:
    return np.asarray(np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20))


@kernel
def _tally(tokens: Array, sources: Array, order: Array, words: int) -> tuple[Array, Array]:
    """How often each word occurs, and in how many sources. `order` groups by source."""
    counts, spread = np.zeros(words, np.int64), np.zeros(words, np.int64)
    last_source = np.full(words, -1)
    for usage in order:
        for word in tokens[usage]:
            if word >= 0:
                counts[word] += 1
                spread[word] += last_source[word] != sources[usage]
                last_source[word] = sources[usage]
    return counts, spread


@ordered_kernel
def _weights(
    rows: Array,
    key_rows: Array,
    keyness: Array,
    by_step: Array,
    own_rows: Array,
    rates: Array,
    scales: Array,
) -> Array:
    steps = np.zeros(len(rates), np.uint8)
    for key in range(len(key_rows)):
        steps[key_rows[key]] = keyness[key]
    weights, common = np.zeros(len(rows), np.float32), np.float32(_COMMON_RATE)
    for word, row in enumerate(rows):
        is_weighed = row >= 0
        for own in own_rows:
            is_weighed &= row != own
        if is_weighed:
            weights[word] = by_step[steps[row]] * (common / (common + rates[row])) * scales[row]
    return weights


@ordered_kernel
def _role_block(vectors: Array, scales: Array, tokens: Array, gaps: Array, rows: Array) -> Array:
    """The role vectors of two words on each side, and whether punctuation cuts either side off."""
    size = vectors.shape[1]
    block = np.zeros((len(tokens), 4 * size + 2), np.float32)
    for usage in range(len(tokens)):
        for slot, column in enumerate(_BESIDE):
            side, row = slot // 2, rows[tokens[usage, column]]
            if gaps[usage, _BESIDE[1 + side]] >= COMMA:
                block[usage, 4 * size + side] = _PUNCTUATION_WEIGHT
            elif row >= 0 and gaps[usage, column] < COMMA:
                part, vector = block[usage, slot * size :], vectors[row]
                scale, decay = scales[row], _DECAY[column]
                for i in range(size):
                    part[i] = vector[i] * scale * decay
    return block


@ordered_kernel
def _side_by_side(
    topics: Array, topic_lengths: Array, roles: Array, role_lengths: Array, role_weight: float
) -> Array:
    features = np.empty((len(topics), topics.shape[1] + roles.shape[1]), np.float32)
    for usage in range(len(topics)):
        left, topic, length = features[usage], topics[usage], topic_lengths[usage]
        for i in range(len(topic)):
            left[i] = topic[i] / length
        right, role, length = left[len(topic) :], roles[usage], role_lengths[usage]
        for i in range(len(role)):
            right[i] = role_weight * (role[i] / length)
    return features


@kernel
def _terms_of(tokens: Array, rows: Array, weights: Array) -> tuple[Array, Array, Array, Array]:
    """The tokens that have weight, end to end: each usage's bounds; columns, rows and weights.

    Each usage's are filled up to a multiple of four, which share the cost of a pass.
    """
    bounds, most = np.zeros(len(tokens) + 1, np.int64), tokens.size + 4 * len(tokens) + _AHEAD + 4
    columns, term_rows = np.empty(most, np.uint8), np.empty(most, np.uint32)
    scales, count = np.empty(most, np.float32), 0
    for usage in range(len(tokens)):
        for column in range(tokens.shape[1]):
            word = tokens[usage, column]
            columns[count], term_rows[count] = column, rows[word]
            scales[count] = weights[word] * _DECAY[column]
            count += weights[word] != 0
        while count % 4:
            columns[count], term_rows[count], scales[count] = (
                columns[count - 1],
                term_rows[count - 1],
                0,
            )
            count += 1
        bounds[usage + 1] = count
    term_rows[count : count + _AHEAD] = 0
    return bounds, columns, term_rows, scales


@ordered_kernel
def _sum_rows(vectors: Array, bounds: Array, columns: Array, rows: Array, scales: Array) -> Array:
    """Each usage's weighted sum of vectors."""
    width, flat = vectors.shape[1], vectors.reshape(-1)
    sums = np.zeros((len(bounds) - 1, width), np.float32)
    for usage in range(len(sums)):
        total = sums[usage]
        for k in range(bounds[usage], bounds[usage + 1], 4):
            for coming in range(k + _AHEAD, k + _AHEAD + 4):
                for i in range(0, width + 63, 64):
                    prefetch(flat, rows[coming] * width + i)
            a, b = vectors[rows[k]], vectors[rows[k + 1]]
            c, d = vectors[rows[k + 2]], vectors[rows[k + 3]]
            p, q, r, s = scales[k], scales[k + 1], scales[k + 2], scales[k + 3]
            for i in range(width):
                total[i] = total[i] + p * a[i] + q * b[i] + r * c[i] + s * d[i]
    return sums


@kernel
def _dot_rows(
    vectors: Array, directions: Array, bounds: Array, columns: Array, rows: Array, scales: Array
) -> Array:
    """[usage, column] the token's weighted vector, along the start of the usage's direction."""
    width, flat = vectors.shape[1], vectors.reshape(-1)
    products = np.zeros((len(directions), len(_DECAY)), np.float32)
    for usage in range(len(directions)):
        along, out = directions[usage], products[usage]
        for k in range(bounds[usage], bounds[usage + 1], 4):
            for coming in range(k + _AHEAD, k + _AHEAD + 4):
                for i in range(0, width + 63, 64):
                    prefetch(flat, rows[coming] * width + i)
            a, b = vectors[rows[k]], vectors[rows[k + 1]]
            c, d = vectors[rows[k + 2]], vectors[rows[k + 3]]
            p = q = r = s = np.float32(0)
            for i in range(width):
                p += along[i] * a[i]
                q += along[i] * b[i]
                r += along[i] * c[i]
                s += along[i] * d[i]
            for step, product in enumerate((p, q, r, s)):
                out[columns[k + step]] += scales[k + step] * product
    return products
