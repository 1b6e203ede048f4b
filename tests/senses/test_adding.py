"""Saving into an inventory adds to it, or is refused."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import senseinduce as si
from senseinduce.editing.history import edit_log
from senseinduce.senses.sense import Match

METHOD = "--method", "usage-graph"
TEXTS = [
    "We caught a bass in the lake.",
    "She plays bass in a band.",
    "A flock of cranes flew over the marsh.",
    "The mole dug up the lawn.",
]
RELEASED = Path(__file__).parents[1] / "releases" / "0.1.0"


def mapped(word):
    senses = tuple(replace(sense, wordnet=Match(sense.id, "gloss")) for sense in word.senses)
    return replace(word, senses=senses, unseen=())


@pytest.fixture
def path(sample_senses, tmp_path):
    sample_senses.with_words(map(mapped, sample_senses.values())).save(tmp_path / "senses")
    return tmp_path / "senses"


@pytest.fixture
def induce(run, sample_index, path):
    return lambda *more: run("induce", sample_index.store.path, *METHOD, "-o", path, *more)


@pytest.fixture(scope="module")
def smaller(sample_path):
    rows = map(json.loads, sample_path.read_text().splitlines())
    return si.Index.build(si.Document(row["text"], str(n)) for n, row in enumerate(rows) if n % 4)


def rename(path, id, name, output=None):
    si.edit(path, "rename", id, name).save(output or path)


def labels(path):
    return {sense.label for word in si.Inventory.open(path).values() for sense in word.senses}


def test_a_word_is_added_and_the_others_stay_whole(induce, path):
    rename(path, "bass#1", "mine")
    before = si.Inventory.open(path)
    for _ in range(2):
        assert induce("bank").code == 0
        after = si.Inventory.open(path)
        assert list(after) == ["bass", "crane", "mole", "bank"]
        assert after.as_dict(list(before)) == before.as_dict()
    assert si.edit(after, "undo")["bass"].senses[0].label != "mine"
    assert induce("bank", "--replace").code == 0
    assert list(si.Inventory.open(path)) == ["bank"]


@pytest.mark.parametrize("method", ["usage-graph", "hyperlex"])
def test_each_word_keeps_its_own_space_and_provenance(path, smaller, method, sample_senses):
    before = si.Inventory.open(path).tag(TEXTS)
    new = si.induce(smaller, "bank", method=method, seed=3)
    new.save(path)
    both, text = si.Inventory.open(path), "The bank raised its interest rate."
    assert (both.tag(TEXTS), both.tag(text)) == (before, new.tag(text))
    shown = both.as_dict()
    assert not {"seed", "corpus"} & shown.keys()
    for word, source in zip(shown["words"], [sample_senses] * 3 + [new], strict=True):
        assert word["provenance"] == json.loads(json.dumps(source.provenance))
    assert both.as_dict(["bank"])["seed"] == 3
    assert {finding.word.name for finding in si.discover(both)} >= {"bass", "crane"}


def test_words_are_added_to_what_a_release_stored(tmp_path):
    path = shutil.copytree(RELEASED / "inventories" / "edited", tmp_path / "senses")
    before = si.Inventory.open(path)
    index = shutil.copytree(RELEASED / "index", tmp_path / "index")
    si.induce(index, "water", method="usage-graph").save(path)
    after = si.Inventory.open(path)
    assert list(after) == [*before, "water"]
    assert (after.tag(TEXTS), edit_log(after)) == (before.tag(TEXTS), edit_log(before))


def test_a_mapping_stays_if_the_senses_do_and_is_not_lost_in_silence(induce, path):
    assert "WordNet" not in induce("bass").err
    assert si.Inventory.open(path)["bass"].senses[0].wordnet.key == "bass#1"
    assert "mapping does not fit the new senses of bass" in induce("bass", "--senses", 1).err
    assert [word.is_mapped for word in si.Inventory.open(path).values()] == [False, True, True]


@pytest.mark.parametrize("words", [["bass"], ["basses"], ["--all"]])
def test_edits_are_not_lost(induce, path, words):
    rename(path, "bass#1", "mine")
    result = induce(*words)
    assert result.code == 1 and "your edits of bass" in result.err
    assert "--keep" in result.err and "--replace" in result.err
    assert "mine" in labels(path)


def test_keep_renews_one_edited_word_and_leaves_another(induce, path):
    rename(path, "crane#1", "first")
    rename(path, "bass#1", "second")
    for _ in range(2):
        assert induce("bass", "--keep", path, "--seed", 1).code == 0
        assert labels(path) >= {"first", "second"}
    assert "your edits of bass" in induce("bass").err
    si.edit(path, "undo").save(path)
    assert labels(path) & {"first", "second"} == {"second"}


def test_keeping_some_words_does_not_license_losing_others(path, sample_index):
    rename(path, "bass#1", "mine")
    some = si.Inventory.open(path).only(["crane"])
    with pytest.raises(si.StoreError, match="edits of bass"):
        si.induce(sample_index, ["bass", "crane"], method="usage-graph", keep=some).save(path)


def test_edits_are_undone_in_their_order_across_saves(path):
    names = ["bass#1", "crane#1", "bass#2"]
    for id in names:
        rename(path, id, f"was {id}")
    assert [entry["edit"].split()[1] for entry in edit_log(si.Inventory.open(path))] == names


def test_a_copy_may_be_written_again_and_back_but_not_over_other_edits(path, tmp_path, run):
    copy = tmp_path / "copy"
    for _ in range(2):
        rename(path, "bass#1", "first", copy)
    with pytest.raises(si.StoreError, match="edits of bass"):
        rename(path, "bass#1", "other", copy)
    rename(copy, "bass#2", "second", path)
    rename(path, "bass#1", "third", copy)
    assert labels(copy) >= {"second", "third"}
    (sheet := tmp_path / "labels.csv").write_text(f"lemma,text,sense\nbass,{TEXTS[0]},1\n")
    refused = run("teach", path, sheet, "-o", copy)
    assert "edits of bass" in refused.err and "--replace" not in refused.err


def test_changes_to_different_words_meet_and_to_one_word_are_refused(path):
    first, second, third = (si.Inventory.open(path) for _ in range(3))
    rename(first, "bass#1", "first", path)
    for _ in range(2):
        rename(second, "mole#1", "second", path)
    with pytest.raises(si.StoreError, match="Another command has changed bass"):
        rename(third, "bass#2", "third", path)
    assert labels(path) >= {"first", "second"}
    assert [entry["words"] for entry in edit_log(si.Inventory.open(path))] == [["bass"], ["mole"]]


def test_writers_at_once_lose_nothing(sample_senses, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: sample_senses.only([name]).save(tmp_path / "s"), sample_senses))
    assert set(si.Inventory.open(tmp_path / "s")) == set(sample_senses)


def test_senses_are_not_renewed_by_none(path):
    si.induce([si.Document(TEXTS[0], "a")], "bass", method="usage-graph").save(path)
    assert si.Inventory.open(path)["bass"].senses


@pytest.mark.parametrize(
    "settings",
    [{"lang": "und"}, {"keep_case": True}, {"lemmas": {"lake": "pond"}}, {"stop_words": ["a"]}],
)
def test_other_language_settings_are_refused(path, settings):
    text = [si.Document("the bank", "a")]
    other = si.induce(text, "bank", method="usage-graph", lang=si.Language.of(**settings))
    with pytest.raises(
        si.StoreError, match=f"bass, crane, mole, made with another {min(settings)}"
    ):
        other.save(path)


def test_an_annotated_corpus_may_grow_between_two_words(tmp_path):
    def sentence(form, lemma):
        (file := tmp_path / f"{form}.conllu").write_text(f"1\t{form}\t{lemma}\tNOUN" + "\t_" * 6)
        return file

    index = si.Index.build([sentence("zorks", "zork"), sentence("blims", "blim")])
    si.induce(index, "zork", method="usage-graph").save(path := tmp_path / "senses")
    grown = index.append(sentence("quuxen", "quux"))
    si.induce(grown, "blim", method="usage-graph").save(path)
    assert list(si.Inventory.open(path)) == ["zork", "blim"]
    with pytest.raises(si.StoreError, match="another lemmas"):  # its form would not be found
        si.induce(grown, "quux", method="usage-graph").save(path)


def test_whole_vocabularies_and_tables_add_too(induce, path, sample_index, run, tmp_path):
    found = si.discover(sample_index, limit=2, save=path, method="usage-graph")
    assert len(found) <= 2
    (table := tmp_path / "usages.csv").write_text("lemma,text\nseal,The seal swam.\n")
    assert run("cluster", table, *METHOD, "--save", path).code == 0
    assert set(si.Inventory.open(path)) > {"bass", "crane", "mole", "seal"}
    assert induce("--all", "--limit", 1, "--replace").code == 0
    assert len(si.Inventory.open(path)) == 1


def test_a_damaged_inventory_is_replaced_only_when_asked(induce, path):
    next(path.glob("space-*")).unlink()
    assert "--replace" in induce("bank").err
    assert induce("bank", "--replace").code == 0
