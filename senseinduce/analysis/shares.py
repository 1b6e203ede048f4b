"""How a word's senses are shared out among the values of a metadata field."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from senseinduce.corpus.fields import field_of, fold_name
from senseinduce.corpus.values import fold
from senseinduce.runtime.arrays import Array
from senseinduce.senses.word import Word

_AGREEMENT = 0.5  # the correlation between two usages of one document
_ERRORS = 2  # standard errors to a margin


@dataclass(frozen=True)
class Rating:
    """How ambiguous a word is, or how far its senses differ between two values of a field.

    Attributes:
        score: The higher, the more.
        senses: The ids of the two that earned it.
        shares: In a contrast, each sense's share under each value.
        usages: In a contrast, how many were sampled under each value.
        changed: In a contrast on a corpus, whether any sense differs by more than chance.
    """

    score: float
    senses: tuple[str, ...]
    shares: dict[str, dict[str, float]] = field(default_factory=dict)
    usages: dict[str, int] = field(default_factory=dict)
    changed: bool | None = None


def contrast(word: Word, name: str, values: tuple[str, str]) -> Rating | None:
    """The widest gap between a sense's shares under two values or ranges, less its margin.

    The margin is Agresti and Caffo's, with a document's usages counted as partly one.
    None where the word was not sampled under both values.
    """
    chosen = field_of(name, word.documents)
    if not any(chosen.counts):
        return None
    texts, counts = list(map(chosen.text, word.documents)), senses_by_document(word)
    sides = [counts[:, np.isin(texts, list(chosen.matching(value)))] for value in values]
    sizes = np.array([side.sum() for side in sides])
    if not sizes.all():
        return None
    shares = np.array([side.sum(axis=1) for side in sides]) / sizes[:, None]  # [side, sense]
    together = np.array([np.square(side.sum(axis=0)).sum() for side in sides]) / sizes
    worth = (sizes / (1 + _AGREEMENT * (together - 1)))[:, None]  # in independent usages
    damped = (shares * worth + 1) / (worth + 2)
    margins = _ERRORS * np.sqrt((damped * (1 - damped) / (worth + 2)).sum(axis=0))
    gaps = damped[0] - damped[1]
    ids = [sense.id for sense in word.senses]
    return Rating(
        score=round(float((np.abs(gaps) - margins).max()), 4),
        senses=(ids[gaps.argmax()], ids[gaps.argmin()]),
        shares={
            value: dict(zip(ids, row, strict=True))
            for value, row in zip(values, shares.round(4).tolist(), strict=True)
        },
        usages=dict(zip(values, sizes.astype(int).tolist(), strict=True)),
    )


def senses_by_document(word: Word) -> Array:
    """[sense, document] how many of the sampled usages are there."""
    assert word.usages
    counts = np.zeros((len(word.senses) + 1, len(word.documents)))  # the last row is for no sense
    np.add.at(counts, (word.sense_of(word.usages.clusters), word.usages.documents), 1)
    return counts[:-1]


def senses_by_value(word: Word, field: str) -> dict[str, Array]:
    """For each value of a field, the [sense, document] counts of the documents that have it.

    As in `where`, letter case does not matter: a value goes by its first spelling, and none by "".
    """
    spellings: dict[str, str] = {}
    documents = defaultdict(list)
    for number, value in enumerate(map(field_of(field, word.documents).text, word.documents)):
        documents[spellings.setdefault(fold(value), value)].append(number)
    counts = senses_by_document(word)
    return {value: counts[:, numbers] for value, numbers in documents.items()}


def fields_of(word: Word) -> dict[str, int]:
    """The metadata fields of its documents, and how many values each has."""
    spellings: dict[str, str] = {}
    values = defaultdict(set)
    for name, value in dict.fromkeys(
        pair for _, fields in word.documents for pair in fields.items()
    ):
        values[spellings.setdefault(fold_name(name), name)].add(fold(value))
    return {name: len(distinct) for name, distinct in values.items()}
