"""Scenes as matplotlib figures, and those as PNG, SVG and PDF."""

import io
import math
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import matplotlib
import matplotlib.path
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.collections import CircleCollection
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.patches import PathPatch
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, Transform
lazy from matplotlib.backends.backend_pdf import PdfPages

from senseinduce.runtime.reporting import note
from senseinduce.viz.colours import PAPER
from senseinduce.viz.scene import FAMILY, Box, Curve, Dots, Label, Scene, Shape, bundled_font
from senseinduce.viz.text import MAKER

_Outline = matplotlib.path.Path
_CODES = {"M": _Outline.MOVETO, "L": _Outline.LINETO, "Q": _Outline.CURVE3, "C": _Outline.CURVE4}
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": MAKER},
    "svg": {"Creator": MAKER, "Date": None},
    "pdf": {"Creator": MAKER, "CreationDate": None},
}
_ALIGNMENTS: dict[str, Any] = {"start": "left", "middle": "center", "end": "right"}
_POINTS = 72  # to an inch
_EAST_ASIAN = {"Cjk", "Hiragana", "Katakana", "Hangul", "Bopomofo", "Ideographic", "Fullwidth"}


class Picture(Figure):
    """A figure that shows in a notebook without pyplot."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        write_figure(self, image, "png", dpi=90)
        return image.getvalue()


def figure_of(scenes: Sequence[Scene]) -> Figure:
    """The scenes in a grid, all at one scale."""
    pages = [scene.page for scene in scenes]
    width, height = max(page[2] for page in pages), max(page[3] for page in pages)
    columns = math.ceil(len(scenes) ** 0.5)
    rows = math.ceil(len(scenes) / columns)
    figure = Picture((columns * width / _POINTS, rows * height / _POINTS), facecolor=PAPER)
    texts = (shape.text for scene in scenes for shape in scene.shapes if isinstance(shape, Label))
    families = [*families_for("".join(texts)), "sans-serif"]
    for number, (scene, (left, top, page_width, page_height)) in enumerate(
        zip(scenes, pages, strict=True)
    ):
        row, column = divmod(number, columns)
        axes = figure.add_axes((column / columns, 1 - (row + 1) / rows, 1 / columns, 1 / rows))
        left, top = left - (width - page_width) / 2, top - (height - page_height) / 2
        axes.set(xlim=(left, left + width), ylim=(top + height, top), label=scene.title)
        axes.set_axis_off()
        for depth, shape in enumerate(scene.shapes):
            artist = _artist(shape, families, axes.transData)
            artist.set_zorder(depth)
            axes.add_artist(artist)
    return figure


def write_figure(figure: Figure, file: Path | IO[bytes], format: str, dpi: int) -> None:
    with _reproducible():
        figure.savefig(file, format=format, dpi=dpi, metadata=_METADATA[format])


def write_pages(scenes: Iterable[Scene], path: Path) -> None:
    """A PDF with a page for each scene."""
    with _reproducible(), PdfPages(path, metadata=_METADATA["pdf"]) as pages:
        for scene in scenes:
            pages.savefig(figure_of([scene]))


def families_for(text: str) -> list[str]:
    """The fonts here that draw `text` between them. Says what to install for the rest."""
    families = [FAMILY]
    missing = {
        ord(c) for c in text if c.isprintable() and not bundled_font(False).get_char_index(ord(c))
    }
    # Matplotlib's own list of fonts is cached, and would not hold one that was just installed.
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path)):
        with suppress(OSError, RuntimeError):  # a font that FreeType cannot use
            font = FT2Font(path)
            if font.scalable and (drawn := set(filter(font.get_char_index, missing))):
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= drawn
    for advice, sample in {_advice(chr(code)): chr(code) for code in sorted(missing)}.items():
        note(f"No font here can draw {sample!r}. Install {advice}, or write .html.")
    return families


@contextmanager
def _reproducible() -> Iterator[None]:
    """Text stays text, and the same scene gives the same bytes."""
    settings = {"svg.fonttype": "none", "svg.hashsalt": "senseinduce", "pdf.fonttype": 42}
    settings["text.hinting"] = "none"  # hinted text is wider than it was measured
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        # families_for has said it once, with the way out.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _artist(shape: Shape, families: list[str], transform: Transform) -> Artist:
    match shape:
        case Label():
            return Text(
                shape.x,
                shape.baseline,
                shape.text,
                color=shape.fill,
                fontfamily=families,
                fontsize=shape.size,
                fontweight="bold" if shape.bold else "normal",
                horizontalalignment=_ALIGNMENTS[shape.anchor],
                parse_math=False,
                usetex=False,
            )
        case Box():
            return PathPatch(
                _rounded(shape),
                facecolor=shape.fill,
                edgecolor=shape.stroke or "none",
                linewidth=0.8,
            )
        case Curve():
            steps = [(point, _CODES[c]) for c, points in shape.segments() for point in points]
            steps += [(steps[0][0], _Outline.CLOSEPOLY)] * shape.commands.endswith("Z")
            return PathPatch(
                _Outline([point for point, _ in steps], [code for _, code in steps]),
                facecolor=shape.fill or "none",
                edgecolor=shape.stroke or "none",
                linewidth=shape.width,
                joinstyle="round",
            )
        case Dots():
            dots = CircleCollection(
                [math.pi * shape.radius**2],
                offsets=shape.points,
                offset_transform=transform,
                facecolor=shape.fill,
                linewidth=0,
                alpha=shape.opacity,
            )
            dots.set_transform(IdentityTransform())
            return dots


def _rounded(box: Box) -> matplotlib.path.Path:
    """With circular corners, as in SVG; matplotlib's own rounded boxes are squarer."""
    left, top, right, bottom = np.add(box.bounds, box.radius * np.array([1, 1, -1, -1]))
    centres = [(right, bottom), (left, bottom), (left, top), (right, top)]
    arcs = [_Outline.arc(90 * quarter, 90 * quarter + 90) for quarter in range(4)]
    points = np.vstack(
        [np.asarray(arc.vertices) * box.radius + at for arc, at in zip(arcs, centres, strict=True)]
    )
    codes = np.concatenate([np.asarray(arc.codes) for arc in arcs])
    codes[1:][codes[1:] == _Outline.MOVETO] = _Outline.LINETO
    return _Outline(np.vstack([points, points[0]]), np.append(codes, _Outline.CLOSEPOLY))


def _advice(character: str) -> str:
    script = unicodedata.name(character, "Symbols").replace("-", " ").split()[0].title()
    if script in _EAST_ASIAN:
        return "Noto Sans CJK (on Debian and Ubuntu, fonts-noto-cjk)"
    script = script if unicodedata.category(character)[0] in "LM" else "Symbols"
    return f"Noto Sans {script} (on Debian and Ubuntu, fonts-noto-core)"
