"""What the views share: pills, links, captions and legends."""

from dataclasses import dataclass

from senseinduce.runtime.reporting import counted
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, PAPER, TEXT
from senseinduce.viz.scene import Anchor, Box, Curve, Label, Scene, Shape, width_of
from senseinduce.viz.text import percent, short

MOST_SENSES = 12  # as many as there are colours


@dataclass(frozen=True)
class Pill:
    """A word as a node. A hub's is filled."""

    word: str
    size: float  # of its letters
    is_hub: bool = False

    @property
    def extent(self) -> tuple[float, float]:
        return width_of(short(self.word), self.size, self.is_hub) + 1.2 * self.size, 1.7 * self.size

    def add_to(self, scene: Scene, x: float, y: float, sense: Sense | None, hint: str = "") -> None:
        id = sense.id if sense else None
        colour, (width, height) = scene.colours[id], self.extent
        fill, stroke, ink = (
            (colour.solid, None, colour.on_solid) if self.is_hub else (PAPER, colour.line, TEXT)
        )
        scene.add(
            Box(x - width / 2, y - height / 2, width, height, fill, stroke, height / 2),
            Label(x, y, short(self.word), self.size, ink, self.is_hub, "middle"),
            sense=id,
            word=self.word,
            hint=hint,
        )


def headword(word: Word, size: float) -> tuple[Box, Label]:
    """The word itself, at the origin."""
    width, height = width_of(short(word.name), size, True) + 1.3 * size, 2 * size
    return (
        Box(-width / 2, -height / 2, width, height, TEXT, radius=size),
        Label(0, 0, short(word.name), size, PAPER, True, "middle"),
    )


def sense_name(scene: Scene, sense: Sense, x: float, y: float, anchor: Anchor = "start") -> Label:
    name = f"{percent(sense.share)}\u2002{short(sense.label, 36)}"
    return Label(x, y, name, 11, scene.colours[sense.id].ink, True, anchor)


def hint_of(sense: Sense) -> str:
    return f"{sense.id}: {sense.label}, {percent(sense.share)} of usages"


def link(start: tuple[float, float], end: tuple[float, float], stroke: str, width: float) -> Curve:
    """A curve that leaves and arrives level."""
    middle = (start[0] + end[0]) / 2
    return Curve("MC", [start, (middle, start[1]), (middle, end[1]), end], None, stroke, width)


def captioned(scene: Scene, word: Word, subject: str) -> Scene:
    """With the word and what is shown of it above."""
    left, top, _, _ = scene.bounds
    name = Label(left, top - 28, short(word.name), 21, bold=True)
    scene.add(name, Label(name.bounds[2] + 12, top - 25, subject, 11, MUTED))
    return scene


def footnote(scene: Scene, *lines: str) -> Scene:
    """With these lines centred below."""
    left, _, right, bottom = scene.bounds
    for row, line in enumerate(lines):
        scene.add(
            Label((left + right) / 2, bottom + 20 + 15 * row, line, 10, MUTED, False, "middle")
        )
    return scene


def summary(word: Word) -> str:
    text = f"{counted(len(word.senses), 'sense')} in {counted(word.count, 'occurrence')}"
    if left_out := word.senses[MOST_SENSES:]:
        share = percent(sum(sense.share for sense in left_out))
        text += f"; not shown: the smallest {len(left_out)}, with {share} of usages"
    return text


def legend(senses: tuple[Sense, ...], scene: Scene, x: float, y: float) -> None:
    for row, sense in enumerate(senses):
        swatch: Shape = Box(x, y + 22 * row - 6, 12, 12, scene.colours[sense.id].solid, radius=6)
        name = sense_name(scene, sense, x + 19, y + 22 * row)
        scene.add(swatch, name, sense=sense.id, hint=hint_of(sense))
