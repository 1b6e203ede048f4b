import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal

import senseinduce as si
from senseinduce.corpus.contexts import OFFSETS, sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.methods.context import Mixture, buckshot
from senseinduce.models.encoders.second_order import SecondOrderEncoder
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.space import Space


def test_one_step_of_em_on_paper():
    points = np.array([[0.0], [2.0], [4.0], [6.0]])
    mixture = Mixture.of(points, np.eye(2)[[0, 0, 1, 1]])
    assert (mixture.means.ravel().tolist(), mixture.variance) == ([1, 5], 1)
    shares, _ = mixture.expect(np.array([[3.0], [2.0]]))
    assert shares[:, 0] == pytest.approx([0.5, 1 / (1 + np.exp(-4))])  # (3² - 1²) / 2 = 4


def test_em_is_a_gaussian_mixture_whose_likelihood_never_falls():
    random = np.random.default_rng(0)
    points = random.normal(size=(200, 3)) + 2 * np.eye(3)[random.integers(3, size=200)]
    shares, likelihoods = random.dirichlet(np.ones(3), 200), []
    for _ in range(15):
        mixture = Mixture.of(points, shares)
        shares, likelihood = mixture.expect(points)
        likelihoods.append(likelihood)
    assert np.diff(likelihoods).min() > -1e-12 and likelihoods[-1] > likelihoods[0]
    densities = [multivariate_normal(m, mixture.variance).pdf(points) for m in mixture.means]
    joint = np.transpose(densities) * mixture.sizes / 200
    assert shares == pytest.approx(softmax(np.log(joint), axis=1))
    assert likelihood == pytest.approx(np.log(joint.sum(axis=1)).mean())


@pytest.mark.parametrize("seeding", ["ward", "average"])
def test_a_sample_seeds_all_the_contexts(seeding):
    vectors = unit(np.array([[9, 1], [1, 9], [9, 2], [2, 9], [5, 4], [4, 5]], np.float32))
    assert buckshot(vectors, 4, 2, seeding).argmax(axis=1).tolist() in ([0, 1] * 3, [1, 0] * 3)


def test_a_context_is_the_weighted_sum_of_its_words_vectors(sample_index):
    space = Space.of(sample_index)
    contexts, _ = sample(sample_index, find(sample_index, resolve(sample_index, "mole"))[0], 9, 0)
    encoder = SecondOrderEncoder.fit(
        contexts, resolve(sample_index, "mole"), lambda: space, window=5, decay=1, dimensions=8
    )
    encoded = encoder.encode(contexts, lambda: space)
    pushes = encoded.explain(encoded.features)
    for usage, tokens in enumerate(contexts.tokens):
        total = np.zeros(8)
        for offset, token in zip(OFFSETS, tokens, strict=True):
            [row] = rows = space.rows([contexts.words[token]])
            if token >= 0 and row >= 0 and abs(offset) <= 5 and contexts.words[token] != "mole":
                idf = np.log(1 + 1 / (500 * space.rates[row]))
                total += idf / abs(offset) * unit(space.topic_vectors(rows)[0, :8])
        assert encoded.features[usage] == pytest.approx(unit(total), abs=1e-5)
        assert pushes[usage].sum() == pytest.approx(np.linalg.norm(total), abs=1e-4)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_soft_and_hard_em_part_the_bird_from_the_machine(sample_index, preset):
    senses = si.induce(sample_index, "crane", method="context", senses=2, preset=preset)
    [wild] = senses.tag("The crane spread its wings and flew over the marsh.")
    [steel] = senses.tag("The crane lifted a steel beam on the building site.")
    assert {wild.sense, steel.sense} == {"crane#1", "crane#2"}
