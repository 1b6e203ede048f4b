"""Co-occurrence graphs: of the contexts of one word, or of the whole corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array, triu, vstack

from senseinduce.corpus.contexts import DISTANCES, REACH, Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import PARAGRAPH, SENTENCE, hash_words
from senseinduce.graphs.association import weighted_graph
from senseinduce.graphs.graph import Graph
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import task_map
from senseinduce.vectors.counting import Window, count_neighbours
from senseinduce.vectors.space import Space

SCOPES = ("window", "sentence", "paragraph")


@dataclass(frozen=True)
class Bags:
    """Which content words each context of a target holds, the commonest word first."""

    words: list[str]
    ids: Array  # [word] in the index's vocabulary
    present: csr_array  # [context, word] 1 or nothing
    tokens: int  # in all the contexts, stop words included

    @classmethod
    def of(
        cls,
        index: Index,
        contexts: Contexts,
        target: Sequence[str],
        columns: Array,
        min_count: int = 1,
        nominal: bool = False,
    ) -> Bags:
        """The words in these `columns` of `min_count` contexts or more, less those of the `target`.

        `nominal` keeps to nouns and adjectives, where the corpus has parts of speech.
        """
        tokens = np.sort(np.where(columns, contexts.tokens, -1), axis=1)
        is_first = (tokens >= 0) & (np.diff(tokens, axis=1, prepend=-1) > 0)
        counts = np.bincount(tokens[is_first], minlength=len(contexts.ids))
        kept = np.flatnonzero(counts >= min_count)
        is_target = np.isin(
            index.vocabulary.word_hashes[contexts.ids[kept]], hash_words(list(target))
        )
        kept = kept[index.vocabulary.is_content[contexts.ids[kept]] & ~is_target]
        if nominal:
            kept = kept[is_mostly(index, contexts.ids[kept], "na")]
        kept = kept[np.argsort(-counts[kept], kind="stable")]
        present = _incidence(tokens[is_first], is_first.sum(axis=1), len(counts))
        words = list(map(index.vocabulary.words.__getitem__, contexts.ids[kept].tolist()))
        return cls(words, contexts.ids[kept], present[:, kept], int((tokens >= 0).sum()))

    @property
    def counts(self) -> Array:
        return np.bincount(self.present.indices, minlength=len(self.words))

    def with_words(self, kept: Array) -> Bags:
        words = [self.words[word] for word in kept.tolist()]
        return Bags(words, self.ids[kept], self.present[:, kept], self.tokens)

    def with_contexts(self, kept: Array) -> Bags:
        return Bags(self.words, self.ids, self.present[kept], self.tokens)

    def keyness(self, space: Space) -> Array:
        """[word] how many times its rate in these contexts is its usual rate."""
        rows = space.rows(self.words)
        usual = np.append(space.rates, space.rates.min(initial=1))[rows]
        return np.asarray(self.counts / (usual * max(self.tokens, 1)))

    def graph(self, measure: str, min_pair: int) -> Graph:
        by_word = self.present.tocsc()
        by_context = by_word.tocsr()  # which sorts each context's words
        parts = by_word.indptr, by_word.indices, by_context.indptr, by_context.indices
        counted = _count_pairs(min_pair, *(part.astype(np.int64) for part in parts))
        pairs = csr_array(counted, shape=(len(self.words),) * 2)
        return weighted_graph(self.words, self.counts, pairs, by_word.shape[0], measure, min_pair)


def in_scope(contexts: Contexts, scope: str, window: int) -> Array:
    """Which columns of the contexts count: a mask to spread over [usage, column]."""
    if scope == "sentence":
        return contexts.in_sentence()
    return np.asarray((window if scope == "window" else REACH) >= DISTANCES)


def commonest_content_words(index: Index, most: int, min_count: int) -> Array:
    """Their ids, the commonest first."""
    frequent = np.flatnonzero(index.vocabulary.word_counts >= min_count)[: 2 * most + 2000]
    return np.asarray(frequent[index.vocabulary.is_content[frequent]][:most])


def corpus_graph(
    index: Index, ids: Array, scope: str, window: int, measure: str, min_pair: int
) -> Graph:
    """How the words with these ids co-occur over the whole corpus."""
    vocabulary = index.vocabulary
    if scope == "window" and len(ids):
        pairs = vstack(count_neighbours(index, ids, ids, Window((1,) * window)), format="csr")
        counts = vocabulary.word_counts[ids]
        # As many contexts as would make chance meetings as frequent as windows make them.
        total = max(vocabulary.tokens / (2 * window), 2.0 * counts.max())
    else:
        pairs, total = _count_together(index, ids, SENTENCE if scope == "sentence" else PARAGRAPH)
        counts = pairs.diagonal()
    words = [vocabulary.words[word] for word in ids.tolist()]
    return weighted_graph(words, counts, pairs, total, measure, min_pair)


def _count_together(index: Index, ids: Array, barrier: int) -> tuple[csr_array, float]:
    """How many sentences or paragraphs hold each pair of words, and how many there are."""
    node_of = np.full(len(index.vocabulary.word_counts), -1, np.int32)
    node_of[ids] = np.arange(len(ids))
    count = partial(_together_in_shard, index, node_of, len(ids), barrier)
    pairs, total = csr_array((len(ids), len(ids)), dtype=np.int32), 0
    for counted, units in task_map(count, index.shards, "Counting pairs"):
        pairs, total = pairs + counted, total + units
    return pairs, total


def _together_in_shard(
    index: Index, node_of: Array, size: int, barrier: int, number: int
) -> tuple[csr_array, int]:
    shard = index.shard(number).counted()
    tokens = node_of[index.words_of_shard(number)][shard.tokens]
    starts = np.flatnonzero(shard.gaps >= barrier)
    positions = np.flatnonzero(tokens >= 0)
    sizes = np.diff(np.searchsorted(positions, starts), append=len(positions))
    present = _incidence(tokens[positions], sizes, size)
    present.sum_duplicates()
    present.data[:] = 1
    return triu(present.T.tocsr() @ present, format="csr"), len(starts)


def _incidence(words: Array, sizes: Array, width: int) -> csr_array:
    """[context, word] from each context's words, end to end."""
    arrays = np.ones(len(words), np.int32), words, offsets(sizes).astype(np.int32)
    return csr_array(arrays, shape=(len(sizes), width))


def is_mostly(index: Index, ids: Array, classes: str) -> Array:
    """Which words are mostly of these parts of speech, or have none that is known."""
    vocabulary = index.vocabulary
    if not (classes and vocabulary.entry_classes.any()):
        return np.ones(len(ids), bool)
    fits = np.isin(vocabulary.entry_classes, [0, *classes.encode()])
    fitting = np.bincount(vocabulary.entry_words, vocabulary.entry_counts * fits)
    return np.asarray(2 * fitting[ids] >= vocabulary.word_counts[ids])


@kernel
def _count_pairs(
    least: int, word_bounds: Array, contexts: Array, context_bounds: Array, words: Array
) -> tuple[Array, Array, Array]:
    """The contexts that each word shares with each later one, if `least` or more, as sparse rows.

    A product of sparse matrices would hold every pair twice, and most are seen only once.
    """
    size = len(word_bounds) - 1
    lengths = context_bounds[1:] - context_bounds[:-1]
    room = min((lengths * lengths).sum() // (2 * least), size * size // 2)
    counts, partners = np.empty(room, np.int32), np.empty(room, np.int32)
    bounds, shared = np.zeros(size + 1, np.int64), np.zeros(size, np.int32)
    passed, end = context_bounds[:-1].copy(), 0  # [context] where its later words start
    for word in range(size):
        its_contexts = contexts[word_bounds[word] : word_bounds[word + 1]]
        for context in its_contexts:
            passed[context] += 1
            for other in words[passed[context] : context_bounds[context + 1]]:
                shared[other] += 1
        for context in its_contexts:
            for other in words[passed[context] : context_bounds[context + 1]]:
                if shared[other] >= least:
                    counts[end], partners[end] = shared[other], other
                    end += 1
                shared[other] = 0
        bounds[word + 1] = end
    return counts[:end], partners[:end], bounds
