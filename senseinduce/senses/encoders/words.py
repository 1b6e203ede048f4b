"""A context as the bag of its words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np

from senseinduce.corpus.contexts import Contexts
from senseinduce.graphs.space import Space
from senseinduce.runtime.arrays import Array, pack_words, unpack_words
from senseinduce.senses.encoders import Encoded, Encoder


@dataclass(frozen=True)
class WordEncoder(Encoder):
    """Features are [usage, column]: the token's place among the known words, or -1."""

    packed_words: Array

    @classmethod
    def of(cls, words: Sequence[str]) -> WordEncoder:
        return cls(pack_words(words))

    def places(self, contexts: Contexts) -> Array:
        known = dict(zip(unpack_words(self.packed_words), count()))
        places = np.fromiter(map(known.get, contexts.words, repeat(-1)), np.int32)
        return contexts.per_token(places, -1)

    def encode(self, contexts: Contexts, space: Callable[[], Space]) -> Encoded:
        places = self.places(contexts)
        return Encoded(places, np.any(places >= 0, axis=1), explain=lambda pushes: pushes)
