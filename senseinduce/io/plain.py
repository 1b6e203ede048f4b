"""Plain text, where a file is a document; and texts so long that they come in pieces."""

import codecs
import re
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from senseinduce.io.records import Document
from senseinduce.io.source import Source
from senseinduce.runtime.files import writing

PIECE = 4_000_000  # characters

# Between paragraphs, or else after a line that does not end in a broken word.
_CUTS = (r"\n[ \t\r]*\n", r"[^-‐‑¬⸗\xad\s][ \t\r]*\n", r"\n", r"\r", r"\s")
_BLOCK = 1 << 20


def in_pieces(blocks: Iterable[str], id: str, metadata: dict[str, str]) -> Iterator[Document]:
    """The text that `blocks` spell, as one document or as consecutive pieces of one."""
    text, offset = "", 0
    for block in blocks:
        text += block
        start = 0
        while len(text) - start > PIECE:
            end = best_cut(text, start, PIECE, _CUTS)
            yield Document(text[start:end], id, metadata, offset + start)
            start = end
        text, offset = text[start:], offset + start
    if text:
        yield Document(text, id, metadata, offset)


def best_cut(text: str, start: int, most: int, cuts: Iterable[str]) -> int:
    """Where to end a piece of at most `most` characters: after the first of `cuts` that it has."""
    end = start + most
    found = (re.compile(f"(?s:.*){cut}").match(text, start + most // 8, end) for cut in cuts)
    return next((match.end() for match in found if match), end)


def plain_documents(source: Source) -> Iterator[Document]:
    return in_pieces(_blocks(source), source.file.name, {"file": source.file.name})


def _blocks(source: Source) -> Iterator[str]:
    number = 1
    for block in source.text():
        if "\0" in block:
            number += block.count("\n", 0, block.index("\0"))
            raise source.error(number, "the text turns into binary data. Export it again.")
        number += block.count("\n")
        yield block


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
