"""A context as the bag of its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np

from senseinduce.corpus.contexts import Contexts
from senseinduce.models.encoders.base import Encoded, Encoder
from senseinduce.runtime.arrays import Array, pack_words, unpack_words
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.space import LazySpace


@dataclass(frozen=True)
class WordEncoder(Encoder):
    """Features are [usage, column]: the token's index among the known words, or -1."""

    schema = Schema("packed_words")

    packed_words: Array

    @classmethod
    def of(cls, words: Sequence[str]) -> WordEncoder:
        return cls(pack_words(words))

    def places(self, contexts: Contexts) -> Array:
        known = dict(zip(unpack_words(self.packed_words), count()))
        places = np.fromiter(map(known.get, contexts.words, repeat(-1)), np.int32)
        return contexts.per_token(places, -1)

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        places = self.places(contexts)
        return Encoded(places, np.any(places >= 0, axis=1), explain=lambda pushes: pushes)
