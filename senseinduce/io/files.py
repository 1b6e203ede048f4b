"""From the paths that a user gives to files, each with its format and its compression."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from compression import zstd  # `zstandard` takes a truncated file for a whole one
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from senseinduce.io.usage_graphs import only_uses
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note, option
lazy from senseinduce.runtime.store import is_store

COMPRESSORS: dict[str, Callable[..., AbstractContextManager[Any]]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),  # same rows, same bytes
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError)
# Each format, with its extensions. What a .xml or .txt file holds is settled once it is open.
FORMATS = {
    "text": (".txt", ".text", ".md"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "raw-tsv": (),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "parquet": (".parquet", ".pq"),
    "conllu": (".conllu", ".conllup", ".conll", ".cupt"),
    "vertical": (".vrt", ".vert"),
    "xml": (".xml", ".tei"),
    "pdf": (".pdf",),
    "docx": (".docx", ".docm", ".dotx", ".doc"),
    "html": (".html", ".htm", ".xhtml", ".shtml"),
    "epub": (".epub",),
}
DOCUMENT_FORMATS = ("pdf", "docx", "html", "epub")
_OPENINGS = re.compile(rb"(?P<pdf>%PDF-)|(\xef\xbb\xbf)?\s*(?P<html><(!doctype )?html[\s>])", re.I)
_BY_EXTENSION = {extension: name for name, known in FORMATS.items() for extension in known}
UNKNOWN = "unknown"  # no name tells: JSON if it starts so, and otherwise as "text"
# Told of each path that is about to be read, so that an output under way can refuse it.
on_reading = ContextVar[Callable[[PathLike], None]]("on_reading", default=lambda source: None)


def extensions(path: PurePath) -> tuple[str, str]:
    """The format's extension and the compressor's, in lower case; either may be empty."""
    last = path.suffix.lower()
    return (PurePath(path.stem).suffix.lower(), last) if last in COMPRESSORS else (last, "")


def without_extensions(name: str) -> str:
    """Only those of formats and compressors go, as other points belong to the name."""
    for known in COMPRESSORS, _BY_EXTENSION:
        stem, point, last = name.rpartition(".")
        name = stem if point + last.lower() in known else name
    return name


def format_by(opening: bytes) -> str:
    """Of a file whose name tells nothing, as when a crawler saved it or it is piped."""
    found = _OPENINGS.match(opening)
    return (found and found.lastgroup) or UNKNOWN


def through(compression: str, file: IO[bytes], mode: str) -> AbstractContextManager[IO[bytes]]:
    """`file` as seen through a compressor, or as it is."""
    return COMPRESSORS[compression](file, mode) if compression else nullcontext(file)


class File(NamedTuple):
    path: Path | None  # None for standard input
    name: str  # what its documents are called
    format: str
    size: int | None  # bytes on disk; None for a pipe
    in_folder: bool = False  # found there, and not named by the user

    def __str__(self) -> str:
        return "standard input" if self.path is None else str(self.path)


@contextmanager
def accessing(path: object) -> Iterator[None]:
    """Turn a failure to read `path` into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Check the path and its permissions."
        ) from error


def find_files(
    sources: Sequence[PathLike | File], format: str | None, wanted: Collection[str] = FORMATS
) -> list[File]:
    """The files named, and those of a `wanted` format in the folders named."""
    format = _known_format(format) if format else None
    files: list[File] = []
    passed: dict[str, list[Path]] = defaultdict(list)
    unread = f"of a kind not read here ({option('format')} reads them)"
    for source in sources:
        if isinstance(source, File):
            files.append(source)
            continue
        on_reading.get()(source)
        path = Path(source)
        with accessing(path):
            if os.fspath(source) == "-":
                files.append(File(None, "stdin", format or UNKNOWN, None))
            elif not path.is_dir():
                files.append(_file(path, path.name, format or _format_of(path) or UNKNOWN))
            elif is_store(path):
                raise InputError(
                    f"{path} is an index or an inventory, not text. Give the original files."
                )
            else:
                for member in only_uses(list(_walk(path, passed, set()))):
                    kind = format or _format_of(member)
                    if kind and (format or ("text" if kind == UNKNOWN else kind) in wanted):
                        name = "/".join(member.parts[len(path.parts) :])
                        files.append(_file(member, name, kind)._replace(in_folder=True))
                    else:
                        passed[unread].append(member)
    if len(sources) > 1:
        files = _each_once(files, passed)
    if passed:
        groups = (
            f"{len(paths)} {why}: {', '.join(map(str, paths[:5]))}{', ...' * (len(paths) > 5)}"
            for why, paths in passed.items()
        )
        note(f"Passed over {'; '.join(groups)}.")
    return _with_distinct_names(files)


def reaches(source: Path, path: Path) -> bool:
    """Whether `path` is `source` or lies inside it, by whatever links. Neither need exist."""
    target = path.resolve()
    places = {source.resolve()}
    if source.is_dir():
        members = _walk(source, defaultdict(list), places)  # adds the folders that it enters
        places.update([member.resolve() for member in members if member.is_symlink()])
    elif source.exists() and path.exists():
        return source.samefile(path)
    return not places.isdisjoint([target, *target.parents])


def _known_format(name: str) -> str:
    name = name.lower().lstrip(".")
    if format := name if name in FORMATS else _BY_EXTENSION.get(f".{name}"):
        return format
    raise SettingError(
        f"There is no format {name!r}. Give {option('format')} one of {', '.join(FORMATS)}."
    )


def _format_of(path: Path) -> str | None:
    extension = extensions(path)[0]
    return _BY_EXTENSION.get(extension) if extension else UNKNOWN


def _file(path: Path, name: str, format: str) -> File:
    with accessing(path):
        size = path.stat().st_size
        if format == UNKNOWN and path.is_file():
            with path.open("rb") as file:
                format = format_by(file.read(1000))
    return File(path, _printable(name), format, size if size or path.is_file() else None)


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _each_once(files: list[File], passed: dict[str, list[Path]]) -> list[File]:
    firsts: dict[object, File] = {}
    for file in files:
        first = firsts.setdefault(file.path and file.path.absolute(), file)
        if file.path and first is not file:
            passed["given twice"].append(file.path)
    return list(firsts.values())


def _walk(folder: Path, passed: dict[str, list[Path]], seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    with accessing(folder):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        path = Path(entry.path)
        if entry.name.startswith((".", "~$")):  # ~$ is the lock of an open Office file
            passed["hidden"].append(path)
        elif entry.is_file():
            yield path
        elif not entry.is_dir():
            passed["neither file nor folder"].append(path)
        elif is_store(path):
            passed["written by senseinduce"].append(path)
        elif path.resolve() in seen:
            passed["already read through a link"].append(path)
        else:
            yield from _walk(path, passed, seen)


def _with_distinct_names(files: list[File]) -> list[File]:
    """Call a/notes.txt and b/notes.txt by their paths, so that their ids differ."""
    count = Counter(file.name for file in files)
    return [
        file._replace(name=_printable(file.path.as_posix()))
        if file.path and count[file.name] > 1
        else file
        for file in files
    ]
