"""Choosing the words of a vocabulary that are worth a closer reading.

Counts take a new subject for a new sense, so they only drop the words that plainly stayed. The
model skims a few usages of the rest, and then more of the most promising: successive halving.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from senseinduce.analysis.change.distances import Style, Vectors, Viewpoint, similarities
from senseinduce.analysis.change.groups import runs_among
from senseinduce.analysis.change.sampling import Comparison, Sample
from senseinduce.corpus.concordance import Example
from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.parallel import parallel_map
from senseinduce.vectors.algebra import unit
lazy from senseinduce.models.language_model import yardstick
lazy from senseinduce.models.language_model.prompts import Prompt, sentences
lazy from senseinduce.models.language_model.reader import LanguageModel

_COUNTED, _FEWEST_COUNTED = 400, 30  # usages of a word in all; and in a group, however many
_SKIMMED = 8  # times as many words as are kept in the end
_SKIMS = (18, 3), (46, 1)  # of each round: about how many usages of a word, and the times kept
_ORDINARY_WORDS = 200
_HALF_BELIEVED = 10  # usages on the thinner side


class Screened(NamedTuple):
    kept: list[Target]
    compared: int  # how many words two groups have enough of
    left_out: dict[Target, Array]  # the others, with their count in each group


def screen(
    comparison: Comparison, targets: Sequence[Target], viewpoint: Viewpoint, keep: int
) -> Screened:
    """Keep the words with the widest gap between the groups, less what all words share."""
    groups = len(comparison.groups)
    counted = max(_COUNTED // groups, _FEWEST_COUNTED)

    def survey(target: Target) -> tuple[Array, Array]:
        sample = comparison.sample(target, counted)
        return sample.counts, sample.is_heard

    surveyed = dict(zip(targets, parallel_map(survey, targets, "Counting"), strict=True))
    heard = {target: own for target, (_, own) in surveyed.items() if own.sum() >= 2}
    left_out = {target: surveyed[target][0] for target in targets if target not in heard}

    def gaps(words: list[Target], vectors: Vectors, size: int, ordinary: int) -> Array:
        style = Style.of(comparison, vectors, _ORDINARY_WORDS, ordinary)

        def weigh(target: Target) -> float:
            sample = comparison.sample(target, size)
            own = style.removed(vectors(sample), sample.groups)
            return _gap(own, sample, heard[target], comparison.groups.is_ordered)

        return np.array(list(parallel_map(weigh, words, "Screening")))

    words, model = list(heard), viewpoint.model(comparison.index.language)
    if len(words) > (passed := keep * (_SKIMMED if model else 1)):
        by_counts = gaps(words, Viewpoint(viewpoint.space).vectors, counted, ordinary=20)
        words = _best(words, by_counts, passed)
    for usages, times in _SKIMS:
        if model and len(words) > times * keep:
            skimmed = gaps(words, Skim(model).vectors, ceil(usages / groups) + 1, ordinary=2)
            words = _best(words, skimmed, times * keep)
    return Screened(words, len(heard), left_out)


@dataclass(frozen=True)
class Skim:
    """The word's state alone, from half the context and two thirds of the layers.

    That takes a third of the time of a reading, and sets planted senses apart as well.
    """

    model: LanguageModel

    def vectors(self, sample: Sample) -> Array:
        lines = [line for part in sample.parts for line in sentences(part)]
        return unit((self._states(lines) - self._usual.mean(axis=0)) / self._usual.std(axis=0))

    @cached_property
    def _usual(self) -> Array:
        return self._states(yardstick.WORDS)

    def _states(self, lines: Sequence[Example]) -> Array:
        asked = self.model.prompts(lines, Language(), self.model.reach // 2)
        bare = [p._replace(pieces=p.pieces[: p.stop] + p.pieces[p.resume :]) for p in asked]
        return self.model.states(bare, max(2 * self.model.network.depth // 3, 1), _skimmed)[:, 0]


def _skimmed(prompt: Prompt, states: Array) -> Array:
    return np.asarray(states[prompt.start : prompt.stop].mean(axis=0))


def _gap(vectors: Array, sample: Sample, is_heard: Array, is_ordered: bool) -> float:
    """The widest between a run of groups and the rest, believed less where a side is thin."""
    sides = runs_among(is_heard, is_ordered)
    rest = ~sides & is_heard
    thinner = np.minimum(sides @ sample.sizes, rest @ sample.sizes)
    gaps = similarities(vectors, sample).between(sides, rest).gaps
    return float(np.max(np.nan_to_num(gaps) * thinner / (thinner + _HALF_BELIEVED)))


def _best(words: list[Target], merits: Array, count: int) -> list[Target]:
    return [words[number] for number in np.argsort(-merits, kind="stable")[:count]]
