"""The corpus's words, derived from its shards' entries."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from senseinduce.corpus.casing import with_lemmas
from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import (
    DIGIT,
    LETTER,
    Interner,
    character_classes,
    gather,
    hash_tokens,
    hash_words,
    initials,
    lines,
)
from senseinduce.corpus.stopwords import mark_stop_words
from senseinduce.runtime.arrays import Array, offsets, pack_words, unpack_words
from senseinduce.runtime.schema import Schema


@dataclass(frozen=True)
class Vocabulary:
    """An entry is a form with its lemma and part of speech. A word is a lemma.

    Words are ordered by falling count and then by their spelling's hash, whatever the shards.
    """

    schema: ClassVar = Schema(
        "packed_words word_counts word_hashes is_stop packed_forms entry_words entry_counts "
        "entry_classes shard_entries shard_bounds entry_lemma_is_given"
    )

    packed_words: Array
    word_counts: Array
    word_hashes: Array  # of the spelling, so that samples do not depend on ids
    is_stop: Array
    packed_forms: Array  # [entry]
    entry_words: Array
    entry_counts: Array
    entry_classes: Array  # [entry] the letter of its part of speech as a byte, or 0
    shard_entries: Array  # each shard's own entries as ours, end to end
    shard_bounds: Array
    entry_lemma_is_given: Array = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def of(cls, shards: Iterable[tuple[Array, Array]], language: Language) -> Vocabulary:
        """Merge each shard's packed entries and their counts. Each form is lemmatised once.

        That happens as the shards arrive, while other threads make the next ones.
        """
        spellings, entries, words = Interner(), Interner(), Interner()
        entry_of, word_of, shard_entries = (_Column(np.uint32) for _ in range(3))
        packed_forms, classes = _Column(np.uint8), _Column(np.uint8)
        entry_counts, is_given = _Column(np.int64), _Column(np.bool_)
        sizes = []
        for packed, counts in shards:
            in_shard, new_spellings = spellings.add(packed)
            spelled = str(new_spellings.data, "utf-8")
            if language.reads_case:
                spelled = with_lemmas(spelled, language)
            normalised = language.normalise_text(spelled).encode()
            ids, new_entries = entries.add(np.frombuffer(normalised, np.uint8))
            forms, lemmas, new_classes, are_given = _lemmatise(new_entries, language)
            entry_of.extend(ids)
            word_of.extend(words.add(pack_words(lemmas))[0])
            packed_forms.extend(forms)
            classes.extend(new_classes)
            is_given.extend(are_given & language.is_current)
            entry_counts.extend(np.zeros(len(lemmas), np.int64))
            shard_entries.extend(in_shard := entry_of.array[in_shard])
            np.add.at(entry_counts.array, in_shard, counts.astype(np.int64))
            sizes.append(len(in_shard))

        word_counts = np.bincount(word_of.array, entry_counts.array).astype(np.int64)
        word_counts = word_counts.clip(1)  # a repeated text may be annotated otherwise
        text, starts, ends = lines(words.packed)
        hashes = hash_tokens(text, starts, ends)
        order = np.argsort(hashes)
        order = order[np.argsort(-word_counts[order], kind="stable")]
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        return cls(
            packed_words=gather(text, starts[order], ends[order]),
            word_counts=word_counts[order],
            word_hashes=hashes[order],
            is_stop=mark_stop_words(hashes[order], language),
            packed_forms=packed_forms.array,
            entry_words=ranks[word_of.array],
            entry_counts=entry_counts.array,
            entry_classes=classes.array,
            shard_entries=shard_entries.array,
            shard_bounds=offsets(sizes),
            entry_lemma_is_given=is_given.array,
        )

    @cached_property
    def words(self) -> list[str]:
        return unpack_words(self.packed_words)

    def commonest(self, most: int) -> list[str]:
        """`words[:most]`, without making a string of each of the millions of others."""
        ends = np.flatnonzero(self.packed_words == ord("\n"))[:most]
        return unpack_words(self.packed_words[: ends.max(initial=-1) + 1])

    @property
    def is_content(self) -> Array:
        """[word] neither a stop word, a number nor a single Latin letter."""
        return self._kinds[0]

    @property
    def is_number(self) -> Array:
        return self._kinds[1]

    @cached_property
    def _kinds(self) -> tuple[Array, Array]:
        text, starts, ends = lines(self.packed_words)
        kinds = initials(text, starts, character_classes())
        return (kinds <= LETTER) & (ends - starts > 1) & ~self.is_stop, kinds == DIGIT

    @cached_property
    def is_sure(self) -> Array:
        """[entry] whether its source or its case says which lemma it has, so that no other may."""
        is_given = self.entry_lemma_is_given
        return np.asarray((self.entry_classes != 0) | (is_given if len(is_given) else False))

    @cached_property
    def forms(self) -> list[str]:
        return unpack_words(self.packed_forms)

    @cached_property
    def tokens(self) -> int:
        return int(self.word_counts.sum())

    def entries_of_shard(self, shard: int) -> Array:
        return self.shard_entries[self.shard_bounds[shard] : self.shard_bounds[shard + 1]]

    def form(self, entry: int) -> str:
        text, starts, ends = self._form_lines
        return str(text[starts[entry] : ends[entry]].data, "utf-8")

    def word_id(self, lemma: str) -> int | None:
        return next(iter(np.flatnonzero(self.word_hashes == hash_words([lemma])).tolist()), None)

    def entries_of_word(self, lemma: str) -> Array:
        word = self.word_id(lemma)
        return np.zeros(0, np.int64) if word is None else np.flatnonzero(self.entry_words == word)

    def entries_of_form(self, form: str) -> Array:
        return np.flatnonzero(self._form_hashes == hash_words([form]))

    def commonest_lemmas(self) -> dict[str, str]:
        """Each form's most frequent lemma."""
        tally: Counter[tuple[str, int]] = Counter()
        for form, word, n in zip(self.forms, self.entry_words, self.entry_counts, strict=True):
            tally[form, word] += n
        rising = sorted(tally, key=lambda pair: (tally[pair], -pair[1]))
        return {form: self.words[word] for form, word in rising}

    @cached_property
    def _form_lines(self) -> tuple[Array, Array, Array]:
        return lines(self.packed_forms)

    @cached_property
    def _form_hashes(self) -> Array:
        """Comparing these beats building a table of a million forms."""
        return hash_tokens(*self._form_lines)


class _Column:
    """An array that grows in place. No view of it may be alive when it does."""

    def __init__(self, dtype: type) -> None:
        self._bytes = bytearray()
        self._dtype = dtype

    def extend(self, values: Array) -> None:
        self._bytes += values.data

    @property
    def array(self) -> Array:
        return np.frombuffer(self._bytes, self._dtype)


def _lemmatise(entries: Array, language: Language) -> tuple[Array, list[str], Array, Array]:
    """Packed forms, lemmas, classes, and which lemmas were given beyond doubt.

    The user's lemmas win, then those that were given, then the lemmatiser's.
    """
    forms = unpack_words(entries)
    classes, is_given = np.zeros(len(forms), np.uint8), np.zeros(len(forms), bool)
    if ord("\t") not in entries:
        return entries, language.lemmatise(forms), classes, is_given
    lemmas = [""] * len(forms)
    for i in [i for i, entry in enumerate(forms) if "\t" in entry]:
        forms[i], lemma, pos, doubt, *_ = f"{forms[i]}\t\t\t".split("\t")
        classes[i] = ord(pos or "\0")
        if lemma and forms[i] not in language.lemmas:
            lemmas[i], is_given[i] = lemma, not doubt
    open_forms = [form for form, lemma in zip(forms, lemmas, strict=True) if not lemma]
    ours = iter(language.lemmatise(open_forms))
    return pack_words(forms), [lemma or next(ours) for lemma in lemmas], classes, is_given
