"""Usages in the XML of the Senseval lexical samples, SemEval-2010 and the all-words tasks."""

import re
from collections.abc import Iterator

from senseinduce.io.markup import Event, inside, text_of
from senseinduce.io.records import Usage, word_class
from senseinduce.io.source import Source
from senseinduce.runtime.reporting import option

type _Span = tuple[int, int]
_ITEM = re.compile(r"(.+)[.-]([nvajrs])")  # cell.n, or line-n
_SEMEVAL_INSTANCE = re.compile(r"(.+\.[nvajr])\.\d+")  # <cell.n.1>


def xml_usages(source: Source, events: Iterator[Event], numbers: Iterator[int]) -> Iterator[Usage]:
    root = item = id = ""
    known = False
    for kind, tag, attributes, line in events:
        if kind != "start":
            continue
        root = root or tag
        if tag == "lexelt":
            item, known = attributes.get("item", ""), True
        elif tag == "instance":
            id = attributes.get("id", "")
        elif tag == "context" and known:
            if not item:
                raise source.error(line, 'the word is not named. Write <lexelt item="cell.n">.')
            text, head = _marked(source, inside(events), "head")
            number = next(numbers)
            yield _usage(item, text, id or number, head, None)
        elif instance := _SEMEVAL_INSTANCE.fullmatch(tag):
            text, sentence = _marked(source, inside(events), "TargetSentence")
            known = True
            yield _usage(instance[1], text, tag, None, sentence)
        elif tag == "sentence":
            usages = _instances(source, inside(events))
            known = known or bool(usages)
            yield from usages
    if root and not known:
        raise source.error(
            None,
            f"this XML (its root is <{root}>) holds no Senseval, SemEval-2010 or all-words "
            "usages, and a corpus in XML must be TEI. Convert it to JSON Lines, or give "
            f"{option('format', 'text')} to read a corpus with its markup.",
        )


def _instances(source: Source, events: Iterator[Event]) -> list[Usage]:
    """A sentence of <wf> and <instance> tokens (Raganato et al. 2017), joined by spaces."""
    text, found = "", []
    for kind, tag, attributes, line in events:
        if kind != "start":
            continue
        token = text_of(events)
        text += f" {token}" if text else token
        if tag == "instance":
            if not ({"id", "lemma"} <= attributes.keys() and token):
                raise source.error(line, "give this <instance> an id, a lemma and its word.")
            found.append((attributes, len(text) - len(token), len(text)))
    usages = []
    for attributes, start, end in found:
        id, lemma = attributes["id"], attributes["lemma"].replace("_", " ")
        pos = word_class(attributes.get("pos", ""))
        row = {"id": id, "lemma": lemma, "pos": pos, "text": text, "start": start, "end": end}
        usages.append(Usage(lemma, text, id, pos, start, end, row, misplaced=""))
    return usages


def _marked(source: Source, events: Iterator[Event], mark: str) -> tuple[str, _Span | None]:
    """An element's text, and the span of the first `mark` in it, white space aside."""
    parts: list[str] = []
    bounds: list[int] = []
    length = 0
    for kind, value, _, line in events:
        if kind == "text":
            parts.append(value)
            source.check_size(line, length := length + len(value))
        elif value == mark:
            bounds.append(length)
    text = "".join(parts)
    if not bounds or not (marked := text[bounds[0] : bounds[1]]).strip():
        return text, None
    start = bounds[1] - len(marked.lstrip())
    return text, (start, start + len(marked.strip()))


def _usage(item: str, text: str, id: str | int, span: _Span | None, within: _Span | None) -> Usage:
    lemma, pos = named.groups() if (named := _ITEM.fullmatch(item)) else (item, "")
    start, end = span or (None, None)
    row = {"id": id, "lemma": lemma, "pos": pos, "text": text, "start": start, "end": end}
    return Usage(lemma, text, id, pos, start, end, row, within, misplaced="")
