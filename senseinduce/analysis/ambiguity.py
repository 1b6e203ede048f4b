"""How clearly a word is ambiguous."""

import numpy as np

from senseinduce.analysis.shares import Rating, senses_by_document
from senseinduce.runtime.arrays import Array
from senseinduce.senses.word import Word
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.space import LazySpace

_FEW_DOCUMENTS = 10  # a sense from this many counts half


def ambiguity(word: Word, space: LazySpace | None) -> Rating:
    """From 0 to 1: how plainly the word's two most distinct senses are different meanings.

    A vague word, such as *heavily*, splits by topic too. What marks a real ambiguity is that each
    sense recurs within its documents, and keeps out of the other's (Gale, Church and Yarowsky
    1992). The senses must also have unlike clues, be tagged surely, and not be rare.
    """
    assert word.usages
    senses, counts = word.sense_of(word.usages.clusters), senses_by_document(word)
    present = np.minimum(counts, 1)
    shared = present @ present.T
    spread, sizes = shared.diagonal().clip(1), counts.sum(axis=1).clip(1)
    confidences = np.bincount(senses + 1, word.usages.confidences, len(counts) + 1)[1:] / sizes
    topics = _topics(word, space)

    def least(values: Array) -> Array:
        """[sense, sense] the lesser of the two."""
        return np.minimum.outer(values, values)

    unlikeness = 1 - np.clip(topics @ topics.T, 0, 1)
    apartness = 1 - 0.8 * shared / least(spread)
    recurrence = 0.1 + 0.9 * least(1 - spread / sizes)
    balance = 2 * least(sizes / sizes.sum())
    support = least(spread / (spread + _FEW_DOCUMENTS))
    clarity = unlikeness * apartness * least(confidences)
    scores = clarity * np.sqrt(support * np.sqrt(recurrence * np.sqrt(balance)))
    np.fill_diagonal(scores, -1)
    pair = sorted(divmod(int(scores.argmax()), len(scores)))
    return Rating(round(float(scores.max()), 4), tuple(word.senses[sense].id for sense in pair))


def _topics(word: Word, space: LazySpace | None) -> Array:
    """Each sense's clues as a unit vector: in the word space, or else over the clues themselves."""
    clues = list(dict.fromkeys(clue for sense in word.senses for clue in sense.clues))
    columns = {clue: column for column, clue in enumerate(clues)}
    weights = np.zeros((len(word.senses), len(clues)))
    for row, sense in zip(weights, word.senses, strict=True):
        row[[columns[clue] for clue in sense.clues]] = sense.clue_weights
    return unit(weights @ space().topic_vectors(space().rows(clues)) if space else weights)
