"""What the rows of a table mean: documents, or usages."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from senseinduce.io.plain import in_pieces
from senseinduce.io.records import Document, Usage
from senseinduce.io.source import Source
from senseinduce.io.spool import LongText
from senseinduce.io.tables import Row, as_text, is_blank, listed, roles

# 12, 12.0 or 1.2E+01, but not 12.000, which may be twelve thousand.
_COUNT = re.compile(r"\+?\d{1,15}([.,]0{0,2}|(\.\d+)?[eE]\+?\d\d?)?")
_POSITION = re.compile(r"(\d{1,15})\s*[-:]\s*(\d{1,15})")


def table_documents(source: Source, rows: Iterable[Row], text_field: str) -> Iterator[Document]:
    name = source.file.name
    for number, row in rows:
        columns = roles(tuple(row), text_field)
        long_text = row.get(columns.get("text", ""))
        if isinstance(long_text, LongText):
            blocks: Iterable[str] = long_text.blocks()
        elif not any(blocks := [_text(source, number, row, columns, text_field)]):
            continue
        id_column = columns.get("id", "")
        metadata = {"file": name}
        for column, cell in row.items():
            if column not in (columns["text"], id_column) and (value := as_text(cell)):
                metadata[column] = value
        id = as_text(row.get(id_column)).strip() or f"{name}:{number}"
        yield from in_pieces(blocks, id, metadata)


def table_usages(
    source: Source, rows: Iterable[Row], text_field: str, numbers: Iterator[int]
) -> Iterator[Usage]:
    """`numbers` gives each row the id that it takes if it has none."""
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
        elif not (text := _text(source, number, row, columns, text_field)):
            continue
        if not lemma:
            raise source.error(number, f"{columns['lemma']!r} is empty. Give the target word.")
        try:
            start, end = _offsets(cells, text) if text else (None, None)
        except ValueError as error:
            raise source.error(number, str(error)) from error
        id = cells.get("id")
        if type(id) is not int:
            id = as_text(id).strip() or default_id
        yield Usage(lemma, text, id, as_text(cells.get("pos")).strip(), start, end, row)


def _text(
    source: Source, number: int, row: dict[str, Any], columns: Mapping[str, str], text_field: str
) -> str:
    """The row's text, or nothing for a row to pass over."""
    if "text" not in columns:
        if not row:
            return ""
        raise source.error(
            number,
            f"there is no {text_field!r} column, only {listed(row)}. "
            f"Name the one that holds the text with --text-field, or rename it to {text_field!r}.",
        )
    cell = row[columns["text"]]
    if isinstance(cell, list | dict):
        raise source.error(
            number,
            f"{columns['text']!r} holds a list or an object, not text. "
            "Join it into one string, or name another column with --text-field.",
        )
    if not is_blank(cell):
        return as_text(cell)
    if not all(map(is_blank, row.values())):
        source.remark(number, "Rows passed over for having no text")
    return ""


def _offsets(cells: dict[str, Any], text: str) -> tuple[int, int] | tuple[None, None]:
    start, end = _offset(cells, "start"), _offset(cells, "end")
    if start is None and end is None:
        start, end = _first_position(as_text(cells.get("positions")), text)
    if start is None and end is None:
        return None, None
    if start is None or end is None:
        raise ValueError("only one of 'start' and 'end' is given. Give both, or neither.")
    if not start < end <= len(text):
        raise ValueError(
            f"the offsets {start} to {end} mark no part of a text of {len(text)} characters. "
            "Count characters from 0, with the end excluded, or leave both empty."
        )
    return start, end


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
