"""Comparing methods: on labelled usages, or on pseudo-words from an index."""

import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, cast

from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.inputs import is_index, open_corpus
from senseinduce.corpus.language import Language, code_of
from senseinduce.corpus.offsets import checked
from senseinduce.evaluation import Labelling, item_name, read_labelled, score
from senseinduce.evaluation.baselines import baselines
from senseinduce.evaluation.pseudowords import PseudoWords, choose_groups, merge_words
from senseinduce.evaluation.scoring import Result, check_metric
from senseinduce.io.frames import Tabular
from senseinduce.io.records import Usage, word_class
from senseinduce.methods import METHODS, default_methods, get_method
from senseinduce.methods.inducer import check_numbers
from senseinduce.runtime.errors import SenseinduceError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.sense import Tag
from senseinduce.senses.tagger import Tagger
from senseinduce.workflows.cluster import cluster
from senseinduce.workflows.induce import induce
from senseinduce.workflows.tag import as_labelling

PSEUDO_WORDS = 30


def benchmark(
    source: Index | PathLike | Tabular,
    methods: str | Iterable[str] | None = None,
    *,
    key: PathLike | None = None,
    index: Index | Corpus | None = None,
    background: Index | Corpus | None = None,
    pseudo_words: int | Sequence[Sequence[str]] | None = None,
    metric: str = "ari",
    seed: int = 0,
    preset: str = "default",
    lang: str | Language | None = None,
    **reading: Any,
) -> list[Result]:
    """Score methods, and the trivial baselines, on labelled usages or on pseudo-words.

    Args:
        source: Labelled usages, which are clustered; or an index, to make pseudo-words from.
        methods: Names, or `all`. Among several, one that cannot run here is reported and left out.
            By default, the method that `induce` would use.
        key: Holds the labels, where the usages do not.
        index: Senses are induced from this, and the usages are only tagged.
        background: A larger index or corpus, which lends its word space.
        pseudo_words: How many to make, or the group of words for each.
        metric: The metric whose interval is given.
        seed: The seed of every random choice.
        preset: `default`, or `paper` for each method's published settings.
        lang: The language of raw text.
        **reading: How the usages are read: `text_field`, `encoding`, `format`.

    Returns:
        A row for each method, and then for each baseline.

    >>> [row.name for row in si.benchmark(index, "usage-graph", pseudo_words=[["bass", "mole"]])]
    ['usage-graph', 'one-cluster', 'singletons', 'random']
    """
    is_default = methods is None
    if methods is None:
        methods = [method.name for method in default_methods(preset=preset)]
    names = list(dict.fromkeys([methods] if isinstance(methods, str) else methods))
    names = list(METHODS) if "all" in names else names
    if not names:
        raise SettingError(f"Name a method, or all. The methods are: {', '.join(METHODS)}.")
    for name in names:
        METHODS[name]  # a misspelt one stops the run before any work
    check_metric(metric)
    check_numbers(None, seed)
    if is_index(source):
        if any(each is not None for each in (key, index, background)):
            raise SettingError(
                f"An index is tested on its own pseudo-words: {option('key')}, {option('index')} "
                f"and {option('background')} are for labelled usages, which come first."
            )
        pseudo = _pseudo_words(open_corpus(source, None, lang)[0], pseudo_words, seed)
        gold, run = pseudo.gold, partial(_tag_pseudo_words, pseudo)
        lender: Index | None = pseudo.index  # where methods build what all words share
    elif pseudo_words is not None:
        raise SettingError("Pseudo-words are made from an index, and this is none.")
    else:
        usages, gold = read_labelled(cast(Any, source), key, lang=code_of(lang), **reading)
        if index is None:
            lender = None if background is None else open_corpus(background, None, lang)[0]
            language = lender.language if lender else lang or "en"
            usages = list(
                checked(usages, Language.of(language) if isinstance(language, str) else language)
            )
            run = partial(_cluster, usages, background=lender, lang=lang)
        else:
            corpus, lender = open_corpus(index, background, lang)
            usages = list(checked(usages, corpus.language))
            run = partial(_induce_and_tag, usages, corpus, background=lender)

    def result(name: str, answers: Labelling, *times: float) -> Result:
        scores = score(gold, answers, seed=seed)
        return Result(name, scores, scores.interval(metric, seed=seed), *times)

    results: list[Result] = []
    for name in names:
        try:
            start = time.perf_counter()
            method = get_method(name, preset=preset)
            if lender:
                method.prepare(lender)
            prepared = time.perf_counter()
            tags = list(run(method=name, preset=preset, seed=seed))
            times = time.perf_counter() - prepared, prepared - start
        except SenseinduceError as error:
            if name == names[-1] and not results:
                raise
            note(f"{name} is left out: {error}")
        else:
            results.append(result(name, _only(as_labelling(tags, gold), gold), *times))
            if is_default:
                break
    return results + [result(*baseline) for baseline in baselines(gold, seed=seed).items()]


def _only(answers: Labelling, gold: Labelling) -> Labelling:
    """Unlabelled usages help to cluster, and are not worth a remark for each method."""
    return {
        item: {instance: answers.get(item, {}).get(instance, {}) for instance in instances}
        for item, instances in gold.items()
    }


def _cluster(usages: list[Usage], **how: Any) -> Iterable[Tag]:
    return cluster(usages, **how).tags


def _induce_and_tag(usages: list[Usage], corpus: Index, **how: Any) -> Iterable[Tag]:
    has_classes = corpus.vocabulary.entry_classes.any()
    classes = {u.pos: word_class(u.pos).replace("x", "") if has_classes else "" for u in usages}
    words = dict.fromkeys(item_name(usage.lemma, classes[usage.pos]) for usage in usages)
    return induce(corpus, words, **how).tag(usages)


def _pseudo_words(
    index: Index, groups: int | Sequence[Sequence[str]] | None, seed: int
) -> PseudoWords:
    if groups is None or isinstance(groups, int):
        groups = choose_groups(index, PSEUDO_WORDS if groups is None else groups, seed)
    pseudo = merge_words(index, groups, seed)
    shown = ", ".join("+".join(group) for group in groups[:4])
    note(f"Pseudo-words: {shown}{f' and {len(groups) - 4} more' * (len(groups) > 4)}.")
    return pseudo


def _tag_pseudo_words(pseudo: PseudoWords, **how: Any) -> Iterable[Tag]:
    senses = induce(pseudo.index, list(pseudo.usages), **how)
    for name, occurrences in pseudo.usages.items():
        yield from Tagger(senses).tag_occurrences(pseudo.index, senses[name], occurrences)
