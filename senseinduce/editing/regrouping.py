"""Merging, dropping and renaming senses: new groups of fine clusters, described with no text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from senseinduce.editing.entries import reparented, written_together
from senseinduce.editing.history import origin
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import note
from senseinduce.senses.naming import MERGED, find_sense, marked, with_ids
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word, WordGraph
lazy from senseinduce.methods.shared.describe import MOST_CLUES, MOST_RELATED, interleave, label_of

_FEWEST_NODES = 7


def merge(word: Word, senses: list[Sense]) -> Word:
    """The first sense takes in the others. It takes their name or mapping if it has none."""
    named = next((sense for sense in senses if "named" in sense.edits), senses[0])
    mapped = next((sense for sense in senses if sense.wordnet), senses[0])
    shares: dict[str, float] = defaultdict(float)
    for sense in senses:
        for label, share in sense.label_shares.items():
            shares[label] += share * (sense.share + 1e-9)
    total = sum(shares.values())
    shares = {label: round(share / total, 4) for label, share in Counter(shares).most_common()}
    if shares:  # labels decide the mapping, where there are any
        mapped = max(senses, key=lambda s: shares.get(s.wordnet.key, 0) if s.wordnet else -1)
    wordnet = mapped.wordnet
    if wordnet and wordnet.key in shares:
        wordnet = wordnet._replace(score=shares[wordnet.key])
    heir = replace(mapped, id=senses[0].id, label=named.label, wordnet=wordnet, label_shares=shares)
    heir = marked(heir, *(edit for sense in senses for edit in sense.edits), "merged")
    heir = written_together(heir, senses, word)
    merged = inheriting(heir, grouped(origin(word), (c for s in senses for c in s.clusters)))
    fates = dict.fromkeys((sense.id for sense in senses), MERGED + heir.id)
    others = [replace(s, parent=heir.id) if s.parent in fates else s for s in _others(word, senses)]
    return with_senses(word, [merged, *others], fates)


def drop(word: Word, senses: list[Sense]) -> Word:
    if not (others := _others(word, senses)):
        raise SettingError(f"That would leave {word.name!r} with no sense. Keep at least one.")
    word = replace(word, dropped=(*word.dropped, *(sense.clusters for sense in senses)))
    return with_senses(word, others, dict.fromkeys((s.id for s in senses), "it was dropped"))


def rename(word: Word, sense: Sense, name: str) -> Word:
    if not name or name.startswith(f"{word.name}#"):
        raise SettingError(f"{name!r} cannot be a name: it must be neither empty nor like an id.")
    if (holder := find_sense(word, name, exactly=True)) and holder != sense:
        raise SettingError(
            f"{holder.id} is already called {name!r}. Merge them, or rename it first."
        )
    return word.with_sense(marked(replace(sense, label=name), "named"))


def grouped(source: Word, clusters: Iterable[int]) -> Sense:
    """A sense with no id, put together from what the senses of `source` say of these clusters."""
    wanted, sizes = set(clusters), cluster_sizes(source)
    pieces = [_piece(source, s, wanted, sizes) for s in source.senses if wanted & set(s.clusters)]
    if len(pieces) == 1:
        piece = unwritten(unmapped(pieces[0]))
        return replace(piece, id="", edits=(), parent=None, clusters=tuple(sorted(wanted)))
    pieces.sort(key=lambda piece: -piece.share)
    weights: dict[str, float] = {}
    for piece in pieces:
        for clue, weight in zip(piece.clues, piece.clue_weights, strict=True):
            weights[clue] = weights.get(clue, 0) + weight * piece.share**0.5
    clues, clue_weights = _ranked(weights)
    label = label_of(source, clues)
    if pieces and "named" not in (largest := pieces[0]).edits:
        label = label if largest.label == label_of(source, largest.clues) else largest.label
    return Sense(
        id="",
        label=label,
        share=0.0,
        clues=clues,
        clue_weights=clue_weights,
        related=tuple(dict.fromkeys(interleave(piece.related for piece in pieces)))[:MOST_RELATED],
        examples=interleave(piece.examples for piece in pieces),
        clusters=tuple(sorted(wanted)),
    )


def inheriting(earlier: Sense, sense: Sense) -> Sense:
    """`sense` with the id, edits, mapping and entry of `earlier`, and any name that it had."""
    return replace(
        sense.mapped_like(earlier).written_like(earlier),
        id=earlier.id,
        label=earlier.label if "named" in earlier.edits else sense.label,
        edits=earlier.edits,
    )


def named_like(earlier: Sense, sense: Sense) -> Sense:
    """For a sense that is described again, but still means what it did."""
    return replace(sense, label=earlier.label, related=earlier.related or sense.related)


def unmapped(sense: Sense) -> Sense:
    return replace(sense, wordnet=None, class_name=None, label_shares={})


def unwritten(sense: Sense) -> Sense:
    return replace(sense, definition="", note="", chosen=())


def without_mapping(word: Word) -> Word:
    """For a word with new senses: one with no match would pass for a sense that WordNet lacks."""
    if word.is_mapped:
        note(f"{word.name!r} has new senses, so its mapping is removed. Run `map` again.")
    return replace(word, senses=tuple(map(unmapped, word.senses)), unseen=None)


def with_senses(word: Word, senses: Sequence[Sense], fates: Mapping[str, str] = {}) -> Word:
    """The word with these senses, and its shares, ids, graph, mapping and tagger to match.

    `fates` says what became of the ids that are no longer among them.
    """
    sizes = cluster_sizes(word)
    counts = [sum(sizes[cluster] for cluster in sense.clusters) for sense in senses]
    shared = [
        replace(sense, share=count / max(sum(counts), 1))
        for sense, count in zip(senses, counts, strict=True)
    ]
    senses = with_ids(word, sorted(shared, key=lambda sense: (-sense.share, sense.clusters)))
    senses = reparented(senses, word.senses)
    ids = {sense.id for sense in senses}
    gone = {s.id: fates.get(s.id, "it was replaced") for s in word.senses if s.id not in ids}
    unseen = word.unseen
    if unseen is not None:
        matched = {sense.wordnet.key for sense in senses if sense.wordnet}
        known = [*(s.wordnet for s in word.senses if s.wordnet and s.wordnet.gloss), *unseen]
        unseen = tuple({s.key: s for s in known if s.key not in matched}.values())
    word = replace(
        word,
        senses=tuple(senses),
        retired=word.retired | gone,
        unseen=unseen,
        graph=_redrawn(word.graph, senses),
    )
    assert word.model
    if not word.dropped:
        return replace(word, model=word.model.without_drops())
    groups = word.sense_of(range(word.cluster_count), with_dropped=True)
    is_dropped = np.arange(len(senses) + len(word.dropped)) >= len(senses)
    return replace(word, model=word.model.with_drops(groups, is_dropped))


def cluster_sizes(word: Word) -> Counter[int]:
    assert word.usages
    return Counter(word.usages.clusters.tolist())


def _others(word: Word, senses: list[Sense]) -> list[Sense]:
    return [sense for sense in word.senses if sense not in senses]


def _piece(word: Word, sense: Sense, wanted: set[int], sizes: Counter[int]) -> Sense:
    """What can be said of some of a sense's clusters. Its share is a count of usages."""
    inside = wanted & set(sense.clusters)
    size = sum(sizes[cluster] for cluster in inside)
    if inside == set(sense.clusters):
        return replace(sense, share=size)
    ours = _cluster_words(word, sense, inside, sizes)
    theirs = _cluster_words(word, sense, set(sense.clusters) - inside, sizes)
    part = size / max(sum(sizes[cluster] for cluster in sense.clusters), 1)
    weights = {
        clue: 0.5 * weight * weight / (weight + theirs[clue]) for clue, weight in ours.items()
    }
    for clue, weight in zip(sense.clues, sense.clue_weights, strict=True):
        # A clue of the whole goes where it was seen, or else to the greater part.
        seen = ours[clue] + theirs[clue]
        weights[clue] = weights.get(clue, 0) + weight * (ours[clue] / seen if seen else part > 0.5)
    clues, clue_weights = _ranked(weights)
    return replace(
        sense,
        label=label_of(word, clues),
        share=size,
        clues=clues,
        clue_weights=clue_weights,
        related=sense.related if part > 0.5 else (),
        stability=None,
        examples=tuple(example for example in sense.examples if example.cluster in inside),
    )


def _cluster_words(
    word: Word, sense: Sense, clusters: set[int], sizes: Counter[int]
) -> dict[str, float]:
    """The words that mark these clusters of a sense, weighed by their part in the sense."""
    total = max(sum(sizes[cluster] for cluster in sense.clusters), 1)
    marking = dict(enumerate(word.cluster_clues))
    words: dict[str, float] = defaultdict(float)
    for cluster in sorted(clusters):
        deciding = [clue for e in sense.examples if e.cluster == cluster for clue in e.clues]
        for rank, clue in enumerate(dict.fromkeys([*marking.get(cluster, ()), *deciding])):
            words[clue] += (sizes[cluster] + 1) / total / (rank + 1) ** 0.5
    return words


def _ranked(weights: Mapping[str, float]) -> tuple[tuple[str, ...], tuple[float, ...]]:
    best = sorted((clue for clue in weights if weights[clue]), key=lambda c: (-weights[c], c))
    best = best[:MOST_CLUES]
    return tuple(best), tuple(round(weights[clue] / weights[best[0]], 3) for clue in best)


def _redrawn(graph: WordGraph, senses: Sequence[Sense]) -> WordGraph:
    """Each node with a sense that has it as a clue, and a few nodes and a hub for each sense."""
    weights = [dict(zip(sense.clues, sense.clue_weights, strict=True)) for sense in senses]
    owners: dict[str, int] = {}
    for rank in range(_FEWEST_NODES):
        for number, sense in enumerate(senses):
            if rank < len(sense.clues):
                owners.setdefault(sense.clues[rank], number)
    for node in graph.words:
        claims = np.array([by_clue.get(node, 0) for by_clue in weights])
        if claims.any():
            owners.setdefault(node, int(claims.argmax()))
    nodes = sorted(owners, key=lambda node: (owners[node], -weights[owners[node]][node], node))
    at = {node: number for number, node in enumerate(nodes)}
    hubs = {owners[node]: at[node] for node in reversed(nodes)}
    pairs = [(graph.words[a], graph.words[b], weight) for a, b, weight in graph.edges]
    edges = [(at[a], at[b], weight) for a, b, weight in pairs if a in at and b in at]
    # How often a new node meets the others is not known, so it is tied faintly to its hub.
    joined = {*hubs.values(), *(node for edge in edges for node in edge[:2])}
    faint = min((weight for _, _, weight in edges), default=1.0)
    edges += [(hubs[owners[node]], at[node], faint) for node in nodes if at[node] not in joined]
    return WordGraph(
        words=tuple(nodes),
        weights=tuple(weights[owners[node]][node] for node in nodes),
        clusters=tuple(senses[owners[node]].clusters[0] for node in nodes),
        hubs=tuple(sorted(hubs.values())),
        edges=tuple(edges),
    )
