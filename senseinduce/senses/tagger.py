"""Tagging usages, running text and indexes with an inventory's senses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby
from typing import Protocol, cast

import numpy as np

from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.index import Index, batches
from senseinduce.corpus.language import Language
from senseinduce.corpus.occurrences import Finder, Occurrences, locate
from senseinduce.corpus.target import Target
from senseinduce.io.records import Document, Usage, word_class
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.parallel import parallel_map, process_map, slices, task_map
from senseinduce.senses.columns import NO_EVIDENCE as NO_EVIDENCE
from senseinduce.senses.columns import UNSURE as UNSURE
from senseinduce.senses.columns import Answers, Names, Tagged
from senseinduce.senses.sense import Tag
from senseinduce.senses.word import Word
lazy from senseinduce.vectors.space import Space

NOT_IN_INVENTORY = "the word has no senses in this inventory"
NOT_IN_TEXT = "the word is not in the text"

_BATCH_CHARACTERS = 2_000_000
_BATCH_USAGES = 1000  # whose features fit in the processor's cache
_MANY_WORDS = 100  # then the time goes to short calls, which hold the GIL


class Taggable(Protocol):
    """What the tagger needs of an inventory, which in turn tags through it."""

    language: Language
    targets: dict[str, Target]

    def name_of(self, word: str, pos: str = "") -> str | None: ...
    def outline(self, name: str) -> Word: ...
    def space(self) -> Space: ...


class Tagger:
    """Finds an inventory's words and tags them, abstaining below `threshold` confidence."""

    def __init__(self, inventory: Taggable, threshold: float = 0.0) -> None:
        if not 0 <= threshold <= 1:
            raise SettingError(f"The threshold is {threshold}; it must be from 0 to 1.")
        self._inventory = inventory
        self._threshold = threshold

    def tag(self, texts: Iterable[Document | Usage]) -> Iterator[Tag]:
        """One tag for each usage, and for each occurrence in a document, in order."""

        def tag_batch(batch: list[Document | Usage]) -> Iterable[Tag]:
            if isinstance(batch[0], Document):
                index, tagged = self._tag_documents(cast(list[Document], batch))
                return tagged.tags(index)
            index = Index.of([Document(usage.text, "") for usage in batch], language)
            return self.tag_usages(index, cast(list[Usage], batch))

        language = self._inventory.language
        runs = (batches(run, _BATCH_CHARACTERS) for _, run in groupby(texts, type))
        for tags in parallel_map(tag_batch, (batch for run in runs for batch in run)):
            yield from tags

    def tag_index(self, index: Index) -> Iterator[Tag]:
        for _, tagged in self.columns(index):
            yield from tagged.tags(index)

    def columns(self, corpus: Index | Iterable[Document]) -> Iterator[tuple[Index, Tagged]]:
        """The tags of each shard, or of each batch of documents, with the index that holds it."""
        if not isinstance(corpus, Index):
            yield from parallel_map(self._tag_documents, batches(corpus, _BATCH_CHARACTERS))
            return
        self._inventory.language.check_matches(corpus.language, "The index", "the inventory")
        spread = process_map if len(self._inventory.targets) >= _MANY_WORDS else task_map
        each = spread if corpus.store else parallel_map
        tag_shard = _ShardTagger(self._inventory, self._threshold, corpus)
        for tagged in each(tag_shard, corpus.shards, "Tagging"):
            yield corpus, tagged

    def tag_usages(self, index: Index, usages: Sequence[Usage]) -> list[Tag]:
        """Tag usages, given an index of their texts."""

        @cache
        def word_of(lemma: str, pos: str) -> Word | None:
            name = self._inventory.name_of(lemma, word_class(pos))
            word = None if name is None else self._inventory.outline(name)
            return word if word and word.senses else None

        def target_of(usage: Usage) -> Target:
            word = word_of(usage.lemma, usage.pos)
            return word.target if word else Target("")

        occurrences, spans = locate(index, usages, target_of)
        tags = [Tag(u.id, u.lemma, u.start, u.end, pos=u.pos or None, row=u.row) for u in usages]
        rows_of: dict[Word, list[int]] = defaultdict(list)
        for row, (usage, tag) in enumerate(zip(usages, tags, strict=True)):
            if not (word := word_of(usage.lemma, usage.pos)):
                tag.reason = NOT_IN_INVENTORY
            elif occurrences.firsts[row] < 0:
                tag.reason = NOT_IN_TEXT
            else:
                rows_of[word].append(row)
                if tag.start is None:
                    tag.start, tag.end = spans[row].tolist()
        for word, rows in rows_of.items():
            self._fill([tags[row] for row in rows], word, index, occurrences[np.array(rows)])
        return tags

    def tag_occurrences(self, index: Index, word: Word, occurrences: Occurrences) -> list[Tag]:
        """Tag chosen occurrences of one word. Their ids count from 0."""
        tags = [Tag(number, word.lemma, None, None) for number in range(len(occurrences))]
        if word.senses:
            self._fill(tags, word, index, occurrences)
        return tags

    def _tag_documents(self, documents: list[Document]) -> tuple[Index, Tagged]:
        index = Index.of(documents, self._inventory.language)
        return index, _ShardTagger(self._inventory, self._threshold, index)(0)

    def _fill(self, tags: list[Tag], word: Word, index: Index, occurrences: Occurrences) -> None:
        answers = Answers.joined(_answer(self._inventory, word, index, occurrences))
        answers.fill(tags, [Names.of(word)] * len(tags), index, self._threshold)


class _ShardTagger:
    """A shard's number to its tags. Only the words that occur in the shard are loaded."""

    def __init__(self, inventory: Taggable, threshold: float, index: Index) -> None:
        self._inventory, self._threshold, self._index = inventory, threshold, index

    def __call__(self, number: int) -> Tagged:
        targets, finder = self._search
        runs: list[tuple[Names, Array, int, list[Answers]]] = []
        for target, firsts, length in finder.runs(self._index, number):
            if (word := self._inventory.outline(targets[target].name)).senses:
                found = Occurrences(np.full(len(firsts), number), firsts, firsts + length - 1)
                answers = _answer(self._inventory, word, self._index, found)
                runs.append((Names.of(word), firsts, length, answers))
        # Text without parts of speech fits both bank.n and bank.v, and goes to the commoner.
        runs.sort(key=lambda run: (run[2], run[0].lemma, -run[0].occurrences))
        names = [run_names for run_names, *_ in runs]
        words = np.repeat(np.arange(len(runs)), [len(run[1]) for run in runs])
        firsts = np.concatenate([words[:0], *(run[1] for run in runs)])
        rivals: dict[tuple[str, int], int] = {}
        kinds = np.array([rivals.setdefault((r[0].lemma, r[2]), len(rivals)) for r in runs], int)
        _, order = np.unique(firsts * len(runs) + kinds[words], return_index=True)

        words, firsts = words[order], firsts[order]
        lasts = firsts + np.array([run[2] - 1 for run in runs], int)[words]
        documents, starts, ends = self._index.shard(number).spans(firsts, lasts)
        words, firsts, lasts, documents = np.array([words, firsts, lasts, documents], np.int32)
        joined = Answers.joined([part for *_, parts in runs for part in parts])
        located = words, firsts, lasts, documents, starts, ends
        return Tagged(number, self._threshold, names, *located, joined[order])

    @cached_property
    def _search(self) -> tuple[list[Target], Finder]:
        targets, vocabulary = list(self._inventory.targets.values()), self._index.vocabulary
        if len(vocabulary.word_counts) < len(targets):  # a short text: rule most of them out
            seen = {*vocabulary.words, *vocabulary.forms}
            targets = [target for target in targets if target.may_be_among(seen)]
        return targets, Finder(vocabulary, targets)


def _answer(
    inventory: Taggable, word: Word, index: Index, occurrences: Occurrences
) -> list[Answers]:
    parts = (
        contexts_of(index, occurrences[rows], with_sources=False)
        for rows in slices(len(occurrences), _BATCH_USAGES)
    )
    return [Answers.of(word.predict(part, inventory.space)) for part in parts]
