"""Matrix products whose rounding does not depend on the batch or on the cores."""

import numpy as np
lazy from scipy.sparse import csr_array

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel


def unit(vectors: Array) -> Array:
    """Rows at length 1; rows of zeros stay so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-20))


def softmax(logits: Array) -> Array:
    """Each row as probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def multiply(matrix: csr_array, dense: Array) -> Array:
    """`matrix @ dense`, several times as fast as SciPy's."""
    return _multiply(matrix.data, matrix.indices, matrix.indptr, dense)


@kernel
def _multiply(values: Array, columns: Array, bounds: Array, dense: Array) -> Array:
    product = np.zeros((len(bounds) - 1, dense.shape[1]), np.float32)
    for row in range(len(product)):
        out, at, stop = product[row], bounds[row], bounds[row + 1]
        while at + 4 <= stop:  # four at a time, so that `out` is loaded and stored less often
            a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
            u, v = np.float32(values[at]), np.float32(values[at + 1])
            w, x = np.float32(values[at + 2]), np.float32(values[at + 3])
            for i in range(len(out)):
                half = out[i] + u * dense[a, i] + v * dense[b, i]
                out[i] = half + w * dense[c, i] + x * dense[d, i]
            at += 4
        for rest in range(at, stop):
            value, source = np.float32(values[rest]), dense[columns[rest]]
            for i in range(len(out)):
                out[i] += value * source[i]
    return product


@kernel
def dot(rows: Array, others: Array) -> Array:
    """`rows @ others.T`. BLAS would round a row differently in batches of different sizes."""
    products = np.empty((len(rows), len(others)), np.float32)
    last = len(others) - 1
    for row in range(len(rows)):
        vector = rows[row]
        for start in range(0, len(others), 4):  # four share the cost of a pass; the last repeats
            j, k, m = min(start + 1, last), min(start + 2, last), min(start + 3, last)
            a, b, c, d = others[start], others[j], others[k], others[m]
            p = q = r = s = np.float32(0)
            for i in range(len(vector)):
                p += vector[i] * a[i]
                q += vector[i] * b[i]
                r += vector[i] * c[i]
                s += vector[i] * d[i]
            out = products[row]
            out[m], out[k], out[j], out[start] = s, r, q, p
    return products


@kernel
def combine(weights: Array, rows: Array) -> Array:
    """`weights @ rows`, each row summed in a fixed order whatever the batch."""
    sums = np.zeros((len(weights), rows.shape[1]), np.float32)
    for out in range(len(weights)):
        total, factors = sums[out], weights[out]
        whole = len(rows) - len(rows) % 4
        for k in range(0, whole, 4):
            a, b, c, d = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
            p, q = np.float32(factors[k]), np.float32(factors[k + 1])
            r, s = np.float32(factors[k + 2]), np.float32(factors[k + 3])
            for i in range(len(total)):
                total[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i]
        for k in range(whole, len(rows)):
            a, p = rows[k], np.float32(factors[k])
            for i in range(len(total)):
                total[i] += p * a[i]
    return sums
