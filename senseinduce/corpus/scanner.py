"""The tokeniser's loops over UTF-8 bytes: tokens, what separates them, and their ids.

A token is a run of letters and digits with their combining marks. An apostrophe between
letters (don't) and a point or comma between digits (3.14) stay inside it. Hyphens, underscores
and the possessive 's separate tokens, which a phrase can join again.
"""

import unicodedata
from functools import cache

import numpy as np

from senseinduce.runtime.arrays import Array, pack_words
from senseinduce.runtime.kernel import kernel

# The gap before a token, from the weakest to the strongest.
SPACE, JOINED, COMMA, PUNCTUATION, SENTENCE, PARAGRAPH, DOCUMENT = range(7)

# Classes of characters. Those up to DIGIT start a token; those up to MARK continue one.
LOWER, LETTER, DIGIT, MARK, APOSTROPHE, PERIOD, COMMA_MARK = range(7)
HYPHEN, STOP, BLANK, NEWLINE, OTHER = range(7, 12)

SPARE = b" " * 8
_HASHED_AT_ONCE = 4096  # tokens; their hashes stay in the processor's cache


@cache
def character_classes() -> Array:
    """The class of every code point."""
    by_category = {"Ll": LOWER, "Nd": DIGIT, "Zs": BLANK, "Pc": HYPHEN}
    by_category |= dict.fromkeys(["Lu", "Lt", "Lm", "Lo", "Nl"], LETTER)
    by_category |= dict.fromkeys(["Mn", "Mc", "Me"], MARK)
    categories = map(unicodedata.category, map(chr, range(0x20000)))
    classes = np.full(0x110000, OTHER, np.uint8)
    classes[:0x20000] = [by_category.get(category, OTHER) for category in categories]
    classes[0x20000:0x40000] = LETTER  # the ideographic planes
    for kind, characters in {
        MARK: "\u00ad\u200c\u200d\u2060",  # soft hyphen and joiners
        APOSTROPHE: "'’ʼ׳",
        PERIOD: ".",
        COMMA_MARK: ",،、，",
        HYPHEN: "-‐‑־",
        STOP: "!?…‽։؟۔।॥።。！？",
        BLANK: "\t\v\f\u200b\ufeff",
        NEWLINE: "\n\r\x85\u2028\u2029",
    }.items():
        classes[[ord(character) for character in characters]] = kind
    return classes


@kernel
def character(text: Array, at: np.int64, classes: Array) -> tuple[int, int]:
    """The class and the width in bytes of the character at `at`."""
    if at >= len(text):
        return OTHER, 1
    lead = int(text[at])
    if lead == 13 and at + 1 < len(text) and text[at + 1] == 10:
        return NEWLINE, 2
    if lead < 0x80:
        return int(classes[lead]), 1
    width = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0xFF >> (width + 1))
    for i in range(1, width):
        code = (code << 6) | (text[at + i] & 0x3F)
    return int(classes[code]), width


@kernel
def scan(text: Array, classes: Array, elides: bool) -> tuple[Array, Array]:
    """Each token's first byte and the byte after its last. With `elides`, l'eau is two tokens."""
    size = len(text)
    starts = np.empty(size // 2 + 1, np.uint32)
    ends = np.empty(size // 2 + 1, np.uint32)
    count, at = 0, np.int64(0)
    while at < size:
        last, width = character(text, at, classes)
        at += width
        if last > DIGIT:
            continue
        starts[count] = at - width
        while True:
            while at < size and 97 <= text[np.uint64(at)] <= 122:  # most bytes of most text
                last = LOWER
                at += 1
            kind, width = character(text, at, classes)
            if kind > COMMA_MARK:
                break
            if kind > MARK:
                following, _ = character(text, at + width, classes)
                if kind != APOSTROPHE:
                    if last != DIGIT or following != DIGIT:
                        break
                elif elides or following > LETTER:
                    break
                elif text[at + width] | 0x20 == ord("s"):
                    after, _ = character(text, at + width + 1, classes)
                    if after > MARK:
                        break
            last = kind
            at += width
        ends[count] = at
        count += 1
    return starts[:count], ends[:count]


@kernel
def classify_gaps(
    text: Array,
    starts: Array,
    ends: Array,
    bounds: Array,
    tokens: Array,
    abbreviated: Array,
    classes: Array,
) -> tuple[Array, Array]:
    """What precedes each token, and which documents have lone line breaks, which count as spaces.

    Document `d` holds tokens `bounds[d]` to `bounds[d + 1]`.
    """
    gaps, has_lines = np.zeros(len(starts), np.uint8), np.zeros(len(bounds), np.bool_)
    for d in range(len(bounds) - 1):
        first, stop = bounds[d], bounds[d + 1]
        if first == stop:
            continue
        gaps[first] = DOCUMENT
        for t in range(first + 1, stop):
            at, end = np.int64(ends[t - 1]), np.int64(starts[t])
            if end == at + 1 and text[at] == 32:
                continue
            gap, newlines, spaced, ended = SPACE, 0, False, False
            continues = character(text, end, classes)[0] == LOWER
            while at < end:
                kind, width = character(text, at, classes)
                at += width
                if kind in (BLANK, NEWLINE):
                    spaced = True
                    newlines += kind == NEWLINE
                    if ended:
                        gap = SENTENCE
                elif kind in (HYPHEN, APOSTROPHE):
                    gap = max(gap, JOINED)
                elif kind == COMMA_MARK:
                    gap, ended = max(gap, COMMA), False
                else:
                    gap = max(gap, PUNCTUATION)
                    if kind in (STOP, PERIOD):
                        # A stop set off by spaces is tokenised text, which may be all lower case.
                        shortened = kind == PERIOD and abbreviated[tokens[t - 1]]
                        ended = not shortened and (spaced or not continues)
            if newlines == 1:
                has_lines[d] = True
            gaps[t] = PARAGRAPH if newlines > 1 else gap
    return gaps, has_lines


@kernel
def initials(text: Array, starts: Array, classes: Array) -> Array:
    """The class of each string's first character."""
    kinds = np.empty(len(starts), np.uint8)
    for i in range(len(starts)):
        kinds[i] = character(text, np.int64(starts[i]), classes)[0]
    return kinds


@kernel
def to_characters(text: Array, positions: Array) -> Array:
    """Rising byte offsets as character offsets."""
    characters = np.empty(len(positions), np.int64)
    count = done = 0
    for i in range(len(positions)):
        for byte in text[done : positions[i]]:
            count += byte & 0xC0 != 0x80
        characters[i], done = count, positions[i]
    return characters


def lines(packed: Array) -> tuple[Array, Array, Array]:
    """Packed strings as the text, starts and ends that `intern` and `hash_tokens` take."""
    ends = np.flatnonzero(packed == 10).astype(np.uint32)
    starts = np.concatenate([np.zeros(1, np.uint32), ends + 1])[:-1]
    # Read-only, as a shard's text is: each kernel is then compiled once for both.
    return np.frombuffer(b"".join([packed.data, SPARE]), np.uint8), starts, ends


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


def gather(text: Array, starts: Array, ends: Array) -> Array:
    """These stretches of the text, packed."""
    return _gather(text, starts, ends, int((ends - starts).sum()) + len(starts))


@kernel
def _gather(text: Array, starts: Array, ends: Array, size: int) -> Array:
    packed = np.empty(size, np.uint8)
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
