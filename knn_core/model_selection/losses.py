"""The loss of a prediction for a held-out row. Every cross-validated score comes from here."""

from typing import NamedTuple

import numpy as np

from knn_core import voting
from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core.estimators import BaseKNN, KNNClassifier
from knn_core.neighbors import Neighbors


class HeldOutBatch(NamedTuple):
    """Some held-out rows of one split, with their neighbours."""

    indices: IntArray  # of the held-out rows, among all the rows
    positions: IntArray | slice  # of each held-out row in `neighbors`, where equal rows may share one entry
    neighbors: Neighbors
    y_train: np.ndarray  # the targets that `neighbors.indices` refers to


class Evaluation(NamedTuple):
    """A batch's predictions at each k.

    Attributes
    ----------
    losses : ndarray of shape (n_rows, n_ks)
        The probability of a wrong class, or the squared error.
    outputs : ndarray of shape (n_classes, n_queries, n_ks), or (n_queries, n_ks)
        The votes, or the means, for each query in the batch's `neighbors`.
    is_predicted : ndarray of shape (n_classes, n_rows, n_ks), or None for regression
        True for the predicted class, or for each class of a tie that would be decided at random.
    """

    losses: FloatArray
    outputs: np.ndarray
    is_predicted: BoolArray | None


def evaluate_batch(fitted: BaseKNN, batch: HeldOutBatch, ks: IntArray) -> Evaluation:
    """Predict the rows of `batch`, and compare with their targets. `fitted` holds all the rows."""
    indices, positions, neighbors, y_train = batch
    y_true = fitted._y[indices]
    if not isinstance(fitted, KNNClassifier):
        means = voting.average_targets(neighbors, y_train, ks, fitted.weights)
        return Evaluation((means[positions] - y_true[:, None]) ** 2, means, None)
    votes = voting.count_votes(neighbors, y_train, fitted._class_count, ks, fitted.weights)
    if fitted.vote_ties == "random" and fitted.threshold is None:
        is_predicted = voting.find_leading_classes(votes)
    else:
        is_predicted = fitted._select_winners(votes, neighbors, y_train, ks) == np.arange(len(votes))[:, None, None]
    is_predicted = is_predicted[:, positions]
    return Evaluation(compute_vote_losses(is_predicted, y_true), votes, is_predicted)


def compute_vote_losses(is_predicted: BoolArray, y_true: IntArray) -> FloatArray:
    """Return the probability of a wrong class if one predicted class is drawn at random.

    `is_predicted` has shape (n_classes, n_rows, n_ks), and the result has shape (n_rows, n_ks).
    """
    return 1 - is_predicted[y_true, np.arange(len(y_true))] / is_predicted.sum(axis=0)
