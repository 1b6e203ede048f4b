import numpy as np
import pytest
from scipy.sparse import csr_array

from senseinduce.editing.teaching.decomposable import decomposable
from senseinduce.models.encoders.collocations import Features


def fitted(counts):
    """From how many usages of each of two senses have each pattern of words."""
    rows = [(has, s) for has, own in counts.items() for s in (0, 1) for _ in range(own[s])]
    present, senses = (np.array(column) for column in zip(*rows, strict=True))
    model = decomposable(csr_array(present.astype("f4")), np.eye(2)[senses])
    patterns = np.array(list(counts))
    slots = np.where(patterns, np.arange(patterns.shape[1]), -1)
    return model, model.score(Features(np.zeros((len(slots), 0)), slots, patterns.astype("f4")))


def test_words_that_always_come_together_count_once():
    # Naive Bayes would square the odds of 3 to 1. The third word says nothing.
    counts = {(1, 1, 0): (750, 250), (0, 0, 0): (250, 750)}
    model, scores = fitted(counts | {(*has[:2], 1): own for has, own in counts.items()})
    assert model.pairs.tolist() == [[0, 1]] and not model.weights[2].any()
    assert scores[:, 0] == pytest.approx([0.75, 0.25] * 2, abs=0.005)


def test_one_clique_gives_the_shares_in_its_table():
    counts = {(0, 0): (900, 100), (0, 1): (100, 700), (1, 0): (200, 900), (1, 1): (300, 1000)}
    shares = [first / (first + second) for first, second in counts.values()]
    assert fitted(counts)[1][:, 0] == pytest.approx(shares, abs=0.005)


def test_with_no_telling_word_the_senses_keep_their_sizes():
    assert fitted({(0,): (6, 2), (1,): (3, 1)})[1][:, 0] == pytest.approx([0.75, 0.75])
