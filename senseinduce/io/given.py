"""Telling what a caller gave from Python: paths, texts, records, rows or frames."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from senseinduce.io.files import COMPRESSORS, FORMATS
from senseinduce.io.frames import as_frame
from senseinduce.io.memory import Table, of_dicts, of_strings, plain, string, wrong_type
from senseinduce.io.records import Document, Usage
from senseinduce.io.tables import as_text, is_blank
from senseinduce.runtime.errors import InputError

_WANTED = "a path, a data frame, a Series, or a list of strings, dicts, `Document`s or `Usage`s"
_JUDGED = 100  # strings tell whether a list holds paths or texts
_LONGEST_PATH = 4096  # characters
_FOLDER = re.compile(r"[^\s/\\]*[/\\](?!.*[.!?]$)|.*\S[/\\]$")  # opens with one, or ends as one
_ENDINGS = (".index", *COMPRESSORS, *chain.from_iterable(FORMATS.values()))
_SENTENCE_MARKS = frozenset("，。！？、")  # of scripts without spaces


def each_given(given: Any, text_field: str = "text", also: tuple[type, ...] = ()) -> Iterable[Any]:
    """Paths, `Document`s, `Usage`s, `Table`s and any of the types `also`. The rest is refused."""
    kinds = (str, os.PathLike, Document, Usage, Table, *also)

    def checked(item: object, number: int = 0) -> object:
        if isinstance(item, Document | Usage):
            return tidied(item)
        if isinstance(item, kinds):
            return item
        if frame := as_frame(item, text_field):
            return frame
        if not number:
            raise wrong_type("The input", item, _WANTED)
        raise wrong_type(f"Item {number} of the input", item, "a path, a `Document` or a `Usage`")

    if isinstance(given, str) and _is_prose(given):
        raise InputError(
            f"Cannot read {given[:60]!r}: there is no such file. A string is a path; "
            "to give a text, put it in a list."
        )
    if frame := not isinstance(given, kinds) and as_frame(given, text_field):
        return [frame]
    if isinstance(given, kinds) or not is_collection(given):
        return [checked(given)]
    items = iter(given)
    head = list(islice(items, 1))
    if head and isinstance(head[0], Mapping):
        return [of_dicts(chain(head, items), text_field)]
    if head and _may_be_text(head[0]):
        head += islice(items, _JUDGED)
        if all(map(_may_be_text, head)) and _are_texts(head):
            return [of_strings(chain(head, items))]
    return (checked(item, number) for number, item in enumerate(chain(head, items), 1))


def each_text(given: Any, text_field: str = "text") -> Iterator[Document | Usage]:
    """As `each_given`, where no string is a path. Strings are numbered from 1."""
    if isinstance(given, str | Document | Usage):
        given = [given]
    elif not is_collection(given):
        raise wrong_type("The text", given, _WANTED.replace("a path", "a string"))
    items = iter(given)
    head = list(islice(items, 1))
    if head and isinstance(head[0], Mapping):
        return of_dicts(chain(head, items), text_field).texts()
    return (
        tidied(item)
        if isinstance(item, Document | Usage)
        else Document(string(item, f"Item {number} of the list"), str(number))
        for number, item in enumerate(chain(head, items), 1)
    )


def path_or_table(given: Any, what: str, text_field: str = "text") -> Path | Table:
    """A file; or a frame or a list of dicts, which can be read many times."""
    if isinstance(given, str | os.PathLike):
        return Path(given)
    if table := given if isinstance(given, Table) else as_frame(given, text_field):
        return table
    rows = list(given) if is_collection(given) else []
    if rows and isinstance(rows[0], Mapping):
        return of_dicts(rows, text_field)
    raise wrong_type(what, given, "a path, a data frame, or a list of dicts")


def as_words(given: Any) -> list[str]:
    """One word, or a list or a Series of them."""
    if (frame := as_frame(given)) and len(frame.data.columns) == 1:
        given = next(frame.data.iter_columns()).to_list()
    elif frame:
        raise wrong_type("`words`", given, "a string, or a list or a Series of them")
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for word in words:
        if not isinstance(word, str):
            raise wrong_type("A word", word, "a string")
    return words


def is_collection(given: object) -> bool:
    """Not a dict, which would give its keys, nor bytes, which would give numbers."""
    return isinstance(given, Iterable) and not isinstance(given, Mapping | bytes | bytearray)


def tidied[Text: Document | Usage](record: Text) -> Text:
    """A record that was made of a frame's cells: numbers as text, and missing values left out."""
    if isinstance(record, Document):
        if all(type(v) is str for v in (record.text, record.id, *record.metadata.values())):
            return record
        cells = {str(name): as_text(plain(cell)) for name, cell in record.metadata.items()}
        fields: dict[str, Any] = {
            "id": as_text(plain(record.id)),
            "metadata": {name: cell for name, cell in cells.items() if cell},
        }
    else:
        id, start, end = map(plain, (record.id, record.start, record.end))
        fields = {
            "id": id if type(id) is int else as_text(id),
            "lemma": string(record.lemma, "A usage's lemma"),
            "pos": string(record.pos, "A usage's part of speech"),
            "start": None if is_blank(start) else int(start),
            "end": None if is_blank(end) else int(end),
        }
    text = string(record.text, f"The text of {type(record).__name__} {fields['id']!r}")
    return replace(record, text=text, **fields)


def _may_be_text(item: object) -> bool:
    return isinstance(item, str) or (not isinstance(item, Iterable) and plain(item) is None)


def _are_texts(items: list[Any]) -> bool:
    """Whether more of them read as prose than as paths. So one odd text has no file read."""
    paths = sum(isinstance(item, str) and _is_path(item) for item in items)
    texts = sum(not isinstance(item, str) or _is_prose(item) for item in items)
    if not (paths or texts) and len(items) > 1:
        raise InputError(
            f"Cannot read {items[0][:60]!r}: there is no such file. If these words are texts, "
            "give them as a Series or as `Document`s."
        )
    return texts > paths


def _is_prose(text: str) -> bool:
    is_one_word = len(text.split(maxsplit=1)) == 1 and _SENTENCE_MARKS.isdisjoint(text)
    return not (is_one_word or _is_path(text))


def _is_path(text: str) -> bool:
    """Whether it names a file, or looks meant to: a misspelt path must not be taken for a text."""
    if "\n" in text or "://" in text or len(text) > _LONGEST_PATH:
        return os.path.lexists(text)
    has_folder = _FOLDER.match(text) is not None
    return text == "-" or has_folder or text.lower().endswith(_ENDINGS) or os.path.lexists(text)
