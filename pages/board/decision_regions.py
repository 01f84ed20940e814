"""The winning class at each point of a plane, for many values of k from one neighbour search."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_core._arrays import FloatArray
from knn_core.estimators import KNNClassifier
from knn_core.inspection import find_neighbors, get_targets
from knn_core.voting import count_votes, find_leading_classes, select_winners

TIED_VOTE = -1


class DecisionRegions(NamedTuple):
    """The result of the vote at each point, for each k.

    Attributes
    ----------
    winners : ndarray of shape (k_count, point_count)
        An index into the model's `classes_`, or `TIED_VOTE`.
    vote_proportions : ndarray of shape (k_count, point_count)
        The largest proportion of the votes that any class received.
    predictions : ndarray of shape (k_count, point_count)
        `winners`, with ties broken if `break_ties` was true.
    """

    winners: NDArray[np.int16]
    vote_proportions: NDArray[np.float32]
    predictions: NDArray[np.int16]


def build_grid(
    x_range: tuple[float, float], y_range: tuple[float, float], column_count: int, row_count: int
) -> FloatArray:
    """Return the centres of a grid's cells, of shape (cell_count, 2), row by row from the bottom left."""
    x = _compute_cell_centers(*x_range, column_count)
    y = _compute_cell_centers(*y_range, row_count)
    return np.column_stack([np.tile(x, row_count), np.repeat(y, column_count)])


def _compute_cell_centers(low: float, high: float, cell_count: int) -> FloatArray:
    return low + (high - low) * (np.arange(cell_count) + 0.5) / cell_count


def compute_decision_regions(
    model: KNNClassifier, points: FloatArray, k_values: Iterable[int] | None = None, break_ties: bool = False
) -> DecisionRegions:
    """Compute the vote of a fitted classifier at every point.

    Parameters
    ----------
    model : KNNClassifier
    points : ndarray of shape (point_count, feature_count)
    k_values : iterable of int, optional
        By default, only `model.k`.
    break_ties : bool
        Whether `predictions` applies `model.vote_ties`. `winners` never does.
    """
    k_array = np.array([model.k] if k_values is None else list(k_values))
    targets = get_targets(model)
    winners = np.empty((len(points), len(k_array)), np.int16)
    vote_proportions = np.empty(winners.shape, np.float32)
    predictions = np.empty_like(winners) if break_ties else winners
    class_indices = np.arange(len(model.classes_), dtype=np.int16)[:, None, None]
    for neighbors in find_neighbors(model, points, int(k_array.max())):
        votes = count_votes(neighbors, targets, len(model.classes_), k_array, model.weights)
        is_leading = find_leading_classes(votes)
        has_one_leader = is_leading.sum(axis=0, dtype=np.int16) == 1
        winners[neighbors.query_indices] = np.where(has_one_leader, (is_leading * class_indices).max(axis=0), TIED_VOTE)
        vote_proportions[neighbors.query_indices] = votes.max(axis=0) / votes.sum(axis=0, dtype=votes.dtype)
        if break_ties:
            predictions[neighbors.query_indices] = select_winners(votes, neighbors, targets, k_array, model.vote_ties)
    return DecisionRegions(winners.T, vote_proportions.T, predictions.T)
