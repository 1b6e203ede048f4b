"""Scorers turn features into a weight for each fine cluster. Inventories store these names."""

from senseinduce.runtime.settings import Registry
lazy from senseinduce.models.scorers.base import Scorer

_PATHS = {
    "softmax": "unsupervised:Softmax",
    "votes": "unsupervised:Votes",
    "dropping": "base:Dropping",
    "network": "classifiers:Perceptron",
    "neighbours": "classifiers:NearestNeighbours",
    "tree": "classifiers:DecisionTree",
    "decision-list": "classifiers:DecisionList",
    "paired-odds": "classifiers:PairedOdds",
}
SCORERS: Registry[Scorer] = Registry("scorer", __name__, _PATHS)
