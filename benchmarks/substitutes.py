"""The method `substitutes`: its speed, and its accuracy over five seeds.

The accuracy takes about 90,000 readings, or 25 minutes of one core. They are cached, so a second
run takes five. Name parts to run only those: `python -m benchmarks.substitutes speed`.
"""

import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import senseinduce as si
from benchmarks.accuracy import MONOSEMOUS, SETS, baselines, clustered
from benchmarks.harness import (
    COARSEWSD,
    DATA,
    SEEDS,
    induce_then_tag,
    spread,
    table,
    usages,
    wikipedia,
)
from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.models.language_model.hub import model_folder
from senseinduce.models.language_model.reader import ENGLISH_MODEL, LanguageModel, lines
from senseinduce.models.language_model.readings import ReadingCache
from senseinduce.runtime.parallel import slices

METHOD = {"method": "substitutes"}
DISTILLED = METHOD | {"settings": {"distill": True}}
TARGETS = {
    ("tune/semcor", "B-Cubed"): 0.735,
    ("tune/russe-rnc", "weighted ARI"): 0.46,
    ("report/semeval2010", "AVG"): 0.57,
    ("report/semeval2013", "AVG"): 0.40,
}
READ = 256  # usages, for the speed of reading


def from_raw_text():
    teacher, student = (
        [induce_then_tag(wikipedia(), seed=seed, **how) for seed in SEEDS]
        for how in (METHOD, DISTILLED)
    )

    def row(name, runs, target):
        senses = statistics.mean(len(word.senses) for _, own in runs for word in own.values())
        return [name, spread(scores["ari"] for scores, _ in runs), f"{senses:.1f}", target]

    kept = (ours["ari"] / its["ari"] for (ours, _), (its, _) in zip(student, teacher, strict=True))
    rows = [row("substitutes", teacher, "0.70"), row("distilled", student, "")]
    rows.append(["distilled, as a share of its teacher", spread(kept), "", "0.80"])
    for name, scores in zip(
        ["one cluster", "singletons", "random"], baselines(COARSEWSD), strict=True
    ):
        rows.append([name, f"{scores['ari']:.3f}", "", ""])
    header = ["System", "Mean ARI", "Senses a word", "Target"]
    table("`substitutes` on tune/coarsewsd, induced from Wikipedia and then tagged", header, rows)


def clustering():
    rows = []
    for name, (lang, metrics) in SETS.items():
        gold = DATA / f"{name}.jsonl.zst"
        runs, trivial = clustered(gold, lang=lang, **METHOD), list(baselines(gold))
        for label, measure in metrics.items():
            figures = [spread(map(measure, runs)), TARGETS.get((name, label), "")]
            rows.append([name, label, *figures, *(f"{measure(one):.3f}" for one in trivial)])
    header = ["Set", "Metric", "substitutes", "Target", "One cluster", "Singletons", "Random"]
    table("`cluster --method substitutes`, with no background", header, rows)


def one_sense():
    """Each seed takes a fifth of the nouns, because every seed would read another sample."""
    nouns, shares, whole = MONOSEMOUS.read_text().split(), [], 0
    for seed in SEEDS:
        words = si.induce(wikipedia(), nouns[seed :: len(SEEDS)], seed=seed, **METHOD).values()
        whole += (count := sum(len(word.senses) == 1 for word in words))
        shares.append(count / len(words))
    table(
        "`substitutes` on tune/monosemous.txt; each seed has a different fifth of the nouns",
        ["Nouns given one sense", "Share", "By seed", "Target"],
        [[f"{whole} of {len(nouns)}", f"{whole / len(nouns):.3f}", spread(shares), "0.80"]],
    )


def speed():
    """Every model is loaded and warm, and none of the timed readings is in the cache."""
    index, reader = wikipedia(), LanguageModel.of(ENGLISH_MODEL, "auto")
    read = lines(sample(index, find(index, resolve(index, "bank"))[0], READ, 0)[0])
    plain = rate(plainly(), read)
    with empty_cache(reader):
        ours = rate(lambda some: reader.read_lines(some, index.language), read)
    rows = [
        ["transformers: float32, batches of 32 in input order", f"{plain:.0f}", "1.0x", ""],
        [f"substitutes: {reader.model.precision}", f"{ours:.0f}", f"{ours / plain:.1f}x", "2x"],
    ]
    table(f"Reading usages with {ENGLISH_MODEL}", ["", "Usages a second", "Speed", "Target"], rows)

    own = [usage for usage in usages(COARSEWSD) if usage.lemma == "apple"]
    teacher, student = (si.induce(index, "apple", **how) for how in (METHOD, DISTILLED))
    with empty_cache(reader):
        slow = rate(teacher.tag, own)
    fast = statistics.median(rate(student.tag, own) for _ in range(5))
    rows = [
        ["with the model", f"{slow:,.0f}", "1x", ""],
        ["distilled", f"{fast:,.0f}", f"{fast / slow:.0f}x", "100x"],
    ]
    table(f"Tagging {len(own):,} usages of apple", ["", "Usages a second", "Speed", "Target"], rows)


def rate(work, items):
    """Items a second, once the first few have warmed it."""
    work(items[:8])
    start = time.perf_counter()
    work(items[8:])
    return (len(items) - 8) / (time.perf_counter() - start)


def plainly():
    """The same model on the same word pieces, as its own documentation runs it."""
    import torch
    import transformers

    model = LanguageModel.of(ENGLISH_MODEL, "auto").model
    network = transformers.AutoModelForMaskedLM.from_pretrained(model_folder(ENGLISH_MODEL)).eval()

    @torch.inference_mode()
    def read(some):
        prompts = model.prompts(some, " or {}")
        for rows in slices(len(prompts), 32):
            pieces = {"input_ids": [prompt.pieces for prompt in prompts[rows]]}
            logits = network(**model.tokenizer.pad(pieces, return_tensors="pt")).logits
            logits[range(len(logits)), [prompt.mask for prompt in prompts[rows]]].topk(100)

    return read


@contextmanager
def empty_cache(reader):
    with tempfile.TemporaryDirectory() as folder:
        cache = ReadingCache(Path(folder) / "readings.sqlite")
        with patch.object(reader, "cache", cache):
            yield


def main(*names):
    parts = {part.__name__: part for part in (speed, from_raw_text, clustering, one_sense)}
    for name in names or parts:
        parts[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
