"""A sense too small or too near another for the method, which the groups give away.

Usages are clustered with no regard to their groups, and each branch of the tree is then tested,
as in a scan statistic. So a branch is never made to fit the groups.
"""

import numpy as np

from senseinduce.analysis.change.statistics import FALSE_DISCOVERIES, Shifts, Test
from senseinduce.graphs.trees import agglomerate
from senseinduce.runtime.arrays import Array
from senseinduce.vectors.algebra import unit

_FEWEST = 6  # usages
_DRIFTS = 3  # so many of an ordinary word's must part a branch from the rest of its sense
_RATIO = 4  # between its shares inside a run of groups and outside


def branches(raw: Array, vectors: Array, senses: Array, drift: float) -> Array:
    """[branch, usage] the distinct parts of each sense, in two trees.

    Args:
        raw, vectors: [usage, feature] before and after style is taken out.
    """
    found = [np.zeros((0, len(senses)), bool)]
    for sense in np.flatnonzero(np.bincount(senses + 1)[1:] >= 2 * _FEWEST):
        rows = np.flatnonzero(senses == sense)
        # Less what the whole sense shares, a loose handful of odd usages point one way.
        own = unit(raw[rows] - raw[rows].mean(axis=0))
        distances = (1 - own @ own.T).clip(0)
        trees = agglomerate(distances, "average"), agglomerate(np.sqrt(distances), "ward")
        nodes = np.vstack(list(map(_nodes, trees)))
        parts = nodes[(nodes.sum(axis=1) >= _FEWEST) & (nodes.sum(axis=1) <= len(rows) / 2)]
        if len(parts):
            parts = parts[_gaps(vectors[rows], parts) >= _DRIFTS * drift]
            found.append(np.zeros((len(parts), len(senses)), bool))
            found[-1][:, rows] = parts
    return np.vstack(found)


def with_branch(test: Test, senses: Array, shifts: Shifts, branches: Array) -> tuple[Array, Shifts]:
    """Make a last sense of the branch that shifts most, if chance could not do that.

    The word has then been tested twice, and its p-values say so.
    """
    parents = senses == senses[branches.argmax(axis=1), None]
    scanned, sample = test.of_sets(branches, parents), test.sample
    inside = test.sides[scanned.runs][:, sample.groups]
    within, without = (
        (branches & side).sum(axis=1) / (parents & side).sum(axis=1).clip(1)
        for side in (inside, ~inside & sample.is_heard[sample.groups])
    )
    is_lopsided = np.maximum(within, without) >= _RATIO * np.minimum(within, without)
    best = np.argmax(scanned.gaps * is_lopsided)
    parted = np.where(branches[best], senses.max() + 1, senses)
    if is_lopsided[best] and 2 * scanned.p_values[best] <= FALSE_DISCOVERIES:
        again = test.of_senses(parted)
        # The branch was picked for its shift, so that only the scan can say how likely that is.
        floors = np.full(len(again.runs), min(scanned.p_values[best], shifts.p_values.min()))
        floors[-1] = scanned.p_values[best]
        if 2 * again.p_values[-1] <= FALSE_DISCOVERIES:
            senses, shifts = parted, again._replace(p_values=np.maximum(again.p_values, floors))
    return senses, shifts._replace(p_values=np.minimum(2 * shifts.p_values, 1))


def _nodes(tree: Array) -> Array:
    """[node, leaf] the leaves under each."""
    nodes = list(np.eye(len(tree) + 1, dtype=bool))
    for left, right in tree[:, :2].astype(int):
        nodes.append(nodes[left] | nodes[right])
    return np.array(nodes)


def _gaps(vectors: Array, parts: Array) -> Array:
    """Between each part and the rest, as in `Distances`."""
    sums, sizes = parts @ vectors, parts.sum(axis=1)
    others, rest = vectors.sum(axis=0) - sums, len(vectors) - sizes
    within = sum(
        ((s**2).sum(axis=1) - n) / (n * (n - 1)) for s, n in ((sums, sizes), (others, rest))
    )
    return np.asarray(within / 2 - (sums * others).sum(axis=1) / (sizes * rest))
