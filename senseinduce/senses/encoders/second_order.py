"""A context as Schütze sees it: the sum of its words' vectors, each weighted by its rarity."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from senseinduce.corpus.contexts import DISTANCES, Contexts
from senseinduce.graphs.reduction import multiply, unit
from senseinduce.graphs.space import Space
from senseinduce.runtime.arrays import Array
from senseinduce.senses.encoders import Encoded, Encoder

_DOCUMENT_TOKENS = 500  # a document's length, in estimating how many hold a word


@dataclass(frozen=True)
class SecondOrderEncoder(Encoder):
    """Two contexts are alike if their words keep the same company, though they share none."""

    uses_space = True

    own_rows: Array  # the target's words, which say nothing of its sense
    column_weights: Array  # [column] 0 outside the window
    dimensions: Array  # one number: how many of the space's leading directions to use

    @classmethod
    def of(cls, own_rows: Array, window: int, decay: float, dimensions: int) -> SecondOrderEncoder:
        weights = (window >= DISTANCES) * DISTANCES ** -float(decay)
        return cls(own_rows, weights.astype(np.float32), np.array([dimensions]))

    def encode(self, contexts: Contexts, space: Callable[[], Space]) -> Encoded:
        words = space()
        rows = words.rows_of(contexts)
        is_known = (rows >= 0) & ~np.isin(rows, self.own_rows)
        vectors = np.ascontiguousarray(unit(words.topic_vectors(rows)[:, : self.dimensions[0]]))
        is_known &= vectors.any(axis=1)
        idf = np.zeros(len(rows), np.float32)
        idf[is_known] = np.log1p(1 / (_DOCUMENT_TOKENS * words.rates[rows[is_known]]))
        weights = contexts.per_token(idf) * self.column_weights

        usages, columns = np.nonzero(weights)
        tokens = contexts.tokens[usages, columns]
        bags = csr_array((weights[usages, columns], (usages, tokens)), (len(contexts), len(rows)))

        def explain(directions: Array) -> Array:
            pushes = np.zeros_like(weights)
            for column in np.unique(columns):
                own = vectors[contexts.tokens[:, column]]
                pushes[:, column] = np.einsum("ij,ij->i", own, directions) * weights[:, column]
            return pushes

        return Encoded(unit(multiply(bags, vectors)), np.any(weights, axis=1), explain)
