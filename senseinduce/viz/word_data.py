"""One word as JSON for the pages' script: its senses, their lines, and a picture at a time."""

import re
from collections.abc import Collection
from typing import Any

from senseinduce.analysis.shares import fields_of
from senseinduce.corpus.concordance import Example
from senseinduce.corpus.language import Language
from senseinduce.runtime.reporting import counted
from senseinduce.senses.word import Word
from senseinduce.viz.colours import colours_of
from senseinduce.viz.scene import svg_of
from senseinduce.viz.text import clean, match_of, percent, sides_of, source_of
from senseinduce.viz.views import scene_of, views_of

_FIELDS = 4  # that get a view of their own
_TOKEN = re.compile(r"(\w+(?:['’]\w+)*)")


def word_data(word: Word, language: Language) -> dict[str, Any]:
    """Everything but its pictures, which take longer."""
    colours = colours_of(word)
    nodes = {*word.graph.words, *(word.structure.words if word.structure else ())}
    return {
        "name": clean(word.name),
        "summary": f"{counted(len(word.senses), 'sense')} in {counted(word.count, 'occurrence')}",
        "notes": word.notes,
        "views": view_names(word),
        "senses": [
            {
                "id": clean(sense.id),
                "label": clean(sense.label),
                "share": round(sense.share, 3),
                "percent": percent(sense.share),
                "colour": colours[sense.id].css_class,
                "related": sense.related[:6],
                "wordnet": word.is_mapped and match_of(sense),
                "lines": [line_data(example, language, nodes) for example in sense.examples],
            }
            for sense in word.senses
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
    scene = scene_of(word, by=field) if name == "by" else scene_of(word, view)
    return {"name": clean(word.name), "view": clean(view), "svg": svg_of(scene)}


def line_data(example: Example, language: Language, words: Collection[str] = ()) -> dict[str, Any]:
    """The page can find and mark its clues in it, and these `words`, in any of their forms."""

    def pieces(text: str) -> list[str]:
        """Plain text, a word of note, its lemma, plain text, and so on."""
        first, *rest = _TOKEN.split(text)
        cut = [first]
        for token, gap in zip(rest[::2], rest[1::2], strict=True):
            noted = (s for s in _spellings(language, token) if s in words or s in example.clues)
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
        "source": source_of(example),
        "clues": example.clues,
    }


def _spellings(language: Language, token: str) -> tuple[str, ...]:
    forms = language.normalise([token, *re.split("['’]", token)])
    return tuple(dict.fromkeys([language.lemma_of(token), *language.lemmatise(forms), *forms]))
