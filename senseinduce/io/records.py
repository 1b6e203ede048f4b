"""Plain records: the documents and usages that readers yield, and their parts of speech."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

# How tags begin, in capitals: those of Universal Dependencies, Penn, CLAWS, STTS, TreeTagger,
# MULTEXT-East, EAGLES, Prague, Brno, NKJP, the Russian National Corpus, CGN, SUC, the Chinese
# Treebank and UniDic. The first match decides.
_TAGS = {
    "x": r"NEG|NPRO|NUM|S-?PRO|A-?(PRO|NUM)|VA(FIN|INF|IMP|PP|-|[A-Z]\w{2,})|VM(FIN|INF|PP|0?$)"
    r"|R[RVF]--|ART|AUX|ADP|AP(PR|PO|ZR)|AT\d?$|VSEP|VIRG",
    "n": r"NOUN|PROPN|SUBST|NOM|NAM|N([NPECRTDOG]|$|\W)|S($|[,=.])|PM\b|K1|名詞",
    "v": r"V|WW\b|(FIN|PRAET|INF|IMPT|IMPS)\b|K5|動詞",
    "a": r"ADJ|JJ|AJ|A($|[,=.]|[AFGPQSO][\w-]{2})|K2|形容詞|形状詞",
    "r": r"ADV|RB|AV|R($|[GR]|L$|T$)|D[BG]--|(AB|AD|BW)\b|K6|副詞",
}
PARTS_OF_SPEECH = ("n", "v", "a", "r")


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
        word: A start and an end that a segmenter must take as one word.

    >>> si.Index.build([si.Document("A bass swam by.", "notes", {"year": "1990"})]).fields
    {'year': 1}
    """

    text: str
    id: str
    metadata: dict[str, str] = field(default_factory=dict)
    offset: int = 0
    tokens: list[Token] | None = None
    pages: tuple[int, ...] = ()
    word: tuple[int, ...] = field(default=(), kw_only=True)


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

    def as_document(self, id: str, columns: Iterable[str] = ()) -> Document:
        """Its text, in which its word stays whole even where the script has no spaces.

        Those of its `columns` that hold text become fields.
        """
        span = self.start or 0, self.end or 0
        word = span if self.text[slice(*span)] == self.lemma else ()
        fields = {name: text for name in columns if isinstance(text := self.row.get(name), str)}
        return Document(self.text, id, fields, word=word)


@lru_cache(maxsize=4096)
def word_class(tag: str) -> str:
    """A tag as WordNet's n, v, a or r; x for any other, and nothing for nothing."""
    if tag.lower() in (*PARTS_OF_SPEECH, ""):
        return tag.lower()
    if tag in ("j", "J", "s"):
        return "a"
    return next((pos for pos, start in _TAGS.items() if re.match(start, tag.upper())), "x")
