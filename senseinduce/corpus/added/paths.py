"""Fields that are read from the names of folders and files."""

import re
from collections.abc import Iterable, Mapping
from string import Formatter

from senseinduce.corpus.fields import Record
from senseinduce.io.files import without_extensions
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.reporting import counted, listed, note, option

_SHAPES = {"year": r"\d{4}", "day": r"\d\d?", "date": r"\d{4}(?:[-_.]?\d\d){0,2}|[^/]+?"}


class PathPattern:
    """Such as `{genre}/{year}_*`. It fits the end of a document's path, or else its id.

    `paths` says where each file lies, which is more than its name does.
    """

    def __init__(self, pattern: str, paths: Mapping[str, str]) -> None:
        self._pattern, self._paths = pattern, paths
        try:
            parts = list(Formatter().parse(pattern))
            self._names = [name for _, name, _, _ in parts if name]
            self._shortest, self._longest = (_compiled(parts, each) for each in (False, True))
        except ValueError, re.PatternError:
            self._names = []
        if not self._names or {"id", "file"} & set(map(str.casefold, self._names)):
            raise SettingError(
                f"{option('path_fields')} takes a pattern such as '{{genre}}/{{year}}_*', with "
                f"each field but id and file in braces, and was given {pattern!r}."
            )

    def fields(self, record: Record) -> dict[str, str]:
        return self._read(self._shortest, record)

    def check(self, records: Iterable[Record]) -> None:
        """Say which documents it does not fit, or fits in two ways."""
        unfit: dict[str, None] = {}
        unsure: dict[str, dict[str, str]] = {}
        fits_any = False
        for record in records:
            if not (fields := self.fields(record)):
                unfit[record[1].get("file", record[0])] = None
            elif fields != self._read(self._longest, record):
                unsure[record[0]] = fields
            fits_any |= bool(fields)
        if not fits_any:
            raise InputError(
                f"No path or id fits {self._pattern!r}. They include: {listed(list(unfit), 3)}."
            )
        if unfit:
            note(
                f"Names that do not fit {self._pattern!r}: {len(unfit):,} ({listed([*unfit], 5)})."
            )
        if unsure:
            id, fields = next(iter(unsure.items()))
            note(
                f"{self._pattern!r} fits {counted(len(unsure), 'document')} in several ways. "
                f"{id} was read as {', '.join(map('='.join, fields.items()))}. To change that, "
                f"give a field's shape, as in {{{self._names[-1]}:[a-z]+}}."
            )

    def _read(self, regex: re.Pattern[str], record: Record) -> dict[str, str]:
        file = record[1].get("file", "")
        for name in self._paths.get(file, file), str(record[0]):
            if match := regex.search(without_extensions(name)) or regex.search(name):
                return {name: match[f"_{n}"].strip() for n, name in enumerate(self._names)}
        return {}


def _compiled(
    parts: list[tuple[str, str | None, str | None, str | None]], is_greedy: bool
) -> re.Pattern[str]:
    """A field ends as soon as it can; or, if it `is_greedy`, as late as the next field lets it."""
    regex, number = "", 0
    for at, (text, name, shape, _) in enumerate(parts):
        text = text.replace("\\", "/").removeprefix("./" * (not at))
        regex += re.escape(text).replace(r"\*\*/", "(?:[^/]+/)*").replace(r"\*", "[^/]*")
        if name is not None:
            is_free = is_greedy and not any("*" in part[0] for part in parts[at + 1 : at + 2])
            shape = shape or _SHAPES.get(name.casefold(), "[^/]+" if is_free else "[^/]+?")
            regex += f"(?P<_{number}>{shape})" if name else f"(?:{shape})"
            number += bool(name)
    return re.compile(f"(?<![^/]){regex}$", re.I)
