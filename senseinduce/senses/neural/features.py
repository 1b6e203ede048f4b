"""From a word's readings to vectors: its substitutes, joined with the model's hidden states."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from senseinduce.graphs.reduction import unit
from senseinduce.runtime.arrays import Array

_TEMPERATURE = 1.3
_SUBSTITUTE_WEIGHT = 0.58
_STATE_WEIGHTS = np.array([0.1, 0.32], np.float32)  # the word's, and the whole line's


@dataclass(frozen=True)
class Features:
    """One word's way to see its readings."""

    is_whole: Array  # one flag: whether the model has the word as one piece
    pieces: Array  # the model's pieces that have been substitutes, in order
    columns: Array  # [piece] its lemma's column
    centre: Array  # the state of an average token, which in some models dwarfs all else

    @classmethod
    def fit(
        cls, readings: Array, pieces: Array, lemmas: Sequence[str], own: Collection[str]
    ) -> tuple[Features, list[str]]:
        """Given the lemma of each piece in the readings. Also returns each column's lemma.

        What resembles a word's first piece says nothing of the word, so a word that the model
        cannot spell in one piece has only the mask's substitutes.
        """
        is_own = np.array([lemma in own for lemma in lemmas])
        is_whole = np.isin(readings["pieces"][:, 1], pieces[is_own]).any(axis=1).mean() > 0.5
        is_kept = np.isin(pieces, readings["pieces"][:, int(is_whole)]) & ~is_own
        is_kept &= list(map(_is_word, lemmas))
        names, columns = np.unique(np.array(lemmas, object)[is_kept], return_inverse=True)
        centre = readings["states"][:, -1].astype(np.float32).mean(axis=0)
        features = cls(np.array([is_whole]), pieces[is_kept], columns.astype(np.int32), centre)
        return features, names.tolist()

    def substitutes(self, readings: Array) -> Array:
        """[usage, column] the root of each lemma's probability, so that the rarer ones count."""
        found, logits = (readings[name][:, int(self.is_whole[0])] for name in ("pieces", "logits"))
        places = np.searchsorted(self.pieces, found)
        is_known = np.append(self.pieces, -1)[places] == found
        cells = is_known.nonzero()[0], self.columns[places[is_known]]
        odds = np.zeros((len(readings), self.columns.max(initial=-1) + 1), np.float32)
        np.add.at(odds, cells, np.exp(logits[is_known].astype(np.float32) / _TEMPERATURE))
        return unit(np.sqrt(odds))

    def vectors(self, readings: Array) -> Array:
        """[usage, feature] of unit length."""
        states = unit(readings["states"] - self.centre) * np.sqrt(_STATE_WEIGHTS)[:, None]
        substitutes = self.substitutes(readings) * _SUBSTITUTE_WEIGHT**0.5
        return unit(np.hstack([substitutes, *states.swapaxes(0, 1)]))


def _is_word(lemma: str) -> bool:
    """A lone letter is an initial or a fragment. A lone Chinese character has no case."""
    return lemma.isalpha() and (len(lemma) > 1 or lemma.upper() == lemma.lower())
