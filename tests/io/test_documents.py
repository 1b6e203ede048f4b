import gzip
import io
import json
import random
import sys
from pathlib import Path

import polars as pl
import pytest

from senseinduce.io import plain as pieces
from senseinduce.io import source
from senseinduce.io.files import through
from senseinduce.io.reading import read_documents, read_lines
from senseinduce.runtime.errors import InputError, SettingError

COMPRESSIONS = [".gz", ".bz2", ".xz", ".zst"]
PROSE = "The café’s bass was “fresh”.\r\n\r\nA naïve crane flew by.\r\n"


def read(*paths, **options):
    return list(read_documents(paths, **options))


def texts(*paths, **options):
    return [document.text for document in read(*paths, **options)]


def compress(compression, data):
    with through(compression, buffer := io.BytesIO(), "wb") as file:
        file.write(data)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_plain_text_is_kept_exactly(save, encoding):
    (document,) = read(save("a.TXT", PROSE.encode(encoding)))
    assert (document.text, document.id, document.metadata) == (PROSE, "a.TXT", {"file": "a.TXT"})


def test_a_guessed_encoding_is_noted_and_can_be_overridden(save, caplog):
    path = save("a.txt", "Zażółć gęślą jaźń".encode("cp1250"))
    read(path)
    assert "encoding=" in caplog.text
    assert texts(path, encoding="cp1250") == ["Zażółć gęślą jaźń"]


def test_json_lines_give_ids_and_metadata(save):
    lines = '{"id": 7, "Text": "a", "year": 1999, "x": null, "tags": ["p"]}\n\n'
    first, second = read(save("c.jsonl", lines + '{"text": "b", "file": "own", "y": NaN}'))
    assert (first.id, first.metadata) == ("7", {"file": "c.jsonl", "year": "1999", "tags": '["p"]'})
    assert (second.id, second.metadata) == ("c.jsonl:3", {"file": "own"})


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a"}, {"text": "b"}]',
        '{"text": "a"}\r{"text": "b"}\r',
        '{\n "text": "a"\n}\n{\n "text": "b"\n}',
    ],
)
def test_json_in_any_layout(save, content):
    assert texts(save("c.json", content)) == ["a", "b"]


def test_parquet(tmp_path):
    pl.DataFrame({"body": ["a", "b"], "n": [1, None]}).write_parquet(path := tmp_path / "[c].pq")
    first, second = read(path, text_field="body")
    assert (first.text, first.metadata["n"], second.id) == ("a", "1", "[c].pq:2")


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_archives_of_several_frames(save, compression):
    data = compress(compression, b'{"text": "a"}\n{"te') + compress(compression, b'xt": "b"}\n')
    assert texts(save(f"c.jsonl{compression}".upper(), data)) == ["a", "b"]


@pytest.mark.parametrize("compression", COMPRESSIONS)
@pytest.mark.parametrize("damage", [lambda data: data[:-3], lambda data: b"junk" + data])
def test_damaged_archives_are_refused(save, compression, damage):
    path = save(f"c.txt{compression}", damage(compress(compression, b"some words " * 999)))
    with pytest.raises(InputError, match=r"c\.txt.*truncated or corrupt"):
        read(path)


def test_a_folder_is_sorted_and_what_is_passed_over_is_one_note(save, tmp_path, caplog):
    for name in ["b/z.txt", "a.md", "README", "x.png", ".git/y.txt", "i/senseinduce.json"]:
        save(name, "words")
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert [document.id for document in read(tmp_path)] == ["README", "a.md", "b/z.txt"]
    (message,) = caplog.messages
    assert all(str(tmp_path / name) in message for name in ["x.png", ".git", "i", "b/loop"])
    with pytest.raises(InputError, match="an index or an inventory"):
        read(tmp_path / "i")


def test_files_of_one_name_get_different_ids(save):
    first, second = read(save("a/x.txt", "one"), save("b/x.txt", "two"))
    assert first.id != second.id


@pytest.mark.parametrize(
    ("content", "format", "expected"),
    [
        ('{"text": "a"}\n{"text": "b"}\n', None, ["a", "b"]),
        ("{braces} in prose\n", None, ["{braces} in prose\n"]),
        ('{"text": "a"}', "text", ['{"text": "a"}']),
        ("text\na\n", "csv", ["a"]),
    ],
)
def test_standard_input(monkeypatch, content, format, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert texts(Path("-"), format=format) == expected


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_pieces_spell_the_original(save, monkeypatch, seed, name):
    monkeypatch.setattr(pieces, "PIECE", 80)
    monkeypatch.setattr(source, "BLOCK", 61)
    text = "".join(random.Random(seed).choices(["é ", "бас ", "word\r\n", "end\n\n"], k=300))
    content = text if name == "a.txt" else json.dumps({"text": text}, ensure_ascii=False)
    parts = read(save(name, content), encoding="utf-8")
    assert "".join(part.text for part in parts) == text
    assert all(text.startswith(part.text, part.offset) for part in parts)
    assert all(len(part.text) <= 80 and part.text[-1].isspace() for part in parts)
    assert len({part.id for part in parts}) == 1


def test_a_piece_ends_at_a_blank_line_if_it_can(save, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE", 20)
    assert texts(save("a.txt", "one two\n\nthree\nfour five"))[0] == "one two\n\n"


@pytest.mark.parametrize("extension", ["txt", "jsonl", "csv", "xlsx", "pq", "conllu", "vrt", "xml"])
def test_an_empty_file_holds_nothing(save, extension):
    assert read(save(f"a.{extension}", "")) == []


def test_rows_without_text_are_counted(save, caplog):
    assert texts(save("a.csv", "id,text\n1,a\n2,\n,\n3, \n")) == ["a"]
    (message,) = caplog.messages
    assert "no text: 2" in message
    assert "a.csv, line 3" in message


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dat", bytes(range(256)), "a.dat: this is a binary file"),
        ("a.txt", gzip.compress(b"words"), "binary file.*compressed"),
        ("a.txt", b"word\n" * 60_000 + b"caf\xe9", "line 60001: byte 0xE9.*encoding="),
        ("a.jsonl", b'{"text": "a"}\n' * 20_000 + b'"\xe9"', "line 20001: byte 0xE9"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "a.jsonl, line 2: this is not valid JSON"),
        ("a.jsonl", '{"text": "\\ud800"}', "line 1: this is not valid JSON"),
        ("a.jsonl", '"words"', "line 1: this is not a JSON object"),
        ("a.jsonl", '{"text": ["a"]}', "line 1: 'text' holds a list"),
        ("a.json", '[{"text": "a"}, {"te', "record 2: this is not valid JSON"),
        ("a.csv", "title,body\na,b\n", "only 'title', 'body'.*text_field="),
        ("a.csv", "id,text\n1,a\n2,b, c\n", "line 3: 3 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a cell is malformed"),
        ("a.csv", "text,text\na,b\n", "'text' twice"),
        ("a.xlsx", "text\na\n", "not a readable workbook"),
        ("a.parquet", "PAR1 and no more", "not Parquet"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files_are_named_with_the_place(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read(save(name, content))


def test_a_missing_file_is_found_before_any_is_read(save, tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.txt"):
        next(read_documents([save("a.txt", "words"), tmp_path / "gone.txt"]))


@pytest.mark.parametrize("option", [{"format": "rtf"}, {"encoding": "klingon"}])
def test_unknown_options(save, option):
    with pytest.raises(SettingError):
        read(save("a.txt", "words"), **option)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.conllu", "a.txt.gz"])
def test_endless_input_is_refused(save, monkeypatch, name):
    monkeypatch.setattr(source, "RECORD_LIMIT", 1000)
    monkeypatch.setattr(source, "ARCHIVE_LIMIT", 1000)
    content = gzip.compress(b"a\n" * 500_000) if name.endswith(".gz") else "a" * 2000
    with pytest.raises(InputError, match="over the limit"):
        read(save(name, content))


def test_lines(save):
    assert list(read_lines(save("a.key", "é a\r\n\r\nb".encode("utf-16")))) == ["é a", "", "b"]


def test_files_with_no_extension_are_told_by_their_content(save, tmp_path):
    extracted = save("wiki_00", '{"id": "7", "text": "a"}\n{"id": "8", "text": "b"}\n')
    save("wiki_01.bz2", compress(".bz2", b'{"text": "c"}\n'))
    save("words", "{braces} in prose")
    assert texts(tmp_path) == ["a", "b", "c", "{braces} in prose"]
    assert texts(extracted, format="text") == [extracted.read_text()]
