"""Workbooks and Parquet: tables whose readers need a whole file that they can seek in."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

lazy import polars as pl
lazy from python_calamine import CalamineError, CalamineWorkbook

from senseinduce.io.files import accessing, extensions
from senseinduce.io.source import ARCHIVE_LIMIT, Source
from senseinduce.io.tables import Row, as_text, find_header, listed, named_rows

_BATCH = 1000  # rows


def workbook_rows(source: Source, text_field: str) -> Iterator[Row]:
    source.unit = "row"
    if not (sheets := _sheets(source)):
        return
    best = max(sheets, key=lambda name: find_header(sheets[name], text_field).fit[0])
    if others := [name for name in sheets if name != best]:
        source.remark(None, f"Workbooks read from sheet {best!r} only, not {listed(others)}")
    grid = ([_whole(cell) for cell in cells] for cells in sheets[best])
    yield from named_rows(source, enumerate(grid, 1), text_field)
    source.advance(source.file.size or 0)


def _sheets(source: Source) -> dict[str, list[list[Any]]]:
    with _on_disk(source) as path, accessing(source.file), path.open("rb") as file:
        if not path.stat().st_size:
            return {}
        if _unpacked_size(path) > ARCHIVE_LIMIT:
            raise source.error(
                None,
                f"unpacked, this workbook is over the limit of {ARCHIVE_LIMIT / 1e9:g} GB. "
                "Save it as CSV, which is streamed.",
            )
        try:
            book = CalamineWorkbook.from_filelike(file)
            sheets = (
                book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
            )
            return {s.name: s.to_python(skip_empty_area=False) for s in sheets if s.height}
        except CalamineError as error:
            raise source.error(
                None,
                f"this is not a readable workbook ({error}). Save it again as .xlsx with no "
                "password, or as CSV.",
            ) from error


def _unpacked_size(path: Path) -> int:
    with (
        suppress(zipfile.BadZipFile, ValueError, NotImplementedError),
        zipfile.ZipFile(path) as parts,
    ):
        return sum(part.file_size for part in parts.infolist())
    return 0  # .xls is no archive, and the reader reports damage


def _whole(cell: Any) -> Any:
    """A workbook holds every number as a float."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def parquet_rows(source: Source) -> Iterator[Row]:
    source.unit = "row"
    number = 0
    with _on_disk(source) as path, accessing(source.file):
        if not path.stat().st_size:
            return
        try:
            table = pl.scan_parquet(path, glob=False)
            total = table.select(pl.len()).collect().item()
            for batch in table.collect_batches(chunk_size=_BATCH):
                names, rows = batch.columns, zip(*map(_cells, batch), strict=True)
                yield from enumerate((dict(zip(names, r, strict=True)) for r in rows), number + 1)
                number += len(batch)
                source.advance((source.file.size or 0) * len(batch) / max(total, 1))
            if number != total:  # never take a reader that gave up for the end of the file
                raise pl.exceptions.ComputeError(f"{number:,} of its {total:,} rows were read")
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            cause = str(error).partition("\n")[0]
            raise source.error(
                number and number + 1,
                f"this is truncated, corrupt or not Parquet ({cause}). Export it again.",
            ) from error


def _cells(column: pl.Series) -> list[Any]:
    try:
        cells = column.to_list()
    except ValueError, OverflowError, TypeError:  # a year past 9999; a map whose keys are lists
        if column.dtype.is_temporal():
            return column.dt.to_string().to_list()
        cells = column.to_physical().to_list()
    return cells if column.dtype in (pl.String, pl.Int64) else list(map(_as_in_json, cells))


def _as_in_json(cell: Any) -> Any:
    """Parquet holds what JSON cannot: bytes, huge integers, and keys of any type."""
    if isinstance(cell, dict):
        return {as_text(_as_in_json(key)): _as_in_json(value) for key, value in cell.items()}
    if isinstance(cell, list):
        return list(map(_as_in_json, cell))
    is_huge = isinstance(cell, int) and not -(2**63) <= cell < 2**64
    return as_text(cell) if is_huge or isinstance(cell, bytes) else cell


@contextmanager
def _on_disk(source: Source) -> Iterator[Path]:
    """The file itself, or a plain copy of one that is compressed or piped."""
    path = source.file.path
    if path and source.file.size is not None and not extensions(path)[1]:
        yield path
        return
    source.file = source.file._replace(size=None)  # the copying moves the bar
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "table")
        with accessing(source.file), copy.open("wb") as file:
            file.writelines(source.raw_blocks)
        yield copy
