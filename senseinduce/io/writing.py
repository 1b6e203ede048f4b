"""Writing rows as JSON Lines, CSV, TSV, a workbook or Parquet."""

import csv
import io
import math
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import orjson
lazy import polars as pl
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from senseinduce.io.delimited import guard
from senseinduce.io.files import extensions, through
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.files import PathLike, replacing

Rows = Iterable[Mapping[str, Any]]

_JSON = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
_BATCH = 50_000  # rows
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767


def write_table(rows: Rows, path: PathLike | None) -> None:
    """Write `rows` where `check_output` allowed it; None or "-" is JSON Lines on stdout."""
    file = None if path is None or str(path) == "-" else Path(path)
    extension = extensions(file)[0] if file else ".jsonl"
    if extension == ".key":
        raise StoreError(f"Cannot write {file}: a key file holds only sense tags. Write .csv.")
    if file and extension == ".parquet":
        with replacing(file) as draft:
            _write_parquet(rows, draft)
    elif file and extension == ".xlsx":
        with replacing(file) as draft:
            _write_workbook(rows, draft, file)
    elif file or hasattr(sys.stdout, "buffer"):
        with output_stream(file) as stream:
            if file and extension in (".csv", ".tsv"):
                _write_delimited(rows, stream, "," if extension == ".csv" else "\t", file)
            else:
                stream.writelines(_json(row) + b"\n" for row in rows)
    else:  # a notebook
        sys.stdout.writelines(_json(row).decode() + "\n" for row in rows)
        sys.stdout.flush()


@contextmanager
def output_stream(path: Path | None) -> Iterator[IO[bytes]]:
    """Bytes to stdout, or to a file that is compressed as its name says and appears only whole."""
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.flush()
        return
    with (
        replacing(path) as draft,
        draft.open("wb") as file,
        through(extensions(path)[1], file, "wb") as stream,
    ):
        stream.write(b"")  # or an empty .zst would have no frame
        yield stream


def _json(value: Any) -> bytes:
    return orjson.dumps(value, default=_for_json, option=_JSON)


def _for_json(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else str(value)


def _flat(cell: Any) -> Any:
    """A value that fits in one cell."""
    if cell is None or type(cell) in (str, int):
        return cell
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
def _as_grid(rows: Rows, beside: Path) -> Iterator[Iterator[list[Any]]]:
    """The header, then each row's cells. Rows wait on disk, as the last may add a column."""
    columns: dict[str, None] = {}
    with tempfile.TemporaryFile(dir=beside.parent) as spool:
        for row in rows:
            columns.update(dict.fromkeys(row))
            spool.write(_json([_flat(row.get(column)) for column in columns]) + b"\n")
        spool.seek(0)
        body = (cells + [None] * (len(columns) - len(cells)) for cells in map(orjson.loads, spool))
        yield chain([list(columns)], body) if columns else iter(())


def _write_delimited(rows: Rows, file: IO[bytes], separator: str, path: Path) -> None:
    with _as_grid(rows, path) as grid, io.TextIOWrapper(file, "utf-8", newline="") as text:
        csv.writer(text, delimiter=separator).writerows(
            [guard(cell) if isinstance(cell, str) else cell for cell in cells] for cells in grid
        )


def _write_workbook(rows: Rows, draft: Path, path: Path) -> None:
    try:
        with (
            _as_grid(rows, draft) as grid,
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
        pl.concat(parts or [pl.LazyFrame()], how="diagonal_relaxed").sink_parquet(draft)
