"""Simple models to compare with k-NN on the same splits. `fitted` only supplies the rows and their targets."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression

from knn_core._arrays import FloatArray, IntArray, convert_memory_order
from knn_core._search.parallel import map_in_threads
from knn_core.encoding import fit_encoding
from knn_core.estimators import BaseKNN
from knn_core.model_selection.cross_validation import Split


def compute_baseline_error(fitted: BaseKNN, splits: list[Split]) -> float:
    """Return the error of always predicting the training rows' largest class, or their mean."""
    losses = []
    for train, test in splits:
        y_train, y_test = fitted._y[train], fitted._y[test]
        if fitted._class_count:
            losses.append(y_test != np.bincount(y_train).argmax())
        else:
            losses.append((y_test - y_train.mean()) ** 2)
    return float(np.concatenate(losses).mean())


def predict_linear(fitted: BaseKNN, splits: list[Split]) -> FloatArray:
    """Return a linear model's output for the held-out rows of each split in turn.

    Least squares gives shape (n_rows,), and logistic regression gives probabilities of shape (n_rows, n_classes).
    """

    def predict_splits(selection: slice) -> FloatArray:
        return np.concatenate([_predict_split(fitted, *split) for split in splits[selection]])

    # A fit that stops just short of convergence is still a fair comparison, and a student cannot act on the warning.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.concatenate(map_in_threads(predict_splits, len(splits), item_cost=fitted._X.size))


def _predict_split(fitted: BaseKNN, train: IntArray, test: IntArray) -> FloatArray:
    encoding = fit_encoding(convert_memory_order(fitted._X[train]), fitted.categories_)
    X_train = encoding.transform(encoding.X)
    scaler = encoding.fit_scaler(X_train, "standard")
    X_train = scaler.transform(X_train)
    X_test = scaler.transform(encoding.transform(fitted._X[test]))
    y_train = fitted._y[train]
    if not fitted._class_count:
        return LinearRegression().fit(X_train, y_train).predict(X_test)
    probabilities = np.zeros((len(test), fitted._class_count))
    classes = np.unique(y_train)
    if len(classes) > 1:
        probabilities[:, classes] = LogisticRegression().fit(X_train, y_train).predict_proba(X_test)
    else:
        probabilities[:, classes] = 1
    return probabilities
