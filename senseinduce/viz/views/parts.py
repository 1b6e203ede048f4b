"""What the views share: pills, links, captions and legends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import batched

from senseinduce.runtime.reporting import counted
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, PAPER, TEXT
from senseinduce.viz.scene import NARROW, SMALL, Anchor, Box, Curve, Label, Scene, width_of, wrapped
from senseinduce.viz.text import percent, short

MOST_SENSES = 12  # as many as there are colours
LEADING = 1.25  # from one line to the next, in ems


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


def paragraph(first: Label, width: float, most: int = 6) -> list[Label]:
    """The label in lines of that width, from its own place downward."""
    lines = wrapped(first.text, first.size, width, first.bold, most)
    step = LEADING * first.size
    return [replace(first, y=first.y + step * row, text=line) for row, line in enumerate(lines)]


def height_of(lines: Sequence[Label]) -> float:
    return sum(LEADING * line.size for line in lines)


def moved(lines: Sequence[Label], right: float, down: float) -> list[Label]:
    return [replace(line, x=line.x + right, y=line.y + down) for line in lines]


def sense_name(
    scene: Scene, sense: Sense, x: float, y: float, width: float, anchor: Anchor = "start"
) -> list[Label]:
    name = f"{percent(sense.share)} {sense.label}"
    return paragraph(Label(x, y, name, 11, scene.colours[sense.id].ink, True, anchor), width)


def hint_of(sense: Sense) -> str:
    return f"{sense.id}: {sense.label}, {percent(sense.share)} of usages"


def link(start: tuple[float, float], end: tuple[float, float], stroke: str, width: float) -> Curve:
    """A curve that leaves and arrives level."""
    middle = (start[0] + end[0]) / 2
    return Curve("MC", [start, (middle, start[1]), (middle, end[1]), end], None, stroke, width)


def captioned(scene: Scene, word: Word, subject: str) -> Scene:
    """With the word and what is shown of it above. A page that is narrow names the word itself."""
    left, top, _, _ = scene.bounds
    if scene.is_narrow:
        lines = paragraph(Label(left, top - 6, subject, 11, MUTED), NARROW)
        scene.add(*moved(lines, 0, -height_of(lines)))
    else:
        name = Label(left, top - 28, short(word.name), 21, bold=True)
        scene.add(name, Label(name.bounds[2] + 12, top - 25, subject, 11, MUTED))
    return scene


def footnote(scene: Scene, *texts: str, size: float = 11) -> Scene:
    """With these centred below."""
    left, _, right, y = scene.bounds if scene.groups else (0, 0, 0, 0)
    width = NARROW if scene.is_narrow else max(right - left, 480)
    for text in texts:
        first = Label((left + right) / 2, y + 20, text, size, MUTED, False, "middle")
        scene.add(*(lines := paragraph(first, width)))
        y += height_of(lines) + 3
    return scene


def key_tile(word: Word, key: str) -> Scene:
    """What ends a view that is cut into a tile for each sense."""
    return footnote(Scene("Key", {}, is_narrow=True), f"{summary(word)} · {key}")


def summary(word: Word) -> str:
    text = f"{counted(len(word.senses), 'sense')} in {counted(word.count, 'occurrence')}"
    if left_out := word.senses[MOST_SENSES:]:
        share = percent(sum(sense.share for sense in left_out))
        text += f"; not shown: the smallest {len(left_out)}, with {share} of usages"
    return text


def legend(senses: Sequence[Sense], scene: Scene, x: float, y: float) -> None:
    """From this corner: in two columns, or in a narrow scene in one."""
    for row in batched(senses, 1 if scene.is_narrow else 2, strict=False):
        heights = []
        for column, sense in enumerate(row):
            left = x + (NARROW + 8) * column
            name = sense_name(scene, sense, left + 28, y + 9, NARROW - 28)
            scene.add(
                *badge(scene, sense, left + 11, y + 9), *name, sense=sense.id, hint=hint_of(sense)
            )
            heights.append(height_of(name))
        y += max(heights) + 9


def badge(scene: Scene, sense: Sense, x: float, y: float) -> tuple[Box, Label]:
    """The number in its id, which tells senses apart where colour cannot."""
    colour, number = scene.colours[sense.id], short(sense.id.rpartition("#")[2], 3)
    return (
        Box(x - 11, y - 9, 22, 18, colour.solid, PAPER, 9),
        Label(x, y, number, SMALL, colour.on_solid, True, "middle"),
    )
