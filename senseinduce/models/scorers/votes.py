"""HyperLex's scorer: each word of a context votes for one cluster."""

from dataclasses import dataclass

import numpy as np

from senseinduce.models.scorers.base import Scorer
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema


@dataclass(frozen=True)
class Votes(Scorer):
    """Scores the features of a `WordEncoder`. A usage's score vector is the sum of its votes."""

    schema = Schema("clusters votes nearness")
    gives_probabilities = False

    clusters: Array  # [word] what it votes for
    votes: Array  # [word] how strongly
    nearness: Array  # [column] what a vote counts for from there

    def score(self, features: Array) -> Array:
        width = int(self.clusters.max(initial=0)) + 1
        rows, columns, words = _voters(features)
        cast = self.votes[words] * self.nearness[columns]
        totals = np.bincount(rows * width + self.clusters[words], cast, len(features) * width)
        return totals.reshape(len(features), width).astype(np.float32)

    def directions(self, features: Array, contrasts: Array) -> Array:
        rows, columns, words = _voters(features)
        pushes = np.zeros(features.shape, np.float32)
        cast = self.votes[words] * self.nearness[columns]
        pushes[rows, columns] = cast * np.sign(contrasts[rows, self.clusters[words]])
        return pushes

    def confidence(self, totals: Array) -> Array:
        """Véronis's reliability: 1 - 1 / (1 + the lead of the best sense over the second)."""
        ranked = np.sort(np.pad(totals, [(0, 0), (1, 0)]), axis=1)
        return np.asarray(1 - 1 / (1 + ranked[:, -1] - ranked[:, -2]))


def _voters(features: Array) -> tuple[Array, Array, Array]:
    rows, columns = np.nonzero(features >= 0)
    return rows, columns, features[rows, columns]
