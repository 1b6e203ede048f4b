"""Indexing into an index is refused where that would drop documents, and only there."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

import senseinduce as si
from senseinduce.corpus import index as index_module
from senseinduce.corpus import losses

RELEASED = Path(__file__).parents[1] / "releases" / "0.1.0" / "index"


@pytest.fixture(scope="module")
def texts(sample_path):
    return [json.loads(line)["text"] for line in sample_path.read_text().splitlines()[:30]]


def rows(texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts)


@pytest.fixture
def folder(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "SHARD_CHARACTERS", 5000)
    monkeypatch.chdir(tmp_path)
    (folder := Path("corpus")).mkdir()
    (folder / "b.txt").write_text(texts[0])
    (folder / "c.jsonl").write_text(rows(texts[1:9]))
    (folder / "d.txt").write_text("a bass in the lkae")
    si.Index.build(folder, "index")
    return folder


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 3))


def compress(file):
    Path(f"{file}.gz").write_bytes(gzip.compress(file.read_bytes()))
    file.unlink()


@pytest.mark.parametrize(
    "change",
    [
        lambda folder, texts: None,
        lambda folder, texts: (folder / "a.txt").write_text(texts[20]),
        lambda folder, texts: rewrite(folder / "b.txt", " the ", " teh "),
        lambda folder, texts: rewrite(folder / "c.jsonl", " the ", " "),
        lambda folder, texts: rewrite(folder / "d.txt", "lkae", "lake"),
        lambda folder, texts: (folder / "b.txt").write_text("\n\n".join([texts[0], *texts[20:]])),
        lambda folder, texts: (folder / "c.jsonl").write_text(rows(texts[12:0:-1])),
        lambda folder, texts: (folder / "b.txt").rename(folder / "z.txt"),
        lambda folder, texts: compress(folder / "c.jsonl"),
        lambda folder, texts: (folder / "c.jsonl").write_text(rows(["\n\n".join(texts[1:9])])),
    ],
)
def test_the_same_command_works_while_no_document_goes(folder, texts, change, run):
    change(folder, texts)
    assert run("index", folder, "-o", "index").code == 0
    assert si.Index.open("index").fingerprint == si.Index.build(folder).fingerprint


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda folder, texts: (folder / "b.txt").unlink(), r"1 document .*: b\.txt\."),
        (lambda folder, texts: (folder / "b.txt").write_text(texts[20]), r"1 document .*: b\.txt"),
        (lambda folder, texts: (folder / "d.txt").write_text("a mole in the lawn"), r": d\.txt"),
        (lambda folder, texts: (folder / "b.txt").write_text(texts[0][:50]), r": b\.txt"),
        (lambda folder, texts: (folder / "c.jsonl").write_text(rows(texts[3:20])), "2 documents"),
        (lambda folder, _: si.Index.open("index").append([si.Document("A crane.", "x")]), ": x"),
    ],
)
def test_losing_documents_is_refused(folder, texts, change, said):
    change(folder, texts)
    before = sorted(Path("index").glob("*.arrays"))
    with pytest.raises(si.StoreError, match=f"{said}.*Index.append.*replace=True"):
        si.Index.build(folder, "index")
    assert set(Path("index").glob("*.arrays")) <= set(before)
    assert si.Index.open("index").documents >= 10
    si.Index.build(folder, "index", replace=True)


def test_a_forgotten_append_is_refused(folder, texts, run):
    Path("new.txt").write_text(texts[20])
    for source, stdin in ("new.txt", None), ("-", texts[20]):
        result = run("index", source, "-o", "index", stdin=stdin)
        assert result.code == 1
        assert all(
            part in result.err for part in ("10 documents", "b.txt", "--append", "--replace")
        )
    assert run("index", "new.txt", "-o", "index", "--replace").code == 0
    assert si.Index.open("index").documents == 1


def test_long_work_is_refused_before_it_begins(folder, texts, monkeypatch):
    monkeypatch.setattr(losses, "_LONG_WORK", 0)
    compress(folder / "c.jsonl")
    si.Index.build(folder, "index")
    Path("new.jsonl").write_text("not even JSON")
    with pytest.raises(si.StoreError, match="10 documents from 3 files"):
        si.Index.build("new.jsonl", "index")


def test_one_document_does_not_stand_for_many_of_its_mould(tmp_path):
    text = "Report {} says that the bass were in the lake all day, and that none of them bit."
    documents = [si.Document(text.format(number), str(number)) for number in range(9)]
    si.Index.build(documents[:8], tmp_path / "index")
    with pytest.raises(si.StoreError, match="8 documents"):
        si.Index.build(documents[8:], tmp_path / "index")


def test_the_same_file_may_be_read_in_another_way(tmp_path):
    (file := tmp_path / "a.csv").write_text("text,body\nA title,The bass swam under the bridge.\n")
    si.Index.build(file, tmp_path / "index")
    assert si.Index.build(file, tmp_path / "index", text_field="body").vocabulary.tokens == 6


def test_an_index_of_the_first_release_is_guarded_too(tmp_path):
    index = si.Index.open(path := shutil.copytree(RELEASED, tmp_path / "index"))
    held = [
        si.Document(s.read(0, len(s.tokens) - 1).text, "") for s in map(index.shard, index.shards)
    ]
    with pytest.raises(si.StoreError, match=f"{index.documents} documents"):
        si.Index.build([si.Document("A bass.", "new")], path)
    assert si.Index.build(held, path).documents == 2
