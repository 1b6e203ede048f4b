"""Telling that a text, even one short sentence, is not English."""

import re
from collections import Counter, defaultdict
from functools import cache

lazy import stopwordsiso

from senseinduce.corpus.language import Language
from senseinduce.corpus.stopwords import listed_stop_words
from senseinduce.wordnet.lexicon import Lexicon

_WORD = re.compile(r"\W*([^\W\d_]+(?:['-][^\W\d_]+)*)\W*")
_LINE = re.compile(r"\s*\S[^\r\n]*\s*")
_CLITIC = re.compile("(n't|'(s|d|m|ll|re|ve))$")
_INITIALS = set("abcdfghijklmnpqrstuvwxz")  # the other letters are words in Romance languages
_SAMPLE = 200  # words, from all over the text
_FEWEST = 3  # distinct words: `déjà vu` is English enough
# What a word says for its side. Their errors are counted by `python -m benchmarks wsd.languages`.
_FUNCTION, _CONTENT, _ACCENTED, _UNKNOWN = 1.0, 0.5, 0.8, 0.3
_CLEAR_LEAD = 2.5
_KNOWN = 0.8  # short of a clear lead, the share of the words that the language must have
_CANDIDATES = 3


class LanguageCheck:
    """Weighs a text's English words against those of the languages whose function words it has.

    Names, numbers and addresses say nothing, and jargon says something only beside another
    language's function words or letters. In doubt, a text is English.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._function_words = listed_stop_words("en")
        self._english = cache(self._weigh)

    def foreign_lines(self, text: str) -> list[int]:
        """The start and then the end of each run of foreign lines.

        A line too slight to tell goes with the text as a whole.
        """
        lines = list(_LINE.finditer(text)) if text.strip() else []
        if self.is_foreign(text):
            lines = [line for line in lines if not self._is_plainly_english(line[0])]
        else:
            lines = [line for line in lines if len(lines) > 1 and self.is_foreign(line[0])]
        bounds: list[int] = []
        for line in lines:
            if bounds and bounds[-1] == line.start():
                bounds[-1] = line.end()
            else:
                bounds += line.span()
        return bounds

    def _is_plainly_english(self, text: str) -> bool:
        weights = list(map(self._english, _plain_words(text)))
        is_known = 4 * weights.count(0) < len(weights)
        return is_known and _FUNCTION in weights and sum(weights) >= _CLEAR_LEAD

    def is_foreign(self, text: str) -> bool:
        plain = _plain_words(text)
        strange = {word for word in plain if not self._english(word)}
        if 4 * len(strange) < len(plain) or len(plain) < _FEWEST:
            return False
        if self._lexicon.readings(text[:_SAMPLE].lower().strip(" .\n")):  # chili con carne
            return False
        listing = _languages_by_word()
        codes = {code for word in strange for code in listing.get(word, ())}

        def says(word: str, code: str) -> float:
            is_listed = code in listing.get(word, ())
            if english := self._english(word):
                return 0 if is_listed else -english
            return _FUNCTION if is_listed else _UNKNOWN if word.isascii() else _ACCENTED

        def is_made_of(code: str) -> bool:
            """Every word of `Le chat mange le pain` is in WordNet, but it is French."""
            is_slight = sum(plain[word] for word in strange) < 2
            if is_slight or any(says(word, code) == -_FUNCTION for word in plain):
                return False
            language = Language(code=code)
            known = sum(code in listing.get(word, ()) or language.knows(word) for word in plain)
            return known >= _KNOWN * len(plain)

        leads = {code: sum(says(word, code) for word in plain) for code in codes or ["und"]}
        best = sorted(leads, key=lambda code: (-leads[code], code))[:_CANDIDATES]
        return leads[best[0]] >= _CLEAR_LEAD or any(map(is_made_of, best))

    def _weigh(self, word: str) -> float:
        """How much a word says for English."""
        stem = _CLITIC.sub("", word)
        if {stem, word} & self._function_words:
            return _FUNCTION
        if "-" in stem:
            return min(map(self._english, stem.split("-")))
        senses = self._lexicon.readings(stem)
        # Most short strings are in WordNet as symbols and abbreviations: `de`, `la`, `os`.
        is_word = senses and (len(stem) > 3 or self._lexicon.counts[senses].sum() > 2)
        return _CONTENT if is_word else 0


def _plain_words(text: str) -> Counter[str]:
    """In lower case, without initials and those that a capital marks as names."""
    items = text.split()
    items = items[:: len(items) // _SAMPLE + 1]
    words = [found[1] for item in items if (found := _WORD.fullmatch(item.replace("’", "'")))]
    words = [word for word in words if word.lower() not in _INITIALS]
    shouts = all(map(str.isupper, words))
    return Counter(w.lower() for at, w in enumerate(words) if shouts or not at or w == w.lower())


@cache
def _languages_by_word() -> dict[str, set[str]]:
    languages = defaultdict(set)
    for code in stopwordsiso.langs() - {"en"}:
        for word in listed_stop_words(code):
            languages[word].add(code)
    return languages
