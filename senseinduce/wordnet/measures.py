"""Measures of similarity on the is-a taxonomy. Each takes two arrays of synsets, pair by pair.

They give 0 across parts of speech, and for two adjectives or adverbs, which have no taxonomy.
Where NLTK has a measure, ours agrees with it on nouns and on verbs.

Roy Rada, H. Mili, E. Bicknell and M. Blettner (1989). Development and application of a metric on
semantic nets. IEEE Transactions on Systems, Man, and Cybernetics 19(1), 17-30.
Michael Sussna (1993). Word sense disambiguation for free-text indexing using a massive semantic
network. CIKM, 67-74.
Zhibiao Wu and Martha Palmer (1994). Verb semantics and lexical selection. ACL, 133-138.
Philip Resnik (1995). Using information content to evaluate semantic similarity in a taxonomy.
IJCAI.
Jay Jiang and David Conrath (1997). Semantic similarity based on corpus statistics and lexical
taxonomy. International Conference on Research in Computational Linguistics.
Claudia Leacock and Martin Chodorow (1998). Combining local context and WordNet similarity for word
sense identification. WordNet: An Electronic Lexical Database, 265-283.
Dekang Lin (1998). An information-theoretic definition of similarity. ICML.
"""

from collections.abc import Callable

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.wordnet.content import counted_content
from senseinduce.wordnet.network import VERB, Network
from senseinduce.wordnet.taxonomy import Taxonomy

Measure = Callable[[Array, Array], Array]

SAME = 1e300  # the inverse of no distance


def path(network: Network) -> Measure:
    """Rada's (1989) distance in steps, as 1 / (1 + steps)."""
    steps = _steps(network)
    return lambda a, b: 1 / (1 + steps(a, b))


def leacock_chodorow(network: Network) -> Measure:
    """-log(nodes on the path / 2D), where D is the depth of the whole taxonomy (1998)."""
    steps = _steps(network)
    depths = np.ones(4)
    np.maximum.at(depths, network.pos, Taxonomy.of(network).deepest + (network.pos == VERB))

    def similarity(a: Array, b: Array) -> Array:
        nodes = steps(a, b) + 1
        return np.where(np.isinf(nodes), 0, np.log(2 * depths[network.pos[a]]) - np.log(nodes))

    return similarity


def wu_palmer(network: Network) -> Measure:
    """2d / (2d + the steps from both up to their lowest common ancestor), whose depth is d (1994).

    Of equally low ancestors NLTK takes the first synset itself, or else the first by name, which
    for verbs is the root that it puts above them all.
    """
    taxonomy, steps = Taxonomy.of(network), _steps(network)
    ranked = np.lexsort((network.alphabet, -taxonomy.shallowest))
    costs = np.argsort(ranked)[taxonomy.ancestors] / 2
    to_root = _steps_to_root(taxonomy)

    def similarity(a: Array, b: Array) -> Array:
        ranks = taxonomy.meet(costs, a, b)
        is_shared = np.isfinite(ranks)
        lowest = ranked[np.where(is_shared, ranks, 0).astype(np.int64)]
        is_as_low = is_shared & (taxonomy.shallowest[a] == taxonomy.shallowest[lowest])
        is_a = is_as_low & taxonomy.is_above(a, b)
        lowest = np.where(is_a, a, lowest)
        is_root = _are_verbs(network, a, b) & ~is_a
        is_root &= ~is_shared | (taxonomy.shallowest[lowest] == 0)
        depth = np.where(is_root, 1, taxonomy.deepest[lowest] + 1)
        up = np.where(is_root, to_root[a] + to_root[b], steps(a, lowest) + steps(b, lowest))
        return np.where(is_shared | is_root, 2 * depth / (2 * depth + up), 0)

    return similarity


def sussna(network: Network) -> Measure:
    """Sussna's (1993) distance over is-a links, as 1 / (1 + distance).

    Each way, a link weighs 2 - 1/n, where n is the number of such links that leave the synset.
    Its length is the mean of the two, over the depth of its deeper end.
    """
    depths = Taxonomy.of(network).shallowest

    def length(below: Array, above: Array) -> Array:
        up, down = (2 - 1 / np.bincount(ends)[ends] for ends in (below, above))
        return np.asarray((up + down) / (2 * np.maximum(depths[below], depths[above])))

    weighted = Taxonomy.weighted(network, length)
    return lambda a, b: 1 / (1 + weighted.meet(weighted.distances, a, b))


def resnik(network: Network, content: Array | None = None) -> Measure:
    """The information content of the most informative common ancestor (1995)."""
    taxonomy = Taxonomy.of(network)
    content = counted_content(network) if content is None else content
    costs = content[taxonomy.ancestors] / -2
    return lambda a, b: np.maximum(-taxonomy.meet(costs, a, b), 0)


def jiang_conrath(network: Network, content: Array | None = None) -> Measure:
    """1 / (IC(a) + IC(b) - 2 IC(their most informative common ancestor)) (1997)."""
    content = counted_content(network) if content is None else content
    shared = resnik(network, content)
    # Synsets are compared within a group. One with no content or no taxonomy is alone in its own.
    groups = np.where((content > 0) & (network.pos <= VERB), network.pos, ~np.arange(len(content)))

    def similarity(a: Array, b: Array) -> Array:
        distances = content.take(a) + content.take(b) - 2 * shared(a, b)
        values = (groups.take(a) == groups.take(b)) / np.maximum(distances, 1 / SAME)
        values[a == b] = SAME
        return np.asarray(values)

    return similarity


def lin(network: Network, content: Array | None = None) -> Measure:
    """2 IC(their most informative common ancestor) / (IC(a) + IC(b)) (1998).

    Args:
        network: The synsets.
        content: Each one's information content, IC; by default, `counted_content`.

    Returns:
        A function of two arrays of synsets' numbers.

    >>> lin(Network.of(wordnet))(np.array([7]), np.array([7])).tolist()
    [1.0]
    """
    content = counted_content(network) if content is None else content
    shared = resnik(network, content)

    def similarity(a: Array, b: Array) -> Array:
        share = 2 * shared(a, b) / np.maximum(content[a] + content[b], 1 / SAME)
        return np.where(a == b, 1, np.minimum(share, 1))

    return similarity


def _steps(network: Network) -> Measure:
    """The shortest way up and down again. Verbs have many roots, so one is put above them."""
    taxonomy = Taxonomy.of(network)
    to_root = _steps_to_root(taxonomy)

    def steps(a: Array, b: Array) -> Array:
        by_root = np.where(_are_verbs(network, a, b), to_root[a] + to_root[b], np.inf)
        return np.asarray(np.minimum(taxonomy.meet(taxonomy.distances, a, b), by_root))

    return steps


def _steps_to_root(taxonomy: Taxonomy) -> Array:
    return np.asarray(np.maximum.reduceat(taxonomy.distances, taxonomy.bounds[:-1]) + 1.0, float)


def _are_verbs(network: Network, a: Array, b: Array) -> Array:
    return np.asarray((network.pos[a] == VERB) & (network.pos[b] == VERB))
