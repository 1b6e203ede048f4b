"""Finding the example that a user means: by its number, by a hit's id, or as they type it."""

import re

import numpy as np

from senseinduce.corpus.concordance import Example, sentences_of
from senseinduce.corpus.inputs import Inputs
from senseinduce.editing.teaching.labels import read_labels
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.reporting import counted, option
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import tidy
from senseinduce.senses.sense import Sense
from senseinduce.senses.texts import Texts
from senseinduce.senses.word import Word

_HIT = re.compile(r"(.+):(\d{1,12})", re.DOTALL)


def cited(
    given: str | Example, sense: Sense, word: Word, inventory: Inventory, index: Inputs | None
) -> Example:
    if isinstance(given, Example):
        return given
    if given.isdecimal():
        return _numbered(given, sense)
    if index is not None and (hit := _HIT.fullmatch(given)):
        return _hit(Texts.open(index, inventory), word, hit[1], int(hit[2]))
    return _typed(tidy(given), sense, word, inventory)


def _numbered(number: str, sense: Sense) -> Example:
    lines = sense.best_examples
    if not 1 <= int(number[:9]) <= len(lines):
        raise SettingError(
            f"There is no example {number}: {sense.id} has {counted(len(lines), 'example')}."
        )
    return lines[int(number) - 1]


def _hit(texts: Texts, word: Word, document: str, start: int) -> Example:
    found = texts.occurrences(word)
    for number, rows in found.by_shard():
        shard = texts.index.shard(number)
        holders = shard.document_of(found.firsts[rows])
        named = [d for d in np.unique(holders).tolist() if shard.record(d)[0] == document]
        rows = rows[np.isin(holders, named)]
        starts = shard.spans(found.firsts[rows], found.lasts[rows])[1]
        for sentence in sentences_of(texts.index, found[rows[starts == start]]):
            return sentence
    raise SettingError(
        f"The index has no {word.name!r} at {document}:{start}. Give an `id` that `search` wrote."
    )


def _typed(text: str, sense: Sense, word: Word, inventory: Inventory) -> Example:
    if stored := next((line for line in sense.best_examples if tidy(line.text) == text), None):
        return stored
    row = {"lemma": word.lemma, "pos": word.target.pos, "text": text, "sense": sense.id}
    try:
        [label] = read_labels([row], inventory)[word.name]
    except InputError as error:
        raise SettingError(
            f"{text!r} does not hold {word.name!r}. Give an example's number, a sentence with the "
            f"word (as [[{word.lemma}]] if need be), or a hit's id and {option('index', 'INDEX')}."
        ) from error
    return Example(label.line.text, label.line.start, label.line.end, document="")
