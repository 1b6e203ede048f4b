import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import senseinduce as si
from senseinduce.methods import METHODS
from senseinduce.senses.sense import Match
from senseinduce.viz.export import write_graph
from senseinduce.viz.views import scene_of, views_of


@pytest.fixture(scope="module")
def three(sample_index):
    return si.induce(sample_index, ["bass"], senses=3)


@pytest.fixture
def saved(three, tmp_path):
    three.save(tmp_path / "senses")
    return tmp_path / "senses"


def ids(senses):
    return [sense.id for sense in senses["bass"].senses]


def tagged(senses, index):
    return [tag.sense for tag in senses.tag(index)]


def mapped(senses):
    word = senses["bass"]
    own = [replace(s, wordnet=Match(f"key-{s.id}", "a gloss", 0.5)) for s in word.senses]
    return senses.with_words([replace(word, senses=tuple(own), unseen=(Match("rare", "gloss"),))])


def test_a_merge_keeps_the_first_id_and_adds_the_shares(three, sample_index):
    one, two, third = three["bass"].senses
    merged = si.edit(si.edit(three, "rename", one.id, "mine"), "merge", third.id, one.id)
    [heir] = [sense for sense in merged["bass"].senses if sense.id == third.id]
    assert set(ids(merged)) == {two.id, third.id}
    assert heir.label == "mine"
    assert heir.share == pytest.approx(one.share + third.share)
    assert {one.clues[0], third.clues[0]} <= set(heir.clues)
    pairs = zip(tagged(three, sample_index), tagged(merged, sample_index), strict=True)
    assert {after for before, after in pairs if before in (one.id, third.id)} == {third.id}


def test_a_split_takes_a_merge_apart_under_a_new_id(three):
    again = si.edit(si.edit(three, "merge", "bass#1", "bass#3"), "split", "bass#1")
    assert ids(again) == ["bass#1", "bass#2", "bass#4"]
    for before, after in zip(three["bass"].senses, again["bass"].senses, strict=True):
        assert (after.clusters, after.clues, after.examples) == (
            before.clusters,
            before.clues,
            before.examples,
        )


def test_the_usages_of_a_dropped_sense_get_no_sense_and_the_others_stay(three, sample_index):
    before, after = three.tag(sample_index), si.edit(three, "drop", "bass#2").tag(sample_index)
    assert [tag.sense for tag in after] == [
        None if t.sense == "bass#2" else t.sense for t in before
    ]
    for old, new in zip(before, after, strict=True):
        assert not new.sense or new.confidence == pytest.approx(old.confidence, abs=2e-4)


@pytest.mark.parametrize("parts", [2, 12])
def test_a_split_with_text_has_clues_and_examples_for_each_part(three, sample_index, parts):
    split = si.edit(three, "split", "bass#1", parts, index=sample_index)
    assert set(ids(three)) < set(ids(split))
    assert len(ids(split)) > 1 + parts // 2
    assert all(sense.clues and sense.examples for sense in split["bass"].senses)
    check(split, sample_index, set())


def check(senses, index, retired):
    word = senses["bass"]
    own = set(ids(senses))
    assert len(own) == len(word.senses)
    assert not own & retired
    assert not own & word.retired.keys()

    shares = [sense.share for sense in word.senses]
    assert sum(shares) == pytest.approx(1)
    assert shares == sorted(shares, reverse=True)
    clusters = [c for group in (*(s.clusters for s in word.senses), *word.dropped) for c in group]
    assert len(clusters) == len(set(clusters))
    assert all(e.cluster in sense.clusters for sense in word.senses for e in sense.examples)

    tags = [tag for tag in senses.tag(index) if tag.sense]
    counts = Counter(tag.sense for tag in tags)
    assert {id for tag in tags for id in (tag.sense, *tag.scores)} <= own
    assert np.allclose([counts[s.id] / len(tags) for s in word.senses], shares, atol=0.08)
    keys = {sense.id: sense.wordnet and sense.wordnet.key for sense in word.senses}
    assert all(tag.wordnet == keys[tag.sense] for tag in tags)
    assert not set(keys.values()) & {synset.key for synset in word.unseen or ()}

    for view in views_of(word):
        drawn = {group.sense for group in scene_of(word, view).groups} - {None}
        assert drawn <= own
        assert view != "graph" or drawn == set(ids(senses)[:12])
    with tempfile.TemporaryDirectory() as folder:
        write_graph([word], file := Path(folder, "word.graphml"), ".graphml")
        nodes = nx.read_graphml(file).nodes(data=True)
    assert {node.get("sense") for _, node in nodes} <= {None, *own}


@pytest.mark.parametrize("method", [name for name in METHODS if name != "substitutes"])
def test_edits_in_any_order_stay_consistent_and_can_be_undone(method, sample_index, tmp_path):
    chance = random.Random(method)
    mapped(si.induce(sample_index, ["bass"], method=method)).save(tmp_path / "senses")
    states, ever, done = [si.Inventory.open(tmp_path / "senses")], set(), Counter()
    senses = states[0]
    keys = {
        synset.key
        for synset in (*senses["bass"].unseen, *(s.wordnet for s in senses["bass"].senses))
    }
    for step in range(12):
        ever |= set(ids(senses))
        some = chance.sample(ids(senses), len(ids(senses)))
        edits = [
            ("merge", *some[: chance.randint(2, 3)]),
            ("split", some[0]),
            ("split", ids(senses)[0], 3),
            ("rename", some[0], f"name {step}"),
            ("drop", some[0]),
            ("undo",),
        ]
        try:
            edited = si.edit(senses, *(edit := chance.choice(edits)))
        except si.SettingError:
            continue
        done[edit[0]] += 1
        edited.save(tmp_path / "senses")
        retired = ever - set(ids(senses))
        senses = si.Inventory.open(tmp_path / "senses")
        if edit == ("undo",):
            states.pop()
            retired -= set(ids(states[-1]))
            assert senses["bass"].as_dict() == states[-1]["bass"].as_dict()
        else:
            states.append(senses)
        check(senses, sample_index, retired)
        word = senses["bass"]
        matches = {s.key for s in (*(word.unseen or ()), *(s.wordnet for s in word.senses)) if s}
        assert matches == (keys if word.is_mapped else set())
    assert len(done) >= 2
    for _ in states[1:]:
        senses = si.edit(senses, "undo")
    assert senses["bass"].as_dict() == states[0]["bass"].as_dict()
    assert senses.tag(sample_index) == states[0].tag(sample_index)
    assert not senses.provenance["edited"]


def test_the_command_saves_logs_and_undoes(run, saved, sample_path):
    assert "a fish" in run("edit", saved, "rename", "bass#2", "a", "fish").out
    assert run("edit", saved, "drop", "bass#a fish").code == 0
    assert run("edit", saved, "log").out.splitlines()[1] == "2. drop bass#a fish [bass]"
    assert "carries your edits" in run("induce", sample_path, "bass", "-o", saved).err
    assert "Undone: drop" in run("edit", saved, "undo").err
    assert si.Inventory.open(saved)["bass"].senses[1].label == "a fish"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("merge bass#1", "merge ID ID"),
        ("merge bass#1 bass#1", "named twice"),
        ("merge bass#1 bass#9", "The senses of 'bass' are: bass#1"),
        ("drop carp#1", "not in this inventory"),
        ("drop bass#1 bass#2 bass#3", "Keep at least one"),
        ("split bass#1 1", "from 2 to 100"),
        ("split bass#1 90", "Add --index"),
        ("rename bass#1 bass#2", "like an id"),
        ("undo", "no edit to undo"),
        ("join bass#1", "drop ID"),
    ],
)
def test_a_mistake_is_one_message_and_changes_nothing(run, saved, edit, message):
    before = {path: path.read_bytes() for path in saved.iterdir()}
    result = run("edit", saved, *edit.split())
    assert (result.code, result.out) == (1, "")
    assert message in result.err
    assert {path: path.read_bytes() for path in saved.iterdir()} == before


def test_a_retired_id_is_explained(three):
    with pytest.raises(si.SettingError, match="retired: it was merged into bass#1"):
        si.edit(si.edit(three, "merge", "bass#1", "bass#3"), "drop", "bass#3")


def test_an_id_is_never_read_as_another_senses_name(three):
    renamed = si.edit(si.edit(three, "rename", "bass#1", "3"), "rename", "bass#2", "C# note")
    dropped = si.edit(renamed, "drop", "bass#3")
    assert ids(dropped) == ["bass#1", "bass#2"]
    assert ids(si.edit(renamed, "drop", "bass#C# note")) == ["bass#1", "bass#3"]
    with pytest.raises(si.SettingError, match="retired"):
        si.edit(dropped, "drop", "bass#3")


def test_an_id_must_say_which_part_of_speech(three):
    word = three["bass"]
    both = [replace(word, target=replace(word.target, pos=pos)) for pos in "nv"]
    senses = si.Inventory.of(both, three.language, {}, three.origin(word).space)
    with pytest.raises(si.SettingError, match=r"bass\.n or bass\.v"):
        si.edit(senses, "drop", "bass#1")


def keys(senses):
    return [sense.wordnet and sense.wordnet.key for sense in senses["bass"].senses]


def test_undo_leaves_a_mapping_that_came_after_the_edit(three):
    undone = si.edit(mapped(si.edit(three, "rename", "bass#1", "mine")), "undo")
    assert keys(undone) == keys(mapped(three)) and undone["bass"].is_mapped
    assert undone["bass"].senses[0].label != "mine"
    with si.listening((notes := []).append):
        unmerged = si.edit(mapped(si.edit(three, "merge", "bass#1", "bass#2")), "undo")
    assert not unmerged["bass"].is_mapped and "Run `map` again" in notes[0]


def test_a_merged_sense_splits_into_parts_with_their_own_mappings(three):
    merged = si.edit(mapped(three), "merge", "bass#1", "bass#2")
    assert keys(si.edit(merged, "split", "bass#1")) == keys(mapped(three))


@pytest.mark.parametrize("parts", [2, 12])
def test_new_parts_do_not_take_the_wholes_mapping(three, sample_index, parts):
    with si.listening((notes := []).append):
        split = si.edit(mapped(three), "split", "bass#1", parts, index=sample_index)
    assert not any(keys(split)) and not split["bass"].is_mapped
    assert any("Run `map` again" in each for each in notes)
    assert keys(si.edit(split, "undo")) == keys(mapped(three))


def test_keep_carries_a_mapping_unless_a_sense_is_new(three, sample_index):
    kept = si.induce(sample_index, "bass", senses=3, keep=mapped(three))
    assert keys(kept) == keys(mapped(three)) and kept["bass"].is_mapped
    more = si.induce(sample_index, "bass", senses=4, keep=mapped(three))
    assert keys(more) == [None] * 4 and not more["bass"].is_mapped
