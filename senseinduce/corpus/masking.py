"""Stretches that the scanner would misread: addresses, HTML entities, marks inside a word.

While it works they are overwritten with as many bytes of what they stand for, so no offset moves.
"""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np

from senseinduce.corpus.language import ENTITY, Language
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel

_PATH = rb"(?:[\w/.,:;~%?&=#@+*$!-]|[\xc3-\xdf][\x80-\xbf]|\([^\s()]{0,99}\))*(?<![.,:;?!*])"
_ADDRESS = (
    rb"(?<![A-Za-z])(?i:https?|s?ftp|file)://" + _PATH,
    rb"(?<![\w.-])www\.\w" + _PATH,
    rb"(?<![\w.-])(?:[\w-]++\.)+(?:com|org|net|edu|gov|info|io|co|ly|be|de|fr|ru|uk|cn|jp)/"
    + _PATH,
    rb"(?<![\w.+-])\w[\w.+-]*+@(?:[\w-]++\.)+[A-Za-z]{2,}",
)
_MARKUP = re.compile(b"|".join([*_ADDRESS, b"(?P<entity>%s)" % ENTITY.pattern.encode()]))
_LETTER = rb"[A-Za-z\x80-\xdf]"
_IN_A_WORD = re.compile(rb"(?<=%s)[^;]+;(?![sS]\b)%s" % (_LETTER, _LETTER))
_INNER_MARKS = {
    "ca": "[lL](·|•|‧|∙|\\.)(?=[lL][aeiou])".encode().replace(b"aeiou", rb"aeiouAEIOU\xc3"),
    "he": rb'\xd7[\x90-\xaa](\xd7\xb4|")(?=\xd7[\x90-\xaa](?!\xd7[\x90-\xaa]))',  # in acronyms
    "hy": rb"(\xd5[\x9b\x9c\x9e])(?=\xd5[\xa1-\xbf]|\xd6[\x80-\x87])",  # intonation
}
_FULL_STOP = re.compile("。|！|？".encode())  # no space follows these
_RUN = 128  # bytes that are searched at once


class Mask:
    """The stand-ins for a text that ends in spare bytes."""

    def __init__(self, text: Array, language: Language) -> None:
        found = list(_stand_ins(text, language)) if language.is_current else []
        self._stand_ins = np.frombuffer(b"".join(stand_in for _, stand_in in found), np.uint8)
        starts = np.array([start for start, _ in found], np.int64)
        sizes = np.array([len(stand_in) for _, stand_in in found], np.int64)
        shifts = np.repeat(starts - (sizes.cumsum() - sizes), sizes)
        self.positions = np.arange(len(shifts)) + shifts

    @contextmanager
    def worn(self, buffer: bytearray) -> Iterator[None]:
        """`buffer` holds the text, which is masked in place: a copy would slow indexing."""
        text = np.frombuffer(buffer, np.uint8)
        original = text[self.positions]
        text[self.positions] = self._stand_ins
        yield
        text[self.positions] = original


def _stand_ins(text: Array, language: Language) -> Iterator[tuple[int, bytes]]:
    data = text.data
    if language.code in _INNER_MARKS:
        for found in re.finditer(_INNER_MARKS[language.code], data):
            yield found.start(1), b"a" * len(found[1])
    if language.is_segmented:
        yield from ((found.start(), b"!  ") for found in _FULL_STOP.finditer(data))
    for start, end in _suspects(text).reshape(-1, 2).tolist():
        for found in _MARKUP.finditer(data, start, end):
            if not found["entity"]:
                yield found.start(), b"/" * len(found[0])
                continue
            character = _character(found[0])
            if character in ("'", "\u00ad") and _IN_A_WORD.match(data, found.start()):
                character = "'" if character == "'" and language.elides else "a"
            if character:
                yield found.start(), character.encode("ascii", "replace") * len(found[0])


@cache
def _character(entity: bytes) -> str:
    """A character of the same class as the one that is meant; nothing if it is no entity."""
    meant = html.unescape(re.sub("&(amp;)+(?=.)", "&", entity.decode()))
    if len(meant) > 2:
        return ""
    if meant in ("'", "’", "\u00ad"):
        return meant.replace("’", "'")
    if meant.isalpha():
        return "a" if meant.islower() else "A"
    return " " if meant.isspace() else "/"


@kernel
def _suspects(text: Array) -> Array:
    """The start and end of each stretch between spaces that may hold an address or an entity."""
    found, end = [0][:0], 0
    for first in range(0, len(text) - 8, _RUN):
        run = text[first : min(first + _RUN + 1, len(text) - 7)]
        following, has_sign = run[1:], False
        for i in range(len(following)):  # with no branch, so that it vectorises
            byte = run[i]
            is_www = (byte == 119) & (following[i] == 119)
            has_sign |= (byte == 38) | (byte == 47) | (byte == 64) | is_www
        if not has_sign:
            continue
        for at in range(first, first + len(following)):
            if at >= end and _is_suspect(text, at):
                start, end = at, at
                while start and text[start - 1] > 32:
                    start -= 1
                while text[end] > 32:
                    end += 1
                found.append(start)
                found.append(end)
    return np.array(found)


@kernel
def _is_suspect(text: Array, at: int) -> bool:
    byte = text[at]
    if byte == ord("/"):
        return text[at - 1] == ord(":") or ord(".") in text[max(at - 5, 0) : at]
    if byte == ord("&"):
        return text[at + 1] > 32 and ord(";") in text[at : at + 12]
    if byte == ord("w"):
        return bool(text[at + 1] == byte and text[at + 2] == byte)
    return bool(byte == ord("@"))
