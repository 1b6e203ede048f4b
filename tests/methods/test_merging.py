import numpy as np
import pytest

from senseinduce.graphs.trees import average_link
from senseinduce.methods.shared.merging import Clusters, Rule
from senseinduce.vectors.algebra import unit

TERMS = Rule._fields[: Rule._fields.index("height")]


def clusters_of(vectors, numbers, sources):
    members = np.eye(numbers.max() + 1)[:, numbers]
    means = members @ vectors / members.sum(axis=1, keepdims=True)
    return Clusters.of(numbers, sources, members @ vectors, means @ means.T)


def apart(sizes, sources=None):
    """Clusters of identical usages, with nothing in common."""
    numbers = np.repeat(range(len(sizes)), sizes)
    sources = np.arange(len(numbers)) if sources is None else sources
    return clusters_of(np.eye(len(sizes))[numbers], numbers, sources)


def slow_heights(rule, vectors, numbers, sources):
    cosines, total = vectors @ vectors.T, len(vectors)
    groups = [np.flatnonzero(numbers == number) for number in range(numbers.max() + 1)]
    cohesions = np.empty(total)
    for own in groups:
        within = (cosines[np.ix_(own, own)].sum() - len(own)) / max(len(own) * (len(own) - 1), 1)
        cohesions[own] = max(within, 0) ** 0.5

    def distance(a, b):
        mean, least = cosines[np.ix_(a, b)].mean(), min(len(a), len(b))
        share, held = least / total, [set(sources[a]), set(sources[b])]
        fewest, (loose, tight) = min(map(len, held)), sorted(cohesions[x].mean() for x in (a, b))
        terms = {
            "centres": unit(vectors[a].sum(axis=0)) @ unit(vectors[b].sum(axis=0)) - mean,
            "typical": cosines[~np.eye(total, dtype=bool)].mean() - 0.5,
            "discourse": (len(held[0] & held[1]) / fewest) ** 0.5,
            "tightness": (tight - 0.6) * (1 - 2 * share),
            "looseness": (0.6 - loose) * (1 - 2 * share),
            "minority": -np.log(2 * share) / 5,
            "sliver": (0.01 / share) ** 2,
            "handful": least**-2,
            "few_sources": fewest**-0.5,
            "few_usages": 10 / total,
        }
        return 1 - mean - sum(getattr(rule, name) * terms[name] for name in TERMS)

    heights = [0]
    while len(groups) > 1:
        pairs = [(a, b) for b in range(len(groups)) for a in range(b)]
        height, a, b = min((distance(groups[a], groups[b]), a, b) for a, b in pairs)
        groups[a] = np.concatenate([groups[a], groups.pop(b)])
        heights.append(max(heights[-1], height))
    return heights[1:]


def random_usages(seed):
    generator = np.random.default_rng(seed)
    numbers = np.concatenate([np.arange(7), generator.integers(7, size=50)])
    vectors = unit(generator.normal(size=(7, 9))[numbers] + generator.normal(size=(57, 9)))
    return vectors, numbers, generator.integers(40, size=57)


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_is_that_of_a_slow_reference(seed):
    rule = Rule(*np.random.default_rng(seed).uniform(0, 0.15, len(TERMS)))
    _, merges = rule.senses(clusters_of(*random_usages(seed)))
    assert merges[:, 2] == pytest.approx(slow_heights(rule, *random_usages(seed)))


def test_a_rule_of_no_terms_is_average_link():
    clusters = clusters_of(*random_usages(0))
    means = clusters.products / np.outer(clusters.sizes, clusters.sizes)
    assert Rule().senses(clusters)[1] == pytest.approx(average_link(means, clusters.sizes))


def test_groups_that_share_documents_merge_first():
    sources = np.concatenate([np.arange(10), 10 + np.arange(10), np.arange(10)])
    groups, _ = Rule(discourse=0.3, height=0.8).senses(apart([10, 10, 10], sources))
    assert groups[0] == groups[2] != groups[1]


@pytest.mark.parametrize(("sizes", "senses"), [([50, 50], 2), ([95, 5], 1), ([50, 45, 5], 3)])
def test_a_small_sense_does_not_make_a_word_ambiguous_by_itself(sizes, senses):
    groups, _ = Rule(height=0.8, margin=0.1, minority_margin=0.1).senses(apart(sizes))
    assert len(set(groups)) == senses


def test_a_count_overrules_the_heights_and_one_cluster_is_one_sense():
    assert len(set(Rule(height=9).senses(apart([5, 5, 5]), 2)[0])) == 2
    assert len(set(Rule(height=9, fewest=7).senses(apart([5, 5, 5]))[0])) == 3
    assert Rule().senses(apart([1]), 3)[0].tolist() == [0]
