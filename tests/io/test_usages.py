import pytest
from xlsxwriter import Workbook

from senseinduce.io.reading import read_inputs, read_rows, read_usages
from senseinduce.io.records import Document, Usage
from senseinduce.runtime.errors import InputError

CLEAN = 'lemma,text,start,end\nbass,"Café bass, grilled",5,9\nbank,A bank; dry,,\n'
EXPECTED = [(1, "bass", "Café bass, grilled", 5, 9), (2, "bank", "A bank; dry", None, None)]


def read(path, **options):
    return [(u.id, u.lemma, u.text, u.start, u.end) for u in read_usages(path, **options)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("5,9", "5.0,9E+00"),
        CLEAN.replace(",,", ",NA,NA"),
        CLEAN.replace(",,", ""),
        "My usages\nExported,today\n\n" + CLEAN,
        'sep=;\nEND;Start;Context;Word\n9,0;5,0;Café bass, grilled;bass\n;;"A bank; dry";bank\n',
        "target\tsentence\tstart\tend\nbass\tCafé bass, grilled\t5\t9\nbank\tA bank; dry\t\t\n",
        'lemma, text, start, end\nbass, "Café bass, grilled", 5, 9\nbank, A bank; dry, , \n',
    ],
)
@pytest.mark.parametrize("name", ["u.csv", "u.txt"])
def test_tables_as_people_save_them(save, name, content):
    assert read(save(name, content)) == EXPECTED


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path, caplog):
    with Workbook(path := tmp_path / "u.xlsx") as book:
        book.add_worksheet("About").write_row(0, 0, ["Collected in", 2020])
        sheet = book.add_worksheet("Data")
        sheet.write(0, 0, "My usages")
        sheet.write_row(2, 1, ["Lemma", "Text", "Start", "End"])
        sheet.write_row(3, 1, EXPECTED[0][1:])
        sheet.write_row(5, 1, EXPECTED[1][1:])
    assert read(path) == EXPECTED
    assert "not 'About'" in caplog.text
    place, row = next(read_rows(path))
    assert place == f"{path}, row 4"
    assert row == {"Lemma": "bass", "Text": "Café bass, grilled", "Start": 5, "End": 9}


def test_long_cells_and_quoted_line_breaks(save):
    text = "bass\r\n" + "x " * 200_000
    path = save("u.tsv", f'lemma\ttext\nbass\t"{text}"\nbank\tbank\n')
    assert read(path)[0][2] == text
    assert [place for place, _ in read_rows(path)] == [f"{path}, line 2", f"{path}, line 4"]


def test_quotes_are_text_in_a_tsv_that_quotes_no_cells(save):
    assert read(save("u.tsv", 'lemma\ttext\nbass\t"Bass," he said\n'))[0][2] == '"Bass," he said'
    assert read(save("u.tsv", 'lemma\ttext\nbass\t"Bass"\n'), format="raw-tsv")[0][2] == '"Bass"'


def test_json_ids_keep_their_type_and_rows_their_columns(save):
    line = '{"id": 0, "lemma": "a", "text": "a b", "sentence": [0, 1], "pos": "n"}\n'
    first, second = read_usages(save("u.jsonl", line + '{"id": "0", "word": "a", "text": "a"}'))
    assert (first.id, second.id, first.pos, first.row["sentence"]) == (0, "0", "n", [0, 1])


@pytest.mark.parametrize("positions", ["4-8,0-3", "4-7,0-2"])
def test_russe_positions_may_include_their_end(save, positions):
    table = f"context_id\tword\tpositions\tcontext\n9\tлук\t{positions}\tвот луки .\n"
    assert read(save("u.csv", table)) == [("9", "лук", "вот луки .", 4, 8)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,a b,0,", "only one of"),
        ("a,a b,-1,1", "not a count"),
        ("a,a b,0.5,1", "not a count"),
        (",a b,,", "'lemma' is empty"),
    ],
)
def test_bad_rows_are_named(save, row, message):
    with pytest.raises(InputError, match=f"u.csv, line 4: .*{message}"):
        read(save("u.csv", CLEAN + row))


def test_a_missing_lemma_column(save):
    with pytest.raises(InputError, match="no 'lemma' column, only 'item', 'text'"):
        read(save("u.csv", "item,text\na,b\n"))


def test_senseval(save):
    xml = """<corpus><lexelt item="bass.n"><instance id="b1"><answer senseid="x"/>
    <context>Chips &amp; <head> bass </head>.</context></instance></lexelt></corpus>"""
    (usage,) = read_usages(save("u.xml", xml))
    assert (usage.id, usage.lemma, usage.pos) == ("b1", "bass", "n")
    assert (usage.text, usage.start, usage.end) == ("Chips &  bass .", 9, 13)


def test_semeval_2010(save):
    xml = "<a.v.test><a.v.1>One. <TargetSentence>Two. </TargetSentence>Three.</a.v.1></a.v.test>"
    (usage,) = read_usages(save("u.xml", xml))
    assert (usage.id, usage.lemma, usage.pos) == ("a.v.1", "a", "v")
    assert (usage.text, usage.start, usage.within) == ("One. Two. Three.", None, (5, 9))


def test_a_folder_is_numbered_throughout(save, tmp_path, caplog):
    save("a.csv", CLEAN), save("b.csv", CLEAN), save("README.md", "About these.")
    assert [usage[0] for usage in read(tmp_path)] == [1, 2, 3, 4]
    assert "README.md" in caplog.text


def test_inputs_are_usages_where_they_name_a_lemma(save):
    paths = [save("a.csv", CLEAN), save("b.csv", "text\nwords"), save("c.txt", CLEAN)]
    assert [type(item) for item in read_inputs(paths)] == [Usage, Usage, Document, Document]


def test_usages_as_their_makers_shipped_them(shared):
    usages = list(read_usages(shared / "data/formats"))
    assert len(usages) == 439 + 84 + 4672
    assert all(usage.within or usage.text[usage.start : usage.end].strip() for usage in usages)
