"""Finding which of a corpus's words are ambiguous."""

import dataclasses
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from heapq import nlargest
from pathlib import Path
from typing import Any, Unpack, cast

from senseinduce.analysis import ambiguity, shares
from senseinduce.analysis.change.results import Changes, WordChange
from senseinduce.analysis.shares import Rating
from senseinduce.corpus.fields import Record, read_field
from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.metadata import check_values
from senseinduce.corpus.values import fold
from senseinduce.methods import COUNTS
from senseinduce.methods.inducer import Inducer
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import process_map, slices
from senseinduce.runtime.reporting import note
from senseinduce.runtime.store import INVENTORY, holds
from senseinduce.senses.inventory import Inventory, as_inventory, check_inventory_output
from senseinduce.senses.word import Word
from senseinduce.workflows.change import change
from senseinduce.workflows.induce import InductionOptions, induce_all, open_inducer

LIMIT = 5000  # words of a corpus to look at
_BATCH_WORDS = 250

Contrast = tuple[str, str, str]  # a metadata field, and two of its values


@dataclass(frozen=True, repr=False)
class Finding:
    """A word that `discover` ranks.

    Attributes:
        word: The word, with its senses.
        evidence: Its `score`, and the ids of the `senses` that earned it.
    """

    word: Word
    evidence: Rating

    def as_dict(self) -> dict[str, Any]:
        """The word as `show --json` gives it, with its score and the senses that earned it."""
        found = {"score": self.evidence.score, "telling_senses": list(self.evidence.senses)}
        sides = {
            value: {"usages": self.evidence.usages[value], "shares": shares}
            for value, shares in self.evidence.shares.items()
        }
        verdict = {} if self.evidence.changed is None else {"changed": self.evidence.changed}
        return self.word.as_dict() | found | ({"contrast": sides} if sides else {}) | verdict

    def __repr__(self) -> str:
        labels = [sense.label for sense in self.word.senses if sense.id in self.evidence.senses]
        return f"<{self.word.name} {self.evidence.score:.2f}: {' | '.join(labels)}>"


def discover(
    source: Inventory | Index | Corpus,
    *,
    top: int | None = 30,
    limit: int | None = None,
    contrast: Contrast | None = None,
    save: PathLike | None = None,
    replace: bool = False,
    **options: Unpack[InductionOptions],
) -> list[Finding]:
    """Rank words by how clearly they are ambiguous.

    Args:
        source: An inventory; or an index or a corpus, which goes through `induce_all`.
        top: How many words to return; None for all.
        limit: Looks at so many of the commonest words: of a corpus, 5,000 by default, or 2,000
            for a contrast.
        contrast: A field and two of its values or ranges. Ranks as `change` does between them;
            or, for an inventory, by the stored senses' shares alone.
        save: A folder to keep a corpus's senses in, beside the words that it holds.
        replace: Whether to drop all that `save` holds.
        **options: For a corpus, as for `induce_all`.

    Returns:
        The findings, the highest score first.

    >>> [0 < finding.evidence.score <= 1 for finding in si.discover(senses, top=2)]
    [True, True]
    """
    for name, number in (("top", top), ("limit", limit)):
        if number is not None and number < 1:
            raise SettingError(f"The {name} is {number}; it must be 1 or more.")
    if contrast:
        contrast = (contrast[0], str(contrast[1]), str(contrast[2]))
        if fold(contrast[1]) == fold(contrast[2]):
            raise SettingError(f"Both values of {contrast[0]} are {contrast[1]!r}. Give two.")
    if isinstance(source, Inventory) or holds(source, INVENTORY):
        if save or options:
            raise SettingError(
                "These senses are induced and saved already. Leave out the options for that, "
                "or give an index."
            )
        findings = _rank(as_inventory(cast(Any, source)), limit, top, contrast)
        if contrast:
            note("Stored senses may differ by style alone. To take that out, give the corpus.")
        return findings

    if save:
        check_inventory_output(save, replace=replace)
    method, options["method"] = options.get("method"), options.get("method") or COUNTS
    opened = open_inducer(source, **options | {"method": method if contrast else options["method"]})
    index, options["background"] = opened.index, opened.background
    if contrast:
        _check_sides(contrast, index.records)
        asked: dict[str, Any] = {k: v for k, v in options.items() if k != "stability"}
        asked |= {"by": contrast[0], "periods": contrast[1:], "method": method}
        changes = change(index, top=top or limit or LIMIT, limit=limit, **asked)
        if save:
            induce_all(index, save, limit=limit or LIMIT, replace=replace, **options)
            _save_over(changes, opened, save)
        return [_as_finding(word) for word in changes if word.senses]
    with tempfile.TemporaryDirectory(prefix="senseinduce-", ignore_cleanup_errors=True) as scratch:
        path = save or Path(scratch, "senses")
        inventory = induce_all(index, path, limit=limit or LIMIT, replace=replace, **options)
        return _rank(inventory, None, top, None)


def _as_finding(found: WordChange) -> Finding:
    shares = {group: {s.id: s.shares[group] or 0 for s in found.senses} for group in found.counts}
    first, second = shares.values()
    by_gap = sorted(first, key=lambda id: second[id] - first[id])
    telling = tuple(dict.fromkeys([by_gap[0], by_gap[-1]]))
    rating = Rating(found.score or 0, telling, shares, found.sampled, found.changed)
    return Finding(found.word, rating)


def _save_over(changes: Changes, opened: Inducer, path: PathLike) -> None:
    """So that the ids in the findings are those that are saved."""
    methods = filter(None, [opened.method, opened.fallback])
    inducer = dataclasses.replace(
        opened, method=next(m for m in methods if m.name == changes.method)
    )
    if words := [each.word for each in changes if each.senses]:
        language = inducer.index.text_language
        Inventory.of(words, language, inducer.provenance(), inducer.space_for(words)).save(path)


def _rank(
    inventory: Inventory, limit: int | None, top: int | None, contrast: Contrast | None
) -> list[Finding]:
    names = list(inventory)
    if limit:
        names = nlargest(limit, names, key=lambda name: inventory.outline(name).count)
    batches = [names[rows] for rows in slices(len(names), _BATCH_WORDS)]
    weighed = process_map(partial(_weigh, inventory, contrast), batches, "Ranking")
    found = {name: evidence for batch in weighed for name, evidence in batch.items()}
    if contrast and not found:
        _check_sides(contrast, dict(d for name in names for d in inventory[name].documents).items())
    ranked = sorted(found, key=lambda name: -found[name].score)
    return [Finding(inventory[name], found[name]) for name in ranked[:top]]


def _check_sides(contrast: Contrast, records: Iterable[Record]) -> None:
    field = read_field(contrast[0], records)
    for value in contrast[1:]:
        check_values(field, [value])


def _weigh(inventory: Inventory, contrast: Contrast | None, names: list[str]) -> dict[str, Rating]:
    found = {}
    for name in names:
        if len(inventory.outline(name).senses) > 1 and (word := inventory[name]).usages:
            if contrast is None:
                found[name] = ambiguity.ambiguity(word, inventory.origin(word).lazy_space)
            elif evidence := shares.contrast(word, contrast[0], contrast[1:]):
                found[name] = evidence
    return found
