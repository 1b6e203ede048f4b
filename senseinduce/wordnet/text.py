"""A text as the dictionary sees it: its content words, each with the senses that it may have."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from senseinduce.runtime.arrays import Array, offsets
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import bounds_of, runs


@dataclass(frozen=True)
class Words:
    """A column for each fact about a run of words."""

    entries: Array  # its list of senses, in the text's table
    is_target: Array  # to be tagged, and not only context
    documents: Array
    sentences: Array
    starts: Array  # characters into its document
    ends: Array
    before: Array  # a hash of the token before it, or of the punctuation there
    after: Array
    forms: Array  # the name that its one token spells, or -1
    cases: Array  # 1 with a capital, -1 without; 0 where a capital says nothing
    tokens: Array  # its last token
    heads: Array  # the token that it depends on, or -1
    relations: Array  # how, as an index into the text's `relations`

    def __getitem__(self, rows: slice | Array) -> Words:
        return Words(*(getattr(self, column.name)[rows] for column in fields(self)))

    def __len__(self) -> int:
        return len(self.entries)


@dataclass(frozen=True)
class LexicalText:
    """A *candidate* is one of a word's possible senses. They are numbered word by word."""

    lexicon: Lexicon
    words: Words
    entry_bounds: Array  # [entry + 1]
    entry_senses: Array  # each entry's senses, commonest first, end to end
    relations: list[str]  # empty without a parse

    @cached_property
    def bounds(self) -> Array:
        """[word + 1] its first candidate."""
        return offsets(np.diff(self.entry_bounds)[self.words.entries])

    @cached_property
    def owners(self) -> Array:
        """[candidate] its word."""
        return np.repeat(np.arange(len(self.words)), np.diff(self.bounds))

    @cached_property
    def senses(self) -> Array:
        """[candidate] its number in the lexicon."""
        entries = self.words.entries
        _, cells = runs(self.entry_bounds[entries], self.entry_bounds[entries + 1])
        return np.asarray(self.entry_senses[cells])

    @cached_property
    def synsets(self) -> Array:
        """[candidate]"""
        return np.asarray(self.lexicon.synsets[self.senses])

    @cached_property
    def smoothed_counts(self) -> Array:
        """[candidate] its tags in SemCor, and half a tag."""
        return np.asarray(self.lexicon.counts[self.senses] + 0.5)

    @cached_property
    def likeliest(self) -> Array:
        """[word] its commonest sense."""
        return np.asarray(self.entry_senses[self.entry_bounds[self.words.entries]])

    @cached_property
    def terms(self) -> Array:
        """[word] the name of its likeliest lemma, by which it matches the words of glosses."""
        return np.asarray(self.lexicon.name_of[self.likeliest])

    @cached_property
    def ambiguous(self) -> Array:
        """The targets that have a choice of senses."""
        return np.flatnonzero(self.words.is_target & (np.diff(self.bounds) > 1))

    def candidates(self, words: Array) -> tuple[Array, Array]:
        """The candidates of some words, each after its index into `words`."""
        return runs(self.bounds[words], self.bounds[words + 1])

    def shares(self, weights: Array) -> Array:
        """[candidate] its share of its word's weight."""
        totals = np.bincount(self.owners, weights)[self.owners]
        return np.asarray(weights / np.where(totals > 0, totals, 1))

    def best(self, weights: Array) -> Array:
        """[candidate] the greatest weight of its word."""
        return np.asarray(np.maximum.reduceat(weights, self.bounds[:-1])[self.owners])

    def as_targets(self) -> LexicalText:
        """The same text, with every word a target."""
        return replace(self, words=replace(self.words, is_target=np.ones(len(self.words), bool)))

    def narrowed(self, is_kept: Array) -> LexicalText:
        """The text with only these candidates, of which each word must have one."""
        words = replace(self.words, entries=np.arange(len(self.words)))
        bounds = bounds_of(self.owners[is_kept], len(words))
        return replace(self, words=words, entry_bounds=bounds, entry_senses=self.senses[is_kept])

    def neighbours(self, window: int, *, across_sentences: bool = False) -> tuple[Array, Array]:
        """Each ambiguous target, paired with each other word in its window.

        The window counts the target, and an even one has its extra word on the left. A repeat
        of the target is left out: it fits every sense alike.
        """
        units = self.words.documents if across_sentences else self.words.sentences
        targets = self.ambiguous
        firsts = np.maximum(targets - window // 2, np.searchsorted(units, units[targets]))
        stops = np.searchsorted(units, units[targets], side="right")
        pairs, others = runs(firsts, np.minimum(targets + (window + 1) // 2, stops))
        kept = self.terms[others] != self.terms[targets[pairs]]
        return targets[pairs][kept], others[kept]

    def section(self, rows: slice, margin: int) -> LexicalText:
        """Some of the words, with `margin` more on each side as context."""
        first = max(rows.start - margin, 0)
        words = self.words[first : rows.stop + margin]
        positions = np.arange(first, first + len(words))
        is_inside = (rows.start <= positions) & (positions < rows.stop)
        return replace(self, words=replace(words, is_target=words.is_target & is_inside))
