"""Pseudo-words (Gale, Church and Yarowsky 1992; Schütze 1992): labels from unlabelled text.

Read every *banana* and every *door* as one word, *bananadoor*. It has two senses, and the original
text tells which each usage has.

Hinrich Schütze (1998). Automatic word sense discrimination. Computational Linguistics 24(1).
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np

from senseinduce.corpus.contexts import sample
from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import Occurrences, find
from senseinduce.corpus.vocabulary import Vocabulary
from senseinduce.io.labelling import Labelling
from senseinduce.runtime.errors import InputError, SettingError, UnknownWordError
from senseinduce.runtime.reporting import note

FEWEST_OCCURRENCES = 15
_CANDIDATES = 8000  # the commonest words
_TOO_GENERAL = 0.1  # the commonest tenth of those go with any topic
_SIZES = (2, 3, 2, 4)  # so that no fixed number of senses wins
_BURST = 200  # tokens
_TESTED = 300  # usages of each pseudo-word


@dataclass(frozen=True)
class PseudoWords:
    index: Index  # the corpus, in which each group of words is now one
    usages: dict[str, Occurrences]  # those to test on
    gold: Labelling  # their original words, under their indices into `usages`


def choose_groups(index: Index, count: int, seed: int = 0) -> list[list[str]]:
    """Groups of two to four topical words at random, so that their shares are uneven."""
    if count < 1:
        raise SettingError(f"The number of pseudo-words is {count}; it must be 1 or more.")
    vocabulary = index.vocabulary
    ids = np.flatnonzero(vocabulary.word_counts[:_CANDIDATES] >= FEWEST_OCCURRENCES)
    ids = ids[index.vocabulary.is_content[ids]]
    words = [vocabulary.words[i] for i in ids[int(_TOO_GENERAL * len(ids)) :].tolist()]
    shuffle = random.Random(seed).shuffle
    shuffle(words)
    whole = (word for word in words if resolve(index, word).words == (word,))
    drawn = list(islice(whole, 2 * max(_SIZES) * count))
    # A word such as *usually* has no contexts of its own, and would make a poor sense.
    drawn.sort(key=lambda word: -_burstiness(index, word))
    words = drawn[: (len(drawn) + 1) // 2]
    shuffle(words)
    groups: list[list[str]] = []
    for size in cycle(_SIZES):
        if len(groups) == count or len(words) < size:
            break
        groups.append([words.pop() for _ in range(size)])
    if not groups:
        raise InputError(
            f"The corpus is too small for pseudo-words, which are made of content words that "
            f"occur {FEWEST_OCCURRENCES} times or more. Index more text."
        )
    if len(groups) < count:
        note(f"The corpus has frequent words for {len(groups)} pseudo-words, not {count}.")
    return groups


def merge_words(index: Index, groups: Sequence[Sequence[str]], seed: int = 0) -> PseudoWords:
    """Give each group's words one lemma, everywhere in the corpus.

    The shards are shared and the text is not read again. All that is learned from the corpus is
    learned anew from the merged one, so that no context or word space gives the answer away.
    """
    vocabulary = index.vocabulary
    members = {"".join(group): group for group in _as_lemmas(index, groups)}
    lemmas = {
        vocabulary.form(entry): name
        for name, group in members.items()
        for word in group
        for entry in vocabulary.entries_of_word(word).tolist()
    }
    language = replace(index.language, lemmas={**index.language.lemmas, **lemmas})
    shards = (index.shard(number).tally() for number in index.shards)
    merged = Index(language, Vocabulary.of(shards, language), index.shard)

    usages, gold = {}, {}
    for name, group in members.items():
        contexts, _ = sample(merged, find(merged, resolve(merged, name))[0], _TESTED, seed)
        usages[name] = found = contexts.occurrences
        originals = [
            vocabulary.words[_word_at(index, number, position)]
            for number, position in zip(found.shards.tolist(), found.firsts.tolist(), strict=True)
        ]
        gold[name] = {str(n): {word: 1.0} for n, word in enumerate(originals) if word in group}
    return PseudoWords(merged, usages, gold)


def _burstiness(index: Index, word: str) -> float:
    """How much more often than by chance the word soon recurs, as topical words do."""
    found, _ = find(index, resolve(index, word))
    is_soon = (np.diff(found.shards) == 0) & (np.diff(found.firsts) <= _BURST)
    by_chance = 1 - math.exp(-_BURST * len(found) / index.vocabulary.tokens)
    return float(is_soon.mean()) - by_chance


def _word_at(index: Index, number: int, position: int) -> int:
    entry = index.vocabulary.entries_of_shard(number)[index.shard(number).tokens[position]]
    return int(index.vocabulary.entry_words[entry])


def _as_lemmas(index: Index, groups: Sequence[Sequence[str]]) -> list[list[str]]:
    lemmas = [[resolve(index, word).lemma for word in group] for group in groups]
    seen = set()
    for group in lemmas:
        if len(group) < 2:
            raise SettingError(f"A pseudo-word takes two words or more: {'+'.join(group)}+WORD.")
        for word in group:
            if index.vocabulary.word_id(word) is None:
                raise UnknownWordError(f"{word!r} is not a single word of the corpus.")
            if word in seen:
                raise SettingError(f"{word!r} is given twice. A word can join one pseudo-word.")
            seen.add(word)
    return lemmas
