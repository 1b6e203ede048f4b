import json

import pytest

import senseinduce as si

FISH = "We caught a bass and a trout in the lake with a rod and bait."
MUSIC = "She plays bass and guitar in a jazz band with a drummer."


@pytest.fixture(scope="module")
def smaller(sample_path):
    rows = [json.loads(line) for line in sample_path.read_text().splitlines()]
    return si.Index.build(si.Document(r["text"], str(n)) for n, r in enumerate(rows) if n % 4)


@pytest.fixture(scope="module")
def old(smaller):
    return si.induce(smaller, ["bass", "crane"], senses=2)


def sense_of(senses, text):
    return senses.tag(text)[0].sense


def test_ids_and_names_follow_the_meaning(old, sample_index):
    fish, music = sense_of(old, FISH), sense_of(old, MUSIC)
    # Merging and splitting again gives an id that a fresh induction would not.
    edited = si.edit(si.edit(old, "merge", music, fish), "split", music)
    edited = si.edit(edited, "rename", "bass#3", "fish")
    kept = si.induce(sample_index, ["bass", "crane"], senses=2, keep=edited)
    assert (sense_of(kept, FISH), sense_of(kept, MUSIC)) == ("bass#3", music)
    assert kept.tag(FISH)[0].label == "fish"
    assert fish in kept["bass"].retired
    assert kept["bass"].count > old["bass"].count


def test_merges_and_drops_are_carried_over_twice(old, sample_index):
    edited = si.edit(si.edit(old, "merge", "crane#2", "crane#1"), "drop", sense_of(old, FISH))
    for seed in (1, 2):
        edited = si.induce(sample_index, ["bass", "crane"], senses=2, seed=seed, keep=edited)
        assert [sense.id for sense in edited["crane"].senses] == ["crane#2"]
        assert (sense_of(edited, FISH), sense_of(edited, MUSIC)) == (None, sense_of(old, MUSIC))
        assert edited.provenance["edited"]
    assert len(si.edit(edited, "split", "crane#2")["crane"].senses) == 2


def test_a_sense_that_only_the_new_text_has_gets_a_new_id(old, sample_path):
    documents = [json.loads(line)["text"] for line in sample_path.read_text().splitlines()]
    no_fish = [d for d in documents if sense_of_any(old, d) != sense_of(old, FISH)]
    index = si.Index.build(si.Document(text, str(n)) for n, text in enumerate(no_fish))
    named = si.edit(si.induce(index, "bass", senses=1), "rename", "bass#1", "music")
    kept = si.induce(sample_path, "bass", senses=2, keep=named)
    assert (sense_of(kept, MUSIC), sense_of(kept, FISH)) == ("bass#1", "bass#2")


def sense_of_any(senses, text):
    found = [tag.sense for tag in senses.tag(text) if tag.lemma == "bass"]
    return max(found, key=found.count, default=None)


def test_labels_teach_again(old, smaller, sample_index):
    labels = [(si.Usage("bass", FISH), "fish"), (si.Usage("bass", MUSIC), "music")]
    taught = si.teach(old, labels, index=smaller, replace=True, learner="bayes")
    kept = si.induce(sample_index, ["bass"], keep=taught)
    for text in (FISH, MUSIC):
        [before], [after] = taught.tag(text), kept.tag(text)
        assert (after.sense, after.label) == (before.sense, before.label)
    assert kept["bass"].model.stored_scorer.kind == taught["bass"].model.stored_scorer.kind
