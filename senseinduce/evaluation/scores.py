"""A system's scores: each word's figures, averaged over words as the official scorers do."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from senseinduce.evaluation.hard import Table, harmonic_mean
from senseinduce.runtime.errors import SettingError


@dataclass(frozen=True)
class Scores(Mapping[str, float]):
    """Metric to value, as in `scores["ari"]`. `words` has each word's own figures."""

    words: dict[str, dict[str, float]]
    missing: int = 0  # gold usages that the predictions do not mention
    extra: int = 0  # predictions for usages that have no gold label

    def as_dict(self) -> dict[str, float]:
        """Every metric, then the counts: what `score --json` prints."""
        counts = {"words": len(self.words), "usages": int(self._columns["usages"].sum())}
        return {**self, **counts, "missing": self.missing, "extra": self.extra}

    def interval(
        self, metric: str, *, level: float = 0.95, resamples: int = 1000, seed: int = 0
    ) -> tuple[float, float]:
        """A percentile bootstrap over words: how far the figure depends on the choice of words."""
        check_metric(metric)
        if not (0 < level < 1 and resamples > 0):
            raise SettingError("An interval needs a level between 0 and 1, and some resamples.")
        size = len(self.words)
        figures = [
            _averages({name: column[drawn] for name, column in self._columns.items()})[metric]
            for drawn in np.random.default_rng(seed).integers(size, size=(resamples, size))
        ]
        low, high = np.quantile(figures, [(1 - level) / 2, (1 + level) / 2])
        return float(low), float(high)

    @cached_property
    def _columns(self) -> dict[str, Table]:
        words = list(self.words.values())
        return {name: np.array([word[name] for word in words], float) for name in words[0]}

    @cached_property
    def _figures(self) -> dict[str, float]:
        return _averages(self._columns)

    def __getitem__(self, metric: str) -> float:
        return self._figures[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        figures = (f"{name}={round(value, 3)}" for name, value in self.as_dict().items())
        return f"Scores({', '.join(figures)})"


def check_metric(metric: str) -> None:
    metrics = _averages(defaultdict(lambda: np.ones(1)))
    if metric not in metrics:
        raise SettingError(f"There is no metric {metric!r}. Choose from {', '.join(metrics)}.")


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
    precision = recall / coverage if coverage else 0.0
    return {
        "ari": by_word("ari"),
        "ari_weighted": by_usage("ari"),
        "v_measure": v_measure,
        "paired_f": paired_f,
        "avg_2010": (v_measure * paired_f) ** 0.5,
        "supervised_recall": float(words["mapped"].sum() / max(words["tested"].sum(), 1)),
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
        "f1": harmonic_mean(precision, recall),
        "senses_per_word": by_word("senses"),
        "gold_senses_per_word": by_word("gold_senses"),
    }


@dataclass(frozen=True)
class Result:
    """One method's or baseline's row."""

    name: str
    scores: Scores
    interval: tuple[float, float]  # of the chosen metric: 95%, by bootstrap over words
    seconds: float | None = None  # to induce and tag; None for a baseline
    preparation: float | None = None  # seconds to build or load what all words share

    def as_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "scores"}
        return fields | self.scores.as_dict()
