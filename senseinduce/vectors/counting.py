"""Counting which words occur near which, over a whole corpus."""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import PARAGRAPH
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.runtime.kernel import kernel, prefetch
from senseinduce.runtime.parallel import current_pool, parallel_map, slices, task_map
from senseinduce.runtime.reporting import progress

_BAND_ROWS = 4000
_BAND_TOKENS = 2_000_000  # or more, where that would make over `_BANDS` of them
_BANDS = 256
_GROUP_SHARDS = 32  # counted at once, in about 6 bytes a token
_LOOKAHEAD = 12
_RUN = 32  # counters that are passed over at once if all are zero, as most of a rare word's are


@dataclass(frozen=True)
class Window:
    """`weights[d - 1]` is added for a word `d` tokens away, unless a `barrier` lies between.

    A positional window counts each side and distance in a separate block of columns.
    Weights are integers, so that counts do not depend on the order of adding.
    """

    weights: tuple[int, ...]
    barrier: int = PARAGRAPH
    positional: bool = False

    @property
    def blocks(self) -> int:
        return 2 * len(self.weights) if self.positional else 1


def count_neighbours(index: Index, rows: Array, columns: Array, window: Window) -> list[csr_array]:
    """How often each `columns` word is near each `rows` word, in consecutive slices of rows."""
    # A task's result is as large as the whole, so each worker gets one task and sums its share.
    # With no cluster there is one, whose steps use the threads.
    pool = current_pool.get()
    shares = _even_runs(index.shards, pool.workers() if pool else 1)
    counted = task_map(partial(_count_share, index, rows, columns, window), shares)
    totals = next(counted)
    for share in counted:
        for number, band in enumerate(share):
            totals[number] += band
    for band in totals:
        band.data = band.data.astype(np.float32)
    return totals


def _count_share(
    index: Index, rows: Array, columns: Array, window: Window, shards: range
) -> list[csr_array]:
    row_bands = _balanced_bands(index.vocabulary.word_counts[rows])
    shapes = [(band.stop - band.start, window.blocks * len(columns)) for band in row_bands]
    totals = [csr_array(shape, dtype=np.uint32) for shape in shapes]
    groups = _even_runs(shards, -(-len(shards) // _GROUP_SHARDS))
    with progress("Counting neighbours", len(groups) * len(totals)) as advance:
        for group in groups:
            grown = _count_group(index, group, rows, columns, window, totals)
            for number, band in enumerate(grown):
                totals[number] = band
                advance(1)
    return totals


def _even_runs(shards: range, most: int) -> list[range]:
    return [shards[run] for run in slices(len(shards), -(-len(shards) // most))]


def _count_group(
    index: Index,
    shards: range,
    rows: Array,
    columns: Array,
    window: Window,
    totals: list[csr_array],
) -> Iterator[csr_array]:
    """Lay the shards out as one stream of columns, then add to the totals a row at a time.

    A row's counters stay in the processor's cache. Padding stands in for barriers, and a spare
    column for the words that have none, so that the inner loop has no branch.
    """
    vocabulary, reach = index.vocabulary, len(window.weights)
    row_of = _numbering(rows, len(vocabulary.word_counts))
    column_of = _numbering(columns, len(vocabulary.word_counts))

    def measure(number: int) -> tuple[int, Array]:
        shard = index.shard(number).counted()
        own_rows = row_of[index.words_of_shard(number)]
        length = len(shard.gaps) + reach * np.count_nonzero(shard.gaps >= window.barrier)
        return int(length), np.bincount(own_rows, np.diff(shard.posting_bounds), len(rows) + 1)[:-1]

    lengths, sizes = zip(*parallel_map(measure, shards), strict=True)
    origins = offsets(lengths)
    row_bounds = offsets(np.sum(sizes, axis=0).astype(np.int64))
    cursors = (row_bounds[:-1] + np.cumsum(sizes, axis=0) - sizes).astype(np.int64)
    stream = np.empty(origins[-1] + reach, np.min_scalar_type(max(len(columns), 256)))
    stream[-reach:] = len(columns)
    positions = np.zeros(row_bounds[-1] + _LOOKAHEAD, np.uint32)

    def lay_out(part: int) -> None:
        shard, words = index.shard(shards[part]).counted(), index.words_of_shard(shards[part])
        stream[origins[part] : origins[part + 1]] = len(columns)
        padding = (shard.gaps >= window.barrier).view(np.uint8) * np.uint8(reach)
        cells = np.column_stack([row_of[words], column_of[words]])
        _lay_out(shard.tokens, padding, cells, origins[part], cursors[part], stream, positions)

    list(parallel_map(lay_out, range(len(shards))))
    weights = np.array(window.weights, np.uint32)
    counter_of = np.arange(window.blocks * len(columns))
    counter_of += counter_of // max(len(columns), 1)  # [column] its counter, past the spare ones

    firsts = offsets([band.shape[0] for band in totals])

    def count(number: int) -> csr_array:
        old, bounds = totals[number], row_bounds[firsts[number] : firsts[number + 1] + 1]
        most = np.diff(old.indptr) + np.diff(bounds) * 2 * reach
        room = np.minimum(most, old.shape[1]).sum() + 1
        values, indices = _own_pages(room, np.uint32), _own_pages(room, np.int32)
        before = old.data, old.indices, old.indptr
        sizes = len(columns), window.blocks, counter_of
        starts = _count(stream, positions, bounds, weights, *sizes, *before, values, indices)
        band = csr_array(old.shape, dtype=np.uint32)  # its constructor would copy the arrays
        band.data, band.indices, band.indptr = values[: starts[-1]], indices[: starts[-1]], starts
        return band

    return parallel_map(count, range(len(totals)))


def _own_pages(size: int, dtype: type) -> Array:
    """Memory that costs nothing until it is written, and that leaves no hole when it is freed."""
    pages = mmap.mmap(-1, int(size) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, dtype)


def _numbering(chosen: Array, size: int) -> Array:
    """[word] its index into `chosen`; one past their end for the others."""
    numbers = np.full(size, len(chosen), np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return numbers


def _balanced_bands(counts: Array) -> list[slice]:
    totals = np.cumsum(counts)
    balanced, start, size = [], 0, max(_BAND_TOKENS, int(counts.sum()) // _BANDS)
    while start < len(counts):
        stop = int(np.searchsorted(totals, totals[start] + size))
        balanced.append(slice(start, min(stop, start + _BAND_ROWS)))
        start = balanced[-1].stop
    return balanced


@kernel
def _lay_out(
    tokens: Array,
    padding: Array,
    cells: Array,
    at: int,
    cursors: Array,
    stream: Array,
    positions: Array,
) -> None:
    for t in range(len(tokens)):
        at += padding[t]
        row, stream[at] = cells[tokens[t], 0], cells[tokens[t], 1]
        if row < len(cursors):
            positions[cursors[row]] = at
            cursors[row] += 1
        at += 1


@kernel
def _count(
    stream: Array,
    positions: Array,
    bounds: Array,
    weights: Array,
    columns: int,
    blocks: int,
    counter_of: Array,
    old_values: Array,
    old_indices: Array,
    old_starts: Array,
    values: Array,
    indices: Array,
) -> Array:
    """Fill a sparse matrix, and return where its rows start.

    Row r is the old one, plus what is around `positions[bounds[r]:bounds[r + 1]]`.
    """
    reach, one = np.uint64(len(weights)), np.uint64(1)
    starts = np.zeros(len(bounds), np.int32)
    counters = np.zeros(blocks * (columns + 1) + _RUN, np.uint32)
    step = np.uint64(columns + 1 if blocks > 1 else 0)
    filled = np.uint64(0)
    for row in range(len(bounds) - 1):
        for i in range(old_starts[row], old_starts[row + 1]):
            counters[counter_of[old_indices[i]]] = old_values[i]
        for i in range(bounds[row], bounds[row + 1]):
            prefetch(stream, positions[i + _LOOKAHEAD] - len(weights))
            prefetch(stream, positions[i + _LOOKAHEAD] + len(weights))
            at, block = np.uint64(positions[i]), np.uint64(0)
            for d in range(reach):
                counters[block + stream[at - d - one]] += weights[d]
                counters[block + step + stream[at + d + one]] += weights[d]
                block += step + step
        for b in range(blocks):
            for first in range(0, columns, _RUN):
                at, seen = np.uint64(b * (columns + 1) + first), np.uint32(0)
                for i in range(_RUN):
                    seen |= counters[at + np.uint64(i)]
                for i in range(min(_RUN, columns - first) if seen else 0):
                    count = counters[at + np.uint64(i)]
                    values[filled], indices[filled] = count, b * columns + first + i
                    filled += np.uint64(count != 0)
        counters[:] = 0
        starts[row + 1] = filled
    return starts
