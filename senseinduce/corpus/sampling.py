"""Sampling a word's contexts, so that neither a template nor one article passes for a sense."""

import numpy as np

from senseinduce.corpus.contexts import (
    OFFSETS,
    Contexts,
    contexts_of,
    position_in_document,
    windows,
)
from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel

_COPIES = 3
_PER_SOURCE = 8
# Usages that agree on any of these runs of tokens are copies of one template.
_SHINGLES = [(low <= OFFSETS) & (high >= OFFSETS) for low, high in ((-7, -1), (-3, 4), (1, 7))]
_ABREAST = 16  # rows hashed together, since each hash is one long chain of multiplications


def downsample(contexts: Contexts) -> Contexts:
    """Keep the first few usages of each template and of each source."""
    kinds = _kinds_of_word(contexts)
    tokens = contexts.per_token(kinds, -1)
    is_kept = np.ones(len(contexts), bool)
    for columns in _SHINGLES:
        shingles = tokens[:, columns]
        keys = shingles @ 1_000_003 ** np.arange(shingles.shape[1])  # overflow does no harm
        is_kept &= (_turns(keys) < _COPIES) | (shingles < 0).any(axis=1)
    contexts = contexts[np.flatnonzero(is_kept)]
    turns = _turns(contexts.sources)
    most = max(_PER_SOURCE, 3 * len(turns) / np.count_nonzero(turns == 0))
    return contexts[np.flatnonzero(turns < most)]


def _kinds_of_word(contexts: Contexts) -> Array:
    """Each word's own number, but one for all that fill a template's slots: numbers and names."""
    is_rare = contexts.index.vocabulary.word_counts[contexts.ids] < 2
    is_number = contexts.index.vocabulary.is_number[contexts.ids]
    return np.where(is_rare | is_number, len(is_rare), np.arange(len(is_rare)))


def _turns(keys: Array) -> Array:
    """How many earlier rows have the same key."""
    order = np.argsort(keys, kind="stable")
    turns = np.empty(len(keys), np.int64)
    turns[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return turns


def fingerprints(index: Index, occurrences: Occurrences, seed: int) -> Array:
    """A seeded hash of each occurrence's context, which exact duplicates share."""
    hashes = np.empty(len(occurrences), np.uint64)
    for number, rows in occurrences.by_shard():
        tokens, _ = windows(index, number, occurrences[rows])
        hashes[rows] = _hash_rows(tokens, index.vocabulary.word_hashes, np.uint64(seed))
    return hashes


def sample(index: Index, occurrences: Occurrences, size: int, seed: int) -> tuple[Contexts, int]:
    """Up to `size` distinct contexts, picked and ordered by content; and how many there are."""
    hashes = fingerprints(index, occurrences, seed)
    distinct = np.unique(hashes, return_counts=True)[0]  # with counts it sorts, which is faster
    picked = np.flatnonzero(hashes <= distinct[:size].max(initial=0))
    # Which copy stands for its duplicates must not depend on the order of the files.
    picked = picked[np.lexsort((*position_in_document(index, occurrences[picked]), hashes[picked]))]
    _, firsts = np.unique(hashes[picked], return_index=True)
    return contexts_of(index, occurrences[picked[firsts]]), len(distinct)


@kernel
def _hash_rows(tokens: Array, word_hashes: Array, seed: np.uint64) -> Array:
    keys = np.full(len(tokens), (seed + np.uint64(1)) * np.uint64(0xD6E8FEB86659FD93))
    for start in range(0, len(tokens), _ABREAST):
        for column in range(tokens.shape[1]):
            for row in range(start, min(start + _ABREAST, len(tokens))):
                word = tokens[row, column]
                key = keys[row] ^ (word_hashes[word] if word >= 0 else np.uint64(1))
                key *= np.uint64(0x9E3779B97F4A7C15)
                keys[row] = key ^ (key >> np.uint64(29))
    return keys
