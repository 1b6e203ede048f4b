"""Every occurrence of a word, a page at a time. Only the lines that a page needs are tagged."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
import xxhash

from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.metadata import check_where
from senseinduce.corpus.narrowing import ranks_beside, terms_of, with_terms
from senseinduce.corpus.occurrences import Occurrences, find
from senseinduce.corpus.target import Target
from senseinduce.editing.teaching.labels import identity
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.parallel import parallel_map, serial_blas, slices
from senseinduce.runtime.reporting import progress
from senseinduce.senses.naming import sense_named
from senseinduce.senses.word import Word
from senseinduce.vectors.space import LazySpace

type Order = Literal["clear", "doubtful", "left", "right", "corpus"]

PAGE = 25
NO_SENSE = "none"
_UNREAD = -2
_PATIENCE = 0.4  # seconds of seeking a sense's lines, after which those found so far are shown
_BATCH = 1000
_WIDER = 100  # tokens on each side


@dataclass(frozen=True)
class Query:
    """Which lines, and in what order.

    Attributes:
        sense: An id, or `NO_SENSE`.
        words: Those that must be near, and phrases in quotes, as for `search`.
        where: As for `induce`.
        among: Occurrences to keep to, such as those of a collocation.
    """

    sense: str = ""
    order: Order = "clear"
    words: str = ""
    where: tuple[str, ...] = ()
    among: Occurrences | None = None


class Line(NamedTuple):
    row: int  # among all the word's occurrences
    example: Example
    sense: int  # among the word's senses, or -1
    confidence: float
    is_labelled: bool


class Page(NamedTuple):
    lines: list[Line]
    total: int  # an estimate, unless it `is_exact`
    is_exact: bool
    unread: int  # lines that may yet belong on it


class Concordance:
    def __init__(self, index: Index, target: Target) -> None:
        self.index, self.target = index, target
        self.found = find(index, target, with_repeats=True)[0]
        self._places = self.found.places[0]
        self._tags = lru_cache(2)(self._untagged)
        self._beside = lru_cache(2)(self._sorted_by_words)
        self._fitting = lru_cache(4)(self._filtered)
        self._met: dict[tuple[str, ...], int | None] = {}

    def page(self, word: Word, space: LazySpace, query: Query, number: int) -> Page:
        """Page `number`, from 0. Where lines are `unread`, asking again gets further."""
        tagging, rows = _Tagging(self, word, space), self._rows(word, query)
        start, stop = number * PAGE, (number + 1) * PAGE
        if not query.sense:
            return Page(tagging.lines(rows[start:stop]), len(rows), True, 0)
        wanted, size = _number_of(word, query.sense), PAGE
        deadline = time.monotonic() + _PATIENCE
        while True:
            senses = tagging.senses[rows]
            unread = np.flatnonzero(senses == _UNREAD)
            hits = np.flatnonzero(senses[: unread.min(initial=len(rows))] == wanted)
            is_done = len(hits) > stop or not len(unread)  # one more shows that a page follows
            if is_done or (began := time.monotonic()) > deadline:
                break
            tagging.read(rows[unread[:size]])
            size *= 2 if time.monotonic() - began < _PATIENCE / 4 else 1
        share = word.senses[wanted].share if wanted >= 0 else 0
        known = int(np.count_nonzero(senses == wanted))
        total = max(known, round(share * len(rows))) if len(unread) else known
        lines = tagging.lines(rows[hits[start:stop]])
        return Page(lines, total, not len(unread), 0 if is_done else len(unread))

    def everything(self, word: Word, space: LazySpace, query: Query) -> Iterator[Line]:
        rows = self._rows(word, query)
        senses = self.senses(word, space, rows)
        rows = rows[senses == _number_of(word, query.sense)] if query.sense else rows
        tagging = _Tagging(self, word, space)
        with progress("Writing", len(rows)) as advance:
            for batch in slices(len(rows), _BATCH):
                yield from tagging.lines(rows[batch])
                advance(batch.stop - batch.start)

    def senses(self, word: Word, space: LazySpace, rows: Array) -> Array:
        """Those of these occurrences, as positions among the word's senses."""
        tagging, batches = _Tagging(self, word, space), slices(len(rows), _BATCH)
        with serial_blas():
            list(parallel_map(tagging.read, [rows[batch] for batch in batches], "Tagging"))
        return np.asarray(tagging.senses[rows])

    def lines(self, word: Word, space: LazySpace, rows: Array) -> list[Line]:
        return _Tagging(self, word, space).lines(rows)

    def example(self, row: int) -> Example:
        line = next(lines_of(self.index, self.at(row)))
        self._met[line.document, *identity(line)] = row
        return line

    def row_of(self, line: Example) -> int | None:
        """Where a line is among the occurrences, if it is of this corpus."""
        if (key := (line.document, *identity(line))) not in self._met:
            for row in self._documents.get(line.document, ()):
                self.example(row)
        return self._met.setdefault(key, None)

    def passage(self, row: int) -> tuple[str, str, str]:
        """The document's text before an occurrence, the occurrence, and the text after it."""
        [(number, first, last)] = np.array([*vars(self.at(row)).values()]).T.tolist()
        shard = self.index.shard(number)
        document = int(shard.document_of(np.array(first)))
        opening, closing = shard.document_bounds[document : document + 2].tolist()
        low, high = max(first - _WIDER, opening), min(last + _WIDER, closing - 1)
        read = shard.read(low, high)
        a, b = read.starts[np.array([low, first]) - read.first_token] - read.origin
        c, d = read.ends[np.array([last, high]) - read.first_token] - read.origin
        after = " …" if high < closing - 1 else read.text[d : d + 4].partition("\n")[0]
        return "… " * (low > opening) + read.text[a:b], read.text[b:c], read.text[c:d] + after

    def at(self, row: int) -> Occurrences:
        if not 0 <= row < len(self.found):
            raise SettingError(f"There is no line {row}: the word has {len(self.found):,}.")
        return self.found[row : row + 1]

    def _rows(self, word: Word, query: Query) -> Array:
        rows = np.arange(len(self.found))
        if query.order in ("left", "right"):
            rows = self._beside(query.order)
        elif query.order != "corpus" and (usages := word.usages):
            # Only the sample's confidences are known without tagging everything, so it leads.
            sureness = usages.confidences * (1 if query.order == "doubtful" else -1)
            wanted = _number_of(word, query.sense) if query.sense else None
            order = np.lexsort([sureness, word.sense_of(usages.clusters) != wanted])
            sample = self._rows_of(Occurrences(usages.shards, usages.firsts, usages.lasts)[order])
            rows = np.concatenate([sample, np.delete(rows, sample)])
        if query.words or query.where:
            rows = rows[self._fitting(query.words, query.where)[rows]]
        if query.among is not None:
            rows = rows[self._are_among(query.among)[rows]]
        return rows

    def _sorted_by_words(self, side: str) -> Array:
        return np.lexsort(ranks_beside(self.index, self.found, side)[::-1])

    def _filtered(self, words: str, where: tuple[str, ...]) -> Array:
        """[occurrence] whether it passes."""
        fits = np.zeros(len(self.found), bool)
        fits[with_terms(self.index, self.target, self.found, *terms_of(words))] = True
        if where:
            check_where(self.index, where)
            fits &= self._are_among(find(self.index, self.target, where, with_repeats=True)[0])
        return fits

    def _are_among(self, others: Occurrences) -> Array:
        is_among = np.zeros(len(self.found), bool)
        is_among[self._rows_of(others)] = True
        return is_among

    def _rows_of(self, others: Occurrences) -> Array:
        """Of those that are among ours: a sample may be of another corpus."""
        rows = self._places.searchsorted(places := others.places[0])
        return np.asarray(rows[np.append(self._places, -1)[rows] == places])

    def _untagged(self, tagger: object) -> tuple[Array, Array]:
        return np.full(len(self.found), _UNREAD, np.int16), np.zeros(len(self.found), np.float32)

    @cached_property
    def _documents(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, rows in self.found.by_shard():
            shard = self.index.shard(number)
            documents = shard.document_of(self.found.firsts[rows]).tolist()
            ids = {document: str(shard.record(document)[0]) for document in set(documents)}
            for row, document in zip(rows.tolist(), documents, strict=True):
                found[ids[document]].append(row)
        return found


class _Tagging:
    """What one state of a word says of the occurrences. A user's label overrules its tagger."""

    def __init__(self, concordance: Concordance, word: Word, space: LazySpace) -> None:
        self._concordance, self._word, self._space = concordance, word, space
        self._predicted, self._confidences = concordance._tags(_tagger_of(word))
        senses = word.sense_of([label.cluster for label in word.labels]).tolist()
        pairs = zip(map(concordance.row_of, word.labels), senses, strict=True)
        self._labels = {row: sense for row, sense in pairs if row is not None}

    @property
    def senses(self) -> Array:
        senses = self._predicted.copy()
        senses[list(self._labels)] = list(self._labels.values())
        return senses

    def read(self, rows: Array) -> None:
        if len(rows := rows[self._predicted[rows] == _UNREAD]):
            index, found = self._concordance.index, self._concordance.found[rows]
            said = self._word.predict(contexts_of(index, found, with_sources=False), self._space)
            self._confidences[rows] = said.confidences
            self._predicted[rows] = said.senses

    def lines(self, rows: Array) -> list[Line]:
        self.read(rows)
        examples = lines_of(self._concordance.index, self._concordance.found[rows])
        columns = rows.tolist(), examples, self.senses[rows].tolist()
        return [
            Line(row, example, sense, round(float(self._confidences[row]), 4), row in self._labels)
            for row, example, sense in zip(*columns, strict=True)
        ]


def _tagger_of(word: Word) -> object:
    """What its tags depend on, which a new name or a definition leaves alone."""
    arrays = word.model.stored_scorer.arrays.values() if word.model else ()
    return *word.groups(), *(xxhash.xxh3_64_digest(array.tobytes()) for array in arrays)


def _number_of(word: Word, name: str) -> int:
    return -1 if name == NO_SENSE else word.senses.index(sense_named(word, name))
