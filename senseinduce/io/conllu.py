"""CoNLL-U: https://universaldependencies.org/format.html, and CoNLL-U Plus"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from senseinduce.io.records import Document
from senseinduce.io.source import Source
from senseinduce.io.tokenised import PARAGRAPH, PIECE, SPACE, UNMARKED, TextBuilder, plain_lemma
from senseinduce.runtime.reporting import option

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_SENTENCE_LIMIT = 1_000_000  # lines


class _Word(NamedTuple):
    line: int
    form: str
    lemma: str
    pos: str
    head: str
    relation: str
    misc: str


@dataclass(slots=True)
class _Sentence:
    line: int = 0
    comments: dict[str, str] = field(default_factory=dict)
    words: list[_Word] = field(default_factory=list)
    # A multiword token, and how many words it holds, by the position of the first.
    multiwords: dict[int, tuple[_Word, int]] = field(default_factory=dict)

    def opens(self, unit: str) -> bool:
        return unit in self.comments or f"{unit} id" in self.comments


def conllu_documents(source: Source) -> Iterator[Document]:
    name = source.file.name
    builder, marked = TextBuilder("", {}), False
    for sentence in _sentences(source):
        marked |= (opens := sentence.opens("newdoc"))
        if opens or not builder.id or (not marked and builder.length > UNMARKED):
            yield from builder.finish()
            id = sentence.comments.get("newdoc id") or f"{name}:{sentence.line}"
            builder = TextBuilder(id, {"file": name} | _metadata(sentence))
        if sentence.opens("newpar"):
            builder.separate(PARAGRAPH)
        if builder.length > PIECE:
            yield from builder.cut()
        _write(source, sentence, builder)
    yield from builder.finish()


def _metadata(sentence: _Sentence) -> dict[str, str]:
    """Treebanks write `# meta::genre = news` or `# newdoc genre = news`."""
    return {
        key.removeprefix(prefix): value
        for key, value in sentence.comments.items()
        for prefix in ("meta::", "newdoc ")
        if key.startswith(prefix) and key != "newdoc id" and value
    }


def _sentences(source: Source) -> Iterator[_Sentence]:
    sentence, columns = _Sentence(), _COLUMNS
    for number, line in source.lines():
        line = line.lstrip("\ufeff").strip()
        if sentence.words and (not line or line.startswith("#")):
            yield sentence
            sentence = _Sentence()
        if line:
            sentence.line = sentence.line or number
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            sentence.comments[key.strip().replace("_id", " id")] = value.strip()
            if key.strip() == "global.columns":
                columns = value.upper().split()
                if "FORM" not in columns:
                    raise source.error(
                        number, "the columns have no FORM. Name the words' column so."
                    )
        elif line:
            _add_line(source, number, line.split("\t"), columns, sentence)
    if sentence.words:
        yield sentence


def _add_line(
    source: Source, number: int, cells: list[str], columns: list[str], sentence: _Sentence
) -> None:
    row = dict(zip(columns, cells, strict=False))
    id = _ID.fullmatch(row.get("ID", str(len(sentence.words) + 1)))
    if len(cells) != len(columns) or not id or not row["FORM"]:
        raise source.error(
            number,
            f"a CoNLL-U line has {len(columns)} columns between tabs, with a number and a form; "
            f"this has {len(cells)} and starts with {cells[0][:30]!r}. Mend it, or give "
            f"{option('format', 'vertical')} for another layout of one word to a line.",
        )
    if id[2] == ".":  # an empty node is not in the text
        return
    position = len(sentence.words)
    if int(id[1]) != position + 1 or position > _SENTENCE_LIMIT:
        raise source.error(
            number,
            f"word {id[1]} follows word {position}. Number a sentence's words from 1 to at most "
            f"{_SENTENCE_LIMIT:,}, and end it with a blank line.",
        )
    form, get = row["FORM"], row.get
    lemma = plain_lemma(_given(get("LEMMA", "")), form)
    pos = _given(get("UPOS", "")) or _given(get("XPOS", ""))
    word = _Word(
        number, form, lemma, pos, get("HEAD", "_"), _given(get("DEPREL", "")), get("MISC", "")
    )
    if id[2] == "-":
        sentence.multiwords[position] = word, max(int(id[3]) - position, 1)
    else:
        sentence.words.append(word)


def _given(cell: str) -> str:
    return "" if cell == "_" else cell


def _write(source: Source, sentence: _Sentence, builder: TextBuilder) -> None:
    builder.opens_sentence = True
    first, words = len(builder.tokens), sentence.words
    heads = {str(position + 1): first + position for position in range(len(words))} | {
        "0": -1,
        "_": -1,
    }
    position = 0
    while position < len(words):
        surface, count = sentence.multiwords.get(position) or (words[position], 1)
        parts = words[position : position + count]
        if "NewPar=Yes" in surface.misc:
            builder.separate(PARAGRAPH)
        spans = _spans(builder.write(surface.form), surface.form, parts)
        for word, (start, end) in zip(parts, spans, strict=True):
            if word.head not in heads:
                raise source.error(
                    word.line,
                    f"the head {word.head[:30]!r} is no word of this sentence. "
                    "Give a word's number, 0 for the root, or _ for none.",
                )
            builder.mark(start, end, word.lemma, word.pos, heads[word.head], word.relation)
        if "SpaceAfter=No" not in surface.misc:
            builder.separate(SPACE)
        position += count


def _spans(start: int, surface: str, parts: list[_Word]) -> list[tuple[int, int]]:
    """Parts that spell the surface (do + n't) share it out; others (zu + dem) each take it all."""
    if len(parts) == 1 or "".join(part.form for part in parts) != surface:
        return [(start, start + len(surface))] * len(parts)
    return list(pairwise(accumulate((len(part.form) for part in parts), initial=start)))
