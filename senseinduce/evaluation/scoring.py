"""Scoring predictions against a gold standard on every metric, supervised recall included."""

import random
from pathlib import Path

from senseinduce.evaluation import fuzzy, hard
from senseinduce.evaluation.scores import Scores
from senseinduce.io.labelling import (
    Answer,
    Labelling,
    heaviest,
    is_key_file,
    labelled,
    read_gold,
    read_key,
    read_predictions,
    regroup,
)
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note
from senseinduce.wordnet.mapping import likeliest_sense, sense_matrix

ABSTAINED: Answer = {"": 1.0}  # the cluster of a word's abstentions; no sense has an empty name
Split = tuple[Labelling, Labelling]  # gold labels to map with, and gold labels to test on


def score(
    gold: PathLike | Labelling,
    predictions: PathLike | Labelling,
    *,
    splits: PathLike | list[Split] | None = None,
    column: str | None = None,
    gold_column: str | None = None,
    encoding: str | None = None,
    keep_extra: bool | None = None,
    seed: int = 0,
) -> Scores:
    """Score predictions against gold labels. Each is a file or a labelling.

    A gold usage that the predictions lack is an abstention, and in the clustering scores a word's
    abstentions form one cluster.

    `splits` are those of supervised recall, or their folder; by default, five folds dealt by
    `seed`. `column` and `gold_column` name the fields that hold the senses. `keep_extra`
    lets predictions that have no gold label count in the fuzzy scores, as SemEval-2013's scorer
    does; by default it holds for key files only, so that published figures come out as published.

    >>> gold = {"bass": {"1": {"fish": 1}, "2": {"fish": 1}, "3": {"music": 1}}}
    >>> score(gold, {"bass": {"1": {"a": 1}, "2": {"a": 1}, "3": {"b": 1}}})["ari"]
    1.0
    """
    if keep_extra is None:
        keep_extra = not isinstance(predictions, dict) and is_key_file(predictions)
    truth = (
        labelled(gold)
        if isinstance(gold, dict)
        else read_gold(gold, gold_column, encoding=encoding)
    )
    if not truth:
        name = "The gold standard" if isinstance(gold, dict) else gold
        raise InputError(f"{name} has no labelled usage. The gold labels come first.")
    if not isinstance(predictions, dict):
        predictions = read_predictions(predictions, column, encoding=encoding)
    answers = regroup(predictions, truth)
    missing, extra = _count_absent(truth, answers), _count_absent(answers, truth)
    _report(missing, extra, truth, answers)

    words = {item: _score_word(truth[item], answers.get(item, {}), keep_extra) for item in truth}
    if splits is None:
        splits = random_splits(truth, seed=seed)
    for split in splits if isinstance(splits, list) else read_splits(splits):
        for item, (right, tested) in mapped_hits(answers, split).items():
            if item in words:
                words[item]["mapped"] += right
                words[item]["tested"] += tested
    return Scores(words, missing, extra)


def _score_word(
    gold: dict[str, Answer], answers: dict[str, Answer], keep_extra: bool
) -> dict[str, float]:
    chosen = [heaviest(answers.get(instance, {})) for instance in gold]
    table = hard.contingency([heaviest(answer) for answer in gold.values()], chosen)
    precision, recall = hard.bcubed_precision(table), hard.bcubed_precision(table.T)
    right = sum(sense in answer for sense, answer in zip(chosen, gold.values(), strict=True))

    instances = gold | answers if keep_extra else gold
    graded_gold = [gold.get(instance, {}) for instance in instances]
    graded = [answers.get(instance) or ABSTAINED for instance in instances]
    fuzzy_precision, fuzzy_recall = fuzzy.fuzzy_bcubed(graded_gold, graded)
    return {
        "usages": len(gold),
        "ari": hard.adjusted_rand(table),
        "v_measure": hard.v_measure(table),
        "paired_f": hard.paired_f(table),
        "bcubed_precision": precision,
        "bcubed_recall": recall,
        "bcubed_f": hard.harmonic_mean(precision, recall),
        "purity": hard.purity(table),
        "fuzzy_nmi": fuzzy.fuzzy_nmi(graded_gold, graded),
        "fuzzy_precision": fuzzy_precision,
        "fuzzy_recall": fuzzy_recall,
        "coverage": 1 - chosen.count(None) / len(gold),
        "recall": right / len(gold),
        "senses": len(set(chosen) - {None}),
        "gold_senses": len(table),
        "mapped": 0,
        "tested": 0,
    }


def _count_absent(these: Labelling, those: Labelling) -> int:
    return sum(len(answers.keys() - those.get(item, {}).keys()) for item, answers in these.items())


def _report(missing: int, extra: int, gold: Labelling, predictions: Labelling) -> None:
    usages = sum(map(len, gold.values()))
    if missing == usages and extra:
        raise InputError(
            f"No prediction is for a gold usage: the gold labels begin with {_first_id(gold)}, "
            f"the predictions with {_first_id(predictions)}. Give both sides the same ids, "
            "and a lemma too where ids repeat from word to word."
        )
    if missing:
        note(f"{missing:,} of {usages:,} gold usages have no prediction, and count as abstentions.")
    if extra:
        note(f"{extra:,} predictions are for usages that have no gold label.")


def _first_id(labelling: Labelling) -> str:
    return next(f"{key!r} of {item!r}" for item, answers in labelling.items() for key in answers)


def mapped_hits(predictions: Labelling, split: Split) -> dict[str, tuple[int, int]]:
    """For each item, the test usages that get their gold sense, and the test usages in all.

    P(sense | cluster) is estimated on the split's first part, and a test usage takes the sense
    that its cluster weights make likeliest. An abstention is wrong, and so is a cluster that the
    first part never shows.
    """
    mapping, test = split
    hits = {}
    for item, held_out in test.items():
        answers = predictions.get(item, {})
        labelled = mapping.get(item, {}).items()
        matrix = sense_matrix((answers.get(instance, {}), gold) for instance, gold in labelled)
        right = sum(
            likeliest_sense(matrix, answers.get(instance, {})) in gold
            for instance, gold in held_out.items()
        )
        hits[item] = right, len(held_out)
    return hits


def random_splits(gold: Labelling, *, folds: int = 5, seed: int = 0) -> list[Split]:
    """Deal each word's usages into folds, and test on each in turn: five give 80/20 splits."""
    splits: list[Split] = [({}, {}) for _ in range(folds)]
    for item, answers in gold.items():
        instances = sorted(answers)
        random.Random(f"{seed} {instances[:1]}").shuffle(instances)  # the same under any item name
        for fold, (mapping, test) in enumerate(splits):
            test[item] = {instance: answers[instance] for instance in instances[fold::folds]}
            mapping[item] = {key: answers[key] for key in instances if key not in test[item]}
    return splits


def read_splits(folder: PathLike) -> list[Split]:
    """Read SemEval-2010's splits: `mapping.1.key` with `test.1.key`, and so on."""
    mappings = sorted(Path(folder).glob("mapping.*key"))
    if not mappings:
        raise InputError(
            f"{folder} holds no mapping splits. "
            "Name a folder with pairs of files such as mapping.1.key and test.1.key."
        )
    return [
        (read_key(path), read_key(path.with_name(path.name.replace("mapping", "test", 1))))
        for path in mappings
    ]
