"""Counts of (word, relation, word): from a parse's arcs, or else from neighbours by position.

Without a parse a word "heads" the next word by the relation +1, and the one after that by +2.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from senseinduce.corpus.contexts import DISTANCES, OFFSETS, Contexts, contexts_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.corpus.scanner import PUNCTUATION
from senseinduce.graphs.graph import Graph
from senseinduce.io.records import PARTS_OF_SPEECH
from senseinduce.runtime.arrays import Array, unpack_words
from senseinduce.runtime.errors import UnknownWordError
from senseinduce.runtime.parallel import slices, task_map
from senseinduce.vectors.counting import Window, count_neighbours

WORDS = 25_000  # only the commonest are counted over a whole corpus
POSITIONS = ("+1", "+2")
_BESIDE = Window(weights=(1,) * len(POSITIONS), barrier=PUNCTUATION, positional=True)
_USAGES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Triples:
    """How often each content word has each feature: a slot, and the word that fills it.

    A relation has two slots, so that each triple is stored in both directions: `2 * relation`
    for the word's head, and one more for its dependent. A feature's key is `slot * WORDS + word`.
    Where the corpus has parts of speech, bank.n and bank.v have a row each.
    """

    words: Array  # [row] its id in the vocabulary
    classes: Array  # [row] the letter of its part of speech as a byte, or 0
    keys: Array  # [feature], rising
    counts: csr_array  # [row, feature]

    @classmethod
    def of(cls, index: Index) -> Triples:
        words, classes, counts = (_count_arcs if index.has_arcs else _count_positions)(index)
        is_used = np.zeros(counts.shape[1], bool)
        is_used[counts.indices] = True
        columns = (np.cumsum(is_used, dtype=np.int32) - 1)[counts.indices]
        keys = np.flatnonzero(is_used)
        counts = csr_array((counts.data, columns, counts.indptr), shape=(len(words), len(keys)))
        return cls(words, classes, keys, counts)


def relations_of(index: Index) -> list[str]:
    """The relations that the corpus's triples are made of."""
    if not index.has_arcs:
        return list(POSITIONS)
    packed = (index.shard(number).relation_names for number in index.shards)
    return sorted({name for names in packed for name in unpack_words(names)})


def slots_in(contexts: Contexts, relations: list[str]) -> Array:
    """[usage, column] the slot of the target that the token fills, or -1."""
    if tuple(relations) == POSITIONS:
        is_beside = (len(POSITIONS) >= DISTANCES) & (contexts.barriers() < _BESIDE.barrier)
        return np.where(is_beside, 2 * (DISTANCES - 1) + (OFFSETS > 0), -1)
    slots = np.full(contexts.tokens.shape, -1)
    for number, rows in contexts.occurrences.by_shard():
        shard, found = contexts.index.shard(number), contexts.occurrences[rows]
        if not len(shard.heads):
            continue
        kinds = _relation_numbers(shard.relation_names, relations)
        firsts, lasts = found.firsts[:, None], found.lasts[:, None]
        around = (np.where(OFFSETS < 0, firsts, lasts) + OFFSETS).clip(0, len(shard.heads) - 1)
        heads = shard.heads[around]
        is_dependent = (firsts <= heads) & (heads <= lasts)
        here = np.where(is_dependent, 2 * kinds[shard.relations[around]] + 1, -1)
        for step in range(int((lasts - firsts).max()) + 1):  # each token of a phrase
            token = np.minimum(firsts + step, lasts)
            here = np.where(shard.heads[token] == around, 2 * kinds[shard.relations[token]], here)
        slots[rows] = here
    return np.where((contexts.tokens >= 0) & (slots >= 0), slots, -1)


def dependency_graph(
    index: Index, word: str | None = None, *, min_count: int = 1, size: int = WORDS
) -> Graph:
    """Edges from head to dependent, each with its relation and its count.

    They join `word` to every word that it is related to. Without it they join the corpus's
    commonest content words to each other. Only the `size` words with the most arcs are kept.
    """
    vocabulary, relations = index.vocabulary, relations_of(index)
    names, totals = vocabulary.words, vocabulary.word_counts
    if word is None:
        triples = Triples.of(index)
        cells = triples.counts.tocoo()
        slots, others = np.divmod(triples.keys[cells.col], WORDS)
        kept = (slots % 2 == 1) & np.isin(others, triples.words)
        words, slots, others = triples.words[cells.row[kept]], slots[kept], others[kept]
        counts = cells.data[kept]
    else:
        target = resolve(index, word)
        occurrences, _ = find(index, target)
        if not len(occurrences):
            raise UnknownWordError(f"{word!r} is not in the corpus.")
        parts = []
        for rows in slices(len(occurrences), _USAGES_AT_ONCE):
            contexts = contexts_of(index, occurrences[rows])
            filled = slots_in(contexts, relations)
            parts.append([filled[filled >= 0], contexts.ids[contexts.tokens[filled >= 0]]])
        slots, others = np.hstack(parts)
        itself = vocabulary.word_id(target.name)
        words = np.full(len(slots), len(names) if itself is None else itself)
        names, totals = [*names, target.name], np.append(totals, len(occurrences))
        counts = np.ones(len(slots))
        # An arc between two of its occurrences has been seen from both ends.
        counts[(others == words) & (slots % 2 == 0)] = 0

    arcs = np.bincount(words, counts, len(names)) + np.bincount(others, counts, len(names))
    is_kept = np.isin(np.arange(len(names)), np.argsort(-arcs, kind="stable")[:size])
    kept = is_kept[words] & is_kept[others]
    words, slots, others, counts = words[kept], slots[kept], others[kept], counts[kept]
    heads, dependents = np.where(slots % 2, [words, others], [others, words])
    shape = (len(names), len(relations), len(names))
    edges, edge_of = np.unique(
        np.ravel_multi_index((heads, slots // 2, dependents), shape), return_inverse=True
    )
    counts = np.bincount(edge_of, counts)
    kept = counts >= max(min_count, 1)
    heads, kinds, dependents = np.unravel_index(edges[kept], shape)
    labels = [relations[kind] for kind in kinds.tolist()]
    return Graph(
        names, totals, heads, dependents, counts[kept], "count", is_directed=True, relations=labels
    ).without_isolates()


def _content_words(index: Index) -> Array:
    words = np.flatnonzero(index.vocabulary.word_counts[:WORDS])
    return words[index.vocabulary.is_content[words]]


def _count_positions(index: Index) -> tuple[Array, Array, csr_array]:
    words = _content_words(index)
    columns = np.arange(min(WORDS, len(index.vocabulary.word_counts)))
    counts = csr_array((0, _BESIDE.blocks * WORDS), dtype=np.float32)
    if len(words):
        counted = vstack(count_neighbours(index, words, columns, _BESIDE), format="csr")
        keys = counted.indices + counted.indices // len(columns) * (WORDS - len(columns))
        counts = csr_array((counted.data, keys, counted.indptr), (len(words), counts.shape[1]))
    return words, np.zeros(len(words), np.uint8), counts


def _count_arcs(index: Index) -> tuple[Array, Array, csr_array]:
    vocabulary, relations = index.vocabulary, relations_of(index)
    is_open = np.isin(vocabulary.entry_classes, [ord(pos) for pos in PARTS_OF_SPEECH])
    codes = vocabulary.entry_words.astype(np.int64) * 256 + vocabulary.entry_classes * is_open
    is_counted = np.isin(vocabulary.entry_words, _content_words(index))
    nodes = np.unique(codes[is_counted])
    row_of = np.where(is_counted, np.searchsorted(nodes, codes), -1)
    shape = (len(nodes), 2 * len(relations) * WORDS)
    count = partial(_arcs_of_shard, index, relations, row_of.astype(np.int32), shape)
    counts = sum(task_map(count, index.shards, "Counting arcs"), csr_array(shape, dtype=np.float32))
    return nodes // 256, (nodes % 256).astype(np.uint8), counts


def _arcs_of_shard(
    index: Index, relations: list[str], row_of: Array, shape: tuple[int, int], number: int
) -> csr_array:
    shard, vocabulary = index.shard(number).counted(), index.vocabulary
    entries = vocabulary.entries_of_shard(number)[shard.tokens]
    dependents = np.flatnonzero(shard.heads >= 0)
    kinds = _relation_numbers(shard.relation_names, relations)[shard.relations[dependents]]
    ends = entries[dependents], entries[shard.heads[dependents]]
    rows = row_of[np.concatenate(ends)]
    others = vocabulary.entry_words[np.concatenate(ends[::-1])]
    keys = np.concatenate([2 * kinds, 2 * kinds + 1]) * WORDS + others
    kept = (rows >= 0) & (others < WORDS)
    ones = np.ones(np.count_nonzero(kept), np.float32)
    return coo_array((ones, (rows[kept], keys[kept])), shape).tocsr()


def _relation_numbers(packed_names: Array, relations: list[str]) -> Array:
    """[a shard's relation] its index into `relations`, or -1."""
    numbers = {name: number for number, name in enumerate(relations)}
    return np.array([numbers.get(name, -1) for name in unpack_words(packed_names)], np.int64)
