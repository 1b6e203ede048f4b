"""From what a method found to senses that a person can read: shares, clues and examples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np

from senseinduce.corpus.contexts import DISTANCES, Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.corpus.scanner import hash_words
from senseinduce.methods.shared.examples import Sentences
from senseinduce.methods.shared.merging import Clusters
from senseinduce.methods.shared.placement import placement
from senseinduce.models.encoders.base import Encoder
from senseinduce.models.model import Model
from senseinduce.models.scorers.base import Scorer
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Usages, Word, WordGraph
from senseinduce.vectors.space import LazySpace, Space

MOST_RELATED = 20
LABEL_WORDS = 3
MOST_CLUES = 40
_TELLING_RATIO = 50  # past this, the commoner word is the better clue: fish, not largemouth
_GRAPH_DEGREE = 3
_NEARNESS = DISTANCES**-0.7


@dataclass(frozen=True)
class Induced:
    """What a method returns: a tagger over fine clusters, and how those make senses."""

    encoder: Encoder
    scorer: Scorer
    groups: Array  # [cluster] its sense, in any numbering; -1 for none
    merges: Array = field(default_factory=lambda: np.zeros((0, 4)))
    related: Sequence[Sequence[str]] | None = None  # [cluster]; without it the space finds them
    structure: WordGraph | None = None
    notes: tuple[str, ...] = ()
    labels: Mapping[int, str] = field(default_factory=dict)  # by cluster; else its sense's clues
    clusters: Clusters | None = None  # what a `Rule` merged, so that one can be fitted

    @property
    def model(self) -> Model:
        return Model.of(self.encoder, self.scorer, self.merges)

    @property
    def senses(self) -> list[tuple[int, ...]]:
        """Each sense's fine clusters."""
        numbers = np.unique(self.groups[self.groups >= 0])
        return [tuple(np.flatnonzero(self.groups == number).tolist()) for number in numbers]


@dataclass(frozen=True)
class Clues:
    words: Array  # indices into the contexts' words, the most telling first
    weights: Array


def describe(
    word: Word,
    induced: Induced,
    index: Index,
    contexts: Contexts,
    space: LazySpace,
    *,
    with_details: bool = True,
) -> Word:
    """Tag the sample, and read each sense's share, clues and examples off the result.

    Without details, which take most of the time, it is only enough to tag with.
    """
    model, groups = induced.model, induced.senses
    predictions = model.predict(groups, contexts, space)
    sizes = np.bincount(predictions.senses + 1, minlength=len(groups) + 1)[1:]
    # A group that wins no usage is no sense. The others keep every usage that they had.
    kept = [sense for sense in np.argsort(-sizes, kind="stable").tolist() if sizes[sense]]
    if not kept:
        return replace(word, notes=(*word.notes, "Too little evidence: its contexts say nothing."))
    renumbered = np.full(len(groups) + 1, -1)
    renumbered[kept] = np.arange(len(kept))
    predictions = replace(predictions, senses=renumbered[predictions.senses])
    groups, sizes = [groups[sense] for sense in kept], sizes[kept]

    clues = find_clues(index, contexts, predictions.senses, len(groups), word.target.words)
    shares, senses = sizes / sizes.sum(), []
    for sense, group in enumerate(groups):
        clue_words = tuple(map(contexts.word, clues[sense].words.tolist()))
        senses.append(
            Sense(
                id=f"{word.name}#{sense + 1}",
                label=induced.labels.get(group[0]) or label_of(word, clue_words),
                share=float(shares[sense]),
                clues=clue_words,
                clue_weights=tuple(clues[sense].weights.tolist()),
                related=(),
                examples=(),
                clusters=group,
            )
        )
    word = replace(word, senses=tuple(senses), notes=word.notes + induced.notes, model=model)
    if not with_details:
        return word

    if induced.related is None:
        related = _related_in_space(word, contexts, clues, space())
    else:
        related = [[*dict.fromkeys(interleave(induced.related[c] for c in g))] for g in groups]
    documents, document_of = _documents(index, contexts.occurrences)
    firsts: dict[str, int] = {}  # the pieces of a long document share its id
    ids = np.array([firsts.setdefault(id, at) for at, (id, _) in enumerate(documents)])
    graph = clue_graph(contexts, clues, [group[0] for group in groups], shares)
    sentences = Sentences.of(contexts, predictions, ids[document_of], word.target.words)
    picked = []
    for sense, its_clues in enumerate(clues):
        drawn = {w for w, c in zip(graph.words, graph.clusters, strict=True) if c in groups[sense]}
        nodes = [clue for clue in its_clues.words.tolist() if contexts.word(clue) in drawn]
        picked.append(sentences.examples(sense, its_clues.words, its_clues.weights, nodes))
    rows = np.array([row for lines in picked for row in lines])
    deciding = iter(model.predict(groups, contexts[rows], space).clues())

    points, cluster_clues = placement(word.target, index, contexts, predictions.clusters, groups)
    found = contexts.occurrences
    for sense, lines in enumerate(picked):
        examples = tuple(
            replace(line, clues=tuple(next(deciding)), cluster=int(predictions.clusters[row]))
            for row, line in lines.items()
        )
        its_related = tuple(related[sense][:MOST_RELATED])
        senses[sense] = replace(senses[sense], related=its_related, examples=examples)
    return replace(
        word,
        senses=tuple(senses),
        graph=graph,
        structure=induced.structure,
        cluster_clues=cluster_clues,
        documents=documents,
        usages=Usages(
            shards=found.shards.astype(np.uint32),
            firsts=found.firsts.astype(np.uint32),
            lasts=found.lasts.astype(np.uint32),
            clusters=predictions.clusters.astype(np.int16),
            confidences=predictions.confidences.astype(np.float16),
            documents=document_of.astype(np.uint32),
            points=points,
        ),
    )


def label_of(word: Word, names: Sequence[str]) -> str:
    return ", ".join(names[:LABEL_WORDS]) or word.lemma


def interleave[T](lists: Iterable[Sequence[T]]) -> tuple[T, ...]:
    """The first item of each list, then the second of each, and so on."""
    return tuple(item for row in zip_longest(*lists) for item in row if item is not None)


def find_clues(
    index: Index, contexts: Contexts, senses: Array, count: int, target_words: tuple[str, ...]
) -> list[Clues]:
    """For each of `count` senses, the words with the most evidence for it.

    A word's evidence is its rate around the sense, times the log of how far that exceeds its
    rate elsewhere: around the other senses, and in the corpus. A source adds the square root of
    what it holds, so that one document's pet word is no clue.
    """
    vocabulary = index.vocabulary
    order = np.lexsort((contexts.sources, senses))
    mass, spread = _tally(
        contexts.tokens, contexts.sources, senses, order, count, len(contexts.ids)
    )
    totals = np.maximum(mass.sum(axis=1, keepdims=True), 1e-9)
    rates = mass / totals
    usual = vocabulary.word_counts[contexts.ids] / vocabulary.tokens
    elsewhere = (mass.sum(axis=0) - mass) / np.maximum(totals.sum() - totals, 1e-9)
    expected = (usual + np.maximum(usual, elsewhere)) / 2
    evidence = rates * np.log(np.clip(rates / expected, 1, _TELLING_RATIO))
    evidence *= (spread - 0.9) / (spread + 1) * (spread > 0)

    clues, own = [], hash_words(list(target_words))
    for weights in evidence.round(9):
        candidates = np.flatnonzero((weights > 0) & ~vocabulary.is_stop[contexts.ids])
        ranked = candidates[np.argsort(-weights[candidates], kind="stable")[: 2 * MOST_CLUES]]
        ids = contexts.ids[ranked]
        is_target = (vocabulary.word_hashes[ids, None] == own).any(axis=1)
        ranked = ranked[vocabulary.is_content[ids] & ~is_target][:MOST_CLUES]
        clues.append(Clues(ranked, (weights[ranked] / weights[ranked].max(initial=1e-30)).round(3)))
    return clues


def clue_graph(
    contexts: Contexts, clues: list[Clues], clusters: list[int], shares: Array
) -> WordGraph:
    """Each sense's best clues, joined to those that they most often share a context with."""
    best: dict[int, tuple[float, int]] = {}
    rooms = np.rint(4.5 + 15 * np.sqrt(shares)).tolist()  # a commoner sense is drawn larger
    for rank in range(MOST_CLUES):
        for sense, (its_clues, cluster) in enumerate(zip(clues, clusters, strict=True)):
            if (
                rank < len(its_clues.words)
                and rooms[sense]
                and int(its_clues.words[rank]) not in best
            ):
                rooms[sense] -= 1
                best[int(its_clues.words[rank])] = float(its_clues.weights[rank]), cluster
    if not best:
        return WordGraph()
    nodes = sorted(best, key=lambda word: clusters.index(best[word][1]))
    present = _presence(contexts, nodes).astype(np.float32)
    together = present.T @ present
    dice = 2 * together / np.add.outer(together.diagonal(), together.diagonal())
    np.fill_diagonal(dice, 0)
    strongest = np.argsort(-dice, axis=1, kind="stable")[:, :_GRAPH_DEGREE].tolist()
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(strongest) for b in row if dice[a, b]}
    owners = [best[word][1] for word in nodes]
    return WordGraph(
        words=tuple(contexts.word(word) for word in nodes),
        weights=tuple(best[word][0] for word in nodes),
        clusters=tuple(owners),
        hubs=tuple(owners.index(cluster) for cluster in clusters if cluster in owners),
        edges=tuple((a, b, round(float(dice[a, b]), 3)) for a, b in sorted(pairs)),
    )


def _presence(contexts: Contexts, words: list[int]) -> Array:
    """[usage, word] whether each of these words is there."""
    numbers = np.full(len(contexts.ids), -1)
    numbers[words] = np.arange(len(words))
    holds = np.zeros((len(contexts), len(words) + 1), bool)  # the last is for any other word
    np.put_along_axis(holds, contexts.per_token(numbers, -1), True, axis=1)
    return holds[:, :-1]


def _related_in_space(
    word: Word, contexts: Contexts, clues: list[Clues], space: Space
) -> list[list[str]]:
    topics = [
        each.weights @ space.topic_vectors(space.rows([contexts.word(clue) for clue in each.words]))
        for each in clues
    ]
    head = word.target.words[-1] if word.target.words else word.lemma
    return space.related(head, np.array(topics, np.float32), MOST_RELATED)


def _documents(
    index: Index, occurrences: Occurrences
) -> tuple[tuple[tuple[str, dict[str, str]], ...], Array]:
    """The ids and metadata of the documents that hold these, and each one's index among them."""
    records: list[tuple[str, dict[str, str]]] = []
    document_of = np.empty(len(occurrences), np.int64)
    for number, rows in occurrences.by_shard():
        shard = index.shard(number)
        distinct, inverse = np.unique(
            shard.document_of(occurrences.firsts[rows]), return_inverse=True
        )
        document_of[rows] = len(records) + inverse
        records += map(shard.record, distinct.tolist())
    return tuple(records), document_of


@kernel
def _tally(
    tokens: Array, sources: Array, senses: Array, order: Array, count: int, words: int
) -> tuple[Array, Array]:
    """[sense, word] the word's damped mass, and its number of sources. `order` groups by both."""
    mass, spread = np.zeros((count, words)), np.zeros((count, words))
    held, times = np.zeros(words), np.zeros(words)
    start = 0
    for stop in range(1, len(order) + 1):
        usage, sense = order[start], senses[order[start]]
        later = order[stop % len(order)]
        if stop < len(order) and sources[later] == sources[usage] and senses[later] == sense:
            continue
        for row in order[start : stop if sense >= 0 else start]:
            for column, word in enumerate(tokens[row]):
                if word >= 0:
                    held[word] += _NEARNESS[column]
                    times[word] += 1
        for row in order[start:stop]:
            for word in tokens[row]:
                if word >= 0 and times[word]:
                    mass[sense, word] += held[word] / np.sqrt(times[word])
                    spread[sense, word] += 1
                    held[word] = times[word] = 0
        start = stop
    return mass, spread
