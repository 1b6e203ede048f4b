"""What an inventory holds, with its words still packed where they came from a store."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.runtime.arrays import Arrays
from senseinduce.runtime.errors import StoreError
from senseinduce.senses.word import Word
lazy from senseinduce.vectors.space import LazySpace, Space

Entries = Callable[[str], Word | Arrays]  # a name to its word, which may still be packed


@dataclass(frozen=True, eq=False)
class Origin:
    """What the words of one induction share: how they were found, and their taggers' word space."""

    provenance: dict[str, Any]
    lazy_space: Callable[[], Any] | None = None  # to name its type would load the compiler

    def __str__(self) -> str:
        method, model = self.provenance.get("method"), self.provenance.get("model")
        return f"{method} with the language model {model}" if model else str(method)

    @property
    def has_space(self) -> bool:
        return self.lazy_space is not None

    def space(self) -> Space:
        if self.lazy_space is None:
            raise StoreError("These senses have no word space: their method needs none.")
        space: Space = self.lazy_space()
        return space


@dataclass(frozen=True)
class Contents:
    targets: dict[str, Target]
    entry: Entries
    language: Language
    origins: Mapping[str, Origin]
    # `edits`, which can be undone; `kept_edits`, the words with older ones; and whether `edited`.
    log: dict[str, Any] = field(default_factory=dict)
    library: str = "polars"  # of the frame that it was induced from; this is not stored

    @classmethod
    def induced(
        cls,
        targets: Iterable[Target],
        entry: Entries,
        language: Language,
        provenance: dict[str, Any],
        space: LazySpace | None,
    ) -> Contents:
        by_name = {target.name: target for target in targets}
        return cls(by_name, entry, language, dict.fromkeys(by_name, Origin(provenance, space)))

    @property
    def edited(self) -> set[str]:
        logged = {name for entry in self.log.get("edits", ()) for name in entry["words"]}
        return logged.union(self.log.get("kept_edits", ()))

    def with_entries(self, changed: Mapping[str, Word | Arrays]) -> Contents:
        return replace(self, entry=partial(_changed_or_else, changed, self.entry))

    def only(self, names: Iterable[str]) -> Contents:
        targets = {name: self.targets[name] for name in names}
        origins = {name: self.origins[name] for name in targets}
        kept = [name for name in self.log.get("kept_edits", ()) if name in targets]
        log = as_log(edits_of(self.log.get("edits", ()), targets), kept)
        return replace(self, targets=targets, origins=origins, log=log)


def as_log(edits: list[dict[str, Any]], kept_edits: Iterable[str]) -> dict[str, Any]:
    kept = sorted(kept_edits)
    log = {"edited": bool(edits or kept), "edits": edits, "kept_edits": kept}
    return {name: value for name, value in log.items() if value}


def edits_of(edits: Iterable[dict[str, Any]], names: Container[str]) -> list[dict[str, Any]]:
    """The edits as far as they changed these words."""
    cut = (entry | {"words": [n for n in entry["words"] if n in names]} for entry in edits)
    return [entry for entry in cut if entry["words"]]


def _changed_or_else(
    changed: Mapping[str, Word | Arrays], entry: Entries, name: str
) -> Word | Arrays:
    return changed.get(name) or entry(name)
