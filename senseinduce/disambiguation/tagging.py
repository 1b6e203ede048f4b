"""Tagging documents and usages with WordNet's senses, by any method."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import cast

import numpy as np

from senseinduce.corpus.index import batches
from senseinduce.corpus.language import Language
from senseinduce.corpus.offsets import checked
from senseinduce.corpus.parsing import Parser
from senseinduce.disambiguation.base import WIDEST, Weigh, Weights, first_sense
from senseinduce.disambiguation.foreign import LanguageCheck
from senseinduce.io.records import Document, Usage
from senseinduce.io.tokenised import PARAGRAPH
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.parallel import parallel_map, slices
from senseinduce.senses.sense import Tag
from senseinduce.senses.tagger import MISPLACED, NO_EVIDENCE, NOT_IN_TEXT
from senseinduce.wordnet.reader import UNLISTED, Mark, Reader
from senseinduce.wordnet.text import LexicalText
from senseinduce.wordnet.tokens import with_inline_tags

NOT_IN_WORDNET = "WordNet lacks the word in that part of speech"
NOT_ENGLISH = "the text is not English"

_BATCH_CHARACTERS = 2_000_000
_SECTION = 2000  # words
_MARGIN = 2 * WIDEST  # words; conceptual density counts only the nouns among them
_CLUES = 3
_FAINTEST = 0.02  # a sense weaker than this, against the best, gets no score
_ALL_WORDS_ID = re.compile(r"(.+)\.s\d+\.t\d+")  # the text, then its sentence and token


class Disambiguator:
    """Without `backoff`, a word that the method has no evidence for gets no sense.

    Nor does any word of a line in another language. `foreign` lists the documents that have one.
    """

    def __init__(
        self, reader: Reader, weigh: Weigh, *, backoff: bool = True, parser: Parser | None = None
    ) -> None:
        self._reader, self._weigh, self._parser = reader, weigh, parser
        self._backoff, lexicon = backoff, reader.lexicon
        self._check = LanguageCheck(lexicon)
        self.foreign: list[str] = []

        @cache
        def describe(sense: int) -> tuple[str, str, str]:
            synset = lexicon.network.synset(lexicon.synsets[sense])
            return lexicon.lemma(sense), synset.pos, synset.gloss

        self._describe = describe

    def tag(self, texts: Iterable[Document | Usage]) -> Iterator[Tag]:
        """One tag for each usage, and for each word of a document that WordNet has, in order."""
        for kind, run in groupby(checked(texts, Language()), type):
            if kind is Usage:
                for passages in _passages(cast(Iterator[Usage], run)):
                    yield from self._tag_usages(passages)
            else:
                for batch in batches(cast(Iterator[Document], run), _BATCH_CHARACTERS):
                    yield from self._tag_documents(batch)

    def _tag_documents(self, documents: list[Document]) -> Iterator[Tag]:
        given, documents, foreign = map(with_inline_tags, documents), [], []
        for document in given:
            bounds = self._check.foreign_lines(document.text)
            if bounds and self.foreign[-1:] != [document.id]:
                self.foreign.append(document.id)
            if bounds != [0, len(document.text)]:
                documents.append(document)
                foreign.append(bounds)
        if not documents:
            return
        text = self._reader.read(self._parsed(documents))
        targets = text.words[text.words.is_target]
        spans = (a.tolist() for a in (targets.documents, targets.starts, targets.ends))
        for tag, number, start, end in zip(self._answers(text), *spans, strict=True):
            if bisect(foreign[number], start) % 2:
                continue
            document = documents[number]
            tag.start, tag.end = document.offset + start, document.offset + end
            tag.id, tag.document = f"{document.id}:{tag.start}", document.id
            yield tag

    def _tag_usages(self, passages: list[list[Usage]]) -> Iterator[Tag]:
        documents, marks = [], []
        for number, passage in enumerate(passages):
            sentences, origin = [], 0
            for sentence, usages in groupby(passage, lambda usage: usage.text):
                marks += [Mark(usage, number, origin) for usage in usages]
                sentences.append(sentence)
                origin += len(sentence) + len(PARAGRAPH)
            documents.append(Document(PARAGRAPH.join(sentences), ""))
        text, words = self._reader.read_marked(self._parsed(documents), marks)
        targets = np.flatnonzero(text.words.is_target).tolist()
        answers = dict(zip(targets, self._answers(text), strict=True))
        is_foreign = [self._check.is_foreign(document.text) for document in documents]
        for (usage, number, origin), word in zip(marks, words.tolist(), strict=True):
            absence = MISPLACED if usage.misplaced else NOT_IN_TEXT
            reason = NOT_IN_WORDNET if word == UNLISTED else absence
            tag = answers.get(word) or Tag("", "", 0, 0, reason=reason)
            if is_foreign[number]:
                tag = Tag("", "", 0, 0, reason=NOT_ENGLISH)
            tag.id, tag.lemma, tag.pos = usage.id, usage.lemma, usage.pos or None
            tag.start, tag.end, tag.row = usage.start, usage.end, usage.row
            if usage.start is None and word >= 0:
                tag.start = int(text.words.starts[word]) - origin
                tag.end = int(text.words.ends[word]) - origin
            yield tag

    def _parsed(self, documents: Iterable[Document]) -> Sequence[Document]:
        return list(self._parser.parse(documents) if self._parser else documents)

    def _answers(self, text: LexicalText) -> Iterator[Tag]:
        """A tag for each target, still without its id and offsets."""

        def weigh(rows: slice) -> tuple[LexicalText, Weights]:
            section = text.section(rows, _MARGIN)
            return section, self._weigh(section)

        for section, weights in parallel_map(weigh, slices(len(text.words), _SECTION)):
            yield from self._decide(section, weights)

    def _decide(self, text: LexicalText, weighed: Weights) -> Iterator[Tag]:
        firsts, owners = text.bounds[:-1], text.owners
        weights = np.where(np.diff(text.bounds)[owners] == 1, 1, weighed.weights)
        if self._backoff:
            weights = np.where(text.best(weights) == 0, first_sense(text).weights, weights)
        best = text.best(weights)
        # Of senses that tie, the commonest wins.
        tied = np.where(weights >= best * (1 - 1e-12), np.arange(len(weights)), len(weights))
        winners = np.minimum.reduceat(tied, firsts)
        clues = _clues(text, weighed, winners)

        keys, shares = text.lexicon.keys, text.shares(weights).round(4)
        shown = np.flatnonzero((weights > _FAINTEST * best) & text.words.is_target[owners])
        scores: dict[int, dict[str, float]] = {}
        for word, sense, share in zip(
            *(column[shown].tolist() for column in (owners, text.senses, shares)), strict=True
        ):
            scores.setdefault(word, {})[keys[sense]] = share
        targets = np.flatnonzero(text.words.is_target)
        chosen = text.senses[winners[targets]]
        for word, sense in zip(targets.tolist(), chosen.tolist(), strict=True):
            lemma, pos, gloss = self._describe(sense)
            if odds := scores.get(word):
                key = keys[sense]
                yield Tag("", lemma, 0, 0, key, odds[key], odds, clues.get(word, []), gloss, pos)
            else:
                yield Tag("", lemma, 0, 0, pos=pos, reason=NO_EVIDENCE)


def _clues(text: LexicalText, weighed: Weights, winners: Array) -> dict[int, list[str]]:
    """For each target, the words that favoured its winning sense most over its others."""
    _, ballot, votes = weighed
    if ballot is None or votes is None:
        return {}
    targets = ballot.targets
    means = np.bincount(ballot.pairs, votes) / np.diff(text.bounds)[targets]
    leads = votes[ballot.candidates == winners[targets][ballot.pairs]] - means
    order = np.flatnonzero(leads > 1e-6 * np.abs(means))
    order = order[np.lexsort((-leads[order], targets[order]))]
    order = order[np.arange(len(order)) - np.searchsorted(targets[order], targets[order]) < _CLUES]
    names, terms = text.lexicon.names, text.terms[ballot.others[order]]
    clues: dict[int, list[str]] = {}
    for target, term in zip(targets[order].tolist(), terms.tolist(), strict=True):
        if names[term] not in clues.setdefault(target, []):
            clues[target].append(names[term])
    return clues


def _passages(usages: Iterable[Usage]) -> Iterator[list[list[Usage]]]:
    """Batches of usages, grouped where they share their text or their all-words document."""

    def passage_of(usage: Usage) -> str:
        return found[1] if (found := _ALL_WORDS_ID.fullmatch(str(usage.id))) else usage.text

    batch: list[list[Usage]] = []
    size = 0
    for _, passage in groupby(usages, passage_of):
        batch.append(list(passage))
        size += sum(len(usage.text) for usage in batch[-1])
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
