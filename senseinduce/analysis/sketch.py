"""Word sketches by sense, after Kilgarriff and others: collocations by relation and logDice.

logDice = 14 + log2(2 * together / (sense + collocate)), where each is a count in the corpus
(Rychlý 2008). It is at most 14, a point less means half as often, and it does not depend on the
size of the corpus.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from senseinduce.analysis.relations import ORDER, Pairs, related
from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.corpus.scanner import SENTENCE
from senseinduce.io.frames import Tabular, frame_of, library_of
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import UnknownWordError
from senseinduce.runtime.reporting import listed, printable
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word

_OTHER_RELATIONS = 6  # of a sense, the commonest: each preposition makes two
_WORDINGS = 200  # of a collocation, that are read to find the commonest
_LONGEST_PHRASE = 6  # tokens
_COLUMNS: dict[str, type] = dict.fromkeys(
    ["lemma", "pos", "sense", "label", "relation", "collocate", "phrase"], str
)
_COLUMNS |= {"count": int, "score": float}


@dataclass(frozen=True)
class Collocation:
    """A word that goes with a sense in one relation.

    Attributes:
        relation, collocate: Such as `modifiers`, and the word's lemma.
        phrase: The commonest way in which the two are written together.
        count, score: How many of the sense's occurrences have it, and the logDice.
        index, occurrences: Where those are.
    """

    relation: str
    collocate: str
    phrase: str
    count: int
    score: float
    index: Index = field(repr=False, compare=False)
    occurrences: Occurrences = field(repr=False, compare=False)

    def lines(self, page: slice = slice(None)) -> Iterator[Example]:
        """Its concordance lines in the corpus's order, or those in `page`."""
        return lines_of(self.index, self.occurrences[page])

    def as_dict(self, *, with_lines: bool = False) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("collocate", "phrase", "count", "score")}
        return plain | ({"lines": list(map(_usage, self.lines()))} if with_lines else {})


@dataclass(frozen=True)
class SenseSketch:
    """A sense, its `count` of occurrences, and each relation's collocations, the best first."""

    sense: Sense
    count: int
    relations: dict[str, tuple[Collocation, ...]]

    @property
    def collocations(self) -> list[Collocation]:
        return [each for collocations in self.relations.values() for each in collocations]


@dataclass(frozen=True)
class Sketch:
    """What `sketch` finds.

    Attributes:
        word: The headword.
        is_parsed: Whether the index has a parse. Text without one gives relations of position.
        senses: The sketch of each sense, in the order of the entry.
    """

    word: Word
    is_parsed: bool
    senses: tuple[SenseSketch, ...]

    def only(self, collocate: str) -> Sketch:
        """Return the part that has this collocate or phrase.

        >>> {row["collocate"] for row in si.sketch(senses, "bass", index).only("play").rows()}
        {'play'}
        """
        wanted, senses = collocate.strip().casefold(), []
        for each in self.senses:
            relations: dict[str, tuple[Collocation, ...]] = {
                c.relation: (c,)
                for c in each.collocations
                if wanted in (c.collocate.casefold(), c.phrase.casefold())
            }
            senses += [replace(each, relations=relations)] * bool(relations)
        if not senses:
            known = list(dict.fromkeys(row["collocate"] for row in self.rows()))
            raise UnknownWordError(
                f"{collocate!r} is not in the sketch, which has: {listed(known, 20) or 'nothing'}."
            )
        return replace(self, senses=tuple(senses))

    def as_dict(self, *, with_lines: bool = False) -> dict[str, Any]:
        """Return plain data, if asked with each collocation's lines: what `sketch --json` prints.

        >>> si.sketch(senses, "bass", index).as_dict()["senses"][0]["relations"][0]["relation"]
        'word before'
        """
        senses = [
            {
                "id": each.sense.id,
                "label": each.sense.label,
                "count": each.count,
                "relations": [
                    {
                        "relation": name,
                        "collocations": [c.as_dict(with_lines=with_lines) for c in collocations],
                    }
                    for name, collocations in each.relations.items()
                ],
            }
            for each in self.senses
        ]
        return self._headword | {"parsed": self.is_parsed, "senses": senses}

    def rows(self, *, with_lines: bool = False) -> Iterator[dict[str, Any]]:
        """Yield a row for each collocation or, `with_lines`, for each of its lines.

        >>> next(si.sketch(senses, "bass", index).rows())["sense"]
        'bass#1'
        """
        for each in self.senses:
            sense = self._headword | {"sense": each.sense.id, "label": each.sense.label}
            for collocation in each.collocations:
                row = sense | {"relation": collocation.relation} | collocation.as_dict()
                yield from (row | _usage(x) for x in collocation.lines()) if with_lines else [row]

    def to_frame(self, like: Tabular | str = "polars") -> Any:
        """Return `rows` as a data frame: `like` another, or of `pandas`, `polars` or `arrow`.

        >>> si.sketch(senses, "bass", index).to_frame().columns[-2:]
        ['count', 'score']
        """
        return frame_of(self.rows(), _COLUMNS, library_of(like))

    @property
    def _headword(self) -> dict[str, Any]:
        return {"lemma": self.word.lemma, "pos": self.word.target.pos or None}


def sketch_of(
    index: Index,
    word: Word,
    found: Occurrences,
    senses: Array,
    *,
    limit: int = 8,
    min_count: int = 2,
    sampled: float = 1,
) -> Sketch:
    """`senses` has each occurrence's position among the word's senses, or -1.

    Where `found` is a `sampled` part of them, logDice is estimated for the whole.
    """
    parts: dict[str, list[Pairs]] = defaultdict(list)
    for pairs in related(index, found, word.lemma):
        parts[pairs.relation].append(pairs)
    whole = [Pairs(name, *np.hstack([part[1:] for part in each])) for name, each in parts.items()]
    itself = index.vocabulary.word_id(word.lemma)

    sketches = []
    for sense, _ in word.in_order():
        is_member = senses == word.senses.index(sense)
        size = int(is_member.sum())
        ours = [_only(pairs, is_member[pairs.rows] & (pairs.words != itself)) for pairs in whole]
        ours.sort(key=lambda pairs: (-len(pairs.rows), pairs.relation))
        best = {p.relation: _best(index, found, p, size, sampled, limit, min_count) for p in ours}
        others = [name for name in best if name not in ORDER and best[name]][:_OTHER_RELATIONS]
        relations = {name: best[name] for name in (*ORDER, *others) if best.get(name)}
        sketches.append(SenseSketch(sense, size, relations))
    return Sketch(word, index.has_arcs, tuple(sketches))


def _usage(line: Example) -> dict[str, Any]:
    place = {"id": line.id, "document": line.document}
    return place | {"text": line.text, "start": line.start, "end": line.end}


def _only(pairs: Pairs, kept: Array) -> Pairs:
    return Pairs(pairs.relation, pairs.rows[kept], pairs.tokens[kept], pairs.words[kept])


def _best(
    index: Index,
    found: Occurrences,
    pairs: Pairs,
    size: int,
    sampled: float,
    limit: int,
    min_count: int,
) -> tuple[Collocation, ...]:
    vocabulary = index.vocabulary
    # An occurrence counts once for each collocate.
    pairs = _only(
        pairs,
        np.unique(pairs.words.astype(np.int64) * len(found) + pairs.rows, return_index=True)[1],
    )
    words, starts, counts = np.unique(pairs.words, return_index=True, return_counts=True)
    totals = np.maximum(sampled * vocabulary.word_counts[words], counts)
    scores = 14 + np.log2(2 * counts / (size + totals))
    ranked = np.argsort(-scores, kind="stable")
    collocations = []
    for at in ranked[counts[ranked] >= min_count][:limit].tolist():
        members = slice(starts[at], starts[at] + counts[at])
        occurrences = found[pairs.rows[members]]
        collocations.append(
            Collocation(
                relation=pairs.relation,
                collocate=vocabulary.words[words[at]],
                phrase=_phrase(index, occurrences, pairs.tokens[members]),
                count=int(counts[at]),
                score=round(float(scores[at]), 2),
                index=index,
                occurrences=occurrences,
            )
        )
    return tuple(collocations)


def _phrase(index: Index, found: Occurrences, others: Array) -> str:
    """The commonest wording from one word to the other, with dots where they are far apart."""
    spans = Occurrences(
        found.shards, np.minimum(found.firsts, others), np.maximum(found.lasts, others)
    )
    spans = spans[:: len(spans) // _WORDINGS + 1]
    wordings, merits = [], []
    for number, first, last in np.transpose([spans.shards, spans.firsts, spans.lasts]).tolist():
        shard = index.shard(number)
        wordings.append((number, shard.tokens[first : last + 1].tobytes()))
        merits.append((last - first < _LONGEST_PHRASE, shard.gaps[first] < SENTENCE, first - last))
    times = Counter(wordings)
    best = max(range(len(spans)), key=lambda i: (merits[i][0], times[wordings[i]], merits[i]))
    [line] = lines_of(index, spans[best : best + 1])
    phrase = printable(line.text[line.start : line.end]).split()
    return " ".join(phrase if merits[best][0] or len(phrase) < 3 else [phrase[0], "…", phrase[-1]])
