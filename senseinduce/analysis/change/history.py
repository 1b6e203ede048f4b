"""What became of a sense: its shares, its turn, and the lines that show it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, takewhile

import numpy as np

from senseinduce.analysis.change.results import SenseChange, Verdict
from senseinduce.analysis.change.sampling import Comparison, Sample
from senseinduce.analysis.change.statistics import FALSE_DISCOVERIES, intervals
from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import Contexts, contexts_of
from senseinduce.runtime.arrays import Array
from senseinduce.vectors.algebra import unit

_TRACE, _TRACE_RATIO = 0.05, 0.15  # a share of clear usages below both is as good as none
_DOUBTFUL = 0.25  # of a sense's usages, those nearest to other senses, attest nothing
_EARLIER = 100  # usages more are read, for a new sense's first
_LINES = 5  # of a sense in a group


@dataclass(frozen=True)
class History:
    """A sample whose usages have senses."""

    comparison: Comparison
    sample: Sample
    vectors: Array
    senses: Array  # [usage] -1 for none
    encode: Callable[[Contexts, Array], Array] | None  # more usages, given their groups

    def of_sense(self, sense: int, id: str, label: str, run: Array, p_value: float) -> SenseChange:
        """With the verdict that holds if its shift in that run of groups is significant."""
        names, totals = self.comparison.groups.names, self._counts.sum(axis=1)
        shares = (self._counts[:, sense] / totals.clip(1)).round(4).tolist()
        bounds = self._intervals[:, :, sense].T.round(4).tolist()
        verdict, turned, until = self._turn(sense, run)
        is_new = verdict == "new" and p_value <= FALSE_DISCOVERIES
        first, unread = self._first(sense, turned if is_new else None)
        return SenseChange(
            id=id,
            label=label,
            verdict=verdict,
            shares={name: shares[g] if totals[g] else None for g, name in enumerate(names)},
            intervals={name: (*bounds[g],) if totals[g] else None for g, name in enumerate(names)},
            turned=names[turned],
            until=None if until is None else names[until],
            p_value=p_value,
            first=first,
            unread=unread,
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
            return few <= min(_TRACE, _TRACE_RATIO * many)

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

    def _first(self, sense: int, new_in: int | None) -> tuple[Example, int | None]:
        """Its earliest clear usage, and how many earlier ones are unread; or else its clearest.

        Before the group that it is `new_in`, a usage is likelier an error, and must be typical.
        """
        sample, comparison = self.sample, self.comparison
        rows = np.flatnonzero(self._members[sense])
        clearness = self._clearness(self.vectors[rows], sense)
        if not comparison.groups.is_ordered:
            return sample.line(rows[clearness.argmax()]), None
        is_early = np.arange(len(sample.counts)) < (new_in or 0)
        usual, typical = clearness[self._is_clear[rows]].min(), np.median(clearness)
        bars = np.where(is_early, typical, usual)  # [group]
        order = np.lexsort((-clearness, sample.moments[rows], sample.groups[rows]))
        row = rows[order[(clearness >= bars[sample.groups[rows]])[order].argmax()]]
        found, groups, moments = comparison.unsampled(sample, before=sample.moments[row])
        if new_in is None or not (self.encode and len(found)):
            return sample.line(row), len(found)
        groups = groups[:_EARLIER]
        vectors = self.encode(contexts_of(comparison.index, found[:_EARLIER]), groups)
        clear = np.flatnonzero(self._clearness(vectors, sense) >= bars[groups].clip(0))
        if not len(clear):
            return sample.line(row), len(moments[_EARLIER:])
        unread = np.count_nonzero(moments[_EARLIER:] < moments[clear[-1]])
        return next(lines_of(comparison.index, found[clear[-1:]])), int(unread)
