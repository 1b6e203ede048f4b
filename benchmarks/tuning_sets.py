"""The labelled sets and word lists that settings are chosen on."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

import senseinduce as si
from benchmarks.harness import DATA, wikipedia
from senseinduce.corpus.concordance import lines_of
from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.evaluation import item_name, read_labelled

TUNE = DATA / "tune"
LANGUAGES = {"spanish": "es", "russe-rnc": "ru", "dwug-de": "de", "nordiachange": "nb"}


def path_of(name):
    """Of a set such as `tune/semcor`: a file, or a folder of word usage graphs."""
    return DATA / name if (DATA / name).is_dir() else DATA / f"{name}.jsonl.zst"


@cache
def labelled(name):
    """A tuning set's usages that have gold senses, with those in their rows."""
    usages, gold = read_labelled(path_of(f"tune/{name}"))
    labels = ((u, gold.get(item_name(u.lemma, u.pos), {}).get(str(u.id))) for u in usages)
    return [replace(usage, row={"senses": senses}) for usage, senses in labels if senses]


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
