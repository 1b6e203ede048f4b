"""A decomposable model: naive Bayes, less the features that say nothing, plus their dependences.

Rebecca F. Bruce and Janyce M. Wiebe (1999). Decomposable modeling in natural language processing.
Computational Linguistics 25(2), 195-207.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import xlogy

from senseinduce.models.scorers.classifiers import PairedOdds
from senseinduce.runtime.arrays import Array

_PRIOR = 10.0  # usages that each sense is lent, in which every feature is independent
_PAIRED = 300  # the most telling collocations, among which dependences are sought


def decomposable(present: csr_array, votes: Array) -> PairedOdds:
    """From [usage, collocation] presence, and [usage, sense] the weight of each label.

    The model is a graph of the sense and the collocations, found by forward search: an edge is
    added if it raises G² by more than twice its parameters, which is Akaike's criterion. First
    come the edges from the sense. Then come those between collocations, the best first, unless one
    would close a cycle among them. So no clique is larger than a sense and two collocations, and
    the joint probability is the product of the cliques' tables over those of their overlaps.
    """
    votes = votes * (len(votes) / votes.sum())  # the criterion counts usages
    sizes, counts = votes.sum(axis=0), present.T @ votes  # [sense]; [collocation, sense]
    singles = np.stack([sizes - counts, counts], axis=-1).clip(0)  # [collocation, sense, has it]
    gains = _g_squared(singles) - 2 * (len(sizes) - 1)
    telling = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > 0)]

    nodes = telling[:_PAIRED]
    tables = _pair_tables(present[:, nodes], votes)  # [node, node, sense, has one, has the other]
    gains = np.triu(_g_squared(tables).sum(axis=-1) - 2 * len(sizes), 1)
    edges = minimum_spanning_tree(csr_array(-gains.clip(0))).nonzero()
    a, b = nodes[edges[0]], nodes[edges[1]]

    usual = (singles.sum(axis=1, keepdims=True) + 0.5) / (sizes.sum() + 1)
    alone = np.log((singles + _PRIOR * usual) / (sizes[:, None] + _PRIOR))
    lent = _PRIOR * usual[a, :, :, None] * usual[b, :, None, :]
    together = np.log((tables[edges] + lent) / (sizes[:, None, None] + _PRIOR))
    together -= alone[a, :, :, None] + alone[b, :, None, :]

    # Those logs, as terms for no collocation, for each one, and for each pair.
    biases = np.log(sizes) + alone[telling, :, 0].sum(axis=0) + together[..., 0, 0].sum(axis=0)
    weights = np.zeros(counts.shape)
    weights[telling] = alone[telling, :, 1] - alone[telling, :, 0]
    np.add.at(weights, a, together[..., 1, 0] - together[..., 0, 0])
    np.add.at(weights, b, together[..., 0, 1] - together[..., 0, 0])
    joint = np.diff(np.diff(together), axis=-2)[..., 0, 0]
    terms = (each.astype(np.float32) for each in (biases, weights, joint))
    return PairedOdds(np.column_stack([a, b]), *terms)


def _pair_tables(present: csr_array, votes: Array) -> Array:
    both = np.stack([(present.T @ present.multiply(own[:, None])).toarray() for own in votes.T], -1)
    counts = present.T @ votes
    first, second = counts[:, None] - both, counts[None] - both
    neither = votes.sum(axis=0) - both - first - second
    return np.stack([neither, second, first, both], -1).clip(0).reshape(*both.shape, 2, 2)


def _g_squared(tables: Array) -> Array:
    """How far the last two axes of each table of counts are from independence."""

    def sum_of(counts: Array) -> Array:
        return np.asarray(xlogy(counts, counts).sum(axis=(-2, -1)))

    rows, columns, whole = (tables.sum(axis, keepdims=True) for axis in (-1, -2, (-2, -1)))
    return np.asarray(2 * (sum_of(tables) - sum_of(rows) - sum_of(columns) + sum_of(whole)))
