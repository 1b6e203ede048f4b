"""The kinds of graph that a user can ask for by name, each with its settings."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from senseinduce.corpus.contexts import REACH, sample
from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.graphs.association import MEASURES
from senseinduce.graphs.cooccurrence import (
    SCOPES,
    Bags,
    commonest_content_words,
    corpus_graph,
    in_scope,
)
from senseinduce.graphs.coordination import Lists
from senseinduce.graphs.dependency import dependency_graph
from senseinduce.graphs.graph import Graph
from senseinduce.graphs.thesaurus import MOST_NEIGHBOURS, thesaurus_graph
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import note
from senseinduce.runtime.settings import Registry, Settings, setting

KINDS: Registry[GraphKind] = Registry(
    "kind",
    "senseinduce.graphs",
    {
        "cooccurrence": "kinds:CooccurrenceGraph",
        "coordination": "kinds:CoordinationGraph",
        "dependency": "kinds:DependencyGraph",
        "thesaurus": "kinds:ThesaurusGraph",
    },
)
_MOST_CONTEXTS = 200_000


class GraphKind(Settings, ABC):
    # What it does in a corpus with no parse, if it would use one.
    without_a_parse: ClassVar[str] = "neighbouring words stand in for arcs"

    @abstractmethod
    def build(self, index: Index, word: str | None) -> Graph:
        """The graph around a word of the corpus, or of the whole corpus."""


@dataclass(frozen=True, kw_only=True)
class _Counted(GraphKind):
    min_count: int = setting(1, "the fewest times that a pair is seen", 1)
    size: int = setting(1000, "the most words", 2, 100_000)


@dataclass(frozen=True, kw_only=True)
class CooccurrenceGraph(_Counted):
    name, without_a_parse = "cooccurrence", ""
    scope: str | None = setting(None, "where words co-occur", choices=SCOPES)
    window: int | None = setting(None, "words on each side", 1, REACH)
    weight: str = setting("dice", "the measure of a pair", choices=tuple(MEASURES))
    min_count: int = setting(2, "the fewest times that a pair is seen", 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window and self.scope not in (None, "window"):
            raise SettingError(
                f"A window of {self.window} contradicts the scope {self.scope}. Leave one out."
            )

    def build(self, index: Index, word: str | None) -> Graph:
        scope = self.scope or ("window" if self.window else "sentence")
        window, fewest = self.window or 5, self.min_count
        if word is None:
            ids = commonest_content_words(index, self.size, fewest)
            return corpus_graph(index, ids, scope, window, self.weight, fewest).without_isolates()
        target = resolve(index, word)
        contexts, distinct = sample(index, find(index, target)[0], _MOST_CONTEXTS, seed=0)
        if distinct > len(contexts):
            note(f"Counted in a sample of {len(contexts):,} of its {distinct:,} contexts.")
        bags = Bags.of(index, contexts, target.words, in_scope(contexts, scope, window), fewest)
        commonest = bags.with_words(np.arange(min(self.size, len(bags.words))))
        return commonest.graph(self.weight, fewest).without_isolates()


@dataclass(frozen=True, kw_only=True)
class CoordinationGraph(_Counted):
    name, without_a_parse = "coordination", "lists are found by patterns such as 'a, b and c'"
    weight: str = setting("count", "the measure of a pair", choices=tuple(MEASURES))

    def build(self, index: Index, word: str | None) -> Graph:
        lists, fewest = Lists.of(index), self.min_count
        if word is None:
            nodes = np.argsort(-lists.totals, kind="stable")
        elif (node := lists.node(index, resolve(index, word))) is None:
            nodes = np.zeros(0, int)
        else:
            nodes = np.append(node, lists.neighbours(node, "count", fewest)[0])
        return lists.graph(index, nodes[: self.size], self.weight, fewest).without_isolates()


class DependencyGraph(_Counted):
    name = "dependency"

    def build(self, index: Index, word: str | None) -> Graph:
        return dependency_graph(index, word, min_count=self.min_count, size=self.size)


@dataclass(frozen=True, kw_only=True)
class ThesaurusGraph(GraphKind):
    name = "thesaurus"
    neighbours: int = setting(10, "the nearest words of each word", 1, MOST_NEIGHBOURS)
    weight: str = setting("cosine", "the similarity of two words", choices=("cosine", "lin"))

    def build(self, index: Index, word: str | None) -> Graph:
        return thesaurus_graph(index, word, neighbours=self.neighbours, measure=self.weight)
