"""Word usage graphs, as their makers lay them out."""

import json

import pytest

import senseinduce as si
from senseinduce.evaluation import read_gold, read_labelled
from senseinduce.io.reading import read_usages
from senseinduce.runtime.errors import InputError

HEADER = "lemma pos date grouping identifier context indexes_target_token".split()  # noqa: SIM905
BASS = [
    ("nn1", "1990", "1", "u1", "He put down the bass guitar, and caught a bass.", "42:46", "0"),
    ("nn1_vv0", "1991", "2", "u2", '"The bass was loud"', "5:9", "1"),
    ("vvg", "1992", "2", "u3", "A bass.", "2:6", "-1"),
]
GOLD = {"bass.n": {"u1": {"0": 1.0}, "u2": {"1": 1.0}}}


@pytest.fixture(params=["csv", "tsv"])
def graphs(request, tmp_path):
    files = {
        "data/bass_nn/uses": [HEADER, *(("bass_nn", *row[:-1]) for row in BASS)],
        "data/bass_nn/judgments": [("identifier1", "identifier2", "lemma"), ("u1", "u2", "bass")],
        "clusters/opt/bass_nn": [("identifier", "cluster"), *((r[3], r[-1]) for r in BASS)],
        "stats/opt/stats_groupings": [("lemma", "change_graded"), ("bass_nn", "0.5")],
    }
    for name, rows in files.items():
        path = tmp_path / "graphs" / f"{name}.{request.param}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return tmp_path / "graphs"


@pytest.mark.parametrize("part", ["../graphs", "data", "data/bass_nn", "data/bass_nn/uses.*"])
def test_any_part_gives_the_usages_and_their_gold(graphs, part):
    path = next(graphs.glob(part))
    usages, gold = read_labelled(path)
    assert [(u.id, u.lemma, u.pos, u.text[u.start : u.end]) for u in usages] == [
        (id, "bass", "n", "bass") for id in ("u1", "u2", "u3")
    ]
    assert (usages[0].start, usages[1].row["grouping"], usages[1].row["date"]) == (42, "2", "1991")
    assert gold == read_gold(path) == GOLD


def test_clusters_alone_are_gold(graphs):
    assert read_gold(graphs / "clusters" / "opt") == {"": GOLD["bass.n"]}


def test_missing_clusters_are_named(graphs):
    (graphs / "clusters").rename(graphs / "elsewhere")
    assert len(list(read_usages(graphs))) == 3
    with pytest.raises(InputError, match="clusters/opt/WORD"):
        read_labelled(graphs)


def test_another_file_called_uses_hides_nothing(tmp_path):
    for name in "uses", "more":
        (tmp_path / f"{name}.csv").write_text(f"lemma,text\nbass,{name} bass\n")
    assert len(list(read_usages(tmp_path))) == 2


@pytest.mark.parametrize("output", ["tags.tsv", "tags.jsonl"])
def test_what_is_clustered_is_scored(graphs, run, tmp_path, output):
    run("cluster", graphs, "--method", "usage-graph", "-o", tmp_path / output)
    scored = run("score", graphs, tmp_path / output, "--json")
    scores = json.loads(scored.out)
    assert [scores[name] for name in ("usages", "missing", "extra")] == [2, 0, 1]


def test_they_are_indexed_with_their_periods(graphs):
    assert si.Index.build(graphs).fields["grouping"] == 3
