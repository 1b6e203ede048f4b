"""Other languages: how many German nouns are found in raw text, and senses of Chinese words."""

from collections import Counter, defaultdict

import senseinduce as si
from benchmarks.harness import DATA, SEEDS, lemmas, score_tags, spread, table, usages
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.io.reading import read_documents

PUD = DATA / "treebanks" / "de_pud-ud-test.conllu.zst"
CHINESE = DATA / "tune" / "chinese.jsonl.zst"
NOUNS = 200


def places_of(index, word):
    """The number of the document, and the offset there, of each occurrence."""
    hits, _ = find(index, resolve(index, word))
    numbers, starts, _ = index.shard(0).spans(hits.firsts, hits.lasts)
    return set(zip(numbers.tolist(), starts.tolist(), strict=True))


def found_nouns(language):
    """For each of PUD's commonest nouns, where the treebank has it and where raw text does."""
    treebank = list(read_documents([PUD]))
    places = defaultdict(set)
    for number, document in enumerate(treebank):
        for token in document.tokens:
            if token.pos == "NOUN":
                places[token.lemma].add((number, token.start))
    index = si.Index.of([si.Document(d.text, d.id) for d in treebank], language)
    for lemma, _ in Counter({noun: len(at) for noun, at in places.items()}).most_common(NOUNS):
        yield lemma, places[lemma], places_of(index, lemma)


def german():
    rows = []
    for name, language in ("now", si.Language.of("de")), ("0.1.0", si.Language(code="de", rules=1)):
        _, gold, found = zip(*found_nouns(language), strict=True)
        right = sum(map(len, map(set.intersection, gold, found, strict=True)))
        wanted, given = (sum(map(len, side)) for side in (gold, found))
        rows.append([name, wanted, f"{right / wanted:.1%}", f"{right / given:.1%}"])
    header = ["Rules", "Usages", "Found (target 98%)", "Hits that are the noun"]
    table(f"The {NOUNS} commonest nouns of German PUD, in its raw text", header, rows)


def chinese():
    metrics, rows = ["ari", "avg_2010", "bcubed_f", "coverage"], []
    for method, seeds in {"substitutes": [0], "usage-graph": SEEDS}.items():
        runs = (si.cluster(usages(CHINESE), lang="zh", method=method, seed=seed) for seed in seeds)
        scores = [score_tags(CHINESE, run.tags) for run in runs]
        rows.append([method, *(spread(score[metric] for score in scores) for metric in metrics)])
    table("`cluster` on raw Chinese", ["Method", *metrics], rows)
    index = si.Index.of([si.Document(u.text, "") for u in usages(CHINESE)], si.Language.of("zh"))
    found = {lemma: places_of(index, lemma) for lemma in lemmas(CHINESE)}
    hits = [(number, u.start) in found[u.lemma] for number, u in enumerate(usages(CHINESE))]
    print(f"\nWithout their offsets, {sum(hits) / len(hits):.1%} of the usages are found.")


def main():
    german()
    chinese()
