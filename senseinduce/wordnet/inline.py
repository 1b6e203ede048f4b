"""Text that carries its parts of speech: `bank/NN`, `bank_NOUN`, `bank#NN` or `bank#n`."""

import re
from dataclasses import replace

from senseinduce.io.records import Document, Token

_ITEM = re.compile(r"\S+")
_TAGGED = re.compile(r"(.+)(?:[/_#]([A-Z][A-Z\d$|+-]{1,8}|X|-[LR]RB-|[^\w\s]{1,2})|#([nvar]))")
_SAMPLE = 10_000  # characters
_STOPS = (".", "!", "?")


def with_inline_tags(document: Document) -> Document:
    """The document with its tags as annotations, or as it was if it is not tagged text.

    Tags become blanks, so that offsets still count the file's characters. A line is a sentence.
    """
    if document.tokens or not _is_tagged(document.text[:_SAMPLE]):
        return document
    text, pieces, tokens, end, opens = document.text, [], [], 0, True
    for item in _ITEM.finditer(text):
        tagged = _TAGGED.fullmatch(item[0])
        word, tag = (tagged[1], tagged[2] or tagged[3]) if tagged else (item[0], "X")
        gap, (start, end) = text[end : item.start()], item.span()
        tokens.append(Token(start, start + len(word), pos=tag, opens_sentence=opens or "\n" in gap))
        pieces += [gap, word.ljust(end - start)]
        opens = word in _STOPS
    return replace(document, text="".join(pieces) + text[end:], tokens=tokens)


def _is_tagged(sample: str) -> bool:
    """A tagger marks every word; WordNet's own tags go on the content words only."""
    items = [_TAGGED.fullmatch(item) for item in sample.split()]
    tagged = [item for item in items if item]
    return len(tagged) > 0.8 * len(items) or sum(bool(i[3]) for i in tagged) > 0.2 * len(items)
