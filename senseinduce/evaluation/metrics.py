"""Scores of one word's clustering.

A hard score takes the contingency table, whose cell (i, j) counts the usages that have gold sense i
and cluster j. The two fuzzy scores let a usage have several senses, whose weights are first divided
by the largest. They are computed as by the scorer of: David Jurgens and Ioannis Klapaftis (2013).
SemEval-2013 task 13: word sense induction for graded and non-graded senses. SemEval.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senseinduce.io.labelling import Answer

Table = NDArray[np.float64]
BINS = 10
CELLS = 1 << 20  # pairs of usages compared at once


def contingency(gold: Sequence[Hashable], clusters: Sequence[Hashable]) -> Table:
    """Count the usages of each gold sense (rows) in each cluster (columns)."""
    rows, columns = _numbered(gold), _numbered(clusters)
    table = np.zeros((max(rows) + 1, max(columns) + 1))
    np.add.at(table, (rows, columns), 1)
    return table


def homogeneity(table: Table) -> float:
    """How far a usage's cluster tells its sense: 1 - H(sense | cluster) / H(sense).

    Completeness is the homogeneity of the transposed table, and V-measure is their harmonic
    mean (Rosenberg and Hirschberg 2007). It rewards many small clusters.
    """
    of_senses = entropy(table.sum(axis=1))
    given_cluster = entropy(table.ravel()) - entropy(table.sum(axis=0))
    return float(np.clip(1 - given_cluster / of_senses, 0, 1)) if of_senses else 1.0


def v_measure(table: Table) -> float:
    """The harmonic mean of homogeneity and completeness."""
    return harmonic_mean(homogeneity(table), homogeneity(table.T))


def paired_f(table: Table) -> float:
    """The F-score of the pairs that share a cluster against the pairs that share a sense."""
    both, in_gold, in_clusters = _pairs_together(table)
    return 2 * both / (in_gold + in_clusters) if in_gold + in_clusters else 1.0


def adjusted_rand(table: Table) -> float:
    """Agreement on pairs, scaled so that chance scores 0 and identity 1 (Hubert, Arabie 1985)."""
    both, in_gold, in_clusters = _pairs_together(table)
    if both == in_gold == in_clusters:
        return 1.0
    by_chance = in_gold * in_clusters / _pairs(table.sum(keepdims=True))
    return (both - by_chance) / ((in_gold + in_clusters) / 2 - by_chance)


def bcubed_precision(table: Table) -> float:
    """The share of a usage's cluster that has its sense, over usages (Bagga and Baldwin 1998).

    Recall is the precision of the transposed table.
    """
    return float((table**2 / table.sum(axis=0)).sum() / table.sum())


def purity(table: Table) -> float:
    """The share of usages that have the commonest sense of their cluster."""
    return float(table.max(axis=0).sum() / table.sum())


def harmonic_mean(a: float, b: float) -> float:
    """The F-score of a precision and a recall."""
    return 2 * a * b / (a + b) if a + b else 0.0


def entropy(counts: Table) -> Table:
    """The entropy of the counts along the last axis."""
    entropies: Table = surprise(counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1)
    return entropies


def surprise(shares: Table) -> Table:
    """Each share's term of an entropy: -p log p, and 0 for p = 0."""
    return -shares * np.log(np.where(shares > 0, shares, 1))


def _pairs_together(table: Table) -> tuple[float, float, float]:
    """The pairs of usages that share both a sense and a cluster; a sense; a cluster."""
    return _pairs(table), _pairs(table.sum(axis=1)), _pairs(table.sum(axis=0))


def _pairs(sizes: Table) -> float:
    return float((sizes * (sizes - 1)).sum() / 2)


def _numbered(labels: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


class Memberships(NamedTuple):
    """A sparse matrix of usages by senses, in the order of the usages."""

    usage: NDArray[np.intp]
    sense: NDArray[np.intp]
    weight: Table
    shape: tuple[int, int]

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> Memberships:
        numbers: dict[str, int] = {}
        usage = np.repeat(np.arange(len(answers)), [len(answer) for answer in answers])
        sense = [numbers.setdefault(name, len(numbers)) for answer in answers for name in answer]
        weight = np.array([weight for answer in answers for weight in answer.values()])
        largest = np.array([max(answer.values(), default=1.0) for answer in answers])
        shape = len(answers), len(numbers)
        return cls(usage, np.array(sense, np.intp), weight / largest[usage], shape)

    def column(self, sense: int) -> Table:
        """One sense's weight in every usage."""
        weights = np.zeros(self.shape[0])
        members = self.sense == sense
        weights[self.usage[members]] = self.weight[members]
        return weights


def fuzzy_bcubed(gold: Sequence[Answer], system: Sequence[Answer]) -> tuple[float, float]:
    """Fuzzy B-Cubed precision and recall.

    Two usages agree, in one labelling, by the sum of 1 - |difference in weight| over the senses
    that they share: g in the gold standard and s in the system's. A usage's precision is the
    mean of min(g, s) / s over the *other* usages with s > 0, or 0 if there are none; its recall
    is the same with g. As a usage is not its own partner, this is not B-Cubed on hard labels.
    A usage with no gold answer is a partner to others, but has no score of its own.
    """
    # Usages with the same two answers score the same, so each kind is compared once.
    kinds = Counter((tuple(g.items()), tuple(s.items())) for g, s in zip(gold, system, strict=True))
    copies = np.array(list(kinds.values()), float)
    in_gold, in_system = (Memberships.of([dict(kind[side]) for kind in kinds]) for side in (0, 1))
    scored = copies * [bool(gold_answer) for gold_answer, _ in kinds]
    totals = np.zeros(2)
    blocks = min(len(kinds), len(kinds) ** 2 // CELLS + 1)
    for rows in np.array_split(np.arange(len(kinds)), blocks):
        g, s = _agreement(in_gold, rows), _agreement(in_system, rows)  # rows x kinds
        common = np.minimum(g, s)
        others = copies - (rows[:, None] == np.arange(len(kinds)))
        for side, agreement in enumerate((s, g)):
            partners = others * (agreement > 0)
            credit = (partners * common / np.where(agreement > 0, agreement, 1)).sum(axis=1)
            totals[side] += scored[rows] @ (credit / np.maximum(partners.sum(axis=1), 1))
    precision, recall = totals / scored.sum()
    return float(precision), float(recall)


def _agreement(labels: Memberships, rows: NDArray[np.intp]) -> Table:
    """How far each of the consecutive `rows` agrees with every usage."""
    agreement = np.zeros((len(rows), labels.shape[0]))
    in_rows = (labels.usage >= rows[0]) & (labels.usage <= rows[-1])
    for sense in np.unique(labels.sense[in_rows]):
        weights = labels.column(sense)
        members = np.flatnonzero(weights[rows])
        closeness = 1 - np.abs(weights[rows[members], None] - weights)
        agreement[members] += closeness * (weights > 0)
    return agreement


def fuzzy_nmi(gold: Sequence[Answer], system: Sequence[Answer]) -> float:
    """Fuzzy normalised mutual information.

    Each sense and each cluster is a variable: its weight in a usage, put into ten bins. A sense
    is explained by the cluster that leaves it the least entropy, among those that resemble it
    more than they resemble its complement; and so is each cluster by a sense. The score is the
    mean entropy explained in the two directions, over the larger of the two total entropies.
    """
    senses, clusters = Memberships.of(gold), Memberships.of(system)
    n_usages, n_clusters = clusters.shape
    cluster_bins = _bins(clusters.weight)
    cluster_sizes = np.bincount(clusters.sense)
    of_senses = explained_senses = 0.0
    of_clusters, explained_clusters = np.zeros((2, n_clusters))
    for sense in range(senses.shape[1]):
        weights = senses.column(sense)
        histogram = np.bincount(_bins(weights), minlength=BINS).astype(float)
        joint = np.zeros((n_clusters, BINS, BINS))  # cluster x sense's bin x cluster's bin
        np.add.at(joint, (clusters.sense, _bins(weights[clusters.usage]), cluster_bins), 1)
        joint[:, :, 0] += histogram - joint.sum(axis=2)  # the usages outside the cluster
        of_sense, of_clusters = float(entropy(histogram)), entropy(joint.sum(axis=1))
        mutual = of_sense + of_clusters - entropy(joint.reshape(n_clusters, -1))

        both = np.bincount(clusters.sense, weights[clusters.usage] > 0)
        sense_only, cluster_only = np.count_nonzero(weights) - both, cluster_sizes - both
        neither = n_usages - both - sense_only - cluster_only
        terms = surprise(np.array([both, neither, sense_only, cluster_only]) / n_usages)
        mutual[terms[0] + terms[1] < terms[2] + terms[3]] = 0

        of_senses += of_sense
        explained_senses += max(float(mutual.max()), 0.0)
        explained_clusters = np.maximum(explained_clusters, mutual)
    larger = max(of_senses, float(of_clusters.sum()))
    return (explained_senses + float(explained_clusters.sum())) / (2 * larger) if larger else 1.0


def _bins(weights: Table) -> NDArray[np.intp]:
    """Tenths, closed on the right: 0 and 0.1 share the first."""
    return np.searchsorted(np.arange(1, BINS) / BINS, weights)
