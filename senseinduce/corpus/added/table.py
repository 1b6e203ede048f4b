"""Joining a table's rows to the documents that they name, by file or by id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from senseinduce.corpus.fields import Record, fold_name
from senseinduce.corpus.values import fold
from senseinduce.io.files import without_extensions
from senseinduce.io.tables import as_text
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.reporting import counted, listed, note

_FILE_COLUMN = re.compile(r"(file|path|datei)[ _-]?(name|path)?")
_ID_COLUMN = re.compile(r"((doc|document|text|file)[ _-]?)?id|doc|document")
_LEADING_ZEROS = re.compile(r"(?<![^/])0+(?=\d+$)")  # a spreadsheet drops them
_NUMBERED = re.compile(r"~\d+$")  # an appended file whose name was taken
_SHOWN = 10


class Row(NamedTuple):
    place: str
    cells: dict[str, str]


class Target(NamedTuple):
    """A document, or with no id all those of a file."""

    file: str
    id: str = ""

    @classmethod
    def around(cls, record: Record) -> tuple[Target, Target]:
        """A document's file, and itself."""
        return cls(file := record[1].get("file", "")), cls(file, str(record[0]))

    @property
    def name(self) -> str:
        return self.id or self.file


class Match(NamedTuple):
    looseness: int  # 0 for the very name
    targets: set[Target]


class Join:
    """A table of metadata, which is held whole. `match` comes before `fields`."""

    def __init__(self, name: str, rows: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
        self._name = name
        texts = (Row(place, {c: as_text(v).strip() for c, v in row.items()}) for place, row in rows)
        self._rows = [row for row in texts if any(row.cells.values())]
        self._columns = list({column: None for row in self._rows for column in row.cells})
        self._fields: dict[Target, dict[str, str]] = {}
        if not self._rows or len(self._columns) < 2:
            raise InputError(
                f"{name} holds no metadata. It needs a header, a column `file` or `id`, and a "
                "column for each field."
            )

    def fields(self, record: Record) -> dict[str, str]:
        of_file, own = (self._fields.get(target, {}) for target in Target.around(record))
        return of_file | own

    def match(self, records: Iterable[Record], paths: Mapping[str, str]) -> None:
        """Give each row to its documents, and say what is left over on either side.

        `paths` says where each new file lies, which is more than its name does. A row that names
        an old document and a new one alike is about the new one.
        """
        key, matches = self._key(records, paths)
        closest: dict[Target, int] = {}
        for looseness, targets in filter(None, matches):
            for target in targets:
                closest[target] = min(looseness, closest.get(target, looseness))
        left, first_rows = [], dict[Target, Row]()
        for row, match in zip(self._rows, matches, strict=True):
            free = (
                sorted(t for t in match.targets if closest[t] == match.looseness) if match else []
            )
            free = [target for target in free if target.file in paths] or free
            if len(names := list(dict.fromkeys(target.name for target in free))) > 1:
                raise InputError(
                    f"{row.place}: {row.cells[key]!r} may be {listed(names, 5)}. "
                    "Write the name in full, with its folder and extension."
                )
            for target in free:
                self._give(target, row, key, first_rows.setdefault(target, row))
            if not free:
                left.append(f"{row.cells.get(key, '')!r} ({row.place.rpartition(', ')[2]})")
        joined = counted(len(self._rows) - len(left), "row")
        note(f"{self._name}: joined {joined} by the column {key!r}.")
        if left:
            note(f"Rows that match no document: {len(left):,}: {listed(left, _SHOWN)}.")
        if bare := [str(record[0]) for record in records if not self._has_row(record)]:
            note(f"Documents with no row: {len(bare):,}: {listed(bare, _SHOWN)}.")

    def _has_row(self, record: Record) -> bool:
        return any(target in self._fields for target in Target.around(record))

    def _give(self, target: Target, row: Row, key: str, first: Row) -> None:
        fields = self._fields.setdefault(target, {})
        for column, cell in row.cells.items():
            name = f"table_{column}" if fold_name(column) in ("id", "file") else column
            if cell and column != key and fields.setdefault(name, cell) != cell:
                raise InputError(
                    f"{row.place} gives {target.name} the {column} {cell!r}, but {first.place} "
                    f"gives it {fields[name]!r}. Keep one row for each document."
                )

    def _key(
        self, records: Iterable[Record], paths: Mapping[str, str]
    ) -> tuple[str, list[Match | None]]:
        """The column that names most documents. Those that are called so are tried first."""
        called = [c for c in self._columns if _FILE_COLUMN.fullmatch(fold(c))]
        called += [c for c in self._columns if _ID_COLUMN.fullmatch(fold(c))]
        for columns in called, list(filter(self._may_be_key, self._columns)):
            cells = {
                column: [row.cells.get(column, "") for row in self._rows] for column in columns
            }
            names = _Names(records, paths, (cell for each in cells.values() for cell in each))
            found = {column: list(map(names.match, cells[column])) for column in columns}
            if named := {column: n for column in columns if (n := _named(found[column]))}:
                return (key := max(named, key=named.__getitem__)), found[key]
        column, (id, metadata) = [*called, *self._columns][0], next(iter(records))
        raise InputError(
            f"{self._name}: no row matches a document. Its column {column!r} begins with "
            f"{self._rows[0].cells.get(column, '')!r}, and the first document has the id {id!r}"
            + f" and the file {metadata.get('file')!r}" * (metadata.get("file", id) != id)
            + ". Give the table a column `file` or `id` with such names."
        )

    def _may_be_key(self, column: str) -> bool:
        """Mere numbers, such as ages, could match ids by chance."""
        cells = [cell for row in self._rows if (cell := row.cells.get(column))]
        are_names = not all(map(str.isdecimal, cells)) and 2 * len(set(cells)) > len(cells)
        return column == self._columns[0] or are_names


class _Names:
    """The documents, under each name that one of the `cells` may call them by."""

    def __init__(
        self, records: Iterable[Record], paths: Mapping[str, str], cells: Iterable[str]
    ) -> None:
        self._targets: dict[tuple[str, str], set[Target]] = defaultdict(set)
        wanted, files = set(map(_loose_id, cells)), set()
        for of_file, target in map(Target.around, records):
            files.add(of_file.file)
            if target.id != target.file and (loose := _loose_id(target.id)) in wanted:
                self._targets["id", target.id].add(target)
                self._targets["loose id", loose].add(target)
        for file in filter(None, files):
            target = Target(file)
            own_name = _NUMBERED.sub("", file) if file in paths else file
            self._targets["file" if own_name == file else "id", file].add(target)
            self._targets["file", own_name].add(target)
            for form, name in _forms(file):
                self._targets[form, name].add(target)
            for form, name in _forms(own_name):
                self._targets[f"whole {form}", name].add(target)
            for form, path in _forms(paths.get(file, file)):
                for tail in _tails(path):
                    self._targets[f"end of {form}", tail].add(target)

    def match(self, cell: str) -> Match | None:
        found = (Match(n, self._targets[key]) for n, key in _keys(cell) if key in self._targets)
        return next(found, None) if cell else None


def _keys(cell: str) -> Iterator[tuple[int, tuple[str, str]]]:
    """Ever looser readings. Either path may leave out folders, but they may not disagree."""
    yield from enumerate([("id", cell), ("file", cell), ("loose id", _loose_id(cell))])
    for level, (form, path) in enumerate(_forms(cell), 1):
        keys = [(f"whole {form}", path), (f"end of {form}", path)]
        keys += [(form, tail) for tail in _tails(path)]
        yield from enumerate(keys, 1000 * level)


def _forms(name: str) -> list[tuple[str, str]]:
    path = fold(name).replace("\\", "/").removeprefix("./")
    return [("path", path), ("stem", _LEADING_ZEROS.sub("", without_extensions(path)))]


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _loose_id(id: str) -> str:
    return _LEADING_ZEROS.sub("", fold(id))


def _named(matches: list[Match | None]) -> int:
    return len({target for match in matches if match for target in match.targets})
