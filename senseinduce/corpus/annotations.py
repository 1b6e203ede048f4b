"""Laying a source's lemmas, parts of speech, arcs and sentences over our own tokens."""

from collections.abc import Sequence

import numpy as np

from senseinduce.corpus.scanner import PUNCTUATION, SENTENCE
from senseinduce.io.records import Document, Token, word_class
from senseinduce.runtime.arrays import Array, Arrays, pack_words, unpack_words


def annotate(
    documents: Sequence[Document],
    origins: Array,
    starts: Array,
    ends: Array,
    entries: Array,
    tokens: Array,
    gaps: Array,
) -> Arrays:
    """Give each of our tokens what the source says of the token in which it starts.

    The source's lemma is taken only where both agree on the token's bounds. Where one of theirs
    is several of ours (e-mail), our last one carries its arcs.
    """
    given = [token for document in documents for token in document.tokens or ()]
    sizes = [len(document.tokens or ()) for document in documents]
    shift = np.repeat(origins, sizes)
    given_starts = np.array([token.start for token in given]) + shift
    given_ends = np.array([token.end for token in given]) + shift
    source = np.searchsorted(given_starts, starts, side="right") - 1
    source = np.searchsorted(given_starts, given_starts[source])  # of two at one place, the first
    covered = (given_starts[source] <= starts) & (starts < given_ends[source])
    same = covered & (given_starts[source] == starts) & (given_ends[source] == ends)
    source[~covered] = len(given)
    given.append(Token(0, 0))

    spellings = unpack_words(entries)
    classes = {tag: word_class(tag) for tag in {token.pos for token in given}}
    ids: dict[tuple[int, str, str], int] = {}
    annotated = [
        ids.setdefault((token, given[i].lemma if whole else "", classes[given[i].pos]), len(ids))
        for token, i, whole in zip(tokens.tolist(), source.tolist(), same.tolist(), strict=True)
    ]
    fields = [f"{spellings[token]}\t{' '.join(lemma.split())}\t{pos}" for token, lemma, pos in ids]
    arrays = {"entries": pack_words(fields), "tokens": np.array(annotated, np.uint32)}

    opens = np.array([token.opens_sentence for token in given])
    if opens.any():
        opened = np.zeros(len(gaps) + 1, bool)
        opened[np.searchsorted(starts, given_starts[opens[:-1]])] = True
        gaps = np.where(covered & (gaps == SENTENCE), PUNCTUATION, gaps)
        gaps = np.where(opened[:-1], np.maximum(gaps, SENTENCE), gaps).astype(np.uint8)
    arrays["gaps"] = gaps

    heads = np.array([token.head for token in given])
    if (heads >= 0).any():
        first_of_document = np.repeat(np.cumsum(sizes) - sizes, sizes)
        heads[:-1] += np.where(heads[:-1] >= 0, first_of_document, 0)
        carrier = np.full(len(given), -1, np.int32)  # [source token] ours; the last stands for none
        carrier[source[covered]] = np.flatnonzero(covered)
        carries = carrier[source] == np.arange(len(source))
        names, relations = np.unique([token.relation for token in given], return_inverse=True)
        arrays["heads"] = np.where(carries, carrier[heads[source]], -1).astype(np.int32)
        arrays["relations"] = relations[source].astype(np.uint16)
        arrays["relation_names"] = pack_words(names.tolist())
    return arrays
