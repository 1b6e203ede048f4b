"""A context as a masked language model reads it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from senseinduce.corpus.contexts import Contexts
from senseinduce.graphs.space import Space
from senseinduce.runtime.arrays import Array, pack_json, pack_words, unpack_json
from senseinduce.runtime.errors import StoreError
from senseinduce.senses.encoders import Encoded, Encoder
from senseinduce.senses.encoders.words import WordEncoder
from senseinduce.senses.neural.features import Features
from senseinduce.senses.neural.reader import Reader
from senseinduce.senses.scorers import dot

_CLUES = 1000
_PRIOR = 5  # a context word met this often is half believed


@dataclass(frozen=True)
class SubstituteEncoder(Encoder):
    """A usage's `Features`, along the few axes that the word's clusters span.

    The model does not say which words swayed it. The words that explain a tag are those of its
    context that, in the sample, went with usages like it.
    """

    model: Array  # its name, precision and fingerprint
    is_whole: Array  # these four are the `Features`
    pieces: Array
    columns: Array
    centre: Array
    axes: Array  # [axis, feature]
    packed_clues: Array
    leanings: Array  # [clue, axis] where the usages that hold it lie, from the mean of all

    @classmethod
    def fit(
        cls,
        reader: Reader,
        features: Features,
        contexts: Contexts,
        own: Collection[str],
        vectors: Array,
        axes: Array,
    ) -> SubstituteEncoder:
        holds = np.zeros((len(contexts), len(contexts.words) + 1), np.float32)
        holds[np.arange(len(contexts))[:, None], contexts.tokens] = 1
        counts = holds[:, :-1].sum(axis=0) * ~contexts.index.vocabulary.is_stop[contexts.ids]
        counts *= np.array([word not in own for word in contexts.words], bool)
        clues = np.argsort(-counts, kind="stable")[: min(_CLUES, np.count_nonzero(counts))]
        places = vectors @ axes.T
        leanings = holds[:, clues].T @ (places - places.mean(axis=0))
        return cls(
            model=pack_json([reader.name, reader.precision, reader.fingerprint]),
            **vars(features),
            axes=axes.astype(np.float16),
            packed_clues=pack_words([contexts.words[clue] for clue in clues]),
            leanings=(leanings / (counts[clues, None] + _PRIOR)).astype(np.float16),
        )

    def encode(self, contexts: Contexts, space: Callable[[], Space]) -> Encoded:
        name, precision, fingerprint = unpack_json(self.model)
        reader = Reader.of(name, precision)
        if reader.fingerprint != fingerprint:
            raise StoreError(
                f"The weights of {name} have changed since these senses were induced. "
                "Restore that model, or induce again."
            )
        features = Features(self.is_whole, self.pieces, self.columns, self.centre)
        vectors = features.vectors(reader.read(contexts))

        def explain(directions: Array) -> Array:
            pushes = np.pad(directions @ self.leanings.T.astype(np.float32), [(0, 0), (0, 1)])
            return np.take_along_axis(pushes, WordEncoder(self.packed_clues).places(contexts), 1)

        has_context = np.any(contexts.tokens >= 0, axis=1)
        return Encoded(dot(vectors, self.axes.astype(np.float32)), has_context, explain)
