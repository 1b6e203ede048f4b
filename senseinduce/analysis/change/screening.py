"""Choosing by counts the words of a vocabulary that are worth a closer reading."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from senseinduce.analysis.change.distances import Style, Viewpoint, similarities
from senseinduce.analysis.change.sampling import Comparison
from senseinduce.corpus.target import Target
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.parallel import parallel_map
from senseinduce.vectors.space import LazySpace

_USAGES, _FEWEST = 400, 30  # of a word in all; and in a group, however many there are
_ORDINARY_WORDS, _ORDINARY_USAGES = 200, 20
_HALF_BELIEVED = 10  # usages on the thinner side


class Screened(NamedTuple):
    ranked: list[Target]  # those that two groups have enough of, the most changed first
    left_out: dict[Target, Array]  # the others, with their count in each group


def screen(comparison: Comparison, targets: Sequence[Target], space: LazySpace) -> Screened:
    """By the gap between the groups' contexts in the word space, less what all words share."""
    counts, groups = Viewpoint(space), comparison.groups
    style = Style.of(comparison, counts, _ORDINARY_WORDS, _ORDINARY_USAGES)

    def weigh(target: Target) -> tuple[float | None, Array]:
        sample = comparison.sample(target, max(_USAGES // len(groups), _FEWEST))
        if np.count_nonzero(sample.is_heard) < 2:
            return None, sample.counts
        vectors = style.removed(counts.vectors(sample), sample.groups)
        sides = sample.sides(groups.is_ordered)
        rest = ~sides & sample.is_heard
        thinner = np.minimum(sides @ sample.sizes, rest @ sample.sizes)
        gaps = similarities(vectors, sample).between(sides, rest).gaps
        return float(np.max(gaps * thinner / (thinner + _HALF_BELIEVED))), sample.counts

    found = dict(zip(targets, parallel_map(weigh, targets, "Screening"), strict=True))
    gaps = {target: gap for target, (gap, _) in found.items() if gap is not None}
    left_out = {target: found[target][1] for target in targets if target not in gaps}
    return Screened(sorted(gaps, key=lambda target: -gaps[target]), left_out)
