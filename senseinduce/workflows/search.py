"""Searching a corpus by sense."""

import numpy as np

from senseinduce.analysis.hits import Hits, Results, in_order, words_beside
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import Inputs
from senseinduce.corpus.lookup import absence, resolve, split
from senseinduce.corpus.occurrences import Where
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, slices
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.naming import find_sense, listing, no_such_sense
from senseinduce.senses.sense import Sense
from senseinduce.senses.texts import Texts
from senseinduce.senses.word import Word
from senseinduce.vectors.algebra import unit

SORTS = ("confidence", "left", "right", "corpus")
_BATCH = 1000  # usages, whose features fit in the processor's cache
_LISTED = 0.15  # what it adds that a sense has the very word, against a cosine
_PUNCTUATION = "\"“”„«»'().,;:?!"


def search(
    index: Inputs,
    query: str,
    senses: Inventory | PathLike,
    *,
    sense: str | None = None,
    about: str | None = None,
    sort: str = "confidence",
    threshold: float = 0.0,
    where: Where | None = None,
) -> Results:
    """Find every occurrence of a word, grouped by sense.

    Args:
        index: An index, a corpus or a table of usages.
        query: A word of the inventory, and any others that must be near it.
        senses: An inventory, or its folder.
        sense: Keeps to the sense with this id or label.
        about: Keeps to the sense that best fits this description of a field.
        sort: `confidence`; `left` or `right`, by the words on that side; or `corpus`.
        threshold: Hits below this confidence have no sense.
        where: As for `induce`.

    Returns:
        The hits of each sense.

    >>> [hits.sense.id for hits in si.search(index, "bass", senses, sense="bass#1").groups]
    ['bass#1']
    """
    if sort not in SORTS:
        raise SettingError(f"There is no order {sort!r}. The orders are: {', '.join(SORTS)}.")
    if not 0 <= threshold <= 1:
        raise SettingError(f"The threshold is {threshold}; it must be from 0 to 1.")
    if sense is not None and about is not None:
        raise SettingError(
            f"{option('sense')} and {option('about')} each pick one sense. Leave one out."
        )
    inventory = as_inventory(senses)
    word, keywords = _parse(query, inventory)
    texts = Texts.open(index, inventory)
    index = texts.index
    wanted: list[Sense | None] = [*word.senses, None]
    if sense is not None:
        if not (chosen := find_sense(word, sense)):
            raise SettingError(no_such_sense(word, sense))
        wanted = [chosen]
    elif about is not None:
        wanted = [_about(word, about, texts.lending_space(inventory), index)]

    found = texts.occurrences(word, where)
    needed = [part for keyword in keywords for part in resolve(index, keyword).words]
    ids = [index.vocabulary.word_id(part) for part in needed]
    if None in ids:
        absent = needed[ids.index(None)]
        note(absence(index, absent, resolve(index, absent), None))

    def judge(rows: slice) -> tuple[Array, Array, Array, Array]:
        contexts = contexts_of(index, found[rows], with_sources=False)
        kept = np.arange(len(contexts))
        for id in ids:
            near = np.flatnonzero(contexts.per_token(contexts.ids == id).any(axis=1))
            kept, contexts = kept[near], contexts[near]
        predicted = word.predict(contexts, inventory.space)
        confidences = predicted.confidences
        predicted_senses = np.where(confidences < threshold, -1, predicted.senses)
        return rows.start + kept, predicted_senses, confidences, words_beside(contexts, sort)

    batches = parallel_map(judge, slices(len(found), _BATCH) or [slice(0, 0)])
    rows, predicted_senses, confidences, beside = map(np.concatenate, zip(*batches, strict=True))
    order = in_order(index, sort, confidences, beside)
    groups = []
    for each in wanted:
        members = order[predicted_senses[order] == (word.senses.index(each) if each else -1)]
        if each or len(members):
            groups.append(Hits(each, index, found[rows[members]], confidences[members]))
    return Results(word, keywords, tuple(groups))


def _parse(query: str, inventory: Inventory) -> tuple[Word, tuple[str, ...]]:
    """The longest run of the query that the inventory knows, and the query's other words."""
    terms = query.split()
    runs = [
        (at, at + size) for size in range(len(terms), 0, -1) for at in range(len(terms) - size + 1)
    ]
    for start, stop in runs:
        run = " ".join(terms[start:stop])
        if word := inventory.look_up(run) or inventory.look_up(run.strip(_PUNCTUATION)):
            return word, (*terms[:start], *terms[stop:])
    shown = ", ".join(list(inventory)[:20]) + ", ..." * (len(inventory) > 20)
    raise UnknownWordError(f"No word of {query!r} is in this inventory, which has: {shown}.")


def _about(word: Word, description: str, inventory: Inventory, index: Index) -> Sense:
    """The sense whose name and clue words are nearest to the description's words."""
    if not word.senses:
        raise SettingError(no_such_sense(word, description))
    space = inventory.space()

    def lemmas(text: str) -> list[str]:
        forms = split(text, index.language)
        both = dict.fromkeys([*forms, *index.language.lemmatise(forms)])
        return [each for each in both if each not in word.target.words]

    words = lemmas(description)
    topic = unit(space.topic_vectors(space.rows(words)).sum(axis=0))
    fits = []
    for sense in word.senses:
        clues = dict(zip(sense.clues, sense.clue_weights, strict=True))
        clues |= dict.fromkeys(lemmas(sense.label), 1.0)
        vectors = space.topic_vectors(space.rows(list(clues)))
        centre = unit(np.array(list(clues.values())) @ vectors)
        fits.append(centre @ topic + _LISTED * sum(clues.get(each, 0) for each in words))
    if max(fits) <= 0:
        raise SettingError(
            f"Nothing ties {description!r} to a sense of {word.name!r}. Use other words, or give "
            f"{option('sense')} one of: {listing(word.senses)}."
        )
    best = word.senses[int(np.argmax(fits))]
    note(f"The sense most about {description!r} is {listing([best])}.")
    return best
