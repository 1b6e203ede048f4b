"""Keeping a huge string of a JSON line on disk, so that the line need not fit in memory."""

import codecs
import re
import secrets
import tempfile
import weakref
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from senseinduce.runtime.files import writing

LONG = 1 << 23  # bytes
_BLOCK = 1 << 20
_CLOSED = re.compile(rb'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+', re.S)  # up to a string that is open
_WHOLE_ESCAPES = re.compile(
    rb'(?:[^"\\]++|\\[^u]|\\u(?![dD][89abAB])....|\\u[dD][89abAB]..\\u....)*+'
)
_BUT_THE_LAST_CHARACTER = re.compile(rb"(?s:.*)(?=[\xc0-\xff])|(?s:.*)")


class LongText:
    """A string that is read a block at a time."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, text: str) -> LongText:
        with writing(Path(tempfile.gettempdir())):
            self._file.write(text.encode())
            self._file.flush()
        return self

    def blocks(self) -> Iterator[str]:
        self._file.seek(0)
        return codecs.iterdecode(iter(partial(self._file.read, _BLOCK), b""), "utf-8")

    def __str__(self) -> str:
        return "".join(self.blocks())


class Spool:
    """Moves long strings out of a line as it grows, and leaves a mark for each."""

    def __init__(self) -> None:
        self._texts: dict[str, LongText] = {}
        self._next_try = LONG

    def shorten(self, line: bytearray) -> None:
        """Take what has come so far of the value that `line` ends in, if that is a long string."""
        if len(line) < self._next_try:
            return
        start = _end_of(_CLOSED, line, 0) + 1
        if len(line) - start > LONG // 2 and line[:start].rstrip(b'" \t').endswith(b":"):
            self._take(line, start)
        self._next_try = max(LONG, 2 * len(line))

    def restore(self, value: Any) -> Any:
        """The parsed line, with its own long strings as `LongText` and nested ones in full."""
        self._next_try = LONG
        if self._texts and isinstance(value, dict):
            value = {name: self._restored(cell) for name, cell in value.items()}
            self._texts = {}
        return value

    def _take(self, line: bytearray, start: int) -> None:
        mark = line[start : start + 32].decode(errors="replace")
        content = start + len(mark) * (mark in self._texts)
        end = _end_of(_WHOLE_ESCAPES, line, content)
        if end == len(line):  # the last character may be unfinished
            end = _end_of(_BUT_THE_LAST_CHARACTER, line, end - 4)
        try:
            text = orjson.loads(b'"' + line[content:end] + b'"')
        except orjson.JSONDecodeError:
            return  # it is reported once the line is whole
        if mark not in self._texts:
            self._texts[mark := secrets.token_hex(16)] = LongText()
        self._texts[mark].add(text)
        line[start:end] = mark.encode()

    def _restored(self, cell: Any, is_nested: bool = False) -> Any:
        if isinstance(cell, dict):
            return {name: self._restored(item, True) for name, item in cell.items()}
        if isinstance(cell, list):
            return [self._restored(item, True) for item in cell]
        if isinstance(cell, str) and (text := self._texts.get(cell[:32])):
            return str(text.add(cell[32:])) if is_nested else text.add(cell[32:])
        return cell


def _end_of(pattern: re.Pattern[bytes], line: bytearray, start: int) -> int:
    return match.end() if (match := pattern.match(line, start)) else start
