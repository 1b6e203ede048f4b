"""The learners. scikit-learn fits them, and only their arrays are kept."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array, hstack
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.naive_bayes import MultinomialNB
lazy from sklearn.neural_network import MLPClassifier
lazy from sklearn.tree import DecisionTreeClassifier

from senseinduce.models.encoders.collocations import CollocationEncoder, Features
from senseinduce.models.scorers.base import Scorer
from senseinduce.models.scorers.classifiers import (
    DecisionList,
    DecisionTree,
    NearestNeighbours,
    Perceptron,
)
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import option
from senseinduce.senses.word import Word

_HIDDEN_UNITS = 32
_REMEMBERED = 1200  # usages, for nearest neighbours
_NO_LAYER = np.zeros((0, 0), np.float32)


@dataclass(frozen=True)
class Training:
    """Usages, the user's own first. Every sense from 0 to the highest is among them."""

    evidence: Features
    width: int  # how many collocations are known
    senses: Array
    weights: Array
    seed: int

    @property
    def present(self) -> csr_array:
        return self.evidence.matrix(self.width, is_binary=True)

    @property
    def matrix(self) -> csr_array:
        blocks = [csr_array(self.evidence.vectors), self.evidence.matrix(self.width)]
        return hstack(blocks, format="csr")

    @property
    def votes(self) -> Array:
        return np.eye(self.senses.max() + 1, dtype=np.float32)[self.senses] * self.weights[:, None]

    def fitted(self, estimator: Any, features: Any) -> Any:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return estimator.fit(features, self.senses, sample_weight=self.weights)


def maximum_entropy(training: Training) -> Scorer:
    fitted = training.fitted(LogisticRegression(alpha=0.1, tol=3e-4), training.matrix)
    weights, biases = _for_each_sense(fitted.coef_.T), _for_each_sense(fitted.intercept_)
    return Perceptron(weights.astype(np.float16), biases, _NO_LAYER, np.array([False]))


def naive_bayes(training: Training) -> Scorer:
    fitted = training.fitted(MultinomialNB(alpha=0.1), training.present)
    weights = fitted.feature_log_prob_ - fitted.feature_log_prob_.mean(axis=0)
    biases = fitted.class_log_prior_.astype(np.float32)
    return Perceptron(weights.T.astype(np.float16), biases, _NO_LAYER, np.array([True]))


def network(training: Training) -> Scorer:
    estimator = MLPClassifier(
        [_HIDDEN_UNITS],
        alpha=0.01,
        learning_rate_init=0.01,
        max_iter=max(10, 3000 // (len(training.senses) + 20)),
        random_state=training.seed,
    )
    fitted = training.fitted(estimator, training.matrix)
    output = _for_each_sense(np.vstack([fitted.coefs_[1], fitted.intercepts_[1]]))
    weights, biases = fitted.coefs_[0].astype(np.float16), fitted.intercepts_[0]
    return Perceptron(weights, biases.astype(np.float32), output, np.array([False]))


def nearest_neighbours(training: Training) -> Scorer:
    is_kept = np.arange(len(training.senses)) < _REMEMBERED
    is_kept[np.unique(training.senses, return_index=True)[1]] = True
    vectors, collocations, strengths = training.evidence.rows(is_kept)
    return NearestNeighbours(
        vectors.astype(np.float16),
        collocations,
        strengths.astype(np.float16),
        training.votes[is_kept],
        np.array([training.width]),
    )


def decision_tree(training: Training) -> Scorer:
    estimator = DecisionTreeClassifier(
        criterion="entropy", max_leaf_nodes=256, random_state=training.seed
    )
    tree = training.fitted(estimator, training.present).tree_
    # One more usage, spread over the senses, keeps a small pure leaf from being certain.
    counts = tree.value[:, 0] * tree.n_node_samples[:, None] + 1 / tree.value.shape[2]
    shares = (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
    children = np.column_stack([tree.children_left, tree.children_right])
    return DecisionTree(tree.feature.copy(), children, shares, np.array([training.width]))


def decision_list(training: Training) -> Scorer:
    return DecisionList.fit(training.present, training.votes)


@dataclass(frozen=True)
class Learner:
    fit: Callable[[Training], Scorer]
    uses_vectors: bool


LEARNERS = {
    "maxent": Learner(maximum_entropy, True),
    "list": Learner(decision_list, False),
    "bayes": Learner(naive_bayes, False),
    "neighbours": Learner(nearest_neighbours, True),
    "tree": Learner(decision_tree, False),
    "network": Learner(network, True),
}
DEFAULT = "maxent"


def get_learner(name: str) -> Learner:
    if name not in LEARNERS:
        raise SettingError(f"There is no learner {name!r}. They are: {', '.join(LEARNERS)}.")
    return LEARNERS[name]


def rules(word: Word) -> list[dict[str, Any]]:
    """The decision list that tags a word, from its most reliable rule down."""
    scorer = word.model.without_drops().scorer if word.model else None
    if not (word.model and isinstance(scorer, DecisionList)):
        raise SettingError(
            f"{word.name!r} has no rules. Teach it with {option('learner', 'list')} first."
        )
    names = cast(CollocationEncoder, word.model.encoder).names()
    senses = [[*word.senses, None][n] for n in word.sense_of(scorer.shares.argmax(axis=1))]
    ranked = np.argsort(-scorer.strengths, kind="stable")[: np.count_nonzero(scorer.strengths)]
    return [
        {
            "strength": round(float(scorer.strengths[rule]), 2),
            "word": names[rule][0],
            "place": names[rule][1],
            "sense": (sense := senses[rule]) and sense.id,
            "label": sense and sense.label,
        }
        for rule in ranked.tolist()
    ]


def _for_each_sense(logits: Array) -> Array:
    """scikit-learn gives two senses one column, which is the lead of the second."""
    if logits.shape[-1] == 1:
        logits = np.concatenate([-logits / 2, logits / 2], axis=-1)
    return np.ascontiguousarray(logits, np.float32)
