import random
from itertools import pairwise

import numpy as np
import pytest

import senseinduce as si

TOPICS = [[f"{letter}{a}{b}" for a in "bcdfghjk" for b in "aeiou"] for letter in "pqrstuvw"]


def prose(generator, topic, length=14):
    return " ".join(generator.choices(TOPICS[topic], k=length))


def corpus(usages, seed=0):
    """`usages[topic]` documents hold the word `target`; many more of each topic do not."""
    generator = random.Random(seed)
    texts = [prose(generator, topic, 60) for topic in range(len(TOPICS)) for _ in range(1500)]
    for topic, count in enumerate(usages):
        texts += [
            f"{prose(generator, topic)} target {prose(generator, topic)}" for _ in range(count)
        ]
    return [si.Document(text, str(number)) for number, text in enumerate(texts)]


def shares(documents, **options):
    word = si.induce(documents, "target", lang="und", **options)["target"]
    return [sense.share for sense in word.senses]


def test_a_word_with_one_sense_gets_one():
    assert shares(corpus([600])) == [1]


def test_a_distinct_sense_with_two_percent_of_the_usages_is_found():
    assert shares(corpus([1470, 30])) == pytest.approx([0.98, 0.02], abs=0.003)


@pytest.mark.parametrize("seed", range(3))
def test_random_text_has_no_senses(seed):
    generator, words = random.Random(seed), [word for topic in TOPICS for word in topic]
    texts = [" ".join(generator.choices(words, k=20)) for _ in range(500)]
    documents = [si.Document(text, str(number)) for number, text in enumerate(texts)]
    found = si.induce(documents, words[:10], lang="und")
    assert [len(word.senses) for word in found.values()] == [1] * 10


def test_a_template_is_no_sense():
    before, after = prose(random.Random(1), 1), prose(random.Random(2), 1)
    copies = [si.Document(f"{before} {n} target {after} {n}", f"copy {n}") for n in range(200)]
    assert shares(corpus([600]) + copies) == [1]


def test_granularities_are_cuts_of_one_hierarchy(sample_index):
    cuts = [
        si.induce(sample_index, ["spring", "water", "year"], settings={"granularity": level})
        for level in ("fine", "normal", "coarse")
    ]
    for finer, coarser in pairwise(cuts):
        for name, word in finer.items():
            wholes = [set(sense.clusters) for sense in coarser[name].senses]
            assert all(any(set(s.clusters) <= whole for whole in wholes) for s in word.senses)
    fine, _, coarse = (sum(len(word.senses) for word in cut.values()) for cut in cuts)
    assert fine > coarse


def test_real_senses_are_stable_and_forced_ones_are_not():
    index = si.Index.build(corpus([200, 200]), lang="und")
    real = si.induce(index, "target", stability=True)["target"]
    forced = si.induce(index, "target", stability=True, senses=6)["target"]
    assert [sense.stability for sense in real.senses] == [1, 1]
    assert np.mean([sense.stability for sense in forced.senses]) < 0.75
    assert "stability 1.00" in repr(real)
    assert real.as_dict()["senses"][0]["stability"] == 1
