"""Text on its way to a terminal, which must show it and never obey it."""

import codecs
import io
import re
import sys
from collections.abc import Buffer, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import IO, Any, TextIO, cast

# Control characters but the tab and the line break, and those that reorder text.
_OBEYED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escaped(text: str) -> str:
    r"""With what a terminal would obey spelled out. JSON keeps its meaning.

    >>> print(escaped("\x1b[2J\x9b"))
    \x1b[2J\u009b
    """
    return _OBEYED.sub(lambda c: (r"\x%02x" if c[0] < " " else r"\u%04x") % ord(c[0]), text)


class Escaping:
    """A stream that escapes the text that is written to it."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(escaped(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def safe_printing() -> Iterator[None]:
    """Whatever is printed is escaped, as are the letters that stdout's encoding lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with redirect_stdout(cast(TextIO, Escaping(sys.stdout))):
        yield


class _Decoding(io.RawIOBase):
    """Takes UTF-8, and prints it."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer) -> int:
        sys.stdout.write(escaped(self._decoder.decode(data := bytes(data))))
        return len(data)


@contextmanager
def standard_output() -> Iterator[IO[bytes]]:
    """For data in UTF-8. A pipe or a file gets its very bytes; a terminal or a notebook, text."""
    sys.stdout.flush()
    is_read = sys.stdout.isatty() or not hasattr(sys.stdout, "buffer")
    yield cast(IO[bytes], _Decoding()) if is_read else sys.stdout.buffer
    sys.stdout.flush()
