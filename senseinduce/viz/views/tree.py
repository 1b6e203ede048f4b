"""A method's tree of words, such as HyperLex's spanning tree or Lin's similarity tree."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word, WordGraph
from senseinduce.viz.colours import colours_of
from senseinduce.viz.scene import NARROW, SMALL, Anchor, Box, Curve, Scene, ShapeGroup
from senseinduce.viz.views.parts import (
    MOST_SENSES,
    Pill,
    footnote,
    headword,
    height_of,
    hint_of,
    key_tile,
    link,
    sense_name,
    summary,
)

_WORDS = 64  # shared out among the senses
_DEPTH = 3  # below a hub
_CHILDREN = 4
_ROW, _STEP, _NAME = 22, 20, 260
_KEY = "part of the method's tree; hubs are filled"


@dataclass
class _Twig:
    pill: Pill
    children: list[_Twig] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return max(sum(child.rows for child in self.children), 1)


def is_tree(graph: WordGraph) -> bool:
    """Whether it has no cycle."""
    roots = list(range(len(graph.words)))

    def root_of(node: int) -> int:
        while roots[node] != node:
            roots[node] = node = roots[roots[node]]
        return node

    for a, b, _ in graph.edges:
        if root_of(a) == root_of(b):
            return False
        roots[root_of(a)] = root_of(b)
    return True


def tree(word: Word) -> Scene:
    """The word in the middle, and each sense's branches to its right or left."""
    assert word.structure
    scene = Scene(f"The tree of {word.name}", colours_of(word))
    branches = _branches(word, word.structure)
    if len(branches) == 1 and len(twigs := branches[0][1]) > 1:  # one sense takes both sides
        branches = [(word.senses[0], twigs[::2]), (word.senses[0], twigs[1::2])]
    above = {s.id: height_of(sense_name(scene, s, 0, 0, _NAME)[1:]) for s, _ in branches}
    heights = [above[s.id] + _ROW * (1.9 + sum(t.rows for t in twigs)) for s, twigs in branches]
    cuts = range(1, len(branches) + 1)
    cut = min(cuts, key=lambda cut: max(sum(heights[:cut]), sum(heights[cut:])), default=0)
    box, name = headword(word, 24)
    for side, part in ((1, slice(cut)), (-1, slice(cut, None))):
        top, x = -sum(heights[part]) / 2, side * (box.width / 2 + 75)
        anchor: Anchor = "start" if side > 0 else "end"
        column, bands = Scene("", scene.colours), []
        for (sense, twigs), height in zip(branches[part], heights[part], strict=True):
            heading = sense_name(scene, sense, x, top + 0.7 * _ROW, _NAME, anchor)
            if side > 0 or len(word.senses) > 1:
                column.add(*heading, sense=sense.id, hint=hint_of(sense))
            width = 1.2 + 5 * sense.share / max(len(twigs), 1)
            start = (side * (box.width / 2 - 12), 0.0)
            _add_twigs(column, twigs, sense, start, x, top + above[sense.id] + 1.3 * _ROW, width)
            bands.append((sense, top, height - 0.3 * _ROW))
            top += height
        for sense, top, height in bands:
            outer = column.bounds[1 + side]
            left, tint = min(x, outer) - 10, scene.colours[sense.id].tint
            band = Box(left, top, abs(outer - x) + 20, height, tint, radius=12)
            scene.add(band, sense=sense.id, hint=hint_of(sense))
        scene.groups += column.groups
    scene.add(box, name)
    return footnote(scene, f"{summary(word)} · {_KEY}")


def tree_tiles(word: Word) -> list[Scene]:
    """Each sense's branches by themselves, as an indented list."""
    assert word.structure
    tiles = []
    for sense, twigs in _branches(word, word.structure):
        tile = Scene(hint_of(sense), colours_of(word), is_narrow=True)
        name = sense_name(tile, sense, 12, 16, NARROW - 24)
        tile.add(*name, sense=sense.id, hint=hint_of(sense))
        bottom = _add_indented(tile, twigs, sense, None, 12, height_of(name) + 24)
        band = Box(0, 0, NARROW, bottom - 4, tile.colours[sense.id].tint, radius=12)
        tile.groups.insert(0, ShapeGroup([band], sense.id, hint=hint_of(sense)))
        tiles.append(tile)
    return [*tiles, key_tile(word, _KEY)]


def _branches(word: Word, graph: WordGraph) -> list[tuple[Sense, list[_Twig]]]:
    node_senses = word.sense_of(graph.clusters).tolist()
    neighbours = defaultdict(list)
    for a, b, _ in graph.edges:
        if node_senses[a] == node_senses[b]:
            neighbours[a].append(b)
            neighbours[b].append(a)
    senses = word.senses[:MOST_SENSES]
    scale = _WORDS / sum(sense.share**0.5 for sense in senses)
    branches = []
    for number, sense in enumerate(senses):
        nodes = [node for node, owner in enumerate(node_senses) if owner == number]
        ranks = {clue: rank for rank, clue in enumerate(sense.clues)}
        nodes.sort(
            key=lambda node: (ranks.get(graph.words[node], len(ranks)), -graph.weights[node])
        )
        room = min(max(round(scale * sense.share**0.5), 4), 26)
        branches.append((sense, _pruned(graph, nodes, neighbours, room)))
    return branches


def _pruned(
    graph: WordGraph, nodes: list[int], neighbours: dict[int, list[int]], room: int
) -> list[_Twig]:
    """A few hubs, which take turns to show the first of their `nodes` with the paths to those."""
    hubs = [node for node in nodes if node in graph.hubs] or nodes[:1]
    paths = {hub: [hub] for hub in hubs}
    for depth in range(1, _DEPTH + 1):
        for path in [path for path in paths.values() if len(path) == depth]:
            paths |= {n: [*path, n] for n in neighbours[path[-1]] if n not in paths}
    under = {hub: [paths[n] for n in nodes if paths.get(n, [-1])[0] == hub] for hub in hubs}
    hubs = sorted(hubs, key=lambda hub: len(under[hub]) == 1)[: 1 + room // 6]  # bare ones last

    heaviest = max([1e-30, *(graph.weights[node] for node in nodes)])

    def twig_of(node: int) -> _Twig:
        size = SMALL + 2 * (max(graph.weights[node], 0) / heaviest) ** 0.5
        return _Twig(Pill(graph.words[node], size, node in hubs))

    twigs = {hub: twig_of(hub) for hub in hubs}
    for path in filter(None, chain(*zip_longest(*(under[hub] for hub in hubs)))):
        new = [node for node in path if node not in twigs]
        parent = twigs[path[-len(new) - 1]]
        if len(twigs) + len(new) <= room and len(parent.children) < _CHILDREN:
            for node in new:
                twigs[node] = twig_of(node)
                parent.children.append(twigs[node])
                parent = twigs[node]
    return [twigs[hub] for hub in hubs]


def _add_twigs(
    scene: Scene,
    twigs: list[_Twig],
    sense: Sense,
    parent: tuple[float, float],
    x: float,
    top: float,
    width: float,
) -> None:
    """Siblings in a column whose inner edge is at `x`, each with the rows that its leaves need."""
    side, colour = (1 if x > 0 else -1), scene.colours[sense.id]
    for twig in twigs:
        y, length = top + _ROW * twig.rows / 2, side * twig.pill.extent[0]
        stroke = colour.solid if twig.pill.is_hub else colour.line
        scene.groups.insert(0, ShapeGroup([link(parent, (x, y), stroke, width)], sense.id))
        twig.pill.add_to(scene, x + length / 2, y, sense, f"{twig.pill.word}: in {sense.id}")
        step = side * (_STEP + twig.rows)
        _add_twigs(scene, twig.children, sense, (x + length, y), x + length + step, top, 1.1)
        top += _ROW * twig.rows


def _add_indented(
    scene: Scene, twigs: list[_Twig], sense: Sense, parent: float | None, x: float, y: float
) -> float:
    """A row for each twig, under the row at `parent`. Returns where the next row would be."""
    for twig in twigs:
        if parent is not None:
            corners = [(x - _STEP / 2, parent), (x - _STEP / 2, y), (x, y)]
            elbow = Curve("MLL", corners, None, scene.colours[sense.id].line, 1.1)
            scene.groups.insert(0, ShapeGroup([elbow], sense.id))
        pill = twig.pill
        pill.add_to(scene, x + pill.extent[0] / 2, y, sense, f"{pill.word}: in {sense.id}")
        y = _add_indented(scene, twig.children, sense, y, x + _STEP, y + _ROW)
    return y
