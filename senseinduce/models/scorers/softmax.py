"""The scorer of methods that find a centre for each cluster."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senseinduce.models.scorers.base import Scorer
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import combine, dot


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
        logits = dot(features, self._weights) + self.biases
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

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
            return _widened(self.weights.view(np.uint16))
        return self.weights.astype(np.float32)


@kernel
def _widened(halves: Array) -> Array:
    """Finite half-precision numbers, given as their bits, in single precision."""
    flat, bits = halves.ravel(), np.empty(halves.size, np.uint32)
    for i in range(len(flat)):
        bits[i] = (flat[i] & 0x8000) << 16 | (flat[i] & 0x7FFF) << 13
    return (bits.view(np.float32) * np.float32(2.0**112)).reshape(halves.shape)
