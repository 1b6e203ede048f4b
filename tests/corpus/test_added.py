import datetime
import shutil
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

import senseinduce as si

OLD_INDEX = Path(__file__).parents[1] / "releases" / "0.1.0" / "index"
NAMES = ["news/1990_ann lee.txt", "news/007.txt", "story/007.txt", "story/2001_bo.txt"]


@pytest.fixture
def corpus(tmp_path):
    for number, name in enumerate(NAMES):
        (file := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"A bass swam by, {number} times.")
    return tmp_path / "corpus"


def built(corpus, *path, **options):
    with si.listening((notes := []).append):
        index = si.Index.build(corpus, *path, **options)
    return index, " ".join(notes)


def column(index, name):
    return [metadata.get(name) for _, metadata in index.records]


def table(folder, text):
    (path := folder / "meta.csv").write_text(text)
    return path


def dated(*dates):
    return [si.Document(f"A bass, {n}.", str(n), {"date": d}) for n, d in enumerate(dates)]


@pytest.mark.parametrize(
    "name",
    [
        *("story/2001_bo.txt", "2001_bo.txt", "2001_bo", " 2001_BO.TXT", "./story/2001_bo"),
        *("corpus/story/2001_bo.txt", r"C:\texts\story\2001_bo.txt"),
    ],
)
@pytest.mark.parametrize("header", ["file", "File name", "id", "Quelle"])
def test_a_row_finds_its_file_as_people_name_it(corpus, header, name):
    path = table(corpus, f"type;{header}\ntext;{name}\n")
    assert column(built(corpus, metadata=path)[0], "type") == [None, None, None, "text"]


def test_what_is_left_on_either_side_is_named(corpus, tmp_path):
    path = table(tmp_path, "file,year\nnews/7,1\nblog/2001_bo.txt,2\n,3\nstory/007.txt,\n")
    index, notes = built(corpus, metadata=path)
    assert column(index, "year") == ["1", None, None, None]
    assert "match no document: 2: 'blog/2001_bo.txt' (line 3), '' (line 4)." in notes
    assert "no row: 2: news/1990_ann lee.txt, story/2001_bo.txt." in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,year\n007.txt,1\n", "line 2: '007.txt' may be news/007.txt, story/007.txt"),
        ("file,year\n2001_bo,1\n2001_bo,2\n", "line 3 gives .* '2', but .*line 2 gives it '1'"),
        ("file,year\nx.txt,1\n", "no row matches .* 'file' begins with 'x.txt'"),
        ("title,age\nA,7\n", "no row matches"),
        ("file\n2001_bo\n", "holds no metadata"),
    ],
)
def test_a_bad_table_is_named_and_changes_nothing(corpus, tmp_path, text, message):
    index = si.Index.build(corpus, tmp_path / "index")
    before = sorted((tmp_path / "index").iterdir())
    with pytest.raises(si.InputError, match=message):
        index.add_metadata(table(tmp_path, text))
    assert sorted((tmp_path / "index").iterdir()) == before


def test_a_workbook_is_joined_by_id(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "meta.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Our letters"])
        sheet.write_row(2, 0, ["pages", "ID", "Date"])
        sheet.write_row(3, 0, [0, 1])
        day = book.add_format({"num_format": "dd/mm/yy"})
        sheet.write_datetime(3, 2, datetime.date(1945, 5, 8), day)
    index, notes = built(dated("1900", "1901"), metadata=path)
    assert [metadata for _, metadata in index.records] == [
        {"date": "1900"},
        {"pages": "0", "Date": "1945-05-08"},
    ]
    assert "Replaced the date of 1 document: 1 had '1901'" in notes
    assert index.field("year").matching(">1940") == {"1945"}


@pytest.mark.parametrize(
    ("rows", "years"),
    [
        ("file,year\na.csv,2", ["1", "2"]),
        ("file,year\nA,2", ["1", "2"]),
        ("id,year\n7,2", ["1", "2"]),
        ("file,year\nold/a.csv,3\nnew/a.csv,2", ["3", "2"]),
        ("file,year\na.csv,3\na.csv~2,2", ["3", "2"]),
        ("file,year\nold/a.csv,3", ["3", None]),
    ],
)
def test_an_appended_namesake_gets_its_own_row(tmp_path, rows, years):
    for name in "old", "new":
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.csv").write_text(f"id,text\n7,The {name} bass swam by.")
    index = si.Index.build(tmp_path / "old", metadata=[{"id": 7, "year": 1}])
    assert column(index.append(tmp_path / "new", metadata=table(tmp_path, rows)), "year") == years


def test_indexing_anew_names_the_fields_that_go(corpus, tmp_path):
    built(corpus, tmp_path / "index", path_fields="{genre}/*")
    assert "the old one had: genre." in built(corpus, tmp_path / "index")[1]


def test_one_table_serves_old_and_appended_documents(corpus, tmp_path):
    path = table(tmp_path, "file,n\nnews/007.txt,1\nstory/007.txt,2\n")
    index = si.Index.build(corpus / "story" / "2001_bo.txt", tmp_path / "index")
    index = index.append([corpus / "news", corpus / "story"], metadata=path)
    assert (column(index, "n"), index.fields) == ([None, "1", None, "2"], {"file": 4, "n": 2})


@pytest.mark.parametrize(
    ("pattern", "name", "values"),
    [
        ("{genre}/*", "genre", ["news", "news", "story", "story"]),
        ("{year}_{author}", "author", [None, "ann lee", None, "bo"]),
        (r"{genre}\{year}_*.txt", "year", [None, "1990", None, "2001"]),
        ("{set}/**/{n:[0-9]{3}}", "n", ["007", None, "007", None]),
    ],
)
def test_fields_come_from_paths(corpus, pattern, name, values):
    for sources in corpus, sorted(corpus.iterdir()), sorted(corpus.glob("*/*")):
        assert column(built(sources, path_fields=pattern)[0], name) == values


def test_a_pattern_that_fits_twice_or_never_is_named():
    documents = [si.Document("A bass.", "jane_austen_novel")]
    assert (
        "read as author=jane, genre=austen_novel"
        in built(documents, path_fields="{author}_{genre}")[1]
    )
    index, notes = built(documents, path_fields="{author}_{genre:[a-z]+}")
    assert (column(index, "author"), notes) == (["jane_austen"], "")
    with pytest.raises(si.InputError, match="No path or id fits"):
        built(documents, path_fields="{year}_*")
    for pattern in "year_*", "{year", "{a:(}", "{file}":
        with pytest.raises(si.SettingError, match="takes a pattern"):
            built(documents, path_fields=pattern)


def test_an_ambiguous_date_is_named_until_its_format_is_given(tmp_path):
    index, notes = built(dated("01/02/45", "03/04/45 10:30", "1950"), tmp_path / "index")
    assert "date of 2 documents is ambiguous: '01/02/45' may be 1945-01-02 or" in notes
    with pytest.raises(si.InputError, match=r"date has '01/02/45'|No field has dates"):
        index.add_metadata(date_format="%d.%m.%Y")
    index = index.add_metadata(date_format="%d/%m/19%y")
    assert column(index, "date") == ["1945-02-01", "1945-04-03 10:30", "1950"]
    assert not built(dated("01/02/1945", "13/02/1945"), tmp_path / "other")[1]


def test_an_index_of_the_first_release_takes_a_table(tmp_path, run, sample_senses):
    path = shutil.copytree(OLD_INDEX, tmp_path / "index")
    old = si.Index.open(path)
    rows = "".join(f"{id},{1900 + n}\n" for n, (id, _) in enumerate(old.records))
    assert not run("index", "-o", path, "--metadata", table(tmp_path, "id,year\n" + rows)).code
    new = si.Index.open(path)
    assert new.fields == old.fields | {"year": old.documents}
    hits = [list(si.search(each, "bass", sample_senses).rows()) for each in (old, new)]
    assert [row["id"] for row in hits[0]] == [row["id"] for row in hits[1]]
    middle = sorted(row["document_year"] for row in hits[1])[len(hits[1]) // 2]
    late = list(si.search(new, "bass", sample_senses, where=f"year>={middle}").rows())
    assert {r["id"] for r in late} == {r["id"] for r in hits[1] if r["document_year"] >= middle}
    assert new.append(dated("1990")).documents == old.documents + 1


def test_a_data_frame_is_a_table():
    frame = pl.DataFrame({"id": [1, 0], "pages": [12, None]})
    assert column(built(dated("1900", "1901"), metadata=frame)[0], "pages") == [None, "12"]
