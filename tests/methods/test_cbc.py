from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

import senseinduce as si
from senseinduce.graphs.thesaurus import Vectors
from senseinduce.io.records import Document
from senseinduce.methods import cbc
from senseinduce.vectors.algebra import unit


def vectors(*rows):
    return Vectors(csr_array(unit(np.array(rows, np.float32))), "cosine")


def test_the_tightest_cluster_is_the_best_node_of_average_link():
    points = np.random.default_rng(0).random((30, 8, 12)) ** 4
    similarities = np.array([1 - squareform(pdist(own, "cosine")) for own in points])
    sizes = 1 + np.arange(30) % 8
    members, scores = cbc.tightest_clusters(similarities, np.arange(8) < sizes[:, None])
    for word, size in enumerate(sizes):
        if size == 1:
            assert scores[word] == 0
            continue
        nodes = [[leaf] for leaf in range(size)]
        for left, right, *_ in linkage(points[word, :size], "average", "cosine").astype(int):
            nodes.append(sorted(nodes[left] + nodes[right]))
        score, best = max(
            (len(node) * np.mean([similarities[word][p] for p in combinations(node, 2)]), node)
            for node in nodes[size:]
        )
        assert np.flatnonzero(members[word]).tolist() == best
        assert scores[word] == pytest.approx(score)


def test_cosines_within_groups_equal_the_dense_products():
    dense = unit(np.random.default_rng(1).random((6, 9), np.float32).round() + np.eye(6, 9))
    rows = csr_array(dense.astype(np.float32))
    groups = np.array([[4, 0, 2], [5, 1, -1]], np.int32)
    found = cbc._cosines(rows.data, rows.indices, rows.indptr, 9, groups)
    for group, own in zip(groups, found, strict=True):
        members = dense[group] * (group >= 0)[:, None]
        assert own == pytest.approx(members @ members.T * (1 - np.eye(3)), abs=1e-6)


def test_the_residue_gets_committees_of_its_own():
    # Candidates 1 and 2 overlap the better 0. Word 1 is near committee 0; word 2 is near none.
    candidates = vectors([1, 0, 0], [2, 1, 0], [1, 0, 1])
    words = vectors([1, 0, 0], [1, 1, 0], [0, 0, 1])
    scores = np.array([3.0, 2.0, 1.0])
    assert cbc.elect(words, candidates, scores, 0.35, residue=0).tolist() == [0]
    assert cbc.elect(words, candidates, scores, 0.35, residue=0.25).tolist() == [0, 2]
    assert cbc.elect(words, candidates, scores, 0.95, residue=0).tolist() == [0, 1, 2]


def test_removing_features_uncovers_the_rarer_sense():
    # plant has two features of a factory and, weakly, one of a shrub: its length is 9.
    plant = vectors([8, 4, 1])
    factory, mill, shrub = [2, 1, 0], [1, 1, 1], [0, 0, 1]
    places, similarities = cbc.assign(plant, vectors(shrub, mill, factory), distinct=0.25)
    assert places.tolist() == [2, 0]  # mill is too like factory
    assert similarities == pytest.approx([20 / 9 / 5**0.5, 1])  # shrub had only 1/9 before


def test_committees_are_built_once(sample_index, monkeypatch):
    first = si.induce(sample_index, "crane", method="cbc")["crane"]
    monkeypatch.setattr(cbc.Committees, "_find_committees", None)
    again = si.induce(si.Index.open(sample_index.store.path), "crane", method="cbc")["crane"]
    assert again.senses == first.senses
    assert any("by position" in note for note in first.notes)


@pytest.mark.parametrize("method", ["cbc", "lin-tree"])
def test_a_word_like_no_other_has_one_sense_and_says_why(method):
    documents = [Document(f"{n} river. Bank. Water {n}", str(n)) for n in range(12)]
    word = si.induce(documents, "bank", method=method, lang="und")["bank"]
    assert len(word.senses) == 1
    assert any("No group of similar words" in note for note in word.notes)
