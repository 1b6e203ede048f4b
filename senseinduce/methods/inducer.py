"""Running one method over the words of an index: a few at once, or many in resumable batches."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import xxhash

from senseinduce.corpus.contexts import sample
from senseinduce.corpus.index import Index
from senseinduce.corpus.metadata import wanted_values
from senseinduce.corpus.occurrences import Occurrences, Where, find
from senseinduce.corpus.target import Target
from senseinduce.methods.base import Job, Method
from senseinduce.methods.shared.describe import Induced, describe
from senseinduce.runtime.arrays import Arrays, read_arrays, write_arrays
from senseinduce.runtime.errors import InputError, ModelError, SettingError
from senseinduce.runtime.files import locked, replacing
from senseinduce.runtime.parallel import process_map, serial_blas, slices, task_map
from senseinduce.runtime.reporting import counted, note
from senseinduce.senses.contents import Contents
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.storage import as_block, from_block, pack_word, unpack_word
from senseinduce.senses.word import Word
from senseinduce.vectors.space import LazySpace, Space
lazy from senseinduce.models.cascade import Student

type Found = Sequence[tuple[Word, Occurrences]]

FEWEST_CONTEXTS = 10
_COMPACT_USAGES = 1000
_BATCH_WORDS = 16  # a task, and the most that each worker loses to an interruption
_LOCK = "lock"
_BATCH_FILE = re.compile(r".*[0-9a-f]{16}\.arrays")


@dataclass(frozen=True)
class Inducer:
    index: Index
    background: Index
    method: Method
    senses: int | None
    seed: int
    fewest: int = FEWEST_CONTEXTS
    assess: Callable[[Word, Method, Job], Word] | None = None  # adds to each word, as by resampling
    is_compact: bool = False  # for room, round the scorer and keep fewer usages
    is_table: bool = False  # of usages, and not a corpus
    fallback: Method | None = None  # for where the method's language model cannot be had

    def inventory(self, found: Found, **provenance: Any) -> Inventory:
        inducer, words = self._each(Inducer.word, found)
        return inducer._of(words, **provenance)

    def outlines(self, found: Found) -> tuple[Inventory, Inventory]:
        """An inventory that is enough to tag with; and the whole, whose words are made as read."""
        inducer, pairs = self._each(Inducer._outline, found)
        brief = inducer._of([outline for outline, _ in pairs])
        whole = _Deferred({outline.name: finish for outline, finish in pairs})
        return brief, Inventory(replace(brief.contents, entry=whole.__getitem__))

    def _each[R](
        self, step: Callable[[Inducer, Word, Occurrences], R], found: Found
    ) -> tuple[Inducer, list[R]]:
        """The step's result for each word, and the inducer that took it: this, or its fallback."""
        try:
            if any(len(occurrences) >= self.fewest for _, occurrences in found):
                self.prepare()
            with serial_blas():
                return self, list(task_map(partial(self._take, step), found, "Inducing"))
        except ModelError as error:
            if not self.fallback:
                raise
            note(f"{error}\nGoing on with counts ({self.fallback.name}), which are less accurate.")
            return replace(self, method=self.fallback, fallback=None)._each(step, found)

    def _take[R](self, step: Callable[..., R], found: tuple[Word, Occurrences]) -> R:
        return step(self, *found)

    def _of(self, words: list[Word], **provenance: Any) -> Inventory:
        language = self.index.text_language
        return Inventory.of(words, language, self.provenance(**provenance), self.space_for(words))

    def prepare(self) -> None:
        self.method.prepare(self.background)
        if self._cascades:
            Space.of(self.background)

    @property
    def _cascades(self) -> bool:
        return self.method.cascades and not self.is_table  # all of a table is read anyway

    def provenance(self, **more: Any) -> dict[str, Any]:
        index, background = self.index, self.background
        return {
            "method": self.method.name,
            "model": self.method.model_name(index.language),
            "settings": asdict(self.method),
            "seed": self.seed,
            "corpus": {"tokens": index.vocabulary.tokens, "fingerprint": index.fingerprint}
            | ({"annotated": True} if index.text_language != index.language else {}),
            "background": None if background is index else background.fingerprint,
            "release": version("senseinduce"),
        } | more

    def space_for(self, words: Iterable[Word]) -> LazySpace | None:
        """The word space, if any of these words is tagged with it."""
        if any(word.model and word.model.uses_space for word in words):
            return partial(Space.of, self.background)
        return None

    def word(self, word: Word, occurrences: Occurrences) -> Word:
        return self._finished(*self._induced(word, occurrences))

    def _outline(self, word: Word, occurrences: Occurrences) -> tuple[Word, Callable[[], Word]]:
        word, job, induced = begun = self._induced(word, occurrences)
        if induced:
            word = describe(word, induced, self.index, job.contexts, job.space, with_details=False)
        return word, partial(self._finished, *begun)

    def _induced(self, word: Word, occurrences: Occurrences) -> tuple[Word, Job, Induced | None]:
        contexts, distinct = sample(self.index, occurrences, self.method.sample, self.seed)
        job = Job(
            word.target,
            contexts,
            self.index,
            self.background,
            self.senses,
            self.seed,
            self.is_table,
        )
        if distinct < self.fewest:
            repeats = f", {distinct} of them distinct" * (distinct < word.count)
            found = counted(word.count, "occurrence") + repeats
            verdict = f"too little evidence: {found}; it takes {self.fewest}."
            return replace(word, notes=(*word.notes, verdict)), job, None
        induced = self.method.induce(job)
        if self.is_compact:
            induced = replace(induced, scorer=induced.scorer.coarsened())
        return word, job, induced

    def _finished(self, word: Word, job: Job, induced: Induced | None) -> Word:
        if not induced:
            return word
        contexts = job.contexts
        if self.is_compact:
            contexts = contexts[: max(_COMPACT_USAGES, self.method.sample // 2)]
        word = describe(word, induced, self.index, contexts, job.space)
        if self.assess:
            word = self.assess(word, self.method, job)
        if self._cascades and word.model and word.usages:
            count = len(induced.groups)
            student = Student.fit(contexts, word.usages.clusters, count, word.target, job.space)
            word = replace(word, model=word.model.with_student(student))
        if self.senses and 0 < len(word.senses) != self.senses:
            found = counted(len(word.senses), "sense")
            shortfall = f"Its usages support {found}, not the {self.senses} asked for."
            return replace(word, notes=(*word.notes, shortfall))
        return word


class _Deferred(dict[str, Word]):
    """Words by name, each made when it is first asked for."""

    def __init__(self, makers: dict[str, Callable[[], Word]]) -> None:
        self._makers = makers

    def __missing__(self, name: str) -> Word:
        with serial_blas():
            return self.setdefault(name, self._makers[name]())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ({name: self[name] for name in self._makers},)  # the index may not last


def check_numbers(senses: int | None, seed: int) -> None:
    if senses is not None and not 1 <= senses <= 1000:
        raise SettingError(f"The number of senses is {senses}; it must be from 1 to 1000.")
    if not 0 <= seed < 2**32:
        raise SettingError(f"The seed is {seed}; it must be from 0 to {2**32 - 1}.")


def content_words(index: Index, limit: int | None = None) -> list[Target]:
    """The words that occur often enough to induce, commonest first, less stop words and numbers."""
    vocabulary = index.vocabulary
    ids = np.flatnonzero(vocabulary.word_counts >= FEWEST_CONTEXTS)
    lemmas = [vocabulary.words[word] for word in ids[vocabulary.is_content[ids]][:limit].tolist()]
    if not lemmas:
        raise InputError(
            f"No content word of this corpus occurs {FEWEST_CONTEXTS} times. Give more text."
        )
    return [Target(lemma, words=(lemma,)) for lemma in lemmas]


@contextmanager
def resumable(
    inducer: Inducer, targets: list[Target], where: Where | None, path: Path
) -> Iterator[Inventory]:
    """Induce many words into a locked folder beside `path`, which goes once they are saved."""
    folder = Path(f"{path.resolve()}.unfinished")
    provenance = inducer.provenance(where=wanted_values(where))
    numbers = {target.name: number for number, target in enumerate(targets)}
    read = lru_cache(1)(read_arrays)

    def entry(name: str) -> Arrays:
        batch, position = divmod(numbers[name], _BATCH_WORDS)
        return from_block(read(files[batch]), position)

    with locked(folder / _LOCK, path):
        files = _induce_missing(inducer, targets, where, provenance, folder)
        space = inducer.space_for(unpack_word(entry(name), with_details=False) for name in numbers)
        language = inducer.index.text_language
        yield Inventory(Contents.induced(targets, entry, language, provenance, space))
        read.cache_clear()
        with suppress(OSError):
            for file in folder.iterdir():
                if file.name == _LOCK or _BATCH_FILE.fullmatch(file.name):
                    file.unlink()
            folder.rmdir()


def _induce_missing(
    inducer: Inducer,
    targets: list[Target],
    where: Where | None,
    provenance: dict[str, Any],
    folder: Path,
) -> list[Path]:
    """A file for each batch of words, named after all that its contents depend on."""
    recipe = [provenance, inducer.senses, bool(inducer.assess)]
    batches = {
        folder / f"{xxhash.xxh3_64_hexdigest(orjson.dumps([recipe, batch]))}.arrays": batch
        for batch in map(targets.__getitem__, slices(len(targets), _BATCH_WORDS))
    }
    missing = {file: batch for file, batch in batches.items() if not _is_whole(file)}
    if done := len(targets) - sum(map(len, missing.values())):
        note(f"Resuming: {done:,} of {len(targets):,} words were done before.")
    if missing:
        inducer.prepare()
    with serial_blas():
        induce_batch = partial(_induce_batch, inducer, where)
        blocks = process_map(induce_batch, missing.values(), f"Inducing {len(targets):,} words")
        for file, block in zip(missing, blocks, strict=True):
            with replacing(file) as draft:
                write_arrays(draft, block)
    return list(batches)


def _induce_batch(inducer: Inducer, where: Where | None, targets: Sequence[Target]) -> Arrays:
    packed = []
    for target in targets:
        occurrences, forms = find(inducer.index, target, where)
        packed.append(pack_word(inducer.word(Word(target, len(occurrences), forms), occurrences)))
    return as_block(packed)


def _is_whole(file: Path) -> bool:
    with suppress(OSError, ValueError):
        return bool(read_arrays(file))
    return False
