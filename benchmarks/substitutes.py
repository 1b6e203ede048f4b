"""The default method, `substitutes`: its accuracy and its speed.

The accuracy takes about 90,000 readings, which are cached.
"""

import statistics
import sys
from collections import defaultdict

import numpy as np

from benchmarks.accuracy import baselines, clustering, few_usages, nouns_left_whole
from benchmarks.harness import (
    COARSEWSD,
    ROOT,
    SEEDS,
    WIKIPEDIA,
    WORK,
    induce_then_tag,
    no_readings,
    product,
    release,
    spread,
    table,
    timed,
    wikipedia,
)

METHOD = {"method": "substitutes"}
DISTILLED = METHOD | {"settings": {"distill": True}}
FINE = METHOD | {"settings": {"granularity": "fine"}}
REPEATS = 3
# Both releases run this. With no cascade, tagging a usage is reading it.
_READING = """
import json, sys, time
from compression import zstd
import senseinduce as si
rows = [row for row in map(json.loads, zstd.open(sys.argv[1])) if row["lemma"] == "apple"][:550]
usages = [si.Usage("apple", row["text"], start=row["start"], end=row["end"]) for row in rows]
senses = si.cluster(usages[:50], method="substitutes").senses
start = time.perf_counter()
senses.tag(usages[50:])
print(len(usages[50:]) / (time.perf_counter() - start))
"""


def from_raw_text():
    teacher, student = (
        [induce_then_tag(wikipedia(), seed=seed, **how) for seed in SEEDS]
        for how in (METHOD, DISTILLED)
    )

    def row(name, runs):
        senses = statistics.mean(len(word.senses) for _, own in runs for word in own.values())
        return [name, spread(scores["ari"] for scores, _ in runs), f"{senses:.1f}"]

    rows = [row("substitutes", teacher), row("distilled", student)]
    trivial = zip(["one cluster", "singletons", "random"], baselines(COARSEWSD), strict=True)
    rows += [[name, f"{scores['ari']:.3f}", ""] for name, scores in trivial]
    title = "`substitutes` on tune/coarsewsd, induced from Wikipedia and then tagged; target 0.72"
    table(title, ["System", "Mean ARI", "Senses a word"], rows)


def tables():
    """A table of up to 250 usages a word is clustered alike under any seed."""
    few_usages(**METHOD)
    clustering({"Default": METHOD, "Fine": FINE}, seeds=[0])


def one_sense():
    nouns_left_whole(seeds=[0], **METHOD)


def speed():
    """Against release 0.1.0, in turns, on one part of Wikipedia. That needs the neural extra."""
    indexes = {checkout: WORK / f"part {checkout.name}.index" for checkout in (release(), ROOT)}
    for checkout, index in indexes.items():
        product("index", min(WIKIPEDIA.iterdir()), "-o", index, checkout=checkout)
    figures = defaultdict(list)
    with no_readings() as forget:
        for _ in range(1 + REPEATS):  # the first warms the other caches
            for checkout, index in indexes.items():
                forget()
                rate = timed(sys.executable, "-c", _READING, COARSEWSD, folder=checkout).output
                word = product("induce", index, "bank", "-m", "substitutes", checkout=checkout)
                figures[checkout].append([float(rate), word.seconds])
    then, now = (np.median(own[1:], axis=0) for own in figures.values())
    rows = [
        ["Usages read a second", *np.round([then[0], now[0], now[0] / then[0]], 2), "2"],
        ["`induce` of one word, seconds", *np.round([then[1], now[1], then[1] / now[1]], 2), "3"],
    ]
    table("`substitutes` against release 0.1.0", ["", "0.1.0", "Now", "Gain", "Target"], rows)


def main():
    speed()
    from_raw_text()
    tables()
    one_sense()


if __name__ == "__main__":
    main()
