"""An inventory as a lexicographer's table."""

from collections.abc import Iterable, Iterator
from typing import Any

from senseinduce.runtime.reporting import printable
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word

_LISTED_WORDS = 15
_WRITTEN = ("definition", "note", "parent")


def sense_rows(words: Iterable[Word], examples: int = 3) -> Iterator[dict[str, Any]]:
    """A row for each sense, and for each word that has none. An example's word is in brackets."""
    for word in words:
        for sense in word.senses or [None]:
            yield {
                "lemma": word.lemma,
                **({"pos": word.target.pos} if word.target.pos else {}),
                "occurrences": word.count,
                **(_columns(word, sense, examples) if sense else {}),
                **({"notes": " ".join(word.notes)} if word.notes else {}),
            }


def _columns(word: Word, sense: Sense, examples: int) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "sense": sense.id,
        "label": sense.label,
        **{name: value for name in _WRITTEN if (value := getattr(sense, name))},
        "share": round(sense.share, 4),
        "clues": sense.clues[:_LISTED_WORDS],
        "related": sense.related[:_LISTED_WORDS],
    }
    if word.is_mapped:
        key, gloss, fit = sense.wordnet or (None, None, None)
        columns |= {"class": sense.class_name, "wordnet": key, "gloss": gloss, "fit": fit}
    for number, example in enumerate(sense.best_examples[:examples], 1):
        text, start, end = example.text, example.start, example.end
        bracketed = printable(f"{text[:start]}[{text[start:end]}]{text[end:]}")
        source = example.document + example.source[1]
        columns |= {f"example_{number}": bracketed, f"source_{number}": source}
    return columns
