"""JSON objects: one to a line, in one array, or indented one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson
lazy import ijson

from senseinduce.io.source import Source
from senseinduce.io.spool import Spool
from senseinduce.io.tables import Row

_OBJECT = re.compile(rb'\s*\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_ARRAY = re.compile(rb"\s*\[\s*[{\]]")
_INDENTED = re.compile(rb"\s*\{[ \t]*[\r\n]")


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
            "mend or remove this one, or give --format if the file is not JSON.",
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
