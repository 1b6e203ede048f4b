"""Clustering a graph: Leiden's communities, Markov flow, and Chinese Whispers.

Chris Biemann (2006). Chinese Whispers: an efficient graph clustering algorithm and its application
to natural language processing problems. TextGraphs.
Stijn van Dongen (2000). Graph clustering by flow simulation. PhD thesis, University of Utrecht.
"""

import random
from threading import Lock

import numpy as np
from scipy.sparse import csr_array, triu
lazy import igraph
lazy from scipy.sparse.csgraph import connected_components

from senseinduce.graphs.graph import Graph
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import slices

_ROWS_AT_ONCE = 4000
_igraph_generator = Lock()  # igraph has one source of randomness for the whole process
_PRUNING = 1e-6
_SETTLED = 1e-7
_ITERATIONS = 200


def nearest_neighbours(vectors: Array, k: int) -> csr_array:
    """Each unit vector's `k` nearest others, weighted by cosine. Ties go to the earlier row."""
    size, k = len(vectors), min(k, len(vectors) - 1)
    found = [_top(vectors[rows] @ vectors.T, rows.start, k) for rows in slices(size, _ROWS_AT_ONCE)]
    weights, neighbours = (np.concatenate(part).ravel() for part in zip(*found, strict=True))
    return csr_array((weights, neighbours, np.arange(size + 1) * k), shape=(size, size))


def leiden(graph: csr_array, resolution: float, seed: int) -> Array:
    """Each node's community, in a graph of similarities whose edges count in both directions."""
    edges = triu(graph + graph.T, 1, format="coo")
    kept = edges.data > 0
    undirected = igraph.Graph(graph.shape[0], np.column_stack([edges.row, edges.col])[kept])
    with _igraph_generator:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            found = undirected.community_leiden(
                "modularity", weights=edges.data[kept].tolist(), resolution=resolution
            )
        finally:
            igraph.set_random_number_generator(random)
    return np.array(found.membership)


@kernel
def _top(similarities: Array, first_row: int, k: int) -> tuple[Array, Array]:
    values = np.full((len(similarities), k), -2, np.float32)
    columns = np.zeros((len(similarities), k), np.int32)
    for row in range(len(similarities) if k else 0):
        floor = np.float32(-2)
        for column, value in enumerate(similarities[row]):
            if value > floor and column != first_row + row:
                at = k - 1
                while at > 0 and values[row, at - 1] < value:
                    values[row, at], columns[row, at] = values[row, at - 1], columns[row, at - 1]
                    at -= 1
                values[row, at], columns[row, at] = value, column
                floor = values[row, k - 1]
    return values, columns


def markov_clusters(graph: Graph, inflation: float = 2.0, expansion: int = 2) -> Array:
    """Each node's cluster by van Dongen's MCL, numbered from 0 in order of first appearance.

    A node's loop weighs as much as its heaviest edge, so the weights' scale does not matter.
    Overlap: a node whose flow ends in several clusters goes to the one that gets most of it,
    and in a tie to the one with the attractor that sorts first as a word.
    """
    graph.similarities()
    if not (size := len(graph.words)):
        return np.zeros(0, np.int64)
    # Working in the words' order makes every rounding the same, whatever order the nodes came in.
    order = np.array(sorted(range(size), key=graph.words.__getitem__))
    ranks = np.argsort(order)
    flow = np.zeros((size, size))  # [from, to]
    flow[ranks[graph.sources], ranks[graph.targets]] = graph.weights
    flow = np.maximum(flow, flow.T)
    heaviest = flow.max(axis=1)
    np.fill_diagonal(flow, np.where(heaviest > 0, heaviest, 1))
    flow = _settle(flow / flow.sum(axis=1, keepdims=True), float(inflation), expansion)

    attractors = np.flatnonzero(flow.any(axis=0))
    _, systems = connected_components(csr_array(flow[np.ix_(attractors, attractors)]))
    received = flow[:, attractors] @ np.eye(systems.max() + 1)[systems]
    return _numbered(received.round(6).argmax(axis=1)[ranks])


def chinese_whispers(graph: Graph, sweeps: int, seed: int, damping: str = "top") -> Array:
    """Each node's cluster by Biemann's Chinese Whispers.

    Nodes take, in random order and in place, the label that weighs most among their neighbours.
    `damping` divides a neighbour's vote by its degree (lin), by log(1 + degree) (log) or not (top).
    """
    graph.similarities()
    matrix, size = graph.to_scipy(), len(graph.words)
    degrees = np.maximum(np.diff(matrix.indptr), 1)
    divisors = {"top": np.ones(size), "lin": degrees, "log": np.log1p(degrees)}[damping]
    votes = matrix.data / divisors[matrix.indices]
    random = np.random.default_rng(seed)
    labels = np.arange(size)
    bounds, neighbours = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)
    for _ in range(sweeps):
        order, draws = random.permutation(size), random.random(size)
        if not _sweep(bounds, neighbours, votes, labels, order, draws):
            break
    return _numbered(labels)


def _numbered(labels: Array) -> Array:
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]


@kernel
def _settle(flow: Array, inflation: float, expansion: int) -> Array:
    """Expand, inflate and prune until nothing moves. Nodes that get no flow drop out."""
    size = len(flow)
    live = np.arange(size)
    for _ in range(_ITERATIONS):
        inner = flow[live]  # `flow` is [node, live node]
        expanded = flow
        for _ in range(expansion - 1):
            product = np.zeros_like(flow)
            for node in range(size):
                out = product[node]
                for via in range(len(live)):
                    share, onward = expanded[node, via], inner[via]
                    if share:
                        for to in range(len(out)):
                            out[to] += share * onward[to]
            expanded = product
        moved, is_live = 0.0, np.zeros(len(live), np.bool_)
        for node in range(size):
            row = expanded[node]
            scale, total = 1 / row.max(), 0.0
            for to in range(len(row)):
                ratio = row[to] * scale
                if ratio:
                    ratio = ratio * ratio if inflation == 2 else ratio**inflation
                row[to] = ratio if ratio >= _PRUNING else 0
                total += row[to]
            for to in range(len(row)):
                row[to] /= total
                moved = max(moved, abs(row[to] - flow[node, to]))
                is_live[to] |= row[to] > 0
        flow, live = np.ascontiguousarray(expanded[:, is_live]), live[is_live]
        if moved < _SETTLED:
            break
    settled = np.zeros((size, size))
    for column in range(len(live)):
        for node in range(size):
            settled[node, live[column]] = flow[node, column]
    return settled


@kernel
def _sweep(
    bounds: Array, neighbours: Array, votes: Array, labels: Array, order: Array, luck: Array
) -> bool:
    """Whether any label changed. A node keeps its label in a tie, or else `luck` settles it."""
    totals = np.zeros(len(labels))
    changed = False
    for node in order:
        for edge in range(bounds[node], bounds[node + 1]):
            totals[labels[neighbours[edge]]] += votes[edge]
        best = labels[node]
        for edge in range(bounds[node], bounds[node + 1]):
            label = labels[neighbours[edge]]
            is_tied = totals[label] == totals[best] and best != labels[node]
            if totals[label] > totals[best] or (is_tied and luck[label] > luck[best]):
                best = label
        for edge in range(bounds[node], bounds[node + 1]):
            totals[labels[neighbours[edge]]] = 0
        changed |= best != labels[node]
        labels[node] = best
    return changed
