"""The readers of documents, usages, rows and word lists. Each sends a file to its parser."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from senseinduce.io.binary import parquet_rows, workbook_rows
from senseinduce.io.conllu import conllu_documents
from senseinduce.io.delimited import delimited_rows
from senseinduce.io.documents import open_files
from senseinduce.io.files import DOCUMENT_FORMATS, UNKNOWN, File, extensions
from senseinduce.io.jsonl import is_json, json_rows
from senseinduce.io.markup import with_root, xml_events
from senseinduce.io.memory import Table
from senseinduce.io.plain import plain_documents
from senseinduce.io.records import Document, Usage
from senseinduce.io.senseval import xml_usages
from senseinduce.io.source import Source, open_sources
from senseinduce.io.tables import JUDGED_ROWS, Row, names_words, table_documents, table_usages
from senseinduce.io.tei import TEI_ROOTS, tei_documents
from senseinduce.io.vertical import vertical_documents
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike

_TABLES = ("jsonl", "csv", "tsv", "raw-tsv", "xlsx", "parquet")
_FORM_NAMES = {"form", "word", "token"}
_STOP_WORD_NAME = re.compile(r"(stop[ _-]?)?words?|forms?|tokens?", re.I)
# A comment, Excel's hint of the separator, or a code fence.
_NOT_WORDS = re.compile(r'^[\s"]*#.*|\s#(\s.*)?$|^"?sep=.?"?$|^```.*')
_SNOWBALL = re.compile(r"([^|]*\s)?\|[^|]*")  # one bar, standing apart, opens a comment


def read_documents(
    sources: Sequence[PathLike | File],
    *,
    text_field: str = "text",
    encoding: str | None = None,
    format: str | None = None,
    lang: str = "",
    on_unread: Callable[[File], None] = lambda file: None,
) -> Iterator[Document]:
    """Stream the documents in files, folders, or "-" for standard input.

    `on_unread` is told of each PDF, Word, HTML or EPUB file that is passed over.
    """
    for source in open_files(sources, encoding, format, on_unread, lang):
        if isinstance(source, Document):
            yield source
            continue
        if _is_table(source):
            yield from table_documents(source, _rows(source, text_field), text_field)
            continue
        previous = None
        for item in _not_table(source, count(1)):
            if isinstance(item, Document):
                yield item
            elif item.text != previous:  # in all-words XML, a sentence has many usages
                yield Document(item.text, str(item.id), {"file": source.file.name})
            previous = item.text


def read_usages(
    source: PathLike | File | Table,
    *,
    text_field: str = "text",
    encoding: str | None = None,
    format: str | None = None,
    lang: str = "",
) -> Iterator[Usage]:
    """Stream the usages in a table, Senseval, SemEval or all-words XML, or a folder of those."""
    if isinstance(source, Table):
        yield from source.usages()
        return
    numbers = count(1)
    for opened in open_sources([source], encoding, format, (*_TABLES, "xml"), lang):
        if opened.file.format == "xml":
            yield from xml_usages(opened, xml_events(opened), numbers)
        else:
            yield from table_usages(opened, _rows(opened, text_field), text_field, numbers)


def read_inputs(
    sources: Sequence[PathLike],
    *,
    text_field: str = "text",
    encoding: str | None = None,
    format: str | None = None,
    lang: str = "",
) -> Iterator[Document | Usage]:
    """Stream usages from the files that name a target word, and documents from the others."""
    numbers = count(1)
    for source in open_files(sources, encoding, format, lang=lang):
        if isinstance(source, Document):
            yield source
        elif not _is_table(source):
            yield from _not_table(source, numbers)
        else:
            first = list(islice(rows := _rows(source, text_field), JUDGED_ROWS))
            if names_words(source, first, text_field):
                yield from table_usages(source, chain(first, rows), text_field, numbers)
            else:
                yield from table_documents(source, chain(first, rows), text_field)


def read_rows(
    source: PathLike | Table,
    *,
    encoding: str | None = None,
    format: str | None = None,
    telling: str = "text",
) -> Generator[tuple[str, dict[str, Any]]]:
    """Stream the rows of any table, each after its place: "gold.csv, line 3".

    A column with the `telling` name shows which row is the header.
    """
    if isinstance(source, Table):
        yield from source.placed(source.rows())
        return
    for opened in open_sources([source], encoding, format, wanted=_TABLES):
        for number, row in _rows(opened, telling):
            yield opened.place(number), row


def read_lines(path: PathLike, *, encoding: str | None = None) -> Generator[str]:
    """Every line of a text file, without its ending. Blank ones are kept, for counting."""
    for source in open_sources([path], encoding):
        for _, line in source.lines():
            yield line.rstrip("\r\n")


def read_stop_words(path: PathLike) -> list[str]:
    """Words parted by any separator, a list in Snowball's form, or a table's column of words."""
    lines = list(read_lines(path))
    if any(map(_SNOWBALL.fullmatch, lines)):
        lines = [line.partition("|")[0] for line in lines]
    rows = [cells for _, cells in _word_list(lines)]
    if extensions(Path(path))[0] in (".csv", ".tsv"):
        rows = _word_column(rows)
    return [word for cells in rows for cell in cells for word in cell.split()]


def read_lemmas(path: PathLike) -> dict[str, str]:
    """A form and then its lemma to a line, or the columns that a header calls so."""
    listed = _word_list(read_lines(path))
    rows = [(n, cells if any(cells[1:]) else cells[0].split()) for n, cells in listed]
    for header, (_, cells) in enumerate(rows):
        names = [cell.casefold() for cell in cells]
        if "lemma" in names and (known := [name for name in names if name in _FORM_NAMES]):
            columns = names.index(known[0]), names.index("lemma")
            rows = [
                (n, [c for i in columns for c in row[i : i + 1]]) for n, row in rows[header + 1 :]
            ]
            break
    lemmas = {}
    for number, cells in rows:
        words = list(filter(None, cells))
        if len(words) != 2 or len(words[0].split()) > 1:
            raise InputError(
                f"{path}, line {number}: give one form and then its lemma, and no more; "
                "or name the columns form and lemma in a header."
            )
        lemmas[words[0]] = " ".join(words[1].split())
    return lemmas


def _is_table(source: Source) -> bool:
    return source.file.format in _TABLES or (source.file.format == UNKNOWN and is_json(source))


def _rows(source: Source, text_field: str) -> Iterator[Row]:
    """The file as a table. A .txt file is one too: spreadsheets save "Unicode text" so."""
    if source.file.format in ("conllu", "vertical", "xml", *DOCUMENT_FORMATS):
        raise source.error(None, "this is not a table. Give JSON Lines, CSV, xlsx or Parquet.")
    if source.file.format == "xlsx":
        return workbook_rows(source, text_field)
    if source.file.format == "parquet":
        return parquet_rows(source)
    if source.file.format == "jsonl" or is_json(source):
        return json_rows(source)
    return delimited_rows(source, text_field)


def _not_table(source: Source, numbers: Iterator[int]) -> Iterator[Document | Usage]:
    if source.file.format == "conllu":
        return conllu_documents(source)
    if source.file.format == "vertical":
        return vertical_documents(source)
    if source.file.format != "xml":
        return plain_documents(source)
    root, events = with_root(source)
    if root in TEI_ROOTS:
        return tei_documents(source, events)
    return xml_usages(source, events, numbers)


def _word_column(rows: list[list[str]]) -> list[list[str]]:
    """The column that a header names, if there is a header with only titles above it."""
    for header, cells in enumerate(rows[:-1]):
        for column, cell in enumerate(cells):
            if _STOP_WORD_NAME.fullmatch(cell):
                return [row[column : column + 1] for row in rows[header + 1 :]]
        if " " not in cells[0]:
            break
    return rows


def _word_list(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        line = _NOT_WORDS.sub("", line)
        cells = [cell.replace('"', " ").strip() for cell in re.split("[\t,;|]", line)]
        if any(cells):
            yield number, cells
