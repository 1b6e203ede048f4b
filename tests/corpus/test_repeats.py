"""A text that is given twice counts once."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus import index as indexing
from senseinduce.io import plain
from senseinduce.io.reading import read_documents
from senseinduce.vectors.space import Space

RELEASE = Path(__file__).parents[1] / "releases"
SPAM = "Buy a cheap bass today, or win a crane, a mole and a spring in our casino lottery."


@pytest.fixture
def rows(sample_path):
    return [json.loads(line) for line in sample_path.read_text().splitlines()]


def size(index):
    index = index if isinstance(index, si.Index) else si.Index.open(index)
    return index.documents, index.vocabulary.tokens


def test_a_file_that_was_compressed_since_adds_nothing(sample_path, tmp_path, run):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.txt").write_text("A bass swam by.")
    copy = Path(shutil.copy(sample_path, folder))
    documents, words = size(si.Index.build(folder, path := tmp_path / "index"))
    (folder / "sample.jsonl.gz").write_bytes(gzip.compress(copy.read_bytes()))
    copy.unlink()
    assert "Nothing was added" in run("index", folder, "-o", path, "--append").err
    (folder / "b.txt").write_text("Cranes fly.")
    assert "given before: 172 (the first is " in run("index", folder, "-o", path, "--append").err
    assert size(path) == (documents + 1, words + 2)
    assert si.info(path)["repeated_rows"] == 0


def test_a_text_is_known_under_any_name_format_and_line_ends(tmp_path, run):
    text = "A bass swam by.\n\nIt was café brown."
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.json").write_text(json.dumps({"text": f"\ufeff {text}"}))
    (folder / "b.txt").write_bytes(f"{text}\n".replace("\n", "\r\n").encode("utf-16"))
    (folder / "c.csv").write_text(f'text,year\n"{text}",1990\n"{text} So.",1991\n')
    (folder / "d.txt.gz").write_bytes(gzip.compress(text.replace("\n", "\r").encode()))
    assert "given before: 3 (the first is b.txt)" in run("index", folder, "-o", tmp_path / "i").err
    assert size(tmp_path / "i") == (2, 17)


def test_a_long_text_is_compared_whole_wherever_it_is_cut(rows, tmp_path, monkeypatch):
    text = "\n\n".join(row["text"] for row in rows)
    monkeypatch.setattr(plain, "PIECE", 40_000)
    for name, content in {"a": text, "b": text.replace("\n", "\r\n"), "c": f"{text} End."}.items():
        (tmp_path / f"{name}.txt").write_text(content, newline="")
    words = size(si.Index.build(tmp_path / "a.txt"))[1]
    assert size(index := si.Index.build(tmp_path)) == (2, 2 * words + 1)
    assert size(index.append([si.Document(text, "whole")])) == (2, 2 * words + 1)


@pytest.mark.parametrize("characters", [30_000, 10**7])
def test_repeated_rows_are_kept_but_make_no_sense(rows, monkeypatch, characters):
    documents = [si.Document(row["text"], row["id"]) for row in rows]
    clean = si.Index.build([*documents, si.Document(SPAM, "0")])
    spam = [si.Document(SPAM, str(n), {"half": str(n // 500)}) for n in range(1000)]
    monkeypatch.setattr(indexing, "SHARD_CHARACTERS", characters)
    notes = []
    with si.listening(notes.append):
        index = si.Index.build([*spam[:500], *documents]).append(spam[500:])
    assert "counted once: 499 (the first is 1)" in notes[0]
    assert (size(index), si.info(index)["repeated_rows"]) == (size(clean), 999)
    assert np.array_equal(Space.of(index).topics, Space.of(clean).topics)
    for method in ("usage-graph", "hyperlex", "markov", "lin-tree"):
        ours, theirs = (si.induce(each, "bass", method=method) for each in (index, clean))
        assert (ours["bass"].count, ours["bass"].senses) == (
            theirs["bass"].count,
            theirs["bass"].senses,
        )
    assert len(ours.tag(index)) == len(theirs.tag(clean)) + 999
    assert len(list(si.search(index, "bass", ours, where={"half": "1"}).rows())) == 500
    half = si.induce(index, "casino", method="usage-graph", where={"half": "1"})
    assert half["casino"].count == 1


def test_a_repeated_parse_adds_no_arcs(tmp_path):
    parsed = si.Index.build(RELEASE / "parsed.conllu")
    [document, *others] = read_documents([RELEASE / "parsed.conllu"])
    doubled = si.Index.build([document, replace(document, id="copy"), *others])
    for name in ("tokens", "heads", "relations"):
        counted = getattr(doubled.shard(0).counted(), name)
        assert np.array_equal(counted, getattr(parsed.shard(0), name))


def test_cluster_answers_every_repeated_row(rows):
    usages = [si.Usage("bass", row["text"], id="same") for row in rows if " bass " in row["text"]]
    tags, _ = si.cluster(usages * 2, method="usage-graph")
    once, _ = si.cluster(usages, method="usage-graph")
    assert [(t.id, t.sense, t.start) for t in tags] == [(t.id, t.sense, t.start) for t in once] * 2


def test_the_texts_of_a_format_1_index_are_known(sample_path, tmp_path):
    index = si.Index.open(shutil.copytree(RELEASE / "0.1.0" / "index", tmp_path / "index"))
    whole = si.Index.build([sample_path, RELEASE / "parsed.conllu"])
    assert size(index.append(sample_path)) == size(whole)


def test_files_that_differ_only_in_the_middle_are_both_added(tmp_path):
    ends = "The bass swam by. " * 20_000
    for word in ("crane", "heron"):
        (tmp_path / f"{word}.txt").write_text(f"{ends}{word}. {ends}")
    index = si.Index.build(tmp_path / "crane.txt").append(tmp_path / "heron.txt")
    assert si.info(index, "heron")["count"] == 1
