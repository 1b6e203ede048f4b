"""What the graph methods share: the words around a target, and a graph as figures draw it."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from senseinduce.graphs.cooccurrence import Bags
from senseinduce.graphs.graph import Graph
from senseinduce.methods.base import Job
from senseinduce.runtime.arrays import Array
from senseinduce.senses.word import WordGraph

_DRAWN_DEGREE = 4
_SIGNIFICANT = 10.83  # the log-likelihood that chance reaches once in a thousand


def scaled_count(given: int, contexts: int, per: int) -> int:
    """A least count: the one given, or for 0 one that grows with the number of contexts."""
    return given or (1 if contexts < 40 else 2 + contexts // per)


def key_words(bags: Bags, job: Job, keyness: float) -> Bags:
    """Only the words that are `keyness` times as frequent here as in the background.

    No word can be far above its usual rate where the contexts are much of the corpus,
    so the bar is lower there.
    """
    if not keyness:
        return bags
    reachable = job.background.vocabulary.tokens / max(bags.tokens, 1)
    return bags.with_words(np.flatnonzero(bags.keyness(job.space()) >= min(keyness, reachable / 3)))


def neighbourhood(job: Job, size: int, significance: float) -> Graph:
    """The words most drawn to the target's sentences, joined by log-likelihood within those.

    A `significance` of 0 grows with the number of contexts.
    """
    contexts = job.contexts
    least = scaled_count(0, len(contexts), per=800)
    bags = Bags.of(job.index, contexts, job.target.words, contexts.in_sentence(), least)
    attraction = bags.counts * np.log1p(bags.keyness(job.space()))
    bags = key_words(bags.with_words(np.argsort(-attraction, kind="stable")), job, 2)
    graph = bags.with_words(np.arange(min(size, len(bags.words)))).graph("log-likelihood", 1)
    significance = significance or min(len(contexts) / 50, _SIGNIFICANT)
    return graph.with_edges(graph.weights >= significance).without_isolates()


def groups_of(graph: Graph, labels: Array, min_size: int) -> list[list[str]]:
    """The words of each label that has enough."""
    large = np.flatnonzero(np.bincount(labels) >= min_size)
    return [list(compress(graph.words, labels == label)) for label in large]


def drawing(graph: Graph, groups: Sequence[Sequence[str]]) -> WordGraph:
    """The graph with each node's strongest edges. A group's first word is its hub."""
    owners = {word: number for number, group in enumerate(groups) for word in group}
    clusters = np.array([owners.get(word, -1) for word in graph.words], int)
    hubs = [graph.words.index(group[0]) for group in groups]
    strengths = graph.similarities()
    ends = np.concatenate([graph.sources, graph.targets])
    order = np.lexsort((-np.tile(strengths, 2), ends))
    ranks = np.arange(len(order)) - np.searchsorted(ends[order], ends[order])
    shown = graph.with_edges(np.unique(order[ranks < _DRAWN_DEGREE] % max(len(strengths), 1)))
    return word_graph(shown, clusters, hubs)


def word_graph(graph: Graph, clusters: Array, hubs: Sequence[int]) -> WordGraph:
    """The graph as an inventory keeps it, with weights from 0 to 1."""

    def relative(values: Array) -> list[float]:
        return list((values / values.max(initial=1e-30)).round(3).clip(0.001).tolist())

    ends = graph.sources.tolist(), graph.targets.tolist()
    return WordGraph(
        words=tuple(graph.words),
        weights=tuple(relative(graph.counts.astype(float))),
        clusters=tuple(clusters.tolist()),
        hubs=tuple(hubs),
        edges=tuple(zip(*ends, relative(graph.similarities().astype(float)), strict=True)),
    )
