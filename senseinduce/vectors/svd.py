"""From counts to dense word vectors: positive PMI, then a truncated SVD.

Matrices come as bands of rows. Each band is one task, and bands are combined in order,
so that the result does not depend on the number of cores.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import parallel_map, serial_blas
from senseinduce.vectors.algebra import multiply

_OVERSAMPLING = 20
_PASSES = 4


def weigh_by_pmi(bands: Sequence[csr_array], smoothing: float, count_unit: float) -> None:
    """Turn counts into positive PMI, discounted by n/(n+1), in rows of length 1. In place.

    Column totals are raised to the power `smoothing`; `count_unit` is what counts as n = 1.
    """
    totals = sum(np.bincount(band.indices, band.data, band.shape[1]) for band in bands)
    smoothed = np.asarray(totals) ** smoothing
    inverse_rates = (smoothed.sum() / np.maximum(smoothed, 1e-9)).astype(np.float32)

    def weigh(band: csr_array) -> None:
        kept = _weigh(band.data, band.indices, band.indptr, inverse_rates, np.float32(count_unit))
        band.data, band.indices = band.data[:kept].copy(), band.indices[:kept].copy()

    list(parallel_map(weigh, bands))


def left_singular_vectors(bands: Sequence[csr_array], dimensions: int) -> tuple[Array, Array]:
    """The rows in the matrix's leading directions, unscaled, and the singular values.

    A randomised SVD. With fewer passes, or a sample of the rows, the last directions are chance
    ones, and the senses vary with them.
    """
    width = bands[0].shape[1]
    rank = min(dimensions + _OVERSAMPLING, width)
    basis = np.random.default_rng(0).standard_normal((width, rank), np.float32)
    with serial_blas():
        for _ in range(_PASSES):
            product = np.asarray(sum(parallel_map(partial(_gram, basis=basis), bands)))
            basis = product @ _whitening(product.T.astype(np.float64) @ product)[0]
        projected = list(parallel_map(lambda band: multiply(band, basis), bands))
        gram = sum(parallel_map(lambda rows: (rows.T @ rows).astype(np.float64), projected))
        turn, values = _whitening(np.asarray(gram))
        turn = np.ascontiguousarray(turn[:, :dimensions])
        vectors = np.vstack(list(parallel_map(lambda rows: rows @ turn, projected)))
    return vectors, values[:dimensions]


def _gram(band: csr_array, basis: Array) -> Array:
    """`band.T @ band @ basis`."""
    return _multiply_transposed(
        band.data, band.indices, band.indptr, multiply(band, basis), len(basis)
    )


def _whitening(gram: Array) -> tuple[Array, Array]:
    """What makes a matrix's columns orthonormal, given their Gram matrix; strongest first."""
    squares, directions = np.linalg.eigh(gram)
    kept = np.flatnonzero(squares > 1e-9 * squares.max(initial=0))[::-1]
    values = np.sqrt(squares[kept])
    return (directions[:, kept] / values).astype(np.float32), values


@kernel
def _weigh(
    values: Array, columns: Array, bounds: Array, inverse_rates: Array, one: np.float32
) -> int:
    kept = start = 0
    for row in range(len(bounds) - 1):
        stop, first = bounds[row + 1], kept
        total = np.float32(values[start:stop].sum())
        length = 0.0
        for at in range(start, stop):
            count = values[at]
            ratio = count * inverse_rates[columns[at]] / total
            if ratio > 1:
                values[kept], columns[kept] = np.log(ratio) * count / (count + one), columns[at]
                length += values[kept] ** 2
                kept += 1
        norm = np.float32(np.sqrt(length))
        for at in range(first, kept):
            values[at] /= norm
        start, bounds[row + 1] = stop, kept
    return kept


@kernel
def _multiply_transposed(
    values: Array, columns: Array, bounds: Array, dense: Array, width: int
) -> Array:
    product = np.zeros((width, dense.shape[1]), np.float32)
    for row in range(len(dense)):
        source = dense[row]
        for at in range(bounds[row], bounds[row + 1]):
            value, out = values[at], product[columns[at]]
            for i in range(len(out)):
                out[i] += value * source[i]
    return product
