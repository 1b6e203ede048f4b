"""The default: all that WordNet knows of a sense, weighed in one log-linear model."""

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.disambiguation.base import WIDEST, Ballot, Method, Weights
from senseinduce.disambiguation.cues import Cues
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.wordnet.bags import Bags
from senseinduce.wordnet.gloss_space import SCALE, GlossSpace, cosines, signatures
from senseinduce.wordnet.glosses import Glosses
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.text import Text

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
WINDOW = 21
DECAY = 0.6  # a word's say falls with its distance to this power
EXPLAINED = 0.05  # the share of a context that a sense's signature is expected to explain


class Blend(Method):
    """A sense is likely where it is common, fits the topic, and fits its neighbours.

    Topic is a cosine in a word space learned from the glosses, taken with the sentence and with
    100 words on each side. The neighbours are matched with the sense's signature, and the two
    adjacent tokens with WordNet's examples. The weights are probabilities.
    """

    def __init__(self, network: Network, *, window: int = WINDOW) -> None:
        self._window = window
        self._space = GlossSpace.of(network)
        self._signatures = Bags.of(network, "signatures", lambda: _rates(network))
        self._cues = {side: Cues.of(network, side) for side in ("before", "after")}
        self._links = np.log1p(np.bincount(network.links()[0], minlength=len(network)))
        senses = len(Lexicon.of(network).synsets)
        self._examples = np.log1p(np.bincount(Glosses.of(network).used, minlength=senses))

    def weigh(self, text: Text) -> Weights:
        ballot = Ballot(text, *text.neighbours(self._window))
        votes = np.asarray(
            sum(WEIGHTS[name] * each for name, each in self.votes(text, ballot).items())
        )
        odds = ballot.total(votes) + ORDER * np.log1p(text.lexicon.ranks[text.senses])
        for name, feature in self.features(text).items():
            odds += WEIGHTS[name] * feature
        best = np.maximum.reduceat(odds, text.bounds[:-1])
        return Weights(np.exp(odds - best[text.owners]), ballot, votes)

    def votes(self, text: Text, ballot: Ballot) -> dict[str, Array]:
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

    def features(self, text: Text) -> dict[str, Array]:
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
    places, synsets, bounds = senses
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
            place, product = places[synsets[candidate]], np.float32(0)
            for i in range(len(total)):
                product += total[i] * np.float32(place[i])
            values[candidate] = product / length
    return values
