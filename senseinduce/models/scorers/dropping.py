"""Keeping the usages of a dropped sense out of the senses that are left."""

from dataclasses import dataclass

import numpy as np

from senseinduce.models.scorers.base import Scorer
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import combine


@dataclass(frozen=True)
class Dropping(Scorer):
    """Dropped senses still compete. A usage that one of them wins has no weight anywhere."""

    schema = Schema("inner groups is_dropped")

    inner: Scorer
    groups: Array  # [cluster] its sense or dropped sense; -1 for neither
    is_dropped: Array  # [group]

    def score(self, features: Array) -> Array:
        weights = self.inner.score(features)
        membership = np.zeros((weights.shape[1], len(self.is_dropped)), np.float32)
        clusters = np.flatnonzero(self.groups >= 0)
        membership[clusters, self.groups[clusters]] = 1
        is_lost = self.is_dropped[combine(weights, membership).argmax(axis=1)]
        return np.asarray(weights * ~is_lost[:, None])

    def directions(self, features: Array, contrasts: Array) -> Array:
        return self.inner.directions(features, contrasts)

    def confidence(self, totals: Array) -> Array:
        """A probability stays what it was: the dropped senses keep their part of it."""
        if not self.inner.gives_probabilities:
            return self.inner.confidence(totals)
        return np.asarray(np.minimum(totals.max(axis=1), 1))
