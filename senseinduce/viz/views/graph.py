"""The sense graph: the word at the centre, and around it a region of words for each sense."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word, WordGraph
from senseinduce.viz import layout
from senseinduce.viz.colours import colours_of
from senseinduce.viz.scene import NARROW, Curve, Label, Scene, width_of, wrapped
from senseinduce.viz.text import clean, percent
from senseinduce.viz.views.parts import (
    MOST_SENSES,
    Pill,
    footnote,
    headword,
    hint_of,
    key_tile,
    summary,
)

_HEADWORD = 30
_SMALLEST = 12  # so that a laptop can show the graph at less than its size
_GAP = 9
_LINKS = 2  # chosen by each word
_HEAP = NARROW - 64  # the width of a region's words; with its edge, it fits a phone
_CLUES = "clue words, sized by weight; hubs are filled"
_NETWORK = "the method's own graph, sized by weight; hubs are filled"


@dataclass(frozen=True)
class Region:
    """One sense, laid out around its own origin."""

    sense: Sense
    nodes: list[int]  # indices into the graph's words
    pills: list[Pill]
    centres: Array  # [node, xy]
    links: list[tuple[int, int, float]]  # indices into `nodes`, and a strength up to 1
    label: list[str]  # its lines
    heading: Array  # xy of the first
    size: float  # of the heading's letters
    reach: Array


def sense_graph(word: Word) -> Scene:
    return _scene(word, word.graph, _CLUES)


def network(word: Word) -> Scene:
    """The method's own graph, down to each sense's best connected words."""
    assert word.structure
    return _scene(word, word.structure, _NETWORK)


def regions_of(word: Word, graph: WordGraph, is_whole: bool = False) -> list[tuple[Region, Array]]:
    """The regions, and where each stands: whole, or with what a page has room for."""
    box, _ = headword(word, _HEADWORD)
    middle = (box.width + 16, box.height + 16) if len(word.senses) == 1 else None
    width = np.inf if middle or is_whole else _HEAP
    regions = [
        _region(sense, graph, nodes, middle, width)
        for sense, nodes in _nodes(word, graph, is_whole)
    ]
    if len(regions) < 2:
        return [(region, np.zeros(2)) for region in regions]
    origins = layout.arrange([region.reach for region in regions], box.width / 2 + 42, gap=12)
    return list(zip(regions, origins, strict=True))


def _nodes(word: Word, graph: WordGraph, is_whole: bool) -> Iterator[tuple[Sense, list[int]]]:
    node_senses = word.sense_of(graph.clusters)
    for number, sense in enumerate(word.senses[: None if is_whole else MOST_SENSES]):
        nodes = np.flatnonzero(node_senses == number).tolist()
        room = round(2.5 + 19 * sense.share**0.5)
        yield sense, nodes if is_whole else _best_connected(graph, nodes, room)


def graph_tiles(word: Word, whole: Scene, is_network: bool) -> list[Scene]:
    """Each region of that scene by itself."""
    if not word.senses:
        return [footnote(Scene(word.name, {}, is_narrow=True), "No senses.", *word.notes)]
    graph = word.structure if is_network and word.structure else word.graph
    tiles = []
    for sense, nodes in _nodes(word, graph, is_whole=False):
        tiles.append(tile := Scene(hint_of(sense), whole.colours, is_narrow=True))
        if len(word.senses) > 1:  # only its stalk has no hint
            tile.groups = [each for each in whole.groups if each.sense == sense.id and each.hint]
        else:  # which is wider in the whole, as it surrounds the headword
            _add_region(tile, _region(sense, graph, nodes, None, _HEAP), np.zeros(2), graph)
    return [*tiles, key_tile(word, _NETWORK if is_network else _CLUES)]


def _scene(word: Word, graph: WordGraph, key: str) -> Scene:
    scene = Scene(f"The senses of {word.name}", colours_of(word))
    placed = regions_of(word, graph)
    for region, origin in placed if len(placed) > 1 else ():
        id = region.sense.id
        scene.add(_stalk(region, origin, scene.colours[id].solid), sense=id)
    for region, origin in placed:
        _add_region(scene, region, origin, graph)
    scene.add(*headword(word, _HEADWORD))
    if not placed:
        return footnote(scene, *word.notes)
    return footnote(scene, f"{summary(word)} · {key}", size=_SMALLEST)


def _region(
    sense: Sense,
    graph: WordGraph,
    nodes: list[int],
    middle: tuple[float, float] | None,
    width: float,
) -> Region:
    """`middle` is room to leave there for the headword. `width` limits the heap of words."""
    prominence = sense.share**0.5
    nodes.sort(key=lambda node: (node not in graph.hubs, -graph.weights[node]))
    weights = np.array([graph.weights[node] for node in nodes]).clip(0)
    weights = weights / weights.max(initial=1e-30)
    largest = 13 + 8 * min(prominence, 0.8)
    longest = max((Pill(graph.words[node], 1, True).extent[0] for node in nodes), default=1)
    largest = max(min(largest, width / longest), _SMALLEST)
    pills = [
        Pill(graph.words[node], _SMALLEST + (largest - _SMALLEST) * weight**0.8, node in graph.hubs)
        for node, weight in zip(nodes, weights.tolist(), strict=True)
    ]
    row_of = {node: row for row, node in enumerate(nodes)}
    similarities = np.zeros((len(nodes), len(nodes)))
    for a, b, weight in graph.edges:
        if a in row_of and b in row_of:
            similarities[row_of[a], row_of[b]] = similarities[row_of[b], row_of[a]] = weight

    sizes = np.array([pill.extent for pill in pills]).reshape(-1, 2)
    if middle:
        sizes = np.vstack([middle, sizes])
        centres = layout.pack(sizes, np.pad(similarities, (1, 0)), 1.6 * _GAP)
    else:
        centres = layout.pack(sizes, similarities, _GAP * (0.8 + 0.8 * prominence), width)
    low = (centres - sizes / 2).min(axis=0, initial=0)
    high = (centres + sizes / 2).max(axis=0, initial=0)
    links = _links(similarities, centres, sizes)

    size = 12 + 6 * min(prominence, 0.8)
    label = _wrapped(sense.label, size, min(high[0] - low[0] + 2 * size, width))
    heading = np.array([(low[0] + high[0]) / 2, low[1] - 7 - 1.25 * size * (len(label) - 0.45)])
    lines = [np.add(heading, [0, 1.25 * size * row]) for row in range(len(label))]
    boxes = np.vstack([centres, *lines, heading - [0, 1.5 * size]])
    widths = [(width_of(line, size, True), 1.2 * size) for line in label]
    sizes = np.vstack([sizes, *widths, [3.4 * size, 1.5 * size]])
    shift = 0 if middle else ((boxes - sizes / 2).min(0) + (boxes + sizes / 2).max(0)) / 2
    reach = layout.reach_of(boxes - shift, sizes, padding=12 if middle else 7)
    centres = centres[bool(middle) :] - shift
    return Region(sense, nodes, pills, centres, links, label, heading - shift, size, reach)


def _wrapped(label: str, size: float, width: float) -> list[str]:
    """In even lines if it is too wide for one, so that a long label does not swell its region."""
    length = width_of(clean(label), size, True)
    longest = max((width_of(part, size, True) for part in clean(label).split()), default=0)
    if length > width:
        width = min(max(0.66 * length, longest + 1), _HEAP - 2 * size)
    return wrapped(label, size, width + 1e-6, True)


def _best_connected(graph: WordGraph, nodes: list[int], room: int) -> list[int]:
    """A few hubs, and the words that are most strongly tied to the others."""
    ties = dict.fromkeys(nodes, 0.0)
    for a, b, weight in graph.edges:
        if a in ties and b in ties:
            ties[a] += weight
            ties[b] += weight
    ranked = sorted(nodes, key=lambda node: -ties[node])
    hubs = [node for node in ranked if node in graph.hubs][: max(room // 4, 1)]
    return sorted([*hubs, *(node for node in ranked if node not in graph.hubs)][:room])


def _links(similarities: Array, centres: Array, sizes: Array) -> list[tuple[int, int, float]]:
    """Each word's strongest, shortest edges that pass behind no box: all would be a tangle.

    The words are the last of the boxes.
    """
    first = len(centres) - len(similarities)
    strengths = similarities / similarities.max(initial=1e-30)
    lengths = np.linalg.norm(centres[first:, None] - centres[first:], axis=2)
    merits = strengths / np.maximum(lengths, 1)
    for a, b in np.argwhere(np.triu(merits)).tolist():
        if layout.is_blocked(centres, sizes, first + a, first + b):
            merits[a, b] = merits[b, a] = 0
    best = np.argsort(-merits.round(6), axis=1, kind="stable")[:, :_LINKS].tolist()
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(best) for b in row if merits[a, b] > 0}
    return [(a, b, float(strengths[a, b])) for a, b in sorted(pairs)]


def _stalk(region: Region, origin: Array, fill: str) -> Curve:
    """From the headword to a region, as thick as the sense is common."""
    side = origin[::-1] * [-1, 1] / np.hypot(*origin) * (1 + 17 * region.sense.share**0.7)
    waist = origin * 0.3
    points = [side, waist + side / 2, origin + 2.2 * side, origin - 2.2 * side, waist - side / 2]
    return Curve("MQLQZ", np.array([*points, -side]), fill)


def _add_region(scene: Scene, region: Region, origin: Array, graph: WordGraph) -> None:
    sense, colour = region.sense, scene.colours[region.sense.id]
    centres, (x, y), size = region.centres + origin, region.heading + origin, region.size
    scene.add(
        Curve(*layout.outline(region.reach, origin), colour.tint, colour.solid, 1.2),
        *(
            Curve("ML", centres[[a, b]], stroke=colour.line, width=0.6 + 1.4 * strength)
            for a, b, strength in region.links
        ),
        Label(x, y - 1.5 * size, percent(sense.share), 1.35 * size, colour.ink, False, "middle"),
        *(
            Label(x, y + 1.25 * size * row, line, size, colour.ink, True, "middle")
            for row, line in enumerate(region.label)
        ),
        sense=sense.id,
        hint=hint_of(sense),
    )
    for node, pill, (x, y) in zip(region.nodes, region.pills, centres.tolist(), strict=True):
        role = "hub" if pill.is_hub else "word"
        hint = f"{clean(pill.word)}: a {role} of {sense.id}, weight {graph.weights[node]:.3g}"
        pill.add_to(scene, x, y, sense, hint)
