"""The explorer: an inventory as one page. Python draws; the page's script only shows and filters.

Each word is compressed by itself, so that opening the page unpacks one.
"""

import zlib
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

from senseinduce.corpus.values import fold
from senseinduce.runtime.reporting import counted, progress
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.word import Word
from senseinduce.viz.colours import colours_of
from senseinduce.viz.page import asset, drawing_script, opening
from senseinduce.viz.text import clean
from senseinduce.viz.word_data import picture_data, senses_data, spellings_in, view_names

_BYTES = 24_000_000  # for up to 1,000 words; mail servers commonly stop at 25 MB
_WORDS_WITH_EVERY_VIEW = 100
_LINES = (None, 12, 8, 5, 3, 1)  # a sense keeps as many as there is room for


def write_explorer(
    inventory: Inventory, views: Mapping[str, str], path: Path, by: str | None
) -> None:
    """`views` has the view that each word opens on. With many words, only the graph is added."""
    names, spellings = list(views), spellings_in(inventory.language)
    room = _BYTES // min(max(len(names), 1), 1000)
    entries = []
    with progress("Drawing", len(names)) as advance:
        for name, view in views.items():
            word = inventory[name]
            held = _views(word, view, by, len(names) <= _WORDS_WITH_EVERY_VIEW)
            record = senses_data(word, spellings)
            record["pictures"] = [picture_data(word, each) for each in held]
            entry = _entry(word)
            entry["packed"] = _packed(record, room - len(orjson.dumps(entry)))
            entries.append(entry)
            advance(1)

    about = " · ".join([counted(len(names), "word"), *inventory.methods(names)])
    # With no "<" in it, nothing in the data can end its element.
    data = orjson.dumps({"about": about, "words": entries}).decode().replace("<", "\\u003c")
    script = drawing_script() + asset("search.js") + asset("explorer.js")
    styles = asset("drawing.css") + asset("explorer.css")
    title = "Senses of " + (", ".join(names) if len(names) <= 3 else counted(len(names), "word"))
    path.write_text(
        f"{opening(title, styles, script)}{asset('explorer.html')}"
        f'<script type="application/json" id="data">{data}</script>\n'
        f'<script type="module">{script}</script>\n</html>\n',
        encoding="utf-8",
        newline="\n",
    )


def _entry(word: Word) -> dict[str, Any]:
    """What the list of words shows of it, and finds it by."""
    colours = colours_of(word)
    return {
        "name": clean(word.name),
        "forms": list(map(clean, dict.fromkeys([word.lemma, *word.forms]))),
        "senses": [
            {
                "id": clean(sense.id),
                "label": clean(sense.label),
                "colour": colours[sense.id].css_class,
                "share": round(sense.share, 3),
                "clues": "\n".join(map(clean, dict.fromkeys([*sense.clues, *sense.related[:6]]))),
            }
            for sense in word.senses
        ],
    }


def _views(word: Word, view: str, by: str | None, has_all: bool) -> list[str]:
    """Those that the page holds; the first is the one asked for."""
    first = f"by {by}" if by else view
    others = view_names(word) if has_all else ["graph"]
    return [first, *(other for other in others if fold(other) != fold(first))]


def _packed(record: dict[str, Any], room: int) -> str:
    for most in _LINES:
        for sense in record["senses"]:
            sense["lines"] = sense["lines"][:most]
        if len(packed := b64encode(zlib.compress(orjson.dumps(record)))) <= room:
            break
    return packed.decode()
