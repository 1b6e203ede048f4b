"""A context as a masked language model reads it: its substitutes, and the model's hidden states."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.target import Target
from senseinduce.models.encoders.base import DenseEncoder, Encoded, Paraphrases
from senseinduce.models.encoders.collocations import WordEncoder
from senseinduce.models.language_model.reader import LanguageModel
from senseinduce.runtime.arrays import Array, pack_json, pack_words, unpack_json
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import dot, unit
from senseinduce.vectors.space import LazySpace

_TEMPERATURE = 1.3
_SUBSTITUTE_WEIGHT = 0.58
_STATE_WEIGHTS = np.array([0.1, 0.32], np.float32)  # the word's, and the whole line's
_CLUES = 1000
_PRIOR = 5  # a context word met this often is half believed


@dataclass(frozen=True)
class SubstituteEncoder(DenseEncoder):
    """A usage's substitutes and states; once projected, along the few axes that its clusters span.

    The model does not say which words swayed it. The words that explain a tag are those of its
    context that, in the sample, went with usages like it.
    """

    schema = Schema("model is_whole pieces columns centre axes packed_clues leanings")
    needs_model = True

    model: Array  # its name, precision and fingerprint
    is_whole: Array  # one flag: whether the model has the word as one piece
    pieces: Array  # the model's pieces that have been substitutes, in order
    columns: Array  # [piece] its lemma's column
    centre: Array  # the state of an average token, which in some models dwarfs all else
    packed_clues: Array
    axes: Array  # [axis, feature]; none until it is projected
    leanings: Array  # [clue, axis] where the usages that hold it lie, from the mean of all

    @classmethod
    def fit(
        cls,
        contexts: Contexts,
        target: Target,
        space: LazySpace,
        model: str = "auto",
        precision: str = "auto",
        **others: Any,
    ) -> Self:
        """What resembles a word's first piece says nothing of the word, so a word that the model
        cannot spell in one piece has only the mask's substitutes.
        """
        reader = LanguageModel.for_language(contexts.index.language, model, precision)
        readings = reader.read(contexts)
        pieces = np.unique(readings["pieces"])
        lemmas = reader.lemmas(pieces, contexts.index.text_language)
        is_target = np.array([lemma in (target.lemma, *target.words) for lemma in lemmas])
        is_whole = np.isin(readings["pieces"][:, 1], pieces[is_target]).any(axis=1).mean() > 0.5
        is_kept = np.isin(pieces, readings["pieces"][:, int(is_whole)]) & ~is_target
        is_kept &= list(map(_is_word, lemmas))
        _, columns = np.unique(np.array(lemmas, object)[is_kept], return_inverse=True)
        return cls(
            model=pack_json([reader.name, reader.precision, reader.fingerprint]),
            is_whole=np.array([is_whole]),
            pieces=pieces[is_kept],
            columns=columns.astype(np.int32),
            centre=readings["states"][:, -1].astype(np.float32).mean(axis=0),
            packed_clues=pack_words(_commonest_words(contexts, target)),
            axes=np.zeros((0, 0)),
            leanings=np.zeros((0, 0)),
        )

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        vectors = self._vectors(contexts)
        if self.axes.size:
            vectors = dot(vectors, self.axes.astype(np.float32))

        def explain(directions: Array) -> Array:
            pushes = np.pad(directions @ self.leanings.T.astype(np.float32), [(0, 0), (0, 1)])
            return np.take_along_axis(pushes, WordEncoder(self.packed_clues).indices(contexts), 1)

        return Encoded(vectors, np.any(contexts.tokens >= 0, axis=1), explain)

    def paraphrases(self, contexts: Contexts) -> Paraphrases:
        reader, language = self._reader(), contexts.index.text_language
        lemmas = sorted(set(reader.lemmas(self.pieces, language)))
        return Paraphrases(self._substitutes(reader.read(contexts)), lemmas, self.is_whole[0])

    def projected(self, directions: Array, contexts: Contexts) -> tuple[Self, Array]:
        axes = np.linalg.qr(directions.T)[0].T
        points = self._vectors(contexts) @ axes.T
        holds = np.zeros((len(contexts), np.count_nonzero(self.packed_clues == 10) + 1), np.float32)
        holds[
            np.arange(len(contexts))[:, None], WordEncoder(self.packed_clues).indices(contexts)
        ] = 1
        holds = holds[:, :-1]  # [usage, clue]
        leanings = holds.T @ (points - points.mean(axis=0)) / (holds.sum(axis=0)[:, None] + _PRIOR)
        encoder = replace(self, axes=axes.astype(np.float16), leanings=leanings.astype(np.float16))
        return encoder, directions @ axes.T

    def _reader(self) -> LanguageModel:
        name, precision, fingerprint = unpack_json(self.model)
        reader = LanguageModel.of(name, precision)
        if reader.fingerprint != fingerprint:
            raise StoreError(
                f"The weights of {name} have changed since these senses were induced. "
                "Restore that model, or induce again."
            )
        return reader

    def _substitutes(self, readings: Array) -> Array:
        """[usage, column] the root of each lemma's probability, so that the rarer ones count."""
        found, logits = (readings[name][:, int(self.is_whole[0])] for name in ("pieces", "logits"))
        rows = np.searchsorted(self.pieces, found)
        is_known = np.append(self.pieces, -1)[rows] == found
        cells = is_known.nonzero()[0], self.columns[rows[is_known]]
        odds = np.zeros((len(readings), self.columns.max(initial=-1) + 1), np.float32)
        np.add.at(odds, cells, np.exp(logits[is_known].astype(np.float32) / _TEMPERATURE))
        return unit(np.sqrt(odds))

    def _vectors(self, contexts: Contexts) -> Array:
        """[usage, feature] of unit length."""
        readings = self._reader().read(contexts)
        states = unit(readings["states"] - self.centre) * np.sqrt(_STATE_WEIGHTS)[:, None]
        substitutes = self._substitutes(readings) * _SUBSTITUTE_WEIGHT**0.5
        return unit(np.hstack([substitutes, *states.swapaxes(0, 1)]))


def _commonest_words(contexts: Contexts, target: Target) -> list[str]:
    """The words that most contexts hold, less stop words and the target."""
    holds = np.zeros((len(contexts), len(contexts.words) + 1), bool)
    holds[np.arange(len(contexts))[:, None], contexts.tokens] = True
    counts = holds[:, :-1].sum(axis=0) * ~contexts.index.vocabulary.is_stop[contexts.ids]
    counts *= np.array([word not in target.words for word in contexts.words], bool)
    commonest = np.argsort(-counts, kind="stable")[: min(_CLUES, np.count_nonzero(counts))]
    return [contexts.words[word] for word in commonest]


def _is_word(lemma: str) -> bool:
    """A lone letter is an initial or a fragment. A lone Chinese character has no case."""
    return lemma.isalpha() and (len(lemma) > 1 or lemma.upper() == lemma.lower())
