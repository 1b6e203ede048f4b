"""Vertical text (CWB, Sketch Engine, Korp): a token to a line, structure in XML-like lines."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from senseinduce.io.records import Document, word_class
from senseinduce.io.source import Source
from senseinduce.io.tokenised import PARAGRAPH, PIECE, SPACE, UNMARKED, TextBuilder
from senseinduce.runtime.reporting import option

_TAG = re.compile(r"<(/?)([^\W\d][\w:.-]*+)([^\t]*)>")
_ATTRIBUTE = re.compile(r"""(?<!\S)([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
_ENTITY = re.compile(r"&#?\w{1,30};")  # html.unescape alone would also change "R&reg"
_DECLARATION = re.compile(r"#vrt positional-attributes:(.*?)-->")

_DOCUMENTS = {"doc", "document", "text", "article"}
_PARAGRAPHS = {"p", "paragraph", "head", "div", "chapter", "section", "u"}
_SENTENCES = {"s", "sentence"}
_NEVER_DOCUMENTS = {"corpus", "p", "paragraph", *_SENTENCES}
_UNKNOWN = {"_", "<unknown>", "__UNDEF__", "@card@"}
_SAMPLE = 2000  # tokens that show which column is which


class _Layout(NamedTuple):
    lemma: int | None
    tag: int | None
    suffixed: bool = False  # lemmas such as bank-n


def vertical_documents(source: Source) -> Iterator[Document]:
    name, sample = source.file.name, source.head.decode(errors="replace")
    layout = _declared_layout(sample) or _guessed_layout(sample)
    marks_sentences = bool(re.search(r"^\s*<(s|sentence)[ >]", sample, re.M | re.I))
    around: dict[str, dict[str, str]] = {}  # the open documents and what holds them, by tag
    builder = TextBuilder(f"{name}:1", {"file": name})
    for number, line in source.lines():
        line = line.strip("\ufeff \r\n").rstrip("\t")
        if line.startswith(("<?", "<!")) and line.endswith(">"):
            continue
        if tag := _TAG.fullmatch(line):
            if _follow(tag, around, builder):
                yield from builder.finish()
                builder = _new_document(name, number, around)
        elif not line:
            builder.opens_sentence |= not marks_sentences
        else:
            if not _in_document(around) and builder.is_over(UNMARKED):
                yield from builder.finish()
                builder = _new_document(name, number, around)
            elif builder.is_over(PIECE):
                yield from builder.cut()
            form, lemma, pos = _token(source, number, line, layout)
            builder.add_word(form, lemma, pos)
            builder.separate(SPACE)
            builder.opens_sentence = not marks_sentences and form in (".", "!", "?")
    yield from builder.finish()


def _in_document(around: dict[str, dict[str, str]]) -> bool:
    return len(around) > ("corpus" in around)


def _follow(tag: re.Match[str], around: dict[str, dict[str, str]], builder: TextBuilder) -> bool:
    """Act on a structural line. Returns whether a document ends there."""
    closes, kind, rest = tag[1], tag[2].lower(), tag[3]
    if closes and kind in around:
        del around[kind]
        return True
    # Corpora name their outermost unit freely: <novel title="...">.
    outermost = "=" in rest and not _in_document(around) and kind not in _NEVER_DOCUMENTS
    if not closes and not rest.endswith("/") and (kind in {"corpus", *_DOCUMENTS} or outermost):
        attributes = _ATTRIBUTE.findall(rest)
        around[kind] = {key: _unescape("".join(value)) for key, *value in attributes}
        return True
    if kind == "g":
        builder.glue()
    elif kind in _PARAGRAPHS:
        builder.separate(PARAGRAPH)
    builder.opens_sentence |= kind in _SENTENCES
    return False


def _new_document(name: str, number: int, around: dict[str, dict[str, str]]) -> TextBuilder:
    id, metadata = f"{name}:{number}", {"file": name}
    for kind, attributes in around.items():
        metadata |= {key: value for key, value in attributes.items() if value and key != "id"}
        if kind != "corpus":
            id = attributes.get("id") or id
    return TextBuilder(id, metadata)


def _token(source: Source, number: int, line: str, layout: _Layout) -> tuple[str, str, str]:
    form, *_ = cells = _unescape(line).split("\t")
    if not form or (len(cells) == 1 and (form.count(" ") > 1 or re.match(r"</?\w+\s", form))):
        raise source.error(
            number,
            f"{line[:40]!r} is neither a token nor a whole tag. Give each token or tag its own "
            f"line, with tabs between a token's columns, or give {option('format', 'text')}.",
        )
    lemma, pos = (
        "" if column is None or column >= len(cells) or cells[column] in _UNKNOWN else cells[column]
        for column in (layout.lemma, layout.tag)
    )
    if layout.suffixed and lemma[-2:-1] == "-":
        lemma, suffix = lemma[:-2], lemma[-1]
        pos = suffix if suffix in "nvj" and word_class(pos) in ("", "x") else pos
    return form, lemma, pos


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _declared_layout(sample: str) -> _Layout | None:
    if not (declaration := _DECLARATION.search(sample)):
        return None
    columns = {name.rstrip("/"): column for column, name in enumerate(declaration[1].split())}
    tags = (columns[name] for name in ("upos", "pos", "tag", "xpos", "msd") if name in columns)
    lemma = columns.get("lemma", columns.get("lempos"))
    return _Layout(lemma, next(tags, None), "lemma" not in columns)


def _guessed_layout(sample: str) -> _Layout:
    """Lemmas start as their words do, and merge and change more of them than normalised forms.

    Tags are in the column where we know most kinds, or else in the first that is not numbers.
    """
    rows = [line.strip().split("\t") for line in sample.splitlines()[:_SAMPLE]]
    rows = [row for row in rows if len(row) > 1 and row[0][:1].isalpha()]
    words = [row[0].casefold() for row in rows]
    lemmas, copies, tags = [], [], []
    for column in range(1, min(max(map(len, rows), default=0), 20)):
        cells = [row[column].strip("|").casefold() if column < len(row) else "" for row in rows]
        alike = sum(cell[:2] == word[:2] for cell, word in zip(cells, words, strict=True))
        if cells == words:  # perhaps only the word in lower case
            copies.append(column)
        elif alike > 0.3 * len(rows):
            suffixed = 2 * sum(cell[-2:-1] == "-" for cell in cells) > len(cells)
            stems = [cell[:-2] for cell in cells] if suffixed else cells
            kept = sum(map(str.__eq__, stems, words, strict=True))
            lemmas.append((len(set(stems)), kept, column, suffixed))
        elif any(character.isalpha() for cell in cells for character in cell):
            kinds = {word_class(row[column]) for row in rows if column < len(row)}
            tags.append((-len(kinds - {"", "x"}), column))
    lemma, suffixed = min(lemmas)[2:] if lemmas else (next(iter(copies), None), False)
    return _Layout(lemma, min(tags)[1] if tags else None, suffixed)
