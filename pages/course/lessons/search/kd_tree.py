"""A k-d tree that records the leaves its searches visit, for the lesson's figures. knn_core uses SciPy's tree."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from knn_core._arrays import FloatArray, IntArray


class SearchTrace(NamedTuple):
    """The best-first search for each query's nearest neighbour.

    Attributes
    ----------
    leaf_order : ndarray of shape (query_count, leaf_count)
        The leaves in ascending order of distance from the query.
    best_distances : ndarray of shape (query_count, leaf_count)
        The smallest distance found after visiting each leaf of `leaf_order`.
    visited_counts : ndarray of shape (query_count,)
        The number of leaves visited before the rest are pruned.
    nearest_indices : ndarray of shape (query_count,)
        The index of the nearest point.
    """

    leaf_order: IntArray
    best_distances: FloatArray
    visited_counts: IntArray
    nearest_indices: IntArray


class KDTree:
    """A balanced k-d tree that splits each node at its median, cycling through the features by level.

    Parameters
    ----------
    X : ndarray of shape (point_count, feature_count)
        Points in the unit cube. `point_count` must be a multiple of `2**depth`.
    depth : int
        The number of levels of splits.

    Attributes
    ----------
    bounds : list of ndarray of shape (2**level, 2, feature_count)
        The lower and upper corner of each node, by level.
    leaf_indices : ndarray of shape (leaf_count, leaf_size)
        The indices of the points in each leaf.
    """

    def __init__(self, X: FloatArray, depth: int) -> None:
        point_count, feature_count = X.shape
        self.X = X
        self.bounds = [np.array([[np.zeros(feature_count), np.ones(feature_count)]])]
        indices = np.arange(point_count)[None, :]  # one row for each node of the current level
        for level in range(depth):
            feature = level % feature_count
            child_size = indices.shape[1] // 2
            indices = np.take_along_axis(indices, X[indices, feature].argsort(axis=1), axis=1)
            medians = X[indices[:, child_size - 1 : child_size + 1], feature].mean(axis=1)
            child_bounds = self.bounds[-1].repeat(2, axis=0)
            child_bounds[0::2, 1, feature] = medians  # the left children's upper bounds
            child_bounds[1::2, 0, feature] = medians  # the right children's lower bounds
            self.bounds.append(child_bounds)
            indices = indices.reshape(-1, child_size)
        self.leaf_indices = indices

    def trace_search(self, queries: FloatArray) -> SearchTrace:
        """Trace the search for each of `queries`, of shape (query_count, feature_count).

        Unlike a real search, this computes every distance, so that it is vectorised and also covers the pruned leaves.
        """
        lower, upper = self.bounds[-1].swapaxes(0, 1)
        by_feature = zip(queries.T[:, :, None], lower.T, upper.T, strict=True)
        box_distances = np.sqrt(sum((x.clip(low, high) - x) ** 2 for x, low, high in by_feature))
        leaf_order = box_distances.argsort(axis=1, kind="stable")
        point_distances = cdist(queries, self.X)
        leaf_minima = point_distances.take(self.leaf_indices.T, axis=1).min(axis=1)
        best_distances = np.minimum.accumulate(np.take_along_axis(leaf_minima, leaf_order, axis=1), axis=1)
        # The first leaf is always visited, and a later one only if its box is within the best distance so far.
        is_visited = np.take_along_axis(box_distances, leaf_order, axis=1)[:, 1:] <= best_distances[:, :-1]
        return SearchTrace(leaf_order, best_distances, 1 + is_visited.sum(axis=1), point_distances.argmin(axis=1))
