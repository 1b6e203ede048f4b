"""Accuracy on real labelled data, at one seed.

The margins allow for another processor's rounding. A figure that moves on purpose, even upward,
calls for the benchmarks before it is updated.
"""

import random
import statistics

import pytest

import senseinduce as si
from senseinduce.evaluation.metrics import adjusted_rand, contingency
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
    assert scores["ari"] == pytest.approx(0.393, abs=0.03)
    assert scores["senses_per_word"] == pytest.approx(3.1, abs=0.35)


def test_one_sense_nouns_stay_whole(wikipedia, tune):
    senses = si.induce(wikipedia, (tune / "monosemous.txt").read_text().split(), **COUNTS)
    assert statistics.mean(len(word.senses) == 1 for word in senses.values()) >= 0.8


def test_a_small_table_is_clustered(tune):
    gold = tune / "senseval3.jsonl.zst"
    scores = si.score(gold, as_labelling(si.cluster(gold, **COUNTS).tags))
    assert scores["ari"] == pytest.approx(0.110, abs=0.01)
    assert scores["senses_per_word"] == pytest.approx(3.42, abs=0.25)


def test_the_default_parts_homonyms_and_leaves_their_senses_whole(default_model, tune):
    usages = list(read_usages(tune / "coarsewsd.jsonl.zst"))
    for lemma, senses in {"apple": 2, "spring": 3, "mole": 5}.items():
        own = random.Random(0).sample([usage for usage in usages if usage.lemma == lemma], 50)
        tags, found = si.cluster(own, method="substitutes")
        gold = [next(iter(usage.row["senses"])) for usage in own]
        assert adjusted_rand(contingency(gold, [tag.sense for tag in tags])) > 0.75
        assert senses - 1 <= len(found[f"{lemma}.n"].senses) <= senses + 1
