"""Senses from the words that a masked language model would put in a word's place.

Amrami and Goldberg (2019). Towards better substitution-based word sense induction.
arXiv:1905.12598.
"""

from dataclasses import dataclass, replace

import numpy as np

from senseinduce.corpus.contexts import Contexts, downsample
from senseinduce.corpus.index import Index
from senseinduce.graphs.trees import agglomerate, cut
from senseinduce.methods.base import Job, UsageMethod
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.merging import Clusters, Rule
from senseinduce.methods.shared.paraphrasing import named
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

RULE = Rule(
    centres=0.5,
    minority=0.155,
    sliver=0.45,
    handful=0.037,
    few_usages=0.06,
    height=0.364,
    margin=0.079,
    minority_margin=0.008,
    descent=0.022,
)
FINE = Rule(centres=0.337, typical=-0.7, minority=-0.018, sliver=0.02, height=0.628, fewest=8)
MULTILINGUAL = Rule(
    centres=0.168,
    typical=-0.535,
    minority=0.045,
    sliver=0.228,
    handful=0.127,
    few_usages=-0.027,
    height=0.396,
    margin=-0.032,
)
_COARSER = 0.08
_CLUSTERS = 2.5  # times the root of the number of usages
_PENALTY = 12.0
_BALANCE = 0.3  # how far a rare sense is favoured
_SHARPNESS = 8.0


@dataclass(frozen=True, kw_only=True)
class Substitutes(UsageMethod):
    """Group usages by the words that a masked language model would put in the word's place.

    The idea is Amrami and Goldberg's (2019). Here the model reads "bass ( or [MASK] )" once,
    and its substitutes are joined with its hidden states. Many small clusters are then merged,
    unless the word's own data shows them to be distinct: see `Rule`.
    """

    name = "substitutes"

    sample: int = setting(250, "most usages of a word to look at", 10, 5000)
    encoder: str = setting("language-model", "what makes a usage a vector", choices=tuple(DENSE))
    model: str = setting("auto", "a name on the hub, or a folder; auto goes by the language")
    distill: bool = setting(False, "teach a tagger that needs no model")
    cascade: bool = setting(True, "let counts tag where they are sure, to spare the model")
    granularity: str = setting(
        "normal",
        "how fine the senses are",
        choices=("coarse", "normal", "fine"),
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
        is_name = paraphrases.is_name if paraphrases else np.zeros(len(vectors), bool)

        numbers = _small_clusters(vectors, is_name, job.senses or 1)
        members = np.eye(numbers.max() + 1, dtype=np.float32)[:, numbers]
        sums, sizes = members @ vectors, members.sum(axis=1)
        similarities = _similarities(sums / sizes[:, None], members @ is_name > 0)
        clusters = Clusters.of(numbers, contexts.sources, sums, similarities)
        is_multilingual = bool(paraphrases and paraphrases.is_multilingual)
        groups, merges = self._rule(is_multilingual).senses(clusters, job.senses)

        if self.distill:
            tagger = distill(contexts, numbers, groups, job)
        else:
            encoder, sums = encoder.projected(sums, contexts)
            tagger = encoder, Softmax.around(unit(sums), sizes, self.concentration)
        induced = Induced(*tagger, groups, merges, clusters=clusters)
        if not paraphrases:
            return induced
        return named(induced, numbers, paraphrases, contexts, job.target.lemma)

    def _rule(self, is_multilingual: bool) -> Rule:
        normal = MULTILINGUAL if is_multilingual else RULE
        if self.granularity == "fine":
            return FINE._replace(within=normal)
        return normal._replace(height=normal.height + _COARSER * (self.granularity == "coarse"))


def _small_clusters(vectors: Array, is_name: Array, fewest: int) -> Array:
    """Each usage's cluster by average link, numbered from the largest. Names keep apart."""
    count = max(round(_CLUSTERS * len(vectors) ** 0.5), fewest)
    distances = 1 - vectors @ vectors.T + (is_name[:, None] != is_name)
    clusters = cut(agglomerate(distances, "average"), count)
    return np.argsort(-np.bincount(clusters), kind="stable").argsort()[clusters]


def _similarities(means: Array, are_names: Array) -> Array:
    """Between clusters. All people's names are one sense, and unlike any other."""
    either, both = are_names[:, None] | are_names, are_names[:, None] & are_names
    return np.where(either, both, means @ means.T)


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
