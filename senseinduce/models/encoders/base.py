"""What an encoder is: contexts to features, and back to the words that made them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.target import Target
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.space import LazySpace


@dataclass(frozen=True)
class Encoded:
    features: Array  # [usage, feature]
    has_evidence: Array  # [usage]
    explain: Callable[[Array], Array]  # a direction per usage to each column's push along it


class Paraphrases(NamedTuple):
    """The words that could stand in for the target in each usage."""

    weights: Array  # [usage, lemma]
    lemmas: list[str]
    is_name: Array  # [usage] whether the word is a person's name there
    is_multilingual: bool  # whether the model is, which makes them far less sure


class Encoder(ABC):
    """A frozen dataclass of arrays, which an inventory stores under the names in `schema`."""

    schema: ClassVar[Schema]
    uses_space: ClassVar[bool] = False

    @abstractmethod
    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        """Each usage's features, which depend on no other usage."""

    def dense(self) -> DenseEncoder | None:
        """The part of it that gives vectors, if any."""
        return None


class DenseEncoder(Encoder):
    """Gives each usage a unit vector, for methods to cluster and for learners to learn from."""

    needs_model: ClassVar[bool] = False  # a pretrained one

    @classmethod
    @abstractmethod
    def fit(cls, contexts: Contexts, target: Target, space: LazySpace, **settings: Any) -> Self:
        """The encoder for one word. It takes those of a method's settings that it knows."""

    def dense(self) -> Self:
        return self

    def key_vectors(self, contexts: Contexts, space: LazySpace) -> Array | None:
        """Unit vectors from only what a usage owes to the target itself, if it can tell."""
        return None

    def paraphrases(self, contexts: Contexts) -> Paraphrases | None:
        return None

    def projected(self, directions: Array, contexts: Contexts) -> tuple[Self, Array]:
        """An encoder that need keep only what lies along these directions, and them in its terms.

        A method ends with this, so that long vectors are not stored.
        """
        return self, directions
