"""A corpus's graphs of words, for use elsewhere."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np

from senseinduce.corpus.contexts import REACH, sample
from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.inputs import open_corpus
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import absence, resolve
from senseinduce.corpus.occurrences import find
from senseinduce.graphs.association import MEASURES
from senseinduce.graphs.cooccurrence import (
    SCOPES,
    Bags,
    commonest_content_words,
    corpus_graph,
    in_scope,
)
from senseinduce.graphs.coordination import Lists
from senseinduce.graphs.dependency import dependency_graph
from senseinduce.graphs.graph import Graph
from senseinduce.graphs.thesaurus import thesaurus_graph
from senseinduce.runtime.errors import SettingError, UnknownWordError
from senseinduce.runtime.reporting import note

_MOST_CONTEXTS = 200_000
_RANGES = {"window": (1, REACH), "min_count": (1, 10**9), "size": (2, 100_000)}


def graph(
    source: Index | Corpus,
    word: str | None = None,
    *,
    kind: str = "cooccurrence",
    lang: str | Language | None = None,
    **options: Any,
) -> Graph:
    """The graph around `word`, or of the whole corpus.

    `kind` and its options:

    - `cooccurrence`: `scope` (window, sentence, paragraph), `window`, `weight` (hyperlex, dice,
      pmi, log-likelihood, count), `min_count` (of an edge), `size` (the most words).
    - `coordination`: `weight`, `min_count`, `size`.
    - `dependency`: `min_count`, `size`.
    - `thesaurus`: `neighbours`, `weight` (cosine, lin).
    """
    options = {name: value for name, value in options.items() if value is not None}
    _check(kind, options)
    index, _ = open_corpus(source, None, lang)
    if word is not None and not len(find(index, target := resolve(index, word))[0]):
        raise UnknownWordError(absence(index, word, target, None))
    if not index.has_arcs and kind in _WITHOUT_A_PARSE:
        note(f"This corpus has no parse, so {_WITHOUT_A_PARSE[kind]}.")
    built = KINDS[kind](index, word, **options)
    if not len(built.weights):
        can_lower = (
            kind != "thesaurus" and options.get("min_count", 2 * (kind == "cooccurrence")) > 1
        )
        note(f"The graph has no edges: it takes more text{' or a lower --min-count' * can_lower}.")
    return built


def _cooccurrence(
    index: Index,
    word: str | None,
    scope: str | None = None,
    window: int | None = None,
    weight: str = "dice",
    min_count: int = 2,
    size: int = 1000,
) -> Graph:
    scope = scope or ("window" if window else "sentence")
    if window and scope != "window":
        raise SettingError(f"A window of {window} contradicts the scope {scope}. Leave one out.")
    window = window or 5
    if word is None:
        ids = commonest_content_words(index, size, min_count)
        return corpus_graph(index, ids, scope, window, weight, min_count).without_isolates()
    target = resolve(index, word)
    contexts, distinct = sample(index, find(index, target)[0], _MOST_CONTEXTS, seed=0)
    if distinct > len(contexts):
        note(f"Counted in a sample of {len(contexts):,} of its {distinct:,} contexts.")
    bags = Bags.of(index, contexts, target.words, in_scope(contexts, scope, window), min_count)
    commonest = bags.with_words(np.arange(min(size, len(bags.words))))
    return commonest.graph(weight, min_count).without_isolates()


def _coordination(
    index: Index, word: str | None, weight: str = "count", min_count: int = 1, size: int = 1000
) -> Graph:
    lists = Lists.of(index)
    if word is None:
        nodes = np.argsort(-lists.totals, kind="stable")
    elif (node := lists.node(index, resolve(index, word))) is None:
        nodes = np.zeros(0, int)
    else:
        nodes = np.append(node, lists.neighbours(node, "count", min_count)[0])
    return lists.graph(index, nodes[:size], weight, min_count).without_isolates()


def _dependency(index: Index, word: str | None, min_count: int = 1, size: int = 1000) -> Graph:
    return dependency_graph(index, word, min_count=min_count, size=size)


def _thesaurus(
    index: Index, word: str | None, neighbours: int = 10, weight: str = "cosine"
) -> Graph:
    return thesaurus_graph(index, word, neighbours=neighbours, measure=weight)


KINDS: dict[str, Callable[..., Graph]] = {
    "cooccurrence": _cooccurrence,
    "coordination": _coordination,
    "dependency": _dependency,
    "thesaurus": _thesaurus,
}
_WITHOUT_A_PARSE = {
    "coordination": "lists are found by patterns such as 'a, b and c'",
    "dependency": "neighbouring words stand in for arcs",
    "thesaurus": "neighbouring words stand in for arcs",
}


def _check(kind: str, options: dict[str, Any]) -> None:
    if kind not in KINDS:
        raise SettingError(f"There is no graph {kind!r}. The kinds are: {', '.join(KINDS)}.")
    taken = list(signature(KINDS[kind]).parameters)[2:]
    choices = {"scope": SCOPES, "weight": ("cosine", "lin") if kind == "thesaurus" else MEASURES}
    for name, value in options.items():
        if name not in taken:
            raise SettingError(f"A {kind} graph takes no {name}. It takes: {', '.join(taken)}.")
        if name in choices and value not in choices[name]:
            raise SettingError(
                f"The {name} is {value!r}; for a {kind} graph it must be one of "
                f"{', '.join(choices[name])}."
            )
        if name in _RANGES:
            low, high = _RANGES[name]
            if not (isinstance(value, int) and low <= value <= high):
                raise SettingError(f"The {name} is {value!r}; it must be from {low} to {high:,}.")
