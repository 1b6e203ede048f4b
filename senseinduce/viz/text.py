"""A corpus's words and our numbers, made fit to show."""

import re
import unicodedata
from html import escape

from senseinduce.corpus.concordance import Example
from senseinduce.runtime.reporting import printable
from senseinduce.senses.display import support_of
from senseinduce.senses.sense import Sense

MAKER = "Drawn by senseinduce"
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_WAYS = {"L": "ltr", "R": "rtl", "AL": "rtl"}


def clean(text: str) -> str:
    """One line that XML can hold."""
    return _NOT_XML.sub("\ufffd", printable(text))


def short(text: str, most: int = 28) -> str:
    text = clean(text)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def direction_of(line: str) -> str | None:
    """`ltr` or `rtl`; None if it has no letters.

    Its first letter or mark of direction decides, as in Unicode; but a foreign word at the
    beginning yields to twice as many letters that run the other way.
    """
    if line.isascii():
        return "ltr" if any(map(str.isalpha, line)) else None
    strong = [(c, way) for c in line if (way := _WAYS.get(unicodedata.bidirectional(c)))]
    if not strong:
        return None
    first, way = strong[0]
    others = [other for _, other in strong if other != way]
    return others[0] if first.isalpha() and 3 * len(others) >= 2 * len(strong) else way


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 else "<1%"


def as_markup(text: str, tag: str = "span") -> str:
    """Escaped, and with TeX's delimiters in elements of their own, where MathJax leaves them."""
    return re.sub(r"[$\\]", rf"<{tag}>\g<0></{tag}>", escape(clean(text)))


def match_of(sense: Sense) -> str:
    """A mapped word's sense in WordNet, and how far to trust that."""
    if not (match := sense.wordnet):
        return "no match: a candidate new sense"
    return clean(f"{match.gloss} ({match.key}; {support_of(sense, match)})".lstrip())


def source_of(example: Example) -> str:
    return clean("".join(example.source))


def sides_of(example: Example) -> tuple[str, str, str]:
    """What precedes its word, the word, and what follows; with dots where a sentence is cut."""
    text, start, end = example.text, example.start, example.end
    opening = "… " * (example.offset > 0 and text[:1].islower())
    closing = " …" * text[-1:].isalnum()
    return opening + clean(text[:start]), clean(text[start:end]), clean(text[end:]) + closing
