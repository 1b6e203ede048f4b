"""Rebuilding a text, and its tokens' offsets, from a format that gives words one by one."""

import re
from collections.abc import Iterator

from senseinduce.io.records import Document, Token

SPACE, LINE, PARAGRAPH = " ", "\n", "\n\n"
_STRENGTH = ("", SPACE, LINE, PARAGRAPH)

PIECE = 1_000_000  # characters; fewer than for plain text, as each token is an object
UNMARKED = 20_000  # characters in a document, where a file marks none

_UNKNOWN = re.compile(r"<?unk(nown)?>|@\w+@|__\w+__|[_|?*-]+|n/a", re.I)
_NUMBERED = re.compile(r"(?<=[^\W\d])([-#_]?\d{1,2}(?=$|[_`])|\.\.\w+\.\d+|:[\d.]+$)")  # homonyms
_COMMENTED = re.compile(r"(?<=\w)(_[\^;:,]|`|%\w+$).*")  # as in Prague and Tübingen
_HYPHENATED = re.compile(r"[^\W\d][-‐‑¬⸗\xad]$")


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

    def break_line(self, is_inside_word: bool = False) -> None:
        """A printed line ends. After a hyphen it stays, so that the index can join the word."""
        if _HYPHENATED.search("".join(part[-2:] for part in self._parts[-4:])):
            self.separate(LINE)
        elif is_inside_word:
            self.glue()
        else:
            self.separate(SPACE)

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
        self.mark(self.write(form), self.length, plain_lemma(lemma, form), pos)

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


def plain_lemma(lemma: str, form: str) -> str:
    """A lemma without the marks of its tagger, which are those that its form lacks."""
    if lemma == form or lemma.isalpha():
        return lemma
    if _UNKNOWN.fullmatch(lemma):
        return ""
    for mark in "|+":  # the first of several candidates or parts
        if mark not in form:
            lemma = lemma.strip(mark).partition(mark)[0]
    if not any(map(str.isdigit, form)):
        lemma = _NUMBERED.sub("", lemma)
    lemma = _COMMENTED.sub("", lemma)
    for mark in "#_=":  # between the parts of a compound or a phrase
        if mark not in form and lemma.strip(mark):
            lemma = lemma.strip(mark).replace(mark, " " * (" " in form))
    return lemma


def if_annotated(document: Document) -> Document:
    """The document, without tokens that say nothing more than the tokeniser would find."""
    if not any(token.lemma or token.pos for token in document.tokens or ()):
        document.tokens = None
    return document
