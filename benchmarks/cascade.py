"""The tagging cascade: the choice of its two settings, and its speed against the model alone."""

import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

import senseinduce as si
from benchmarks.harness import COARSEWSD, articles, lemmas, score_tags, table, usages, wikipedia
from senseinduce.corpus.contexts import contexts_of, sample
from senseinduce.corpus.occurrences import find, locate
from senseinduce.evaluation.metrics import adjusted_rand, contingency
from senseinduce.models import cascade
from senseinduce.models.language_model.reader import ENGLISH_MODEL, LanguageModel
from senseinduce.models.language_model.readings import ReadingCache

PENALTIES = 0.5, 1.0, 2.0, 4.0
TOLERANCES = 0.03, 0.05, 0.07, 0.1, 0.14, 0.2
KEPT = 0.98  # of the model's ARI: a little over the target, to allow for other words
MILLIONS = 65, 5, 1


def alone(word):
    return replace(word, model=replace(word.model, stored_student={}))


def trials(index):
    """[word, penalty, tolerance] the cascade's ARI, the model's, and the share that it reads."""
    senses, found = si.induce(index, lemmas(), method="substitutes"), []
    for word in (word for word in senses.values() if word.senses):
        rows = [usage for usage in usages(COARSEWSD) if usage.lemma == word.lemma]
        texts = si.Index.of([si.Document(usage.text, "") for usage in rows], senses.language)
        tests = contexts_of(texts, locate(texts, rows, lambda _, word=word: word.target)[0])
        gold = [next(iter(usage.row["senses"])) for usage in rows]
        space = senses.origin(word).space
        read = alone(word).predict(tests, space).senses
        size = senses.provenance["settings"]["sample"]
        seen, _ = sample(index, find(index, word.target)[0], size, 0)
        lesson = seen, word.usages.clusters, word.cluster_count, word.target, space
        for penalty, tolerance in product(PENALTIES, TOLERANCES):
            with patch.multiple(cascade, PENALTY=penalty, TOLERANCE=tolerance):
                if tolerance == TOLERANCES[0]:
                    student = cascade.Student.fit(*lesson)
                quick, is_sure = student.predict(word.groups(), tests, space)
            answers = np.where(is_sure, quick.senses, read), read
            scores = [adjusted_rand(contingency(gold, each.tolist())) for each in answers]
            found.append([*scores, 1 - is_sure.mean()])
    return np.reshape(found, (-1, len(PENALTIES) * len(TOLERANCES), 3))


def summary(trials):
    """The share of the model's ARI that is kept, and of the usages that it reads."""
    ours, models, read = np.moveaxis(trials.mean(axis=0), -1, 0)
    return ours / models, read


def best(trials):
    kept, read = summary(trials)
    return np.argmin(read + (kept < KEPT))


def choose():
    corpora = (wikipedia() if m == 65 else si.Index.build(articles(m)) for m in MILLIONS)
    found = list(map(trials, corpora))
    settings = list(product(PENALTIES, TOLERANCES))
    cells = [[f"{a:.3f}, {b:.2f}" for a, b in zip(*summary(each), strict=True)] for each in found]
    header = ["Penalty", "Tolerance", *(f"From {millions}M words" for millions in MILLIONS)]
    rows = [[*setting, *row] for setting, *row in zip(settings, *cells, strict=True)]
    table("tune/coarsewsd: the share of the model's ARI, and of usages read", header, rows)
    whole = found[0]
    left_out = [word[best(np.delete(whole, at, axis=0))] for at, word in enumerate(whole)]
    kept, read = summary(np.array(left_out))
    print(f"\nBest: {settings[best(whole)]}. Choosing without each word: {kept:.3f}, {read:.2f}.")


def speed():
    senses = si.induce(wikipedia(), lemmas(), method="substitutes")
    model, runs = LanguageModel.of(ENGLISH_MODEL, "auto"), {}
    senses.tag(usages(COARSEWSD)[:50])  # loads the compiled code
    both = {"the model": senses.with_words(map(alone, senses.values())), "the cascade": senses}
    for name, inventory in both.items():
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.object(model, "cache", ReadingCache(Path(folder, "readings"))),
        ):
            start = time.perf_counter()
            tags = inventory.tag(usages(COARSEWSD))
            rate = len(tags) / (time.perf_counter() - start)
        runs[name] = np.array([rate, score_tags(COARSEWSD, tags)["ari"]])
    runs["ratio; target 3 and 0.95"] = runs["the cascade"] / runs["the model"]
    rows = [[name, f"{rate:.1f}", f"{ari:.3f}"] for name, (rate, ari) in runs.items()]
    table("Tagging tune/coarsewsd with Wikipedia's senses", ["", "Usages a second", "ARI"], rows)


def main():
    choose()
    speed()


if __name__ == "__main__":
    main()
