"""CSV and TSV. The header shows which separator is in use, whatever the extension says."""

import csv
import io
import re
from collections.abc import Iterator

from senseinduce.io.source import RECORD_LIMIT, Source
from senseinduce.io.tables import Header, Row, find_header, is_graph_table, named_rows
from senseinduce.runtime.reporting import option

type Grid = Iterator[tuple[int, list[str]]]  # each row's first line, and its cells
# Apostrophes already there are counted in, or `unguard` could not tell theirs from ours.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?")


def delimited_rows(source: Source, text_field: str) -> Iterator[Row]:
    csv.field_size_limit(RECORD_LIMIT)  # its own is 128 KB
    sample = source.head.decode(errors="replace")
    separators = {"tsv": "\t,;|", "raw-tsv": "\t"}.get(source.file.format, ",\t;|")
    headers = {separator: _header(sample, separator, text_field) for separator in separators}
    separator = max(headers, key=lambda separator: headers[separator].fit)
    width = len(headers[separator].cells)
    quoted = source.file.format != "raw-tsv" and (separator != "\t" or _quotes_cells(sample, width))
    if separator == "\t" and is_graph_table(headers[separator].cells):  # unless saved again
        quoted &= '""' in sample or sample.startswith('"')
    # Only the header can show that a space after a separator is not part of the cell.
    names = headers[separator].cells[1:]
    spaced = bool(names) and all(name.startswith(" ") for name in names)
    grid = _cells(source, separator, quoted, spaced)
    if quoted:
        grid = _watching_quotes(source, grid, separator, width)
    return named_rows(source, grid, text_field)


def _header(sample: str, separator: str, text_field: str) -> Header:
    return find_header(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), text_field)


def _quotes_cells(sample: str, width: int) -> bool:
    """Spreadsheets quote cells. Scripts often just join them with tabs, leaving quotes as text."""

    def records(strict: bool) -> list[list[str]]:
        return list(csv.reader(io.StringIO(sample, newline=""), delimiter="\t", strict=strict))

    try:
        records(strict=True)
    except csv.Error as error:
        if "end of data" not in str(error):  # the sample may well end inside a quoted cell
            return False
    long = [lines for cells in records(strict=False) if len(lines := _lines(cells, "\t")) > 1]
    return not long or not all(_are_rows(lines, "\t", width) for lines in long)


def _lines(cells: list[str], separator: str) -> list[str]:
    return [line for line in re.split("[\r\n]", separator.join(cells)) if line.strip()]


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one record are really rows, which a stray quote took in."""
    widths = [line.count(separator) + 1 for line in lines]
    shapes = {re.sub(r"\d+", "0", line.partition(separator)[0]) for line in lines}
    is_numbered = len(shapes) == 1 and "0" in shapes.pop() and min(widths) > 1  # as ids are
    if separator != "\t":  # prose has commas of its own
        return is_numbered and min(widths) >= width
    is_indented = all(line.startswith("\t") for line in lines[1:])  # as paragraphs are
    are_whole = width > 1 and widths.count(width) > max(1, len(lines) // 2)
    return is_numbered or (are_whole and not is_indented)


def _watching_quotes(source: Source, grid: Grid, separator: str, width: int) -> Grid:
    """Name a stray quote that the sample did not show, until a cell is plainly quoted by design."""
    for number, cells in grid:
        yield number, cells
        if "\n" not in "".join(cells) or len(lines := _lines(cells, separator)) < 2:
            continue
        are_rows = _are_rows(lines, separator, width)
        if are_rows and separator == "\t":
            raise source.error(
                number,
                "a quote opens here and takes in the rows that follow. If quotes are text in this "
                f"file, give {option('format', 'raw-tsv')}; if not, save it as CSV.",
            )
        if are_rows or (width == 1 and source.file.format == "tsv"):  # one column cannot tell
            source.remark(number, "Lines read as one cell for their opening quote, not as rows")
        else:
            yield from grid


def _cells(source: Source, separator: str, quoted: bool, spaced: bool) -> Grid:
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
