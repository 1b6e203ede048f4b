"""The default: all that WordNet knows of a sense, weighed in one log-linear model."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.disambiguation.base import WIDEST, Ballot, Weigh, Weights, WsdMethod, window_of
from senseinduce.runtime.arrays import Array, Arrays, prefixed, under
from senseinduce.runtime.kernel import kernel
from senseinduce.wordnet.gloss_space import SCALE, GlossSpace, cosines, signatures
from senseinduce.wordnet.glosses import Glosses, SynsetBags
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network, indices_in
from senseinduce.wordnet.text import LexicalText
lazy from senseinduce.corpus.index import Index

# Fitted on SemCor with the tag counts held out, by `python -m benchmarks.wsd_tuning`.
WEIGHTS = {
    "count": 0.82,
    "links": 0.32,
    "examples": 0.28,
    "capital": 2.7,
    "inflected": -1.1,
    "document": 4.4,
    "before, by pos": 0.39,
    "before, by synset": 0.29,
    "after, by pos": 0.44,
    "after, by synset": 0.29,
    "sentence": 3.2,
    "signature": 0.22,
}
# SemCor cannot weigh WordNet's order, which comes from it. This little settles untagged words.
ORDER = -0.15
DECAY = 0.6  # a word's say falls with its distance to this power
EXPLAINED = 0.05  # the share of a context that a sense's signature is expected to explain
# Ever narrower groups of synsets, and how many examples each borrows from the one before.
LEVELS = {"pos": 300, "synset": 5}


@dataclass(frozen=True, kw_only=True)
class Blend(WsdMethod):
    """A sense is likely where it is common, fits the topic, and fits its neighbours.

    Topic is a cosine in a word space learned from the glosses, taken with the sentence and with
    100 words on each side. The neighbours are matched with the sense's signature, and the two
    adjacent tokens with WordNet's examples. The weights are probabilities.
    """

    name = "blend"
    window: int = window_of(21)

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        return BlendModel(network, self.window).weigh


class BlendModel:
    def __init__(self, network: Network, window: int) -> None:
        self._window = window
        self._space = GlossSpace.of(network)
        self._signatures = SynsetBags.of(network, "signatures", lambda: _rates(network))
        self._cues = {side: Cues.of(network, side) for side in ("before", "after")}
        self._links = np.log1p(np.bincount(network.links()[0], minlength=len(network)))
        senses = len(Lexicon.of(network).synsets)
        self._examples = np.log1p(np.bincount(Glosses.of(network).used, minlength=senses))

    def weigh(self, text: LexicalText) -> Weights:
        ballot = Ballot(text, *text.neighbours(self._window))
        votes = np.sum([WEIGHTS[k] * each for k, each in self.votes(text, ballot).items()], 0)
        odds = ballot.total(votes) + ORDER * np.log1p(text.lexicon.ranks[text.senses])
        for name, feature in self.features(text).items():
            odds += WEIGHTS[name] * feature
        return Weights(np.exp(odds - text.best(odds)), ballot, votes)

    def votes(self, text: LexicalText, ballot: Ballot) -> dict[str, Array]:
        """[row] what each word of the sentence says for each sense."""
        space, terms = self._space, text.terms[ballot.others]
        distances = np.abs(ballot.others - ballot.targets).astype(np.float32)
        say = space.rarity[terms] * distances**-DECAY
        say /= np.sqrt(np.bincount(ballot.targets, say**2))[ballot.targets] + 1e-9
        near = cosines(space.synsets, ballot.synsets, space.words, space.rows[terms][ballot.pairs])
        rates = self._signatures.weight(ballot.synsets, terms[ballot.pairs])
        surprise = np.log1p(rates * (EXPLAINED / space.rates[terms])[ballot.pairs])
        return {
            "sentence": near * say[ballot.pairs],
            "signature": surprise / distances[ballot.pairs],
        }

    def features(self, text: LexicalText) -> dict[str, Array]:
        """[candidate] everything else."""
        lexicon, words, space = text.lexicon, text.words, self._space
        topic = _topic(
            (space.words, space.rows[text.terms], space.rarity[text.terms], words.documents),
            (space.synsets, text.synsets, text.bounds),
            text.ambiguous,
        )
        features = {
            "count": np.log(text.smoothed_counts),
            "links": self._links[text.synsets],
            "examples": self._examples[text.senses],
            "capital": lexicon.is_proper[text.senses] * words.cases[text.owners],
            "inflected": lexicon.name_of[text.senses] != words.forms[text.owners],
            "document": topic,
        }
        for side, cues in self._cues.items():
            odds = cues.odds(text.synsets, getattr(words, side), text.owners)
            features |= {f"{side}, by {level}": each for level, each in odds.items()}
        return features


def _rates(network: Network) -> csr_array:
    weights = signatures(network)
    return weights.multiply(1 / np.maximum(weights.sum(axis=1), 1e-9)[:, None])


@kernel
def _topic(
    context: tuple[Array, Array, Array, Array], senses: tuple[Array, Array, Array], targets: Array
) -> Array:
    """[candidate] its cosine with the weighted sum of the words around its own."""
    vectors, rows, rarity, documents = context
    synset_vectors, synsets, bounds = senses
    reach = WIDEST // 2
    decay = (np.arange(1, reach + 1) ** -DECAY).astype(np.float32)
    values = np.zeros(len(synsets), np.float32)
    total = np.empty(vectors.shape[1], np.float32)
    for target in targets:
        total[:] = 0
        for other in range(max(target - reach, 0), min(target + reach + 1, len(rows))):
            if documents[other] == documents[target] and rows[other] != rows[target]:
                vector, say = vectors[rows[other]], rarity[other] * decay[abs(other - target) - 1]
                for i in range(len(total)):
                    total[i] += say * np.float32(vector[i])
        length = np.sqrt((total * total).sum()) * SCALE + 1e-9
        for candidate in range(bounds[target], bounds[target + 1]):
            sense, product = synset_vectors[synsets[candidate]], np.float32(0)
            for i in range(len(total)):
                product += total[i] * np.float32(sense[i])
            values[candidate] = product / length
    return values


@dataclass(frozen=True)
class Cues:
    """The tokens on one side of a sense in WordNet's examples: `interest in`, `an interest`."""

    network: Network
    arrays: Arrays

    @classmethod
    def of(cls, network: Network, side: str) -> Cues:
        """`side` is before or after."""
        return network.cache.get(side, lambda: _count(network, side), lambda a: cls(network, a))

    def odds(self, synsets: Array, tokens: Array, owners: Array) -> dict[str, Array]:
        """By level, the log of how much likelier each synset's token is than at the level before.

        `owners` gives each synset's index into `tokens`.
        """
        known = self.arrays["tokens"]
        numbers = indices_in(known, tokens)[owners]
        counts = np.append(self.arrays["counts"], 0)
        chances = (counts[numbers] + 0.5) / max(counts.sum(), 1)
        odds = {}
        for level, borrowed in LEVELS.items():
            table, groups = under(level, self.arrays), _groups(self.network, level, synsets)
            cells = indices_in(
                table["cells"], np.where(numbers < 0, -1, groups * len(known) + numbers)
            )
            seen = table["counts"][cells]
            narrower = (seen + borrowed * chances) / (table["totals"][groups] + borrowed)
            odds[level], chances = np.log(narrower / chances), narrower
        return odds


def _groups(network: Network, level: str, synsets: Array) -> Array:
    return (network.pos[synsets] if level == "pos" else synsets).astype(np.int64)


def _count(network: Network, side: str) -> Arrays:
    glosses = Glosses.of(network)
    synsets = Lexicon.of(network).synsets[glosses.used]
    tokens, numbers, counts = np.unique(
        getattr(glosses, side), return_inverse=True, return_counts=True
    )
    arrays = {"tokens": tokens, "counts": counts}
    for level in LEVELS:
        groups = _groups(network, level, synsets)
        cells, counts = np.unique(groups * len(tokens) + numbers, return_counts=True)
        size = _groups(network, level, np.arange(len(network))).max() + 1
        totals = np.bincount(groups, minlength=size)
        # The last count is that of a cell that is absent.
        arrays |= prefixed(
            level, {"cells": cells, "counts": np.append(counts, 0), "totals": totals}
        )
    return arrays
