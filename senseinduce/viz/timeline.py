"""Each sense's share through time, or by group, with its intervals."""

from itertools import groupby

from senseinduce.analysis.change.results import SenseChange, WordChange
from senseinduce.viz.colours import MUTED, PAPER, RULE, TEXT, Colour, colours_for
from senseinduce.viz.scene import Box, Curve, Label, Scene, width_of
from senseinduce.viz.text import percent, short
from senseinduce.viz.views.parts import MOST_SENSES, captioned

_HEIGHT, _GAP = 58, 34  # of a sense's panel, and of the room for its name above it
_NARROWEST, _WIDTH = 46, 440  # of a group's column, and of them all at the least


def timeline(change: WordChange, is_ordered: bool) -> Scene:
    """A panel for each sense, all on one scale, so that no interval hides another."""
    scene = Scene(
        f"{change.word.name}: {change.headline}", colours_for(s.id for s in change.senses)
    )
    names = [short(name, 22).split("..") for name in change.counts]
    rows = [[f"{parts[0]}–", parts[-1]] if len(parts) > 1 else parts for parts in names]
    widest = max(width_of(line, 10) for lines in rows for line in lines) + 10
    step = max(widest, _NARROWEST, _WIDTH / len(names))
    senses, top = change.senses[:MOST_SENSES], 0
    for sense in senses:
        _panel(scene, sense, top + _GAP, step, is_ordered)
        top += _GAP + _HEIGHT
    below = top + 16 + 12 * max(map(len, rows))
    for column, (lines, group) in enumerate(zip(rows, change.counts, strict=True)):
        x = step * (column + 0.5)
        labels = (
            Label(x, top + 14 + 12 * n, t, 10, TEXT, False, "middle") for n, t in enumerate(lines)
        )
        scene.add(*labels, Label(x, below, f"{change.sampled[group]:,}", 9, MUTED, False, "middle"))
        # Unseen, but the report takes a click on it.
        scene.add(Box(step * column, 0, step, below + 8, "none"), group=str(column))
    scene.add(Label(-6, below, "read", 9, MUTED, False, "end"))
    hidden = f" Not shown: the {len(change.senses) - len(senses)} rarest senses."
    key = "Shares of the usages read, with 95% intervals." + hidden * (
        len(change.senses) > len(senses)
    )
    scene.add(Label(0, below + 20, key * bool(senses) or " ", 9, MUTED))
    return captioned(scene, change.word, change.headline)


def _panel(scene: Scene, sense: SenseChange, top: float, step: float, is_ordered: bool) -> None:
    colour, right = scene.colours[sense.id], step * len(sense.shares)

    def y(share: float) -> float:
        return top + _HEIGHT * (1 - share)

    for share in 0, 0.5, 1:
        scene.add(
            Curve("ML", [(0, y(share)), (right, y(share))], None, RULE, 0.9 - 0.5 * bool(share))
        )
    scene.add(*(Label(-6, y(s), f"{s:.0%}", 8, MUTED, False, "end") for s in (0, 1)))
    name = Label(0, top - 13, short(sense.label, 48), 11, colour.ink, True)
    ink = TEXT if sense.turned else MUTED
    scene.add(name, Label(name.bounds[2] + 10, top - 13, short(sense.story, 48), 10, ink))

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
        if len(points) <= 6:
            text = percent(share) if share else "0%"
            if x < step:  # clear of the line, which leaves to the right
                scene.add(Label(x - 7, middle, text, 9, colour.ink, False, "end"))
            else:
                scene.add(Label(x + 7, middle + (8 if share > 0.8 else -8), text, 9, colour.ink))


def _band(scene: Scene, points: list[tuple[float, float, float, float]], colour: Colour) -> None:
    outline = [(x, low) for x, _, low, _ in points] + [(x, high) for x, *_, high in points[::-1]]
    line = [(x, middle) for x, middle, *_ in points]
    scene.add(
        Curve("M" + "L" * (len(outline) - 1) + "Z", outline, colour.tint),
        Curve("M" + "L" * (len(line) - 1), line, None, colour.solid, 1.8),
    )
