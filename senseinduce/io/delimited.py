"""CSV and TSV. The header shows which separator is in use, whatever the extension says."""

import csv
import io
import re
from collections.abc import Iterator

from senseinduce.io.source import RECORD_LIMIT, Source
from senseinduce.io.tables import Header, Row, find_header, named_rows
from senseinduce.runtime.reporting import option

# Apostrophes already there are counted in, or `unguard` could not tell theirs from ours.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?")


def delimited_rows(source: Source, text_field: str) -> Iterator[Row]:
    csv.field_size_limit(RECORD_LIMIT)  # its own is 128 KB
    sample = source.head.decode(errors="replace")
    separators = {"tsv": "\t,;|", "raw-tsv": "\t"}.get(source.file.format, ",\t;|")
    headers = {separator: _header(sample, separator, text_field) for separator in separators}
    separator = max(headers, key=lambda separator: headers[separator].fit)
    quoted = source.file.format != "raw-tsv" and (separator != "\t" or _quotes_cells(sample))
    # Only the header can show that a space after a separator is not part of the cell.
    names = headers[separator].cells[1:]
    spaced = bool(names) and all(name.startswith(" ") for name in names)
    return named_rows(source, _cells(source, separator, quoted, spaced), text_field)


def _header(sample: str, separator: str, text_field: str) -> Header:
    return find_header(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), text_field)


def _quotes_cells(sample: str) -> bool:
    """Spreadsheets quote cells. Scripts often just join them with tabs, leaving quotes as text."""
    try:
        list(csv.reader(io.StringIO(sample, newline=""), delimiter="\t", strict=True))
    except csv.Error as error:
        return "end of data" in str(error)  # the sample may well end inside a quoted cell
    return True


def _cells(
    source: Source, separator: str, quoted: bool, spaced: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line for _, line in source.lines()),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=spaced,
        strict=True,
    )
    number = 1
    try:
        for cells in reader:
            yield number, [unguard(cell) for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        other = f", or give {option('format', 'raw-tsv')} if no cell is quoted" * (
            separator == "\t"
        )
        raise source.error(
            number,
            f"a cell is malformed or too long ({error}). Close its quotes, and write a quote "
            f'inside it as ""{other}.',
        ) from error


def guard(cell: str) -> str:
    return f"'{cell}" if _needs_guard(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def _needs_guard(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)
