import json
import pickle

import pytest

import senseinduce as si
from senseinduce.io.reading import read_usages
from senseinduce.senses.display import concordance_line


@pytest.mark.parametrize(
    ("word", "clues"),
    [
        ("bass", ["guitar", "fish"]),
        ("crane", ["bird", "lift"]),
        ("mole", ["skin", "tunnel", "spy"]),
    ],
)
def test_the_sample_gives_the_senses_that_it_was_written_around(sample_senses, word, clues):
    senses = sample_senses[word].senses
    owners = [[sense.id for sense in senses if clue in sense.clues] for clue in clues]
    assert sorted(own[0] for own in owners) == [sense.id for sense in senses[: len(clues)]]
    assert sum(sense.share for sense in senses[: len(clues)]) > 0.9
    assert sum(sense.share for sense in senses) == pytest.approx(1)


def test_examples_are_the_original_text_of_different_documents(sample_senses, sample_path):
    texts = {
        row["id"]: row["text"] for row in map(json.loads, sample_path.read_text().splitlines())
    }
    for word in sample_senses.values():
        for sense in word.senses:
            assert len({example.document for example in sense.examples}) == len(sense.examples) > 1
            for example in sense.examples:
                assert texts[example.document][example.offset :].startswith(example.text)
                assert example.text[example.start : example.end].lower() in word.forms


def test_concordance_lines_align_and_cannot_steer_the_terminal():
    long = si.Example("many words \x1b[31m come\nbefore " * 4 + "bass", 116, 120, "a")
    lines = [concordance_line(e, 80).plain for e in (long, si.Example("bass first", 0, 4, "b"))]
    assert lines[0].index("bass") == lines[1].index("bass")
    assert lines[0].isprintable()


@pytest.mark.parametrize("count", [1, 2, 4, 6])
def test_the_number_of_senses_can_be_given(sample_index, count):
    assert len(si.induce(sample_index, "mole", senses=count)["mole"].senses) == count


def test_absent_and_rare_words_do_not_stop_the_others(sample_index, caplog):
    senses = si.induce(sample_index, ["crnae", "dermatologist", "bass"])
    assert "Near spellings: crane" in caplog.text
    assert list(senses) == ["dermatologist", "bass"]
    rare = senses["dermatologist"]
    assert not rare.senses
    assert f"too little evidence: {rare.count} occurrences" in repr(rare)
    with pytest.raises(si.UnknownWordError, match="crane"):
        si.induce(sample_index, "crnae")


def test_duplicates_count_once():
    copies = [si.Document(f"Day {n}.\n\nThe bass swam in the lake.", str(n)) for n in range(50)]
    assert "1 of them distinct" in si.induce(copies, "bass")["bass"].notes[0]


def test_a_result_says_when_it_may_cover_another_word(sample_index):
    senses = si.induce(sample_index, ["saw", "leaves"])
    assert "also a form of 'see'" in senses["saw"].notes[0]
    assert "forms=['leaves']" in senses["leave"].notes[0]
    assert list(si.induce(sample_index, "crane", forms=["cranes"])["crane"].forms) == ["cranes"]


def test_a_small_corpus_borrows_a_word_space(sample_index):
    lines = (
        "trout lake|rod reel|boat hook|angler bait|weed pond|guitar drum|band song|solo amplifier"
    )
    lines += "|drummer album|jazz guitarist|reservoir fishing|music singer"
    corpus = [si.Document(line.replace(" ", " and bass with "), line) for line in lines.split("|")]
    senses = si.induce(corpus, "bass", background=sample_index)
    fish, music = senses.tag(["We caught a bass.", "She played bass."])
    assert senses["bass"].count == 12
    assert None not in (fish.sense, music.sense)
    assert fish.sense != music.sense


def test_a_background_in_another_language_is_refused(sample_index):
    german = si.Index.build([si.Document("Die Bank", "")], lang="de")
    with pytest.raises(si.SettingError, match="lang='de'"):
        si.induce(german, "bank", background=sample_index)


@pytest.mark.parametrize("settings", [{"sample": 0}, {"sample": "many"}, {"nonsense": 1}])
def test_a_bad_setting_is_named(sample_index, settings):
    with pytest.raises(si.SettingError, match=next(iter(settings))):
        si.induce(sample_index, "bass", settings=settings)


@pytest.mark.parametrize("borrows", [False, True])
def test_cluster_labels_each_usage_in_order(sample_index, sample_senses, sample_path, borrows):
    texts = [json.loads(line)["text"] for line in sample_path.read_text().splitlines()]
    tags = sample_senses.tag(texts)
    usages = [si.Usage(t.lemma, texts[int(t.document) - 1], start=t.start, end=t.end) for t in tags]
    usages += [si.Usage("harp", "No such word."), si.Usage("lake", "A fish in the lake.")]
    clustered = si.cluster(usages, background=sample_index if borrows else None).tags
    assert [tag.id for tag in clustered] == list(range(1, len(usages) + 1))
    assert [tag.sense for tag in clustered[-2:]] == [None, "lake#1"]
    pairs = [(a.sense, b.sense) for a, b in zip(tags, clustered, strict=False)]
    assert sum(pairs.count(pair) >= 15 for pair in pairs) > 0.85 * len(pairs)


@pytest.mark.parametrize(
    ("name", "lang"),
    [
        ("russe-wiki-wiki.csv", "ru"),
        ("semeval2010-cell.n.xml", "en"),
        ("senseval2-semeval2013.xml", "en"),
    ],
)
def test_cluster_answers_the_published_formats(shared, name, lang):
    path = shared / "data" / "formats" / name
    tags = si.cluster(path, lang=lang).tags
    assert [tag.id for tag in tags] == [usage.id for usage in read_usages(path)]
    assert sum(tag.sense is not None for tag in tags) > 0.98 * len(tags)


def test_a_form_with_two_lemmas_is_named_under_both():
    text = "The leaves fell from the tree. A leaf is green. She will leave. He left the room."
    senses = si.induce([si.Document(text, "a")], ["leaf", "leave"])
    assert "forms=['leaf', 'leaves']" in senses["leaf"].notes[0]
    assert "'leaves' is also a form of 'leaf'" in senses["leave"].notes[0]
    assert "'left' is also another word" in senses["leave"].notes[1]


def test_a_usage_is_found_under_its_second_lemma(sample_index):
    usages = [si.Usage("leaf", "Green leaves on a tree."), si.Usage("rise", "The river rose.")]
    tags, _ = si.cluster(usages, background=sample_index)
    assert [(tag.start, tag.end) for tag in tags] == [(6, 12), (10, 14)]
    assert all(tag.sense for tag in tags)


def test_the_senses_of_a_table_are_whole_when_read_and_are_those_of_its_tags(sample_index):
    hits = si.search(sample_index, "bass", si.induce(sample_index, "bass")).rows()
    usages = [si.Usage("bass", hit["text"], start=hit["start"], end=hit["end"]) for hit in hits]
    tags, senses = si.cluster(usages, senses=2)
    assert all(sense.examples and sense.related for sense in senses["bass"].senses)
    assert [tag.sense for tag in senses.tag(usages)] == [tag.sense for tag in tags]
    assert pickle.loads(pickle.dumps(senses)).as_dict() == senses.as_dict()
