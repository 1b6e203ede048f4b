import pytest

import senseinduce as si
from senseinduce.analysis.change.groups import divide
from senseinduce.corpus.fields import read_field


def groups(name, values, periods=None):
    records = [(str(n), {name: str(value)}) for n, value in enumerate(values)]
    return divide(read_field(name, records), periods).groups


@pytest.mark.parametrize(
    ("name", "values", "ends", "count"),
    [
        ("year", range(1790, 2022), ("1775..1799", "2000..2024"), 10),
        ("year", range(2003, 2024), ("2000..2004", "2020..2024"), 5),
        ("year", [2001, 1999, 1850], ("1850", "2001"), 3),
        ("year", [*range(1810, 1860), *range(1960, 2010)], ("1810..1819", "2000..2009"), 10),
        (
            "date",
            [f"2020-{m:02}-15" for m in range(1, 13)],
            ("2020-01..2020-03", "2020-10..2020-12"),
            4,
        ),
        (
            "date",
            [f"2020-03-{d:02}" for d in range(1, 31)],
            ("2020-03-01..2020-03-03", "2020-03-28..2020-03-30"),
            10,
        ),
        ("era", ["1970-2015", "1929-1965"], ("1929-1965", "1970-2015"), 2),
    ],
)
def test_periods_are_round_and_in_order(name, values, ends, count):
    found = groups(name, values)
    assert (found.names[0], found.names[-1]) == ends and len(found) == count and found.is_ordered


def test_other_values_are_unordered_whatever_their_case():
    found = groups("genre", ["news", "Blog", "NEWS", ""])
    assert [name.lower() for name in found.names] == ["blog", "news"] and not found.is_ordered


def test_given_periods_are_put_in_order_though_one_is_empty():
    assert groups("year", [1900, 1995], ["1990-1999", "<1950"]).names == ("<1950", "1990-1999")
    found = groups("year", [1900, 1995], ["1990-1999", "1800..1899", "1900..1949"])
    assert found.names == ("1800..1899", "1900..1949", "1990-1999")


@pytest.mark.parametrize(
    ("values", "periods", "message"),
    [
        ([1900, 1950], ["1900..1950", "1950..2000"], "overlap"),
        ([1900, 1950], ["1900..1950"], "two or more"),
        ([1900, 1950], ["1700..1799", "1900..1999"], "run from 1900 to 1950"),
        ([1900, 1900], None, "nothing to compare"),
        ([f"title {n}" for n in range(50)], None, "the limit is 40"),
    ],
)
def test_groups_that_cannot_be_compared_are_refused(values, periods, message):
    with pytest.raises(si.SenseinduceError, match=message):
        groups("field", values, periods)
