"""Items that wait in the temporary folder."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from senseinduce.runtime.files import writing


class Spool[Item]:
    """Takes all the items now, and gives them back as often as needed."""

    def __init__(self, items: Iterable[Item]) -> None:
        with writing(Path(tempfile.gettempdir())):
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, _discard, self._file)
            for item in items:
                pickle.dump(item, self._file)
            self._file.flush()
        self._size = self._file.tell()

    def __iter__(self) -> Iterator[Item]:
        position = 0
        while position < self._size:
            self._file.seek(position)  # another pass may be under way
            item, position = pickle.load(self._file), self._file.tell()
            yield item


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # a full disk was reported already
        file.close()
