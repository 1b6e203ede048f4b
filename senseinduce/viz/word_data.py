"""One word as JSON for the pages' script: its senses, their lines, and a picture at a time."""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from senseinduce.analysis.shares import fields_of
from senseinduce.corpus.concordance import Example
from senseinduce.corpus.language import Language
from senseinduce.runtime.reporting import counted
from senseinduce.senses.word import Word
from senseinduce.viz.colours import colours_of
from senseinduce.viz.scene import svg_of
from senseinduce.viz.text import clean, direction_of, match_of, percent, sides_of, source_of
from senseinduce.viz.views import views_of, with_tiles

_FIELDS = 4  # that get a view of their own
_TOKEN = re.compile(r"(\w+(?:['’]\w+)*)")


type Spellings = Callable[[str], tuple[str, ...]]


def word_data(word: Word, language: Language) -> dict[str, Any]:
    """Everything but its pictures, which take longer."""
    return senses_data(word, spellings_in(language)) | {"views": view_names(word)}


def senses_data(word: Word, spellings: Spellings | None) -> dict[str, Any]:
    """Without `spellings`, no word of its lines is marked."""
    colours = colours_of(word)
    nodes = {*word.graph.words, *(word.structure.words if word.structure else ())}
    return {
        "name": clean(word.name),
        "summary": f"{counted(len(word.senses), 'sense')} in {counted(word.count, 'occurrence')}",
        "notes": word.notes,
        "senses": [
            {
                "id": clean(sense.id),
                "label": clean(sense.label),
                "share": round(sense.share, 3),
                "percent": percent(sense.share),
                "colour": colours[sense.id].css_class,
                "related": sense.related[:6],
                "wordnet": word.is_mapped and match_of(sense),
                "definition": clean(sense.definition),
                "note": "\n".join(map(clean, sense.note.splitlines())),
                "parent": sense.parent and clean(sense.parent),
                "depth": depth,
                "lines": [
                    _line(example, spellings, nodes) | {"chosen": example in sense.chosen}
                    for example in sense.best_examples
                ],
            }
            for sense, depth in word.in_order()
        ],
    }


def view_names(word: Word) -> list[str]:
    """Such as `graph`, `map` and, for the shares by a field, `by genre`."""
    # A field with a value for nearly every document, such as the title, groups nothing.
    fields = [f for f, values in fields_of(word).items() if 1 < values <= len(word.documents) / 2]
    return views_of(word) + [f"by {field}" for field in fields[:_FIELDS] if word.senses]


def picture_data(word: Word, view: str) -> dict[str, Any]:
    """`view` is one of `view_names`, or `by` and any field."""
    name, _, field = view.partition(" ")
    whole, tiles = with_tiles(word, *(("shares", field) if name == "by" else (view, None)))
    return {
        "name": clean(word.name),
        "view": clean(view),
        "svg": svg_of(whole),
        "tiles": [svg_of(tile, beside=whole) for tile in tiles],
    }


def line_data(example: Example, language: Language, words: Collection[str] = ()) -> dict[str, Any]:
    """The page can find and mark its clues in it, and these `words`, in any of their forms."""
    return _line(example, spellings_in(language), words)


def spellings_in(language: Language) -> Spellings:
    """From a token to the lemmas and forms that it may stand for. It remembers them."""

    @cache
    def spellings(token: str) -> tuple[str, ...]:
        forms = language.normalise([token, *re.split("['’]", token)])
        return tuple(dict.fromkeys([language.lemma_of(token), *language.lemmatise(forms), *forms]))

    return spellings


def _line(example: Example, spellings: Spellings | None, words: Collection[str]) -> dict[str, Any]:
    def pieces(text: str) -> list[str]:
        """Plain text, a word of note, its lemma, plain text, and so on."""
        if not (spellings and (words or example.clues)):
            return [text]
        first, *rest = _TOKEN.split(text)
        cut = [first]
        for token, gap in zip(rest[::2], rest[1::2], strict=True):
            noted = (s for s in spellings(token) if s in words or s in example.clues)
            if lemma := next(noted, None):
                cut += [token, lemma, gap]
            else:
                cut[-1] += token + gap
        return cut

    before, found, after = sides_of(example)
    return {
        "before": pieces(before),
        "word": found,
        "after": pieces(after),
        "direction": direction_of(example.text) or "auto",
        "source": source_of(example),
        "clues": example.clues,
    }
