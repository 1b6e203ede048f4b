"""Sentence-aligned text: documents with a field that holds their translation."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import stopwordsiso
from scipy.sparse import csc_array, csr_array, vstack

from senseinduce.corpus.fields import stored_text
from senseinduce.corpus.index import Index
from senseinduce.corpus.language import Language
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.corpus.stopwords import listed_stop_words
from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array, Arrays, pack_words, unpack_words
from senseinduce.runtime.parallel import parallel_map

_SAMPLE = 500  # translations, from which their language is told
_LEAST_STOP_SHARE = 0.15


@dataclass(frozen=True)
class Bitext:
    """The words on either side of each document that has a translation."""

    language: Language  # of the translations
    numbers: dict[str, int]  # of their lemmas
    sources: csr_array  # [pair, word of the index] 1 where it is there
    translations: csc_array  # [pair, lemma] likewise

    @classmethod
    def of(cls, index: Index, field: str, lang: str = "auto") -> Bitext:
        """Read on first need, and then cached."""

        def load(arrays: Arrays) -> Bitext:
            code, *lemmas = unpack_words(arrays["words"])
            rows, words = len(arrays["source_bounds"]) - 1, len(index.vocabulary.word_counts)
            sources, pairs = arrays["sources"], arrays["pairs"]
            ones = np.ones(max(len(sources), len(pairs)), np.int8)
            by_pair = ones[: len(sources)], sources, arrays["source_bounds"]
            by_lemma = ones[: len(pairs)], pairs, arrays["lemma_bounds"]
            return cls(
                Language(code=code),
                {lemma: number for number, lemma in enumerate(lemmas)},
                csr_array(by_pair, (rows, words)),
                csc_array(by_lemma, (rows, len(lemmas))),
            )

        return index.cache.get(f"bitext 1 {field} {lang}", partial(_read, index, field, lang), load)

    @cached_property
    def counts(self) -> Array:
        """[word of the index] how many pairs hold it."""
        return np.bincount(self.sources.indices, minlength=self.sources.shape[1])

    def holding(self, words: list[int]) -> Array:
        """[pair] whether it has all these words of the index."""
        return np.asarray(np.diff(self.sources[:, words].indptr) == len(words))

    def pairs_with(self, lemma: str) -> Array:
        number, bounds = self.numbers.get(lemma), self.translations.indptr
        span = slice(0) if number is None else slice(bounds[number], bounds[number + 1])
        return np.asarray(self.translations.indices[span])


def translated_words(
    index: Index, occurrences: Occurrences, field: str, language: Language
) -> list[dict[str, str]]:
    """Each lemma, with its spelling, in the translation of each occurrence's document, if any."""
    texts, text_of = [""] * len(occurrences), stored_text(field)
    for number, rows in occurrences.by_shard():
        shard = index.shard(number)
        for row, document in zip(rows, shard.document_of(occurrences.firsts[rows]), strict=True):
            texts[row] = text_of(shard.record(int(document)))
    if not any(texts):
        return [{} for _ in texts]
    translated = Index.of([Document(text, "") for text in texts], language)
    shard, words = translated.shard(0), translated.vocabulary.words
    spellings = (entry.partition("\t")[0] for entry in unpack_words(shard.entries))
    lemmas = (words[word] for word in translated.words_of_shard(0).tolist())
    entries = list(zip(lemmas, spellings, strict=True))
    by_text = np.split(shard.tokens, shard.document_bounds[1:-1])
    return [dict(entries[token] for token in tokens.tolist()) for tokens in by_text]


def _read(index: Index, field: str, lang: str) -> Arrays:
    known = index.field(field)
    sample = sorted(known.counts)[:: len(known.counts) // _SAMPLE + 1]
    language = Language.of(_language_of(sample) if lang == "auto" else lang)

    def read(number: int) -> tuple[csr_array, csr_array, list[str]]:
        shard = index.shard(number)
        texts = [known.text(shard.record(document)) for document in range(shard.documents)]
        kept = np.setdiff1d(np.flatnonzero([bool(text) for text in texts]), shard.repeats)
        # The empty one at the end gives a shard with no translations a document to index.
        translated = Index.of([Document(t, "") for t in (*(texts[d] for d in kept), "")], language)
        return _bags(index, number)[kept], _bags(translated, 0)[:-1], translated.vocabulary.words

    numbers: dict[str, int] = {}
    sides = []
    for sources, bags, words in parallel_map(read, index.shards):
        columns = np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)
        sides.append((sources, (bags.data, columns[bags.indices], bags.indptr)))
    sources = vstack([each for each, _ in sides], format="csr")
    blocks = [csr_array(parts, (each.shape[0], len(numbers))) for each, parts in sides]
    translations = vstack(blocks, format="csc")
    return {
        "words": pack_words([language.code, *numbers]),
        "sources": sources.indices,
        "source_bounds": sources.indptr,
        "pairs": translations.indices,
        "lemma_bounds": translations.indptr,
    }


def _bags(index: Index, number: int) -> csr_array:
    """[document, word] whether it is there, and is no number."""
    shard, is_word = index.shard(number), ~index.vocabulary.is_number
    words = index.words_of_shard(number)[shard.tokens]
    bounds = shard.document_bounds.astype(np.int32)
    bags = csr_array((is_word[words], words, bounds), (shard.documents, len(is_word)))
    bags.sum_duplicates()
    bags.eliminate_zeros()
    return bags


def _language_of(texts: list[str]) -> str:
    """The language whose stop words make most of these texts; `und` if none make much."""
    words = Counter(word for text in texts for word in text.lower().split())
    letters = Counter("".join(texts))
    if 2 * sum(n for c, n in letters.items() if "\u3040" <= c <= "\u9fff") > letters.total():
        return "ja" if any("\u3040" <= letter <= "\u30ff" for letter in letters) else "zh"
    counts = {code: sum(words[w] for w in listed_stop_words(code)) for code in stopwordsiso.langs()}
    code = max(sorted(counts), key=counts.__getitem__)
    return code if counts[code] > _LEAST_STOP_SHARE * words.total() else "und"
