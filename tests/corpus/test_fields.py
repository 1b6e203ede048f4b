import random
from datetime import date, datetime, timedelta

import pytest

import senseinduce as si
from senseinduce.corpus.fields import read_field
from senseinduce.corpus.values import Date, Unreadable


def field(*texts, name="x"):
    return read_field(name, [(str(n), {name: text}) for n, text in enumerate(texts)])


@pytest.mark.parametrize(
    "text",
    [
        *("1945-05-18", "1945/5/18", "1945.05.18", "1945. 05. 18.", "19450518", "1945年5月18日"),
        *("18/05/1945", "5/18/1945", "18.5.1945", "18. 5. 1945", "18-05-1945", "16575"),
        *(
            "May 18, 1945",
            "18 May 1945",
            "18th of May, 1945",
            "18-MAY-1945",
            "Friday, May 18, 1945",
        ),
        *("18. Mai 1945", "Freitag, 18. Mai 1945", "18 de mayo de 1945", "18 мая 1945 г."),
        *("1945-05-18 00:00:00", "1945-05-18T00:00:00.000Z", "5/18/1945 12:00 AM", "-777081600000"),
    ],
)
def test_a_day_in_its_spellings(text):
    assert field(text, name="date").value(text) == Date.of(1945, 5, 18)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("1945", "1945-01-01", "1945-12-31 23:59:59"),
        ("Feb. 1944", "1944-02-01", "1944-02-29 23:59:59"),
        ("1944-02-00", "1944-02-01", "1944-02-29 23:59:59"),
        ("[1945]", "1945-01-01", "1945-12-31 23:59:59"),
        ("02/1944", "1944-02-01", "1944-02-29 23:59:59"),
        ("1940s", "1940-01-01", "1949-12-31 23:59:59"),
        ("1914–1918", "1914-01-01", "1918-12-31 23:59:59"),
        ("2020-01-02T15:04+02:00", "2020-01-02 15:04", "2020-01-02 15:04:59"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10 20:19:24", "2018-10-10 20:19:24"),
        ("Tue, 3 Jun 2008 11:05:30 GMT", "2008-06-03 11:05:30", "2008-06-03 11:05:30"),
        ("1600000000", "2020-09-13 12:26:40", "2020-09-13 12:26:40"),
    ],
)
def test_a_date_covers_the_time_that_it_names(text, first, last):
    expected = Date(datetime.fromisoformat(first), datetime.fromisoformat(last))
    assert field(text, name="created_at").value(text) == expected


@pytest.mark.parametrize(
    ("texts", "number"),
    [
        (["1,234.5"], 1234.5),
        (["1.234,5"], 1234.5),
        (["1 234,5 €"], 1234.5),
        (["1'234"], 1234),
        (["-$1,234,567"], -1234567),
        (["12,34,567"], 1234567),
        (["−1.5E+03"], -1500),
        (["1,234", "987"], 1234),
        (["1,234", "0,5"], 1.234),
        (["1.234", "0,5"], 1234),
        (["1.234", "0.5"], 1.234),
        (["12345678901234567891"], 12345678901234567891),
    ],
)
def test_a_number_is_read_as_its_column_shows(texts, number):
    assert field(*texts).value(texts[0]) == number


def test_other_dates_settle_the_order_of_day_and_month():
    assert field("01/02/2024", "13/02/2024").value("01/02/2024") == Date.of(2024, 2, 1)
    assert field("01/02/2024", "02/13/2024").value("01/02/2024") == Date.of(2024, 1, 2)
    assert field("01.02.2024").value("01.02.2024") == Date.of(2024, 2, 1)
    assert field("01/02/98", "13/02/01").value("01/02/98") == Date.of(1998, 2, 1)
    mixed = field("01/02/2024", "13/02/2024", "02/13/2024")
    assert mixed.value("01/02/2024").reason == "may be 2024-01-02 or 2024-02-01"


def test_a_month_is_read_in_the_language_of_its_column():
    assert field("1 listopada 2020", "2 stycznia 2020").value("1 listopada 2020").first.month == 11
    assert field("1. listopada 2020", "2. rujna 2020").value("1. listopada 2020").first.month == 10


@pytest.mark.parametrize(
    ("texts", "harmless", "decisive"),
    [
        (["01/02/2024", "2023-01-01"], ">2023", ">=2024-02"),
        (["13/02/45"], ">1900", ">2000"),
        (["1.234", "12"], ">1", ">100"),
    ],
)
def test_an_ambiguous_value_is_named_where_it_matters(texts, harmless, decisive):
    assert texts[0] in field(*texts).matching(harmless)
    with pytest.raises(si.InputError, match=f"'{texts[0]}' is ambiguous: it may be"):
        field(*texts).matching(decisive)


def test_missing_and_unreadable_are_told_apart():
    years = field("1990", "1991", "", "N/A", "about then")
    assert [years.value(text) for text in years.counts] == [
        *(1990, 1991, None, None),
        Unreadable("is not a number"),
    ]
    assert field("NA", "EU", "AS", "7").value("NA") == "NA"


@pytest.mark.parametrize(
    ("texts", "condition", "found"),
    [
        ("9 10 11", ">9", "10 11"),
        ("9 10 11", "<=10", "9 10"),
        ("-5 0 5", "-5..0", "-5 0"),
        ("-5 0 5", "0..", "0 5"),
        ("0,5 1,5", "..0.7", "0,5"),
        ("03 04", "3", "03"),
        ("007 7", "7", "7"),
        ("1989 1990 1999 2000", "1990s", "1990 1999"),
        ("1945-12-31 1946-01-01", ">1945", "1946-01-01"),
        ("1945-12-31 1946-01-01", "1945", "1945-12-31"),
        ("1945 1945-06-01 1946", ">1945-05-08", "1945-06-01 1946"),
        ("a.txt Ab.txt b.txt", "a*", "a.txt Ab.txt"),
        ("a.txt Ab.txt b.txt", "!=a*", "b.txt"),
        ("why? whys", "why?", "why?"),
        ("<18 18..65 >65", ">65", ">65"),
    ],
)
def test_conditions(texts, condition, found):
    assert field(*texts.split()).matching(condition) == set(found.split())


@pytest.mark.parametrize(
    ("texts", "condition", "message"),
    [
        ("news story", ">1", "holds text"),
        ("1 2", ">one", "'one', given for x, is not a number"),
        ("2024-01-05", ">01/02/2024", "may be 2024-01-02 or 2024-02-01"),
        ("2024-01-05", "2024-02-30..", "is not a date"),
    ],
)
def test_a_bad_bound_is_named(texts, condition, message):
    with pytest.raises(si.SettingError, match=message):
        field(*texts.split()).matching(condition)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y"])
def test_ranges_agree_with_the_calendar(spelling):
    rng = random.Random(0)
    days = [date(1900, 1, 1) + timedelta(rng.randrange(40_000)) for _ in range(200)]
    dates = field(*(day.strftime(spelling) for day in days))
    for _ in range(10):
        low, high = sorted(rng.sample(days, 2))
        expected = {day.strftime(spelling) for day in days if low <= day <= high}
        assert dates.matching(f"{low}..{high}") == expected


def test_year_decade_and_folder_are_derived():
    records = [
        ("a", {"Datum": "01/02/1999", "file": "news/a.txt"}),
        ("b", {"Datum": "2001-05", "file": "b.txt"}),
    ]
    derived = {
        name: list(read_field(name, records).counts) for name in ("year", "decade", "folder")
    }
    assert derived == {"year": ["1999", "2001"], "decade": ["1990", "2000"], "folder": ["news", ""]}
    own = [("a", {"date": "1999-01-01", "year": "1850"}), ("b", {"date": "2001-01-01"})]
    assert list(read_field("year", own).counts) == ["1850", "2001"]
    with pytest.raises(si.SettingError, match="'born' and 'died'"):
        read_field("year", [("a", {"born": "1900-01-01", "died": "1980-01-01"})])
