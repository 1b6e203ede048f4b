"""The sense graph for Gephi and Cytoscape."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import networkx as nx

from senseinduce.graphs.exchange import write_xml
from senseinduce.senses.word import Word
from senseinduce.viz.colours import TEXT, colours_of
from senseinduce.viz.text import clean
from senseinduce.viz.views.graph import regions_of

_COLUMNS = 8
_SPACING = 1500  # between words


def write_graph(words: Iterable[Word], path: Path, extension: str) -> None:
    """Each word joined to its senses' hubs, and those to their clue words, placed as drawn."""
    graph = nx.Graph()
    for number, word in enumerate(words):
        row, column = divmod(number, _COLUMNS)
        _add_word(graph, word, _SPACING * column, _SPACING * row)
    for _, node in graph.nodes(data=True):
        look = dict(zip("rgb", bytes.fromhex(node["color"][1:]), strict=True))
        if extension == ".graphml":  # Gephi reads r, g, b, x, y and size
            node.update(look)
        else:
            position = {"x": node["x"], "y": node["y"], "z": 0.0}
            node["viz"] = {"color": look | {"a": 1.0}, "position": position, "size": node["size"]}
    write_xml(graph, path, extension)


def _add_word(graph: Any, word: Word, left: float, top: float) -> None:
    name = clean(word.name)

    def add(id: str, label: str, weight: float, x: float, y: float, **rest: Any) -> None:
        x, y = round(left + x, 1), round(-top - y, 1)  # in Gephi, y grows upward
        graph.add_node(id, label=label, word=name, weight=float(weight), x=x, y=y, **rest)

    add(name, name, 1, 0.0, 0.0, role="word", color=TEXT, size=30.0)
    ids, colours = {}, colours_of(word)
    for region, origin in regions_of(word, word.graph, is_whole=True):
        sense = region.sense
        about = {"sense": clean(sense.id), "sense_label": clean(sense.label), "share": sense.share}
        centres = (region.centres + origin).tolist()
        for node, pill, (x, y) in zip(region.nodes, region.pills, centres, strict=True):
            ids[node] = f"{name}/{clean(pill.word)}"
            role, color = "hub" if pill.is_hub else "clue", colours[sense.id].solid
            look = {"role": role, "color": color, "size": round(float(pill.size), 1)}
            add(ids[node], clean(pill.word), word.graph.weights[node], x, y, **look, **about)
            if pill.is_hub:
                graph.add_edge(name, ids[node], weight=sense.share)
    graph.add_weighted_edges_from(
        (ids[a], ids[b], float(weight)) for a, b, weight in word.graph.edges if {a, b} <= ids.keys()
    )
