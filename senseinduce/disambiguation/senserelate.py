"""SenseRelate's window algorithm (Michelizzi 2005; Pedersen and Kolhatkar 2009)."""

import numpy as np

from senseinduce.disambiguation.base import Ballot, Method, Weights
from senseinduce.wordnet.network import PARTS, Network, bounds_of, runs
from senseinduce.wordnet.overlap import definition_overlap
from senseinduce.wordnet.relatedness import get_measure, is_taxonomic
from senseinduce.wordnet.text import Text


class SenseRelate(Method):
    """A sense scores the sum, over the window, of its relatedness to each word's closest sense."""

    def __init__(
        self, network: Network, *, measure: str = "gloss-overlap", window: int = 7
    ) -> None:
        self._measure = get_measure(measure, network)
        self._is_taxonomic = is_taxonomic(measure)
        self._window = window

    def weigh(self, text: Text) -> Weights:
        ballot = Ballot(text, *text.neighbours(self._window))
        # A taxonomy relates nothing across parts of speech, so such pairs are never made.
        parts = text.lexicon.pos[text.senses] * self._is_taxonomic
        groups = text.owners * len(PARTS) + parts
        bounds = bounds_of(groups, len(text.words) * len(PARTS))
        grouped = text.synsets[np.argsort(groups, kind="stable")]
        wanted = ballot.voters * len(PARTS) + parts[ballot.candidates]
        rows, theirs = runs(bounds[wanted], bounds[wanted + 1])
        votes = np.zeros(len(wanted))
        np.maximum.at(votes, rows, self._measure(ballot.synsets[rows], grouped[theirs]))
        return ballot.count(votes)


class Lesk(SenseRelate):
    """Lesk's (1986) original, which compares definitions with definitions, a word at a time."""

    def __init__(self, network: Network, *, window: int = 21) -> None:
        self._measure = definition_overlap(network)
        self._is_taxonomic = False
        self._window = window
