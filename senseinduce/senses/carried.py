"""The fields of a document that its tags carry, as typed columns named `document_FIELD`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from senseinduce.corpus.fields import Field, Record, field_names, read_field
from senseinduce.corpus.index import Index
from senseinduce.corpus.values import Date, Unreadable
from senseinduce.io.records import Document, Usage
from senseinduce.io.tables import as_text, roles
from senseinduce.runtime.spool import Spool
from senseinduce.senses.sense import Tag

type Corpus = Index | Iterable[Document | Usage]

ALL = "all"
_CODE = re.compile(r"0\d|\d{16}")  # 007; or an id, which a spreadsheet would round


class Column:
    """A field as cells. Numbers stay text if any value would be lost by making them numbers."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self.type: Any = str
        if field.kind == "number" and not (
            field.unreadable() or any(map(_CODE.match, field.counts))
        ):
            are_whole = all(isinstance(field.value(text), int | None) for text in field.counts)
            self.type = int if are_whole else float

    def cell(self, record: Record) -> Any:
        value = self._field.value(text := self._field.text(record))
        if value is None:
            return None
        if isinstance(value, Date):
            return str(value)
        return text if self.type is str or isinstance(value, Unreadable) else self.type(value)


def columns_of(
    fields: str | Sequence[str], corpora: Iterable[Corpus]
) -> tuple[dict[str, Column], list[Corpus]]:
    """The columns, and the corpora again: a field's type is known once all text has been read."""
    kept = [each if isinstance(each, Index) else Spool(each) for each in corpora]
    records = _Chained(
        [each.records if isinstance(each, Index) else Spool(map(_record, each)) for each in kept]
    )
    if not any(records):
        return {}, list(kept)
    names = field_names(records).values() if is_all(fields) else names_in(fields)
    return {f"document_{name}": Column(read_field(name, records)) for name in names}, list(kept)


def names_in(fields: str | Sequence[str]) -> list[str]:
    return [fields] if isinstance(fields, str) else list(fields)


def is_all(fields: str | Sequence[str]) -> bool:
    return names_in(fields) == [ALL]


def carrying(tags: Iterable[Tag], columns: dict[str, Column]) -> Iterator[Tag]:
    previous, cells = None, {}
    for tag in tags:
        record = (tag.document, tag.metadata) if tag.document else _of_row(tag.id, tag.row or {})
        if record != previous:
            previous, cells = record, {name: each.cell(record) for name, each in columns.items()}
        tag.fields = cells
        yield tag


@dataclass(frozen=True)
class _Chained:
    parts: list[Iterable[Record]]

    def __iter__(self) -> Iterator[Record]:
        return chain.from_iterable(self.parts)


def _record(text: Document | Usage) -> Record:
    return (text.id, text.metadata) if isinstance(text, Document) else _of_row(text.id, text.row)


def _of_row(id: str | int, row: dict[str, Any]) -> Record:
    ours = roles(tuple(row)).values()
    return str(id), {name: as_text(cell) for name, cell in row.items() if name not in ours}
