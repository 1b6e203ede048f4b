"""A word's usages, drawn evenly from the groups of one corpus or of two."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from senseinduce.analysis.change.groups import Division, Groups, moment, runs_among
from senseinduce.analysis.change.texts import Text
from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import REACH, Contexts, contexts_of, position_in_document, sample
from senseinduce.corpus.fields import Field, field_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences, locate
from senseinduce.corpus.target import Target
from senseinduce.io.records import Usage
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.runtime.reporting import counted, note

FEWEST_USAGES, FEWEST_DOCUMENTS = 5, 3  # of a word in a group, for the group to count
_FEW_DOCUMENTS = 5  # in most groups: the corpus is a file or two for each
_STRETCH = 500  # tokens, which then stand for a document
_DOCUMENT_COLUMNS = ("document", "document_id", "doc", "doc_id")


@dataclass(frozen=True)
class Placed:
    """A text with the place of each of its documents. A long one has several pieces."""

    text: Text
    bounds: Array  # [shard + 1] its first piece
    groups: Array  # [piece] -1 for none
    documents: Array  # [piece]
    moments: Array  # [piece] when it was written
    in_stretches: bool

    @classmethod
    def of(cls, text: Text, groups: Array, moments: Array | None = None) -> Self:
        index = text.index
        shards = [index.shard(number).document_origins[:, 1] == 0 for number in index.shards]
        documents = np.cumsum(np.concatenate(shards))
        if text.table is not None:
            documents = _documents_of_rows(index, documents)
        counts = [len(np.unique(documents[groups == g])) for g in np.unique(groups[groups >= 0])]
        in_stretches = text.table is None and bool(np.median(counts) < _FEW_DOCUMENTS)
        if in_stretches:
            note(
                f"There are few documents, so each {_STRETCH} words count as one. "
                "What differs may be these documents, and not their periods or kinds."
            )
        moments = np.zeros(len(groups)) if moments is None else moments
        bounds = offsets(list(map(len, shards)))
        return cls(text, bounds, groups, documents, moments, in_stretches)

    def pieces(self, found: Occurrences) -> Array:
        pieces = np.empty(len(found), np.int64)
        for number, rows in found.by_shard():
            within = self.text.index.shard(number).document_of(found.firsts[rows])
            pieces[rows] = self.bounds[number] + within
        return pieces

    def sources(self, found: Occurrences) -> Array:
        """A number shared by the usages that are not independent of each other."""
        if not self.in_stretches:
            return np.asarray(self.documents[self.pieces(found)])
        before, _ = position_in_document(self.text.index, found)
        return np.asarray((self.pieces(found) << 32) + before // _STRETCH)


@dataclass(frozen=True)
class Sample:
    """Some usages of a word, a group after a group. Those of two corpora are two `parts`."""

    target: Target
    counts: Array  # [group] of all its occurrences
    parts: tuple[Contexts, ...]
    groups: Array  # [usage]
    documents: Array  # [usage] numbered from 0
    moments: Array  # [usage]

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.groups, minlength=len(self.counts))

    @cached_property
    def document_groups(self) -> Array:
        return self.groups[np.unique(self.documents, return_index=True)[1]]

    def by_document(self, members: Array) -> Array:
        """[document, set] how many usages it has, given [set, usage] which are in each."""
        counts = np.zeros((len(self.document_groups), len(members)))
        np.add.at(counts, self.documents, members.T)
        return counts

    @cached_property
    def is_heard(self) -> Array:
        """[group] whether it has enough usages and documents to be compared."""
        documents = np.bincount(self.document_groups, minlength=len(self.counts))
        return np.asarray((self.sizes >= FEWEST_USAGES) & (documents >= FEWEST_DOCUMENTS))

    def sides(self, is_ordered: bool) -> Array:
        """[run, group] the `runs` of the groups that are heard."""
        return runs_among(self.is_heard, is_ordered)

    def line(self, row: int) -> Example:
        first, last = self.parts[0], self.parts[-1]
        part, row = (first, row) if row < len(first) else (last, row - len(first))
        return next(lines_of(part.index, part.occurrences[row : row + 1]))

    @cached_property
    def contexts(self) -> Contexts:
        """All together. The passages of two corpora become a small index of their own."""
        if len(self.parts) == 1:
            return self.parts[0]
        lines = [line for p in self.parts for line in lines_of(p.index, p.occurrences, REACH)]
        usages = [Usage(self.target.lemma, x.text, start=x.start, end=x.end) for x in lines]
        documents = [
            replace(usage.as_document(line.document), metadata=line.metadata)
            for usage, line in zip(usages, lines, strict=True)
        ]
        index = Index.of(documents, self.parts[-1].index.text_language)
        found, _ = locate(index, usages, lambda usage: self.target)
        return replace(contexts_of(index, found), sources=self.documents)


@dataclass(frozen=True)
class Comparison:
    """Groups, and the texts that fill them. The user's own text is the last."""

    groups: Groups
    texts: tuple[Placed, ...]
    seed: int

    @classmethod
    def within(cls, text: Text, by: Field, division: Division, seed: int) -> Self:
        index = text.index
        pieces = (
            shard.record(piece)
            for shard in map(index.shard, index.shards)
            for piece in range(shard.documents)
        )
        clock = _clock(index, by) if division.groups.is_ordered else by
        places = np.array(
            [(division.numbers.get(by.text(r), -1), moment(clock, clock.text(r))) for r in pieces]
        )
        placed = Placed.of(text, places[:, 0].astype(int), places[:, 1])
        return cls(division.groups, (placed,), seed)

    @classmethod
    def between(cls, texts: Mapping[str, Text], seed: int) -> Self:
        placed = []
        for group, text in enumerate(texts.values()):
            pieces = sum(text.index.shard(number).documents for number in text.index.shards)
            placed.append(Placed.of(text, np.full(pieces, group)))
        return cls(Groups(tuple(texts), is_ordered=False), tuple(placed), seed)

    @property
    def index(self) -> Index:
        return self.texts[-1].text.index

    def report_thin_groups(self) -> None:
        for group, name in enumerate(self.groups.names):
            placed = self.texts[min(group, len(self.texts) - 1)]
            count = len(np.unique(placed.documents[placed.groups == group]))
            if count < (1 if placed.in_stretches else FEWEST_DOCUMENTS):
                note(f"Too little text to compare in {name}: {counted(count, 'document')}.")

    @property
    def running_text(self) -> Self:
        """The same, where a table's words are found as a corpus's are."""
        return replace(self, texts=tuple(replace(p, text=Text(p.text.index)) for p in self.texts))

    def sample(self, target: Target, size: int) -> Sample:
        """Up to `size` distinct usages of each group. A larger sample holds a smaller one."""
        counts = np.zeros(len(self.groups), np.int64)
        parts, columns = [], [np.zeros((4, 0))]
        for number, placed in enumerate(self.texts):
            index, found = placed.text.index, placed.text.find(target)
            groups = placed.groups[placed.pieces(found)]
            counts += np.bincount(groups + 1, minlength=len(counts) + 1)[1:]
            drawn = [
                sample(index, found[groups == group], size, self.seed)[0].occurrences
                for group in np.unique(groups[groups >= 0])
            ]
            if drawn:
                parts.append(contexts_of(index, picked := Occurrences.joined(drawn)))
                pieces = placed.pieces(picked)
                sources = np.unique(placed.sources(picked), return_inverse=True)[1]
                place = placed.groups[pieces], np.full(len(pieces), number), sources
                columns.append(np.array([*place, placed.moments[pieces]]))
        *places, moments = np.hstack(columns)
        # In the order in which they were drawn, which does not depend on that of the files.
        _, firsts, documents = np.unique(places, axis=1, return_index=True, return_inverse=True)
        documents = firsts.argsort().argsort()[documents]
        return Sample(target, counts, tuple(parts), places[0].astype(int), documents, moments)

    def unsampled(self, sample: Sample, before: float) -> tuple[Occurrences, Array, Array]:
        """Those of one text that precede a moment, the latest first; their groups and moments.

        One that falls between the periods has the group -1.
        """
        [placed], [part] = self.texts, sample.parts
        found = placed.text.find(sample.target)
        pieces = placed.pieces(found)
        groups, moments = placed.groups[pieces], placed.moments[pieces]
        places = ((each.shards << 32) + each.firsts for each in (found, part.occurrences))
        rows = np.flatnonzero((moments < before) & ~np.isin(*places))
        rows = rows[np.argsort(-moments[rows], kind="stable")]
        return found[rows], groups[rows], moments[rows]


def _clock(index: Index, by: Field) -> Field:
    """The field that tells most exactly when a document was written."""
    names = {name.casefold() for name in index.fields}
    finer = (field_of(name, index.records) for name in ("date", "year") if name in names)
    return by if by.kind == "date" else next((f for f in finer if f.kind != "text"), by)


def _documents_of_rows(index: Index, rows: Array) -> Array:
    """A table may name the document that each usage is from."""
    names = {name.casefold() for name in index.fields}
    if not (name := next((name for name in _DOCUMENT_COLUMNS if name in names), None)):
        return rows
    column = field_of(name, index.records)
    named = [column.text(record) or f"\t{record[0]}" for record in index.records]
    return np.asarray(np.unique(named, return_inverse=True)[1][rows - 1])
