"""Numbers and dates, read from the usual spellings. A column's values show how to read each."""

import calendar
import operator
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, datetime, timedelta
from functools import cache
from typing import Any

lazy from babel.dates import get_month_names


@dataclass(frozen=True, order=True, slots=True)
class Date:
    """The time that a date covers, to the second: all of 1945 for `1945`. Zones are left out."""

    first: datetime
    last: datetime

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None, *time: int) -> Date:
        first = datetime(year, 1 if month is None else month, 1 if day is None else day)
        last_month = month or 12
        last = datetime(year, last_month, day or calendar.monthrange(year, last_month)[1])
        early, late = (*time, 0, 0, 0), (*time, *(23, 59, 59)[len(time) :])
        return cls(
            first.replace(hour=early[0], minute=early[1], second=early[2]),
            last.replace(hour=late[0], minute=late[1], second=late[2]),
        )

    def __str__(self) -> str:
        """In ISO 8601, and no more exact than it is: 1945-05, or 1914/1918."""
        first, last = self.first.isoformat(), self.last.isoformat()
        shared = (first[:n] for n in (19, 16, 10, 7, 4) if first[:n] == last[:n])
        return next(shared, f"{first[:4]}/{last[:4]}")


type Number = int | float


@dataclass(frozen=True)
class Unreadable:
    """A value that is not of its field's type, or is ambiguous between its `readings`."""

    reason: str
    readings: tuple[Number, ...] | tuple[Date, ...] = ()


@dataclass(frozen=True)
class Bounds:
    """Two numbers or two moments. Either may be None."""

    low: Any
    high: Any
    is_strict: bool = False  # they are outside it themselves

    def holds(self, value: Number | Date) -> bool:
        ends = self._ends(value)
        return ends is not None and self._is_between(*ends)

    def overlaps(self, value: Number | Date) -> bool:
        ends = self._ends(value)
        return ends is not None and self._is_between(ends[1], ends[0])

    def _ends(self, value: Number | Date) -> tuple[Any, Any] | None:
        if not isinstance(value, Date):
            if not isinstance(self.low or self.high, datetime):
                return value, value
            if value % 1 or not MINYEAR <= value <= MAXYEAR:
                return None
            value = Date.of(int(value))
        return value.first, value.last

    def _is_between(self, first: Any, last: Any) -> bool:
        before = operator.lt if self.is_strict else operator.le
        is_late = self.low is None or before(self.low, first)
        return bool(is_late and (self.high is None or before(last, self.high)))


_LANGUAGES = (
    "de fr es it pt nl sv da nb fi is pl cs sk sl hr ru uk bg sr el hu ro tr et lv lt ca id ar fa "
    "he hi"
)
_DECORATION = re.compile(r"(?<=^-)[$€£¥]|^[$€£¥] ?| ?[$€£¥%]$")
_SPACED = re.compile(r"[-+]?\d{1,3}([ '’]\d{3})+([.,]\d+)?")
# By the decimal mark. Groups of two are Indian.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d{{0,30}}|[1-9]\d{{0,2}}(?:[{group}]\d\d){{0,9}}"
        rf"(?:[{group}]\d{{3}}){{1,9}})([{mark}]\d*)?(e[-+]?\d{{1,2}})?"
    )
    for mark, group in (".,", ",.")
}
_LONGEST = 60  # characters
_LAST_CENTURY = 69  # as in POSIX, a year of two digits from this one up is not in the future
_STAMP = re.compile(r"\d{4}-\d\d-\d\d[t ](?!00:00:00)\d\d:\d\d:\d\d(\.\d+)?(z|[-+][\d:]{2,5})?")
_TIME = re.compile(
    r"(?:(?<=\d)t|,? (?:at |um |à )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?"
    r"(?: ?(?:z|uhr|utc|gmt|[a-z]{1,3}[sd]?t)\b)?(?: ?[-+]\d\d(?::?\d\d)?)?(?: \(\w+\))?"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/._年년] ?(\d\d?)(?:[-/._月월] ?(\d\d?))?)?[.年月日년월일]?")
_YEAR_LAST = re.compile(r"(?:(\d\d?)([-/. ]) ?)?(\d\d?)[-/. ] ?(\d{4}|\d\d)")
_CATALOGUED = re.compile(r"^\[|\]$|(?<=^\d{4})-00-00$|(?<=^\d{4}-\d\d)-00$")  # [1945], 1945-05-00
_YEARS = re.compile(r"(\d{4}) ?[-–/] ?(\d{4})|(\d{3}0)(?:['’]?s|er)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)z?)?")
_HAS_YEAR = re.compile(r"\d{4}|\d\D+\d\d")
_WORD = re.compile(r"[^\d\s.,/'’-]+")
_FILLER = re.compile(
    r"(?<=\d)(st|nd|rd|th|er|º|o)\b|\b(of|the|de|del|den|le|г|года|р|r)\b"
    r"|^(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b|^[^\d\s,]+,(?= \D*\d\d?\D+\d{4})"
)


def fold(text: str) -> str:
    """One spelling of a name or a value. A column of years with gaps is often saved as 1990.0."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def read_numbers(texts: Collection[str]) -> dict[str, Number | Unreadable]:
    """Each of a column's folded texts as a number. 1,234 goes by the column's other values."""
    readings = {text: _numbers(text) for text in texts}
    shown = {mark for each in readings.values() if len(each) == 1 for mark in each}
    if not shown and any(text.isdecimal() and len(text) > 3 for text in texts):
        shown = {mark for mark in ".," if any(mark in text for text in texts)}  # none is grouped
    elif not shown and any(map(str.isdecimal, texts)) and not any("." in text for text in texts):
        shown = {"."}  # 987 beside 1,234
    return {text: _settled(each, shown, "a number") for text, each in readings.items()}


def read_dates(texts: Collection[str], has_counts: bool = False) -> dict[str, Date | Unreadable]:
    """Each of a column's folded texts as a date. 01/02/2024 goes by the column's other values.

    With `has_counts`, a long number counts days as a spreadsheet does, or time as Unix does.
    """
    stamps = _stamps(texts)
    short = [text for text in texts if len(text) <= _LONGEST and text not in stamps]
    days = {_without_time(text)[0] for text in short}
    named = (_words(day) for day in days if _HAS_YEAR.search(day))
    months = _months({words[0] for words in named if len(words) == 1})
    readings = {text: _dates(text, months) for text in short}
    if has_counts:
        readings |= _counted([text for text in short if not readings[text]])
    orders = ({name.partition(" ")[0] for name in each} for each in readings.values())
    shown = {order for each in orders if len(each) == 1 for order in each}
    if "month." not in shown:
        shown.add("day.")  # nobody writes the month first with points
    return {t: stamps.get(t) or _settled(readings.get(t, {}), shown, "a date") for t in texts}


def _stamps(texts: Iterable[str]) -> dict[str, Date]:
    """A short cut for ISO's times, of which a million posts have a million."""
    found = {}
    for text in filter(_STAMP.fullmatch, texts):
        with suppress(ValueError):
            found[text] = Date(moment := datetime.fromisoformat(text[:19]), moment)
    return found


def _settled[T: (Number, Date)](
    readings: Mapping[str, T], shown: set[str], kind: str
) -> T | Unreadable:
    """The one reading, or that of the one convention that the column has `shown`."""
    values = {value for name, value in readings.items() if name.partition(" ")[0] in shown}
    values = values or set(readings.values())
    if len(values) == 1:
        return values.pop()
    if not values:
        return Unreadable(f"is not {kind}")
    ordered = tuple(sorted(values))
    return Unreadable(f"may be {' or '.join(map(str, ordered))}", ordered)


def _numbers(text: str) -> dict[str, Number]:
    """Its value under each decimal mark that fits it."""
    text = _DECORATION.sub("", text.replace("−", "-"))
    if _SPACED.fullmatch(text):
        text = re.sub("[ '’]", "", text)
    found: dict[str, Number] = {}
    for mark, group in ".,", ",.":
        if match := _NUMBERS[mark].fullmatch(text):
            plain = text.replace(group, "").replace(mark, ".")
            number = float(plain) if match[2] or match[3] else int(plain)
            found[mark] = int(number) if number.is_integer() else number
    return found


def _dates(text: str, months: Mapping[str, int]) -> dict[str, Date]:
    """Its value under each order of day and month, and in each century, that fits it."""
    if match := _YEARS.fullmatch(text):
        years = (int(match[1]), int(match[2])) if match[1] else (int(match[3]), int(match[3]) + 9)
        if not 0 < years[0] <= years[1]:
            return {}
        return {"": Date(Date.of(years[0]).first, Date.of(years[1]).last)}
    text, time = _without_time(_CATALOGUED.sub("", text))
    found = {}
    for order, parts in _parts(text, months).items():
        with suppress(ValueError):
            found[order] = Date.of(*parts, *time * (len(parts) == 3))
    return found


def _without_time(text: str) -> tuple[str, list[int]]:
    if ":" not in text or not (match := _TIME.search(text)):
        return text, []
    time = [int(part) for part in match.groups()[:3] if part]
    if match[4]:
        time[0] = time[0] % 12 + 12 * (match[4] == "p")
    # Midnight is how tables write a whole day.
    return text[: match.start()] + text[match.end() :], time if any(time) else []


def _parts(text: str, months: Mapping[str, int]) -> dict[str, list[int]]:
    """The year, and any month and day, under each convention."""
    if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return {"": [int(part) for part in match.groups() if part]}
    if match := _YEAR_LAST.fullmatch(text):
        one, separator, two, year = match.groups()
        if not one:
            return {"": [int(year), int(two)]} if len(year) == 4 else {}
        dotted = "." * (separator == ".")
        orders = {f"day{dotted}": [int(two), int(one)], f"month{dotted}": [int(one), int(two)]}
    else:
        words, numbers = _words(text), re.findall(r"\d+", text)
        if len(words) != 1 or words[0] not in months or len(numbers) not in (1, 2):
            return {}
        *day, year = sorted(numbers, key=len)
        if len(year) != 4 and not (day and len(year) == 2):
            return {}
        orders = {"": [months[words[0]], *map(int, day)]}
    if len(year) == 4:
        return {order: [int(year), *rest] for order, rest in orders.items()}
    return {
        f"{order} {century}": [century + int(year), *rest]
        for order, rest in orders.items()
        for century in ((1900, 2000) if int(year) < _LAST_CENTURY else (1900,))
    }


def _counted(texts: Iterable[str]) -> dict[str, dict[str, Date]]:
    counts = {text: float(text) for text in texts if re.fullmatch(r"-?\d{5,14}(\.\d+)?", text)}
    most = max(map(abs, counts.values()), default=0)
    if most < 1e5:
        origin, seconds = datetime(1899, 12, 30), 86400.0
    elif most > 1e8:
        origin, seconds = datetime(1970, 1, 1), 0.001 if most > 1e10 else 1
    else:
        return {}
    found = {}
    for text, count in counts.items():
        with suppress(OverflowError):
            parts = (origin + timedelta(seconds=round(count * seconds))).timetuple()[:6]
            found[text] = {"": Date.of(*parts[: 6 if any(parts[3:]) else 3])}
    return found


def _words(text: str) -> list[str]:
    return _WORD.findall(_FILLER.sub(" ", text))


def _months(words: set[str]) -> dict[str, int]:
    """The months' names in English, and in the languages that know most of the other words."""
    english = _month_names("en") | {"sept": 9} if words else {}
    if not (others := words - english.keys()):
        return english
    known = [_month_names(language) for language in _LANGUAGES.split()]
    most = max(len(words & names.keys()) for names in known)
    best = [names for names in known if len(words & names.keys()) == most]
    meanings = {word: {names[word] for names in best if word in names} for word in others}
    return english | {word: each.pop() for word, each in meanings.items() if len(each) == 1}


@cache
def _month_names(language: str) -> dict[str, int]:
    return {
        word: number
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
        for word in _words(fold(name))[-1:]
    }
