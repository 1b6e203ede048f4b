"""pandas, Polars and Arrow: a frame's rows in, and results out as the same kind of frame."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from importlib import import_module
from typing import Any, Protocol

import numpy as np
lazy import narwhals as nw

from senseinduce.io.memory import Table, plain, wrong_type
from senseinduce.io.records import Document, Usage
from senseinduce.io.tables import Row, as_text, is_blank, listed, roles
from senseinduce.runtime.errors import InputError, InputTypeError, SettingError
from senseinduce.runtime.reporting import option

type Ids = list[str | int]

LIBRARIES = ("pandas", "polars", "pyarrow")
_BATCH = 1000  # rows
_ITEMS = (Document, Usage, os.PathLike, Mapping)  # a Series of these is a mere list


class Tabular(Protocol):
    """A data frame or a Series, of pandas, Polars or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class Frame(Table):
    """A caller's frame. Its rows are numbered by position, from 0.

    The named levels of a pandas index are read as columns.
    """

    def __init__(self, data: nw.DataFrame[Any], name: str, text_field: str) -> None:
        super().__init__(name, self._rows, str(text_field))
        self.data, self.library = data, data.implementation.value
        self.labels: Any = nw.maybe_get_index(data)
        self._columns = _levels(self.labels) | {str(c.name): c for c in data.iter_columns()}
        self._ids: Ids | None = None
        if len(data.columns) == 1 and not self.has("text"):
            self.text_field = str(data.columns[0])

    def documents(self) -> Iterator[Document]:
        self._check_text()
        return Table.documents(self.with_ids(self.ids()))

    def usages(self) -> Iterator[Usage]:
        self._check_text()
        if not self.has("lemma") or _holds_no_text(self._columns[self._roles()["lemma"]]):
            raise InputError(
                f"{self} has no 'lemma' column of words, only {listed(self._columns)}. "
                "Add one that gives the target word of each usage."
            )
        return super().usages()

    def numbered_texts(self) -> Iterator[Document]:
        self._check_text()
        column = self._roles()["text"]
        return Table(self.name, lambda: self._rows([column]), column).numbered_texts()

    def ids(self) -> Ids:
        """Each row's own id; or else its label in a pandas index; or else its position."""
        if self._ids is not None:
            return self._ids
        if not self.has("id"):
            return self.label_ids()
        own = zip(_cells(self._columns[self._roles()["id"]]), self.label_ids(), strict=True)
        return [label if is_blank(id) else _as_id(id) for id, label in own]

    def label_ids(self) -> Ids:
        labels = range(len(self.data)) if self.labels is None else map(plain, self.labels)
        return [at if is_blank(label) else _as_id(label) for at, label in enumerate(labels)]

    def with_ids(self, ids: Ids) -> Frame:
        """A copy whose rows are read under these ids."""
        frame = copy(self)
        frame._ids, frame.rows = ids, frame._rows
        return frame

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each row's position, by its id. Those must be `distinct`."""
        return {str(id): at for at, id in enumerate(self.ids())}

    def usage_positions(self) -> list[int]:
        """The position of the row of each of `usages`."""
        lemmas = _cells(self._columns[self._roles()["lemma"]])
        return [at for at, lemma in enumerate(lemmas) if not is_blank(lemma)]

    def has(self, role: str) -> bool:
        return role in self._roles()

    def beside(self, ours: Any) -> Any:
        """The caller's columns, then `ours`. Of a name that both have, ours is `predicted_NAME`."""
        added = nw.from_native(ours, eager_only=True)
        taken, names = {name.strip().lower() for name in self._columns}, {}
        for name in added.columns:
            names[name] = name
            while names[name] in taken:
                names[name] = f"predicted_{names[name]}"
        return self.aligned(_side_by_side(self.data, added.rename(names)))

    def about(self, ours: Any, positions: Sequence[int]) -> Any:
        """Rows of ours, each about the caller's row at a position. Each gains that, as `row`, and
        its columns but the text, as `document_NAME`.
        """
        at = frame_of(({"row": at} for at in positions), {"row": int}, self.library)
        parts = [nw.from_native(part, eager_only=True) for part in (at, ours)]
        if fields := [name for name in self.data.columns if str(name) != self._roles()["text"]]:
            theirs = self.data.select(nw.nth(*map(self.data.columns.index, fields)))
            theirs = theirs[np.array(positions, np.intp), :]
            parts.append(theirs.rename({name: f"document_{name}" for name in fields}))
        return self.aligned(_side_by_side(*parts), positions)

    def aligned(self, ours: Any, positions: Sequence[int] | None = None) -> Any:
        """A frame of ours under the caller's index, or under its labels at `positions`."""
        if self.labels is None:
            return ours
        return ours.set_axis(self.labels if positions is None else self.labels.take(positions))

    def _roles(self) -> Mapping[str, str]:
        return roles(tuple(self._columns), self.text_field)

    def _rows(self, only: Sequence[str] = ()) -> Iterator[Row]:
        names, id_column = only or self._columns, self._roles().get("id", "id")
        for start in range(0, len(self.data), _BATCH):
            batch = slice(start, start + _BATCH)
            cells = {name: _cells(self._columns[name][batch]) for name in names}
            if self._ids is not None:
                cells[id_column] = self._ids[batch]
            for number, row in enumerate(zip(*cells.values(), strict=True), start):
                yield number, dict(zip(cells, row, strict=True))

    def _check_text(self) -> None:
        if not self.has("text"):
            raise InputError(
                f"{self} has no {self.text_field!r} column, only {listed(self._columns)}. Name the "
                f"one that holds the text with {option('text_field')}, or rename it to 'text'."
            )
        if _holds_no_text(column := self._columns[name := self._roles()["text"]]):
            found = type(_cells(column.drop_nulls()[:1])[0]).__name__
            raise InputTypeError(
                f"{self} holds values of the type {found} in {name!r}. They must be strings."
            )


def as_frame(given: object, text_field: str = "text") -> Frame | None:
    """The frame or Series that this is, if it is one. A Series is the column `text_field`."""
    if isinstance(given, Frame):
        return given
    if not any(library in sys.modules for library in LIBRARIES):  # spares the import
        return None
    if arrow := nw.dependencies.get_pyarrow():
        if isinstance(given, arrow.Array):
            given = arrow.chunked_array([given])
        elif isinstance(given, arrow.RecordBatch | arrow.RecordBatchReader):
            given = arrow.table(given)
    try:
        data = nw.from_native(given, pass_through=True, allow_series=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError(f"The data frame has two columns of one name. {error}") from error
    if isinstance(data, nw.Series):
        if data.dtype == nw.Object and isinstance(next(iter(data), None), _ITEMS):
            return None
        return Frame(data.alias(text_field).to_frame(), "The Series", text_field)
    if isinstance(data, nw.LazyFrame):
        data = data.collect()
    return Frame(data, "The data frame", text_field) if isinstance(data, nw.DataFrame) else None


def matched(first: Frame, second: Frame) -> tuple[Frame, Frame]:
    """Two frames about the same usages, under ids that pair their rows.

    Rows go by their own ids if both have some; or else by a pandas index; or else by position.
    """
    if first.has("id") and second.has("id"):
        return first, second
    if first.labels is not None and second.labels is not None:
        if first.labels.is_unique and second.labels.is_unique:
            return first.with_ids(first.label_ids()), second.with_ids(second.label_ids())
        is_in_step = first.labels.equals(second.labels)
    else:
        is_in_step = len(first.data) == len(second.data)
    if not is_in_step:
        raise InputError(
            f"Cannot tell which of {len(second.data):,} rows goes with which of "
            f"{len(first.data):,}. Give both frames an 'id' column, or the same rows in one order."
        )
    ids = distinct(first.ids())
    return first.with_ids(ids), second.with_ids(ids)


def distinct(ids: Ids) -> Ids:
    """Ids that each lead back to one row: a second 7 is `7~2`."""
    taken, uses, found = set(map(str, ids)), Counter[str](), []
    for id in ids:
        uses[name := str(id)] += 1
        if uses[name] > 1:
            while (id := f"{name}~{uses[name]}") in taken:
                uses[name] += 1
        found.append(id)
    return found


def library_in(given: object) -> str | None:
    """The library that a frame or a Series is from. It is not read."""
    modules = (kind.__module__.partition(".")[0] for kind in type(given).__mro__)
    return next((module for module in modules if module in LIBRARIES), None)


def library_of(like: object) -> str:
    """The library of a frame, or the one that is named."""
    if library := library_in(like):
        return library
    if not isinstance(like, str):
        raise wrong_type("`like`", like, "a data frame, or the name of its library")
    if (name := {"arrow": "pyarrow"}.get(like.lower(), like.lower())) not in LIBRARIES:
        raise SettingError(f"There are no frames of {like!r}. Give one of: {', '.join(LIBRARIES)}.")
    return name


def frame_of(rows: Iterable[Mapping[str, Any]], types: Mapping[str, type], library: str) -> Any:
    """A frame of these columns, which have their types even if they are empty."""
    columns: dict[str, list[Any]] = {name: [] for name in types}
    for row in rows:
        for name, cells in columns.items():
            cells.append(row.get(name))
    if library == "pandas":  # where only the nullable integers can be missing
        pandas, names = import_module(library), {str: "str", int: "Int64", float: "float64"}
        names[bool] = "boolean"
        return pandas.DataFrame({c: pandas.array(columns[c], names[types[c]]) for c in types})
    dtypes = {str: nw.String(), int: nw.Int64(), float: nw.Float64(), bool: nw.Boolean()}
    schema = {name: dtypes[kind] for name, kind in types.items()}
    return nw.from_dict(columns, schema, backend=import_module(library)).to_native()


def _side_by_side(*parts: nw.DataFrame[Any]) -> Any:
    return nw.concat(map(nw.maybe_reset_index, parts), how="horizontal").to_native()


def _levels(labels: Any) -> dict[str, nw.Series[Any]]:
    """The named levels of a pandas index."""
    return {
        str(name): nw.from_native(labels.get_level_values(level).to_series(), series_only=True)
        for level, name in enumerate(() if labels is None else labels.names)
        if name is not None
    }


def _cells(column: nw.Series[Any]) -> list[Any]:
    return list(map(plain, column.to_list()))


def _holds_no_text(column: nw.Series[Any]) -> bool:
    """Whether it has values, and no string among the first of them."""
    cells = [cell for cell in _cells(column.drop_nulls()[:_BATCH]) if cell is not None]
    return bool(cells) and not any(isinstance(cell, str) for cell in cells)


def _as_id(label: Any) -> str | int:
    if isinstance(label, list):  # of an index with several levels
        return "/".join(map(as_text, label))
    return label if type(label) is int else as_text(label).strip()
