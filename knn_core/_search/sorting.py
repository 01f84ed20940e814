"""Faster forms of `argsort` and `argpartition`, for each row of an array.

NumPy orders values far faster than it orders indices, so these functions store each position in its value's low bits.
"""

from math import isqrt

import numpy as np

from knn_core._arrays import FloatArray, IntArray, take_along_rows

MIN_PACKED_SORT_LENGTH = 16
MIN_BUCKET_SIZE = 3
SPARE_MANTISSA_BITS = 29  # these are zero in a float32 that is widened to float64


def keep_smallest(candidates: IntArray, distances: FloatArray, count: int) -> tuple[IntArray, FloatArray]:
    """Return the `count` nearest candidates and their distances, in any order.

    `candidates` either has `count` columns already, or is one row that lists every training row in order.
    """
    if count == distances.shape[1]:
        return candidates, distances
    positions = select_smallest(distances, count)
    return positions, take_along_rows(distances, positions)


def sort_by_distance(indices: IntArray, distances: FloatArray) -> tuple[IntArray, FloatArray]:
    """Sort the result of `keep_smallest`."""
    if len(indices) < len(distances):  # every training row, so a position is an index
        return argsort_rows(distances)
    if not (distances[:, 1:] < distances[:, :-1]).any():
        return indices, distances
    order, distances = argsort_rows(distances)
    return take_along_rows(indices, order), distances


def argsort_rows(array: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return the positions that sort each row of a non-negative `array`, and the sorted rows."""
    length = array.shape[1]
    if length < MIN_PACKED_SORT_LENGTH:
        order = array.argsort(axis=1)
        return order, take_along_rows(array, order)
    position_mask = 2 ** length.bit_length() - 1
    order = array.view(np.int64) & ~position_mask  # non-negative floats sort as their bits do
    order |= np.arange(length)
    order.sort(axis=1)
    order &= position_mask
    values = take_along_rows(array, order)
    unsorted_rows = np.flatnonzero((values[:, 1:] < values[:, :-1]).any(axis=1))  # they differ in the masked bits
    if len(unsorted_rows):
        correction = values[unsorted_rows].argsort(axis=1, kind="stable")
        order[unsorted_rows] = take_along_rows(order[unsorted_rows], correction)
        values[unsorted_rows] = take_along_rows(values[unsorted_rows], correction)
    return order, values


def select_smallest(scores: np.ndarray, count: int) -> IntArray:
    """Return the positions of each row's `count` smallest scores, with the largest of them last.

    A minimum is far faster than a partition. Each row is therefore divided into buckets, and only the `count` buckets
    with the smallest minima are partitioned, since they must hold the smallest scores.
    """
    row_count, length = scores.shape
    bucket_size = isqrt(length // (2 * count))
    if bucket_size < MIN_BUCKET_SIZE:
        return _argpartition_rows(scores, count)
    bucket_count = length // bucket_size
    bucketed_length = bucket_size * bucket_count
    minima = scores[:, :bucketed_length].reshape(row_count, bucket_size, bucket_count).min(axis=1)
    best_buckets = _argpartition_rows(minima, count)
    members = best_buckets[:, None, :] + bucket_count * np.arange(bucket_size)[:, None]
    remainder = np.broadcast_to(np.arange(bucketed_length, length), (row_count, length - bucketed_length))
    positions = np.hstack([members.reshape(row_count, -1), remainder])
    return take_along_rows(positions, _argpartition_rows(take_along_rows(scores, positions), count))


def _argpartition_rows(scores: np.ndarray, count: int) -> IntArray:
    if scores.dtype != np.float32:
        return scores.argpartition(count - 1, axis=1)[:, :count]
    keys = scores.astype(np.float64)
    bits = keys.view(np.int64)
    bits |= np.arange(scores.shape[1])
    keys.partition(count - 1, axis=1)
    return bits[:, :count] & (2**SPARE_MANTISSA_BITS - 1)
