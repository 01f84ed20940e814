"""Map each metric to points under a p-norm, which an index can search."""

import numpy as np

from knn_core._arrays import FloatArray
from knn_core.distances import Cosine, DistanceMetric, Minkowski, Rank


class Embedding:
    """Points for a metric's rows and queries, whose separation gives a lower bound on the metric's distance.

    This base class names no norm, so its metric is searched by brute force.

    Attributes
    ----------
    norm : float or None
        The p of the norm between points.
    difference_cost : float
        The nanoseconds that the metric takes for one feature of one pair.
    candidate_factor : int
        How many times more candidates a query needs because `compute_lower_bounds` is loose.
    spare_proportion : float
        The extra candidates that a matrix product proposes, as a proportion of k, because its order is approximate.
    is_exact : bool
        If False, a loose bound does not show that the matrix product needs more precision.
    """

    norm: float | None = None
    difference_cost = 2.0
    candidate_factor = 1
    spare_proportion = 1 / 16
    is_exact = True

    def __init__(self, metric: DistanceMetric) -> None:
        self.metric = metric

    def embed_queries(self, queries: FloatArray) -> FloatArray:
        return self.metric.scaler.transform(queries)

    def embed_rows(self, selection: slice) -> FloatArray:
        return self.metric.scaler.transform(self.metric.X[selection])

    def compute_lower_bounds(self, queries: FloatArray, separations: FloatArray) -> FloatArray:
        """Return the least distance from each query to a row whose point is `separations` away from the query's."""
        return separations


class MinkowskiEmbedding(Embedding):
    def __init__(self, metric: Minkowski) -> None:
        super().__init__(metric)
        self.norm = max(metric.p, 1)  # below p = 1, Manhattan distance is a lower bound
        self.difference_cost = 2.0 if metric.p in (1, 2, np.inf) else 5.0
        self.candidate_factor = 8 if metric.p < 1 else 1


class CosineEmbedding(Embedding):
    norm = 2
    metric: Cosine

    def embed_queries(self, queries: FloatArray) -> FloatArray:
        return queries[:, : self.metric.X.shape[1]]

    def embed_rows(self, selection: slice) -> FloatArray:
        return self.metric.directions[selection]

    def compute_lower_bounds(self, queries: FloatArray, separations: FloatArray) -> FloatArray:
        return separations**2 / 2


class RankEmbedding(Embedding):
    norm = np.inf
    difference_cost = 4.0
    metric: Rank

    def embed_queries(self, queries: FloatArray) -> FloatArray:
        return queries

    def embed_rows(self, selection: slice) -> FloatArray:
        return self.metric.ranks[selection]


def build_embedding(metric: DistanceMetric) -> Embedding:
    match metric:
        case Minkowski():
            return MinkowskiEmbedding(metric)
        case Cosine():
            return CosineEmbedding(metric)
        case Rank():
            return RankEmbedding(metric)
        case _:
            return Embedding(metric)
