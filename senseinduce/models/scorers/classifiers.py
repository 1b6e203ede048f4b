"""What learners learn, as plain arrays. These score the `Features` of a `CollocationEncoder`."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from senseinduce.models.encoders.collocations import Features
from senseinduce.models.scorers.base import Scorer
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import combine, multiply, softmax

_NEIGHBOURS = 9
_SMOOTHING = 0.1


class Classifier(Scorer):
    """Gives each taught sense a probability."""

    def directions(self, features: Any, contrasts: Array) -> Any:
        """A direction among the vectors, and each slot's push."""
        leanings, size = self.leanings().astype(np.float32), features.vectors.shape[1]
        pushes = np.einsum("usc,uc->us", leanings[size:][features.collocations], contrasts)
        along = combine(contrasts, np.ascontiguousarray(leanings[:size].T))
        return Features(along, features.collocations, pushes * features.strengths)

    @abstractmethod
    def leanings(self) -> Array:
        """[dimension, then collocation; sense] how much the one speaks for the other."""


@dataclass(frozen=True)
class Perceptron(Classifier):
    """A softmax over a linear map, with or without one rectified layer before it."""

    schema = Schema("weights biases output is_binary")

    weights: Array  # [dimension, then collocation; unit]
    biases: Array
    output: Array  # [unit + 1, sense], the last row being biases; empty if the units are senses
    is_binary: Array  # one flag: whether a collocation counts 1, or by its strength

    def score(self, features: Any) -> Array:
        weights, size = self.weights.astype(np.float32), features.vectors.shape[1]
        words = features.matrix(len(weights) - size, is_binary=self.is_binary[0])
        logits = combine(features.vectors, weights[:size]) + multiply(words, weights[size:])
        logits += self.biases
        if self.output.size:
            logits = combine(np.maximum(logits, 0), self.output[:-1]) + self.output[-1]
        return softmax(logits)

    def leanings(self) -> Array:
        return self.weights @ self.output[:-1] if self.output.size else self.weights


@dataclass(frozen=True)
class PairedOdds(Classifier):
    """A softmax over the collocations that are present, and over some pairs of them."""

    schema = Schema("pairs biases weights pair_weights")

    pairs: Array  # [pair, 2] collocations
    biases: Array
    weights: Array  # [collocation, sense]
    pair_weights: Array  # [pair, sense]

    def score(self, features: Any) -> Array:
        present = features.matrix(len(self.weights), is_binary=True)
        both = present[:, self.pairs[:, 0]].multiply(present[:, self.pairs[:, 1]]).tocsr()
        logits = multiply(present, self.weights) + multiply(both, self.pair_weights)
        return softmax(logits + self.biases)

    def leanings(self) -> Array:
        return self.weights


@dataclass(frozen=True)
class NearestNeighbours(Classifier):
    """The votes of the nearest remembered usages, each weighted by its likeness."""

    schema = Schema("vectors collocations strengths votes width")

    vectors: Array  # these three are their `Features`
    collocations: Array
    strengths: Array
    votes: Array  # [remembered usage, sense]
    width: Array  # one number: how many collocations are known

    def score(self, features: Any) -> Array:
        vectors, words = self._remembered()
        # In double precision, so that rounding does not depend on the batch.
        likeness = features.vectors.astype(float) @ vectors.T
        likeness += (features.matrix(words.shape[1]) @ words.T).toarray()
        likeness = np.maximum(likeness, 1e-3).astype(np.float32)
        floor = np.sort(likeness, axis=1)[:, -_NEIGHBOURS:][:, :1]
        votes = combine((likeness >= floor) * likeness**4, self.votes)
        return votes / votes.sum(axis=1, keepdims=True)

    def leanings(self) -> Array:
        vectors, words = self._remembered()
        shares = self.votes / self.votes.sum(axis=0)
        return np.vstack([vectors.T @ shares, words.T @ shares])

    def _remembered(self) -> tuple[Array, Any]:
        kept = Features(self.vectors, self.collocations, self.strengths.astype(np.float32))
        return self.vectors.astype(float), kept.matrix(int(self.width[0]))


@dataclass(frozen=True)
class DecisionTree(Classifier):
    """Each inner node asks whether one collocation is present."""

    schema = Schema("questions children shares width")

    questions: Array  # [node] the collocation; negative at a leaf
    children: Array  # [node, absent or present]
    shares: Array  # [node, sense]
    width: Array

    def score(self, features: Any) -> Array:
        nodes = np.zeros(len(features.collocations), int)
        while len(rows := np.flatnonzero(self.questions[nodes] >= 0)):
            asked = self.questions[nodes[rows], None]
            is_present = (features.collocations[rows] == asked).any(axis=1)
            nodes[rows] = self.children[nodes[rows], is_present.astype(int)]
        return self.shares[nodes]

    def leanings(self) -> Array:
        leanings = np.zeros((self.width[0], self.shares.shape[1]), np.float32)
        inner = self.questions >= 0
        absent, present = self.children[inner].T
        leanings[self.questions[inner]] = self.shares[present] - self.shares[absent]
        return leanings


@dataclass(frozen=True)
class DecisionList(Scorer):
    """A rule for each collocation, ranked by log(P(its sense) / P(any other)) (Yarowsky 1994)."""

    schema = Schema("shares strengths")

    shares: Array  # [collocation, sense]; the last row is for a context that fits no rule
    strengths: Array  # [collocation] the log ratio, or 0 for no rule; likewise

    @classmethod
    def fit(cls, present: csr_array, votes: Array) -> DecisionList:
        """From [usage, collocation] presence, and [usage, sense] the weight of each label."""
        counts = np.vstack([present.T @ votes, votes.sum(axis=0)]) + _SMOOTHING
        best, totals = counts.max(axis=1), counts.sum(axis=1)
        strengths = np.maximum(np.log(best / np.maximum(totals - best, _SMOOTHING)), 0)
        strengths[-1] = 0
        return cls((counts / totals[:, None]).astype(np.float32), strengths.astype(np.float32))

    def first_rules(self, collocations: Array) -> Array:
        """[usage] the strongest rule that fits, or -1."""
        slots = self.strengths[collocations].argmax(axis=1)
        rules = collocations[np.arange(len(slots)), slots]
        return np.where(self.strengths[rules] > 0, rules, -1)

    def score(self, features: Any) -> Array:
        return self.shares[self.first_rules(features.collocations)]

    def directions(self, features: Any, contrasts: Array) -> Any:
        rules = self.first_rules(features.collocations)[:, None]
        has_fired = (features.collocations == rules) & (rules >= 0)
        return Features(features.vectors, features.collocations, has_fired.astype(np.float32))
