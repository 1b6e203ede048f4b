"""Searching a corpus by sense."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import Inputs
from senseinduce.corpus.lookup import split
from senseinduce.corpus.metadata import check_where
from senseinduce.corpus.narrowing import ranks_beside, terms_of, with_terms
from senseinduce.corpus.occurrences import Occurrences, Where
from senseinduce.io.frames import Frame, Tabular, library_of
from senseinduce.io.memory import string
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, slices
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.frames import line_frame
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.naming import find_sense, legend, listing, no_such_sense, tidy
from senseinduce.senses.sense import Sense
from senseinduce.senses.texts import Texts
from senseinduce.senses.word import Word
from senseinduce.vectors.algebra import unit

SORTS = ("confidence", "left", "right", "corpus")
_BATCH = 1000  # usages, whose features fit in the processor's cache
_QUICK, _QUICK_BY_MODEL = 100_000, 5000  # hits, of a sample that is `auto`
_LISTED = 0.15  # what it adds that a sense has the very word, against a cosine
LEAST_FIT = 0.25  # of a sense to a field; chosen by benchmarks/teaching.py
_PUNCTUATION = "\"“”„«»'().,;:?!"
_COLUMNS = {
    **dict.fromkeys(["id", "lemma", "pos", "sense", "label", "guess"], str),
    "confidence": float,
    **dict.fromkeys(["left", "match", "right", "document", "text"], str),
    "start": int,
    "end": int,
    "choices": str,
}
_NOT_TEXT = re.compile(r'["“”„\\*]')  # what engines obey even between quotes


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
    text_field: str = "text",
    sample: int | Literal["auto"] | None = None,
) -> Results:
    """Find every occurrence of a word, grouped by sense.

    Args:
        index: An index, a corpus or a table of usages: in files, a data frame or a list.
        query: A word of the inventory, and any others that must be near it. Words in double
            quotes are an exact phrase.
        senses: An inventory, or its folder.
        sense: Keeps to the sense with this id or label.
        about: Keeps to the sense that best fits this description of a field. It is an error
            if none fits.
        sort: `confidence`; `left` or `right`, by the words on that side; or `corpus`.
        threshold: Hits below this confidence have no sense.
        where: As for `induce`.
        text_field: The column of a table that holds the text.
        sample: Tags only so many of the hits, evenly spread. `auto` is as many as take a few
            seconds: 100,000, or 5,000 where a language model tags.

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
    if sample not in (None, "auto") and not (isinstance(sample, int) and sample > 0):
        raise SettingError(f"The sample is {sample!r}; it must be 1 or more.")
    inventory = as_inventory(senses)
    word, keywords, phrases = _parse(query, inventory)
    texts = Texts.open(index, inventory, text_field)
    index = texts.index
    check_where(index, where)
    wanted: list[Sense | None] = [*word.senses, None]
    if sense is not None:
        if not (chosen := find_sense(word, sense)):
            raise SettingError(no_such_sense(word, sense))
        wanted = [chosen]
    elif about is not None:
        wanted = [_about(word, about, texts.lending_space(inventory))]

    found = texts.occurrences(word, where)
    found = found[with_terms(index, word.target, found, keywords, phrases)]
    total = len(found)
    if sample == "auto":
        sample = _QUICK_BY_MODEL if word.model and word.model.needs_model else _QUICK
    if sample and sample < total:
        found = found[np.arange(sample) * total // sample]

    def judge(rows: slice) -> tuple[Array, Array]:
        contexts = contexts_of(index, found[rows], with_sources=False)
        predicted = word.predict(contexts, inventory.origin(word).space)
        confidences = predicted.confidences
        return np.where(confidences < threshold, -1, predicted.senses), confidences

    batches = parallel_map(judge, slices(len(found), _BATCH) or [slice(0, 0)], "Tagging")
    predicted_senses, confidences = map(np.concatenate, zip(*batches, strict=True))
    beside = ranks_beside(index, found, sort) if sort in ("left", "right") else []
    order = np.arange(len(found)) if sort == "corpus" else np.lexsort([-confidences, *beside[::-1]])
    groups = []
    for each in wanted:
        members = order[predicted_senses[order] == (word.senses.index(each) if each else -1)]
        if each or len(members):
            groups.append(Hits(each, index, found[members], confidences[members]))
    return Results(word, keywords, tuple(groups), phrases, total, len(found), texts.frame)


@dataclass(frozen=True)
class Results:
    """What `search` finds.

    Attributes:
        word: The query's word.
        keywords: Its other words.
        groups: The hits of each sense, and last of none.
        phrases: Its exact phrases.
        found: How many hits there are, of any sense or none.
        tagged: How many of those were grouped: all, unless they are a sample.
    """

    word: Word
    keywords: tuple[str, ...]
    groups: tuple[Hits, ...]
    phrases: tuple[str, ...] = ()
    found: int = 0
    tagged: int = 0
    _frame: Frame | None = field(default=None, repr=False, compare=False)  # that was searched

    def rows(self, page: slice = slice(None)) -> Iterator[dict[str, Any]]:
        """Yield each group's hits, or its `page`, as usages that `tag` and `teach` can read.

        >>> next(si.search(index, "bass", senses).rows(slice(1)))["sense"]
        'bass#1'
        """
        for group in self.groups:
            for line, confidence in group.lines(page):
                yield hit_row(self.word, group.sense, line, confidence)

    def to_frame(self, like: Tabular | str | None = None) -> Any:
        """Return `rows` as a data frame. Hits in a frame are of its kind, and under its index.

        Args:
            like: A frame of the kind that is wanted; or `pandas`, `polars` or `arrow`.

        >>> si.search(index, "bass", senses).to_frame()["sense"][0]
        'bass#1'
        """
        rows = list(self.rows())
        searched = self._frame.library if self._frame else "polars"
        library = searched if like is None else library_of(like)
        return line_frame(rows, _COLUMNS, library, self._frame)

    def expanded(self, clues: int = 8) -> dict[str, str]:
        """By sense id, the query with so many `clues`. Every word is quoted, and so is text.

        >>> si.search(index, "bass", senses).expanded(clues=2)["bass#1"].count(" AND ")
        1
        """
        others = map(_quoted, self.keywords + self.phrases)
        query = [_any_of(list(self.word.forms) or [self.word.lemma]), *others]
        return {
            sense.id: " AND ".join(filter(None, [*query, _any_of(sense.clues[:clues])]))
            for group in self.groups
            if (sense := group.sense)
        }


@dataclass(frozen=True)
class Hits:
    """The hits of one sense, in order. Their text is read when it is asked for.

    Attributes:
        sense: None for those that have no sense.
        index, occurrences: Where they are.
        confidences: The tagger's, for each.
    """

    sense: Sense | None
    index: Index
    occurrences: Occurrences
    confidences: Array

    def __len__(self) -> int:
        return len(self.occurrences)

    def lines(self, page: slice = slice(None)) -> Iterator[tuple[Example, float]]:
        """The concordance line and the confidence of each hit, or of those in `page`."""
        lines = lines_of(self.index, self.occurrences[page])
        for line, confidence in zip(lines, self.confidences[page].tolist(), strict=True):
            yield line, round(confidence, 4)


def hit_row(word: Word, sense: Sense | None, line: Example, confidence: float) -> dict[str, Any]:
    text, start, end = line.text, line.start, line.end
    row = {
        "id": line.id,
        "lemma": word.lemma,
        "pos": word.target.pos or None,
        "sense": sense and sense.id,
        "label": sense and sense.label,
        "guess": sense and sense.id,  # shows if `sense` was corrected
        "confidence": confidence,
        "left": text[:start],
        "match": text[start:end],
        "right": text[end:],
        "document": line.document,
        **({"page": line.page} if line.page else {}),
        "text": text,
        "start": start,
        "end": end,
        "choices": legend(word),
    }
    return row | {f"document_{name}": value for name, value in line.metadata.items()}


def _parse(query: str, inventory: Inventory) -> tuple[Word, tuple[str, ...], tuple[str, ...]]:
    """The query's word, its other words, and its phrases.

    The word is the longest run that the inventory knows: outside the phrases, or else in one.
    """
    loose, phrases = terms_of(string(query, "The query"))
    for terms in (loose, *map(str.split, phrases)):
        for size in range(len(terms), 0, -1):
            for start in range(len(terms) - size + 1):
                run = " ".join(terms[start : start + size])
                if word := inventory.look_up(run) or inventory.look_up(run.strip(_PUNCTUATION)):
                    others = terms[:start] + terms[start + size :] if terms is loose else loose
                    return word, tuple(others), phrases
    shown = ", ".join(list(inventory)[:20]) + ", ..." * (len(inventory) > 20)
    raise UnknownWordError(f"No word of {query!r} is in this inventory, which has: {shown}.")


def fits_to(description: str, word: Word, inventory: Inventory) -> list[float]:
    """How near each sense's name and clue words are to the description's words."""
    space = inventory.origin(word).space()

    def lemmas(text: str) -> list[str]:
        forms = split(text, inventory.language)
        both = dict.fromkeys([*forms, *inventory.language.lemmatise(forms)])
        return [each for each in both if each not in word.target.words]

    words = lemmas(description)
    topic = unit(space.topic_vectors(space.rows(words)).sum(axis=0))
    fits = []
    for sense in word.senses:
        clues = dict(zip(sense.clues, sense.clue_weights, strict=True))
        clues |= dict.fromkeys(names := lemmas(sense.label), 1.0)
        vectors = space.topic_vectors(space.rows(list(clues)))
        centre = unit(np.array(list(clues.values())) @ vectors)
        is_named = bool(words) and set(words) <= set(names)  # though the space may lack the name
        nearness = max(float(centre @ topic), LEAST_FIT if is_named else -1)
        fits.append(nearness + _LISTED * sum(clues.get(each, 0) for each in words))
    return fits


def _about(word: Word, description: str, inventory: Inventory) -> Sense:
    if not word.senses:
        raise SettingError(no_such_sense(word, description))
    fits = fits_to(description, word, inventory)
    if max(fits) < LEAST_FIT:
        raise SettingError(
            f"No sense of {word.name!r} fits {description!r}. Use other words, or give "
            f"{option('sense')} one of: {listing(word.senses)}."
        )
    best = word.senses[int(np.argmax(fits))]
    note(f"The sense most about {description!r} is {listing([best])}.")
    return best


def _quoted(text: str) -> str:
    plain = tidy(_NOT_TEXT.sub(" ", text))
    return f'"{plain}"' if plain else ""


def _any_of(words: Sequence[str]) -> str:
    quoted = list(filter(None, map(_quoted, words)))
    return f"({' OR '.join(quoted)})" if len(quoted) > 1 else "".join(quoted)
