"""The main job, beside the peers: index Wikipedia, induce ten words, tag their usages."""

import json
import operator
import shutil
import statistics
import time

import senseinduce as si
from benchmarks.harness import (
    COARSEWSD,
    ROOT,
    WIKIPEDIA,
    WORK,
    lemmas,
    no_readings,
    peer,
    product,
    release,
    table,
)

REPEATS = 3


def job(checkout=ROOT, method="usage-graph"):
    """Three whole processes, with no index or word space to start from."""
    index, senses = WORK / "job.index", WORK / "job.senses"
    for folder in index, senses:
        shutil.rmtree(folder, ignore_errors=True)
    commands = [
        ["index", WIKIPEDIA, "-o", index],
        ["induce", index, *lemmas(), "--method", method, "-o", senses],
        ["tag", senses, COARSEWSD],
    ]
    return [product(*command, checkout=checkout) for command in commands]


def against_release():
    """In turns, so that a drift of the machine falls on both."""
    checkouts = {"0.1.0": release(), "now": ROOT}
    jobs = {name: [] for name in checkouts}
    for _ in range(1 + 2 * REPEATS):  # the first warms the compile caches
        for name, checkout in checkouts.items():
            jobs[name].append(job(checkout))

    def row(step, commands):
        then, now = (
            statistics.median(sum(run.seconds for run in runs[commands]) for runs in own[1:])
            for own in jobs.values()
        )
        return [step, f"{then:.2f} s", f"{now:.2f} s", f"{now / then:.2f}x"]

    steps = {"`index`": slice(1), "`induce`": slice(1, 2), "`tag`": slice(2, 3), "all": slice(3)}
    title = f"The main job by `usage-graph` against release 0.1.0, median of {2 * REPEATS}"
    table(title, ["Step", "0.1.0", "Now", "Ratio"], [row(*step) for step in steps.items()])
    then, now = (
        [json.loads(line)["sense"] for line in own[-1][-1].output.splitlines()]
        for own in jobs.values()
    )
    same = sum(map(operator.eq, then, now, strict=True))
    print(f"\nThe same label: {same:,} of {len(now):,} usages.")


def seconds_a_word():
    index = si.Index.open(WORK / "job.index")
    si.induce(index, "bass", method="usage-graph")
    start = time.perf_counter()
    for lemma in lemmas():
        si.induce(index, lemma, method="usage-graph")
    return (time.perf_counter() - start) / len(lemmas())


def speed():
    WORK.mkdir(parents=True, exist_ok=True)
    job()  # warms the compile cache
    jobs = [job() for _ in range(REPEATS)]
    indexing = statistics.median(runs[0].seconds for runs in jobs)
    whole = statistics.median(sum(run.seconds for run in runs) for runs in jobs)
    index_memory = f"{max(runs[0].gigabytes for runs in jobs):.2f} GB"
    memory = f"{max(run.gigabytes for runs in jobs for run in runs):.2f} GB"
    word = statistics.median(seconds_a_word() for _ in range(REPEATS))

    def row(name, ours, rival, theirs, target, peak=""):
        return [
            name,
            f"{ours:.3g} s",
            rival,
            f"{theirs:.3g} s",
            f"{theirs / ours:.1f}x",
            target,
            peak,
        ]

    ten = "index + induce + tag, ten words"
    lsa_word = peer("lsa").stages["induce"] / len(lemmas())
    table(
        f"The main job, median of {REPEATS}",
        ["Job", "Ours", "Peer", "Its time", "Ratio", "Target", "Our peak"],
        [
            row("`index`", indexing, "count", peer("count").seconds, "5x, 2 GB", index_memory),
            row(ten, whole, "sensegram", peer("sensegram").seconds, "10x, 3 GB", memory),
            row(ten, whole, "lsa", peer("lsa").seconds, "1x"),
            row("one more word, in the API", word, "lsa", lsa_word, "8x"),
        ],
    )


def by_default():
    with no_readings() as forget:
        job(method="substitutes")  # converts the model
        forget()
        runs = job(method="substitutes")
    whole, peak = sum(run.seconds for run in runs), max(run.gigabytes for run in runs)
    steps = " + ".join(f"{run.seconds:.1f}" for run in runs)
    print(f"\nThe main job by the default method: {steps} = {whole:.1f} s, {peak:.2f} GB.")
    theirs = peer("sensegram").seconds
    print(f"sensegram: {theirs:.0f} s, which is {theirs / whole:.1f}x. Target 6x, under 3 GB.")


def main():
    speed()
    by_default()
    against_release()


if __name__ == "__main__":
    main()
