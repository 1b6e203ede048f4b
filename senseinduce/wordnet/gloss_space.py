"""A word space learned from WordNet's glosses alone, and every synset's vector in it.

Patwardhan and Pedersen (2006). Using WordNet-based context vectors to estimate the semantic
relatedness of concepts. EACL workshop Making Sense of Sense.
"""

from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.kernel import kernel
from senseinduce.wordnet.glosses import Glosses, gloss_terms, matrix_of, related
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.measures import Measure
from senseinduce.wordnet.network import Network
lazy from senseinduce.vectors.algebra import multiply, unit
lazy from senseinduce.vectors.svd import left_singular_vectors, weigh_by_pmi

DIMENSIONS = 256
CONTEXTS = 12_000  # the commonest terms, by which the others are described
RELATED, TWICE_RELATED = 0.7, 0.4  # the weight of a synset's neighbours, and of theirs
SCALE = 400  # a unit vector's length, in bytes


@dataclass(frozen=True)
class GlossSpace:
    rows: Array  # [term] its row of `words`; the first is zeros, for a term that is too rare
    words: Array  # [row, dimension]
    synsets: Array  # [synset, dimension]
    rates: Array  # [term] its share of all glosses' words
    rarity: Array  # [term] its inverse document frequency

    @classmethod
    def of(cls, network: Network) -> GlossSpace:
        return network.cache.get("space", lambda: _learn(network), lambda arrays: cls(**arrays))


def gloss_vectors(network: Network) -> Measure:
    """The cosine of two glosses' summed word vectors (Patwardhan and Pedersen 2006)."""
    synsets = GlossSpace.of(network).synsets
    return lambda a, b: cosines(synsets, a, synsets, b).clip(0, 1).astype(float)


def signatures(network: Network) -> csr_array:
    """[synset, term] the weight of its words, gloss and examples, and of its neighbours'."""
    terms = _synset_terms(network)
    return terms + RELATED * (_neighbours(network) @ terms)


@kernel
def cosines(left: Array, a: Array, right: Array, b: Array) -> Array:
    """For each pair, the cosine of row `a` of the left vectors and row `b` of the right."""
    values = np.empty(len(a), np.float32)
    for pair in range(len(a)):
        x, y, total = left[a[pair]], right[b[pair]], np.int32(0)
        for i in range(len(x)):
            total = np.int32(total + np.int32(x[i]) * np.int32(y[i]))
        values[pair] = total / SCALE**2
    return values


def _synset_terms(network: Network) -> csr_array:
    lexicon, glossed = Lexicon.of(network), gloss_terms(network)
    return (glossed + matrix_of(lexicon.synsets, lexicon.name_of, glossed.shape)).sqrt()


def _neighbours(network: Network) -> csr_array:
    """Many neighbours count for more than few, but not in proportion."""
    links = related(network)
    return links.multiply(np.maximum(links.sum(axis=1), 1)[:, None] ** -0.5).tocsr()


def _learn(network: Network) -> Arrays:
    """Positive PMI of terms with the signatures that they are in, reduced by SVD."""
    lexicon, terms = Lexicon.of(network), _synset_terms(network)
    glossed = lexicon.name_of[Glosses.of(network).likeliest]
    counts = 1 + np.bincount(glossed, minlength=len(lexicon.names))
    rarity = np.log(len(network) / counts).clip(0).astype(np.float32)
    kept = np.flatnonzero(np.bincount(terms.indices, minlength=len(counts)) > 1)
    rows = np.zeros(len(counts), np.int32)
    rows[kept] = np.arange(1, len(kept) + 1)
    terms = terms[:, kept]

    words = np.zeros((len(kept), 1), np.float32)
    if len(kept) > DIMENSIONS:  # else a toy, with nothing to learn from
        commonest = np.argsort(-counts, kind="stable")[:CONTEXTS]
        together = [(terms.T.tocsr() @ signatures(network)[:, commonest]).astype(np.float32)]
        weigh_by_pmi(together, 0.75, 1.0)
        words = unit(left_singular_vectors(together, DIMENSIONS)[0])
        words = unit(words - np.average(words, 0, counts[kept]).astype(np.float32))

    neighbours = _neighbours(network).astype(np.float32)
    glosses = unit(multiply(terms, words * rarity[kept, None]))
    around = multiply(neighbours, glosses)
    synsets = glosses + RELATED * around + TWICE_RELATED * multiply(neighbours, unit(around))
    return {
        "rows": rows,
        "words": _as_bytes(np.pad(words, ((1, 0), (0, 0)))),
        "synsets": _as_bytes(unit(synsets)),
        "rates": (counts / counts.sum()).astype(np.float32),
        "rarity": rarity,
    }


def _as_bytes(vectors: Array) -> Array:
    return np.asarray((vectors * SCALE).round().clip(-127, 127), np.int8)
