"""Ten times the text: how the time and the peak memory of the main job grow.

The 650M words are ten copies of the 65M. In each copy but the first, a third of the rare words
are respelled, so that the vocabulary keeps growing, and each paragraph's sentences are shuffled,
so that the contexts and the pairs of neighbours are new too.
"""

import random
import shutil
from itertools import pairwise

import numpy as np
import orjson
import zstandard

import senseinduce as si
from benchmarks.harness import WIKIPEDIA, WORK, lemmas, product, table
from senseinduce.corpus import scanner
from senseinduce.corpus.scanner import SPARE, hash_tokens
from senseinduce.io.reading import read_documents
from senseinduce.runtime.arrays import offsets
from senseinduce.runtime.parallel import parallel_map

COPIES = 10
RARE = 5  # occurrences in one of the eight files
CORPUS = WORK / "growth"


def corpus():
    """A folder for each copy, made once and kept in WORK."""
    if not CORPUS.exists():
        draft = WORK / "growth.draft"
        for copy in range(COPIES):
            (draft / str(copy)).mkdir(parents=True, exist_ok=True)
        list(parallel_map(lambda file: _write_copies(file, draft), sorted(WIKIPEDIA.iterdir())))
        draft.rename(CORPUS)
    return CORPUS


def _write_copies(file, folder):
    documents = list(read_documents([file]))
    encoded = [document.text.encode() for document in documents]
    bounds = offsets([len(text) + 1 for text in encoded]).tolist()
    text = np.frombuffer(b"\n".join([*encoded, SPARE]), np.uint8)
    starts, ends = scanner.scan(text, scanner.character_classes(), False)
    hashes = hash_tokens(text, starts, ends)
    _, spellings, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    rare = np.flatnonzero(counts[spellings] <= RARE)
    for copy in range(COPIES):
        chosen = rare[(hashes[rare] >> np.uint64(4 * copy)) % np.uint64(3) == 0]
        changed = _respelled(text, starts[chosen], ends[chosen], copy).tobytes()
        rng, lines = random.Random(copy), []
        for document, (start, end) in zip(documents, pairwise(bounds), strict=True):
            own = changed[start : end - 1].decode()
            record = {"id": f"{copy}-{document.id}", "text": _shuffled(own, rng) if copy else own}
            lines.append(orjson.dumps(record) + b"\n")
        (folder / str(copy) / file.name).write_bytes(zstandard.compress(b"".join(lines), 1))


def _respelled(text, starts, ends, step):
    """Move these tokens' small letters along the alphabet."""
    lengths = (ends - starts).astype(np.int64)
    places = np.repeat(starts - offsets(lengths)[:-1], lengths) + np.arange(lengths.sum())
    places = places[(text[places] >= ord("a")) & (text[places] <= ord("z"))]
    changed = text.copy()
    changed[places] = (text[places] - ord("a") + step) % 26 + ord("a")
    return changed


def _shuffled(text, rng):
    paragraphs = [paragraph.split(". ") for paragraph in text.split("\n")]
    for sentences in paragraphs:
        rng.shuffle(sentences)
    return "\n".join(map(". ".join, paragraphs))


def _job(source):
    """Index, then build the word space and induce ten words. Nothing is kept."""
    index, senses = WORK / "growth.index", WORK / "growth.senses"
    try:
        runs = (
            product("index", source, "-o", index),
            product("induce", index, *lemmas(), "--method", "usage-graph", "-o", senses),
        )
        vocabulary = si.Index.open(index).vocabulary
        return {
            "Words": vocabulary.tokens,
            "Lemmas": len(vocabulary.word_counts),
            "`index`, s": runs[0].seconds,
            "Word space and ten words, s": runs[1].seconds,
            "Time, s": sum(run.seconds for run in runs),
            "`index`, GB": runs[0].gigabytes,
            "Peak memory, GB": max(run.gigabytes for run in runs),
        }
    finally:
        for folder in (index, senses):
            shutil.rmtree(folder, ignore_errors=True)


def speed():
    folder = corpus()
    _job(folder / "0" / min(WIKIPEDIA.iterdir()).name)  # so that nothing is compiled below
    small, large = _job(folder / "0"), _job(folder)
    targets = {"Time, s": "at most 12x", "Peak memory, GB": "at most 1.5x"}
    rows = [
        [name, _shown(small[name]), _shown(n), f"{n / small[name]:.2f}x", targets.get(name, "")]
        for name, n in large.items()
    ]
    table("Growth", ["", "One copy", f"{COPIES} copies", "Ratio", "Target"], rows)


def _shown(number):
    return f"{number:,}" if isinstance(number, int) else f"{number:.2f}"


def main():
    speed()


if __name__ == "__main__":
    main()
