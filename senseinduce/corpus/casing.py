"""What a word's capital says of its lemma: *Fragen* is a noun, and *Paris* no plural of *pari*.

It says little at the start of a sentence, or in a text that has no other capitals. A shard marks
such tokens as `DOUBTFUL`, and a search for their spelling finds them whatever their lemma.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import LETTER, SENTENCE, character_classes, initials, lines
from senseinduce.corpus.stopwords import listed_stop_words
from senseinduce.runtime.arrays import Array

DOUBTFUL = "?"  # an entry's fourth field


def are_doubtful(
    entries: Array, tokens: Array, gaps: Array, bounds: Array, language: Language
) -> Array:
    """[token] whether its case is no evidence. Document `d` starts at token `bounds[d]`."""
    text, starts, _ = lines(entries)
    is_capital = (initials(text, starts, character_classes()) == LETTER).take(tokens)
    is_doubtful = is_capital & (gaps >= SENTENCE)
    if language.capitalises_nouns:
        capitals = np.searchsorted(np.flatnonzero(is_capital & ~is_doubtful), bounds)
        is_doubtful |= np.repeat(np.diff(capitals) == 0, np.diff(bounds))
    return np.asarray(is_doubtful)


def with_lemmas(entries: str, language: Language) -> str:
    """A shard's entries, a line each, with the lemmas that their case decides."""
    has_nouns, cased_lemma = language.capitalises_nouns, language.cased_lemma

    def likely_noun(spelling: str) -> str | None:
        """*Fragen* opens a sentence as a noun, but *Waren* and *Würde* as verbs."""
        if not (has_nouns and spelling[0].isupper()):
            return None
        is_function_word = language.lemmatise([spelling.lower()])[0] in _stop_words(language.code)
        return None if is_function_word else cased_lemma(spelling.capitalize())

    def decided(entry: str) -> str:
        if "\t" not in entry and not entry.isupper():  # as most are
            return f"{entry}\t{lemma}" if entry and (lemma := cased_lemma(entry)) else entry
        spelling, lemma, pos, doubt, *_ = f"{entry}\t\t\t".split("\t")
        if lemma or not spelling:
            return f"{spelling}\t{lemma}\t{pos}"
        doubt = DOUBTFUL if spelling.isupper() else doubt
        if lemma := likely_noun(spelling) if doubt else cased_lemma(spelling):
            return f"{spelling}\t{lemma}\t{pos}\t{doubt}"
        return f"{spelling}\t\t{pos}" if pos else spelling

    cased = replace(language, keep_case=True).normalise_text(entries)
    return "\n".join(map(decided, cased.split("\n")))


_stop_words = cache(listed_stop_words)
