"""Splitting a sense: along a user's merges, down the method's tree, or afresh from text."""

from dataclasses import replace

import numpy as np
lazy from sklearn.cluster import KMeans

from senseinduce.corpus.inputs import Inputs
from senseinduce.editing.history import origin
from senseinduce.editing.regrouping import (
    cluster_sizes,
    grouped,
    inheriting,
    named_like,
    unwritten,
    with_senses,
    without_mapping,
)
from senseinduce.editing.teaching.teacher import Teacher, redescribed
from senseinduce.editing.teaching.training import Supervision, vector_encoder
from senseinduce.graphs.trees import cut
from senseinduce.methods.shared.describe import Induced
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.parallel import serial_blas
from senseinduce.runtime.reporting import option
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import marked
from senseinduce.senses.sense import Sense
from senseinduce.senses.texts import Texts, contexts_of_lines
from senseinduce.senses.word import Word

_PART_USAGES = 10  # wanted for each part that is made afresh


def split(
    inventory: Inventory, word: Word, sense: Sense, parts: int | None, index: Inputs | None
) -> tuple[Inventory, Word]:
    """The word with the sense in parts, and the inventory with any space that this took."""
    inventory, parted = _parted(inventory, word, sense, parts, index)
    return inventory, _chosen_shared_out(parted, word, sense, inventory) if sense.chosen else parted


def _chosen_shared_out(word: Word, before: Word, whole: Sense, inventory: Inventory) -> Word:
    """Each example that was chosen for the whole goes to the part that it is tagged with."""
    contexts = contexts_of_lines(whole.chosen, word, inventory)
    tags = word.predict(contexts, inventory.origin(word).space).senses.tolist()
    others = {sense.id for sense in before.senses} - {whole.id}
    parts = {number: s for number, s in enumerate(word.senses) if s.id not in others}
    homes = [parts.get(tag, whole).id for tag in tags]
    for part in parts.values():
        lines = (line for line, home in zip(whole.chosen, homes, strict=True) if home == part.id)
        part = replace(part, chosen=tuple(lines))
        word = word.with_sense(marked(part, "chosen") if part.chosen else part)
    return word


def _parted(
    inventory: Inventory, word: Word, sense: Sense, parts: int | None, index: Inputs | None
) -> tuple[Inventory, Word]:
    source = origin(word)
    groups = _groups(source, sense, parts)
    if index is None:
        if not groups:
            raise SettingError(
                f"{sense.id} has too few fine clusters to make {parts or 2} senses of. "
                f"Add {option('index', 'INDEX')}, and it is split by its usages."
            )
        return inventory, _divided(word, source, sense, groups)
    texts = Texts.open(index, inventory)
    inventory = texts.lending_space(inventory)
    teacher = Teacher(word, inventory, texts, inventory.origin(word).provenance.get("seed", 0))
    with serial_blas():
        if not groups:
            return inventory, without_mapping(_clustered(teacher, sense, parts or 2))
        return inventory, _from_text(teacher, _divided(word, source, sense, groups), sense)


def _groups(source: Word, sense: Sense, parts: int | None) -> list[list[int]]:
    """The clusters of each part, first the one that keeps the id; none if there are too few."""
    assert source.model
    sizes, merges = cluster_sizes(source), source.model.merges
    owners = [source.senses[number].id for number in source.sense_of(sense.clusters)]
    used = sorted((c for c in sense.clusters if sizes[c]), key=lambda cluster: -sizes[cluster])
    merged = len(set(owners))
    if merged > 1 and parts in (None, merged):
        keys: dict[int, object] = dict(zip(sense.clusters, owners, strict=True))
    elif len(used) < (parts := parts or 2):
        return []
    elif len(merges):
        # Only the branches that hold the sense's usages count. Others go with its largest.
        level = cut(merges, parts, regroup=lambda g: np.where(np.isin(g, g[used]), g, g[used[0]]))
        keys = {cluster: level[cluster] for cluster in sense.clusters}
    else:  # with no tree to follow, the largest clusters stand alone
        keys = {c: c if c in used[: parts - 1] else -1 for c in sense.clusters}
    groups = {key: [c for c in keys if keys[c] == key] for key in keys.values()}
    order = sorted(groups, key=lambda key: (key != sense.id, -sum(sizes[c] for c in groups[key])))
    return [groups[key] for key in order]


def _divided(word: Word, source: Word, sense: Sense, groups: list[list[int]]) -> Word:
    heirs = _heirs(sense, len(groups))
    parts = [inheriting(heir, grouped(source, g)) for heir, g in zip(heirs, groups, strict=True)]
    # A part that was once a sense of its own gets back the mapping that it had then.
    states = (state for state in word.history if state.is_mapped and state.usages is word.usages)
    former = {each.clusters: each for state in states for each in state.senses}
    parts = [part.mapped_like(former.get(part.clusters, part)) for part in parts]
    divided = with_senses(word, [*parts, *(other for other in word.senses if other != sense)])
    return divided if all(part.clusters in former for part in parts) else without_mapping(divided)


def _heirs(sense: Sense, parts: int) -> list[Sense]:
    """The first keeps the id, the name and what was written. All keep the parent."""
    other = replace(unwritten(sense), id="", edits=("split",))
    return [marked(sense, "split"), *[other] * (parts - 1)]


def _from_text(teacher: Teacher, word: Word, whole: Sense) -> Word:
    """The same senses, with clues and examples from the index. The parts of `whole` are named."""
    assert word.model
    model = word.model.without_drops()
    groups = word.sense_of(range(word.cluster_count), with_dropped=True)
    induced = Induced(model.encoder, model.scorer, groups, model.merges, structure=word.structure)
    described = redescribed(word, induced, teacher.pool(), teacher.space)
    found = {sense.clusters: sense for sense in described.senses}
    senses = [inheriting(sense, found.get(sense.clusters, sense)) for sense in word.senses]
    pairs = zip(word.senses, senses, strict=True)
    senses = [
        now if now.clusters[0] in whole.clusters else named_like(was, now) for was, now in pairs
    ]
    return with_senses(replace(described, senses=word.senses, model=word.model), senses)


def _clustered(teacher: Teacher, sense: Sense, parts: int) -> Word:
    """Part the sense's usages by k-means, and train a tagger that tells the parts apart."""
    word, space = teacher.word, teacher.space
    pool = teacher.pool(needed=round(_PART_USAGES * parts / max(sense.share, 1e-9)))
    number, tags = word.senses.index(sense), teacher.tags(pool)
    encoder = vector_encoder(word, pool, teacher.inventory)
    assert encoder
    rows = np.flatnonzero(tags == number)
    vectors = encoder.encode(pool, space).features[rows]
    if len(np.unique(vectors, axis=0)) < 2 * parts:
        raise SettingError(f"The index has too few usages of {sense.id} to make {parts} senses of.")
    found = KMeans(parts, n_init=3, random_state=teacher.seed).fit_predict(vectors)
    tags[tags > number] += parts - 1
    tags[rows] += np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found]

    # The labels of the split sense no longer say which part is meant.
    kept = [(line, label) for line, label in teacher.earlier_labels() if label != number]
    lines = [line for line, _ in kept]
    labels = np.array([label + (parts - 1) * (label > number) for _, label in kept], int)
    drafts = [*word.senses[:number], *_heirs(sense, parts), *word.senses[number + 1 :]]
    is_settled, seeds = np.ones(len(pool), bool), np.full(len(pool), -1)
    labelled = teacher.contexts(lines, pool)
    supervision = Supervision(labelled, labels, pool, tags, is_settled, seeds, bootstraps=False)
    return teacher.taught(drafts, supervision, lines, word.learner, range(number, number + parts))
