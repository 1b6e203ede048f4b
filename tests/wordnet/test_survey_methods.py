"""Worked examples of the iterative approach, recursive filtering, compounds and the vote."""

import numpy as np
import pytest

import senseinduce as si
from senseinduce.disambiguation.base import Weights
from senseinduce.disambiguation.filtering import filtered
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.reader import Reader


@pytest.fixture
def tag(wordnet):
    def run(text, **options):
        tags = si.wsd(si.Document(text, "d"), wordnet=wordnet, backoff=False, **options)
        return {tag.lemma: tag for tag in tags}

    return run


def test_a_settled_word_settles_others(tag):
    # Only the bird is a wading bird. The name is settled by its capital, and the table by nothing.
    tags = tag("wading_bird#n crane#n table#n Turkey#n", method="iterative")
    assert (tags["crane"].sense, tags["crane"].clues) == ("crane%1:05:00::", ["wading bird"])
    assert tags["turkey"].sense == "turkey%1:15:00::"
    assert tags["table"].sense is None
    # An auto is the synset of one car.
    assert tag("auto#n car#n", method="iterative")["car"].sense == "car%1:06:00::"


def test_a_dropped_sense_supports_no_other(network):
    text = Reader(Lexicon.of(network)).read([si.Document("crane mole", "")])
    cranes, moles = np.split(text.senses, text.bounds[1:2])
    # The first crane leads, but only through a mole that the second mole outscores by far.
    related = {(cranes[0], moles[0]): 3, (cranes[1], moles[1]): 2}
    elsewhere = {moles[1]: 50}

    def relate(rest):
        scores = dict.fromkeys(rest.senses, 0.0)
        for pair, strength in related.items():
            if set(pair) <= scores.keys():
                scores |= {sense: scores[sense] + strength for sense in pair}
        return Weights(np.array([scores[s] + elsewhere.get(s, 0) for s in rest.senses]))

    assert relate(text).weights[:2].tolist() == [3, 2]
    assert filtered(relate, text).weights[:2].tolist() == [0, 2]


def test_substitutes_choose_the_senses_of_a_compound(tag):
    compounds = ["slope erosion", "factory worker", "flora species", "school year", "car door"]
    texts = [f"We saw the {each} in {n}." for n in range(60) for each in compounds]
    options = {"method": "compounds", "index": si.Index.build([si.Document(t, t) for t in texts])}
    tags = tag("The plant species and the bank, erosion.", **options)
    assert (tags["plant"].sense, tags["plant"].clues) == ("plant%1:03:00::", ["species"])
    assert tags["bank"].sense is None  # a comma parts it from the next noun
    assert tag("A plant door.", **options)["plant"].sense == "plant%1:06:01::"


def test_a_vote_adds_the_shares_of_its_methods(tag):
    text = "The bank#n accepts#v deposits#n and lends#v money#n"
    methods = ["simplified-lesk", "first-sense"]
    one, other = (tag(text, method=method)["bank"] for method in methods)
    both = tag(text, method=methods, window=41)["bank"]
    for key in one.scores.keys() & other.scores.keys():
        assert both.scores[key] == pytest.approx(
            (one.scores[key] + other.scores[key]) / 2, abs=2e-4
        )
    assert (both.sense, both.clues) == (one.sense, one.clues)
    assert both == tag(text, method="simplified-lesk, first-sense")["bank"]
    with pytest.raises(si.SettingError, match="compounds learns from a corpus"):
        tag(text, method="lesk,compounds")
