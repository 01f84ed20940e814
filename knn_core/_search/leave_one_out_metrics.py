"""Metrics in which each query is a training row, and carries the scaler that the other rows give.

Leaving a row out changes the scaler only a little. Candidates can therefore come from one index, under the scaler of
all the rows, and only their distances need the query's own.
"""

import numpy as np

from knn_core._arrays import FloatArray, IntArray, compute_differences, compute_norm, convert_memory_order
from knn_core._search.embeddings import CosineEmbedding, MinkowskiEmbedding
from knn_core._search.error_bounds import CosineErrorBounds, MinkowskiErrorBounds
from knn_core.distances import Cosine, DistanceMetric, Minkowski
from knn_core.scaling import Scaler

MAX_SPREAD_RATIO = 2  # the error bounds assume that leaving a row out changes no spread by a larger factor


def _split_queries(queries: FloatArray) -> tuple[FloatArray, FloatArray]:
    column_count = queries.shape[1] // 2
    return queries[:, :column_count], queries[:, column_count:]


class LeaveOneOutErrorBounds(MinkowskiErrorBounds):
    def split_queries(self, queries: FloatArray) -> tuple[FloatArray, FloatArray]:
        return _split_queries(queries)


class LeaveOneOutMinkowski(Minkowski):
    """A query is a training row, followed by the spreads of the other rows."""

    def __init__(self, metric: Minkowski) -> None:
        super().__init__(metric.X, metric.scaler, metric.p)
        min_spread = self.scaler.spread / MAX_SPREAD_RATIO
        self.error_bounds = LeaveOneOutErrorBounds(self.X, self.scaler.center, min_spread, self.p)

    def compute_distances(self, queries: FloatArray, indices: IntArray) -> FloatArray:
        coordinates, spreads = _split_queries(queries)
        differences = compute_differences(coordinates, self.X, indices)
        differences /= spreads.T[:, :, None]
        return self.combine_differences(differences)


class LeaveOneOutMinkowskiEmbedding(MinkowskiEmbedding):
    spare_proportion = 1 / 3

    def embed_queries(self, queries: FloatArray) -> FloatArray:
        return super().embed_queries(_split_queries(queries)[0])

    def compute_lower_bounds(self, queries: FloatArray, separations: FloatArray) -> FloatArray:
        spread = self.metric.scaler.spread
        is_used = np.isfinite(spread)
        return separations * (spread[is_used] / _split_queries(queries)[1][:, is_used]).min(axis=1, initial=1)


class LeaveOneOutCosine(DistanceMetric):
    """A query is a row's unit vector, the other rows' centres and spreads, their rotation, and its angle error."""

    error_bounds: CosineErrorBounds

    def __init__(self, metric: Cosine) -> None:
        super().__init__(convert_memory_order(metric.X), metric.scaler)
        self.directions = metric.directions
        self.min_length = compute_norm(self.scaler.transform(self.X).T, 2).min()
        self.error_bounds = CosineErrorBounds(MAX_SPREAD_RATIO * metric.error_bounds.angle_errors)

    def compute_max_rotations(self, scalers: Scaler) -> FloatArray:
        """Return the largest angle by which each of `scalers` can rotate any row: the lesser of two bounds."""
        is_used = np.isfinite(self.scaler.spread)
        stretches = self.scaler.spread[is_used] / scalers.spread[:, is_used]
        max_stretch, min_stretch = stretches.max(axis=1), stretches.min(axis=1)
        shifts = compute_norm(self.scaler.transform(scalers.center).T, 2) / self.min_length
        bounds_from_stretch = shifts + (max_stretch - min_stretch) / (max_stretch + min_stretch)
        # The values of a column move most at its minimum and its maximum.
        extremes = (self.X.min(axis=0), self.X.max(axis=0))
        displacements = (np.abs(scalers.transform(values) - self.scaler.transform(values)) for values in extremes)
        bounds_from_extremes = compute_norm(np.maximum(*displacements).T, 2) / self.min_length
        # Both bound the sine. Up to a sine of ½, an angle is at most 1.05 times its sine.
        return 1.05 * np.minimum(bounds_from_stretch, bounds_from_extremes)

    def build_queries(self, indices: IntArray, scalers: Scaler, rotations: FloatArray) -> FloatArray:
        directions = scalers.transform(self.X[indices])
        directions /= compute_norm(directions.T, 2)[:, None]
        angle_errors = self.error_bounds.angle_errors[indices]
        return np.column_stack([directions, scalers.center, scalers.spread, rotations, angle_errors])

    def compute_distances(self, queries: FloatArray, indices: IntArray) -> FloatArray:
        directions, centers, spreads = queries[:, :-2].reshape(len(queries), 3, -1).swapaxes(0, 1)
        vectors = compute_differences(centers, self.X, indices)
        vectors *= 1 / spreads.T[:, :, None]
        vectors *= 1 / compute_norm(vectors, 2)
        vectors -= directions.T[:, :, None]
        return np.einsum("i...,i...->...", vectors, vectors) / 2


class LeaveOneOutCosineEmbedding(CosineEmbedding):
    difference_cost = 4.0
    spare_proportion = 1 / 3
    is_exact = False

    def compute_lower_bounds(self, queries: FloatArray, separations: FloatArray) -> FloatArray:
        rotations = queries[:, -2]
        return np.maximum(separations - rotations, 0) ** 2 / 2
