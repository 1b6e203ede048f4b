"""How wide a text is, and which fonts can draw it."""

import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font

from senseinduce.runtime.reporting import note

FAMILY = "DejaVu Sans"  # comes with matplotlib, so every machine lays a picture out alike
_EAST_ASIAN = {"Cjk", "Hiragana", "Katakana", "Hangul", "Bopomofo", "Ideographic", "Fullwidth"}


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in text)


def families_for(text: str) -> list[str]:
    """The fonts here that draw `text` between them. Says what to install for the rest."""
    families = [FAMILY]
    missing = {ord(c) for c in text if c.isprintable() and not _font(False).get_char_index(ord(c))}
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


def _advice(character: str) -> str:
    script = unicodedata.name(character, "Symbols").replace("-", " ").split()[0].title()
    if script in _EAST_ASIAN:
        return "Noto Sans CJK (on Debian and Ubuntu, fonts-noto-cjk)"
    script = script if unicodedata.category(character)[0] in "LM" else "Symbols"
    return f"Noto Sans {script} (on Debian and Ubuntu, fonts-noto-core)"


@cache
def _font(bold: bool) -> FT2Font:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    font = FT2Font(str(Path(get_data_path(), "fonts", "ttf", name)))
    font.set_size(100, 72)
    return font


@cache
def _advance(character: str, bold: bool) -> float:
    """In ems. What the font lacks may be as wide as a Chinese character."""
    font = _font(bold)
    if not font.get_char_index(ord(character)):
        return 1.15
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
