"""Choosing documents by their metadata: the conditions of `where`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any, cast
from weakref import ref

import numpy as np

from senseinduce.corpus.fields import DERIVED, Field, Record
from senseinduce.corpus.values import fold
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import listed, note, option
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.corpus.shard import Shard
lazy from senseinduce.io.memory import wrong_type

# "year>1945" or several such; or for each field its value or condition, or several.
type Where = str | Sequence[str] | Mapping[str, Any]

_CONDITION = re.compile(r"(.+?)(!=|[<>]=?|=)(.*)", re.S)
_SIGNS = ("<", ">", "!=", "=")


def wanted_values(where: Where | None) -> dict[str, list[str]]:
    """Each field's conditions, as a list of text."""
    spellings: dict[str, str] = {}
    wanted: dict[str, list[str]] = {}
    for given, value in _conditions(where):
        values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        name = spellings.setdefault(fold(given), given)
        wanted[name] = sorted([*wanted.get(name, ()), *map(str, values)])
    return wanted


def described(where: Where | None) -> str:
    """For a message: "genre=news or story, year>1945"."""
    return ", ".join(_shown(name, values) for name, values in wanted_values(where).items())


def position_filter(index: Index, where: Where) -> Callable[[Shard, Array], Array]:
    """A test of positions: does their document fit?"""
    tests = [_choice(ref(index), name, *values) for name, values in wanted_values(where).items()]

    def fits(record: Record) -> bool:
        return all(field.text(record) in allowed for field, allowed in tests)

    def test(shard: Shard, positions: Array) -> Array:
        documents, rows = np.unique(shard.document_of(positions), return_inverse=True)
        return np.array([fits(shard.record(d)) for d in documents.tolist()], bool)[rows]

    return test


def check_where(index: Index, where: Where | None) -> None:
    """Refuse conditions that no document meets, and say which documents cannot be placed."""
    spans = {fold(name) for name, value in _conditions(where) if isinstance(value, range)}
    for name, values in wanted_values(where).items():
        field, allowed = _choice(ref(index), name, *values)
        check_values(field, values, is_range=fold(name) in spans)
        if not allowed:
            raise SettingError(
                f"No document has {_shown(name, values)}. Every comparison must hold; "
                f"for either of two spans, give two ranges, like {name}=..1899 and {name}=1946.."
            )


def check_values(field: Field, conditions: list[str], *, is_range: bool = False) -> None:
    """Refuse a condition that no document meets. A run of numbers may have gaps."""
    if not conditions:
        raise SettingError(f"No value is given for {field.name!r}.")
    # What is ruled out must be there too, or a slip in it would pass unseen.
    asked = {c.removeprefix("!=") if field.is_limit(c) else c: None for c in conditions}
    missing = [condition for condition in asked if not field.matching(condition)]
    if missing and not (is_range and len(missing) < len(asked)):
        message = f"No document has {_shown(field.name, missing)}."
        numbers = {int(value) for value in conditions if value.isdecimal()}
        if not (len(missing) < len(asked) == len(numbers) == max(numbers) - min(numbers) + 1):
            raise SettingError(f"{message} {field.summary()}")
        note(message)
    bounded = list(filter(field.is_bounded, asked))
    keeps_gaps = any(not condition or field.is_limit(condition) for condition in conditions)
    if bounded or (fold(field.name) in DERIVED and not keeps_gaps):
        field.report_gaps()
    for condition in bounded:
        if coarse := field.straddling(condition):
            shown = _shown(field.name, [condition])
            note(f"Left out, as only part of their time has {shown}: {listed(coarse, 5)}.")


@lru_cache(8)  # `induce --all` asks for every word
def _choice(index: ref[Index], name: str, *conditions: str) -> tuple[Field, set[str]]:
    """The field, and its texts that fit any value, range or pattern, and every comparison."""
    field = cast("Index", index()).field(name)
    choices = [field.matching(each) for each in conditions if not field.is_limit(each)]
    limits = [field.matching(each) for each in conditions if field.is_limit(each)]
    allowed = set[str]().union(*choices) if choices else set(field.counts)
    return field, allowed.intersection(*limits)


def _conditions(where: Where | None) -> Iterable[tuple[str, Any]]:
    if isinstance(where, Mapping):
        return where.items()
    if not isinstance(where, Sequence | Set | None):
        raise wrong_type("`where`", where, "a condition such as 'year>1945', a list, or a dict")
    return map(_parsed, [where] if isinstance(where, str) else where or ())


def _parsed(text: str) -> tuple[str, str]:
    if not (isinstance(text, str) and (match := _CONDITION.fullmatch(text.strip()))):
        raise SettingError(
            f"{option('where')} takes conditions such as genre=news, 'year>1945' or "
            f"year=1945..2021, and was given {text!r}. In a shell, quote one that has > or <."
        )
    name, sign, value = (part.strip() for part in match.groups())
    is_plain = sign == "=" and not value.startswith(("<", ">", "!="))
    return name, value if is_plain else sign + value


def _shown(name: str, conditions: list[str]) -> str:
    limits = [each for each in conditions if each.startswith(_SIGNS)]
    values = [each for each in conditions if not each.startswith(_SIGNS)]
    choices = [f"{name}={' or '.join(values)}"] * bool(values)
    return " and ".join(choices + [name + limit for limit in limits])
