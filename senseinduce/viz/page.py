"""HTML pages that need no other file and stay off the network: their head, and tagged text."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from senseinduce.io.records import Document
from senseinduce.runtime.reporting import counted
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.sense import Tag
from senseinduce.viz.colours import (
    MUTED,
    NEUTRAL,
    PALETTE,
    PAPER,
    RULE,
    TEXT,
    Colours,
    colours_of,
    on_dark_paper,
)
from senseinduce.viz.text import MAKER, clean, direction_of

_LINE_BREAK = re.compile(r"\r\n?|[\n\v\f\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


class _Piece(NamedTuple):
    text: str
    markup: str = ""  # of an occurrence


def asset(name: str) -> str:
    return (files("senseinduce.viz") / "assets" / name).read_text("utf-8")


def drawing_script() -> str:
    """The JavaScript module that shows what word_data.py gives. It imports nothing."""
    return "".join(map(asset, ["elements.js", "viewport.js", "picture.js", "senses.js"]))


def drawing_styles() -> str:
    """The style sheet for that module, with the colours of both themes."""
    return _base_styles() + asset("drawing.css")


def opening(title: str, styles: str, script: str = "") -> str:
    """Up to the body. Of scripts, the page may run only `script`."""
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    policy += f"script-src 'sha256-{digest}'"
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<meta name="generator" content="{MAKER}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(clean(title))}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>\n{_base_styles()}{styles}</style>\n"
    )


def write_tagged(
    inventory: Inventory, passages: Iterable[tuple[Document, Sequence[Tag]]], path: Path
) -> None:
    """Each document with its tags. The key comes last, so that nothing is held but its counts."""

    @cache
    def colours(name: str) -> Colours:
        return colours_of(inventory[name])

    def class_of(id: str | None) -> str:
        return (colours(id.rpartition("#")[0])[id] if id else NEUTRAL).css_class

    counts: Counter[tuple[str, str, str]] = Counter()
    with path.open("w", encoding="utf-8") as page:
        page.write(opening("Tagged text", asset("tagged.css")) + "<main>\n")
        for document, tags in passages:
            counts.update((tag.lemma, tag.sense or "", tag.label or "") for tag in tags)
            title = _escaped(document.metadata.get("title") or document.id)
            page.write(f'<article><h2 dir="auto">{title}</h2>')
            page.writelines(_paragraphs(_marked(document, tags, class_of)))
            page.write("</article>\n")
        page.write(f"</main>\n<aside><h1>{counted(counts.total(), 'occurrence')}</h1><ul>\n")
        for (lemma, id, label), count in sorted(counts.items(), key=lambda c: (c[0][0], -c[1])):
            name = f"{_mark(lemma, id, class_of(id))} <bdi>{_escaped(label or 'no sense')}</bdi>"
            page.write(f"<li><span>{name}</span><small>{count:,}</small></li>\n")
        page.write("</ul></aside>\n</html>\n")


def _base_styles() -> str:
    dark = f"@media screen and (prefers-color-scheme: dark){{{_colours(on_dark_paper())}}}"
    return f"{_colours({})}{dark}\n{asset('page.css')}"


def _colours(swaps: dict[str, str]) -> str:
    """Variables for the page, for each sense's class, and for each shape of a picture."""
    rules = {":root": {"paper": PAPER, "text": TEXT, "muted": MUTED, "rule": RULE}}
    shades = [PAPER, TEXT, MUTED, RULE]
    for colour in PALETTE:
        rules[f".{colour.css_class}"] = {k: getattr(colour, k) for k in ("solid", "ink", "tint")}
        shades += astuple(colour)
    for part in ("fill", "stroke"):
        rules |= {f'[{part}="{shade}"]': {part: shade} for shade in shades}
    return "".join(
        selector + "{" + ";".join(f"--{k}:{swaps.get(v, v)}" for k, v in rule.items()) + "}"
        for selector, rule in rules.items()
    )


def _paragraphs(pieces: Iterable[_Piece]) -> Iterator[str]:
    """A new one begins wherever a line runs the other way than the last."""
    direction = None
    for line in _lines(pieces):
        own = direction_of("".join(piece.text for piece in line)) or direction or "ltr"
        if own != direction:
            yield "</p>" * bool(direction) + f'<p dir="{own}">'
            direction = own
        yield from (piece.markup or _escaped(piece.text) for piece in line)
    yield "</p>"


def _lines(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    """A marked phrase stays whole, even over a line's end."""
    line = []
    for piece in pieces:
        if piece.markup:
            line.append(piece)
            continue
        *ended, rest = _LINE_BREAK.split(piece.text)
        for text in ended:
            yield [*line, _Piece(text + "\n")]
            line = []
        line.append(_Piece(rest))
    yield line


def _marked(
    document: Document, tags: Sequence[Tag], class_of: Callable[[str | None], str]
) -> Iterator[_Piece]:
    """Of occurrences that overlap, such as *hot dog* and *dog*, the first and longest is shown."""
    spans = [(t.start, t.end, t) for t in tags if t.start is not None and t.end is not None]
    done = 0
    for start, end, tag in sorted(spans, key=lambda span: (span[0], -span[1])):
        start, end = start - document.offset, end - document.offset
        if start >= done:
            yield _Piece(document.text[done:start])
            text = document.text[start:end]
            yield _Piece(text, _mark(text, tag.sense, class_of(tag.sense), _hint(tag)))
            done = end
    yield _Piece(document.text[done:])


def _mark(text: str, id: str | None, css_class: str, hint: str = "") -> str:
    """The number tells senses apart where colour cannot."""
    number = _escaped(id.rpartition("#")[2]) if id else "?"
    hinted = f' tabindex="0" data-hint="{_escaped(hint)}"' * bool(hint)
    return f'<mark class="{css_class}" data-number="{number}"{hinted}>{_escaped(text)}</mark>'


def _hint(tag: Tag) -> str:
    if not tag.sense:
        return f"No sense: {tag.reason}"
    decided = f"\ndecided by: {', '.join(tag.clues)}" * bool(tag.clues)
    return f"{tag.sense}: {tag.label}\nconfidence {tag.confidence:.2f}{decided}"


def _escaped(text: str) -> str:
    """With its spacing and its marks of direction."""
    return escape(_CONTROL.sub(" ", _LINE_BREAK.sub("\n", text)))
