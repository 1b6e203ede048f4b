"""A word and its lines as the page takes them: what the explorer gets, and what editing needs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from senseinduce.editing.history import edit_log
from senseinduce.editing.teaching.pending import unlearned
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.sense import Sense
from senseinduce.senses.storage import digest
from senseinduce.senses.word import Word
from senseinduce.server.concordance import Line
from senseinduce.server.wording import for_the_page
from senseinduce.viz.colours import colours_of
from senseinduce.viz.word_data import line_data, senses_data

_EXAMPLES = 5


def shown_word(inventory: Inventory, name: str) -> dict[str, Any]:
    word = inventory[name]
    # Marking the clues in every example would take longer than the edit that this answers.
    few = tuple(replace(sense, examples=sense.examples[:_EXAMPLES]) for sense in word.senses)
    data = senses_data(replace(word, senses=few), None)
    for shown, (sense, _) in zip(data["senses"], word.in_order(), strict=True):
        shown["gloss"] = sense.wordnet and sense.wordnet.gloss
        shown |= {field: getattr(sense, field) for field in ("label", "definition", "note")}
    return data | {
        "version": digest(inventory.contents, name),
        "notes": list(map(for_the_page, word.notes)),
        "forms": word.forms,
        "found_by": inventory.found_by([name]),
        "edits": [entry["edit"] for entry in edit_log(inventory) if name in entry["words"]],
        "unlearned": len(unlearned(word)) * (len(word.senses) > 1),
        "is_mapped": word.is_mapped,
    }


def shown_line(line: Line, word: Word, inventory: Inventory) -> dict[str, Any]:
    return line_data(line.example, inventory.language) | {
        "row": line.row,
        "sense": word.senses[line.sense].id if line.sense >= 0 else None,
        "confidence": line.confidence,
        "is_labelled": line.is_labelled,
    }


def shown_card(word: Word, senses: Iterable[Sense]) -> dict[str, Any]:
    colours = colours_of(word)
    shown = [
        {"label": s.label, "share": s.share, "colour": colours[s.id].css_class} for s in senses
    ]
    return {"name": word.name, "senses": shown}
