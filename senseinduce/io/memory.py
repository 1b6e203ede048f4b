"""Rows in memory, read as the rows of a file are."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, count, islice
from typing import Any

import numpy as np

from senseinduce.io.files import File
from senseinduce.io.plain import in_pieces
from senseinduce.io.records import Document, Usage
from senseinduce.io.source import Source, report
from senseinduce.io.tables import (
    JUDGED_ROWS,
    Row,
    as_text,
    is_blank,
    names_words,
    roles,
    row_text,
    table_documents,
    table_usages,
)
from senseinduce.runtime.errors import InputTypeError


class Table(Source):
    """Numbered rows, which `rows` gives afresh: at least the first ones.

    Messages call them `name`.
    """

    def __init__(self, name: str, rows: Callable[[], Iterator[Row]], text_field: str) -> None:
        super().__init__(File(None, "", "", None), None, lambda amount: None, {})
        self.name, self.rows, self.text_field = name, rows, text_field

    @cached_property
    def holds_usages(self) -> bool:
        return names_words(self, list(islice(self.rows(), JUDGED_ROWS)), self.text_field)

    def __str__(self) -> str:
        return self.name

    def place(self, number: int | None = None) -> str:
        return self.name if number is None else f"{self.name}, row {number}"

    def texts(self) -> Iterator[Document | Usage]:
        return self.usages() if self.holds_usages else self.documents()

    def documents(self) -> Iterator[Document]:
        yield from table_documents(self, self._identified(), self.text_field)
        self._report()

    def usages(self) -> Iterator[Usage]:
        """One for each row that names a word."""
        return table_usages(self, self.naming_words(), self.text_field, count(1))

    def numbered_texts(self) -> Iterator[Document]:
        """Every row's text, even none, with the row's number as its id."""
        for number, row in self.rows():
            columns = roles(tuple(row), self.text_field)
            text = row_text(self, number, row, columns, self.text_field)
            yield from in_pieces([text or " "], str(number), {})
        self._remarks.clear()  # no row was passed over

    def naming_words(self) -> Iterator[Row]:
        """The rows that may have a sense, each with an id."""
        for number, row in self._identified():
            column = roles(tuple(row), self.text_field).get("lemma")
            if column and is_blank(row[column]):
                self.remark(number, "Rows that name no word, and so get no sense")
            else:
                yield number, row
        self._report()

    def placed(self, rows: Iterable[Row]) -> Iterator[tuple[str, dict[str, Any]]]:
        return ((self.place(number), row) for number, row in rows)

    def _identified(self) -> Iterator[Row]:
        """A row with no id of its own is counted from 1, as a file's usages are."""
        for id, (number, row) in enumerate(self.rows(), 1):
            column = roles(tuple(row), self.text_field).get("id", "id")
            yield number, row | {column: id} if is_blank(row.get(column)) else row

    def _report(self) -> None:
        report(self._remarks)
        self._remarks.clear()


def of_strings(strings: Iterable[object]) -> Table:
    """Texts, numbered from 1."""
    items = _numbered(strings)

    def rows() -> Iterator[Row]:
        for number, text in items():
            yield number, {"text": string(text, f"Item {number} of the list")}

    return Table("The list", rows, "text")


def of_dicts(dicts: Iterable[object], text_field: str) -> Table:
    """Rows, numbered from 1."""
    items = _numbered(dicts)

    def rows() -> Iterator[Row]:
        for number, row in items():
            if not isinstance(row, Mapping):
                raise wrong_type(f"Item {number} of the list", row, "a dict, as the first is")
            yield number, {str(column): plain(cell) for column, cell in row.items()}

    return Table("The list", rows, text_field)


def _numbered(items: Iterable[object]) -> Callable[[], Iterator[tuple[int, object]]]:
    """An iterator is read once, but for its first items, which are looked at before."""
    first = list(islice(items, JUDGED_ROWS)) if isinstance(items, Iterator) else []
    return lambda: enumerate(chain(first, items), 1)


def plain(cell: Any) -> Any:
    """A value in Python's own types. What any library has for a missing one is None."""
    if cell is None or type(cell) in (str, int, bool):
        return cell
    if isinstance(cell, np.generic | np.ndarray):  # the finest times would become integers
        return plain((cell.astype("M8[us]") if cell.dtype.kind == "M" else cell).tolist())
    if isinstance(cell, Mapping):
        return {as_text(key): plain(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple | set):
        return list(map(plain, cell))
    if isinstance(cell, bytes):
        return as_text(cell)
    same = cell == cell  # False for NaN and NaT, and NA for NA
    return None if same is False or same is cell else cell


def string(value: object, what: str) -> str:
    """A text, or nothing for a missing one."""
    if isinstance(value, str):
        return value
    if plain(value) is None:
        return ""
    raise wrong_type(what, value, "a string")


def wrong_type(what: str, value: object, wanted: str) -> InputTypeError:
    return InputTypeError(f"{what} is of the type {type(value).__name__}. It must be {wanted}.")
