"""Context-group discrimination.

Schütze (1998). Automatic word sense discrimination. Computational Linguistics 24(1), 97-123.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.special import logsumexp

from senseinduce.corpus.contexts import REACH
from senseinduce.graphs.trees import agglomerate, average_link, cut
from senseinduce.methods.base import Job, UsageMethod
from senseinduce.methods.shared.describe import Induced
from senseinduce.models.encoders import DENSE
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting
from senseinduce.vectors.algebra import unit

_USAGES_PER_CLUSTER = 8
_USAGES_PER_DIRECTION = 6
_LEAST_VARIANCE = 1e-3
_SETTLED = 1e-3  # a gain in mean log-likelihood too small to go on for
_HARD_CONCENTRATION = 30.0


@dataclass(frozen=True)
class Mixture:
    """Spherical Gaussians that share one variance."""

    means: Array  # [cluster, direction]
    sizes: Array
    variance: float

    @classmethod
    def of(cls, points: Array, shares: Array) -> Mixture:
        """The M step: the likeliest mixture, given each point's share in each cluster."""
        shares = shares[:, shares.sum(axis=0) > 1e-6]
        sizes = shares.sum(axis=0)
        means = shares.T @ points / sizes[:, None]
        scatter = np.square(points).sum() - sizes @ np.square(means).sum(axis=1)
        return cls(means, sizes, max(scatter / max(points.size, 1), _LEAST_VARIANCE))

    def expect(self, points: Array) -> tuple[Array, float]:
        """The E step: each point's share in each cluster, and the mean log-likelihood."""
        weights, biases = self.linear()
        joint = points @ weights.T + biases
        evidence = logsumexp(joint, axis=1)
        shared = np.square(points).sum(axis=1) / self.variance
        shared += points.shape[1] * np.log(2 * np.pi * self.variance)
        return np.exp(joint - evidence[:, None]), float(np.mean(evidence - shared / 2))

    def linear(self) -> tuple[Array, Array]:
        """The weights and biases whose softmax is the posterior."""
        priors = np.log(self.sizes / self.sizes.sum())
        lengths = np.square(self.means).sum(axis=1)
        return self.means / self.variance, priors - lengths / (2 * self.variance)


@dataclass(frozen=True, kw_only=True)
class ContextGroups(UsageMethod):
    """Cluster second-order context vectors by EM, seeded by agglomerative clustering.

    A context's vector sums its words' vectors, which an SVD has reduced. Agglomerating a small
    sample gives the first centres (Buckshot), and EM refines them as a Gaussian mixture in the
    contexts' leading directions. Clusters whose centres are close make one sense.
    """

    name = "context"
    paper: ClassVar = {
        "sample": 2000,
        "window": 25,
        "decay": 0.0,
        "dimensions": 100,
        "seeds": 50,
        "seeding": "average",
        "clusters": 10,
        "iterations": 5,
        "hard": True,
        "merge": 0.0,
    }

    encoder: str = setting("second-order", "what makes a usage a vector", choices=tuple(DENSE))
    window: int = setting(40, "words on each side that make a context", 1, REACH)
    decay: float = setting(0.5, "a word weighs its distance to the minus this power", 0, 3)
    dimensions: int = setting(300, "most dimensions of a word's vector", 2, 300)
    directions: int = setting(80, "leading directions of the contexts, for the mixture", 1, 300)
    seeds: int = setting(300, "contexts that are clustered to seed EM", 2, 5000)
    seeding: str = setting("ward", "the linkage that clusters them", choices=("ward", "average"))
    clusters: int = setting(10, "clusters to fit", 1, 200)
    iterations: int = setting(30, "most steps of EM", 0, 1000)
    hard: bool = setting(False, "give each context wholly to its nearest centre, by cosine")
    merge: float = setting(0.55, "clusters closer than this cosine distance are one sense", 0, 2)

    def induce(self, job: Job) -> Induced:
        encoder = self.fit_encoder(job, job.contexts)
        encoded = encoder.encode(job.contexts, job.space)
        vectors = encoded.features[encoded.has_evidence | ~encoded.has_evidence.any()]

        clusters = max(min(self.clusters, len(vectors) // _USAGES_PER_CLUSTER), 1)
        if job.senses:
            clusters = max(clusters, job.senses) if self.merge else job.senses
        seeded = buckshot(vectors, max(self.seeds, clusters), clusters, self.seeding)
        scorer = (self._k_means if self.hard else self._mixture)(vectors, seeded)

        shares = scorer.score(vectors)
        centres = unit(shares.T @ vectors)
        merges = average_link(centres @ centres.T, shares.sum(axis=0) + 1e-6)
        encoder, weights = encoder.projected(scorer.weights.astype(np.float32), job.contexts)
        scorer = replace(scorer, weights=weights.astype(np.float16))
        return Induced(encoder, scorer, cut(merges, job.senses, self.merge), merges)

    def _mixture(self, vectors: Array, shares: Array) -> Softmax:
        origin = vectors.mean(axis=0)
        most = min(self.directions, max(len(vectors) // _USAGES_PER_DIRECTION, shares.shape[1]))
        basis = leading_directions(vectors - origin, most)
        points = ((vectors - origin) @ basis).astype(np.float64)
        mixture, before = Mixture.of(points, shares), -np.inf
        for _ in range(self.iterations):
            shares, likelihood = mixture.expect(points)
            mixture = Mixture.of(points, shares)
            if likelihood - before < _SETTLED:
                break
            before = likelihood
        weights, biases = mixture.linear()
        weights = (weights @ basis.T).astype(np.float16)
        return Softmax(weights, (biases - weights @ origin).astype(np.float32))

    def _k_means(self, vectors: Array, shares: Array) -> Softmax:
        centres = unit(shares.T @ vectors)
        for _ in range(self.iterations):
            centres = unit(_to_nearest(vectors, centres).T @ vectors)
        return Softmax.around(centres, np.ones(len(centres)), _HARD_CONCENTRATION)


def buckshot(vectors: Array, seeds: int, clusters: int, seeding: str) -> Array:
    """[context, cluster] 1 for the nearest of the clusters that agglomeration finds in a sample."""
    sample = vectors[:seeds]  # the contexts are in random order
    distances = (1 - sample @ sample.T).clip(0)
    tree = agglomerate(np.sqrt(distances) if seeding == "ward" else distances, seeding)
    groups = cut(tree, clusters)
    members = np.eye(groups.max() + 1, dtype=np.float32)[:, groups]
    return _to_nearest(vectors, unit(members @ sample))


def leading_directions(centred: Array, most: int) -> Array:
    """[dimension, direction] the leading right singular vectors."""
    return np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :most]


def _to_nearest(vectors: Array, centres: Array) -> Array:
    """[context, cluster] 1 for the nearest centre. A centre that is nearest to none is dropped."""
    used, nearest = np.unique((vectors @ centres.T).argmax(axis=1), return_inverse=True)
    return np.eye(len(used), dtype=np.float32)[nearest]
