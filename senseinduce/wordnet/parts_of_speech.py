"""The parts of speech in some concordance lines, from the word's form and its two neighbours."""

import re
from collections.abc import Sequence

import numpy as np

from senseinduce.corpus.concordance import Example
from senseinduce.wordnet.database import WordNet

_CLASSES = {
    "article": "the a an my your his its our their every no",
    "determiner": "this these those that her some any each both all such another",
    "subject": "i we he she they who which",
    "object": "me us him them it you himself herself itself themselves",
    "modal": "can cannot could may might must shall should will would do does did",
    "negation": "not never",
    "be": "be am is are was were been being become became becomes seem seems seemed",
    "have": "have has had having",
    "degree": "very too so more most less quite rather how",
    "conjunction": "and or but nor",
    "to": "to",
    "of": "of",
    "preposition": "in on at by for from with into as about over under through between without",
    "particle": "up down out off away back",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
_GRADING = ("after degree", "after adverb", "after be")
_MODIFIED = ("before word", "before hyphen")
_LAST = re.compile(r"(\w+(?:'\w+)?|\S)\s*$")
_FIRST = re.compile(r"\s*(\w+|\S)")

# Of 1,000 nouns, verbs and adjectives in SemCor, by `python -m benchmarks.parts_of_speech`.
RATES = {
    "after adverb": (6, 41, 37),
    "after article": (346, 9, 266),
    "after be": (4, 126, 86),
    "after conjunction": (36, 60, 68),
    "after degree": (2, 2, 47),
    "after determiner": (36, 14, 26),
    "after have": (1, 47, 12),
    "after hyphen": (3, 4, 3),
    "after modal": (1, 38, 1),
    "after negation": (2, 23, 6),
    "after object": (2, 21, 5),
    "after of": (44, 9, 42),
    "after particle": (1, 1, 1),
    "after preposition": (48, 32, 80),
    "after punctuation": (63, 76, 76),
    "after subject": (2, 99, 2),
    "after to": (7, 123, 8),
    "after word": (395, 277, 233),
    "before adverb": (5, 27, 3),
    "before article": (5, 196, 9),
    "before be": (60, 5, 7),
    "before conjunction": (82, 35, 36),
    "before degree": (1, 4, 6),
    "before determiner": (14, 44, 8),
    "before have": (12, 1, 1),
    "before hyphen": (6, 1, 7),
    "before modal": (24, 1, 3),
    "before negation": (1, 2, 1),
    "before object": (2, 52, 2),
    "before of": (106, 3, 23),
    "before particle": (2, 12, 1),
    "before preposition": (106, 215, 39),
    "before punctuation": (322, 129, 107),
    "before subject": (20, 4, 4),
    "before to": (23, 56, 31),
    "before word": (210, 214, 715),
    "form -s": (212, 62, 1),
    "form bare": (786, 289, 991),
    "form inflected": (2, 650, 8),
}
PRIOR = 1.0  # how many lines the word's numbers of synsets are worth
_ADVERB = 0.2  # the sample has none, so one fits any cue this well, against the others' mean
_STEPS = 10


def cues(lemma: str, line: Example) -> tuple[str, str, str]:
    """The word's ending, and the classes of the tokens beside it.

    >>> cues("seal", Example("They sealed the jar.", 5, 11, ""))
    ('form inflected', 'after subject', 'before article')
    """
    text, form = line.text.replace("’", "'"), line.text[line.start : line.end].lower()
    ending = "bare" if form == lemma.lower() else "-s" if form.endswith("s") else "inflected"
    last, first = _LAST.search(text[: line.start][-40:]), _FIRST.match(text, line.end)
    return f"form {ending}", f"after {_class(last)}", f"before {_class(first)}"


def parts_in(wordnet: WordNet, lemma: str, lines: Sequence[Example]) -> dict[str, float]:
    """The share of the lines in each of a word's parts of speech: naive Bayes, with EM.

    >>> found = parts_in(wordnet, "seal", [Example("the seals were fed", 4, 9, "")] * 3)
    >>> max(found, key=found.get)
    'n'
    """
    synsets = [synset.pos for synset in wordnet.synsets(lemma)]
    parts = sorted(set(synsets))
    if not (parts and lines):
        return {}
    prior = np.sqrt([synsets.count(pos) for pos in parts])
    mix = prior = prior / prior.sum()
    chances = np.array([_chances(wordnet, lemma, line, parts) for line in lines])
    for _ in range(_STEPS):
        joint = chances * mix
        counts = (joint / joint.sum(axis=1, keepdims=True)).sum(axis=0)
        mix = (counts + PRIOR * prior) / (len(lines) + PRIOR)
    return dict(zip(parts, mix.tolist(), strict=True))


def _chances(wordnet: WordNet, lemma: str, line: Example, parts: list[str]) -> list[float]:
    """How likely the line is in each part of speech."""
    found = cues(lemma, line)
    rates = np.prod([RATES[cue] for cue in found], axis=0, dtype=float)
    if found[0] == "form bare" and found[1] not in _GRADING and found[2] in _MODIFIED:
        rates[[0, 2]] = rates[[0, 2]].mean()  # `a bass guitar` is built like `a low voice`
    chances = dict(zip("nvar", [*rates, _ADVERB * rates.mean()], strict=True))
    # `sealed` is no form of the noun. A spelling that WordNet lacks rules nothing out.
    form = line.text[line.start : line.end]
    possible = [pos for pos in parts if lemma.lower() in wordnet.lemmas(form, pos)] or parts
    return [chances[pos] * (pos in possible) for pos in parts]


def _class(found: re.Match[str] | None) -> str:
    token = found[1].lower() if found else "."
    if token.endswith(("n't", "'s")):
        return "negation" if token.endswith("t") else "article"
    if not token[0].isalnum():
        return "hyphen" if token == "-" else "punctuation"
    return _CLASS_OF.get(token, "adverb" if token.endswith("ly") else "word")
