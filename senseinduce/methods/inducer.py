"""Running one method over the words of an index."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from senseinduce.corpus.contexts import sample
from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.methods.base import Job, Method
from senseinduce.methods.shared.describe import describe
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.parallel import serial_blas, task_map
from senseinduce.runtime.reporting import counted
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.word import Word
from senseinduce.vectors.space import LazySpace, Space

FEWEST_CONTEXTS = 10
_COMPACT_USAGES = 1000


@dataclass(frozen=True)
class Inducer:
    """Runs one method over words of one index."""

    index: Index
    background: Index
    method: Method
    senses: int | None
    seed: int
    fewest: int = FEWEST_CONTEXTS
    assess: Callable[[Word, Method, Job], Word] | None = None  # adds to each word, as by resampling
    is_compact: bool = False  # for room, round the scorer and keep fewer usages

    def inventory(self, found: Sequence[tuple[Word, Occurrences]], **provenance: Any) -> Inventory:
        if any(len(occurrences) >= self.fewest for _, occurrences in found):
            self.method.prepare(self.background)
        with serial_blas():
            words = list(task_map(self._pair, found, "Inducing"))
        language = self.index.text_language
        return Inventory.of(words, language, self.provenance(**provenance), self.space_for(words))

    def provenance(self, **more: Any) -> dict[str, Any]:
        return {
            "method": self.method.name,
            "settings": asdict(self.method),
            "seed": self.seed,
            "corpus": {
                "tokens": self.index.vocabulary.tokens,
                "fingerprint": self.index.fingerprint,
            },
            "background": self.background.fingerprint
            if self.background is not self.index
            else None,
            "release": _release(),
            **more,
        }

    def space_for(self, words: Iterable[Word]) -> LazySpace | None:
        """The word space, if any of these words is tagged with it."""
        if any(word.model and word.model.encoder.uses_space for word in words):
            return partial(Space.of, self.background)
        return None

    def _pair(self, found: tuple[Word, Occurrences]) -> Word:
        return self.word(*found)

    def word(self, word: Word, occurrences: Occurrences) -> Word:
        contexts, distinct = sample(self.index, occurrences, self.method.sample, self.seed)
        if distinct < self.fewest:
            repeats = f", {distinct} of them distinct" * (distinct < word.count)
            found = counted(word.count, "occurrence") + repeats
            verdict = f"too little evidence: {found}; it takes {self.fewest}."
            return replace(word, notes=(*word.notes, verdict))
        job = Job(word.target, contexts, self.index, self.background, self.senses, self.seed)
        induced = self.method.induce(job)
        if self.is_compact:
            induced = replace(induced, scorer=induced.scorer.coarsened())
            contexts = contexts[: max(_COMPACT_USAGES, self.method.sample // 2)]
        word = describe(word, induced, self.index, contexts, job.space)
        if self.assess:
            word = self.assess(word, self.method, job)
        if self.senses and 0 < len(word.senses) != self.senses:
            found = counted(len(word.senses), "sense")
            shortfall = f"Its usages support {found}, not the {self.senses} asked for."
            return replace(word, notes=(*word.notes, shortfall))
        return word


@cache
def _release() -> str:
    return version("senseinduce")


def check_numbers(senses: int | None, seed: int) -> None:
    if senses is not None and not 1 <= senses <= 1000:
        raise SettingError(f"The number of senses is {senses}; it must be from 1 to 1000.")
    if not 0 <= seed < 2**32:
        raise SettingError(f"The seed is {seed}; it must be from 0 to {2**32 - 1}.")
