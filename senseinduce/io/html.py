"""HTML: the text that a reader sees, without what surrounds it on every page of a site."""

import codecs
import re

lazy import chardet
lazy import turbohtml
lazy from turbohtml import Document, Element

from senseinduce.io.extracted import Extracted, Unreadable, check_markup, described
from senseinduce.io.source import likely_encodings

# The library would draw these as grids, lists and indents, or run them into their neighbours.
_PARAGRAPHS = (
    *("table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption", "ol", "ul", "menu", "li"),
    *("blockquote", "center", "fieldset", "form", "hgroup", "legend"),
)
_UNSEEN = (
    *("script", "style", "noscript", "template", "svg", "iframe", "title", "audio", "video"),
    *("canvas", "select", "textarea", "button", "rt", "annotation", "nav", "dialog"),
)
_WRAPPER = 0.9  # of the text; what holds more is no furniture, whatever it is called
_FURNITURE = (
    "[hidden], [role=navigation], [role=banner], [role=contentinfo], [role=search], "
    "[role=doc-pagebreak], [epub\\:type=pagebreak], [style*='display:none'], "
    "[style*='display: none'], [accesskey=u], #header, #footer, .footer, .navbar, .navheader, "
    ".navfooter, .headerlink, .pagenum"
)
_SECTIONS = "article, aside, blockquote, main, section"  # their headers are their own
_DECLARATION = re.compile(rb"(charset|encoding)\s*=\W*(?!utf)\w", re.I)
_BAD_BYTES = 2  # UTF-8 has at least so many good continuation bytes for each
_BLANK_LINES = re.compile(r"\n\n\s+")
# Between Chinese or Japanese characters, a line break in the source is no space.
_WRAP = re.compile(rb"(?<=[\xe3-\xe9]..)\r?\n[ \t]*(?=[\xe3-\xe9])")
_TAG = re.compile(rb"<(/?)([a-z][^\s/<>]*)")
# The names of <meta> elements, the preferred first.
_TITLES = ("citation_title", "<title>", "og:title", "dc.title")
_AUTHORS = ("citation_author", "author", "dc.creator", "dcterms.creator")
_DATES = (
    *("citation_publication_date", "citation_date", "article:published_time", "datepublished"),
    *("date", "dc.date", "dcterms.date", "dcterms.issued", "dcterms.created", "created", "<time>"),
)


def read_html(
    markup: bytes, encoding: str | None = None, lang: str = "", *, is_chapter: bool = False
) -> Extracted:
    """A book's chapter is XHTML, and its header is its own."""
    check_markup(len(markup))
    markup = _as_utf8(markup, encoding, lang)
    if b"\0" in markup[:1000] or markup.startswith(b"%PDF-"):
        raise Unreadable("it is binary, not HTML. Give it the extension of its format.")
    if is_chapter or b"xhtml" in markup[:1000] or markup.startswith(b"<?xml"):
        markup = _with_end_tags(markup)
    if lang in ("zh", "ja"):
        markup = _WRAP.sub(b"", markup)
    page = turbohtml.parse(markup, encoding="utf-8", positions=False, scripting=True)
    metadata = {} if is_chapter else _metadata(page)
    return Extracted(_text(page, is_chapter), metadata)


def _as_utf8(markup: bytes, encoding: str | None, lang: str) -> bytes:
    """Many a page that was saved as UTF-8 still declares what it was before, or has a bad byte."""
    if encoding is None and not markup.isascii():
        text = markup.decode(errors="replace")
        if _BAD_BYTES * text.count("\ufffd") > len(markup) - len(text):
            among = None if _DECLARATION.search(markup, 0, 4096) else likely_encodings(lang)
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


def _metadata(page: Document) -> dict[str, str]:
    said = {"<title>": [title.text for title in page.select("head > title")]}
    for element in page.select("meta[content]"):
        name = element.attr("name") or element.attr("property") or element.attr("itemprop") or ""
        if (content := element.attr("content")) and element.closest("head"):
            said.setdefault(name.lower(), []).append(content)
    if time := page.select_one("time[datetime]"):
        said["<time>"] = [time.attr("datetime") or ""]
    titles, authors, dates = (
        next(filter(None, map(said.get, names)), [""]) for names in (_TITLES, _AUTHORS, _DATES)
    )
    return described(titles[0], "; ".join(authors), dates[0])


def _text(page: Document, is_chapter: bool) -> str:
    """The library walks the tree. It keeps elements by tag, so asking for one tag costs nothing."""
    if not (body := page.select_one("body")):
        return ""
    unseen = [element for tag in _UNSEEN for element in page.select(tag)]
    paragraphs = [element for tag in _PARAGRAPHS for element in page.select(tag)]
    raised, main = page.select("sup"), page.select_one("main")
    furniture = list(map(_with_its_line, body.select(_FURNITURE)))
    if not is_chapter:
        edges = page.select("header") + page.select("footer")
        furniture += [element for element in edges if not element.closest(_SECTIONS)]
    for element in unseen:
        element.extract()
    most = _WRAPPER * _size(body) if furniture else 0
    for element in furniture:
        if _size(element) <= most:
            element.extract()
    for element in raised:
        if element.text[:1].isdigit():  # a footnote's number is no part of the word
            element.insert(0, turbohtml.Text(" "))
    for element in paragraphs:
        element.tag = "div"
    if main and 2 * _size(main) > _size(body):
        body = main
    return _BLANK_LINES.sub("\n\n", body.to_text().replace("\xa0", " ")).strip()


def _size(element: Element) -> int:
    return len(element.text.strip())


def _with_its_line(element: Element) -> Element:
    """A manual's link to the level above stands among others, such as "Next:"."""
    line = element.parent if "accesskey" in element.attrs else None
    return line if isinstance(line, Element) and line.tag == "p" else element
