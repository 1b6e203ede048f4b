"""Chooses the defaults that `hyperlex` and `pagerank` share, by cross-validation over words.

Senses are induced from Wikipedia and then tag labelled usages. Every word is scored under the same
random draws of the settings, and the draw that does best on the words of four folds is tested on
the fifth. Each set has an equal say. The levels are those left by a wider search on 81 words.
"""

import random
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from benchmarks.harness import table, wikipedia
from benchmarks.tuning_sets import labelled
from senseinduce.corpus.contexts import Contexts, contexts_of, sample
from senseinduce.corpus.index import Index
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import Occurrences, find
from senseinduce.corpus.target import Target
from senseinduce.corpus.usage_tables import by_word, documents_of
from senseinduce.evaluation.metrics import adjusted_rand, contingency
from senseinduce.evaluation.pseudowords import choose_groups
from senseinduce.methods.base import Job
from senseinduce.methods.hyperlex import HyperLex
from senseinduce.methods.pagerank import PageRank
from senseinduce.runtime.parallel import serial_blas

LEVELS = {  # the first is release 0.1.0's
    "keyness": [2.0, 2.8],
    "max_distance": [0.9, 0.8],
    "reach": [0.6, 0.45],
    "hub_degree": [2, 1],
    "min_frequency": [0.003, 0.001],
    "emphasis": [2.0, 3.0],
    "decay": [0.5, 0.25, 0.75],
    "merge": [0.67, 0.71, 0.74, 0.77],
    "min_share": [0.03, 0.01, 0.02],
}
RELEASED = {name: levels[0] for name, levels in LEVELS.items()}
DRAWS, FOLDS = 120, 5
MOST_WORDS = 40  # of a set
FEWEST = 300  # occurrences in Wikipedia
TESTED = 300  # usages of a pseudo-word


class Case(NamedTuple):
    set: str
    job: Job
    tested: Contexts
    gold: list[str]

    def ari(self, method):
        """Usages with no vote make a cluster of their own."""
        induced = method.induce(self.job)
        senses = induced.model.predict(induced.senses, self.tested, self.job.space).senses
        return adjusted_rand(contingency(self.gold, senses.tolist()))


def job_of(target, occurrences):
    contexts, _ = sample(wikipedia(), occurrences, HyperLex.sample, 0)
    return Job(target, contexts, wikipedia(), wikipedia(), None, 0)


def real_words(name, *sets):
    """Nouns with several senses."""
    rows = [usage for each in sets for usage in labelled(each) if usage.pos == "n"]
    index, cases = Index.of(documents_of(rows), wikipedia().language), []
    located = by_word(index, rows).occurrences
    lemmas = list(dict.fromkeys(usage.lemma for usage in rows))
    for lemma in random.Random(0).sample(lemmas, len(lemmas)):
        own = [n for n, u in enumerate(rows) if u.lemma == lemma and located.firsts[n] >= 0]
        own = random.Random(0).sample(own, min(len(own), TESTED))
        gold = [next(iter(rows[n].row["senses"])) for n in own]
        target = resolve(wikipedia(), lemma)
        found, _ = find(wikipedia(), target)
        if len(set(gold)) > 1 and len(found) >= FEWEST and len(cases) < MOST_WORDS:
            tested = contexts_of(index, located[np.array(own)])
            cases.append(Case(name, job_of(target, found), tested, gold))
    return cases


def pseudo_word(group):
    """Tested on lone sentences, as the other sets mostly are."""
    index = wikipedia()
    found = {word: find(index, resolve(index, word))[0] for word in group}
    job = job_of(Target("+".join(group), words=tuple(group)), Occurrences.joined(found.values()))
    tested, rest = job.contexts[:TESTED], job.contexts[TESTED:]
    words = {
        place: word
        for word, own in found.items()
        for place in zip(own.shards.tolist(), own.firsts.tolist(), strict=True)
    }
    places = zip(tested.occurrences.shards, tested.occurrences.firsts, strict=True)
    tested = replace(tested, tokens=np.where(tested.in_sentence(), tested.tokens, -1))
    return Case("pseudo-words", replace(job, contexts=rest), tested, [words[p] for p in places])


def all_cases():
    return [
        *real_words("CoarseWSD", "coarsewsd"),
        *real_words("MuCoW", "mucow-en-de"),
        *real_words("Senseval-3, line, interest", "senseval3", "line-interest"),
        *map(pseudo_word, choose_groups(wikipedia(), MOST_WORDS)),
    ]


def drawn_settings():
    """Each level of a setting comes up equally often."""
    chance = random.Random(0)
    columns = [chance.sample(each * (DRAWS // len(each)), DRAWS) for each in LEVELS.values()]
    return [dict(zip(LEVELS, row, strict=True)) for row in zip(*columns, strict=True)]


def best_draw(draws, scores, sets):
    """From [word, draw] scores, and each word's set."""
    means = np.mean([scores[sets == name].mean(axis=0) for name in set(sets)], axis=0)
    return draws[means.argmax()]


def main():
    cases, draws = all_cases(), drawn_settings()
    sets, folds = np.array([case.set for case in cases]), np.arange(len(cases)) % FOLDS
    shared = {name: level for name, level in RELEASED.items() if PageRank.takes(name)}
    del shared["min_frequency"]  # which is PageRank's own
    with serial_blas():
        scores = np.array([[case.ari(HyperLex(**draw)) for draw in draws] for case in cases])
        chosen = [best_draw(draws, scores[folds != k], sets[folds != k]) for k in range(FOLDS)]
        fitted = best_draw(draws, scores, sets)
        systems = {
            "`hyperlex`, release 0.1.0's defaults": [HyperLex(**RELEASED)] * FOLDS,
            "`hyperlex`, words left out": [HyperLex(**settings) for settings in chosen],
            "`hyperlex`, as shipped": [HyperLex()] * FOLDS,
            "`pagerank`, release 0.1.0's defaults": [PageRank(**shared)] * FOLDS,
            "`pagerank`, as shipped": [PageRank()] * FOLDS,
        }
        rows = []
        for name, methods in systems.items():
            aris = np.array([case.ari(methods[k]) for case, k in zip(cases, folds, strict=True)])
            means = [aris[sets == each].mean() for each in dict.fromkeys(sets)]
            rows.append([name, *(f"{mean:.3f}" for mean in (*means, np.mean(means)))])
    sizes = (f"{name} ({np.count_nonzero(sets == name)})" for name in dict.fromkeys(sets))
    table("Mean ARI; one cluster gets 0", ["System", *sizes, "Mean"], rows)
    shipped = asdict(HyperLex())
    table(
        "The settings",
        ["Setting", "Fitted", "Shipped", "In each fold"],
        [[name, fitted[name], shipped[name], [each[name] for each in chosen]] for name in LEVELS],
    )


if __name__ == "__main__":
    main()
