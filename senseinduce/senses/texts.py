"""The text that a command reads beside an inventory: an index, a corpus or a table of usages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.contexts import Contexts, contexts_of, sample
from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import Inputs, open_inputs
from senseinduce.corpus.occurrences import Occurrences, Where, find, locate
from senseinduce.corpus.offsets import checked
from senseinduce.corpus.target import Target
from senseinduce.io.frames import Frame, as_frame, distinct
from senseinduce.io.records import Document, Usage, word_class
from senseinduce.runtime.errors import InputError, UnknownWordError
from senseinduce.runtime.reporting import listed, note
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.word import Word
from senseinduce.vectors.space import Space


@dataclass(frozen=True)
class Texts:
    index: Index
    marked: dict[str, Occurrences] | None = None  # in a table, the usages of each word
    frame: Frame | None = None  # the caller's, if the text came in one

    @classmethod
    def open(cls, source: Inputs, inventory: Inventory, text_field: str = "text") -> Texts:
        if frame := as_frame(source, text_field):
            frame = frame.with_ids(distinct(frame.ids()))
            return replace(cls._of(open_inputs(frame), inventory), frame=frame)
        return cls._of(
            open_inputs(source, inventory.language.code, text_field=text_field), inventory
        )

    @classmethod
    def _of(
        cls, opened: Iterator[Index | Iterator[Document | Usage]], inventory: Inventory
    ) -> Texts:
        items = next(opened, iter(()))
        if isinstance(items, Index):
            inventory.language.check_matches(items.language, "The index", "the inventory")
            return cls(items)
        if (first := next(items, None)) is None:
            raise InputError("There is no text in what was given as the index.")
        if isinstance(first, Document):
            documents = map(as_document, chain([first], items))
            return cls(Index.build(documents, lang=inventory.language))
        usages = [item for item in chain([first], items) if isinstance(item, Usage)]
        usages = list(checked(usages, inventory.language, inventory.forms_of))
        index, words, located = locate_usages(usages, inventory)
        if not any(words):
            named = listed(list(dict.fromkeys(usage.lemma for usage in usages)), 5)
            note(
                f"The table is read as usages of {named}, and the inventory has none of them. "
                "To have it read as running text, drop or rename their column."
            )
        rows = defaultdict(list)
        for row, word in enumerate(words):
            if word and located.firsts[row] >= 0:
                rows[word.name].append(row)
        return cls(index, {name: located[np.array(members)] for name, members in rows.items()})

    def occurrences(
        self, word: Word, where: Where | None = None, *, with_repeats: bool = True
    ) -> Occurrences:
        if self.marked is None:
            return find(self.index, word.target, where, with_repeats=with_repeats)[0]
        found = self.marked.get(word.name, Occurrences(*np.zeros((3, 0), np.int64)))
        if where:
            allowed = find(self.index, word.target, where, with_repeats=True)[0]
            return found[np.isin(found.firsts, allowed.firsts)]
        return found

    def sample(self, word: Word, size: int, seed: int) -> Contexts:
        if not len(found := self.occurrences(word)):
            raise UnknownWordError(f"{word.name!r} is not in the index. Give one that holds it.")
        return sample(self.index, found, size, seed)[0]

    def lending_space(self, inventory: Inventory) -> Inventory:
        """The inventory with this text's word space for the words that have none."""
        return inventory.with_space(lambda: Space.of(self.index))


def locate_usages(
    usages: Sequence[Usage], inventory: Inventory
) -> tuple[Index, list[Word | None], Occurrences]:
    """An index of the usages' texts, each one's word, and its tokens there (-1 if it is absent)."""
    keys = {(usage.lemma, usage.pos) for usage in usages}
    words = {(lemma, pos): inventory.look_up(lemma, word_class(pos)) for lemma, pos in keys}

    def target_of(usage: Usage) -> Target:
        word = words[usage.lemma, usage.pos]
        return word.target if word else Target("")

    index = Index.of(list(map(as_document, usages)), inventory.language)
    located, _ = locate(index, usages, target_of)
    return index, [words[usage.lemma, usage.pos] for usage in usages], located


def contexts_of_lines(lines: Sequence[Example], word: Word, inventory: Inventory) -> Contexts:
    """The contexts of concordance lines, one for each."""
    usages = [Usage(word.lemma, e.text, e.document, word.target.pos, e.start, e.end) for e in lines]
    index, _, located = locate_usages(usages, inventory)
    return contexts_of(index, located)


def as_document(text: Document | Usage) -> Document:
    return text if isinstance(text, Document) else text.as_document(str(text.id))
