"""A sense, its match in WordNet, and the tag that gives it to an occurrence."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from senseinduce.corpus.concordance import Example


class Match(NamedTuple):
    """A WordNet sense, and how well it fits.

    Attributes:
        key, gloss: Its name and its definition in WordNet.
        score: Its fit; or, where labels made the match, its share of them.

    >>> si.map_senses(senses, "bass", wordnet=wordnet)["bass"].senses[0].wordnet.key[:5]
    'bass%'
    """

    key: str
    gloss: str
    score: float = 0.0


@dataclass(frozen=True)
class Sense:
    """One sense of a word.

    Attributes:
        id: Such as `bass#2`. A word never gives one out twice.
        label: Its first clues, or the name that a user gave it.
        share: Its part of the word's sampled usages.
        clues, clue_weights: Words that occur around it, the most telling first, at a weight of 1.
        related: Words that mean something like it.
        examples: Sentences of the corpus, the best first.
        clusters: The fine clusters that it is made of.
        wordnet, class_name: Its match and its class. In a mapped word, no match may be a new sense.
        label_shares: P(label | sense), where it was mapped by labels.
        stability: From 0 to 1, where it was asked for.
        edits: What a user did to it: named, merged, split, taught, defined, noted, chosen, nested.
        definition, note, chosen: What a user wrote of it, and the examples that they picked.
        parent: The id of the sense that it is a subsense of. Its share and tags stay its own.

    >>> senses["bass"].senses[0].id
    'bass#1'
    """

    id: str
    label: str
    share: float
    clues: tuple[str, ...]
    clue_weights: tuple[float, ...]
    related: tuple[str, ...]
    examples: tuple[Example, ...]
    clusters: tuple[int, ...]
    wordnet: Match | None = None
    class_name: str | None = None
    label_shares: dict[str, float] = field(default_factory=dict, hash=False)
    stability: float | None = None
    edits: tuple[str, ...] = ()
    definition: str = ""
    note: str = ""
    chosen: tuple[Example, ...] = ()
    parent: str | None = None

    @property
    def best_examples(self) -> tuple[Example, ...]:
        """The chosen examples, and then the others."""
        texts = {line.text for line in self.chosen}
        return (*self.chosen, *(line for line in self.examples if line.text not in texts))

    def written_like(self, other: Sense) -> Sense:
        """A copy with the other's definition, note, chosen examples and parent."""
        return replace(
            self,
            definition=other.definition,
            note=other.note,
            chosen=other.chosen,
            parent=other.parent,
        )

    def mapped_like(self, other: Sense) -> Sense:
        """A copy with all that `map` gave the other."""
        return replace(
            self,
            wordnet=other.wordnet,
            class_name=other.class_name,
            label_shares=other.label_shares,
        )


@dataclass(slots=True)
class Tag:
    """One occurrence's sense.

    Attributes:
        id, document: A usage's id; or in running text `document:start`, and the document's id.
        lemma, pos, start, end: The word, and its characters in the text.
        sense, label: The sense's id and label. None where the tagger abstains; `reason` says why.
        confidence, scores: From 0 to 1: for that sense, and by id for each that has any weight.
        clues: The words that decided it.
        row, choices: A usage's own columns; and its word's ids and labels, for `teach` to read.
        wordnet: The sense's key, if it has one. `as_dict` gives it where the word `is_mapped`.
        metadata: In running text, its document's fields as they are stored.
        fields: Those that `tag` was asked to carry, typed, under names such as `document_year`.

    >>> senses.tag("He played bass in a jazz trio.")[0].as_dict()["id"]
    '1:10'
    """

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
    document: str | None = None
    reason: str | None = None
    row: dict[str, Any] | None = field(default=None, repr=False)
    wordnet: str | None = None
    is_mapped: bool = field(default=False, repr=False)
    choices: str | None = field(default=None, repr=False, compare=False)
    metadata: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    fields: dict[str, Any] = field(default_factory=dict, repr=False)

    def as_dict(self) -> dict[str, Any]:
        """One JSON line of `tag`."""
        always = ("id", "lemma", "start", "end", "sense", "confidence", "scores", "clues", "label")
        mapped = ("wordnet",) if self.is_mapped else ()
        optional = {name: getattr(self, name) for name in ("pos", "document", "reason")}
        line = {name: getattr(self, name) for name in always + mapped}
        return line | {name: value for name, value in optional.items() if value} | self.fields
