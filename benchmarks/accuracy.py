"""The default method's accuracy, over five seeds, beside the trivial baselines."""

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
from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import Occurrences, find
from senseinduce.evaluation.metrics import harmonic_mean
from senseinduce.methods import get_method
from senseinduce.methods.inducer import Inducer

MONOSEMOUS = DATA / "tune" / "monosemous.txt"
RARE_SHARE = 0.02


def bcubed(scores, fewest=0):
    """B-Cubed F of each word, weighted by its usages."""
    words = [word for word in scores.words.values() if word["usages"] >= fewest]
    values = [harmonic_mean(word["bcubed_precision"], word["bcubed_recall"]) for word in words]
    return np.average(values, weights=[word["usages"] for word in words])


def metric(name):
    return lambda scores: scores[name]


AVG_2010 = {"AVG": "avg_2010", "V-measure": "v_measure", "paired F": "paired_f"}
AVG_2013 = {"AVG": "avg_2013", "fuzzy NMI": "fuzzy_nmi", "fuzzy B-Cubed": "fuzzy_bcubed"}
SETS = {  # a set's language, and its metrics
    "tune/senseval3": ("en", {"AVG": metric("avg_2010")}),
    "tune/semcor": ("en", {"B-Cubed": bcubed, "B-Cubed, 50+ usages": partial(bcubed, fewest=50)}),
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
        runs = [induce_then_tag(index, seed=seed)[0] for seed in SEEDS]
        counted = (statistics.mean(run[m] for run in runs) for m in ("senses_per_word", "coverage"))
        ari = spread(run["ari"] for run in runs)
        rows.append([f"usage-graph, {millions}M words", ari, *(f"{mean:.2f}" for mean in counted)])
    peer("lsa")
    others = {"peers.py lsa": si.score(COARSEWSD, WORK / "lsa.jsonl")}
    others |= zip(["one cluster", "singletons", "random"], baselines(COARSEWSD), strict=True)
    for name, scores in others.items():
        rows.append([name, f"{scores['ari']:.3f}", f"{scores['senses_per_word']:.2f}", "1.00"])
    header = ["System", "Mean ARI", "Senses used a word", "Coverage"]
    table("tune/coarsewsd, induced from Wikipedia and then tagged; target 0.60", header, rows)


def clustered(gold, **options):
    """The scores of `cluster`, a seed each."""
    found = (si.cluster(usages(gold), seed=seed, **options).tags for seed in SEEDS)
    return [score_tags(gold, tags) for tags in found]


def clustering():
    rows = []
    for name, (lang, metrics) in SETS.items():
        gold = DATA / f"{name}.jsonl.zst"
        backed = clustered(gold, background=wikipedia()) if lang == "en" else None
        ours = [backed, clustered(gold, lang=lang)]
        trivial = list(baselines(gold))
        for label, measure in metrics.items():
            figures = [spread(map(measure, own)) if own else "-" for own in ours]
            rows.append([name, label, *figures, *(f"{measure(one):.3f}" for one in trivial)])
    header = ["Set", "Metric", "With Wikipedia", "No background", "One cluster", "Singletons"]
    table("`cluster`", [*header, "Random"], rows)


def one_sense():
    def whole(seed):
        words = si.induce(wikipedia(), MONOSEMOUS.read_text().split(), seed=seed).values()
        return statistics.mean(len(word.senses) == 1 for word in words)

    rows = [
        ["One-sense nouns given one sense", spread(map(whole, SEEDS)), "0.80"],
        [f"A {RARE_SHARE:.0%} sense found", spread(map(rare_senses_found, SEEDS)), ""],
    ]
    table("tune/monosemous.txt", ["", "Share of words", "Target"], rows)


def rare_senses_found(seed):
    """Mix a few usages of the next noun into each noun's. Does a sense match them, by F1 0.5?"""
    index, nouns = wikipedia(), MONOSEMOUS.read_text().split()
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
        senses, votes = si.induce(wikipedia(), lemmas(), seed=seed), defaultdict(Counter)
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
    clustering()


if __name__ == "__main__":
    main()
