import json
import sqlite3
from contextlib import closing

import pytest

import senseinduce as si


@pytest.fixture(scope="module")
def senses(sample_index):
    senses = si.induce(sample_index, ["bass"], senses=2)
    return si.edit(senses, "rename", senses.tag("a bass and a trout in the lake")[0].sense, "fish")


@pytest.fixture
def search(run, senses, sample_index, tmp_path):
    senses.save(tmp_path / "senses")
    return lambda query, *more: run(
        "search", sample_index.store.path, query, "--senses", tmp_path / "senses", *more
    )


def test_the_hits_are_the_tags(senses, sample_index):
    rows = list(si.search(sample_index, "basses", senses).rows())
    tags = senses.tag(sample_index)
    assert {row["id"]: row["sense"] for row in rows} == {tag.id: tag.sense for tag in tags}
    assert len(rows) == len(tags)
    confidences = [row["confidence"] for row in rows if row["label"] == "fish"]
    assert confidences == sorted(confidences, reverse=True)


@pytest.mark.parametrize("choice", [{"sense": "Fish"}, {"about": "fishing on rivers"}])
def test_one_sense_is_picked_by_label_or_by_field(senses, sample_index, choice):
    [group] = si.search(sample_index, "bass", senses, **choice).groups
    assert group.sense.label == "fish"
    [other] = si.search(sample_index, "bass", senses, about="a jazz concert").groups
    assert other.sense.label != "fish"


@pytest.mark.parametrize(("sort", "order"), [("left", [2, 0, 1]), ("right", [1, 2, 0])])
def test_lines_sort_by_their_neighbours(senses, sort, order):
    texts = ["lake Big bass zigzag", "lake small bass angler", "lake a bass trout"]
    documents = [si.Document(text, str(n)) for n, text in enumerate(texts)]
    rows = si.search(documents, "bass", senses, sense="fish", sort=sort).rows()
    assert [int(row["document"]) for row in rows] == order


def test_other_words_of_the_query_must_be_near(senses, sample_index):
    texts = ["A bass in the lakes.", "A bass in the river."]
    documents = [si.Document(text, str(n)) for n, text in enumerate(texts)]
    assert [row["document"] for row in si.search(documents, "lake bass", senses).rows()] == ["0"]
    assert not list(si.search(sample_index, "bass zzz", senses).rows())


def test_near_is_forty_words_on_either_side(senses):
    texts = [
        f"{a}{' the' * n} {b}" for n in (39, 40) for a, b in [("lake", "bass"), ("bass", "lake")]
    ]
    documents = [si.Document(text, str(n)) for n, text in enumerate(texts)]
    rows = si.search(documents, "bass lake", senses).rows()
    assert sorted(row["document"] for row in rows) == ["0", "1"]


def test_pages_follow_each_other_and_a_file_has_them_all(search, senses, tmp_path):
    pages = [
        json.loads(search("bass", "--sense", "fish", "--json", "--page", n).out) for n in (1, 2)
    ]
    assert search("bass", "--sense", "fish", "-o", tmp_path / "hits.jsonl").code == 0
    rows = list(map(json.loads, (tmp_path / "hits.jsonl").read_text().splitlines()))
    assert pages[0]["hits"] + pages[1]["hits"] == rows[:20]
    assert len(rows) == pages[0]["senses"][0]["hits"]
    assert all(row["text"][row["start"] : row["end"]] == row["match"] for row in rows)
    assert si.teach(senses, tmp_path / "hits.jsonl").provenance["edited"]
    assert search("bass", "-n", 2).out.count("\n  1.00") == 4


def test_an_expanded_query_is_text_to_another_engine(search):
    query = search('bass NOT" OR title:* \\', "--sense", "fish", "--expand").out.strip()
    assert '"NOT" AND "OR" AND "title:" AND ("' in query
    with closing(sqlite3.connect(":memory:")) as engine:
        engine.execute("create virtual table texts using fts5(body)")
        texts = ["bass not or title lake fish", "bass lake fish", "bass not or title guitar"]
        engine.executemany("insert into texts values (?)", zip(texts))
        assert engine.execute("select body from texts(?)", [query]).fetchall() == [(texts[0],)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("carp", "which has: bass"),
        ("bass --sense beer", "The senses of 'bass' are"),
        ("bass --about qqqq", "No sense of"),
        ("bass --about lake --sense fish", "Leave one out"),
        ("bass --sort size", "confidence, left"),
    ],
)
def test_a_mistake_is_one_message(search, arguments, message):
    result = search(*arguments.split())
    assert result.code == 1
    assert message in result.err


def test_a_corrected_export_is_not_replaced(search, tmp_path):
    hits = tmp_path / "hits.csv"
    assert search("bass", "-o", hits).code == search("bass", "-o", hits).code == 0
    hits.write_text(corrected := hits.read_text().replace(",bass#1,", ",bass#2,", 1))
    assert "would be lost" in search("bass", "-o", hits).err
    assert hits.read_text() == corrected


def test_a_query_may_have_punctuation_and_a_typo_is_named(search):
    assert search("(bass), lake?").out == search("bass lake").out != ""
    assert "'laek' is not in the corpus. Near spellings: lake" in search("bass laek").err


@pytest.mark.parametrize("field", ["money", "chick", "zzz", "bass", ""])
def test_no_sense_is_picked_for_a_field_that_none_fits(sample_index, sample_senses, field):
    with pytest.raises(si.SettingError, match="No sense of 'bass' fits"):
        si.search(sample_index, "bass", sample_senses, about=field)


def test_a_sense_is_about_its_own_name(sample_index, sample_senses):
    named = si.edit(sample_senses, "rename", "bass#2", "Perciformes")
    assert (
        si.search(sample_index, "bass", named, about="perciformes").groups[0].sense.id == "bass#2"
    )


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ('"sea bass"', ["0:4", "3:4"]),
        ("“Sea Basses”", ["1:4"]),
        ('"basses"', ["1:4"]),
        ('"sea bass" lake', ["0:4"]),
        ('bass "the lake"', ["0:4", "0:23"]),
        ('bass "a lake" „the sea“', []),
        ('bass "old sea"', []),
    ],
)
def test_a_phrase_is_exact(senses, query, hits):
    texts = [
        "Sea bass eat any other bass in the lake.",
        "Sea basses like a lake in the north.",
        "An old, sea. Bass and sea, bass.\n\nThe lake.",
        "sea bass",
        "The lake" + " swim" * 39 + " bass",
    ]
    index = si.Index.build([si.Document(text, str(n)) for n, text in enumerate(texts)])
    results = si.search(index, query, senses)
    assert sorted(row["id"] for row in results.rows()) == sorted(hits)
    assert all(f'"{results.phrases[0]}"' in each for each in results.expanded().values())


def test_a_sample_is_of_the_whole_corpus_and_keeps_each_hit_s_sense(senses, sample_index):
    whole = si.search(sample_index, "bass", senses)
    some = si.search(sample_index, "bass", senses, sample=20)
    assert (some.found, some.tagged, whole.tagged) == (whole.found, 20, whole.found)
    rows, all_rows = list(some.rows()), list(whole.rows())
    assert len(rows) == 20 and all(row in all_rows for row in rows)
    assert all(map(len, some.groups))
    with pytest.raises(si.SettingError, match="1 or more"):
        si.search(sample_index, "bass", senses, sample=0)


def test_only_the_printout_of_a_common_word_is_a_sample(search, monkeypatch, tmp_path):
    monkeypatch.setattr("senseinduce.workflows.search._QUICK", 20)
    glance, whole = search("bass"), search("bass", "--sample", "0")
    assert "  about " in glance.out and "sample of 20 of the 75 hits" in glance.err
    assert "  about " not in whole.out and "sample" not in whole.err
    assert sum(each["hits"] for each in json.loads(search("bass", "--json").out)["senses"]) == 75
    search("bass", "-o", tmp_path / "hits.jsonl")
    assert len((tmp_path / "hits.jsonl").read_text().splitlines()) == 75
