"""Selectional preferences, for nouns, learned from a parsed corpus.

Philip Resnik (1997). Selectional preference and sense disambiguation. ACL SIGLEX Workshop, 52-57.
"""

from functools import lru_cache

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.disambiguation.base import Ballot, Weigh, Weights, WsdMethod
from senseinduce.graphs.dependency import WORDS, Triples, relations_of
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.reporting import option
from senseinduce.wordnet.glosses import matrix_of
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import ADJECTIVE, NOUN, VERB, Network, indices_in
from senseinduce.wordnet.taxonomy import Taxonomy
from senseinduce.wordnet.text import LexicalText

# A noun's role towards its predicate, by the relation's name in Universal Dependencies or spaCy.
SUBJECT, OBJECT, MODIFIED = ROLES = range(3)
_AS_DEPENDENT = {"nsubj": SUBJECT} | dict.fromkeys(
    ("obj", "dobj", "nsubj:pass", "nsubjpass"), OBJECT
)
_AS_HEAD = {"amod": MODIFIED}


class Selectional(WsdMethod):
    """`drink` prefers a beverage as its object, so the coffee that is drunk is not the tree.

    Each noun seen with a predicate shares its count among its senses, and these pass it up to
    their ancestors. A predicate's association with a class c is P(c|p) log(P(c|p) / P(c)), over
    the sum of that for all classes. A sense scores its best ancestor's association.
    """

    name = "selectional"
    needs_index = True

    def prepare(self, network: Network, index: Index | None = None) -> Weigh:
        if index is None or not index.has_arcs:
            raise InputError(
                "Selectional preferences are learned from a parse, and this index has none. Index "
                f"CoNLL-U, or index text with `{option('parse', 'en_core_web_sm')}`."
            )
        return _Preferences(network, index).weigh


class _Preferences:
    def __init__(self, network: Network, index: Index) -> None:
        lexicon = Lexicon.of(network)
        self._taxonomy = taxonomy = Taxonomy.of(network)
        triples, relations = Triples.of(index), relations_of(index)
        words = index.vocabulary.words[:WORDS]
        nouns = np.flatnonzero(triples.classes == ord("n"))
        senses = [lexicon.senses(words[word], "n") for word in triples.words[nouns].tolist()]
        sizes = np.array([len(each) for each in senses], np.int64)
        size = len(network)
        synsets = lexicon.synsets[[sense for each in senses for sense in each]]
        shares = matrix_of(np.repeat(nouns, sizes), synsets, (len(triples.words), size))
        shares = shares.multiply(1 / np.maximum(shares.sum(axis=1), 1)[:, None]).tocsr()
        self._classes = shares @ matrix_of(taxonomy.owners, taxonomy.ancestors, (size, size))

        # Each of the corpus's features as a predicate: a name in the lexicon, with a role.
        slot_roles = [
            side.get(name, -1) for name in relations for side in (_AS_DEPENDENT, _AS_HEAD)
        ]
        slots, fillers = np.divmod(triples.keys, WORDS)
        roles, names = np.array(slot_roles)[slots], lexicon.numbers(words)[fillers]
        features = np.flatnonzero((roles >= 0) & (names >= 0))
        self._predicates, rows = np.unique(
            names[features] * len(ROLES) + roles[features], return_inverse=True
        )
        merged = matrix_of(rows, features, (len(self._predicates), len(triples.keys)))
        self._counts = (merged @ triples.counts.T).tocsr()  # [predicate, noun]
        in_role = [self._counts[self._predicates % len(ROLES) == role] for role in ROLES]
        self._priors = [_normalised(each.sum(axis=0) @ self._classes) for each in in_role]
        self._associations = lru_cache(4096)(self._associate)

    def weigh(self, text: LexicalText) -> Weights:
        nouns, predicates, roles = (_parsed if text.relations else _guessed)(text)
        rows = indices_in(self._predicates, _names(text, predicates, roles) * len(ROLES) + roles)
        kept = (rows >= 0) & np.isin(nouns, text.ambiguous)
        ballot = Ballot(text, nouns[kept], predicates[kept])
        votes = np.zeros(len(ballot.synsets))
        for vote, row in enumerate(rows[kept][ballot.pairs].tolist()):
            association = self._associations(row)
            ancestors = self._taxonomy.ancestors_of(ballot.synsets[vote])
            votes[vote] = max(association.get(ancestor, 0) for ancestor in ancestors)
        return ballot.count(votes)

    def _associate(self, row: int) -> dict[int, float]:
        """A predicate's positive associations, by class."""
        seen = self._counts[[row]] @ self._classes
        given = _normalised(seen.data)
        priors = self._priors[self._predicates[row] % len(ROLES)]
        parts = given * np.log(given / priors[seen.indices])
        kept = parts > 1e-9
        associations = parts[kept] / max(parts.sum(), 1e-9)
        return dict(zip(seen.indices[kept].tolist(), associations.tolist(), strict=True))


def _normalised(counts: Array) -> Array:
    return np.asarray(counts / max(counts.sum(), 1e-9), float)


def _parsed(text: LexicalText) -> tuple[Array, Array, Array]:
    """Nouns, their predicates and their roles, from the text's arcs."""
    words = text.words
    heads = indices_in(words.tokens, words.heads)
    dependents = np.arange(len(words))
    up, down = (
        np.array([side.get(name, -1) for name in text.relations])[words.relations]
        for side in (_AS_DEPENDENT, _AS_HEAD)
    )
    kept = (heads >= 0) & (np.maximum(up, down) >= 0)
    nouns, predicates = np.where(up >= 0, [dependents, heads], [heads, dependents])
    return nouns[kept], predicates[kept], np.maximum(up, down)[kept]


def _guessed(text: LexicalText) -> tuple[Array, Array, Array]:
    """Without arcs: a verb just after a noun or soon before it, and an adjective just before."""
    nouns, others = text.neighbours(4)
    pos, steps = text.lexicon.pos[text.likeliest], others - nouns
    is_verb, is_adjective = pos[others] == VERB, pos[others] == ADJECTIVE
    roles = np.select(
        [is_verb & (steps > 0), is_verb, is_adjective & (steps == -1)], list(ROLES), -1
    )
    kept = (roles >= 0) & (pos[nouns] == NOUN)
    return nouns[kept], others[kept], roles[kept]


def _names(text: LexicalText, predicates: Array, roles: Array) -> Array:
    """Each predicate's lemma, or -1 where it is not the verb or adjective that its role needs."""
    senses = text.likeliest[predicates]
    fits = text.lexicon.pos[senses] == np.where(roles == MODIFIED, ADJECTIVE, VERB)
    return np.where(fits, text.terms[predicates], -1)
