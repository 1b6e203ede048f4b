"""The workbench on Wikipedia: what it adds to a word, and how soon edits, lines and pages come.

The server is a process of its own, and is asked as its page asks.
"""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psutil

import senseinduce as si
from benchmarks.harness import ROOT, no_readings, table, wikipedia

WARMING, WORDS, COMMON, MEANWHILE = "crane", ["bass", "java", "spring"], "time", "work"
EDITS = 20


class Workbench:
    def __init__(self, url, process):
        self.address, self.process = urlsplit(url), process

    def __call__(self, call, /, **given):
        with closing(HTTPConnection(self.address.netloc)) as connection:
            connection.request("POST", f"{self.address.path}calls/{call}", json.dumps(given))
            last = json.loads(connection.getresponse().read().splitlines()[-1])
        if "error" in last:
            raise RuntimeError(last["error"])
        return last["result"]

    def open(self, typed):
        """All that the page waits for: the timings of the senses, and then of the first picture."""
        return self.timed("look_up", typed=typed), self.timed("picture", name=typed, view="graph")

    def timed(self, call, /, **given):
        return clocked(partial(self, call, **given), self.process)


def clocked(work, process):
    """Seconds by the clock, and of the processor in that process."""
    start, used = time.perf_counter(), sum(process.cpu_times()[:2])
    work()
    return time.perf_counter() - start, sum(process.cpu_times()[:2]) - used


@contextmanager
def workbench(method):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "senseinduce", "serve", wikipedia().store.path]
        command += ["--senses", Path(folder, "senses"), "--method", method, "--no-browser"]
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
            try:
                yield Workbench(process.stdout.readline().strip(), process)
            finally:
                process.kill()


def total(timings):
    return tuple(map(sum, zip(*timings, strict=True)))


def medians(timings):
    return tuple(map(median, zip(*timings, strict=True)))


def measure(method):
    """Neither side has read the words before, and both have done their work on another."""
    with no_readings() as forget, workbench(method) as bench:
        induce, ours, theirs = partial(si.induce, wikipedia(), method=method), {}, {}
        induce(WARMING)
        bench.open(WARMING)
        bench("lines", name=WARMING, selection={})
        bench("move", name=WARMING, rows=[0], id=f"{WARMING}#1")
        bench("learn", name=WARMING)
        for word in [*WORDS, COMMON]:
            forget()
            theirs[word] = clocked(partial(induce, word), psutil.Process())
            forget()
            ours[word] = bench.open(word)

        def page(number=1, **selection):
            return bench.timed("lines", name=COMMON, selection=selection, page=number)

        edit, id = partial(bench.timed, name=COMMON), f"{COMMON}#1"
        steps = {
            "First page of lines": page(),
            "Later pages, median": medians(map(page, range(100, 4100, 400))),
            "First page of one sense": page(sense=id),
            "Sorted by the words after": page(order="right"),
            "Near another word": page(words="day"),
            f"A definition, median of {EDITS}": medians(
                edit("write", id=id, field="definition", text=f"{n + 1}", was=f"{n or ''}")
                for n in range(EDITS)
            ),
            "Moving a line, median": medians(edit("move", rows=[n], id=id) for n in range(5)),
            "A split": edit("split", id=id),
            "A merge": edit("regroup", action="merge", ids=_ids(bench)[:2]),
            "An undo": edit("undo", version=bench("word", name=COMMON)["version"]),
        }
        page()
        waits = []
        with ThreadPoolExecutor(1) as other_tab:
            inducing = other_tab.submit(bench.open, MEANWHILE)
            while not inducing.done():
                waits.append(page()[0])
                time.sleep(0.05)
            inducing.result()
        bench("move", name=COMMON, rows=[5], id=id)
        steps["Teaching the moved lines"] = edit("learn")
        dealt = edit("deal")
        count = bench("lines", name=COMMON, selection={})["total"]

    def row(name, timing, base, target):
        cells = (f"{t:.3f} s ({t / b:.1%})" for t, b in zip(timing, base, strict=True))
        return [name, *cells, target]

    alone, served = total(theirs.values()), total(found for found, _ in ours.values())
    drawn = total(timing for both in ours.values() for timing in both)
    rows = [
        row(f"`si.induce` of {len(ours)} words", alone, alone, "-"),
        row("The same, looked up and saved", served, alone, "120%"),
        row("With their first pictures", drawn, alone, "120%"),
        row(f"`si.induce` of *{COMMON}*, {count:,} occurrences", *[theirs[COMMON]] * 2, "-"),
        *(row(name, timing, theirs[COMMON], "10%") for name, timing in steps.items()),
        row("Picking a round's lines", dealt, theirs[COMMON], "-"),
        [
            "A page while inducing: median, slowest",
            f"{median(waits):.3f} s, {max(waits):.3f} s",
            "-",
            "responsive",
        ],
    ]
    table(f"The workbench, by {method}", ["", "Clock", "Processor", "Target"], rows)


def _ids(bench):
    return [sense["id"] for sense in bench("word", name=COMMON)["senses"]]


def model():
    measure("substitutes")


def counts():
    measure("usage-graph")


def main():
    model()
    counts()


if __name__ == "__main__":
    main()
