"""Lemmas, parts of speech and dependency arcs for raw text, from a spaCy model."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from senseinduce.io.plain import best_cut
from senseinduce.io.records import Document, Token
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import note, option, progress

_STRETCH = 10_000  # characters parsed at once; the parser's memory grows with them
_BATCH = 32  # stretches
_UNNEEDED = ["ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat"]
_CUTS = (r"[.!?。]\s", r"\n", r"\s")
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_BLANKS = str.maketrans("\n\r\t\f\v\xa0", "      ")


class Parser:
    """A spaCy pipeline, named as a package or a folder, for a corpus in the language `lang`."""

    def __init__(self, model: str, lang: str) -> None:
        self._pipeline = _load(model)
        speaks = self._pipeline.lang
        if speaks != "xx" and lang != "und" and speaks != lang:
            raise SettingError(
                f"The model {model} parses {speaks!r}, but the corpus is read as {lang!r}. "
                f"Add {option('lang', speaks)}, or choose a model for {lang!r}."
            )
        if "parser" not in self._pipeline.pipe_names:
            note(f"The model {model} has no parser, so the index will have no dependency arcs.")

    def parse(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents with their tokens. One that came with arcs keeps its own."""
        parsed = self._pipeline.pipe(_tasks(documents), as_tuples=True, batch_size=_BATCH)
        with progress("Parsing") as advance:
            for _, results in groupby(parsed, key=lambda result: result[1][0]):
                tokens: list[Token] = []
                for analysis, (_, document, start) in results:  # noqa: B007
                    tokens += _tokens(analysis, start, len(tokens))
                    advance(len(analysis))
                yield replace(document, tokens=tokens or document.tokens)


def _load(model: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise SettingError(
            "Parsing needs spaCy. Install it with: pip install 'senseinduce[parse]'"
        ) from None
    try:
        return spacy.load(model, exclude=_UNNEEDED)
    except (OSError, ValueError, AttributeError, ImportError) as error:
        if re.fullmatch(r"\w+", model) and "E050" in str(error):
            raise SettingError(
                f"The spaCy model {model} is not installed. "
                f"Install it with: python -m spacy download {model}"
            ) from None
        raise SettingError(
            f"spaCy cannot load {model!r}: {str(error).strip().partition(chr(10))[0]} "
            "Give a model's name, such as en_core_web_sm, or its folder."
        ) from None


def _tasks(documents: Iterable[Document]) -> Iterator[tuple[str, tuple[int, Document, int]]]:
    """Stretches to parse, and where each is from. Every document has one, if only an empty one."""
    for number, document in enumerate(documents):
        has_arcs = any(token.head >= 0 for token in document.tokens or ())
        spans = [] if has_arcs else list(_stretches(document.text))
        for start, end in spans or [(0, 0)]:
            # A line break would be a token of its own, in the middle of a wrapped sentence.
            text = document.text[start:end].translate(_BLANKS)
            yield text.encode(errors="replace").decode(), (number, document, start)


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs, the long ones cut between sentences, so that no arc joins two of them."""
    for paragraph in _PARAGRAPH.finditer(text):
        start, end = paragraph.span()
        while end - start > _STRETCH:
            stop = best_cut(text, start, _STRETCH, _CUTS)
            yield start, stop
            start = stop
        yield start, end


def _tokens(analysis: Any, start: int, first: int) -> list[Token]:
    """A stretch that begins at character `start` and token `first` of its document."""
    return [
        Token(
            start=start + token.idx,
            end=start + token.idx + len(token),
            lemma=token.lemma_,
            pos=token.pos_,
            head=-1 if token.head.i == token.i else first + token.head.i,
            relation=token.dep_,
            opens_sentence=bool(token.is_sent_start),
        )
        for token in analysis
    ]
