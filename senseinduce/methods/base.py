"""What a method is: frozen settings, and a function from a word's contexts to its senses."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, cast

from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.methods.shared.describe import Induced
from senseinduce.models.encoders import DENSE, ENCODERS
from senseinduce.models.encoders.base import DenseEncoder
from senseinduce.runtime.settings import Settings, setting
from senseinduce.vectors.space import Space
lazy from senseinduce.models.language_model.reader import model_for


@dataclass(frozen=True)
class Job:
    """One word to induce."""

    target: Target
    contexts: Contexts  # a sample of distinct contexts, in random order
    index: Index  # where they come from
    background: Index  # lends what is learned from a whole corpus; the index itself by default
    senses: int | None  # how many the user asked for
    seed: int
    is_table: bool = False  # the index holds only these usages and others like them: no corpus

    def space(self) -> Space:
        return Space.of(self.background)


@dataclass(frozen=True, kw_only=True)
class Method(Settings, ABC):
    sample: int = setting(2500, "most usages of a word to look at", 10, 50_000)

    @abstractmethod
    def induce(self, job: Job) -> Induced: ...

    def prepare(self, background: Index) -> None:
        """Build what all words share, so that every core can work on it."""
        Space.of(background)

    @property
    def needs_model(self) -> bool:
        """Whether it runs a pretrained model."""
        return False

    def model_name(self, language: Language) -> str | None:
        """The pretrained model that it runs, if any."""
        return None

    @property
    def cascades(self) -> bool:
        """Whether counts are to tag where they are sure, to spare its model."""
        return False

    @property
    def uses_background(self) -> bool:
        """Whether a larger corpus would help it."""
        return True


@dataclass(frozen=True, kw_only=True)
class UsageMethod(Method):
    """A method that clusters the vectors of usages, from whichever encoder."""

    encoder: str = setting("vectors", "what makes a usage a vector", choices=tuple(DENSE))

    def fit_encoder(self, job: Job, contexts: Contexts, **settings: Any) -> DenseEncoder:
        """The encoder gets the method's settings, and these."""
        return self._encoder_class.fit(contexts, job.target, job.space, **asdict(self) | settings)

    @property
    def needs_model(self) -> bool:
        return self._encoder_class.needs_model

    def model_name(self, language: Language) -> str | None:
        return model_for(language, getattr(self, "model", "auto")) if self.needs_model else None

    @property
    def uses_background(self) -> bool:
        return self._encoder_class.uses_space

    @property
    def _encoder_class(self) -> type[DenseEncoder]:
        return cast(type[DenseEncoder], ENCODERS[self.encoder])
