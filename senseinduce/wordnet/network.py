"""Synsets as numbers and their pointers as arrays, to work on many of them at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
import xxhash

from senseinduce.runtime.arrays import Array, Arrays, offsets, pack_words, unpack_words
from senseinduce.runtime.cache import Cache, user_cache
from senseinduce.runtime.reporting import note
from senseinduce.wordnet.database import FILE_OF_POS, HYPERNYMS, Synset, WordNet

PARTS = "nvar"  # a part of speech in an array is its index here
NOUN, VERB, ADJECTIVE, ADVERB = range(4)

_VERSION = 5  # of all that is cached
_WORTH_CACHING = 100_000  # bytes of nouns


class Network:
    """Synsets as numbers, which is how the measures take them.

    The whole takes seconds to read, so it is kept in the user's cache folder, along with the
    tables that are derived from it.

    Args:
        wordnet: The database.
        around: Keeps to these synsets and their ancestors.

    >>> Network.of(wordnet).numbers(wordnet.synsets("entity")).tolist()
    [0]
    """

    def __init__(self, wordnet: WordNet, around: Iterable[Synset] | None = None) -> None:
        self.wordnet = wordnet
        self.is_whole = around is None
        synsets: Iterable[Synset] = wordnet.all_synsets()
        if around is not None:
            synsets = _with_ancestors(wordnet, around)
        self._arrays = self.cache.get("synsets", lambda: _number(synsets), dict)
        self.pos = (self._arrays["codes"] >> 32).astype(np.uint8)  # [synset]
        self.alphabet = self._arrays["alphabet"]  # [synset] its rank when sorted by first word

    @staticmethod
    @lru_cache(2)
    def of(wordnet: WordNet) -> Network:
        """The whole network, opened once."""
        return Network(wordnet)

    def __len__(self) -> int:
        return len(self.pos)

    def numbers(self, synsets: Iterable[Synset]) -> Array:
        """Each synset's number, or -1."""
        return self.numbers_at([(synset.pos, synset.offset) for synset in synsets])

    def numbers_at(self, addresses: Iterable[tuple[str, int]]) -> Array:
        """The synsets with these parts of speech and offsets; -1 for one that is not here."""
        return indices_in(self._arrays["codes"], _codes(addresses))

    def synset(self, number: int) -> Synset:
        pos, offset = divmod(int(self._arrays["codes"][number]), 1 << 32)
        return self.wordnet.synset_at(PARTS[pos], offset)

    def links(self, *symbols: str) -> tuple[Array, Array]:
        """The rising sources and the targets of some kinds of pointer; by default, of all.

        A target that is not in the network is -1.
        """
        arrays = self._arrays
        wanted = [not symbols or name in symbols for name in unpack_words(arrays["symbols"])]
        kept = np.array(wanted, bool)[arrays["kinds"]]
        return arrays["sources"][kept], arrays["targets"][kept]

    @cached_property
    def cache(self) -> Cache:
        """What is computed from the network. Only a whole, large one is worth the disk."""
        if not self.is_whole or len(self.wordnet.file("data.noun").text) < _WORTH_CACHING:
            return Cache()
        folder = user_cache() / self._fingerprint
        if not folder.exists():
            note(f"Preparing WordNet's tables, once. They are kept in {folder}.")
        return Cache([folder])

    @cached_property
    def _fingerprint(self) -> str:
        checksum = xxhash.xxh3_64(seed=_VERSION)
        for name in FILE_OF_POS.values():
            for file in (f"data.{name}", f"index.{name}", f"{name}.exc"):
                checksum.update(self.wordnet.file(file).text)
        for file in ("index.sense", "cntlist.rev"):
            checksum.update(self.wordnet.file(file).text)
        return f"wordnet-{checksum.hexdigest()}"


def runs(starts: Array, stops: Array) -> tuple[Array, Array]:
    """The numbers from each start up to its stop, end to end, each after the run that it is in.

    >>> runs(np.array([5, 9, 2]), np.array([7, 9, 3]))
    (array([0, 0, 2]), array([5, 6, 2]))
    """
    lengths = stops - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - offsets(lengths)[:-1])[owners]


def bounds_of(owners: Array, size: int) -> Array:
    """Where each of the numbers below `size` starts in the rising `owners`, and the last ends."""
    return offsets(np.bincount(owners, minlength=size))


def indices_in(rising: Array, wanted: Array) -> Array:
    """Where each wanted value is, or -1."""
    if not len(rising):
        return np.full(np.shape(wanted), -1)
    indices = np.searchsorted(rising, wanted).clip(max=len(rising) - 1)
    return np.where(rising[indices] == wanted, indices, -1)


def _with_ancestors(wordnet: WordNet, synsets: Iterable[Synset]) -> set[Synset]:
    found, level = set[Synset](), set(synsets)
    while level:
        found |= level
        level = {above for each in level for above in wordnet.related(each, *HYPERNYMS)} - found
    return found


def _codes(addresses: Iterable[tuple[str, int]]) -> Array:
    shifted = {pos: number << 32 for number, pos in enumerate(PARTS)}
    return np.array([shifted[pos] + offset for pos, offset in addresses], np.int64)


def _number(given: Iterable[Synset]) -> Arrays:
    synsets: Sequence[Synset] = sorted(given, key=lambda s: (PARTS.index(s.pos), s.offset))
    codes = _codes((synset.pos, synset.offset) for synset in synsets)
    pointers = [pointer for synset in synsets for pointer in synset.pointers]
    symbols: dict[str, int] = {}
    kinds = [symbols.setdefault(pointer[0], len(symbols)) for pointer in pointers]
    sizes = [len(synset.pointers) for synset in synsets]
    names = [synset.words[0].lower().replace(" ", "_") + "." for synset in synsets]
    return {
        "codes": codes,
        "alphabet": np.argsort(sorted(range(len(names)), key=names.__getitem__)).astype(np.int32),
        "sources": np.repeat(np.arange(len(synsets), dtype=np.int32), sizes),
        "targets": indices_in(codes, _codes(pointer[1:] for pointer in pointers)).astype(np.int32),
        "kinds": np.array(kinds, np.uint8),
        "symbols": pack_words(list(symbols)),
    }
