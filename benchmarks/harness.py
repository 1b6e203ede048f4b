"""What every benchmark needs: the data, timed processes, the peers, and tables."""

import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

import psutil

import senseinduce as si
from senseinduce.evaluation import item_name
from senseinduce.io.labelling import collect
from senseinduce.io.reading import read_documents, read_usages
from senseinduce.workflows.tag import as_labelling

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("SENSEINDUCE_SHARED", ROOT.parent / "shared")).absolute()
WORK = Path(os.environ.get("SENSEINDUCE_WORK", ROOT / "benchmarks" / "work")).absolute()
DATA = SHARED / "data"
WIKIPEDIA = DATA / "wikipedia"
COARSEWSD = DATA / "tune" / "coarsewsd.jsonl.zst"
PEERS = SHARED / "peers" / "peers.py"
RELEASE = "e56e778"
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


class Unavailable(Exception):
    """Something to compare with cannot be had here. The message says why."""


def timed(*command, folder=None):
    """Run a whole process."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([str(part) for part in command], stdout=output, cwd=folder)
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


@contextmanager
def no_readings():
    """Yield a function that makes the model forget what it has read, and keeps it converted."""
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, XDG_CACHE_HOME=cache):
        yield lambda: Path(cache, "senseinduce", "readings.sqlite").unlink(missing_ok=True)


def product(*arguments, checkout=ROOT):
    return timed(sys.executable, "-m", "senseinduce", *arguments, folder=checkout)


@cache
def release():
    """A checkout of release 0.1.0, from this repository's history."""
    folder = WORK / RELEASE
    if not folder.exists():
        archive = _output_of("Release 0.1.0", "git", "archive", RELEASE, folder=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder)
    return folder


@cache
def peers_python():
    """The Python of an environment that uv makes from the header of peers.py.

    gensim has no build for ours.
    """
    uv, script = [sys.executable, "-m", "uv"], ["--script", PEERS.name]
    _output_of("The peers' environment", *uv, "sync", *script, folder=PEERS.parent)
    found = _output_of("The peers' Python", *uv, "python", "find", *script, folder=PEERS.parent)
    return found.decode().strip()


def _output_of(what, *command, folder):
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        cause = error if isinstance(error, OSError) else error.stderr.decode().strip()
        raise Unavailable(f"{what} cannot be had: {cause}") from error


@cache
def peer(name):
    """One of peers.py on Wikipedia, run once. Its answers are in WORK/NAME.jsonl."""
    WORK.mkdir(parents=True, exist_ok=True)
    task = [] if name == "count" else ["--usages", COARSEWSD, "-o", WORK / f"{name}.jsonl"]
    return timed(peers_python(), PEERS, name, *sorted(WIKIPEDIA.iterdir()), *task)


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
    """`gold` is a file, or labelled usages."""
    if not isinstance(gold, Path):
        labels = ((usage, usage.row["senses"]) for usage in gold)
        gold = collect((u.place, item_name(u.lemma, u.pos), str(u.id), own) for u, own in labels)
    return si.score(gold, as_labelling(tags))


def induce_then_tag(index, gold=COARSEWSD, **options):
    """The scores on a labelled set of senses induced from raw text, and those senses."""
    senses = si.induce(index, lemmas(gold), **options)
    return score_tags(gold, senses.tag(usages(gold))), senses


def spread(values, digits=3):
    """The mean over seeds, and its standard deviation."""
    if len(values := list(values)) == 1:
        return f"{values[0]:.{digits}f}"
    return f"{statistics.mean(values):.{digits}f} ± {statistics.stdev(values):.{digits}f}"


def table(title, header, rows):
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
