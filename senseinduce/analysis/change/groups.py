"""The periods, values or corpora that are compared, and the documents that each holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import combinations, count
from typing import Any, NamedTuple

import numpy as np

from senseinduce.corpus.fields import Field
from senseinduce.corpus.metadata import check_values
from senseinduce.corpus.values import Date, Unreadable, fold
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.reporting import counted, listed, note, option

MOST_GROUPS = 40
_ROUND_PERIODS = 10  # at most
_YEAR = timedelta(366)
_SPAN = re.compile(r"(\d{4})\s*[-–]\s*(\d{4})")


@dataclass(frozen=True)
class Groups:
    """Their names, and whether they follow one another, as periods do."""

    names: tuple[str, ...]
    is_ordered: bool

    def __len__(self) -> int:
        return len(self.names)


class Division(NamedTuple):
    groups: Groups
    numbers: dict[str, int]  # the group of each text of the field that is in one


def divide(field: Field, periods: Sequence[str] | None) -> Division:
    """Into the periods that are given; or else round periods, or the field's few values."""
    members = _given(field, periods) if periods else _found(field)
    if len(members) < 2:
        raise InputError(
            f"There is nothing to compare: {field.name!r} makes "
            f"{counted(len(members), 'group')}. {field.summary()}"
        )
    if len(members) > MOST_GROUPS:
        raise SettingError(
            f"{field.name!r} makes {len(members):,} groups, and the limit is {MOST_GROUPS}. "
            f"Choose some with {option('periods')}."
        )

    def start(name: str) -> float:
        """Of its first document; or, if it has none, the first number in its name."""
        if members[name] and field.kind != "text":
            return min(moment(field, text) for text in members[name])
        return float(number[0]) if (number := re.search(r"\d+", name)) else np.inf

    is_ordered = field.kind != "text" or all(map(_SPAN.fullmatch, members))
    names = sorted(members, key=start) if is_ordered else list(members)
    numbers = {text: number for number, name in enumerate(names) for text in members[name]}
    return Division(Groups(tuple(names), is_ordered), numbers)


def moment(field: Field, text: str) -> float:
    """A number that orders the field's texts in time: for a date, its year and a fraction."""
    value = field.value(text)
    if isinstance(value, Date):
        return value.first.year + (value.first - datetime(value.first.year, 1, 1)) / _YEAR
    return float(value) if isinstance(value, int | float) else np.inf


def runs(count: int, is_ordered: bool) -> Array:
    """[run, group] each set of groups to hold against the rest: one, or some that are adjacent.

    The first is never among adjacent ones, as the rest would then be the same test.

    >>> runs(3, is_ordered=True).astype(int).tolist()
    [[0, 1, 0], [0, 1, 1], [0, 0, 1]]
    """
    groups = np.arange(count)
    if not is_ordered and count > 2:
        return np.eye(count, dtype=bool)
    spans = combinations(range(1, count + 1), 2)
    return np.array([(start <= groups) & (groups < stop) for start, stop in spans])


def runs_among(is_counted: Array, is_ordered: bool) -> Array:
    """[run, group] the `runs` of some of the groups."""
    found = runs(int(is_counted.sum()), is_ordered)
    return np.asarray(found @ np.eye(len(is_counted), dtype=bool)[is_counted])


def _given(field: Field, periods: Sequence[str]) -> dict[str, set[str]]:
    conditions = {name: _as_condition(field, name) for name in periods}
    if len(set(map(fold, periods))) < max(len(periods), 2):
        raise SettingError(
            f"{option('periods')} takes two or more that differ, such as 1790..1899,1945..2021, "
            f"and was given {','.join(periods)}."
        )
    members = {name: field.matching(condition) for name, condition in conditions.items()}
    # A period of a longer series may be empty. It is then reported as that.
    is_series = field.kind != "text" and sum(map(bool, members.values())) >= 2
    check_values(field, [conditions[name] for name in periods if members[name] or not is_series])
    for first, second in combinations(periods, 2):
        if both := members[first] & members[second]:
            raise SettingError(
                f"{first} and {second} overlap: both hold {min(both)!r}. Give each document one."
            )
    if not any(map(field.is_bounded, conditions.values())) and "" in field.counts:
        field.report_gaps()
    return members


def _as_condition(field: Field, period: str) -> str:
    """1790-1899 is a range too, unless a document has just that."""
    span = field.kind != "text" and period not in field.counts and _SPAN.fullmatch(period)
    return f"{span[1]}..{span[2]}" if span else period


def _found(field: Field) -> dict[str, set[str]]:
    values = {text: field.value(text) for text in field.counts}
    known = {t: v for t, v in values.items() if v is not None and not isinstance(v, Unreadable)}
    field.report_gaps()
    names: dict[Any, str] = {}
    members: dict[str, set[str]] = {}
    for text in sorted(known):
        key = fold(text) if field.kind == "text" else known[text]
        members.setdefault(names.setdefault(key, text.strip()), set()).add(text)
    if field.kind == "text" or len(members) <= _ROUND_PERIODS:
        field.report_ambiguity()
        return dict(sorted(members.items(), key=lambda member: fold(member[0])))
    members = {period: field.matching(period) for period in _round_periods(field, known)}
    if left_out := known.keys() - set[str]().union(*members.values()):
        documents = counted(sum(field.counts[text] for text in left_out), "document")
        note(f"Left out, as no one period has them: {documents} ({listed(sorted(left_out), 5)}).")
    return {period: texts for period, texts in members.items() if texts}


def _round_periods(field: Field, known: dict[str, Any]) -> list[str]:
    """The shortest round periods of which there are few enough. Empty ones do not count."""
    if field.kind == "date":
        days = {value.first.date() for value in known.values()}
        if len(days) <= _ROUND_PERIODS:
            return list(map(date.isoformat, sorted(days)))
        if len({day.year for day in days}) < 3:
            months = {12 * day.year + day.month - 1 for day in days}
            return _months(months) if len(months) >= 3 else _days(min(days), max(days))
        numbers = {day.year for day in days}
    elif all(value % 1 == 0 for value in known.values()):
        numbers = set(map(int, known.values()))
    else:
        raise SettingError(
            f"{field.name!r} has fractions, so there are no round periods. {field.summary()} "
            f"Give ranges with {option('periods')}."
        )
    width = next(w for w in _widths() if len({n // w for n in numbers}) <= _ROUND_PERIODS)
    starts = sorted({number // width * width for number in numbers})
    return [f"{start}..{start + width - 1}" if width > 1 else str(start) for start in starts]


def _months(months: set[int]) -> list[str]:
    def name(month: int) -> str:
        return f"{month // 12:04}-{month % 12 + 1:02}"

    if len(months) <= _ROUND_PERIODS:
        return list(map(name, sorted(months)))
    quarters = sorted({month // 3 * 3 for month in months})
    return [f"{name(start)}..{name(start + 2)}" for start in quarters]


def _days(first: date, last: date) -> list[str]:
    width = (last - first).days // _ROUND_PERIODS + 1
    starts = (first + timedelta(n) for n in range(0, (last - first).days + 1, width))
    return [f"{start}..{start + timedelta(width - 1)}" for start in starts]


def _widths() -> Iterator[int]:
    yield from (1, 2, 5)
    yield from (step * 10**power for power in count() for step in (10, 20, 25, 50))
