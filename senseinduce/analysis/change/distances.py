"""How far apart a word's usages lie in two groups, once style is taken out.

Style is what ordinary words share: the mean step of their vectors from one group to another.
"""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from senseinduce.analysis.change.groups import runs
from senseinduce.analysis.change.sampling import Comparison, Sample
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.target import Target
from senseinduce.methods.base import Method
from senseinduce.models.encoders.vectors import VectorEncoder
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.parallel import parallel_map
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.space import LazySpace
lazy from senseinduce.models.encoders.substitutes import SubstituteEncoder

# `python -m benchmarks change.settings` chooses these two.
STATES = (0.5, 1, 0.25, 0)  # the word's, the mask's, the context's; substitutes differ by word
SPREAD = 0.2  # how much it adds to a score that the word's usages vary

_CANDIDATES = 500  # common words, among which ordinary ones are sought
_FEWEST_ORDINARY = 10

type Encode = Callable[[Contexts], Array]


@dataclass(frozen=True)
class Viewpoint:
    """Vectors that mean the same for every word: a model's states, or sums in the word space."""

    space: LazySpace
    method: Method | None = None  # whose model is read; without one, counts are used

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
    words: int = 0  # that it was learned from

    @classmethod
    def of(cls, comparison: Comparison, viewpoint: Viewpoint, words: int, size: int) -> Self:
        """From `size` usages in each group of so many common words."""
        groups = comparison.groups
        samples = list(islice(_ordinary(comparison.running_text, size), words))
        if len(samples) < _FEWEST_ORDINARY:
            return cls(np.zeros((len(groups), 1), np.float32))
        vectors = list(parallel_map(viewpoint.vectors, samples, "Learning the groups' style"))
        members = [np.eye(len(groups))[sample.groups] for sample in samples]
        design = [each - each.mean(axis=0) for each in members]  # which leaves out the word itself
        fitted = np.linalg.pinv(np.vstack(design), 1e-8).astype(np.float32) @ np.vstack(vectors)
        shift = cls(fitted)
        sides = runs(len(groups), groups.is_ordered)
        gaps = [
            similarities(shift.removed(own, sample.groups), sample).between(sides, ~sides).gaps
            for own, sample in zip(vectors, samples, strict=True)
        ]
        known = np.isfinite(gaps).sum(axis=0)
        means = (
            np.nansum(gaps, axis=0)[known >= _FEWEST_ORDINARY] / known[known >= _FEWEST_ORDINARY]
        )
        return cls(shift.offsets, float(means.max(initial=0)), len(samples))

    def removed(self, vectors: Array, groups: Array) -> Array:
        return unit(vectors - self.offsets[groups])


def similarities(vectors: Array, sample: Sample) -> Similarities:
    return Similarities.of(vectors, sample.groups, len(sample.counts), sample.documents)


def score(vectors: Array, sample: Sample, sides: Array) -> float:
    """The widest gap between a run of groups and the rest, plus a part of the spread.

    People who judge pairs of usages find more change in a word whose usages vary.
    """
    found = similarities(vectors, sample).between(sides, ~sides & sample.is_heard)
    return max(float(np.max(found.gaps + SPREAD * found.spreads)), 0)


def _ordinary(comparison: Comparison, size: int) -> Iterable[Sample]:
    vocabulary = comparison.index.vocabulary
    for word in np.flatnonzero(vocabulary.is_content)[:_CANDIDATES].tolist():
        lemma = vocabulary.words[word]
        sample = comparison.sample(Target(lemma, words=(lemma,)), size)
        if np.count_nonzero(sample.sizes >= 2) >= 2:
            yield sample
