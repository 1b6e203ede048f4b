import pytest

import senseinduce as si

METHOD = {"method": "usage-graph"}


@pytest.fixture(scope="module")
def index():
    fields = [("news", "1990"), ("story", "1991"), ("story", "1993")]
    return si.Index.build(
        si.Document(
            " ".join(f"A bass swam by in {year}{n}." for n in range(4)),
            year,
            {"genre": genre, "year": year},
        )
        for genre, year in fields
    )


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"genre": ["news", "storry"]}, r"has genre=storry\. .* news, story"),
        ({"genre": "news", "Genre": "storry"}, r"has genre=storry\."),
        ({"genre": "news", "year": (1990, 19991)}, r"has year=19991\."),
        ({"year": range(1800, 1802)}, "has year=1800 or 1801"),
        ({"genre": []}, "No value"),
    ],
)
def test_a_value_that_no_document_has_is_named(index, sample_senses, tmp_path, where, message):
    for call in (
        lambda: si.induce(index, "bass", where=where, **METHOD),
        lambda: si.induce_all(index, tmp_path / "all", where=where, **METHOD),
        lambda: si.compare(index, "bass", methods=["usage-graph"], where=where),
        lambda: si.search(index, "bass", sample_senses, where=where),
    ):
        with pytest.raises(si.SettingError, match=message):
            call()


@pytest.mark.parametrize(
    "where",
    [
        {"genre": "NEWS", "Genre": "story"},
        {"year": range(1980, 2000)},
        {"year": ["1990", "1991", "1992", "1993"]},
        {"genre": frozenset(["news", "story"])},
    ],
)
def test_values_add_up_and_a_run_of_numbers_may_have_gaps(index, sample_senses, where):
    assert sum(map(len, si.search(index, "bass", sample_senses, where=where).groups)) == 12


@pytest.mark.parametrize(
    ("where", "years"),
    [
        ("year>1990", {"1991", "1993"}),
        (["year >= 1991", "year<1993"], {"1991"}),
        (["year=..1990", "year=1992.."], {"1990", "1993"}),
        (["genre=s*", "year!=1993"], {"1991"}),
        ({"year": "1991..1995", "genre": "!=news"}, {"1991", "1993"}),
        ({"decade": 1990, "year": [">1990", "<1993"]}, {"1991"}),
    ],
)
def test_comparisons_narrow_and_ranges_add_up(index, sample_senses, where, years):
    rows = si.search(index, "bass", sample_senses, where=where).rows()
    assert {row["document"] for row in rows} == years


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("year>2000", r"has year>2000\. Its values run from 1990 to 1993"),
        ("genre!=storry", r"has genre=storry\."),
        ("year=>1990", r"has year=>1990\."),
        (["year<1991", "year>1991"], "give two ranges"),
        ("year", "In a shell, quote"),
    ],
)
def test_a_condition_that_nothing_meets_is_named(index, sample_senses, where, message):
    with pytest.raises(si.SettingError, match=message):
        si.search(index, "bass", sample_senses, where=where)


def test_a_condition_of_the_wrong_type_is_refused(index, sample_senses):
    with pytest.raises(TypeError, match="`where` is of the type int"):
        si.search(index, "bass", sample_senses, where=1990)


def test_documents_that_cannot_be_placed_are_counted(sample_senses):
    dates = ["1945-06-01", "1945", "1950", "last spring", ""]
    index = si.Index.build(
        si.Document(f"A bass swam by {n}.", str(n), {"date": date}) for n, date in enumerate(dates)
    )
    with si.listening((notes := []).append):
        rows = si.search(index, "bass", sample_senses, where="date>1945-05-08").rows()
    assert {row["document"] for row in rows} == {"0", "2"}
    assert notes[:3] == [
        "Left out for having no date: 1 document.",
        "Left out, as their date is not a date: 1 document ('last spring').",
        "Left out, as only part of their time has date>1945-05-08: 1945.",
    ]
