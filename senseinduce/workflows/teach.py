"""Teaching an inventory from labelled usages or from seed words."""

from senseinduce.corpus.inputs import Inputs
from senseinduce.editing.history import logged
from senseinduce.editing.teaching.labels import Labels, read_labels
from senseinduce.editing.teaching.pending import unlearned
from senseinduce.editing.teaching.sheets import ADVICE, in_present_terms
from senseinduce.editing.teaching.teacher import Plan, Seeds, Teacher
from senseinduce.editing.teaching.training import get_learner
from senseinduce.methods.inducer import check_numbers
from senseinduce.runtime.errors import SettingError, refuse
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, serial_blas
from senseinduce.runtime.reporting import counted, note, option
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.naming import choices
from senseinduce.senses.texts import Texts
from senseinduce.senses.word import Word

_ADVISED_WORDS = 3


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
    """Improve an inventory's taggers from labelled usages or seed words.

    Args:
        senses: An inventory, or its folder.
        labels: Labelled usages in a file or a data frame; rows of `suggest` or `search`; or
            (usage, sense) pairs.
        seeds: The senses of `word` by name, each with words that occur near it.
        word: The only word to teach. Alone, it learns the labels given in the workbench.
        index: An index, a corpus or a table of usages: unlabelled text that the labels spread to.
        learner: maxent, list, bayes, neighbours, tree, network or decomposable; else the word's
            last, or maxent.
        new: Whether an unknown name adds a sense.
        replace: Whether only the senses named are left, as they are after seeds without `new`.
        bootstrap: Spreads labels by Yarowsky's algorithm, as seeds do, not between near usages.
        seed: The seed of sampling and training.

    Returns:
        A copy of the inventory. Nothing is saved.

    >>> seeds = {"fish": ["fish", "lake"], "music": ["guitar", "band"]}
    >>> taught = si.teach(senses, seeds=seeds, word="bass", index=index)
    >>> sorted(sense.label for sense in taught["bass"].senses)
    ['fish', 'music']
    """
    inventory = as_inventory(senses)
    check_numbers(None, seed)
    if learner:
        get_learner(learner)
    if labels is None and not seeds and not (word and unlearned(inventory[word])):
        raise SettingError("Give a file of labelled usages, or seed words such as fish=lake,trout.")
    if (seeds or bootstrap) and index is None:
        raise SettingError(f"Bootstrapping needs unlabelled text. Add {option('index', 'INDEX')}.")
    only = only_word(inventory, word) if word or seeds else None
    by_word = {} if labels is None else read_labels(labels, inventory, only)
    if only and not (by_word.setdefault(only.name, []) or seeds or labels is None):
        raise SettingError(f"None of the labels is for {only.name!r}.")
    adding, replacing = option("new", True), option("replace", True)
    replace = replace or bool(seeds and not new)
    if replace and labels is None and len(seeds or ()) < 2:
        raise SettingError(
            f"Give seed words for two senses or more; or, to add one sense, {adding}."
        )
    lost = []
    for name, given_labels in by_word.items():
        by_word[name], its_lost = in_present_terms(
            given_labels, inventory[name], inventory, exactly=new or replace
        )
        lost += its_lost
    refuse(lost, ADVICE)
    plans = [Plan(inventory[name], new or replace, replace) for name in by_word]
    problems = [p for plan in plans for p in plan.add(by_word[plan.word.name], seeds or {})]
    advice = [choices(plan.word) for plan in plans if plan.has_unknown_names][:_ADVISED_WORDS]
    if advice and not (new or replace):
        advice += [f"To make new senses of unknown names, add {adding};"]
        advice += [f"to use only yours, {replacing}."]
    refuse(problems, " ".join(advice))

    texts = None if index is None else Texts.open(index, inventory)
    if texts:
        inventory = texts.lending_space(inventory)
    elif bare := [plan.word.name for plan in plans if not plan.word.senses]:
        raise SettingError(
            f"{bare[0]!r} has no senses yet, so teaching it needs {option('index', 'INDEX')}."
        )

    def run(plan: Plan) -> Word:
        teacher = Teacher(plan.word, inventory, texts, seed)
        return plan.taught(teacher, learner or plan.word.learner, bootstrap or bool(seeds))

    with serial_blas():
        words = list(parallel_map(run, plans, "Teaching"))
    if not texts:
        counting = f"With {option('index')} they are counted, and the labels teach more."
        note(f"Shares are estimated. {counting}")
    count = sum(len(by_word[plan.word.name]) + len(unlearned(plan.word)) for plan in plans)
    given = [counted(count, "label")] * bool(count) + ["seed words"] * bool(seeds)
    changes = zip((plan.word for plan in plans), words, strict=True)
    return logged(inventory, changes, f"teach from {' and '.join(given)}")


def only_word(inventory: Inventory, word: str | None) -> Word:
    if word is None and len(inventory) > 1:
        raise SettingError(
            f"This inventory has several words. Say which one, with {option('word')}."
        )
    return inventory[word or next(iter(inventory))]
