"""Each word's nearest words: those that enter the same relations with the same words."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.corpus.target import Target
from senseinduce.graphs.features import Vectors, WordFeatures
from senseinduce.graphs.graph import Graph
from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.errors import UnknownWordError
from senseinduce.runtime.parallel import parallel_map, slices

MOST_NEIGHBOURS = 200
_CACHED_NEIGHBOURS = 20
_ROWS_AT_ONCE = 250


@dataclass(frozen=True)
class Thesaurus:
    """Its rows are those of the corpus's `WordFeatures`. Neighbours share their part of speech."""

    neighbours: Array  # [row, rank] the nearest first; -1 past the last
    similarities: Array

    @classmethod
    def of(cls, index: Index, most: int, measure: str = "cosine") -> Thesaurus:
        """Built on first need, and then cached."""
        kept = _CACHED_NEIGHBOURS if most <= _CACHED_NEIGHBOURS else MOST_NEIGHBOURS
        whole = index.cache.get(
            f"thesaurus 1 {measure} {kept}",
            lambda: _build(WordFeatures.of(index, measure), kept),
            lambda arrays: cls(**arrays),
        )
        return cls(whole.neighbours[:, :most], whole.similarities[:, :most])


def nearest_words(
    features: WordFeatures, target: Target, vector: Vectors, most: int
) -> tuple[Array, Array]:
    """The rows of the `most` words nearest to a target's vector, and their similarities."""
    rows, values = _best(features.vectors.similarities(vector) * features.are_rivals(target), most)
    return rows[rows >= 0], values[rows >= 0]


def thesaurus_graph(
    index: Index, word: str | None = None, *, neighbours: int = 10, measure: str = "cosine"
) -> Graph:
    """Each word joined to its nearest, by the cosine or by Lin's measure.

    With `word`, the graph holds it, its nearest words, and their edges to each other.
    """
    features = WordFeatures.of(index, measure)
    counts = index.vocabulary.word_counts[features.words]
    if word is None:
        thesaurus = Thesaurus.of(index, neighbours, measure)
        is_edge = thesaurus.neighbours >= 0
        ends = np.nonzero(is_edge)[0], thesaurus.neighbours[is_edge]
        matrix = csr_array((thesaurus.similarities[is_edge], ends), shape=(len(counts),) * 2)
        names = features.names(np.arange(len(counts)))
        return Graph.of(names, counts, matrix, measure).without_isolates()

    target = resolve(index, word)
    if not (count := len(find(index, target)[0])):
        raise UnknownWordError(f"{word!r} is not in the corpus.")
    rows, similarities = nearest_words(features, target, features.vector_of(target), neighbours)
    matrix = np.zeros((len(rows) + 1,) * 2, np.float32)
    matrix[0, 1:] = similarities
    matrix[1:, 1:] = features.vectors[rows].similarities(features.vectors[rows])
    names = [target.name, *features.names(rows)]
    return Graph.of(names, np.append(count, counts[rows]), csr_array(matrix), measure)


def _build(features: WordFeatures, most: int) -> Arrays:
    neighbours = np.full((len(features.words), most), -1, np.int32)
    similarities = np.zeros(neighbours.shape, np.float32)
    for letter in np.unique(features.classes):
        rows = np.flatnonzero(features.classes == letter)
        nearest, values = _nearest(features.vectors[rows], most)
        neighbours[rows, : nearest.shape[1]] = np.where(nearest >= 0, rows[nearest], -1)
        similarities[rows, : nearest.shape[1]] = values
    return {"neighbours": neighbours, "similarities": similarities}


def _nearest(vectors: Vectors, most: int) -> tuple[Array, Array]:
    def compare(band: slice) -> tuple[Array, Array]:
        similarities = vectors.similarities(vectors[band])
        np.fill_diagonal(similarities[:, band], 0)
        return _best(similarities, most)

    found = parallel_map(compare, slices(len(vectors), _ROWS_AT_ONCE), "Comparing words")
    nearest, values = zip(*found, strict=True)
    return np.vstack(nearest), np.vstack(values)


def _best(similarities: Array, most: int) -> tuple[Array, Array]:
    """Each row's highest columns and their values, falling; -1 for a value of 0."""
    cut = max(similarities.shape[1] - most, 0)
    columns = np.sort(np.argpartition(similarities, cut - 1, axis=1)[:, cut:], axis=1)
    values = np.take_along_axis(similarities, columns, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    values = np.take_along_axis(values, order, axis=1)
    return np.where(values > 0, np.take_along_axis(columns, order, axis=1), -1), values
