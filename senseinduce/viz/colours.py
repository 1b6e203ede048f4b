"""The colour of each sense, the same in every view, on light paper and on dark."""

import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass

from senseinduce.senses.word import Word

PAPER = "#ffffff"
TEXT = "#1c2330"
MUTED = "#626c7a"
RULE = "#d9dde3"
_DARK_PAPER = "#14171c"

# Okabe and Ito's six, then six that differ from them in lightness as well as in hue.
_HUES = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
    "#4b3a9e", "#999933", "#882255", "#6bc4b4", "#7a4a12", "#5d6f85",
)  # fmt: skip


@dataclass(frozen=True)
class Colour:
    solid: str
    on_solid: str  # text on the solid colour
    ink: str  # text on paper, or on the tint
    line: str
    tint: str

    @property
    def css_class(self) -> str:
        return f"c{self.solid[1:]}"


Colours = dict[str | None, Colour]  # by sense id; None is for no sense


def colours_of(word: Word) -> Colours:
    return colours_for(sense.id for sense in word.senses)


def colours_for(ids: Iterable[str]) -> Colours:
    """By the number in its id, so that a sense keeps its colour when others are edited.

    Where two of the senses that are drawn would be alike, the later id takes an unused colour.
    """
    numbers = {id: _number_in(id) for id in ids}
    colours: Colours = {id: _COLOURS[(n - 1) % len(_COLOURS)] for id, n in numbers.items()}
    drawn = sorted(list(numbers)[: len(_COLOURS)], key=lambda id: (numbers[id], id))
    wanted = [colours[id] for id in drawn]
    unused = (colour for colour in _COLOURS if colour not in wanted)
    for rank, id in enumerate(drawn):
        if wanted[rank] in wanted[:rank]:
            colours[id] = next(unused)
    return colours | {None: NEUTRAL}


def on_dark_paper() -> dict[str, str]:
    """What each colour of a picture becomes in a dark page."""
    swaps = {PAPER: _DARK_PAPER, TEXT: "#e9ecf1", MUTED: "#9aa4b2", RULE: "#363d48"}
    for colour in PALETTE:
        solid = colour.solid
        if _luminance(solid) < 0.1:
            solid = _mix(solid, PAPER, 0.8)
        dark = Colour(
            solid=solid,
            on_solid=colour.on_solid,
            ink=_mix(solid, PAPER, 0.55),
            line=_mix(solid, _DARK_PAPER, 0.65),
            tint=_mix(solid, _DARK_PAPER, 0.2),
        )
        swaps |= dict(zip(astuple(colour), astuple(dark), strict=True))
    return {light: dark for light, dark in swaps.items() if light != dark}


def _number_in(id: str) -> int:
    number = re.search(r"#(\d{1,9})[^#]*$", id)
    return int(number[1]) if number else sum(id.encode())


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _mix(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(share * ours + (1 - share) * theirs) for ours, theirs in pairs).hex()


def _luminance(colour: str) -> float:
    red, green, blue = (float((channel / 255) ** 2.2) for channel in _channels(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _shades(solid: str) -> Colour:
    is_light = _luminance(solid) > 0.28
    return Colour(
        solid=solid,
        on_solid="#10141a" if is_light else "#fefefe",  # neither is swapped in a dark page
        ink=_mix(solid, "#000000", 0.56 if is_light else 0.74),
        line=_mix(solid, PAPER, 0.5),
        tint=_mix(solid, PAPER, 0.17 if is_light else 0.12),
    )


_COLOURS = tuple(map(_shades, _HUES))
NEUTRAL = _shades("#9aa1ab")
PALETTE = (*_COLOURS, NEUTRAL)
