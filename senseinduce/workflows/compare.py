"""The methods side by side, and how far they agree."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, Unpack

from senseinduce.corpus.contexts import sample
from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.occurrences import Where, find
from senseinduce.evaluation.hard import adjusted_rand, contingency
from senseinduce.methods import METHODS, get_method
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import listener, listening
from senseinduce.senses.inventory import Inventory
from senseinduce.workflows.induce import InductionOptions, induce, open_inducer

COMPARED = tuple(name for name, method in METHODS.items() if not method().needs_model)
_USAGES = 2000


@dataclass(frozen=True)
class Comparison:
    inventories: dict[str, Inventory]  # by method
    # word, method, method: the adjusted Rand index over the usages that both tag; None for none
    agreement: dict[str, dict[str, dict[str, float | None]]]

    def as_dict(self) -> dict[str, Any]:
        """What `induce --method all --json` prints."""
        methods = {name: senses.as_dict() for name, senses in self.inventories.items()}
        return {"methods": methods, "agreement": self.agreement}


def compare(
    source: Index | Corpus,
    words: str | Iterable[str],
    *,
    methods: Iterable[str] = COMPARED,
    where: Where | None = None,
    forms: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    **options: Unpack[InductionOptions],
) -> Comparison:
    """Induce `words` by each method, and tag the same usages with each.

    A setting goes to the methods that have it, and the preset to those that follow a paper.
    The other options are those of `induce`.
    """
    words = [words] if isinstance(words, str) else list(words)
    methods = [methods] if isinstance(methods, str) else list(methods)
    shared: dict[str, Any] = dict(options)
    chosen = _configurations(
        methods, shared.pop("settings", None) or {}, shared.pop("preset", "default")
    )
    opened = open_inducer(source, **shared)
    index, seed = opened.index, opened.seed
    shared |= {"background": opened.background, "where": where, "forms": forms}
    with listening(cache(listener.get().on_note)):  # every method would name an absent word
        inventories = {name: induce(index, words, **shared | own) for name, own in chosen.items()}
    agreement: dict[str, dict[str, dict[str, float | None]]] = {}
    for name, word in next(iter(inventories.values())).items():
        contexts, _ = sample(index, find(index, word.target, where)[0], _USAGES, seed)
        labels = {
            method: senses[name].predict(contexts, senses.space).senses
            for method, senses in inventories.items()
        }
        table = agreement[name] = {method: {} for method in labels}
        for a, b in combinations(labels, 2):
            table[a][b] = table[b][a] = _agreement(labels[a], labels[b])
    return Comparison(inventories, agreement)


def _configurations(
    methods: list[str], settings: Mapping[str, Any], preset: str
) -> dict[str, dict[str, Any]]:
    """Each method's arguments to `induce`, checked before any work."""
    if not methods:
        raise SettingError("Name at least one method to compare.")
    chosen: dict[str, dict[str, Any]] = {}
    for name in methods:
        method = METHODS[name]
        own = {key: value for key, value in settings.items() if method.takes(key)}
        own_preset = "default" if preset == "paper" and not method.paper else preset
        get_method(name, own, own_preset)
        chosen[name] = {"method": name, "settings": own, "preset": own_preset}
    if unused := set(settings).difference(*(own["settings"] for own in chosen.values())):
        raise SettingError(f"No method has a setting {min(unused)!r}. `induce --help` lists them.")
    return chosen


def _agreement(first: Array, second: Array) -> float | None:
    both = (first >= 0) & (second >= 0)
    if not both.any():
        return None
    return round(adjusted_rand(contingency(first[both].tolist(), second[both].tolist())), 4)
