import numpy as np
import pytest
from scipy.sparse import csr_array, vstack

import senseinduce as si
from senseinduce.corpus import index as index_module
from senseinduce.vectors import counting
from senseinduce.vectors.counting import Window, count_neighbours
from senseinduce.vectors.space import Space
from senseinduce.vectors.svd import left_singular_vectors, weigh_by_pmi


@pytest.mark.parametrize("window", [Window((3, 2, 1)), Window((1, 1), positional=True)])
def test_counts_equal_a_plain_loop(window, monkeypatch):
    rng = np.random.default_rng(0)
    paragraphs = [[f"w{n}" for n in rng.integers(30, size=rng.integers(1, 12))] for _ in range(200)]
    monkeypatch.setattr(index_module, "SHARD_CHARACTERS", 2000)
    monkeypatch.setattr(counting, "_GROUP_SHARDS", 3)
    monkeypatch.setattr(counting, "_BAND_ROWS", 7)
    index = si.Index.build([si.Document(" ".join(words), "") for words in paragraphs], lang="und")
    ids = {word: n for n, word in enumerate(index.vocabulary.words)}

    expected = np.zeros((30, window.blocks, 30))
    for words in paragraphs:
        for i, word in enumerate(words):
            for j, other in enumerate(words):
                if 0 < (distance := abs(i - j)) <= len(window.weights):
                    block = 2 * (distance - 1) + (j > i) if window.positional else 0
                    expected[ids[word], block, ids[other]] += window.weights[distance - 1]
    rows, columns = np.arange(3, 25), np.arange(5, 20)
    counted = vstack(count_neighbours(index, rows, columns, window)).toarray()
    assert np.array_equal(counted, expected[rows][:, :, columns].reshape(len(rows), -1))


def test_weights_are_discounted_positive_pmi_in_unit_rows():
    counts = np.random.default_rng(0).poisson(0.8, (12, 9)).astype(np.float32)
    bands = [csr_array(counts[:5]), csr_array(counts[5:])]
    weigh_by_pmi(bands, smoothing=0.75, count_unit=1)
    rates = counts.sum(axis=0) ** 0.75 / (counts.sum(axis=0) ** 0.75).sum()
    expected = np.log(np.maximum(counts / counts.sum(axis=1, keepdims=True) / rates, 1))
    expected *= counts / (counts + 1)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert np.allclose(vstack(bands).toarray(), expected, atol=1e-5)


def test_singular_vectors_equal_lapacks():
    rng = np.random.default_rng(0)
    matrix = (rng.normal(size=(80, 6)) @ rng.normal(size=(6, 50))).astype(np.float32)
    vectors, values = left_singular_vectors([csr_array(matrix[:30]), csr_array(matrix[30:])], 4)
    left, exact, _ = np.linalg.svd(matrix)
    assert np.allclose(values, exact[:4], rtol=1e-3)
    assert np.allclose(np.abs(vectors.T @ left[:, :4]), np.eye(4), atol=1e-2)


def test_words_of_one_topic_lie_together(sample_index):
    space = Space.of(sample_index)
    guitar, drum, loan, the, unknown = space.topic_vectors(
        space.rows(["guitar", "drum", "loan", "the", "zzz"])
    )
    assert guitar @ drum > 0.5 > guitar @ loan
    assert not the.any()
    assert not unknown.any()
