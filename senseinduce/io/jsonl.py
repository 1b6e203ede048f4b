"""JSON objects: one to a line, in one array, or indented. A huge string waits on disk."""

import json
import re
import secrets
from collections.abc import Iterator
from typing import Any

import orjson
lazy import ijson

from senseinduce.io.plain import LongText
from senseinduce.io.source import Source
from senseinduce.io.tables import Row
from senseinduce.runtime.reporting import option

_OBJECT = re.compile(rb'\s*\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_ARRAY = re.compile(rb"\s*\[\s*[{\]]")
_INDENTED = re.compile(rb"\s*\{[ \t]*[\r\n]")
LONG = 1 << 23  # bytes
_CLOSED = re.compile(rb'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+', re.S)  # up to a string that is open
_WHOLE_ESCAPES = re.compile(
    rb'(?:[^"\\]++|\\[^u]|\\u(?![dD][89abAB])....|\\u[dD][89abAB]..\\u....)*+'
)
_BUT_THE_LAST_CHARACTER = re.compile(rb"(?s:.*)(?=[\xc0-\xff])|(?s:.*)")


def is_json(source: Source) -> bool:
    return bool(_OBJECT.match(source.head.lstrip().removeprefix(b"[")))


def json_rows(source: Source) -> Iterator[Row]:
    if _ARRAY.match(source.head):
        values = _streamed(source, "item")
    elif _INDENTED.match(source.head):
        values = _streamed(source, "")
    else:
        values = _line_by_line(source)
    for number, value in values:
        if not isinstance(value, dict):
            raise source.error(
                number, 'this is not a JSON object. Write each record as {"text": "..."}.'
            )
        yield number, value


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


def _line_by_line(source: Source) -> Iterator[tuple[int, Any]]:
    spool = Spool()
    for number, line in source.byte_lines(spool.shorten):
        try:
            yield number, spool.restore(orjson.loads(line))
        except orjson.JSONDecodeError:
            if text := source.decode(number, line).lstrip("\ufeff").strip():
                yield number, spool.restore(_as_python_writes_it(source, number, text))


def _as_python_writes_it(source: Source, number: int, line: str) -> Any:
    """Python's own writer emits NaN for a missing value. It becomes null."""
    try:
        return orjson.loads(orjson.dumps(json.loads(line)))
    except (ValueError, TypeError, RecursionError) as error:
        known = isinstance(error, json.JSONDecodeError)
        cause = str(error).replace("line 1 ", "").split(" (char")[0] if known else error
        raise source.error(
            number,
            f"this is not valid JSON ({cause}). Each line must be one whole JSON object: "
            f"mend or remove this one, or give {option('format')} if the file is not JSON.",
        ) from error


def _streamed(source: Source, prefix: str) -> Iterator[tuple[int, Any]]:
    source.unit = "record"
    number = size = 0

    def blocks() -> Iterator[bytes]:
        nonlocal size
        pending = bytearray()
        for text in source.text():
            size += len(block := text.encode())
            source.check_size(number + 1, size)
            pending += block
            if 2 * len(pending) >= size:  # an unfinished string is read afresh with every block
                yield bytes(pending)
                pending.clear()
        yield bytes(pending)

    stream = ijson.from_iter(filter(None, blocks()))
    try:
        for value in ijson.items(stream, prefix, multiple_values=not prefix, use_float=True):
            number, size = number + 1, 0
            yield number, value
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).partition("\n")[0]
        raise source.error(
            number + 1,
            f"this is not valid JSON ({cause}). Mend it (JSON has no NaN, comments or trailing "
            "commas), or export the file again.",
        ) from error


def _end_of(pattern: re.Pattern[bytes], line: bytearray, start: int) -> int:
    return match.end() if (match := pattern.match(line, start)) else start
