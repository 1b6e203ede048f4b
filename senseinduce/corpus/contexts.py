"""The contexts of a word, the same arrays from an index, usages or new text; and their sampling."""

from dataclasses import dataclass, field, replace

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.corpus.scanner import PARAGRAPH, SENTENCE
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel, prefetch

REACH = 40  # tokens on each side
OFFSETS = np.concatenate([np.arange(-REACH, 0), np.arange(1, REACH + 1)])  # [column]
DISTANCES = np.abs(OFFSETS)
_LONGEST_SOURCE = 20_000  # tokens; a longer document is a book or a dump, and not one discourse
_FEWEST_SOURCES = 20
_STRETCH = 250  # tokens
_AHEAD = 4  # occurrences whose text is asked for before it is needed
_COPIES = 3
_PER_SOURCE = 8
# Usages that agree on any of these runs of tokens are copies of one template.
_SHINGLES = [(low <= OFFSETS) & (high >= OFFSETS) for low, high in ((-7, -1), (-3, 4), (1, 7))]
_ABREAST = 16  # rows hashed together, since each hash is one long chain of multiplications


@dataclass(frozen=True)
class Contexts:
    """The words around each occurrence, inside its paragraph. The target itself has no column."""

    ids: Array  # [word] its id in the index's vocabulary
    tokens: Array  # [usage, column] an index into `words`; -1 outside the paragraph
    gaps: Array  # [usage, column] what parts the token from its neighbour on the target's side
    sources: Array  # [usage] a number shared within a document, or a stretch of a long one
    occurrences: Occurrences
    index: Index  # that holds them
    spelled: list[str] = field(default_factory=list, repr=False)  # `words`, shared by slices

    @property
    def words(self) -> list[str]:
        """The lemmas that occur here. Tagging seldom needs them, so they are found on demand."""
        if not self.spelled:
            self.spelled[:] = map(self.index.vocabulary.words.__getitem__, self.ids.tolist())
        return self.spelled

    def word(self, word: int) -> str:
        """One of `words`, without the cost of them all."""
        return self.index.vocabulary.words[int(self.ids[word])]

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, rows: Array | slice) -> Contexts:
        return replace(
            self,
            tokens=self.tokens[rows],
            gaps=self.gaps[rows],
            sources=self.sources[rows],
            occurrences=self.occurrences[rows],
        )

    def per_token(self, values: Array, outside: float = 0) -> Array:
        """Spread a value for each word over [usage, column]."""
        return np.append(values, values.dtype.type(outside)).take(self.tokens)

    def barriers(self) -> Array:
        """[usage, column] the strongest gap between the target and the token."""
        left = np.maximum.accumulate(self.gaps[:, REACH - 1 :: -1], axis=1)[:, ::-1]
        return np.hstack([left, np.maximum.accumulate(self.gaps[:, REACH:], axis=1)])

    def in_sentence(self) -> Array:
        return self.barriers() < SENTENCE


def contexts_of(index: Index, occurrences: Occurrences, *, with_sources: bool = True) -> Contexts:
    """Without sources, which tagging has no use for, each usage counts as its own."""
    shards = occurrences.by_shard()
    if len(shards) == 1:
        tokens, gaps = windows(index, shards[0][0], occurrences)
    else:
        tokens = np.empty((len(occurrences), 2 * REACH), np.int32)
        gaps = np.empty(tokens.shape, np.uint8)
        for number, rows in shards:
            tokens[rows], gaps[rows] = windows(index, number, occurrences[rows])
    ids = _renumber(tokens, len(index.vocabulary.word_counts))
    sources = _sources(index, occurrences) if with_sources else np.arange(len(tokens))
    return Contexts(ids, tokens, gaps, sources, occurrences, index)


def _sources(index: Index, occurrences: Occurrences) -> Array:
    """Number each by its document or, where documents are long or few, by a stretch of it."""
    before, after = position_in_document(index, occurrences)
    documents = (occurrences.shards.astype(np.int64) << 32) + occurrences.firsts - before
    is_whole = (before + after <= _LONGEST_SOURCE) & (
        len(set(documents.tolist())) >= _FEWEST_SOURCES
    )
    return np.asarray(np.where(is_whole, documents, documents + before // _STRETCH))


def position_in_document(index: Index, occurrences: Occurrences) -> tuple[Array, Array]:
    """How many tokens of its document precede each occurrence, and how many follow."""
    before, after = np.empty((2, len(occurrences)), np.int64)
    for number, rows in occurrences.by_shard():
        shard, firsts = index.shard(number), occurrences.firsts[rows]
        documents = shard.document_of(firsts)
        before[rows] = firsts - shard.document_bounds[documents]
        after[rows] = shard.document_bounds[documents + 1] - firsts
    return before, after


def windows(index: Index, number: int, occurrences: Occurrences) -> tuple[Array, Array]:
    shard, vocabulary = index.shard(number), index.vocabulary
    return _gather(
        shard.tokens,
        shard.gaps,
        vocabulary.entries_of_shard(number),
        vocabulary.entry_words,
        occurrences.firsts,
        occurrences.lasts,
    )


@kernel
def _gather(
    tokens: Array, gaps: Array, entries: Array, entry_words: Array, firsts: Array, lasts: Array
) -> tuple[Array, Array]:
    words = np.full((len(firsts), 2 * REACH), -1, np.int32)
    between = np.full(words.shape, PARAGRAPH, np.uint8)
    for row in range(len(firsts)):
        coming = firsts[min(row + _AHEAD, len(firsts) - 1)]
        for at in range(max(coming - 32, 0), min(coming + 33, len(tokens)), 16):
            prefetch(tokens, at)
            prefetch(gaps, at)
        for step in range(1, REACH + 1):
            at = firsts[row] - step
            if gaps[at + 1] >= PARAGRAPH:
                break
            words[row, REACH - step] = entry_words[entries[tokens[at]]]
            between[row, REACH - step] = gaps[at + 1]
        for step in range(1, REACH + 1):
            at = lasts[row] + step
            if at == len(tokens) or gaps[at] >= PARAGRAPH:
                break
            words[row, REACH + step - 1] = entry_words[entries[tokens[at]]]
            between[row, REACH + step - 1] = gaps[at]
    return words, between


@kernel
def _renumber(tokens: Array, vocabulary_size: int) -> Array:
    """Replace word ids by their rank among those present, in place; return those ids."""
    flat = tokens.reshape(-1)
    present = np.zeros(vocabulary_size // 64 + 1, np.uint64)  # a bit a word
    for word in flat:
        if word >= 0:
            present[word >> 6] |= np.uint64(1) << np.uint64(word & 63)
    ids, before, count = np.empty(len(flat), np.int64), np.empty(len(present), np.int32), 0
    for group, bits in enumerate(present):
        before[group] = count
        while bits:
            others = bits & (bits - np.uint64(1))
            ids[count] = 64 * group + _ones((bits ^ others) - np.uint64(1))
            bits, count = others, count + 1
    for i, word in enumerate(flat):
        if word >= 0:
            lower = (np.uint64(1) << np.uint64(word & 63)) - np.uint64(1)
            flat[i] = before[word >> 6] + _ones(present[word >> 6] & lower)
    return ids[:count].copy()


@kernel
def _ones(bits: np.uint64) -> int:
    """How many bits are set. The compiler makes one instruction of this loop."""
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count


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
    """A number for each word, but one for all that fill a template's slots: numbers and names."""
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
