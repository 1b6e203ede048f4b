"""Inducing the senses of chosen words, or of a corpus's whole vocabulary."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from senseinduce.analysis.stability import with_stability
from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.inputs import Reading, open_corpus
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import absence, cautions, resolve
from senseinduce.corpus.metadata import check_where, wanted_values
from senseinduce.corpus.occurrences import Occurrences, Where, find
from senseinduce.io.given import as_words
from senseinduce.methods import COUNTS, DEFAULT, METHODS, default_methods, get_method
from senseinduce.methods.base import Method
from senseinduce.methods.inducer import Inducer, check_numbers, content_words, resumable
from senseinduce.runtime.errors import SettingError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import listener, note, option
from senseinduce.senses.adding import check_edits, check_language
from senseinduce.senses.inventory import Inventory, as_inventory, check_inventory_output, stored_at
from senseinduce.senses.word import Word
lazy from senseinduce.corpus.bitext import Bitext
lazy from senseinduce.editing.keeping import carry_over
lazy from senseinduce.methods.translations import Translations


class InductionOptions(Reading, total=False):
    """The keywords of every function that induces senses. `induce` explains them."""

    method: str | None
    senses: int | None
    seed: int
    background: Index | Corpus | None
    lang: str | Language | None
    settings: Mapping[str, Any] | None
    preset: str
    stability: bool
    translations: str | None


def induce(
    source: Index | Corpus,
    words: str | Iterable[str],
    *,
    where: Where | None = None,
    forms: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    keep: Inventory | PathLike | None = None,
    **options: Unpack[InductionOptions],
) -> Inventory:
    """Find the senses of words in an index or a raw corpus.

    An absent word is reported and left out, and a rare one has no senses.

    Args:
        source: An index or its folder; or what `Index.build` takes, indexed for this call.
        words: Lemmas, forms, phrases, or `bank.n` where the corpus has parts of speech.
        where: Keeps to some documents: `"year>1945"` or a list of such conditions; or by field,
            `{"genre": ["news", "blog"], "year": "1945..2021", "file": "a*"}`.
        forms: Exactly the forms to cover: a list for one word, or a list for each word.
        keep: An earlier inventory, whose ids and edits are carried over.
        **options: These, and the keywords of `Index.build` for raw text.

    Keyword Args:
        method: The method's name, as `senseinduce induce --help` lists them. By default a
            language model finds the senses, and `usage-graph` where none can be had.
        senses: Fixes their number.
        seed: The seed of sampling and clustering.
        background: A larger index or corpus, which lends its word space.
        lang: The language of raw text: a code, or a `Language`.
        settings: The method's settings, such as `{"granularity": "fine"}`.
        preset: `default`, or `paper` for the method's published settings.
        stability: Whether to measure how well each sense holds over resamples.
        translations: The field that holds each text's translation, which then parts and names
            the senses. The method only says how contexts are seen: by the model, or by counts.

    Returns:
        The senses of each word. Nothing is saved.

    Raises:
        UnknownWordError: None of the words is in the corpus.

    >>> senses = si.induce(index, ["bass", "cranes"], method="usage-graph", senses=2)
    >>> [sense.id for word in senses.values() for sense in word.senses]
    ['bass#1', 'bass#2', 'crane#1', 'crane#2']
    """
    words = as_words(words)
    forms = forms_by_word(words, forms)
    earlier = None if keep is None else as_inventory(keep)
    if earlier is not None and not options.get("method"):
        options["method"] = _method_to_keep(earlier, options.get("settings") or {})
    inducer = open_inducer(source, **options)
    index = inducer.index
    check_where(index, where)

    found: dict[str, tuple[Word, Occurrences]] = {}
    absent = []
    for typed in words:
        target = resolve(index, typed, forms.get(typed))
        if target.pos and not index.vocabulary.entry_classes.any():
            note(f"This corpus has no parts of speech, so {typed!r} is read as {target.lemma!r}.")
            typed = typed.strip().removesuffix(f".{target.pos}")
            target = dataclasses.replace(target, pos="")
        occurrences, counts = find(index, target, where)
        if len(occurrences):
            notes = cautions(index, typed, target, counts)
            word = Word(target, len(occurrences), counts, notes=notes)
            found.setdefault(word.name, (word, occurrences))
        else:
            absent.append(absence(index, typed, target, where))
    if not found:
        raise UnknownWordError("\n".join(absent) or "Name at least one word.")
    for message in absent:
        note(message)
    inventory = inducer.inventory(list(found.values()), where=wanted_values(where))
    carried = inventory if earlier is None else carry_over(earlier, inventory, index)
    return carried.framed_like(source)


def induce_all(
    source: Index | Corpus,
    path: PathLike,
    *,
    limit: int | None = None,
    where: Where | None = None,
    keep: Inventory | PathLike | None = None,
    replace: bool = False,
    **options: Unpack[InductionOptions],
) -> Inventory:
    """Find the senses of every content word, and save them.

    Finished words wait in a folder beside `path`, so the same call resumes after an interruption.

    Args:
        source, where, keep, **options: As for `induce`, but the default method is `usage-graph`.
        path: The folder to save them in, as `Inventory.save` does.
        limit: Keeps to so many of the commonest words.
        replace: Whether to drop all that `path` holds.

    Returns:
        Those words, as they were saved.

    >>> len(si.induce_all(index, "senses", limit=3, method="usage-graph"))
    3
    """
    if limit is not None and limit < 1:
        raise SettingError(f"The limit is {limit}; it must be 1 or more.")
    earlier = None if keep is None else as_inventory(keep)
    check_inventory_output(path, replace=replace)
    options["method"] = options.get("method") or COUNTS
    inducer = dataclasses.replace(open_inducer(source, **options), is_compact=True)
    index = inducer.index
    targets = content_words(index, limit)
    check_where(index, where)
    names = [target.name for target in targets]
    if not replace and (stored := stored_at(path)):  # refuse before the long work
        check_edits(() if earlier else stored.edited.intersection(names), Path(path))
        if index.text_language == index.language:
            kept = stored.targets.keys() - names
            check_language(index.language, stored.language, kept, Path(path))
        del stored
    with resumable(inducer, targets, where, Path(path)) as induced:
        carried = induced if earlier is None else carry_over(earlier, induced, index)
        carried.save(path, replace=replace)
    return Inventory.open(path).only(names).framed_like(source)


def open_inducer(
    source: Index | Corpus,
    *,
    method: str | None = None,
    senses: int | None = None,
    seed: int = 0,
    background: Index | Corpus | None = None,
    lang: str | Language | None = None,
    settings: Mapping[str, Any] | None = None,
    preset: str = "default",
    stability: bool = False,
    translations: str | None = None,
    **reading: Unpack[Reading],
) -> Inducer:
    """Check the `InductionOptions`, and only then read the corpus."""
    methods = methods_for(method, settings if translations is None else None, preset)
    if translations is not None:
        methods = [Translations.like(each, translations, settings or {}) for each in methods]
    chosen, *others = methods
    check_numbers(senses, seed)
    index, lender = open_corpus(source, background, lang, **reading)
    if translations is not None and isinstance(chosen, Translations):
        Bitext.of(index, chosen.field, chosen.lang)  # which refuses a field that no document has
    assess = with_stability if stability else None
    return Inducer(
        index, lender, chosen, senses, seed, assess=assess, fallback=next(iter(others), None)
    )


def methods_for(name: str | None, settings: Mapping[str, Any] | None, preset: str) -> list[Method]:
    """The one that is named; or else the default, and any to fall back on."""
    return [get_method(name, settings, preset)] if name else default_methods(settings, preset)


def _method_to_keep(earlier: Inventory, settings: Mapping[str, Any]) -> str | None:
    """Senses that are carried over stay with the model or with counts, if the settings allow."""
    name = DEFAULT if earlier.provenance.get("method") == DEFAULT else COUNTS
    return name if all(map(METHODS[name].takes, settings)) else None


def forms_by_word(
    words: list[str], forms: Sequence[str] | Mapping[str, Sequence[str]] | None
) -> Mapping[str, Sequence[str]]:
    if not forms:
        return {}
    if not isinstance(forms, Mapping):
        if len(words) != 1:
            example = option("forms", "saw=saw,saws" if listener.get().flags else {"saw": ["saws"]})
            raise SettingError(f"With several words, say whose forms they are: {example}.")
        forms = {words[0]: forms}
    if strangers := forms.keys() - set(words):
        raise SettingError(f"Forms are given for {min(strangers)!r}, which is not among the words.")
    return {word: [given] if isinstance(given, str) else given for word, given in forms.items()}
