"""Whole vocabularies: `induce --all`, tagging the corpus, and what a single word costs."""

import json
import os
import shutil
import statistics

import polars as pl

import senseinduce as si
from benchmarks.harness import (
    COARSEWSD,
    SEEDS,
    WORK,
    lemmas,
    peer,
    product,
    score_tags,
    spread,
    table,
    usages,
    wikipedia,
)
from senseinduce.corpus.occurrences import find
from senseinduce.methods import DEFAULT, get_method
from senseinduce.methods.inducer import Inducer

WORDS = int(os.environ.get("SENSEINDUCE_WORDS", 10_000))
FOLDER = WORK / "vocabulary"
WHOLE = FOLDER / "whole"


def quality():
    """What the compact words of `--all` cost."""
    index, gold = wikipedia(), usages(COARSEWSD)
    named = [si.induce(index, lemmas(), method="usage-graph", seed=seed) for seed in SEEDS]
    found = [
        (si.Word(w.target, w.count, w.forms), find(index, w.target)[0]) for w in named[0].values()
    ]
    method = get_method(DEFAULT)
    inducers = (Inducer(index, index, method, None, seed, is_compact=True) for seed in SEEDS)
    whole = [inducer.inventory(found) for inducer in inducers]
    aris = [[score_tags(COARSEWSD, s.tag(gold))["ari"] for s in way] for way in (named, whole)]
    loss = statistics.mean(aris[0]) - statistics.mean(aris[1])
    table(
        "Mean ARI on tune/coarsewsd, over five seeds",
        ["Settings", "ARI", "Loss", "Target"],
        [
            ["`induce WORD`", spread(aris[0]), "", ""],
            ["`induce --all`", spread(aris[1]), f"{loss:.3f}", "at most 0.03"],
            ["one sense a word", "0", "", ""],
        ],
    )


def speed():
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    rows = [*_whole_vocabulary(), *_one_of_many()]
    table("Speed", ["Job", "Ours", "Against", "Ratio", "Target"], rows)


def _whole_vocabulary():
    index, tags = wikipedia().store.path, FOLDER / "tags.parquet"
    warm = "--all", "--limit", 2, "-o", FOLDER / "warm"  # the word space, and the compile cache
    product("induce", index, *warm, "--method", "usage-graph")
    product("tag", FOLDER / "warm", index, "-o", tags)

    induced = product("induce", index, "--all", "--limit", WORDS, "-o", WHOLE)
    ours, theirs = WORDS / induced.seconds, len(lemmas()) / peer("sensegram").stages["induce"]
    yield [
        f"`induce --all --limit {WORDS}`",
        f"{ours:.0f} words/s ({induced.seconds:.0f} s, {induced.gigabytes:.1f} GB)",
        f"sensegram's induce stage, {theirs:.1f} words/s",
        f"{ours / theirs:.1f}x",
        "at least 2x",
    ]
    megabytes = sum(file.stat().st_size for file in WHOLE.iterdir()) / 1e6
    yield ["its inventory", f"{megabytes:.0f} MB", "", "", "under 500 MB for 10,000 words"]

    tagged = product("tag", WHOLE, index, "-o", tags)
    count = pl.scan_parquet(tags).select(pl.len()).collect().item()
    quickest = min(peer(name).stages["tag"] for name in ("sensegram", "lsa"))
    ours, theirs = count / tagged.seconds, len(usages(COARSEWSD)) / quickest
    yield [
        f"`tag` of the index to Parquet: {count:,} usages, {tags.stat().st_size / 1e6:.0f} MB",
        f"{ours:,.0f} usages/s ({tagged.seconds:.0f} s, {tagged.gigabytes:.1f} GB)",
        f"the quicker peer's tag stage, {theirs:,.0f} usages/s",
        f"{ours / theirs:.1f}x",
        "at least 2x",
    ]
    tags.unlink()
    yield [
        "`discover` on that inventory",
        f"{product('discover', WHOLE).seconds:.0f} s",
        "",
        "",
        "",
    ]


def _one_of_many():
    whole = si.Inventory.open(WHOLE)
    word = "bass" if "bass" in whole else next(iter(whole))
    whole.only([word]).save(alone := FOLDER / "alone")
    usage = FOLDER / "usage.jsonl"
    usage.write_text(json.dumps({"lemma": word, "text": f"He caught a {word} in the lake."}))
    for command, *rest in (["show", word], ["tag", usage], ["viz", word, "-o", FOLDER / "a.html"]):
        many, one = (
            min(product(command, senses, *rest).seconds for _ in range(3))
            for senses in (WHOLE, alone)
        )
        yield [
            f"`{command}` of one word among {len(whole):,}",
            f"{many:.2f} s",
            f"from a one-word inventory, {one:.2f} s",
            f"{many / one:.2f}x the time",
            "at most 1.5x",
        ]


def main():
    quality()
    speed()


if __name__ == "__main__":
    main()
