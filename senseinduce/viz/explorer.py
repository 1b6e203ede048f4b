"""The explorer: an inventory as one page. Python draws; the page's script only shows and filters.

Each word is compressed by itself, so that opening the page unpacks one.
"""

import re
import zlib
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from senseinduce.analysis.shares import fields_of
from senseinduce.corpus.concordance import Example
from senseinduce.corpus.values import fold
from senseinduce.runtime.reporting import counted, progress
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.word import Word
from senseinduce.viz.colours import colours_of
from senseinduce.viz.page import asset, opening
from senseinduce.viz.scene import svg_of
from senseinduce.viz.text import clean, match_of, percent, sides_of, source_of
from senseinduce.viz.views import scene_of, views_of

_BYTES = 22_000_000  # for up to 1,000 words; mail servers commonly stop at 25 MB
_WORDS_WITH_EVERY_VIEW = 100
_LINES = (None, 12, 8, 5, 3, 1)  # a sense keeps as many as there is room for
_TOKEN = re.compile(r"(\w+(?:['’]\w+)*)")


def write_explorer(
    inventory: Inventory, views: Mapping[str, str], path: Path, by: str | None
) -> None:
    """`views` has the view that each word opens on. With many words, only the graph is added."""
    language, names = inventory.language, list(views)

    @cache
    def spellings(token: str) -> tuple[str, ...]:
        forms = language.normalise([token, *re.split("['’]", token)])
        return tuple(dict.fromkeys([language.lemma_of(token), *language.lemmatise(forms), *forms]))

    room = _BYTES // min(max(len(names), 1), 1000)
    entries = []
    with progress("Drawing", len(names)) as advance:
        for name, view in views.items():
            word = inventory[name]
            pictures = _pictures(word, view, by, len(names) <= _WORDS_WITH_EVERY_VIEW)
            record = _record(word, spellings) | {"pictures": pictures}
            colours = colours_of(word)
            labels = [clean(sense.label) for sense in word.senses]
            entries.append(
                {
                    "name": clean(word.name),
                    "terms": " ".join([*word.forms, *labels]),
                    "bar": [[colours[s.id].css_class, round(s.share, 3)] for s in word.senses],
                    "packed": _packed(record, room),
                }
            )
            advance(1)

    about = " · ".join([counted(len(names), "word"), *inventory.methods(names)])
    # With no "<" in it, nothing in the data can end its element.
    data = orjson.dumps({"about": about, "words": entries}).decode().replace("<", "\\u003c")
    script = asset("viewport.js") + asset("explorer.js")
    title = "Senses of " + (", ".join(names) if len(names) <= 3 else counted(len(names), "word"))
    path.write_text(
        f"{opening(title, 'explorer.css', script)}{asset('explorer.html')}"
        f'<script type="application/json" id="data">{data}</script>\n'
        f'<script type="module">{script}</script>\n</html>\n',
        encoding="utf-8",
        newline="\n",
    )


def _pictures(word: Word, view: str, by: str | None, has_all: bool) -> list[tuple[str, str]]:
    """Each view's name and SVG; the first is the one asked for."""
    wanted = [(view, by), ("graph", None)]
    if has_all and word.senses:
        wanted += [(name, None) for name in views_of(word)]
        # A field with a value for nearly every document, such as the title, groups nothing.
        fields = [
            f for f, values in fields_of(word).items() if 1 < values <= len(word.documents) / 2
        ]
        wanted += [("shares", field) for field in fields[:4] if fold(field) != fold(by or "")]
    return [
        (f"by {clean(field)}" if field else name, svg_of(scene_of(word, name, field)))
        for name, field in dict.fromkeys(wanted)
    ]


def _record(word: Word, spellings: Callable[[str], tuple[str, ...]]) -> dict[str, Any]:
    colours = colours_of(word)
    nodes = {*word.graph.words, *(word.structure.words if word.structure else ())}

    def line(example: Example) -> dict[str, Any]:
        wanted = nodes.union(example.clues)

        def pieces(text: str) -> list[str]:
            """Plain text, a word of note, its lemma, plain text, and so on."""
            first, *rest = _TOKEN.split(text)
            cut = [first]
            for token, gap in zip(rest[::2], rest[1::2], strict=True):
                if lemma := next(filter(wanted.__contains__, spellings(token)), None):
                    cut += [token, lemma, gap]
                else:
                    cut[-1] += token + gap
            return cut

        before, found, after = sides_of(example)
        return {
            "before": pieces(before),
            "word": found,
            "after": pieces(after),
            "source": source_of(example),
            "clues": example.clues,
        }

    return {
        "summary": f"{counted(len(word.senses), 'sense')} in {counted(word.count, 'occurrence')}",
        "notes": word.notes,
        "senses": [
            {
                "id": clean(sense.id),
                "label": clean(sense.label),
                "share": percent(sense.share),
                "colour": colours[sense.id].css_class,
                "related": sense.related[:6],
                "wordnet": word.is_mapped and match_of(sense),
                "lines": list(map(line, sense.examples)),
            }
            for sense in word.senses
        ],
    }


def _packed(record: dict[str, Any], room: int) -> str:
    for most in _LINES:
        for sense in record["senses"]:
            sense["lines"] = sense["lines"][:most]
        if len(packed := b64encode(zlib.compress(orjson.dumps(record)))) <= room:
            break
    return packed.decode()
