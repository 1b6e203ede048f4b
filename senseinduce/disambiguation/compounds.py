"""The senses of the modifier and the head of a noun compound, by role and by substitution.

Su Nam Kim and Timothy Baldwin (2013). Word sense and semantic relations in noun compounds. ACM
Transactions on Speech and Language Processing 10(3), 1-17.
"""

from functools import partial

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import SENTENCE, SPACE
from senseinduce.disambiguation.base import Ballot, Weigh, Weights, WsdMethod
from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.parallel import parallel_map
from senseinduce.wordnet.database import HYPERNYMS
from senseinduce.wordnet.glosses import matrix_of
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import NOUN, Network, indices_in, runs
from senseinduce.wordnet.text import LexicalText

# Fitted on SemCor with the tag counts held out, by `python -m benchmarks.wsd_tuning`.
WEIGHTS = {"count": 0.89, "role": 0.11, "substitution": 0.36}
MODIFIER, HEAD = range(2)
_UNSEEN_ROLES, _UNSEEN_COMPOUNDS = 20, 0.5  # counts that smooth the two ratios


class Compounds(WsdMethod):
    """A `river bank` is like a `river slope`, and not like a `river depository`.

    A sense's substitutes are its synonyms and the words of its hypernyms. It is likely where it is
    common, where its substitutes often have its role, and where the corpus has the compound with a
    substitute in its place more often than by chance. The paper learns roles from labelled
    compounds; here the substitutes stand in for labels. Other words have no evidence.
    """

    name = "compounds"
    needs_index = True

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        assert index
        return CompoundModel(network, index).weigh


class CompoundModel:
    def __init__(self, network: Network, index: Index) -> None:
        lexicon, size = Lexicon.of(network), len(network)
        self._names = names = len(lexicon.names)
        key = f"compounds 1 {names} {lexicon.counts.sum()}"
        counted = index.cache.get(key, partial(_count, lexicon, index), dict)
        self._compounds, self._counts = counted["compounds"], np.append(counted["counts"], 0)
        self._totals = counted["totals"]  # [name]
        parts = np.divmod(self._compounds, names)
        self._in_role = np.array([np.bincount(part, counted["counts"], names) for part in parts])

        # A word stands for a synset as far as that is its usual sense.
        tags = lexicon.counts + 0.5
        shares = tags / np.bincount(lexicon.name_of, tags)[lexicon.name_of]
        senses = np.arange(len(tags))
        words = matrix_of(lexicon.synsets, senses, (size, len(tags))).multiply(shares).tocsr()
        words = words @ matrix_of(senses, lexicon.name_of, (len(tags), names))
        upward = matrix_of(*network.links(*HYPERNYMS), (size, size))
        self._substitutes = (words + upward @ words).tocsr()  # [synset, name]

    def weigh(self, text: LexicalText) -> Weights:
        ballot = Ballot(text, *in_compounds(text))
        votes = np.sum([WEIGHTS[k] * each for k, each in self.votes(text, ballot).items()], 0)
        odds = np.exp(ballot.total(votes)) * text.smoothed_counts ** WEIGHTS["count"]
        is_noun = text.lexicon.pos[text.senses] == NOUN
        return Weights(odds * (is_noun & np.isin(text.owners, ballot.targets)), ballot, votes)

    def votes(self, text: LexicalText, ballot: Ballot) -> dict[str, Array]:
        """[row] the logs of how far the substitutes exceed chance: in the role, and in the pair."""
        bounds, targets = self._substitutes.indptr, ballot.targets[ballot.pairs]
        rows, cells = runs(bounds[ballot.synsets], bounds[ballot.synsets + 1])
        words = self._substitutes.indices[cells].astype(np.int64)  # [substitute]
        says = self._substitutes.data[cells] * (words != text.terms[targets][rows])

        def summed(counts: Array) -> Array:
            return np.bincount(rows, says * counts, len(targets))

        roles = np.where(targets < ballot.voters, MODIFIER, HEAD)
        others = text.terms[ballot.voters].astype(np.int64)
        all_compounds = max(self._counts.sum(), 1)
        in_role = summed(self._in_role[roles[rows], words])
        by_chance = summed(self._totals[words]) * all_compounds / max(self._totals.sum(), 1)
        pairs = np.where(roles[rows] == MODIFIER, [words, others[rows]], [others[rows], words])
        seen = summed(self._counts[indices_in(self._compounds, pairs[0] * self._names + pairs[1])])
        expected = in_role * self._in_role[1 - roles, others] / all_compounds
        return {
            "role": np.log((in_role + _UNSEEN_ROLES) / (by_chance + _UNSEEN_ROLES)),
            "substitution": np.log((seen + _UNSEEN_COMPOUNDS) / (expected + _UNSEEN_COMPOUNDS)),
        }


def in_compounds(text: LexicalText) -> tuple[Array, Array]:
    """Each ambiguous target that is likeliest a noun, with each such word that it touches."""
    words = text.words
    is_noun = text.lexicon.pos[text.likeliest] == NOUN
    touches = (words.starts[1:] - words.ends[:-1] == 1) & (words.after[:-1] > SENTENCE)
    modifiers = np.flatnonzero(is_noun[:-1] & is_noun[1:] & touches)
    targets, others = np.hstack([[modifiers, modifiers + 1], [modifiers + 1, modifiers]])
    is_asked = np.isin(targets, text.ambiguous)
    return targets[is_asked], others[is_asked]


def _count(lexicon: Lexicon, index: Index) -> Arrays:
    """The corpus's pairs of adjacent nouns, as modifier × names + head; and each noun's total."""
    vocabulary, size = index.vocabulary, len(lexicon.names)
    tags = lexicon.counts + 0.5
    as_noun = np.bincount(lexicon.name_of, tags * np.where(lexicon.pos == NOUN, 1, -1))
    names = lexicon.numbers(vocabulary.words)
    names[(as_noun[names] <= 0) | ~vocabulary.is_content] = -1

    def count(number: int) -> tuple[Array, Array]:
        shard = index.shard(number).counted()
        nouns = names[index.words_of_shard(number)][shard.tokens]
        is_pair = (nouns[:-1] >= 0) & (nouns[1:] >= 0) & (shard.gaps[1:] == SPACE)
        return np.unique_counts(nouns[:-1][is_pair] * size + nouns[1:][is_pair])

    pairs, counts = map(np.concatenate, zip(*parallel_map(count, index.shards), strict=True))
    compounds, numbers = np.unique(pairs, return_inverse=True)
    totals = np.bincount(names + 1, vocabulary.word_counts, size + 1)[1:]
    return {"compounds": compounds, "counts": np.bincount(numbers, counts), "totals": totals}
