"""The slowest paths, each as a ratio in one run to a peer or to release 0.1.0."""

import os
import re
import shutil
import statistics
import tempfile
import time
from functools import cache
from unittest.mock import patch

import numpy as np
import orjson
import zstandard

import senseinduce as si
from benchmarks.harness import (
    DATA,
    PEERS,
    ROOT,
    WIKIPEDIA,
    WORK,
    articles,
    lemmas,
    peer,
    peers_python,
    product,
    release,
    table,
    timed,
)
from benchmarks.main_job import job
from senseinduce.graphs.coordination import Lists
from senseinduce.graphs.dependency import Triples
from senseinduce.runtime.cache import Cache

FOLDER = WORK / "paths"
SAMPLE = ROOT / "corpora" / "sample.jsonl"
WORDS = int(os.environ.get("SENSEINDUCE_WORDS", 600))
COUNTS = "--method", "usage-graph"
REPEATS = 3


def first_induce():
    """The very first `induce`: no kernel is compiled. Python's own bytecode is, as after pip."""

    def first():
        with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
            return product("induce", SAMPLE, "bass", *COUNTS).seconds

    _warm(ROOT)
    part = min(WIKIPEDIA.iterdir())
    ours, theirs = _in_turns(first, lambda: _count(part), repeats=2)
    ratio = f"{ours / theirs:.2f}x the time"
    _report("The very first `induce`", ours, "`count` on one part", theirs, ratio, "1.2x at most")


def main_job():
    job, theirs = "`usage-graph`: index + induce + tag, ten words", peer("lsa").seconds
    ours = statistics.median(sum(run.seconds for run in runs) for runs in _jobs())
    _report(job, ours, "`lsa`", theirs, f"{theirs / ours:.2f}x as fast", "2x")


def index():
    _index_of(release())
    _index_of(ROOT)
    ours, then = _in_turns(lambda: _index(WIKIPEDIA, ROOT), lambda: _index(WIKIPEDIA, release()))
    theirs = peer("count").seconds
    _report("`index`", ours, "`count`", theirs, f"{theirs / ours:.1f}x as fast", "8x")
    _report("`index`", ours, "0.1.0", then, f"{ours / then:.2f}x the time", "1.05x at most")


def short_documents():
    """Wikipedia's first 17M words, a sentence a row."""
    _warm(ROOT)
    with zstandard.open(corpus := FOLDER / "sentences.jsonl.zst", "wb") as file:
        for article in articles(17):
            for number, text in enumerate(re.split(r"(?<=[.!?])\s+", article.text)):
                file.write(orjson.dumps({"id": f"{article.id}.{number}", "text": text}) + b"\n")
    [ours], theirs = _in_turns(lambda: _index(corpus, ROOT)), _count(corpus)
    ratio = f"{theirs / ours:.1f}x as fast"
    _report("`index` of short documents", ours, "`count`", theirs, ratio, "6x")


def vocabulary():
    def induce(checkout):
        shutil.rmtree(senses := FOLDER / "all", ignore_errors=True)
        options = "--all", "--limit", WORDS, "-o", senses
        return product("induce", _index_of(checkout), *options, checkout=checkout)

    ours, then = induce(ROOT), induce(release())
    ratio = f"{then.seconds / ours.seconds:.2f}x as fast, "
    ratio += f"in {ours.gigabytes:.2f} GB against {then.gigabytes:.2f}"
    job, target = f"`induce --all --limit {WORDS}`", "1.5x, in no more memory"
    _report(job, ours.seconds, "0.1.0", then.seconds, ratio, target)


def cluster():
    def label(checkout):
        _warm(checkout)
        semcor = DATA / "tune" / "semcor.jsonl.zst"
        return product("cluster", semcor, *COUNTS, checkout=checkout).seconds

    ours, then = _in_turns(lambda: label(ROOT), lambda: label(release()), repeats=2)
    _report(
        "`cluster` of SemCor by counts", ours, "0.1.0", then, f"{then / ours:.2f}x as fast", "3x"
    )


def search():
    wikipedia, senses = _index_of(ROOT), FOLDER / "the"
    theirs, ours = _in_turns(
        lambda: product("induce", wikipedia, "the", *COUNTS, "-o", senses, "--replace").seconds,
        lambda: product("search", wikipedia, "the", "--senses", senses).seconds,
    )
    ratio = f"{ours / theirs:.2f}x the time"
    _report("`search` of *the*, first page", ours, "inducing it", theirs, ratio, "1x at most")


def on_a_cluster():
    """Two workers on this machine, so the ratio shows only what sending costs."""
    from distributed import LocalCluster

    wikipedia = si.Index.open(_index_of(ROOT))

    def count():
        wikipedia.cache, start = Cache(), time.perf_counter()
        counts = Triples.of(wikipedia).counts, Lists.of(wikipedia).pairs
        return time.perf_counter() - start, [(c.data, c.indices, c.indptr) for c in counts]

    count()  # loads the kernels
    theirs, here = count()
    options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **options) as workers,
        si.scheduler(workers.scheduler_address),
    ):
        count()
        ours, there = count()
    np.testing.assert_equal(there, here)
    job, ratio = "Dependency and coordination counts on dask", f"{ours / theirs:.2f}x the time"
    _report(job, ours, "this process", theirs, f"{ratio}, with equal results", "equal results")


@cache
def _warm(checkout):
    """Compile a checkout's kernels."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(senses := FOLDER / "warm", ignore_errors=True)
    product("induce", SAMPLE, "bass", *COUNTS, "-o", senses, checkout=checkout)
    product("tag", senses, SAMPLE, checkout=checkout)


@cache
def _index_of(checkout):
    """A checkout's own index of Wikipedia, with its word space."""
    _warm(checkout)
    shutil.rmtree(path := FOLDER / f"{'now' if checkout == ROOT else 'then'}.index", True)
    product("index", WIKIPEDIA, "-o", path, checkout=checkout)
    product("induce", path, lemmas()[0], *COUNTS, checkout=checkout)
    return path


def _jobs():
    _index_of(ROOT)  # a large corpus needs a few more kernels
    return [job() for _ in range(REPEATS)]


def _index(corpus, checkout):
    shutil.rmtree(path := FOLDER / "timed.index", ignore_errors=True)
    return product("index", corpus, "-o", path, checkout=checkout).seconds


def _count(corpus):
    return timed(peers_python(), PEERS, "count", corpus).seconds


def _in_turns(*jobs, repeats=REPEATS):
    """Each one's median seconds. In turns, so that a drift of the machine falls on all."""
    rounds = [[each() for each in jobs] for _ in range(repeats)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


def _report(path, ours, rival, theirs, ratio, target):
    row = [path, f"{ours:.1f} s", f"{rival}, {theirs:.1f} s", ratio, target]
    table(path, ["Path", "Ours", "Against", "Ratio", "Target"], [row])


def main():
    parts = first_induce, main_job, index, short_documents, vocabulary, cluster, search
    for part in *parts, on_a_cluster:
        part()


if __name__ == "__main__":
    main()
