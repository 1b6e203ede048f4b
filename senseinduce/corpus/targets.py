"""What a user means by a word: which tokens of a corpus it covers."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from senseinduce.corpus import scanner
from senseinduce.corpus.annotations import PARTS_OF_SPEECH
from senseinduce.corpus.index import Index
from senseinduce.corpus.language import Language
from senseinduce.corpus.metadata import position_filter
from senseinduce.corpus.records import Target
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.vocabulary import Vocabulary
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel

Where = Mapping[str, Any]  # a metadata field's wanted value, or a list of them

_SPELLING_CANDIDATES = 200_000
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

    def by_shard(self) -> list[tuple[int, Array]]:
        """Each shard that has any, with their rows."""
        order = np.argsort(self.shards, kind="stable")
        ranked = self.shards[order]
        cuts = [0, *(np.flatnonzero(ranked[1:] != ranked[:-1]) + 1).tolist(), len(order)]
        return [(int(ranked[a]), order[a:b]) for a, b in pairwise(cuts) if a < b]


def split(text: str, language: Language) -> list[str]:
    """The forms in a short text."""
    data = text.encode(errors="replace")
    spans = scanner.scan(
        np.frombuffer(data, np.uint8), scanner.character_classes(), language.elides
    )
    return language.normalise(data[start:end].decode() for start, end in zip(*spans, strict=True))


def has_punctuation(word: str) -> bool:
    """Whether it holds marks that tokens do not, as AT&T and C++ do."""
    return any(unicodedata.category(c)[0] in "PS" and c not in "'’-_" for c in word)


def resolve(index: Index, word: str, forms: Iterable[str] | None = None) -> Target:
    """Read a user's word as a lemma if it is one, and otherwise as a form of one."""
    language = index.language
    stem, _, pos = word.strip().rpartition(".")
    if not (stem and pos in PARTS_OF_SPEECH and len(stem.rpartition(".")[2]) > 1):
        stem, pos = word.strip(), ""
    typed = split(stem, language)
    [name] = language.normalise([" ".join(stem.split())])
    if forms is not None:
        exact = tuple(dict.fromkeys(" ".join(split(form, language)) for form in forms))
        return Target(name, pos, tuple(typed), forms=exact)
    lemmas = tuple(_lemma(index, form) for form in typed)
    return Target(lemmas[0] if len(lemmas) == 1 else name, pos, lemmas)


def _lemma(index: Index, form: str) -> str:
    vocabulary = index.vocabulary
    if vocabulary.word_id(form) is not None:
        return form
    if len(entries := vocabulary.entries_of_form(form)):
        lemma = vocabulary.words[
            vocabulary.entry_words[entries[vocabulary.entry_counts[entries].argmax()]]
        ]
    else:
        [lemma] = index.language.lemmatise([form])
    return form if lemma == form or index.language.is_headword(form) else lemma


def lemmas_of(index: Index, form: str) -> set[str]:
    """The lemmas that a form may have, where the source did not say: *leaves* has two."""
    vocabulary = index.vocabulary
    entries = vocabulary.entries_of_form(form)
    words = vocabulary.entry_words[entries[vocabulary.entry_classes[entries] == 0]]
    lemmas = {vocabulary.words[word] for word in words}
    second = index.language.second_lemmas.get(form)
    return lemmas | {second} if lemmas and second else lemmas


def other_lemmas(index: Index, target: Target) -> list[str]:
    """Lemmas to which the target's own spelling belongs too, as *saw* belongs to *see*."""
    return sorted(lemmas_of(index, target.lemma) - {target.lemma})


def near_spellings(index: Index, word: str, most: int = 5) -> list[str]:
    """The corpus's words that are within two edits, the nearest and commonest first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    candidates = index.vocabulary.words[:_SPELLING_CANDIDATES]
    edits = 1 if len(word) < 5 else 2
    found = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=edits, limit=most)
    return [spelling for spelling, _, _ in found if spelling != word]


def find(
    index: Index, target: Target, where: Where | None = None, shards: Iterable[int] | None = None
) -> tuple[Occurrences, dict[str, int]]:
    """Every occurrence of the target, and how often each of its forms occurs."""
    vocabulary = index.vocabulary
    finder = Finder(vocabulary, [target])
    wanted = position_filter(index, where) if where else None
    runs = [np.zeros((3, 0), np.int64)]
    spelled: dict[int, list[Array]] = defaultdict(list)  # by length, [occurrence, token] entries
    for number in index.shards if shards is None else shards:
        ours = vocabulary.entries_of_shard(number)
        for _, firsts, length in finder.runs(index, number):
            shard = index.shard(number)
            if wanted:
                firsts = firsts[wanted(shard, firsts)]
            spelled[length].append(ours[shard.tokens[firsts[:, None] + np.arange(length)]])
            runs.append(np.stack([np.full(len(firsts), number), firsts, firsts + length - 1]))
    found = np.concatenate(runs, axis=1)
    if len(target.forms or ()) > 1:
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


class Finder:
    """Finds any number of targets in an index with this vocabulary, a shard at a time."""

    def __init__(self, vocabulary: Vocabulary, targets: Sequence[Target]) -> None:
        table = _Table(vocabulary, targets) if len(targets) > _MANY else vocabulary
        self._patterns = [
            (place, pattern, scanner.PUNCTUATION if has_punctuation(t.lemma) else scanner.JOINED)
            for place, t in enumerate(targets)
            for pattern in _patterns(table, t)
        ]
        self._is_wanted = np.zeros(len(vocabulary.entry_words), bool)
        self._is_wanted[[e for _, slots, _ in self._patterns for slot in slots for e in slot]] = 1

    def runs(self, index: Index, number: int) -> Iterator[tuple[int, Array, int]]:
        """For each way to spell each target: its place, where it starts, and its length."""
        ours = index.vocabulary.entries_of_shard(number)
        held = _places_of(self._is_wanted, ours)
        own = _grouped(ours[held].tolist(), held.tolist())
        for place, pattern, loosest in self._patterns:
            slots = [[entry for e in slot for entry in own.get(e, ())] for slot in pattern]
            if all(slots) and len(firsts := _match(index.shard(number), slots, loosest)):
                yield place, firsts, len(slots)


class _Table:
    """Answers as the vocabulary does, for the spellings in these targets."""

    def __init__(self, vocabulary: Vocabulary, targets: Sequence[Target]) -> None:
        wanted = {word for target in targets for word in target.words}
        wanted.update(part for t in targets for form in t.forms or () for part in form.split())
        forms, words = vocabulary.forms, vocabulary.words
        spelled = [entry for entry, form in enumerate(forms) if form in wanted]
        self._of_form = _grouped(map(forms.__getitem__, spelled), spelled)
        is_wanted = np.fromiter(map(wanted.__contains__, words), bool, len(words))
        held = _places_of(is_wanted, vocabulary.entry_words)
        lemmas = map(words.__getitem__, vocabulary.entry_words[held].tolist())
        self._of_word = _grouped(lemmas, held.tolist())
        self.entry_classes = vocabulary.entry_classes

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
        unannotated = {entry for entry in spelled if not classes[entry]}
        return sorted(unannotated.union(vocabulary.entries_of_word(form).tolist()))

    if target.forms is None:
        patterns = [[fitting(lemma, True) for lemma in target.words]]
    else:
        patterns = [[fitting(part, False) for part in form.split()] for form in target.forms]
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
def _places_of(is_wanted: Array, values: Array) -> Array:
    places, count = np.empty(len(values), np.int64), 0
    for place in range(len(values)):
        if is_wanted[np.uint32(values[place])]:
            places[count] = place
            count += 1
    return places[:count]
