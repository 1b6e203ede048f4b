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
    """The graph around `word`, or of the whole corpus.

    `kind` and its options:

    - `cooccurrence`: `scope` (window, sentence, paragraph), `window`, `weight` (hyperlex, dice,
      pmi, log-likelihood, count), `min_count` (of an edge), `size` (the most words).
    - `coordination`: `weight`, `min_count`, `size`.
    - `dependency`: `min_count`, `size`.
    - `thesaurus`: `neighbours`, `weight` (cosine, lin).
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
