"""Error rates and neighbour comparisons that several lessons compute."""

from collections.abc import Sequence

import numpy as np

from knn_core import KNNClassifier, error_curve
from knn_core._arrays import FloatArray, IntArray
from knn_core.datasets import Dataset
from knn_core.model_selection.cross_validation import evaluate_leave_one_out
from knn_core.voting import find_leading_classes


def compute_training_error(data: Dataset, k_values: Sequence[int]) -> FloatArray:
    """Return the error rate of k-NN on its own training set, for each of `k_values`."""
    indices = np.arange(len(data.y))
    return error_curve(KNNClassifier(), data.X, data.y, k_values, cv=[(indices, indices)]).error.to_numpy()


def compute_leave_one_out_accuracy(model: KNNClassifier, X: FloatArray, y: IntArray) -> float:
    return 1 - float(error_curve(model, X, y, [model.k]).error.iloc[0])


def compute_error_probabilities(model: KNNClassifier, X: FloatArray, y: IntArray) -> FloatArray:
    """Return the probability that each row of `X` is misclassified, if a tied vote is broken at random."""
    is_leading = find_leading_classes(model.predict_proba(X).T)
    is_true_class = model.classes_[:, None] == y
    return 1 - (is_leading & is_true_class).sum(axis=0) / is_leading.sum(axis=0)


def find_voter_sets(model: KNNClassifier, X: FloatArray, y: IntArray) -> list[frozenset[int]]:
    """Return the indices of the neighbours that vote on each row of `X` when that row is left out."""
    voter_indices, _ = evaluate_leave_one_out(model, X, y)
    return [frozenset(indices) for indices in voter_indices]


def count_differences(before: Sequence[object], after: Sequence[object]) -> int:
    """Return the number of indices at which two sequences differ."""
    return sum(old != new for old, new in zip(before, after, strict=True))
