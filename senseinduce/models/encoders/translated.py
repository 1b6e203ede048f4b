"""A usage as its translation, where its document has one, and as its context."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from senseinduce.corpus.bitext import translated_words
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.language import Language
from senseinduce.models.encoders.base import DenseEncoder, Encoded, Encoder
from senseinduce.runtime.arrays import Array, pack_json, pack_words, unpack_json, unpack_words
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.space import LazySpace


@dataclass(frozen=True)
class TranslatedEncoder(Encoder):
    """Features are a 1 for the first known translation that is there, then those of `inner`."""

    schema = Schema("source packed_words inner")
    uses_space = True

    source: Array  # the field that holds the translations, and the code of their language
    packed_words: Array
    inner: DenseEncoder

    @classmethod
    def of(cls, field: str, lang: str, words: list[str], inner: DenseEncoder) -> TranslatedEncoder:
        return cls(pack_json([field, lang]), pack_words(words), inner)

    def dense(self) -> DenseEncoder:
        return self.inner

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        (field, code), known = unpack_json(self.source), unpack_words(self.packed_words)
        bags = translated_words(contexts.index, contexts.occurrences, field, Language(code=code))
        found = first_translations(bags, known)
        flags = np.equal.outer(found, np.arange(len(known))).astype(np.float32)
        inner = self.inner.encode(contexts, space)
        return Encoded(
            np.hstack([flags, inner.features]),
            inner.has_evidence | (found >= 0),
            lambda directions: inner.explain(directions[:, len(known) :]),
        )


def first_translations(bags: Sequence[Collection[str]], known: list[str]) -> Array:
    """[usage] the first of the known words that its translation holds, or -1.

    Failing those, the first that is part of a compound there.
    """

    def first(bag: Collection[str]) -> int:
        whole = (number for number, word in enumerate(known) if word in bag)
        parts = (n for n, word in enumerate(known) if any(is_part(word, each) for each in bag))
        return next(chain(whole, parts), -1)

    return np.array([first(bag) for bag in bags], int)


def is_part(word: str, compound: str) -> bool:
    """As *Klub* is of *Sportklub*. Fewer letters would match by chance."""
    return len(word) >= 4 and len(compound) >= len(word) + 3 and word in compound
