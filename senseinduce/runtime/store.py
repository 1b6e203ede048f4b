"""Versioned folders that are replaced atomically: the form of indexes and inventories.

A store is a manifest and the immutable parts that it lists, each named by its checksum.
A writer adds parts beside the old ones, replaces the manifest, and only then sweeps.

A reader holds a shared lock on the manifest that it opened. A writer leaves that file a second
name, as a *former* manifest, and no sweep removes its parts while anybody holds it.
"""

import os
import re
import secrets
import weakref
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
lazy import fcntl

import orjson
import xxhash

from senseinduce.runtime.arrays import Array, Arrays, checksum_of, read_arrays, write_arrays
from senseinduce.runtime.cache import user_cache
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.files import PathLike, locked, open_plain, replacing, writing

MANIFEST = "senseinduce.json"
CACHE = "cache"
_LOCK = ".senseinduce.lock"
_PART = re.compile(r"[a-z]+-([0-9a-f]{16})\.arrays")
_DRAFT_MANIFEST = re.compile(rf"\.[0-9a-f]{{8}}\.{re.escape(MANIFEST)}")
_FORMER = ".former-*.json"
_CACHED = re.compile(r"(\.[0-9a-f]{8}\.)?[0-9a-f]{16}\.arrays")


@dataclass(frozen=True)
class Kind:
    name: str
    version: int
    command: str  # the one that makes it
    patience: float  # the seconds that a writer waits for another, or for a reader that sweeps


INDEX = Kind("index", 2, "senseinduce index", patience=1)
INVENTORY = Kind("inventory", 2, "senseinduce induce", patience=60)


def is_store(path: PathLike) -> bool:
    """Whether we made this folder, even if it is now damaged or was never finished."""
    return any(os.path.lexists(Path(path) / name) for name in (MANIFEST, _LOCK))


def was_finished(path: PathLike) -> bool:
    return os.path.lexists(Path(path, MANIFEST))


def holds(path: object, kind: Kind) -> bool:
    """Whether this is the path of a store of that kind."""
    if not isinstance(path, str | os.PathLike):
        return False
    return _manifest(Path(path, MANIFEST)).get("kind") == kind.name


class Store:
    """One state of a store, which stays readable as long as this object lives.

    `content` is its owner's share of the manifest, and `state` the checksum of that. A worker
    opens, by its `state`, what its command holds.
    """

    def __init__(self, path: PathLike, kind: Kind, state: str | None = None) -> None:
        self.path = Path(os.path.realpath(path))
        self.kind = kind
        self._shown = Path(path)
        if not is_store(path):
            problem = f"is not an {kind.name}" if self.path.exists() else "does not exist"
            raise StoreError(f"{path} {problem}. Make an {kind.name} with `{kind.command}`.")
        with self.reading(MANIFEST):
            manifest = self._find(state) if state else self._hold()
            if manifest["kind"] != kind.name:
                raise StoreError(
                    f"{path} is {_called(manifest)}, not an {kind.name}. "
                    f"Make an {kind.name} with `{kind.command}`."
                )
            _check_version(path, manifest, kind)
            self.content: dict[str, Any] = manifest["content"]
            self.state: str = manifest["checksum"]
            if self.state != _checksum(self.content):
                raise ValueError("its contents do not match their checksum")
            self.stamps: dict[str, list[int]] = dict(manifest["parts"])
            if not all(map(_PART.fullmatch, self.stamps)):
                raise ValueError("it lists a file that is not a part")
        for part, stamp in self.stamps.items():
            with self.reading(part):
                open_plain(self.path / part).close()
                if _stamp(self.path / part)[0] != stamp[0]:
                    raise ValueError("its size has changed")

    def _hold(self) -> dict[str, Any]:
        current = self.path / MANIFEST
        while True:
            file = open_plain(current)
            release = weakref.finalize(self, _release, file, self.path)
            if not _lock(file):
                with file:
                    return _parse(file)
            if os.path.samestat(os.fstat(file.fileno()), current.lstat()):
                return _parse(file)
            release()  # it was replaced before we held it, and its parts may be gone

    def _find(self, state: str) -> dict[str, Any]:
        for manifest in map(_manifest, _manifests(self.path)):
            if manifest.get("checksum") == state:
                return manifest
        raise StoreError(f"{self.path} was replaced while in use. Run this command again.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.path, self.kind, self.state)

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
                f"The {self.kind.name} {self._shown} is damaged or unfinished: {place}: {cause}. "
                f"Make it again with `{self.kind.command} --replace`."
            ) from error


class Draft:
    """The next state of a store. Nobody sees it before `commit`."""

    def __init__(self, path: Path, kind: Kind, is_temporary: bool) -> None:
        self.path = path
        self.kind = kind
        self._is_temporary = is_temporary
        self._parts: dict[str, list[int] | None] = {}
        self._spared: Mapping[str, list[int]] = {}

    def spare_unchanged(self) -> None:
        """Have `add` not write again a part that the store holds and nobody has touched."""
        self._spared = _manifest(self.path / MANIFEST).get("parts", {})

    def add(self, role: str, arrays: Mapping[str, Array]) -> str:
        """Write a part and return its name. Threads and other processes may call this at once."""
        if self._spared and (
            stamp := self._spared.get(part := f"{role}-{checksum_of(arrays)}.arrays")
        ):
            with writing(self.path):
                if _stamp(self.path / part) == stamp:
                    return self.keep(part)
        scratch = self.path / f"draft-{secrets.token_hex(8)}.arrays"
        with writing(self.path):
            part = f"{role}-{write_arrays(scratch, arrays)}.arrays"
            self._sync(scratch)
            scratch.replace(self.path / part)
        return self.keep(part)

    def keep(self, part: str, earlier: Store | None = None) -> str:
        """List a part that another process added, or one of the `earlier` state."""
        self._parts[part] = earlier.stamps[part] if earlier else None
        return part

    def drop(self, parts: Iterable[str]) -> None:
        for part in parts:
            del self._parts[part]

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
            self._sync(draft, self.path)
            with suppress(OSError):  # there is none yet, or the file system has no hard links
                former = self.path / _FORMER.replace("*", secrets.token_hex(4))
                os.link(self.path / MANIFEST, former, follow_symlinks=False)
        with writing(self.path):
            self._sync(self.path, self.path.parent)
        if not (self.path / CACHE).is_symlink():
            _remove(self.path / CACHE, _CACHED)

    def _sync(self, *paths: Path) -> None:
        for path in () if self._is_temporary else paths:
            _sync(path)


def check_store_output(path: PathLike, kind: Kind) -> None:
    """Refuse a path that holds anything but a store of this kind, damaged or not."""
    path = Path(path)
    with writing(path):
        for folder in Path(os.path.realpath(path)).parents:
            if os.path.lexists(folder / _LOCK) or holds(folder, INDEX) or holds(folder, INVENTORY):
                raise StoreError(
                    f"{path} is inside {folder}, which is an index or an inventory. "
                    "Choose another output path."
                )
        if manifest := _manifest(path / MANIFEST):
            if manifest.get("kind") != kind.name:
                raise StoreError(f"{path} holds {_called(manifest)}. Choose another output path.")
            _check_version(path, manifest, kind)
        elif path.exists() and not (path.is_dir() and _is_ours_or_empty(path)):
            raise StoreError(
                f"{path} exists and is not an {kind.name}. Choose another output path."
            )


@contextmanager
def drafting(path: PathLike, kind: Kind, *, is_temporary: bool = False) -> Iterator[Draft]:
    """Lock a store for writing. Whatever happens, its last committed state stays whole."""
    path = Path(path)
    check_store_output(path, kind)
    is_new = not path.exists()
    with locked(path / _LOCK, path, kind.patience):
        try:
            check_store_output(path, kind)  # another command may have ended since we looked
            _sweep(path)  # what a killed one left may be what fills the disk
            yield Draft(path.absolute(), kind, is_temporary)
        finally:
            _sweep(path)
            if not was_finished(path):
                with suppress(OSError):  # while we hold the lock, so that it is never another's
                    (path / _LOCK).unlink()
                    if is_new:
                        path.rmdir()


def _sweep(path: Path) -> None:
    """Remove the parts that no manifest in use lists; none, if one of those cannot be read."""
    _remove(path, _DRAFT_MANIFEST)
    with suppress(OSError):
        for former in path.glob(_FORMER):
            _sync(path)  # a writer may have been killed before its manifest reached the disk
            if not _is_held(former):
                former.unlink()
        listed = [
            _manifest(file).get("parts") for file in _manifests(path) if os.path.lexists(file)
        ]
        if all(isinstance(parts, dict) for parts in listed):
            _remove(path, _PART, {part for parts in listed for part in parts or ()})


def _manifests(path: Path) -> Iterator[Path]:
    yield path / MANIFEST
    yield from path.glob(_FORMER)


def _lock(file: BinaryIO, *, alone: bool = False) -> bool:
    """Whether there are locks here. Raises BlockingIOError if it cannot be had `alone`."""
    try:
        if os.name == "posix":
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
            return True
    except BlockingIOError:
        raise
    except OSError:
        pass
    return False


def _is_held(former: Path) -> bool:
    try:
        with open_plain(former) as file:
            _lock(file, alone=True)
    except (OSError, ValueError) as error:
        return isinstance(error, BlockingIOError | PermissionError)
    return False


def _release(manifest: BinaryIO, path: Path) -> None:
    """A reader sweeps as it leaves. Where it may not, the next reader or writer will."""
    manifest.close()
    with suppress(OSError, StoreError):
        if not all(map(_is_held, path.glob(_FORMER))):
            with locked(path / _LOCK, path):
                _sweep(path)


def _sync(path: Path) -> None:
    """Force a file to disk; or a folder's names, on the systems that can."""
    with suppress(OSError) if path.is_dir() else nullcontext():
        descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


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


def _parse(manifest: BinaryIO) -> dict[str, Any]:
    return {"kind": None} | dict(orjson.loads(manifest.read()))


def _manifest(path: Path) -> dict[str, Any]:
    """The manifest in this file, or nothing where it is absent or damaged."""
    with suppress(OSError, ValueError, TypeError), open_plain(path) as file:
        return _parse(file)
    return {}


def _checksum(content: dict[str, Any]) -> str:
    return xxhash.xxh3_64_hexdigest(orjson.dumps(content))


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
