"""WordNet's files: where they are, and their lines, read only as they are asked for."""

import mmap
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import option

Location = Path | zipfile.Path


def locate(path: PathLike | None = None) -> Location:
    """The folder, on disk or in a zip, that holds the database: the named one, else the usual."""
    named = path or os.environ.get("WNSEARCHDIR")
    for candidate in [Path(named).expanduser()] if named else _usual_places():
        if found := _database_in(candidate):
            return found
    origin = "" if path else " (from WNSEARCHDIR)"
    where = f"There is no WordNet database in {named}{origin}" if named else "WordNet was not found"
    raise InputError(f"{where}. {how_to_install()}")


def how_to_install() -> str:
    command = "pip install nltk && python -m nltk.downloader wordnet"
    if Path("/etc/debian_version").exists():
        command = "sudo apt-get install wordnet-base wordnet-sense-index"
    return (
        f"Install it with `{command}`, or name a folder that holds data.noun, "
        f"by {option('wordnet')} or WNSEARCHDIR."
    )


def _usual_places() -> Iterator[Path]:
    if home := os.environ.get("WNHOME"):
        yield Path(home)
    yield from map(Path, ["/usr/share/wordnet", "/usr/share/wordnet-3.0", "/usr/local/WordNet-3.0"])
    prefixes = [Path(sys.prefix), Path("/usr"), Path("/usr/local")]
    nltk_roots = [
        *(Path(root) for root in os.environ.get("NLTK_DATA", "").split(os.pathsep) if root),
        Path(os.environ.get("APPDATA") or Path.home()) / "nltk_data",
        *(prefix / part / "nltk_data" for prefix in prefixes for part in ("", "share", "lib")),
    ]
    yield from (root / "corpora" for root in nltk_roots)


def _database_in(path: Path) -> Location | None:
    """Look in a folder or zip, and in the places inside it where releases keep their files."""
    inside = ["", "dict", "wordnet", "wordnet.zip", "corpora/wordnet", "corpora/wordnet.zip"]
    for candidate in (path / part for part in inside):
        if os.access(candidate / "data.noun", os.F_OK):
            return candidate
        if zipfile.is_zipfile(candidate):
            root = zipfile.Path(candidate)
            for name in root.root.namelist():
                if name.rpartition("/")[2] == "data.noun":
                    return root / name.removesuffix("data.noun")
    return None


class Lines:
    """A file of the database. On disk it is memory-mapped; in a zip it has to be unpacked."""

    def __init__(self, path: Location, *, optional: bool = False) -> None:
        self.text: bytes | mmap.mmap = b""
        if optional and not path.exists():
            return
        try:
            if isinstance(path, Path) and path.stat().st_size:
                with path.open("rb") as file:
                    self.text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            else:
                self.text = path.read_bytes()
        except (OSError, zipfile.BadZipFile, zlib.error) as error:
            reason = getattr(error, "strerror", None) or "it is missing or damaged"
            raise InputError(
                f"Cannot read WordNet's {path}: {reason}. {how_to_install()}"
            ) from error

    def at(self, offset: int) -> str:
        """The line that starts at a byte."""
        return self.text[offset : self._end(offset)].decode(errors="replace")

    def starting(self, prefix: str) -> Iterator[str]:
        """The lines that start with `prefix`, by binary search: the files are sorted."""
        wanted = prefix.encode(errors="replace")
        low, high = 0, len(self.text)
        while low < high:
            start = self.text.rfind(b"\n", 0, (low + high) // 2) + 1
            if self.text[start : start + len(wanted)] < wanted:
                low = self._end(start) + 1
            else:
                high = start
        while low < len(self.text) and self.text[low : low + len(wanted)] == wanted:
            yield self.at(low)
            low = self._end(low) + 1

    def _end(self, offset: int) -> int:
        end = self.text.find(b"\n", offset)
        return len(self.text) if end < 0 else end
