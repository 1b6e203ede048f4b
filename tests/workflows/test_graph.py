import csv

import networkx as nx
import pytest

import senseinduce as si
from senseinduce.graphs.kinds import KINDS
from tests.references import graph_of


@pytest.mark.parametrize("word", [[], ["bass"]])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_written_in_every_format(run, sample_index, tmp_path, kind, word):
    graph = si.graph(sample_index, *word, kind=kind)
    for name, read in ("g.graphml", nx.read_graphml), ("g.gexf", nx.read_gexf), ("g.tsv", None):
        if read and not word:
            continue  # XML is slow to read back, and a word's graph shows as much
        done = run("graph", sample_index.store.path, *word, "--kind", kind, "-o", tmp_path / name)
        assert done.code == 0 and graph.summary in done.err
        if read:
            back = read(tmp_path / name)
            assert set(back) == set(graph.words) and back.is_directed() == graph.is_directed
            assert back.size("weight") == pytest.approx(graph.weights.sum())
    header, *rows = csv.reader((tmp_path / "g.tsv").read_text().splitlines(), delimiter="\t")
    assert header[:3] == ["source", "target", "weight"] and rows
    assert [tuple(row[:2]) for row in rows] == [edge[:2] for edge in graph.edges()]


@pytest.mark.parametrize(("weight", "name"), [("dice", "weight"), ("hyperlex", "distance")])
def test_other_libraries_get_words_and_are_told_what_the_weights_are(sample_index, weight, name):
    graph = si.graph(sample_index, "bass", weight=weight)
    matrix, networkx, igraph = graph.to_scipy(), graph.to_networkx(), graph.to_igraph()
    assert matrix.nnz == 2 * networkx.number_of_edges() == 2 * igraph.ecount() > 0
    assert igraph.es.attributes() == [name]
    for a, b, value in graph.edges():
        assert networkx[b][a] == {name: value} and igraph.es[igraph.get_eid(a, b)][name] == value
        assert matrix[graph.words.index(b), graph.words.index(a)] == value


@pytest.mark.parametrize("word", [None, "bass"])
@pytest.mark.parametrize("kind", ["cooccurrence", "coordination", "dependency"])
def test_size_limits_the_words(sample_index, kind, word):
    assert 2 <= len(si.graph(sample_index, word, kind=kind, size=6).words) <= 6


def test_words_stay_text(tmp_path):
    graph = graph_of({"=sum(a1) <b>&": 2.0})
    graph.save(tmp_path / "g.csv")
    graph.save(tmp_path / "g.graphml")
    assert not (tmp_path / "g.csv").read_text().splitlines()[1].startswith("=")
    assert set(nx.read_graphml(tmp_path / "g.graphml")) == set(graph.words)


@pytest.mark.parametrize("word", [[], ["bank"]])
@pytest.mark.parametrize("kind", KINDS)
def test_a_graph_with_no_edges_is_written_and_explained(run, tmp_path, kind, word):
    done = run("graph", "-", *word, "--kind", kind, "-o", tmp_path / "g.gexf", stdin="Bank.")
    assert done.code == 0 and "no edges" in done.err
    assert not nx.read_gexf(tmp_path / "g.gexf").edges


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--kind", "social"], "The kinds are"),
        (["--weight", "cosine"], "must be one of hyperlex"),
        (["--window", "0"], "from 1 to 40"),
        (["--window", "3", "--scope", "sentence"], "contradicts"),
        (["--kind", "thesaurus", "--size", "9"], "has no setting 'size'"),
        (["--kind", "thesaurus", "--neighbours", "0"], "from 1 to 200"),
        (["basss"], "Near spellings: bass"),
    ],
)
def test_a_mistake_gets_a_message_and_no_file(run, sample_index, tmp_path, arguments, message):
    done = run("graph", sample_index.store.path, *arguments, "-o", tmp_path / "g.csv")
    assert done.code == 1 and message in done.err and not (tmp_path / "g.csv").exists()
