"""A point on a map for each usage, and a few words for each fine cluster.

Only the words of the contexts are used, so every method's senses are mapped alike. Clusters
stand near those with the same words. A word stands among the clusters that it occurs in, and a
usage between its cluster and its words.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from senseinduce.corpus.contexts import DISTANCES, Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import hash_words
from senseinduce.corpus.target import Target
from senseinduce.runtime.arrays import Array
from senseinduce.vectors.algebra import unit

_NEAR = np.flatnonzero(DISTANCES <= 12)
_NEARNESS = (DISTANCES[_NEAR] ** -0.5).astype(np.float32)
_FEWEST = 3  # occurrences of a word that counts
_CLUSTER_PULL = 0.4  # of a usage's cluster, against its words
_SCATTER = 0.3  # of the words around their points, which parts the usages of one cluster
_STEPS = 25
_CLUSTER_CLUES = 6


def placement(
    target: Target,
    index: Index,
    contexts: Contexts,
    clusters: Array,
    groups: Sequence[Sequence[int]],
) -> tuple[Array, tuple[tuple[str, ...], ...]]:
    """[usage, xy] as bytes, and each fine cluster's words. `groups` are the senses' clusters."""
    senses = np.full(max(map(max, groups)) + 1, -1)
    for sense, group in enumerate(groups):
        senses[list(group)] = sense
    profiles = _Profiles.of(target, index, contexts, clusters, len(senses))
    hashes = index.vocabulary.word_hashes[contexts.ids[profiles.words]]
    clues = tuple(
        tuple(map(contexts.word, profiles.words[best])) for best in profiles.marked_words()
    )
    return _points(profiles, clusters, senses, hashes), clues


@dataclass(frozen=True)
class _Profiles:
    """The words of each fine cluster."""

    words: Array  # indices into the contexts' words
    tokens: Array  # [usage, near column] an index into `words`; one past the last for any other
    counts: Array  # [cluster, word]

    @classmethod
    def of(
        cls, target: Target, index: Index, contexts: Contexts, clusters: Array, count: int
    ) -> _Profiles:
        near = contexts.tokens[:, _NEAR]
        times = np.bincount(near.ravel() + 1, minlength=len(contexts.ids) + 1)[1:]
        words = np.flatnonzero((times >= _FEWEST) & index.vocabulary.is_content[contexts.ids])
        hashes = index.vocabulary.word_hashes[contexts.ids[words]]
        words = words[~np.isin(hashes, hash_words(list(target.words)))]
        columns = np.full(len(contexts.ids) + 1, len(words))
        columns[words] = np.arange(len(words))
        tokens, width = columns.take(near), len(words) + 1
        cells = (clusters[:, None] + 1) * width + tokens
        counts = np.bincount(cells.ravel(), minlength=(count + 1) * width).reshape(-1, width)
        return cls(words, tokens, counts[1:, :-1].astype(np.float32))

    def marked_words(self) -> list[list[int]]:
        """For each cluster, the indices into `words` of those that mark it best."""
        merits = self.counts * (self.counts - 1) / np.maximum(self.counts.sum(axis=0), 1)
        best = np.argsort(-merits, axis=1, kind="stable")[:, :_CLUSTER_CLUES]
        return [row[merit[row] > 0].tolist() for row, merit in zip(best, merits, strict=True)]


def _points(profiles: _Profiles, clusters: Array, senses: Array, hashes: Array) -> Array:
    """`senses` is each cluster's, and `hashes` each word's."""
    counts = profiles.counts
    sizes = counts.sum(axis=1, keepdims=True)
    rates = counts / (sizes + 0.3 * sizes.mean() + 1)
    shares = rates / np.maximum(rates.sum(axis=0), 1e-30)  # [cluster, word]
    anchors = _anchors(unit(np.sqrt(rates) * shares), senses, sizes[:, 0] > 0)

    # A word that keeps to few clusters pulls hardest. Its hash gives it a spot of its own.
    leanings = shares * shares
    pulls: Array = np.append(leanings.sum(axis=0), np.float32(0))
    turns, lengths = hashes % 997 / 997, np.sqrt(hashes % 991 / 991)
    offsets = _SCATTER * lengths * np.exp(2j * np.pi * turns)
    spots = np.append(anchors @ leanings / np.maximum(pulls[:-1], 1e-30) + offsets, 0)
    weights = pulls.take(profiles.tokens) * _NEARNESS
    among_words = (weights * spots.astype(np.complex64).take(profiles.tokens)).sum(axis=1)
    totals = weights.sum(axis=1)
    anchored = anchors[clusters]
    among_words = np.where(totals > 0, among_words / np.maximum(totals, 1e-30), anchored)
    points = _CLUSTER_PULL * anchored + (1 - _CLUSTER_PULL) * among_words

    flat = np.column_stack([points.real, points.imag])
    flat -= flat.min(axis=0)
    return np.asarray(np.rint(flat * 255 / max(flat.max(), 1e-9)), np.uint8)


def _anchors(vectors: Array, senses: Array, is_used: Array) -> Array:
    """[cluster] x + iy, by stress majorisation: the nearer, the more words they share."""
    size = int(is_used.sum())
    anchors = np.zeros(len(vectors), complex)
    if size < 2:
        return anchors
    vectors, senses = vectors[is_used], senses[is_used]
    similarities = (vectors @ vectors.T).round(4)
    ranks = similarities.ravel().argsort(kind="stable").argsort().reshape(size, size) / size**2
    wanted = 0.75 * (1.1 - (ranks + ranks.T) / 2) + 0.55 * (senses[:, None] != senses)
    np.fill_diagonal(wanted, 0)
    points = np.exp(2j * np.pi * senses.argsort(kind="stable").argsort() / size)
    for _ in range(_STEPS):
        offsets = points[:, None] - points
        points = (wanted * offsets / np.maximum(np.abs(offsets), 1e-9)).mean(axis=1)
    anchors[is_used] = points * np.exp(-0.5j * np.angle((points**2).sum()))  # the long way across
    return anchors
