"""The iterative approach: settle the words that can be settled, and let those settle others.

Rada Mihalcea and Dan I. Moldovan (2000). An iterative approach to word sense disambiguation.
Proceedings of FLAIRS, Orlando, 219-223.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from scipy.sparse import csr_array, eye_array

from senseinduce.disambiguation.base import Ballot, Weigh, Weights, WsdMethod, window_of
from senseinduce.runtime.arrays import Array
from senseinduce.wordnet.database import HYPERNYMS
from senseinduce.wordnet.glosses import Glosses, SynsetBags, matrix_of
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.text import LexicalText
lazy from senseinduce.corpus.index import Index

FEWEST_EXAMPLES = 2


@dataclass(frozen=True, kw_only=True)
class Iterative(WsdMethod):
    """Each step settles the words for which it finds exactly one best sense, and leaves the rest.

    1. A word with one sense is settled from the start.
    2. A capital in mid-sentence picks the sense that is a name.
    3. The tokens beside a word pick a sense, if only that one has them in WordNet's examples.
    4. A sense is picked if it is the synset of a settled word; then, of any word.
    5. The same for a hypernym or a hyponym of that synset.

    The paper takes step 3 from SemCor, and has another that compares nouns' contexts there.
    The window crosses sentences.
    """

    name = "iterative"
    window: int = window_of(7)

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        upward = matrix_of(*network.links(*HYPERNYMS), (len(network), len(network)))
        links = eye_array(len(network), dtype=np.float32, format="csr"), (upward + upward.T).tocsr()
        return partial(self._weigh, Glosses.of(network), links)

    def _weigh(self, glosses: Glosses, links: tuple[csr_array, ...], text: LexicalText) -> Weights:
        is_left = np.ones(len(text.senses), bool)  # [candidate]
        is_name = text.lexicon.is_proper[text.senses] & (text.words.cases[text.owners] > 0)
        is_left = _settle(text, is_left, is_name.astype(int))
        is_left = _settle(text, is_left, _exemplified(text, glosses))

        # Words that are only context must be settled too, to settle the targets.
        ballot = Ballot(text, *text.as_targets().neighbours(self.window, across_sentences=True))
        deciding = np.zeros(len(ballot.voters))
        for link in links:
            for needs_settled in (True, False):
                was_settled = _are_settled(text, is_left)
                may_vote = was_settled if needs_settled else is_left
                cells = text.owners[may_vote], text.synsets[may_vote]
                reached = matrix_of(*cells, (len(text.words), link.shape[0])) @ link
                votes = _are_held(reached, ballot.voters, ballot.synsets)
                is_left = _settle(text, is_left, ballot.total(votes))
                deciding += votes * (_are_settled(text, is_left) & ~was_settled)[ballot.candidates]
        return Weights(_are_settled(text, is_left).astype(float), ballot, deciding)


def _are_settled(text: LexicalText, is_left: Array) -> Array:
    """[candidate] whether it is all that is left of its word."""
    return np.asarray(is_left & (np.bincount(text.owners, is_left) == 1)[text.owners])


def _settle(text: LexicalText, is_left: Array, evidence: Array) -> Array:
    """What is left once each word with one best candidate keeps only that."""
    evidence = evidence * is_left
    is_best = _are_settled(text, (evidence > 0) & (evidence == text.best(evidence)))
    return np.where(text.best(is_best), is_best, is_left)


def _are_held(matrix: csr_array, rows: Array, columns: Array) -> Array:
    matrix.sort_indices()
    return np.sign(SynsetBags(matrix.indptr, matrix.indices, matrix.data).weight(rows, columns))


def _exemplified(text: LexicalText, glosses: Glosses) -> Array:
    """[candidate] 1 if it alone has examples with the word's token before or after, and enough."""
    counts = np.zeros(len(text.senses), int)
    for side in ("before", "after"):
        # A token is a hash, so adding a sense's number gives a hash of the pair.
        seen = np.sort(getattr(glosses, side) * np.uint64(1_000_003) + glosses.used.astype("u8"))
        tokens = getattr(text.words, side)[text.owners]
        pairs = tokens * np.uint64(1_000_003) + text.senses.astype("u8")
        counts += seen.searchsorted(pairs, "right") - seen.searchsorted(pairs)
    return np.asarray(_are_settled(text, counts > 0) & (counts >= FEWEST_EXAMPLES), int)
