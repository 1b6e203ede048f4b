from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import pytest

import senseinduce as si
from senseinduce.graphs.kinds import KINDS

TEXT = "The dog chased the cat. A bird watched the dog."


@pytest.fixture
def check_gexf(shared):
    etree = pytest.importorskip("lxml.etree")
    schema = etree.XMLSchema(file=str(shared / "data/schemas/gexf-1.2draft/gexf.xsd"))
    return lambda path: schema.assertValid(etree.parse(path))


@pytest.mark.parametrize("name", ["g.graphml", "g.gexf"])
def test_every_edge_has_its_own_id(run, tmp_path, name):
    run("graph", "-", "--kind", "dependency", "-o", tmp_path / name, stdin=TEXT)
    ids = [edge.get("id") for edge in ElementTree.parse(tmp_path / name).iterfind(".//{*}edge")]
    assert len(set(ids)) == len(ids) > 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_graph_of_words_is_valid_gexf(check_gexf, sample_index, tmp_path, kind):
    for source in sample_index, [si.Document("Bank.", "no edges")]:
        si.graph(source, "bank", kind=kind).save(tmp_path / "g.gexf")
        check_gexf(tmp_path / "g.gexf")


def test_a_graph_of_senses_is_valid_gexf(check_gexf, sample_senses, tmp_path):
    si.visualise(sample_senses, tmp_path / "g.gexf")
    check_gexf(tmp_path / "g.gexf")


@pytest.mark.parametrize(
    ("name", "read"), [("g.graphml", nx.read_graphml), ("g.gexf", nx.read_gexf)]
)
def test_any_word_can_be_read_back(tmp_path, name, read):
    graph = si.graph([si.Document("Dog, cat, bird.", "a")], min_count=1)
    replace(graph, words=["a\x1b", "a\uffff", '<λ & "']).save(tmp_path / name)
    assert set(read(tmp_path / name)) == {"a\\x1b", "a\\uffff", '<λ & "'}
