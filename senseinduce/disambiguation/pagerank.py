"""Personalised PageRank on WordNet's graph, word by word.

Eneko Agirre and Aitor Soroa (2009). Personalizing PageRank for word sense disambiguation. EACL.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.disambiguation.base import Ballot, Weigh, Weights, WsdMethod, window_of
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.wordnet.glosses import Glosses, SynsetBags, matrix_of, related
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network, bounds_of
from senseinduce.wordnet.text import LexicalText
lazy from senseinduce.corpus.index import Index

DAMPING = 0.85
TOLERANCE = 2e-5  # a synset passes on its rank once it holds this much for each of its links
SURE = 0.5  # a definition's word is linked to a sense that has this share of its tags


@dataclass(frozen=True, kw_only=True)
class PersonalisedPageRank(WsdMethod):
    """A walk starts from the senses of the context's words; the sense that it visits most wins.

    The graph has WordNet's pointers, and links from each synset to the words of its definition.
    As in UKB, tag counts weigh both the starting senses and the target's. The target starts no
    walk, as its senses would reinforce each other. PageRank is linear in where it starts, so each
    distinct word's walk is taken once. The window crosses sentences.
    """

    name = "pagerank"
    window: int = window_of(61)

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        return partial(self._weigh, SynsetBags.of(network, "graph", lambda: _graph(network)))

    def _weigh(self, graph: SynsetBags, text: LexicalText) -> Weights:
        ballot = Ballot(text, *text.neighbours(self.window, across_sentences=True))
        priors = text.shares(text.smoothed_counts)
        _, firsts, walks = np.unique(
            text.words.entries[ballot.voters], return_index=True, return_inverse=True
        )
        owners, starts = text.candidates(ballot.voters[firsts])
        order = np.argsort(walks, kind="stable")
        ranks = np.empty(len(order))
        ranks[order] = personalised(
            (graph.bounds, graph.terms),
            (bounds_of(owners, len(firsts)), text.synsets[starts], priors[starts]),
            (bounds_of(walks, len(firsts)), ballot.synsets[order]),
            TOLERANCE,
        )
        return ballot.count(ranks * priors[ballot.candidates])


def _graph(network: Network) -> csr_array:
    glosses, lexicon = Glosses.of(network), Lexicon.of(network)
    counts = lexicon.counts + 0.5
    is_sure = counts > SURE * np.bincount(lexicon.name_of, counts)[lexicon.name_of]
    kept = is_sure[glosses.likeliest] & ~glosses.is_example
    links = related(network)
    mentions = matrix_of(
        glosses.synsets[kept], lexicon.synsets[glosses.likeliest[kept]], links.shape
    )
    return links + mentions + mentions.T


@kernel
def personalised(
    graph: tuple[Array, Array],
    sources: tuple[Array, Array, Array],
    wanted: tuple[Array, Array],
    tolerance: float,
) -> Array:
    """The rank of each walk's wanted nodes, by pushing (Andersen, Chung and Lang 2006).

    Each argument starts with the bounds of its runs: a node's neighbours; a walk's starting nodes,
    with their weights; and its wanted nodes. Only the part of the graph near the start is read.
    """
    links, neighbours = graph
    size = len(links) - 1
    limits = (tolerance * np.maximum(links[1:] - links[:-1], 1)).astype(np.float32)
    passed, held = np.zeros(size, np.float32), np.zeros(size, np.float32)
    queue = np.empty(2 * size, np.int32)  # a ring
    ranks = np.zeros(len(wanted[1]))
    for walk in range(len(wanted[0]) - 1):
        passed[:], held[:] = 0, 0
        head = tail = 0
        for source in range(sources[0][walk], sources[0][walk + 1]):
            held[sources[1][source]] += sources[2][source]
            queue[tail] = sources[1][source]
            tail += 1
        while head < tail:
            node = queue[head % len(queue)]
            head += 1
            share = np.float32(DAMPING * held[node] / max(links[node + 1] - links[node], 1))
            passed[node] += held[node]
            held[node] = 0
            for other in neighbours[links[node] : links[node + 1]]:
                before = held[other]
                held[other] = before + share
                if before < limits[other] <= held[other]:
                    queue[tail % len(queue)] = other
                    tail += 1
        for i in range(wanted[0][walk], wanted[0][walk + 1]):
            node = wanted[1][i]
            ranks[i] = (1 - DAMPING) * (passed[node] + held[node])
    return ranks
