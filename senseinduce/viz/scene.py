"""A picture as plain shapes, the width of its text, and its SVG for a page.

Views make scenes, and figure.py draws them with matplotlib. Lengths are points; y grows downward.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Literal

import numpy as np
from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font

from senseinduce.runtime.arrays import Array
from senseinduce.viz.colours import PAPER, TEXT, Colours
from senseinduce.viz.text import as_markup, clean

Bounds = tuple[float, float, float, float]  # left, top, right, bottom
Anchor = Literal["start", "middle", "end"]
SMALL = 10  # no text is smaller, so a page can show a picture at its own size
NARROW = 308  # the width of what is drawn for a phone
_MARGIN, _NARROW_MARGIN = 18, 6
FAMILY = "DejaVu Sans"  # comes with matplotlib, so every machine lays a picture out alike
# None is wider than the font that the scene was measured in.
_FONTS = "system-ui,'Segoe UI',Helvetica,Arial,'DejaVu Sans',sans-serif"


@dataclass(frozen=True)
class Label:
    x: float
    y: float  # the middle of the line
    text: str
    size: float
    fill: str = TEXT
    bold: bool = False
    anchor: Anchor = "start"

    @property
    def baseline(self) -> float:
        return self.y + 0.34 * self.size

    @property
    def bounds(self) -> Bounds:
        width = width_of(self.text, self.size, self.bold)
        left = self.x - width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        return left, self.y - 0.6 * self.size, left + width, self.y + 0.6 * self.size


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float
    fill: str
    stroke: str | None = None
    radius: float = 0

    @property
    def bounds(self) -> Bounds:
        return self.left, self.top, self.left + self.width, self.top + self.height


@dataclass(frozen=True)
class Curve:
    commands: str  # SVG's M, L, Q, C and Z, which take 1, 1, 2, 3 and no points
    points: Array | Sequence[tuple[float, float]]
    fill: str | None = None
    stroke: str | None = None
    width: float = 1

    def segments(self) -> Iterator[tuple[str, list[list[float]]]]:
        points = iter(np.asarray(self.points, float).tolist())
        for command in self.commands:
            yield command, [next(points) for _ in range({"Q": 2, "C": 3, "Z": 0}.get(command, 1))]

    @property
    def bounds(self) -> Bounds:
        return _extent(self.points)


@dataclass(frozen=True)
class Dots:
    points: Array
    radius: float
    fill: str
    opacity: float = 1

    @property
    def bounds(self) -> Bounds:
        return _extent(self.points)


Shape = Label | Box | Curve | Dots


@dataclass(frozen=True)
class ShapeGroup:
    """Shapes that the explorer treats as one thing."""

    shapes: Sequence[Shape]
    sense: str | None = None  # its id
    word: str | None = None
    hint: str = ""  # shown on hover
    group: str | None = None  # the period or other group that it stands for
    shared_by: Sequence[str] | None = None  # the senses that it belongs to, if not just one


@dataclass
class Scene:
    title: str
    colours: Colours
    is_narrow: bool = False
    groups: list[ShapeGroup] = field(default_factory=list)  # from back to front

    def add(
        self,
        *shapes: Shape,
        sense: str | None = None,
        word: str | None = None,
        hint: str = "",
        group: str | None = None,
        shared_by: Sequence[str] | None = None,
    ) -> None:
        self.groups.append(ShapeGroup(shapes, sense, word, hint, group, shared_by))

    @property
    def shapes(self) -> list[Shape]:
        return [shape for group in self.groups for shape in group.shapes]

    @property
    def bounds(self) -> Bounds:
        return _extent(np.array([shape.bounds for shape in self.shapes]).reshape(-1, 2))

    @property
    def page(self) -> tuple[float, float, float, float]:
        """Its left, top, width and height, with a margin."""
        left, top, right, bottom = self.bounds
        margin = _NARROW_MARGIN if self.is_narrow else _MARGIN
        return left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in text)


def wrapped(text: str, size: float, width: float, bold: bool = False, most: int = 6) -> list[str]:
    """At `most` so many lines, broken at spaces where it has them; dots stand for any more."""
    lines: list[str] = []
    rest = clean(text).strip()
    while True:
        ends = takewhile(
            lambda end: end <= width, accumulate(width_of(c, size, bold) for c in rest)
        )
        fitting = max(len(list(ends)), 1)
        if fitting >= len(rest):
            return [*lines, rest]
        if len(lines) + 1 == most:
            return [*lines, rest[: fitting - 2].rstrip() + "…"]
        lines.append(rest[: fitting + 1].rpartition(" ")[0] or rest[:fitting])
        rest = rest[len(lines[-1]) :].lstrip()


@cache
def bundled_font(bold: bool) -> FT2Font:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    font = FT2Font(str(Path(get_data_path(), "fonts", "ttf", name)))
    font.set_size(100, 72)
    return font


def svg_of(scene: Scene, style: str = "", beside: Scene | None = None) -> str:
    """A group that the scene `beside` also has is only numbered, for a page to copy."""
    numbers = {id(group): number for number, group in enumerate(beside.groups if beside else ())}
    groups = (
        f'<g data-copy="{numbers[id(group)]}"/>' if id(group) in numbers else _group(group)
        for group in scene.groups
    )
    left, top, width, height = map(round, scene.page)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" '
        f'width="{width}" height="{height}" font-family="{_FONTS}"'
        f"{_attributes({'aria-label': scene.title, 'style': style})}>"
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{PAPER}"/>'
        f"{''.join(groups)}</svg>"
    )


def _extent(points: Array | Sequence[tuple[float, float]]) -> Bounds:
    across, down = np.asarray(points, float).T.tolist()
    return min(across), min(down), max(across), max(down)


@cache
def _advance(character: str, bold: bool) -> float:
    """In ems. What the font lacks may be as wide as a Chinese character."""
    font = bundled_font(bold)
    if not font.get_char_index(ord(character)):
        return 1.15
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def _group(group: ShapeGroup) -> str:
    marks = {"data-sense": group.sense, "data-word": group.word, "data-hint": group.hint}
    marks["data-group"] = group.group
    if group.shared_by is not None:
        marks["data-senses"] = json.dumps(list(map(clean, group.shared_by)))
    return f"<g{_attributes(marks)}>{''.join(map(_shape, group.shapes))}</g>"


def _shape(shape: Shape) -> str:
    match shape:
        case Label():
            style = {"font-weight": "bold" * shape.bold, "text-anchor": shape.anchor}
            return (
                f'<text x="{shape.x:.0f}" y="{shape.baseline:.1f}" font-size="{shape.size:.1f}" '
                f'fill="{shape.fill}"{_attributes(style)}>{as_markup(shape.text, "tspan")}</text>'
            )
        case Box():
            return (
                f'<rect x="{shape.left:.1f}" y="{shape.top:.1f}" width="{shape.width:.1f}" '
                f'height="{shape.height:.1f}" rx="{shape.radius:.0f}" fill="{shape.fill}"'
                f"{_attributes({'stroke': shape.stroke})}/>"
            )
        case Curve():
            path = "".join(
                command + " ".join(f"{x:.1f} {y:.1f}" for x, y in points)
                for command, points in shape.segments()
            )
            stroke = f' stroke="{shape.stroke}" stroke-width="{shape.width:.1f}"'
            return f'<path d="{path}" fill="{shape.fill or "none"}"{stroke * bool(shape.stroke)}/>'
        case Dots():
            dots = "".join(
                f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{shape.radius:.1f}"/>'
                for x, y in shape.points.tolist()
            )
            return f'<g fill="{shape.fill}" fill-opacity="{shape.opacity}">{dots}</g>'


def _attributes(values: dict[str, str | None] | dict[str, str]) -> str:
    return "".join(f' {name}="{escape(clean(value))}"' for name, value in values.items() if value)
