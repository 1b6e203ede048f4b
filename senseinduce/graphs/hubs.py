"""Hubs of a co-occurrence graph, and the spanning tree that hangs every word under one."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from senseinduce.graphs.graph import Graph
from senseinduce.runtime.arrays import Array

_TOLERANCE = 1e-10
_ITERATIONS = 2000


def pick_hubs(
    graph: Graph, candidates: Array, degree: int = 0, mean_distance: float = 1, block: bool = True
) -> Array:
    """Go through the candidates, taking each hub and its neighbours out of the graph.

    A hub has `degree` neighbours left, and the first so many are on average nearer than
    `mean_distance`. Without `block`, a hub's neighbours stay.
    """
    graph.distances()
    matrix = graph.to_scipy()
    bounds = matrix.indptr.tolist()
    remains = np.ones(len(graph.words), bool)
    hubs = []
    for node in candidates[np.diff(matrix.indptr)[candidates] >= max(degree, 1)].tolist():
        if not remains[node]:
            continue
        edges = slice(bounds[node], bounds[node + 1])
        nearest = matrix.data[edges][remains[matrix.indices[edges]]][:degree].tolist()
        if degree and (len(nearest) < degree or sum(nearest) / degree >= mean_distance):
            continue
        hubs.append(node)
        remains[node] = False
        remains[matrix.indices[edges]] &= not block
    return np.array(hubs, np.int64)


def pagerank(graph: Graph, damping: float) -> Array:
    """P(i) = (1 - d) + d * the sum, over neighbours j, of P(j) * w(j, i) / j's total weight."""
    graph.similarities()
    matrix = graph.to_scipy()
    strengths = matrix.sum(axis=1)
    shares = damping / np.where(strengths > 0, strengths, 1)
    ranks = np.ones(len(strengths))
    for _ in range(_ITERATIONS):
        last, ranks = ranks, 1 - damping + matrix @ (ranks * shares)
        if np.abs(ranks - last).max(initial=0) < _TOLERANCE:
            break
    return ranks


@dataclass(frozen=True)
class HubTree:
    """The minimum spanning tree of a graph whose hubs are joined to the target at distance 0."""

    hubs: Array
    parents: Array  # [node] -1 for a hub, and for a node that reaches none
    owners: Array  # [node] a place among the hubs, or -1
    depths: Array  # [node] its distance from its hub along the tree

    @classmethod
    def of(cls, graph: Graph, hubs: Array) -> HubTree:
        """Of equal edges the earlier is taken."""
        target = len(graph.words)
        # SciPy reads a distance of 0 as no edge. Ranks give the same tree, and settle ties.
        rising = np.argsort(graph.distances(), kind="stable")
        rows = np.concatenate([hubs, graph.sources[rising]]).astype(np.int32)
        columns = np.concatenate([np.full(len(hubs), target), graph.targets[rising]])
        ranks = np.arange(1.0, len(rows) + 1)
        ranked = csr_array((ranks, (rows, columns.astype(np.int32))), shape=(target + 1,) * 2)
        tree = minimum_spanning_tree(ranked, overwrite=True)
        outward, parents = breadth_first_order(tree, target, directed=False)

        edges = tree.tocoo()
        children = np.where(parents[edges.row] == edges.col, edges.row, edges.col)
        lengths = np.concatenate([np.zeros(len(hubs)), graph.distances()[rising]])
        steps = np.zeros(target + 1)
        steps[children] = lengths[edges.data.astype(int) - 1]
        owners = np.full(target, -1)
        owners[hubs] = np.arange(len(hubs))
        owner, depth, parent = owners.tolist(), steps.tolist(), parents.tolist()
        for node in outward[1 + len(hubs) :].tolist():
            owner[node] = owner[parent[node]]
            depth[node] += depth[parent[node]]
        parents = np.where((parents < 0) | (parents == target), -1, parents)
        return cls(hubs, parents[:-1], np.array(owner), np.array(depth[:-1]))

    @property
    def votes(self) -> Array:
        """[node] what it gives its hub: 1 / (1 + its distance from it)."""
        return np.asarray((self.owners >= 0) / (1 + self.depths))
