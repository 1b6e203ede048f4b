"""The tokeniser's output, in the form that dictionary look-up needs."""

from collections.abc import Sequence

import numpy as np

from senseinduce.corpus.interning import hash_words
from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import JOINED, SENTENCE
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.stopwords import check_language, mark_stop_words
from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array, unpack_words
from senseinduce.runtime.errors import InputError
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.text import Words


class Tokens:
    """Some documents' tokens. The lists have an item for each distinct one: see `ids`."""

    def __init__(self, documents: Sequence[Document], language: Language, lexicon: Lexicon) -> None:
        self._shard = shard = Shard.of(documents, language.elides)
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

    def are_foreign(self) -> bool:
        """Whether they are plainly not English."""
        try:
            if self.forms:
                check_language(self.forms.__getitem__, np.bincount(self.ids), Language.of(), "")
        except InputError:
            return True
        return False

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
