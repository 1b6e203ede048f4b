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
