"""Writing rows as JSON Lines, CSV, TSV, a workbook or Parquet; and writing XML."""

import codecs
import csv
import math
import re
import tempfile
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
lazy from xml.etree.ElementTree import Element, tostring

import orjson
lazy import polars as pl
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from senseinduce.io.delimited import guard
from senseinduce.io.outputs import Output
from senseinduce.runtime.errors import StoreError

Rows = Iterable[Mapping[str, Any]]

_JSON = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
_PLAIN = {str, int, type(None)}
_BATCH = 50_000  # rows
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_table(rows: Rows, output: Output) -> None:
    if output.extension == ".parquet":
        with output.draft() as draft:
            _write_parquet(rows, draft)
    elif output.extension == ".xlsx":
        with output.draft() as draft:
            _write_workbook(rows, draft, output.path)
    else:
        with output.stream() as stream:
            if output.extension in (".csv", ".tsv"):
                _write_delimited(rows, stream, output)
            else:
                stream.writelines(_json(row) + b"\n" for row in rows)


def xml_document(root: Element, *, mixed: Container[str] = (), doctype: str = "") -> bytes:
    """Indented, but for the `mixed` tags that hold text. What XML cannot hold is spelled out."""
    _indent(root, mixed, "\n")
    text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(root, "unicode"))
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', doctype, text]
    return "".join(f"{line}\n" for line in lines if line).encode()


def _indent(element: Element, mixed: Container[str], margin: str) -> None:
    if len(element) and element.tag not in mixed:
        element.text = f"{margin}  "
        for child in element:
            _indent(child, mixed, element.text)
            child.tail = element.text
        element[-1].tail = margin


def _json(value: Any) -> bytes:
    return orjson.dumps(value, default=_for_json, option=_JSON)


def _for_json(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else str(value)


def _flat(cell: Any) -> Any:
    """A value that fits in one cell."""
    if (kind := type(cell)) in _PLAIN or (kind is float and math.isfinite(cell)):
        return cell
    if kind is dict:
        return _json(cell).decode()
    if hasattr(cell, "tolist"):  # NumPy
        cell = cell.tolist()
    if isinstance(cell, list | tuple):
        return ", ".join(item if isinstance(item, str) else _json(item).decode() for item in cell)
    if isinstance(cell, Mapping):
        return _json(cell).decode()
    if isinstance(cell, float) and not math.isfinite(cell):
        return None
    return cell if isinstance(cell, str | int | float | date | time) else str(cell)


@contextmanager
def _as_grid(rows: Rows, folder: Path | None) -> Iterator[Iterator[list[Any]]]:
    """The header, then each row's cells. Rows wait on disk, as the last may add a column."""
    columns: dict[str, Any] = {}
    with tempfile.TemporaryFile(dir=folder) as spool:
        for row in rows:
            columns |= row
            cells = [c if type(c) in _PLAIN else _flat(c) for c in map(row.get, columns)]
            spool.write(_json(cells) + b"\n")
        spool.seek(0)
        body = (cells + [None] * (len(columns) - len(cells)) for cells in map(orjson.loads, spool))
        yield chain([list(columns)], body) if columns else iter(())


def _write_delimited(rows: Rows, file: IO[bytes], output: Output) -> None:
    separator = "," if output.extension == ".csv" else "\t"
    with _as_grid(rows, output.folder) as grid:
        csv.writer(codecs.getwriter("utf-8")(file), delimiter=separator).writerows(
            [guard(cell) if isinstance(cell, str) else cell for cell in cells] for cells in grid
        )


def _write_workbook(rows: Rows, draft: Path, path: Path) -> None:
    try:
        with (
            _as_grid(rows, draft.parent) as grid,
            Workbook(draft, {"constant_memory": True, "use_zip64": True}) as book,
        ):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate(grid):
                for column, cell in enumerate(cells):
                    if _write_cell(sheet, row, column, cell):
                        raise StoreError(
                            f"Cannot write row {row + 1:,} of {path}: a sheet holds at most "
                            f"{_SHEET_ROWS:,} rows, {_SHEET_COLUMNS:,} columns and "
                            f"{_CELL_LENGTH:,} characters in a cell. Write .csv or .parquet."
                        )
    except FileCreateError as error:
        raise error.args[0] from error  # the OSError that it wraps


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> Any:
    """Write one cell, never as a formula or a link. Returns zero if it fitted."""
    if isinstance(cell, int) and abs(cell) >= 10**15:  # a float would round such an id
        cell = str(cell)
    if not isinstance(cell, str) or not cell:
        return sheet.write(row, column, cell)
    if cell.startswith("<r>") and cell.endswith("</r>"):  # xlsxwriter would take it for its own XML
        return sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    return sheet.write_string(row, column, cell)


def _write_parquet(rows: Rows, draft: Path) -> None:
    """Batches wait on disk, as the last may add a column or widen a type."""
    rows = iter(rows)
    with tempfile.TemporaryDirectory(prefix=".", dir=draft.parent) as folder:
        parts: list[pl.LazyFrame] = []
        while batch := list(islice(rows, _BATCH)):
            columns = dict.fromkeys(chain.from_iterable(batch))
            cells = {column: [_flat(row.get(column)) for row in batch] for column in columns}
            part = Path(folder, f"{len(parts)}.parquet")
            pl.DataFrame(cells, strict=False).write_parquet(part, compression="lz4")
            parts.append(pl.scan_parquet(part, glob=False))
        with draft.open("wb") as file:
            pl.concat(parts or [pl.LazyFrame()], how="diagonal_relaxed").sink_parquet(file)
