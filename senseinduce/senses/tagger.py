"""Tagging usages, running text and indexes with an inventory's senses.

Tags are kept as columns, so that millions cost no Python objects until somebody asks for those.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple, Protocol, cast

import numpy as np

from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.index import Index, batches
from senseinduce.corpus.language import Language
from senseinduce.corpus.occurrences import Finder, Occurrences, locate
from senseinduce.corpus.offsets import checked
from senseinduce.corpus.target import Target
from senseinduce.io.records import Document, Usage, word_class
from senseinduce.models.prediction import DECIDING_WORDS, Predictions
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import parallel_map, process_map, slices, task_map
from senseinduce.senses.contents import Origin
from senseinduce.senses.naming import legend
from senseinduce.senses.sense import Tag
from senseinduce.senses.word import Word

NOT_IN_INVENTORY = "the word has no senses in this inventory"
NOT_IN_TEXT = "the word is not in the text"
MISPLACED = "the offsets do not mark the word"

_BATCH_CHARACTERS = 2_000_000
_BATCH_USAGES = 1000  # whose features fit in the processor's cache
_MANY_WORDS = 100  # then the time goes to short calls, which hold the GIL
NO_EVIDENCE = "no evidence in the context, or a dropped sense"
UNSURE = "below the threshold"
STEPS = 10_000  # confidences and scores are whole numbers of steps from 0 to 1

_ROWS_AT_ONCE = 10_000


class Taggable(Protocol):
    """What the tagger needs of an inventory, which in turn tags through it."""

    language: Language
    targets: dict[str, Target]

    def name_of(self, word: str, pos: str = "") -> str | None: ...
    def forms_of(self, usage: Usage) -> tuple[str, ...]: ...
    def outline(self, name: str) -> Word: ...
    def origin(self, word: Word) -> Origin: ...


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
            usages = cast(list[Usage], batch)  # whose rows may hold translations
            index = Index.of([usage.as_document("", usage.row) for usage in usages], language)
            return self.tag_usages(index, usages)

        language = self._inventory.language
        texts = checked(texts, language, self._inventory.forms_of)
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
        """Tag usages that are `checked`, given an index of their texts."""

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
                tag.reason = MISPLACED if usage.misplaced else NOT_IN_TEXT
            else:
                rows_of[word].append(row)
                if tag.start is None:
                    tag.start, tag.end = spans[row].tolist()
        for word, rows in rows_of.items():
            choices = legend(word)
            for row in rows:
                tags[row].choices = choices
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


class Names(NamedTuple):
    """What a word's tags say of it, and of each of its senses."""

    lemma: str
    pos: str | None
    occurrences: int
    is_mapped: bool
    ids: list[str]
    labels: list[str]
    keys: list[str | None]  # WordNet's

    @classmethod
    def of(cls, word: Word) -> Names:
        ids, labels = [s.id for s in word.senses], [s.label for s in word.senses]
        keys = [sense.wordnet.key if sense.wordnet else None for sense in word.senses]
        pos = word.target.pos or None
        return cls(word.lemma, pos, word.count, word.is_mapped, ids, labels, keys)


@dataclass(frozen=True)
class Answers:
    """What was decided for each of some usages."""

    senses: Array  # [usage] an index into its word's senses; -1 where there is no evidence
    confidences: Array
    clues: Array  # [usage, rank] a word of the index's vocabulary, or -1
    score_counts: Array  # [usage] how many of `scores` it has
    score_starts: Array  # [usage] and where they start
    scores: Array  # [score, 2] an index into the word's senses, and its share

    @classmethod
    def of(cls, predictions: Predictions) -> Answers:
        answered = predictions.senses, predictions.confidences, predictions.scores
        return cls(*_compact(*answered, predictions.deciding(), predictions.contexts.ids))

    @classmethod
    def joined(cls, parts: Sequence[Answers]) -> Answers:
        """The parts end to end. Each must be whole, as `of` made it, and not a selection."""

        def column(name: str, *shape: int) -> Array:
            empty = np.zeros((0, *shape), np.int16)
            return np.concatenate([empty, *(getattr(part, name) for part in parts)])

        counts, clues = column("score_counts"), column("clues", DECIDING_WORDS)
        starts = offsets(counts)[:-1].astype(np.uint32)
        scores = column("scores", 2)
        return cls(column("senses"), column("confidences"), clues, counts, starts, scores)

    def __getitem__(self, rows: Array | slice) -> Answers:
        columns = {name: array[rows] for name, array in vars(self).items() if name != "scores"}
        return replace(self, **columns)

    def are_sure(self, threshold: float) -> Array:
        return (self.senses >= 0) & (self.confidences / STEPS >= threshold)

    def fill(
        self, tags: Iterable[Tag], names: Iterable[Names], index: Index, threshold: float
    ) -> None:
        """Put each answer into its tag, given the names of each one's word."""
        words = index.vocabulary.words
        columns = self.senses, self.confidences, self.clues, self.score_starts, self.score_counts
        rows = zip(*(c.tolist() for c in (*columns, self.are_sure(threshold))), strict=True)
        for tag, naming, row in zip(tags, names, rows, strict=True):
            best, confidence, clues, start, count, is_sure = row
            tag.is_mapped = naming.is_mapped
            if best < 0:
                tag.reason = NO_EVIDENCE
                continue
            scores = self.scores[start : start + count].tolist()
            tag.scores = {naming.ids[sense]: share / STEPS for sense, share in scores}
            tag.confidence = confidence / STEPS
            tag.clues = [words[word] for word in clues if word >= 0]
            if is_sure:
                tag.sense, tag.label = naming.ids[best], naming.labels[best]
                tag.wordnet = naming.keys[best]
            else:
                tag.reason = UNSURE


@dataclass(frozen=True)
class Tagged:
    """The occurrences of an inventory's words in one shard, in order, and their answers."""

    number: int  # of the shard
    threshold: float
    names: list[Names]
    words: Array  # [occurrence] an index into `names`
    firsts: Array  # tokens
    lasts: Array
    documents: Array
    starts: Array  # characters
    ends: Array
    answers: Answers

    def __len__(self) -> int:
        return len(self.words)

    def tags(self, index: Index) -> Iterator[Tag]:
        record = cache(index.shard(self.number).record)
        for rows in slices(len(self), _ROWS_AT_ONCE):
            names = [self.names[word] for word in self.words[rows].tolist()]
            records = map(record, self.documents[rows].tolist())
            spans = self.starts[rows].tolist(), self.ends[rows].tolist()
            tags = [
                Tag(f"{id}:{start}", word.lemma, start, end, pos=word.pos, document=id, metadata=m)
                for word, (id, m), start, end in zip(names, records, *spans, strict=True)
            ]
            self.answers[rows].fill(tags, names, index, self.threshold)
            yield from tags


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
    return [Answers.of(word.predict(part, inventory.origin(word).space)) for part in parts]


@kernel
def _compact(
    senses: Array, confidences: Array, shares: Array, deciding: Array, ids: Array
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """The columns of `Answers`."""
    steps, counts = np.zeros(len(senses), np.int16), np.zeros(len(senses), np.int16)
    clues, starts = np.full(deciding.shape, -1, np.int32), np.zeros(len(senses), np.uint32)
    scores, count = np.empty((shares.size, 2), np.int16), 0
    for usage in np.flatnonzero(senses >= 0):
        steps[usage], starts[usage] = np.rint(np.float64(confidences[usage]) * STEPS), count
        for rank in range(deciding.shape[1]):
            if deciding[usage, rank] >= 0:
                clues[usage, rank] = ids[deciding[usage, rank]]
        for sense in range(shares.shape[1]):
            scores[count, 0] = sense
            scores[count, 1] = np.rint(np.float64(shares[usage, sense]) * STEPS)
            count += scores[count, 1] > 0
        counts[usage] = count - starts[usage]
    return senses.astype(np.int16), steps, clues, counts, starts, scores[:count].copy()
