"""Scoring predictions on every metric, averaged over words as the official scorers do it."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from senseinduce.evaluation import metrics
from senseinduce.evaluation.metrics import Table, harmonic_mean
from senseinduce.io.frames import Frame, Tabular, matched
from senseinduce.io.given import path_or_table
from senseinduce.io.labelling import (
    Answer,
    Labelling,
    heaviest,
    is_key_file,
    labelled,
    parse_key,
    read_gold,
    read_key,
    read_predictions,
    regroup,
)
from senseinduce.io.memory import Table as Rows
from senseinduce.io.memory import wrong_type
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note
from senseinduce.wordnet.mapping import likeliest_sense, sense_matrix

ABSTAINED: Answer = {"": 1.0}  # the cluster of a word's abstentions; no sense has an empty name
Split = tuple[Labelling, Labelling]  # gold labels to map with, and gold labels to test on


def score(
    gold: PathLike | Tabular | Labelling,
    predictions: PathLike | Tabular | Labelling,
    *,
    splits: PathLike | list[Split] | None = None,
    column: str | None = None,
    gold_column: str | None = None,
    encoding: str | None = None,
    keep_extra: bool | None = None,
    seed: int = 0,
) -> Scores:
    """Score predictions against gold labels.

    A gold usage that the predictions lack is an abstention, and in the clustering scores a word's
    abstentions form one cluster.

    Args:
        gold: A table in a file or a data frame, a Series of senses, a key file or a labelling.
        predictions: Likewise.
        splits: Those of supervised recall, or their folder; by default, five folds.
        column: The field that holds the predicted senses.
        gold_column: The field that holds the gold senses.
        encoding: The files' encoding.
        keep_extra: Whether predictions with no gold label count in the fuzzy scores, as in
            SemEval-2013's scorer. By default only for key files, to match published figures.
        seed: Deals the folds.

    Returns:
        Every metric.

    >>> gold = {"bass": {"1": {"fish": 1}, "2": {"fish": 1}, "3": {"music": 1}}}
    >>> score(gold, {"bass": {"1": {"a": 1}, "2": {"a": 1}, "3": {"b": 1}}})["ari"]
    1.0
    """
    key, given = _opened(gold, "`gold`", gold_column), _opened(predictions, "`predictions`", column)
    if isinstance(key, Frame) and isinstance(given, Frame):
        key, given = matched(key, given)
    if keep_extra is None:
        keep_extra = isinstance(given, Path) and is_key_file(given)
    truth = (
        labelled(key) if isinstance(key, dict) else read_gold(key, gold_column, encoding=encoding)
    )
    if not truth:
        name = "The gold standard" if isinstance(key, dict) else key
        raise InputError(f"{name} has no labelled usage. The gold labels come first.")
    if not isinstance(given, dict):
        given = read_predictions(given, column, encoding=encoding)
    answers = regroup(given, truth)
    missing, extra = _count_absent(truth, answers), _count_absent(answers, truth)
    _report(missing, extra, truth, answers)

    words: dict[str, dict[str, Any]] = {
        item: _score_word(truth[item], answers.get(item, {}), keep_extra) for item in truth
    }
    for name in _undefined(truth, answers):
        for figures in words.values():
            figures[name] = None
    if splits is None:
        splits = random_splits(truth, seed=seed)
    for split in splits if isinstance(splits, list) else read_splits(splits):
        for item, (right, tested) in mapped_hits(answers, split).items():
            if (
                item in words
                and words[item]["mapped"] is not None
                and truth[item].keys() & split[1][item]
            ):
                words[item]["mapped"] += right
                words[item]["tested"] += tested
    return Scores(words, missing, extra)


def _opened(given: object, what: str, column: str | None) -> Labelling | Path | Rows:
    if not isinstance(given, dict):
        return path_or_table(given, what, column or "sense")
    for answers in given.values():
        if not isinstance(answers, dict):
            raise wrong_type(f"A value of {what}", answers, "a dict of each usage's senses")
    return given


@dataclass(frozen=True)
class Scores(Mapping[str, float | None]):
    """A mapping from metric to value, as in `scores["ari"]`; None where it does not apply.

    Attributes:
        words: Each word's figures.
        missing: How many gold usages the predictions do not mention.
        extra: How many predictions are for usages that have no gold label.

    >>> si.score({"bass": {"1": {"fish": 1}}}, {"bass": {"1": {"a": 1}}})["coverage"]
    1.0
    """

    words: dict[str, dict[str, float | None]]
    missing: int = 0
    extra: int = 0

    def as_dict(self) -> dict[str, float | None]:
        """Every metric, then the counts: what `score --json` prints."""
        counts = {"words": len(self.words), "usages": int(self._columns["usages"].sum())}
        return {**self, **counts, "missing": self.missing, "extra": self.extra}

    def interval(
        self, metric: str, *, level: float = 0.95, resamples: int = 1000, seed: int = 0
    ) -> tuple[float, float] | None:
        """A percentile bootstrap over words: how far the figure depends on the choice of words.

        Args:
            metric: Its name.
            level: The share of the resamples that the interval covers.
            resamples: How many to draw.
            seed: The seed of the draws.

        Returns:
            The low and the high end; None where the metric does not apply.

        >>> gold = {"bass": {"1": {"fish": 1}, "2": {"music": 1}}}
        >>> si.score(gold, gold).interval("ari")
        (1.0, 1.0)
        """
        check_metric(metric)
        if not (0 < level < 1 and resamples > 0):
            raise SettingError("An interval needs a level between 0 and 1, and some resamples.")
        if self[metric] is None:
            return None
        size = len(self.words)
        figures = [
            _averages({name: column[drawn] for name, column in self._columns.items()})[metric]
            for drawn in np.random.default_rng(seed).integers(size, size=(resamples, size))
        ]
        low, high = np.nanquantile(figures, [(1 - level) / 2, (1 + level) / 2])
        return float(low), float(high)

    @cached_property
    def _columns(self) -> dict[str, Table]:
        words = list(self.words.values())
        return {name: np.array([word[name] for word in words], float) for name in words[0]}

    @cached_property
    def _figures(self) -> dict[str, float | None]:
        figures = _averages(self._columns).items()
        return {name: None if math.isnan(value) else value for name, value in figures}

    def __getitem__(self, metric: str) -> float | None:
        return self._figures[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        figures = (f"{name}={value and round(value, 3)}" for name, value in self.as_dict().items())
        return f"Scores({', '.join(figures)})"


@dataclass(frozen=True)
class Result:
    """One method's or baseline's row in a benchmark.

    Attributes:
        name: The method's or baseline's.
        scores: Every metric.
        interval: Of the chosen metric: 95%, by bootstrap over words.
        seconds: To induce and tag; None for a baseline.
        preparation: Seconds to build or load what all words share.

    >>> gold = {"bass": {"1": {"fish": 1}}}
    >>> Result("perfect", si.score(gold, gold), (1.0, 1.0)).as_dict()["name"]
    'perfect'
    """

    name: str
    scores: Scores
    interval: tuple[float, float] | None
    seconds: float | None = None
    preparation: float | None = None

    def as_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "scores"}
        return fields | self.scores.as_dict()


def _score_word(
    gold: dict[str, Answer], answers: dict[str, Answer], keep_extra: bool
) -> dict[str, float]:
    chosen = [heaviest(answers.get(instance, {})) for instance in gold]
    table = metrics.contingency([heaviest(answer) for answer in gold.values()], chosen)
    precision, recall = metrics.bcubed_precision(table), metrics.bcubed_precision(table.T)
    right = sum(sense in answer for sense, answer in zip(chosen, gold.values(), strict=True))

    instances = gold | answers if keep_extra else gold
    graded_gold = [gold.get(instance, {}) for instance in instances]
    graded = [answers.get(instance) or ABSTAINED for instance in instances]
    fuzzy_precision, fuzzy_recall = metrics.fuzzy_bcubed(graded_gold, graded)
    return {
        "usages": len(gold),
        "ari": metrics.adjusted_rand(table),
        "v_measure": metrics.v_measure(table),
        "paired_f": metrics.paired_f(table),
        "bcubed_precision": precision,
        "bcubed_recall": recall,
        "bcubed_f": metrics.harmonic_mean(precision, recall),
        "purity": metrics.purity(table),
        "fuzzy_nmi": metrics.fuzzy_nmi(graded_gold, graded),
        "fuzzy_precision": fuzzy_precision,
        "fuzzy_recall": fuzzy_recall,
        "coverage": 1 - chosen.count(None) / len(gold),
        "recall": right / len(gold),
        "senses": len(set(chosen) - {None}),
        "gold_senses": len(table),
        "mapped": 0,
        "tested": 0,
    }


def _undefined(gold: Labelling, answers: Labelling) -> Iterator[str]:
    """The figures of a word that would say nothing of the answers, whatever those are."""
    if all(len(usages) == 1 for usages in gold.values()):
        yield from ("ari", "v_measure", "fuzzy_nmi", "purity")
        yield from ("bcubed_precision", "bcubed_recall", "bcubed_f")
    senses = ([sense for answer in word.values() for sense in answer] for word in gold.values())
    if all(len(set(each)) == len(each) for each in senses):  # no pair to put together
        yield from ("paired_f", "fuzzy_precision", "fuzzy_recall", "mapped")
    ours, theirs = (
        {"%" if parse_key(s) else s for word in side.values() for a in word.values() for s in a}
        for side in (gold, answers)
    )
    if theirs and ours.isdisjoint(theirs):  # clusters, and not the gold standard's senses
        yield "recall"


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


def check_metric(metric: str) -> None:
    known = _averages(defaultdict(lambda: np.ones(1)))
    if metric not in known:
        raise SettingError(f"There is no metric {metric!r}. Choose from {', '.join(known)}.")


def _averages(words: dict[str, Table]) -> dict[str, float]:
    """SemEval-2010 and RUSSE weigh a word by its usages; SemEval-2013 weighs all words alike."""

    def by_word(name: str) -> float:
        return float(words[name].mean())

    def by_usage(name: str) -> float:
        return float(words[name] @ words["usages"] / words["usages"].sum())

    v_measure, paired_f = by_usage("v_measure"), by_usage("paired_f")
    fuzzy_nmi = by_word("fuzzy_nmi")
    fuzzy_bcubed = harmonic_mean(by_word("fuzzy_precision"), by_word("fuzzy_recall"))
    coverage, recall = by_usage("coverage"), by_usage("recall")
    precision = recall / coverage if coverage else math.nan
    tested = words["tested"].sum()
    return {
        "ari": by_word("ari"),
        "ari_weighted": by_usage("ari"),
        "v_measure": v_measure,
        "paired_f": paired_f,
        "avg_2010": (v_measure * paired_f) ** 0.5,
        "supervised_recall": float(words["mapped"].sum() / tested) if tested else math.nan,
        "fuzzy_nmi": fuzzy_nmi,
        "fuzzy_bcubed": fuzzy_bcubed,
        "avg_2013": (fuzzy_nmi * fuzzy_bcubed) ** 0.5,
        "bcubed_precision": by_word("bcubed_precision"),
        "bcubed_recall": by_word("bcubed_recall"),
        "bcubed_f": by_word("bcubed_f"),
        "purity": by_word("purity"),
        "coverage": coverage,
        "precision": precision,
        "recall": recall,
        "f1": harmonic_mean(precision, recall) if coverage else recall,
        "senses_per_word": by_word("senses"),
        "gold_senses_per_word": by_word("gold_senses"),
    }
