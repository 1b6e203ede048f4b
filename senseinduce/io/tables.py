"""Tables: from a grid of cells as people lay it out, to named rows, to documents or usages."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

import orjson

from senseinduce.io import plain
from senseinduce.io.plain import LongText, in_pieces
from senseinduce.io.records import Document, Usage
from senseinduce.io.source import Source
from senseinduce.io.usage_graphs import OFFSETS, as_graphs
from senseinduce.runtime.reporting import note, option

Row = tuple[int, dict[str, Any]]  # its number in the file, and its cells by column

# Each role's names, the preferred first.
_NAMES = {
    "text": ("text", "context", "sentence"),
    "lemma": ("lemma", "word", "target", "target_word", "headword", "keyword"),
    "id": ("id", "context_id", "instance_id", "usage_id", "identifier"),
    "pos": ("pos", "upos", "part_of_speech"),
    "start": ("start", "begin", "start_offset", "char_start", "start_char"),
    "end": ("end", "end_offset", "char_end", "end_char"),
    "positions": ("positions", OFFSETS),
}
_MAY_BE_CLASSES = ("target", "keyword")
JUDGED_ROWS = 100  # tell usages from documents
_LETTERS = re.compile(r"[^\W\d_]+")
Cells = Sequence[Any]
_TOP = 20  # the header is among this many rows, empty ones aside
# 12, 12.0 or 1.2E+01, but not 12.000, which may be twelve thousand.
_COUNT = re.compile(r"\+?\d{1,15}([.,]0{0,2}|(\.\d+)?[eE]\+?\d\d?)?")
_POSITION = re.compile(r"(\d{1,15})\s*[-:]\s*(\d{1,15})")


@lru_cache(maxsize=256)
def roles(columns: tuple[str, ...], text_field: str = "text") -> Mapping[str, str]:
    """The column that plays each role, for those roles that have one."""
    by_name = {_plain(column): column for column in reversed(columns)}
    by_name |= {column: column for column in columns}  # an exact spelling wins
    names = _NAMES if text_field == "text" else _NAMES | {"text": (text_field, _plain(text_field))}
    found: dict[str, str] = {}
    for role, candidates in names.items():
        free = (by_name[name] for name in candidates if name in by_name)
        if column := next((column for column in free if column not in found.values()), None):
            found[role] = column
    return found


def as_text(value: Any) -> str:
    """A cell as a string: null is empty, 12.0 is 12, and what is nested is JSON."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, bytes):  # older Parquet writers do not mark strings as such
        return value.decode(errors="backslashreplace").replace("\0", r"\x00")
    if value is None or value != value:  # NaN is a missing number
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return orjson.dumps(value, default=str).decode()
    return str(value)


def is_blank(value: Any) -> bool:
    text = as_text(value)
    return not text or text.isspace()


def listed(columns: Iterable[str]) -> str:
    names = [repr(column[:40]) for column in columns]
    return ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")


class Header(NamedTuple):
    position: int  # among the rows that are not empty
    cells: Cells
    fit: tuple[int, int]  # how many of its names we know, then how many it has


def find_header(grid: Iterable[Cells], text_field: str) -> Header:
    """The top row with the most names that we know, or else the first with several cells."""
    if not (top := list(islice(filter(_filled, grid), _TOP))):
        return Header(0, [], (0, 0))
    known = [roles(tuple(as_text(cell)[:200] for cell in cells), text_field) for cells in top]
    wide = next((position for position, cells in enumerate(top) if _filled(cells) > 1), None)
    # Under the first row that has several cells, one known name may be mere data.
    candidates = [
        position
        for position, names in enumerate(known)
        if len(names) > 1 or "text" in names or (names and position == wide)
    ]
    position = max(candidates, key=lambda position: len(known[position]), default=wide or 0)
    return Header(position, top[position], (len(known[position]), _filled(top[position])))


def named_rows(source: Source, grid: Iterator[tuple[int, Cells]], text_field: str) -> Iterator[Row]:
    grid = (row for row in grid if not all(map(is_blank, row[1])))
    if not (top := list(islice(grid, _TOP))):
        return
    position = find_header((cells for _, cells in top), text_field).position
    for number, _ in top[:position]:
        source.remark(number, "Rows above the header, taken for a title")
    header_number, header = top[position]
    names = [as_text(cell).strip() for cell in header]
    if twice := {name for name in names if name and names.count(name) > 1}:
        raise source.error(
            header_number, f"the header has {listed(sorted(twice))} twice. Rename one of them."
        )
    if len(top) == position + 1 and "text" not in roles(tuple(names), text_field):
        source.remark(header_number, "Tables of one row, taken for a header")
    for number, cells in chain(top[position + 1 :], grid):
        if _filled(cells[len(names) :]):
            raise source.error(
                number,
                f"{len(cells)} cells, but the header ({listed(names)}) has {len(names)}. "
                "Put double quotes around a cell that holds the separator, or mend the header.",
            )
        if cells == header:  # left where files were joined
            source.remark(number, "Rows passed over for repeating the header")
            continue
        padded = chain(cells, [""] * (len(names) - len(cells)))
        row = {
            name or f"column {column}": cell
            for column, (name, cell) in enumerate(zip(names, padded, strict=False), 1)
            if name or not is_blank(cell)
        }
        yield number, row


def names_words(source: Source, rows: Sequence[Row], text_field: str) -> bool:
    """Whether a table's first rows are usages. A `target` may be the class of a text instead."""
    columns = roles(tuple(rows[0][1]), text_field) if rows else {}
    if (column := columns.get("lemma")) is None:
        return False
    if _plain(column) not in _MAY_BE_CLASSES or columns.keys() & {"pos", "start", "positions"}:
        return True
    are_there = [
        _is_in(word[0], as_text(row.get(columns.get("text", ""))))
        for _, row in rows
        if isinstance(cell := row.get(column), str) and (word := _LETTERS.search(cell))
    ]
    if 2 * sum(are_there) < len(are_there):
        note(
            f"{source} is read as running text, as its texts seldom hold their {column!r}. "
            "If that is a usage's word, rename the column to 'lemma'."
        )
        return False
    return bool(are_there)


def _is_in(word: str, text: str) -> bool:
    """But for its last letter, which an ending may change."""
    stem = word[: max(3, len(word) - 1)].casefold()
    return re.search(f"(?<![a-z]){re.escape(stem)}", text.casefold()) is not None


def table_documents(source: Source, rows: Iterable[Row], text_field: str) -> Iterator[Document]:
    name = source.file.name
    layout = None
    for number, row in rows:
        if layout != (layout := tuple(row)):
            columns = roles(layout, text_field)
            text_column, id_column = columns.get("text", ""), columns.get("id", "")
            fields = [column for column in layout if column not in (text_column, id_column)]
        text: Any = row.get(text_column) if text_column else None
        is_short = type(text) is str and 0 < len(text) <= plain.PIECE and not text.isspace()
        if is_short:
            blocks: Iterable[str] = ()
        elif isinstance(text, LongText):
            blocks = text.blocks()
        elif not any(blocks := [row_text(source, number, row, columns, text_field)]):
            continue
        metadata = {"file": name} if name else {}  # a table in memory has none
        for column in fields:
            if value := as_text(row[column]):
                metadata[column] = value
        id = as_text(row.get(id_column)).strip() or f"{name}:{number}"
        if is_short:
            yield Document(text, id, metadata)
        else:
            yield from in_pieces(blocks, id, metadata)


def table_usages(
    source: Source, rows: Iterable[Row], text_field: str, numbers: Iterator[int]
) -> Iterator[Usage]:
    """`numbers` gives each row the id that it takes if it has none."""
    for is_graph, run in groupby(_usages(source, rows, text_field, numbers), _is_of_graph):
        yield from (as_graphs if is_graph else iter)(run)


def is_graph_table(columns: Iterable[str]) -> bool:
    return _plain(roles(tuple(columns)).get("positions", "")) == OFFSETS


def _is_of_graph(usage: Usage) -> bool:
    return is_graph_table(usage.row)


def _usages(
    source: Source, rows: Iterable[Row], text_field: str, numbers: Iterator[int]
) -> Iterator[Usage]:
    for number, row in rows:
        if all(map(is_blank, row.values())):
            continue
        default_id = next(numbers)
        columns = roles(tuple(row), text_field)
        if "lemma" not in columns:
            raise source.error(
                number,
                f"there is no 'lemma' column, only {listed(row)}. "
                "Add one that gives the target word of each usage.",
            )
        cells = {role: row[column] for role, column in columns.items()}
        lemma = as_text(cells["lemma"]).strip()
        if lemma and "text" in cells and is_blank(cells["text"]):  # every usage is answered
            source.remark(number, "Usages with no text, which get no sense")
            text = ""
        elif not (text := row_text(source, number, row, columns, text_field)):
            continue
        if not lemma:
            raise source.error(number, f"{columns['lemma']!r} is empty. Give the target word.")
        try:
            start, end = _offsets(cells, text, is_graph_table(row)) if text else (None, None)
        except ValueError as error:
            raise source.error(number, str(error)) from error
        id = cells.get("id")
        if type(id) is not int:
            id = as_text(id).strip() or default_id
        pos = as_text(cells.get("pos")).strip()
        yield Usage(lemma, text, id, pos, start, end, row, place=source.place(number))


@lru_cache(maxsize=256)
def _plain(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().strip('"').casefold())


def _filled(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)


def row_text(
    source: Source, number: int, row: dict[str, Any], columns: Mapping[str, str], text_field: str
) -> str:
    """The row's text, or nothing for a row to pass over."""
    if "text" not in columns:
        if not row:
            return ""
        raise source.error(
            number,
            f"there is no {text_field!r} column, only {listed(row)}. Name the one that holds "
            f"the text with {option('text_field')}, or rename it to {text_field!r}.",
        )
    cell = row[columns["text"]]
    if isinstance(cell, list | dict):
        raise source.error(
            number,
            f"{columns['text']!r} holds a list or an object, not text. "
            f"Join it into one string, or name another column with {option('text_field')}.",
        )
    if not is_blank(cell):
        return as_text(cell)
    if not all(map(is_blank, row.values())):
        source.remark(number, "Rows passed over for having no text")
    return ""


def _offsets(
    cells: dict[str, Any], text: str, is_graph: bool
) -> tuple[int, int] | tuple[None, None]:
    start, end = _offset(cells, "start"), _offset(cells, "end")
    if start is None and end is None:
        start, end = _first_position(as_text(cells.get("positions")), "" if is_graph else text)
    if start is None and end is None:
        return None, None
    if start is None or end is None:
        raise ValueError("only one of 'start' and 'end' is given. Give both, or neither.")
    return start, end  # in units that only the word can tell: see corpus/offsets.py


def _offset(cells: dict[str, Any], role: str) -> int | None:
    cell = as_text(cells.get(role)).strip()
    if cell.upper() in ("", "NA", "N/A", "NAN", "NULL", "NONE"):
        return None
    if _COUNT.fullmatch(cell) and (count := float(cell.replace(",", "."))).is_integer():
        return int(count)
    raise ValueError(
        f"{role!r} is {cell[:40]!r}, not a count of characters. "
        "Write it in plain digits, or leave it empty."
    )


def _first_position(cell: str, text: str) -> tuple[int, int] | tuple[None, None]:
    """RUSSE's "17-22,90-96". Some of its sets include the end, which then falls inside a word."""
    spans = [(int(start), int(end)) for start, end in _POSITION.findall(cell)]
    if not spans and cell.strip():
        raise ValueError(f"'positions' is {cell[:40]!r}. Write it as 17-22, or leave it empty.")
    for start, end in spans:
        if end < len(text) and unicodedata.category(text[end])[0] in "LM":
            end += 1
        if start != end:
            return start, end
    return None, None
