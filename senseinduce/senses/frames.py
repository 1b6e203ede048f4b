"""Tags and senses as data frames."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import orjson

from senseinduce.io.frames import Frame, frame_of
from senseinduce.io.records import Document, Usage
from senseinduce.senses.sense import Tag
from senseinduce.senses.word import Word

NO_WORD = "the row names no word"

_PLACE = {"start": int, "end": int}
_ANSWER = {"sense": str, "confidence": float, "scores": str, "clues": str, "label": str}
_ANSWER |= {"wordnet": str, "reason": str}
_SENSE = {"lemma": str, "pos": str, "sense": str, "label": str, "share": float, "count": int}
_SENSE |= {"clues": str, "related": str, "example": str, "stability": float, "wordnet": str}
_SENSE |= {"definition": str, "note": str, "parent": str}


def tag_frame(frame: Frame, tag: Callable[[Iterable[Document | Usage]], Iterable[Tag]]) -> Any:
    """A row for each usage of a frame; or, of running text, for each occurrence."""
    if frame.holds_usages:
        return usage_tags(frame, tag(frame.with_ids(frame.ids()).usages()))
    ids, positions = frame.ids(), []

    def rows() -> Iterator[dict[str, Any]]:
        for each in tag(frame.numbered_texts()):
            positions.append(at := int(str(each.document)))
            yield _cells(each) | {"id": f"{ids[at]}:{each.start}", "document": str(ids[at])}

    types = {"id": str, "lemma": str, "pos": str} | _PLACE | _ANSWER | {"document": str}
    return frame.about(frame_of(rows(), types, frame.library), positions)


def usage_tags(frame: Frame, tags: Iterable[Tag]) -> Any:
    """The frame, with the tags of its `usages` in new columns."""
    rows: list[dict[str, Any]] = [{"confidence": 0.0, "reason": NO_WORD}] * len(frame.data)
    answers = list(map(_cells, tags))
    for position, answer in zip(frame.usage_positions(), answers, strict=True):
        rows[position] = answer
    place = {name: kind for name, kind in _PLACE.items() if not frame.has(name)}
    return frame.beside(frame_of(rows, place | _ANSWER | {"choices": str}, frame.library))


def line_frame(
    rows: list[dict[str, Any]], types: Mapping[str, type], library: str, source: Frame | None
) -> Any:
    """Concordance lines. Those whose `document` is a row of `source` are aligned with it."""
    if source and source.library == library:
        positions = [source.positions[row["document"]] for row in rows]
        return source.about(frame_of(rows, types, library), positions)
    fields = {name: type(row[name]) for row in rows for name in row if name not in types}
    return frame_of(rows, {**types, **fields}, library)


def sense_frame(words: Iterable[Word], library: str) -> Any:
    rows = (
        {
            "lemma": word.lemma,
            "pos": word.target.pos or None,
            "sense": sense.id,
            "label": sense.label,
            "share": sense.share,
            "count": round(sense.share * word.count),
            "clues": ", ".join(sense.clues),
            "related": ", ".join(sense.related),
            "example": next((line.text for line in sense.best_examples), None),
            "stability": sense.stability,
            "wordnet": sense.wordnet.key if sense.wordnet else None,
            "definition": sense.definition or None,
            "note": sense.note or None,
            "parent": sense.parent,
        }
        for word in words
        for sense in word.senses
    )
    return frame_of(rows, _SENSE, library)


def _cells(tag: Tag) -> dict[str, Any]:
    """As in a Parquet file of tags."""
    flat = {"scores": orjson.dumps(tag.scores).decode(), "clues": ", ".join(tag.clues)}
    return tag.as_dict() | flat | {"choices": tag.choices}
