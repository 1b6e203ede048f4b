"""Checking, before long work, that an output can be written and that nothing would be lost."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from senseinduce.io.files import extensions
from senseinduce.io.reading import read_lines, read_rows
from senseinduce.io.writing import check_table_format
from senseinduce.runtime.errors import InputError, StoreError
from senseinduce.runtime.files import PathLike, writing

_OUR_COLUMNS = (
    {"confidence", "scores", "clues"},  # tags
    {"lemma", "occurrences"},  # senses
)
_OUR_SENSE = {
    ".key": re.compile(r"#\d|^\S+ \S+%\d:\S*$"),  # an induced sense, or a line of `wsd`
    ".txt": re.compile(r"\S#\d+(?!\S)"),
}
_LINES_TO_SEARCH = 1_000_000


def check_table_output(path: PathLike | None, inputs: Sequence[PathLike] = ()) -> None:
    """Refuse an output in no format of ours, or that would replace a file that is not ours."""
    if path is not None and str(path) != "-":
        check_table_format(Path(path))
        check_replaceable(Path(path), inputs)


def check_replaceable(path: Path, inputs: Sequence[PathLike] = ()) -> None:
    """Refuse to replace anything but a table, a key or tagged text such as we write."""
    with writing(path):
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Name a file.")
        if not (path.is_file() and path.stat().st_size):
            return
        if any(Path(one).exists() and path.samefile(one) for one in inputs):
            raise StoreError(f"{path} is also an input, and would be lost. Choose another name.")
    try:
        if _is_ours(path):
            return
    except InputError:
        pass
    raise StoreError(
        f"{path} is not an output of senseinduce, or holds your labels, and would be lost. "
        "Choose another name, or remove it."
    )


def _is_ours(path: Path) -> bool:
    """Told by what it holds. One that holds nothing is ours too."""
    extension = extensions(path)[0]
    if extension == ".key" and "gold" in path.name.lower():  # its lines may be just like ours
        return False
    if sense := _OUR_SENSE.get(extension):
        with closing(read_lines(path, encoding="utf-8")) as lines:
            if any(map(sense.search, islice(lines, _LINES_TO_SEARCH))):
                return True
    else:
        with closing(read_rows(path, encoding="utf-8")) as rows:
            for _, row in rows:
                names = {name.strip().lower() for name in row}
                if {"confidence", "guess"} <= names:  # a sheet to label, from `suggest` or `search`
                    return _is_untouched(row) and all(_is_untouched(other) for _, other in rows)
                return any(columns <= names for columns in _OUR_COLUMNS)
    if extension in (".xlsx", ".parquet"):
        return True
    with closing(read_lines(path, encoding="utf-8")) as lines:
        return not any(lines)


def _is_untouched(row: Mapping[str, Any]) -> bool:
    """Whether the sense is still our guess."""
    return str(row.get("sense") or "") == str(row.get("guess") or "").partition(" (")[0]
