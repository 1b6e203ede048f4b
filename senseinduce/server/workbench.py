"""What every tab shares: the corpus, and the inventory on disk, which alone holds their work."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.inputs import Reading
from senseinduce.corpus.language import Language
from senseinduce.runtime.errors import LossError, UnknownWordError
from senseinduce.runtime.files import PathLike, Scratch
from senseinduce.runtime.reporting import progress
from senseinduce.runtime.store import INVENTORY, MANIFEST, drafting, was_finished
from senseinduce.senses.inventory import Inventory
from senseinduce.server.concordance import Concordance
from senseinduce.workflows.induce import open_inducer

_OPEN_WORDS = 8
_RESULTS = 32
_ATTEMPTS = 20


class Options(Reading, total=False):
    """Those of `induce` that suit every word."""

    method: str | None
    seed: int
    background: Index | Corpus | None
    lang: str | Language | None
    settings: Mapping[str, Any] | None
    preset: str


class Workbench:
    """Threads share it. `inducing` are the keywords of `induce`."""

    def __init__(self, index: Index, path: Path, title: str, inducing: dict[str, Any]) -> None:
        self.index, self.path, self.title, self.inducing = index, path, title, inducing
        self.concordance = lru_cache(_OPEN_WORDS)(partial(Concordance, index))
        self.scratch = Scratch()
        self.downloads: dict[str, Path] = {}  # by ticket
        self._slots: Callable[..., list[Any]] = lru_cache(_RESULTS)(lambda *key: [])
        self._opened = b"", Inventory.of([], index.text_language, {})
        self._opening = Lock()

    @classmethod
    def open(cls, source: Index | Corpus, senses: PathLike | None, options: Options) -> Workbench:
        named = source.store and source.store.path if isinstance(source, Index) else source
        place = Path(os.path.abspath(named)) if isinstance(named, str | os.PathLike) else None  # noqa: PTH100
        if isinstance(source, Index) and source.is_temporary:
            place = None
        beside = f"{str(place).removesuffix('.index')}.senses" if place else "senses"
        path = Path(senses or beside).absolute()
        with drafting(path, INVENTORY):  # refuses a place that no step could be saved in
            pass
        inducer = open_inducer(source, **options)
        inducing = {
            k: v for k, v in options.items() if k in ("method", "seed", "settings", "preset")
        }
        if inducer.background is not inducer.index:
            inducing["background"] = inducer.background
        bench = cls(inducer.index, path, place.name if place else "Your text", inducing)
        if was_finished(path):
            bench.inventory().language.check_matches(bench.index.language, "The corpus", str(path))
        return bench

    def inventory(self) -> Inventory:
        """As it is on disk now, whoever wrote it."""
        with self._opening:
            if not was_finished(self.path):
                return Inventory.of([], self.index.text_language, {})
            if (manifest := (self.path / MANIFEST).read_bytes()) != self._opened[0]:
                self._opened = manifest, Inventory.open(self.path)
            return self._opened[1]

    def holding(self, name: str) -> Inventory:
        """The `inventory`, which must have this word."""
        if name not in (inventory := self.inventory()).targets:
            raise UnknownWordError(f"{name!r} is not among the saved words. Look it up first.")
        return inventory

    def change(self, name: str, edit: Callable[[Inventory], Inventory]) -> None:
        """Edit an inventory of that word alone, and save it.

        If a tab or a command changes the word meanwhile, the edit is made again on top of theirs.
        """

        def attempt() -> None:
            word = (inventory := self.holding(name))[name]
            self.save(edit(inventory.only([name]).with_words([word])))  # which is read already

        for _ in range(_ATTEMPTS - 1):
            with suppress(LossError):
                return attempt()
        return attempt()

    def save(self, senses: Inventory) -> None:
        with progress("Saving"):  # the last moment to cancel
            senses.save(self.path)

    def remembered[T](self, key: tuple[object, ...], work: Callable[[], T]) -> T:
        """The result of slow work, so that its download or a second look is quick."""
        if not (slot := self._slots(*key)):
            slot.append(work())
        result: T = slot[0]
        return result
