import json
import random

import pytest

import senseinduce as si

FISH = "We caught a bass and a trout in the lake with a rod and bait."
MUSIC = "She plays bass and guitar in a jazz band with a drummer."


@pytest.fixture(scope="module")
def three(sample_index):
    return si.induce(sample_index, ["bass"], senses=3)


def edited(senses, *edits, **options):
    for edit in edits:
        senses = si.edit(senses, *edit, **options)
    return senses


def by_id(senses):
    return {sense.id: sense for sense in senses["bass"].senses}


def written(senses):
    return {s.id: (s.definition, s.note, s.chosen, s.parent) for s in senses["bass"].senses}


ENTRY = [
    ("define", "bass#1", "the first", "sense"),
    ("note", "bass#2", "Two\nlines"),
    ("choose", "bass#1", 2, "Two [[basses]] and a bass."),
    ("nest", "bass#3", "bass#1"),
]


def test_an_entry_is_saved_shown_and_undone(three, tmp_path, run):
    three.save(folder := tmp_path / "senses")
    for edit in ENTRY:
        assert run("edit", folder, *edit).code == 0
    one, two, third = json.loads(run("show", folder, "--json").out)["words"][0]["senses"]
    assert (one["definition"], two["note"]) == ("the first sense", "Two\nlines")
    assert third["parent"] == "bass#1"
    picked, typed, rest = one["examples"][:3]
    assert [picked["text"], rest["text"]] == [
        by_id(three)["bass#1"].examples[n].text for n in (1, 0)
    ]
    assert (typed["text"][typed["start"] : typed["end"]], typed["chosen"]) == ("basses", True)
    shown = run("show", folder).out
    assert shown.index("the first sense") < shown.index("\n    bass#3") < shown.index("\n  bass#2")
    for _ in ENTRY:
        run("edit", folder, "undo")
    assert si.Inventory.open(folder)["bass"].senses == three["bass"].senses


def test_each_edit_has_its_opposite(three):
    opposites = [("define", "bass#1", ""), ("note", "bass#2", " "), ("unchoose", "bass#1", 1, 2)]
    assert written(edited(three, *ENTRY, *opposites, ("unnest", "bass#3"))) == written(three)


def test_a_hit_is_chosen_as_its_whole_sentence(three):
    text = 'It rained. "Was it a bass, then?" Nobody knew.'
    index = si.Index.build([si.Document(text, "a:b")])
    [hit] = si.search(index, "bass", three).rows()
    [line] = by_id(si.edit(three, "choose", "bass#1", hit["id"], index=index))["bass#1"].chosen
    assert (line.text, line.document, line.offset) == ('"Was it a bass, then?"', "a:b", 11)
    with pytest.raises(si.SettingError, match="no 'bass' at a:b:3"):
        si.edit(three, "choose", "bass#1", "a:b:3", index=index)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("define", "bass#1"), "define ID TEXT"),
        (("define", "bass#1", "caf\udce9"), "not in UTF-8"),
        (("choose", "bass#1", 99), "no example 99"),
        (("choose", "bass#1", "A trout."), "does not hold 'bass'"),
        (("unchoose", "bass#2", 1), "not a chosen example"),
        (("nest", "bass#1", "bass#3"), "Unnest it first"),
        (("nest", "bass#1", "bass#1"), "named twice"),
        (("unnest", "bass#1"), "not a subsense"),
    ],
)
def test_slips_are_named(three, edit, message):
    with pytest.raises(si.SettingError, match=message):
        edited(three, ENTRY[-1], edit)


def test_a_merge_loses_nothing_and_a_split_shares_the_examples_out(sample_index):
    two = si.induce(sample_index, ["bass"], senses=2)
    fish, music = (two.tag(text)[0].sense for text in (FISH, MUSIC))
    edits = [("define", fish, "a fish"), ("define", music, "a guitar")]
    edits += [("choose", fish, FISH), ("choose", music, MUSIC), ("merge", fish, music)]
    merged = edited(two, *edits)
    assert by_id(merged)[fish].definition == "a fish; a guitar"
    parts = by_id(si.edit(merged, "split", fish))
    assert {id: [line.text for line in s.chosen] for id, s in parts.items()} == {
        fish: [FISH],
        "bass#3": [MUSIC],
    }
    assert not parts["bass#3"].definition


def test_any_edits_leave_a_tree_of_all_the_senses(sample_index):
    start, rng = si.induce(sample_index, ["bass"], senses=5), random.Random(0)
    for _ in range(25):
        senses = start
        for action in ["nest"] * 5 + rng.choices(["merge", "drop", "split"], k=3):
            ids = rng.sample(sorted(by_id(senses)), 2 if action in ("nest", "merge") else 1)
            try:
                senses = si.edit(senses, action, *ids)
            except si.SettingError:
                continue
            assert sorted(s.id for s, _ in senses["bass"].in_order()) == sorted(by_id(senses))


def test_keep_and_teach_carry_the_entry(three, sample_index):
    old = edited(three, *ENTRY)
    kept = si.induce(sample_index, "bass", senses=3, seed=1, keep=old)
    taught = si.teach(old, [(si.Usage("bass", FISH), "bass#2")], index=sample_index)
    assert written(kept) == written(taught) == written(old)


def test_a_defined_sense_outlasts_a_corpus_that_lacks_it(sample_senses, sample_index):
    fish = sample_senses.tag(FISH)[0].sense
    old = si.edit(sample_senses, "define", fish, "a fish")
    rows = si.search(sample_index, "bass", old, sense=old.tag(MUSIC)[0].sense, threshold=0.9).rows()
    music = si.Index.build(si.Document(row["text"], row["id"]) for row in rows)
    kept = si.induce(music, "bass", senses=1, background=sample_index, keep=old)
    assert by_id(kept)[fish].definition == "a fish"
    assert [kept.tag(text)[0].sense == fish for text in (FISH, MUSIC)] == [True, False]
