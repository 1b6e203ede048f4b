"""The labelled sets and word lists that settings are chosen on."""

import random
from collections import defaultdict
from functools import cache

import numpy as np
import polars as pl

import senseinduce as si
from benchmarks.harness import DATA, usages, wikipedia
from senseinduce.corpus.concordance import lines_of
from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find

TUNE = DATA / "tune"
LANGUAGES = {"spanish": "es", "russe-rnc": "ru", "dwug-de": "de", "nordiachange": "nb"}


@cache
def labelled(name, part="tune"):
    folder = DATA / part / name
    return (
        list(graph_usages(folder)) if folder.is_dir() else usages(folder.with_suffix(".jsonl.zst"))
    )


def drawn(usages, size, seed):
    for lemma in dict.fromkeys(usage.lemma for usage in usages):
        own = [usage for usage in usages if usage.lemma == lemma]
        yield from random.Random(seed).sample(own, min(size, len(own)))


def listed_nouns():
    return (TUNE / "monosemous.txt").read_text().split()


@cache
def drawn_nouns():
    """128 more by the same rule: one WordNet sense, 500 occurrences, and mostly in lower case.

    Nobody has vetted them, so some have senses that WordNet lacks: *inequality*, *grammar*.
    """
    index, parts = wikipedia(), defaultdict(str)
    for synset in si.WordNet().all_synsets():
        for lemma in synset.words:
            parts[lemma.lower()] += synset.pos

    def is_common(word):
        found = sample(index, find(index, resolve(index, word))[0], 40, 0)[0].occurrences
        return np.mean([line.text[line.start].islower() for line in lines_of(index, found)]) >= 0.8

    vocabulary = index.vocabulary
    words = vocabulary.commonest(np.count_nonzero(vocabulary.word_counts >= 500))
    nouns = sorted({word for word in words if parts[word] == "n" and len(word) > 3})
    nouns = [noun for noun in nouns if noun not in listed_nouns()]
    random.Random(0).shuffle(nouns)
    return list(filter(is_common, nouns))[:128]


def one_sense_nouns():
    """The rest of `drawn_nouns` are kept for reporting."""
    return listed_nouns() + drawn_nouns()[:64]


def graph_usages(folder):
    """Those that their graph calls noise are left out."""
    for uses in sorted(folder.glob("data/*/uses.*")):
        [clusters] = (folder / "clusters" / "opt").glob(f"{uses.parent.name}.*")
        rows, gold = (
            pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False, glob=False)
            for path in (uses, clusters)
        )
        labelled = rows.join(gold, "identifier", maintain_order="left").filter(
            pl.col.cluster != "-1"
        )
        for row in labelled.iter_rows(named=True):
            start, end = map(int, row["indexes_target_token"].split(":"))
            lemma, senses = row["lemma"].partition("_")[0], {row["cluster"]: 1.0}
            where = {"start": start, "end": end, "row": {"senses": senses}}
            yield si.Usage(lemma, row["context"], row["identifier"], **where)
