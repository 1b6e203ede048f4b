"""What every method that needs no pretrained model must do."""

import json
import shutil
from dataclasses import fields

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus import index as indexing
from senseinduce.io.reading import read_documents
from senseinduce.methods import METHODS, get_method
from senseinduce.workflows.compare import COMPARED

pytestmark = pytest.mark.parametrize("method", COMPARED)

FISH = "The angler caught a bass in the lake with a lure."
MUSIC = "She played bass in a jazz band with drums and guitar."
BARE = {
    "no content word": [f"The bank of the {n}." for n in range(12)],
    "no two words together": [f"Bank {letter * 5}." for letter in "bcdfghjklmnp"] * 2,
    "one context, but for a number": [f"It is a steep river bank {n}." for n in range(50)],
    "the word over and over": ["the bank " * n for n in range(1, 13)],
}


def documents(texts):
    return [si.Document(text, str(number)) for number, text in enumerate(texts)]


def presets(method):
    return ["default", "paper"] if METHODS[method].paper else ["default"]


def test_senses_come_with_their_evidence(method, sample_index):
    for preset in presets(method):
        word = si.induce(sample_index, "bass", method=method, preset=preset)["bass"]
        shares = [sense.share for sense in word.senses]
        assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1)
        assert [sense.id for sense in word.senses] == [f"bass#{n + 1}" for n in range(len(shares))]
        clusters = [cluster for sense in word.senses for cluster in sense.clusters]
        assert len(clusters) == len(set(clusters))
        for sense in word.senses:
            assert sense.label and sense.examples and "bass" not in sense.clues + sense.related
            assert all(e.text[e.start : e.end].lower().startswith("bass") for e in sense.examples)


def test_the_fish_is_told_from_the_music(method, sample_index):
    senses = si.induce(sample_index, "bass", method=method)
    fish, music = senses.tag([FISH, MUSIC])
    assert None not in (fish.sense, music.sense) and fish.sense != music.sense
    assert 2 <= len(senses["bass"].senses) <= 10
    for tag in fish, music:
        assert 0 < tag.confidence <= 1 and max(tag.scores, key=tag.scores.get) == tag.sense
    assert {"angler", "catch", "lake", "lure"} & set(fish.clues)
    assert senses.tag("Qzx bass vvq.")[0].sense is None


@pytest.mark.parametrize("wanted", [1, 2, 3])
def test_the_number_of_senses_can_be_given(method, sample_index, wanted):
    word = si.induce(sample_index, "mole", method=method, senses=wanted)["mole"]
    assert len(word.senses) == wanted


def test_saved_senses_are_shown_and_tag_without_the_index(method, sample_index, run, tmp_path):
    index, saved = shutil.copytree(sample_index.store.path, tmp_path / "index"), tmp_path / "senses"
    induced = run("induce", index, "bass", "--method", method, "-o", saved)
    shutil.rmtree(index)
    assert induced.code == 0 and run("show", saved).out == induced.out
    fresh = si.induce(sample_index, "bass", method=method)
    shown = json.loads(run("show", saved, "--json").out)
    assert shown["method"] == method and shown["words"] == fresh.as_dict()["words"]
    assert si.Inventory.open(saved)["bass"].structure == fresh["bass"].structure
    tags = map(json.loads, run("tag", saved, "-", stdin=f"{FISH}\n{MUSIC}\n").out.splitlines())
    for tag, expected in zip(tags, fresh.tag([FISH, MUSIC]), strict=True):
        assert (tag["sense"], tag["clues"]) == (expected.sense, expected.clues)
        assert tag["scores"] == pytest.approx(expected.scores, abs=1e-4)


def test_cluster_answers_every_usage_in_order(method, sample_index, sample_path, run, tmp_path):
    texts = [text for each in read_documents([sample_path]) for text in each.text.split("\n\n")]
    texts = [FISH, MUSIC, *(text for text in texts if " bass " in text)]
    rows = [{"id": f"u{n}", "lemma": "bass", "text": text} for n, text in enumerate(texts)]
    rows += [{"id": "alone", "lemma": "mole", "text": "A mole dug under the lawn."}]
    table, out = tmp_path / "usages.jsonl", tmp_path / "tags.jsonl"
    table.write_text("".join(json.dumps(row) + "\n" for row in rows))
    for background in [], ["--background", sample_index.store.path]:
        assert run("cluster", table, "-o", out, "--method", method, *background).code == 0
        tags = [json.loads(line) for line in out.read_text().splitlines()]
        assert [tag["id"] for tag in tags] == [row["id"] for row in rows]
        assert np.mean([tag["sense"] is not None for tag in tags]) > 0.9
    assert tags[0]["sense"] != tags[1]["sense"]


@pytest.fixture(scope="module")
def shuffled_index(sample_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing, "SHARD_CHARACTERS", 40_000)
        index = si.Index.build(list(read_documents([sample_path]))[::-1])
    assert len(index.shards) > 2
    return index


def test_labels_do_not_depend_on_cores_shards_or_order(
    method, sample_index, shuffled_index, monkeypatch
):
    def labels(index, cores):
        monkeypatch.setenv("SENSEINDUCE_CORES", cores)
        senses = si.induce(index, ["crane", "mole"], method=method, seed=3)
        return [tag.sense for tag in senses.tag(sample_index)]

    assert labels(sample_index, "1") == labels(shuffled_index, "3")


@pytest.mark.parametrize("case", BARE)
def test_bare_contexts_get_a_plain_answer(method, case):
    index = si.Index.build(documents(BARE[case]))
    for preset in presets(method):
        senses = si.induce(index, "bank", method=method, preset=preset)
        assert len(senses["bank"].senses) == 1 or senses["bank"].notes
        assert len(senses.tag([si.Usage("bank", "A steep river bank.")])) == 1


def test_a_rare_word_has_too_little_evidence(method):
    word = si.induce(documents([FISH, MUSIC]), "bass", method=method)["bass"]
    assert not word.senses and "too little evidence" in word.notes[0]


def test_every_setting_works_at_its_limits(method, sample_index):
    for each in fields(METHODS[method]):
        low, high, choices = (each.metadata[limit] for limit in ("low", "high", "choices"))
        if each.name == "encoder":  # test_encoders.py tries each
            continue
        values = [not each.default] if isinstance(each.default, bool) else choices
        for value in values or (low, 10**6 if high is None else high):
            settings = {each.name: str(value)}
            word = si.induce(sample_index, "crane", method=method, settings=settings)["crane"]
            assert word.senses or word.notes, settings


def test_a_setting_out_of_range_is_named_with_its_range(method, sample_path, run):
    for each in fields(METHODS[method]):
        low, high = each.metadata["low"], each.metadata["high"]
        beyond = [limit + step for limit, step in [(low, -1), (high, 1)] if limit is not None]
        for value in ["nan", "inf", "plenty", *beyond]:
            with pytest.raises(si.SettingError, match=f"{each.name} .* it must be"):
                get_method(method, {each.name: value})
    refused = run("induce", sample_path, "bass", "--method", method, "--set", "sample=0")
    assert refused.code == 1 and refused.err.count("\n") == 1 and "sample" in refused.err


def test_the_help_explains_every_setting(method, run):
    section = run("induce", "--help").out.partition(f"Settings of {method} ")[2]
    section = " ".join(section.partition("Settings of ")[0].split())
    for each in fields(METHODS[method]):
        assert f"{each.name}=" in section and each.metadata["meaning"].split()[0] in section
