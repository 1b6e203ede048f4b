"""The accuracy of `usage-graph`, over five seeds, beside the trivial baselines."""

import random
import statistics
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

import senseinduce as si
from benchmarks.harness import (
    COARSEWSD,
    DATA,
    SEEDS,
    WORK,
    articles,
    induce_then_tag,
    lemmas,
    peer,
    score_tags,
    spread,
    table,
    usages,
    wikipedia,
)
from benchmarks.tuning_sets import LANGUAGES, drawn, drawn_nouns, labelled, listed_nouns, path_of
from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import Occurrences, find
from senseinduce.evaluation.metrics import harmonic_mean
from senseinduce.methods import get_method
from senseinduce.methods.inducer import Inducer

COUNTS = {"method": "usage-graph"}
RARE_SHARE = 0.02


def bcubed(scores, fewest=0):
    """B-Cubed F of each word, weighted by its usages."""
    words = [word for word in scores.words.values() if word["usages"] >= fewest]
    values = [harmonic_mean(word["bcubed_precision"], word["bcubed_recall"]) for word in words]
    return np.average(values, weights=[word["usages"] for word in words])


def ambiguous_ari(scores):
    """One cluster would score 1 on the other words."""
    return statistics.mean(w["ari"] for w in scores.words.values() if w["gold_senses"] > 1)


def metric(name):
    return lambda scores: scores[name]


AVG_2010 = {"AVG": "avg_2010", "V-measure": "v_measure", "paired F": "paired_f"}
AVG_2013 = {"AVG": "avg_2013", "fuzzy NMI": "fuzzy_nmi", "fuzzy B-Cubed": "fuzzy_bcubed"}
SETS = {  # a set's language, and its metrics
    "tune/senseval3": ("en", {"AVG": metric("avg_2010")}),
    "tune/semcor": ("en", {"B-Cubed": bcubed, "B-Cubed, 50+ usages": partial(bcubed, fewest=50)}),
    **{f"tune/{name}": (lang, {"ARI": ambiguous_ari}) for name, lang in LANGUAGES.items()},
    "tune/russe-rnc": ("ru", {"weighted ARI": metric("ari_weighted")}),
    "report/semeval2010": ("en", {name: metric(key) for name, key in AVG_2010.items()}),
    "report/semeval2013": ("en", {name: metric(key) for name, key in AVG_2013.items()}),
}


def baselines(gold):
    """One cluster a word, one a usage, and four at random."""
    generator = random.Random(0)
    for label in (lambda u: "", lambda u: u.id, lambda u: generator.randrange(4)):
        tags = [si.Tag(u.id, u.lemma, 0, 0, f"s{label(u)}", pos=u.pos) for u in usages(gold)]
        yield score_tags(gold, tags)


def from_raw_text():
    rows = []
    for millions in (65, 5, 1):
        index = wikipedia() if millions == 65 else si.Index.build(articles(millions))
        runs = [induce_then_tag(index, seed=seed, **COUNTS)[0] for seed in SEEDS]
        counted = (statistics.mean(run[m] for run in runs) for m in ("senses_per_word", "coverage"))
        ari = spread(run["ari"] for run in runs)
        rows.append([f"usage-graph, {millions}M words", ari, *(f"{mean:.2f}" for mean in counted)])
    peer("lsa")
    others = {"peers.py lsa": si.score(COARSEWSD, WORK / "lsa.jsonl")}
    others |= zip(["one cluster", "singletons", "random"], baselines(COARSEWSD), strict=True)
    for name, scores in others.items():
        rows.append([name, f"{scores['ari']:.3f}", f"{scores['senses_per_word']:.2f}", "1.00"])
    header = ["System", "Mean ARI", "Senses used a word", "Coverage"]
    table("tune/coarsewsd, induced from Wikipedia and then tagged", header, rows)


def clustering(systems, seeds=SEEDS):
    """The scores of `cluster` under each system's options."""
    rows = []
    for name, (lang, metrics) in SETS.items():
        gold, runs = path_of(name), []
        for options in systems.values():
            own = seeds if lang == "en" or "background" not in options else []
            found = (si.cluster(gold, lang=lang, seed=seed, **options) for seed in own)
            runs.append([score_tags(gold, each.tags) for each in found])
        runs += [[scores] for scores in baselines(gold)]
        for label, measure in metrics.items():
            rows.append([name, label, *(spread(map(measure, own)) if own else "-" for own in runs)])
    table("`cluster`", ["Set", "Metric", *systems, "One cluster", "Singletons", "Random"], rows)


def few_usages(**options):
    tables = (list(drawn(labelled("coarsewsd"), 50, seed)) for seed in range(10, 20))
    runs = (score_tags(gold, si.cluster(gold, **options).tags)["ari"] for gold in tables)
    table("`cluster` of tune/coarsewsd: ten draws of 50 usages a word", ["ARI"], [[spread(runs)]])


def tables():
    few_usages(**COUNTS)
    clustering({"Alone": COUNTS, "With Wikipedia": COUNTS | {"background": wikipedia()}})


def nouns_left_whole(seeds=SEEDS, **options):
    def whole(nouns, seed):
        words = si.induce(wikipedia(), nouns, seed=seed, **options).values()
        return statistics.mean(len(word.senses) == 1 for word in words)

    lists = {
        "tune/monosemous.txt": listed_nouns(),
        "Drawn by its rule, and fitted to": drawn_nouns()[:64],
        "Drawn by its rule, and not fitted to": drawn_nouns()[64:],
    }
    rows = [[name, spread(whole(own, seed) for seed in seeds)] for name, own in lists.items()]
    table("One-sense nouns given one sense; target 0.80", ["64 nouns", "Share"], rows)


def one_sense():
    nouns_left_whole(**COUNTS)
    print(f"\nA {RARE_SHARE:.0%} sense is found in {spread(map(rare_senses_found, SEEDS))}.")


def rare_senses_found(seed):
    """Mix a few usages of the next noun into each noun's. Does a sense match them, by F1 0.5?"""
    index, nouns = wikipedia(), listed_nouns()
    targets = [resolve(index, noun) for noun in nouns]
    samples = [sample(index, find(index, t)[0], 2400, seed)[0].occurrences for t in targets]
    inducer, found = Inducer(index, index, get_method("usage-graph"), None, seed), []
    for place, common in enumerate(samples):
        rare = samples[place - 1][: round(len(common) * RARE_SHARE / (1 - RARE_SHARE))]
        parts = zip(vars(common).values(), vars(rare).values(), strict=True)
        mixed = Occurrences(*map(np.concatenate, parts))
        target = replace(targets[place], lemma=f"{nouns[place]} {nouns[place - 1]}")
        word = inducer.word(si.Word(target, len(mixed), {}), mixed)
        places = set(zip(rare.shards.tolist(), rare.firsts.tolist(), strict=True))
        own = word.usages
        is_rare = np.array([at in places for at in zip(own.shards, own.firsts, strict=True)])
        members = (np.isin(own.clusters, sense.clusters) for sense in word.senses)
        found.append(any(4 * (m & is_rare).sum() >= m.sum() + is_rare.sum() for m in members))
    return statistics.mean(found)


def confidence():
    """Each sense stands for its commonest gold label on the training split."""
    train, test = usages(DATA / "tune" / "coarsewsd-train.jsonl.zst"), usages(COARSEWSD)
    confidences, is_right, is_commonest = [], [], []
    for seed in SEEDS:
        senses, votes = si.induce(wikipedia(), lemmas(), seed=seed, **COUNTS), defaultdict(Counter)
        for usage, tag in zip(train, senses.tag(train), strict=True):
            votes[tag.sense].update(list(usage.row["senses"]))
            votes[usage.lemma].update(list(usage.row["senses"]))
        labels = {name: own.most_common(1)[0][0] for name, own in votes.items() if name}
        for usage, tag in zip(test, senses.tag(test), strict=True):
            confidences.append(tag.confidence if tag.sense else -1)
            is_right.append(labels.get(tag.sense) in usage.row["senses"])
            is_commonest.append(labels[usage.lemma] in usage.row["senses"])
    rows = []
    for threshold in (0, 0.5, 0.7, 0.9, 0.95, 0.99):
        kept = np.array(confidences) >= threshold
        figures = (kept, np.array(is_right)[kept], np.array(is_commonest)[kept])
        rows.append([threshold, *(f"{figure.mean():.3f}" for figure in figures)])
    header = ["Threshold", "Coverage", "Accuracy", "Commonest label"]
    table("tune/coarsewsd: accuracy against coverage", header, rows)


def main():
    from_raw_text()
    one_sense()
    confidence()
    tables()


if __name__ == "__main__":
    main()
