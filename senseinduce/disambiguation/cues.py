"""What WordNet's examples show of the tokens that stand next to a sense."""

from dataclasses import dataclass

import numpy as np

from senseinduce.runtime.arrays import Array, Arrays, prefixed, under
from senseinduce.wordnet.glosses import Glosses
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network, places_in

# Ever narrower groups of synsets, and how many examples each borrows from the one before.
LEVELS = {"pos": 300, "synset": 5}


@dataclass(frozen=True)
class Cues:
    """Counts of the tokens on one side of a word: `interest in`, `an interest`."""

    network: Network
    arrays: Arrays

    @classmethod
    def of(cls, network: Network, side: str) -> Cues:
        """`side` is before or after."""
        return network.cache.get(side, lambda: _count(network, side), lambda a: cls(network, a))

    def odds(self, synsets: Array, tokens: Array, owners: Array) -> dict[str, Array]:
        """By level, the log of how much likelier each synset's token is than at the level before.

        `owners` gives each synset's place among the tokens.
        """
        known = self.arrays["tokens"]
        places = places_in(known, tokens)[owners]
        counts = np.append(self.arrays["counts"], 0)
        chances = (counts[places] + 0.5) / max(counts.sum(), 1)
        odds = {}
        for level, borrowed in LEVELS.items():
            table, groups = under(level, self.arrays), _groups(self.network, level, synsets)
            cells = places_in(
                table["cells"], np.where(places < 0, -1, groups * len(known) + places)
            )
            seen = table["counts"][cells]
            narrower = (seen + borrowed * chances) / (table["totals"][groups] + borrowed)
            odds[level], chances = np.log(narrower / chances), narrower
        return odds


def _groups(network: Network, level: str, synsets: Array) -> Array:
    return (network.pos[synsets] if level == "pos" else synsets).astype(np.int64)


def _count(network: Network, side: str) -> Arrays:
    glosses = Glosses.of(network)
    synsets = Lexicon.of(network).synsets[glosses.used]
    tokens, places, counts = np.unique(
        getattr(glosses, side), return_inverse=True, return_counts=True
    )
    arrays = {"tokens": tokens, "counts": counts}
    for level in LEVELS:
        groups = _groups(network, level, synsets)
        cells, counts = np.unique(groups * len(tokens) + places, return_counts=True)
        size = _groups(network, level, np.arange(len(network))).max() + 1
        totals = np.bincount(groups, minlength=size)
        # The last count is that of a cell that is absent.
        arrays |= prefixed(
            level, {"cells": cells, "counts": np.append(counts, 0), "totals": totals}
        )
    return arrays
