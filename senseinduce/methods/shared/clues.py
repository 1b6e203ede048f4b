"""The words that tell a sense from the others, and the graph of those words."""

from dataclasses import dataclass

import numpy as np

from senseinduce.corpus.contexts import DISTANCES, Contexts
from senseinduce.corpus.index import Index
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.senses.word import WordGraph

MOST_CLUES = 40
_TELLING_RATIO = 50  # past this, the commoner word is the better clue: fish, not largemouth
_GRAPH_DEGREE = 3
_NEARNESS = DISTANCES**-0.7


@dataclass(frozen=True)
class Clues:
    words: Array  # indices into the contexts' words, the most telling first
    weights: Array


def find_clues(
    index: Index, contexts: Contexts, senses: Array, count: int, target_words: tuple[str, ...]
) -> list[Clues]:
    """For each of `count` senses, the words with the most evidence for it.

    A word's evidence is its rate around the sense, times the log of how far that exceeds its
    rate elsewhere: around the other senses, and in the corpus. A source adds the square root of
    what it holds, so that one document's pet word is no clue.
    """
    vocabulary = index.vocabulary
    order = np.lexsort((contexts.sources, senses))
    mass, spread = _tally(
        contexts.tokens, contexts.sources, senses, order, count, len(contexts.ids)
    )
    totals = np.maximum(mass.sum(axis=1, keepdims=True), 1e-9)
    rates = mass / totals
    usual = vocabulary.word_counts[contexts.ids] / vocabulary.tokens
    elsewhere = (mass.sum(axis=0) - mass) / np.maximum(totals.sum() - totals, 1e-9)
    expected = (usual + np.maximum(usual, elsewhere)) / 2
    evidence = rates * np.log(np.clip(rates / expected, 1, _TELLING_RATIO))
    evidence *= (spread - 0.9) / (spread + 1) * (spread > 0)

    clues = []
    for weights in evidence.round(9):
        candidates = np.flatnonzero((weights > 0) & ~vocabulary.is_stop[contexts.ids])
        ranked = candidates[np.argsort(-weights[candidates], kind="stable")[: 2 * MOST_CLUES]]
        is_target = np.array([contexts.word(word) in target_words for word in ranked], bool)
        ranked = ranked[index.vocabulary.is_content[contexts.ids[ranked]] & ~is_target][:MOST_CLUES]
        clues.append(Clues(ranked, (weights[ranked] / weights[ranked].max(initial=1e-30)).round(3)))
    return clues


def clue_graph(
    contexts: Contexts, clues: list[Clues], clusters: list[int], shares: Array
) -> WordGraph:
    """Each sense's best clues, joined to those that they most often share a context with."""
    best: dict[int, tuple[float, int]] = {}
    rooms = np.rint(4.5 + 15 * np.sqrt(shares)).tolist()  # a commoner sense is drawn larger
    for rank in range(MOST_CLUES):
        for sense, (its_clues, cluster) in enumerate(zip(clues, clusters, strict=True)):
            if (
                rank < len(its_clues.words)
                and rooms[sense]
                and int(its_clues.words[rank]) not in best
            ):
                rooms[sense] -= 1
                best[int(its_clues.words[rank])] = float(its_clues.weights[rank]), cluster
    if not best:
        return WordGraph()
    nodes = sorted(best, key=lambda word: clusters.index(best[word][1]))
    present = presence(contexts, nodes).astype(np.float32)
    together = present.T @ present
    dice = 2 * together / np.add.outer(together.diagonal(), together.diagonal())
    np.fill_diagonal(dice, 0)
    strongest = np.argsort(-dice, axis=1, kind="stable")[:, :_GRAPH_DEGREE].tolist()
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(strongest) for b in row if dice[a, b]}
    owners = [best[word][1] for word in nodes]
    return WordGraph(
        words=tuple(contexts.word(word) for word in nodes),
        weights=tuple(best[word][0] for word in nodes),
        clusters=tuple(owners),
        hubs=tuple(owners.index(cluster) for cluster in clusters if cluster in owners),
        edges=tuple((a, b, round(float(dice[a, b]), 3)) for a, b in sorted(pairs)),
    )


def presence(contexts: Contexts, words: list[int], columns: Array | bool = True) -> Array:
    """[usage, word] whether each of these words is there, in the columns that count."""
    numbers = np.full(len(contexts.ids), -1)
    numbers[words] = np.arange(len(words))
    holds = np.zeros((len(contexts), len(words) + 1), bool)  # the last is for any other word
    np.put_along_axis(holds, np.where(columns, contexts.per_token(numbers, -1), -1), True, axis=1)
    return holds[:, :-1]


@kernel
def _tally(
    tokens: Array, sources: Array, senses: Array, order: Array, count: int, words: int
) -> tuple[Array, Array]:
    """[sense, word] the word's damped mass, and its number of sources. `order` groups by both."""
    mass, spread = np.zeros((count, words)), np.zeros((count, words))
    held, times = np.zeros(words), np.zeros(words)
    start = 0
    for stop in range(1, len(order) + 1):
        usage, sense = order[start], senses[order[start]]
        later = order[stop % len(order)]
        if stop < len(order) and sources[later] == sources[usage] and senses[later] == sense:
            continue
        for row in order[start : stop if sense >= 0 else start]:
            for column, word in enumerate(tokens[row]):
                if word >= 0:
                    held[word] += _NEARNESS[column]
                    times[word] += 1
        for row in order[start:stop]:
            for word in tokens[row]:
                if word >= 0 and times[word]:
                    mass[sense, word] += held[word] / np.sqrt(times[word])
                    spread[sense, word] += 1
                    held[word] = times[word] = 0
        start = stop
    return mass, spread
