"""Versioned folders that are replaced atomically: the form of indexes and inventories.

A store is a manifest and the immutable parts that it lists, each named by its checksum.
A writer adds parts beside the old ones, replaces the manifest, and only then sweeps.
"""

import os
import re
import secrets
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
import xxhash

from senseinduce.runtime.arrays import Array, Arrays, read_arrays, write_arrays
from senseinduce.runtime.cache import user_cache
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.files import PathLike, locked, open_plain, replacing, writing

MANIFEST = "senseinduce.json"
CACHE = "cache"
_LOCK = ".senseinduce.lock"
_PART = re.compile(r"[a-z]+-([0-9a-f]{16})\.arrays")
_DRAFT_MANIFEST = re.compile(rf"\.[0-9a-f]{{8}}\.{re.escape(MANIFEST)}")
_CACHED = re.compile(r"(\.[0-9a-f]{8}\.)?[0-9a-f]{16}\.arrays")


@dataclass(frozen=True)
class Kind:
    name: str
    version: int
    command: str  # the one that makes it


INDEX = Kind("index", 1, "senseinduce index")
INVENTORY = Kind("inventory", 1, "senseinduce induce")


def is_store(path: PathLike) -> bool:
    """Whether we made this folder, even if it is now damaged or was never finished."""
    return any(os.path.lexists(Path(path) / name) for name in (MANIFEST, _LOCK))


def holds(path: object, kind: Kind) -> bool:
    """Whether this is the path of a store of that kind."""
    return isinstance(path, str | os.PathLike) and _manifest(Path(path)).get("kind") == kind.name


class Store:
    """A store, open for reading. `content` is its owner's share of the manifest."""

    def __init__(self, path: PathLike, kind: Kind) -> None:
        self.path = Path(path).absolute()
        self.kind = kind
        self._shown = Path(path)
        if not is_store(path):
            problem = f"is not an {kind.name}" if self.path.exists() else "does not exist"
            raise StoreError(f"{path} {problem}. Make an {kind.name} with `{kind.command}`.")
        with self.reading(MANIFEST):
            manifest = _read_manifest(self.path)
            if manifest["kind"] != kind.name:
                raise StoreError(
                    f"{path} is {_called(manifest)}, not an {kind.name}. "
                    f"Make an {kind.name} with `{kind.command}`."
                )
            _check_version(path, manifest, kind)
            self.content: dict[str, Any] = manifest["content"]
            if manifest["checksum"] != _checksum(self.content):
                raise ValueError("its contents do not match their checksum")
            self.stamps: dict[str, list[int]] = dict(manifest["parts"])
            if not all(map(_PART.fullmatch, self.stamps)):
                raise ValueError("it lists a file that is not a part")
        for part, stamp in self.stamps.items():
            with self.reading(part):
                open_plain(self.path / part).close()
                if _stamp(self.path / part)[0] != stamp[0]:
                    raise ValueError("its size has changed")

    def cache_folders(self) -> list[Path]:
        """Its own, and the user's for where that is read-only. A link could lead outside it."""
        return [self.path / CACHE] * (not (self.path / CACHE).is_symlink()) + [user_cache()]

    def read(self, part: str) -> Arrays:
        """Map a part. Its checksum is verified if the file was touched since we wrote it."""
        with self.reading(MANIFEST):
            if part not in self.stamps:
                raise ValueError(f"it points to {part!r:.80}, which is not one of its parts")
        with self.reading(part):
            file, checksum = self.path / part, _PART.sub(r"\1", part)
            stamp = _stamp(file)
            arrays = read_arrays(file, verify=stamp != self.stamps[part], checksum=checksum)
        self.stamps[part] = stamp
        return arrays

    @contextmanager
    def reading(self, name: str = MANIFEST) -> Iterator[None]:
        """Turn a failure to make sense of one of its files into a message."""
        try:
            yield
        except (OSError, ValueError, LookupError, TypeError) as error:
            place = self._shown / name
            if isinstance(error, PermissionError):
                raise StoreError(f"Cannot read {place}. Check its permissions.") from error
            cause = error.strerror if isinstance(error, OSError) else error
            if isinstance(error, LookupError | TypeError):
                cause = "it is not laid out as senseinduce writes it"
            raise StoreError(
                f"The {self.kind.name} {self._shown} is damaged, unfinished or was replaced while "
                f"in use: {place}: {cause}. Make it again with `{self.kind.command}`."
            ) from error


class Draft:
    """The next state of a store. Nobody sees it before `commit`."""

    def __init__(self, path: Path, kind: Kind) -> None:
        self.path = path
        self.kind = kind
        self._parts: dict[str, list[int] | None] = {}

    def add(self, role: str, arrays: Mapping[str, Array]) -> str:
        """Write a part and return its name. Threads and other processes may call this at once."""
        scratch = self.path / f"draft-{secrets.token_hex(8)}.arrays"
        with writing(self.path):
            part = f"{role}-{write_arrays(scratch, arrays)}.arrays"
            scratch.replace(self.path / part)
        return self.keep(part)

    def keep(self, part: str, earlier: Store | None = None) -> str:
        """List a part that another process added, or one of the `earlier` state."""
        self._parts[part] = earlier.stamps[part] if earlier else None
        return part

    def commit(self, content: dict[str, Any]) -> None:
        with replacing(self.path / MANIFEST) as draft:
            parts = sorted(self._parts.items())
            manifest = {
                "kind": self.kind.name,
                "version": self.kind.version,
                "checksum": _checksum(content),
                "content": content,
                "parts": {part: stamp or _stamp(self.path / part) for part, stamp in parts},
            }
            draft.write_bytes(orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
        if not (self.path / CACHE).is_symlink():
            _remove(self.path / CACHE, _CACHED)


def check_store_output(path: PathLike, kind: Kind) -> None:
    """Refuse a path that holds anything but a store of this kind, damaged or not."""
    path = Path(path)
    with writing(path):
        if manifest := _manifest(path):
            if manifest.get("kind") != kind.name:
                raise StoreError(f"{path} holds {_called(manifest)}. Choose another output path.")
            _check_version(path, manifest, kind)
        elif path.exists() and not (path.is_dir() and _is_ours_or_empty(path)):
            raise StoreError(
                f"{path} exists and is not an {kind.name}. Choose another output path."
            )


@contextmanager
def drafting(path: PathLike, kind: Kind) -> Iterator[Draft]:
    """Lock a store for writing. Whatever happens, its last committed state stays whole."""
    path = Path(path)
    check_store_output(path, kind)
    is_new = not path.exists()
    with locked(path / _LOCK, path):
        try:
            check_store_output(path, kind)  # another command may have ended since we looked
            _sweep(path)  # what a killed one left may be what fills the disk
            yield Draft(path.absolute(), kind)
        finally:
            _sweep(path)
            if not os.path.lexists(path / MANIFEST):
                with suppress(OSError):  # while we hold the lock, so that it is never another's
                    (path / _LOCK).unlink()
                    if is_new:
                        path.rmdir()


def _sweep(path: Path) -> None:
    """Remove the parts that the manifest does not list; none, if it cannot be read."""
    kept = _manifest(path).get("parts") if os.path.lexists(path / MANIFEST) else {}
    if isinstance(kept, dict):
        _remove(path, _PART, kept)
    _remove(path, _DRAFT_MANIFEST)


def _remove(folder: Path, names: re.Pattern[str], kept: Container[str] = ()) -> None:
    with suppress(OSError):  # what is left is swept by the next writer
        for file in folder.iterdir():
            if names.fullmatch(file.name) and file.name not in kept:
                file.unlink()


def _is_ours_or_empty(folder: Path) -> bool:
    names = [file.name for file in folder.iterdir()]
    return not names or _LOCK in names or (MANIFEST in names and any(map(_PART.fullmatch, names)))


def _called(manifest: dict[str, Any]) -> str:
    kind = manifest.get("kind")
    return f"an {kind}" if kind in (INDEX.name, INVENTORY.name) else "another program's folder"


def _check_version(path: PathLike, manifest: dict[str, Any], kind: Kind) -> None:
    if isinstance(version := manifest.get("version"), int) and version > kind.version:
        raise StoreError(
            f"{path} has format version {version}, and this release reads up to {kind.version}. "
            "Upgrade senseinduce."
        )


def _read_manifest(path: Path) -> dict[str, Any]:
    with open_plain(path / MANIFEST) as file:
        return {"kind": None} | dict(orjson.loads(file.read()))


def _manifest(path: Path) -> dict[str, Any]:
    """The manifest, or nothing where it is absent or damaged."""
    with suppress(OSError, ValueError, TypeError):
        return _read_manifest(path)
    return {}


def _checksum(content: dict[str, Any]) -> str:
    return xxhash.xxh3_64_hexdigest(orjson.dumps(content))


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
