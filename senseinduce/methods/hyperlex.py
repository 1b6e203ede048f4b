"""HyperLex: hubs of a co-occurrence graph, and the tree whose words vote for them.

Véronis (2004). HyperLex: lexical cartography for information retrieval. Computer Speech &
Language 18(3), 223-252.
"""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from senseinduce.corpus.contexts import DISTANCES
from senseinduce.graphs.cooccurrence import SCOPES, Bags, in_scope
from senseinduce.graphs.graph import Graph
from senseinduce.graphs.trees import average_link, cut
from senseinduce.methods.base import Job, Method
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.neighbourhood import key_words, scaled_count, word_graph
from senseinduce.models.encoders.collocations import WordEncoder
from senseinduce.models.scorers.unsupervised import Votes
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import listener, option
from senseinduce.runtime.settings import setting
from senseinduce.senses.word import WordGraph
from senseinduce.vectors.algebra import unit

_DRAWN_WORDS = 120
_ENOUGH_SENTENCES = 500
MOST_HUBS = 1000

# What both papers share, and our defaults change.
AS_PUBLISHED = {
    "sample": 10_000,
    "scope": "paragraph",
    "keyness": 0.0,
    "reach": 1.0,
    "emphasis": 0.0,
    "decay": 0.0,
    "merge": 0.0,
    "min_share": 0.0,
    "most_senses": MOST_HUBS,
    "min_words": 4,
}


@dataclass(frozen=True, kw_only=True)
class HubMethod(Method):
    """The paper's steps in order: the contexts, their graph, its hubs, the tree and the votes."""

    # `python -m benchmarks hyperlex_tuning` chooses the defaults.
    scope: str = setting(
        "auto",
        "a context; auto is the sentence, or for a rare word the paragraph",
        choices=("auto", *SCOPES),
    )
    window: int = setting(15, "words on each side, where the scope is window", 1, 40)
    nominal: bool = setting(True, "keep to nouns and adjectives, given parts of speech")
    keyness: float = setting(2.0, "a word must be this many times its usual rate here", 0, 1000)
    min_count: int = setting(0, "fewest contexts of a word; 0 scales with the sample", 0)
    min_words: int = setting(2, "a context left with fewer words is dropped", 0, 80)
    min_pair: int = setting(0, "fewest contexts of an edge; 0 scales with the sample", 0)
    max_distance: float = setting(0.8, "a longer edge is dropped", 0, 1)
    reach: float = setting(0.6, "a longer edge does not count while hubs are picked", 0, 1)
    min_frequency: float = setting(0.001, "least share of the contexts that hold a hub", 0, 1)
    emphasis: float = setting(3.0, "a vote grows with this power of its word's log keyness", 0, 5)
    decay: float = setting(0.5, "a vote falls with this power of its word's distance", 0, 3)
    merge: float = setting(0.77, "hubs whose contexts are within this distance are one sense", 0, 2)
    min_share: float = setting(0.03, "a sense with a smaller share joins its nearest", 0, 0.5)
    most_senses: int = setting(10, "most senses, where their number is not given", 1, MOST_HUBS)

    def induce(self, job: Job) -> Induced:
        bags = self.bags(job)
        graph = self.graph(bags)
        if not len(graph.weights):
            return _one_sense(job, "No two words of its contexts occur together often enough")
        close = graph.with_edges(graph.distances() <= self.reach)
        hubs = self.hubs(close, bags.present.shape[0])[:MOST_HUBS]
        if not len(hubs):
            return _one_sense(job, "No word of its contexts is a hub")
        tree = HubTree.of(graph, hubs)

        emphasis = np.log1p(bags.keyness(job.space())) ** self.emphasis
        voters = np.flatnonzero(tree.owners >= 0)
        encoder = WordEncoder.of([graph.words[word] for word in voters.tolist()])
        scorer = Votes(
            clusters=tree.owners[voters].astype(np.int16),
            votes=(tree.votes * emphasis / emphasis.mean())[voters].astype(np.float32),
            nearness=(DISTANCES ** -float(self.decay)).astype(np.float32),
        )
        groups, merges = self._senses(bags.with_words(voters), scorer, job)
        return Induced(encoder, scorer, groups, merges, structure=_drawn(graph, tree))

    def bags(self, job: Job) -> Bags:
        """Drop the rare words, then the contexts that are left with too few."""
        usual = "sentence" if len(job.contexts) >= _ENOUGH_SENTENCES else "paragraph"
        columns = in_scope(job.contexts, usual if self.scope == "auto" else self.scope, self.window)
        least = scaled_count(self.min_count, len(job.contexts), per=2000)
        bags = Bags.of(job.index, job.contexts, job.target.words, columns, least, self.nominal)
        bags = key_words(bags, job, self.keyness)
        bags = bags.with_contexts(np.flatnonzero(np.diff(bags.present.indptr) >= self.min_words))
        return bags.with_words(np.argsort(-bags.counts, kind="stable"))

    def graph(self, bags: Bags) -> Graph:
        """Join the words that occur together often enough, and drop the longest edges."""
        graph = bags.graph("hyperlex", scaled_count(self.min_pair, bags.present.shape[0], per=6000))
        return graph.with_edges(graph.distances() <= self.max_distance)

    @abstractmethod
    def hubs(self, graph: Graph, contexts: int) -> Array:
        """The hubs, the best first, of the graph of so many contexts."""

    def _senses(self, voters: Bags, scorer: Votes, job: Job) -> tuple[Array, Array]:
        """Each hub's sense, and the tree that merges hubs whose contexts hold like words."""
        ballots = np.eye(scorer.clusters.max() + 1, dtype=np.float32)[scorer.clusters]
        scores = voters.present @ (ballots * scorer.votes[:, None])  # [context, hub]
        winners = scores.argmax(axis=1)[scores.any(axis=1)]
        sizes = np.bincount(winners, minlength=scores.shape[1])
        profiles = unit((voters.present.T @ scores).T / np.sqrt(voters.counts))
        space = job.space()
        # Few contexts share few words, so their topics count as much.
        topics = unit(profiles @ space.topic_vectors(space.rows(voters.words)))
        similarities = (profiles @ profiles.T + topics @ topics.T) / 2
        merges = average_link(similarities, sizes + 1)

        def dissolve_small(groups: Array) -> Array:
            """A hub of too small a group joins the nearest hub of one that can stand."""
            stays = (np.bincount(groups, sizes) >= self.min_share * len(winners))[groups]
            if not stays.any():
                return np.zeros_like(groups)
            nearest = np.where(stays, similarities, -np.inf).argmax(axis=1)
            return np.where(stays, groups, groups[nearest])

        groups = cut(merges, job.senses, self.merge, most=self.most_senses, regroup=dissolve_small)
        return groups, merges


@dataclass(frozen=True, kw_only=True)
class HyperLex(HubMethod):
    """Senses are the hubs of the graph of the words around the target.

    Two words are 1 - max(P(a | b), P(b | a)) apart. The commonest word with enough near
    neighbours is a hub; it leaves the graph with its neighbours, and the search goes on.
    The minimum spanning tree then hangs every word under one hub, for which it votes with
    1 / (1 + its distance from it).
    """

    name = "hyperlex"
    paper = AS_PUBLISHED | {
        "min_pair": 5,
        "min_count": 10,
        "max_distance": 0.9,
        "hub_degree": 6,
        "hub_distance": 0.8,
        "min_frequency": 0.001,
    }

    hub_degree: int = setting(1, "fewest neighbours of a hub", 1, 1000)
    hub_distance: float = setting(0.85, "its commonest neighbours' mean distance is less", 0, 1)

    def hubs(self, graph: Graph, contexts: int) -> Array:
        by_frequency = np.argsort(-graph.counts, kind="stable")
        candidates = by_frequency[graph.counts[by_frequency] >= self.min_frequency * contexts]
        return pick_hubs(graph, candidates, self.hub_degree, self.hub_distance)


def pick_hubs(
    graph: Graph, candidates: Array, degree: int = 0, mean_distance: float = 1, block: bool = True
) -> Array:
    """Go through the candidates, taking each hub and its neighbours out of the graph.

    A hub has `degree` neighbours left, and the first so many are on average nearer than
    `mean_distance`. Without `block`, a hub's neighbours stay.
    """
    graph.distances()  # refuses a graph of similarities
    matrix = graph.to_scipy()
    bounds = matrix.indptr.tolist()
    remains = np.ones(len(graph.words), bool)
    hubs = []
    for node in candidates[np.diff(matrix.indptr)[candidates] >= max(degree, 1)].tolist():
        if not remains[node]:
            continue
        edges = slice(bounds[node], bounds[node + 1])
        nearest = matrix.data[edges][remains[matrix.indices[edges]]][:degree].tolist()
        if degree and (len(nearest) < degree or sum(nearest) / degree >= mean_distance):
            continue
        hubs.append(node)
        remains[node] = False
        remains[matrix.indices[edges]] &= not block
    return np.array(hubs, np.int64)


@dataclass(frozen=True)
class HubTree:
    """The minimum spanning tree of a graph whose hubs are joined to the target at distance 0."""

    hubs: Array
    parents: Array  # [node] -1 for a hub, and for a node that reaches none
    owners: Array  # [node] an index into `hubs`, or -1
    depths: Array  # [node] its distance from its hub along the tree

    @classmethod
    def of(cls, graph: Graph, hubs: Array) -> HubTree:
        """Of equal edges the earlier is taken."""
        target = len(graph.words)
        # SciPy reads a distance of 0 as no edge. Ranks give the same tree, and settle ties.
        rising = np.argsort(graph.distances(), kind="stable")
        rows = np.concatenate([hubs, graph.sources[rising]]).astype(np.int32)
        columns = np.concatenate([np.full(len(hubs), target), graph.targets[rising]])
        ranks = np.arange(1.0, len(rows) + 1)
        ranked = csr_array((ranks, (rows, columns.astype(np.int32))), shape=(target + 1,) * 2)
        tree = minimum_spanning_tree(ranked, overwrite=True)
        outward, parents = breadth_first_order(tree, target, directed=False)

        edges = tree.tocoo()
        children = np.where(parents[edges.row] == edges.col, edges.row, edges.col)
        lengths = np.concatenate([np.zeros(len(hubs)), graph.distances()[rising]])
        steps = np.zeros(target + 1)
        steps[children] = lengths[edges.data.astype(int) - 1]
        owners = np.full(target, -1)
        owners[hubs] = np.arange(len(hubs))
        owner, depth, parent = owners.tolist(), steps.tolist(), parents.tolist()
        for node in outward[1 + len(hubs) :].tolist():
            owner[node] = owner[parent[node]]
            depth[node] += depth[parent[node]]
        parents = np.where((parents < 0) | (parents == target), -1, parents)
        return cls(hubs, parents[:-1], np.array(owner), np.array(depth[:-1]))

    @property
    def votes(self) -> Array:
        """[node] what it gives its hub: 1 / (1 + its distance from it)."""
        return np.asarray((self.owners >= 0) / (1 + self.depths))


def _one_sense(job: Job, reason: str) -> Induced:
    """Every word of the contexts votes for the only sense."""
    words = job.contexts.words
    votes = np.ones(len(words), np.float32)
    scorer = Votes(np.zeros(len(words), np.int16), votes, np.ones(len(DISTANCES), np.float32))
    see = f"see {option('help')}" if listener.get().flags else option("settings")
    advice = f"More text, or lower thresholds ({see}), may find more."
    note = f"{reason}, so all its usages make one sense. {advice}"
    return Induced(WordEncoder.of(words), scorer, np.zeros(1, int), notes=(note,))


def _drawn(graph: Graph, tree: HubTree) -> WordGraph:
    """The tree's hubs and commonest words, with the words that join those to their hubs."""
    reached = np.flatnonzero(tree.owners >= 0)
    nodes = np.union1d(tree.hubs, reached[:_DRAWN_WORDS])
    while len(missing := np.setdiff1d(tree.parents[nodes], [-1, *nodes])):
        nodes = np.union1d(nodes, missing)
    children = nodes[tree.parents[nodes] >= 0]
    parents = tree.parents[children]
    closeness = 1 - (tree.depths[children] - tree.depths[parents])
    branches = Graph(graph.words, graph.counts, parents, children, closeness, "1 - hyperlex")
    hubs = np.searchsorted(nodes, tree.hubs).tolist()
    return word_graph(branches.with_nodes(nodes), tree.owners[nodes], hubs)
