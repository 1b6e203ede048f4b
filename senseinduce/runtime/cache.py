"""What is derived from a corpus or a dictionary: built on first need, then kept on disk."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, cast

import xxhash
lazy import platformdirs

from senseinduce.runtime.arrays import Arrays, read_arrays, write_arrays
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.files import replacing
from senseinduce.runtime.reporting import note


def user_cache() -> Path:
    return platformdirs.user_cache_path("senseinduce")


class Cache:
    """Results by name, in memory and in the first of `folders` that can be written.

    `fingerprint` must change whenever the results would, and so nothing cached is ever stale.
    """

    def __init__(self, folders: Sequence[Path] = (), fingerprint: str = "") -> None:
        self._folders, self._fingerprint = folders, fingerprint
        self._loaded: dict[str, Any] = {}
        self._lock = RLock()

    def get[T](self, key: str, build: Callable[[], Arrays], load: Callable[[Arrays], T]) -> T:
        """`load(build())`, where `key` names the result and its settings."""
        with self._lock:
            if key not in self._loaded:
                self._loaded[key] = load(self._arrays(key, build))
            return cast(T, self._loaded[key])

    def _arrays(self, key: str, build: Callable[[], Arrays]) -> Arrays:
        name = xxhash.xxh3_64_hexdigest(f"{self._fingerprint} {key}".encode()) + ".arrays"
        for folder in self._folders:
            with suppress(OSError, ValueError):  # absent or damaged: build it again
                return read_arrays(folder / name)
        arrays = build()
        for folder in self._folders:
            with suppress(StoreError):
                with replacing(folder / name) as draft:
                    write_arrays(draft, arrays)
                return arrays
        if self._folders:
            note(f"Cannot write to {' or '.join(map(str, self._folders))}, so nothing is cached.")
        return arrays
