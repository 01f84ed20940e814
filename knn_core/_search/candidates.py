"""Three indexes that propose candidates for a query's nearest rows."""

from typing import Protocol

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from knn_core._arrays import FloatArray, IntArray, take_along_rows
from knn_core._search.batching import generate_batches
from knn_core._search.embeddings import Embedding
from knn_core._search.sorting import select_smallest
from knn_core._validation import MAX_MAGNITUDE

MAX_BATCH_SCORES = 1_000_000  # they fit in the CPU's largest cache
LEAF_SIZE = 32
CENTER_SAMPLE_SIZE = 32


class CandidateIndex(Protocol):
    def find_candidates(self, points: FloatArray, count: int) -> tuple[IntArray, FloatArray]:
        """Return `count` rows near each of `points`, and a lower bound on its separation from every other row."""


class TreeIndex:
    """A k-d tree, which skips most rows if they are many and the dimensions are few."""

    def __init__(self, embedding: Embedding) -> None:
        points = embedding.embed_rows(slice(None)).clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        self.tree = KDTree(points, LEAF_SIZE, balanced_tree=False, compact_nodes=False)
        self.p = embedding.norm or 2

    def find_candidates(self, points: FloatArray, count: int) -> tuple[IntArray, FloatArray]:
        separations, indices = self.tree.query(points.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE), count, p=self.p)
        # The tree may miss rows if its powers overflow or underflow. A bound of 0 makes the search retry.
        min_separation = 1e-280 if self.p == np.inf else 1e-280 ** (1 / self.p)
        is_reliable = (indices[:, -1] < self.tree.n) & (separations[:, -1] > min_separation)
        return indices.clip(max=self.tree.n - 1), np.where(is_reliable, separations[:, -1], 0)


class ScanIndex:
    """Manhattan or Chebyshev distance to every row, in compiled code."""

    def __init__(self, embedding: Embedding) -> None:
        self.points = np.ascontiguousarray(embedding.embed_rows(slice(None)))
        self.metric_name = "cityblock" if embedding.norm == 1 else "chebyshev"

    def find_candidates(self, points: FloatArray, count: int) -> tuple[IntArray, FloatArray]:
        batches = generate_batches(len(points), len(self.points), MAX_BATCH_SCORES / 2)
        return _concatenate([_select_candidates(self._measure(points[batch]), count) for batch in batches])

    def _measure(self, points: FloatArray) -> FloatArray:
        separations = np.empty((len(points), len(self.points)))
        for batch in generate_batches(*self.points.shape):  # a batch of rows stays in the cache for all the queries
            separations[:, batch] = cdist(points, self.points[batch], self.metric_name)
        return separations


class ProductIndex:
    """Euclidean distance from |q - x|² = |q|² - 2 q·x + |x|², where one matrix product gives every q·x.

    The product has a large rounding error, so it never decides an order. Each |x|² and |q|² is reduced by its largest
    possible error, which makes every score a lower bound.
    """

    def __init__(self, embedding: Embedding, dtype: type[np.float32 | np.float64]) -> None:
        row_count, column_count = embedding.metric.X.shape
        # Far from the origin, the squared lengths would swamp the differences. A median is robust to outliers.
        sample = np.sort(embedding.embed_rows(slice(None, None, 1 + row_count // CENTER_SAMPLE_SIZE)), axis=0)
        self.center = sample[len(sample) // 2]
        radius = float(np.sort(np.abs(sample - self.center).max(axis=1))[len(sample) // 2])
        self.unit = radius if radius and not 1e-8 < radius < 1e8 else 1.0  # so that the squares fit in `dtype`
        limits = np.finfo(dtype)
        self.shrink_factor = 1 - (2 * column_count + 10) * float(limits.eps)
        self.underflow_error = column_count * float(limits.tiny) ** 0.9
        self.matrix = np.empty((row_count, column_count + 1), dtype)  # each row is x, then |x|²
        for batch in generate_batches(row_count, column_count):
            self.matrix[batch, -1] = self._write_centered(embedding.embed_rows(batch), self.matrix[batch, :-1])

    def find_candidates(self, points: FloatArray, count: int) -> tuple[IntArray, FloatArray]:
        row_count, column_count = self.matrix.shape
        queries = np.ones((len(points), column_count), self.matrix.dtype)  # each row is -2q, then 1
        squared_lengths = self._write_centered(points, queries[:, :-1])
        queries[:, :-1] *= -2
        # A wide product is fast only if many queries share each pass over the rows.
        batch_size = max(MAX_BATCH_SCORES // row_count, min(column_count, 16 * MAX_BATCH_SCORES // row_count), 1)
        buffer = np.empty((min(batch_size, len(points)), row_count), self.matrix.dtype)
        results = []
        for batch in generate_batches(len(points), 1, batch_size):
            scores = np.matmul(queries[batch], self.matrix.T, out=buffer[: len(queries[batch])])
            results.append(_select_candidates(scores, count))
        indices, last_scores = _concatenate(results)
        squared_bounds = last_scores.astype(float) + squared_lengths - self.underflow_error
        return indices, self.unit * np.sqrt(np.maximum(squared_bounds, 0))

    def _write_centered(self, points: FloatArray, out: np.ndarray) -> np.ndarray:
        """Write the centred `points` to `out`, and return lower bounds on their squared lengths."""
        with np.errstate(over="ignore", under="ignore"):
            if self.unit == 1:
                np.subtract(points, self.center, out=out, casting="same_kind")
            else:
                out[:] = (points - self.center) / self.unit
            squares = np.einsum("ij,ij->i", out, out)
            if not squares.max() < 1e30:  # clipping only brings points closer, so the bounds still hold
                squares = np.einsum("ij,ij->i", out.clip(-1e15, 1e15, out=out), out)
        return squares * self.shrink_factor


def _select_candidates(scores: np.ndarray, count: int) -> tuple[IntArray, np.ndarray]:
    """Return the positions of each row's `count` smallest scores, and the largest of those scores."""
    positions = select_smallest(scores, count)
    return positions, take_along_rows(scores, positions[:, -1:])[:, 0]


def _concatenate(batches: list[tuple[IntArray, np.ndarray]]) -> tuple[IntArray, np.ndarray]:
    indices, scores = zip(*batches, strict=True)
    return np.concatenate(indices), np.concatenate(scores)
