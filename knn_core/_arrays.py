"""Array types, and array operations that several modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.float64]
type IntArray = NDArray[np.integer[Any]]
type BoolArray = NDArray[np.bool_]

MAX_COLUMN_MAJOR_FEATURES = 12


def compute_norm(vectors: FloatArray, p: float) -> FloatArray:
    """Return (Σ vᵖ)^(1/p) along the first axis. Unless `p` is 2, the values must not be negative."""
    if p == np.inf:
        return vectors.max(axis=0)
    if p == 1:
        return vectors.sum(axis=0)
    if p == 2:
        squares = np.einsum("i...,i...->...", vectors, vectors)
        if squares.max(initial=0) < 1e300 and not vectors[:, squares < 1e-290].any():  # no overflow or underflow
            return np.sqrt(squares)
    try:
        with np.errstate(over="raise", under="raise"):
            return (vectors**p).sum(axis=0) ** (1 / p)
    except FloatingPointError:  # 9000¹⁰⁰ overflows, so factor out the largest value
        largest = np.abs(vectors).max(axis=0)
        with np.errstate(over="ignore", under="ignore"):
            return largest * ((vectors / np.where(largest > 0, largest, 1)) ** p).sum(axis=0) ** (1 / p)


def convert_memory_order(X: np.ndarray, copy: bool = False) -> FloatArray:
    """Return `X` as floats, row-major if it is wide and column-major if not. NumPy is fastest on contiguous runs."""
    return X.astype(float, order="C" if X.shape[1] > MAX_COLUMN_MAJOR_FEATURES else "F", copy=copy)


def gather_pairs(queries: FloatArray, X: FloatArray, indices: IntArray) -> tuple[FloatArray, FloatArray]:
    """Return the values of `queries` and of `X[indices]`, which broadcast to (n_features, n_queries, n_candidates).

    `indices` has shape (n_queries, n_candidates), or (1, n_candidates) if the queries share their candidates.
    """
    if X.flags.c_contiguous and X.shape[1] > 1:
        return queries.T[:, :, None], X.take(indices, axis=0).transpose(2, 0, 1)
    return np.ascontiguousarray(queries.T)[:, :, None], X.T.take(indices, axis=1)


def compute_differences(queries: FloatArray, X: FloatArray, indices: IntArray) -> FloatArray:
    """Return `X[indices]` minus `queries`, with shape (n_features, n_queries, n_candidates)."""
    query_values, row_values = gather_pairs(queries, X, indices)
    return np.subtract(row_values, query_values, out=row_values if len(indices) == len(queries) else None)


def take_along_rows(array: np.ndarray, positions: IntArray) -> np.ndarray:
    """Return `array[..., i, positions[i]]` for each row i. It is faster than `np.take_along_axis`."""
    *leading_shape, row_count, column_count = array.shape
    return array.reshape(*leading_shape, -1).take(positions + column_count * np.arange(row_count)[:, None], axis=-1)


def hash_rows(X: FloatArray) -> NDArray[np.uint64]:
    """Return a hash of each row, in which -0 equals 0 and NaN equals NaN."""
    values = X + 0.0
    values[np.isnan(values)] = np.inf
    bits = values.view(np.uint64)
    bits ^= bits >> np.uint64(32)
    odd_multipliers = np.full(X.shape[1], 0x9E3779B97F4A7C15, np.uint64).cumprod()
    return np.einsum("ij,j->i", bits, odd_multipliers)
