"""A count-based student of a language model, which answers where it is sure, to save reading.

The student is a ridge regression from the word's own sentence to the model's fine clusters. Being
linear, its scores add up over any grouping of those into senses. It keeps what it would have said
of each sampled usage had it not seen that usage's document, and so it knows, after any edit too,
how sure it must be. Where counts are poor, it is never sure.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.target import Target
from senseinduce.models.encoders.base import Encoder
from senseinduce.models.encoders.collocations import CollocationEncoder, Features
from senseinduce.models.encoders.vectors import VectorEncoder
from senseinduce.models.prediction import Predictions, Senses, membership_of, predict
from senseinduce.models.scorers.classifiers import Classifier
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import combine, multiply, softmax
from senseinduce.vectors.space import LazySpace

# benchmarks/cascade.py chooses these two.
PENALTY = 2.0
TOLERANCE = 0.14  # the student's errors, as a share of those that guessing would make
_SHARPNESSES = np.arange(1, 13, dtype=np.float32)
_LEAST_CONFIDENCE = 0.7
_MOST_USAGES = 1000


@dataclass(frozen=True)
class Student:
    schema = Schema("weights held_out clusters")

    encoder: Encoder
    weights: Array  # [dimension, then collocation; cluster]
    held_out: Array  # [sampled usage, cluster] its score, with its document left out
    clusters: Array  # [sampled usage] the model's answer

    @classmethod
    def fit(
        cls, contexts: Contexts, clusters: Array, count: int, target: Target, space: LazySpace
    ) -> Student:
        """Learn each usage's cluster, of `count`, from its sentence and from its paragraph."""
        inner = VectorEncoder.fit(contexts, target, space)
        rows = np.flatnonzero(clusters >= 0)[:_MOST_USAGES]
        contexts, clusters = contexts[rows], clusters[rows]
        encoder = CollocationEncoder.fit([contexts], target.words, inner, has_space=True)
        views = [encoder.encode(view, space).features for view in (_sentences(contexts), contexts)]
        features = Features(*map(np.concatenate, zip(*views, strict=True)))
        vectors, words = features.vectors, features.matrix(encoder.width)
        products = vectors @ vectors.T + (words @ words.T).toarray()
        inverse = np.linalg.inv(products + PENALTY * np.eye(len(products)))
        wanted = np.eye(count)[np.tile(clusters, 2)]
        pulls = inverse @ wanted
        held_out, sources = wanted.copy(), np.tile(contexts.sources, 2)
        for source in np.unique(sources):
            own = np.flatnonzero(sources == source)
            held_out[own] -= np.linalg.solve(inverse[np.ix_(own, own)], pulls[own])
        weights = np.vstack([vectors.T @ pulls, words.T @ pulls]).astype(np.float16)
        return cls(encoder, weights, held_out[: len(rows)].astype(np.float16), clusters)

    def predict(
        self, senses: Senses, contexts: Contexts, space: LazySpace
    ) -> tuple[Predictions, Array]:
        """Its answers, and [usage] whether each is sure. Clusters of no sense are one rival."""
        count = self.weights.shape[1]
        rest = sorted(set(range(count)).difference(*senses))
        membership = membership_of([*senses, rest] if rest else senses, count)
        scorer = _Calibrated(
            self.weights.astype(np.float32), membership, self._sharpness(membership)
        )
        if membership.shape[1] == 1:  # nothing to decide
            found = predict(self.encoder, scorer, senses, contexts, space)
        else:
            found = predict(self.encoder, scorer, senses, _sentences(contexts), space)
        return found, (found.senses >= 0) & (found.confidences > self._bar(scorer))

    def _sharpness(self, membership: Array) -> float:
        """That which makes the model's answers likeliest."""
        totals = combine(self.held_out.astype(np.float32), membership)
        right = membership[self.clusters] > 0
        fits = [np.log(softmax(each * totals)[right]).sum() for each in _SHARPNESSES]
        return float(_SHARPNESSES[np.argmax(fits)])

    def _bar(self, scorer: _Calibrated) -> float:
        """The confidence above which its held-out errors, and one more for luck, are tolerable.

        Guessing seldom errs where one sense dominates, so then the rare senses are not given up.
        """
        if scorer.membership.shape[1] == 1:
            return 0
        odds = scorer.senses(self.held_out.astype(np.float32))
        truth = scorer.membership[self.clusters]
        errors = np.sort(odds.max(axis=1)[odds.argmax(axis=1) != truth.argmax(axis=1)])[::-1]
        by_guessing = len(truth) * (1 - (truth.mean(axis=0) ** 2).sum())
        allowed = int(TOLERANCE * by_guessing) - 1
        if allowed < 0:
            return np.inf
        return float(errors[allowed:].max(initial=_LEAST_CONFIDENCE))


@dataclass(frozen=True)
class _Calibrated(Classifier):
    """The regression's scores as probabilities: first of a sense, then of a cluster within it."""

    weights: Array
    membership: Array  # [cluster, sense]
    sharpness: float

    def senses(self, scores: Array) -> Array:
        return softmax(self.sharpness * combine(scores, self.membership))

    def score(self, features: Any) -> Array:
        size = features.vectors.shape[1]
        scores = combine(features.vectors, self.weights[:size])
        scores += multiply(features.matrix(len(self.weights) - size), self.weights[size:])
        odds = np.exp(self.sharpness * scores)
        scales = self.senses(scores) / combine(odds, self.membership)
        return odds * scales[:, self.membership.argmax(axis=1)]

    def confidence(self, totals: Array) -> Array:
        return np.asarray(np.minimum(totals.max(axis=1), 1))

    def leanings(self) -> Array:
        return self.weights


def _sentences(contexts: Contexts) -> Contexts:
    return replace(contexts, tokens=np.where(contexts.in_sentence(), contexts.tokens, -1))
