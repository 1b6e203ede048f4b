"""What a treebank, a tagger or a parser says of a text: its words, and their lemmas and arcs."""

from collections.abc import Sequence

import numpy as np

from senseinduce.corpus.scanner import PUNCTUATION, SENTENCE
from senseinduce.io.records import Document, Token, word_class
from senseinduce.runtime.arrays import Array, Arrays, pack_words, unpack_words


def source_words(
    documents: Sequence[Document], origins: Array, text: Array, starts: Array, ends: Array
) -> tuple[Array, Array]:
    """The scanner's tokens, in bytes, with the source's words in place of those that they touch.

    A word loses any punctuation around it. Those of a contraction (zu + dem) share its bytes.
    """
    spans: list[tuple[int, int]] = []
    for document, origin in zip(documents, origins.tolist(), strict=True):
        previous = (0, 0)
        for start, end, *_ in document.tokens or ():
            word = document.text[start:end]
            is_in_order = start >= previous[1] or (start, end) == previous
            is_word = word.isalnum() or (any(map(str.isalnum, word)) and _is_one_line(word))
            if is_in_order and is_word:
                previous = start, end
                spans.append((origin + start, origin + start + len(word)))
    bytes_of = np.flatnonzero(text & 0xC0 != 0x80)  # [character]
    given_starts, given_ends = bytes_of[np.array(spans, np.int64).reshape(-1, 2).T]
    firsts = np.searchsorted(ends, given_starts, side="right")
    stops = np.searchsorted(starts, given_ends)
    is_seen = firsts < stops  # an address is not
    firsts, stops = firsts[is_seen], stops[is_seen]
    opened, closed = (np.bincount(each, minlength=len(starts) + 1) for each in (firsts, stops))
    is_free = (opened - closed).cumsum()[:-1] == 0
    given_starts = np.maximum(given_starts[is_seen], starts[firsts])
    given_ends = np.minimum(given_ends[is_seen], ends[stops - 1])
    return (
        np.sort(np.concatenate([starts[is_free], given_starts])).astype(np.uint32),
        np.sort(np.concatenate([ends[is_free], given_ends])).astype(np.uint32),
    )


def _is_one_line(word: str) -> bool:
    return "\n" not in word and "\t" not in word


def annotate(
    documents: Sequence[Document],
    origins: Array,
    starts: Array,
    ends: Array,
    entries: Array,
    tokens: Array,
    gaps: Array,
    are_its_words: bool,
) -> Arrays:
    """Give each of our tokens what the source says of the token in which it starts.

    Unless ours `are_its_words`, its lemma is taken only where both agree on the token's bounds.
    Where one of theirs is several of ours (e-mail), our last one carries its arcs.
    """
    given = [token for document in documents for token in document.tokens or ()]
    sizes = [len(document.tokens or ()) for document in documents]
    shift = np.repeat(origins, sizes)
    given_starts = np.array([token.start for token in given]) + shift
    given_ends = np.array([token.end for token in given]) + shift
    source = np.searchsorted(given_starts, starts, side="right") - 1
    source = np.searchsorted(given_starts, given_starts[source])  # of two at one offset, the first
    parts = np.arange(len(starts)) - np.searchsorted(starts, starts)  # its place in a contraction
    source = np.minimum(source + parts, len(given) - 1)
    covered = (given_starts[source] <= starts) & (starts < given_ends[source])
    same = covered & (given_starts[source] == starts) & (given_ends[source] == ends)
    if are_its_words:
        is_alone = np.bincount(source, covered)[source] == 1
        same = covered & is_alone & (ends <= given_ends[source])
    source[~covered] = len(given)
    given.append(Token(0, 0))

    spellings = unpack_words(entries)
    classes = [*(pos for document in documents for pos in _classes(document)), ""]
    ids: dict[tuple[str, str, str], int] = {}
    annotated = []
    columns = (each.tolist() for each in (tokens, source, same, parts))
    for token, i, is_whole, part in zip(*columns, strict=True):
        lemma = given[i].lemma if is_whole else ""
        spelling = lemma if part and lemma else spellings[token]
        annotated.append(ids.setdefault((spelling, lemma, classes[i]), len(ids)))
    fields = ["\t".join(" ".join(field.split()) for field in entry) for entry in ids]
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


def _classes(document: Document) -> list[str]:
    """Each token's part of speech. A tagset that shows no noun or verb is one we do not know."""
    classes = [word_class(token.pos) for token in document.tokens or ()]
    return classes if "n" in classes or "v" in classes else [c.replace("x", "") for c in classes]
