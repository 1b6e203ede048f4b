"""Information content: -log of the chance that a word in a text falls under a synset."""

import math

import numpy as np

from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.wordnet.database import HYPERNYMS, HYPONYMS
from senseinduce.wordnet.network import VERB, Network
from senseinduce.wordnet.taxonomy import DEEPEST, Taxonomy
lazy from senseinduce.wordnet.lexicon import Lexicon

VERB_ROOTS = 559  # in WordNet 3.0; nouns have one root


def branching_content(network: Network) -> Array:
    """Each synset's content from the taxonomy's shape alone, with no counts from any corpus.

    The chance is that of reaching the synset on a walk down from the top, which at each synset
    stops or takes a hyponym, all equally likely. It needs only the synset's ancestors.

    Args:
        network: The synsets.

    Returns:
        Nats, by synset.

    >>> float(branching_content(Network.of(wordnet))[0])  # entity
    0.0
    """
    choices = 1 + np.bincount(network.links(*HYPONYMS)[0], minlength=len(network))
    below, above = network.links(*HYPERNYMS)
    # Following first hypernyms only is what keeps the walk a tree's.
    below, firsts = np.unique(below, return_index=True)
    above = above[firsts]
    content = np.where(network.pos == VERB, math.log(VERB_ROOTS), 0.0)
    for _ in range(DEEPEST):
        content[below] = content[above] + np.log(choices[above])
    return content


def counted_content(network: Network) -> Array:
    """Resnik's (1995) content, from SemCor's tag counts plus one for every synset.

    A synset's count also counts for each of its ancestors, so it needs the whole network.
    """

    def count() -> Arrays:
        lexicon = Lexicon.of(network)
        counts = 1 + np.bincount(lexicon.synsets, lexicon.counts, len(network))
        totals = np.bincount(network.pos, counts)[network.pos]
        return {"nats": np.log(totals / Taxonomy.of(network).sum_below(counts))}

    return network.cache.get("content", count, lambda arrays: arrays["nats"])
