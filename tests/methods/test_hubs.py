"""HyperLex and PageRank."""

from dataclasses import replace

import numpy as np
import pytest

import senseinduce as si
from senseinduce.methods import get_method
from senseinduce.methods.hyperlex import HubTree
from senseinduce.methods.pagerank import pagerank
from tests import references
from tests.references import graph_of

# Contexts of bank, and how many there are of each. The distances that follow from them:
#
#   reed -0- mud -1/4- river -4/5- money -0- loan
#                        | 0         | 0
#                       fish        cash
CONTEXTS = {
    "river fish": 3,
    "river mud": 3,
    "mud reed": 1,
    "river money": 1,
    "money loan": 2,
    "money cash": 2,
}
EVERY_WORD = {"min_count": 1, "min_pair": 1, "min_words": 2, "max_distance": 0.9}


def induce(method, **settings):
    texts = [f"{n} bank {words}" for words, count in CONTEXTS.items() for n in range(count)]
    corpus = [si.Document(text, text) for text in texts]
    return si.induce(corpus, "bank", method=method, preset="paper", settings=EVERY_WORD | settings)


def hubs_of(senses):
    tree = senses["bank"].structure
    return [tree.words[hub] for hub in tree.hubs]


def test_hyperlex_on_paper():
    # River is the commonest word. Within a reach of 1/2 it takes mud and fish out of the graph.
    senses = induce("hyperlex", hub_degree=2, reach=0.5)
    assert hubs_of(senses) == ["river", "money"]
    [tag] = senses.tag("bank reed fish cash")
    river, money = 1 / (1 + 1 / 4) + 1 / (1 + 0), 1 / (1 + 0)
    assert tag.scores == pytest.approx({"bank#1": river / 2.8, "bank#2": money / 2.8}, abs=1e-3)
    assert tag.confidence == pytest.approx(1 - 1 / (1 + river - money), abs=1e-3)
    assert senses.tag("bank holiday")[0].sense is None


def test_a_hub_takes_its_neighbours_out_of_the_graph():
    assert hubs_of(induce("hyperlex", hub_degree=2)) == ["river"]


def test_a_hubs_commonest_neighbours_must_be_near():
    # River's are money and mud, 21/40 away on average; money's are river and cash, 2/5 away.
    assert hubs_of(induce("hyperlex", hub_degree=2, hub_distance=0.53))[0] == "river"
    assert hubs_of(induce("hyperlex", hub_degree=2, hub_distance=0.52))[0] == "money"


def test_pagerank_on_paper():
    # With d = 1/2: hub = 1/2 + (near + far) / 2, near = 1/2 + hub * 3/8, far = 1/2 + hub / 8.
    ranks = pagerank(graph_of({"hub near": 3, "hub far": 1}), 0.5)
    assert ranks == pytest.approx([4 / 3, 1, 2 / 3])


def test_pagerank_puts_the_centre_of_a_star_before_a_commoner_word():
    # Without the long edge, money gets all the rank of two words, and river shares mud's.
    assert hubs_of(induce("pagerank", max_distance=0.5))[:2] == ["money", "river"]
    assert hubs_of(induce("pagerank", max_distance=0.5, most_hubs=1)) == ["money"]
    assert len(hubs_of(induce("pagerank", block=False))) == 7


def test_hubs_stay_apart_though_an_edge_of_length_0_joins_them():
    graph = graph_of({"a b": 0.0, "b c": 0.5, "c d": 0.25, "a d": 0.75, "y z": 0.0})
    tree = HubTree.of(replace(graph, is_distance=True), np.array([0, 1]))
    assert tree.owners.tolist() == [0, 1, 1, 1, -1, -1]
    assert tree.votes == pytest.approx([1, 1, 1 / 1.5, 1 / 1.75, 0, 0])


@pytest.mark.parametrize("word", ["bank", "mole", "pitch"])
@pytest.mark.parametrize("name", ["hyperlex", "pagerank"])
def test_hubs_and_votes_equal_those_of_networkx(sample_index, name, word):
    method = get_method(name, {"min_count": 3, "min_pair": 2}, "paper")
    job = references.job(sample_index, word, method)
    hubs, votes = references.hub_method(method, *references.word_lists(job, method.scope))
    bags = method.bags(job)
    graph = method.graph(bags)
    tree = HubTree.of(graph, method.hubs(graph, bags.present.shape[0]))
    assert [graph.words[hub] for hub in tree.hubs] == hubs and len(hubs) > 1
    assert votes == {
        graph.words[node]: (hubs[tree.owners[node]], pytest.approx(tree.votes[node]))
        for node in np.flatnonzero(tree.owners >= 0)
    }


@pytest.mark.parametrize("method", ["hyperlex", "pagerank"])
@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"min_pair": 9}, "No two words"), ({"min_frequency": 1}, "No word of its contexts is a hub")],
)
def test_no_edge_or_no_hub_is_one_sense_with_its_reason(method, settings, reason):
    word = induce(method, **settings)["bank"]
    assert len(word.senses) == 1 and word.notes[-1].startswith(reason)
