import numpy as np
import pytest

from senseinduce.analysis.change import statistics
from senseinduce.analysis.change.branches import branches, with_branch
from senseinduce.analysis.change.sampling import Sample
from senseinduce.vectors.algebra import unit

GROUPS, ROWS = np.repeat([0, 1], 100), np.arange(200)


def senses_with(odd, drift=0.0, documents=ROWS):
    """One sense of 200 usages, of which some lean another way."""
    vectors = np.random.default_rng(0).normal(size=(200, 60)) + 1
    vectors[odd, :15] += 2
    vectors, senses = unit(vectors), np.zeros(200, int)
    documents = np.unique(documents, return_inverse=True)[1]
    sample = Sample(None, np.array([100, 100]), (), GROUPS, documents, np.zeros(200))
    test = statistics.Test(sample, sample.sides(is_ordered=True), words=1, seed=0)
    if len(found := branches(vectors, vectors, senses, drift)):
        senses, _ = with_branch(test, senses, test.of_senses(senses), found)
    return np.flatnonzero(senses).tolist()


def test_a_branch_of_one_period_becomes_a_sense():
    assert len(set(senses_with(ROWS[180:])) ^ set(ROWS[180:])) <= 2


@pytest.mark.parametrize(
    "case",
    [
        {"odd": ROWS[::10]},
        {"odd": ROWS[180:], "drift": 0.2},
        {"odd": ROWS[180:], "documents": ROWS.clip(max=180)},
    ],
    ids=["of both periods", "no further than ordinary words drift", "of one document"],
)
def test_another_does_not(case):
    assert not senses_with(**case)
