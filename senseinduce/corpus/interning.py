"""Strings to integers, without making a Python object of each."""

import numpy as np

from senseinduce.runtime.arrays import Array, pack_words
from senseinduce.runtime.kernel import kernel

SPARE = b" " * 8
_HASHED_AT_ONCE = 4096  # tokens; their hashes stay in the processor's cache


def lines(packed: Array) -> tuple[Array, Array, Array]:
    """Packed strings as the text, starts and ends that `intern` and `hash_tokens` take."""
    ends = np.flatnonzero(packed == 10).astype(np.uint32)
    starts = np.concatenate([np.zeros(1, np.uint32), ends + 1])[:-1]
    return np.concatenate([packed, np.frombuffer(SPARE, np.uint8)]), starts, ends


def hash_words(words: list[str]) -> Array:
    return hash_tokens(*lines(pack_words(words)))


class Interner:
    """Numbers packed strings in order of appearance, over many calls."""

    def __init__(self) -> None:
        self._parts = [pack_words([])]
        self._size = 0
        self._table = _table(1)

    def __len__(self) -> int:
        return self._size

    @property
    def packed(self) -> Array:
        """Every distinct string so far."""
        return np.concatenate(self._parts)

    def add(self, packed: Array) -> tuple[Array, Array]:
        """Each string's id, and those not seen before."""
        text, starts, ends = lines(packed)
        if 4 * (most := self._size + len(starts) + 1) > 3 * len(self._table[0]):
            self._table = _table(1 << (2 * most).bit_length())
            _number(*lines(self.packed), *self._table, 0)
        ids, firsts = _number(text, starts, ends, *self._table, self._size)
        self._parts.append(gather(text, starts[firsts], ends[firsts]))
        self._size += len(firsts)
        return ids, self._parts[-1]


def intern(text: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Number distinct tokens in order of appearance; return the ids and the spellings, a line each.

    `text` ends in 8 spare bytes, so that a token is hashed a machine word at a time.
    Tokens are told apart by that 64-bit hash.
    """
    size = 1 << (len(starts) // 16 + 32).bit_length()
    while True:
        ids, firsts = _number(text, starts, ends, *_table(size), 0)
        if len(ids) == len(starts):
            return ids, gather(text, starts[firsts], ends[firsts])
        size *= 4


def _table(size: int) -> tuple[Array, Array]:
    return np.zeros(size, np.uint64), np.empty(size, np.uint32)


@kernel
def gather(text: Array, starts: Array, ends: Array) -> Array:
    """These stretches of the text, packed."""
    packed = np.empty(np.int64((ends - starts).sum()) + len(starts), np.uint8)
    written = 0
    for t in range(len(starts)):
        for at in range(starts[t], ends[t]):
            packed[written] = text[at]
            written += 1
        packed[written] = 10
        written += 1
    return packed


@kernel
def _number(
    text: Array, starts: Array, ends: Array, keys: Array, values: Array, known: int
) -> tuple[Array, Array]:
    """Add to a table of `known` tokens. Return the ids, and each new id's first token.

    There are fewer ids than tokens if the table fills up.
    """
    ids, firsts = np.empty(len(starts), np.uint32), np.empty(min(len(starts), len(keys)), np.uint32)
    mask, new = np.uint64(len(keys) - 1), 0
    for first in range(0, len(starts), _HASHED_AT_ONCE):
        run = slice(first, first + _HASHED_AT_ONCE)
        hashes, run_ids = hash_tokens(text, starts[run], ends[run]), ids[run]
        for t in range(len(hashes)):
            key = hashes[t]
            slot = (key >> np.uint64(32)) & mask
            while keys[slot] != key:
                if keys[slot] != 0:
                    slot = (slot + np.uint64(1)) & mask
                elif 4 * (known + new) > 3 * len(keys):
                    return ids[:0], firsts[:0]
                else:
                    keys[slot], values[slot], firsts[new] = key, known + new, first + t
                    new += 1
            run_ids[t] = values[slot]
    return ids, firsts[:new]


@kernel
def hash_tokens(text: Array, starts: Array, ends: Array) -> Array:
    hashes = np.empty(len(starts), np.uint64)
    for t in range(len(starts)):
        key, at, end = np.uint64(0), np.uint64(starts[t]), np.uint64(ends[t])
        while at < end:
            word = np.uint64(0)
            for i in range(8):
                word |= np.uint64(text[at + np.uint64(i)]) << np.uint64(8 * i)
            spare = np.uint64(8) * (np.uint64(8) - min(end - at, np.uint64(8)))
            word &= ~np.uint64(0) >> spare
            key = (key ^ word) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
            at += np.uint64(8)
        hashes[t] = max(key, np.uint64(1))  # 0 marks an empty slot
    return hashes
