"""Every word's senses, under the name that the tokeniser would give it."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache, cached_property

import numpy as np

from senseinduce.corpus.language import Language
from senseinduce.corpus.shard import Shard
from senseinduce.io.labelling import POS_OF_DIGIT
from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array, Arrays, pack_words, unpack_words
from senseinduce.wordnet.network import PARTS, Network, bounds_of


class Lexicon:
    """A *name* is a lemma's tokens with spaces between: `u s`, `well known`, `hot dog`.

    Senses are numbered by name, then part of speech, then WordNet's order.
    """

    def __init__(self, network: Network, arrays: Arrays) -> None:
        self.network = network
        self.synsets: Array = arrays["synsets"]  # [sense]
        self.counts: Array = arrays["counts"]  # [sense] its tags in SemCor
        self.ranks: Array = arrays["ranks"]  # [sense] 0 for the first of its lemma
        self.is_proper: Array = arrays["is_proper"]  # [sense] always written with a capital
        self.name_of: Array = arrays["name_of"]  # [sense]
        self.pos: Array = network.pos[self.synsets]  # [sense]
        self.names = unpack_words(arrays["names"])
        self._arrays = arrays
        self._numbers = dict(zip(self.names, range(len(self.names)), strict=True))
        self._bounds = bounds_of(self.name_of * 4 + self.pos, 4 * len(self.names)).data
        self.bases = cache(self._bases)
        self.followers = cache(self._followers)

    @classmethod
    def of(cls, network: Network) -> Lexicon:
        return network.cache.get(
            "lexicon", lambda: _list_senses(network), lambda arrays: cls(network, arrays)
        )

    @cached_property
    def keys(self) -> list[str]:
        """[sense]"""
        return unpack_words(self._arrays["keys"])

    def numbers(self, names: list[str]) -> Array:
        """Each name's number, or -1."""
        return np.array([self._numbers.get(name, -1) for name in names], np.int64)

    def lemma(self, sense: int) -> str:
        return self.keys[sense].rpartition("%")[0].replace("_", " ")

    def senses(self, name: str, parts: str = PARTS) -> list[int]:
        """The senses of a lemma, in some parts of speech."""
        if (number := self._numbers.get(name)) is None:
            return []
        cells = [4 * number + PARTS.index(pos) for pos in parts]
        return [s for cell in cells for s in range(self._bounds[cell], self._bounds[cell + 1])]

    def readings(self, form: str, parts: str = PARTS) -> list[int]:
        """The senses of every lemma that a word or a phrase could be a form of."""
        first, space, rest = form.partition(" ")
        most, _, last = form.rpartition(" ")
        found = self.senses(form, parts)
        for pos, base in self.bases(first):
            if pos in parts and (not space or pos in "nv"):  # gave up, attorneys general
                found += self.senses(base + space + rest, pos)
        for pos, base in self.bases(last) if space else ():
            if pos in parts and pos in "nv":  # hot dogs, baby-sits
                found += self.senses(f"{most} {base}", pos)
        return list(dict.fromkeys(found))

    def _followers(self, beginning: str) -> frozenset[str]:
        """The tokens that come next in the phrases that begin so."""
        first, stop = (bisect_left(self.names, beginning + end) for end in " !")
        rests = (name[len(beginning) + 1 :] for name in self.names[first:stop])
        return frozenset(rest.partition(" ")[0] for rest in rests)

    def _bases(self, token: str) -> list[tuple[str, str]]:
        uninflected = self.network.wordnet.uninflected
        return [(pos, base) for pos in PARTS for base in uninflected(token, pos)]


def names_of(lemmas: list[str]) -> list[str]:
    """Lemmas as the tokeniser splits them."""
    names = [lemma.lower() for lemma in lemmas]
    hard = [i for i, name in enumerate(names) if not name.isalnum()]
    if hard:
        shard = Shard.of([Document(names[i], "") for i in hard], Language())
        spellings = unpack_words(shard.entries)
        tokens = [spellings[token] for token in shard.tokens.tolist()]
        bounds = shard.document_bounds.tolist()
        for number, i in enumerate(hard):
            names[i] = " ".join(tokens[bounds[number] : bounds[number + 1]])
    return names


def _list_senses(network: Network) -> Arrays:
    wordnet = network.wordnet
    listed = list(wordnet.all_senses())
    keys = [key for key, _, _ in listed]
    lemmas = [key.rpartition("%")[0] for key in keys]
    parts = [POS_OF_DIGIT[key[len(lemma) + 1]] for key, lemma in zip(keys, lemmas, strict=True)]
    synsets = network.numbers_at(zip(parts, (offset for _, offset, _ in listed), strict=True))
    ranks = np.array([rank for _, _, rank in listed], np.int16)
    tagged = defaultdict(int, wordnet.tag_counts())
    is_proper = [
        lemma.replace("_", " ") not in wordnet.synset_at(pos, offset).words
        for lemma, pos, (_, offset, _) in zip(lemmas, parts, listed, strict=True)
    ]

    spelled = names_of(lemmas)
    names = {name: number for number, name in enumerate(sorted(set(spelled)))}
    name_of = np.array([names[name] for name in spelled], np.int32)
    order = np.lexsort((ranks, network.pos[synsets], name_of))
    return {
        "names": pack_words(list(names)),
        "keys": pack_words([keys[sense] for sense in order.tolist()]),
        "name_of": name_of[order],
        "synsets": synsets[order].astype(np.int32),
        "counts": np.array([tagged[key] for key in keys], np.int32)[order],
        "ranks": ranks[order],
        "is_proper": np.array(is_proper, bool)[order],
    }
