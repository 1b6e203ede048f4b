"""Fit the rules that choose a word's number of senses, and score them on words left out.

A rule's weights are searched for directly, on the scores that matter, by an evolution strategy.
It prints each rule as the source has it. The model reads about 75,000 usages, which are cached.
"""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

import senseinduce as si
from benchmarks.harness import articles, table, wikipedia
from benchmarks.tuning_sets import LANGUAGES, drawn, labelled, one_sense_nouns
from senseinduce.corpus.contexts import contexts_of, sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find, locate
from senseinduce.evaluation import metrics
from senseinduce.methods import get_method
from senseinduce.methods.base import Job
from senseinduce.methods.inducer import FEWEST_CONTEXTS
from senseinduce.methods.shared.merging import Clusters, Rule
from senseinduce.methods.substitutes import RULE
from senseinduce.runtime.parallel import serial_blas, task_map

FOLDS, GENERATIONS, POPULATION = 4, 25, 16
PENALTY = 0.002  # for a weight that moves one step from where it began
STEPS = Rule(0.3, 0.2, 0.1, 0.2, 0.2, 0.1, 0.15, 0.2, 0.1, 0.1, 0.04, 0.03, 0.01, 0.02)
WHOLE = 0.83  # of one-sense nouns: a little over the target, to allow for other words


@dataclass
class Case:
    """A word's fine clusters, and how its labelled usages fall into them."""

    lemma: str
    clusters: Clusters
    counts: np.ndarray  # [gold sense, cluster]
    scored: dict = field(default_factory=dict)

    def score(self, rule, measure):
        groups, _ = rule.senses(self.clusters)
        if (key := (groups.tobytes(), measure)) not in self.scored:
            counts = self.counts @ np.eye(groups.max() + 1)[groups]
            self.scored[key] = measure(counts[:, counts.any(axis=0)])
        return self.scored[key]


def is_whole(counts):
    return counts.shape[1] == 1


def bcubed(counts):
    return metrics.harmonic_mean(*map(metrics.bcubed_precision, (counts, counts.T)))


def avg(counts):
    return metrics.v_measure(counts), metrics.paired_f(counts)


@dataclass
class Task:
    name: str
    cases: list
    weight: float = 1
    measure: object = metrics.adjusted_rand
    least: float = 0  # a score below this costs more
    is_weighted: bool = False  # by a word's usages

    def mean(self, cases, scores):
        weights = [case.counts.sum() if self.is_weighted else 1 for case in cases]
        means = np.atleast_1d(np.average(scores, axis=0, weights=weights))
        return float(means.prod() ** (1 / len(means)))

    def score(self, rule, without=None):
        cases = [case for case in self.cases if fold(case) != without]
        return self.mean(cases, [case.score(rule, self.measure) for case in cases])

    def merit(self, rule, without):
        score = self.score(rule, without)
        return self.weight * score + 2 * max(self.weight, 1) * min(score - self.least, 0)


def fold(case):
    return zlib.crc32(case.lemma.encode()) % FOLDS


def case_of(method, job, contexts, gold):
    induced = method.induce(job)
    found = induced.scorer.score(induced.encoder.encode(contexts, job.space).features)
    senses = np.unique(gold, return_inverse=True)[1]
    counts = np.zeros((senses.max() + 1, found.shape[1]))
    np.add.at(counts, (senses, found.argmax(axis=1)), 1)
    return Case(job.target.lemma, induced.clusters, counts)


def located(usages, lang):
    """Each word's usages, as `cluster` finds them, with their gold senses."""
    documents = [si.Document(usage.text, str(number)) for number, usage in enumerate(usages)]
    index, rows = si.Index.of(documents, si.Language.of(lang)), defaultdict(list)
    target = cache(lambda lemma: resolve(index, lemma))
    found, _ = locate(index, usages, lambda usage: target(usage.lemma))
    for row in np.flatnonzero(found.firsts >= 0):
        rows[usages[row].lemma, usages[row].pos].append(row)
    for (lemma, _), own in rows.items():
        labels = (usages[row].row["senses"] for row in own)
        gold = [max(each, key=each.get) for each in labels]
        yield target(lemma), contexts_of(index, found[np.array(own)]), gold


def cases(name, make, words):
    method = get_method(name)
    with serial_blas():
        found = task_map(lambda word: make(method, *word), list(words), "Inducing")
        return [case for case in found if case]


def job_for(method, target, index, occurrences, background=None, seed=0):
    contexts, _ = sample(index, occurrences, method.sample, seed)
    return Job(target, contexts, index, background or index, None, seed)


def clustered(name, usages, lang="en", background=None, seed=0):
    def make(method, target, contexts, gold):
        job = job_for(method, target, contexts.index, contexts.occurrences, background, seed)
        return case_of(method, job, contexts, gold)

    words = list(located(usages, lang))
    get_method(name).prepare(background or words[0][1].index)
    return cases(name, make, words)


def from_text(name, index, words, seed=0):
    """Induced from raw text. Labelled usages are tagged; with none, the word has one sense."""

    def make(method, lemma, contexts=None, gold=None):
        target = resolve(index, lemma)
        job = job_for(method, target, index, find(index, target)[0], seed=seed)
        if len(job.contexts) < FEWEST_CONTEXTS:
            return None
        return case_of(method, job, contexts or job.contexts, gold or [0] * len(job.contexts))

    get_method(name).prepare(index)
    return cases(name, make, words)


def homonyms(name, index, seeds=1):
    words = [(target.lemma, *rest) for target, *rest in located(labelled("coarsewsd"), "en")]
    return [case for seed in range(seeds) for case in from_text(name, index, words, seed)]


def nouns(name, index):
    return from_text(name, index, ([noun] for noun in one_sense_nouns()))


def draws(name, size, seeds):
    tables = (list(drawn(labelled("coarsewsd"), size, seed)) for seed in range(seeds))
    return [case for usages in tables for case in clustered(name, usages)]


def ambiguous(cases, is_so=True):
    return [case for case in cases if (len(case.counts) > 1) == is_so]


def semcor(name, **given):
    """Words of a few usages are left out, to save time: no rule splits them."""
    found = clustered(name, labelled("semcor"))
    cases = [case for case in found if case.counts.sum() >= 8]
    return Task("semcor, 8+ usages: B-Cubed", cases, measure=bcubed, is_weighted=True, **given)


def search(tasks, start, free, without=None):
    generator = np.random.default_rng(0)
    steps = np.array([getattr(STEPS, name) for name in free])
    first = np.array([getattr(start, name) for name in free])

    def rule(point):
        weights = (first + steps * point).round(3).tolist()
        return start._replace(**dict(zip(free, weights, strict=True)))

    def merit(point):
        return sum(task.merit(rule(point), without) for task in tasks) - PENALTY * point @ point

    point, elite = np.zeros(len(free)), POPULATION // 3
    ranks = np.log(elite + 0.5) - np.log(np.arange(1, elite + 1))
    for generation in range(GENERATIONS):
        moves = generator.normal(size=(POPULATION // 2, len(free))) * 0.6 * 0.94**generation
        tries = point + np.vstack([moves, -moves])
        point = np.average(sorted(tries, key=merit, reverse=True)[:elite], axis=0, weights=ranks)
    return rule(point)


def fit(title, tasks, start, free):
    rules = [search(tasks, start, free.split(), without) for without in [*range(FOLDS), None]]
    rows = []
    for task in tasks:
        left_out = [case.score(rules[fold(case)], task.measure) for case in task.cases]
        scores = task.mean(task.cases, left_out), task.score(rules[-1]), task.score(Rule(height=9))
        rows.append([task.name, len(task.cases), *(f"{score:.3f}" for score in scores)])
    table(title, ["Task", "Cases", "Cross-validated", "Fitted to all", "One sense"], rows)
    fitted = rules[-1]._replace(within=None)._asdict()
    weights = (f"{k}={v}" for k, v in fitted.items() if v != Rule._field_defaults[k])
    print(f"\nRule({', '.join(weights)})", flush=True)


MODEL, COUNTS = "substitutes", "usage-graph"


def english_tasks(seeds):
    return [
        Task("coarsewsd, 50 usages: ARI", draws(MODEL, 50, 6)),
        Task("coarsewsd, 200 usages: ARI", draws(MODEL, 200, 2), 0.5),
        Task("coarsewsd, from Wikipedia: ARI", homonyms(MODEL, wikipedia(), seeds), 0.7),
        Task("senseval3: ARI", ambiguous(clustered(MODEL, labelled("senseval3"))), 0.7),
        semcor(MODEL, weight=3),
    ]


def english():
    start = Rule(centres=0.5, minority=0.1, sliver=0.3, handful=0.2, height=0.35, margin=0.04)
    free = "minority sliver handful few_usages height margin minority_margin"
    whole = Task("one-sense nouns: whole", nouns(MODEL, wikipedia()), 0.2, is_whole, WHOLE)
    fit("RULE of `substitutes`, but for its descent", [*english_tasks(1), whole], start, free)


def descent():
    """It has no say in whether a word is split, so the one-sense nouns are left out."""
    fit("RULE of `substitutes`", english_tasks(5), RULE._replace(descent=0), "descent")


def multilingual_tasks():
    found = {name: clustered(MODEL, labelled(name), lang) for name, lang in LANGUAGES.items()}
    single = [case for cases in found.values() for case in ambiguous(cases, False)]
    tasks = [
        Task(f"{name}: ARI", ambiguous(cases), is_weighted=name == "russe-rnc")
        for name, cases in found.items()
    ]
    return [*tasks, Task("their one-sense words: whole", single, 0.2, is_whole)]


def multilingual():
    start = Rule(typical=-0.7, minority=0.1, sliver=0.24, handful=0.2, height=0.4)
    free = "centres typical minority sliver handful few_usages height margin"
    fit("MULTILINGUAL", multilingual_tasks(), start, free)


def fine():
    cases = clustered(MODEL, labelled("senseval3"))
    tasks = [Task("senseval3: AVG", cases, measure=avg, is_weighted=True)]
    start = Rule(typical=-0.7, sliver=0.02, height=0.62, within=RULE)
    starts = (start._replace(fewest=fewest) for fewest in range(1, 12))
    fit("FINE", tasks, max(starts, key=tasks[0].score), "centres minority height")


def counts_tasks():
    corpora = {65: wikipedia()} | {m: si.Index.build(articles(m)) for m in (5, 1)}
    senseval = labelled("senseval3")
    alone, lent = (
        [case for seed in range(4) for case in clustered(COUNTS, senseval, "en", own, seed)]
        for own in (None, wikipedia())
    )
    tables = {"senseval3": alone, "senseval3, with Wikipedia": lent}
    return [
        *(
            Task(f"coarsewsd, from {millions}M words: ARI", homonyms(COUNTS, index, 3))
            for millions, index in corpora.items()
        ),
        Task("coarsewsd, 50 usages: ARI", draws(COUNTS, 50, 6)),
        *(Task(f"{name}: AVG", own, 1, avg, is_weighted=True) for name, own in tables.items()),
        *(Task(f"{name}: ARI", own) for name, own in tables.items()),
        Task("spanish: ARI", ambiguous(clustered(COUNTS, labelled("spanish"), "es"))),
        semcor(COUNTS),
        Task("one-sense nouns: whole", nouns(COUNTS, wikipedia()), 0.2, is_whole, WHOLE),
        Task("the same in 5M words", nouns(COUNTS, corpora[5]), 0.2, is_whole),
    ]


def counts():
    """No task may fall below the rule that the search starts from, which is release 0.1.0's.

    With every weight free, it splits small tables too finely, so those keep closer to the start.
    """
    start = Rule(0, 0, 0.26, 0.63, -0.28, 0.25, 0.3, 1.5, 0.33, 0.25, 0.42)
    tasks = [replace(task, least=task.least or task.score(start)) for task in counts_tasks()]
    rows = [[task.name, f"{task.score(start):.3f}"] for task in tasks]
    table("Where the search starts", ["Task", "Score"], rows)
    fit("RULE of `usage-graph`", tasks, start, " ".join(Rule._fields[:-3]))
    fit("TABLE_RULE", tasks, start, "few_sources few_usages height margin descent")


def main():
    english()
    descent()
    multilingual()
    fine()
    counts()


if __name__ == "__main__":
    main()
