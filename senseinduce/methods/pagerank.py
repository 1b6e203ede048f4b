"""HyperLex with hubs that PageRank picks.

Agirre, Martínez, López de Lacalle and Soroa (2006). Two graph-based algorithms for state-of-the-art
WSD. EMNLP. ACL Anthology W06-1669.
"""

from dataclasses import dataclass, replace

import numpy as np

from senseinduce.graphs.graph import Graph
from senseinduce.methods.hyperlex import AS_PUBLISHED, MOST_HUBS, HubMethod, pick_hubs
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting

_TOLERANCE = 1e-10
_ITERATIONS = 2000


@dataclass(frozen=True, kw_only=True)
class PageRank(HubMethod):
    """HyperLex, with the words of highest weighted PageRank as its hubs.

    The paper's only weight is the distance, along which most rank would take the weakest edges,
    and it does not say whether a hub bars its neighbours. Both are settings.
    """

    name = "pagerank"
    paper = AS_PUBLISHED | {
        "min_pair": 2,
        "min_count": 3,
        "max_distance": 0.5,
        "min_frequency": 0.0016,
        "damping": 0.85,
        "most_hubs": MOST_HUBS,
    }

    min_frequency: float = setting(0.0, "stop at a word in a smaller share of the contexts", 0, 1)
    damping: float = setting(0.85, "the share of its rank that a word passes on", 0, 0.99)
    flow: str = setting(
        "similarity", "the weight that rank follows", choices=("similarity", "distance")
    )
    block: bool = setting(True, "a hub's neighbours cannot be hubs")
    most_hubs: int = setting(55, "most hubs to take", 1, MOST_HUBS)

    def hubs(self, graph: Graph, contexts: int) -> Array:
        weighted = replace(graph, is_distance=False) if self.flow == "distance" else graph
        ranks = pagerank(weighted.as_similarities(), self.damping)
        by_rank = np.argsort(-ranks.round(7), kind="stable")
        is_frequent = graph.counts[by_rank] >= self.min_frequency * contexts
        candidates = by_rank[np.logical_and.accumulate(is_frequent)]
        return pick_hubs(graph, candidates, block=self.block)[: self.most_hubs]


def pagerank(graph: Graph, damping: float) -> Array:
    """P(i) = (1 - d) + d * the sum, over neighbours j, of P(j) * w(j, i) / j's total weight."""
    graph.similarities()  # refuses a graph of distances
    matrix = graph.to_scipy()
    strengths = matrix.sum(axis=1)
    shares = damping / np.where(strengths > 0, strengths, 1)
    ranks = np.ones(len(strengths))
    for _ in range(_ITERATIONS):
        last, ranks = ranks, 1 - damping + matrix @ (ranks * shares)
        if np.abs(ranks - last).max(initial=0) < _TOLERANCE:
            break
    return ranks
