"""The coordination graph: words that are listed together, as in "pike, bass and trout"."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import COMMA, JOINED
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.target import Target
from senseinduce.graphs.association import MEASURES, weighted_graph
from senseinduce.graphs.cooccurrence import commonest_content_words
from senseinduce.graphs.graph import Graph
from senseinduce.runtime.arrays import Array, Arrays, unpack_words
from senseinduce.runtime.parallel import task_map

_WORDS = 100_000
_REACH = 5  # items of a long list that are further apart than this are not paired
_CONJUNCTS = ("conj", "cj")  # in Universal Dependencies and in TIGER

# "And" and "or". In any other language a list is three words or more between commas.
_CONJUNCTIONS = {
    "ar": "و أو", "bg": "и или", "ca": "i o", "cs": "a i nebo či", "cy": "a ac neu",
    "da": "og eller", "de": "und oder sowie", "el": "και ή", "en": "and or nor", "eo": "kaj aŭ",
    "es": "y e o u ni", "et": "ja ning või", "fa": "و یا", "fi": "ja tai sekä", "fr": "et ou ni",
    "ga": "agus nó", "gd": "agus no", "gl": "e ou", "hbs": "i ili", "hi": "और या तथा",
    "hr": "i ili", "hu": "és vagy", "hy": "և ու կամ", "id": "dan atau", "is": "og eða",
    "it": "e ed o oppure", "ka": "და ან", "la": "et ac atque aut vel", "lb": "an oder",
    "lt": "ir bei ar arba", "lv": "un vai", "mk": "и или", "ms": "dan atau", "nb": "og eller",
    "nl": "en of", "nn": "og eller", "no": "og eller", "pl": "i oraz lub albo", "pt": "e ou",
    "ro": "și şi sau", "ru": "и или", "sk": "a i alebo", "sl": "in ter ali", "sq": "dhe ose",
    "sv": "och eller", "sw": "na au", "tl": "at o", "tr": "ve veya", "uk": "і й та або чи",
}  # fmt: skip


@dataclass(frozen=True)
class Lists:
    """How often each two content words are in one list."""

    ids: Array  # [node] in the vocabulary, rising
    pairs: csr_array  # [node, node], symmetric
    totals: Array  # [node] its row's sum
    source: str  # arcs or patterns

    @classmethod
    def of(cls, index: Index) -> Lists:
        """The corpus's lists, counted on first need and then cached."""

        def load(arrays: Arrays) -> Lists:
            parts = arrays["counts"], arrays["columns"], arrays["bounds"]
            pairs = csr_array(parts, shape=(len(arrays["ids"]),) * 2)
            source = "arcs" if index.has_arcs else "patterns"
            return cls(arrays["ids"], pairs, pairs.sum(axis=1), source)

        return index.cache.get("lists 1", lambda: _count(index), load)

    def node(self, index: Index, target: Target) -> int | None:
        """The target's node. A phrase has none, nor has a stop word or a very rare one."""
        word = index.vocabulary.word_id(" ".join(target.words))
        return next(iter(np.flatnonzero(self.ids == word).tolist()), None)

    def neighbours(self, node: int, measure: str, min_pair: int) -> tuple[Array, Array]:
        """The nodes listed with this one, the most strongly tied first, and those weights."""
        row = slice(*self.pairs.indptr[node : node + 2])
        is_kept = self.pairs.data[row] >= min_pair
        others, both = self.pairs.indices[row][is_kept], self.pairs.data[row][is_kept]
        total, theirs = float(self.totals[node]), self.totals[others].astype(float)
        weights = MEASURES[measure](both.astype(float), total, theirs, float(self.totals.sum()))
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)]
        return others[order], weights[order]

    def graph(self, index: Index, nodes: Array, measure: str, min_pair: int) -> Graph:
        """The graph of these nodes, in this order."""
        words = [index.vocabulary.words[word] for word in self.ids[nodes].tolist()]
        pairs, total = self.pairs[nodes][:, nodes], float(self.totals.sum())
        return weighted_graph(words, self.totals[nodes], pairs, total, measure, min_pair)


def conjunctions_of(index: Index) -> list[int]:
    """The ids of its language's "and" and "or"."""
    words = _CONJUNCTIONS.get(index.language.code, "").split()
    return [id for id in map(index.vocabulary.word_id, words) if id is not None]


def _count(index: Index) -> Arrays:
    vocabulary = index.vocabulary
    ids = commonest_content_words(index, _WORDS, 1)
    joining = conjunctions_of(index)
    nodes = np.full(len(vocabulary.word_counts), -1, np.int32)
    nodes[ids] = np.arange(len(ids))
    nodes[joining] = -2
    count = partial(_pairs_of_shard, index, nodes, len(ids))
    pairs = csr_array(sum(task_map(count, index.shards, "Finding lists")))
    pairs = csr_array(pairs + pairs.T)
    pairs.sort_indices()
    return {"ids": ids, "counts": pairs.data, "columns": pairs.indices, "bounds": pairs.indptr}


def _pairs_of_shard(index: Index, nodes: Array, size: int, number: int) -> csr_array:
    shard = index.shard(number).counted()
    tokens = nodes[index.words_of_shard(number)][shard.tokens]
    by_arcs = len(shard.heads) > 0
    items, lists = _by_arcs(shard, tokens) if by_arcs else _by_patterns(shard.gaps, tokens)
    ends = []
    for step in range(1, _REACH + 1):
        first, second = items[:-step], items[step:]
        is_pair = (lists[:-step] == lists[step:]) & (first != second)
        ends.append(np.stack([first[is_pair], second[is_pair]]))
    rows, columns = np.hstack(ends)
    return csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=(size, size))


def _by_patterns(gaps: Array, tokens: Array) -> tuple[Array, Array]:
    """The items of lists, in order, and each one's list. A token is a node, or -2 for "and"."""
    at = np.flatnonzero(tokens >= 0)
    this, following = at[:-1], at[1:]
    by_comma = (following == this + 1) & (gaps[following] == COMMA)
    by_conjunction = (following == this + 2) & (tokens[this + 1] == -2)
    by_conjunction &= (gaps[this + 1] <= COMMA) & (gaps[following] <= JOINED)
    # A conjunction brings in the last item: a comma after that one belongs to the sentence.
    by_comma[1:] &= ~by_conjunction[:-1]
    lists = np.cumsum(np.concatenate([[False], ~(by_comma | by_conjunction)]))[: len(at)]
    is_list = np.bincount(lists) >= 3
    is_list[lists[1:][by_conjunction]] = True
    return tokens[at[is_list[lists]]], lists[is_list[lists]]


def _by_arcs(shard: Shard, tokens: Array) -> tuple[Array, Array]:
    """The same from a parse, in which a conjunct hangs on the first or on the one before it."""
    names = [name.partition(":")[0].lower() for name in unpack_words(shard.relation_names)]
    has_head = shard.heads >= 0
    is_conjunct = np.isin(names, _CONJUNCTS)[shard.relations] & has_head
    # TIGER hangs the last conjunct on the conjunction, and that on the conjunct before.
    is_linked = is_conjunct | (np.isin(names, ["cd"])[shard.relations] & has_head)
    firsts = np.where(is_linked, shard.heads, np.arange(len(tokens)))
    for _ in range(6):  # each round doubles the length of chain that is followed
        firsts = firsts[firsts]
    at = np.union1d(np.flatnonzero(is_conjunct), firsts[is_conjunct])
    at = at[tokens[at] >= 0]
    at = at[np.argsort(firsts[at], kind="stable")]
    return tokens[at], firsts[at]
