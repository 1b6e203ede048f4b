"""The one result that every method gives: a word and its senses."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from rich.text import Text

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.target import Target
from senseinduce.models.model import Model
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import counted, printable
from senseinduce.senses.sense import Match, Sense
lazy from senseinduce.corpus.contexts import Contexts
lazy from senseinduce.models.prediction import Predictions
lazy from senseinduce.senses.display import sense_text, unseen_text
lazy from senseinduce.vectors.space import LazySpace
lazy from senseinduce.viz.notebook import word_html


@dataclass(frozen=True)
class WordGraph:
    """Words, each in a fine cluster, and edges weighted by similarity."""

    words: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    clusters: tuple[int, ...] = ()  # -1 for none
    hubs: tuple[int, ...] = ()  # indices into `words`
    edges: tuple[tuple[int, int, float], ...] = ()


@dataclass(frozen=True)
class Usages:
    """The sampled usages, without their text."""

    shards: Array  # where each is in the index that the senses came from
    firsts: Array
    lasts: Array
    clusters: Array  # its fine cluster; -1 where the tagger abstains
    confidences: Array
    documents: Array  # an index into `Word.documents`
    points: Array  # [usage, xy] its point on the map of usages


@dataclass(frozen=True, repr=False, eq=False)
class Word:
    """A word's senses, and the tagger that tells them apart.

    Attributes:
        target: Its `name`, `lemma`, part of speech and any forms that were asked for.
        count: Its occurrences in the corpus.
        forms: The forms that it covers, and their counts.
        senses: The commonest first; none where there was too little evidence.
        notes: What the user should know of them.
        unseen: WordNet's senses that none of them matches; None until it `is_mapped`.

    The other fields serve pictures, tagging and editing.

    >>> round(sum(sense.share for sense in senses["bass"].senses), 6)
    1.0
    """

    target: Target
    count: int
    forms: dict[str, int]
    senses: tuple[Sense, ...] = ()
    notes: tuple[str, ...] = ()
    graph: WordGraph = field(default_factory=WordGraph)  # of its clue words
    structure: WordGraph | None = None  # the method's own graph or tree, where it has one
    documents: tuple[tuple[str, dict[str, str]], ...] = ()  # ids and metadata
    usages: Usages | None = None
    model: Model | None = None
    unseen: tuple[Match, ...] | None = None
    cluster_clues: tuple[tuple[str, ...], ...] = ()  # a few words for each fine cluster
    dropped: tuple[tuple[int, ...], ...] = ()  # the fine clusters of each sense that a user dropped
    retired: dict[str, str] = field(default_factory=dict)  # ids out of use, and what became of each
    labels: tuple[Example, ...] = ()  # a user's, each with a `cluster` of the sense it was given
    learner: str = ""  # the one that last taught it
    history: tuple[Word, ...] = ()  # its states before each edit, the earliest first

    @property
    def name(self) -> str:
        return self.target.name

    @property
    def lemma(self) -> str:
        return self.target.lemma

    @property
    def is_mapped(self) -> bool:
        return self.unseen is not None

    @property
    def cluster_count(self) -> int:
        """How many fine clusters it has, those of no sense included."""
        used = (cluster for group in self.groups(with_dropped=True) for cluster in group)
        return max(len(self.model.merges) if self.model else 0, *used, 0) + 1

    def in_order(self, parent: str | None = None, depth: int = 0) -> list[tuple[Sense, int]]:
        """The senses as an entry lists them, each before its subsenses, and how deep each is."""
        children = (sense for sense in self.senses if sense.parent == parent)
        return [row for s in children for row in [(s, depth), *self.in_order(s.id, depth + 1)]]

    def with_sense(self, sense: Sense) -> Word:
        """A copy in which this takes the place of the sense with its id."""
        return replace(self, senses=tuple(sense if s.id == sense.id else s for s in self.senses))

    def groups(self, *, with_dropped: bool = False) -> list[tuple[int, ...]]:
        """The fine clusters of each sense and then, if asked, of each dropped one."""
        return [sense.clusters for sense in self.senses] + list(self.dropped) * with_dropped

    def sense_of(self, clusters: ArrayLike, *, with_dropped: bool = False) -> Array:
        """For each fine cluster, its sense's position in `groups`, or -1."""
        clusters = np.asarray(clusters, np.intp)
        senses = np.full(max(self.cluster_count, clusters.max(initial=0) + 1) + 1, -1, np.int32)
        for number, group in enumerate(self.groups(with_dropped=with_dropped)):
            senses[list(group)] = number
        return np.asarray(senses[clusters])

    def predict(
        self, contexts: Contexts, space: LazySpace, *, with_dropped: bool = False
    ) -> Predictions:
        """Each context's sense, as a position in `groups`. `Inventory.tag` takes plain text."""
        if not (self.model and self.senses and len(contexts)):
            return Predictions.abstaining(contexts)
        model = self.model.without_drops() if with_dropped else self.model
        return model.predict(self.groups(with_dropped=with_dropped), contexts, space)

    def as_text(self, width: int = 100, examples: int = 3) -> Text:
        """What `show` prints, in lines of `width` and with so many examples of each sense."""
        senses = {0: "", 1: ", one sense"}.get(len(self.senses), f", {len(self.senses)} senses")
        forms = ", ".join(f"{form} {count:,}" for form, count in self.forms.items())
        return Text.assemble(
            (printable(self.name), "bold"),
            f": {counted(self.count, 'occurrence')}{senses}\n",
            (f"forms: {forms}\n", "dim"),
            *((f"{printable(note)}\n", "yellow") for note in self.notes),
            *(
                Text("\n") + sense_text(sense, self.is_mapped, width, examples, depth)
                for sense, depth in self.in_order()
            ),
            unseen_text(self.unseen, width) if self.senses and self.unseen else "",
        )

    def as_dict(self) -> dict[str, Any]:
        """The word and its senses as plain data: what `show --json` and `map --json` print."""
        unseen = {"unseen": [match._asdict() for match in self.unseen or ()]}
        return {
            "lemma": self.lemma,
            "pos": self.target.pos or None,
            "count": self.count,
            "forms": self.forms,
            "notes": list(self.notes),
            "senses": [_sense_dict(sense, self.is_mapped) for sense in self.senses],
            **(unseen if self.is_mapped else {}),
        }

    def __repr__(self) -> str:
        return self.as_text().plain

    def _repr_html_(self) -> str:
        return word_html(self)


def _sense_dict(sense: Sense, is_mapped: bool) -> dict[str, Any]:
    examples = [
        vars(example) | {"clues": list(example.clues), "chosen": at < len(sense.chosen) or None}
        for at, example in enumerate(sense.best_examples)
    ]
    written = {"definition": sense.definition, "note": sense.note, "parent": sense.parent}
    mapping = {
        "wordnet": sense.wordnet and sense.wordnet._asdict(),
        "class_name": sense.class_name,
        "label_shares": sense.label_shares,
    }
    return {
        "id": sense.id,
        "label": sense.label,
        "share": sense.share,
        **({} if sense.stability is None else {"stability": sense.stability}),
        **({"edits": list(sense.edits)} if sense.edits else {}),
        **{name: value for name, value in written.items() if value},
        "clues": list(sense.clues),
        "related": list(sense.related),
        "examples": [
            {k: v for k, v in example.items() if k != "cluster" and v is not None}
            for example in examples
        ],
        **(mapping if is_mapped else {}),
    }
