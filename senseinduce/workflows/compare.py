"""The methods side by side, and how far they agree."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, Unpack

from senseinduce.corpus.contexts import sample
from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.occurrences import Where, find
from senseinduce.evaluation.metrics import adjusted_rand, contingency
from senseinduce.io.given import as_words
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
    """What `compare` finds.

    Attributes:
        inventories: Each method's senses.
        agreement: By word and two methods, the adjusted Rand index over the usages that both tag.
            It is None where there are none.
    """

    inventories: dict[str, Inventory]
    agreement: dict[str, dict[str, dict[str, float | None]]]

    def as_dict(self) -> dict[str, Any]:
        """Both attributes as plain data: what `induce --method all --json` prints."""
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
    """Induce words by several methods, and tag the same usages with each.

    Args:
        source, words, where, forms: As for `induce`.
        methods: Their names. By default, all that need no language model.
        **options: As for `induce`. A setting or a preset goes to the methods that have it.

    Returns:
        Each method's senses, and how far each two agree.

    >>> found = si.compare(index, "bass", methods=["usage-graph", "hyperlex"])
    >>> found.agreement["bass"]["usage-graph"]["hyperlex"] > 0
    True
    """
    words = as_words(words)
    methods = [methods] if isinstance(methods, str) else list(methods)
    shared: dict[str, Any] = dict(options)
    settings, preset = shared.pop("settings", None) or {}, shared.pop("preset", "default")
    chosen = _configurations(methods, settings, preset)
    opened = open_inducer(source, **shared)
    index, seed = opened.index, opened.seed
    shared |= {"background": opened.background, "where": where, "forms": forms}
    with listening(cache(listener.get().on_note)):  # every method would name an absent word
        inventories = {
            name: induce(index, words, **shared | arguments) for name, arguments in chosen.items()
        }
    agreement: dict[str, dict[str, dict[str, float | None]]] = {}
    for name, word in next(iter(inventories.values())).items():
        contexts, _ = sample(index, find(index, word.target, where)[0], _USAGES, seed)
        labels = {
            method: senses[name].predict(contexts, senses.origin(senses[name]).space).senses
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
        its_settings = {key: value for key, value in settings.items() if method.takes(key)}
        its_preset = "default" if preset == "paper" and not method.paper else preset
        get_method(name, its_settings, its_preset)
        chosen[name] = {"method": name, "settings": its_settings, "preset": its_preset}
    if unused := set(settings).difference(*(each["settings"] for each in chosen.values())):
        raise SettingError(f"No method has a setting {min(unused)!r}. `induce --help` lists them.")
    return chosen


def _agreement(first: Array, second: Array) -> float | None:
    both = (first >= 0) & (second >= 0)
    if not both.any():
        return None
    return round(adjusted_rand(contingency(first[both].tolist(), second[both].tolist())), 4)
