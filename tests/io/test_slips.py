"""Word lists, labels and usages with the slips that people make."""

import json
import unicodedata

import polars as pl
import pytest

from senseinduce.corpus.fields import read_field
from senseinduce.corpus.metadata import check_values
from senseinduce.evaluation import read_gold
from senseinduce.io.reading import read_documents, read_lemmas, read_stop_words
from senseinduce.runtime.errors import InputError, SettingError


@pytest.mark.parametrize(
    "text",
    [
        "# ours\nleaves leaf\n\ngeese\tgoose\n",
        '\ufeffsep=;\r\n"leaves";"leaf";\r\n;;\r\ngeese;goose;\r\n',
        "Our list\nLemma,Count,Form\nleaf,,leaves\ngoose,3,geese\n",
    ],
)
def test_lemmas(save, text):
    assert read_lemmas(save("lemmas.csv", text)) == {"leaves": "leaf", "geese": "goose"}


@pytest.mark.parametrize("line", ["leaves", "leaves leaf NOUN", "leaves,leaf,NOUN"])
def test_an_unclear_lemma_line_is_refused(save, line):
    with pytest.raises(InputError, match="line 2: give one form"):
        read_lemmas(save("lemmas.txt", f"geese goose\n{line}\n"))


def test_stop_words(save):
    assert read_stop_words(save("s.txt", '# ours\r\n"a", an\r\nthe of\r\n')) == [
        "a",
        "an",
        "the",
        "of",
    ]


def test_a_stray_nul_is_found_for_the_user(save):
    with pytest.raises(InputError, match="line 2 has a NUL byte"):
        list(read_documents([save("a.txt", "A first line of words. " * 9 + "\nAnd \0 more.")]))


@pytest.mark.parametrize("texts", [["", "He caught a bass in the lake."], [" "]])
def test_a_usage_with_no_text_is_answered(save, run, sample_senses, tmp_path, texts):
    sample_senses.save(tmp_path / "senses")
    path = save("u.csv", "lemma,text\n" + "".join(f"bass,{text}\n" for text in texts))
    tags = map(json.loads, run("tag", tmp_path / "senses", path).out.splitlines())
    assert [tag["sense"] is None for tag in tags] == [not text.strip() for text in texts]


def test_gold_labels_are_one_however_their_accents_are_composed(save, caplog):
    loose = unicodedata.normalize("NFD", "café")
    table = save("g.csv", f"id,lemma,sense\na,café,café\nb,{loose},{loose}\n")
    key = save("g.key", f"café a café\n{loose} b {loose}/1,0\n")
    assert read_gold(table) == read_gold(key) == {"café": {"a": {"café": 1}, "b": {"café": 1}}}
    assert not caplog.text


def test_a_label_that_nests_without_end_is_refused(save):
    with pytest.raises(InputError, match="line 2, field 'sense'"):
        read_gold(save("g.csv", "lemma,sense\nbass," + "[" * 100_000))


def test_lookalike_labels_are_pointed_out_and_a_missing_lemma_is_refused(save, caplog):
    read_gold(save("g.csv", "lemma,sense\nbass,fish\nbass,Fish.\n"))
    assert "both 'Fish.' and 'fish'" in caplog.text
    with pytest.raises(InputError, match="line 2: the lemma is missing"):
        read_gold(save("g.csv", "lemma,sense\n,fish\nbass,fish\n"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "s.txt",
            " | Comments open with a bar\ni    | the subject, in capitals\nme\n | us | noun\n",
        ),
        ("s.txt", "i|me\n"),
        ("s.txt", "```\ni  # the subject\nme\n```\n"),
        ("s.csv", "Our own list\n\ncount;Stop word\n12;i\n7;me\n"),
        ("s.csv", "i\nme\n"),
    ],
)
def test_a_stop_list_gives_its_words_alone(save, name, text):
    assert read_stop_words(save(name, text)) == ["i", "me"]


STRAY_QUOTES = ['"We fish; he said.', "A plain bass.", 'That was the end."', "More."]


def table(texts, separator="\t"):
    return f"id{separator}text\n" + "".join(f"{n}{separator}{t}\n" for n, t in enumerate(texts))


@pytest.mark.parametrize("texts", [STRAY_QUOTES, STRAY_QUOTES[:2], STRAY_QUOTES * 5000])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_stray_quotes_take_in_no_rows(save, texts, ending):
    path = save("q.tsv", table(texts).replace("\n", ending))
    assert [document.text for document in read_documents([path])] == texts


def test_a_late_stray_quote_is_named(save):
    path = save("q.tsv", table(["A bass. " * 50] * 1000 + STRAY_QUOTES))
    with pytest.raises(InputError, match="line 1002: a quote opens"):
        list(read_documents([path]))


def test_stray_quotes_among_rows_that_stop_short(save):
    path = save("q.tsv", table(STRAY_QUOTES).replace("text", "text\tyear\tgenre"))
    assert [document.text for document in read_documents([path])] == STRAY_QUOTES


@pytest.mark.parametrize(
    ("name", "text"),
    [("q.csv", table(STRAY_QUOTES, ",")), ("q.tsv", "\n".join(["text", *STRAY_QUOTES]))],
)
def test_a_quote_that_may_be_stray_is_named(save, caplog, name, text):
    list(read_documents([save(name, text)]))
    assert "opening quote" in caplog.text
    assert "line 2" in caplog.text


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("text", ["Dear Ann\nhello, there", "One.\n\tTwo.\n\tThree."])
def test_a_quoted_cell_keeps_its_lines(save, caplog, separator, text):
    path = save("q.tsv", table([f'"{text}"', "More."], separator))
    assert [document.text for document in read_documents([path])] == [text, "More."]
    assert not caplog.text


def test_parquet_cells_that_json_cannot_hold(run, sample_senses, tmp_path):
    columns = {
        "map": pl.Series([{1: 2}], dtype=pl.Map(pl.Int32, pl.Int32)),
        "huge": pl.Series([[2**100]], dtype=pl.List(pl.Int128)),
        "far": pl.Series([4_000_000]).cast(pl.Date),
        "raw": [b"\x00\xff"],
    }
    table = pl.DataFrame({"lemma": ["bass"], "text": ["He caught a bass."], **columns})
    table.write_parquet(path := tmp_path / "odd.parquet")
    [document] = read_documents([path])
    assert [document.metadata[name] for name in columns] == [
        '{"1":2}',
        f'["{2**100}"]',
        "+12921-08-18",
        r"\x00\xff",
    ]
    sample_senses.save(tmp_path / "senses")
    for name in ("t.jsonl", "t.csv", "t.xlsx", "t.parquet"):
        assert run("tag", tmp_path / "senses", path, "-o", tmp_path / name).code == 0


@pytest.mark.parametrize(
    ("stored", "asked"), [("cafe\u0301", "Café"), (" ｎｅｗｓ", "news"), ("1990.0", "1990")]
)
def test_a_value_is_found_however_it_was_saved(stored, asked):
    check_values(read_field("field", [("a", {"field": stored})]), [asked])
    with pytest.raises(SettingError):
        check_values(read_field("field", [("a", {"field": stored + "1"})]), [asked])
