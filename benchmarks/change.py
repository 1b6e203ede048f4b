"""Change of sense: agreement with people, false alarms, planted senses, and a whole vocabulary.

The model reads about 45,000 usages and skims 25,000. All but the ranking's are cached.
"""

import csv
import json
import os
import random
import time
from dataclasses import replace
from functools import cache
from unicodedata import normalize
from unittest.mock import patch

import numpy as np
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr

import senseinduce as si
from benchmarks.harness import DATA, WORK, no_readings, product, table, wikipedia
from benchmarks.tuning_sets import drawn_nouns, listed_nouns
from senseinduce.analysis.change import distances
from senseinduce.corpus.concordance import lines_of
from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.io.reading import read_documents, read_usages
from senseinduce.io.usage_graphs import split_lemma
from senseinduce.methods.inducer import content_words
from senseinduce.models.language_model.prompts import sentences
from senseinduce.models.language_model.reader import LanguageModel

TUNING = {"tune/dwug-de": "de", "tune/nordiachange": "nb"}
GRAPHS = {"report/dwug-en": "en"} | TUNING
ADDRESSES = DATA / "state-of-the-union.jsonl.zst"
PERIODS = "1790..1899,1945..2021"
NEW_SENSES = ["energy", "security", "union"]
STYLE_WORDS = ["thing", "believe", "effort", "make", "continue", "time", "say", "good"]
AGREEMENT = "Called changed; gained or lost a sense for people; both; all words"
METHOD = {"method": "substitutes"}


def main():
    graded()
    effects()
    shuffled()
    planted()
    state_of_the_union()
    ranking()


def gold_of(name, column="change_graded"):
    with next((DATA / name / "stats" / "opt").glob("stats_groupings.*")).open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    lemmas = (normalize("NFC", split_lemma(row["lemma"])[0]).lower() for row in rows)
    return dict(zip(lemmas, (float(row[column]) for row in rows), strict=True))


def correlation(name, scores):
    gold = gold_of(name)
    assert scores.keys() == gold.keys(), scores.keys() ^ gold.keys()
    if len(set(scores.values())) == 1:
        return float("nan")
    return spearmanr([scores[word] for word in gold], list(gold.values())).statistic


@cache
def changes_in(name):
    return si.change(DATA / name, by="grouping", lang=GRAPHS[name], **METHOD)


def by_frequency(word):
    first, second = word.counts.values()
    return abs(np.log(first / second))


def by_random_clusters(word, seed):
    """Each usage falls into one of four."""
    draw = np.random.default_rng([seed, *word.lemma.encode()])
    return jensenshannon(*(draw.multinomial(size, [0.25] * 4) for size in word.sampled.values()))


def by_senses(word):
    return jensenshannon(*zip(*(sense.shares.values() for sense in word.senses), strict=True))


def agreement(name, is_changed):
    gold = gold_of(name, "change_binary")
    ours, theirs = np.array([(is_changed(w), gold[w.lemma.lower()]) for w in changes_in(name)]).T
    return "; ".join(f"{count:.0f}" for count in (sum(ours), sum(theirs), ours @ theirs, len(ours)))


def effects():
    """The least effect of a change, on the tuning sets. Each word is judged alone."""

    def row(least):
        def is_changed(word):
            return any(s.p_value <= 0.05 and s.effect >= least for s in word.senses)

        return [least, *(agreement(name, is_changed) for name in TUNING)]

    table(AGREEMENT, ["Least effect", *TUNING], map(row, [0, 0.5, 0.7, 1, 1.5]))


def graded(names=GRAPHS):
    rows = []
    for name in names:
        found = changes_in(name)

        def scored(measure, *arguments, name=name, found=found):
            return correlation(name, {w.lemma.lower(): measure(w, *arguments) for w in found})

        chance = np.mean([scored(by_random_clusters, seed) for seed in range(20)])
        figures = scored(lambda word: word.score), scored(by_senses), scored(by_frequency), chance
        changed = agreement(name, lambda word: word.changed)
        rows.append([name, *(f"{figure:.3f}" for figure in figures), changed])
    header = ["", "Score", "Senses alone", "Frequency only", "Random clusters", AGREEMENT]
    table("Spearman correlation with graded change", header, rows)


def settings():
    """The score's settings, each changed in turn, on the tuning sets."""
    tried = [{"STATES": (1, 0.5, 0.6, 0)}, {"SPREAD": 0}, {"SPREAD": 1}, {"ALIKE": 0}]
    rows = []
    for changed in [{}, *tried]:
        with patch.dict(vars(distances), changed):
            found = {name: changes_in.__wrapped__(name) for name in TUNING}
        figures = (correlation(n, {w.lemma.lower(): w.score for w in found[n]}) for n in TUNING)
        rows.append([changed or "default", *(f"{figure:.3f}" for figure in figures)])
    table("The score's settings", ["", *TUNING], rows)


@cache
def addresses():
    path = WORK / "state-of-the-union.index"
    return si.Index.open(path) if path.exists() else si.Index.build(ADDRESSES, path)


def shuffled(seeds=range(2), names=("tune/nordiachange",)):
    """Each graph's usages, and whole addresses, are dealt to the periods at random."""
    rows = []
    for name in names:
        usages, words = list(read_usages(DATA / name, lang=GRAPHS[name])), []
        for seed in seeds:
            periods = random.Random(seed).sample([u.row["grouping"] for u in usages], len(usages))
            dealt = [replace(u, row={"period": p}) for u, p in zip(usages, periods, strict=True)]
            words += si.change(dealt, by="period", lang=GRAPHS[name], **METHOD)
        rows.append([name, *false_alarms(words)])
    documents, words = list(read_documents([ADDRESSES])), []
    rare = [target.lemma for target in content_words(addresses(), 2000)[1000::50]]
    for seed in seeds:
        dates = random.Random(seed).sample([each.metadata for each in documents], len(documents))
        dealt = [replace(each, metadata=own) for each, own in zip(documents, dates, strict=True)]
        words += si.change(dealt, rare, by="year", periods=PERIODS, **METHOD)
    rows.append(["State of the Union", *false_alarms(words)])
    table("Shuffled periods", ["", "Words", "Called changed", "Were each asked for alone"], rows)


def false_alarms(words):
    compared = [word for word in words if word.score is not None]
    changed = np.mean([word.changed for word in compared])
    return len(compared), f"{changed:.1%}", f"{np.mean([w.p_value <= 0.05 for w in compared]):.1%}"


@cache
def lines(word, count):
    index = wikipedia()
    found, _ = find(index, resolve(index, word))
    return list(lines_of(index, sample(index, found, count, 0)[0].occurrences))


def planting(host, donor, period):
    """Three periods of 200 usages. In one, 20 are the donor's, spelled as the host."""
    rows = []
    for number, line in enumerate(lines(host, 600)):
        text, end, id = line.text, line.end, str(number)
        if number // 200 == period and number % 200 < 20:
            line, id = lines(donor, 20)[number % 200], f"planted {number}"
            text = line.text[: line.start] + host + line.text[line.end :]
            end = line.start + len(host)
        row = {"year": 2000 + number // 200, "document": line.document}
        rows.append(si.Usage(host, text, id=id, start=line.start, end=end, row=row))
    return rows


def planted(nouns=None, hosts=4, tries=5):
    """Found: a new sense whose clearest lines are the planted ones."""
    index = wikipedia()
    nouns = [n for n in nouns or drawn_nouns()[64:] if len(find(index, resolve(index, n))[0]) > 700]
    outcomes, draw = [], random.Random(0)
    for host in nouns[:hosts]:
        for number, donor in enumerate(draw.sample(nouns[hosts:], tries)):
            period = 1 + number % 2
            [word] = si.change(planting(host, donor, period), by="year", **METHOD)
            year = str(2000 + period)
            found = [
                sense
                for sense in word.senses
                if sense.verdict == "new"
                and 2 * sum("planted" in x.document for x in sense.lines[year])
                > len(sense.lines[year])
            ]
            dated = [sense for sense in found if sense.turned == year]
            attested = any(sense.first.metadata["year"] == year for sense in dated)
            outcomes.append([bool(found), bool(dated), attested])
            print(host, donor, *outcomes[-1], flush=True)
    header = ["Tries", "Found", "And dated", "And first found in that period"]
    shares = (f"{share:.0%}" for share in np.mean(outcomes, axis=0))
    table("A planted sense", header, [[len(outcomes), *shares]])


def planted_in_tuning_words():
    planted(listed_nouns(), hosts=2)


def state_of_the_union():
    print(si.change(addresses(), NEW_SENSES, by="year", periods=PERIODS, **METHOD))


def ranking():
    """From an empty cache, in processor time. Reading all usages is their number over the rate."""
    index, where = addresses(), {"year": PERIODS.split(",")}
    found = [find(index, target, where)[0] for target in content_words(index, 2000)]
    asked = "--by", "year", "--periods", PERIODS, "--method", "substitutes", "--top", 100, "--json"
    with no_readings() as forget:
        model = LanguageModel.for_language(index.language, "auto", "auto")
        some = [line for own in found[::20] for line in sentences(sample(index, own, 5, 1)[0])]
        prompts, start = model.prompts(some, index.language, model.reach), time.process_time()
        model.read(prompts)
        rate = len(prompts) / (time.process_time() - start)
        forget()
        before, run, after = os.times(), product("change", index.store.path, *asked), os.times()
    seconds, usages = sum(after[2:4]) - sum(before[2:4]), sum(map(len, found))
    row = [f"{seconds:.0f}", f"{run.gigabytes:.2f} GB", f"{usages:,}", f"{rate:.0f}"]
    header = ["Core-seconds", "Memory", "All usages", "Read in a core-second", "Faster"]
    table("Ranking 2,000 words", header, [[*row, f"{usages / rate / seconds:.0f}x"]])
    ranked = [word["lemma"] for word in json.loads(run.output)["words"]]
    ranks = {word: rank for rank, word in enumerate(ranked, 1)}
    places = [[word, ranks.get(word, "not read")] for word in NEW_SENSES + STYLE_WORDS]
    table(f"Its top 20: {', '.join(ranked[:20])}", ["Word", "Rank"], places)
