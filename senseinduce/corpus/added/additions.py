"""Writing added metadata into shards. Their text and tokens stay as they are."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from senseinduce.corpus.added.dates import DateFormat
from senseinduce.corpus.added.paths import PathPattern
from senseinduce.corpus.added.table import Join
from senseinduce.corpus.fields import Record, fold_name
from senseinduce.corpus.shard import Records, Shard, pack_records
from senseinduce.io.files import File, reaches
from senseinduce.io.given import path_or_table
from senseinduce.io.reading import read_rows
from senseinduce.runtime.arrays import read_arrays
from senseinduce.runtime.reporting import counted, note
from senseinduce.runtime.store import Draft

type Fields = Callable[[Record], dict[str, str]]


class Additions:
    """The options of `Index.add_metadata`, read and checked before any long work."""

    def __init__(
        self, metadata: Any, path_fields: str | None, date_format: str | Sequence[str] | None
    ) -> None:
        self._paths: dict[str, str] = {}
        self._pattern = PathPattern(path_fields, self._paths) if path_fields else None
        formats = [date_format] if isinstance(date_format, str) else date_format or ()
        self._formats = list(map(DateFormat, formats))
        self._table = table = None if metadata is None else path_or_table(metadata, "`metadata`")
        self._join = Join(str(table), read_rows(table, telling="file")) if table else None

    def __bool__(self) -> bool:
        return bool(self._pattern or self._join or self._formats)

    def is_table(self, file: File) -> bool:
        """It often lies in the corpus's folder."""
        table = self._table
        return isinstance(table, Path) and file.path is not None and reaches(file.path, table)

    def locate(self, files: Iterable[File]) -> None:
        """Learn the folders of new files, which their names may leave out."""
        for file in files:
            if file.path:  # a link's own name is what the user sees
                self._paths[file.name] = Path(os.path.normpath(file.path.absolute())).as_posix()

    def write(self, draft: Draft, parts: list[str]) -> dict[str, Any]:
        """Replace these shards of the draft, and return what changes in its manifest."""
        shard = partial(_shard, draft, parts)
        records = _Extended(Records(shard, range(len(parts))), [])
        if self._pattern:
            self._pattern.check(records)
            records.sources.append(self._pattern.fields)
        if self._join:
            self._join.match(records, self._paths)
            records.sources.append(self._join.fields)
        _report_replaced(records)
        for each in self._formats:
            each.match(records)
            records.sources.append(each.fields)
        written, fields = [], Counter[str]()
        for old in map(shard, range(len(parts))):
            new = [records.extend(old.record(number)) for number in range(old.documents)]
            for number in np.flatnonzero(old.document_origins[:, 1] == 0).tolist():
                fields.update(new[number][1].keys())
            written.append(draft.add("shard", Shard.schema.dump(replace(old, **pack_records(new)))))
        draft.drop(set(parts) - set(written))
        return {"shards": written, "fields": dict(sorted(fields.items()))}


@dataclass
class _Extended:
    """Records, with the fields of each source in place of any that have the same name."""

    stored: Iterable[Record]
    sources: list[Fields]

    def __iter__(self) -> Iterator[Record]:
        return map(self.extend, self.stored)

    def extend(self, record: Record) -> Record:
        id, metadata = record
        for source in self.sources:
            added = source((id, metadata))
            names = set(map(fold_name, added))
            metadata = {
                name: v for name, v in metadata.items() if fold_name(name) not in names
            } | added
        return id, metadata


def _report_replaced(records: _Extended) -> None:
    counts, first = Counter[str](), dict[str, str]()
    for record in records.stored if records.sources else ():
        now = {fold_name(name): value for name, value in records.extend(record)[1].items()}
        for name, old in record[1].items():
            if (new := now[fold_name(name)]) != old:
                counts[name] += 1
                first.setdefault(name, f"{record[0]} had {old[:40]!r}, and now has {new[:40]!r}")
    for name, count in counts.items():
        note(f"Replaced the {name} of {counted(count, 'document')}: {first[name]}.")


def _shard(draft: Draft, parts: list[str], number: int) -> Shard:
    return Shard(**Shard.schema.load(read_arrays(draft.path / parts[number], verify=False)))
