"""Rebuilding a text, and its tokens' offsets, from a format that gives words one by one."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

from senseinduce.io.records import Document, Token

SPACE, LINE, PARAGRAPH = " ", "\n", "\n\n"
_STRENGTH = ("", SPACE, LINE, PARAGRAPH)

PIECE = 1_000_000  # characters; fewer than for plain text, as each token is an object
UNMARKED = 20_000  # characters in a document, where a file marks none


class TextBuilder:
    """A document being written. White space waits, so that none leads or trails."""

    def __init__(self, id: str, metadata: dict[str, str]) -> None:
        self.id = id
        self.metadata = metadata
        self.gap = ""  # goes before the next text
        self.opens_sentence = True  # whether the next token does
        self.length = 0  # of this piece
        self.tokens: list[Token] = []
        self._parts: list[str] = []
        self._offset = 0

    def separate(self, gap: str) -> None:
        self.gap = max(self.gap, gap, key=_STRENGTH.index)
        self.opens_sentence |= gap == PARAGRAPH

    def glue(self) -> None:
        """Let the next text follow with no space."""
        if self.gap == SPACE:
            self.gap = ""

    def write(self, text: str) -> int:
        """Add `text`, and return where it starts."""
        gap, self.gap = self.gap if self.length else "", ""
        self._parts += (gap, text)
        self.length += len(gap) + len(text)
        return self.length - len(text)

    def mark(
        self, start: int, end: int, lemma: str, pos: str, head: int = -1, relation: str = ""
    ) -> None:
        self.tokens.append(Token(start, end, lemma, pos, head, relation, self.opens_sentence))
        self.opens_sentence = False

    def add_word(self, form: str, lemma: str, pos: str) -> None:
        self.mark(self.write(form), self.length, lemma, pos)

    def is_over(self, size: int) -> bool:
        """Whether to cut here: between sentences past `size`, or anywhere well past it."""
        return self.length > (size if self.opens_sentence else size + PIECE)

    def cut(self) -> Iterator[Document]:
        """Hand over a piece. It keeps the gap, so that the pieces spell the whole."""
        self.write("")
        return self.finish()

    def finish(self) -> Iterator[Document]:
        text = "".join(self._parts)
        piece = Document(text, self.id, self.metadata, self._offset, self.tokens or None)
        self._offset += self.length
        self._parts, self.tokens, self.length = [], [], 0
        return iter([piece] if text else [])


def with_bare_words(document: Document) -> Document:
    """Give tokens to the words between the annotated ones, which would otherwise be lost."""
    if not document.tokens or not any(token.lemma or token.pos for token in document.tokens):
        document.tokens = None  # nothing that the tokeniser would not find
        return document
    text, tokens, end = document.text, [], 0
    for token in document.tokens:
        tokens += [*_bare_words(text, end, token.start), token]
        end = token.end
    document.tokens = [*tokens, *_bare_words(text, end, len(text))]
    return document


def _bare_words(text: str, start: int, end: int) -> Iterator[Token]:
    for kind, run in groupby(text[start:end], _kind):
        length = len(list(run))
        if kind != "space":
            opens = start == 0 or text.endswith(PARAGRAPH, 0, start)
            yield Token(start, start + length, opens_sentence=opens)
        start += length


def _kind(character: str) -> str:
    if character.isspace():
        return "space"
    return "word" if unicodedata.category(character)[0] in "LMN" else "punctuation"
