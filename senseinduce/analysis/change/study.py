"""One word: its senses over all groups, their shares, and what became of each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from senseinduce.analysis.change import distances
from senseinduce.analysis.change.branches import branches, with_branch
from senseinduce.analysis.change.distances import Similarities, Style, Viewpoint
from senseinduce.analysis.change.history import History
from senseinduce.analysis.change.results import WordChange
from senseinduce.analysis.change.sampling import FEWEST_DOCUMENTS, FEWEST_USAGES, Comparison, Sample
from senseinduce.analysis.change.statistics import Test
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.index import Index
from senseinduce.graphs.trees import average_link, cut
from senseinduce.methods.base import Job, Method
from senseinduce.methods.shared.describe import LABEL_WORDS, describe, find_clues, label_of
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import listed
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.word import Word
from senseinduce.vectors.space import Space

_ORDINARY_WORDS = 40
_DRIFTS = 2  # senses that lie closer than this many of an ordinary word's are one


@dataclass(frozen=True)
class Study:
    """What all the words of one comparison share."""

    comparison: Comparison
    method: Method
    background: Index
    senses: int | None
    size: int  # most usages of a word from a group
    is_thorough: bool  # seeks senses that the method missed, and usages before the sample's first
    followed: Inventory | None = None  # whose senses are counted, in place of new ones

    @cached_property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(lambda: Space.of(self.background), self.method)

    @cached_property
    def style(self) -> Style:
        size = 4 if len(self.comparison.groups) <= 4 else 2
        return Style.of(self.comparison, self.viewpoint.vectors, _ORDINARY_WORDS, size)

    def word(self, word: Word, words: int) -> WordChange:
        """With the verdicts that hold if its shifts are significant: see `WordChange.judged`.

        Args:
            word: Which has no senses yet, unless it is `followed`.
            words: How many are tested in all.
        """
        names, sample = self.comparison.groups.names, self.comparison.sample(word.target, self.size)
        found = WordChange(
            word,
            counts=dict(zip(names, sample.counts.tolist(), strict=True)),
            sampled=dict(zip(names, sample.sizes.tolist(), strict=True)),
            notes=word.notes + _gaps(sample, names),
        )
        if np.count_nonzero(sample.is_heard) < 2:
            return replace(found, status=status_of(sample.counts))
        encode = self.viewpoint.encoder(sample)
        raw = np.vstack(list(map(encode, sample.parts)))
        vectors = self.style.removed(raw, sample.groups)
        if self.followed:
            word, senses = _tagged(word, sample, self.followed)
        else:
            word = self._with_senses(word, sample, vectors)
            senses = word.sense_of(word.usages.clusters if word.usages else [])
        if not word.senses:
            return replace(found, status="too little text", notes=(*found.notes, *word.notes[-1:]))
        test = Test(
            sample, sample.sides(self.comparison.groups.is_ordered), words, self.comparison.seed
        )
        labels = {sense.id: sense.label for sense in word.senses}
        shifts = test.of_senses(senses)
        may_part = self.is_thorough and not (self.senses or self.followed)
        if may_part and len(parts := branches(raw, vectors, senses, self.style.drift)):
            senses, shifts = with_branch(test, senses, shifts, parts)
        if senses.max() == len(labels):
            labels[f"{word.name}#{len(labels) + 1}"] = _label_of_last(word, sample, senses)

        def encode_more(contexts: Contexts, groups: Array) -> Array:
            return self.style.removed(encode(contexts), groups)

        more = encode_more if self.is_thorough else None
        history = History(self.comparison, sample, vectors, senses, self.style.drift, more)
        changes = (
            history.of_sense(number, id, label, test.sides[run], float(p_value))
            for number, ((id, label), run, p_value) in enumerate(
                zip(labels.items(), shifts.runs, shifts.p_values, strict=True)
            )
        )
        score = round(distances.score(vectors, sample, test.sides, self.style.likeness), 4)
        return replace(found, word=word, score=score, senses=tuple(changes))

    def _with_senses(self, word: Word, sample: Sample, vectors: Array) -> Word:
        contexts, comparison = sample.contexts, self.comparison
        is_table = contexts.index is not comparison.index or bool(comparison.texts[-1].text.table)
        job = Job(
            word.target,
            contexts,
            contexts.index,
            self.background,
            self.senses,
            comparison.seed,
            is_table,
        )
        induced = self.method.induce(job)
        found = describe(word, induced, contexts.index, contexts, job.space)
        if self.senses or len(found.senses) < 2 or not found.usages:
            return found
        kept = _beyond_style(vectors, found.sense_of(found.usages.clusters), self.style.drift)
        if kept.max() + 1 == len(found.senses):
            return found
        groups = np.append(kept, -1)[found.sense_of(np.arange(len(induced.groups)))]
        return describe(word, replace(induced, groups=groups), contexts.index, contexts, job.space)


def _tagged(word: Word, sample: Sample, inventory: Inventory) -> tuple[Word, Array]:
    """The word with those of its senses that the sample has, and each usage's among them."""
    tags = word.predict(sample.contexts, inventory.origin(word).space).senses
    met = np.unique(tags[tags >= 0])
    senses = np.where(tags >= 0, met.searchsorted(tags), -1)
    return replace(word, senses=tuple(word.senses[number] for number in met)), senses


def status_of(counts: Array) -> str:
    """Why a word with these counts in the groups is not compared."""
    return "absent" if np.count_nonzero(counts) < 2 else "too little text"


def _gaps(sample: Sample, names: tuple[str, ...]) -> tuple[str, ...]:
    absent = [name for name, count in zip(names, sample.counts, strict=True) if not count]
    thin = [
        f"{names[group]} ({sample.counts[group]:,})"
        for group in np.flatnonzero(~sample.is_heard & (sample.counts > 0))
    ]
    enough = f"It takes {FEWEST_USAGES} distinct usages, from {FEWEST_DOCUMENTS} documents."
    return (
        *[f"Absent from {listed(absent)}."] * bool(absent),
        *[f"Too few usages to compare in {listed(thin)}. {enough}"] * bool(thin),
    )


def _label_of_last(word: Word, sample: Sample, senses: Array) -> str:
    """By its clues, as its substitutes are mostly those of the sense that it came from."""
    contexts = sample.contexts
    clues = find_clues(contexts.index, contexts, senses, senses.max() + 1, word.target.words)[-1]
    return f"(near {label_of(word, list(map(contexts.word, clues.words[:LABEL_WORDS])))})"


def _beyond_style(vectors: Array, senses: Array, drift: float) -> Array:
    """Each sense's number, once those are joined that differ only as any word does by group."""
    count, is_tagged = senses.max() + 1, senses >= 0
    first, second = np.eye(count)[np.indices((count, count)).reshape(2, -1)]
    gaps = Similarities.of(vectors[is_tagged], senses[is_tagged], count).between(first, second).gaps
    gaps = np.nan_to_num(gaps, nan=1).reshape(count, count).clip(0)
    return cut(average_link(1 - gaps, np.bincount(senses[is_tagged])), height=_DRIFTS * drift)
