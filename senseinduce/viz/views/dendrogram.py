"""How the fine clusters merge into senses."""

from itertools import pairwise

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import counted
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, RULE, TEXT, colours_of
from senseinduce.viz.scene import Box, Curve, Label, Scene
from senseinduce.viz.text import percent, short
from senseinduce.viz.views.parts import captioned, footnote, hint_of, sense_name

_ROWS = 30
_LEAST_SHARE = 0.005  # of a cluster that gets a row
_ROW, _WIDTH, _BAR, _STUB = 17, 240, 46, 10


def dendrogram(word: Word) -> Scene:
    assert word.model and word.usages
    scene = Scene(f"The dendrogram of {word.name}", colours_of(word))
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

    farthest = max([0.01, *(height for *_, height in forks)])
    tips: dict[tuple[int, ...], tuple[float, float]]
    tips = {(leaf,): (_STUB, _ROW * row) for row, leaf in enumerate(order)}
    for *branches, height in forks:
        ends = [tips[tuple(branch)] for branch in branches]
        x, y = -_WIDTH * max(height, 0) / farthest, (ends[0][1] + ends[1][1]) / 2
        tips[(*branches[0], *branches[1])] = x, y
        for branch, end in zip(branches, ends, strict=True):
            id = ids[branch[0]] if len({ids[leaf] for leaf in branch}) == 1 else None
            elbow = [(x, y), (x, end[1]), end]
            scene.add(Curve("MLL", elbow, stroke=scene.colours[id].solid, width=1.6), sense=id)

    clues = dict(enumerate(word.cluster_clues))
    for row, leaf in enumerate(order):
        y, length = _ROW * row, max(_BAR * shares[leaf] / max(shares.max(), 1e-9), 1.5)
        scene.add(
            Box(_STUB, y - 5, length, 10, scene.colours[ids[leaf]].solid),
            Label(_STUB + _BAR + 32, y, percent(shares[leaf]), 9, MUTED, anchor="end"),
            Label(_STUB + _BAR + 42, y, short(", ".join(clues.get(leaf, ())[:3]), 40), 10, TEXT),
            sense=ids[leaf],
        )
    _add_senses(scene, word, senses[order], shares[order])
    _add_axis(scene, farthest, _ROW * len(order))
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


def _add_senses(scene: Scene, word: Word, senses: Array, shares: Array) -> None:
    """A stripe beside each sense's rows, and its name at its weightiest run of them."""
    x = scene.bounds[2] + 14
    cuts = np.flatnonzero(np.diff(senses, prepend=-1, append=-1)).tolist()
    named = set()
    for first, end in sorted(pairwise(cuts), key=lambda run: -shares[slice(*run)].sum()):
        sense, top, height = word.senses[senses[first]], _ROW * (first - 0.5), _ROW * (end - first)
        stripe = Box(x, top + 1.5, 4, height - 3, scene.colours[sense.id].solid, radius=2)
        name = [sense_name(scene, sense, x + 12, top + height / 2)] * (sense.id not in named)
        scene.add(stripe, *name, sense=sense.id, hint=hint_of(sense))
        named.add(sense.id)


def _add_axis(scene: Scene, farthest: float, y: float) -> None:
    scene.add(Curve("ML", [(-_WIDTH, y), (0, y)], stroke=RULE))
    unit = 10 ** np.floor(np.log10(farthest / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if farthest / (unit * times) <= 6)
    for tick in np.arange(0, farthest * 1.001, step).tolist():
        x = -_WIDTH * tick / farthest
        scene.add(
            Curve("ML", [(x, y), (x, y + 4)], stroke=RULE),
            Label(x, y + 12, f"{tick:.3g}", 9, MUTED, anchor="middle"),
        )
    scene.add(Label(-_WIDTH / 2, y + 28, "distance at which they merge", 9, MUTED, anchor="middle"))
