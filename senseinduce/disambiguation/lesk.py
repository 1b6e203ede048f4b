"""Lesk's idea, simplified: the best sense is the one whose gloss has most of the context."""

lazy from scipy.sparse import csr_array

from senseinduce.disambiguation.base import Ballot, Method, Weights
from senseinduce.wordnet.bags import Bags, gloss_terms, related
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.text import Text


class SimplifiedLesk(Method):
    """|context ∩ gloss(S)|, where a gloss has its examples (Kilgarriff and Rosenzweig 2000)."""

    def __init__(self, network: Network, *, window: int = 41) -> None:
        self._window = window
        self._bags = Bags.of(network, type(self).__name__.lower(), lambda: self._count(network))

    def weigh(self, text: Text) -> Weights:
        ballot = Ballot(text, *text.neighbours(self._window))
        return ballot.count(self._bags.weight(ballot.synsets, text.terms[ballot.voters]))

    def _count(self, network: Network) -> csr_array:
        return gloss_terms(network).sign()


class ExtendedLesk(SimplifiedLesk):
    """The sum of |context ∩ gloss(S')| over S itself and each S' that a pointer joins to it."""

    def _count(self, network: Network) -> csr_array:
        own = super()._count(network)
        return own + related(network) @ own
