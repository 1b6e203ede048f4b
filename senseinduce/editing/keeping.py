"""Carrying ids, names, edits and labels over to senses that were induced again."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.editing.entries import reparented
from senseinduce.editing.history import origin, recorded
from senseinduce.editing.regrouping import grouped, inheriting, unmapped, with_senses
from senseinduce.editing.teaching.labels import Annotation, identity
from senseinduce.editing.teaching.teacher import Plan, Teacher
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.parallel import parallel_map, serial_blas
from senseinduce.runtime.reporting import note
from senseinduce.senses.contents import as_log
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import listing
from senseinduce.senses.sense import Sense
from senseinduce.senses.texts import Texts, contexts_of_lines
from senseinduce.senses.word import Word

_FEWEST_EXAMPLES = 0.2  # of an old sense's, for a new sense to continue it; or else
_ENOUGH_EXAMPLES = 3


def carry_over(old: Inventory, new: Inventory, index: Index) -> Inventory:
    """`new`, whose senses came from `index`, with the ids and the edits of `old`.

    A new sense continues an old one if each tagger finds the other's usages in it. So a sense
    that only the new text has gets a new id, though the old tagger must call it something.
    """
    old.language.check_matches(new.language, "The corpus", "the senses to keep")
    edited = old.contents.edited.intersection(new)
    if lost := sorted(name for name in edited if not new[name].senses):
        raise SettingError(
            f"Your edits of {', '.join(lost)} would be lost, as no new senses are there to carry "
            "them. Leave those words out, or give a corpus that has more of them."
        )
    texts = Texts(index)
    if any(old[name].labels or _written(old[name]) for name in edited):
        new = texts.lending_space(new)

    def carried(name: str) -> Word:
        word = _matched(old, new, index, name)
        word = _taught_again(old[name], word, new, texts)
        if gone := [sense for sense in old[name].senses if sense.id in word.retired]:
            note(f"Not found again, and retired: {listing(gone)}.")
        return word

    names = [name for name in new if name in old.targets and new[name].senses]
    with serial_blas():
        words = list(parallel_map(carried, names))
    return new.with_words(words, as_log([], edited)).inheriting(old)


def _matched(old: Inventory, new: Inventory, index: Index, name: str) -> Word:
    before, after = old[name], new[name]
    if not before.senses:
        return after
    homes = _assignments(
        before, after, _overlaps(before, old, after, index), _shown(before, after, new)
    )
    groups = defaultdict(list)
    for cluster, home in homes.items():
        groups[home].append(cluster)
    senses, dropped = [], []
    for home, clusters in groups.items():
        if home >= len(before.senses):
            dropped.append(tuple(sorted(clusters)))
            continue
        sense = grouped(after, clusters)
        senses.append(inheriting(before.senses[home], sense) if home >= 0 else sense)
    if not senses:
        raise SettingError(f"All the new senses of {name!r} are ones that you dropped.")
    ids = {sense.id for sense in senses}
    gone = [sense for sense in before.senses if sense.id not in ids]
    word = replace(after, senses=before.senses, retired=before.retired, dropped=tuple(dropped))
    if all(sense.id for sense in senses):
        word = replace(word, unseen=before.unseen)
    else:  # a new sense with no mapping would pass for one that WordNet lacks
        senses = list(map(unmapped, senses))
    word = with_senses(word, senses, {sense.id: "it was not found again" for sense in gone})
    if {sense.clusters for sense in senses} == {sense.clusters for sense in after.senses}:
        return replace(word, graph=after.graph)
    # Later edits regroup what the method found, so it stays, as a state that undo never reaches.
    return recorded(after, word)


def _overlaps(before: Word, old: Inventory, after: Word, index: Index) -> Array:
    """[new cluster, old sense or dropped sense] how many of the new sample are in both."""
    assert after.usages
    usages = after.usages
    sample = Occurrences(*np.array([usages.shards, usages.firsts, usages.lasts], np.int64))
    space = old.origin(before).space
    tags = before.predict(contexts_of(index, sample), space, with_dropped=True).senses
    counts = np.zeros((after.cluster_count + 1, len(before.groups(with_dropped=True)) + 1))
    np.add.at(counts, (usages.clusters, tags), 1)
    return counts[:-1, :-1]


def _shown(before: Word, after: Word, new: Inventory) -> Array:
    """[new sense, old sense or dropped sense] whether the old one's examples show up in the new."""
    shown = np.zeros((len(after.senses), len(before.groups(with_dropped=True))), bool)
    dropped = [grouped(origin(before), clusters) for clusters in before.dropped]
    for old, sense in enumerate([*before.senses, *dropped]):
        if not (lines := sense.examples):  # then the old tagger alone decides
            shown[:, old] = True
            continue
        contexts = contexts_of_lines(lines, after, new)
        tags = after.predict(contexts, new.origin(after).space, with_dropped=True).senses
        counts = np.bincount(tags + 1, minlength=len(after.senses) + 1)[1:]
        shown[:, old] = counts >= min(_FEWEST_EXAMPLES * len(lines), _ENOUGH_EXAMPLES)
    return shown


def _assignments(before: Word, after: Word, overlaps: Array, shown: Array) -> dict[int, int]:
    """Each new cluster's old sense; or, where it has none, a negative number for its new sense."""
    is_edited = np.array([bool(s.edits) for s in before.senses] + [True] * len(before.dropped))
    homes, claims = {}, []
    for number, sense in enumerate(after.senses):
        counts = overlaps[list(sense.clusters)] * shown[number]
        # A user's sense takes its own clusters wherever they now are. Others follow the method.
        left = []
        for cluster, overlap in zip(sense.clusters, counts, strict=True):
            best = int((overlap if overlap.any() else counts.sum(axis=0)).argmax())
            if counts.any() and is_edited[best]:
                homes[cluster] = best
            else:
                homes[cluster] = -1 - number
                left.append(cluster)
        totals = overlaps[left].sum(axis=0) * shown[number] * ~is_edited
        claims += [(-totals[old], int(old), left) for old in np.flatnonzero(totals)]
    for _, old, clusters in sorted(claims):
        if homes[clusters[0]] < 0 and old not in homes.values():
            homes |= dict.fromkeys(clusters, old)
    return homes


def _taught_again(before: Word, word: Word, new: Inventory, texts: Texts) -> Word:
    """A taught tagger belongs to the old word space, so the labels train another."""
    owners = before.sense_of([line.cluster for line in before.labels]).tolist()
    ids = {sense.id for sense in word.senses}
    pairs = [
        (line, before.senses[n]) for line, n in zip(before.labels, owners, strict=True) if n >= 0
    ]
    # What a user wrote of a sense must not go with it, so its examples stand in for labels.
    labelled = {identity(line) for line, _ in pairs}
    for sense in (sense for sense in _written(before) if sense.id not in ids):
        if not sense.best_examples:
            raise SettingError(
                f"The entry of {listing([sense])} would be lost: the sense was not found again, "
                "and has no example to be learned from. Choose one for it, or drop it."
            )
        note(f"Not found again, and kept for its entry: {listing([sense])}.")
        pairs += [(line, sense) for line in sense.best_examples if identity(line) not in labelled]
    if not pairs:
        return word
    # A labelled sense is a sense, even if the method did not find it again.
    absent = {s.id: s if word.is_mapped else unmapped(s) for _, s in pairs if s.id not in ids}
    plan = Plan(word, allows_new=False, replaces=False, drafts=list(absent.values()))
    plan.add([Annotation("", line, sense.id) for line, sense in pairs], {})
    teacher = Teacher(word, new, texts, new.origin(word).provenance.get("seed", 0))
    taught = plan.taught(teacher, before.learner, bootstraps=False)
    parents = {sense.id: sense.parent for sense in before.senses}
    senses = [replace(sense, parent=parents.get(sense.id)) for sense in taught.senses]
    retired = {id: fate for id, fate in taught.retired.items() if id not in absent}
    return replace(taught, senses=tuple(reparented(senses, before.senses)), retired=retired)


def _written(word: Word) -> list[Sense]:
    return [sense for sense in word.senses if sense.definition or sense.note or sense.chosen]
