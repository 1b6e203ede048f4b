"""The method on a real small model, which the first run downloads."""

import json
import subprocess
import sys

import pytest

import senseinduce as si
from senseinduce.io.reading import read_documents
from senseinduce.methods import get_method
from senseinduce.models.language_model import hub as hub
from senseinduce.models.language_model.reader import LanguageModel

FISH = "The angler caught a bass in the lake with a lure."
MUSIC = "She played bass in a jazz band with drums and guitar."


@pytest.fixture(scope="module")
def induce(small_model, sample_index):
    def induce(words="bass", source=sample_index, senses=None, **settings):
        settings = {"model": small_model, **settings}
        return si.induce(source, words, method="substitutes", senses=senses, settings=settings)

    return induce


@pytest.fixture(scope="module")
def senses(induce):
    return induce()


def documents(texts):
    return [si.Document(text, str(number)) for number, text in enumerate(texts)]


def test_senses_are_found_and_named_by_their_substitutes(senses):
    fish, music = senses.tag([FISH, MUSIC])
    by_id = {sense.id: sense for sense in senses["bass"].senses}
    assert {"trout", "salmon", "perch"} & set(by_id[fish.sense].related[:5])
    assert {"guitar", "drum", "piano"} & set(by_id[music.sense].related[:5])
    assert fish.sense != music.sense and len(by_id) <= 4
    for sense in by_id.values():
        assert sense.label.rpartition(": ")[2].split(", ")[0] in sense.related
        assert "bass" not in sense.related
    assert {"angler", "catch", "lake", "lure"} & set(fish.clues)
    assert {"play", "jazz", "band", "drum", "guitar"} & set(music.clues)


def test_edits_leave_senses_named_by_their_substitutes(induce, sample_index):
    senses = induce(senses=3)
    first, second, third = senses["bass"].senses
    merged = si.edit(senses, "merge", first.id, third.id)["bass"]
    assert {sense.label for sense in merged.senses} == {first.label, second.label}
    split = si.edit(senses, "split", first.id, index=sample_index)["bass"]
    assert {second.label, third.label} < {sense.label for sense in split.senses}


def test_teaching_keeps_the_names_of_senses_that_survive(senses, sample_index):
    def names(inventory):
        return {sense.id: (sense.label, sense.related) for sense in inventory["bass"].senses}

    labels = [(si.Usage("bass", text), senses.tag(text)[0].sense) for text in (FISH, MUSIC)]
    assert names(si.teach(senses, labels, index=sample_index)) == names(senses)
    fish, music = (id for _, id in labels)
    lines = [line for sense in senses["bass"].senses for line in sense.examples]
    usages = [si.Usage("bass", line.text, start=line.start, end=line.end) for line in lines]
    swap = {fish: music, music: fish}
    swapped = [(u, swap[tag.sense]) for u in usages if (tag := senses.tag([u])[0]).sense in swap]
    assert names(si.teach(senses, swapped, index=sample_index))[fish] != names(senses)[fish]


def test_suggesting_and_teaching_read_nothing_new(small_model, sample_index, monkeypatch):
    monkeypatch.setattr("senseinduce.editing.teaching.sampling._FEWEST_READ", 0)
    settings = {"model": small_model, "sample": 30}
    senses = si.induce(sample_index, "mole", method="substitutes", settings=settings, seed=3)
    read = [0]
    with si.listening(None, lambda step, done, total: step == "Reading" and read.append(total)):
        rows = si.suggest(senses, index=sample_index, count=2)
        taught = si.teach(senses, rows, index=sample_index)
    assert max(read) <= len(rows)
    assert list(taught["mole"].usages.firsts) == list(senses["mole"].usages.firsts)


def test_the_word_is_no_clue_to_itself(senses):
    tags = senses.tag("A bass, a bass and a bass guitar.")
    assert [tag.clues for tag in tags] == [["guitar"]] * 3


def test_a_word_alone_gets_no_sense(senses):
    assert senses.tag("Bass.")[0].sense is None


def test_granularities_go_from_few_senses_to_many(induce):
    levels = "coarse", "normal", "fine"
    coarse, normal, fine = (induce(granularity=level)["bass"].senses for level in levels)
    assert len(coarse) <= len(normal) < len(fine)
    for parts, wholes in (normal, coarse), (fine, normal):
        assert all(any(set(p.clusters) <= set(w.clusters) for w in wholes) for p in parts)


@pytest.mark.parametrize("wanted", [1, 2, 5])
def test_the_number_of_senses_can_be_given(induce, wanted):
    assert len(induce(senses=wanted)["bass"].senses) == wanted


def test_a_word_with_one_sense_gets_one(default_model, sample_index, sample_path):
    senses = si.induce(sample_index, "bass", method="substitutes")
    [fish] = senses.tag(FISH)
    tags = senses.tag(sample_index)
    musical = {tag.document for tag in tags if tag.sense != fish.sense}
    fishing = [each for each in read_documents([sample_path]) if each.id not in musical]
    word = si.induce(fishing, "bass", method="substitutes")["bass"]
    assert word.count > 20 and len(word.senses) == 1


@pytest.mark.parametrize("distill", [False, True])
def test_bare_contexts_get_a_plain_answer(induce, distill):
    texts = [f"The bank of the {n}." for n in range(12)] + ["the bank " * n for n in range(1, 4)]
    word = induce("bank", documents(texts), distill=distill)["bank"]
    assert word.senses or word.notes


def test_saved_senses_are_tagged_drawn_and_shown(small_model, sample_index, senses, run, tmp_path):
    saved, method = tmp_path / "senses", ["--method", "substitutes", "--model", small_model]
    induced = run("induce", sample_index.store.path, "bass", *method, "-o", saved)
    assert induced.code == 0 and run("show", saved).out == induced.out
    tags = map(json.loads, run("tag", saved, "-", stdin=f"{FISH}\n{MUSIC}\n").out.splitlines())
    for tag, expected in zip(tags, senses.tag([FISH, MUSIC]), strict=True):
        assert (tag["sense"], tag["clues"]) == (expected.sense, expected.clues)
    assert run("viz", saved, "-o", tmp_path / "page.html").code == 0
    assert senses["bass"].senses[0].related[0] in (tmp_path / "page.html").read_text()


def test_cluster_answers_a_lone_usage_and_a_phrase(small_model):
    usages = [si.Usage("bass", FISH), *(si.Usage("hot dog", f"{x} a hot dog.") for x in "AB")]
    tags = si.cluster(usages, method="substitutes", settings={"model": small_model}).tags
    assert [tag.sense for tag in tags] == ["bass#1", "hot dog#1", "hot dog#1"]


def test_distilled_senses_tag_without_torch(induce, senses, tmp_path):
    induce(distill=True).save(tmp_path / "senses")
    script = (
        "import sys, senseinduce as si; "
        "print([tag.label for tag in si.Inventory.open(sys.argv[1]).tag(sys.argv[2:])]); "
        "assert 'torch' not in sys.modules"
    )
    command = [sys.executable, "-c", script, tmp_path / "senses", FISH, MUSIC]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.strip() == str([tag.label for tag in senses.tag([FISH, MUSIC])])


def test_other_weights_are_refused(induce, small_model, monkeypatch):
    senses = induce(cascade=False)
    monkeypatch.setattr(LanguageModel.of(small_model, "auto"), "fingerprint", "other")
    with pytest.raises(si.StoreError, match="have changed"):
        senses.tag(FISH)


def test_the_language_chooses_the_model():
    names = [get_method("substitutes").model_name(si.Language.of(lang)) for lang in ("en", "de")]
    assert names == ["google-bert/bert-base-uncased", "FacebookAI/xlm-roberta-base"]


def test_another_architecture_says_how_to_install_its_extra(
    sample_path, small_model, run, monkeypatch, tmp_path
):
    for file in hub.model_folder(small_model).iterdir():
        if file.name != "config.json":
            (tmp_path / file.name).symlink_to(file)
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "modernbert"}))
    monkeypatch.setattr(hub, "find_spec", lambda name: None)
    refused = run("induce", sample_path, "bass", "--method", "substitutes", "--model", tmp_path)
    assert refused.code == 1 and "pip install 'senseinduce[neural]'" in refused.err


def test_the_help_does_not_import_torch():
    script = "import sys, senseinduce.methods.substitutes; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
