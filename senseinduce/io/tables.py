"""From a grid of cells, as people lay it out, to rows whose columns have roles."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import orjson

from senseinduce.io.source import Source

Row = tuple[int, dict[str, Any]]  # its number in the file, and its cells by column

# Each role's names, the preferred first.
_NAMES = {
    "text": ("text", "context", "sentence"),
    "lemma": ("lemma", "word", "target", "target_word", "headword", "keyword"),
    "id": ("id", "context_id", "instance_id", "usage_id"),
    "pos": ("pos", "upos", "part_of_speech"),
    "start": ("start", "begin", "start_offset", "char_start", "start_char"),
    "end": ("end", "end_offset", "char_end", "end_char"),
    "positions": ("positions",),
}
Cells = Sequence[Any]
_TOP = 20  # the header is among this many rows, empty ones aside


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


def _plain(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().strip('"').casefold())


def as_text(value: Any) -> str:
    """A cell as a string: null is empty, 12.0 is 12, and what is nested is JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):  # older Parquet writers do not mark strings as such
        return value.decode(errors="backslashreplace")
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
    place: int  # among the rows that are not empty
    cells: Cells
    fit: tuple[int, int]  # how many of its names we know, then how many it has


def _filled(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)


def find_header(grid: Iterable[Cells], text_field: str) -> Header:
    """The top row with the most names that we know, or else the first with several cells."""
    if not (top := list(islice(filter(_filled, grid), _TOP))):
        return Header(0, [], (0, 0))
    known = [roles(tuple(as_text(cell)[:200] for cell in cells), text_field) for cells in top]
    wide = next((place for place, cells in enumerate(top) if _filled(cells) > 1), None)
    # Under the first row that has several cells, one known name may be mere data.
    candidates = [
        place
        for place, names in enumerate(known)
        if len(names) > 1 or "text" in names or (names and place == wide)
    ]
    place = max(candidates, key=lambda place: len(known[place]), default=wide or 0)
    return Header(place, top[place], (len(known[place]), _filled(top[place])))


def named_rows(source: Source, grid: Iterator[tuple[int, Cells]], text_field: str) -> Iterator[Row]:
    grid = (row for row in grid if not all(map(is_blank, row[1])))
    if not (top := list(islice(grid, _TOP))):
        return
    place = find_header((cells for _, cells in top), text_field).place
    for number, _ in top[:place]:
        source.remark(number, "Rows above the header, taken for a title")
    header_number, header = top[place]
    names = [as_text(cell).strip() for cell in header]
    if twice := {name for name in names if name and names.count(name) > 1}:
        raise source.error(
            header_number, f"the header has {listed(sorted(twice))} twice. Rename one of them."
        )
    if len(top) == place + 1 and "text" not in roles(tuple(names), text_field):
        source.remark(header_number, "Tables of one row, taken for a header")
    for number, cells in chain(top[place + 1 :], grid):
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
