"""A metadata field, typed from its stored text. Letter case does not matter, in a name or a value.

Nothing of this is stored, so an index or an inventory of any release has it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Literal

from senseinduce.corpus.values import (
    Bounds,
    Date,
    Number,
    Unreadable,
    fold,
    read_dates,
    read_numbers,
)
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.reporting import counted, listed, listener, note, option

type Record = tuple[str, dict[str, str]]  # a document's id and metadata
type Value = Number | Date | str | Unreadable | None
type Kind = Literal["number", "date", "text"]

DERIVED = ("year", "decade", "folder")  # from other fields, where a document lacks them

_MISSING = frozenset(
    ["", "na", "n/a", "#n/a", "nan", "nat", "<na>", "null", "none", "unknown", "n.d.", "-", "?"]
)
_DATE_NAME = re.compile(
    r"(\b(date|fecha|дата|datetime|timestamp|created|published)|datum)\b(?! (by|id|count)\b)"
)
_DOUBTFUL = re.compile(r"(\d\d?[-/. ]+\w+|[^\W\d]+\.? \d\d?)[-/., ]+(\d\d){1,2}\b")  # 1/2/2024
_COMPARISON = re.compile(r"([<>]=?)\s*(.*)", re.S)
_SAMPLE = 2000  # values, from which a field's type is told
fold_name = lru_cache(1024)(fold)  # every document repeats them


class Field:
    """A field of some documents. Make one with `read_field`.

    Attributes:
        name: As the caller spelled it.
        counts: How many documents have each text; "" for those that lack the field.
        text: A record's text.
    """

    def __init__(self, name: str, counts: Counter[str], text: Callable[[Record], str]) -> None:
        self.name, self.counts, self.text = name, counts, text

    @cached_property
    def kind(self) -> Kind:
        """What at least half of its values are. Among dates, 1945 is a date too."""
        given = [text for text in self._spellings if text not in _MISSING]
        sample = given[:: len(given) // _SAMPLE + 1]
        numbers, dates = _readable(read_numbers(sample)), _readable(self._read_dates(sample))
        is_dated = len(dates) > len(numbers) or (self._is_called_date and dates)
        if not (typed := dates if is_dated else numbers):
            return "text"
        is_meant = self._is_called_date or fold(self.name) in ("year", "decade")
        if 2 * self._documents(typed) < self._documents(sample) and not is_meant:
            return "text"
        return "date" if is_dated else "number"

    def value(self, text: str) -> Value:
        """A text of this field as its `kind`; None where it is missing, or else `Unreadable`."""
        return (text or None) if self.kind == "text" else self._values.get(fold(text))

    def of(self, record: Record) -> Value:
        """A document's `value`."""
        return self.value(self.text(record))

    def matching(self, condition: str) -> set[str]:
        """The texts that meet a condition: `news`, `a*`, `>1945`, `1790..1899`, `!=news`...

        What some document has is taken as it stands, whatever marks it holds.

        Raises:
            SettingError: A bound is not of the field's type.
            InputError: The answer hangs on how an ambiguous value is read.
        """
        found = self._matching(fold(condition))
        return {text for folded in found for text in self._spellings[folded]}

    def is_limit(self, condition: str) -> bool:
        """Whether the condition narrows what others allow, as `>` and `!=` do, or adds to it."""
        return condition.startswith(("<", ">", "!=")) and fold(condition) not in self._spellings

    def is_bounded(self, condition: str) -> bool:
        """Whether it is a comparison or a range."""
        return self._bounds(fold(condition)) is not None

    def unreadable(self) -> dict[str, Unreadable]:
        """The texts that are not of its type, or are ambiguous."""
        values = {text: self.value(text) for text in self.counts}
        return {text: value for text, value in values.items() if isinstance(value, Unreadable)}

    def report_ambiguity(self) -> None:
        """Name a value that can be read in two ways, if any can."""
        if unsure := {text: each for text, each in self.unreadable().items() if each.readings}:
            text, documents = next(iter(unsure)), sum(self.counts[text] for text in unsure)
            note(
                f"The {self.name} of {counted(documents, 'document')} is ambiguous: "
                f"{text!r} {unsure[text].reason}. {self._way_out}"
            )

    def extent(self) -> tuple[str, str] | None:
        """The texts of its least and its greatest value, if it has numbers or dates."""
        typed: dict[str, Any] = {
            self._spellings[text][0]: value
            for text, value in self._values.items()
            if not isinstance(value, Unreadable)
        }
        rising = sorted(typed, key=typed.__getitem__)
        return (rising[0], rising[-1]) if rising else None

    def summary(self) -> str:
        """For a message."""
        if extent := self.extent():
            return f"Its values run from {extent[0]} to {extent[1]}."
        shown = [text[:60] for text in islice(filter(None, self.counts), 12)]
        return f"Its values include: {', '.join(shown)}."

    def report_gaps(self) -> None:
        """Say which documents no comparison can place."""
        if missing := sum(n for text, n in self.counts.items() if self.value(text) is None):
            note(f"Left out for having no {self.name}: {counted(missing, 'document')}.")
        if odd := [text for text, value in self.unreadable().items() if not value.readings]:
            documents = counted(sum(self.counts[text] for text in odd), "document")
            shown = listed([repr(text[:40]) for text in odd], 5)
            note(f"Left out, as their {self.name} is not a {self.kind}: {documents} ({shown}).")

    def straddling(self, condition: str) -> list[str]:
        """The dates that are too coarse for a comparison or a range, as 1945 is for >1945-05-08."""
        if self.kind != "date" or not (bounds := self._bounds(fold(condition))):
            return []
        return [
            self._spellings[text][0]
            for text, date in self._values.items()
            if isinstance(date, Date) and bounds.overlaps(date) and not bounds.holds(date)
        ]

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for text in self.counts:
            spellings[fold(text)].append(text)
        return dict(spellings)

    @cached_property
    def _values(self) -> Mapping[str, Number | Date | Unreadable]:
        if self.kind == "text":
            return {}
        given = [text for text in self._spellings if text not in _MISSING]
        return self._read_dates(given) if self.kind == "date" else read_numbers(given)

    @cached_property
    def _by_number(self) -> dict[Number, list[str]]:
        texts = defaultdict(list)
        for text, value in self._values.items():
            if isinstance(value, int | float):
                texts[value].append(text)
        return dict(texts)

    @property
    def _is_called_date(self) -> bool:
        return bool(_DATE_NAME.search(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", self.name).casefold()))

    def _read_dates(self, texts: list[str]) -> dict[str, Date | Unreadable]:
        return read_dates(texts, has_counts=self._is_called_date)

    def _documents(self, folded: Iterable[str]) -> int:
        return sum(self.counts[text] for each in folded for text in self._spellings[each])

    def _matching(self, condition: str) -> set[str]:
        if condition in self._spellings or condition.startswith("="):
            return self._equal(condition if condition in self._spellings else condition[1:].strip())
        if condition.startswith("!="):
            return self._spellings.keys() - self._matching(condition[2:].strip())
        if bounds := self._bounds(condition):
            return self._within(bounds, condition)
        if re.search(r"[*?\[]", condition):
            return {text for text in self._spellings if text and fnmatchcase(text, condition)}
        return self._equal(condition)

    def _equal(self, wanted: str) -> set[str]:
        same = {wanted} & self._spellings.keys()
        if self.kind == "text" or wanted in _MISSING:
            return same
        value = self._values[wanted] if same else self._typed(wanted)
        if isinstance(value, Date):
            return same | self._within(Bounds(value.first, value.last), wanted)
        if isinstance(value, Unreadable):
            if value.readings and not same:
                raise SettingError(self._bad_bound(wanted, value))
            return same
        equal = self._by_number.get(value, ())
        # Where 7 stands beside 007, or 1.1 beside 1.10, they are codes.
        return same | {text for text in equal if not same or text.strip("0") != wanted.strip("0")}

    def _typed(self, text: str) -> Number | Date | Unreadable:
        """What the caller typed. Among years, it may be a date."""
        if self.kind == "date":
            return read_dates([text])[text]
        if text in self._values and not isinstance(self._values[text], Unreadable):
            return self._values[text]
        number = read_numbers([text, *self._marked])[text]
        is_number = not isinstance(number, Unreadable) or number.readings
        date = number if is_number else read_dates([text])[text]
        return date if isinstance(date, Date) else number

    @cached_property
    def _marked(self) -> list[str]:
        """A number with the decimal mark of this field: a point, unless it shows a comma."""
        has_comma = any(re.search(r",(\d\d?|\d{4,})$|\.\d{3}[.,]", text) for text in self._values)
        return ["0,5" if has_comma else "0.5"]

    def _bounds(self, condition: str) -> Bounds | None:
        if condition in self._spellings:
            return None
        if match := _COMPARISON.fullmatch(condition):
            sign, (first, last) = match[1], self._ends(match[2])
            if sign[0] == ">":
                return Bounds(first if "=" in sign else last, None, "=" not in sign)
            return Bounds(None, last if "=" in sign else first, "=" not in sign)
        if not re.search(r"\d\s*\.\.|\.\.\s*\S*\d|\w\.\.\w", condition) or "*" in condition:
            return None
        low, _, high = (part.strip() for part in condition.rpartition(".."))
        ends = self._ends(low)[0] if low else None, self._ends(high)[1] if high else None
        if low and high and isinstance(ends[0], datetime) != isinstance(ends[1], datetime):
            raise SettingError(f"{self.name}={condition} runs between a number and a date.")
        return Bounds(*ends)

    def _ends(self, bound: str) -> tuple[Any, Any]:
        if self.kind == "text":
            raise SettingError(
                f"{self.name!r} holds text, and only numbers and dates can be compared. "
                f"{self.summary()} Give a value, or a pattern such as a*."
            )
        if isinstance(value := self._typed(bound), Unreadable):
            raise SettingError(self._bad_bound(bound, value))
        return (value.first, value.last) if isinstance(value, Date) else (value, value)

    def _bad_bound(self, bound: str, value: Unreadable) -> str:
        examples = "1945, 1945-05 or 1945-05-08" if self.kind == "date" else "1945 or 0.5"
        return f"{bound!r}, given for {self.name}, {value.reason}. Write it like {examples}."

    def _within(self, bounds: Bounds, condition: str) -> set[str]:
        found = set()
        for text, value in self._values.items():
            readings = value.readings if isinstance(value, Unreadable) else (value,)
            answers = set(map(bounds.holds, readings))
            if isinstance(value, Unreadable) and len(answers) > 1:
                raise InputError(
                    f"The {self.name} {self._spellings[text][0]!r} is ambiguous: "
                    f"it {value.reason}, and that decides whether it is {condition}. "
                    + self._way_out
                )
            if answers == {True}:
                found.add(text)
        return found

    @property
    def _way_out(self) -> str:
        if self.kind != "date":
            return "Write the numbers with no mark between thousands, and index them again."
        command = "`index -o INDEX`" if listener.get().flags else "`Index.add_metadata`"
        return (
            f"Tell {command} how the dates are written: {option('date_format', 'FORMAT')}, "
            "such as %d/%m/%Y or %m/%d/19%y."
        )


def read_field(name: str, records: Iterable[Record]) -> Field:
    """The field of that name.

    Where a document lacks them, `year` and `decade` come from its date, and `folder` from its file.

    Args:
        name: In any case.
        records: Each document's id and metadata: `index.records`, or a word's `documents`.
            They are gone through more than once.

    Raises:
        SettingError: No document has the field.

    >>> dates = [("a", {"Date": "4 July 1776"}), ("b", {"Date": "1946-01"}), ("c", {})]
    >>> year = read_field("year", dates)
    >>> year.kind, [year.of(record) for record in dates]
    ('number', [1776, 1946, None])
    >>> year.matching("1700..1899")
    {'1776'}
    """
    if not any((field := field_of(name, records)).counts):
        names = ", ".join(["id", *field_names(records).values()])
        raise SettingError(f"No document has a field {name!r}. The fields are: {names}.")
    return field


def field_of(name: str, records: Iterable[Record]) -> Field:
    """As `read_field`, for a sample of documents, all of which may lack it."""
    if (key := fold(name)) in ("year", "decade"):
        return _field(name, _years(key, records), records)
    return _field(name, _folder if key == "folder" else stored_text(key), records)


def report_ambiguous_dates(sample: Iterable[Record], records: Iterable[Record]) -> None:
    """Only the fields that look doubtful in the sample are read."""
    doubtful = {name for _, each in sample for name in each if _DOUBTFUL.match(str(each[name]))}
    for field in (field_of(name, records) for name in sorted(doubtful)):
        if field.kind == "date":
            field.report_ambiguity()


def field_names(records: Iterable[Record]) -> dict[str, str]:
    """One spelling of each, by its folded name."""
    return {fold_name(name): name for _, metadata in records for name in metadata}


def _field(name: str, text: Callable[[Record], str], records: Iterable[Record]) -> Field:
    return Field(name, Counter(map(text, records)), text)


def stored_text(field: str) -> Callable[[Record], str]:
    """From a record to its text in a field that is not derived; "" where it lacks it."""
    key = fold(field)

    def text(record: Record) -> str:
        if key == "id":
            return str(record[0])
        for name, value in reversed(record[1].items()):
            if fold_name(name) == key:
                return str(value)
        return ""

    return text


def _folder(record: Record) -> str:
    return stored_text("folder")(record) or stored_text("file")(record).rpartition("/")[0]


def _years(key: str, records: Iterable[Record]) -> Callable[[Record], str]:
    """A record's own year or decade; or that of its date, which stands as it is if it has none."""
    own = stored_text(key)
    if all(map(own, records)):
        return own
    if key == "decade":
        source = _field("year", _years("year", records), records)
    elif dates := _date_field(records, is_needed=not any(map(own, records))):
        source = dates
    else:
        return own
    step = 10 if key == "decade" else 1
    years = {}
    for text in source.counts:
        value = source.value(text)
        readings = value.readings if isinstance(value, Unreadable) else (value,)
        found = {year // step * step for each in readings for year in _years_of(each)}
        years[text] = "" if value is None else str(found.pop()) if len(found) == 1 else text
    return lambda record: own(record) or years.get(source.text(record), "")


def _years_of(value: Value) -> tuple[int, ...]:
    if isinstance(value, Date):
        return value.first.year, value.last.year
    return (value,) if isinstance(value, int) else ()


def _date_field(records: Iterable[Record], is_needed: bool) -> Field | None:
    """The field `date`; or, if it `is_needed`, the only one that holds dates."""
    names = field_names(records)
    if "date" in names:
        return _field("date", stored_text("date"), records)
    others = [n for key, n in names.items() if is_needed and key not in ("year", "decade")]
    fields = [_field(name, stored_text(fold(name)), records) for name in others]
    dated = [field for field in fields if field.kind == "date"]
    if len(dated) > 1:
        choices = " and ".join(repr(field.name) for field in dated)
        raise SettingError(f"The year could be that of {choices}. Name one of those fields.")
    return dated[0] if dated else None


def _readable(values: Mapping[str, Any]) -> list[str]:
    return [text for text, v in values.items() if not isinstance(v, Unreadable) or v.readings]
