"""A word's tagger as an inventory holds it: an encoder and a scorer, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from senseinduce.models.encoders import ENCODERS
from senseinduce.models.scorers import SCORERS
from senseinduce.runtime.arrays import Array, Arrays, pack_words, prefixed, under, unpack_words
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.settings import Registry
lazy from senseinduce.corpus.contexts import Contexts
lazy from senseinduce.models.cascade import Student
lazy from senseinduce.models.encoders.base import Encoder
lazy from senseinduce.models.prediction import Predictions, predict
lazy from senseinduce.models.scorers.base import Dropping, Scorer
lazy from senseinduce.vectors.space import LazySpace

_INNER = "inner"


class Part(NamedTuple):
    """An encoder or a scorer, stored. Its `inner` may be another."""

    kind: str
    arrays: Arrays

    @classmethod
    def of(cls, piece: Encoder | Scorer, kinds: Registry[Any]) -> Part:
        arrays = piece.schema.dump(piece)
        if (held := arrays.pop(_INNER, None)) is not None:
            arrays |= cls.of(held, kinds).as_inner()
        return cls(kinds.name_of(piece), arrays)

    @classmethod
    def inside(cls, arrays: Arrays) -> Part:
        [kind] = unpack_words(arrays[_INNER])
        return cls(kind, under(_INNER, arrays))

    def as_inner(self) -> Arrays:
        return {_INNER: pack_words([self.kind])} | prefixed(_INNER, self.arrays)

    def load[T: (Encoder, Scorer)](self, kinds: Registry[T]) -> T:
        """Only the classes in `kinds` are ever made."""
        if self.kind not in kinds:
            raise StoreError(
                f"These senses use {self.kind!r}, from a newer release. Upgrade senseinduce."
            )
        kind = kinds[self.kind]
        fields = kind.schema.load(self.arrays)
        if _INNER in fields:
            fields[_INNER] = Part.inside(self.arrays).load(kinds)
        return kind(**fields)


@dataclass(frozen=True)
class Model:
    """Its parts are loaded only to tag, so that showing senses starts no compiler."""

    stored_encoder: Part
    stored_scorer: Part
    merges: Array  # the tree over the fine clusters, as SciPy lays one out; empty if it is flat
    stored_student: Arrays = field(default_factory=dict)  # of a language model

    @classmethod
    def of(cls, encoder: Encoder, scorer: Scorer, merges: Array) -> Model:
        return cls(Part.of(encoder, ENCODERS), Part.of(scorer, SCORERS), merges)

    @property
    def encoder(self) -> Encoder:
        return self.stored_encoder.load(ENCODERS)

    @property
    def scorer(self) -> Scorer:
        return self.stored_scorer.load(SCORERS)

    @property
    def student(self) -> Student | None:
        if not (arrays := self.stored_student):
            return None
        return Student(Part.inside(arrays).load(ENCODERS), **Student.schema.load(arrays))

    @property
    def uses_space(self) -> bool:
        return bool(self.stored_student) or self.encoder.uses_space

    @property
    def needs_model(self) -> bool:
        """Whether a language model reads what it tags, which is slow."""
        return bool((dense := self.encoder.dense()) and dense.needs_model)

    def with_student(self, student: Student) -> Model:
        arrays = student.schema.dump(student) | Part.of(student.encoder, ENCODERS).as_inner()
        return replace(self, stored_student=arrays)

    def predict(
        self, senses: Sequence[Sequence[int]], contexts: Contexts, space: LazySpace
    ) -> Predictions:
        """Weigh the senses, each given as its fine clusters. A student answers where it is sure."""
        if not (student := self.student):
            return predict(self.encoder, self.scorer, senses, contexts, space)
        quick, is_sure = student.predict(senses, contexts, space)
        if not len(rest := np.flatnonzero(~is_sure)):
            return quick
        read = predict(self.encoder, self.scorer, senses, contexts[rest], space)
        return quick.overruled(rest, read)

    def with_drops(self, groups: Array, is_dropped: Array) -> Model:
        """The model that abstains where a dropped group of clusters wins: see `Dropping`."""
        scorer = Dropping(self.without_drops().scorer, groups, is_dropped)
        return replace(self, stored_scorer=Part.of(scorer, SCORERS))

    def without_drops(self) -> Model:
        if isinstance(scorer := self.scorer, Dropping):
            return replace(self, stored_scorer=Part.of(scorer.inner, SCORERS))
        return self
