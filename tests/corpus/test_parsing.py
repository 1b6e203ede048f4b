import sys
from importlib.util import find_spec

import pytest

import senseinduce as si
from senseinduce.corpus import parsing
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.graphs.dependency import dependency_graph
from senseinduce.io.records import Document, Token

MODEL = "en_core_web_sm"
needs_spacy = pytest.mark.skipif(not find_spec("spacy"), reason="needs the parse extra")


@pytest.fixture(scope="module")
def parser():
    if not (find_spec("spacy") and find_spec(MODEL)):
        pytest.skip(f"needs the parse extra and spaCy's {MODEL}")
    return parsing.Parser(MODEL, "en")


def count(index, word):
    return len(find(index, resolve(index, word))[0])


def test_parsed_text_has_arcs_and_separate_parts_of_speech(parser, run, tmp_path):
    text = "The old bank closed.\n\nWe bank with them.\n\nShe robbed two\nbanks in Zürich.\n"
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert run("index", tmp_path / "a.txt", "-o", tmp_path / "a.index", "--parse", MODEL).code == 0
    index = si.Index.open(tmp_path / "a.index")
    assert [count(index, word) for word in ("bank.n", "bank.v", "bank")] == [2, 1, 3]
    edges = dependency_graph(index, "bank.n").edges()
    assert {("bank.n", "old", 1, "amod"), ("rob", "bank.n", 1, "dobj")} <= set(edges)
    assert ("bank.v", "we", 1, "nsubj") in dependency_graph(index, "bank.v").edges()


def test_a_treebank_separates_parts_of_speech(shared):
    index = si.Index.build(shared / "data" / "treebanks" / "en_ewt-ud-dev.conllu.zst")
    nouns, verbs = count(index, "work.n"), count(index, "work.v")
    assert min(nouns, verbs) > 10
    assert nouns + verbs == count(index, "work")


def test_a_long_paragraph_is_parsed_in_stretches(parser, monkeypatch):
    monkeypatch.setattr(parsing, "_STRETCH", 100)
    text = "The dog chased a cat. " * 30
    [document] = parser.parse([Document(text, "long")])
    tokens = document.tokens
    assert [text[token.start : token.end] for token in tokens] == text.replace(".", " .").split()
    dogs = [place for place, token in enumerate(tokens) if token.lemma == "dog"]
    assert [tokens[place].head for place in dogs] == [place + 1 for place in dogs]


@pytest.mark.parametrize("text", ["x" * 35_000, "a b\n" * 9000, "a.\r\n\r\n  b \n \nc"])
def test_stretches_are_short_and_lose_nothing(text):
    pieces = [text[start:end] for start, end in parsing._stretches(text)]
    assert max(map(len, pieces)) <= parsing._STRETCH
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_blank_documents_and_given_arcs_pass_through(parser):
    given = [Token(0, 2, "go", "VERB"), Token(3, 5, "on", "ADP", 0, "mine")]
    documents = [Document(" ", "a"), Document("go on", "b", tokens=given), Document("Hi", "c")]
    blank, treebank, raw = parser.parse(documents)
    assert (blank.tokens, treebank.tokens, len(raw.tokens)) == (None, given, 1)


def test_a_model_for_another_language_is_refused(parser):
    with pytest.raises(si.SettingError, match="Add lang='en'"):
        parsing.Parser(MODEL, "de")


@needs_spacy
@pytest.mark.parametrize(
    ("model", "advice"),
    [("en_absent_sm", "python -m spacy download en_absent_sm"), ("no/such", "or its folder")],
)
def test_a_missing_model_says_what_to_do(run, sample_path, tmp_path, model, advice):
    result = run("index", sample_path, "-o", tmp_path / "a.index", "--parse", model)
    assert result.code and advice in result.err
    assert not (tmp_path / "a.index").exists()


def test_a_missing_extra_prints_its_install_command(run, sample_path, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    result = run("index", sample_path, "-o", tmp_path / "a.index", "--parse", MODEL)
    assert result.code and "pip install 'senseinduce[parse]'" in result.err
