"""Naming senses by the words that could stand in for them, and by their set phrases."""

from dataclasses import replace
from statistics import mode

import numpy as np

from senseinduce.corpus.concordance import lines_of
from senseinduce.corpus.contexts import REACH, Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import hash_words
from senseinduce.methods.shared.describe import LABEL_WORDS, MOST_RELATED, Induced
from senseinduce.models.encoders.base import Paraphrases
from senseinduce.runtime.arrays import Array

NAMES = "(a person's name)"
_OWN_WEIGHT = 0.2  # of a cluster's substitutes, against 1 for its sense's
_PHRASE_SHARE, _FEWEST_PHRASES = 0.6, 4


def named(
    induced: Induced, clusters: Array, paraphrases: Paraphrases, contexts: Contexts, lemma: str
) -> Induced:
    """With each cluster's substitutes, and its sense's label. `clusters` has each usage's."""
    lemmas, is_usable = paraphrases.lemmas, _usable(paraphrases, contexts.index)

    def mean(rows: Array) -> Array:
        return np.asarray(rows @ paraphrases.weights * is_usable / max(rows.sum(), 1))

    def best(merits: Array) -> list[str]:
        ranked = np.argsort(-merits, kind="stable")[:MOST_RELATED]
        return [lemmas[column] for column in ranked if merits[column] > 0]

    related, labels = {}, {}
    for sense in induced.senses:
        inside = np.isin(clusters, sense)
        merits = mean(inside) - mean(~inside)
        label = ", ".join(best(merits)[:LABEL_WORDS])
        if paraphrases.is_name[inside].mean() > 0.5:
            label = NAMES
        elif label and (phrase := _set_phrase(contexts, inside, lemma)):
            label = f"{phrase}: {label}"
        for cluster in sense:
            labels[cluster] = label
            related[cluster] = best(merits + _OWN_WEIGHT * mean(clusters == cluster))
    return replace(induced, related=[related[at] for at in sorted(related)], labels=labels)


def _usable(paraphrases: Paraphrases, index: Index) -> Array:
    """[lemma] whether it may name a sense. A multilingual model offers any language's words."""
    vocabulary, language, hashes = index.vocabulary, index.language, hash_words(paraphrases.lemmas)
    is_usable = ~np.isin(hashes, vocabulary.word_hashes[vocabulary.is_stop])
    if language.is_segmented:  # its whole words are those that follow a space
        return np.zeros_like(is_usable)
    if paraphrases.is_multilingual:
        is_known = np.array([*map(language.knows, paraphrases.lemmas)], bool)
        is_usable &= is_known | np.isin(hashes, vocabulary.word_hashes)
    return is_usable


def _set_phrase(contexts: Contexts, inside: Array, lemma: str) -> str:
    """The word with a neighbour that most of this sense has, and little else: *draw up*.

    A stop word counts only after it, where it may be a particle and not an article.
    """
    is_stop = contexts.index.vocabulary.is_stop[contexts.ids]
    for is_after in True, False:
        neighbours = contexts.tokens[:, REACH - 1 + is_after]
        if not len(met := neighbours[inside & (neighbours >= 0)]):
            continue
        holds = neighbours == (commonest := int(np.bincount(met).argmax()))
        rows = np.flatnonzero(holds & inside)
        if len(rows) < max(_PHRASE_SHARE * max(inside.sum(), holds.sum()), _FEWEST_PHRASES):
            continue
        if not is_stop[commonest]:
            found = contexts.occurrences[rows]
            both = replace(found, firsts=found.firsts - 1 + is_after, lasts=found.lasts + is_after)
            written = (line.text[line.start : line.end] for line in lines_of(contexts.index, both))
            return " ".join(mode(written).split())
        if is_after:
            return f"{lemma} {contexts.word(commonest)}"
    return ""
