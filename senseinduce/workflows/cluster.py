"""Clustering a table of usages by sense."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Unpack

from senseinduce.corpus.language import code_of
from senseinduce.corpus.offsets import checked
from senseinduce.corpus.usage_tables import by_word, documents_of, numbered
from senseinduce.corpus.values import fold
from senseinduce.io.frames import Tabular, as_frame
from senseinduce.io.given import each_given
from senseinduce.io.memory import wrong_type
from senseinduce.io.reading import read_usages
from senseinduce.io.records import Document, Usage
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import listed, note, option
from senseinduce.senses.frames import usage_tags
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.sense import Tag
from senseinduce.senses.tagger import MISPLACED, NO_EVIDENCE, NOT_IN_INVENTORY, NOT_IN_TEXT, Tagger
from senseinduce.senses.word import Word
from senseinduce.workflows.induce import InductionOptions, open_inducer
from senseinduce.workflows.tag import with_summary

_LITTLE_TEXT = 200_000  # words


class Clustered(NamedTuple):
    """What `cluster` finds.

    Attributes:
        tags: One for each usage, in order: a list; or the caller's frame, with more columns.
        senses: The senses that those name. A word's examples are picked when it is first read.
    """

    tags: list[Tag] | Any
    senses: Inventory


def cluster(
    usages: PathLike | Tabular | Iterable[Usage | Mapping[str, Any]],
    **options: Unpack[InductionOptions],
) -> Clustered:
    """Group the usages of each lemma and part of speech by sense.

    Args:
        usages: A file, a data frame or dicts, with a lemma and a text in each row; or `Usage`s.
        **options: As for `induce`. With no `background`, their texts give the word space.

    Returns:
        A tag for each usage, and the senses.

    >>> tags, found = si.cluster([si.Usage("bass", "We caught a bass.")], method="usage-graph")
    >>> tags[0].lemma, list(found)
    ('bass', ['bass'])
    """
    name = str(usages) if isinstance(usages, str | os.PathLike) else "The table"
    given: dict[str, Any] = dict(options)
    reading = {key: given.pop(key) for key in ("text_field", "encoding", "format") if key in given}
    frame = as_frame(usages, reading.get("text_field", "text"))
    told: dict[Any, Any] = {**reading, "lang": code_of(given.get("lang"))}
    rows = list(_usages(frame.with_ids(frame.ids()) if frame else usages, told))
    if not rows:
        raise InputError(f"{name} holds no usages. Give rows with a lemma and a text.")
    rows = numbered(rows)
    documents = documents_of(rows, _columns_named(given.get("translations"), rows))
    inducer = replace(open_inducer(documents, name=name, **given), fewest=1, is_table=True)
    index = inducer.index
    rows = list(checked(rows, index.language))
    may_borrow = inducer.background is index and inducer.method.uses_background
    if may_borrow and index.vocabulary.tokens < _LITTLE_TEXT:
        note(
            f"{index.vocabulary.tokens:,} words are few to learn a word space from. "
            f"An index of a larger corpus, as {option('background')}, gives better senses."
        )

    occurrences, spans, of_word, forms = by_word(index, rows)
    found = [(Word(word, len(own), forms[word]), own) for word, own in of_word.items()]
    outlines, inventory = inducer.outlines(found)

    tags = Tagger(outlines).tag_usages(index, rows)
    for usage, tag, first, span in zip(rows, tags, occurrences.firsts, spans.tolist(), strict=True):
        if usage.misplaced:
            tag.reason = MISPLACED
        elif tag.reason == NOT_IN_INVENTORY:
            tag.reason = NO_EVIDENCE if first >= 0 else NOT_IN_TEXT
        if tag.start is None and first >= 0:
            tag.start, tag.end = span
    if blank := sum(tag.reason == NO_EVIDENCE for tag in tags):
        note(
            f"{blank:,} of {len(tags):,} usages got no sense because too little is known of the "
            "words around them." + f" A {option('background')} lends that knowledge." * may_borrow
        )
    tags = list(with_summary(tags))
    return Clustered(usage_tags(frame, tags) if frame else tags, inventory.framed_like(usages))


def _columns_named(field: str | None, rows: list[Usage]) -> list[str]:
    if field is None:
        return []
    columns = dict.fromkeys(name for usage in rows for name in usage.row)
    if not (found := [name for name in columns if fold(name) == fold(field)]):
        raise SettingError(
            f"The table has no column {field!r} of translations. Its columns are: "
            f"{listed(list(columns), 20) or 'none'}."
        )
    return found


def _usages(given: Any, reading: Mapping[Any, Any]) -> Iterator[Usage]:
    for item in each_given(given, reading.get("text_field", "text")):
        if isinstance(item, Document):
            raise wrong_type("One of the usages", item, "a `Usage`, which names its word")
        yield from [item] if isinstance(item, Usage) else read_usages(item, **reading)
