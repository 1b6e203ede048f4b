"""From groups of similar words to senses that tag occurrences.

A group says what could stand in the target's place (*trout, pike, perch*), not what stands around
it. So a sense's clues are learned from what stands around its members in the background corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from senseinduce.graphs.trees import average_link, cut
from senseinduce.methods.base import Job, Method
from senseinduce.methods.shared.describe import Induced
from senseinduce.models.encoders.vectors import VectorEncoder
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting
from senseinduce.senses.word import WordGraph
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.space import Space

_CONCENTRATION = 20.0
_FEWEST_USAGES = 3
_ANCHOR = 0.6  # the members' pull on a centre, against 1 for the target's own usages

# For a paper's preset: each group is a sense, with all its members.
AS_FOUND = {"merge": 0.0, "min_share": 0.0, "most_senses": 1000, "min_fit": -1.0}


@dataclass(frozen=True, kw_only=True)
class GroupMethod(Method):
    """A method that finds groups of words like the target, and ends with `senses_of`."""

    refine: int = setting(3, "steps that adapt each group's clues to the word's own usages", 0, 50)
    merge: float = setting(0.5, "groups whose usages are within this distance are one sense", 0, 2)
    min_share: float = setting(0.02, "a group with a smaller share of usages is dropped", 0, 0.5)
    most_senses: int = setting(10, "most senses, where their number is not given", 1, 1000)
    min_fit: float = setting(0.2, "least cosine of a related word's contexts to its sense's", -1, 1)

    def senses_of(
        self,
        job: Job,
        groups: Sequence[Sequence[str]],
        structure: WordGraph | None = None,
        notes: Sequence[str] = (),
    ) -> Induced:
        """A tagger with one fine cluster for each group, whose best members come first.

        The clusters of `structure` are indices into `groups`. With no group there is one sense.
        Groups are merged down to `job.senses` where that is given.
        """
        space = job.space()
        encoder = VectorEncoder.fit(job.contexts, job.target, job.space)  # it starts with topics
        usages = encoder.encode(job.contexts, job.space).features
        anchors = np.zeros((len(groups), usages.shape[1]), np.float32)
        for anchor, members in zip(anchors, groups, strict=True):
            anchor[: space.topics.shape[1]] = _surroundings(members, space)

        kept = np.flatnonzero(anchors.any(axis=1))
        if not len(kept):
            whole = Softmax.around(unit(usages.sum(axis=0, keepdims=True)), np.ones(1), 1)
            plain = "No group of similar words was found, so all its usages make one sense."
            structure = structure and _renumbered(structure, kept)
            one = np.zeros(1, int)
            return Induced(encoder, whole, one, structure=structure, notes=(*notes, plain))

        # Words can be alike for reasons that none of the target's usages shares.
        _, shares = self._adapt(anchors[kept], usages)
        sizes = shares.sum(axis=0)
        needed = np.sort(sizes)[-min(job.senses or 1, len(kept))]
        least = max(self.min_share * len(usages), _FEWEST_USAGES) if self.min_share else 0
        kept = kept[np.argsort(-sizes, kind="stable")[: (sizes >= min(least, needed)).sum()]]
        centres, shares = self._adapt(anchors[kept], usages)
        sizes = shares.sum(axis=0) + 1

        keys = unit(shares.T @ encoder.key_vectors(job.contexts, job.space))
        merges = average_link((centres @ centres.T + keys @ keys.T) / 2, sizes)
        topics = unit(shares.T @ usages[:, : space.topics.shape[1]])
        related = [self._fitting(groups[g], topics[n], space) for n, g in enumerate(kept.tolist())]
        return Induced(
            encoder,
            Softmax.around(centres, sizes, _CONCENTRATION),
            cut(merges, job.senses, self.merge, most=self.most_senses),
            merges,
            related=related,
            structure=structure and _renumbered(structure, kept),
            notes=tuple(notes),
        )

    def _fitting(self, members: Sequence[str], topic: Array, space: Space) -> list[str]:
        """A group can end up with usages that its members say nothing about."""
        fits = space.topic_vectors(space.rows(list(members))) @ topic
        return [word for word, fit in zip(members, fits, strict=True) if fit >= self.min_fit]

    def _adapt(self, anchors: Array, usages: Array) -> tuple[Array, Array]:
        """Each group's centre, and [usage, group] shares: EM, with centres tied to the anchors."""
        centres, sizes = anchors, np.ones(len(anchors))
        for step in range(self.refine + 1):
            shares = Softmax.around(centres, sizes, _CONCENTRATION).score(usages)
            if step < self.refine:
                sizes = shares.sum(axis=0) + 1
                means = (shares.T @ usages) / sizes[:, None]
                centres = unit(unit(means) * (1 - 1 / sizes[:, None]) + _ANCHOR * anchors)
        return centres, shares


def _surroundings(members: Sequence[str], space: Space) -> Array:
    """What stands around these words: a topic vector sums up all of a word's contexts."""
    weights = 1 / np.sqrt(np.arange(len(members)) + 3)
    return unit(weights @ space.topic_vectors(space.rows(list(members))))


def _renumbered(structure: WordGraph, kept: Array) -> WordGraph:
    numbers = {group: number for number, group in enumerate(kept.tolist())}
    return replace(structure, clusters=tuple(numbers.get(old, -1) for old in structure.clusters))
