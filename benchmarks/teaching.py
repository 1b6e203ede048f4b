"""How much labels and seed words teach, and how precise a search by sense is.

Senses are induced from Wikipedia. Suggestions, labels and seed words come from coarsewsd-train,
and accuracy is the mean over the ten words of coarsewsd's test split. No tag counts as wrong.
"""

import logging
import random
import statistics
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

import senseinduce as si
from benchmarks.harness import (
    COARSEWSD,
    DATA,
    SEEDS,
    WORK,
    lemmas,
    product,
    spread,
    table,
    usages,
    wikipedia,
)
from senseinduce.corpus.contexts import contexts_of
from senseinduce.editing.teaching.training import LEARNERS
from senseinduce.methods.shared.describe import find_clues
from senseinduce.senses.texts import locate_usages
from senseinduce.workflows.search import fits_to

TRAIN = DATA / "tune" / "coarsewsd-train.jsonl.zst"
DRAWS = 20
TOP = 20
# What a searcher would type for --about: the label's own qualifier, or else one model-written word.
FIELDS = {
    "apple_apple_inc.": "computers",
    "apple_apple": "fruit",
    "bank_bank": "finance",
    "bow_bow_and_arrow": "archery",
    "club_club": "association",
    "club_nightclub": "nightclub",
    "mole_mole_sauce": "sauce",
}
# Model-written without regard to the words, so a few do fit one, as tennis fits club.
UNRELATED = """
    astronomy taxation surgery religion railways grammar chess weather volcanoes dentistry elections
    knitting geometry tennis philosophy plumbing aviation poetry genetics divorce
"""


def field_of(label):
    return FIELDS.get(label) or label.rpartition("(")[2].strip(")")


def gold(usage):
    return next(iter(usage.row["senses"]))


def of(lemma, path):
    return [usage for usage in usages(path) if usage.lemma == lemma]


@cache
def induced(seed=0):
    return si.induce(wikipedia(), lemmas(), method="usage-graph", seed=seed)


def accuracy(senses):
    tags = senses.tag(usages(COARSEWSD))
    right = {tag.id: tag.label for tag in tags}
    return statistics.mean(
        statistics.mean(right[usage.id] == gold(usage) for usage in of(lemma, COARSEWSD))
        for lemma in lemmas()
    )


@cache
def suggested(seed=0):
    """Ten usages a word, as the sheet shows them, labelled from the gold standard."""
    answers = {usage.id: gold(usage) for usage in usages(TRAIN)}
    rows = si.suggest(induced(seed), index=usages(TRAIN), seed=seed)
    return [(si.Usage(row["lemma"], row["text"]), answers[row["document"]]) for row in rows]


def taught(labels, seed=0, **options):
    options = {"index": wikipedia(), "replace": True, "seed": seed} | options
    return si.teach(induced(seed), labels, **options)


def all_labels():
    return [(usage, gold(usage)) for usage in usages(TRAIN)]


def contexts(lemma, path):
    index, _, located = locate_usages(of(lemma, path), induced())
    return contexts_of(index, located)


def baselines():
    """Accuracy of the commonest sense, and of logistic regression on the default's vectors."""
    commonest, from_all, from_ten = [], [], []
    for lemma in lemmas():
        word = induced()[lemma]
        encoder, space = word.model.encoder, induced().origin(word).space
        train, test = (
            (
                encoder.encode(contexts(lemma, path), space).features,
                np.array(list(map(gold, of(lemma, path)))),
            )
            for path in (TRAIN, COARSEWSD)
        )

        def regression(rows, train=train, test=test):
            vectors, labels = train[0][rows], train[1][rows]
            learner = LogisticRegression(alpha=0.1, class_weight="balanced", max_iter=300)
            learner = learner if len(set(labels)) > 1 else DummyClassifier()
            return learner.fit(vectors, labels).score(*test)

        commonest.append(DummyClassifier().fit(*train).score(*test))
        from_all.append(regression(slice(None)))
        draws = (random.Random(draw).sample(range(len(train[1])), 10) for draw in range(DRAWS))
        from_ten.append(list(map(regression, draws)))
    return statistics.mean(commonest), np.mean(from_ten, axis=0), statistics.mean(from_all)


def seeded(learner):
    """From two seed words a sense: its two best clue words in the training split."""
    senses = induced()
    for lemma in lemmas():
        names, labels = np.unique(list(map(gold, of(lemma, TRAIN))), return_inverse=True)
        own = contexts(lemma, TRAIN)
        clues = find_clues(own.index, own, labels, len(names), (lemma,))
        seeds = {
            str(name): [own.words[word] for word in best.words[:2]]
            for name, best in zip(names, clues, strict=True)
        }
        senses = si.teach(senses, seeds=seeds, word=lemma, index=wikipedia(), learner=learner)
    return senses


def teaching():
    commonest, from_ten, from_all = baselines()
    few = [accuracy(taught(suggested(seed), seed)) for seed in SEEDS]
    everything = accuracy(taught(all_labels()))
    rows = [
        ("the commonest sense", commonest, ""),
        (f"logistic regression, 10 random labels, {DRAWS} draws", spread(from_ten), ""),
        (f"teach, 10 suggested labels, {len(SEEDS)} seeds", spread(few), "0.91"),
        ("the same with no index, seed 0", accuracy(taught(suggested(), index=None)), ""),
        ("the same with --bootstrap, seed 0", accuracy(taught(suggested(), bootstrap=True)), ""),
        ("logistic regression, all labels", from_all, ""),
        ("teach, all labels", everything, "0.95"),
        ("two seed words a sense", accuracy(seeded("maxent")), ""),
        ("two seed words a sense, --learner list", accuracy(seeded("list")), ""),
    ]
    shown = [(n, v if isinstance(v, str) else f"{v:.3f}", target) for n, v, target in rows]
    table("Teaching", ["System", "Mean accuracy", "Target"], shown)

    learners()


def learners():
    rows = []
    for learner in LEARNERS:
        scores = (accuracy(taught(own, learner=learner)) for own in (suggested(), all_labels()))
        rows.append([learner, *(f"{score:.3f}" for score in scores)])
    table("Learners", ["Learner", "10 suggested labels", "All labels"], rows)


def searching():
    """The test split is the corpus. A keyword search returns its usages in no telling order."""
    answers = {usage.id: gold(usage) for usage in usages(COARSEWSD)}
    learned = taught(suggested())

    def precision(senses, lemma, label, **choice):
        try:
            results = si.search(of(lemma, COARSEWSD), lemma, senses, **choice)
        except si.SettingError:  # no sense fits
            return 0
        lines = results.groups[0].lines(slice(TOP))
        return sum(answers[line.document] == label for line, _ in lines) / TOP

    rows = []
    for lemma in lemmas():
        counts = Counter(map(gold, of(lemma, COARSEWSD)))
        for label, count in counts.most_common():
            field = field_of(label)
            scores = [
                count / counts.total(),
                precision(induced(), lemma, label, about=field),
                precision(learned, lemma, label, sense=label),
                min(count / TOP, 1),
            ]
            rows.append([lemma, field, *scores])
    rows.append(["mean", "", *np.mean([row[2:] for row in rows], axis=0)])
    header = ["Word", "Field", "Keyword", "--about FIELD", "--sense, 10 labels", "Best possible"]
    shown = [[*row[:2], *(f"{score:.2f}" for score in row[2:])] for row in rows]
    table(f"Search: precision of the top {TOP}", header, shown)


def fitting():
    """How many fields --about accepts at each threshold. Ours parts the two kinds most widely."""
    own = {(usage.lemma, field_of(gold(usage))) for usage in usages(COARSEWSD)}
    others = [(lemma, field) for lemma in lemmas() for field in UNRELATED.split()]
    fits = [
        np.array([max(fits_to(field, induced()[lemma], induced())) for lemma, field in pairs])
        for pairs in (own, others)
    ]
    rows = [
        [f"{least:.2f}", *(f"{(each >= least).sum()} of {len(each)}" for each in fits)]
        for least in np.arange(0, 0.45, 0.05)
    ]
    table("Search: fields that fit a sense", ["Threshold", "Of a gold sense", "Unrelated"], rows)


def speed():
    """Whole processes for one word: the best of three runs."""
    index = WORK / "wiki.index"
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        senses = Path(folder, "senses")
        for word in ("bass", "bank", "time"):
            product("induce", index, word, "--method", "usage-graph", "-o", senses)
            commands = [
                ("induce", index, word, "--method", "usage-graph"),
                ("suggest", senses, word, "--index", index),
                ("search", index, word, "--senses", senses),
            ]
            seconds = [min(product(*command).seconds for _ in range(3)) for command in commands]
            count = si.Inventory.open(senses)[word].count
            rows.append([word, f"{count:,}", *(f"{each:.2f} s" for each in seconds)])
    header = ["Word", "Occurrences", "induce", "suggest", "search"]
    table("Speed (target: neither is slower than induce)", header, rows)


def main():
    logging.getLogger("senseinduce").addHandler(logging.NullHandler())
    teaching()
    searching()
    fitting()
    speed()


if __name__ == "__main__":
    main()
