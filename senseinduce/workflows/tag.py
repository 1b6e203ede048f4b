"""Tagging files, and writing tags."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, tee
from typing import Any, overload

from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import Inputs, check_keywords, each_input, is_index, open_inputs
from senseinduce.io.frames import Tabular, as_frame
from senseinduce.io.given import is_collection
from senseinduce.io.labelling import (
    Labelling,
    answer_of,
    collect,
    item_name,
    read_predictions,
    regroup,
    write_answers,
)
from senseinduce.io.memory import wrong_type
from senseinduce.io.outputs import PAGES, TAGS, TAGS_OR_TEXT, Output
from senseinduce.io.records import Document, Usage
from senseinduce.io.writing import write_table
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.carried import Column, Corpus, carrying, columns_of, is_all, names_in
from senseinduce.senses.frames import tag_frame
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.sense import Tag
from senseinduce.senses.tagger import NOT_IN_INVENTORY, NOT_IN_TEXT, Tagged, Tagger
from senseinduce.viz.page import write_tagged
lazy from senseinduce.senses import export

_NOTHING_FOUND = "None of the inventory's words is in the input."
_FLAT = {".csv", ".tsv", ".xlsx", ".parquet"}
_FROM_THE_USAGE = {"id", "lemma", "pos", "start", "end"}
type Fields = str | Sequence[str]
Passages = Iterator[tuple[Document, list[Tag]]]


@overload
def tag(
    senses: Inventory | PathLike,
    inputs: Tabular,
    *,
    threshold: float = 0.0,
    fields: Fields = (),
    **reading: Any,
) -> Any: ...
@overload
def tag(
    senses: Inventory | PathLike,
    inputs: Inputs,
    *,
    threshold: float = 0.0,
    fields: Fields = (),
    **reading: Any,
) -> Iterator[Tag]: ...
def tag(
    senses: Inventory | PathLike,
    inputs: Inputs,
    *,
    threshold: float = 0.0,
    fields: Fields = (),
    **reading: Any,
) -> Any:
    """Return a stream of tags, one for each usage or occurrence of the inventory's words.

    Args:
        senses: An inventory or its folder.
        inputs: Files, folders, indexes or `-`; a list of texts, `Document`s or `Usage`s; or a data
            frame or a Series, whose tags are a frame of its kind, under its index.
        threshold: The confidence below which a usage gets no sense.
        fields: Those of its document's fields that each tag carries, or `all`. A frame's tags
            always have all its columns.
        **reading: `text_field`, `encoding` and `format`, as in `Index.build`.

    >>> [tag.lemma for tag in si.tag(senses, si.Document("Cranes eat bass.", "notes"))]
    ['crane', 'bass']
    >>> dated = si.Document("Cranes eat.", "notes", {"date": "4 July 1776"})
    >>> [tag.fields for tag in si.tag(senses, dated, fields=["date", "year"])]
    [{'document_date': '1776-07-04', 'document_year': 1776}]
    """
    tagger = Tagger(inventory := as_inventory(senses), threshold)
    check_keywords(reading)
    if frame := as_frame(inputs, reading.get("text_field", "text")):
        if not is_all(fields) and (absent := set(names_in(fields)) - set(frame.data.columns)):
            raise SettingError(f"{frame} has no column {min(absent)!r} for its tags to carry.")
        return tag_frame(frame, lambda texts: with_summary(tagger.tag(texts)))
    carried, corpora = _opened(each_input(inputs, **reading), inventory, fields, reading)
    runs = (
        tagger.tag_index(corpus) if isinstance(corpus, Index) else tagger.tag(corpus)
        for corpus in corpora
    )
    tags = with_summary(each for run in runs for each in run)
    return carrying(tags, carried) if carried else tags


def _opened(
    inputs: Inputs, inventory: Inventory, fields: Fields, reading: dict[str, Any]
) -> tuple[dict[str, Column], Iterable[Corpus]]:
    corpora = open_inputs(inputs, inventory.language.code, **reading)
    return columns_of(fields, corpora) if fields else ({}, corpora)


def tag_corpus(
    senses: Inventory | PathLike,
    inputs: Inputs,
    path: PathLike | None,
    *,
    threshold: float = 0.0,
    fields: Fields = (),
    replace: bool = False,
    **reading: Any,
) -> None:
    """Tag as `tag` does, and write as `write_tags` does; but an index goes many times faster.

    Args:
        senses, inputs, threshold, fields, **reading: As in `tag`.
        path: As in `write_tags`; or .txt for a sentence a line, with tokens like bass#2.
        replace: As in `write_tags`.

    >>> si.tag_corpus(senses, index, "tags.jsonl")
    """
    sources = list(each_input(inputs, **reading))
    output = Output(path, TAGS_OR_TEXT, sources, replace=replace)
    extension = output.extension
    if fields and extension in (".txt", ".key"):
        raise no_place_for_fields(extension)
    has_columns = extension in (".jsonl", ".ndjson", ".parquet") and all(map(is_index, sources))
    if extension != ".txt" and not has_columns:
        write_as_table(tag(senses, sources, threshold=threshold, fields=fields, **reading), output)
        return
    carried, corpora = _opened(sources, inventory := as_inventory(senses), fields, reading)
    shards = _shards(Tagger(inventory, threshold), corpora)
    if extension == ".parquet":
        with output.draft() as draft:
            export.write_parquet(shards, draft, carried)
        return
    with output.stream() as stream:
        if extension == ".txt":
            export.write_text(shards, stream)
        else:
            export.write_json_lines(shards, stream, carried)


def no_place_for_fields(extension: str) -> SettingError:
    return SettingError(
        f"A {extension} has no place for {option('fields')}. Write a table, such as .csv or .jsonl."
    )


def _shards(tagger: Tagger, corpora: Iterable[Corpus]) -> Iterator[tuple[Index, Tagged]]:
    count = 0
    for corpus in corpora:
        running = corpus if isinstance(corpus, Index) else map(_running_text, corpus)
        for index, tagged in tagger.columns(running):
            count += len(tagged)
            yield index, tagged
    if not count:
        note(_NOTHING_FOUND)


def _running_text(text: Document | Usage) -> Document:
    if isinstance(text, Usage):
        raise InputError(
            "The input is a table of usages, and a .txt holds running text. "
            "Write a table instead, such as .csv or .jsonl."
        )
    return text


def with_summary(tags: Iterable[Tag]) -> Iterator[Tag]:
    """Pass tags on, and at the end say how many usages could not even be tried."""
    counts: Counter[str | None] = Counter()
    firsts: dict[str | None, Tag] = {}
    for each in tags:
        counts[each.reason] += 1
        firsts.setdefault(each.reason, each)
        yield each
    if not counts:
        note(_NOTHING_FOUND)
    for reason in (NOT_IN_INVENTORY, NOT_IN_TEXT):
        if first := firsts.get(reason):
            note(
                f"{counts[reason]:,} of {counts.total():,} usages got no sense because {reason}; "
                f"the first is {first.lemma!r}, id {first.id}."
            )


def write_tags(
    tags: Iterable[Tag] | Tabular, path: PathLike | None, *, replace: bool = False
) -> None:
    """Write tags as a table or a key file.

    Args:
        tags: As `tag` gives them: a stream, a list or a frame.
        path: Its extension picks the format. None is JSON Lines on stdout.
        replace: Overwrites a file that is not an unchanged output of senseinduce.

    >>> si.write_tags(senses.tag("We caught a bass."), "tags.csv")
    """
    output = Output(path, TAGS, replace=replace)
    if not (frame := as_frame(tags)):
        write_as_table(_only_tags(tags), output)
    elif output.extension == ".key":
        write_answers(read_predictions(frame), output)
    else:
        write_table((row for _, row in frame.rows()), output)


def _only_tags(tags: Any) -> Iterator[Tag]:
    for each in tags if is_collection(tags) else [tags]:
        if not isinstance(each, Tag):
            raise wrong_type("One of the tags", each, "a `Tag`, as `tag` gives")
        yield each


def write_as_table(tags: Iterable[Tag], output: Output) -> None:
    if output.extension == ".key":
        write_answers(as_labelling(tags), output)
    else:
        as_row = _beside_user_columns if output.extension in _FLAT else Tag.as_dict
        write_table(map(as_row, tags), output)


def as_labelling(tags: Iterable[Tag], gold: Labelling | None = None) -> Labelling:
    """Tags as `score` and `write_key` take them; with `gold`, under its names for the words."""
    labelling = collect(
        (
            f"A usage of {each.lemma!r}",
            item_name(each.lemma, each.pos or ""),
            str(each.id),
            answer_of(each.sense, each.scores),
        )
        for each in tags
    )
    return regroup(labelling, gold) if gold else labelling


def _beside_user_columns(tag: Tag) -> dict[str, Any]:
    """The user's columns, then ours. A `sense` of theirs stays, and ours is `predicted_sense`."""
    row = dict(tag.row or {})
    theirs = {name.strip().lower() for name in row}
    choices = {"choices": tag.choices} if tag.choices and row else {}
    for name, value in (tag.as_dict() | choices).items():
        if name not in theirs:
            row[name] = value
        elif name not in _FROM_THE_USAGE:
            while name in theirs:
                name = f"predicted_{name}"
            row[name] = value
    return row


def highlight(
    senses: Inventory | PathLike,
    inputs: Inputs,
    path: PathLike,
    *,
    threshold: float = 0.0,
    replace: bool = False,
    **reading: Any,
) -> None:
    """Write texts as HTML, with each occurrence in its sense's colour.

    Args:
        senses, inputs, threshold, **reading: As in `tag`.
        path: The page. Documents that hold none of the words are left out.
        replace: As in `write_tags`.

    >>> si.highlight(senses, si.Document("We caught a bass.", "notes"), "notes.html")
    """
    sources = list(each_input(inputs, **reading))
    output = Output(path, PAGES, sources, replace=replace)
    tagger = Tagger(inventory := as_inventory(senses), threshold)
    passages = chain.from_iterable(
        _of_index(tagger, corpus) if isinstance(corpus, Index) else _of_texts(tagger, corpus)
        for corpus in open_inputs(sources, inventory.language.code, **reading)
    )
    with output.draft() as draft:
        write_tagged(inventory, passages, draft)


def _of_texts(tagger: Tagger, texts: Iterable[Document | Usage]) -> Passages:
    """Texts are tagged under their numbers, because users' ids may repeat."""
    to_tag, to_show = tee(enumerate(texts, 1))
    tags = with_summary(
        tagger.tag(dataclasses.replace(text, id=str(number)) for number, text in to_tag)
    )
    for number, its_tags in groupby(tags, lambda tag: int(tag.document or tag.id)):
        text = next(text for position, text in to_show if position == number)
        document = text if isinstance(text, Document) else Document(text.text, str(text.id))
        yield document, list(its_tags)


def _of_index(tagger: Tagger, index: Index) -> Passages:
    tags = with_summary(tagger.tag_index(index))
    tag = next(tags, None)
    for document in chain.from_iterable(index.shard(n).texts() for n in index.shards):
        its_tags: list[Tag] = []
        start, end = document.offset, document.offset + len(document.text)
        while tag and tag.document == document.id and start <= (tag.start or 0) < end:
            its_tags.append(tag)
            start, tag = tag.start or 0, next(tags, None)
        if its_tags:
            yield document, its_tags
