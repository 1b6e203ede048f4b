"""A word's senses in WordNet's terms: aligned, named for their class, and overruled by labels.

Dominic Widdows (2003). Unsupervised methods for developing taxonomies by combining syntactic and
statistical information. HLT-NAACL.
The mapping by labels follows Agirre, Martínez, López de Lacalle and Soroa (2006). Two graph-based
algorithms for state-of-the-art WSD. EMNLP.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from senseinduce.runtime.errors import UnknownWordError
from senseinduce.senses.sense import Match, Sense
from senseinduce.senses.word import Word
from senseinduce.wordnet.alignment import Aligner, Evidence
from senseinduce.wordnet.database import Synset, WordNet
from senseinduce.wordnet.parts_of_speech import parts_in

PENALTY = 0.25
VAGUE_LEVELS = 4  # entity, physical entity, object and whole say nothing about a class
# Deeper, but over so many words that one wins only where the words have nothing in common.
CATCH_ALLS = {
    "artifact",
    "instrumentality",
    "living thing",
    "organism",
    "act",
    "action",
    "activity",
}
Weights = Mapping[str, float]
SenseMatrix = dict[str, dict[str, float]]  # cluster -> sense -> P(sense | cluster)
_NAMING_WORDS = 8  # more of the related words give a vaguer class


def class_name(wordnet: WordNet, words: Iterable[str], pos: str = "n") -> str | None:
    """Name a class of words by the hypernym that covers them best.

    Every ancestor of a word is a candidate. It gains 1 / levels² from each word below it, where
    levels counts both ends of the path from the word's nearest sense, and loses 0.25 for each
    word that is not. A tie goes to the more specific candidate.

    Args:
        wordnet: The database.
        words: The class. Those that WordNet lacks do not vote.
        pos: Their part of speech. Only nouns and verbs have hypernyms.

    Returns:
        What they are kinds of, or None if nothing specific covers even a third of them.

    >>> class_name(wordnet, ["heron", "stork", "ibis"])
    'wading bird'
    """
    votes: dict[Synset, list[float]] = defaultdict(list)
    voters = 0
    words = dict.fromkeys(words)
    for word in words:
        levels: dict[Synset, int] = {}
        for sense in wordnet.synsets(word, pos or "n"):
            for ancestor, steps in wordnet.ancestors(sense).items():
                levels[ancestor] = min(levels.get(ancestor, steps + 1), steps + 1)
        for ancestor, level in levels.items():
            votes[ancestor].append(1 / level**2)
        voters += bool(levels)

    def total(candidate: Synset) -> float:
        return round(sum(votes[candidate]) - PENALTY * (voters - len(votes[candidate])), 9)

    def depth(candidate: Synset) -> int:
        return max(wordnet.ancestors(candidate).values())

    quorum = max(2 if len(words) < 4 else 3, voters / 3)
    candidates = (
        candidate
        for candidate, members in votes.items()
        if len(members) >= quorum and (pos == "v" or depth(candidate) >= VAGUE_LEVELS)
    )
    best = max(candidates, key=lambda s: (total(s), depth(s), s.words), default=None)
    return best.words[0] if best and best.words[0] not in CATCH_ALLS else None


def sense_matrix(usages: Iterable[tuple[Weights, Weights]]) -> SenseMatrix:
    """Estimate P(sense | cluster) from one word's labelled usages.

    Args:
        usages: Pairs of cluster weights and sense weights, by which a usage's one vote is shared.

    Returns:
        Each cluster's senses, scaled to sum to one. Several clusters may stand for the same sense.

    >>> sense_matrix([({"0": 1}, {"fish": 1}), ({"0": 1, "1": 1}, {"fish": 1, "music": 3})])
    {'0': {'fish': 0.75, 'music': 0.25}, '1': {'fish': 0.25, 'music': 0.75}}
    """
    votes: SenseMatrix = defaultdict(lambda: defaultdict(float))
    for clusters, senses in usages:
        for cluster, share in _shares(clusters).items():
            for sense, weight in _shares(senses).items():
                votes[cluster][sense] += share * weight
    return {cluster: _shares(row) for cluster, row in votes.items()}


def likeliest_sense(matrix: SenseMatrix, clusters: Weights) -> str | None:
    """Multiply a usage's cluster weights by a sense matrix.

    Args:
        matrix: As `sense_matrix` gives it.
        clusters: The usage's weight in each.

    Returns:
        The best sense, or None if none of its clusters was labelled.

    >>> likeliest_sense({"0": {"fish": 0.75, "music": 0.25}}, {"0": 1})
    'fish'
    """
    totals: dict[str, float] = defaultdict(float)
    for cluster, weight in clusters.items():
        for sense, probability in matrix.get(cluster, {}).items():
            totals[sense] += weight * probability
    return max(sorted(totals), key=totals.__getitem__, default=None)


def _shares(weights: Weights) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items() if weight > 0}


def aligned(word: Word, aligner: Aligner) -> Word:
    """The word as mapped with no labels."""
    wordnet, pos = aligner.wordnet, word.target.pos
    evidence = [
        Evidence(
            sense.related,
            dict(zip(sense.clues, sense.clue_weights, strict=True)),
            sense.share,
            {} if pos else parts_in(wordnet, word.lemma, sense.examples),
        )
        for sense in word.senses
    ]
    matches, unseen = aligner.align(word.lemma, pos, evidence)
    senses = tuple(
        replace(
            sense,
            wordnet=match,
            class_name=class_name(wordnet, sense.related[:_NAMING_WORDS], pos),
            label_shares={},
        )
        for sense, match in zip(word.senses, matches, strict=True)
    )
    return replace(word, senses=senses, unseen=tuple(unseen))


def relabelled(word: Word, matrix: SenseMatrix, wordnet: WordNet) -> Word:
    """Let labels overrule the alignment, for the senses that have any."""

    def relabel(sense: Sense) -> Sense:
        if sense.id not in matrix:
            return sense
        ranked = sorted(matrix[sense.id].items(), key=lambda pair: (-pair[1], pair[0]))
        shares = {label: round(share, 4) for label, share in ranked}
        best = ranked[0][0]
        match = Match(best, _gloss(wordnet, best), shares[best])
        return replace(sense, wordnet=match, label_shares=shares)

    senses = tuple(map(relabel, word.senses))
    # A labelled usage shows its sense, even where it is outvoted.
    shown = {sense.wordnet.key for sense in senses if sense.wordnet}
    shown.update(label for sense in senses for label in sense.label_shares)
    # Another dictionary's label says nothing against the alignment that it replaces.
    replaced = [
        before.wordnet
        for before, after in zip(word.senses, senses, strict=True)
        if before.wordnet and after.wordnet and after.wordnet.gloss
    ]
    unseen = {s.key: s for s in (*(word.unseen or ()), *replaced) if s.key not in shown}
    return replace(word, senses=senses, unseen=tuple(unseen.values()))


def _gloss(wordnet: WordNet, key: str) -> str:
    try:
        return wordnet.synset(key).gloss
    except UnknownWordError:
        return ""
