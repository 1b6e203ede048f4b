"""Mapping a word's induced senses to WordNet's, with no labelled text.

Patrick Pantel and Dekang Lin (2002). Discovering word senses from text. KDD, 613-619.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senseinduce.runtime.errors import SettingError
from senseinduce.senses.sense import Match
from senseinduce.wordnet.content import branching_content
from senseinduce.wordnet.database import FILE_OF_POS, Synset, WordNet
from senseinduce.wordnet.measures import lin
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.relatedness import MEMBERS, cluster_similarity, get_measure

Matrix = NDArray[np.floating]
type WordVectors = Callable[
    [Sequence[str]], Matrix
]  # words -> unit rows; zeros for an unknown word

# These, and the weights in the fit, were chosen on SemCor, Senseval-3 and half of CoarseWSD-20.
THRESHOLD = 0.15
CONTRAST = 0.5
STANDING = 0.05
PART = 0.3  # the weight of a part of speech's share, against that of the sense's commonest
USUAL_PART = 0.5  # from here up it counts in full: a sense may hold both `a tie` and `to tie`
RARE_PART = 0.25  # below this, its synsets are out

ANIMAL, FOOD = 5, 13  # lexicographer files
MEAL = 0.25  # the share of a sense's clues that must be dishes for it to be an animal's flesh

Bag = dict[str, float]  # lemma -> weight

SAMPLED_GLOSSES = 1000  # of each part of speech
COMMON = 0.0005  # a word with this share of all glosses' words has half the weight of a rare one
NEIGHBOUR = 0.3  # the weight of a neighbour's words, against the synset's own
MOST_NEIGHBOURS = 30  # by each kind of pointer: `city` has hundreds of instances

_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class Evidence:
    """What a corpus shows of one sense, for an `Aligner`.

    Attributes:
        related: Words used in similar contexts, best first.
        clues: Context lemmas, with weights.
        share: Of the word's usages.
        parts: The share of its usages in each part of speech, by n, v, a and r, where known.

    >>> Evidence(["pear", "cherry"], {"fruit": 3, "juice": 2}, share=0.4).related[0]
    'pear'
    """

    related: Sequence[str] = ()
    clues: Mapping[str, float] = field(default_factory=dict)
    share: float = 0.0
    parts: Mapping[str, float] = field(default_factory=dict)


class Alignment(NamedTuple):
    """One word's senses, matched to WordNet's.

    Attributes:
        matches: For each sense; None marks a candidate new sense.
        unseen: WordNet's senses that none took, each with the best fit that it had.

    >>> Aligner(wordnet).align("canoe", "n", []).unseen[0].key
    'canoe%1:06:00::'
    """

    matches: list[Match | None]
    unseen: list[Match]


class Aligner:
    """Gives each induced sense the synset that fits it best, or none. Keep one: it caches.

    The *fit* blends the overlap of the sense's clues and related words with the synset's
    signature, and the related words' simC with the synset (Pantel and Lin 2002). A synset that fits
    all of the word's senses counts for less, since that says more about the word than about the
    sense; and a frequent sense leans to a synset with many links and examples. A part of speech
    that the sense seldom has is out. Neither WordNet's order of senses nor its tag counts play any
    part.

    Args:
        wordnet: The database.
        vectors: Gives words' unit vectors. Few clues occur in a gloss word for word, so half of the
            fit is then their cosine.
        threshold: Synsets that fit less are out.
        measure: simC's measure, which loads the whole network and takes content from tag counts. By
            default Lin's on `branching_content`, which reads only the synsets at hand.

    >>> Aligner(wordnet).align("crane", "n", [Evidence(clues={"tax": 1})]).matches
    [None]
    """

    def __init__(
        self,
        wordnet: WordNet,
        vectors: WordVectors | None = None,
        *,
        threshold: float = THRESHOLD,
        measure: str | None = None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise SettingError(f"The threshold of a match is {threshold}; it must be from 0 to 1.")
        self.wordnet = wordnet
        self.vectors = vectors
        self.threshold = threshold
        self._signatures = Signatures(wordnet)
        self._measure = None if measure is None else get_measure(measure, Network.of(wordnet))

    def align(self, lemma: str, pos: str, senses: Sequence[Evidence]) -> Alignment:
        """Match one word's senses.

        Args:
            lemma: The word.
            pos: Its part of speech; an empty one allows any.
            senses: The evidence for each.

        Returns:
            The matches, several of which may share a synset, and WordNet's other senses.

        >>> Aligner(wordnet).align("crane", "n", [Evidence(["heron", "stork"])]).matches[0].key
        'crane%1:05:00::'
        """
        candidates = self.wordnet.senses(lemma, pos)
        keys = sorted(candidates)  # so that not even a tie depends on WordNet's order
        synsets = [candidates[key] for key in keys]
        if not (keys and senses):
            unseen = [Match(key, synset.gloss, 0.0) for key, synset in candidates.items()]
            return Alignment([None] * len(senses), unseen)

        fit = self._fit(lemma, senses, synsets)  # senses x synsets
        standing = np.log([(1 + len(s.pointers)) * (1 + len(s.examples)) for s in synsets])
        shares = [sense.share for sense in senses]
        preference = fit - CONTRAST * fit.mean(axis=0) + STANDING * np.outer(shares, standing)
        parts = np.array([_part_shares(sense, synsets) for sense in senses])
        preference += PART * np.minimum(parts / USUAL_PART, 1)
        eligible = (fit > self.threshold) & (parts >= RARE_PART)
        eligible &= ~self._is_uneaten(senses, synsets)
        choices = np.where(eligible, preference, -np.inf).argmax(axis=1)

        def match(column: int, score: float) -> Match:
            return Match(keys[column], synsets[column].gloss, round(float(score), 4))

        matches = [
            match(column, fit[row, column]) if eligible[row, column] else None
            for row, column in enumerate(choices)
        ]
        taken = {match.key for match in matches if match}
        left = (keys.index(key) for key in candidates if key not in taken)
        return Alignment(matches, [match(column, float(fit[:, column].max())) for column in left])

    def _is_uneaten(self, senses: Sequence[Evidence], synsets: list[Synset]) -> NDArray[np.bool]:
        """[sense, synset] whether it is the flesh of an animal that the word names, with no meal.

        A fish and its flesh have much the same gloss, so the fit cannot tell them apart.
        """
        wordnet = self.wordnet
        is_flesh = [
            _file(synset) == FOOD
            and ANIMAL in map(_file, synsets)
            and ("flesh" in synset.gloss or ANIMAL in map(_file, wordnet.related(synset, "#p")))
            for synset in synsets
        ]

        def is_dish(word: str) -> bool:
            files = set(map(_file, wordnet.synsets(word, "n")))
            return FOOD in files and ANIMAL not in files

        def is_meal(clues: Mapping[str, float]) -> bool:
            dishes = sum(weight for clue, weight in clues.items() if is_dish(clue))
            return dishes >= MEAL * sum(clues.values())

        return np.outer([any(is_flesh) and not is_meal(sense.clues) for sense in senses], is_flesh)

    def _fit(self, lemma: str, senses: Sequence[Evidence], synsets: list[Synset]) -> Matrix:
        reader = self._signatures
        target = reader.of_words([(lemma, 1)])  # it is in every signature, and so tells nothing

        def bags(each: Iterable[Bag]) -> list[Bag]:
            return [{word: bag[word] for word in bag if word not in target} for bag in each]

        others = [[w for w in sense.related if w.lower() != lemma.lower()] for sense in senses]
        related = bags(reader.of_words(_by_rank(words)) for words in others)
        clues = bags(reader.of_words(_flattened(sense.clues)) for sense in senses)
        signatures = bags(reader.of_synset(synset) for synset in synsets)
        sim_c = self._sim_c(synsets, [words[:MEMBERS] for words in others])

        fit = _blend(
            (0.6, clues, _overlap(clues, signatures)),
            (0.25, related, _overlap(related, signatures)),
            (0.15, related, sim_c),
        )
        if self.vectors is None:
            return fit
        of_clues, of_related, of_synsets = _embed([clues, related, signatures], self.vectors)
        closeness = _blend(
            (0.85, clues, of_clues @ of_synsets.T), (0.15, related, of_related @ of_synsets.T)
        )
        return (fit + np.maximum(closeness, 0)) / 2

    def _sim_c(self, synsets: list[Synset], clusters: list[list[str]]) -> Matrix:
        if measure := self._measure:
            network = Network.of(self.wordnet)
        else:
            entries = {(word, s.pos) for words in clusters for word in words for s in synsets}
            theirs = [sense for entry in entries for sense in self.wordnet.synsets(*entry)]
            network = Network(self.wordnet, around=[*synsets, *theirs])
            measure = lin(network, branching_content(network))
        return np.array([cluster_similarity(network, measure, synsets, each) for each in clusters])


def _file(synset: Synset) -> int:
    return synset.key_parts[1]


def _part_shares(sense: Evidence, synsets: list[Synset]) -> list[float]:
    """How common each synset's part of speech is in the sense, with the commonest at 1."""
    shares = [sense.parts.get(synset.pos, 0) for synset in synsets]
    return [share / max(shares) if any(shares) else 1 for share in shares]


def _by_rank(words: Sequence[str]) -> list[tuple[str, float]]:
    return [(word, 10 / (10 + rank)) for rank, word in enumerate(words)]


def _flattened(clues: Mapping[str, float]) -> list[tuple[str, float]]:
    return [(word, weight**0.5) for word, weight in clues.items() if weight > 0]


def _blend(*parts: tuple[float, list[Bag], Matrix]) -> Matrix:
    """The weighted mean of some scores, each counting only for the senses that have its bag."""
    weights = np.array([[[weight * bool(bag)] for bag in bags] for weight, bags, _ in parts])
    scores = np.array([score for _, _, score in parts])  # parts x senses x synsets
    blend: Matrix = (weights * scores).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-12)
    return blend


def _overlap(rows: list[Bag], columns: list[Bag]) -> Matrix:
    """The root of each pair's cosine: the first shared word says more than the tenth."""

    def cosine(a: Bag, b: Bag) -> float:
        shared = sum(weight * b.get(word, 0) for word, weight in a.items())
        return shared and shared / (math.hypot(*a.values()) * math.hypot(*b.values()))

    return np.array([[cosine(row, column) ** 0.5 for column in columns] for row in rows])


def _embed(groups: list[list[Bag]], vectors: WordVectors) -> list[Matrix]:
    """Each bag as the unit-length sum of its words' vectors, a matrix for each group."""
    words = sorted({word for bags in groups for bag in bags for word in bag})
    space = vectors(words) if words else np.zeros((0, 1))
    sums = [np.array([[bag.get(w, 0) for w in words] for bag in bags]) @ space for bags in groups]
    return [rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12) for rows in sums]


class Signatures:
    """Weighted bags of lemmas: Lesk's evidence for a synset and its neighbours, and a text's."""

    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self._rates = _gloss_word_rates(wordnet)
        self._base = cache(self._find_base)
        self._of_entry = cache(self._entry_words)

    def of_words(self, words: Iterable[tuple[str, float]]) -> Bag:
        """The lemmas in some weighted words or texts. Those common in glosses count for little."""
        bag: Bag = defaultdict(float)
        for text, weight in words:
            for word in _WORD.findall(text.lower()):
                bag[self._base(word)] += weight * COMMON / (COMMON + self._rates.get(word, 0))
        return dict(bag)

    def of_synset(self, synset: Synset) -> Bag:
        """A synset's words, gloss and examples, with those of the synsets that it points to."""
        bag: Bag = defaultdict(float, self._of_entry(synset))
        for symbol in dict.fromkeys(symbol for symbol, _, _ in synset.pointers):
            neighbours = self.wordnet.related(synset, symbol)[:MOST_NEIGHBOURS]
            for neighbour in neighbours:
                for lemma, weight in self._of_entry(neighbour).items():
                    bag[lemma] += NEIGHBOUR * weight / len(neighbours) ** 0.5
        # The root keeps a word that every neighbour repeats from drowning the rest.
        return {lemma: weight**0.5 for lemma, weight in bag.items()}

    def _entry_words(self, synset: Synset) -> Bag:
        return self.of_words((text, 1) for text in (*synset.words, synset.gloss, *synset.examples))

    def _find_base(self, word: str) -> str:
        """Of a form's lemmas, the one with most senses: `rating` is from `rate`, not `rat`."""
        lemmas = self.wordnet.lemmas(word) or [word]
        return lemmas[0] if len(lemmas) == 1 else max(lemmas, key=self._polysemy)

    def _polysemy(self, lemma: str) -> int:
        return len(self.wordnet.synsets(lemma))


def _gloss_word_rates(wordnet: WordNet) -> dict[str, float]:
    """How often glosses use their common words, from lines spread evenly through the files."""
    counts: Counter[str] = Counter()
    for name in FILE_OF_POS.values():
        lines = wordnet.file(f"data.{name}")
        size = len(lines.text)
        for offset in range(0, size, size // SAMPLED_GLOSSES + 1):
            counts.update(_WORD.findall(lines.at(offset).partition("|")[2].lower()))
    total = counts.total()
    return {word: count / total for word, count in counts.items() if count > 2}
