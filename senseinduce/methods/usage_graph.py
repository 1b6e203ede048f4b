"""Communities in the graph of a word's usages.

Traag, Waltman and van Eck (2019). From Louvain to Leiden: guaranteeing well-connected communities.
Scientific Reports 9, 5233.
"""

from dataclasses import dataclass, replace

import numpy as np

from senseinduce.corpus.contexts import Contexts, downsample
from senseinduce.graphs.clustering import leiden, nearest_neighbours
from senseinduce.methods.base import Job, UsageMethod
from senseinduce.methods.shared.background import with_own_senses
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.merging import Clusters, Rule
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.association import is_shuffled

RULE = Rule(
    centres=0.396,
    typical=0.286,
    discourse=0.286,
    tightness=0.409,
    looseness=-0.291,
    minority=0.386,
    sliver=0.385,
    handful=1.492,
    few_sources=0.331,
    few_usages=0.027,
    height=0.403,
    margin=-0.005,
)
TABLE_RULE = Rule(
    tightness=0.63,
    looseness=-0.28,
    minority=0.25,
    sliver=0.3,
    handful=1.5,
    few_sources=0.333,
    few_usages=0.286,
    height=0.388,
    margin=0.02,
    descent=-0.019,
)
_LIFTS = {"coarse": 0.12, "normal": 0, "fine": -0.15}  # of the cut
_KEY_WEIGHT = 1 / 3
_CENTRING = 0.75


@dataclass(frozen=True, kw_only=True)
class UsageGraph(UsageMethod):
    """Join each usage to its nearest others, find small pure communities, and merge them.

    Usages are vectors in the corpus's word space. Leiden (Traag, Waltman and van Eck 2019) finds
    more communities than there are senses. Two groups are then merged unless the word's own
    data shows them to be distinct: see `Rule`. New text is tagged by the communities, so a
    sense may have several centres.
    """

    name = "usage-graph"

    granularity: str = setting(
        "normal", "where the tree is cut: coarse, normal or fine", choices=tuple(_LIFTS)
    )
    neighbours: int = setting(10, "nearest usages that each is joined to", 1, 200)
    resolution: float = setting(2.2, "higher gives smaller communities", 0.01, 10)
    discourse: float = setting(
        RULE.discourse, "how far sharing documents makes two groups one sense", 0, 2
    )
    caution: float = setting(1.0, "how much more distinct a small group must be", 0, 5)
    role_weight: float = setting(0.5, "weight of adjacent words, against 1 for the topic", 0, 5)
    floor: float = setting(0.5, "weight of a context word that is not key to the target", 0.01, 10)
    concentration: float = setting(15.0, "how sharply the tagger prefers near communities", 1, 200)

    def induce(self, job: Job) -> Induced:
        found = self._induce(job)
        if job.background is job.index or job.is_table or job.senses or not self.uses_background:
            return found
        return with_own_senses(found, self._induce(replace(job, background=job.index)), job)

    def _induce(self, job: Job) -> Induced:
        contexts = downsample(job.contexts)
        encoder = self.fit_encoder(job, contexts)
        vectors = encoder.encode(contexts, job.space).features
        communities = self._communities(vectors, job)
        members = np.eye(communities.max() + 1, dtype=np.float32)[:, communities]
        sums, sizes = members @ vectors, members.sum(axis=1)

        key_vectors = encoder.key_vectors(contexts, job.space)
        keys = sums if key_vectors is None else members @ key_vectors
        is_own_space = encoder.uses_space and job.background is job.index
        centring = _CENTRING * _sharing(contexts) if is_own_space else 0
        similarities = (1 - _KEY_WEIGHT) * _cosines(sums, sizes, centring)
        similarities += _KEY_WEIGHT * _cosines(keys, sizes, centring)

        clusters = Clusters.of(communities, contexts.sources, sums, similarities)
        rule = (TABLE_RULE if job.is_table else RULE).with_caution(self.caution)
        rule = rule._replace(
            discourse=self.discourse, height=rule.height + _LIFTS[self.granularity]
        )
        if encoder.uses_space and is_shuffled(job.index):
            rule = rule._replace(height=np.inf)
        groups, merges = rule.senses(clusters, job.senses)
        encoder, sums = encoder.projected(sums, contexts)
        scorer = Softmax.around(unit(sums), sizes, self.concentration)
        return Induced(encoder, scorer, groups, merges, clusters=clusters)

    def _communities(self, vectors: Array, job: Job) -> Array:
        """Leiden's communities: at least as many as the senses asked for, where that can be."""
        graph = nearest_neighbours(vectors, min(self.neighbours, max(len(vectors) // 6, 3)))
        wanted = min(job.senses or 1, len(vectors))
        for doubling in range(12):
            communities = leiden(graph, self.resolution * 2**doubling, job.seed)
            if communities.max() + 1 >= wanted:
                break
        return communities


def _sharing(contexts: Contexts) -> float:
    """How far the context words owe their vectors to these very contexts.

    A small corpus meets many of them nowhere else, and then they look alike for that reason alone.
    """
    vocabulary = contexts.index.vocabulary
    counts = np.bincount(contexts.tokens.ravel() + 1, minlength=len(contexts.ids) + 1)[1:]
    totals = vocabulary.word_counts[contexts.ids]
    weights = counts * (~vocabulary.is_stop[contexts.ids] & (totals > 1))
    return float(np.minimum(counts / totals, 1) @ weights / max(int(weights.sum()), 1))


def _cosines(sums: Array, sizes: Array, centring: float) -> Array:
    """Between the communities' means, less that part of the mean of all usages."""
    centres = unit(sums / sizes[:, None] - centring * sums.sum(axis=0) / sizes.sum())
    return centres @ centres.T
