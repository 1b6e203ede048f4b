"""HTML: the text that a reader sees, without what surrounds it on every page of a site."""

import codecs
import re
from collections import Counter, defaultdict
from itertools import accumulate, chain, filterfalse

lazy import chardet
lazy from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from senseinduce.io.extracted import Extracted, Unreadable, check_markup, described
from senseinduce.io.source import likely_encodings

DEPTH_LIMIT = 10_000  # the parser's time grows with the square of the depth

_BLOCK = 1 << 14  # bytes
_PARAGRAPH, _LINE = "\x01", "\x02"  # breaks that outlast the collapsing of white space
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4"),
    *("h5", "h6", "header", "hr", "legend", "li", "main", "ol", "p", "pre", "section", "summary"),
    *("table", "td", "th", "ul"),
}
_UNSEEN = {
    *("script", "style", "noscript", "noframes", "noembed", "template", "svg", "iframe", "title"),
    *("audio", "video", "canvas", "select", "textarea", "button", "rt", "rp", "annotation", "nav"),
    "dialog",
}
_HEEDED = {*_BLOCKS, *_UNSEEN, "br", "sup"}
_WRAPPER = 0.9  # of the text; what holds more is no furniture, whatever it is called
_FURNITURE = (
    "[hidden], [role=navigation], [role=banner], [role=contentinfo], [role=search], "
    "[role=doc-pagebreak], [epub\\:type=pagebreak], [style*='display:none'], "
    "[style*='display: none'], [accesskey=u], #header, #footer, .footer, .navbar, .navheader, "
    ".navfooter, .headerlink, .pagenum"
)
_SECTIONS = {"article", "aside", "blockquote", "main", "section"}  # their headers are their own
_VOID = b"area base br col embed hr img input link meta param source track wbr"
_UNNESTED = {*_VOID.split(), *b"a dd dt li option p rp rt tbody td th tr".split()}
_DECLARATION = re.compile(rb"(charset|encoding)\s*=\W*(?!utf)\w", re.I)
_BAD_BYTES = 2  # UTF-8 has at least so many good continuation bytes for each
_SPACES = re.compile("  +")
_TAG = re.compile(rb"<(/?)([a-z][^\s/<>]*)")
# The names of <meta> elements, the preferred first.
_TITLES = ("citation_title", "<title>", "og:title", "dc.title")
_AUTHORS = ("citation_author", "author", "dc.creator", "dcterms.creator")
_DATES = (
    *("citation_publication_date", "citation_date", "article:published_time", "datepublished"),
    *("date", "dc.date", "dcterms.date", "dcterms.issued", "dcterms.created", "created", "<time>"),
)


def read_html(markup: bytes, encoding: str | None = None, *, is_chapter: bool = False) -> Extracted:
    """A book's chapter is XHTML, and its header is its own."""
    check_markup(len(markup))
    markup = _as_utf8(markup, encoding)
    if b"\0" in markup[:1000] or markup.startswith(b"%PDF-"):
        raise Unreadable("it is binary, not HTML. Give it the extension of its format.")
    if is_chapter or b"xhtml" in markup[:1000] or markup.startswith(b"<?xml"):
        markup = _with_end_tags(markup)
    _check_depth(markup)
    page = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS, scripting=True)
    metadata = {} if is_chapter else _metadata(page, b"<time" in markup)
    return Extracted(_text(page.body, is_chapter) if page.body else "", metadata)


def _as_utf8(markup: bytes, encoding: str | None) -> bytes:
    """Many a page that was saved as UTF-8 still declares what it was before, or has a bad byte."""
    if encoding is None and not markup.isascii():
        text = markup.decode(errors="replace")
        if _BAD_BYTES * text.count("\ufffd") > len(markup) - len(text):
            among = None if _DECLARATION.search(markup, 0, 4096) else likely_encodings("")
            found = chardet.detect(markup, prefer_superset=True, include_encodings=among)
            encoding = found["encoding"]
    if encoding:
        markup = markup.decode(encoding, "replace").encode()
    return markup.removeprefix(codecs.BOM_UTF8)


def _with_end_tags(markup: bytes) -> bytes:
    """To an HTML parser, XHTML's <title/> or <script/> takes in all that follows it."""
    *pieces, rest = markup.split(b"/>")
    closed: list[bytes] = []
    for piece in pieces:
        opening = piece.rfind(b"<")
        tag = piece.find(b">", opening) < 0 and _TAG.match(piece, opening)
        closed += (piece, b"></%b>" % tag[2] if tag and tag[2] != b"br" else b"/>")
    return b"".join([*closed, rest])


def _check_depth(markup: bytes) -> None:
    if len(markup) <= 3 * DEPTH_LIMIT:
        return
    blocks = (markup[start : start + _BLOCK] for start in range(0, len(markup), _BLOCK))
    surplus = accumulate(block.count(b"<") - 2 * block.count(b"</") for block in blocks)
    if max(surplus) <= DEPTH_LIMIT - _BLOCK // 3:  # most pages, with no look at their tags
        return
    unclosed: Counter[bytes] = Counter()
    depth = 0
    for tag in _TAG.finditer(markup.lower()):
        is_end, name = tag.groups()
        if name not in _UNNESTED and (unclosed[name] or not is_end):
            unclosed[name] += (step := -1 if is_end else 1)
            if (depth := depth + step) > DEPTH_LIMIT:
                raise Unreadable(
                    f"its elements are nested over {DEPTH_LIMIT:,} deep. Close those left open."
                )


def _metadata(page: LexborHTMLParser, has_time: bool) -> dict[str, str]:
    said: dict[str, list[str]] = {}
    for element in page.head.iter() if page.head else ():
        its = element.attributes
        name = its.get("name") or its.get("property") or its.get("itemprop") or ""
        if element.tag == "title":
            said.setdefault("<title>", []).append(element.text())
        elif content := its.get("content"):
            said.setdefault(name.lower(), []).append(content)
    if has_time and (time := page.css_first("time[datetime]")):
        said["<time>"] = [time.attributes["datetime"] or ""]
    titles, authors, dates = (
        next(filter(None, map(said.get, names)), [""]) for names in (_TITLES, _AUTHORS, _DATES)
    )
    return described(titles[0], "; ".join(authors), dates[0])


def _text(body: LexborNode, is_chapter: bool) -> str:
    found = _with_breaks(body)
    for element in chain.from_iterable(found[tag] for tag in _UNSEEN & found.keys()):
        element.decompose(recursive=False)
    for element in reversed(found["pre"]):
        element.replace_with(element.text().replace("\n", _LINE) or " ")
    for element in found["sup"]:
        if element.text()[:1].isdigit():  # a footnote's number is no part of the word
            element.insert_before(" ")
    furniture = list(map(_with_its_line, body.css(_FURNITURE)))
    if not is_chapter:
        furniture += filterfalse(_is_in_section, found["header"] + found["footer"])
    most = _WRAPPER * _size(body) if furniture else 0
    for element in furniture:
        if _size(element) <= most:
            element.decompose(recursive=False)
    text, main = body.text(), "".join(element.text() for element in found["main"][:1])
    return _tidy(main if 2 * len(main) > len(text) else text)


def _with_breaks(body: LexborNode) -> defaultdict[str, list[LexborNode]]:
    """Mark where paragraphs and lines end, and collect by tag the elements that we heed."""
    found = defaultdict(list)
    for element in body.traverse():
        if (tag := element.tag) in _HEEDED:
            found[tag].append(element)
            if tag in _BLOCKS:
                element.insert_before(_PARAGRAPH)
                element.insert_after(_PARAGRAPH)
            elif tag == "br":
                element.insert_before(_LINE)
    return found


def _size(element: LexborNode) -> int:
    return len(element.text().strip(f" \t\n{_PARAGRAPH}{_LINE}"))


def _with_its_line(element: LexborNode) -> LexborNode:
    """A manual's link to the level above stands among others, such as "Next:"."""
    line = element.parent
    return line if line and line.tag == "p" and "accesskey" in element.attrs else element


def _is_in_section(element: LexborNode | None) -> bool:
    while element and element.tag not in _SECTIONS:
        element = element.parent
    return element is not None


def _tidy(text: str) -> str:
    """White space in HTML is layout, so any run of it is one space."""
    text = text.replace("\n", " ").replace("\t", " ").replace("\xa0", " ")
    if _LINE in text:
        text = "\n".join(map(str.strip, text.split(_LINE))).replace("\n\n", _PARAGRAPH)
    return _SPACES.sub(" ", "\n\n".join(filter(None, map(str.strip, text.split(_PARAGRAPH)))))
