import json
from pathlib import Path

import pytest

import senseinduce as si
from senseinduce.corpus.target import Target
from senseinduce.wordnet import Aligner
from senseinduce.wordnet.mapping import aligned
from senseinduce.workflows.map import map_senses

BIRD, MACHINE = "crane%1:05:00::", "crane%1:06:00::"
FLOCK = "A flock of cranes flew over the marsh to nest."
SITE = "The operator swung the crane and lifted the steel onto the site."


@pytest.fixture
def saved(sample_senses, tmp_path):
    sample_senses.save(tmp_path / "senses")
    return tmp_path / "senses"


def labelled(path, *pairs):
    rows = ({"lemma": "crane", "text": text, "sense": sense} for text, sense in pairs)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_the_mapping_is_saved_shown_and_tagged(wordnet, saved, run):
    assert "wordnet" not in run("tag", saved, "-", stdin=FLOCK).out
    printed = json.loads(run("map", saved, "--json").out)
    assert printed == json.loads(run("show", saved, "--json").out)
    for word in printed["words"]:
        taken = {sense["wordnet"]["key"] for sense in word["senses"] if sense["wordnet"]}
        unseen = {synset["key"] for synset in word["unseen"]}
        assert taken
        assert taken ^ unseen == wordnet.senses(word["lemma"]).keys()
    assert "wading bird" in run("show", saved, "crane").out
    lines = run("tag", saved, "-", stdin=f"{FLOCK}\n\n{SITE}").out.splitlines()
    assert [json.loads(line)["wordnet"] for line in lines] == [BIRD, MACHINE]


def test_a_mapping_survives_saving(wordnet, sample_senses, tmp_path):
    mapped = map_senses(sample_senses, "crane")
    mapped.save(tmp_path / "senses")
    opened = si.Inventory.open(tmp_path / "senses")
    assert opened["crane"].senses == mapped["crane"].senses
    assert opened["crane"].unseen == mapped["crane"].unseen
    assert not opened["bass"].is_mapped
    assert not sample_senses["crane"].is_mapped


def test_no_match_is_a_candidate_new_sense(wordnet, saved, tmp_path, run):
    result = run("map", saved, "crane", "--threshold", 1, "-o", tmp_path / "copy")
    assert "candidate new sense" in result.out
    assert json.loads(run("tag", tmp_path / "copy", "-", stdin=FLOCK).out)["wordnet"] is None
    assert not si.Inventory.open(saved)["crane"].is_mapped


def test_labels_overrule_the_glosses(wordnet, sample_senses, tmp_path, caplog):
    poet = "crane%1:18:00::"
    labels = labelled(tmp_path / "l.jsonl", *[(FLOCK, poet)] * 3, (FLOCK, "heron"))
    mapped = map_senses(sample_senses, "crane", labels=labels)
    flock, site = mapped.tag([FLOCK, SITE])
    assert (flock.wordnet, site.wordnet) == (poet, MACHINE)
    [sense] = (sense for sense in mapped["crane"].senses if sense.id == flock.sense)
    assert sense.label_shares == {poet: 0.75, "heron": 0.25}
    assert (sense.wordnet.score, sense.wordnet.gloss) == (0.75, wordnet.synset(poet).gloss)
    assert poet not in {synset.key for synset in mapped["crane"].unseen}
    assert site.sense in caplog.text
    assert map_senses(mapped, "crane").tag(FLOCK)[0].wordnet == BIRD


def test_an_index_lends_its_space(wordnet, sample_senses, sample_index, caplog):
    bare = si.Inventory.of(sample_senses.values(), sample_senses.language, {})
    assert map_senses(bare)["crane"].is_mapped
    assert "index=INDEX" in caplog.text
    lent = map_senses(bare, index=sample_index)
    assert lent["crane"].senses == map_senses(sample_senses)["crane"].senses


def test_mistakes_are_messages(toy, saved, sample_senses, tmp_path, run):
    si.Inventory.of(sample_senses.values(), si.Language(code="de"), {}).save(tmp_path / "de")
    none = labelled(tmp_path / "none.jsonl", ("No such word is here.", BIRD))
    for arguments, message in [
        ([tmp_path / "de"], "English only"),
        ([saved, "--wordnet", tmp_path], "Install it with"),
        ([saved, "zebra"], "not in this inventory"),
        ([saved, "--wordnet", toy, "--labels", none], "None of the labelled usages"),
        ([saved, "--wordnet", toy, "--key", none], "--labels"),
    ]:
        result = run("map", *arguments)
        assert result.code == 1
        assert message in result.err
    assert "Not in WordNet: bass, crane, mole." in run("map", saved, "--wordnet", toy).err


def test_inventories_are_judged_from_the_command_line(wordnet, saved, run):
    [scores] = json.loads(run("score", saved, "--json").out)["inventories"]
    assert scores["words"] == 3
    assert 0 < scores["recall"] < scores["precision"] <= 1


def test_inventories_are_compared_on_the_same_words(toy, sample_senses, tmp_path, run):
    for word in ("bass", "crane"):
        si.Inventory.of([sample_senses[word]], sample_senses.language, {}).save(tmp_path / word)
    result = run("score", tmp_path / "bass", tmp_path / "crane", "--wordnet", toy)
    assert "No word has senses in all of" in result.err


@pytest.fixture
def measures(shared, monkeypatch):
    pytest.importorskip("psutil", reason="needs the benchmark extra")
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks import wordnet

    return wordnet


def test_semcors_gold_groups_get_their_own_keys(wordnet, measures):
    groups, right, by_chance = measures.on_gold_groups(wordnet, measures.gold_groups())
    assert groups > 400
    assert right - by_chance >= 0.20


def test_wikipedias_homonyms(wordnet, measures):
    if not (measures.WORK / "wiki.index").exists():
        pytest.skip("needs the Wikipedia index, which `python -m benchmarks.wordnet` builds")
    senses = si.induce(measures.wikipedia(), {word for word, _, _ in measures.READINGS})
    readings = measures.readings(map_senses(senses, wordnet=wordnet))
    assert [(word, clue, key) for word, clue, _, key, fits in readings if not fits] == []


def mapped_key(wordnet, lemma, clues, lines):
    """The match of a word of one sense. In each line, stars mark the word."""
    examples = tuple(
        si.Example(line.replace("*", ""), line.index("*"), line.rindex("*") - 1, "d")
        for line in lines
    )
    clues = tuple(clues.split())
    sense = si.Sense(f"{lemma}#1", "", 1, clues, (1,) * len(clues), (), examples, (0,))
    word = si.Word(Target(lemma), len(lines), {}, (sense,))
    return aligned(word, Aligner(wordnet, threshold=0)).senses[0].wordnet.key


@pytest.mark.parametrize(
    ("lemma", "clues", "lines", "key"),
    [
        (
            "seal",
            "hunt marine mammal",
            ["the *seals* are hunted", "a *seal* of the sea"],
            "seal%1:05",
        ),
        (
            "seal",
            "hunt marine mammal",
            ["they *sealed* all winter", "men went *sealing*"],
            "seal%2:33",
        ),
        ("fine", "penalty ticket", ["pay a *fine*.", "heavy *fines* of $5"], "fine%1"),
        ("fine", "penalty ticket", ["he was *fined* $5", "they will *fine* him"], "fine%2"),
        ("light", "weight little", ["it is very *light*.", "a *lighter* load"], "light%3"),
        ("bass", "instrument family", ["his *bass* guitar", "a *bass* player"], "bass%1:06"),
        ("cod", "fish atlantic flesh fishery", ["the *cod* is"], "cod%1:05"),
        ("cod", "fish flesh sauce dinner", ["the *cod* is"], "cod%1:13"),
    ],
)
def test_the_lines_and_clues_choose_among_senses_of_one_topic(wordnet, lemma, clues, lines, key):
    assert mapped_key(wordnet, lemma, clues, lines).startswith(key)
