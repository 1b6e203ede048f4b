"""Teaching an inventory from labelled usages or from seed words."""

from typing import cast

import numpy as np

from senseinduce.corpus.inputs import Inputs
from senseinduce.editing.history import logged
from senseinduce.editing.teaching.labels import Labels, read_labels, refuse
from senseinduce.editing.teaching.learners import get_learner
from senseinduce.editing.teaching.teacher import Plan, Seeds, Teacher
from senseinduce.methods.inducer import check_numbers
from senseinduce.models.encoders.collocations import CollocationEncoder
from senseinduce.models.scorers.classifiers import DecisionList
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, serial_blas
from senseinduce.runtime.reporting import note
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.naming import choices
from senseinduce.senses.texts import Texts
from senseinduce.senses.word import Word

_ADVISED_WORDS = 3
_ADVICE = "To make new senses of unknown names, add --new; to use only yours, --replace."


def teach(
    senses: Inventory | PathLike,
    labels: Labels | None = None,
    *,
    seeds: Seeds | None = None,
    word: str | None = None,
    index: Inputs | None = None,
    learner: str | None = None,
    new: bool = False,
    replace: bool = False,
    bootstrap: bool = False,
    seed: int = 0,
) -> Inventory:
    """A copy of the inventory with better taggers. Nothing is saved.

    `labels` is a file of labelled usages, or (usage, sense) pairs. `seeds` names the senses of
    `word`, each with words that occur near it. `index` lends unlabelled text, to which the labels
    spread: between near usages or, with `bootstrap` or seeds, by Yarowsky's algorithm.
    With `new`, an unknown name adds a sense. With `replace`, only the senses named are left,
    as they are after seeds without `new`.
    """
    inventory = as_inventory(senses)
    check_numbers(None, seed)
    if learner:
        get_learner(learner)
    if labels is None and not seeds:
        raise SettingError("Give a file of labelled usages, or seed words such as fish=lake,trout.")
    if (seeds or bootstrap) and index is None:
        raise SettingError("Bootstrapping needs unlabelled text. Add --index INDEX.")
    only = only_word(inventory, word) if word or seeds else None
    by_word = {} if labels is None else read_labels(labels, inventory, only)
    if only and not (by_word.setdefault(only.name, []) or seeds):
        raise SettingError(f"None of the labels is for {only.name!r}.")
    replace = replace or bool(seeds and not new)
    if replace and labels is None and len(seeds or ()) < 2:
        raise SettingError("Give seed words for two senses or more; or, to add one sense, --new.")
    plans = [Plan(inventory[name], new or replace, replace) for name in by_word]
    problems = [p for plan in plans for p in plan.add(by_word[plan.word.name], seeds or {})]
    advice = [choices(plan.word) for plan in plans if plan.has_unknown_names][:_ADVISED_WORDS]
    refuse(problems, " ".join([*advice, _ADVICE * bool(advice and not new and not replace)]))

    texts = None if index is None else Texts.open(index, inventory)
    if texts:
        inventory = texts.lending_space(inventory)
    elif bare := [plan.word.name for plan in plans if not plan.word.senses]:
        raise SettingError(f"{bare[0]!r} has no senses yet, so teaching it needs --index INDEX.")

    def run(plan: Plan) -> Word:
        teacher = Teacher(plan.word, inventory, texts, seed)
        return plan.taught(teacher, learner or plan.word.learner, bootstrap or bool(seeds))

    with serial_blas():
        words = list(parallel_map(run, plans, "Teaching"))
    if not texts:
        note("Shares are estimated. With --index they are counted, and the labels teach more.")
    count = sum(map(len, by_word.values()))
    given = [f"{count:,} labels"] * bool(count) + ["seed words"] * bool(seeds)
    changes = zip((plan.word for plan in plans), words, strict=True)
    return logged(inventory, changes, f"teach from {' and '.join(given)}")


def only_word(inventory: Inventory, word: str | None) -> Word:
    if word is None and len(inventory) > 1:
        raise SettingError("This inventory has several words. Say which one, with --word.")
    return inventory[word or next(iter(inventory))]


def rules(word: Word) -> list[dict[str, str | float | None]]:
    """The decision list that tags a word, from its most reliable rule down."""
    scorer = word.model.without_drops().scorer if word.model else None
    if not (word.model and isinstance(scorer, DecisionList)):
        raise SettingError(f"{word.name!r} has no rules. Teach it with --learner list first.")
    names = cast(CollocationEncoder, word.model.encoder).names()
    senses = [[*word.senses, None][n] for n in word.sense_of(scorer.shares.argmax(axis=1))]
    ranked = np.argsort(-scorer.strengths, kind="stable")[: np.count_nonzero(scorer.strengths)]
    rows: list[dict[str, str | float | None]] = []
    for rule in ranked.tolist():
        sense = senses[rule]
        rows.append(
            {
                "strength": round(float(scorer.strengths[rule]), 2),
                "word": names[rule][0],
                "place": names[rule][1],
                "sense": sense.id if sense else None,
                "label": sense.label if sense else None,
            }
        )
    return rows
