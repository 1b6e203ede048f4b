"""Recursive filtering: drop the senses that fit their context least, and measure again.

Oi Yee Kwong (2000). Word sense selection in texts: an integrated model. Doctoral dissertation,
University of Cambridge.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from senseinduce.disambiguation.base import Weigh, Weights
from senseinduce.disambiguation.lesk import SenseRelate
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.text import LexicalText
lazy from senseinduce.corpus.index import Index

CYCLES = 4  # each reaches half a window further, and a section's margin is two of the widest


@dataclass(frozen=True, kw_only=True)
class RecursiveFiltering(SenseRelate):
    """No word is decided until the end, but a sense that is dropped no longer supports others.

    In each cycle a sense scores its relatedness to what is left of its neighbours, as in
    SenseRelate, and those below their word's mean are dropped. The last scores choose among the
    rest; a word whose support has all been dropped keeps its scores from before.
    """

    name = "recursive-filtering"

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        return partial(filtered, super().prepare(network))


def filtered(relate: Weigh, text: LexicalText) -> Weights:
    rest = text.as_targets()  # words that are only context are filtered too
    first = relate(rest)
    left, scores = np.arange(len(text.senses)), first.weights  # [candidate of `rest`]
    for _ in range(CYCLES - 1):
        means = np.bincount(rest.owners, scores) / np.diff(rest.bounds)
        is_kept = scores >= means[rest.owners] * (1 - 1e-9)
        rest, left, scores = rest.narrowed(is_kept), left[is_kept], scores[is_kept]
        again = relate(rest).weights
        scores = np.where(rest.best(again) > 0, again, scores)
    return first._replace(weights=np.bincount(left, scores, len(text.senses)))
