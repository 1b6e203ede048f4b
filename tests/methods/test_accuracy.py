"""Accuracy on real labelled data, at one seed.

The margins allow for another processor's rounding, but not for the loss of any one term of the
merge. A figure that moves on purpose, even upward, calls for the benchmarks before it is updated.
"""

import statistics

import pytest

import senseinduce as si
from senseinduce.io.reading import read_usages
from senseinduce.workflows.tag import as_labelling

COUNTS = {"method": "usage-graph"}


@pytest.fixture(scope="module")
def tune(shared):
    return shared / "data" / "tune"


@pytest.fixture(scope="module")
def wikipedia(shared):
    """A quarter of it: 17M words."""
    return si.Index.build(sorted((shared / "data" / "wikipedia").iterdir())[:2])


def test_homonyms_are_induced_from_raw_text(wikipedia, tune):
    usages = list(read_usages(gold := tune / "coarsewsd.jsonl.zst"))
    senses = si.induce(wikipedia, {usage.lemma for usage in usages}, **COUNTS)
    scores = si.score(gold, as_labelling(senses.tag(usages)))
    assert scores["ari"] == pytest.approx(0.427, abs=0.03)
    assert scores["senses_per_word"] == pytest.approx(3.6, abs=0.35)


def test_one_sense_nouns_stay_whole(wikipedia, tune):
    senses = si.induce(wikipedia, (tune / "monosemous.txt").read_text().split(), **COUNTS)
    assert statistics.mean(len(word.senses) == 1 for word in senses.values()) >= 0.8


def test_a_small_table_is_clustered(tune):
    gold = tune / "senseval3.jsonl.zst"
    scores = si.score(gold, as_labelling(si.cluster(gold, **COUNTS).tags))
    assert scores["ari"] == pytest.approx(0.122, abs=0.01)
    assert scores["senses_per_word"] == pytest.approx(3.16, abs=0.25)
