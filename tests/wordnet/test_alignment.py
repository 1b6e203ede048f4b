import math
import re
from collections import Counter, defaultdict

import numpy as np
import pytest

from senseinduce.io.reading import read_rows
from senseinduce.runtime.errors import SettingError
from senseinduce.wordnet import Aligner, Evidence, WordNet


def evidence(related, clues):
    return Evidence(related.split(), {w: 1 / rank for rank, w in enumerate(clues.split(), 1)})


# Model-written evidence. The values are the senses' keys less their lemma, or None for no match.
SENSES = {
    "bass": [
        ("trout perch pike catfish", "fish lake freshwater catch species", {"1:05:00", "1:13:01"}),
        ("guitar drum piano cello", "play guitar instrument string band", {"1:06:02"}),
    ],
    "crane": [
        ("heron stork egret goose", "bird nest marsh migrate species", {"1:05:00"}),
        ("hoist winch truck derrick", "lift load ton steel cargo", {"1:06:00"}),
    ],
    "bank": [
        ("lender company insurer firm", "loan money deposit credit financial", {"1:14:00"}),
        ("shore slope coast side", "river stream water flood erode", {"1:17:01"}),
    ],
    "mole": [
        ("shrew vole rat badger", "burrow tunnel fur earthworm mammal", {"1:05:00"}),
        ("spy agent informant traitor", "intelligence soviet agent secret espionage", {"1:18:00"}),
        ("gram litre kilogram joule", "substance molecule mass atom unit", {"1:23:00"}),
    ],
    "apple": [
        ("pear cherry peach plum", "fruit juice pie sweet orchard", {"1:13:00"}),
        ("microsoft ibm google intel", "iphone computer company software release", {None}),
    ],
}


@pytest.mark.parametrize("pos", ["n", ""])
@pytest.mark.parametrize("lemma", SENSES)
def test_homonyms_get_the_expected_synsets(wordnet, lemma, pos):
    found = Aligner(wordnet).align(lemma, pos, [evidence(r, c) for r, c, _ in SENSES[lemma]])
    for match, (_, _, expected) in zip(found.matches, SENSES[lemma], strict=True):
        assert (match and match.key.removeprefix(f"{lemma}%").removesuffix("::")) in expected
    listed = [match.key for match in (*found.matches, *found.unseen) if match]
    assert sorted(listed) == sorted(wordnet.senses(lemma, pos))


def test_senses_may_share_a_synset(wordnet):
    senses = [evidence("heron stork", "bird marsh"), evidence("", "bird neck wade")]
    assert {m.key for m in Aligner(wordnet).align("crane", "n", senses).matches} == {
        "crane%1:05:00::"
    }


def test_wordnets_order_and_counts_are_not_used(wordnet):
    blind = WordNet()
    blind._offsets = lambda entry, pos: wordnet._offsets(entry, pos)[::-1]
    blind.tag_counts = None
    for lemma, senses in SENSES.items():
        given = [evidence(related, clues) for related, clues, _ in senses]
        assert (
            Aligner(blind).align(lemma, "", given).matches
            == Aligner(wordnet).align(lemma, "", given).matches
        )


def test_vectors_match_clues_that_no_gloss_has(toy):
    def vectors(words):
        return np.array([[word in ("swims", "paddle"), word == "rest"] for word in words], float)

    senses = [evidence("", "paddle"), evidence("", "rest"), Evidence()]
    assert Aligner(WordNet(toy)).align("seal", "n", senses).matches == [None] * 3
    matches = Aligner(WordNet(toy), vectors).align("seal", "n", senses).matches
    assert matches == [("seal%1:05:10::", "it swims", 0.5), None, None]


def test_nothing_to_align(toy):
    wordnet = WordNet(toy)
    assert Aligner(wordnet).align("zebra", "", [Evidence()]) == ([None], [])
    assert [match.key for match in Aligner(wordnet).align("mouse", "", []).unseen] == [
        "mouse%1:05:00::"
    ]
    with pytest.raises(SettingError):
        Aligner(wordnet, threshold=2)


def test_semcors_gold_groups_find_their_own_keys(wordnet, shared):
    """The hardest case: no related words, no vectors, and only the groups' own few contexts."""
    words, documents = defaultdict(lambda: defaultdict(list)), Counter()
    for _, row in read_rows(shared / "data/tune/semcor.jsonl.zst"):
        context = set(re.findall("[a-z]+", row["text"].lower()))
        words[row["lemma"], row["pos"]][next(iter(row["senses"]))].append(context)
        documents.update(context)

    aligner, gains = Aligner(wordnet, threshold=0), []
    for (lemma, pos), groups in words.items():
        usages = sum(map(len, groups.values()))
        if len(groups) < 2 or usages < 20:
            continue
        senses = {}
        for key, contexts in groups.items():
            if len(contexts) >= 3:
                counts = Counter(word for context in contexts for word in context)
                clues = {w: n * math.log(15000 / documents[w]) ** 2 for w, n in counts.items()}
                senses[key] = Evidence((), clues, len(contexts) / usages)
        matches = aligner.align(lemma, pos, list(senses.values())).matches
        chance = 1 / len(wordnet.senses(lemma, pos))
        gains += [bool(m and m.key == key) - chance for m, key in zip(matches, senses, strict=True)]
    assert np.mean(gains) > 0.20
