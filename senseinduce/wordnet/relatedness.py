"""How related two synsets are, by any measure, and how like a synset is to a list of words.

Graeme Hirst and David St-Onge (1998). Lexical chains as representations of context for the
detection and correction of malapropisms. WordNet: An Electronic Lexical Database, 305-332.
Patrick Pantel and Dekang Lin (2002). Discovering word senses from text. KDD, 613-619.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib import import_module

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.wordnet.database import Synset, WordNet, steps_from
from senseinduce.wordnet.measures import SAME, Measure
from senseinduce.wordnet.network import Network, bounds_of

MEMBERS = 4  # how many of a cluster's most central words stand for it in simC

# Each measure's module, where a function of the same name makes it.
MEASURES = {
    "path": "measures",
    "sussna": "measures",
    "leacock-chodorow": "measures",
    "wu-palmer": "measures",
    "resnik": "measures",
    "jiang-conrath": "measures",
    "lin": "measures",
    "hirst-st-onge": "relatedness",
    "gloss-overlap": "glosses",
    "gloss-vectors": "gloss_space",
}
UP = ("@", "@i", "#m", "#p", "#s")  # to a kind or a whole; down is the other way
ACROSS = ("!", "&", "^", "=", "\\")  # antonym, similar, see also, attribute, pertainym
STRONG, MEDIUM, LONGEST = 16, 8, 5

Reach = dict[int, list[tuple[int, int]]]  # synset -> each way there: its steps up, then across


def check_measure(name: str) -> None:
    if name not in MEASURES:
        raise SettingError(
            f"There is no measure {name!r}. The measures are: {', '.join(MEASURES)}."
        )


def is_taxonomic(name: str) -> bool:
    return MEASURES[name] == "measures"


def get_measure(name: str, network: Network) -> Measure:
    """A measure by its name, on the whole network."""
    check_measure(name)
    module = import_module(f"{__package__}.{MEASURES[name]}")
    measure: Measure = getattr(module, name.replace("-", "_"))(network)
    return measure


class Relatedness:
    """A measure that is called with one pair of synsets at a time.

    Args:
        wordnet: The database.
        measure: Its name, as `senseinduce map --help` lists them.

    >>> Relatedness(wordnet, "path")(wordnet.synsets("dog")[0], wordnet.synsets("cat")[0])
    0.2
    """

    def __init__(self, wordnet: WordNet, measure: str) -> None:
        self._network = Network.of(wordnet)
        self._measure = get_measure(measure, self._network)

    def __call__(self, a: Synset, b: Synset) -> float:
        return float(self._measure(self._network.numbers([a]), self._network.numbers([b]))[0])


def cluster_similarity(
    network: Network, measure: Measure, synsets: Sequence[Synset], words: Sequence[str]
) -> Array:
    """Pantel and Lin's (2002) simC for each synset: its mean similarity to a cluster's words.

    A word is as similar as its closest sense. Each synset is scaled to score 1 with itself.
    """
    cells = [
        (row, column, sense)
        for row, synset in enumerate(synsets)
        for column, word in enumerate(words)
        for sense in network.wordnet.synsets(word, synset.pos)
    ]
    closest = np.zeros((len(synsets), max(len(words), 1)))
    if cells:
        rows, columns, senses = (list(side) for side in zip(*cells, strict=True))
        numbers = network.numbers(synsets)
        highest = measure(numbers, numbers)
        scales = np.where((highest > 0) & (highest < SAME / 2), highest, 1)
        values = measure(numbers[rows], network.numbers(senses)) / scales[rows]
        np.maximum.at(closest, (rows, columns), np.minimum(values, 1))
    return np.asarray(closest.mean(axis=1))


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
        return steps_from(start, up, LONGEST)

    @lru_cache(20_000)
    def reach(start: int) -> Reach:
        ways: Reach = {}
        for turn, ups in climbs(start).items():
            for end, sideways in steps_from(turn, across, LONGEST - ups).items():
                ways.setdefault(end, []).append((ups, sideways))
        return ways

    @lru_cache(20_000)
    def arrivals(end: int) -> Reach:
        """From where a path comes down and then goes across: its steps down, then across."""
        ways: Reach = {}
        for turn, sideways in steps_from(end, across, LONGEST).items():
            for start, downs in steps_from(turn, up, LONGEST - sideways).items():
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

    return lambda a, b: np.fromiter(map(weight, a.tolist(), b.tolist(), strict=True), float)


def _successors(sources: Array, targets: Array, size: int) -> Callable[[int], list[int]]:
    bounds, ordered = bounds_of(sources, size), targets[np.argsort(sources, kind="stable")]
    return cache(lambda synset: ordered[bounds[synset] : bounds[synset + 1]].tolist())
