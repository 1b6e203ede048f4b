"""Word lists, labels and usages with the slips that people make."""

import json
import unicodedata

import pytest

from senseinduce.evaluation import read_gold
from senseinduce.io.reading import read_documents, read_lemmas, read_stop_words
from senseinduce.runtime.errors import InputError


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
