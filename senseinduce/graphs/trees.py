"""Merge trees, in SciPy's layout, and their cut into groups."""

from collections.abc import Callable, Iterator

import numpy as np
lazy from scipy.cluster.hierarchy import linkage
lazy from scipy.spatial.distance import squareform

from senseinduce.runtime.arrays import Array

LINKAGES = {"ward": "ward", "mcquitty": "weighted", "average": "average"}  # to SciPy's names


def average_link(similarities: Array, sizes: Array) -> Array:
    """Merge groups, the most alike first, each weighing as much as its size.

    SciPy's linkage has no weights. The result has its layout: row i joins two nodes at a
    distance, making node `len(sizes) + i` of that many leaves.
    """
    groups = len(sizes)
    similarities = np.array(similarities, np.float64)
    np.fill_diagonal(similarities, -np.inf)
    sizes, nodes = sizes.astype(np.float64), np.arange(groups)
    leaves = np.ones(groups)
    merges, height = np.zeros((groups - 1, 4)), 0.0
    for step in range(groups - 1):
        kept, gone = pair = list(divmod(int(similarities.argmax()), groups))
        leaves[kept] += leaves[gone]
        height = max(height, 1 - similarities[kept, gone])
        merges[step] = nodes[kept], nodes[gone], height, leaves[kept]
        joined = (similarities[pair] * sizes[pair, None]).sum(axis=0) / sizes[pair].sum()
        similarities[kept] = similarities[:, kept] = joined
        similarities[gone] = similarities[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        nodes[kept] = groups + step
    return merges


def cut(
    merges: Array,
    count: int | None = None,
    height: float = np.inf,
    *,
    most: int | None = None,
    regroup: Callable[[Array], Array] | None = None,
) -> Array:
    """Each leaf's group: in `count` groups if that is given, or else joined below `height`.

    A cut at a height has `most` groups at most.
    `regroup` amends a level's groups, as by dissolving small ones, before they are counted.

    >>> merges = np.array([[0, 1, 0.1, 2], [2, 3, 0.6, 3]])
    >>> cut(merges, height=0.5).tolist(), cut(merges, 3).tolist()
    ([1, 1, 0], [0, 1, 2])
    """
    if not count:
        groups = _after(merges, int(np.count_nonzero(merges[:, 2] < height)))
        groups = regroup(groups) if regroup else groups
        return cut(merges, most, regroup=regroup) if most and len(set(groups)) > most else groups
    exact = (
        (g for g in map(regroup, levels(merges)) if len(set(g)) == count) if regroup else iter(())
    )
    return next(exact, _after(merges, max(len(merges) + 1 - count, 0)))


def levels(merges: Array) -> Iterator[Array]:
    """Each leaf's group at every level, from one group down to a group a leaf."""
    return (_after(merges, steps) for steps in reversed(range(len(merges) + 1)))


def _after(merges: Array, steps: int) -> Array:
    """Each leaf's group after the first `steps` merges, numbered in the order of their nodes."""
    leaves = len(merges) + 1
    roots, children = list(range(leaves + steps)), merges[:steps, :2].astype(int).tolist()
    for step, (left, right) in reversed(list(enumerate(children))):
        roots[left] = roots[right] = roots[leaves + step]
    return np.unique(roots[:leaves], return_inverse=True)[1]


def agglomerate(distances: Array, name: str) -> Array:
    """The tree over the rows of a square matrix of distances, as SciPy lays one out."""
    if len(distances) < 2:
        return np.zeros((0, 4))
    return np.asarray(linkage(squareform(distances, checks=False).clip(0), LINKAGES[name]))
