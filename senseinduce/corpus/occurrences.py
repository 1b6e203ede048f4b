"""Finding the tokens that a word covers in a corpus, or that a usage points at."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import xxhash

from senseinduce.corpus import scanner
from senseinduce.corpus.index import Index
from senseinduce.corpus.metadata import Where as Where
from senseinduce.corpus.metadata import position_filter
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.target import Target
from senseinduce.corpus.vocabulary import Vocabulary
from senseinduce.io.records import Usage
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel

_MANY = 100  # spellings; for more, one pass over the vocabulary beats a search for each


@dataclass(frozen=True)
class Occurrences:
    """Runs of tokens in an index, in corpus order."""

    shards: Array
    firsts: Array
    lasts: Array

    def __len__(self) -> int:
        return len(self.shards)

    def __getitem__(self, rows: Array | slice) -> Occurrences:
        return Occurrences(self.shards[rows], self.firsts[rows], self.lasts[rows])

    @property
    def places(self) -> tuple[Array, Array]:
        """First and last tokens, as numbers that rise through the whole corpus."""
        origins = self.shards.astype(np.int64) << 32
        return origins + self.firsts, origins + self.lasts

    @staticmethod
    def joined(parts: Iterable[Occurrences]) -> Occurrences:
        runs = (np.array([part.shards, part.firsts, part.lasts]) for part in parts)
        return Occurrences(*np.hstack([np.zeros((3, 0), np.int64), *runs]))

    def by_shard(self) -> list[tuple[int, Array]]:
        """Each shard that has any, with their rows."""
        if len(self) and (self.shards == self.shards[0]).all():
            return [(int(self.shards[0]), np.arange(len(self)))]
        order = np.argsort(self.shards, kind="stable")
        ranked = self.shards[order]
        cuts = [0, *(np.flatnonzero(ranked[1:] != ranked[:-1]) + 1).tolist(), len(order)]
        return [(int(ranked[a]), order[a:b]) for a, b in pairwise(cuts) if a < b]


def has_punctuation(word: str) -> bool:
    """Whether it holds marks that tokens do not, as AT&T and C++ do."""
    return any(unicodedata.category(c)[0] in "PS" and c not in "'’-_" for c in word)


def find(
    index: Index,
    target: Target,
    where: Where | None = None,
    shards: Iterable[int] | None = None,
    *,
    with_repeats: bool = False,
) -> tuple[Occurrences, dict[str, int]]:
    """Every occurrence of the target, and how often each of its forms occurs.

    A text that several rows hold is searched once, unless `with_repeats`.
    """
    vocabulary = index.vocabulary
    finder = Finder(vocabulary, [target])
    wanted = position_filter(index, where) if where else None
    met: dict[int, tuple[int, int]] = {}
    runs = [np.zeros((3, 0), np.int64)]
    spelled: dict[int, list[Array]] = defaultdict(list)  # by length, [occurrence, token] entries
    for number in index.shards if shards is None else shards:
        ours = vocabulary.entries_of_shard(number)
        for _, firsts, length in finder.runs(index, number):
            shard = index.shard(number)
            if wanted:
                firsts = firsts[wanted(shard, firsts)]
            if index.has_repeats and not with_repeats:
                documents = shard.document_of(firsts)
                if wanted:  # the copy that is counted may not be among these
                    firsts = firsts[_are_first_copies(index, number, documents, met)]
                else:
                    firsts = firsts[~np.isin(documents, shard.repeats)]
            spelled[length].append(ours[shard.tokens[firsts[:, None] + np.arange(length)]])
            runs.append(np.stack([np.full(len(firsts), number), firsts, firsts + length - 1]))
    found = np.concatenate(runs, axis=1)
    if len(target.forms or ()) > 1 or target.is_split:
        found = found[:, np.lexsort(found[::-1])]
    spellings: Counter[str] = Counter()
    for length, parts in spelled.items():
        entries = np.concatenate(parts)
        keys = entries.astype(np.int64) @ (1_000_003 ** np.arange(length))
        _, rows, counts = np.unique(keys, return_index=True, return_counts=True)
        for form, count in zip(entries[rows].tolist(), counts.tolist(), strict=True):
            spellings[" ".join(map(vocabulary.form, form))] += count
    ranked = sorted(spellings.items(), key=lambda item: (-item[1], item[0]))
    return Occurrences(*found), dict(ranked)


def _are_first_copies(
    index: Index, number: int, documents: Array, met: dict[int, tuple[int, int]]
) -> Array:
    """Which of a shard's documents repeat no text that was `met`, which these then are too."""
    shard, entries = index.shard(number), index.vocabulary.entries_of_shard(number)
    copies = []
    for document in np.unique(documents).tolist():
        tokens = entries[shard.tokens[slice(*shard.document_bounds[document : document + 2])]]
        place = number, document
        if met.setdefault(xxhash.xxh3_64_intdigest(tokens.data), place) != place:
            copies.append(document)
    return ~np.isin(documents, np.intersect1d(copies, shard.repeats))


class Finder:
    """Finds any number of targets in an index with this vocabulary, a shard at a time."""

    def __init__(self, vocabulary: Vocabulary, targets: Sequence[Target]) -> None:
        table = _Table(vocabulary, targets) if len(targets) > _MANY else vocabulary
        self._patterns = [
            (target, pattern, scanner.PUNCTUATION if has_punctuation(t.lemma) else scanner.JOINED)
            for target, t in enumerate(targets)
            for pattern in _patterns(table, t)
        ]
        self._is_wanted = np.zeros(len(vocabulary.entry_words), bool)
        self._is_wanted[[e for _, slots, _ in self._patterns for slot in slots for e in slot]] = 1

    def runs(self, index: Index, number: int) -> Iterator[tuple[int, Array, int]]:
        """For each way to spell each target: its number, where it starts, and its length."""
        ours = index.vocabulary.entries_of_shard(number)
        held = _positions_of(self._is_wanted, ours)
        in_shard = _grouped(ours[held].tolist(), held.tolist())
        for target, pattern, loosest in self._patterns:
            slots = [[entry for e in slot for entry in in_shard.get(e, ())] for slot in pattern]
            if all(slots) and len(firsts := _match(index.shard(number), slots, loosest)):
                yield target, firsts, len(slots)


class _Table:
    """Answers as the vocabulary does, for the spellings in these targets."""

    def __init__(self, vocabulary: Vocabulary, targets: Sequence[Target]) -> None:
        wanted = {word for target in targets for word in target.words}
        wanted.update(part for t in targets for form in t.forms or () for part in form.split())
        wanted.update(whole for t in targets for whole in (t.lemma, *(t.forms or ())))
        forms, words = vocabulary.forms, vocabulary.words
        spelled = [entry for entry, form in enumerate(forms) if form in wanted]
        self._of_form = _grouped(map(forms.__getitem__, spelled), spelled)
        is_wanted = np.fromiter(map(wanted.__contains__, words), bool, len(words))
        held = _positions_of(is_wanted, vocabulary.entry_words)
        lemmas = map(words.__getitem__, vocabulary.entry_words[held].tolist())
        self._of_word = _grouped(lemmas, held.tolist())
        self.entry_classes, self.is_sure = vocabulary.entry_classes, vocabulary.is_sure

    def entries_of_form(self, form: str) -> Array:
        return np.array(self._of_form.get(form, ()), np.int64)

    def entries_of_word(self, lemma: str) -> Array:
        return np.array(self._of_word.get(lemma, ()), np.int64)


def _patterns(vocabulary: Vocabulary | _Table, target: Target) -> list[list[list[int]]]:
    """The ways to spell the target: for each of its tokens, which entries fit."""
    classes = vocabulary.entry_classes

    def fitting(form: str, as_lemma: bool) -> list[int]:
        spelled: list[int] = vocabulary.entries_of_form(form).tolist()
        if not as_lemma:
            return spelled
        # Where the source gave a lemma, it knows whether this saw is a form of see.
        unannotated = {entry for entry in spelled if not vocabulary.is_sure[entry]}
        return sorted(unannotated.union(vocabulary.entries_of_word(form).tolist()))

    if target.forms is None:
        spellings = [target.words, *[(target.lemma,)] * target.is_split]
    else:
        wholes = [(form,) for form in target.forms if " " in form]
        spellings = [*(tuple(form.split()) for form in target.forms), *wholes]
    patterns = [[fitting(part, target.forms is None) for part in parts] for parts in spellings]
    patterns = [pattern for pattern in patterns if pattern]
    if target.pos:
        for pattern in patterns:
            pattern[-1] = [e for e in pattern[-1] if classes[e] in (0, ord(target.pos))]
    return patterns


def _match(shard: Shard, slots: list[list[int]], loosest: int) -> Array:
    """Where runs start whose tokens fit the slots, with no gap between them looser than that."""
    firsts = shard.positions(np.array(slots[0]))
    for step, entries in enumerate(slots[1:], 1):
        firsts = firsts[firsts + step < len(shard.tokens)]
        fits = np.isin(shard.tokens[firsts + step], entries)
        firsts = firsts[fits & (shard.gaps[firsts + step] <= loosest)]
    return firsts


def _grouped(keys: Iterable[Any], values: Iterable[int]) -> dict[Any, list[int]]:
    groups = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        groups[key].append(value)
    return groups


@kernel
def _positions_of(is_wanted: Array, values: Array) -> Array:
    positions, count = np.empty(len(values), np.int64), 0
    for position in range(len(values)):
        if is_wanted[np.uint32(values[position])]:
            positions[count] = position
            count += 1
    return positions[:count]


def locate(
    index: Index, usages: Sequence[Usage], target_of: Callable[[Usage], Target]
) -> tuple[Occurrences, Array]:
    """Each usage's tokens in an index that holds their texts in order, and its [start, end].

    A usage whose word is not in its text, or not at its offsets, has first token -1.
    """
    located = Occurrences(*np.full((3, len(usages)), -1))
    spans = np.zeros((len(usages), 2), np.int64)
    done = 0
    for number in index.shards:
        shard = index.shard(number)
        passage = shard.read(0, max(len(shard.tokens) - 1, 0))
        everywhere = cache(partial(find, index, shards=[number], with_repeats=True))
        for document, usage in enumerate(usages[done : done + shard.documents]):
            origin = shard.document_origins[document, 0]
            low, high = shard.document_bounds[document : document + 2]
            if usage.misplaced:
                continue
            if usage.start is not None and usage.end is not None:
                first = np.searchsorted(passage.ends, origin + usage.start, side="right")
                last = np.searchsorted(passage.starts, origin + usage.end) - 1
            else:
                target = target_of(usage)
                here = _between(everywhere(target)[0], low, high)
                if not len(here) and (forms := index.language.second_forms(target.lemma)):
                    here = _between(everywhere(replace(target, forms=forms))[0], low, high)
                if not len(here):
                    continue
                # The first in the marked sentence, or failing that the first of all.
                marked_start, marked_end = usage.within or (0, 0)
                starts = passage.starts[here.firsts] - origin
                choice = ((marked_start <= starts) & (starts < marked_end)).argmax()
                first, last = here.firsts[choice], here.lasts[choice]
            if low <= first <= last < high:
                row = done + document
                located.shards[row], located.firsts[row], located.lasts[row] = number, first, last
                spans[row] = passage.starts[first] - origin, passage.ends[last] - origin
        done += shard.documents
    return located, spans


def _between(found: Occurrences, low: int, high: int) -> Occurrences:
    return found[slice(*np.searchsorted(found.firsts, [low, high]))]
