"""The two methods that ignore the context."""

import numpy as np

from senseinduce.corpus.interning import hash_words
from senseinduce.disambiguation.base import Method, Weights
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.text import Text


class FirstSense(Method):
    """The sense that WordNet lists first, which is the one most often tagged in SemCor."""

    def __init__(self, network: Network) -> None:
        pass

    def weigh(self, text: Text) -> Weights:
        counts = text.smoothed_counts
        return Weights(np.minimum(counts, counts[text.bounds[text.owners]]))


class Random(Method):
    """Any sense, all equally likely."""

    def __init__(self, network: Network, *, seed: int = 0) -> None:
        self._seed = seed

    def weigh(self, text: Text) -> Weights:
        # A hash of the word's surroundings, so that the choice does not depend on the batch.
        words = text.words
        facts = zip(*(a.tolist() for a in (text.terms, words.starts, words.after)), strict=True)
        draws = hash_words([f"{self._seed} {each}" for each in facts]) >> np.uint64(33)
        weights = np.ones(len(text.senses))
        weights[text.bounds[:-1] + draws.astype(np.int64) % np.diff(text.bounds)] += 1e-9
        return Weights(weights)
