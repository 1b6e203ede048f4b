"""`wsd` on Raganato's all-words set: every method's F1, and the time beside NLTK's.

The default method's weights come from `python -m benchmarks.wsd_tuning`.
"""

import os
import tempfile
import time
from functools import cache
from itertools import groupby
from timeit import repeat
from unittest.mock import patch

import numpy as np

import senseinduce as si
from benchmarks.harness import DATA, WIKIPEDIA, WORK, product, table, usages, wikipedia
from benchmarks.nltk_peer import Nltk
from senseinduce.disambiguation import METHODS
from senseinduce.disambiguation.foreign import LanguageCheck
from senseinduce.disambiguation.lesk import SenseRelate
from senseinduce.io.labelling import read_key
from senseinduce.io.reading import read_documents
from senseinduce.wordnet.content import counted_content
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.reader import Mark, Reader
from senseinduce.wordnet.relatedness import MEASURES

XML = DATA / "report" / "all-words" / "ALL.data.xml"
KEY = XML.with_name("ALL.gold.key.txt")
TARGETS = {"blend": "67.5 (UKB: 67.3)", "first-sense": "65.2"}
VOTES = ["lesk,extended-lesk,senserelate,density", "blend,pagerank,extended-lesk"]
WINDOW = 7
LONG_TEXT = 1_000_000  # words


@cache
def treebank():
    """What selectional preferences are learned from: the English treebank's 255k words."""
    return si.Index.build(sorted((DATA / "treebanks").glob("en*")))


@cache
def gold():
    return {id: keys for answers in read_key(KEY).values() for id, keys in answers.items()}


def f1(tags):
    right = sum(tag.sense in gold()[tag.id] for tag in tags)
    return f"{200 * right / (len(tags) + sum(tag.sense is not None for tag in tags)):.1f}"


def accuracy(wordnet):
    runs = [(name, {"method": name}) for name in METHODS if name != "senserelate"]
    runs += [(f"senserelate, {m}", {"method": "senserelate", "measure": m}) for m in MEASURES]
    firsts = list(si.wsd(usages(XML), wordnet=wordnet, method="first-sense"))
    rows, answers = [], {}
    for name, settings in runs:
        if name == "selectional":
            settings["index"] = treebank()
        if name == "compounds":
            settings["index"] = wikipedia()
        bare = list(si.wsd(usages(XML), wordnet=wordnet, backoff=False, **settings))
        tags = answers[name] = [a if a.sense else b for a, b in zip(bare, firsts, strict=True)]
        by_pos = [f1([tag for tag in tags if tag.pos == pos]) for pos in "nvar"]
        answered = sum(tag.sense is not None for tag in bare) / len(bare)
        rows.append([name, f1(tags), TARGETS.get(name, ""), *by_pos, f"{answered:.0%}", f1(bare)])
    header = ["Nouns", "Verbs", "Adjectives", "Adverbs", "Has evidence", "F1 with no backoff"]
    table("F1 on report/all-words", ["Method", "F1", "Target", *header], rows)

    sets = list(dict.fromkeys(id.partition(".")[0] for id in gold()))
    table(
        "F1 on each of its sets",
        ["Method", *sets],
        [
            [name, *(f1([t for t in answers[name] if t.id.startswith(each)]) for each in sets)]
            for name in TARGETS
        ],
    )


def partial_methods(wordnet=None):
    """The methods that answer only some words, and votes, each beside the first sense there."""
    wordnet, rows = wordnet or si.WordNet(), []
    firsts = list(si.wsd(usages(XML), wordnet=wordnet, method="first-sense"))
    for method in ("compounds", "iterative", "recursive-filtering", *VOTES):
        index = {"index": wikipedia()} if method == "compounds" else {}
        bare = si.wsd(usages(XML), wordnet=wordnet, method=method, backoff=False, **index)
        pairs = list(zip(bare, firsts, strict=True))
        chosen = [(a, b) for a, b in pairs if a.sense and len(wordnet.senses(a.lemma, a.pos)) > 1]
        whole = f1([a if a.sense else b for a, b in pairs])
        rows.append([method, whole, len(chosen), *map(f1, zip(*chosen, strict=True))])
    header = ["Method", "F1", "Ambiguous words answered", "Right of those", "The first sense there"]
    table("Methods that abstain, and votes, on report/all-words", header, rows)


def senserelate_on_nltk(text, synsets, counts):
    """The window algorithm in plain loops, on NLTK's Jiang-Conrath: each candidate's score."""
    bounds, scores = text.bounds.tolist(), [0.0] * len(synsets)
    for target, other in zip(*(side.tolist() for side in text.neighbours(WINDOW)), strict=True):
        for candidate in range(bounds[target], bounds[target + 1]):
            sense = synsets[candidate]
            if (pos := sense.pos()) in counts:
                theirs = [s for s in synsets[bounds[other] : bounds[other + 1]] if s.pos() == pos]
                scores[candidate] += max(
                    (sense.jcn_similarity(s, counts) for s in theirs), default=0
                )
    return np.array(scores)


def against_nltk(wordnet):
    network = Network.of(wordnet)
    sentences = [list(run) for _, run in groupby(usages(XML), lambda usage: usage.text)]
    text, _ = Reader(Lexicon.of(network)).read_marked(
        [si.Document(run[0].text, "") for run in sentences],
        [Mark(usage, number) for number, run in enumerate(sentences) for usage in run],
    )
    nltk = Nltk(network)
    synsets = [nltk.synset(number) for number in text.synsets.tolist()]
    counts = nltk.information_content(counted_content(network))

    def ours():
        return SenseRelate(measure="jiang-conrath", window=WINDOW).prepare(network)(text).weights

    def best_of_three(work):
        """After a run that loads our compiled loop, and fills NLTK's caches of hypernyms."""
        return work(), min(repeat(work, timer=time.process_time, repeat=3, number=1))

    scores, fast = best_of_three(ours)
    theirs, slow = best_of_three(lambda: senserelate_on_nltk(text, synsets, counts))
    same = np.isclose(scores, theirs)[
        (network.pos[text.synsets] < 2) & text.words.is_target[text.owners]
    ]
    table(
        f"SenseRelate with Jiang-Conrath, window {WINDOW}: CPU time on all-words, once loaded",
        ["Ours", "On NLTK's measure", "Ratio", "Target", "Equal scores, of nouns and verbs"],
        [[f"{fast:.3f} s", f"{slow:.2f} s", f"{slow / fast:.0f}x", "20x", f"{same.mean():.1%}"]],
    )


def speed(wordnet):
    against_nltk(wordnet)
    short, long, output = (WORK / f"wsd-{name}" for name in ("short.txt", "long.txt", "out.jsonl"))
    short.write_text("He sat on the bank of the river and caught a bass.")
    words = 0
    with long.open("w", encoding="utf-8") as file:
        for document in read_documents([WIKIPEDIA]):
            if words >= LONG_TEXT:
                break
            words += len(document.text.split())
            file.write(document.text + "\n\n")
    product("wsd", short)
    # On Linux this variable moves the cache folder.
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, XDG_CACHE_HOME=empty):
        runs = {"One sentence, the first time ever": product("wsd", short)}
    runs["One sentence"] = min((product("wsd", short) for _ in range(3)), key=lambda r: r.seconds)
    runs["report/all-words"] = product("wsd", XML, "-o", output)
    jcn = ("--method", "senserelate", "--measure", "jiang-conrath")
    runs["The same, by SenseRelate with Jiang-Conrath"] = product("wsd", XML, *jcn, "-o", output)
    runs[f"{words:,} words of Wikipedia"] = product("wsd", long, "-o", output)
    output.unlink()
    table(
        "`wsd`, whole process",
        ["Input", "Time", "Memory"],
        [[name, f"{run.seconds:.1f} s", f"{run.gigabytes:.2f} GB"] for name, run in runs.items()],
    )


def languages():
    """How often a sentence of the tuning sets, or its first six words, is taken for foreign."""
    is_foreign = LanguageCheck(Lexicon.of(Network.of(si.WordNet()))).is_foreign
    rows = []
    for name in ("semcor", "twsi", "coarsewsd", "spanish", "russe-rnc", "mucow-en-de"):
        given = usages(DATA / "tune" / f"{name}.jsonl.zst")
        texts = [u.row.get("translation", u.text) for u in given[:: len(given) // 2000 + 1]]
        starts = [" ".join(text.split()[:6]) for text in texts]
        shares = (f"{np.mean([*map(is_foreign, each)]):.2%}" for each in (texts, starts))
        rows.append([name, f"{len(texts):,}", *shares])
    header = ["Set (the last is its German side)", "Texts", "Whole", "First six words"]
    table("Taken for another language than English", header, rows)


def main():
    wordnet = si.WordNet()
    accuracy(wordnet)
    partial_methods(wordnet)
    languages()
    speed(wordnet)


if __name__ == "__main__":
    main()
