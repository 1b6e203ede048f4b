"""Concordance lines: the original text around an occurrence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from senseinduce.runtime.arrays import Array
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.corpus.occurrences import Occurrences
lazy from senseinduce.corpus.scanner import PARAGRAPH, SENTENCE
lazy from senseinduce.corpus.shard import Passage, Shard

_FEWEST, _MOST = 8, 30  # tokens on each side; between the two, the line ends with its sentence
_INSIDE_A_WORD = re.compile(r"\w['’]")  # a line does not open with the s of "Mary's"
_CLOSING = re.compile(r"\S{0,4}")
_LONGEST_SIDE = 60  # tokens; a sentence that goes on past this is cut
# The marks before a sentence's first word, and those after its last.
_OPENING_MARKS = re.compile(r"(?:(?<!\S)(?:« )?[^\w\s]{0,4}|[“‘「『（《]*)\Z")
_CLOSING_MARKS = re.compile(
    r"[^\w\n]{0,6}?[.!?…‽։؟۔।॥።。！？]+(?:[^\w\s]{0,4}(?:[ \xa0\u202f]»)?(?!\S)|[”’」』）》]*)"
    r"|[^\w\s]{0,4}"
)


@dataclass(frozen=True)
class Example:
    """A concordance line.

    Attributes:
        text, start, end: The line, whose word is `text[start:end]`.
        document, offset, metadata: Its document's id, where the line starts there, and its fields.
        clues: The words that decided its sense.
        cluster: Its fine cluster.
        page: In a PDF, the word's page, from 1.

    >>> line = senses["bass"].senses[0].examples[0]
    >>> line.text[line.start : line.end].lower()[:4]
    'bass'
    """

    text: str
    start: int
    end: int
    document: str
    offset: int = 0
    metadata: dict[str, str] = field(default_factory=dict)
    clues: tuple[str, ...] = ()
    cluster: int = 0
    page: int | None = None

    @property
    def id(self) -> str:
        """As a tag's: its document, and where its word starts there."""
        return f"{self.document}:{self.offset + self.start}"

    @property
    def source(self) -> tuple[str, str]:
        """What to call its document, and its page there as `, p. 12` or nothing."""
        return self.metadata.get("title") or self.document, f", p. {self.page}" * bool(self.page)


def lines_of(index: Index, found: Occurrences, fewest: int = _FEWEST) -> Iterator[Example]:
    """Each occurrence's line, read when it is asked for.

    It runs past its sentence where that has under `fewest` tokens on a side of the word.
    """
    spans = zip(found.shards.tolist(), found.firsts.tolist(), found.lasts.tolist(), strict=True)
    return (_line(index, *span, fewest) for span in spans)


def sentences_of(index: Index, found: Occurrences) -> Iterator[Example]:
    """Each occurrence's sentence, with its quotation marks and its stop."""
    spans = zip(found.shards.tolist(), found.firsts.tolist(), found.lasts.tolist(), strict=True)
    return (_sentence(index.shard(number), first, last) for number, first, last in spans)


def _line(index: Index, number: int, first: int, last: int, fewest: int) -> Example:
    """The line around tokens `first` to `last` of shard `number`."""
    shard = index.shard(number)
    low = first - _extent(shard.gaps[max(first - _MOST + 1, 0) : first + 1][::-1], fewest)
    high = last + _extent(shard.gaps[last + 1 : last + 1 + _MOST], fewest)
    passage = shard.read(low, high)
    opening, closing = _span(passage, low, high)
    if low < first and _INSIDE_A_WORD.search(passage.text[max(opening - 2, 0) : opening]):
        opening, _ = _span(passage, low + 1, high)
    if high + 1 == len(shard.gaps) or shard.gaps[high + 1] >= SENTENCE:
        closing += len(_CLOSING.findall(passage.text[closing : closing + 4])[0])
    return _example(shard, passage, first, last, opening, closing)


def _sentence(shard: Shard, first: int, last: int) -> Example:
    low = first - _extent(shard.gaps[max(first - _LONGEST_SIDE + 1, 0) : first + 1][::-1], 0)
    high = last + _extent(shard.gaps[last + 1 : last + 1 + _LONGEST_SIDE], 0)
    passage = shard.read(max(low - 1, 0), high)  # its opening marks may end the block before
    opening, closing = _span(passage, low, high)
    before = _OPENING_MARKS.search(passage.text, max(opening - 6, 0), opening)
    after = _CLOSING_MARKS.match(passage.text, closing)
    assert before and after  # either may be empty
    return _example(shard, passage, first, last, before.start(), after.end())


def _span(passage: Passage, first: int, last: int) -> tuple[int, int]:
    """Where these tokens are in the passage's text."""
    start, end = (
        passage.starts[first - passage.first_token],
        passage.ends[last - passage.first_token],
    )
    return int(start) - passage.origin, int(end) - passage.origin


def _example(
    shard: Shard, passage: Passage, first: int, last: int, opening: int, closing: int
) -> Example:
    start, end = _span(passage, first, last)
    document = int(shard.document_of(np.array(first)))
    in_shard, in_source = shard.document_origins[document]
    document_id, metadata = shard.record(document)
    origin = int(passage.origin - in_shard + in_source)
    return Example(
        text=passage.text[opening:closing],
        start=start - opening,
        end=end - opening,
        document=document_id,
        offset=origin + opening,
        metadata=metadata,
        page=shard.page_of(document, origin + start),
    )


def _extent(gaps: Array, fewest: int) -> int:
    """How many tokens to take, given the gaps that lead away from the target."""
    for taken, gap in enumerate(gaps.tolist()):
        if gap >= (PARAGRAPH if taken < fewest else SENTENCE):
            return taken
    return len(gaps)
