"""Measure the distance from queries to training rows, in scaled units."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from knn_core._arrays import FloatArray, IntArray, compute_differences, compute_norm, convert_memory_order
from knn_core._search.batching import generate_batches
from knn_core._search.error_bounds import (
    COORDINATE_ERROR,
    EPSILON,
    CosineErrorBounds,
    ErrorBounds,
    MinkowskiErrorBounds,
    compute_position_errors,
)
from knn_core.scaling import Scaler, fit_scaler


class DistanceMetric(ABC):
    """The training rows, and a rule for the distance to them.

    Attributes
    ----------
    X : ndarray of shape (n_samples, n_features)
        The training rows, unscaled.
    scaler : Scaler
    error_bounds : ErrorBounds
        How far rounding can move a distance, which decides whether two distances tie.
    """

    def __init__(self, X: FloatArray, scaler: Scaler) -> None:
        self.X = X
        self.scaler = scaler
        self.error_bounds = ErrorBounds((4 + X.shape[1]) * COORDINATE_ERROR)

    def transform_queries(self, X: FloatArray) -> FloatArray:
        """Return the rows of `X` in the form that `compute_distances` takes."""
        return X

    @abstractmethod
    def compute_distances(self, queries: FloatArray, indices: IntArray) -> FloatArray:
        """Return the distance from each query to some training rows, with shape (n_queries, n_candidates).

        `indices` selects the rows. It has that shape too, or (1, n_candidates) if the queries share their candidates.
        """

    def get_pairwise_metric(self) -> DistanceMetric:
        """Return the metric in which each training row is a query, and the other rows are its training set."""
        return self


class Minkowski(DistanceMetric):
    """(Σ |difference|ᵖ)^(1/p): Manhattan distance at p = 1, Euclidean at 2, and Chebyshev at infinity."""

    def __init__(self, X: FloatArray, scaler: Scaler, p: float) -> None:
        super().__init__(convert_memory_order(X), scaler)
        self.p = p
        self.error_bounds = MinkowskiErrorBounds(self.X, scaler.center, scaler.spread, p)

    def compute_distances(self, queries: FloatArray, indices: IntArray) -> FloatArray:
        differences = compute_differences(queries, self.X, indices)
        # Scaling after the subtraction keeps equal differences equal. The centre would cancel.
        if not self.scaler.is_identity:
            differences /= self.scaler.spread[:, None, None]
        return self.combine_differences(differences)

    def combine_differences(self, differences: FloatArray) -> FloatArray:
        """Return the distances for `differences`, of shape (n_features, n_queries, n_candidates), overwriting them."""
        if self.p != 2:
            np.abs(differences, out=differences)
        return compute_norm(differences, self.p)


class Cosine(DistanceMetric):
    """1 - cos(angle), computed as half the squared distance between two unit vectors, which rounds less."""

    error_bounds: CosineErrorBounds

    def __init__(self, X: FloatArray, scaler: Scaler) -> None:
        super().__init__(X, scaler)
        directions = np.empty_like(X)
        angle_errors = np.empty(len(X))
        for batch in generate_batches(*X.shape):
            directions[batch], angle_errors[batch] = self._scale_and_normalize(X[batch], "A training row")
        self.directions = convert_memory_order(directions)
        self.error_bounds = CosineErrorBounds(angle_errors)

    def transform_queries(self, X: FloatArray) -> FloatArray:
        """Return each row's unit vector, with the error of its angle as a last column."""
        return np.column_stack(self._scale_and_normalize(X, "A query"))

    def compute_distances(self, queries: FloatArray, indices: IntArray) -> FloatArray:
        differences = compute_differences(queries[:, :-1], self.directions, indices)
        return np.einsum("i...,i...->...", differences, differences) / 2

    def _scale_and_normalize(self, X: FloatArray, subject: str) -> tuple[FloatArray, FloatArray]:
        """Return the unit vector of each scaled row, and the angle by which rounding may have rotated it."""
        scaled = self.scaler.transform(X)
        lengths = compute_norm(scaled.T, 2)
        errors = compute_position_errors(X, self.scaler.center, self.scaler.spread)
        if (is_zero := lengths <= errors).any():
            condition = " once scaled" if X[is_zero].any() else ""
            raise ValueError(
                f"{subject} is a zero vector{condition}. It has no direction, so its cosine distance is undefined. "
                "Drop it, or choose another metric."
            )
        return scaled / lengths[:, None], 2 * errors / lengths + (4 + X.shape[1]) * EPSILON


class Rank(DistanceMetric):
    """The largest difference in rank over the features, with the query ranked among the training rows."""

    def __init__(self, X: FloatArray, scaler: Scaler) -> None:
        super().__init__(X, scaler)
        self.sorted_columns = np.sort(np.asfortranarray(X), axis=0)
        self.ranks = convert_memory_order(self._compute_ranks(X))
        self.error_bounds = ErrorBounds(0)  # ranks are multiples of ½, which floats hold exactly

    def transform_queries(self, X: FloatArray) -> FloatArray:
        """Return the ranks of `X`. In a feature that the scaler ignores, a query has the training rows' one rank."""
        return np.where(np.isfinite(self.scaler.spread), self._compute_ranks(X), self.ranks[0])

    def compute_distances(self, queries: FloatArray, indices: IntArray) -> FloatArray:
        differences = compute_differences(queries, self.ranks, indices)
        largest = np.abs(differences, out=differences).max(axis=0)
        # Inserting the query into a column moves it half a rank farther from every value but its own.
        return largest + 0.5 * (largest > 0)

    def get_pairwise_metric(self) -> DistanceMetric:
        """Return Chebyshev distance on the ranks: a training row is already ranked among the others."""
        return Minkowski(self.ranks, fit_scaler(self.ranks, "none"), np.inf)

    def _compute_ranks(self, X: FloatArray) -> FloatArray:
        """Return ranks among the training rows. Equal values share their mean rank, and a new value falls between."""
        ranks = np.empty_like(X)
        for feature, (column, values) in enumerate(zip(self.sorted_columns.T, X.T, strict=True)):
            tolerance = 2 * COORDINATE_ERROR * np.abs(values)
            first_rank = column.searchsorted(values - tolerance) + 1
            last_rank = column.searchsorted(values + tolerance, "right")
            ranks[:, feature] = (first_rank + last_rank) / 2
        return ranks


def compute_ranks(X: FloatArray) -> FloatArray:
    """Return the rank of each value in its column, from 1. Equal values share their mean rank."""
    return Rank(X, fit_scaler(X, "none")).ranks


# Each function takes the training rows, their scaler and the estimator's `p`.
METRICS: dict[str, Callable[[FloatArray, Scaler, float], DistanceMetric]] = {
    "euclidean": lambda X, scaler, p: Minkowski(X, scaler, 2),
    "manhattan": lambda X, scaler, p: Minkowski(X, scaler, 1),
    "chebyshev": lambda X, scaler, p: Minkowski(X, scaler, np.inf),
    "minkowski": Minkowski,
    "cosine": lambda X, scaler, p: Cosine(X, scaler),
    "rank": lambda X, scaler, p: Rank(X, scaler),
}
