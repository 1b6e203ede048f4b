"""A weighted bag of terms for every synset."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.kernel import kernel
from senseinduce.wordnet.glosses import Glosses
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network


@dataclass(frozen=True)
class Bags:
    """A sparse matrix of synsets by terms that, once it is cached, needs no SciPy to load."""

    bounds: Array
    terms: Array
    weights: Array

    @classmethod
    def of(cls, network: Network, name: str, build: Callable[[], csr_array]) -> Bags:
        def arrays() -> Arrays:
            matrix = build().tocsr()
            matrix.sum_duplicates()
            return {
                "bounds": matrix.indptr.astype(np.int64),
                "terms": matrix.indices.astype(np.int32),
                "weights": matrix.data.astype(np.float32),
            }

        return network.cache.get(name, arrays, lambda saved: cls(**saved))

    def weight(self, synsets: Array, terms: Array) -> Array:
        """Each term's weight in its synset's bag."""
        return _look_up(self.bounds, self.terms, self.weights, synsets, terms)

    def overlap(self, a: Array, b: Array) -> Array:
        """For each pair of synsets, the weight of the terms that they share."""
        return _overlap(self.bounds, self.terms, self.weights, a, b)


def matrix_of(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """How often each row and column are paired."""
    ones = np.ones(len(rows), np.float32)
    return csr_array((ones, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def gloss_terms(network: Network, *, examples: bool = True) -> csr_array:
    """[synset, term] how often it is in the synset's definition, and by default its examples."""
    glosses, lexicon = Glosses.of(network), Lexicon.of(network)
    kept = ~glosses.is_example | examples
    terms = lexicon.name_of[glosses.likeliest[kept]]
    return matrix_of(glosses.synsets[kept], terms, (len(network), len(lexicon.names)))


def related(network: Network) -> csr_array:
    """[synset, synset] 1 where either points to the other."""
    pointers = matrix_of(*network.links(), (len(network), len(network)))
    return (pointers + pointers.T).sign().tocsr()


@kernel
def _look_up(bounds: Array, terms: Array, weights: Array, rows: Array, wanted: Array) -> Array:
    found = np.zeros(len(rows), np.float32)
    for i in range(len(rows)):
        start, stop = bounds[rows[i]], bounds[rows[i] + 1]
        place = start + np.searchsorted(terms[start:stop], wanted[i])
        if place < stop and terms[place] == wanted[i]:
            found[i] = weights[place]
    return found


@kernel
def _overlap(bounds: Array, terms: Array, weights: Array, a: Array, b: Array) -> Array:
    shared = np.zeros(len(a))
    for pair in range(len(a)):
        i, j = bounds[a[pair]], bounds[b[pair]]
        while i < bounds[a[pair] + 1] and j < bounds[b[pair] + 1]:
            left, right = terms[i], terms[j]
            if left == right:
                shared[pair] += weights[i]
            i += left <= right
            j += right <= left
    return shared
