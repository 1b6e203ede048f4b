"""What a word's capital says of its lemma: *Fragen* is a noun, and *Paris* no plural of *pari*.

It says little at the start of a sentence, or in a text that has no other capitals. A shard marks
such tokens as `DOUBTFUL`, and a search for their spelling finds them whatever their lemma.
"""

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
    has_nouns = language.capitalises_nouns

    def decided(entry: str) -> str:
        spelling, lemma, pos, doubt, *_ = f"{entry}\t\t\t".split("\t")
        if lemma:
            return f"{spelling}\t{lemma}\t{pos}"
        if has_nouns and (doubt or spelling.isupper()):
            doubt = DOUBTFUL
            lemma = _likely_noun(spelling, language)
        elif not doubt:
            lemma = language.cased_lemma(spelling)
        if lemma:
            return f"{spelling}\t{lemma}\t{pos}\t{doubt}"
        return f"{spelling}\t\t{pos}" if pos else spelling

    return "\n".join(
        decided(entry) if "\t" in entry or has_nouns or entry[:1].isupper() else entry
        for entry in entries.split("\n")
    )


def _likely_noun(spelling: str, language: Language) -> str:
    """*Fragen* opens a sentence as a noun, but *Waren* and *Würde* as verbs."""
    if not spelling[0].isupper():
        return ""
    [plain] = language.lemmatise([spelling.lower()])
    is_function_word = plain in _function_words(language.code)
    return "" if is_function_word else language.cased_lemma(spelling.capitalize())


_function_words = cache(listed_stop_words)
