"""A vote of several methods: the sum of their normalised weights.

Eneko Agirre, German Rigau, Lluís Padró and Jordi Atserias (2000). Combining supervised and
unsupervised lexical knowledge methods for word sense disambiguation. Computers and the Humanities
34, 103-108.
"""

from collections.abc import Sequence

import numpy as np

from senseinduce.disambiguation.base import Ballot, Weigh, Weights
from senseinduce.wordnet.text import LexicalText


def vote(methods: Sequence[Weigh], text: LexicalText) -> Weights:
    """Each method shares one vote among a word's senses. One with no evidence abstains."""
    answers = [weigh(text) for weigh in methods]
    weights = np.sum([text.shares(answer.weights) for answer in answers], axis=0)

    # The clues are those of all the methods, each on a scale where its strongest is 1.
    targets, others, clues = [], [], []
    for _, ballot, votes in answers:
        if ballot is not None and votes is not None:
            words, strongest = ballot.targets[ballot.pairs], np.full(len(text.words), 1e-30)
            np.maximum.at(strongest, words, np.abs(votes))
            targets.append(ballot.targets)
            others.append(ballot.others)
            clues.append(votes / strongest[words])
    if not clues:
        return Weights(weights)
    ballot = Ballot(text, np.concatenate(targets), np.concatenate(others))
    return Weights(weights, ballot, np.concatenate(clues))
