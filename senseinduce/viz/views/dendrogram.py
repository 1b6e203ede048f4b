"""How the fine clusters merge into senses."""

from itertools import groupby

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import counted
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, RULE, TEXT, colours_of
from senseinduce.viz.scene import NARROW, SMALL, Box, Curve, Label, Scene
from senseinduce.viz.text import percent
from senseinduce.viz.views.parts import (
    captioned,
    footnote,
    height_of,
    hint_of,
    paragraph,
    sense_name,
)

_ROWS = 30
_LEAST_SHARE = 0.005  # of a cluster that gets a row
_ROW, _STUB, _SHARE = 17, 10, 40
_WIDE, _NARROW = (240, 46, 280), (66, 16, NARROW - 140)  # the widths of the tree, bars and clues


def dendrogram(word: Word, is_narrow: bool = False) -> Scene:
    assert word.model and word.usages
    scene = Scene(f"The dendrogram of {word.name}", colours_of(word), is_narrow)
    merges, leaves = word.model.merges, len(word.model.merges) + 1
    clusters = word.usages.clusters[word.usages.clusters >= 0]
    senses = word.sense_of(np.arange(leaves))
    sizes = np.bincount(clusters, minlength=leaves)[:leaves] * (senses >= 0)
    shares = sizes / max(int(sizes.sum()), 1)
    shown = _worth_a_row(shares, senses)
    ids = {leaf: word.senses[senses[leaf]].id for leaf in shown}

    # Each node's rows, weightiest branch first. A merge with a branch that has none is no fork.
    rows = [[leaf] * (leaf in shown) for leaf in range(leaves)]
    forks = []
    for *pair, height in merges[:, :3].tolist():
        first, second = sorted((rows[int(child)] for child in pair), key=lambda r: -shares[r].sum())
        rows.append(first + second)
        forks += [(first, second, height)] * bool(first and second)
    order = rows[-1]

    width, bar, room = _NARROW if is_narrow else _WIDE
    levels, y = {}, 0.0
    for number, run in groupby(order, senses.__getitem__):
        sense = word.senses[number]
        name = sense_name(scene, sense, _STUB, y + 6, bar + _SHARE + room)
        scene.add(*name, sense=sense.id, hint=hint_of(sense))
        y += height_of(name) + 9
        for leaf in run:
            levels[leaf] = y
            y += _ROW
    bottom = y

    farthest = max([0.01, *(height for *_, height in forks)])
    tips: dict[tuple[int, ...], tuple[float, float]]
    tips = {(leaf,): (_STUB, y) for leaf, y in levels.items()}
    for *branches, height in forks:
        ends = [tips[tuple(branch)] for branch in branches]
        x, y = -width * max(height, 0) / farthest, (ends[0][1] + ends[1][1]) / 2
        tips[(*branches[0], *branches[1])] = x, y
        for branch, end in zip(branches, ends, strict=True):
            id = ids[branch[0]] if len({ids[leaf] for leaf in branch}) == 1 else None
            elbow = [(x, y), (x, end[1]), end]
            scene.add(Curve("MLL", elbow, stroke=scene.colours[id].solid, width=1.6), sense=id)

    clues = dict(enumerate(word.cluster_clues))
    for leaf, y in levels.items():
        length = max(bar * shares[leaf] / max(shares.max(), 1e-9), 1.5)
        words = Label(_STUB + bar + _SHARE, y, ", ".join(clues.get(leaf, ())[:3]), SMALL, TEXT)
        scene.add(
            Box(_STUB, y - 5, length, 10, scene.colours[ids[leaf]].solid),
            Label(words.x - 8, y, percent(shares[leaf]), SMALL, MUTED, anchor="end"),
            *paragraph(words, room, most=1),
            sense=ids[leaf],
        )
    _add_axis(scene, farthest, width, bottom)
    if rest := [leaf for leaf in np.flatnonzero(shares).tolist() if leaf not in shown]:
        hidden = f"{counted(len(rest), 'small cluster')}, with {percent(shares[rest].sum())}"
        footnote(scene, f"Not shown: {hidden} of usages")
    return captioned(scene, word, "how its fine clusters merge into senses")


def _worth_a_row(shares: Array, senses: Array) -> set[int]:
    """Each sense's largest cluster, and then the largest of all."""
    ranked = [leaf for leaf in np.argsort(-shares, kind="stable").tolist() if senses[leaf] >= 0]
    firsts = [ranked[at] for at in np.unique(senses[ranked], return_index=True)[1]]
    large = [leaf for leaf in ranked if shares[leaf] >= _LEAST_SHARE]
    return set(list(dict.fromkeys(firsts + large))[:_ROWS])


def _add_axis(scene: Scene, farthest: float, width: float, y: float) -> None:
    scene.add(Curve("ML", [(-width, y), (0, y)], stroke=RULE))
    steps = width / 36  # that there is room to number
    unit = 10 ** np.floor(np.log10(farthest / steps))
    step = next(unit * times for times in (1, 2, 5, 10) if farthest / (unit * times) <= steps)
    for tick in np.arange(0, farthest * 1.001, step).tolist():
        x = -width * tick / farthest
        scene.add(
            Curve("ML", [(x, y), (x, y + 4)], stroke=RULE),
            Label(x, y + 12, f"{tick:.3g}", SMALL, MUTED, anchor="middle"),
        )
    scene.add(Label(-width, y + 28, "distance at which they merge", SMALL, MUTED))
