"""A context as Schütze sees it: the sum of its words' vectors, each weighted by its rarity."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from senseinduce.corpus.contexts import DISTANCES, REACH, Contexts
from senseinduce.corpus.target import Target
from senseinduce.models.encoders.base import DenseEncoder, Encoded
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import multiply, unit
from senseinduce.vectors.space import LazySpace

_DOCUMENT_TOKENS = 500  # a document's length, in estimating how many hold a word


@dataclass(frozen=True)
class SecondOrderEncoder(DenseEncoder):
    """Two contexts are alike if their words keep the same company, though they share none."""

    schema = Schema("own_rows column_weights dimensions")
    uses_space = True

    own_rows: Array  # the target's words, which say nothing of its sense
    column_weights: Array  # [column] 0 outside the window
    dimensions: Array  # one number: how many of the space's leading directions to use

    @classmethod
    def fit(
        cls,
        contexts: Contexts,
        target: Target,
        space: LazySpace,
        window: int = REACH,
        decay: float = 0.5,
        dimensions: int = 300,
        **others: Any,
    ) -> Self:
        own_rows = space().rows(list(target.words))
        weights = (window >= DISTANCES) * DISTANCES ** -float(decay)
        return cls(own_rows, weights.astype(np.float32), np.array([dimensions]))

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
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
                word_vectors = vectors[contexts.tokens[:, column]]
                pushes[:, column] = (
                    np.einsum("ij,ij->i", word_vectors, directions) * weights[:, column]
                )
            return pushes

        return Encoded(unit(multiply(bags, vectors)), np.any(weights, axis=1), explain)
