"""Plain records: the documents and usages that readers yield, and the word to look for."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

# Universal Dependencies, Penn, CLAWS and STTS tags, by how they begin. The first match decides.
_TAG_PREFIXES = {
    "n": ("NOUN", "PROPN", "NN", "NP", "NE", "SUBST"),
    "v": ("VERB", "VB", "VV", "VH", "VD"),
    "a": ("ADJ", "JJ", "AJ"),
    "r": ("ADV", "RB", "AV"),
}
PARTS_OF_SPEECH = tuple(_TAG_PREFIXES)


class Token(NamedTuple):
    """A token as a treebank, tagger or parser describes it. What it leaves out is empty."""

    start: int  # characters into the document's text
    end: int
    lemma: str = ""
    pos: str = ""  # the source's own tag
    head: int = -1  # the head's place among the document's tokens; -1 for none
    relation: str = ""
    opens_sentence: bool = False


@dataclass(slots=True)
class Document:
    """A text. A very long one arrives as consecutive pieces that share an id."""

    text: str
    id: str
    metadata: dict[str, str] = field(default_factory=dict)
    offset: int = 0  # characters of the whole document that precede this piece
    tokens: list[Token] | None = None


@dataclass(slots=True)
class Usage:
    """One occurrence of `lemma`: `text[start:end]`, or without offsets its first in the text."""

    lemma: str
    text: str
    id: str | int = ""
    pos: str = ""
    start: int | None = None
    end: int | None = None
    row: dict[str, Any] = field(default_factory=dict)  # the user's columns, as they were
    within: tuple[int, int] | None = None  # without offsets, look in this span of the text first


def word_class(tag: str) -> str:
    """A tag as WordNet's n, v, a or r; x for any other, and nothing for nothing."""
    if tag.lower() in (*PARTS_OF_SPEECH, ""):
        return tag.lower()
    if tag.lower() in ("j", "s"):
        return "a"
    return next(
        (pos for pos, starts in _TAG_PREFIXES.items() if tag.upper().startswith(starts)), "x"
    )
