"""Plain text: one file is one document. A very long one is cut into pieces."""

import re
from collections.abc import Iterable, Iterator

from senseinduce.io.records import Document
from senseinduce.io.source import Source

PIECE = 4_000_000  # characters

# Best first. Each matches up to the last such place.
_CUTS = [re.compile(rf"(?s:.*){cut}") for cut in (r"\n[ \t\r]*\n", r"\n", r"\r", r"\s")]


def in_pieces(blocks: Iterable[str], id: str, metadata: dict[str, str]) -> Iterator[Document]:
    """The text that `blocks` spell, as one document or as consecutive pieces of one."""
    text, offset = "", 0
    for block in blocks:
        text += block
        start = 0
        while len(text) - start > PIECE:
            end = _cut(text, start)
            yield Document(text[start:end], id, metadata, offset + start)
            start = end
        text, offset = text[start:], offset + start
    if text:
        yield Document(text, id, metadata, offset)


def _cut(text: str, start: int) -> int:
    end = start + PIECE
    found = (cut.match(text, start + PIECE // 8, end) for cut in _CUTS)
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
