"""From a word's contexts to its senses, by any encoder and scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from senseinduce.corpus.contexts import Contexts
from senseinduce.models.encoders.base import Encoder
from senseinduce.models.scorers.base import Scorer
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.vectors.algebra import combine
from senseinduce.vectors.space import LazySpace

type Senses = Sequence[Sequence[int]]  # the fine clusters of each

DECIDING_WORDS = 3
_WEAKEST_PUSH = 0.15  # of a deciding word, against the hardest
_FAINTEST = 0.02  # a sense weaker than this, against the best, gets no score


@dataclass(frozen=True)
class Predictions:
    senses: Array  # [usage] an index into the senses; -1 to abstain
    clusters: Array  # [usage] the strongest fine cluster of that sense; -1 to abstain
    confidences: Array
    scores: Array  # [usage, sense] its share of the weight
    deciding: Callable[[], Array]  # [usage, rank] an index into the contexts' words, or -1
    contexts: Contexts

    @classmethod
    def abstaining(cls, contexts: Contexts) -> Predictions:
        none, size = np.full(len(contexts), -1), len(contexts)
        zeros, words = np.zeros((size, 1), np.float32), np.full((size, DECIDING_WORDS), -1)
        return cls(none, none, zeros[:, 0], zeros[:, :0], lambda: words, contexts)

    def overruled(self, rows: Array, other: Predictions) -> Predictions:
        """With the answers of `other`, which has only these rows."""

        def merged(ours: Array, theirs: Array) -> Array:
            ours = ours.copy()
            ours[rows] = theirs
            return ours

        return Predictions(
            merged(self.senses, other.senses),
            merged(self.clusters, other.clusters),
            merged(self.confidences, other.confidences),
            merged(self.scores, other.scores),
            lambda: merged(self.deciding(), other.deciding()),
            self.contexts,
        )

    def clues(self) -> list[list[str]]:
        """Each usage's deciding words."""
        rows = self.deciding().tolist()
        return [[self.contexts.word(word) for word in row if word >= 0] for row in rows]


def predict(
    encoder: Encoder,
    scorer: Scorer,
    senses: Senses,
    contexts: Contexts,
    space: LazySpace,
) -> Predictions:
    """Weigh the senses, each given as its fine clusters. Clusters of no sense have no say."""
    encoded = encoder.encode(contexts, space)
    weights = scorer.score(encoded.features)
    membership = membership_of(senses, weights.shape[1])
    totals = combine(weights, membership)
    winners, clusters, shares, contrasts = _winners(
        weights, totals, totals.argmax(axis=1), membership, membership.sum(axis=1)
    )
    is_answered = encoded.has_evidence & (winners >= 0)

    def deciding() -> Array:
        pushes = encoded.explain(scorer.directions(encoded.features, contrasts))
        return _hardest(pushes, contexts.tokens)

    return Predictions(
        senses=np.where(is_answered, winners, -1),
        clusters=np.where(is_answered, clusters, -1),
        confidences=scorer.confidence(totals) * is_answered,
        scores=shares,
        deciding=deciding,
        contexts=contexts,
    )


def membership_of(senses: Senses, clusters: int) -> Array:
    """[cluster, sense] 1 where the one is part of the other."""
    membership = np.zeros((clusters, len(senses)), np.float32)
    for sense, members in enumerate(senses):
        membership[list(members), sense] = 1
    return membership


@kernel
def _winners(
    weights: Array, totals: Array, bests: Array, membership: Array, says: Array
) -> tuple[Array, Array, Array, Array]:
    """Each usage's best sense (-1 if none has weight), its best cluster there, and its shares.

    Last, the contrast: clusters' shares within the best sense, less those among its rivals.
    """
    winners, clusters = np.full(len(totals), -1), np.zeros(len(totals), np.int64)
    shares, contrasts = np.zeros(totals.shape, np.float32), np.zeros(weights.shape, np.float32)
    for usage in range(len(totals)):
        total, best = totals[usage], bests[usage]
        if not total[best]:
            continue
        winners[usage], whole = best, total.sum()
        for sense in range(len(total)):
            if total[sense] >= _FAINTEST * total[best]:
                shares[usage, sense] = total[sense] / whole
        top, rivals = 0.0, 0.0
        for cluster, weight in enumerate(weights[usage]):
            rivals += weight * (says[cluster] - membership[cluster, best])
            if weight * membership[cluster, best] > top:
                top, clusters[usage] = weight, cluster
        for cluster, weight in enumerate(weights[usage]):
            wins = membership[cluster, best]
            against = (says[cluster] - wins) / max(rivals, 1e-30)
            contrasts[usage, cluster] = weight * (wins / max(total[best], 1e-30) - against)
    return winners, clusters, shares, contrasts


@kernel
def _hardest(pushes: Array, tokens: Array) -> Array:
    """The words that push each usage hardest toward its sense and away from the others."""
    picked = np.full((len(pushes), DECIDING_WORDS), -1, np.int32)
    for usage in range(len(pushes)):
        push, words, floor = pushes[usage], tokens[usage], 0.0
        for rank in range(DECIDING_WORDS):
            top, word = floor, -1
            for column in range(len(push)):
                if push[column] > top:
                    top, word = push[column], words[column]
            if top == floor:
                break
            picked[usage, rank], floor = word, max(floor, _WEAKEST_PUSH * top)
            for column in range(len(push)):
                push[column] = 0 if words[column] == word else push[column]
    return picked
