"""Process queries in batches, so that memory use is bounded and the arrays stay in the CPU cache."""

from collections.abc import Callable

import numpy as np

from knn_core._arrays import FloatArray, IntArray, hash_rows

MAX_BATCH_ELEMENTS = 100_000
MAX_BATCH_DIFFERENCES = 300_000  # with smaller batches, threads spend their time waiting for the GIL
DUPLICATE_SAMPLE_SIZE = 200
MAX_DISTINCT_PROPORTION = 0.98


def generate_batches(item_count: int, item_size: float, max_elements: float = MAX_BATCH_ELEMENTS) -> list[slice]:
    """Return slices that cover `range(item_count)`, each of at most `max_elements // item_size` items, or of one."""
    size = max(1, int(max_elements // max(item_size, 1)))
    return [slice(start, start + size) for start in range(0, item_count, size)]


def measure_in_batches(
    compute_distances: Callable[[FloatArray, IntArray], FloatArray],
    queries: FloatArray,
    candidates: IntArray,
    column_count: int,
) -> FloatArray:
    """Return `compute_distances(queries, candidates)`, computed in batches for `column_count` features."""
    query_count = len(queries)
    candidate_count = candidates.shape[1]
    distances = np.empty((query_count, candidate_count))
    for query_batch in generate_batches(query_count, candidate_count * column_count, MAX_BATCH_DIFFERENCES):
        indices = candidates[query_batch] if len(candidates) > 1 else candidates
        for batch in generate_batches(candidate_count, column_count, MAX_BATCH_DIFFERENCES):
            distances[query_batch, batch] = compute_distances(queries[query_batch], indices[:, batch])
    if not np.isfinite(distances.max()):
        raise ValueError("The distances overflow a float. Use a larger p, or smaller values.")
    return distances


def find_distinct_rows(X: FloatArray) -> tuple[FloatArray, IntArray | None]:
    """Return the distinct rows of `X` and the indices that rebuild it, or `X` and None if few rows repeat."""
    sample = X[:DUPLICATE_SAMPLE_SIZE]
    if len(X) < DUPLICATE_SAMPLE_SIZE or len(np.unique(hash_rows(sample))) > MAX_DISTINCT_PROPORTION * len(sample):
        return X, None
    _, first_indices, inverse = np.unique(hash_rows(X), return_index=True, return_inverse=True)
    distinct_rows = X[first_indices]
    has_collision = not np.array_equal(distinct_rows[inverse], X, equal_nan=True)
    return (X, None) if has_collision else (distinct_rows, inverse)


def expand_duplicates(distinct_indices: IntArray, inverse: IntArray | None) -> tuple[IntArray, IntArray | slice]:
    """Return the original rows that a batch of distinct rows stands for, and the position of each in the batch.

    `inverse` comes from `find_distinct_rows`.
    """
    if inverse is None:
        return distinct_indices, slice(None)
    positions = np.full(inverse.max() + 1, -1)
    positions[distinct_indices] = np.arange(len(distinct_indices))
    indices = np.flatnonzero(positions[inverse] >= 0)
    return indices, positions[inverse[indices]]


class ResultBuffer:
    """Collects the results of batches. They may arrive in any order, because a query with a long tie is retried."""

    def __init__(self) -> None:
        self._batches: list[tuple[IntArray, np.ndarray]] = []

    def add(self, query_indices: IntArray, results: np.ndarray) -> None:
        self._batches.append((query_indices, results.copy()))  # a view would keep its whole batch in memory

    def to_array(self) -> np.ndarray:
        """Return the results in the order of the queries."""
        query_count = sum(len(indices) for indices, _ in self._batches)
        first_results = self._batches[0][1]
        array = np.empty((query_count, *first_results.shape[1:]), first_results.dtype)
        for indices, results in self._batches:
            array[indices] = results
        return array
