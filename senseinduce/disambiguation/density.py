"""Conceptual density, for nouns.

Eneko Agirre and German Rigau (1996). Word sense disambiguation using conceptual density. COLING.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from senseinduce.disambiguation.base import Weigh, Weights, WsdMethod, window_of
from senseinduce.runtime.arrays import Array
from senseinduce.wordnet.network import NOUN, Network
from senseinduce.wordnet.taxonomy import Taxonomy
from senseinduce.wordnet.text import LexicalText
lazy from senseinduce.corpus.index import Index

SMOOTHING = 0.2


@dataclass(frozen=True, kw_only=True)
class Density(WsdMethod):
    """The senses of nearby nouns crowd under one concept, and those under it are the right ones.

    With m senses under a concept, its density is the sum of nhyp^(i^0.2) for i below m, over its
    descendants; nhyp is the branching of an even tree of the same size and height. The words
    under the densest concept keep only their senses there. That repeats with the other words
    until the target is among them. `window` counts nouns, and crosses sentences.
    """

    name = "density"
    window: int = window_of(11)

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        return _Concepts(network, self.window).weigh


class _Concepts:
    def __init__(self, network: Network, window: int) -> None:
        self._window = window
        taxonomy = Taxonomy.of(network)
        self._descendants = taxonomy.sum_below(np.ones(len(network)))
        heights = np.zeros(len(network), taxonomy.distances.dtype)
        np.maximum.at(heights, taxonomy.ancestors, taxonomy.distances + 1)
        self._nhyp = _branching(self._descendants, heights)
        self._density = cache(self._find_density)
        self._ancestors = cache(taxonomy.ancestors_of)

    def weigh(self, text: LexicalText) -> Weights:
        is_noun = text.lexicon.pos[text.senses] == NOUN
        senses: dict[int, dict[int, int]] = defaultdict(dict)  # word -> synset -> candidate
        for candidate in np.flatnonzero(is_noun).tolist():
            senses[int(text.owners[candidate])][int(text.synsets[candidate])] = candidate
        nouns, ambiguous = list(senses), set(text.ambiguous.tolist())
        documents, terms = text.words.documents.tolist(), text.terms.tolist()
        weights = np.zeros(len(text.senses))
        for i, target in enumerate(nouns):
            if target not in ambiguous or not is_noun[text.bounds[target]]:
                continue
            near = nouns[max(i - self._window // 2, 0) : i + (self._window + 1) // 2]
            lemmas = {terms[word]: word for word in near if documents[word] == documents[target]}
            lemmas[terms[target]] = target
            lattice = {word: list(senses[word]) for word in lemmas.values()}
            weights[[senses[target][synset] for synset in self._settle(lattice, target)]] = 1
        return Weights(weights)

    def _settle(self, lattice: dict[int, list[int]], target: int) -> list[int]:
        """The target's senses under the concept that settles it, or none."""
        under: dict[int, dict[int, list[int]]] = defaultdict(dict)  # concept -> word -> senses
        for word, synsets in lattice.items():
            for synset in synsets:
                for concept in self._ancestors(synset):
                    under[concept].setdefault(word, []).append(synset)
        unsettled = set(lattice)

        def density(concept: int) -> float:
            return self._density(concept, sum(map(len, under[concept].values())))

        # One word's senses are no evidence for each other.
        while shared := [
            concept
            for concept, words in under.items()
            if len(words) > 1 and not unsettled.isdisjoint(words)
        ]:
            densest = under[max(shared, key=density)]
            if target in densest:
                return densest[target] if len(densest[target]) < len(lattice[target]) else []
            settled = {word: densest[word] for word in unsettled & densest.keys()}
            unsettled -= settled.keys()
            under = {concept: under[concept] for concept in shared}
            for words in under.values():
                for word in settled.keys() & words.keys():
                    words[word] = [synset for synset in words[word] if synset in settled[word]]
                    if not words[word]:
                        del words[word]
        return []

    def _find_density(self, concept: int, marks: int) -> float:
        expected = (self._nhyp[concept] ** np.arange(marks) ** SMOOTHING).sum()
        return float(expected / self._descendants[concept])


def _branching(descendants: Array, heights: Array) -> Array:
    """The nhyp for which 1 + nhyp + ... + nhyp^(height - 1) = descendants, by bisection."""
    nhyp = np.ones(len(heights))
    bushy = np.flatnonzero(descendants > heights)
    sizes, heights = descendants[bushy], heights[bushy].astype(float)
    low, high = np.ones(len(bushy)), sizes
    for _ in range(40):
        middle = (low + high) / 2
        is_over = (middle**heights - 1) / (middle - 1) > sizes
        low, high = np.where(is_over, low, middle), np.where(is_over, middle, high)
    nhyp[bushy] = high
    return nhyp
