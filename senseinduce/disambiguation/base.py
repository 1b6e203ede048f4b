"""What a method is, a way to weigh each candidate sense, and the two that ignore the context."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from senseinduce.corpus.scanner import hash_words
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import Settings, setting
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.text import LexicalText
lazy from senseinduce.corpus.index import Index

WIDEST = 201  # content words in a window


class Ballot:
    """A row for each word in an ambiguous target's window, with each of the target's senses."""

    def __init__(self, text: LexicalText, targets: Array, others: Array) -> None:
        self.targets, self.others = targets, others  # [pair]
        self.pairs, self.candidates = text.candidates(targets)  # [row]
        self.voters = others[self.pairs]  # [row]
        self.synsets = text.synsets[self.candidates]  # [row]
        self._size = len(text.senses)

    def total(self, votes: Array) -> Array:
        """[candidate] the sum of its rows' votes."""
        return np.bincount(self.candidates, votes, self._size).astype(float)

    def count(self, votes: Array) -> Weights:
        return Weights(self.total(votes), self, votes)


class Weights(NamedTuple):
    weights: Array  # [candidate] from 0 up; all 0 for a word with no evidence
    ballot: Ballot | None = None  # with the votes, where a method can say which words decided
    votes: Array | None = None


type Weigh = Callable[[LexicalText], Weights]


class WsdMethod(Settings, ABC):
    """A method is its frozen settings and one function."""

    needs_index: ClassVar[bool] = False  # whether it learns from a corpus

    @classmethod
    def takes(cls, name: str) -> bool:
        return cls.needs_index if name == "index" else super().takes(name)

    @abstractmethod
    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        """Load or learn its tables, and return the function that weighs a text's senses."""


def window_of(words: int) -> int:
    """The `window` setting, with this default."""
    return setting(words, "content words to look at, counting the target", 2, WIDEST)


class FirstSense(WsdMethod):
    """The sense that WordNet lists first, which is the one most often tagged in SemCor."""

    name = "first-sense"

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        return first_sense


def first_sense(text: LexicalText) -> Weights:
    counts = text.smoothed_counts
    return Weights(np.minimum(counts, counts[text.bounds[text.owners]]))


@dataclass(frozen=True, kw_only=True)
class Random(WsdMethod):
    """Any sense, all equally likely."""

    name = "random"
    seed: int = setting(0, "the seed of the draw")

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        return self._draw

    def _draw(self, text: LexicalText) -> Weights:
        # A hash of the word's surroundings, so that the choice does not depend on the batch.
        words = text.words
        facts = zip(*(a.tolist() for a in (text.terms, words.starts, words.after)), strict=True)
        draws = hash_words([f"{self.seed} {each}" for each in facts]) >> np.uint64(33)
        weights = np.ones(len(text.senses))
        weights[text.bounds[:-1] + draws.astype(np.int64) % np.diff(text.bounds)] += 1e-9
        return Weights(weights)
