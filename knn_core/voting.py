"""Turn sorted neighbours into predictions. Running totals give every k in `ks` at once.

`labels` holds the class of each training row, as an index from 0. Votes have shape (n_classes, n_queries, n_ks).
"""

import numpy as np

from knn_core._arrays import BoolArray, FloatArray, IntArray, take_along_rows
from knn_core._search.error_bounds import EPSILON
from knn_core.neighbors import Neighbors

WEIGHTS = ("uniform", "distance")
VOTE_TIES = ("random", "lowest", "nearest")
THRESHOLD_TOLERANCE = 1e-12  # so that 3 votes of 10 reach a threshold of 0.3


def count_votes(neighbors: Neighbors, labels: IntArray, class_count: int, ks: IntArray, weights: str) -> np.ndarray:
    """Return the votes for each class. Leading classes that differ only by rounding get exactly equal votes."""
    neighbor_labels = labels.take(neighbors.indices)
    vote_weights = _compute_distance_weights(neighbors) if weights == "distance" else None
    if len(ks) == 1:
        votes = _count_votes_at_k(neighbors, neighbor_labels, class_count, int(ks[0]), vote_weights)
    else:
        is_class = neighbor_labels == np.arange(class_count)[:, None, None]
        votes = _sum_over_voters(is_class if vote_weights is None else vote_weights * is_class, neighbors, ks)
    return votes if vote_weights is None else _merge_tied_votes(votes, neighbors, vote_weights, ks)


def find_leading_classes(votes: np.ndarray) -> BoolArray:
    """Return True for each class that has the most votes. More than one such class is a tied vote."""
    return votes == votes.max(axis=0)


def select_winners(votes: np.ndarray, neighbors: Neighbors, labels: IntArray, ks: IntArray, vote_ties: str) -> IntArray:
    """Return the predicted class, with shape (n_queries, n_ks). The rule `vote_ties` decides a tied vote."""
    is_leading = find_leading_classes(votes)
    winners = is_leading.argmax(axis=0)
    if vote_ties == "lowest":
        return winners
    is_tied = is_leading.sum(axis=0) > 1
    for k_index in np.flatnonzero(is_tied.any(axis=0)):
        # Of the voters for the leading classes, the one with the lowest priority decides.
        tied_queries = np.flatnonzero(is_tied[:, k_index])
        indices = neighbors.indices[tied_queries]
        is_voter = np.arange(indices.shape[1]) < neighbors.voter_counts[tied_queries, ks[k_index] - 1, None]
        is_eligible = is_voter & is_leading[labels[indices], tied_queries[:, None], k_index]
        if vote_ties == "nearest":
            distances = neighbors.distances[tied_queries]
            is_eligible &= distances == np.where(is_eligible, distances, np.inf).min(axis=1, keepdims=True)
        priorities = neighbors.finder.get_tie_priorities(indices, neighbors.query_indices[tied_queries])
        positions = np.where(is_eligible, priorities, neighbors.finder.row_count).argmin(axis=1)
        winners[tied_queries, k_index] = labels[indices[np.arange(len(indices)), positions]]
    return winners


def apply_threshold(proportions: FloatArray, threshold: float, positive: int) -> IntArray:
    """Return the class `positive` (0 or 1) wherever it has at least `threshold` of the vote, and else the other class.

    `proportions` holds the proportion of the vote for class 1.
    """
    positive_proportions = proportions if positive else 1 - proportions
    return np.where(positive_proportions >= threshold - THRESHOLD_TOLERANCE, positive, 1 - positive)


def average_targets(neighbors: Neighbors, targets: FloatArray, ks: IntArray, weights: str) -> FloatArray:
    """Return the voters' mean target, with shape (..., n_queries, n_ks) for `targets` of shape (..., n_samples)."""
    values = targets.take(neighbors.indices, axis=-1)
    if weights == "uniform":
        return _sum_over_voters(values, neighbors, ks) / neighbors.voter_counts[:, ks - 1]
    vote_weights = _compute_distance_weights(neighbors)
    return _sum_over_voters(vote_weights * values, neighbors, ks) / _sum_over_voters(vote_weights, neighbors, ks)


def _compute_distance_weights(neighbors: Neighbors) -> FloatArray:
    """Return weights in proportion to 1/distance. Rows at distance 0 share all the weight."""
    is_zero = neighbors.distances == 0
    return np.where(is_zero, 1, neighbors.distances[:, :1] / np.where(is_zero, 1, neighbors.distances))


def _sum_over_voters(values: np.ndarray, neighbors: Neighbors, ks: IntArray) -> np.ndarray:
    """Reduce `values` from shape (..., n_queries, n_neighbors) to (..., n_queries, n_ks)."""
    running_totals = values.cumsum(axis=-1, dtype=np.int32 if values.dtype == bool else float)
    return take_along_rows(running_totals, neighbors.voter_counts.take(ks - 1, axis=1) - 1)


def _count_votes_at_k(
    neighbors: Neighbors, neighbor_labels: IntArray, class_count: int, k: int, vote_weights: FloatArray | None
) -> np.ndarray:
    """Count the votes without running totals, whose cost grows with `class_count`."""
    query_count, neighbor_count = neighbor_labels.shape
    is_voter = np.arange(neighbor_count) < neighbors.voter_counts[:, k - 1, None]
    bins = (neighbor_labels * query_count + np.arange(query_count)[:, None])[is_voter]
    votes = np.bincount(bins, None if vote_weights is None else vote_weights[is_voter], class_count * query_count)
    return votes.reshape(class_count, query_count, 1)


def _merge_tied_votes(votes: FloatArray, neighbors: Neighbors, vote_weights: FloatArray, ks: IntArray) -> FloatArray:
    """Raise to the maximum each vote that is within rounding error of it, so that 1/3 + 1/6 ties with 1/2."""
    error_bounds = neighbors.finder.metric.error_bounds
    max_votes = votes.max(axis=0)

    def is_close_to_maximum(distance_errors: FloatArray) -> BoolArray:
        relative_errors = distance_errors / np.where(neighbors.distances, neighbors.distances, np.inf)
        weight_errors = vote_weights * (relative_errors + neighbors.voter_counts * EPSILON)
        return (votes > 0) & (votes >= max_votes - _sum_over_voters(weight_errors, neighbors, ks))

    errors = error_bounds.compute_loose_bounds(neighbors.queries, neighbors.distances)
    near_ties = np.flatnonzero((is_close_to_maximum(errors) & (votes < max_votes)).any(axis=(0, 2)))
    if not len(near_ties):
        return votes
    errors[near_ties] = error_bounds.compute_tight_bounds(
        neighbors.queries[near_ties], neighbors.indices[near_ties], neighbors.distances[near_ties]
    )
    return np.where(is_close_to_maximum(errors), max_votes, votes)
