"""Relatedness as the words that two glosses share."""

import numpy as np
lazy from scipy.sparse import csr_array, hstack

from senseinduce.wordnet.bags import Bags, gloss_terms, matrix_of, related
from senseinduce.wordnet.glosses import Glosses
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.measures import Measure
from senseinduce.wordnet.network import Network


def definition_overlap(network: Network) -> Measure:
    """The number of content words in both definitions (Lesk 1986)."""
    bags = Bags.of(network, "definitions", lambda: gloss_terms(network, examples=False).sign())
    return bags.overlap


def gloss_overlap(network: Network) -> Measure:
    """Banerjee and Pedersen's (2003) overlap of glosses, extended by those of related synsets.

    A shared run of n content words scores n². It holds n words and n(n-1)/2 longer phrases, so
    the score is a sum over distinct shared phrases: 1 for a word, and 2 for any other.
    """
    return Bags.of(network, "phrases", lambda: _phrases(network)).overlap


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
        own = matrix_of(glosses.synsets[lasts], phrases, (len(network), len(distinct)))
        blocks.append((own + links @ own).sign() * (2 if blocks else 1))
        goes_on = sentences[lasts + 1] == sentences[lasts]
        lasts = lasts[goes_on] + 1
        phrases = phrases[goes_on] * len(lexicon.names) + terms[lasts]
        # A phrase that only one gloss has is matched by no other gloss.
        _, places, counts = np.unique(phrases, return_inverse=True, return_counts=True)
        lasts, phrases = lasts[counts[places] > 1], phrases[counts[places] > 1]
    return hstack(blocks or [links])
