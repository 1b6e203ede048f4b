import shutil
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import senseinduce as si
from senseinduce.graphs.clustering import chinese_whispers, markov_clusters
from senseinduce.methods.hyperlex import HubTree, pick_hubs
from senseinduce.methods.pagerank import pagerank
from tests import references
from tests.references import graph_of, partition

TRIANGLES = {"a b": 1, "b c": 1, "a c": 1, "c x": 1, "x y": 1, "y z": 1, "x z": 1}
PARTED = {frozenset("abc"), frozenset("xyz")}


def planted(seed):
    """Five groups of 12 words, with random weights."""
    edges = nx.planted_partition_graph(5, 12, 0.5, 0.05, seed).edges
    weights = np.random.default_rng(seed).uniform(1, 9, len(edges))
    return graph_of({f"w{a} w{b}": w for (a, b), w in zip(edges, weights, strict=True)})


def mcl(graph, *settings):
    return partition(graph.words, markov_clusters(graph, *settings))


def test_flow_stays_on_its_side_of_a_bridge():
    assert mcl(graph_of(TRIANGLES)) == PARTED
    assert len(mcl(graph_of(TRIANGLES), 1.1)) == 1


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("inflation", "expansion"), [(1.4, 2), (2, 2), (4, 2), (2.5, 3)])
def test_clusters_are_those_of_the_markov_clustering_package(seed, inflation, expansion):
    pytest.importorskip("markov_clustering")
    graph = planted(seed)
    assert mcl(graph, inflation, expansion) == references.package_mcl(graph, inflation, expansion)


@pytest.mark.skipif(not shutil.which("mcl"), reason="needs van Dongen's program, mcl")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("inflation", [1.4, 2, 4])
def test_clusters_are_those_of_mcl(seed, inflation):
    graph = planted(seed)
    assert mcl(graph, inflation) == references.debian_mcl(references.mcl_input(graph), inflation)


@pytest.mark.parametrize("graph", [planted(0), graph_of({f"{n} {n + 1}": 1 for n in range(8)})])
def test_clusters_depend_on_neither_scale_nor_order(graph):
    random = np.random.default_rng(0)
    for scale in 1e-6, 0.3, 1e6:
        other = graph.with_nodes(random.permutation(len(graph.words)))
        assert mcl(replace(other, weights=other.weights * scale)) == mcl(graph)


def test_a_word_between_two_clusters_goes_to_the_stronger_or_else_the_first():
    path = {"z y": 1, "y m": 1, "m b": 1, "b a": 1}
    assert mcl(graph_of(path)) == {frozenset("abm"), frozenset("yz")}
    assert mcl(graph_of(path | {"y m": 1.1})) == {frozenset("ab"), frozenset("myz")}


def test_with_no_edges_every_word_is_alone():
    graph = graph_of(TRIANGLES).with_edges(np.arange(0))
    for bare in graph, graph.without_isolates():
        alone = list(range(len(bare.words)))
        assert markov_clusters(bare).tolist() == chinese_whispers(bare, 5, 0).tolist() == alone


@pytest.mark.parametrize("seed", range(5))
def test_whispers_do_not_cross_a_weak_bridge(seed):
    graph = graph_of(TRIANGLES | {"c x": 0.5})
    assert partition(graph.words, chinese_whispers(graph, 20, seed)) == PARTED


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("damping", ["top", "lin", "log"])
def test_whispers_equal_the_slow_reference(seed, damping):
    graph = planted(seed)
    expected = references.chinese_whispers(graph.to_networkx(), 20, seed, damping)
    assert partition(graph.words, chinese_whispers(graph, 20, seed, damping)) == expected


def test_distances_and_similarities_cannot_be_mixed_up():
    similar = graph_of(TRIANGLES)
    distant, hubs = replace(similar, is_distance=True), np.arange(1)
    for step, *settings in (markov_clusters,), (chinese_whispers, 5, 0), (pagerank, 0.85):
        with pytest.raises(si.SettingError, match="needs similarities"):
            step(distant, *settings)
    for step in pick_hubs, HubTree.of:
        with pytest.raises(si.SettingError, match="needs distances"):
            step(similar, hubs)
