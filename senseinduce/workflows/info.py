"""Describing an index, or a word in it."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from senseinduce.corpus.fields import Field
from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import open_index
from senseinduce.corpus.lookup import near_spellings, other_lemmas, resolve
from senseinduce.corpus.occurrences import find
from senseinduce.corpus.scanner import PARAGRAPH, SENTENCE
from senseinduce.runtime.files import PathLike

_SHOWN_VALUES = 6
_TRACKED_VALUES = 1000


def info(index: Index | PathLike, word: str | None = None) -> dict[str, Any]:
    """Describe an index, or a word in it.

    Args:
        index: An index or its folder.
        word: The word whose counts and forms to give, and not the index's sizes and fields.

    Returns:
        The facts by name, as `senseinduce info` prints them.

    >>> si.info(index, "cranes")["lemma"]
    'crane'
    """
    index = open_index(index)
    return _about_index(index) if word is None else _about_word(index, word)


def _about_word(index: Index, word: str) -> dict[str, Any]:
    target = resolve(index, word)
    occurrences, forms = find(index, target)
    documents = {
        index.shard(number).record(document)[0]
        for number, rows in occurrences.by_shard()
        for document in np.unique(index.shard(number).document_of(occurrences.firsts[rows]))
    }
    return {
        "lemma": target.name,
        "count": len(occurrences),
        "documents": len(documents),
        "forms": forms,
        "also_a_form_of": other_lemmas(index, target),
        "near_spellings": [] if len(occurrences) else near_spellings(index, target.lemma),
    }


def _about_index(index: Index) -> dict[str, Any]:
    gaps, repeats = np.zeros(8, np.int64), 0
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for shard in map(index.shard, index.shards):
        counted = shard.counted().gaps
        gaps += np.bincount(counted[counted >= SENTENCE], minlength=len(gaps))
        repeats += int((shard.document_origins[shard.repeats, 1] == 0).sum())
        for document in np.flatnonzero(shard.document_origins[:, 1] == 0).tolist():
            for field, value in shard.record(document)[1].items():
                if len(values[field]) <= _TRACKED_VALUES:
                    values[field][value] += 1
    vocabulary, store = index.vocabulary, index.store
    return {
        "language": index.language.code,
        "keep_case": index.language.keep_case,
        "documents": index.documents,
        "repeated_rows": repeats,
        "paragraphs": int(gaps[PARAGRAPH:].sum()),
        "sentences": int(gaps[SENTENCE:].sum()),
        "tokens": vocabulary.tokens,
        "forms": len(set(vocabulary.forms)),
        "lemmas": len(vocabulary.word_counts),
        "parts_of_speech": bool(vocabulary.entry_classes.any()),
        "arcs": index.has_arcs,
        "shards": len(index.shards),
        "bytes": sum(file.stat().st_size for file in store.path.rglob("*.arrays")) if store else 0,
        "fields": {
            field: _about_field(field, n, values[field]) for field, n in index.fields.items()
        },
    }


def _about_field(name: str, documents: int, values: Counter[str]) -> dict[str, Any]:
    distinct = len(values) if len(values) <= _TRACKED_VALUES else None
    commonest = dict(values.most_common(_SHOWN_VALUES)) if distinct else {}
    field = Field(name, values, lambda record: record[1].get(name, ""))
    facts = {"documents": documents, "distinct": distinct, "commonest": commonest}
    return facts | {"type": field.kind, "range": field.extent() if distinct else None}
