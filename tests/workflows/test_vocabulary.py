import json
import os
import subprocess
import sys

import pytest

import senseinduce as si
from senseinduce.methods import METHODS
from senseinduce.methods import inducer as vocabulary


def words_of(inventory):
    return inventory.as_dict()["words"]


@pytest.fixture(scope="module")
def whole(sample_index, tmp_path_factory):
    return si.induce_all(sample_index, tmp_path_factory.mktemp("all") / "senses", limit=70)


def test_it_takes_the_commonest_content_words(whole):
    counts = [whole[name].count for name in whole]
    assert len(whole) == 70 and counts == sorted(counts, reverse=True)
    assert {"bass", "crane", "mole"} <= set(whole)
    assert not {"the", "be", "of"} & set(whole)


def test_it_finds_the_senses_that_naming_the_word_finds(whole, sample_senses):
    for name, word in sample_senses.items():
        for ours, theirs in zip(whole[name].senses, word.senses, strict=True):
            assert ours.clusters == theirs.clusters
            assert ours.share == pytest.approx(theirs.share, abs=0.03)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "substitutes"])
def test_every_count_based_method_does_it(run, sample_index, tmp_path, method):
    index, path = sample_index.store.path, tmp_path / "senses"
    assert run("induce", index, "--all", "--limit", 3, "-m", method, "-o", path).code == 0
    senses = si.Inventory.open(path)
    assert (len(senses), senses.provenance["method"]) == (3, method)
    assert any(tag.sense for tag in senses.tag(sample_index))
    assert all(0 <= finding.evidence.score <= 1 for finding in si.discover(senses))
    assert [file.name for file in tmp_path.iterdir()] == ["senses"]


def test_it_resumes_and_leaves_the_earlier_output_whole(
    whole, sample_index, sample_senses, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("SENSEINDUCE_CORES", "1")
    path, induce_batch, done = tmp_path / "senses", vocabulary._induce_batch, []
    sample_senses.save(path)

    def counting(inducer, where, targets):
        done.append(targets[0].name)
        if len(done) == 4:
            raise KeyboardInterrupt
        return induce_batch(inducer, where, targets)

    monkeypatch.setattr(vocabulary, "_induce_batch", counting)
    with pytest.raises(KeyboardInterrupt):
        si.induce_all(sample_index, path, limit=70)
    assert words_of(si.Inventory.open(path)) == words_of(sample_senses)

    damaged = next((tmp_path / "senses.unfinished").glob("*.arrays"))
    damaged.write_bytes(damaged.read_bytes()[:-100])
    before = len(done)
    assert words_of(si.induce_all(sample_index, path, limit=70)) == words_of(whole)
    assert len(done) - before == 3
    assert "Resuming: 32 of 70 words" in caplog.text
    assert not (tmp_path / "senses.unfinished").exists()


def test_other_options_never_resume_from_old_work(sample_index, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(si.Inventory, "save", lambda *arguments, **options: 1 / 0)
        si.induce_all(sample_index, tmp_path / "senses", limit=3, senses=3)
    again = si.induce_all(sample_index, tmp_path / "senses", limit=3, senses=1)
    assert [len(word.senses) for word in again.values()] == [1, 1, 1]


def test_processes_give_the_same_in_a_script_with_no_main_guard(whole, sample_index, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, senseinduce as si\n"
        "print('started')\n"
        "si.induce_all(sys.argv[1], sys.argv[2], limit=70)\n"
    )
    command = [sys.executable, script, sample_index.store.path, tmp_path / "senses"]
    environment = os.environ | {"SENSEINDUCE_CORES": "2"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\n", "")
    assert words_of(si.Inventory.open(tmp_path / "senses")) == words_of(whole)


def test_it_keeps_to_a_part_of_the_corpus(whole, sample_index, tmp_path):
    part = si.induce_all(sample_index, tmp_path / "senses", limit=5, where={"genre": "essay"})
    assert all(word.count < whole[name].count for name, word in part.items())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--all"], "Add -o"),
        (["-o", "OUT"], "Name at least one word"),
        (["bass", "--all", "-o", "OUT"], "Leave out the words"),
        (["bass", "--limit", "5"], "--limit counts"),
        (["--all", "--limit", "0", "-o", "OUT"], "The limit is 0"),
        (["--all", "--where", "gnere=news", "-o", "OUT"], "No document has a field"),
    ],
)
def test_mistakes_get_a_message(run, sample_index, tmp_path, arguments, message):
    given = [tmp_path / "out" if argument == "OUT" else argument for argument in arguments]
    result = run("induce", sample_index.store.path, *given)
    assert result.code == 1 and message in result.err
    assert not list(tmp_path.iterdir())


def test_discover_puts_the_ambiguous_words_first(whole):
    findings = si.discover(whole, top=8)
    assert {"bank", "bass", "mole", "pitch", "spring"} <= {each.word.name for each in findings}
    scores = [each.evidence.score for each in findings]
    assert scores == sorted(scores, reverse=True)


def test_discover_takes_a_corpus_and_saves_what_it_found(run, sample_path, tmp_path):
    result = run("discover", sample_path, "--limit", 10, "--top", 2, "-o", tmp_path / "senses")
    assert result.code == 0 and result.out.startswith("1. ") and "\n3. " not in result.out
    words = json.loads(run("discover", tmp_path / "senses", "--json").out)["words"]
    assert f"1. {words[0]['lemma']} " in result.out
    assert set(words[0]["telling_senses"]) <= {sense["id"] for sense in words[0]["senses"]}


@pytest.fixture(scope="module")
def two_sided(sample_path, sample_senses, tmp_path_factory):
    """Texts about fishing for bass are from the coast. Other texts fall on both sides in turn."""
    [fish] = sample_senses.tag("He caught a bass in the lake.")
    documents = []
    for number, line in enumerate(sample_path.read_text().splitlines()):
        text = json.loads(line)["text"]
        basses = [tag.sense == fish.sense for tag in sample_senses.tag(text) if tag.lemma == "bass"]
        is_coastal = sum(basses) > len(basses) / 2 if basses else number % 2
        documents.append(si.Document(text, str(number), {"place": ["town", "coast"][is_coastal]}))
    return si.Index.build(documents, tmp_path_factory.mktemp("sides") / "index")


def test_a_contrast_finds_the_word_whose_senses_differ(run, two_sided):
    asked = "--limit", 12, "--contrast", "Place", "coast", "TOWN", "--json"
    first, *others = json.loads(run("discover", two_sided.store.path, *asked).out)["words"]
    assert (
        first["lemma"] == "bass"
        and first["changed"]
        and not any(word["changed"] for word in others)
    )
    [fish] = [sense["id"] for sense in first["senses"] if "fish" in sense["clues"]]
    assert first["contrast"]["coast"]["shares"][fish] > 0.8
    assert first["contrast"]["TOWN"]["shares"][fish] < 0.2


@pytest.mark.parametrize(
    ("contrast", "message"),
    [
        (("gnere", "essay", "news"), "The fields are: .*genre"),
        (("genre", "essay", "nwes"), "genre=nwes. Its values include: .*essay"),
        (("genre", "essay", "Essay"), "Both values"),
    ],
)
def test_a_wrong_contrast_names_what_there_is(sample_index, sample_senses, contrast, message):
    for source in (sample_index, sample_senses):
        with pytest.raises(si.SettingError, match=message):
            si.discover(source, contrast=contrast)
