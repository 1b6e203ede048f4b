"""Chinese and Japanese, which put no spaces between words: jieba and Sudachi find them."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
lazy import rjieba

from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError

type _Cutter = Callable[[str], Iterable[tuple[str, str]]]  # the words, each with any other lemma

_SCRIPT = "[\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
_CHARACTER, _SPACED = re.compile(_SCRIPT), re.compile(_SCRIPT + "[ \t\u3000]")
_SAMPLE = 2000  # characters
_LONGEST_WORDS = 3.5  # characters to a space, in text that has been segmented
_LONGEST_RUN = 2000  # characters that are cut at once; Sudachi takes no more than 48 KB


def segmented(
    code: str, documents: Sequence[Document], text: Array, bounds: Array, starts: Array, ends: Array
) -> tuple[Array, Array, Array, list[str]]:
    """Cut the scanner's tokens into words. Document `d` has tokens `bounds[d]` to `bounds[d + 1]`.

    Returns their starts and ends, and the number of each one's lemma in a list; 0 is for none.
    """
    lemmas, words = {"": 0}, array("I")
    data = text.data
    cut = _chinese if code == "zh" else _japanese()
    origin = 0
    for document, (first, stop) in zip(documents, pairwise(bounds.tolist()), strict=True):
        is_raw = not (document.tokens or _is_spaced(document.text[:_SAMPLE]))
        marked = tuple(origin + len(_encoded(document.text[:at])) for at in document.word)
        origin += len(_encoded(document.text)) + 1
        for start, end in zip(starts[first:stop].tolist(), ends[first:stop].tolist(), strict=True):
            inner = [at for at in marked if start < at < end and is_raw]
            for span in pairwise([start, *inner, end]):
                run = str(data[span[0] : span[1]], "utf-8")
                pieces = [(run, "")]
                if _CHARACTER.search(run) and (is_raw or code != "zh"):
                    cuts = range(0, len(run), _LONGEST_RUN)
                    found = [piece for at in cuts for piece in cut(run[at : at + _LONGEST_RUN])]
                    if len(found) == 1 or (is_raw and span != marked):
                        pieces = found
                at = span[0]
                for word, lemma in pieces:
                    if word:
                        number = lemmas.setdefault(lemma, len(lemmas))
                        words.extend((at, at := at + len(word.encode()), number))
    new_starts, new_ends, numbers = np.frombuffer(words, np.uint32).reshape(-1, 3).T.copy()
    return new_starts, new_ends, numbers, list(lemmas)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _is_spaced(sample: str) -> bool:
    return len(_CHARACTER.findall(sample)) <= _LONGEST_WORDS * len(_SPACED.findall(sample)) > 0


def _chinese(run: str) -> Iterable[tuple[str, str]]:
    words = rjieba.cut(run, False)  # guessing at unknown words would swallow many short ones
    return [(part, "") for word in words for part in _parts(word)]


def _parts(word: str) -> list[str]:
    """A compound of words with two characters or more, which would hide them: 机组 + 人员."""
    for at in range(2, len(word) - 1):
        if rjieba.has_word(word[:at]) and rjieba.has_word(word[at:]):
            return [*_parts(word[:at]), *_parts(word[at:])]
    return [word]


def _japanese() -> _Cutter:
    tokenizer = _sudachi().tokenizer("A")  # its shortest units; a compound is found as a phrase

    def cut(run: str) -> Iterable[tuple[str, str]]:
        words = ((word.surface(), word.dictionary_form()) for word in tokenizer.tokenize(run))
        return [(form, lemma * (lemma != form)) for form, lemma in words]

    return cut


@cache
def _sudachi() -> Any:
    try:
        import sudachidict_small  # noqa: F401
        import sudachipy
    except ImportError:
        raise SettingError(
            "Japanese needs a dictionary. Install it with: pip install 'senseinduce[japanese]'"
        ) from None
    return sudachipy.Dictionary(dict="small")
