"""Lesk's overlap of glosses, and SenseRelate, which puts any relatedness in its place.

Michael Lesk (1986). Automatic sense disambiguation using machine readable dictionaries: how to
tell a pine cone from an ice cream cone. SIGDOC, 24-26.
Adam Kilgarriff and Joseph Rosenzweig (2000). Framework and results for English SENSEVAL. Computers
and the Humanities 34, 15-48.
The window algorithm is that of WordNet::SenseRelate::AllWords (Michelizzi 2005; Pedersen and
Kolhatkar 2009).
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.disambiguation.base import Ballot, Weigh, Weights, WsdMethod, window_of
from senseinduce.runtime.settings import setting
from senseinduce.wordnet.glosses import SynsetBags, definition_overlap, gloss_terms, related
from senseinduce.wordnet.measures import Measure
from senseinduce.wordnet.network import PARTS, Network, bounds_of, runs
from senseinduce.wordnet.relatedness import MEASURES, get_measure, is_taxonomic
from senseinduce.wordnet.text import LexicalText
lazy from senseinduce.corpus.index import Index


@dataclass(frozen=True, kw_only=True)
class Lesk(WsdMethod):
    """The original, which compares definitions with definitions, a word at a time."""

    name = "lesk"
    window: int = window_of(21)

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        return partial(_relate, definition_overlap(network), False, self.window)


@dataclass(frozen=True, kw_only=True)
class SimplifiedLesk(WsdMethod):
    """|context ∩ gloss(S)|, where a gloss has its examples (Kilgarriff and Rosenzweig 2000)."""

    name = "simplified-lesk"
    window: int = window_of(41)

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        bags = SynsetBags.of(network, self.name.replace("-", ""), lambda: self._count(network))

        def weigh(text: LexicalText) -> Weights:
            ballot = Ballot(text, *text.neighbours(self.window))
            return ballot.count(bags.weight(ballot.synsets, text.terms[ballot.voters]))

        return weigh

    def _count(self, network: Network) -> csr_array:
        return gloss_terms(network).sign()


class ExtendedLesk(SimplifiedLesk):
    """The sum of |context ∩ gloss(S')| over S itself and each S' that a pointer joins to it."""

    name = "extended-lesk"

    def _count(self, network: Network) -> csr_array:
        glossed = super()._count(network)
        return glossed + related(network) @ glossed


@dataclass(frozen=True, kw_only=True)
class SenseRelate(WsdMethod):
    """A sense scores the sum, over the window, of its relatedness to each word's closest sense."""

    name = "senserelate"
    measure: str = setting("gloss-overlap", "the relatedness of synsets", choices=tuple(MEASURES))
    window: int = window_of(7)

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        measure = get_measure(self.measure, network)
        return partial(_relate, measure, is_taxonomic(self.measure), self.window)


def _relate(measure: Measure, within_pos: bool, window: int, text: LexicalText) -> Weights:
    ballot = Ballot(text, *text.neighbours(window))
    # A taxonomy relates nothing across parts of speech, so such pairs are never made.
    parts = text.lexicon.pos[text.senses] * within_pos
    groups = text.owners * len(PARTS) + parts
    bounds = bounds_of(groups, len(text.words) * len(PARTS))
    grouped = text.synsets[np.argsort(groups, kind="stable")]
    wanted = ballot.voters * len(PARTS) + parts[ballot.candidates]
    rows, theirs = runs(bounds[wanted], bounds[wanted + 1])
    votes = np.zeros(len(wanted))
    np.maximum.at(votes, rows, measure(ballot.synsets[rows], grouped[theirs]))
    return ballot.count(votes)
