from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest, false_discovery_control

from senseinduce.analysis.change import statistics
from senseinduce.analysis.change.distances import Similarities
from senseinduce.analysis.change.groups import runs
from senseinduce.analysis.change.statistics import intervals, significance_level
from senseinduce.vectors.algebra import unit


def shifts(counts, *arguments):
    return statistics.shifts(counts, counts.sum(axis=1, keepdims=True), *arguments)


def clumped(random, documents, share):
    """[document, sense] where a document nearly keeps to one sense."""
    sizes = random.integers(1, 12, documents)
    first = random.binomial(sizes, random.beta(0.3 * share, 0.3 * (1 - share), documents))
    return np.column_stack([first, sizes - first]).astype(float)


def test_lone_usages_get_wilsons_interval():
    counts = np.eye(2)[[0] * 70 + [1] * 130]
    expected = binomtest(70, 200).proportion_ci(method="wilson")
    assert intervals(counts, np.zeros(200, int), 1)[:, 0, 0] == pytest.approx(expected, abs=1e-3)


def test_intervals_cover_the_share_though_usages_share_documents():
    random, groups = np.random.default_rng(0), np.zeros(30, int)
    bounds = np.array([intervals(clumped(random, 30, 0.3), groups, 1)[:, 0, 0] for _ in range(400)])
    assert 0.92 < np.mean((bounds[:, 0] < 0.3) & (bounds[:, 1] > 0.3)) < 0.99


def test_chance_shifts_are_seldom_significant():
    random, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [4, 12, 24])
    tests = (shifts(clumped(random, 40, 0.2), groups, runs(3, True), 1, n) for n in range(200))
    assert np.mean([test.p_values.min() <= 0.05 for test in tests]) <= 0.07


def test_one_document_makes_no_shift_however_long():
    counts = np.array([[0, 80]] + [[2, 0]] * 39, float)
    assert shifts(counts, np.repeat([1, 0], 20), runs(2, True), 1, 0).p_values.min() > 0.5


def test_a_clear_shift_can_be_a_discovery_alone_in_a_vocabulary():
    groups = np.repeat([0, 1, 2], 20)
    found = shifts(np.eye(2)[groups % 2], groups, runs(3, True), 500, 0)
    assert runs(3, True)[found.runs[1]].tolist() == [False, True, False]
    assert significance_level(found.p_values[1:], 500) >= found.p_values[1]


def test_discoveries_are_benjamini_and_hochbergs():
    p_values = np.random.default_rng(0).random(30) ** 6
    adjusted = false_discovery_control(np.append(p_values, np.ones(70)))[:30]
    assert list(p_values <= significance_level(p_values, 100)) == list(adjusted <= 0.05)


def test_a_gap_leaves_out_the_pairs_of_one_document():
    vectors, documents = unit(np.random.default_rng(0).random((12, 5))), np.arange(12) // 2
    groups, means = documents // 3, {}
    for a, b in combinations(range(12), 2):
        if documents[a] != documents[b]:
            means.setdefault(groups[a] + groups[b], []).append(vectors[a] @ vectors[b])
    within = (np.mean(means[0]) + np.mean(means[2])) / 2
    found = Similarities.of(vectors, groups, 2, documents).between(*np.eye(2)[:, None])
    assert np.ravel(found) == pytest.approx([within - np.mean(means[1]), 1 - within], abs=1e-5)
