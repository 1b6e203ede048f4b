import numpy as np
import pytest

from senseinduce.editing.teaching.sampling import most_useful
from senseinduce.editing.teaching.training import LEARNERS, Training, bootstrap, spread
from senseinduce.models.encoders.collocations import Features
from senseinduce.models.scorers.classifiers import DecisionList


def evidence(collocations, vectors=None):
    collocations = np.array(collocations)
    vectors = np.zeros((len(collocations), 0)) if vectors is None else vectors
    return Features(np.array(vectors, "f4"), collocations, (collocations >= 0).astype("f4"))


@pytest.mark.parametrize("senses", [2, 3])
@pytest.mark.parametrize("name", ["maxent", "bayes", "network", "tree"])
def test_the_stored_arrays_answer_as_scikit_learn_does(name, senses, monkeypatch):
    chance, learner = np.random.default_rng(0), LEARNERS[name]
    labels = np.arange(90) % senses
    words = chance.integers(-1, 12, (90, 5)).clip(-1, 11 - 3 * labels[:, None])
    features = evidence(words, chance.normal(size=(90, 4 * learner.uses_vectors)))
    fitted, fit = [], Training.fitted

    def watched(self, estimator, matrix):
        fitted.append(fit(self, estimator, matrix).predict_proba(matrix))
        return estimator

    monkeypatch.setattr(Training, "fitted", watched)
    ours = learner.fit(Training(features, 12, labels, np.ones(90, "f4"), 0)).score(features)
    if name == "tree":  # its leaves are smoothed
        assert (ours.argmax(axis=1) == fitted[0].argmax(axis=1)).all()
    else:
        assert ours == pytest.approx(fitted[0], abs=0.01)


def test_the_strongest_rule_decides_alone():
    seen = evidence([[0, -1]] * 5 + [[1, 2]] * 2)
    rules = DecisionList.fit(seen.matrix(3, is_binary=True), np.eye(2)[[0] * 5 + [1] * 2])
    assert rules.strengths[:3] == pytest.approx(np.log([51, 21, 21]))
    scores = rules.score(evidence([[1, 2, 0], [1, -1, -1], [-1, -1, -1]]))
    assert scores[:, 0] == pytest.approx([5.1 / 5.2, 0.1 / 2.2, 5.1 / 7.2])


def test_bootstrapping_follows_collocations_and_documents():
    # Word 0 leads to word 1. Usage 3 has only its document, and usage 4 nothing at all.
    words = [[0, -1], [0, 1], [1, -1], [-1, -1], [-1, -1], [2, -1], [2, -1]]
    labels = np.zeros((7, 2), "f4")
    labels[0, 0] = labels[5, 1] = 1
    features = evidence(words, np.eye(2)[[0, 0, 0, 0, 0, 1, 1]])
    votes = bootstrap(features, 3, labels, documents=np.array([0, 1, 2, 2, 3, 4, 5]))
    assert votes.tolist() == [[1, 0]] * 4 + [[0, 0]] + [[0, 1]] * 2


def test_labels_spread_along_a_chain_and_not_across_a_gap():
    angles = np.concatenate([np.linspace(0, 1, 20), np.linspace(1.4, 1.6, 10)])
    labels = np.zeros((30, 2), "f4")
    labels[0, 0] = labels[20, 1] = 1
    beliefs = spread(np.column_stack([np.cos(angles), np.sin(angles)]).astype("f4"), labels)
    assert beliefs.argmax(axis=1).tolist() == [0] * 20 + [1] * 10


def test_selective_sampling_picks_as_the_plain_greedy_search_does():
    chance = np.random.default_rng(1)
    vectors, weights, covered = chance.random((40, 5)), chance.random(40), chance.random(40)
    vectors -= 0.5
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    likeness, picked = vectors @ vectors.T, []
    for _ in range(8):
        best = np.max([covered, *likeness[picked]], axis=0)
        picked.append(int(np.argmax([weights @ np.maximum(best, row) for row in likeness])))
    assert most_useful(likeness, covered, weights, 8) == picked
