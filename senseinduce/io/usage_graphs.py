"""Word usage graphs (DWUG, NorDiaChange), laid out as their makers ship them.

data/WORD/uses.csv       the usages, between tabs and with no quoting
clusters/opt/WORD.csv    each usage's `identifier` and `cluster`; -1 is noise
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from unicodedata import normalize

from senseinduce.io.records import PARTS_OF_SPEECH, Usage, word_class

OFFSETS = "indexes_target_token"  # the column that only they have
NOISE = "-1"
_USES = ("uses.csv", "uses.tsv")
_SUFFIXED = re.compile(r"(.+)_(nn|vb|jj|rb)")


def only_uses(members: Sequence[Path]) -> list[Path]:
    """A folder's files, without the judgments, clusters and statistics of any graphs in it."""
    uses = {path for path in members if path.name.lower() in _USES and _has_offsets(path)}
    if not uses:
        return list(members)
    roots = {p.parents[2] if p.parent.parent.name == "data" else p.parent for p in uses}
    return [path for path in members if path in uses or roots.isdisjoint(path.parents)]


def clusters_of(uses: Path, lemma: str) -> Path | None:
    """The file with the gold senses of `lemma`, as the file `uses` spells it."""
    uses = uses.resolve()
    names = {normalize("NFC", name) for name in (lemma, uses.parent.name)}
    files = sorted((uses.parent.parent.parent / "clusters" / "opt").glob("*.[ct]sv"))
    return next((file for file in files if normalize("NFC", file.stem) in names), None)


def split_lemma(name: str) -> tuple[str, str]:
    """`plane_nn` as the lemma and its tag."""
    found = _SUFFIXED.fullmatch(name)
    return (found[1], found[2]) if found else (name, "")


def as_graphs(usages: Iterable[Usage]) -> Iterator[Usage]:
    """Give each word one part of speech: a graph is one word, however its tokens are tagged."""
    classes: dict[str, str] = {}
    for name, run in groupby(usages, lambda usage: usage.lemma):
        members = list(run)
        lemma, suffix = split_lemma(name)
        tags = Counter(word_class(suffix or usage.pos) for usage in members)
        pos = classes.setdefault(name, tags.most_common(1)[0][0])
        for usage in members:
            yield replace(usage, lemma=lemma, pos=pos if pos in PARTS_OF_SPEECH else "")


def _has_offsets(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return OFFSETS.encode() in file.read(4096).replace(b"\0", b"").lower()
    except OSError:  # reading it will say why
        return False
