"""The precision and recall of an inventory, judged by WordNet alone.

Patrick Pantel and Dekang Lin (2002). Discovering word senses from text. KDD, 613-619.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from senseinduce.evaluation.metrics import harmonic_mean
from senseinduce.runtime.errors import InputError
from senseinduce.wordnet.database import FILE_OF_POS, Synset, WordNet
from senseinduce.wordnet.measures import lin
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.relatedness import MEMBERS, cluster_similarity

# A word, such as `bank` or `bank.v` -> each sense's related words, best first.
Clusters = Mapping[str, Sequence[Sequence[str]]]


class WordNetScores(NamedTuple):
    """An inventory's precision and recall, each a mean over words, and their harmonic mean.

    Attributes:
        precision, recall, f1: From 0 to 1; None without related words, or senses to be found.
        words: How many of its words WordNet has. The others are not judged.

    >>> wordnet_scores(wordnet, {"mine": {"crane": [["heron"]], "zzz": [["nap"]]}})["mine"].words
    1
    """

    precision: float | None
    recall: float | None
    f1: float | None
    words: int


def wordnet_scores(
    wordnet: WordNet,
    inventories: Mapping[str, Clusters],
    *,
    pos: str = "n",
    threshold: float = 0.25,
) -> dict[str, WordNetScores]:
    """Score each named inventory, with no labelled text.

    Precision is correct clusters over clusters, and recall is correct clusters over the senses to
    be found. As a corpus shows only some of WordNet's senses, the paper looks for those that any of
    the compared inventories found. A lone inventory is held to all of WordNet's senses.

    Args:
        wordnet: The database.
        inventories: By name, each word's clusters of related words.
        pos: The part of speech of a word that names none.
        threshold: A cluster is correct if its first four words have a simC above this with one of
            the word's synsets. Clusters whose best synset is the same count once.

    Returns:
        The scores, by name.

    >>> wordnet_scores(wordnet, {"mine": {"crane": [["heron", "stork"]]}})["mine"].precision
    1.0
    """
    network = Network.of(wordnet)
    measure = lin(network)

    def entry(word: str) -> tuple[str, str]:
        lemma, _, suffix = word.rpartition(".")
        return (lemma, suffix) if lemma and suffix in FILE_OF_POS else (word, pos)

    def matched(word: str, clusters: Sequence[Sequence[str]]) -> set[Synset]:
        found = set()
        for cluster in clusters:
            # The word itself would match each of its suffix senses perfectly.
            top = [other for other in cluster if other.lower() != entry(word)[0].lower()][:MEMBERS]
            fits = cluster_similarity(network, measure, senses[word], top)
            if fits.max() > threshold:
                found.add(senses[word][fits.argmax()])
        return found

    senses = {word: wordnet.synsets(*entry(word)) for each in inventories.values() for word in each}
    correct = {
        name: {word: matched(word, clusters) for word, clusters in each.items() if senses[word]}
        for name, each in inventories.items()
    }
    if len(inventories) > 1:
        senses = {w: list(set().union(*(c.get(w, ()) for c in correct.values()))) for w in senses}

    scores = {}
    for name, found in correct.items():
        if not found:
            raise InputError(f"WordNet has none of the words of {name}. It covers English only.")
        precision = fmean(len(found[w]) / max(len(inventories[name][w]), 1) for w in found)
        recalls = [len(found[w]) / len(senses[w]) for w in found if senses[w]]
        if not any(cluster for w in found for cluster in inventories[name][w]):
            scores[name] = WordNetScores(None, None, None, len(found))
        elif not recalls:
            scores[name] = WordNetScores(precision, None, None, len(found))
        else:
            f1 = harmonic_mean(precision, recall := fmean(recalls))
            scores[name] = WordNetScores(precision, recall, f1, len(found))
    return scores
