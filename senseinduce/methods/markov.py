"""Markov clustering of the coordination graph.

Dorow and Widdows (2003). Discovering corpus-specific word senses. EACL, 79-82.
"""

from dataclasses import dataclass

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.graphs.clustering import markov_clusters
from senseinduce.graphs.cooccurrence import is_mostly
from senseinduce.graphs.coordination import Lists
from senseinduce.graphs.graph import Graph
from senseinduce.methods.base import Job
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.neighbourhood import drawing, groups_of, neighbourhood
from senseinduce.methods.shared.word_groups import AS_FOUND, GroupMethod
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting

_NEIGHBOURHOOD = 150
_SOURCES = {
    "arcs": "Lists were read from the corpus's arcs.",
    "patterns": "With no parse, lists were found by patterns such as 'a, b and c'.",
    "contexts": "It is in too few lists, so the words of its own sentences stood in for them.",
}


@dataclass(frozen=True, kw_only=True)
class Markov(GroupMethod):
    """Words that are listed with the target fall into one cluster for each of its senses.

    Markov clustering splits the target's local graph. The cluster most strongly tied to the
    target is a sense; it is removed with the words that go with it, so that a weaker sense
    can fill the next local graph.
    """

    name = "markov"
    paper = AS_FOUND | {
        "first": 20,
        "second": 10,
        "inflation": 2.0,
        "expansion": 2,
        "weight": "count",
        "rounds": 2,
        "fewest_partners": 0,
    }

    first: int = setting(20, "the target's neighbours in a local graph", 2, 200)
    second: int = setting(10, "neighbours of each of those", 0, 50)
    weight: str = setting(
        "log-likelihood",
        "the weight of an edge",
        choices=("count", "dice", "pmi", "log-likelihood"),
    )
    inflation: float = setting(2.0, "higher gives smaller clusters", 1.1, 30)
    expansion: int = setting(2, "steps of the walk between inflations", 2, 10)
    rounds: int = setting(12, "most clusters to take, one from each local graph", 1, 100)
    min_pair: int = setting(1, "fewest lists that join a neighbour to the target", 1)
    overlap: float = setting(
        0.2, "a word with this share of its ties in a cluster goes with it", 0, 1
    )
    fewest_partners: int = setting(15, "a word listed with fewer uses co-occurrence instead", 0)

    def prepare(self, background: Index) -> None:
        super().prepare(background)
        Lists.of(background)

    def induce(self, job: Job) -> Induced:
        lists = Lists.of(job.background)
        target = lists.node(job.background, job.target)
        partners = 0 if target is None else len(lists.neighbours(target, self.weight, 1)[0])
        if partners < self.fewest_partners:
            graph = neighbourhood(job, _NEIGHBOURHOOD, 0)
            groups = groups_of(graph, markov_clusters(graph, self.inflation, self.expansion), 2)
            return self.senses_of(job, groups, drawing(graph, groups), [_SOURCES["contexts"]])
        found = [] if target is None else self.clusters(job, lists, target)
        graph = lists.graph(job.background, np.concatenate([lists.ids[:0], *found]), self.weight, 1)
        words = job.background.vocabulary.words
        groups = [[words[word] for word in lists.ids[cluster].tolist()] for cluster in found]
        return self.senses_of(job, groups, drawing(graph, groups), [_SOURCES[lists.source]])

    def clusters(self, job: Job, lists: Lists, target: int) -> list[Array]:
        """Take the strongest cluster of the local graph, remove it, and start again."""
        ties = np.zeros(len(lists.ids))
        partners, weights = lists.neighbours(target, self.weight, self.min_pair)
        ties[partners] = weights
        is_free = is_mostly(job.background, lists.ids, job.target.pos)
        is_free[target] = False
        found: list[Array] = []
        while len(found) < max(self.rounds, job.senses or 0) and is_free[partners].any():
            nearest = partners[is_free[partners]][: self.first]
            nodes, graph = self.local_graph(job.background, lists, nearest, is_free)
            if not ties[nodes].any():
                break
            labels = markov_clusters(graph, self.inflation, self.expansion)
            members = nodes[labels == np.bincount(labels, ties[nodes]).argmax()]
            found.append(members[np.argsort(-ties[members], kind="stable")])
            is_free[members] = False
            is_free &= lists.pairs[members].sum(axis=0) <= self.overlap * lists.totals
        return found

    def local_graph(
        self, index: Index, lists: Lists, nearest: Array, is_free: Array
    ) -> tuple[Array, Graph]:
        """The target's nearest words and theirs, less the target and the words that dangle."""
        further = (lists.neighbours(node, self.weight, 1)[0] for node in nearest.tolist())
        nodes = np.unique(
            np.concatenate(
                [nearest, *(around[is_free[around]][: self.second] for around in further)]
            )
        )
        graph = lists.graph(index, nodes, self.weight, 1)
        to_target = np.isin(nodes, nearest)
        while True:
            ends = np.concatenate([graph.sources, graph.targets])
            stays = np.flatnonzero(np.bincount(ends, minlength=len(nodes)) + to_target > 1)
            if len(stays) == len(nodes):
                return nodes, graph
            nodes, graph, to_target = nodes[stays], graph.with_nodes(stays), to_target[stays]
