"""Clustering By Committee.

Pantel and Lin (2002). Discovering word senses from text. KDD, 613-619.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from senseinduce.corpus.index import Index
from senseinduce.graphs.dependency import Triples
from senseinduce.graphs.thesaurus import Thesaurus, Vectors, WordFeatures, is_attested
from senseinduce.methods.base import Job
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.word_groups import AS_FOUND, GroupMethod
from senseinduce.runtime.arrays import Array, Arrays, prefixed, under
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import parallel_map, slices
from senseinduce.runtime.settings import setting
from senseinduce.senses.word import WordGraph

_WORDS_AT_ONCE = 500


@dataclass(frozen=True, kw_only=True)
class Committees(GroupMethod):
    """Find tight committees of words over the whole corpus, then those that a word belongs to.

    Phase I finds each word's nearest words. Phase II takes the tightest cluster among each
    word's neighbours as a candidate, and keeps those that are unlike every better one. Phase III
    assigns the target to its nearest committee and removes the features that they share, so that
    a rarer sense comes to light.
    """

    name = "cbc"
    paper = AS_FOUND | {"neighbours": 10, "overlap": 0.35, "residue": 0.25}

    neighbours: int = setting(10, "nearest words in which to look for a committee (k)", 2, 50)
    overlap: float = setting(0.35, "committees are less similar than this (theta 1)", 0.01, 1)
    residue: float = setting(0.25, "a word below this to every committee is left (theta 2)", 0, 1)
    floor: float = setting(0.01, "least similarity of a word to its committee (sigma)", 0, 1)
    distinct: float = setting(0.25, "a word's committees are less similar than this", 0.01, 1)
    candidates: int = setting(1000, "nearest committees to consider for a word", 1, 5000)
    most_committees: int = setting(40, "most committees to assign a word to", 1, 200)

    def prepare(self, background: Index) -> None:
        super().prepare(background)
        self._committees(background)

    def induce(self, job: Job) -> Induced:
        features = WordFeatures.of(job.background)
        members, centroids = self._committees(job.background)
        vector = features.vector_of(job.target, job.contexts, job.seed)
        is_member = (members >= 0) & features.are_rivals(job.target)[members]
        nearness = centroids.similarities(vector)[0] * is_member.any(axis=1)
        near = np.argsort(-nearness, kind="stable")[: min(self.candidates, (nearness > 0).sum())]

        assigned, similarities = assign(vector, centroids[near], self.distinct)
        enough = max(min((similarities >= self.floor).sum(), self.most_committees), job.senses or 0)
        chosen = near[assigned[:enough]]
        groups = [features.lemmas(members[each][is_member[each]]) for each in chosen]
        structure = _stars(job.target.name, groups, similarities)
        return self.senses_of(job, groups, structure, [features.provenance])

    def _committees(self, index: Index) -> tuple[Array, Vectors]:
        """[committee, member] its members' rows, padded with -1; and the centroids. Cached."""
        return index.cache.get(
            f"committees 1 {self.neighbours} {self.overlap:g} {self.residue:g}",
            lambda: self._find_committees(index),
            lambda arrays: (arrays["members"], Vectors.load(under("centroids", arrays))),
        )

    def _find_committees(self, index: Index) -> Arrays:
        features = WordFeatures.of(index)
        words = features.vectors
        neighbours = Thesaurus.of(index, self.neighbours).neighbours  # phase I
        triples = Triples.of(index)
        counts = triples.counts[np.flatnonzero(is_attested(triples))]

        def propose(band: slice) -> tuple[Array, Array, csr_array]:
            rows, nearest = words.rows, np.ascontiguousarray(neighbours[band])
            cosines = _cosines(rows.data, rows.indices, rows.indptr, rows.shape[1], nearest)
            is_member, scores = tightest_clusters(cosines, nearest >= 0)
            # A centroid averages its members' counts, and is then weighted as a word is.
            clusters, ranks = np.nonzero(is_member)
            shares = (1 / is_member.sum(axis=1)[clusters]).astype(np.float32)
            means = csr_array(
                (shares, (clusters, nearest[clusters, ranks])), (len(nearest), len(words))
            )
            centroids = features.weighting.vectors(means @ counts).rows
            return np.where(is_member, nearest, -1), scores, centroids

        tasks = slices(len(words), _WORDS_AT_ONCE) or [slice(0, 0)]
        members, scores, rows = zip(*parallel_map(propose, tasks, "Committees"), strict=True)
        centroids = Vectors(vstack(rows, format="csr"), "cosine")
        chosen = elect(words, centroids, np.concatenate(scores), self.overlap, self.residue)
        arrays = prefixed("centroids", centroids[chosen].arrays)
        return {"members": np.vstack(members)[chosen]} | arrays


def tightest_clusters(similarities: Array, is_word: Array) -> tuple[Array, Array]:
    """Cluster each word's neighbours by average link, all words in step, and keep the best.

    `similarities` is [word, neighbour, neighbour]. A cluster scores its size times its members'
    mean similarity. Returns [word, neighbour] who is in the best cluster, and [word] its score.
    """
    words, k = is_word.shape
    each, is_self = np.arange(words), np.eye(k, dtype=bool)
    sums = np.where(is_self, 0, similarities).astype(np.float64)  # over the pairs of two clusters
    members = is_self & is_word[:, None, :]  # [word, cluster, neighbour]
    best, scores = np.zeros((words, k), bool), np.zeros(words)
    for _ in range(k - 1):
        sizes = members.sum(axis=2)
        pairs = sizes[:, :, None] * sizes[:, None, :] * ~is_self
        links = np.where(pairs > 0, sums / np.maximum(pairs, 1), -1).reshape(words, k * k)
        kept, gone = np.divmod(links.argmax(axis=1), k)
        members[each, kept] |= members[each, gone]
        members[each, gone] = False
        sums[each, kept] += sums[each, gone]
        sums[each, :, kept] += sums[each, :, gone]
        size = members[each, kept].sum(axis=1)
        score = sums[each, kept, kept] / np.maximum(size - 1, 1)
        is_better = (links.max(axis=1) >= 0) & (score > scores)
        best[is_better], scores[is_better] = members[each, kept][is_better], score[is_better]
    return best, scores


def elect(
    words: Vectors, candidates: Vectors, scores: Array, overlap: float, residue: float
) -> Array:
    """Phase II: the words whose candidates become committees.

    The best candidates are taken first, unless they overlap one already taken. The words that
    are near no committee are the residue, and their candidates go through the same again.
    """
    elected: list[int] = []
    left = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    while len(left):
        rivals, is_barred, committees = candidates[left], np.zeros(len(left), bool), []
        for rank in range(len(left)):
            if not is_barred[rank]:
                committees.append(left[rank])
                is_barred |= rivals.similarities(rivals[rank : rank + 1])[0] >= overlap - 1e-6
        elected += committees
        centroids = candidates[np.array(committees)]
        nearest = [
            centroids.similarities(words[left[band]]).max(axis=1)
            for band in slices(len(left), _WORDS_AT_ONCE)
        ]
        is_residue = np.concatenate(nearest) < residue
        if is_residue.all():
            break
        left = left[is_residue]
    return np.unique(np.array(elected, np.int64))


def assign(word: Vectors, centroids: Vectors, distinct: float) -> tuple[Array, Array]:
    """Phase III: a word's committees in order, and its similarity to each when it was assigned."""
    between = centroids.similarities(centroids)
    shared = centroids.rows[:, word.rows.indices].toarray()  # [committee, the word's feature]
    features = word.rows.data.copy()
    is_open = np.ones(len(centroids), bool)
    assigned, similarities = [], []
    while (overlaps := (shared @ features) * is_open).any():
        nearest = overlaps.argmax()
        assigned.append(nearest)
        similarities.append(overlaps[nearest] / np.linalg.norm(features))
        features[shared[nearest] > 0] = 0
        is_open &= between[nearest] < distinct
    return np.array(assigned, np.int64), np.array(similarities)


def _stars(target: str, groups: list[list[str]], similarities: Array) -> WordGraph:
    """The target, joined to each committee's first member, and that to the others."""
    words, clusters, weights = [target], [-1], [1.0]
    hubs: list[int] = []
    edges: list[tuple[int, int, float]] = []
    for cluster, group in enumerate(groups):
        new = [word for word in group if word not in words]
        if new:
            hubs.append(hub := len(words))
            weight = round(float(similarities[cluster]), 3)
            edges += [(hub if step else 0, hub + step, weight) for step in range(len(new))]
            words += new
            clusters += [cluster] * len(new)
            weights += [weight] * len(new)
    return WordGraph(tuple(words), tuple(weights), tuple(clusters), tuple(hubs), tuple(edges))


@kernel
def _cosines(values: Array, features: Array, bounds: Array, width: int, groups: Array) -> Array:
    """[group, member, member] between unit rows; 0 for the padding that ends a group."""
    cosines = np.zeros((len(groups), groups.shape[1], groups.shape[1]), np.float32)
    spread = np.zeros(width, np.float32)
    for group in range(len(groups)):
        for a, row in enumerate(groups[group]):
            if row < 0:
                break
            for at in range(bounds[row], bounds[row + 1]):
                spread[features[at]] = values[at]
            for b, other in enumerate(groups[group, :a]):
                total = np.float32(0)
                for at in range(bounds[other], bounds[other + 1]):
                    total += values[at] * spread[features[at]]
                cosines[group, a, b] = cosines[group, b, a] = total
            for at in range(bounds[row], bounds[row + 1]):
                spread[features[at]] = 0
    return cosines
