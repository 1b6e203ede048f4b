"""Communities in the graph of a word's usages.

Traag, Waltman and van Eck (2019). From Louvain to Leiden: guaranteeing well-connected communities.
Scientific Reports 9, 5233.
Gale, Church and Yarowsky (1992). One sense per discourse. Speech and Natural Language Workshop.
"""

from dataclasses import dataclass, replace

import numpy as np

from senseinduce.corpus.contexts import Contexts, downsample
from senseinduce.graphs.clustering import leiden, nearest_neighbours
from senseinduce.graphs.trees import average_link, cut
from senseinduce.methods.base import Job, UsageMethod
from senseinduce.methods.shared.background import with_own_senses
from senseinduce.methods.shared.describe import Induced
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting
from senseinduce.vectors.algebra import unit

_HEIGHTS = {"coarse": 0.52, "normal": 0.40, "fine": 0.25}
_KEY_WEIGHT = 1 / 3
_CENTRING = 0.75


@dataclass(frozen=True, kw_only=True)
class UsageGraph(UsageMethod):
    """Join each usage to its nearest others, find small pure communities, and merge them.

    Usages are vectors in the corpus's word space. Leiden (Traag, Waltman and van Eck 2019) finds
    more communities than there are senses. Two groups are then merged unless the word's own
    data shows them to be distinct: see `MergePrior`. New text is tagged by the communities, so a
    sense may have several centres.
    """

    name = "usage-graph"

    granularity: str = setting(
        "normal", "where the tree is cut: coarse, normal or fine", choices=tuple(_HEIGHTS)
    )
    neighbours: int = setting(10, "nearest usages that each is joined to", 1, 200)
    resolution: float = setting(2.2, "higher gives smaller communities", 0.01, 10)
    discourse: float = setting(0.26, "how far sharing documents makes two groups one sense", 0, 2)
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

        prior = MergePrior(communities, contexts.sources, sums, self.discourse, self.caution)
        merges = average_link(similarities, sizes, prior)
        groups = cut(merges, job.senses, _HEIGHTS[self.granularity])
        encoder, sums = encoder.projected(sums, contexts)
        scorer = Softmax.around(unit(sums), sizes, self.concentration)
        return Induced(encoder, scorer, groups, merges)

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


class MergePrior:
    """A bonus to the similarity of each pair of groups, given the communities that each holds.

    - A text keeps to one sense of a word (Gale, Church and Yarowsky 1992), so groups that share
      documents are one sense.
    - A group proves little if it comes from few documents, is a small share of the usages, or is
      one of few usages in all.
    - A tight group, such as one set phrase, lies far from every other, even within its own sense.
      A loose one lies near them all. That matters less as the two come to hold half each.

    The weights are fitted to all the tuning sets together.
    """

    def __init__(
        self, communities: Array, sources: Array, sums: Array, discourse: float, caution: float
    ) -> None:
        """`sums` holds the sum of each community's unit vectors."""
        self._discourse, self._caution = discourse, caution
        self._sizes = sizes = np.bincount(communities)
        _, sources = np.unique(sources, return_inverse=True)
        self._occurs = np.zeros((len(sizes), sources.max() + 1), np.float32)
        self._occurs[communities, sources] = 1
        mean_cosines = ((sums**2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
        self._cohesions = np.sqrt(np.maximum(mean_cosines, 0))

    def __call__(self, members: Array) -> Array:
        held = np.minimum(members @ self._occurs, 1)  # [group, source]
        shared = held @ held.T
        sizes, usages = members @ self._sizes, self._sizes.sum()
        fewest = np.minimum.outer(shared.diagonal(), shared.diagonal())
        least = np.minimum.outer(sizes, sizes) / usages
        smallness = 0.33 / np.sqrt(fewest) - 0.05 * np.log(least) + 2.5 / usages
        smallness += ((0.004 + 1 / usages) / least) ** 2  # a handful of usages is next to nothing
        cohesions = members @ (self._cohesions * self._sizes) / sizes
        tightness = 0.63 * (np.maximum.outer(cohesions, cohesions) - 0.65)
        tightness += 0.28 * (np.minimum.outer(cohesions, cohesions) - 0.55)
        tightness *= 1 - 2 * least
        return np.asarray(
            self._discourse * np.sqrt(shared / fewest) + self._caution * smallness + tightness
        )
