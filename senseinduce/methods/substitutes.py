"""Senses from the words that a masked language model would put in a word's place.

Amrami and Goldberg (2019). Towards better substitution-based word sense induction.
arXiv:1905.12598.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from senseinduce.corpus.contexts import Contexts, downsample
from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import hash_words
from senseinduce.graphs.trees import agglomerate, average_link, cut
from senseinduce.methods.base import Job, UsageMethod
from senseinduce.methods.shared.describe import Induced
from senseinduce.models.encoders import DENSE
from senseinduce.models.encoders.base import Encoder
from senseinduce.models.encoders.collocations import CollocationEncoder, Features
from senseinduce.models.encoders.vectors import VectorEncoder
from senseinduce.models.language_model.reader import LanguageModel
from senseinduce.models.scorers.base import Scorer
from senseinduce.models.scorers.classifiers import Perceptron
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting
from senseinduce.vectors.algebra import unit

_HEIGHTS = {"coarse": 0.58, "normal": 0.485, "fine": 0.41}
_MARGIN = 0.03  # by which the tree must top the cut, for a word to be split at all
_CLUSTERS = 2.5  # times the root of the number of usages
_RELATED = 20
_PENALTY = 12.0
_BALANCE = 0.3  # how far a rare sense is favoured
_SHARPNESS = 8.0


@dataclass(frozen=True, kw_only=True)
class Substitutes(UsageMethod):
    """Group usages by the words that a masked language model would put in the word's place.

    The idea is Amrami and Goldberg's (2019). Here the model reads "... bass or [MASK] ..." once,
    and its substitutes are joined with its hidden states. Many small clusters are then merged,
    unless the word's own data shows them to be distinct: see `_likeness`.
    """

    name = "substitutes"

    sample: int = setting(250, "most usages of a word to look at", 10, 5000)
    encoder: str = setting("language-model", "what makes a usage a vector", choices=tuple(DENSE))
    model: str = setting("auto", "a name on the hub, or a folder; auto goes by the language")
    distill: bool = setting(False, "teach a tagger that needs no model")
    cascade: bool = setting(True, "let counts tag where they are sure, to spare the model")
    granularity: str = setting(
        "normal", "where the tree is cut: coarse, normal or fine", choices=tuple(_HEIGHTS)
    )
    precision: str = setting(
        "auto", "arithmetic; auto is the fastest here", choices=("auto", "bfloat16", "float32")
    )
    concentration: float = setting(20.0, "how sharply the tagger prefers near clusters", 1, 200)

    @property
    def cascades(self) -> bool:
        return self.cascade and self.needs_model and not self.distill

    def prepare(self, background: Index) -> None:
        if self.needs_model:
            model = LanguageModel.for_language(background.language, self.model, self.precision)
            model.check_script(background)
        if self.distill or self.uses_background:
            super().prepare(background)

    def induce(self, job: Job) -> Induced:
        contexts = downsample(job.contexts)
        encoder = self.fit_encoder(job, contexts)
        vectors = encoder.encode(contexts, job.space).features
        paraphrases = encoder.paraphrases(contexts)

        clusters = _small_clusters(vectors, job.senses or 1)
        members = np.eye(clusters.max() + 1, dtype=np.float32)[:, clusters]
        sums, sizes = members @ vectors, members.sum(axis=1)
        is_whole = paraphrases.is_whole if paraphrases else True
        likeness = _likeness(sums, clusters, contexts.sources, is_whole)
        merges = average_link(np.zeros((len(sums), len(sums))), sizes, likeness)
        height = _HEIGHTS[self.granularity]
        is_split = merges[:, 2].max(initial=0) > height + _MARGIN
        groups = cut(merges, job.senses, height if is_split else np.inf)

        related = None
        if paraphrases:
            weights = members @ paraphrases.weights
            related = _naming(weights, sizes, groups, paraphrases.lemmas, job.index)
        if self.distill:
            tagger = distill(contexts, clusters, groups, job)
        else:
            encoder, sums = encoder.projected(sums, contexts)
            tagger = encoder, Softmax.around(unit(sums), sizes, self.concentration)
        return Induced(*tagger, groups, merges, related, is_named_by_related=bool(related))


def _small_clusters(vectors: Array, fewest: int) -> Array:
    """Each usage's cluster by average link, numbered from the largest."""
    count = max(round(_CLUSTERS * len(vectors) ** 0.5), fewest)
    clusters = cut(agglomerate(1 - vectors @ vectors.T, "average"), count)
    return np.argsort(-np.bincount(clusters), kind="stable").argsort()[clusters]


def _likeness(
    sums: Array, clusters: Array, sources: Array, is_whole: bool
) -> Callable[[Array], Array]:
    """How surely each two groups are one sense, given the clusters that each holds.

    It starts from the mean cosine between their usages, against that within each. It rises where
    they share documents, where one is a small share, where the word has few usages, and where it
    is in pieces, whose substitutes vary more. The weights are fitted to all the tuning sets.
    """
    products, sizes, total = sums @ sums.T, np.bincount(clusters), len(clusters)
    occurs = csr_array((np.ones(total), (clusters, np.unique(sources, return_inverse=True)[1])))
    offset = 0.9 / total + 14 / total**2 + 0.1 * (not is_whole)

    def likeness(members: Array) -> Array:
        usages = members @ sizes
        means = members @ products @ members.T / np.outer(usages, usages)
        cohesions = means.diagonal() ** 0.25
        held = np.minimum(members @ occurs, 1)  # [group, source]
        spread = held.sum(axis=1)
        discourse = 0.09 * np.sqrt(held @ held.T / np.minimum.outer(spread, spread))
        least = np.minimum.outer(usages, usages) / total
        smallness = (0.0035 / least) ** 2 - 0.05 * np.log(least)
        return np.asarray(means / np.outer(cohesions, cohesions) + discourse + smallness + offset)

    return likeness


def _naming(
    sums: Array, sizes: Array, groups: Array, names: list[str], index: Index
) -> list[list[str]]:
    """Each cluster's substitutes: first those that suit its whole sense, and no other."""
    in_sense = (groups[:, None] == groups).astype(np.float32)
    inside, outside = (
        x @ sums / np.maximum(x @ sizes, 1)[:, None] for x in (in_sense, 1 - in_sense)
    )
    merits = inside + 0.2 * sums / sizes[:, None] - outside
    merits *= ~np.isin(hash_words(names), index.vocabulary.word_hashes[index.vocabulary.is_stop])
    best = np.argsort(-merits, axis=1, kind="stable")[:, :_RELATED]
    return [[names[c] for c in row if own[c] > 0] for row, own in zip(best, merits, strict=True)]


def distill(contexts: Contexts, clusters: Array, groups: Array, job: Job) -> tuple[Encoder, Scorer]:
    """Learn the `clusters` of usages that the model has read, which `groups` joins into senses.

    Each usage is shown twice: with its paragraph, and as a lone sentence, as new text often is.
    Least squares learns dozens of clusters at the price of one, and as well as maximum entropy.
    """
    inner = VectorEncoder.fit(contexts, job.target, job.space)
    encoder = CollocationEncoder.fit([contexts], job.target.words, inner, has_space=True)
    sentences = replace(contexts, tokens=np.where(contexts.in_sentence(), contexts.tokens, -1))
    views = [encoder.encode(view, job.space).features for view in (contexts, sentences)]
    evidence = Features(*map(np.concatenate, zip(*views, strict=True)))

    logits = np.tile(_logits(clusters, groups), (2, 1))
    biases = logits.mean(axis=0)
    vectors, words = evidence.vectors, evidence.matrix(encoder.width)
    products = vectors @ vectors.T + (words @ words.T).toarray()
    pulls = np.linalg.solve(products + _PENALTY * np.eye(len(products)), logits - biases)
    weights = np.vstack([vectors.T @ pulls, words.T @ pulls]).astype(np.float16)
    no_layer = np.zeros((0, 0), np.float32)
    return encoder, Perceptron(weights, biases.astype(np.float32), no_layer, np.array([False]))


def _logits(clusters: Array, groups: Array) -> Array:
    """[usage, cluster] what the student should say: first the sense, then the cluster within it."""
    in_cluster = clusters[:, None] == np.arange(len(groups))
    in_sense = groups[clusters, None] == groups
    shares = in_cluster.sum(axis=0) / in_sense.sum(axis=0)
    for_sense = in_sense / in_sense.mean(axis=0) ** _BALANCE
    for_cluster = in_cluster - shares * in_sense
    return np.asarray(_SHARPNESS * (for_sense + for_cluster) + np.log(shares))
