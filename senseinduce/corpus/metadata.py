"""Choosing documents by their metadata. Letter case does not matter, in a field or in a value."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import note
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.corpus.shard import Shard

Record = tuple[str, dict[str, str]]  # a document's id and metadata

_SHOWN_VALUES = 12


def fold(text: str) -> str:
    """One spelling of a name or a value. A column of years with gaps is often saved as 1990.0."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def field_value(name: str, document_id: str, metadata: dict[str, str]) -> str | None:
    """A document's value of the field, whose name may be in any case."""
    fields = {fold(field): value for field, value in metadata.items()} | {"id": document_id}
    return fields.get(fold(name))


def wanted_values(where: Mapping[str, Any] | None) -> dict[str, list[str]]:
    """Each field's one value or several, as a list of text."""
    spellings: dict[str, str] = {}
    wanted: dict[str, list[str]] = {}
    for given, value in (where or {}).items():
        name = spellings.setdefault(fold(given), given)
        values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        wanted[name] = sorted([*wanted.get(name, ()), *map(str, values)])
    return wanted


def position_filter(index: Index, where: Mapping[str, Any]) -> Callable[[Shard, Array], Array]:
    """A test of positions: does their document fit?"""
    wanted = {name: set(map(fold, values)) for name, values in wanted_values(where).items()}
    for name in wanted:
        _check_field(name, index.fields)

    def fits(record: Record) -> bool:
        return all(fold(field_value(name, *record) or "") in wanted[name] for name in wanted)

    def test(shard: Shard, positions: Array) -> Array:
        documents, rows = np.unique(shard.document_of(positions), return_inverse=True)
        return np.array([fits(shard.record(d)) for d in documents.tolist()], bool)[rows]

    return test


def records(index: Index) -> Iterator[Record]:
    for shard in map(index.shard, index.shards):
        yield from map(shard.record, range(shard.documents))


def check_where(index: Index, where: Mapping[str, Any] | None) -> None:
    spans = {fold(name) for name, value in (where or {}).items() if isinstance(value, range)}
    for name, values in wanted_values(where).items():
        check_values(name, values, records(index), is_range=fold(name) in spans)


def check_values(
    name: str, values: list[str], documents: Iterable[Record], *, is_range: bool = False
) -> None:
    """Refuse a value that no document has in that field. A run of numbers may have gaps."""
    missing = {fold(value): value for value in values}
    if not (count := len(missing)):
        raise SettingError(f"No value is given for {name!r}.")
    fields: dict[str, str] = {}
    seen: dict[str, None] = {}
    for record in documents:
        missing.pop(value := fold(field_value(name, *record) or ""), None)
        if not missing or (is_range and len(missing) < count):
            return
        fields |= record[1]
        if value and len(seen) < _SHOWN_VALUES:
            seen[value] = None
    _check_field(name, fields)
    message = f"No document has {name}={' or '.join(missing.values())}."
    numbers = {int(value) for value in values if value.isdecimal()}
    if not (len(missing) < count == len(numbers) == max(numbers) - min(numbers) + 1):
        raise SettingError(f"{message} Its values include: {', '.join(seen)}.")
    note(message)


def _check_field(name: str, fields: Iterable[str]) -> None:
    known = dict.fromkeys(["id", *fields])
    if fold(name) not in map(fold, known):
        raise SettingError(f"No document has a field {name!r}. The fields are: {', '.join(known)}.")
