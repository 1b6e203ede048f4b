"""How far apart a word's usages lie in two groups, once style is taken out.

Style is what ordinary words share: the mean step of their vectors from one group to another.
"""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit
from scipy.stats import entropy

from senseinduce.analysis.change.groups import runs
from senseinduce.analysis.change.sampling import Comparison, Sample
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.methods.base import Method
from senseinduce.models.encoders.vectors import VectorEncoder
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.parallel import parallel_map
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.space import LazySpace
lazy from senseinduce.models.encoders.substitutes import SubstituteEncoder
lazy from senseinduce.models.language_model.reader import LanguageModel

# `python -m benchmarks change.settings` weighs these three.
STATES = (0.5, 1, 0.25, 0)  # the word's, the mask's, the context's; substitutes differ by word
SPREAD = 0.5  # how much it adds to a score that the word's usages vary
ALIKE = 0.15  # two usages so much nearer than an ordinary word's have even odds of one sense
_VAGUENESS = 0.08  # in cosine, over which those odds grow e times
_OWN = 0.01  # what a usage counts for in its own group, so that a lone one is a little news

_CANDIDATES = 500  # common words, among which ordinary ones are sought
_FEWEST_ORDINARY = 10

type Encode = Callable[[Contexts], Array]
type Vectors = Callable[[Sample], Array]


@dataclass(frozen=True)
class Viewpoint:
    """Vectors that mean the same for every word: a model's states, or sums in the word space."""

    space: LazySpace
    method: Method | None = None  # whose model is read; without one, counts are used

    def model(self, language: Language) -> LanguageModel | None:
        if not (self.method and self.method.needs_model):
            return None
        name, precision = (getattr(self.method, each, "auto") for each in ("model", "precision"))
        return LanguageModel.for_language(language, name, precision)

    def encoder(self, sample: Sample) -> Encode:
        if self.method and self.method.needs_model:
            settings: dict[str, Any] = asdict(self.method) | {"weights": STATES}
            states = SubstituteEncoder.fit(sample.contexts, sample.target, self.space, **settings)
            return lambda contexts: states.encode(contexts, self.space).features
        no_keys = np.zeros(0, np.uint32), np.zeros(0, np.uint8)
        own = self.space().rows(list(sample.target.words))
        sums = VectorEncoder(*no_keys, own, mix=np.ones(2, np.float32))
        return lambda contexts: sums.encode(contexts, self.space).features

    def vectors(self, sample: Sample) -> Array:
        return np.vstack(list(map(self.encoder(sample), sample.parts)))


class Distances(NamedTuple):
    """Between pairs of sets of usages, in cosines. NaN where a set has too few."""

    gaps: Array  # how much more alike usages are within the sets than across them
    spreads: Array  # how unlike they are within


class Similarities(NamedTuple):
    """[label, label] summed over the pairs of usages that share no document, and their number."""

    sums: Array
    pairs: Array

    @classmethod
    def of(cls, vectors: Array, labels: Array, count: int, documents: Array | None = None) -> Self:
        """A document's usages must share their label. By default each usage is a document."""
        documents = np.arange(len(labels)) if documents is None else documents
        members = np.eye(count, dtype=np.float32)[:, labels]
        together = documents[:, None] == documents
        holds = together[np.unique(documents, return_index=True)[1]].astype(np.float32)
        own = members @ np.einsum("ij,ij->i", vectors, (holds @ vectors)[documents])
        sums, sizes = members @ vectors, members.sum(axis=1)
        pairs = np.outer(sizes, sizes) - np.diag(members @ together.sum(axis=1))
        return cls(sums @ sums.T - np.diag(own), pairs)

    def between(self, first: Array, second: Array) -> Distances:
        """Given [pair, label] which labels each side holds."""

        def mean(a: Array, b: Array) -> Array:
            sums, pairs = (np.sum((a @ table) * b, axis=1) for table in self)
            return np.asarray(sums / np.where(pairs > 0, pairs, np.nan))

        within = (mean(first, first) + mean(second, second)) / 2
        return Distances(within - mean(first, second), 1 - within)


@dataclass(frozen=True)
class Style:
    """What sets the groups apart whatever the word: era, genre, spelling, OCR."""

    offsets: Array  # [group, feature]
    drift: float = 0  # the gap between groups that an ordinary word still shows without them
    likeness: float | None = None  # the mean cosine of such a word's usages
    words: int = 0  # that it was learned from

    @classmethod
    def of(cls, comparison: Comparison, vectors_of: Vectors, words: int, size: int) -> Self:
        """From `size` usages in each group of so many common words."""
        groups = comparison.groups
        samples = list(islice(_ordinary(comparison.running_text, size), words))
        if len(samples) < _FEWEST_ORDINARY:
            return cls(np.zeros((len(groups), 1), np.float32))
        vectors = list(parallel_map(vectors_of, samples, "Learning the groups' style"))
        members = [np.eye(len(groups))[sample.groups] for sample in samples]
        design = [each - each.mean(axis=0) for each in members]  # which leaves out the word itself
        fitted = np.linalg.pinv(np.vstack(design), 1e-8).astype(np.float32) @ np.vstack(vectors)
        shift = cls(fitted)
        sides = runs(len(groups), groups.is_ordered)
        gaps, spreads = np.stack(
            [
                similarities(shift.removed(own, sample.groups), sample).between(sides, ~sides)
                for own, sample in zip(vectors, samples, strict=True)
            ],
            axis=1,
        )
        known = np.isfinite(gaps).sum(axis=0)
        means = (
            np.nansum(gaps, axis=0)[known >= _FEWEST_ORDINARY] / known[known >= _FEWEST_ORDINARY]
        )
        likeness = 1 - float(np.nanmean(spreads)) if known.any() else None
        return cls(shift.offsets, float(means.max(initial=0)), likeness, len(samples))

    def removed(self, vectors: Array, groups: Array) -> Array:
        return unit(vectors - self.offsets[groups])


def similarities(vectors: Array, sample: Sample) -> Similarities:
    return Similarities.of(vectors, sample.groups, len(sample.counts), sample.documents)


def score(vectors: Array, sample: Sample, sides: Array, likeness: float | None) -> float:
    """The mean of two measures, for the run of groups that differs most from the rest.

    One sees all usages move: the root of the gap, plus a part of the spread, as people who judge
    pairs of usages find more change in a word whose usages vary. The other sees some of them move.

    Args:
        likeness: Of an ordinary word's usages. Without it, the word's own is taken.
    """
    rest = ~sides & sample.is_heard
    gaps, spreads = similarities(vectors, sample).between(sides, rest)
    even_odds = (1 - spreads.mean() if likeness is None else likeness) + ALIKE
    parted = _divergences(vectors, sample, sides, rest, even_odds)
    return float(np.max(np.sqrt(gaps.clip(0)) + SPREAD * spreads + parted) / 2)


def _divergences(
    vectors: Array, sample: Sample, sides: Array, rest: Array, even_odds: float
) -> Array:
    """[run] Jensen-Shannon distance without clusters: how well a usage's likes tell its side."""
    members = np.eye(len(sample.counts), dtype=np.float32)[sample.groups]  # [usage, group]
    is_apart = sample.documents[:, None] != sample.documents
    likes = (expit((vectors @ vectors.T - even_odds) / _VAGUENESS) * is_apart) @ members
    others = is_apart @ members
    holds = np.array([members @ side.T for side in (sides, rest)])  # [side, usage, run]
    densities = np.array([likes @ side.T / (others @ side.T) for side in (sides, rest)])
    densities += _OWN * holds
    doubts = entropy(densities, base=2)  # [usage, run]
    mean_doubts = ((doubts * holds).sum(axis=1) / holds.sum(axis=1)).mean(axis=0)
    return np.asarray(np.sqrt((1 - mean_doubts).clip(0)))


def _ordinary(comparison: Comparison, size: int) -> Iterable[Sample]:
    vocabulary = comparison.index.vocabulary
    for word in np.flatnonzero(vocabulary.is_content)[:_CANDIDATES].tolist():
        lemma = vocabulary.words[word]
        sample = comparison.sample(Target(lemma, words=(lemma,)), size)
        if np.count_nonzero(sample.sizes >= 2) >= 2:
            yield sample
