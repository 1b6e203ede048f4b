"""From labelled usages, and unlabelled ones beside them, to a tagger.

The labels first spread to the unlabelled usages. Then scikit-learn fits a learner to them all, and
only its arrays are kept.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array, hstack
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.naive_bayes import MultinomialNB
lazy from sklearn.neural_network import MLPClassifier
lazy from sklearn.tree import DecisionTreeClassifier

from senseinduce.corpus.contexts import Contexts
from senseinduce.editing.teaching.decomposable import decomposable
from senseinduce.graphs.clustering import nearest_neighbours
from senseinduce.models.encoders.base import DenseEncoder, Encoder
from senseinduce.models.encoders.collocations import CollocationEncoder, Features
from senseinduce.models.encoders.vectors import VectorEncoder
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
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.word import Word
from senseinduce.vectors.algebra import unit

_PRIOR = 5  # all the earlier tagger's answers together weigh as much as this many labels
_GUESS_WEIGHT = 0.1  # of an unlabelled usage's sure guess, against a label
_FEW = 60  # past this many labels, guesses weigh less and less
_FOLD = 1024
_BALANCE = 0.7  # 0 leaves the senses their sizes, and 1 makes them equal
_NEIGHBOURS = 10
_REACH = 0.9  # how much of its belief a usage takes from its neighbours
_STEPS = 30
_ROUNDS = 8
_SURE = 0.7  # a rule this reliable labels a usage
_RULE_BALANCE = 0.75
_AGREEMENT = 0.75  # of a document's labelled usages, for their sense to take over the rest
_HIDDEN_UNITS = 32
_REMEMBERED = 1200  # usages, for nearest neighbours
_NO_LAYER = np.zeros((0, 0), np.float32)


@dataclass(frozen=True)
class Supervision:
    """What is known of one word's senses, which are numbered from 0. -1 is no sense."""

    labelled: Contexts
    labels: Array
    pool: Contexts  # unlabelled usages
    priors: Array  # [pool usage] what the earlier tagger said
    is_settled: Array  # [pool usage] whether that stands, whatever the labels say
    seeds: Array  # [pool usage] the sense whose seed words it holds
    bootstraps: bool


def vector_encoder(word: Word, contexts: Contexts, inventory: Inventory) -> DenseEncoder | None:
    """The word's own encoder if that gives vectors, or else the usual one if there is a space."""
    encoder = word.model.encoder.dense() if word.model else None
    if encoder or not inventory.origin(word).has_space:
        return encoder
    return VectorEncoder.fit(contexts, word.target, inventory.origin(word).space, role_weight=0.5)


def train(
    word: Word, inventory: Inventory, supervision: Supervision, learner_name: str, seed: int
) -> tuple[Array, tuple[Encoder, Scorer] | None]:
    """The senses that have usages, and a tagger with a cluster for each if there are several."""
    samples = supervision.labelled, supervision.pool
    inner = vector_encoder(word, supervision.pool, inventory)
    encoder = CollocationEncoder.fit(
        samples, word.target.words, inner, inventory.origin(word).has_space
    )
    encoded = [encoder.encode(contexts, inventory.origin(word).space) for contexts in samples]
    evidence = Features(*map(np.concatenate, zip(*(e.features for e in encoded), strict=True)))

    beliefs = _beliefs(supervision, evidence, encoder.width)
    ranked = np.sort(np.pad(beliefs, [(0, 0), (1, 0)]), axis=1)
    weights = (ranked[:, -1] - ranked[:, -2]) * np.concatenate([e.has_evidence for e in encoded])
    weights *= _GUESS_WEIGHT * _FEW / max(len(supervision.labels), _FEW)
    weights[: len(supervision.labels)] = 1
    rows = np.flatnonzero(weights > 0)
    taught, senses = np.unique(beliefs[rows].argmax(axis=1), return_inverse=True)
    if len(taught) < 2:
        return taught, None
    totals = np.bincount(senses, weights[rows])
    balance = totals**-_BALANCE * totals.sum() / (totals ** (1 - _BALANCE)).sum()
    weights = (weights[rows] * balance[senses]).astype(np.float32)

    learner = get_learner(learner_name)
    if not learner.uses_vectors:
        encoder = replace(encoder, inner=None, sums_vectors=np.array([False]))
        evidence = evidence._replace(vectors=evidence.vectors[:, :0])
    training = Training(evidence.rows(rows), encoder.width, senses, weights, seed)
    return taught, (encoder, learner.fit(training))


def _beliefs(supervision: Supervision, evidence: Features, width: int) -> Array:
    """[usage, sense] how far each is believed to have it: the labelled usages, then the pool."""
    count = len(supervision.labels)
    given = np.concatenate([supervision.labels, supervision.seeds])
    priors = np.concatenate([np.full(count, -1), supervision.priors])
    size = max(given.max(), priors.max(), 0) + 1
    one_hot = np.eye(size + 1, size, dtype=np.float32)  # row -1 is empty
    is_settled = np.concatenate([np.zeros(count, bool), supervision.is_settled]) & (given < 0)
    if supervision.bootstraps:
        # A sense with no label has nothing to grow from, so it keeps the usages most like it.
        is_bare = ~np.isin(priors, given) & (given < 0)
        nearest = nearest_senses(evidence.vectors, one_hot[np.where(is_bare, priors, given)])
        is_settled |= is_bare & (nearest == priors)
    fixed = one_hot[np.where(is_settled, priors, given)]

    if supervision.bootstraps:
        documents = np.concatenate([-1 - np.arange(count), supervision.pool.sources])
        beliefs = bootstrap(evidence, width, fixed, documents)
    else:
        labels = one_hot[given]
        sizes = np.maximum(labels.sum(axis=0), 1)
        labels *= np.sqrt(sizes.mean() / sizes)
        labels += one_hot[priors] * _PRIOR / len(priors)
        beliefs = spread(evidence.vectors if evidence.vectors.size else _folded(evidence), labels)
    return np.where(fixed.any(axis=1, keepdims=True), fixed, beliefs)


def _folded(evidence: Features) -> Array:
    """Vectors where there is no word space: collocations share a few dimensions."""
    folded = evidence._replace(collocations=np.fmod(evidence.collocations, _FOLD))  # -1 stays
    return np.asarray(folded.matrix(_FOLD).toarray())


def spread(vectors: Array, labels: Array) -> Array:
    """Let [usage, sense] weights flow between near usages (Zhou and others 2004)."""
    graph = nearest_neighbours(unit(vectors), min(_NEIGHBOURS, max(len(vectors) // 6, 2)))
    graph.data = np.maximum(graph.data, 0) ** 2
    graph = graph + graph.T
    scales = (graph.sum(axis=1)[:, None] + 1e-9) ** -0.5
    beliefs = labels
    for _ in range(_STEPS):
        beliefs = _REACH * scales * (graph @ (scales * beliefs)) + labels
    return _as_shares(beliefs)


def bootstrap(evidence: Features, width: int, labels: Array, documents: Array) -> Array:
    """Yarowsky's (1995) algorithm, from [usage, sense] labels of 0 or 1.

    One sense per collocation: a decision list is learned from what is labelled, and labels what
    it is sure of. One sense per discourse: a document's usages then follow their clear majority.
    Every round decides afresh, so an early mistake can be undone; only the first labels stay.

    Left alone, a list drifts from its seeds. So, unlike in the paper, a rule labels a usage only
    if the usage's vector is also nearest to that sense's first labels.
    """
    present = evidence.matrix(width, is_binary=True)
    is_given = labels.any(axis=1, keepdims=True)
    documents = np.unique(documents, return_inverse=True)[1]
    senses = np.eye(labels.shape[1], dtype=np.float32)
    nearest = nearest_senses(evidence.vectors, labels)
    votes = labels
    for _ in range(_ROUNDS):
        sizes = np.maximum(votes.sum(axis=0), 1)
        # Each sense has a nearly equal say, or the commonest would claim every neutral word.
        says = (np.exp(np.log(sizes).mean()) / sizes) ** _RULE_BALANCE
        rules = DecisionList.fit(present, votes * says)
        first = rules.first_rules(evidence.collocations)
        shares = rules.shares[first]
        is_sure = (shares.max(axis=1) >= _SURE) & (first >= 0)
        is_sure &= shares.argmax(axis=1) == nearest
        guessed = np.where(is_given, labels, senses[shares.argmax(axis=1)] * is_sure[:, None])

        tally = np.zeros((documents.max() + 1, len(senses)), np.float32)
        np.add.at(tally, documents, guessed)
        agreed = (_as_shares(tally) >= _AGREEMENT)[documents]
        guessed = np.where(agreed.any(axis=1, keepdims=True) & ~is_given, agreed, guessed)
        if np.array_equal(guessed, votes):
            break
        votes = guessed
    return votes


def nearest_senses(vectors: Array, labels: Array) -> Array:
    """[usage] the sense to whose labelled usages it is nearest, on average."""
    return (vectors @ unit(labels.T @ vectors).T).argmax(axis=1)


def _as_shares(weights: Array) -> Array:
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30), np.float32)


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


def neighbours(training: Training) -> Scorer:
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
    "neighbours": Learner(neighbours, True),
    "tree": Learner(decision_tree, False),
    "network": Learner(network, True),
    "decomposable": Learner(lambda training: decomposable(training.present, training.votes), False),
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
