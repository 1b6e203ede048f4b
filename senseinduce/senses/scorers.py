"""Scorers turn features into a weight for each fine cluster."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel


class Scorer(ABC):
    """A frozen dataclass of arrays, stored under its kind in `kinds.py`."""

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
class Softmax(Scorer):
    """The posterior of a mixture whose components share their spread."""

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


@kernel
def dot(rows: Array, others: Array) -> Array:
    """`rows @ others.T`. BLAS would round a row differently in batches of different sizes."""
    products = np.empty((len(rows), len(others)), np.float32)
    last = len(others) - 1
    for row in range(len(rows)):
        own = rows[row]
        for start in range(0, len(others), 4):  # four share the cost of a pass; the last repeats
            j, k, m = min(start + 1, last), min(start + 2, last), min(start + 3, last)
            a, b, c, d = others[start], others[j], others[k], others[m]
            p = q = r = s = np.float32(0)
            for i in range(len(own)):
                p += own[i] * a[i]
                q += own[i] * b[i]
                r += own[i] * c[i]
                s += own[i] * d[i]
            out = products[row]
            out[m], out[k], out[j], out[start] = s, r, q, p
    return products


@kernel
def combine(weights: Array, rows: Array) -> Array:
    """`weights @ rows`, likewise."""
    sums = np.zeros((len(weights), rows.shape[1]), np.float32)
    for out in range(len(weights)):
        total, own = sums[out], weights[out]
        whole = len(rows) - len(rows) % 4
        for k in range(0, whole, 4):
            a, b, c, d = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
            p, q = np.float32(own[k]), np.float32(own[k + 1])
            r, s = np.float32(own[k + 2]), np.float32(own[k + 3])
            for i in range(len(total)):
                total[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i]
        for k in range(whole, len(rows)):
            a, p = rows[k], np.float32(own[k])
            for i in range(len(total)):
                total[i] += p * a[i]
    return sums
