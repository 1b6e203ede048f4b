"""Plain records: the documents and usages that readers yield, and their parts of speech."""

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
    head: int = -1  # the head's position among the document's tokens; -1 for none
    relation: str = ""
    opens_sentence: bool = False


@dataclass(slots=True)
class Document:
    """A text. A very long one arrives as consecutive pieces that share an id.

    Attributes:
        text, id: The text, and what examples and tags call it.
        metadata: Its fields, such as year or genre.
        offset: How many characters of the whole document precede this piece.
        tokens: What a treebank or a parser says of its words.
        pages: Where each page starts in the whole document, in characters.

    >>> si.Index.build([si.Document("A bass swam by.", "notes", {"year": "1990"})]).fields
    {'year': 1}
    """

    text: str
    id: str
    metadata: dict[str, str] = field(default_factory=dict)
    offset: int = 0
    tokens: list[Token] | None = None
    pages: tuple[int, ...] = ()


@dataclass(slots=True)
class Usage:
    """One occurrence of a word in a text.

    Attributes:
        lemma, pos: The word, and its part of speech if that is known.
        text, id: The text, and what tags call this usage.
        start, end: The word is `text[start:end]`; without them, its first in the text.
        row: The user's columns, as they were.
        within: Without offsets, the span of the text to look in first.
        place: Where it was read, for messages: "usages.csv, line 3".
        misplaced: How its offsets miss the word; empty if they do not; None until that is checked.

    >>> [tag.id for tag in si.tag(senses, si.Usage("bass", "We caught a bass.", id="a"))]
    ['a']
    """

    lemma: str
    text: str
    id: str | int = ""
    pos: str = ""
    start: int | None = None
    end: int | None = None
    row: dict[str, Any] = field(default_factory=dict)
    within: tuple[int, int] | None = None
    place: str = field(default="", compare=False, repr=False)
    misplaced: str | None = field(default=None, compare=False, repr=False)


def word_class(tag: str) -> str:
    """A tag as WordNet's n, v, a or r; x for any other, and nothing for nothing."""
    if tag.lower() in (*PARTS_OF_SPEECH, ""):
        return tag.lower()
    if tag.lower() in ("j", "s"):
        return "a"
    return next(
        (pos for pos, starts in _TAG_PREFIXES.items() if tag.upper().startswith(starts)), "x"
    )
