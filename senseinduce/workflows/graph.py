"""A corpus's graphs of words, for use elsewhere."""

from typing import Any

from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.inputs import open_corpus
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import absence, resolve
from senseinduce.corpus.occurrences import find
from senseinduce.graphs.graph import Graph
from senseinduce.graphs.kinds import KINDS
from senseinduce.runtime.errors import UnknownWordError
from senseinduce.runtime.reporting import note, option


def graph(
    source: Index | Corpus,
    word: str | None = None,
    *,
    kind: str = "cooccurrence",
    lang: str | Language | None = None,
    **options: Any,
) -> Graph:
    """Build a graph of a corpus's words.

    Args:
        source: An index or its folder, or a raw corpus.
        word: Keeps to the graph around this word.
        kind: `cooccurrence`, `coordination`, `dependency` or `thesaurus`.
        lang: The language of raw text.
        **options: The kind's settings. `cooccurrence` has `scope` (window, sentence, paragraph),
            `window`, `weight` (hyperlex, dice, pmi, log-likelihood, count), `min_count` (of an
            edge) and `size` (the most words); `coordination` has the last three, and `dependency`
            the last two. `thesaurus` has `neighbours` and `weight` (cosine, lin).

    Returns:
        The graph, to save or to pass to another library.

    >>> si.graph(index, "bass", weight="log-likelihood").measure
    'log-likelihood'
    """
    chosen = KINDS[kind].configured({k: value for k, value in options.items() if value is not None})
    index, _ = open_corpus(source, None, lang)
    if word is not None and not len(find(index, target := resolve(index, word))[0]):
        raise UnknownWordError(absence(index, word, target, None))
    if not index.has_arcs and chosen.without_a_parse:
        note(f"This corpus has no parse, so {chosen.without_a_parse}.")
    built = chosen.build(index, word)
    if not len(built.weights):
        lower = f" or a lower {option('min_count')}" * (getattr(chosen, "min_count", 1) > 1)
        note(f"The graph has no edges: it takes more text{lower}.")
    return built
