"""The cache that saves asking a model twice about a usage."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from senseinduce.runtime.cache import user_cache
from senseinduce.runtime.reporting import note

_MOST_READINGS = 200_000  # about 1 GB; the oldest make way


class ReadingCache:
    """Readings by a hash of the model and the usage. It holds no text, and may be deleted."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or user_cache() / "readings.sqlite"
        self._has_failed = False

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}

        def look_up(database: sqlite3.Connection) -> None:
            for key in keys:
                found.update(database.execute("SELECT * FROM readings WHERE key = ?", [key]))

        self._attempt(look_up)
        return found

    def put(self, readings: Mapping[bytes, bytes]) -> None:
        def store(database: sqlite3.Connection) -> None:
            database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?)", readings.items())
            database.execute(
                "DELETE FROM readings WHERE rowid <= (SELECT max(rowid) FROM readings) - ?",
                [_MOST_READINGS],
            )

        self._attempt(store)

    def _attempt(self, transaction: Callable[[sqlite3.Connection], None]) -> None:
        """A cache that fails costs time, never the result."""
        if self._has_failed:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS readings (key PRIMARY KEY, value)")
                transaction(database)
        except (OSError, sqlite3.Error) as error:
            self._has_failed = True
            note(
                f"Cannot use {self.path} ({error}), so the model's readings are not cached. "
                "Delete that file, or make its folder writable."
            )
