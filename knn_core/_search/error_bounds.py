"""Bound the rounding error of a distance, so that distances which are equal in exact arithmetic tie.

In floating point, 0.3 - 0.1 is less than 0.5 - 0.3. docs/conventions.md states the bounds. In this module, `indices`
and `distances` have shape (n_queries, n_candidates), and `queries` is the result of a metric's `transform_queries`.
"""

from functools import cached_property

import numpy as np

from knn_core._arrays import BoolArray, FloatArray, IntArray, compute_norm, gather_pairs
from knn_core._search.batching import generate_batches

EPSILON = float(np.finfo(float).eps)
COORDINATE_ERROR = 2 * EPSILON  # relative; four roundings are enough to type a value, shift it and change its unit
STEP_ERROR = 512 * EPSILON  # relative to a column's finest step; it covers centring three significant figures
MIN_SEPARATION = 1e-150  # the square of a smaller distance may underflow
MAX_USUAL_ERROR = 1e-10  # relative; only a column with a large offset, such as a timestamp, has more
STEP_SAMPLE_SIZE = 64


def is_equal_within_rounding(a: FloatArray, b: FloatArray) -> BoolArray:
    """Return True where two numbers differ only by rounding, as 0.1 + 0.2 and 0.3 do."""
    return np.abs(a - b) <= COORDINATE_ERROR * (np.abs(a) + np.abs(b))


def compute_position_errors(X: FloatArray, center: FloatArray, spread: FloatArray) -> FloatArray:
    """Return how far rounding may have moved each row of `X` once it is scaled."""
    inverse_spread = 1 / spread
    return COORDINATE_ERROR * (np.einsum("ij,j->i", np.abs(X), inverse_spread) + np.abs(center) @ inverse_spread)


class ErrorBounds:
    """The simplest bound: a fixed proportion of each distance."""

    def __init__(self, relative_error: float) -> None:
        self.relative_error = relative_error

    def compute_loose_bounds(self, queries: FloatArray, distances: FloatArray) -> FloatArray:
        """Return cheap bounds that hold for any row at these distances. Most distances need no tighter bound."""
        return self.relative_error * distances

    def compute_tight_bounds(self, queries: FloatArray, indices: IntArray, distances: FloatArray) -> FloatArray:
        """Return the most by which each distance can differ from its value in exact arithmetic."""
        batches = generate_batches(len(queries), indices.shape[1] * queries.shape[1])
        return np.concatenate(
            [self._compute_batch_bounds(queries[batch], indices[batch], distances[batch]) for batch in batches]
        )

    def merge_tied_distances(self, queries: FloatArray, indices: IntArray, distances: FloatArray) -> BoolArray:
        """Make tied `distances` equal, in place. Return True for each row that is farther than the one before it.

        `distances` must be sorted. The first row is compared with the query itself.
        """
        steps = distances.copy()
        steps[:, 1:] -= distances[:, :-1]
        is_farther = steps > 0
        is_uncertain = is_farther & (steps <= 2 * self.compute_loose_bounds(queries, distances[:, -1:]))
        if not is_uncertain.any():
            return is_farther
        selection = np.flatnonzero(is_uncertain.any(axis=1))
        selected_distances = distances[selection]
        is_farther[selection] = self._is_step_significant(
            queries[selection], indices[selection], selected_distances, steps[selection]
        )
        distances[selection] = np.maximum.accumulate(selected_distances * is_farther[selection], axis=1)
        return is_farther

    def is_clearly_farther(self, queries: FloatArray, lower_bounds: FloatArray, distances: FloatArray) -> BoolArray:
        """Return True for each query if no row at or beyond its lower bound can tie with its one distance."""
        errors = self.compute_loose_bounds(queries, distances[:, None])[:, 0]
        return lower_bounds - distances > 4 * errors + MIN_SEPARATION

    def _compute_batch_bounds(self, queries: FloatArray, indices: IntArray, distances: FloatArray) -> FloatArray:
        return self.relative_error * distances

    def _is_step_significant(
        self, queries: FloatArray, indices: IntArray, distances: FloatArray, steps: FloatArray
    ) -> BoolArray:
        """Return True where the step from the previous distance exceeds the sum of the two bounds."""
        bounds = self.compute_tight_bounds(queries, indices, distances)
        bounds[:, 1:] += bounds[:, :-1].copy()
        return steps > bounds


class MinkowskiErrorBounds(ErrorBounds):
    """Bounds in which each coordinate adds its own rounding error to its difference."""

    def __init__(self, X: FloatArray, center: FloatArray, spread: FloatArray, p: float) -> None:
        self.X = X
        self.center = center
        self.spread = spread
        self.p = p
        self.is_scaled = bool(center.any() or (spread != 1).any())
        self.sum_error = (4 + X.shape[1]) * EPSILON / min(p, 1)
        # `absolute_errors` needs a sort. The loose bounds avoid it, since any step is at least the finest step.
        steps = np.ptp(X[:: 1 + len(X) // STEP_SAMPLE_SIZE], axis=0)
        if not steps.all():
            steps = np.ptp(X, axis=0)
        loose_absolute_errors = STEP_ERROR * steps
        self.loose_relative_error = self._compute_relative_error(loose_absolute_errors)
        self.error_per_unit = 2 * COORDINATE_ERROR / spread
        self.constant_errors = np.abs(center) * self.error_per_unit + loose_absolute_errors / spread

    @cached_property
    def absolute_errors(self) -> FloatArray:
        """The error of a non-zero difference in each column.

        Centring turns 5.1 into 0.1 but leaves it the error of 5.1. A column's finest step indicates that magnitude.
        """
        steps = np.diff(np.sort(self.X.T, axis=1), axis=1)
        finest_steps = np.where(steps > 0, steps, np.inf).min(axis=1, initial=np.inf)
        return STEP_ERROR * np.where(np.isfinite(finest_steps), finest_steps, 0)

    @cached_property
    def relative_error(self) -> float:  # type: ignore[override]
        return self._compute_relative_error(self.absolute_errors)

    def split_queries(self, queries: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the queries' coordinates, and the spreads that divide their differences (at least `spread`)."""
        return queries, self.spread[None, :]

    def compute_loose_bounds(self, queries: FloatArray, distances: FloatArray) -> FloatArray:
        magnitudes = np.abs(self.split_queries(queries)[0])
        relative_error = self.loose_relative_error + COORDINATE_ERROR
        if self.p >= 1:  # by the triangle inequality
            query_errors = np.einsum("ij,j->i", magnitudes, self.error_per_unit) + self.constant_errors.sum()
            return 2 * (query_errors[:, None] + relative_error * distances)
        errors = magnitudes * self.error_per_unit + self.constant_errors
        with np.errstate(over="ignore"):  # below p = 1, the inequality holds for the distance to the power p
            max_distances = (distances**self.p + (errors**self.p).sum(axis=1, keepdims=True)) ** (1 / self.p)
        return 2 * (max_distances * (1 + relative_error) - distances)

    def _compute_relative_error(self, absolute_errors: FloatArray) -> float:
        """Return the error of the sum, plus that of a spread that was fitted to rounded values."""
        return self.sum_error + float(self._compute_spread_errors(absolute_errors).max())

    def _compute_spread_errors(self, absolute_errors: FloatArray) -> FloatArray:
        """Return the relative error of each column's fitted spread."""
        if not self.is_scaled:
            return np.zeros_like(self.spread)
        return (2 * COORDINATE_ERROR * np.abs(self.center) + absolute_errors) / self.spread

    def _compute_batch_bounds(self, queries: FloatArray, indices: IntArray, distances: FloatArray) -> FloatArray:
        return self._compute_masked_bounds(queries, indices, column_mask=True)

    def _compute_masked_bounds(
        self, queries: FloatArray, indices: IntArray, column_mask: BoolArray | bool
    ) -> FloatArray:
        """Return tight bounds from only the columns in `column_mask`, of shape (n_features, n_queries, 1)."""
        coordinates, spreads = self.split_queries(queries)
        spreads = spreads.T[:, :, None]
        query_values, row_values = gather_pairs(coordinates, self.X, indices)
        differences = np.abs(query_values - row_values) / spreads
        magnitudes = np.abs(query_values) + np.abs(row_values)
        errors = (COORDINATE_ERROR * magnitudes + self.absolute_errors[:, None, None]) / spreads
        errors += differences * self._compute_spread_errors(self.absolute_errors)[:, None, None]
        max_distances = compute_norm(differences + errors * ((differences > 0) & column_mask), self.p)
        return max_distances - compute_norm(differences, self.p) + self.sum_error * max_distances

    def _is_step_significant(
        self, queries: FloatArray, indices: IntArray, distances: FloatArray, steps: FloatArray
    ) -> BoolArray:
        """Also discount a column in which two rows are equal: it adds the same term to both sums, however imprecise."""
        is_significant = super()._is_step_significant(queries, indices, distances, steps)
        if self.p == np.inf:
            return is_significant
        is_suspect = ~is_significant[:, 1:] & (steps[:, 1:] > MAX_USUAL_ERROR * distances[:, 1:])
        suspect_queries, suspect_positions = np.nonzero(is_suspect)
        for batch in generate_batches(len(suspect_positions), 2 * self.X.shape[1]):
            query, position = suspect_queries[batch], suspect_positions[batch]
            pairs = np.column_stack([indices[query, position], indices[query, position + 1]])
            is_different = (self.X[pairs[:, 0]] != self.X[pairs[:, 1]]).T[:, :, None]
            bounds = self._compute_masked_bounds(queries[query], pairs, is_different).sum(axis=1)
            is_significant[query, position + 1] = steps[query, position + 1] > bounds
        return is_significant


class CosineErrorBounds(ErrorBounds):
    """Bounds from the angle by which rounding may have rotated each row. A query's angle is its last column."""

    def __init__(self, angle_errors: FloatArray) -> None:
        super().__init__(0)
        self.angle_errors = angle_errors
        self.least_precise_row = angle_errors.argmax(axis=0, keepdims=True)

    def compute_loose_bounds(self, queries: FloatArray, distances: FloatArray) -> FloatArray:
        return self._compute_batch_bounds(queries, self.least_precise_row, distances)

    def _compute_batch_bounds(self, queries: FloatArray, indices: IntArray, distances: FloatArray) -> FloatArray:
        angle_errors = queries[:, -1:] + self.angle_errors[indices]
        return angle_errors * (np.sqrt(2 * distances) + angle_errors)
