"""What a scorer is, and the wrapper that keeps a dropped sense's usages out of the others."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import combine


class Scorer(ABC):
    """A frozen dataclass of arrays, which an inventory stores under the names in `schema`."""

    schema: ClassVar[Schema]
    gives_probabilities: ClassVar[bool] = True

    @abstractmethod
    def score(self, features: Array) -> Array:
        """[usage, cluster] weights of 0 or more. A row depends on no other row."""

    @abstractmethod
    def directions(self, features: Array, contrasts: Array) -> Array:
        """[usage, feature] what speaks for the clusters that are positive in `contrasts`."""

    def confidence(self, totals: Array) -> Array:
        """From 0 to 1, given each sense's total weight."""
        return np.asarray(totals.max(axis=1) / np.maximum(totals.sum(axis=1), 1e-30))

    def coarsened(self) -> Scorer:
        """Nearly the same scorer, in fewer bytes when it is saved."""
        return self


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
        return weights * ~is_lost[:, None]

    def directions(self, features: Array, contrasts: Array) -> Array:
        return self.inner.directions(features, contrasts)

    def confidence(self, totals: Array) -> Array:
        """A probability stays what it was: the dropped senses keep their part of it."""
        if not self.inner.gives_probabilities:
            return self.inner.confidence(totals)
        return np.asarray(np.minimum(totals.max(axis=1), 1))
