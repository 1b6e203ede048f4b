"""Giving a word a newly trained tagger, and describing its senses again to match."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.lookup import resolve
from senseinduce.editing.history import origin
from senseinduce.editing.regrouping import (
    grouped,
    inheriting,
    named_like,
    with_senses,
    without_mapping,
)
from senseinduce.editing.teaching.labels import Annotation, identity
from senseinduce.editing.teaching.sampling import pool_of
from senseinduce.editing.teaching.training import DEFAULT, Supervision, train
from senseinduce.methods.shared.describe import Induced, describe
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import find_sense, listing, marked, tidy, why_not_found
from senseinduce.senses.sense import Sense
from senseinduce.senses.texts import Texts, contexts_of_lines
from senseinduce.senses.word import Word
from senseinduce.vectors.space import LazySpace, Space

_POOL = 2500
_EXAMPLES = 12
Seeds = Mapping[str, Sequence[str]]  # a sense's name, and words that occur near it


def new_sense(name: str = "") -> Sense:
    return Sense("", name, 0.0, (), (), (), (), (), edits=("named",) * bool(name))


def redescribed(word: Word, induced: Induced, pool: Contexts, space: LazySpace) -> Word:
    """The word as found in other text. Notes stay, unless they said why it had no senses."""
    described = describe(replace(word, senses=()), induced, pool.index, pool, space)
    if not described.senses:
        raise SettingError(f"The contexts of {word.name!r} in the index say nothing. Give another.")
    return replace(described, notes=word.notes if word.senses else ())


@dataclass(frozen=True)
class Teacher:
    """Teaches one word. Senses are numbered as in `drafts`, and the dropped ones follow."""

    word: Word
    inventory: Inventory
    texts: Texts | None
    seed: int

    def space(self) -> Space:
        return self.inventory.origin(self.word).space()

    def pool(self, needed: int = 0) -> Contexts:
        """Unlabelled usages: a sample of the index, or failing that the word's examples."""
        if self.texts:
            return pool_of(self.word, self.inventory, self.texts, _POOL, self.seed, needed)
        if self.word.dropped or not all(sense.examples for sense in self.word.senses):
            raise SettingError(
                f"{self.word.name!r} has a dropped sense or one with no examples, and it takes "
                f"text to learn those again. Add {option('index', 'INDEX')}."
            )
        return contexts_of_lines(self._examples, self.word, self.inventory)

    def tags(self, contexts: Contexts) -> Array:
        """[usage] its position among the word's senses and dropped senses as they are, or -1."""
        return self.word.predict(contexts, self.space, with_dropped=True).senses

    def earlier_labels(self) -> list[tuple[Example, int]]:
        lines = self.word.labels
        senses = self.word.sense_of([line.cluster for line in lines], with_dropped=True)
        return list(zip(lines, senses.tolist(), strict=True))

    def contexts(self, lines: Sequence[Example], pool: Contexts) -> Contexts:
        return contexts_of_lines(lines, self.word, self.inventory) if lines else pool[:0]

    def taught(
        self,
        drafts: Sequence[Sense],
        supervision: Supervision,
        lines: Sequence[Example],
        learner: str,
        parts: Collection[int] = (),
    ) -> Word:
        """`lines` are the supervision's labelled usages. `parts` are drafts that a split made."""
        learner = learner or DEFAULT
        numbers, tagger = train(self.word, self.inventory, supervision, learner, self.seed)
        if not tagger:
            return self._as_one(drafts[numbers[0]], lines)
        induced = Induced(*tagger, np.arange(len(numbers)))
        clusters = numbers.searchsorted(supervision.labels).tolist()
        lines = [replace(line, cluster=c) for line, c in zip(lines, clusters, strict=True)]
        if self.texts:
            described = redescribed(self.word, induced, supervision.pool, self.space)
            assert described.usages
            tags = described.usages.clusters
        else:
            described = self._estimated(induced, supervision, lines)
            tags = induced.model.predict(induced.senses, supervision.pool, self.space).senses

        found = {sense.clusters[0]: sense for sense in described.senses}
        senses, dropped = [], []
        for cluster, number in enumerate(numbers.tolist()):
            if number >= len(drafts):
                dropped.append((cluster,))
                continue
            # A sense that only the labels show is still a sense.
            sense = found.get(cluster) or replace(new_sense(), label=drafts[number].label)
            taught_lines = tuple(line for line in lines if line.cluster == cluster)[:_EXAMPLES]
            sense = replace(sense, clusters=(cluster,), examples=sense.examples or taught_lines)
            if number not in parts and _is_same(supervision.priors == number, tags == cluster):
                sense = named_like(drafts[number], sense)
            senses.append(marked(inheriting(drafts[number], sense), "taught"))
        word = replace(described, senses=self.word.senses, dropped=tuple(dropped))
        return with_senses(replace(word, labels=tuple(lines), learner=learner), senses)

    @property
    def _examples(self) -> list[Example]:
        return [example for sense in self.word.senses for example in sense.examples]

    def _as_one(self, draft: Sense, lines: Sequence[Example]) -> Word:
        """Where all usages are of one sense, there is nothing to tell apart."""
        if not self.word.senses:
            raise SettingError(f"{self.word.name!r} has no senses yet, so label two or more.")
        whole = grouped(origin(self.word), (c for s in self.word.senses for c in s.clusters))
        labels = tuple(replace(line, cluster=whole.clusters[0]) for line in lines)
        word = replace(self.word, labels=labels)
        return with_senses(word, [marked(inheriting(draft, whole), "taught")])

    def _estimated(
        self, induced: Induced, supervision: Supervision, lines: Sequence[Example]
    ) -> Word:
        """Without text, each old fine cluster goes where most of the usages at hand in it go."""
        word, size, space = self.word, len(induced.groups), self.space
        assert word.usages
        predictions = induced.model.predict(induced.senses, supervision.pool, space)
        examples = [
            replace(example, cluster=cluster, clues=tuple(clues))
            for example, cluster, clues in zip(
                self._examples, predictions.senses.tolist(), predictions.clues(), strict=True
            )
        ]
        before = [example.cluster for example in self._examples]
        before += word.predict(supervision.labelled, space, with_dropped=True).clusters.tolist()
        votes = np.zeros((word.cluster_count + 1, size + 1))  # -1 is for none
        np.add.at(votes, (before, [line.cluster for line in (*examples, *lines)]), 1)
        homes = np.full(len(votes), -1)
        for sense in word.senses:
            its_votes = votes[list(sense.clusters), :-1]
            homes[list(sense.clusters)] = (
                its_votes + its_votes.sum(axis=0) / (its_votes.sum() + 1)
            ).argmax(axis=1)

        source = origin(word)
        senses = tuple(
            replace(
                grouped(source, np.flatnonzero(homes == cluster).tolist()),
                clusters=(cluster,),
                examples=tuple(e for e in examples if e.cluster == cluster)[:_EXAMPLES],
            )
            for cluster in range(size)
        )
        usages = replace(word.usages, clusters=homes[word.usages.clusters].astype(np.int16))
        word = replace(word, structure=None, cluster_clues=tuple(s.clues for s in senses))
        return replace(word, senses=senses, usages=usages, model=induced.model)


@dataclass
class Plan:
    """What one word is to be taught. Its senses are numbered as they are named."""

    word: Word
    allows_new: bool
    replaces: bool
    drafts: list[Sense] = field(default_factory=list)
    labels: dict[tuple[str, str], tuple[Annotation, int]] = field(default_factory=dict)
    seeds: dict[int, Sequence[str]] = field(default_factory=dict)
    has_unknown_names: bool = False

    def add(self, labels: Sequence[Annotation], seeds: Seeds) -> list[str]:
        """Take these in, and say what is wrong with them."""
        problems = []
        for label in labels:
            if (number := self._number(label.sense)) is None:
                problems.append(f"{label.where}: {why_not_found(self.word, label.sense)}")
                continue
            first, its_number = self.labels.setdefault(identity(label.line), (label, number))
            if its_number != number:
                problems.append(
                    f"{label.where}: this usage is {label.sense!r} here, but {first.sense!r} in "
                    f"{first.where}. Keep one of them."
                )
        for name, words in seeds.items():
            if (number := self._number(name)) is None:
                problems.append(why_not_found(self.word, name))
            else:
                more = [words] if isinstance(words, str) else words
                self.seeds[number] = [*self.seeds.get(number, ()), *more]
        return problems

    def taught(self, teacher: Teacher, learner: str, bootstraps: bool) -> Word:
        word, named = self.word, len(self.drafts)
        if not self.replaces:
            self.drafts += [sense for sense in word.senses if sense not in self.drafts]
        # Where each sense and dropped sense now stands; the last entry is for none.
        moved = np.full(len(word.groups(with_dropped=True)) + 1, -1)
        for number, sense in enumerate(word.senses):
            moved[number] = self.drafts.index(sense) if sense in self.drafts else -1
        if not self.replaces:
            moved[len(word.senses) : -1] = len(self.drafts) + np.arange(len(word.dropped))

        known = {key: (label.line, number) for key, (label, number) in self.labels.items()}
        for line, number in teacher.earlier_labels():
            if moved[number] >= 0:
                known.setdefault(identity(line), (line, int(moved[number])))
        lines = [known[key][0] for key in sorted(known)]
        labels = np.array([known[key][1] for key in sorted(known)], int)

        pool = teacher.pool(needed=_POOL if self.seeds else 0)  # a seed word may be rare
        labelled, priors = teacher.contexts(lines, pool), moved[teacher.tags(pool)]
        seeds = self._seeded(pool)
        # A sense that the user neither names nor corrects is left as it is.
        concerned = [*range(named), *labels, *moved[teacher.tags(labelled)]]
        concerned += _holding_most(priors, seeds)
        is_settled = ~np.isin(priors, concerned) & (priors >= 0)
        supervision = Supervision(labelled, labels, pool, priors, is_settled, seeds, bootstraps)
        taught = teacher.taught(self.drafts, supervision, lines, learner)
        if lost := [draft for draft in self.drafts if draft.id in taught.retired]:
            note(f"No usage is left in {listing(lost)}, so it is retired.")
        return taught if all(draft.id for draft in self.drafts) else without_mapping(taught)

    def _number(self, name: str) -> int | None:
        name = tidy(name)
        sense = next((draft for draft in self.drafts if name and draft.id == name), None)
        sense = sense or find_sense(self.word, name, exactly=self.allows_new)
        if sense is None:
            if not (name and self.allows_new) or name.startswith(f"{self.word.name}#"):
                self.has_unknown_names = True
                return None
            alike = (d for d in self.drafts if not d.id and d.label.casefold() == name.casefold())
            sense = next(alike, new_sense(name))
        if sense not in self.drafts:
            self.drafts.append(sense)
        return self.drafts.index(sense)

    def _seeded(self, pool: Contexts) -> Array:
        """[usage] the sense whose seed words it holds, if it holds no other's; or -1."""
        holds = np.zeros((len(pool), len(self.drafts)), bool)
        ids = {word: id for id, word in enumerate(pool.words)}
        for number, words in self.seeds.items():
            for typed in words:
                # In "striped bass", the word is the usage's own, and need not be nearby too.
                others = set(resolve(pool.index, typed).words) - set(self.word.target.words)
                parts = [ids.get(part, -2) for part in others]
                is_held = np.all([(pool.tokens == part).any(axis=1) for part in parts or [-2]], 0)
                if not is_held.any():
                    note(f"The seed {typed!r} is never near {self.word.name!r} in the sample.")
                holds[:, number] |= is_held
        seeded = np.where(holds.sum(axis=1) == 1, holds.argmax(axis=1), -1)
        if barren := [self.drafts[number].label for number in self.seeds if number not in seeded]:
            raise SettingError(
                f"No usage of {self.word.name!r} has seed words of {barren[0]!r} alone. "
                "Give commoner words, such as the clues that `show` prints."
            )
        return seeded


def _is_same(before: Array, after: Array) -> bool:
    """Whether a sense has kept half of its usages, and they are half of those that it has now."""
    return bool(2 * (before & after).sum() >= max(before.sum(), after.sum(), 1))


def _holding_most(priors: Array, seeds: Array) -> list[int]:
    """For each seeded sense, the earlier sense that most of its usages were in."""
    seeded = np.unique(seeds[seeds >= 0])
    return [int(np.bincount(priors[seeds == sense] + 1).argmax()) - 1 for sense in seeded]
