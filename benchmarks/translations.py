"""Senses from translations: on tune/mucow-en-de, and on Europarl's aligned sentences.

Europarl is NLTK's `comtrans`. Set NLTK_DATA to its folder, as conda-forge's nltk_data installs it.
"""

import os
import statistics
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import batched
from operator import eq
from pathlib import Path

import senseinduce as si
from benchmarks.harness import Unavailable, score_tags, table, usages
from benchmarks.tuning_sets import path_of

MUCOW = path_of("tune/mucow-en-de")
CONTEXTS = {"Counts": "usage-graph", "The language model": "substitutes"}
WORDS = "state right interest power party case sentence term capital order spring"


def gold(usage):
    return next(iter(usage.row["senses"]))


def held_out(options):
    """Every third usage is tagged with no translation. A sense stands for its commonest label."""
    seen, unseen = [u for n, u in enumerate(usages(MUCOW)) if n % 3], usages(MUCOW)[::3]
    tags, senses = si.cluster(seen, **options)
    labels = defaultdict(Counter)
    for usage, tag in zip(seen, tags, strict=True):
        labels[tag.sense][gold(usage)] += 1
    tags = senses.tag([replace(usage, row={}) for usage in unseen])
    answers = (max(labels[tag.sense], key=labels[tag.sense].get, default="") for tag in tags)
    return statistics.mean(map(eq, answers, map(gold, unseen), strict=True))


def mucow():
    rows = []
    for name, method in CONTEXTS.items():
        rows.append([name])
        for own in ({"method": method, "translations": "translation"}, {"method": method}):
            scores = score_tags(MUCOW, si.cluster(MUCOW, **own).tags)
            rows[-1] += [f"{scores['ari']:.3f}", f"{scores['senses_per_word']:.1f}"]
            rows[-1].append(f"{held_out(own):.3f}")
    whole = held_out({"method": "usage-graph", "senses": 1})
    rows.append(["One sense a word", 0, 1, f"{whole:.3f}", "", "", ""])
    header = ["ARI (target 0.6)", "Senses", "Held out"]
    table("tune/mucow-en-de", ["Contexts", *header, "With no translations: ARI", *header[1:]], rows)


def europarl_pairs():
    """Each English sentence, with its German one as a field."""
    path = Path(os.environ.get("NLTK_DATA", ""), "corpora", "comtrans", "alignment-de-en.txt")
    if not path.exists():
        raise Unavailable("Set NLTK_DATA to a folder that holds corpora/comtrans.")
    lines = path.read_text(encoding="latin-1").split("\n")[:-1]
    return [
        si.Document(english, str(number), {"german": german})
        for number, (german, english, _) in enumerate(batched(lines, 3, strict=True))
    ]


def europarl():
    """A fifth of the sentences is held out, and tagged with and without its translations."""
    documents = europarl_pairs()
    seen, unseen = [d for n, d in enumerate(documents) if n % 5], documents[::5]
    senses = si.induce(seen, WORDS.split(), method="usage-graph", translations="german")
    told = senses.tag(unseen)
    guessed = senses.tag([replace(document, metadata={}) for document in unseen])
    rows = []
    for word in senses.values():
        pairs = [(a, b) for a, b in zip(told, guessed, strict=True) if a.lemma == word.lemma]
        agreed = statistics.mean(a.sense == b.sense for a, b in pairs)
        first = statistics.mean(a.sense == word.senses[0].id for a, _ in pairs)
        found = "; ".join(f"{sense.label} {sense.share:.0%}" for sense in word.senses)
        rows.append([word.lemma, word.count, found, f"{agreed:.2f}", f"{first:.2f}"])
    header = ["Word", "Usages", "Senses", "Held out: the same tag without", "The commonest sense"]
    table(f"Europarl, {len(documents):,} sentences", header, rows)


def main():
    mucow()
    europarl()


if __name__ == "__main__":
    main()
