import math
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from sklearn import metrics as reference

from senseinduce.evaluation import metrics


def test_semeval_2010_worked_example():
    table = np.array([[10, 10, 15], [20, 50, 0], [1, 10, 60], [5, 0, 0]], float).T
    assert metrics.v_measure(table) == pytest.approx(0.38639, abs=1e-5)
    assert metrics.paired_f(table) == pytest.approx(0.60662, abs=1e-3)
    assert metrics.purity(table) == pytest.approx((15 + 50 + 60 + 5) / 181)


@pytest.mark.parametrize("seed", range(40))
def test_hard_metrics_match_their_references(seed):
    rng = random.Random(seed)
    size = rng.choice([1, 2, 3, 40])
    gold, clusters = (rng.choices(range(rng.choice([1, 3, 50])), k=size) for _ in range(2))
    table = metrics.contingency(gold, clusters)
    assert metrics.v_measure(table) == pytest.approx(
        reference.v_measure_score(gold, clusters), abs=1e-9
    )
    assert metrics.adjusted_rand(table) == pytest.approx(
        reference.adjusted_rand_score(gold, clusters)
    )

    in_gold, in_clusters = (
        {(i, j) for i, j in combinations(range(size), 2) if labels[i] == labels[j]}
        for labels in (gold, clusters)
    )
    if in_gold or in_clusters:
        paired = 2 * len(in_gold & in_clusters) / (len(in_gold) + len(in_clusters))
        assert metrics.paired_f(table) == pytest.approx(paired)

    usages = list(zip(gold, clusters, strict=True))
    precision = np.mean([usages.count(usage) / clusters.count(usage[1]) for usage in usages])
    assert metrics.bcubed_precision(table) == pytest.approx(precision)


def graded(rng, senses):
    chosen = (rng.sample(senses, rng.randint(1, 2)) for _ in range(30))
    return [{sense: rng.randint(1, 4) for sense in some} for some in chosen]


def scaled(answers):
    return [{s: w / max(answer.values()) for s, w in answer.items()} for answer in answers]


def slow_bcubed_precision(gold, system):
    def agreement(answers, i, j):
        return sum(1 - abs(w - answers[j][s]) for s, w in answers[i].items() if s in answers[j])

    def of_usage(i):
        pairs = [(agreement(gold, i, j), agreement(system, i, j)) for j in range(30) if j != i]
        return np.mean([min(g, s) / s for g, s in pairs if s] or [0])

    return np.mean([of_usage(i) for i in range(30)])


def slow_nmi(gold, system):
    def variables(answers):
        return [[answer.get(sense, 0) for answer in answers] for sense in set().union(*answers)]

    def term(count):
        return -count / 30 * math.log(count / 30) if count else 0

    def entropy(*columns):
        bins = ([max(math.ceil(10 * weight) - 1, 0) for weight in column] for column in columns)
        return sum(map(term, Counter(zip(*bins, strict=True)).values()))

    def admissible(x, y):
        n = Counter((a > 0, b > 0) for a, b in zip(x, y, strict=True))
        return term(n[1, 1]) + term(n[0, 0]) >= term(n[1, 0]) + term(n[0, 1])

    def explained(xs, ys):
        mutual = (
            [entropy(x) + entropy(y) - entropy(x, y) for y in ys if admissible(x, y)] for x in xs
        )
        return sum(max(options, default=0) for options in mutual)

    g, s = variables(gold), variables(system)
    larger = max(sum(map(entropy, g)), sum(map(entropy, s)))
    return (explained(g, s) + explained(s, g)) / (2 * larger)


@pytest.mark.parametrize("seed", range(6))
def test_fuzzy_metrics_match_slow_references(seed, monkeypatch):
    monkeypatch.setattr(metrics, "CELLS", 200)  # several blocks
    rng = random.Random(seed)
    gold, system = graded(rng, "abc"), graded(rng, "0123456789"[: 2 + seed])
    g, s = scaled(gold), scaled(system)
    expected = slow_bcubed_precision(g, s), slow_bcubed_precision(s, g)
    assert metrics.fuzzy_bcubed(gold, system) == pytest.approx(expected)
    assert metrics.fuzzy_nmi(gold, system) == pytest.approx(slow_nmi(g, s))
