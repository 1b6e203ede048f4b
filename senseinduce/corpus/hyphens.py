"""Words that are broken at a line's end, told from compounds that break at their own hyphen."""

import re
from functools import cache, partial

import numpy as np

from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import SPARE, intern
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.runtime.kernel import kernel

# A soft hyphen is the last character of its token. OCR writes the not sign, and Fraktur a double.
_BREAK = re.compile(r"([-‐‑¬⸗]?)[ \t]*([\n\r\f][\s>]*)")
_COMPOUNDING = {"da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"}  # with no hyphen
_CONJUNCTIONS = {"und", "oder", "bis", "en", "of", "och", "og", "eller", "ja", "tai", "és"}
_LONGEST_BREAK = 200  # bytes
_SHORTEST_STEM = 4  # letters; re-cover is in the dictionary, but recover is far likelier


def broken_words(
    text: Array, starts: Array, ends: Array, language: Language, opens: Array
) -> Array:
    """The tokens that the next one completes. The tokens `opens` are their documents' first."""
    is_one_word = cache(partial(_is_one_word, language))
    found = _hyphenated(text, starts, ends)
    found = found[np.searchsorted(opens, found + 1) == np.searchsorted(opens, found + 2)]
    bounds = np.column_stack([starts[found], ends[found], starts[found + 1], ends[found + 1]])
    data = text.data
    chosen = [
        is_one_word(str(data[a:b], "utf-8"), str(data[b:c], "utf-8"), str(data[c:d], "utf-8"))
        for a, b, c, d in bounds.tolist()
    ]
    return np.asarray(found[np.array(chosen, bool)])


def intern_whole(text: Array, starts: Array, ends: Array, broken: Array) -> tuple[Array, Array]:
    """`intern`, with each broken word spelled as one token."""
    if not len(broken):
        return intern(text, starts, ends)
    parts = np.union1d(broken, broken + 1)
    spans = zip(starts[parts].tolist(), ends[parts].tolist(), strict=True)
    spelled = b"".join(text.data[start:end] for start, end in spans)
    bounds = len(text) + offsets(ends[parts] - starts[parts])
    starts, ends = starts.copy(), ends.copy()
    starts[parts], ends[parts] = bounds[:-1], bounds[1:]
    text = np.concatenate([text, np.frombuffer(spelled + SPARE, np.uint8)])
    return intern(text, *joined(starts, ends, broken))


def joined(starts: Array, ends: Array, broken: Array) -> tuple[Array, Array]:
    """Tokens' bounds, where each of `broken` is one with the next."""
    if not len(broken):
        return starts, ends
    return np.delete(starts, broken + 1), np.delete(ends, broken)


def unbroken(phrase: str, language: Language) -> str:
    """A word or phrase on one line."""

    def mended(found: re.Match[str]) -> str:
        return found[1] if _is_one_word(language, found[1], found[2], found[3]) else found[0]

    return " ".join(re.sub(r"(\w+\xad?)(\W+)(?=(\w+))", mended, phrase).split())


def _is_one_word(language: Language, left: str, between: str, right: str) -> bool:
    if not (found := _BREAK.fullmatch(between)) or left[-1].isdigit() or right[0].isdigit():
        return False
    hyphen, space = found.groups()
    if not (hyphen or left.endswith("\u00ad")):
        return False
    is_apart = max(space.count("\n"), space.count("\r")) > 1
    if hyphen not in ("-", "‐", "‑"):
        return not (is_apart and right[0].isupper())
    if right[0].isupper() != left.isupper():  # X-ray, Anglo-Saxon, NATO-led
        return False
    knows = language.knows
    if (len(left) >= _SHORTEST_STEM or left.lower() == "so") and knows(f"{left}-{right}"):
        return False
    if knows(left + right):
        return True
    if is_apart:  # a page's end, or a dash at a paragraph's
        return False
    if language.code in _COMPOUNDING:
        return right not in _CONJUNCTIONS  # Ein- und Ausgang
    return not (knows(left) and knows(right))


@kernel
def _hyphenated(text: Array, starts: Array, ends: Array) -> Array:
    """The tokens that may end in a hyphen, and that a line break follows."""
    found = [0][:0]
    for t in range(len(starts) - 1):
        end = np.uint64(ends[t])
        if text[end] == 45 or text[end] >= 0xC2 or text[end - np.uint64(1)] == 0xAD:
            between = text[end : starts[t + 1]]
            if len(between) <= _LONGEST_BREAK:
                for byte in between:
                    if 10 <= byte <= 13:
                        found.append(t)
                        break
    return np.array(found)
