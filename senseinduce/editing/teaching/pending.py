"""Labels that are kept at once, and learned when the word is next taught, which takes longer."""

from collections.abc import Sequence
from dataclasses import replace

from senseinduce.corpus.concordance import Example
from senseinduce.editing.history import edit_log, logged, origin
from senseinduce.editing.teaching.labels import identity
from senseinduce.runtime.reporting import counted
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.sense import Sense
from senseinduce.senses.texts import contexts_of_lines
from senseinduce.senses.word import Word

_ROUND = "label lines in a round"


def label(
    inventory: Inventory, word: Word, lines: Sequence[Example], sense: Sense, *, in_round: bool
) -> Inventory:
    """One more edit. The answers of a round, one after another, are a single step for `undo`."""
    assert word.model
    # Each goes to the sense's nearest fine cluster, and so to the right part of a later split.
    contexts, space = contexts_of_lines(lines, word, inventory), inventory.origin(word).space
    clusters = word.model.without_drops().predict([sense.clusters], contexts, space).clusters
    labels = {identity(line): line for line in word.labels}
    for line, cluster in zip(lines, clusters.tolist(), strict=True):
        labels[identity(line)] = replace(line, cluster=max(cluster, min(sense.clusters)))
    labelled = replace(word, labels=tuple(labels.values()))
    if in_round and edit_log(inventory)[-1:] == [{"edit": _ROUND, "words": [word.name]}]:
        return inventory.with_words([labelled])
    edit = _ROUND if in_round else f"move {counted(len(lines), 'line')} to {sense.id}"
    return logged(inventory, [(word, labelled)], edit)


def unlearned(word: Word) -> list[Example]:
    """The labels that are newer than the word's tagger."""
    learned = {(identity(line), line.cluster) for line in origin(word).labels}
    return [line for line in word.labels if (identity(line), line.cluster) not in learned]
