"""Each synset's ancestors, and the best one that two synsets share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.wordnet.database import HYPERNYMS
from senseinduce.wordnet.network import Network, bounds_of, runs
lazy from senseinduce.runtime.kernel import kernel

DEEPEST = 30  # levels; WordNet has 20, and a damaged one may have cycles


@dataclass(frozen=True)
class Taxonomy:
    """A *cell* is a synset with one of its ancestors, among which it counts itself."""

    bounds: Array  # [synset + 1] its first cell
    ancestors: Array  # [cell] rising for each synset
    distances: Array  # [cell] by the shortest way up
    shallowest: Array  # [synset] the fewest steps up to a root
    deepest: Array  # [synset] the most
    is_large: bool

    @classmethod
    def of(cls, network: Network) -> Taxonomy:
        """Distances count steps."""
        return network.cache.get(
            "taxonomy",
            lambda: _climb(network, lambda below, above: np.ones(len(below), np.float32)),
            lambda arrays: cls(**arrays, is_large=network.is_whole),
        )

    @classmethod
    def weighted(cls, network: Network, length: Callable[[Array, Array], Array]) -> Taxonomy:
        """Distances add up each step's `length(below, above)`."""
        return cls(**_climb(network, length), is_large=network.is_whole)

    @property
    def owners(self) -> Array:
        """[cell] its synset."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def ancestors_of(self, synset: int) -> list[int]:
        return list(self.ancestors[self.bounds[synset] : self.bounds[synset + 1]].tolist())

    def sum_below(self, values: Array) -> Array:
        """[synset] its own value plus those of all its descendants."""
        return np.bincount(self.ancestors, values[self.owners], len(values))

    def is_above(self, a: Array, b: Array) -> Array:
        """For each pair, whether the first is among the ancestors of the second."""
        pairs, cells = runs(self.bounds[b], self.bounds[b + 1])
        return np.bincount(pairs[self.ancestors[cells] == a[pairs]], minlength=len(a)) > 0

    def meet(self, costs: Array, a: Array, b: Array) -> Array:
        """For each pair, the least cost of two cells with one ancestor; infinity if none."""
        least, held = np.empty(len(a)), np.full(len(self.bounds), np.inf)
        arrays = self.bounds, self.ancestors, costs, a, b, held
        if self.is_large:
            _compiled()(least, *arrays)
        else:  # sooner done than the compiler is loaded
            _meet(least, *(array.tolist() for array in arrays))
        return least


def _meet(least: Array, bounds: Any, ancestors: Any, costs: Any, a: Any, b: Any, held: Any) -> None:
    """`held` has the first synset's costs by ancestor, for as long as it stays the same."""
    for pair in range(len(a)):
        first, second = a[pair], b[pair]
        if not pair or a[pair - 1] != first:
            for cell in range(bounds[first], bounds[first + 1]):
                held[ancestors[cell]] = costs[cell]
        best = np.inf
        for cell in range(bounds[second], bounds[second + 1]):
            cost = held[ancestors[cell]] + costs[cell]
            best = cost if cost < best else best
        least[pair] = best
        if pair + 1 < len(a) and a[pair + 1] != first:
            for cell in range(bounds[first], bounds[first + 1]):
                held[ancestors[cell]] = np.inf


@cache
def _compiled() -> Callable[..., None]:
    return kernel(_meet)


def _climb(network: Network, length: Callable[[Array, Array], Array]) -> Arrays:
    """Follow every way up from every synset, a level at a time."""
    size = len(network)
    below, above = (ends.astype(np.int64) for ends in network.links(*HYPERNYMS))
    # Princeton's 3.0 has two verbs that are each other's hypernym.
    kept = (below < above) | ~np.isin(above * size + below, below * size + above)
    below, above = below[kept], above[kept]
    links, lengths = bounds_of(below, size), length(below, above)

    starts = reached = np.arange(size)
    distances = np.zeros(size, lengths.dtype)
    shallowest, deepest = np.full(size, DEEPEST), np.zeros(size, np.int64)
    ways = []
    for level in range(DEEPEST):
        ways.append((starts * size + reached, distances))
        deepest[starts] = level
        at_root = starts[links[reached] == links[reached + 1]]
        shallowest[at_root] = np.minimum(shallowest[at_root], level)
        way, link = runs(links[reached], links[reached + 1])
        if not len(way):
            break
        starts, reached, distances = starts[way], above[link], distances[way] + lengths[link]

    cells, distances = map(np.concatenate, zip(*ways, strict=True))
    order = np.lexsort((distances, cells))
    order = order[np.diff(cells[order], prepend=-1) > 0]
    owners, ancestors = np.divmod(cells[order], size)
    return {
        "bounds": bounds_of(owners, size),
        "ancestors": ancestors.astype(np.int32),
        "distances": distances[order],
        "shallowest": shallowest,
        "deepest": deepest,
    }
