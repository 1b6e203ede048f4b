"""Fits the weights of `wsd`'s default method, and of `compounds`, on tune/semcor.

WordNet's tag counts and its order of senses come from SemCor, so there the first sense is right
far more often than in any new text, and a fit would learn to ignore the context. So the sample
is put back in the corpus's order and cut into eighths, and each eighth is tagged with counts from
which its labels have been taken out. The order of senses plays no part.
"""

import re
from dataclasses import replace
from functools import cache, partial

import numpy as np
from scipy.optimize import minimize

from benchmarks.harness import DATA, table, usages, wikipedia
from senseinduce import Document, WordNet
from senseinduce.disambiguation import compounds
from senseinduce.disambiguation.base import Ballot
from senseinduce.disambiguation.blend import WEIGHTS, Blend, BlendModel
from senseinduce.runtime.arrays import offsets
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network, bounds_of
from senseinduce.wordnet.reader import Mark, Reader

SEMCOR = DATA / "tune" / "semcor.jsonl.zst"
FOLDS = 8
MOST_OF_A_WORD = 40  # usages; a commoner word's each count for less


@cache
def origins():
    """Where each sentence starts, in corpus order. The file has a run for each part of speech."""
    runs = {
        pos: list(dict.fromkeys(usage.text for usage in usages(SEMCOR) if usage.pos == pos))
        for pos in "nva"
    }
    positions = {text: position for position, text in enumerate(runs["n"])}
    for run in (runs["v"], runs["a"]):
        known = [
            (i, positions[text]) for i, text in enumerate(run) if text in positions and text[40:]
        ]
        between = np.interp(range(len(run)), *zip(*known, strict=True))
        positions = dict(zip(run, between, strict=True)) | positions
    texts = sorted(positions, key=positions.get)
    return dict(zip(texts, offsets([len(text) + 2 for text in texts]).tolist(), strict=False))


class HeldOut:
    """SemCor as one text, whose `smoothed_counts` lack the labels of each word's fold."""

    def __init__(self, lexicon, has_pos=True, only=lambda text: text.ambiguous):
        rows = usages(SEMCOR)
        asked = rows if has_pos else [replace(u, lemma=u.text[u.start : u.end]) for u in rows]
        marks = [Mark(usage, 0, origins()[usage.text]) for usage in asked]
        reader = Reader(lexicon) if has_pos else FormReader(lexicon)
        text, words = reader.read_marked([Document("\n\n".join(origins()), "")], marks)
        numbers = {key: sense for sense, key in enumerate(lexicon.keys)}
        gold = np.full(len(text.words), -1)
        for usage, word in zip(rows, words, strict=True):
            key = re.sub(r"\(\w+\)", "", next(iter(usage.row["senses"])))
            if word >= 0:
                gold[word] = numbers.get(key, -1)

        folds = np.arange(len(gold)) * FOLDS // len(gold)
        held_out = np.zeros((FOLDS, len(numbers)))
        np.add.at(held_out, (folds[gold >= 0], gold[gold >= 0]), 1)
        counts = text.smoothed_counts - held_out[folds[text.owners], text.senses]
        vars(text)["smoothed_counts"] = counts.clip(0.5)

        is_right = text.senses == gold[text.owners]
        words = np.intersect1d(only(text), text.owners[is_right])
        self.text = text
        self.owners, self.candidates = text.candidates(words)
        self.firsts = bounds_of(self.owners, len(words))[:-1]
        self.is_right = is_right[self.candidates]
        entries = text.words.entries[words]
        shares = np.minimum(1, MOST_OF_A_WORD / np.bincount(entries)[entries])
        self.shares = shares / shares.sum()

    def accuracy(self, scores):
        """On ambiguous words, with ties broken by chance."""
        is_top = scores >= np.maximum.reduceat(scores, self.firsts)[self.owners]
        hits, tops = (np.add.reduceat(x, self.firsts) for x in (is_top & self.is_right, is_top))
        return self.shares @ (hits / tops)

    def loss(self, features, weights):
        """The negative log likelihood of the right senses, and its gradient."""
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, self.firsts)[self.owners])
        chances = odds / np.add.reduceat(odds, self.firsts)[self.owners]
        shares = self.shares[self.owners]
        loss = -(shares * self.is_right) @ np.log(chances + 1e-300)
        return loss, features.T @ ((chances - self.is_right) * shares)


class FormReader(Reader):
    """Gives a usage every sense that its form could have, as in raw text."""

    def _senses_of(self, rows):
        forms = [re.sub("[_-]", " ", usage.lemma.lower()) for usage in rows]
        return [self._entry(form, "", "", False) for form in forms]


def features_of(blend, data):
    ballot = Ballot(data.text, *data.text.neighbours(Blend.window))
    votes = {name: ballot.total(each) for name, each in blend.votes(data.text, ballot).items()}
    named = blend.features(data.text) | votes
    return list(named), np.column_stack([*named.values()])[data.candidates]


def blend_weights():
    network = Network.of(WordNet())
    blend, lexicon = BlendModel(network, Blend.window), Lexicon.of(network)
    sets = {"Tagged": HeldOut(lexicon), "Raw": HeldOut(lexicon, has_pos=False)}
    (names, tagged), (_, raw) = (features_of(blend, data) for data in sets.values())
    pairs = list(zip(sets.values(), (tagged, raw), strict=True))
    scales = raw.std(axis=0)

    def loss(weights):
        losses, gradients = zip(*(d.loss(f, weights / scales) for d, f in pairs), strict=True)
        return sum(losses), sum(gradients) / scales

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / scales
    shipped = np.array([WEIGHTS.get(name, 0) for name in names])
    table(
        "The weights of `blend`",
        ["Feature", "Fitted", "Shipped"],
        [[name, f"{a:.2f}", b] for name, a, b in zip(names, fitted, shipped, strict=True)],
    )
    scorers = {
        "First sense, which has seen the labels": lambda d, f: -d.candidates,
        "Most tagged sense, held out": lambda d, f: f[:, names.index("count")],
        "Fitted weights, held out": lambda d, f: f @ fitted,
        "Shipped weights, held out": lambda d, f: f @ shipped,
    }
    table(
        "Accuracy on the ambiguous words of tune/semcor",
        ["Choice", *sets],
        [
            [name, *(f"{data.accuracy(scorer(data, features)):.1%}" for data, features in pairs)]
            for name, scorer in scorers.items()
        ],
    )


def compound_weights():
    """The words that stand in compounds, with substitutes counted in Wikipedia."""
    network = Network.of(WordNet())
    model = compounds.CompoundModel(network, wikipedia())
    data = HeldOut(Lexicon.of(network), only=lambda text: compounds.in_compounds(text)[0])
    ballot = Ballot(data.text, *compounds.in_compounds(data.text))
    named = {"count": np.log(data.text.smoothed_counts)}
    named |= {name: ballot.total(each) for name, each in model.votes(data.text, ballot).items()}
    features = np.column_stack([*named.values()])[data.candidates]
    fitted = minimize(partial(data.loss, features), np.zeros(len(named)), jac=True).x
    shipped = np.array([compounds.WEIGHTS[name] for name in named])
    rows = [[name, f"{a:.2f}", b] for name, a, b in zip(named, fitted, shipped, strict=True)]
    table("The weights of `compounds`", ["Feature", "Fitted", "Shipped"], rows)
    scores = {
        "Random": 0 * data.candidates,
        "Role alone": features[:, 1],
        "Substitution alone": features[:, 2],
        "Role and substitution": features[:, 1:] @ shipped[1:],
        "Most tagged sense, held out": features[:, 0],
        "`compounds`, held out": features @ shipped,
        "First sense, which has seen the labels": -data.candidates,
    }
    table(
        f"Accuracy on the {len(data.firsts)} ambiguous nouns in tune/semcor's compounds",
        ["Choice", "Accuracy"],
        [[name, f"{data.accuracy(each):.1%}"] for name, each in scores.items()],
    )


def main():
    blend_weights()
    compound_weights()


if __name__ == "__main__":
    main()
