"""A table of usages as an index: a document for each row, and the rows of each word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from senseinduce.corpus.hyphens import unbroken
from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import Occurrences, locate
from senseinduce.corpus.target import Target
from senseinduce.io.records import Document, Usage, word_class
from senseinduce.runtime.arrays import Array


class Located(NamedTuple):
    occurrences: Occurrences  # [row] with first token -1 where its word is not found
    spans: Array  # [row, start or end]
    usages: dict[Target, Occurrences]
    forms: dict[Target, dict[str, int]]


def numbered(rows: Iterable[Usage]) -> list[Usage]:
    """A row with no id takes its number, from 1."""
    return [replace(usage, id=n) if usage.id == "" else usage for n, usage in enumerate(rows, 1)]


def documents_of(rows: Sequence[Usage], columns: Sequence[str] = ()) -> list[Document]:
    """Under distinct ids: rows that share their id and their text would be indexed as one."""
    uses = Counter(str(usage.id) for usage in rows)
    return [
        usage.as_document(f"{usage.id}~{n}" if uses[str(usage.id)] > 1 else str(usage.id), columns)
        for n, usage in enumerate(rows, 1)
    ]


def by_word(index: Index, rows: Sequence[Usage]) -> Located:
    """Find each row's word in the index of their documents. A word is a lemma with its class."""

    @cache
    def target(lemma: str, pos: str) -> Target:
        [name] = index.language.normalise([" ".join(lemma.split())])
        return replace(resolve(index, lemma), lemma=name, pos=word_class(pos))

    occurrences, spans = locate(index, rows, lambda usage: target(usage.lemma, usage.pos))
    groups: dict[Target, list[int]] = defaultdict(list)
    for row, usage in enumerate(rows):
        members = groups[target(usage.lemma, usage.pos)]
        if occurrences.firsts[row] >= 0:
            members.append(row)
    located = Located(occurrences, spans, {}, {})
    for word, members in groups.items():
        written = (unbroken(rows[row].text[slice(*spans[row])], index.language) for row in members)
        located.forms[word] = dict(Counter(index.language.normalise(written)).most_common())
        located.usages[word] = occurrences[np.array(members, int)]
    return located
