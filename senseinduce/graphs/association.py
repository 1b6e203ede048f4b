"""How strongly two words attract each other, from how often they occur together and apart.

Each measure takes the contexts that hold both words, the first, the second, and all contexts.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from senseinduce.graphs.graph import Graph
from senseinduce.runtime.arrays import Array

Count = Array | float


def hyperlex(both: Array, first: Count, second: Count, total: float) -> Array:
    """One less the larger conditional probability. A distance: 0 is always together."""
    return np.asarray(1 - both / np.minimum(first, second))


def dice(both: Array, first: Count, second: Count, total: float) -> Array:
    return np.asarray(2 * both / (first + second))


def pmi(both: Array, first: Count, second: Count, total: float) -> Array:
    """Pointwise mutual information, in bits."""
    return np.asarray(np.log2(both * total / (first * second)))


def log_likelihood(both: Array, first: Count, second: Count, total: float) -> Array:
    """Dunning's G², made negative where the words avoid each other."""

    def summed(*cells: Count) -> Array:
        return np.asarray(sum(xlogy(n, n) for n in (np.maximum(cell, 0) for cell in cells)))

    cells = summed(both, first - both, second - both, total - first - second + both, total)
    margins = summed(first, total - first) + summed(second, total - second)
    return np.asarray(2 * np.abs(cells - margins) * np.sign(both * total - first * second))


def count(both: Array, first: Count, second: Count, total: float) -> Array:
    return both


MEASURES: dict[str, Callable[[Array, Count, Count, float], Array]] = {
    "hyperlex": hyperlex,
    "dice": dice,
    "pmi": pmi,
    "log-likelihood": log_likelihood,
    "count": count,
}


def weighted_graph(
    words: Sequence[str], counts: Array, pairs: csr_array, total: float, measure: str, min_pair: int
) -> Graph:
    """The graph of the pairs counted `min_pair` times or more, above the diagonal of `pairs`.

    Edges are in the order of their nodes. A similarity of 0 or less is no edge.
    """
    kept = np.flatnonzero(pairs.data >= min_pair)
    rows, columns = pairs.tocoo().row[kept].astype(np.int64), pairs.indices[kept]
    upper = np.flatnonzero(rows < columns)
    upper = upper[np.argsort(rows[upper] * len(words) + columns[upper])]
    rows, columns = rows[upper], columns[upper].astype(np.int64)
    first, second = counts[rows].astype(float), counts[columns].astype(float)
    both = np.minimum(pairs.data[kept[upper]], np.minimum(first, second))
    weights = MEASURES[measure](both, first, second, total)
    graph = Graph(words, counts, rows, columns, weights, measure, measure == "hyperlex")
    return graph if graph.is_distance else graph.with_edges(weights > 0)
