"""A user's own lemmas and stop words."""

import re
from collections.abc import Iterator

from senseinduce.io.reading import read_lines
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike

_FORM_NAMES = {"form", "word", "token"}
_NOT_WORDS = re.compile(r'#|"?sep=.?"?$')  # a comment, or Excel's hint of the separator


def read_stop_words(path: PathLike) -> list[str]:
    return [word for _, cells in _rows(path) for cell in cells for word in cell.split()]


def read_lemmas(path: PathLike) -> dict[str, str]:
    """A form and then its lemma to a line, or the columns that a header calls so."""
    rows = [(n, cells if any(cells[1:]) else cells[0].split()) for n, cells in _rows(path)]
    for place, (_, cells) in enumerate(rows):
        names = [cell.casefold() for cell in cells]
        if "lemma" in names and (known := [name for name in names if name in _FORM_NAMES]):
            columns = names.index(known[0]), names.index("lemma")
            rows = [
                (n, [c for i in columns for c in row[i : i + 1]]) for n, row in rows[place + 1 :]
            ]
            break
    lemmas = {}
    for number, cells in rows:
        words = list(filter(None, cells))
        if len(words) != 2 or len(words[0].split()) > 1:
            raise InputError(
                f"{path}, line {number}: give one form and then its lemma, and no more; "
                "or name the columns form and lemma in a header."
            )
        lemmas[words[0]] = " ".join(words[1].split())
    return lemmas


def _rows(path: PathLike) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(read_lines(path), 1):
        cells = [cell.replace('"', " ").strip() for cell in re.split("[\t,;|]", line)]
        if any(cells) and not _NOT_WORDS.match(line):
            yield number, cells
