"""The scorers that methods make: a centre for each cluster, or HyperLex's voting words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senseinduce.models.scorers.base import Scorer
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import combine, dot, softmax


@dataclass(frozen=True)
class Softmax(Scorer):
    """The posterior of a mixture whose components share their spread."""

    schema = Schema("weights biases")

    weights: Array  # [cluster, feature]
    biases: Array

    @classmethod
    def around(cls, centroids: Array, sizes: Array, concentration: float) -> Softmax:
        """Von Mises-Fisher components at unit centroids, with their sizes as priors."""
        return cls((concentration * centroids).astype(np.float16), np.log(sizes).astype(np.float32))

    def score(self, features: Array) -> Array:
        return softmax(dot(features, self._weights) + self.biases)

    def directions(self, features: Array, contrasts: Array) -> Array:
        return combine(contrasts, self._weights)

    def coarsened(self) -> Softmax:
        """Weights in steps of about a tenth of their usual size, which compress to a byte."""
        step = 2 ** np.rint(np.log2(np.sqrt(np.mean(self._weights**2)) / 10 + 1e-6))
        rounded = np.rint(self._weights / step) * step + 0.0  # no negative zero
        return Softmax(rounded.astype(self.weights.dtype), self.biases)

    @cached_property
    def _weights(self) -> Array:
        if self.weights.dtype == np.float16:  # NumPy widens these one by one, ten times slower
            return _widened(self.weights)
        return self.weights.astype(np.float32)


@dataclass(frozen=True)
class Votes(Scorer):
    """Scores the features of a `WordEncoder`. A usage's score vector is the sum of its votes."""

    schema = Schema("clusters votes nearness")
    gives_probabilities = False

    clusters: Array  # [word] what it votes for
    votes: Array  # [word] how strongly
    nearness: Array  # [column] what a vote counts for from there

    def score(self, features: Array) -> Array:
        width = int(self.clusters.max(initial=0)) + 1
        rows, columns, words = _voters(features)
        cast = self.votes[words] * self.nearness[columns]
        totals = np.bincount(rows * width + self.clusters[words], cast, len(features) * width)
        return totals.reshape(len(features), width).astype(np.float32)

    def directions(self, features: Array, contrasts: Array) -> Array:
        rows, columns, words = _voters(features)
        pushes = np.zeros(features.shape, np.float32)
        cast = self.votes[words] * self.nearness[columns]
        pushes[rows, columns] = cast * np.sign(contrasts[rows, self.clusters[words]])
        return pushes

    def confidence(self, totals: Array) -> Array:
        """Véronis's reliability: 1 - 1 / (1 + the lead of the best sense over the second)."""
        ranked = np.sort(np.pad(totals, [(0, 0), (1, 0)]), axis=1)
        return np.asarray(1 - 1 / (1 + ranked[:, -1] - ranked[:, -2]))


def _voters(features: Array) -> tuple[Array, Array, Array]:
    rows, columns = np.nonzero(features >= 0)
    return rows, columns, features[rows, columns]


def _widened(halves: Array) -> Array:
    """Finite half-precision numbers in single precision."""
    bits = halves.view(np.int16).astype(np.int32)
    bits <<= 13
    bits &= ~0x70000000  # three copies of the sign
    singles = bits.view(np.float32)
    singles *= np.float32(2.0**112)
    return singles
