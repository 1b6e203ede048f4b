"""The words of every synset's gloss, read as any text is, and the overlap of two glosses.

Satanjeev Banerjee and Ted Pedersen (2003). Extended gloss overlaps as a measure of semantic
relatedness. IJCAI, 805-810.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import csr_array, hstack

from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.kernel import kernel
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.measures import Measure
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.reader import Reader


@dataclass(frozen=True)
class Glosses:
    # A column for each content word, in order.
    synsets: Array  # whose gloss it is in
    sentences: Array
    likeliest: Array  # its commonest sense
    is_example: Array
    # A column for each use of a synset's texts word in one of its examples.
    used: Array  # the sense
    before: Array
    after: Array

    @classmethod
    def of(cls, network: Network) -> Glosses:
        return network.cache.get("glosses", lambda: _read(network), lambda arrays: cls(**arrays))


def _read(network: Network) -> Arrays:
    parts = [(s.gloss, *s.examples) for s in network.wordnet.all_synsets()]
    owners = np.repeat(np.arange(len(parts), dtype=np.int32), [len(texts) for texts in parts])
    text = Reader(Lexicon.of(network)).read(
        [Document(part, "") for texts in parts for part in texts]
    )
    words = text.words
    synsets = owners[words.documents]
    is_example = (np.diff(owners, prepend=-1) == 0)[words.documents]
    is_defined = (text.synsets == synsets[text.owners]) & is_example[text.owners]
    uses = text.owners[is_defined]
    return {
        "synsets": synsets,
        "sentences": words.sentences.astype(np.int32),
        "likeliest": text.likeliest.astype(np.int32),
        "is_example": is_example,
        "used": text.senses[is_defined].astype(np.int32),
        "before": words.before[uses],
        "after": words.after[uses],
    }


@dataclass(frozen=True)
class SynsetBags:
    """A sparse matrix of synsets by terms that, once it is cached, needs no SciPy to load."""

    bounds: Array
    terms: Array
    weights: Array

    @classmethod
    def of(cls, network: Network, name: str, build: Callable[[], csr_array]) -> SynsetBags:
        def arrays() -> Arrays:
            matrix = build().tocsr()
            matrix.sum_duplicates()
            return {
                "bounds": matrix.indptr.astype(np.int64),
                "terms": matrix.indices.astype(np.int32),
                "weights": matrix.data.astype(np.float32),
            }

        return network.cache.get(name, arrays, lambda saved: cls(**saved))

    def weight(self, synsets: Array, terms: Array) -> Array:
        """Each term's weight in its synset's bag."""
        return _look_up(self.bounds, self.terms, self.weights, synsets, terms)

    def overlap(self, a: Array, b: Array) -> Array:
        """For each pair of synsets, the weight of the terms that they share."""
        return _overlap(self.bounds, self.terms, self.weights, a, b)


def matrix_of(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """How often each row and column are paired."""
    ones = np.ones(len(rows), np.float32)
    return csr_array((ones, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def gloss_terms(network: Network, *, examples: bool = True) -> csr_array:
    """[synset, term] how often it is in the synset's definition, and by default its examples."""
    glosses, lexicon = Glosses.of(network), Lexicon.of(network)
    kept = ~glosses.is_example | examples
    terms = lexicon.name_of[glosses.likeliest[kept]]
    return matrix_of(glosses.synsets[kept], terms, (len(network), len(lexicon.names)))


def related(network: Network) -> csr_array:
    """[synset, synset] 1 where either points to the other."""
    pointers = matrix_of(*network.links(), (len(network), len(network)))
    return (pointers + pointers.T).sign().tocsr()


@kernel
def _look_up(bounds: Array, terms: Array, weights: Array, rows: Array, wanted: Array) -> Array:
    found = np.zeros(len(rows), np.float32)
    for i in range(len(rows)):
        start, stop = bounds[rows[i]], bounds[rows[i] + 1]
        at = start + np.searchsorted(terms[start:stop], wanted[i])
        if at < stop and terms[at] == wanted[i]:
            found[i] = weights[at]
    return found


@kernel
def _overlap(bounds: Array, terms: Array, weights: Array, a: Array, b: Array) -> Array:
    shared = np.zeros(len(a))
    for pair in range(len(a)):
        i, j = bounds[a[pair]], bounds[b[pair]]
        while i < bounds[a[pair] + 1] and j < bounds[b[pair] + 1]:
            left, right = terms[i], terms[j]
            if left == right:
                shared[pair] += weights[i]
            i += left <= right
            j += right <= left
    return shared


def definition_overlap(network: Network) -> Measure:
    """The number of content words in both definitions (Lesk 1986)."""
    bags = SynsetBags.of(
        network, "definitions", lambda: gloss_terms(network, examples=False).sign()
    )
    return bags.overlap


def gloss_overlap(network: Network) -> Measure:
    """Banerjee and Pedersen's (2003) overlap of glosses, extended by those of related synsets.

    A shared run of n content words scores n². It holds n words and n(n-1)/2 longer phrases, so
    the score is a sum over distinct shared phrases: 1 for a word, and 2 for any other.
    """
    return SynsetBags.of(network, "phrases", lambda: _phrases(network)).overlap


def _phrases(network: Network) -> csr_array:
    glosses, lexicon = Glosses.of(network), Lexicon.of(network)
    terms = np.append(lexicon.name_of[glosses.likeliest], -1).astype(np.int64)
    sentences = np.append(glosses.sentences, -1)
    links = related(network)
    blocks: list[csr_array] = []
    lasts = np.arange(len(terms) - 1)  # of each phrase, in the glosses
    phrases = terms[lasts]
    while len(lasts):
        distinct, phrases = np.unique(phrases, return_inverse=True)
        glossed = matrix_of(glosses.synsets[lasts], phrases, (len(network), len(distinct)))
        blocks.append((glossed + links @ glossed).sign() * (2 if blocks else 1))
        goes_on = sentences[lasts + 1] == sentences[lasts]
        lasts = lasts[goes_on] + 1
        phrases = phrases[goes_on] * len(lexicon.names) + terms[lasts]
        # A phrase that only one gloss has is matched by no other gloss.
        _, numbers, counts = np.unique(phrases, return_inverse=True, return_counts=True)
        lasts, phrases = lasts[counts[numbers] > 1], phrases[counts[numbers] > 1]
    return hstack(blocks or [links])
