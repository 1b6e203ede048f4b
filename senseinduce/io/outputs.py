"""Output files: where one may go, the proof that an earlier one is ours, and its replacement."""

import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

import xxhash
lazy import platformdirs

from senseinduce.io.files import COMPRESSORS, extensions, on_reading, reaches, through
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.files import PathLike, replacing, writing
from senseinduce.runtime.reporting import option
from senseinduce.runtime.store import INDEX, INVENTORY, holds
from senseinduce.runtime.terminal import standard_output

_LINES = (".jsonl", ".ndjson", ".csv", ".tsv")
_PICTURES = (".html", ".png", ".svg", ".pdf", ".graphml", ".gexf")
_REMEMBERED = 10_000  # outputs


class Formats(NamedTuple):
    endings: Sequence[str]  # the first is for a pipe or a device whose name shows none
    advice: str = ""  # the endings, as a message lists them; empty where any name will do


TABLES = Formats(
    [*(e + c for e in _LINES for c in ("", *COMPRESSORS)), ".xlsx", ".parquet"],
    ".jsonl, .csv or .tsv (and .gz, .bz2, .xz or .zst to compress it), .xlsx or .parquet; or, for "
    "sense tags, .key",
)
TAGS = Formats([*TABLES.endings, ".key"], TABLES.advice)
TAGS_OR_TEXT = Formats([*TAGS.endings, *(f".txt{c}" for c in ("", *COMPRESSORS))], TABLES.advice)
GRAPHS = Formats(
    [".tsv", ".csv", ".txt", ".edges", ".graphml", ".gexf"],
    ".graphml or .gexf, or for an edge list with .csv, .tsv, .txt or .edges",
)
PICTURES = Formats(_PICTURES, f"one of: {', '.join(_PICTURES)}")
CHANGES = Formats(
    [*TABLES.endings, ".html", ".png", ".svg", ".pdf"],
    ".html for a report; .png, .svg or .pdf for a figure; or .csv, .tsv, .xlsx, .jsonl or .parquet",
)
DICTIONARIES = Formats([e + c for e in (".xml", ".tei", ".lmf") for c in ("", *COMPRESSORS)])
PAGES = Formats([".html"])
KEYS = Formats([".key"])


class Output:
    """A file to write. Make it before the long work: it refuses a path that would lose something.

    None or "-" is standard output. No `replace` allows one of `inputs`, or a place inside one.
    """

    def __init__(
        self,
        path: PathLike | None,
        formats: Formats,
        inputs: Iterable[object] = (),
        *,
        replace: bool = False,
    ) -> None:
        self.path = Path(path or "-")
        self._inputs = [one for one in inputs if isinstance(one, str | os.PathLike)]
        self._replace = replace
        with writing(self.path):
            self._is_stdout = os.fspath(path or "-") == "-" or _is_stdout(self.path)
            self._is_stream = self._is_stdout or self.path.is_fifo() or self.path.is_char_device()
            # Where a draft and scratch files go: None is the temporary folder.
            self.folder = None if self._is_stream else self.path.resolve().parent
            if not self._is_stream:
                self._check_place()
            self.extension, self.compression = extensions(self.path)
            if self.extension + self.compression not in formats.endings:
                if formats.advice and not self._is_stream:
                    raise StoreError(
                        f"Cannot tell which format to write {path} in. "
                        f"End its name with {formats.advice}."
                    )
                self.extension, self.compression = formats.endings[0], ""
            if not self._is_stream:
                self._check_loss()

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Yield a path to write. It becomes the output, whole, once the block has succeeded."""
        if self._is_stream:
            with tempfile.TemporaryDirectory() as folder:
                yield (draft := Path(folder, "draft"))
                with draft.open("rb") as file, self._open() as stream:
                    shutil.copyfileobj(file, stream)
            return
        target = self.path.resolve() if self.path.is_symlink() else self.path
        # A stream of tags opens its inputs only now, as it is written.
        with replacing(target) as draft, on_reading.set(self._check_input):
            draft.touch(0o600 if target.exists() else 0o666)
            yield draft
            _remember(_proof(target, draft))
            self._check_place()
            self._check_loss()
            if target.exists():
                _copy_permissions(target, draft)

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        """Yield a file for bytes, which are compressed as the name says."""
        with self._open() as file, through(self.compression, file, "wb") as stream:
            stream.write(b"")  # or an empty .zst would have no frame
            yield stream

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        if self._is_stream:
            with standard_output() if self._is_stdout else self.path.open("wb") as file:
                yield file
        else:
            with self.draft() as draft, draft.open("wb") as file:
                yield file

    def _check_place(self) -> None:
        path = self.path
        if path.exists() and not path.is_file():
            raise StoreError(
                f"{path} is {'a folder' if path.is_dir() else 'not a file'}. Name a file."
            )
        if not (parent := next(p for p in path.absolute().parents if p.exists())).is_dir():
            raise StoreError(f"Cannot write {path}: {parent} is not a folder. Choose another path.")
        for folder in {*path.resolve().parents, path.parent.resolve()}:
            for kind in (INDEX, INVENTORY):
                if holds(folder, kind):
                    raise StoreError(
                        f"{path} is inside the {kind.name} {folder}. Choose a place outside it."
                    )
        for source in self._inputs:
            self._check_input(source)

    def _check_input(self, source: PathLike) -> None:
        place = Path("/dev/stdin" if os.fspath(source) == "-" else source)
        if not reaches(place, self.path):
            return
        if place.is_file():
            raise StoreError(
                f"{self.path} is also an input, and would be lost. Choose another name."
            )
        raise StoreError(
            f"{self.path} is inside {source}, which this command uses: an output there would be "
            "read as an input. Choose a place outside it."
        )

    def _check_loss(self) -> None:
        if self._replace or not (self.path.is_file() and self.path.stat().st_size):
            return
        with suppress(OSError):
            if _proof(self.path, self.path).exists():
                return
        raise StoreError(
            f"{self.path} would be lost: it has changed since senseinduce wrote it, or there is no "
            f"record that it did. Choose another name, or give {option('replace', True)}."
        )


def _is_stdout(path: Path) -> bool:
    """As /dev/stdout is, even where the shell has pointed that at a file."""
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(1))
    return False


def _copy_permissions(earlier: Path, draft: Path) -> None:
    status = earlier.stat()
    for owners in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError, AttributeError):  # not allowed; Windows
            os.chown(draft, *owners)
    with suppress(OSError):  # some file systems have no modes
        shutil.copystat(earlier, draft)  # the mode, and any access list
        os.utime(draft)
        if draft.stat().st_gid != status.st_gid:
            draft.chmod(status.st_mode & ~stat.S_IRWXG)


def _proof(path: Path, content: Path) -> Path:
    """The empty file whose existence shows that we wrote those bytes to `path`.

    Its name is all that it says, so it needs no lock and holds nothing of the user's.
    """
    with content.open("rb") as file:
        digest = hashlib.file_digest(file, xxhash.xxh3_128).digest()
    name = xxhash.xxh3_128_hexdigest(digest + os.fsencode(path.resolve()))
    return platformdirs.user_state_path("senseinduce") / "outputs" / name


def _remember(proof: Path) -> None:
    with suppress(OSError):  # the output is still made, and is not taken for ours next time
        proof.parent.mkdir(0o700, parents=True, exist_ok=True)
        proof.touch()
        proofs = list(os.scandir(proof.parent))
        if len(proofs) > _REMEMBERED * 1.1:  # the margin makes this rare
            for old in sorted(proofs, key=lambda one: one.stat().st_mtime_ns)[:-_REMEMBERED]:
                Path(old).unlink(missing_ok=True)
