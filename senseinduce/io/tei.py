"""TEI and the British National Corpus: each body is a document, with its header's metadata."""

import re
from collections import deque
from collections.abc import Iterator

from senseinduce.io.markup import Event, inside
from senseinduce.io.records import Document
from senseinduce.io.source import Source
from senseinduce.io.tokenised import (
    LINE,
    PARAGRAPH,
    PIECE,
    SPACE,
    TextBuilder,
    if_annotated,
    plain_lemma,
)

_TEXTS = {"TEI", "TEI.2", "tei", "bncDoc"}
_BODIES = {"body", "wtext", "stext"}
TEI_ROOTS = {*_TEXTS, "teiCorpus", "teiCorpus.2"}

_GAPS = (
    dict.fromkeys(["p", "ab", "head", "div", "lg", "sp", "u", "item", "row", "body"], PARAGRAPH)
    | dict.fromkeys(["div1", "div2", "div3", "opener", "closer", "trailer", "figDesc"], PARAGRAPH)
    | dict.fromkeys(["l", "speaker", "stage", "dateline", "salute", "signed", "byline"], LINE)
    | dict.fromkeys(["s", "cell", "label", "space"], SPACE)
)
_BREAKS = {"lb", "pb", "cb"}
_BROKEN = re.compile(r"(?<=[^\W\d][-‐‑¬⸗\xad])[ \t\r]*\n")
_ASIDES = {"note", "fw", "del", "rdg", "desc"}  # they interrupt a sentence, or are not the text
_UNEDITED = {"sic", "orig", "abbr"}  # in a <choice>, which also has the editor's reading

# Each field's element and what it lies in, the preferred first.
_HEADER = {
    "title": [("titleStmt", "title"), ("sourceDesc", "title")],
    "author": [("titleStmt", "author"), ("sourceDesc", "author")],
    "date": [("creation", "date"), ("sourceDesc", "date"), ("teiHeader", "date")],
    "publisher": [("sourceDesc", "publisher"), ("publicationStmt", "publisher")],
    "language": [("langUsage", "language")],
    "genre": [("textClass", "classCode")],
    "keywords": [("keywords", "term")],
}
_FIELD_TAGS = {tag for paths in _HEADER.values() for _, tag in paths}


def tei_documents(source: Source, events: Iterator[Event]) -> Iterator[Document]:
    name = source.file.name
    shared = {"file": name}
    root = next(events)
    if root.value in _TEXTS:
        yield from _text(source, root, inside(events), name, shared)
    for event in events:
        if event.kind == "start" and event.value == "teiHeader":
            header = _metadata(inside(events))
            shared |= {"corpus" if key == "title" else key: header[key] for key in header}
        elif event.kind == "start" and event.value in _TEXTS:
            yield from _text(source, event, inside(events), f"{name}:{event.line}", shared)
        elif event.kind == "start" and event.value == "include":
            source.remark(event.line, "XIncludes not followed (give their files too)")


def _text(
    source: Source, start: Event, events: Iterator[Event], id: str, shared: dict[str, str]
) -> Iterator[Document]:
    builder = TextBuilder(
        start.attributes.get("xml:id") or start.attributes.get("id") or id, dict(shared)
    )
    for event in events:
        if event.kind == "start" and event.value == "teiHeader":
            builder.metadata |= _metadata(inside(events))
        elif event.kind == "start" and event.value in _BODIES:
            if event.value != "body" and (genre := event.attributes.get("type")):
                builder.metadata["genre"] = genre
            yield from map(if_annotated, _body(source, inside(events), builder))
            builder.separate(PARAGRAPH)
    if not builder.length:
        source.remark(start.line, "TEI texts passed over for having nothing in a <body>")
    yield from map(if_annotated, builder.finish())


def _metadata(events: Iterator[Event]) -> dict[str, str]:
    path = ["teiHeader"]
    found: dict[tuple[str, str], list[str]] = {}
    for kind, tag, attributes, _ in events:
        if kind == "start" and tag in _FIELD_TAGS:
            words = " ".join(e.value for e in inside(events) if e.kind == "text").split()
            value = attributes.get("when") or attributes.get("ident") or " ".join(words)
            for outer in path if value else ():
                found.setdefault((outer, tag), []).append(value)
        elif kind == "start":
            path.append(tag)
        elif kind == "end":
            path.pop()
    metadata = {}
    for field, paths in _HEADER.items():
        if values := next((found[key] for key in paths if key in found), None):
            metadata[field] = "; ".join(values) if field in ("author", "keywords") else values[0]
    return metadata


def _body(source: Source, events: Iterator[Event], builder: TextBuilder) -> Iterator[Document]:
    """Write the body into `builder`, and yield the pieces that fill up."""
    glued = in_choice = False
    for kind, value, attributes, line in events:
        if kind == "text":
            if (
                builder.length > PIECE
                and builder.gap
                and (builder.gap != SPACE or builder.is_over(PIECE))
            ):
                yield from builder.cut()
            _write_text(builder, value.lstrip() if glued else value)
            glued = glued and value.isspace()
        elif value in _GAPS:
            builder.separate(_GAPS[value])
            builder.opens_sentence |= value == "s"
        elif value == "choice":
            in_choice = kind == "start"
        elif kind == "end":
            continue
        elif value in _ASIDES or (in_choice and value in _UNEDITED):
            deque(inside(events), maxlen=0)
            source.remark(line, "TEI notes, page furniture and variant readings left out")
        elif value in _BREAKS:
            glued |= attributes.get("break") == "no"
            builder.break_line(glued)
        elif value in ("w", "pc") or (value == "c" and "c5" in attributes):
            if builder.is_over(PIECE):
                yield from builder.cut()
            glued = _write_word(builder, value, attributes, list(inside(events)), glued)


def _write_text(builder: TextBuilder, text: str) -> None:
    """White space in XML is layout, so any run of it is one space."""
    for number, line in enumerate(_BROKEN.split(text)):
        if number:
            builder.break_line()
        if line[:1].isspace():
            builder.separate(SPACE)
        if words := line.split():
            builder.write(" ".join(words))
            builder.opens_sentence = False
        if line[-1:].isspace():
            builder.separate(SPACE)


def _write_word(
    builder: TextBuilder, tag: str, attributes: dict[str, str], content: list[Event], glued: bool
) -> bool:
    """Returns whether the next word is joined to this one."""
    text = "".join(e.value if e.kind == "text" else "\0" * (e.value in _BREAKS) for e in content)
    form = " ".join(re.sub(r"[-‐‑¬⸗\xad]?\s*\0[\s\0]*(?=\S)|\0", "", text).split())
    join = attributes.get("join")
    has_own_spaces = "c5" in attributes  # as in the British National Corpus
    follows_a_word = builder.tokens and builder.tokens[-1].end == builder.length
    if join in ("left", "both"):
        builder.glue()
    elif tag == "w" and follows_a_word and not (glued or has_own_spaces):
        builder.separate(SPACE)  # <w>a</w><w>b</w>
    if form:
        start = builder.write(form)
        parts = [e.attributes for e in content if e.kind == "start" and e.value == "w"]
        for word in parts if parts and "lemma" not in attributes else [attributes]:  # zu + dem
            lemma = plain_lemma(word.get("lemma") or word.get("hw", ""), form)
            builder.mark(start, builder.length, lemma, _tag(word))
    if has_own_spaces and text[-1:].isspace():
        builder.separate(SPACE)
    return join in ("right", "both")


def _tag(word: dict[str, str]) -> str:
    universal = re.search(r"UPosTag=(\w+)", word.get("msd", ""))
    tags = word.get("pos"), universal and universal[1], word.get("c5"), word.get("type")
    pointer = re.sub(r"^(#|\w+:)", "", word.get("ana", ""))  # ana="mte:Ncfsn"
    return next(filter(None, tags), pointer)
