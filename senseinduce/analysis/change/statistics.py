"""Intervals and tests for shares, where the usages of one document are not independent.

Westfall and Young (1993). Resampling-based multiple testing.
Benjamini and Hochberg (1995). Controlling the false discovery rate. JRSS B 57(1).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from senseinduce.analysis.change.sampling import Sample
from senseinduce.runtime.arrays import Array

FALSE_DISCOVERIES = 0.05
_AGREEMENT, _PRIOR = 0.5, 2.0  # of two usages of a document, until a few pairs say otherwise
_SHUFFLES = 1000  # at a time
_ENOUGH = 20  # shuffles as extreme as the data, after which more would tell nothing


class Shifts(NamedTuple):
    """For each sense, the run of groups that differs most from the rest."""

    runs: Array
    gaps: Array  # in standard deviations
    p_values: Array  # which allow for every sense and run that was tried


def intervals(counts: Array, groups: Array, count: int) -> Array:
    """[low or high, group, sense] Wilson's 95% interval, at what the usages are worth.

    That is Kish's design effect, and Student's t for the number of documents (Korn and Graubard).

    Args:
        counts: [document, sense] usages.
        groups: [document] its group, of `count`.
    """
    members, sizes = np.eye(count)[:, groups], counts.sum(axis=1)
    totals = np.maximum(members @ sizes, 1)
    shares = members @ counts / totals[:, None]
    expected = shares[groups]
    alone = counts * (1 - expected) ** 2 + (sizes[:, None] - counts) * expected**2
    together = np.sum((counts - sizes[:, None] * expected) ** 2 - alone)
    possible = (sizes * (sizes - 1)) @ np.sum(expected * (1 - expected), axis=1)
    agreement = np.clip((together + _PRIOR * _AGREEMENT) / (possible + _PRIOR), 0, 1)
    crowding = np.maximum(members @ sizes**2 / totals, 1)
    errors = stdtrit(np.maximum(members.sum(axis=1) - 1, 2), 0.975)
    slack = (errors**2 * (1 + agreement * (crowding - 1)) / totals)[:, None]
    margins = np.sqrt(slack * shares * (1 - shares) + slack**2 / 4)
    bounds = (shares + slack / 2 + np.array([-margins, margins])) / (1 + slack)
    return np.asarray(bounds.clip(0, 1))


def shifts(
    counts: Array, totals: Array, groups: Array, runs: Array, words: int, seed: int
) -> Shifts:
    """Test each sense by shuffling whole documents among the groups.

    Args:
        counts: [document, sense] usages.
        totals: [document, sense or 1] the usages that they are a share of.
        groups: [document] its group.
        runs: [run, group] the groups to hold against the rest.
        words: How many are tested, which says how small a p-value must be able to get.
    """
    # A document's say grows as the root of its usages, so that one long one cannot decide.
    shares = counts.sum(axis=0) / totals.sum(axis=0).clip(1)
    surplus = (counts - totals * shares) / np.sqrt(totals.clip(1))
    surplus -= surplus.mean(axis=0)
    surplus = (surplus / np.maximum(np.linalg.norm(surplus, axis=0), 1e-9)).astype(np.float32)
    inside = runs[:, groups].mean(axis=1)
    weights = (runs / np.sqrt(inside * (1 - inside)).clip(1e-3)[:, None]).astype(np.float32)

    def gaps(shuffles: Array) -> Array:
        """[run, shuffle, sense] in standard deviations."""
        sums = [(shuffles == group).astype(np.float32) @ surplus for group in range(runs.shape[1])]
        return np.asarray(np.abs(np.tensordot(weights, np.array(sums), 1)))

    found, random = gaps(groups[None])[:, 0], np.random.default_rng(seed)
    widest = found.max(axis=0) - 1e-5
    as_wide, tried = np.zeros(len(widest)), 0
    while tried < max(4 * words / FALSE_DISCOVERIES, 2 * _SHUFFLES) and as_wide.min() < _ENOUGH:
        shuffles = random.permuted(np.tile(groups.astype(np.int8), (_SHUFFLES, 1)), axis=1)
        as_wide += (gaps(shuffles).max(axis=(0, 2))[:, None] >= widest).sum(axis=0)
        tried += _SHUFFLES
    return Shifts(found.argmax(axis=0), widest, (as_wide + 1) / (tried + 1))


class Test(NamedTuple):
    """`shifts` in a word's sample, among the groups that are heard."""

    sample: Sample
    sides: Array  # [run, group]
    words: int
    seed: int

    def of_senses(self, senses: Array) -> Shifts:
        """Given each usage's, or -1."""
        return self.of_sets(senses == np.arange(senses.max() + 1)[:, None], senses[None] >= 0)

    def of_sets(self, members: Array, among: Array) -> Shifts:
        """Given [set, usage] its usages, and those that they are a share of."""
        sample = self.sample
        is_tested = sample.is_heard[sample.document_groups]
        counts, totals = (sample.by_document(each)[is_tested] for each in (members, among))
        groups = sample.document_groups[is_tested]
        return shifts(counts, totals, groups, self.sides, self.words, self.seed)


def significance_level(p_values: Array, words: int) -> float:
    """The largest p-value that is a discovery, among `words` of which these were tested.

    >>> significance_level(np.array([0.001, 0.002, 0.4]), words=10)
    0.01
    """
    levels = FALSE_DISCOVERIES * np.arange(1, len(p_values) + 1) / words
    return float(levels[np.sort(p_values) <= levels].max(initial=0))
