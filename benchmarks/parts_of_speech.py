"""Counts `RATES` of senseinduce/wordnet/parts_of_speech.py, on SemCor's other words.

The words on which `benchmarks.wordnet` measures the mapping are left out.
"""

from collections import Counter

import senseinduce as si
from benchmarks.harness import usages
from benchmarks.wordnet import SEMCOR, polysemous
from senseinduce.wordnet.parts_of_speech import cues


def main():
    measured = {lemma for lemma, _ in polysemous()}
    rows = [usage for usage in usages(SEMCOR) if usage.lemma not in measured]
    totals = Counter(usage.pos for usage in rows)
    counts = Counter(
        (cue, usage.pos)
        for usage in rows
        for cue in cues(usage.lemma, si.Example(usage.text, usage.start, usage.end, ""))
    )
    print("RATES = {")
    for cue in sorted({cue for cue, _ in counts}):
        rates = (max(round(1000 * counts[cue, pos] / totals[pos]), 1) for pos in "nva")
        print(f'    "{cue}": {tuple(rates)},')
    print("}")


if __name__ == "__main__":
    main()
