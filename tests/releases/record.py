"""Store what the installed release makes, for `test_releases.py` to open in every later one.

Run it once for each release, before any change to a stored format:

    python tests/releases/record.py tests/releases/0.1.0

It uses only the command line, and needs WordNet and the default English language model.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent.absolute()
SAMPLE = HERE.parents[1] / "corpora" / "sample.jsonl"
WORDS = ["bass", "crane"]
LEARNERS = ["maxent", "list", "bayes", "neighbours", "tree", "network"]
METHODS = ["usage-graph", "hyperlex", "context", "lin-tree", "substitutes"]


def run(*arguments):
    command = [sys.executable, "-m", "senseinduce", *map(str, arguments)]
    environment = os.environ | {"COLUMNS": "100"}
    return subprocess.check_output(command, text=True, env=environment)


def store_index(index, scratch):
    """Raw text under the user's own lemmas, and then a second shard with a parse."""
    lines = SAMPLE.read_text().splitlines(keepends=True)
    texts = [line for line in lines if any(f" {word} " in line for word in WORDS)]
    (scratch / "sample.jsonl").write_text("".join(texts))
    (scratch / "lemmas.txt").write_text("largemouths largemouth\n")
    run("index", scratch / "sample.jsonl", "-o", index, "--lemmas", scratch / "lemmas.txt")
    run("index", HERE / "parsed.conllu", "-o", index, "--append")


def store_inventories(folder, index):
    """Every kind of encoder and scorer, and all that a user can add to them."""
    for method in METHODS:
        run("induce", index, *WORDS, "--method", method, "-o", folder / method)
    run("induce", index, "bass", "--method", "substitutes", "--distill", "-o", folder / "distilled")
    seeds = ["fish=lake,angler", "music=guitar,band", "--word", "bass", "--index", index]
    for learner in LEARNERS:
        run("induce", index, "bass", "--method", "usage-graph", "-o", folder / learner)
        run("teach", folder / learner, *seeds, "--learner", learner)

    edited, counts = folder / "edited", ["--method", "usage-graph", "--stability", "--senses", 4]
    run("induce", index, *WORDS, "bass player", "largemouth", *counts, "-o", edited)
    run("edit", edited, "merge", "crane#1", "crane#3")
    run("edit", edited, "rename", "crane#2", "mine")
    run("edit", edited, "drop", "crane#4")
    run("teach", edited, HERE / "labels.csv", "--replace", "--index", index)
    run("map", edited)


def main(folder):
    index, inventories, printed = folder / "index", folder / "inventories", folder / "printed"
    with tempfile.TemporaryDirectory() as scratch:
        store_index(index, Path(scratch))
    store_inventories(inventories, index)
    printed.mkdir()
    (printed / "index.json").write_text(run("info", index, "--json"))
    for senses in inventories.iterdir():
        shown = json.loads(run("show", senses, "--json"))
        (printed / f"{senses.name}.json").write_text(json.dumps(shown) + "\n")
        (printed / f"{senses.name}.txt").write_text(run("show", senses))
        (printed / f"{senses.name}.jsonl").write_text(run("tag", senses, HERE / "usages.csv"))
    shutil.rmtree(index / "cache")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
