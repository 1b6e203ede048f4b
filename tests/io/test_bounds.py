"""Huge inputs in bounded memory, and quick refusals: the same code paths, at small sizes."""

import gzip
import json
import random
import tracemalloc
import zipfile

import pytest

import senseinduce as si
from senseinduce.corpus import index as index_module
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.io import binary, jsonl, source
from senseinduce.io import plain as pieces
from senseinduce.io.reading import read_documents, read_usages


@pytest.fixture
def small_buffers(monkeypatch):
    monkeypatch.setattr(source, "BLOCK", 4096)
    monkeypatch.setattr(jsonl, "LONG", 20_000)
    monkeypatch.setattr(pieces, "_BLOCK", 4096)
    monkeypatch.setattr(pieces, "PIECE", 20_000)
    monkeypatch.setattr(index_module, "SHARD_CHARACTERS", 20_000)
    monkeypatch.setenv("SENSEINDUCE_CORES", "1")


@pytest.mark.parametrize("name", ["one.txt", "one.jsonl"])
def test_a_document_on_one_line_is_never_held_whole(save, small_buffers, name):
    text = "The bass swam in the lake. " * 150_000
    path = save(name, text if name == "one.txt" else json.dumps({"text": text, "id": "last"}))
    si.Index.build(save("warm.txt", text[:2700]))
    tracemalloc.start()
    index = si.Index.build(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(text) / 2
    assert index.documents == 1
    assert len(find(index, resolve(index, "bass"))[0]) == 150_000


@pytest.mark.parametrize("seed", range(10))
def test_long_json_strings_come_back_unchanged(save, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(source, "BLOCK", rng.randrange(50, 90))
    monkeypatch.setattr(jsonl, "LONG", 200)
    monkeypatch.setattr(pieces, "_BLOCK", 7)

    def text():
        return "a" + "".join(rng.choices('ab u:"\\\n\té中🐟', k=rng.choice([5, 300, 3000])))

    rows = [
        {"note": text(), "text": text(), "lemma": "a", "more": [{"x": text()}]} for _ in range(9)
    ]
    lines = [json.dumps(row, ensure_ascii=rng.random() < 0.5) for row in rows]
    path = save("long.jsonl", "\n".join(lines))
    documents = list(read_documents([path], encoding="utf-8"))
    assert [(d.text, d.metadata["note"], json.loads(d.metadata["more"])) for d in documents] == [
        (row["text"], row["note"], row["more"]) for row in rows
    ]
    assert [u.text for u in read_usages(path, encoding="utf-8")] == [row["text"] for row in rows]


def test_a_long_json_string_that_is_cut_off_is_refused(save, small_buffers):
    with pytest.raises(si.InputError, match="line 1: this is not valid JSON"):
        list(read_documents([save("cut.jsonl", '{"text": "' + "word " * 20_000)]))


def test_many_tiny_files_share_a_shard(save, tmp_path):
    for n in range(1000):
        save(f"corpus/{n % 10}/{n}.txt", f"bass {n}")
    index = si.Index.build(tmp_path / "corpus", lang="und")
    assert (index.documents, len(index.shards)) == (1000, 1)


def test_an_endless_archive_is_refused_before_it_is_indexed(save, monkeypatch):
    monkeypatch.setattr(source, "ARCHIVE_LIMIT", 100_000_000)
    member = gzip.compress(b'{"text": "again and again"}\n' * 200_000)
    read = 0
    with pytest.raises(si.InputError, match="expands over the limit"):
        for _ in read_documents([save("endless.jsonl.gz", member * 30)]):
            read += 1
    assert read < 200_000
    assert sum(1 for _ in read_documents([save("dull.txt.gz", member * 2)])) > 1


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(binary, "ARCHIVE_LIMIT", 1000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 2000)
    with pytest.raises(si.InputError, match="over the limit"):
        list(read_documents([tmp_path / "a.xlsx"]))
