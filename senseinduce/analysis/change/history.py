"""What became of a sense: its shares, its turn, and the lines that show it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np

from senseinduce.analysis.change.distances import Similarities
from senseinduce.analysis.change.results import SenseChange, Verdict
from senseinduce.analysis.change.sampling import Comparison, Sample
from senseinduce.analysis.change.statistics import FALSE_DISCOVERIES, intervals
from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import Contexts, contexts_of
from senseinduce.runtime.arrays import Array
from senseinduce.vectors.algebra import unit

_TRACE, _TRACE_RATIO = 0.05, 0.15  # a share of clear usages below both is as good as none
_MOST_ERRORS = 0.1  # a share above this is more than none, however unclear its usages
_DOUBTFUL = 0.25  # of a sense's usages, those nearest to other senses, attest nothing
_LEAST_DRIFT = 0.005  # so that groups of one style have a yardstick too
_EARLIER = 100  # usages more are read, for a new sense's first
_LINES = 5  # of a sense in a group


class Attestation(NamedTuple):
    """As in `SenseChange`."""

    first: Example
    unread: int | None = None
    stray: Example | None = None


@dataclass(frozen=True)
class History:
    """A sample whose usages have senses."""

    comparison: Comparison
    sample: Sample
    vectors: Array
    senses: Array  # [usage] -1 for none
    drift: float
    encode: Callable[[Contexts, Array], Array] | None  # more usages, given their groups

    def of_sense(self, sense: int, id: str, label: str, run: Array, p_value: float) -> SenseChange:
        """With the verdict that holds if its shift in that run of groups is significant."""
        names, totals = self.comparison.groups.names, self._counts.sum(axis=1)
        shares = (self._counts[:, sense] / totals.clip(1)).round(4).tolist()
        bounds = self._intervals[:, :, sense].T.round(4).tolist()
        verdict, turned, until = self._turn(sense, run)
        is_new = verdict == "new" and p_value <= FALSE_DISCOVERIES
        return SenseChange(
            id=id,
            label=label,
            verdict=verdict,
            shares={name: shares[g] if totals[g] else None for g, name in enumerate(names)},
            intervals={name: (*bounds[g],) if totals[g] else None for g, name in enumerate(names)},
            turned=names[turned],
            until=None if until is None else names[until],
            p_value=p_value,
            effect=round(self._effect(sense, run), 2),
            **self._first(sense, turned if is_new else None)._asdict(),
            lines={name: self._lines(sense, group) for group, name in enumerate(names)},
        )

    @cached_property
    def _members(self) -> Array:
        return np.asarray(self.senses == np.arange(self.senses.max() + 1)[:, None])

    @cached_property
    def _counts(self) -> Array:
        """[group, sense]"""
        return np.asarray(np.eye(len(self.sample.counts))[:, self.sample.groups] @ self._members.T)

    @cached_property
    def _intervals(self) -> Array:
        sample = self.sample
        return intervals(
            sample.by_document(self._members), sample.document_groups, len(sample.counts)
        )

    @cached_property
    def _centres(self) -> Array:
        return unit(self._members @ self.vectors)

    @cached_property
    def _is_clear(self) -> Array:
        """[usage] whether it is no borderline case, as nearly all of a tagger's errors are."""
        is_clear = np.zeros(len(self.senses), bool)
        for sense, rows in enumerate(self._members):
            clearness = self._clearness(self.vectors[rows], sense)
            is_clear[rows] = clearness >= np.quantile(clearness, _DOUBTFUL, method="lower")
        return is_clear | (len(self._members) == 1)

    def _effect(self, sense: int, run: Array) -> float:
        """The share that shifted, times how many drifts the sense lies from the others."""
        is_own, groups = self._members[sense], self.sample.groups
        rest = self.sample.is_heard & ~run
        shift = is_own[run[groups]].mean() - is_own[rest[groups]].mean()
        parts = Similarities.of(self.vectors, is_own.astype(int), 2)
        [gap] = np.nan_to_num(parts.between(*np.eye(2)[:, None]).gaps)
        return float(abs(shift) * max(gap, 0) / max(self.drift, _LEAST_DRIFT))

    def _turn(self, sense: int, run: Array) -> tuple[Verdict, int, int | None]:
        """What befell it in a run of groups; where that began; and where it ended, if it did."""
        numbers, inside, rest = (
            np.arange(len(run)),
            np.flatnonzero(run),
            self.sample.is_heard & ~run,
        )
        is_ordered = self.comparison.groups.is_ordered
        later = rest & (numbers > inside[-1]) & is_ordered
        earlier, start = rest & ~later, int(inside[0])
        until = int(inside[-1]) if later.any() else None

        def share(groups: Array, counted: Array | bool = True) -> float:
            return float((self._members[sense] & counted)[groups[self.sample.groups]].mean())

        def is_trace(groups: Array, beside: Array) -> bool:
            few, many = share(groups, self._is_clear), share(beside, self._is_clear)
            return few <= min(_TRACE, _TRACE_RATIO * many) and share(groups) <= _MOST_ERRORS

        def is_plain(group: int) -> bool:
            """The test finds the steepest step, and a sense may be plain to see beyond that."""
            return is_ordered and share(numbers == group, self._is_clear) > _TRACE

        def lost_in(groups: Array) -> tuple[Verdict, int, None]:
            onward = np.flatnonzero(groups).tolist()
            return "lost", next(dropwhile(is_plain, onward), onward[-1]), None

        if share(run) <= share(rest):
            is_lost = until is None and is_trace(run, earlier)
            return lost_in(run) if is_lost else ("falling", start, until)
        if is_trace(earlier, run):
            backward = np.flatnonzero(earlier).tolist()[::-1]
            return "new", min(takewhile(is_plain, backward), default=start), until
        return lost_in(later) if later.any() and is_trace(later, run) else ("rising", start, until)

    def _clearness(self, vectors: Array, sense: int) -> Array:
        """How much nearer each is to this sense than to any other."""
        nearness = vectors @ self._centres.T
        others = np.delete(nearness, sense, axis=1).max(axis=1, initial=0)
        return np.asarray(nearness[:, sense] - others)

    def _lines(self, sense: int, group: int) -> tuple[Example, ...]:
        """The clearest, of different documents where there are enough."""
        rows = np.flatnonzero(self._members[sense] & (self.sample.groups == group))
        rows = rows[np.argsort(-self._clearness(self.vectors[rows], sense), kind="stable")]
        leads = np.sort(np.unique(self.sample.documents[rows], return_index=True)[1])
        chosen = list(dict.fromkeys([*rows[leads], *rows]))[:_LINES]
        return tuple(map(self.sample.line, chosen))

    def _first(self, sense: int, new_in: int | None) -> Attestation:
        """Its earliest clear usage that later ones bear out; without dates, its clearest.

        Before the group that it is `new_in`, a usage is likelier an error, and is only a stray.
        """
        sample, comparison = self.sample, self.comparison
        is_own, clearness = self._members[sense], self._clearness(self.vectors, sense)
        if not comparison.groups.is_ordered:
            return Attestation(sample.line(int(np.where(is_own, clearness, -np.inf).argmax())))
        is_clear = is_own & self._is_clear
        bar, onset = clearness[is_clear].min(), min(new_in or 0, sample.groups[is_clear].max())
        rate = min(_TRACE, _TRACE_RATIO * is_clear[sample.groups >= onset].mean())
        order = np.lexsort((-clearness, sample.moments, sample.groups))
        later = order[sample.groups[order] >= onset][::-1]
        row = later[_reach(is_clear[later], rate) - 1]
        first, moment = sample.line(row), sample.moments[row]
        is_stray = (
            is_clear & (clearness >= np.median(clearness[is_own])) & (sample.moments < moment)
        )
        stray = next(map(sample.line, order[is_stray[order]]), None)

        found, groups, moments = comparison.unsampled(sample, before=moment)
        read = np.flatnonzero(groups >= onset)[: _EARLIER if self.encode and new_in else 0]
        if self.encode and len(read):
            vectors = self.encode(contexts_of(comparison.index, found[read]), groups[read])
            if reach := _reach(self._clearness(vectors, sense) >= max(bar, 0), rate):
                [first] = lines_of(comparison.index, found[read[reach - 1 : reach]])
                moment = moments[read[reach - 1]]
        unread = np.count_nonzero(np.delete(moments, read) < moment)
        is_earlier = np.any(is_stray & (sample.moments < moment))
        return Attestation(first, int(unread), stray if is_earlier else None)


def _reach(is_clear: Array, rate: float) -> int:
    """How far back a sense's usages come oftener than errors would, given the latest first.

    >>> _reach(np.array([1, 0, 1, 0, 0, 0, 0, 0, 1]), rate=0.2)
    3
    """
    return int(np.append(0, np.cumsum(is_clear - rate)).argmax())
