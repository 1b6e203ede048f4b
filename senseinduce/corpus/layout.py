"""What a line break means: nothing in wrapped prose, and a new text where each has its line."""

import numpy as np

from senseinduce.corpus.scanner import (
    APOSTROPHE,
    BLANK,
    COMMA_MARK,
    HYPHEN,
    LOWER,
    NEWLINE,
    OTHER,
    PARAGRAPH,
    PERIOD,
    SENTENCE,
    SPACE,
    STOP,
    character,
    character_classes,
)
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel

# No sentence ends in one of these.
LINKING_WORDS = frozenset(
    "a an and at but by for from in into its my of or our than the to with your "  # noqa: SIM905
    "und oder et les des du el los y и в на".split()
)
_WRAP_WIDTH = 160  # characters; hard-wrapped lines are no longer than this
_HEADLINE = 60  # characters; few are longer
_FULL = 0.8  # of the width; type that is not monospaced fills its lines unevenly
_LINES_PER_BLANK = 50  # rarer blank lines than this do not mark a text's paragraphs
_FEW_BREAKS = 8
_QUOTED = ord(">")  # as e-mail indents


def part_lines(
    text: Array, spans: Array, starts: Array, ends: Array, tokens: Array, links: Array, gaps: Array
) -> None:
    """Widen the gaps at line breaks, in the documents that span these bytes.

    `links` marks the entries that are `LINKING_WORDS`.
    """
    if not len(spans):
        return
    room = sum(np.count_nonzero(text == ending) for ending in b"\n\r\x85\xa8\xa9")
    lines = np.empty((room, 7), np.uint32)
    lines = lines[: _measure(text, spans, character_classes(), lines)]
    line_ends, lengths, openings, firsts, lasts, is_last, documents = lines.T
    nexts = np.searchsorted(starts, line_ends)  # [line] the token after it
    before = np.maximum(nexts - 1, 0)
    is_in_word = ends[before] > line_ends
    is_open = is_in_word | np.isin(lasts, [COMMA_MARK, HYPHEN])
    is_open |= (lasts == LOWER) & links[tokens[before]]
    stops = np.diff(
        np.searchsorted(np.flatnonzero(gaps == SENTENCE), np.searchsorted(starts, spans))
    )
    meanings = _breaks(
        documents.astype(np.int64),
        lengths,
        openings,
        firsts == LOWER,
        is_open,
        np.isin(lasts, [PERIOD, STOP]),
        is_last == 1,
        stops[:, 0],
    )
    is_between = ~is_in_word & (nexts < len(gaps))
    np.maximum.at(gaps, nexts[is_between], meanings[is_between])


def _breaks(
    documents: Array,
    lengths: Array,
    openings: Array,
    is_lower: Array,
    is_open: Array,
    is_finished: Array,
    is_last: Array,
    stops: Array,
) -> Array:
    """The gap after each line, judged by how all the lines of its document are laid out."""

    def count(is_counted: Array) -> Array:
        return np.bincount(documents, is_counted)

    sizes, paragraphs = np.bincount(documents), count(is_last)
    widths = lengths[np.lexsort((lengths, documents))][sizes.cumsum() - sizes + 9 * sizes // 10]
    runs_on = ~is_last & ~is_finished
    goes_on = runs_on & np.roll(is_lower, -1)
    breaks, unfinished, closed = sizes - paragraphs, count(runs_on), count(is_last & is_finished)
    is_closed, are_many = 2 * closed > paragraphs, breaks >= _FEW_BREAKS
    filled = np.where(are_many, _FULL * widths, widths)  # a few lines may be nearly even by chance
    is_full = lengths + 1 + np.roll(openings, -1) > filled[documents]

    # Sentences that open with a capital and close with a stop show for themselves where they end.
    opens = np.roll(~runs_on, 1)
    is_prose = is_closed & (10 * count(opens & is_lower) <= count(opens))
    # Lines of even length may be headlines. Wrapped ones also end, and stop, at any word.
    dangles = 15 * count(runs_on & is_open) >= breaks
    reads_on = (2 * count(goes_on) >= unfinished) | (is_prose & (widths > _HEADLINE))
    has_sentences = (5 * (stops + closed) >= sizes) & (are_many | (is_closed & reads_on))
    is_wrapped = (
        (dangles | has_sentences)
        & (widths <= _WRAP_WIDTH)
        & (2 * unfinished >= breaks)
        & (3 * count(runs_on & is_full) >= 2 * unfinished)
        & (10 * count(goes_on & is_full) >= 9 * count(goes_on))
    )
    continues = (
        (is_open & dangles[documents])
        | (goes_on & (is_prose | is_wrapped)[documents])
        | (is_full & is_wrapped[documents])
    )
    has_paragraphs = is_closed & ((paragraphs - 1) * _LINES_PER_BLANK >= sizes)
    apart = np.where(has_paragraphs, SENTENCE, PARAGRAPH)
    return np.where(continues, SPACE, apart[documents]).astype(np.uint8)


@kernel
def _measure(text: Array, spans: Array, classes: Array, lines: Array) -> int:
    """Fill a row for each line that is not blank, and return how many there are.

    A row has its end, its length, that of its first word, the classes of its first and last
    characters, whether it is the last of its paragraph, and its document.
    """
    count = 0
    for document in range(len(spans)):
        at, end = np.int64(spans[document, 0]), np.int64(spans[document, 1])
        length = opening = 0
        first = last = BLANK
        is_opening = True
        while at < end:
            kind, width = character(text, at, classes)
            if kind == NEWLINE:
                if first != BLANK:
                    row = at, length, opening, first, last, 0, document
                    for column in range(len(row)):
                        lines[count, column] = row[column]
                    count += 1
                elif count:
                    lines[count - 1, 5] = 1
                length = opening = 0
                first = last = BLANK
                is_opening = True
            else:
                length += 1
                if first == BLANK and text[at] != _QUOTED:
                    first = kind
                if is_opening and first != BLANK:
                    is_opening = kind != BLANK
                    opening += is_opening
                if kind != BLANK and kind != APOSTROPHE and kind != OTHER:
                    last = kind
            at += width
        lines[count - 1, 5] = 1
    return count
