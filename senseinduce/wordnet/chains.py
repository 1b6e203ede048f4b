"""Hirst and St-Onge's (1998) relatedness: a short path through WordNet that seldom turns."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.wordnet.measures import Measure
from senseinduce.wordnet.network import Network, bounds_of

UP = ("@", "@i", "#m", "#p", "#s")  # to a kind or a whole; down is the other way
ACROSS = ("!", "&", "^", "=", "\\")  # antonym, similar, see also, attribute, pertainym
STRONG, MEDIUM, LONGEST = 16, 8, 5

Reach = dict[int, list[tuple[int, int]]]  # synset -> each way there: its steps up, then across


def hirst_st_onge(network: Network) -> Measure:
    """16 for a synset and itself or one link across; else 8 - links - turns, or 0 with no path.

    A path has at most five links. It goes up, across and down in that order, leaving out any of
    them, or else down and then across. The paper's rule for compounds is about words and not
    synsets, so it is left out.
    """
    below, above = network.links(*UP)
    left, right = network.links(*ACROSS)
    up = _successors(below, above, len(network))
    across = _successors(np.append(left, right), np.append(right, left), len(network))

    @lru_cache(20_000)
    def climbs(start: int) -> dict[int, int]:
        return _steps(start, up, LONGEST)

    @lru_cache(20_000)
    def reach(start: int) -> Reach:
        ways: Reach = {}
        for turn, ups in climbs(start).items():
            for end, sideways in _steps(turn, across, LONGEST - ups).items():
                ways.setdefault(end, []).append((ups, sideways))
        return ways

    @lru_cache(20_000)
    def arrivals(end: int) -> Reach:
        """From where a path comes down and then goes across: its steps down, then across."""
        ways: Reach = {}
        for turn, sideways in _steps(end, across, LONGEST).items():
            for start, downs in _steps(turn, up, LONGEST - sideways).items():
                ways.setdefault(start, []).append((downs, sideways))
        return ways

    def weight(a: int, b: int) -> int:
        if a == b or b in across(a):
            return STRONG
        ways, downs = reach(a), climbs(b)
        paths = [(*way, downs[top]) for top in downs if top in ways for way in ways[top]]
        weights = (
            MEDIUM - sum(legs) - (sum(map(bool, legs)) - 1)
            for legs in (*paths, *arrivals(b).get(a, ()))
            if sum(legs) <= LONGEST
        )
        return max(weights, default=0)

    return lambda a, b: np.fromiter(
        map(weight, a.tolist(), b.tolist(), strict=False), float, len(a)
    )


def _successors(sources: Array, targets: Array, size: int) -> Callable[[int], list[int]]:
    bounds, ordered = bounds_of(sources, size), targets[np.argsort(sources, kind="stable")]
    return cache(lambda synset: ordered[bounds[synset] : bounds[synset + 1]].tolist())


def _steps(start: int, successors: Callable[[int], list[int]], most: int) -> dict[int, int]:
    steps = {start: 0}
    queue = [start]
    for here in queue:
        for there in successors(here) if steps[here] < most else ():
            if there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps
