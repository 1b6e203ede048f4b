"""Tokens as dictionary look-up needs them, with their inline tags and their auxiliaries."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import JOINED, SENTENCE, hash_words
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.stopwords import mark_stop_words
from senseinduce.io.records import Document, Token
from senseinduce.runtime.arrays import Array, unpack_words
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import ADVERB, VERB
from senseinduce.wordnet.text import LexicalText, Words

_ITEM = re.compile(r"\S+")
_TAGGED = re.compile(r"(.+)(?:[/_#]([A-Z][A-Z\d$|+-]{1,8}|X|-[LR]RB-|[^\w\s]{1,2})|#([nvar]))")
_SAMPLE = 10_000  # characters
_STOPS = (".", "!", "?")
LIGHT_VERBS = {"be", "have", "do"}

# What may stand between an auxiliary and its verb, apart from the dictionary's adverbs.
_BETWEEN = re.compile(
    "not|n?ever|always|often|also|just|already|still|now|then|even|only|all|both|again"
    "|i|you|s?he|it|we|they|anyone"
)
_BARE_PARTICIPLE = re.compile("(be|over)?come|run|put|set|cut|let|hit|hurt|(sp)?read|shut|split")


class Tokens:
    """Some documents' tokens. The lists have an item for each distinct one: see `ids`."""

    def __init__(self, documents: Sequence[Document], language: Language, lexicon: Lexicon) -> None:
        self._shard = shard = Shard.of(documents, language, respans=False)
        self.relations = unpack_words(shard.relation_names)
        self.ids, self.gaps = shard.tokens, shard.gaps
        passage = shard.read(0, max(len(shard.tokens) - 1, 0))
        self.starts, self.ends = passage.starts, passage.ends
        fields = [f"{entry}\t\t".split("\t") for entry in unpack_words(shard.entries)]
        self._is_capital = np.array([field[0][0].isupper() for field in fields], bool)
        self.forms = language.normalise(field[0] for field in fields)
        self.lemmas = language.normalise(field[1] for field in fields)
        self.parts = [field[2] for field in fields]
        self._names = lexicon.numbers(self.forms)
        self._hashes = hash_words(self.forms)
        self.is_stop: list[bool] = mark_stop_words(self._hashes, language).tolist()

    def between(self, document: int, start: int, end: int) -> range:
        """The tokens that overlap some characters of a document."""
        origin = self._shard.document_origins[document, 0]
        first = self.ends.searchsorted(origin + start, "right")
        return range(first, self.starts.searchsorted(origin + end) if end > start else first)

    def words(self, firsts: Array, lasts: Array, entries: Array, is_target: Array) -> Words:
        shard, hashes = self._shard, self._hashes[self.ids]
        gaps = np.append(self.gaps, SENTENCE).clip(max=SENTENCE).astype(np.uint64)
        opens = gaps >= SENTENCE
        documents = shard.document_of(firsts)
        origins = shard.document_origins[documents, 0]
        is_capital = self._is_capital[self.ids[firsts]]
        has_arcs = len(shard.heads) > 0
        return Words(
            entries=entries,
            is_target=is_target,
            documents=documents,
            sentences=np.cumsum(opens)[firsts],
            starts=self.starts[firsts] - origins,
            ends=self.ends[lasts] - origins,
            before=np.where(gaps[firsts] > JOINED, gaps[firsts], hashes[firsts - 1]),
            after=np.where(gaps[lasts + 1] > JOINED, gaps[lasts + 1], np.roll(hashes, -1)[lasts]),
            forms=np.where(firsts == lasts, self._names[self.ids[lasts]], -1),
            cases=np.where(is_capital, ~opens[firsts], -1),
            tokens=lasts,
            heads=shard.heads[lasts] if has_arcs else np.full(len(lasts), -1),
            relations=shard.relations[lasts] if has_arcs else np.zeros(len(lasts), np.uint16),
        )


def with_inline_tags(document: Document) -> Document:
    """The document with its tags as annotations, or as it was if it is not tagged text.

    A tag looks like `bank/NN`, `bank_NOUN`, `bank#NN` or `bank#n`. Tags become blanks, so that
    offsets still count the file's characters. A line is a sentence.
    """
    if document.tokens or not _is_tagged(document.text[:_SAMPLE]):
        return document
    text, pieces, tokens, end, opens = document.text, [], [], 0, True
    for item in _ITEM.finditer(text):
        tagged = _TAGGED.fullmatch(item[0])
        word, tag = (tagged[1], tagged[2] or tagged[3]) if tagged else (item[0], "X")
        gap, (start, end) = text[end : item.start()], item.span()
        tokens.append(Token(start, start + len(word), pos=tag, opens_sentence=opens or "\n" in gap))
        pieces += [gap, word.ljust(end - start)]
        opens = word in _STOPS
    return replace(document, text="".join(pieces) + text[end:], tokens=tokens)


def _is_tagged(sample: str) -> bool:
    """A tagger marks every word; WordNet's own tags go on the content words only."""
    items = [_TAGGED.fullmatch(item) for item in sample.split()]
    tagged = [item for item in items if item]
    return len(tagged) > 0.8 * len(items) or sum(bool(i[3]) for i in tagged) > 0.2 * len(items)


def without_auxiliaries(text: LexicalText, tokens: Tokens) -> LexicalText:
    """The text in which an auxiliary is only context: WordNet has `has money`, not `has gone`."""
    lexicon, words = text.lexicon, text.words
    parts = lexicon.pos[text.likeliest]
    lasts, gaps, ids = words.tokens.tolist(), tokens.gaps.tolist(), tokens.ids.tolist()

    def verb_after(word: int) -> int | None:
        """The next word, if it is likeliest a verb and only adverbs and pronouns come first."""
        for other in range(word + 1, len(words)):
            first = lasts[other] - lexicon.names[text.terms[other]].count(" ")
            between = range(lasts[other - 1] + 1, first)
            if any(gaps[token] > JOINED for token in (*between, first)) or any(
                not _BETWEEN.fullmatch(tokens.forms[ids[token]]) for token in between
            ):
                break
            if parts[other] != ADVERB:
                return other if parts[other] == VERB else None
        return None

    def is_auxiliary(word: int) -> bool:
        lemma = lexicon.names[text.terms[word]]
        following = ids[lasts[word] + 1 : lasts[word] + 2]
        if lemma == "do" and [tokens.forms[id] for id in following] == ["not"]:
            return True
        if (verb := verb_after(word)) is None:
            return False
        base, *rest = lexicon.names[text.terms[verb]].split()
        form = tokens.forms[ids[lasts[verb] - len(rest)]]
        if lemma == "do":
            return bool(form == base)
        is_participle = form != base and not form.endswith("s") and form not in ("am", "are")
        return is_participle or bool(_BARE_PARTICIPLE.fullmatch(form))

    is_target = words.is_target.copy()
    is_light = np.isin(text.terms, lexicon.numbers(list(LIGHT_VERBS))) & (parts == VERB)
    for word in np.flatnonzero(is_light).tolist():
        is_target[word] = not is_auxiliary(word)
    return replace(text, words=replace(words, is_target=is_target))
