"""Find for each training row what a model that was fitted without it would find, without fitting that model."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knn_core._arrays import FloatArray, IntArray
from knn_core._search.embeddings import Embedding, build_embedding
from knn_core._search.exact_search import ExactSearch
from knn_core._search.leave_one_out_metrics import (
    MAX_SPREAD_RATIO,
    LeaveOneOutCosine,
    LeaveOneOutCosineEmbedding,
    LeaveOneOutMinkowski,
    LeaveOneOutMinkowskiEmbedding,
)
from knn_core._search.leave_one_out_scalers import LEAVE_ONE_OUT_SCALINGS
from knn_core.distances import Cosine, DistanceMetric, Minkowski, Rank
from knn_core.encoding import Encoding, compute_median
from knn_core.estimators import BaseKNN
from knn_core.neighbors import NeighborFinder, Neighbors, draw_tie_priorities
from knn_core.scaling import Scaler

MAX_ROTATION_RADIANS = 0.5  # a larger rotation could make another row a zero vector
MIN_SHARED_ROWS = 4  # for fewer rows, a fit for each is faster
MIN_ROWS_FOR_SCALERS = 4  # the formulas in `leave_one_out_scalers` need this many


class SharedSearch(NamedTuple):
    """One search that serves several left-out rows."""

    embedding: Embedding
    queries: FloatArray  # one for each training row
    indices: IntArray  # the rows that this search serves


class LeaveOneOutFinder(NeighborFinder):
    def __init__(self, model: BaseKNN, embedding: Embedding) -> None:
        super().__init__(embedding.metric, model.distance_ties, model.random_state)
        self.search = ExactSearch(embedding.metric, embedding)

    @cached_property
    def tie_priorities(self) -> IntArray:
        return draw_tie_priorities(self.row_count - 1, self.random_state)

    def get_tie_priorities(self, indices: IntArray, query_indices: IntArray) -> IntArray:
        """Return the priorities in a model without the query's row, where each later row has a lower index."""
        return self.tie_priorities[indices - (indices > query_indices[:, None])]


def find_leave_one_out_neighbors(model: BaseKNN, k: int) -> Iterator[Neighbors]:
    """Yield the neighbours of the training rows of a fitted `model`, except the rows that need a fit of their own.

    Those rows change the scaler greatly, or are alone in their category.
    """
    for search in _plan_searches(model):
        finder = LeaveOneOutFinder(model, search.embedding)
        yield from finder.find_nearest(search.queries, k, model._class_count, leave_out=search.indices)


def _plan_searches(model: BaseKNN) -> Iterator[SharedSearch]:
    encoding = model._finder.encoding
    if encoding is None:
        row_count, column_count = model._X.shape
        yield from plan_scaled_searches(model._finder.metric, model.scaling, np.arange(row_count), column_count)
        return
    for indices in group_by_encoding(encoding):
        if len(indices) >= MIN_SHARED_ROWS:
            metric = model._build_finder(model._X, excluded_from_encoding=indices[0]).metric
            yield from plan_scaled_searches(metric, model.scaling, indices, len(encoding.numeric_columns))


def group_by_encoding(encoding: Encoding) -> list[IntArray]:
    """Group the training rows so that leaving out any row of a group gives the same encoding.

    A row that is alone in its category is in no group, because leaving it out removes a column.
    """
    X = encoding.X
    is_groupable = np.ones(len(X), bool)
    for column_index in encoding.category_codes:
        _, codes, counts = np.unique(X[:, column_index], return_inverse=True, return_counts=True)
        is_groupable &= counts[codes] > 1
    medians = [np.zeros(len(X))]
    for column in X.T[np.isnan(X).any(axis=0)]:
        # All the values on one side of the median have the same effect on it.
        signs = np.sign(column - compute_median(column))
        _, first_indices, sides = np.unique(signs, return_index=True, return_inverse=True)
        medians.append(np.array([compute_median(np.delete(column, index)) for index in first_indices])[sides])
    group_codes = np.unique(medians, axis=1, return_inverse=True)[1].ravel()
    groups = np.split(group_codes.argsort(kind="stable"), np.bincount(group_codes).cumsum()[:-1])
    return [indices[is_groupable[indices]] for indices in groups]


def plan_scaled_searches(
    metric: DistanceMetric, scaling: str, indices: IntArray, numeric_count: int
) -> list[SharedSearch]:
    """Return searches for as many of `indices` as possible. Columns after the first `numeric_count` are unscaled."""
    pairwise_metric = metric.get_pairwise_metric()
    pairwise_search = SharedSearch(build_embedding(pairwise_metric), pairwise_metric.X, indices)
    if scaling == "none" or not numeric_count:
        return [pairwise_search]
    is_supported = scaling in LEAVE_ONE_OUT_SCALINGS and isinstance(metric, Minkowski | Cosine | Rank)
    if not is_supported or len(metric.X) < MIN_ROWS_FOR_SCALERS:
        return []

    scaler = metric.scaler
    numeric_scaler = Scaler(scaler.center[:numeric_count], scaler.spread[:numeric_count])
    scalers = LEAVE_ONE_OUT_SCALINGS[scaling](metric.X[:, :numeric_count], numeric_scaler)
    scalers = scalers.append_unscaled(metric.X.shape[1] - numeric_count)
    is_similar = (scalers.spread < scaler.spread * MAX_SPREAD_RATIO) & (
        scalers.spread > scaler.spread / MAX_SPREAD_RATIO
    )
    is_similar |= scalers.spread == scaler.spread  # both are infinite for a constant column
    indices = indices[is_similar[indices].all(axis=1)]
    if isinstance(metric, Minkowski):
        embedding = LeaveOneOutMinkowskiEmbedding(LeaveOneOutMinkowski(metric))
        return [SharedSearch(embedding, np.hstack([metric.X, scalers.spread]), indices)]
    if isinstance(metric, Cosine):
        return _plan_cosine_searches(metric, scalers, indices)
    return [pairwise_search._replace(indices=indices)]  # scaling changes no rank


def _plan_cosine_searches(metric: Cosine, scalers: Scaler, indices: IntArray) -> list[SharedSearch]:
    # Under min-max scaling, most rows hold no extreme value, so they leave the scaler unchanged.
    is_equal = (scalers.spread == metric.scaler.spread) & (scalers.center == metric.scaler.center)
    is_unchanged = is_equal[indices].all(axis=1)
    changed = indices[~is_unchanged]
    changed_scalers = Scaler(scalers.center[changed], scalers.spread[changed])
    rotated_metric = LeaveOneOutCosine(metric)
    queries = np.zeros((len(metric.X), 3 * metric.X.shape[1] + 2))
    with np.errstate(all="ignore"):  # only in rows that get a fit of their own
        rotations = rotated_metric.compute_max_rotations(changed_scalers)
        queries[changed] = rotated_metric.build_queries(changed, changed_scalers, rotations)
    return [
        SharedSearch(LeaveOneOutCosineEmbedding(rotated_metric), queries, changed[rotations < MAX_ROTATION_RADIANS]),
        SharedSearch(build_embedding(metric), metric.X, indices[is_unchanged]),
    ]
