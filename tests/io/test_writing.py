import csv
import zipfile

import numpy as np
import polars as pl
import pytest

from senseinduce.io import writing
from senseinduce.io.outputs import TABLES, Output
from senseinduce.io.reading import read_rows, read_usages
from senseinduce.runtime.errors import StoreError

NAMES = ["t.jsonl", "t.jsonl.zst", "t.csv", "t.CSV.gz", "t.tsv", "t.tsv.xz", "t.xlsx", "t.parquet"]
OPENINGS = ["=1+1 ", "+", "- ", "@", "'=", "'", '"a",\n', "\t", "<r>", "{=", "é "]


def write_table(rows, path):
    writing.write_table(rows, Output(path, TABLES, replace=True))


@pytest.mark.parametrize("name", NAMES)
def test_usages_come_back_with_right_offsets(tmp_path, name):
    rows = [
        {"lemma": "bass", "text": f"{text}bass</r>", "start": len(text), "end": len(text) + 4}
        for text in OPENINGS
    ]
    write_table(iter(rows), path := tmp_path / name)
    usages = list(read_usages(path))
    assert [usage.text for usage in usages] == [row["text"] for row in rows]
    assert {usage.text[usage.start : usage.end] for usage in usages} == {"bass"}
    assert list(tmp_path.iterdir()) == [path]


def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers(tmp_path):
    write_table([{"=a": "=1+1", "b": -2.5, "c": "-3", "d": "-3+3"}], path := tmp_path / "t.csv")
    cells = list(csv.reader(path.read_text().splitlines()))
    assert cells == [["'=a", "b", "c", "d"], ["'=1+1", "-2.5", "-3", "'-3+3"]]


def test_no_workbook_cell_is_a_formula_and_numbers_stay_numbers(tmp_path):
    write_table([{"a": "=1+1", "b": -2.5, "c": "7", "d": 10**17 + 1}], path := tmp_path / "t.xlsx")
    with zipfile.ZipFile(path) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert next(read_rows(path))[1] == {"a": "=1+1", "b": -2.5, "c": "7", "d": str(10**17 + 1)}


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.parquet"])
def test_nested_values_are_flattened_and_late_columns_kept(tmp_path, name):
    rows = [{"id": 1, "clues": ["a", "b"]}, {"id": "x", "scores": {"1": np.float32(0.5)}}]
    write_table(rows, path := tmp_path / name)
    first, second = (row for _, row in read_rows(path))
    assert (first["clues"], second["scores"], second["id"]) == ("a, b", '{"1":0.5}', "x")


def test_parquet_types_widen_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_BATCH", 2)
    rows = [{"a": None, "b": 1}, {"a": None, "b": 1.5}, {"a": "x", "b": 2, "c": np.int64(3)}]
    write_table(rows, path := tmp_path / "t.parquet")
    assert pl.read_parquet(path).rows() == [(None, 1, None), (None, 1.5, None), ("x", 2, 3)]


@pytest.mark.parametrize("path", [None, "-"])
def test_standard_output(capsys, path):
    write_table([{"text": "é", "clues": ["a"], "sense": None}], path)
    assert capsys.readouterr().out == '{"text":"é","clues":["a"],"sense":null}\n'


@pytest.mark.parametrize("name", NAMES)
def test_no_rows(tmp_path, name):
    write_table([], tmp_path / name)
    assert list(read_rows(tmp_path / name)) == []


@pytest.mark.parametrize("name", NAMES)
def test_an_interrupted_run_leaves_the_earlier_file(save, tmp_path, name):
    def rows():
        yield {"a": 1}
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_table(rows(), path := save(name, "earlier"))
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_a_workbook_never_cuts_a_cell_short(tmp_path):
    with pytest.raises(StoreError, match=r"row 2 .*32,767"):
        write_table([{"text": "a" * 40_000}], tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("t.docx", "which format"),
        ("t.xlsx.gz", "which format"),
        (".", "is a folder"),
        ("in.csv/t.csv", "is not a folder"),
        ("in.csv", "also an input"),
    ],
)
def test_outputs_that_are_refused(save, tmp_path, name, message):
    with pytest.raises(StoreError, match=message):
        Output(tmp_path / name, TABLES, ["-", save("in.csv", "text")])
