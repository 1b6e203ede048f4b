"""Data frames, Series and lists go in wherever text does, and results line up with their rows."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import senseinduce as si
from senseinduce.io import plain

FISH, MUSIC = "We caught a bass in the lake.", "He played bass guitar in the band."
TEXTS = [FISH, None, f"{MUSIC} A crane flew by.", "Nothing here.", FISH]
KINDS = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}
TYPES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.Table}
INDEXES = {
    "plain": pd.RangeIndex(5),
    "unsorted": pd.Index([40, 0, 3, 2, 1]),
    "duplicated": pd.Index(["a", "b", "a", "a~2", "a"], name="thread"),
    "levels": pd.MultiIndex.from_arrays([[2, 2, 1, 1, 2], list("xyxyx")], names=["year", None]),
    "dates": pd.date_range("2020-01-01", periods=5, tz="UTC")[::-1],
    "missing": pd.Index([1.5, np.nan, np.nan, 2.0, 1.0]),
}
QUICK = {"method": "usage-graph"}

kinds = pytest.mark.parametrize("kind", KINDS)
indexes = pytest.mark.parametrize("labels", INDEXES.values(), ids=INDEXES)


def cells(frame, column):
    values = frame[column].to_pylist() if isinstance(frame, pa.Table) else frame[column].to_list()
    return [None if pd.isna(value) else value for value in values]


@pytest.fixture(scope="module")
def texts(sample_path):
    return [json.loads(line)["text"] for line in sample_path.read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def usages(texts):
    """Those of one word, with the topic as their gold sense."""
    found = [text for text in texts if " bass " in text]
    gold = ["fish" if "fish" in text or "lake" in text else "other" for text in found]
    return {"lemma": ["bass"] * len(found), "text": found, "sense": gold}


@pytest.mark.parametrize(
    "given",
    [
        list,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        pa.array,
        lambda texts: pd.Series([*texts, None, ""], dtype="category"),
        lambda texts: pd.DataFrame({"Text": texts, "target": 1}),
        lambda texts: pl.LazyFrame({"body": texts}),
        lambda texts: pa.table({"text": texts}).to_reader(),
        lambda texts: [{"text": text} for text in [*texts, np.nan]],
        lambda texts: pd.Series(si.Document(text, n) for n, text in enumerate(texts)),
    ],
)
def test_any_container_gives_the_index_of_the_file(given, texts, sample_index):
    built = si.Index.build(given(texts))
    assert built.documents == sample_index.documents
    assert list(built.vocabulary.words) == list(sample_index.vocabulary.words)


@kinds
def test_senses_of_a_frame_are_those_of_the_file(kind, texts, sample_senses):
    senses = si.induce(KINDS[kind]({"text": texts}), pd.Series(["bass"]), **QUICK)
    table = si.edit(senses, "rename", "bass#1", "first").to_frame()
    assert isinstance(table, TYPES[kind])
    assert cells(table, "share") == [sense.share for sense in sample_senses["bass"].senses]
    assert cells(table, "label")[0] == "first"


def test_numbers_and_missing_values_become_ids_and_metadata(sample_senses):
    frame = pd.DataFrame({"id": [7, None, 9], "year": [1990, None, 2001], "text": FISH})
    frame["text"] += [" One.", " Two.", " Three."]
    index = si.Index.build(frame.set_axis(["p", "q", "r"]))
    assert index.fields == {"year": 2}
    assert [tag.document for tag in sample_senses.tag(index)] == ["7", "q", "9"]
    hits = si.search(index, "bass", sample_senses, where={"year": 2001})
    assert hits.to_frame()["document"].to_list() == ["9"]


@kinds
def test_running_text_gives_a_row_for_each_occurrence(kind, sample_senses):
    frame = KINDS[kind]({"id": [10, 11, 12, 13, 14], "body": TEXTS})
    expected = sample_senses.tag(TEXTS)
    for tags in (
        sample_senses.tag(frame, text_field="body"),
        si.tag(sample_senses, frame, text_field="body"),
    ):
        assert isinstance(tags, TYPES[kind])
        assert cells(tags, "row") == [0, 2, 2, 4]
        assert cells(tags, "document_id") == [10, 12, 12, 14]
        assert cells(tags, "id")[0] == "10:12"
        for column in ("lemma", "start", "sense", "confidence"):
            assert cells(tags, column) == [getattr(tag, column) for tag in expected]


@kinds
def test_usages_keep_their_rows_and_gain_columns(kind, sample_senses):
    columns = {"lemma": ["bass", "bass", "crane", "trout", None], "text": TEXTS}
    columns |= {"sense": list("vwxyz"), "start": [12, None, None, None, None]}
    tags = sample_senses.tag(KINDS[kind](columns | {"end": [16, None, None, None, None]}))
    assert isinstance(tags, TYPES[kind])
    assert {name: cells(tags, name) for name in columns} == columns
    words = [sense and sense.partition("#")[0] for sense in cells(tags, "predicted_sense")]
    assert words[:2] + words[3:] == ["bass", None, None, None]
    assert all(cells(tags, "reason")[row] for row in (1, 3, 4))


@indexes
def test_results_are_under_the_callers_index(labels, sample_senses):
    frame = pd.DataFrame({"text": TEXTS, "stars": [5, 4, None, 2, 1]}, labels)
    before = frame.copy()
    tags = sample_senses.tag(frame)
    pd.testing.assert_index_equal(tags.index, labels.take([0, 2, 2, 4]))
    assert cells(tags, "document_stars") == [5, None, None, 1]

    hits = si.search(frame, "bass", sample_senses).to_frame()
    assert sorted(hits["row"]) == [0, 2, 4]
    pd.testing.assert_index_equal(hits.index, labels.take(hits["row"]))
    assert all(hit.text in TEXTS[hit.row] for hit in hits.itertuples())

    counts = si.sense_counts(sample_senses, frame["text"])
    answered = sample_senses.tag(frame.assign(lemma="bass"))
    for whole in (counts, answered):
        pd.testing.assert_index_equal(whole.index, labels)
    assert answered["sense"].notna().to_list() == [True, False, True, False, True]
    assert counts.filter(like="bass").sum(axis=1).to_list() == [1, 0, 1, 0, 1]
    pd.testing.assert_frame_equal(frame, before)


@kinds
def test_an_answer_with_no_rows_has_its_columns(kind, sample_senses):
    full, none = (sample_senses.tag(KINDS[kind]({"text": [t]})) for t in (FISH, "Nothing here."))
    assert len(none) == 0
    assert none.dtypes.equals(full.dtypes) if kind == "pandas" else none.schema == full.schema
    assert len(si.sense_counts(sample_senses, KINDS[kind]({"text": [FISH]})[:0])) == 0


@kinds
def test_a_frame_is_clustered_and_scored_as_its_file_is(kind, usages, tmp_path):
    pl.DataFrame(usages).write_csv(gold := tmp_path / "gold.csv")
    expected, _ = si.cluster(gold, senses=2, **QUICK)
    si.write_tags(expected, answers := tmp_path / "answers.csv")
    frame = KINDS[kind](usages)
    tags, senses = si.cluster(frame, senses=2, **QUICK)
    assert cells(tags, "predicted_sense") == [tag.sense for tag in expected]

    si.tag_corpus(senses, frame, written := tmp_path / "written.csv")
    si.write_tags(tags, key := tmp_path / "answers.key")
    ari = si.score(gold, answers)["ari"]
    pairs = [(frame, tags), (frame, answers), (gold, tags), (frame, written), (frame, key)]
    for pair in [*pairs, (frame, tags["predicted_sense"])]:
        assert si.score(*pair)["ari"] == ari


def test_rows_are_scored_by_id_then_by_index_and_never_by_guess():
    gold = pd.DataFrame({"id": [1, 2, 3, 4], "lemma": "bass", "sense": list("aabb")})
    clusters = pd.Series([0, 0, 1, 1])
    assert si.score(gold, clusters.take([2, 0, 3, 1]))["ari"] == 1
    assert si.score(gold, pl.DataFrame({"id": [3, 1, 4, 2], "sense": [1, 0, 1, 0]}))["ari"] == 1
    twice = gold.set_axis([5, 5, 6, 6])
    assert si.score(twice, clusters.set_axis(twice.index))["ari"] == 1
    for unpaired in (clusters.set_axis([6, 5, 6, 5]), pl.Series([0, 0, 1])):
        with pytest.raises(si.InputError, match="'id' column"):
            si.score(twice, unpaired)


@kinds
def test_a_sheet_of_suggestions_is_a_frame_that_teaches(kind, texts, sample_senses):
    frame = KINDS[kind]({"text": texts})
    sheet = si.suggest(sample_senses, "bass", index=frame, count=4)
    assert isinstance(sheet, TYPES[kind])
    rows = si.suggest(sample_senses, "bass", index=texts, count=4)
    taught, expected = (si.teach(sample_senses, each, index=frame) for each in (sheet, rows))
    assert taught.tag(TEXTS) == expected.tag(TEXTS)
    assert taught.provenance["edits"] == expected.provenance["edits"]


@kinds
def test_hits_in_an_index_are_a_frame_of_any_kind(kind, sample_senses):
    paged = si.Document(FISH, "a", {"year": 1990}, pages=(0, 3))
    results = si.search([si.Document(MUSIC, "b"), paged], "bass", sample_senses)
    hits = results.to_frame(kind)
    assert isinstance(hits, TYPES[kind])
    found = zip(*(cells(hits, name) for name in ("document", "page", "document_year")), strict=True)
    assert sorted(found) == [("a", 2, "1990"), ("b", None, None)]


def test_the_other_workflows_take_frames(texts, usages, sample_index, sample_senses, tmp_path):
    frame = pd.DataFrame({"text": texts})
    found, expected = (si.discover(each, limit=3, **QUICK) for each in (frame, sample_index))
    assert list(map(repr, found)) == list(map(repr, expected))
    assert len(si.graph(frame, "bass").weights) == len(si.graph(sample_index, "bass").weights)
    assert si.Index.build(frame[:5]).append(frame[5:9]).documents == 9
    si.highlight(sample_senses, frame[:40], page := tmp_path / "page.html")
    assert "bass#1" in page.read_text("utf-8")
    rows = si.benchmark(pd.DataFrame(usages), "usage-graph", background=frame)
    assert len(rows) > 1


def test_wsd_gives_a_frame(wordnet):
    tags = si.wsd(pd.Series([None, "A canoe."], ["a", "b"]), wordnet=wordnet, method="first-sense")
    assert tags["sense"].to_dict() == {"b": "canoe%1:06:00::"}


def test_the_matrix_counts_the_tags(texts, sample_index, sample_senses, monkeypatch):
    def counted(source, **options):
        matrix, documents, senses = si.sense_counts(sample_senses, source, sparse=True, **options)
        return {(documents[r], senses[c]): n for (r, c), n in matrix.todok().items()}

    tags = sample_senses.tag(sample_index, threshold=0.9)
    expected = Counter((tag.document, tag.sense) for tag in tags if tag.sense)
    assert counted(sample_index, threshold=0.9) == expected

    monkeypatch.setattr(plain, "PIECE", 100)  # a long text comes in pieces, and is one row
    long = ["", "\n\n".join([FISH] * 20), "No fish.", FISH]
    counts = si.sense_counts(sample_senses, long, like="pandas").set_index("document")
    assert counts.sum(axis=1).to_dict() == {"1": 0, "2": 20, "3": 0, "4": 1}


WRONG = [
    None,
    3.5,
    b"a bass",
    {"text": [FISH]},
    [1, 2],
    [[FISH]],
    [FISH, MUSIC, 7],
    np.zeros((2, 2)),
    pd.Series([1, 2]),
    pl.Series([["a", "bass"]]),
    [pl.Series([1.5])],
    pa.table({"text": [1], "lemma": ["bass"]}),
    pd.DataFrame({"a": [FISH], "b": [FISH]}),
    pd.DataFrame([[FISH, FISH]], columns=["text", "text"]),
    pd.DataFrame(),
]


@pytest.mark.parametrize("wrong", WRONG)
def test_a_wrong_type_is_an_error_everywhere(wrong, sample_senses, tmp_path):
    senses = sample_senses
    for call in (
        lambda: senses.tag(wrong),
        lambda: list(si.tag(senses, wrong)),
        lambda: si.tag_corpus(senses, wrong, tmp_path / "tags.csv"),
        lambda: si.sense_counts(senses, wrong),
        lambda: si.Index.build(wrong),
        lambda: si.induce(wrong, "bass", **QUICK),
        lambda: si.cluster(wrong, **QUICK),
        lambda: si.search(wrong, "bass", senses),
        lambda: si.suggest(senses, index=wrong),
        lambda: si.teach(senses, wrong),
        lambda: si.SenseVectorizer(inventory=senses).fit_transform(wrong),
    ):
        with pytest.raises(si.SenseinduceError):
            call()
    assert not any(tmp_path.iterdir())


def test_a_wrong_type_is_a_type_error_that_names_it(sample_senses):
    with pytest.raises(TypeError, match="type dict"):
        sample_senses.tag({"text": [FISH]})
    with pytest.raises(si.InputTypeError, match="`senses` is of the type DataFrame"):
        si.tag(pd.DataFrame({"text": [FISH]}), sample_senses)


@pytest.mark.parametrize("form", ["frame", "dicts", "file"])
def test_a_column_of_classes_is_not_taken_for_words(sample_senses, tmp_path, form):
    def hits(**columns):
        frame = pd.DataFrame({"text": [FISH, MUSIC], **columns})
        frame.to_csv(path := tmp_path / "texts.csv", index=False)
        given = {"frame": frame, "dicts": iter(frame.to_dict("records")), "file": path}[form]
        with si.listening((notes := []).append):
            return sum(map(len, si.search(given, "bass", sample_senses).groups)), " ".join(notes)

    count, said = hits(target=["sport", "art"])
    assert count == 2 and "read as running text" in said
    assert hits(target=[0, 1]) == (2, "")
    assert hits(target=["bass", "crane"])[0] == 1
    count, said = hits(keyword=[max(text.split(), key=len) for text in (FISH, MUSIC)])
    assert count == 0 and "read as usages" in said


def test_a_list_holds_either_paths_or_texts(sample_senses, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "my fishing notes").write_text(FISH)

    def documents(given):
        return [tag.document for tag in si.tag(sample_senses, given)]

    assert documents([file.name]) == documents(pd.Series([file])) == [file.name]
    assert documents([file.name, "Bass and/or drums", "a bass at http://x.org/a.txt"]) == ["2", "3"]
    assert len(si.tag(sample_senses, pd.Series([file.name]))) == 0  # a Series is never paths
    for missing in ("notes", "my old notes/", "old/my notes", "the notes of my last bass trip.txt"):
        with pytest.raises(si.InputError, match="Cannot read"):
            documents([missing])
    with pytest.raises(si.InputError, match="put it in a list"):
        documents(FISH)
    with pytest.raises(si.InputError, match="as a Series"):
        documents(["bass", "crane"])


def test_the_command_line_never_takes_an_argument_for_a_text(run, tmp_path):
    result = run("index", FISH, "-o", tmp_path / "index")
    assert result.code and "Cannot read" in result.err
