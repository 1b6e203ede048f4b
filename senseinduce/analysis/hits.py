"""What a search by sense finds: its hits, their order, and queries for other engines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import REACH, Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.runtime.arrays import Array
from senseinduce.senses.naming import tidy
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word

_SORTING_WORDS = 3
_NOT_TEXT = re.compile(r'["“”„\\*]')  # what engines obey even between quotes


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


@dataclass(frozen=True)
class Results:
    """What `search` finds.

    Attributes:
        word: The query's word.
        keywords: Its other words.
        groups: The hits of each sense, and last of none.
    """

    word: Word
    keywords: tuple[str, ...]
    groups: tuple[Hits, ...]

    def rows(self, page: slice = slice(None)) -> Iterator[dict[str, Any]]:
        """Yield each group's hits, or its `page`, as usages that `tag` and `teach` can read.

        >>> next(si.search(index, "bass", senses).rows(slice(1)))["sense"]
        'bass#1'
        """
        for group in self.groups:
            for line, confidence in group.lines(page):
                text, start, end = line.text, line.start, line.end
                row = {
                    "id": f"{line.document}:{line.offset + start}",
                    "lemma": self.word.lemma,
                    "pos": self.word.target.pos or None,
                    "sense": group.sense and group.sense.id,
                    "label": group.sense and group.sense.label,
                    "guess": group.sense and group.sense.id,  # shows if `sense` was corrected
                    "confidence": confidence,
                    "left": text[:start],
                    "match": text[start:end],
                    "right": text[end:],
                    "document": line.document,
                    "text": text,
                    "start": start,
                    "end": end,
                }
                yield row | {f"document_{name}": value for name, value in line.metadata.items()}

    def expanded(self, clues: int = 8) -> dict[str, str]:
        """By sense id, the query with so many `clues`. Every word is quoted, and so is text.

        >>> si.search(index, "bass", senses).expanded(clues=2)["bass#1"].count(" AND ")
        1
        """
        query = [_any_of(list(self.word.forms) or [self.word.lemma]), *map(_quoted, self.keywords)]
        return {
            sense.id: " AND ".join(filter(None, [*query, _any_of(sense.clues[:clues])]))
            for group in self.groups
            if (sense := group.sense)
        }


def words_beside(contexts: Contexts, sort: str) -> Array:
    """[hit, distance] the words to sort by, as the index numbers them; -1 for none."""
    steps = np.arange(_SORTING_WORDS * (sort in ("left", "right")))
    columns = REACH - 1 - steps if sort == "left" else REACH + steps
    return np.append(contexts.ids, -1)[contexts.tokens[:, columns]]


def in_order(index: Index, sort: str, confidences: Array, beside: Array) -> Array:
    if sort == "corpus":
        return np.arange(len(confidences))
    ids, inverse = np.unique(beside, return_inverse=True)
    spellings = [index.vocabulary.words[id] if id >= 0 else "" for id in ids.tolist()]
    ranks = np.argsort(np.argsort(spellings))[inverse.reshape(beside.shape)]
    return np.lexsort([-confidences, *ranks.T[::-1]])


def _quoted(text: str) -> str:
    plain = tidy(_NOT_TEXT.sub(" ", text))
    return f'"{plain}"' if plain else ""


def _any_of(words: Sequence[str]) -> str:
    quoted = list(filter(None, map(_quoted, words)))
    return f"({' OR '.join(quoted)})" if len(quoted) > 1 else "".join(quoted)
