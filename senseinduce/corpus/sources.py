"""Which files and texts an index holds, so that none is added twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from senseinduce.runtime.errors import InputError
from senseinduce.runtime.reporting import note
lazy from senseinduce.io.files import File, accessing

_SAMPLED = 1 << 18  # bytes at each end


class Entry(NamedTuple):
    name: str  # what its documents are called
    size: int
    digest: str


class Sources:
    """A file is known by its size and its two ends, so also after it is renamed or copied."""

    def __init__(self, saved: Mapping[str, Any] | None = None) -> None:
        self.entries = [Entry(*entry) for entry in saved["files"]] if saved else []
        self.texts: list[str] = saved["texts"] if saved else []  # a digest for each shard

    def to_json(self) -> dict[str, Any]:
        return {"files": list(map(tuple, self.entries)), "texts": self.texts}

    def admit(self, files: Sequence[File]) -> list[File]:
        """Record the new files and return them, named apart from the old ones.

        An old file is passed over if it was found in a folder, and refused if it was asked for.
        """
        by_content = {(entry.size, entry.digest): entry.name for entry in self.entries}
        by_filename: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            by_filename[_filename(entry.name)].append(entry)
        taken = {entry.name for entry in self.entries}
        new, old = [], []
        for file in files:
            if not (file.path and file.size):
                new.append(file._replace(name=_free_name(file, taken)))
                if file.size is None:
                    self.entries.append(Entry(new[-1].name, 0, ""))
                continue
            digest = _digest(file.path, file.size)
            if name := by_content.get((file.size, digest)):
                old.append(f"{file}" if name == file.name else f"{file} (as {name})")
                if not file.in_folder:
                    raise InputError(f"The index already holds {old[-1]}. Nothing was added.")
                continue
            for entry in by_filename.get(_filename(file.name), ()):
                if 0 < entry.size < file.size and _digest(file.path, entry.size) == entry.digest:
                    raise InputError(
                        f"The index already holds the first {entry.size:,} bytes of {file}. Put "
                        "the rest in a file of its own, or index everything again without --append."
                    )
            new.append(file._replace(name=_free_name(file, taken)))
            self.entries.append(Entry(new[-1].name, file.size, digest))
        if old and not any(file.size != 0 for file in new):
            raise InputError(f"The index already holds every file there, such as {old[0]}.")
        if old:
            note(f"Files passed over for being in the index already: {len(old):,} ({old[0]}, ...).")
        return new


def _digest(path: Path, size: int) -> str:
    """Of the two ends of the file's first `size` bytes."""
    with accessing(path), path.open("rb") as file:
        head = file.read(min(size, _SAMPLED))
        start = file.seek(max(size - _SAMPLED, len(head)))
        return xxhash.xxh3_128_hexdigest(head + file.read(size - start))


def _free_name(file: File, taken: set[str]) -> str:
    """Today's notes.txt must not share its documents' ids with yesterday's."""
    names = chain([file.name], (f"{file.name}~{number}" for number in count(2)))
    return next(name for name in names if name not in taken)


def _filename(name: str) -> str:
    return name.rpartition("/")[2].partition("~")[0]
