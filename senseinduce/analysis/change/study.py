"""One word: its senses over all groups, their shares, and what became of each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from senseinduce.analysis.change import distances, statistics
from senseinduce.analysis.change.distances import Similarities, Style, Viewpoint
from senseinduce.analysis.change.results import SenseChange, Verdict, WordChange
from senseinduce.analysis.change.sampling import FEWEST_DOCUMENTS, FEWEST_USAGES, Comparison, Sample
from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.index import Index
from senseinduce.graphs.trees import average_link, cut
from senseinduce.methods.base import Job, Method
from senseinduce.methods.shared.describe import describe
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import listed
from senseinduce.senses.word import Word
from senseinduce.vectors.algebra import unit
from senseinduce.vectors.space import Space

_ORDINARY_WORDS = 40
_DRIFTS = 2  # senses that lie closer than this many of an ordinary word's are one
_TRACE, _TRACE_RATIO = 0.05, 0.1  # a share below both is as good as none: a tagger errs that much
_DOUBTFUL = 0.25  # of a sense's usages, those nearest to other senses, attest nothing
_EARLIER = 100  # usages more are read, for a new sense's first
_LINES = 5  # of a sense in a group


@dataclass(frozen=True)
class Study:
    """What all the words of one comparison share."""

    comparison: Comparison
    method: Method
    background: Index
    senses: int | None
    size: int  # most usages of a word from a group
    seeks_firsts: bool  # beyond the sample

    @cached_property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(lambda: Space.of(self.background), self.method)

    @cached_property
    def style(self) -> Style:
        size = 4 if len(self.comparison.groups) <= 4 else 2
        return Style.of(self.comparison, self.viewpoint, _ORDINARY_WORDS, size)

    def word(self, word: Word, words: int) -> WordChange:
        """With the verdicts that hold if its shifts are significant: see `WordChange.judged`.

        Args:
            word: Which has no senses yet.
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
        vectors = self.style.removed(np.vstack(list(map(encode, sample.parts))), sample.groups)
        word = self._with_senses(word, sample, vectors)
        if not word.usages:
            return replace(found, status="too little text", notes=(*found.notes, word.notes[-1]))
        sides = sample.sides(self.comparison.groups.is_ordered)
        tagged = _Tagged(self, word, sample, encode, vectors, word.sense_of(word.usages.clusters))
        score = round(distances.score(vectors, sample, sides), 4)
        return replace(found, word=word, score=score, senses=tagged.changes(sides, words))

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


def _beyond_style(vectors: Array, senses: Array, drift: float) -> Array:
    """Each sense's number, once those are joined that differ only as any word does by group."""
    count, is_tagged = senses.max() + 1, senses >= 0
    first, second = np.eye(count)[np.indices((count, count)).reshape(2, -1)]
    gaps = Similarities.of(vectors[is_tagged], senses[is_tagged], count).between(first, second).gaps
    gaps = np.nan_to_num(gaps, nan=1).reshape(count, count).clip(0)
    return cut(average_link(1 - gaps, np.bincount(senses[is_tagged])), height=_DRIFTS * drift)


@dataclass(frozen=True)
class _Tagged:
    """A sample whose usages have senses."""

    study: Study
    word: Word
    sample: Sample
    encode: distances.Encode
    vectors: Array
    senses: Array  # [usage] -1 for none

    def changes(self, sides: Array, words: int) -> tuple[SenseChange, ...]:
        sample, comparison, count = self.sample, self.study.comparison, len(self.word.senses)
        names = comparison.groups.names
        counts = statistics.tally(
            self.senses, sample.documents, (sample.documents.max() + 1, count)
        )
        groups = sample.groups[np.unique(sample.documents, return_index=True)[1]]
        by_group = statistics.tally(self.senses, sample.groups, (len(names), count))
        totals = by_group.sum(axis=1)
        bounds = statistics.intervals(counts, groups, len(names)).round(4)
        tested = sample.is_heard[groups] & counts.any(axis=1)
        shifts = statistics.shifts(counts[tested], groups[tested], sides, words, comparison.seed)

        changes = []
        for number, sense in enumerate(self.word.senses):
            run = sides[shifts.runs[number]]
            verdict, turned, until = self._turn(by_group[:, number], totals, run)
            shares = (by_group[:, number] / totals.clip(1)).round(4).tolist()
            p_value = float(shifts.p_values[number])
            may_be_new = verdict == "new" and p_value <= statistics.FALSE_DISCOVERIES
            first, unread = self._first(number, may_be_new)
            changes.append(
                SenseChange(
                    id=sense.id,
                    label=sense.label,
                    verdict=verdict,
                    shares={n: shares[g] if totals[g] else None for g, n in enumerate(names)},
                    intervals={
                        n: (*bounds[:, g, number].tolist(),) if totals[g] else None
                        for g, n in enumerate(names)
                    },
                    turned=names[turned],
                    until=None if until is None else names[until],
                    p_value=p_value,
                    first=first,
                    unread=unread,
                    lines={name: self._lines(number, group) for group, name in enumerate(names)},
                )
            )
        return tuple(changes)

    def _turn(self, counts: Array, totals: Array, run: Array) -> tuple[Verdict, int, int | None]:
        """What befell a sense in a run of groups; the first; and the last, if others follow."""
        inside, is_heard = np.flatnonzero(run), self.sample.is_heard
        is_ordered = self.study.comparison.groups.is_ordered
        rest = is_heard & ~run
        earlier = rest & (np.arange(len(run)) < inside[0]) if is_ordered else rest
        now, otherwise, before = (
            counts[g].sum() / max(totals[g].sum(), 1) for g in (run, rest, earlier)
        )
        is_over = is_ordered and bool(is_heard[inside[-1] + 1 :].any())
        verdict: Verdict
        if now > otherwise:
            verdict = "new" if before <= min(_TRACE, _TRACE_RATIO * now) else "rising"
        else:
            is_gone = now <= min(_TRACE, _TRACE_RATIO * before) and not is_over
            verdict = "lost" if is_gone else "falling"
        return verdict, int(inside[0]), int(inside[-1]) if is_over else None

    @cached_property
    def _centres(self) -> Array:
        return unit((self.senses == np.arange(len(self.word.senses))[:, None]) @ self.vectors)

    def _clearness(self, vectors: Array, sense: int) -> Array:
        """How much nearer each is to this sense than to any other."""
        nearness = vectors @ self._centres.T
        others = np.delete(nearness, sense, axis=1).max(axis=1, initial=0)
        return np.asarray(nearness[:, sense] - others)

    def _lines(self, sense: int, group: int) -> tuple[Example, ...]:
        """The clearest, of different documents where there are enough."""
        rows = np.flatnonzero((self.senses == sense) & (self.sample.groups == group))
        rows = rows[np.argsort(-self._clearness(self.vectors[rows], sense), kind="stable")]
        leads = np.sort(np.unique(self.sample.documents[rows], return_index=True)[1])
        chosen = list(dict.fromkeys([*rows[leads], *rows]))[:_LINES]
        return tuple(map(self.sample.line, chosen))

    def _first(self, sense: int, may_be_new: bool) -> tuple[Example, int | None]:
        """Its earliest clear usage; and how many of the word's earlier usages were not read."""
        sample, comparison = self.sample, self.study.comparison
        rows = np.flatnonzero(self.senses == sense)
        clearness = self._clearness(self.vectors[rows], sense)
        bar = np.quantile(clearness, _DOUBTFUL, method="lower") * (len(self.word.senses) > 1)
        order = np.lexsort((-clearness, sample.moments[rows], sample.groups[rows]))
        row = rows[order[(clearness[order] >= bar).argmax()]]
        if not comparison.groups.is_ordered:
            return sample.line(row), None
        found, groups, moments = comparison.unsampled(sample, before=sample.moments[row])
        if not (may_be_new and self.study.seeks_firsts and len(found)):
            return sample.line(row), len(found)
        contexts = contexts_of(comparison.index, found[:_EARLIER])
        vectors = self.study.style.removed(self.encode(contexts), groups[:_EARLIER])
        senses = self.word.predict(contexts, self.study.viewpoint.space).senses
        clear = np.flatnonzero((senses == sense) & (self._clearness(vectors, sense) >= bar))
        if not len(clear):
            return sample.line(row), len(moments[_EARLIER:])
        unread = np.count_nonzero(moments[_EARLIER:] < moments[clear[-1]])
        return next(lines_of(comparison.index, found[clear[-1:]])), int(unread)
