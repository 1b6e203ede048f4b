import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from senseinduce.graphs.clustering import leiden, nearest_neighbours
from senseinduce.graphs.trees import average_link, cut
from senseinduce.vectors.algebra import unit

VECTORS = unit(np.random.default_rng(0).normal(size=(40, 8)).astype(np.float32))


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels)}


def test_nearest_neighbours_equal_a_full_sort():
    expected = np.argsort(-(VECTORS @ VECTORS.T), axis=1)[:, 1:6]
    assert np.array_equal(nearest_neighbours(VECTORS, 5).indices.reshape(40, 5), expected)


def test_leiden_finds_planted_groups():
    planted = np.arange(40) % 4
    vectors = unit(np.eye(8, dtype=np.float32)[planted] + VECTORS / 5)
    assert partition(leiden(nearest_neighbours(vectors, 8), 1.0, seed=0)) == partition(planted)


def test_a_group_merges_as_that_many_copies_would_in_scipy():
    sizes = np.arange(40) % 3 + 1
    merges = average_link(VECTORS @ VECTORS.T, sizes)
    reference = linkage(np.repeat(VECTORS, sizes, axis=0), "average", "cosine")
    assert np.allclose(merges[:, 2], reference[-39:, 2], atol=1e-5)
    expected = fcluster(reference, 5, "maxclust")[np.cumsum(sizes) - 1]
    assert partition(cut(merges, 5)) == partition(expected)
