"""Words as sparse vectors over their (relation, word) features, and each word's nearest words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from senseinduce.corpus.contexts import Contexts, sample
from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.corpus.scanner import hash_words
from senseinduce.corpus.target import Target
from senseinduce.graphs.dependency import WORDS, Triples, relations_of, slots_in
from senseinduce.graphs.graph import Graph
from senseinduce.runtime.arrays import Array, Arrays, prefixed, under
from senseinduce.runtime.errors import SettingError, UnknownWordError
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import parallel_map, slices

MEASURES = ("cosine", "lin")
FEATURES = 300  # a word keeps its strongest
_TARGET_FEATURES = 3000  # a target keeps more: its rare senses are among the weaker ones
_LENT_USAGES = 5000
_ROWS_AT_ONCE = 1000
MOST_NEIGHBOURS = 200
_CACHED_NEIGHBOURS = 20
_COMPARED_AT_ONCE = 250


@dataclass(frozen=True)
class Vectors:
    """Sparse rows of weights, compared by `measure`."""

    rows: csr_array
    measure: str

    @classmethod
    def load(cls, arrays: Arrays, measure: str = "cosine") -> Vectors:
        parts = arrays["values"], arrays["columns"], arrays["bounds"]
        return cls(csr_array(parts, shape=tuple(arrays["shape"])), measure)

    @property
    def arrays(self) -> Arrays:
        rows = self.rows
        parts = {"values": rows.data, "columns": rows.indices, "bounds": rows.indptr}
        return parts | {"shape": np.array(rows.shape)}

    def __len__(self) -> int:
        return int(self.rows.shape[0])

    def __getitem__(self, kept: Array | slice) -> Vectors:
        return Vectors(self.rows[kept], self.measure)

    def similarities(self, others: Vectors) -> Array:
        """[other, row], through an inverted index: only rows that share a feature meet.

        Lin's measure is both rows' weight on the features that they share, over all their weight.
        """
        is_lin = self.measure == "lin"
        shared = _overlaps(*_parts(others.rows), *self._by_feature, len(self), is_lin)
        if is_lin:
            shared /= np.maximum(others._sums[:, None] + self._sums, 1e-9)
        return shared

    @cached_property
    def _by_feature(self) -> tuple[Array, Array, Array]:
        return _parts(self.rows.tocsc())

    @cached_property
    def _sums(self) -> Array:
        return np.asarray(self.rows.sum(axis=1))


@dataclass(frozen=True)
class Weighting:
    """Turns counts into the information that a feature gives about a word."""

    measure: str
    slots: Array  # [feature]
    totals: Array  # [feature] its count over all words

    @classmethod
    def of(cls, triples: Triples, measure: str) -> Weighting:
        counts = triples.counts
        totals = np.bincount(counts.indices, counts.data, counts.shape[1])
        return cls(measure, triples.keys // WORDS, totals.astype(np.float32))

    def vectors(self, counts: csr_array, most: int = FEATURES) -> Vectors:
        """Each row's `most` strongest features; at length 1, for the cosine."""
        parts = [counts[:0].astype(np.float32)]
        for band in slices(counts.shape[0], _ROWS_AT_ONCE):
            parts.append(self._weigh(counts[band].astype(np.float32), most))
        return Vectors(vstack(parts, format="csr"), self.measure)

    def _weigh(self, rows: csr_array, most: int) -> csr_array:
        joint, features = rows.data, self.totals[rows.indices]
        owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        if self.measure == "lin":  # Lin (1998): the marginals are those of the feature's slot
            slots = self.slots[rows.indices]
            cells = owners * len(self._slot_totals) + slots
            words = np.bincount(cells, joint)[cells]
            values = np.log(joint * self._slot_totals[slots] / (words * features))
        else:  # Pantel and Lin (2002): mutual information, discounted where counts are small
            words = rows.sum(axis=1)[owners]
            least = np.minimum(words, features)
            values = np.log(joint * np.float32(self._slot_totals.sum()) / (words * features))
            values *= joint / (joint + 1) * least / (least + 1)
        values = values.clip(0).astype(np.float32)
        # The rarest features have the most information, but few other words to share them with.
        strengths = values * np.sqrt(joint)
        for start, stop in pairwise(rows.indptr.tolist()):
            if stop - start > most:
                values[start + np.argpartition(strengths[start:stop], -most)[:-most]] = 0
        if self.measure == "cosine":
            values /= np.sqrt(np.bincount(owners, values**2)).clip(1e-9)[owners]
        rows.data = values
        rows.eliminate_zeros()
        return rows

    @cached_property
    def _slot_totals(self) -> Array:
        return np.bincount(self.slots, self.totals)


@dataclass(frozen=True)
class WordFeatures:
    """The vectors of a corpus's commonest content words."""

    index: Index
    words: Array  # [row] its id in the vocabulary
    classes: Array  # [row] the letter of its part of speech as a byte, or 0
    keys: Array  # [feature]
    weighting: Weighting
    vectors: Vectors

    @classmethod
    def of(cls, index: Index, measure: str = "cosine") -> WordFeatures:
        """Built on first need, and then cached."""
        if measure not in MEASURES:
            raise SettingError(f"There is no measure {measure!r}. There are: cosine, lin.")

        def load(arrays: Arrays) -> WordFeatures:
            weighting = Weighting(measure, arrays["keys"] // WORDS, arrays["totals"])
            vectors = Vectors.load(under("vectors", arrays), measure)
            words, classes, keys = arrays["words"], arrays["classes"], arrays["keys"]
            return cls(index, words, classes, keys, weighting, vectors)

        return index.cache.get(f"features 1 {measure}", lambda: _build(index, measure), load)

    def lemmas(self, rows: Array) -> list[str]:
        return [self.index.vocabulary.words[word] for word in self.words[rows].tolist()]

    def names(self, rows: Array) -> list[str]:
        """As targets are named: bank.n, where there are parts of speech."""
        suffixes = (f".{chr(letter)}" if letter else "" for letter in self.classes[rows].tolist())
        return [lemma + suffix for lemma, suffix in zip(self.lemmas(rows), suffixes, strict=True)]

    def are_rivals(self, target: Target) -> Array:
        """[row] whether it is another word, of the target's part of speech if that is given."""
        hashes = self.index.vocabulary.word_hashes[self.words]
        is_other = ~np.isin(hashes, hash_words([target.lemma, *target.words]))
        return is_other & (np.isin(self.classes, [0, ord(target.pos)]) if target.pos else True)

    def vector_of(self, target: Target, contexts: Contexts | None = None, seed: int = 0) -> Vectors:
        """The target's vector, from its `contexts`, so that it may be a phrase or a few forms.

        Contexts from another corpus may be few or unparsed, so this corpus adds its own.
        """
        seen = [] if contexts is None else [contexts]
        if contexts is None or contexts.index is not self.index:
            seen.append(sample(self.index, find(self.index, target)[0], _LENT_USAGES, seed)[0])
        keys = np.concatenate([self._keys_in(each) for each in seen])
        columns = np.searchsorted(self.keys, keys[np.isin(keys, self.keys)])
        counts = csr_array(np.bincount(columns, minlength=len(self.keys))[None])
        return self.weighting.vectors(counts, _TARGET_FEATURES)

    @property
    def provenance(self) -> str:
        """A note for the inventory."""
        if self.index.has_arcs:
            return "Words were compared by their dependency arcs."
        return "Words were compared by their neighbours by position: the corpus has no parse."

    def _keys_in(self, contexts: Contexts) -> Array:
        known = self.index.vocabulary.word_hashes[:WORDS]
        hashes = contexts.index.vocabulary.word_hashes[contexts.ids]
        _, theirs, ours = np.intersect1d(hashes, known, return_indices=True)
        ids = np.full(len(hashes), -1)
        ids[theirs] = ours
        slots, words = slots_in(contexts, relations_of(self.index)), contexts.per_token(ids, -1)
        return np.asarray((slots * WORDS + words)[(slots >= 0) & (words >= 0)])


def _build(index: Index, measure: str) -> Arrays:
    triples = Triples.of(index)
    weighting = Weighting.of(triples, measure)
    rows = np.flatnonzero(is_attested(triples))
    chunks = [rows[band] for band in slices(len(rows), _ROWS_AT_ONCE)] or [rows]
    weighted = parallel_map(lambda chunk: weighting.vectors(triples.counts[chunk]).rows, chunks)
    return {
        "words": triples.words[rows],
        "classes": triples.classes[rows],
        "keys": triples.keys,
        "totals": weighting.totals,
        **prefixed("vectors", Vectors(vstack(list(weighted), format="csr"), measure).arrays),
    }


def is_attested(triples: Triples) -> Array:
    """[row] whether it has enough features to compare it by: more are asked of a large corpus."""
    totals = triples.counts.sum(axis=1)
    return np.asarray(totals >= np.clip(np.sqrt(totals.sum(dtype=np.float64)) / 60, 6, 100))


def _parts(matrix: csr_array) -> tuple[Array, Array, Array]:
    """In the one set of types that the kernel is compiled for."""
    return matrix.data, matrix.indices.astype(np.uint32), matrix.indptr.astype(np.int64)


@kernel
def _overlaps(
    values: Array,
    features: Array,
    bounds: Array,
    their_values: Array,
    their_rows: Array,
    feature_bounds: Array,
    size: int,
    adds: bool,
) -> Array:
    """Over the features that two rows share, the sum of their weights' sums or products."""
    overlaps = np.zeros((len(bounds) - 1, size), np.float32)
    for row in range(len(overlaps)):
        out = overlaps[row]
        for at in range(bounds[row], bounds[row + 1]):
            start, stop = feature_bounds[features[at]], feature_bounds[features[at] + 1]
            scale, shift = (np.float32(1), values[at]) if adds else (values[at], np.float32(0))
            rows, weights = their_rows[start:stop], their_values[start:stop]
            for i in range(len(rows)):
                out[rows[i]] += scale * weights[i] + shift
    return overlaps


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
            lambda: _list_neighbours(WordFeatures.of(index, measure), kept),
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


def _list_neighbours(features: WordFeatures, most: int) -> Arrays:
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

    found = parallel_map(compare, slices(len(vectors), _COMPARED_AT_ONCE), "Comparing words")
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
