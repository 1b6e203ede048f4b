"""A sense, its match in WordNet, and the tag that gives it to an occurrence."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from senseinduce.corpus.concordance import Example


class Match(NamedTuple):
    """A WordNet sense, and how well it fits."""

    key: str
    gloss: str
    score: float = 0.0


@dataclass(frozen=True)
class Sense:
    id: str
    label: str
    share: float
    clues: tuple[str, ...]  # words that occur around this sense, the most telling first
    clue_weights: tuple[float, ...]
    related: tuple[str, ...]  # words that mean something like it
    examples: tuple[Example, ...]
    clusters: tuple[int, ...]  # the fine clusters that it is made of
    wordnet: Match | None = None  # in a mapped word, None is a candidate new sense
    class_name: str | None = None
    label_shares: dict[str, float] = field(default_factory=dict, hash=False)  # P(label | sense)
    stability: float | None = None  # from 0 to 1, where it was asked for
    edits: tuple[str, ...] = ()  # what a user did to it: named, merged, split or taught


@dataclass(slots=True)
class Tag:
    """One occurrence's sense; `None` where the tagger abstains, and then `reason` says why."""

    id: str | int
    lemma: str
    start: int | None
    end: int | None
    sense: str | None = None
    confidence: float = 0.0
    scores: dict[str, float] = field(default_factory=dict)
    clues: list[str] = field(default_factory=list)
    label: str | None = None
    pos: str | None = None
    document: str | None = None  # for running text
    reason: str | None = None
    row: dict[str, Any] | None = field(default=None, repr=False)  # a usage's own columns
    wordnet: str | None = None  # the sense's key, where it has one
    is_mapped: bool = field(default=False, repr=False)  # then even no key is worth saying

    def as_dict(self) -> dict[str, Any]:
        """One JSON line of `tag`."""
        always = ("id", "lemma", "start", "end", "sense", "confidence", "scores", "clues", "label")
        mapped = ("wordnet",) if self.is_mapped else ()
        optional = {name: getattr(self, name) for name in ("pos", "document", "reason")}
        return {name: getattr(self, name) for name in always + mapped} | {
            name: value for name, value in optional.items() if value
        }
