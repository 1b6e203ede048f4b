"""The page's calls that only read: the corpus, and a word's pictures, lines, sketch and change."""

import re
from heapq import nlargest
from itertools import islice
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from senseinduce.analysis.change.results import Changes
from senseinduce.analysis.sketch import Sketch, sketch_of
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.runtime.arrays import Arrays, pack_json, unpack_json
from senseinduce.runtime.cache import Cache
from senseinduce.runtime.errors import SettingError
from senseinduce.senses.naming import sense_named
from senseinduce.senses.sense import Tag
from senseinduce.senses.storage import digest
from senseinduce.server.concordance import PAGE, Order, Query
from senseinduce.server.shown import shown_card, shown_line, shown_word
from senseinduce.server.wording import for_the_page
from senseinduce.server.workbench import Workbench
from senseinduce.viz.colours import colours_of
from senseinduce.viz.scene import svg_of
from senseinduce.viz.text import clean
from senseinduce.viz.timeline import timeline
from senseinduce.viz.word_data import line_data, picture_data, view_names
from senseinduce.workflows.change import change
from senseinduce.workflows.discover import discover

_COMPLETIONS = 8
_LISTED = 48  # saved words, on the start page
_SUGGESTED = 24
_QUICKLY = {"sample": 500}  # usages of a word, for suggesting it
_SKETCHED = 1000  # occurrences, at first, where a language model must read them

Short = Annotated[str, Field(max_length=200)]


class Selection(BaseModel):
    """Lines as the address names them: see `Query`. A collocation is one of the `sketch`."""

    sense: str = ""
    order: Order = "clear"
    words: Short = ""
    where: tuple[Short, ...] = ()
    relation: str = ""
    collocate: str = ""
    whole: bool = False

    def query(self, bench: Workbench, name: str) -> Query:
        among = None
        if self.collocate:
            among = Occurrences.joined(
                collocation.occurrences
                for each in sketched(bench, name, self.whole)[0].senses
                for collocation in each.relations.get(self.relation, ())
                if collocation.collocate == self.collocate and self.sense in ("", each.sense.id)
            )
        return Query(self.sense, self.order, self.words, self.where, among)


def corpus(bench: Workbench) -> dict[str, Any]:
    index, inventory = bench.index, bench.inventory()
    fields = {name.casefold(): name for name in index.fields}
    derived = ["year", "decade"] if {"date", "year"} & fields.keys() else []
    edited = inventory.contents.edited
    latest = nlargest(_LISTED, enumerate(inventory), lambda pair: (pair[1] in edited, pair[0]))
    words = (inventory.outline(name) for _, name in latest)
    saved = [shown_card(word, word.senses) | {"is_edited": word.name in edited} for word in words]
    return {
        "title": clean(bench.title),
        "folder": clean(bench.path.name),
        "tokens": index.vocabulary.tokens,
        "documents": index.documents,
        "fields": [*fields.values(), *(name for name in derived if name not in fields)],
        "saved": saved,
        "saved_count": len(inventory),
    }


def complete(bench: Workbench, typed: Short) -> list[dict[str, Any]]:
    """The word that was typed, and then the commonest that begin so."""
    vocabulary, saved = bench.index.vocabulary, bench.inventory().targets
    [start] = bench.index.language.normalise([" ".join(typed.split())])
    packed = b"\n" + vocabulary.packed_words.tobytes()
    found = re.finditer(b"\n(%b[^\n]*)" % re.escape(start.encode()), packed)
    ids = {m[1].decode(): packed.count(b"\n", 0, m.start()) for m in islice(found, _COMPLETIONS)}
    own = resolve(bench.index, typed).name
    if own not in ids and (id := vocabulary.word_id(own)) is not None:
        ids = {own: id} | ids
    phrases = (name for name in saved if name.startswith(start) and name not in ids)
    counts = {name: int(vocabulary.word_counts[id]) for name, id in ids.items()}
    names = sorted([*ids, *islice(phrases, 2)], key=lambda name: name != own)[:_COMPLETIONS]
    return [{"name": n, "count": counts.get(n), "is_saved": n in saved} for n in names]


def suggestions(bench: Workbench, limit: Annotated[int, Field(ge=1, le=10_000)]) -> Any:
    """The most ambiguous of so many common words, by counts. They are cached with the index."""
    background = bench.inducing.get("background")

    def find() -> Arrays:
        found = discover(
            bench.index, top=_SUGGESTED, limit=limit, background=background, settings=_QUICKLY
        )
        rows = [
            shown_card(each.word, [s for s in each.word.senses if s.id in each.evidence.senses])
            for each in found
        ]
        return {"json": pack_json(rows)}

    def cached() -> Any:
        # Not the index's own cache, whose lock would keep every other word waiting.
        store = None if bench.index.is_temporary else bench.index.store
        cache = Cache(store.cache_folders() if store else (), bench.index.fingerprint)
        key = f"suggestions {_QUICKLY} {limit} {background and background.fingerprint}"
        return cache.get(key, find, lambda kept: unpack_json(kept["json"]))

    return bench.remembered(("suggestions", limit), cached)


def word(bench: Workbench, name: str, version: str = "") -> dict[str, Any] | None:
    """None if it is still in that `version`."""
    inventory = bench.holding(name)
    return None if version == digest(inventory.contents, name) else shown_word(inventory, name)


def picture(bench: Workbench, name: str, view: str) -> dict[str, Any]:
    """The graph stands in for a view that the word lacks, as it may after an edit."""
    views = view_names(word := bench.holding(name)[name])
    is_known = view in views or view.startswith("by ")
    return picture_data(word, view if is_known else "graph") | {"views": views}


def example(bench: Workbench, name: str, id: str, clue: str = "") -> dict[str, Any] | None:
    """The sense's best example; or the best that has this clue, if any has."""
    word = (inventory := bench.holding(name))[name]
    for each in sense_named(word, id).best_examples:
        line = line_data(each, inventory.language, [clue])
        if not clue or clue in line["before"][2::3] + line["after"][2::3]:
            return line
    return None


def lines(
    bench: Workbench, name: str, selection: Selection, page: Annotated[int, Field(ge=1)] = 1
) -> dict[str, Any]:
    word = (inventory := bench.holding(name))[name]
    query, space = selection.query(bench, name), inventory.origin(word).space
    found = bench.concordance(word.target).page(word, space, query, page - 1)
    shown = [shown_line(line, word, inventory) for line in found.lines]
    return found._asdict() | {"lines": shown, "size": PAGE}


def passage(bench: Workbench, name: str, row: int) -> dict[str, Any]:
    concordance = bench.concordance(bench.holding(name).targets[name])
    line = concordance.example(row)
    return {"text": concordance.passage(row), "fields": {"id": line.document} | line.metadata}


def sketch(bench: Workbench, name: str, whole: bool = False) -> dict[str, Any]:
    found, read, total = sketched(bench, name, whole)
    return found.as_dict() | {"read": read, "total": total}


def sketched(bench: Workbench, name: str, whole: bool) -> tuple[Sketch, int, int]:
    """The sketch, of how many occurrences it is, and how many there are."""
    word = (inventory := bench.holding(name))[name]
    concordance = bench.concordance(word.target)

    def work() -> tuple[Sketch, int, int]:
        rows = np.arange(total := len(concordance.found))
        if not whole and word.model and word.model.needs_model and total > _SKETCHED:
            rows = np.linspace(0, total - 1, _SKETCHED).astype(np.intp)
        senses = concordance.senses(word, inventory.origin(word).space, rows)
        found, part = concordance.found[rows], len(rows) / max(total, 1)
        return sketch_of(bench.index, word, found, senses, sampled=part), len(rows), total

    return bench.remembered(("sketch", name, whole, digest(inventory.contents, name)), work)


def changes(bench: Workbench, name: str, by: Short, periods: Short = "") -> dict[str, Any]:
    [found] = every = compared(bench, name, by, periods)
    language = bench.inventory().language
    senses = [
        {
            "id": sense.id,
            "verdict": sense.verdict,
            "story": sense.story,
            "shares": list(sense.shares.values()),
            "attestations": [
                (about, line_data(line, language)) for about, line in sense.attestations.items()
            ],
            "lines": [[line_data(x, language) for x in own] for own in sense.lines.values()],
        }
        for sense in found.senses
    ]
    whole, narrow = (
        svg_of(timeline(found, every.is_ordered, is_narrow=each)) for each in (False, True)
    )
    return {
        "headline": found.headline,
        "notes": list(map(for_the_page, found.notes)),
        "groups": every.groups,
        "senses": senses,
        "picture": bool(senses)
        and {"name": name, "view": "change", "svg": whole, "tiles": [narrow]},
    }


def compared(bench: Workbench, name: str, by: str, periods: str) -> Changes:
    inventory = bench.holding(name)
    return bench.remembered(
        ("change", name, by, periods, digest(inventory.contents, name)),
        lambda: change(
            bench.index, name, by=by, periods=periods or None, follow=inventory, **bench.inducing
        ),
    )


def tag(bench: Workbench, text: str) -> list[str | dict[str, Any]]:
    """The text in pieces: plain, or an occurrence. Of two that overlap, the longer is shown."""
    inventory, done = bench.inventory(), 0
    pieces: list[str | dict[str, Any]] = []
    for each in sorted(tagged(bench, text), key=lambda tag: (tag.start, -(tag.end or 0))):
        if (start := each.start or 0) >= done:
            name = each.sense and each.sense.rpartition("#")[0]
            word = inventory.outline(name or inventory[each.lemma].name)
            colour = colours_of(word)[each.sense].css_class
            shown = {"text": text[start : each.end], "name": word.name, "colour": colour}
            pieces += [text[done:start], each.as_dict() | shown]
            done = each.end or 0
    return [*pieces, text[done:]]


def tagged(bench: Workbench, text: str) -> list[Tag]:
    if not (inventory := bench.inventory()):
        raise SettingError("There are no senses to tag with yet. Look up a word first.")
    return inventory.tag(text)


CALLS = corpus, complete, suggestions, word, picture, example, lines, passage, sketch, changes, tag
