"""A labelling round, in which a line is answered by its sense or by a synonym.

Seemakurty, Chu, von Ahn and Tomasic (2010) had two players score by typing the same synonym.
Here the partner is the earlier answers, and the model.
"""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from senseinduce.corpus.language import Language
from senseinduce.editing.teaching.labels import identity, sheet_line
from senseinduce.editing.teaching.pending import label
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import progress
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import sense_named, tidy
from senseinduce.server.editing import Shown
from senseinduce.server.reading import Short
from senseinduce.server.shown import shown_line, shown_word
from senseinduce.server.workbench import Workbench
from senseinduce.workflows.suggest import suggest

POINTS = {"earlier": 20, "model": 10}


def deal(
    bench: Workbench, name: str, count: Annotated[int, Field(ge=1, le=100)] = 10
) -> list[dict[str, Any]]:
    """The lines that are most worth labelling."""
    word = (inventory := bench.holding(name))[name]
    concordance = bench.concordance(word.target)
    with progress("Picking lines"):
        sheet = suggest(inventory.only([name]), index=bench.index, count=count)
    rows = [row for each in sheet if (row := concordance.row_of(sheet_line(each))) is not None]
    lines = concordance.lines(word, inventory.origin(word).space, np.array(rows, np.intp))
    return [shown_line(line, word, inventory) for line in lines]


def judge(bench: Workbench, name: str, row: int, synonym: Short) -> dict[str, Any]:
    """The `sense` that a synonym points to, if any, and the `points` for agreeing with `partner`.

    It scores only in the sense that the line has, so that no one word wins every line.
    """
    word = (inventory := bench.holding(name))[name]
    language, space = inventory.language, inventory.origin(word).space
    if (typed := _lemma(synonym, language)) in ("", _lemma(word.lemma, language)):
        raise SettingError(f"Type another word that could stand for {word.lemma!r} here.")
    (concordance := bench.concordance(word.target)).at(row)
    [line] = concordance.lines(word, space, np.array([row]))
    others = [x for x in word.labels if typed in x.clues and identity(x) != identity(line.example)]
    earlier = Counter(word.sense_of([other.cluster for other in others]).tolist())
    ranks = {
        number: related.index(typed)
        for number, sense in enumerate(word.senses)
        if typed in (related := [_lemma(each, language) for each in sense.related])
    }
    known = {
        "earlier": [sense for sense, _ in earlier.most_common() if sense >= 0],
        "model": sorted(ranks, key=ranks.__getitem__),
    }
    partner = next((partner for partner in known if line.sense in known[partner]), None)
    senses = [line.sense] if partner else [*known["earlier"], *known["model"]]
    id = word.senses[senses[0]].id if senses else None
    return {"sense": id, "partner": partner, "points": POINTS[partner] if partner else 0}


def answer(bench: Workbench, name: str, row: int, id: str, synonym: Short = "") -> Shown:
    """A synonym is kept with the label, as the word that decided it."""
    inventory = bench.holding(name)
    clues = tuple(filter(None, [_lemma(synonym, inventory.language)]))
    line = replace(bench.concordance(inventory.targets[name]).example(row), clues=clues)

    def answered(senses: Inventory) -> Inventory:
        return label(senses, senses[name], [line], sense_named(senses[name], id), in_round=True)

    bench.change(name, answered)
    return shown_word(bench.holding(name), name)


def _lemma(text: str, language: Language) -> str:
    return " ".join(language.lemma_of(word).casefold() for word in tidy(text).split())


CALLS = deal, judge, answer
