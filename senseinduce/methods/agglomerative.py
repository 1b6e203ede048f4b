"""Agglomerative clustering of a word's usages.

Pedersen and Bruce (1997). Distinguishing word senses in untagged text. EMNLP.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from senseinduce.corpus.contexts import DISTANCES, REACH, Contexts
from senseinduce.graphs.trees import LINKAGES, agglomerate, cut, levels
from senseinduce.methods.base import Job, UsageMethod
from senseinduce.methods.shared.describe import Induced
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting
from senseinduce.vectors.algebra import unit

_ROLE_WEIGHTS = {"vectors": 0.4, "nominal": 2.0}
_CONCENTRATION = 20.0
_FEWEST_USAGES = 3
_COLLOCATES = 19  # the commonest words at a position; any other is one value


@dataclass(frozen=True, kw_only=True)
class Agglomerative(UsageMethod):
    """Start with each usage alone, and merge the closest two clusters until one is left.

    Ward's method merges the pair that adds the least variance, and average link the pair with
    the least mean distance. McQuitty's takes a new cluster's distance as the plain mean of its two
    parts'. The senses are a cut of the tree, and new text goes to the nearest of its branches.
    """

    name = "agglomerative"
    paper: ClassVar = {
        "linkage": "mcquitty",
        "features": "nominal",
        "separation": 0.0,
        "most_senses": 3,
    }

    sample: int = setting(1500, "most usages of a word to look at", 10, 10_000)
    linkage: str = setting("average", "how far apart two clusters are", choices=tuple(LINKAGES))
    features: str = setting(
        "vectors",
        "a usage as a vector in the word space, or as the words at fixed positions",
        choices=tuple(_ROLE_WEIGHTS),
    )
    branches: int = setting(40, "branches of the tree to keep, and to tag by", 1, 500)
    separation: float = setting(0.4, "least cosine distance between two senses' centres", 0, 2)
    most_senses: int = setting(10, "most senses, where their number is not given", 1, 500)
    min_share: float = setting(0.02, "a smaller cluster joins its nearest sense", 0, 0.5)

    def induce(self, job: Job) -> Induced:
        contexts = job.contexts
        encoder = self.fit_encoder(job, contexts, role_weight=_ROLE_WEIGHTS[self.features])
        vectors = encoder.encode(contexts, job.space).features
        if self.features == "nominal":
            distances = mismatches(nominal_features(contexts))
            if self.linkage == "ward":  # the paper takes each row of the matrix as a point
                distances = _euclidean(distances.astype(np.float64))
        else:
            distances = _euclidean(vectors) if self.linkage == "ward" else 1 - vectors @ vectors.T

        count = max(min(self.branches, len(vectors) // _FEWEST_USAGES), job.senses or 1)
        branches, merges = crown(agglomerate(distances, self.linkage), count)
        members = np.eye(len(merges) + 1, dtype=np.float32)[:, branches]
        sums, sizes = members @ vectors, members.sum(axis=1)
        encoder, sums = encoder.projected(sums, contexts)
        scorer = Softmax.around(unit(sums), sizes, _CONCENTRATION)
        return Induced(encoder, scorer, self._senses(merges, sums, sizes, job.senses), merges)

    def _senses(self, merges: Array, sums: Array, sizes: Array, wanted: int | None) -> Array:
        """Go down the tree, until it has the senses wanted or would part two that are alike."""
        least = max(self.min_share * sizes.sum(), _FEWEST_USAGES)

        def large_groups(groups: Array) -> tuple[Array, Array]:
            large = np.flatnonzero(np.bincount(groups, sizes) >= least)
            return large, unit((groups == large[:, None]) @ sums)

        def dissolve_small(groups: Array) -> Array:
            large, centres = large_groups(groups)
            if not len(large):
                return np.zeros_like(groups)
            nearest = large[(sums @ centres.T).argmax(axis=1)]
            return np.where(np.isin(groups, large), groups, nearest)

        if wanted:
            return cut(merges, wanted, regroup=dissolve_small)
        senses = np.zeros(len(sizes), int)
        for groups in levels(merges):
            large, centres = large_groups(groups)
            if not len(large) or np.triu(centres @ centres.T, 1).max() > 1 - self.separation:
                break
            senses = dissolve_small(groups)
            if len(large) == self.most_senses:
                break
        return senses


def crown(tree: Array, count: int) -> tuple[Array, Array]:
    """The top of a tree: each leaf's branch, of `count`, and the tree over those branches."""
    merges = tree[max(len(tree) + 1 - count, 0) :].copy()
    # `cut` numbers the branches in the order of their nodes, which all precede the crown's own.
    merges[:, :2] = np.unique(merges[:, :2], return_inverse=True)[1].reshape(-1, 2)
    held = [1] * (len(merges) + 1)
    for left, right in merges[:, :2].astype(int).tolist():
        held.append(held[left] + held[right])
    merges[:, 3] = held[len(merges) + 1 :]
    return cut(tree, count), merges


def nominal_features(contexts: Contexts) -> Array:
    """[usage, feature] from the sentence: the words up to two tokens away, the nearest content
    word on each side, and whether each of the three commonest content words is there.
    """
    tokens = np.where(contexts.in_sentence(), contexts.tokens, -1)
    is_content = contexts.per_token(contexts.index.vocabulary.is_content[contexts.ids])
    content = np.where(is_content, tokens, -1)
    collocations = list(tokens[:, DISTANCES <= 2].T)
    for side in content[:, REACH - 1 :: -1], content[:, REACH:]:
        collocations.append(side[np.arange(len(side)), (side >= 0).argmax(axis=1)])
    coded = [
        np.where(np.isin(words, _commonest(words, _COLLOCATES)) | (words < 0), words, -2)
        for words in collocations
    ]
    present = [(content == word).any(axis=1) for word in _commonest(content, 3)]
    return np.column_stack(coded + present)


def mismatches(features: Array) -> Array:
    """[usage, usage] how many features differ."""
    differs = [values[:, None] != values for values in features.T]
    return np.sum(differs, axis=0, dtype=np.float32)


def _commonest(words: Array, most: int) -> Array:
    distinct, counts = np.unique(words[words >= 0], return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:most]]


def _euclidean(points: Array) -> Array:
    products = points @ points.T
    squares = products.diagonal()
    return np.asarray(np.sqrt((squares[:, None] + squares - 2 * products).clip(0)))
