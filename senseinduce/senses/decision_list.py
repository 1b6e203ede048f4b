"""Yarowsky's decision list: the single most reliable piece of evidence decides."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from senseinduce.runtime.arrays import Array
from senseinduce.senses.encoders.evidence import Evidence
from senseinduce.senses.scorers import Scorer

_SMOOTHING = 0.1


@dataclass(frozen=True)
class DecisionList(Scorer):
    """A rule for each collocation, ranked by log(P(its sense) / P(any other)) (Yarowsky 1994)."""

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
        return np.asarray(self.shares[self.first_rules(features.collocations)])

    def directions(self, features: Any, contrasts: Array) -> Any:
        rules = self.first_rules(features.collocations)[:, None]
        has_fired = (features.collocations == rules) & (rules >= 0)
        return Evidence(features.vectors, features.collocations, has_fired.astype(np.float32))
