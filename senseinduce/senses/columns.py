"""Tags as columns: millions of them cost no Python objects until somebody asks for those."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.models.prediction import DECIDING_WORDS, Predictions
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import slices
from senseinduce.senses.sense import Tag
from senseinduce.senses.word import Word

NO_EVIDENCE = "no evidence in the context, or a dropped sense"
UNSURE = "below the threshold"
STEPS = 10_000  # confidences and scores are whole numbers of steps from 0 to 1

_ROWS_AT_ONCE = 10_000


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
            ids = [record(document)[0] for document in self.documents[rows].tolist()]
            spans = self.starts[rows].tolist(), self.ends[rows].tolist()
            tags = [
                Tag(f"{id}:{start}", word_names.lemma, start, end, pos=word_names.pos, document=id)
                for word_names, id, start, end in zip(names, ids, *spans, strict=True)
            ]
            self.answers[rows].fill(tags, names, index, self.threshold)
            yield from tags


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
