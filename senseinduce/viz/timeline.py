"""Each sense's share through time, or by group, with its intervals."""

import math
from dataclasses import replace
from itertools import groupby

from senseinduce.analysis.change.results import SenseChange, WordChange
from senseinduce.viz.colours import MUTED, PAPER, RULE, TEXT, Colour, colours_for
from senseinduce.viz.scene import NARROW, SMALL, Box, Curve, Label, Scene, width_of
from senseinduce.viz.text import clean, percent, short
from senseinduce.viz.views.parts import MOST_SENSES, captioned, paragraph

_HEIGHT, _GAP = 58, 21  # of a sense's panel, and of the room above its name
_AXIS = 27  # what its labels add to either side, on average
_NARROWEST, _WIDTH = 46, 440  # of a group's column, and of them all at the least


def timeline(change: WordChange, is_ordered: bool, is_narrow: bool = False) -> Scene:
    """A panel for each sense, all on one scale, so that no interval hides another."""
    colours = colours_for(sense.id for sense in change.senses)
    scene = Scene(f"{change.word.name}: {change.headline}", colours, is_narrow)
    names = [short(name, 22).split("..") for name in change.counts]
    rows = [[f"{parts[0]}–", parts[-1]] if len(parts) > 1 else parts for parts in names]
    widest = max(width_of(line, 10) for lines in rows for line in lines) + 10
    width = NARROW - 2 * _AXIS if is_narrow else _WIDTH
    # Periods can do with a name for every few, where other groups each need their own.
    step = max(width / len(names), 0 if is_narrow and is_ordered else max(widest, _NARROWEST))
    named = math.ceil(max(widest, _NARROWEST) / step)
    senses, top = change.senses[:MOST_SENSES], 0.0
    for sense in senses:
        top = _add_name(scene, sense, top, step * len(names))
        _panel(scene, sense, top, step, is_ordered)
        top += _HEIGHT
    below = top + 16 + 12 * max(map(len, rows))
    for column, (lines, group) in enumerate(zip(rows, change.counts, strict=True)):
        x = step * (column + 0.5)
        if column % named == 0:
            scene.add(
                *(
                    Label(x, top + 14 + 12 * n, t, SMALL, anchor="middle")
                    for n, t in enumerate(lines)
                ),
                Label(x, below, f"{change.sampled[group]:,}", SMALL, MUTED, anchor="middle"),
            )
        # Unseen, but the report takes a click on it.
        scene.add(Box(step * column, 0, step, below + 8, "none"), group=str(column))
    scene.add(Label(-8, below, "read", SMALL, MUTED, False, "end"))
    hidden = f" Not shown: the {len(change.senses) - len(senses)} rarest senses."
    key = "Shares of the usages read, with 95% intervals." + hidden * (
        len(change.senses) > len(senses)
    )
    scene.add(*paragraph(Label(0, below + 20, key * bool(senses), SMALL, MUTED), width))
    return captioned(scene, change.word, change.headline)


def _add_name(scene: Scene, sense: SenseChange, top: float, width: float) -> float:
    """With its story beside it or below. Returns where the panel begins."""
    name = paragraph(
        Label(0, top + _GAP, sense.label, 11, scene.colours[sense.id].ink, True), width
    )
    ink = TEXT if sense.turned else MUTED
    story = [Label(name[-1].bounds[2] + 10, name[-1].y, clean(sense.story), SMALL, ink)]
    if story[0].bounds[2] > width:
        story = paragraph(replace(story[0], x=0, y=name[-1].y + 14), width)
    scene.add(*name, *story)
    return story[-1].y + 14


def _panel(scene: Scene, sense: SenseChange, top: float, step: float, is_ordered: bool) -> None:
    colour, right = scene.colours[sense.id], step * len(sense.shares)

    def y(share: float) -> float:
        return top + _HEIGHT * (1 - share)

    for share in 0, 0.5, 1:
        scene.add(
            Curve("ML", [(0, y(share)), (right, y(share))], None, RULE, 0.9 - 0.5 * bool(share))
        )
    scene.add(*(Label(-6, y(s), f"{s:.0%}", SMALL, MUTED, False, "end") for s in (0, 1)))

    pairs = zip(sense.shares.values(), sense.intervals.values(), strict=True)
    points = [
        (step * (column + 0.5), y(share), y(bounds[0]), y(bounds[1]), share)
        if share is not None and bounds
        else None
        for column, (share, bounds) in enumerate(pairs)
    ]
    for _, run in groupby(points, bool):  # a group that lacks the word breaks the line
        if len(known := [point[:4] for point in run if point]) > 1 and is_ordered:
            _band(scene, known, colour)
    for x, middle, low, high, share in filter(None, points):
        scene.add(
            Curve("ML", [(x, low), (x, high)], None, colour.line, 2),
            Box(x - 3.5, middle - 3.5, 7, 7, colour.solid, PAPER, 3.5),
        )
        if step >= _WIDTH / 6:
            text = percent(share) if share else "0%"
            if x < step:  # clear of the line, which leaves to the right
                scene.add(Label(x - 7, middle, text, SMALL, colour.ink, False, "end"))
            else:
                scene.add(
                    Label(x + 7, middle + (8 if share > 0.8 else -8), text, SMALL, colour.ink)
                )


def _band(scene: Scene, points: list[tuple[float, float, float, float]], colour: Colour) -> None:
    outline = [(x, low) for x, _, low, _ in points] + [(x, high) for x, *_, high in points[::-1]]
    line = [(x, middle) for x, middle, *_ in points]
    scene.add(
        Curve("M" + "L" * (len(outline) - 1) + "Z", outline, colour.tint),
        Curve("M" + "L" * (len(line) - 1), line, None, colour.solid, 1.8),
    )
