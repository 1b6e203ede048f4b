"""Clustering a table of usages by sense."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, Unpack

import numpy as np

from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import locate
from senseinduce.corpus.target import Target
from senseinduce.io.reading import read_usages
from senseinduce.io.records import Document, Usage, word_class
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.sense import Tag
from senseinduce.senses.tagger import NO_EVIDENCE, NOT_IN_INVENTORY, NOT_IN_TEXT, Tagger
from senseinduce.senses.word import Word
from senseinduce.workflows.induce import InductionOptions, open_inducer
from senseinduce.workflows.tag import with_summary

_LITTLE_TEXT = 200_000  # words


class Clustered(NamedTuple):
    tags: list[Tag]  # one for each usage, in order
    senses: Inventory


def cluster(usages: PathLike | Iterable[Usage], **options: Unpack[InductionOptions]) -> Clustered:
    """Group the usages of each lemma and part of speech by sense.

    The usages themselves are clustered. The word space comes from `background`, or else from
    the texts of all the usages.
    """
    name = str(usages) if isinstance(usages, str | os.PathLike) else "The table"
    given: dict[str, Any] = dict(options)
    reading = {key: given.pop(key) for key in ("text_field", "encoding", "format") if key in given}
    rows = list(read_usages(usages, **reading) if isinstance(usages, str | os.PathLike) else usages)
    if not rows:
        raise InputError(f"{name} holds no usages. Give rows with a lemma and a text.")
    rows = [replace(usage, id=n) if usage.id == "" else usage for n, usage in enumerate(rows, 1)]
    documents = [Document(usage.text, str(usage.id)) for usage in rows]
    inducer = replace(open_inducer(documents, name=name, **given), fewest=1)
    index = inducer.index
    may_borrow = inducer.background is index and inducer.method.uses_background
    if may_borrow and index.vocabulary.tokens < _LITTLE_TEXT:
        note(
            f"{index.vocabulary.tokens:,} words are few to learn a word space from. "
            "An index of a larger corpus, as --background, gives better senses."
        )

    @cache
    def target(lemma: str, pos: str) -> Target:
        [name] = index.language.normalise([" ".join(lemma.split())])
        return replace(resolve(index, lemma), lemma=name, pos=word_class(pos))

    occurrences, spans = locate(index, rows, lambda usage: target(usage.lemma, usage.pos))
    groups: dict[Target, list[int]] = defaultdict(list)
    for row, usage in enumerate(rows):
        own = groups[target(usage.lemma, usage.pos)]
        if occurrences.firsts[row] >= 0:
            own.append(row)
    found = []
    for group, own in groups.items():
        forms = Counter(
            index.language.normalise(" ".join(rows[r].text[slice(*spans[r])].split()) for r in own)
        )
        found.append(
            (Word(group, len(own), dict(forms.most_common())), occurrences[np.array(own, int)])
        )
    inventory = inducer.inventory(found)

    tags = Tagger(inventory).tag_usages(index, rows)
    for tag, first, span in zip(tags, occurrences.firsts, spans.tolist(), strict=True):
        if tag.reason == NOT_IN_INVENTORY:
            tag.reason = NO_EVIDENCE if first >= 0 else NOT_IN_TEXT
        if tag.start is None and first >= 0:
            tag.start, tag.end = span
    if blank := sum(tag.reason == NO_EVIDENCE for tag in tags):
        note(
            f"{blank:,} of {len(tags):,} usages got no sense because too little is known of the "
            "words around them." + " A --background lends that knowledge." * may_borrow
        )
    return Clustered(list(with_summary(tags)), inventory)
