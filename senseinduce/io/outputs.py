"""Checking, before long work, that an output can be written and that nothing would be lost."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from senseinduce.io.files import COMPRESSORS, extensions
from senseinduce.runtime.errors import InputError, StoreError
from senseinduce.runtime.files import PathLike, writing
lazy from senseinduce.io.reading import read_lines, read_rows

MAKER = "Drawn by senseinduce"  # in every picture and page, which may then be replaced
_STREAMS = (".jsonl", ".ndjson", ".csv", ".tsv")
_PICTURES = (".html", ".png", ".svg", ".pdf", ".graphml", ".gexf")
_OUR_GRAPH = re.compile(
    rb'^source.target.(weight|distance)\b|attr.name="measure"|<creator>NetworkX'
)
_OUR_COLUMNS = (
    {"confidence", "scores", "clues"},  # tags
    {"lemma", "occurrences"},  # senses
)
_OUR_SENSE = {
    ".key": re.compile(r"#\d|^\S+ \S+%\d:\S*$"),  # an induced sense, or a line of `wsd`
    ".txt": re.compile(r"\S#\d+(?!\S)"),
}
_LINES_TO_SEARCH = 1_000_000


class Formats(NamedTuple):
    endings: Collection[str]  # empty where any name will do
    advice: str = ""  # the endings, as a message lists them


TABLES = Formats(
    [".xlsx", ".parquet", ".key", *(e + c for e in _STREAMS for c in ("", *COMPRESSORS))],
    ".jsonl, .csv or .tsv (and .gz, .bz2, .xz or .zst to compress it), .xlsx or .parquet; or, for "
    "sense tags, .key",
)
TAGS = Formats([*TABLES.endings, *(f".txt{c}" for c in ("", *COMPRESSORS))], TABLES.advice)
GRAPHS = Formats(
    [".graphml", ".gexf", ".csv", ".tsv", ".txt", ".edges"],
    ".graphml or .gexf, or for an edge list with .csv, .tsv, .txt or .edges",
)
PICTURES = Formats(_PICTURES, f"one of: {', '.join(_PICTURES)}")
PAGES = Formats([])


def check_output(path: PathLike | None, formats: Formats, inputs: Iterable[object] = ()) -> None:
    """Refuse a folder, an unknown format, one of `inputs`, or a file that is not ours."""
    if path is None or (str(path) == "-" and formats in (TABLES, TAGS)):  # standard output
        return
    path = Path(path)
    with writing(path):
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Name a file.")
        if formats.endings and "".join(extensions(path)) not in formats.endings:
            raise StoreError(
                f"Cannot tell which format to write {path} in. End its name with {formats.advice}."
            )
        if not (parent := next(p for p in path.absolute().parents if p.exists())).is_dir():
            raise StoreError(f"Cannot write {path}: {parent} is not a folder. Choose another path.")
        if not (path.is_file() and path.stat().st_size):
            return
        files = (Path(one) for one in inputs if isinstance(one, str | os.PathLike))
        if any(file.exists() and path.samefile(file) for file in files):
            raise StoreError(f"{path} is also an input, and would be lost. Choose another name.")
        with suppress(InputError):
            if _is_ours(path, formats):
                return
    raise StoreError(
        f"{path} is not an output of senseinduce, or holds your labels, and would be lost. "
        "Choose another name, or remove it."
    )


def _is_ours(path: Path, formats: Formats) -> bool:
    """Told by what it holds. A table that holds nothing is ours too."""
    if formats in (PICTURES, PAGES):
        return MAKER.encode() in path.read_bytes()
    if formats is GRAPHS:
        with path.open("rb") as file:
            return bool(_OUR_GRAPH.search(file.read(2000)))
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
