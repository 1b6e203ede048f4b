"""What every benchmark needs: the data, timed processes, the peers, and tables."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

import senseinduce as si
from senseinduce.io import read_documents, read_usages
from senseinduce.workflows.tag import as_labelling

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("SENSEINDUCE_SHARED", ROOT.parent / "shared")).absolute()
WORK = Path(os.environ.get("SENSEINDUCE_WORK", ROOT / "benchmarks" / "work")).absolute()
DATA = SHARED / "data"
WIKIPEDIA = DATA / "wikipedia"
COARSEWSD = DATA / "tune" / "coarsewsd.jsonl.zst"
SEEDS = range(5)


@dataclass
class Run:
    seconds: float
    gigabytes: float  # the peak of all its processes together
    output: str

    @property
    def stages(self):
        """A peer's printed seconds for each stage."""
        return json.loads(self.output.splitlines()[-1])


def timed(*command):
    """Run a whole process."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([str(part) for part in command], stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Run(seconds, peak / 1e9, output.read())


def product(*arguments):
    return timed(sys.executable, "-m", "senseinduce", *arguments)


@cache
def peer(name):
    """One of peers.py on Wikipedia, run once. Its answers are in WORK/NAME.jsonl."""
    WORK.mkdir(parents=True, exist_ok=True)
    task = [] if name == "count" else ["--usages", COARSEWSD, "-o", WORK / f"{name}.jsonl"]
    script = SHARED / "peers" / "peers.py"
    return timed(sys.executable, script, name, *sorted(WIKIPEDIA.iterdir()), *task)


@cache
def wikipedia():
    """The index of all 65M words, built once and kept in WORK."""
    path = WORK / "wiki.index"
    return si.Index.open(path) if path.exists() else si.Index.build(WIKIPEDIA, path)


def articles(millions):
    """The first articles, whatever they are about, up to that many words."""
    words = 0
    for document in read_documents([WIKIPEDIA]):
        if words >= millions * 1_000_000:
            return
        words += len(document.text.split())
        yield document


@cache
def usages(path):
    return list(read_usages(path))


def lemmas(path=COARSEWSD):
    return list(dict.fromkeys(usage.lemma for usage in usages(path)))


def score_tags(gold, tags):
    return si.score(gold, as_labelling(tags))


def induce_then_tag(index, gold=COARSEWSD, **options):
    """The scores on a labelled set of senses induced from raw text, and those senses."""
    senses = si.induce(index, lemmas(gold), **options)
    return score_tags(gold, senses.tag(usages(gold))), senses


def spread(values, digits=3):
    """The mean over seeds, and its standard deviation."""
    values = list(values)
    return f"{statistics.mean(values):.{digits}f} ± {statistics.stdev(values):.{digits}f}"


def table(title, header, rows):
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
