"""Mapping to WordNet with no labels: on SemCor, on Wikipedia, and against NLTK's time."""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

import senseinduce as si
from benchmarks.harness import DATA, WORK, product, table, timed, usages, wikipedia
from benchmarks.nltk_peer import set_up
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import locate
from senseinduce.methods.shared.describe import _related_in_space, find_clues
from senseinduce.vectors.space import Space
from senseinduce.wordnet import WordNet
from senseinduce.workflows.map import map_senses

SEMCOR = DATA / "tune" / "semcor.jsonl.zst"
EXAMPLES = 8  # of each group, as an induced sense has
NLTK = "from nltk.corpus import wordnet; print(wordnet.synsets('bass'))"

# Model-labelled: a word, a clue that picks out one sense, and the keys that fit it; None for none.
READINGS = [
    ("bass", "guitar", {"bass%1:06:02::"}),
    ("bass", "fish", {"bass%1:05:00::"}),
    ("crane", "lift", {"crane%1:06:00::"}),
    ("crane", "bird", {"crane%1:05:00::"}),
    ("bank", "financial", {"bank%1:14:00::"}),
    ("bank", "river", {"bank%1:17:01::"}),
    ("mole", "molecule", {"mole%1:23:00::"}),
    ("mole", "burrow", {"mole%1:05:00::"}),
    ("mole", "skin", {"mole%1:07:00::"}),
    ("seal", "whale", {"seal%1:05:00::"}),
    ("apple", "fruit", {"apple%1:13:00::"}),
    ("apple", "computer", {None}),
]


def key_of(usage):
    return next(iter(usage.row["senses"]))


def polysemous():
    """SemCor's words that have several senses and at least 20 usages."""
    words = defaultdict(list)
    for usage in usages(SEMCOR):
        words[usage.lemma, usage.pos].append(usage)
    return {
        word: members
        for word, members in words.items()
        if len(members) >= 20 and len({*map(key_of, members)}) > 1
    }


def gold_groups(background=None):
    """An inventory whose senses are the gold groups of three or more, labelled with their keys."""
    rows = usages(SEMCOR)
    index = si.Index.build([si.Document(usage.text, str(usage.id)) for usage in rows])
    found, _ = locate(index, rows, lambda usage: resolve(index, usage.lemma))
    row_of = {id(usage): row for row, usage in enumerate(rows) if found.firsts[row] >= 0}
    space = partial(Space.of, background or index)
    words = []
    for (lemma, pos), members in polysemous().items():
        members = [usage for usage in members if id(usage) in row_of]
        sizes = Counter(map(key_of, members))
        keys = sorted(key for key, size in sizes.items() if size >= 3)
        groups = np.array([keys.index(k) if k in keys else -1 for k in map(key_of, members)])
        word = si.Word(resolve(index, f"{lemma}.{pos}", forms=[lemma]), len(members), {})
        contexts = contexts_of(index, found[np.array([row_of[id(usage)] for usage in members])])
        clues = find_clues(index, contexts, groups, len(keys), word.target.words)
        related = _related_in_space(word, contexts, clues, space())
        senses = tuple(
            si.Sense(
                id=key,
                label=key,
                share=sizes[key] / len(members),
                clues=tuple(contexts.words[clue] for clue in clue_words.words),
                clue_weights=tuple(clue_words.weights.tolist()),
                related=tuple(near),
                examples=tuple(
                    si.Example(u.text, u.start, u.end, str(u.id))
                    for u in members
                    if key_of(u) == key
                )[:EXAMPLES],
                clusters=(),
            )
            for key, clue_words, near in zip(keys, clues, related, strict=True)
        )
        words.append(si.Word(word.target, len(members), {}, senses))
    return si.Inventory.of(words, index.language, {}, space)


def without_pos(inventory, *, lines=True):
    """The same senses as untagged text would give them; or with no lines to guess from either."""
    words = {}
    for word in inventory.values():
        senses = words[word.lemma].senses if word.lemma in words else ()
        senses += tuple(s if lines else replace(s, examples=()) for s in word.senses)
        words[word.lemma] = replace(word, target=replace(word.target, pos=""), senses=senses)
    return si.Inventory.of(words.values(), inventory.language, {}, inventory.space)


def chance(wordnet, lemma, pos):
    return 1 / len(wordnet.senses(lemma, pos))


def on_gold_groups(wordnet, inventory):
    """The number of groups, the share given their own key, and the share that chance gives."""
    outcomes = [
        (
            bool(sense.wordnet) and sense.wordnet.key == sense.id,
            chance(wordnet, word.lemma, word.target.pos),
        )
        for word in map_senses(inventory, wordnet=wordnet).values()
        for sense in word.senses
    ]
    return len(outcomes), *map(fmean, zip(*outcomes, strict=True))


def end_to_end(wordnet, inventory):
    """The same for clusters, whose own key is their commonest label; and for single usages."""
    rows = [usage for members in polysemous().values() for usage in members]
    tags = map_senses(inventory, wordnet=wordnet).tag(rows)
    clusters, of_usages = defaultdict(list), []
    for usage, tag in zip(rows, tags, strict=True):
        odds = chance(wordnet, usage.lemma, usage.pos)
        of_usages.append((tag.wordnet == key_of(usage), odds))
        if tag.sense:
            clusters[tag.sense, usage.pos, tag.wordnet, odds].append(key_of(usage))
    of_clusters = [
        (key == Counter(keys).most_common(1)[0][0], odds)
        for (_, _, key, odds), keys in clusters.items()
        if len(keys) >= 3
    ]
    return [(len(o), *map(fmean, zip(*o, strict=True))) for o in (of_clusters, of_usages)]


def readings(inventory):
    """For each of READINGS: the sense in which its clue ranks highest, its key, and if it fits."""
    for word, clue, keys in READINGS:
        having = [sense for sense in inventory[word].senses if clue in sense.clues]
        sense = min(having, key=lambda sense: sense.clues.index(clue), default=None)
        key = sense and sense.wordnet and sense.wordnet.key
        yield word, clue, sense, key, bool(sense) and key in keys


def accuracy(wordnet):
    rows = [usage for members in polysemous().values() for usage in members]
    clustered = si.cluster(rows, method="usage-graph", background=wikipedia()).senses
    clusters, tagged = end_to_end(wordnet, clustered)
    gold = gold_groups(wikipedia())
    results = [
        ("Gold groups, Wikipedia's space", *on_gold_groups(wordnet, gold), "+20"),
        ("The same, part of speech withheld", *on_gold_groups(wordnet, without_pos(gold)), ""),
        ("And not guessed", *on_gold_groups(wordnet, without_pos(gold, lines=False)), ""),
        ("Gold groups, SemCor's own space", *on_gold_groups(wordnet, gold_groups()), "+20"),
        ("Induced clusters of three or more", *clusters, ""),
        ("Usages, through induced clusters", *tagged, ""),
    ]
    table(
        "Given their own SemCor key",
        ["What", "Number", "Right", "Random", "Points", "Target"],
        [
            [name, f"{n:,}", f"{right:.1%}", f"{odds:.1%}", f"{100 * (right - odds):+.1f}", target]
            for name, n, right, odds, target in results
        ],
    )


def homonyms(wordnet):
    words = dict.fromkeys(word for word, _, _ in READINGS)
    mapped = map_senses(si.induce(wikipedia(), words, method="usage-graph"), wordnet=wordnet)
    table(
        "Homonyms in Wikipedia",
        ["Word", "Clue", "Sense", "Class", "WordNet", "As expected"],
        [
            [
                word,
                clue,
                sense and sense.label,
                sense and sense.class_name,
                key,
                "yes" if ok else "NO",
            ]
            for word, clue, sense, key, ok in readings(mapped)
        ],
    )


def speed(wordnet):
    set_up(wordnet)
    senses = WORK / "bass.senses"
    si.induce(wikipedia(), "bass", method="usage-graph").save(senses)
    runs = [(product("map", senses), timed(sys.executable, "-P", "-c", NLTK)) for _ in range(3)]
    ours, nltk = (min(run.seconds for run in side) for side in zip(*runs, strict=True))
    table(
        "Mapping one word, whole process, best of three",
        ["`map`", "NLTK loads WordNet and lists synsets", "Ratio", "Target"],
        [[f"{ours:.2f} s", f"{nltk:.2f} s", f"{nltk / ours:.1f}x", "2x"]],
    )


def main():
    wordnet = WordNet()
    accuracy(wordnet)
    homonyms(wordnet)
    speed(wordnet)


if __name__ == "__main__":
    main()
