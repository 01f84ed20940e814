"""Access to what a fitted estimator stores and finds, for code that draws or explains it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core._search.error_bounds import COORDINATE_ERROR, MinkowskiErrorBounds
from knn_core.distances import DistanceMetric
from knn_core.encoding import Encoding
from knn_core.estimators import BaseKNN, KNNClassifier
from knn_core.neighbors import Neighbors
from knn_core.voting import count_votes, find_leading_classes


class RoundingErrors(NamedTuple):
    """The terms of a distance's error bound, which docs/conventions.md defines."""

    coordinate: float  # relative to each coordinate
    absolute: FloatArray  # of a non-zero difference in each column
    relative: float  # relative to the distance


def find_neighbors(model: BaseKNN, X: ArrayLike | None, k: int) -> Iterator[Neighbors]:
    """Yield the neighbours of `X` in batches. If `X` is None, yield each training row's among the other rows."""
    if X is None:
        return model._finder.find_nearest_others(k)
    queries = model._validate_queries(X, k)
    return model._finder.find_nearest(queries, k, model._class_count)


def predict_with_ties(model: BaseKNN, X: ArrayLike) -> tuple[np.ndarray, BoolArray]:
    """Return `model.predict(X)`, and whether `vote_ties` decided each prediction."""
    if not isinstance(model, KNNClassifier) or model.threshold is not None:
        predictions = model.predict(X)
        return predictions, np.zeros(len(predictions), bool)
    ks = np.array([model.k])

    def vote(neighbors: Neighbors) -> IntArray:
        votes = count_votes(neighbors, model._y, model._class_count, ks, model.weights)
        winners = model._select_winners(votes, neighbors, model._y, ks)
        return np.hstack([winners, find_leading_classes(votes).sum(axis=0)])

    winners, leader_counts = model._predict_from_neighbors(X, vote).T
    return model.classes_[winners], leader_counts > 1


def get_features(model: BaseKNN) -> FloatArray:
    """Return the training rows, unscaled, with each category as its code."""
    return model._X


def get_targets(model: BaseKNN) -> np.ndarray:
    """Return the target of each training row. For a classifier it is an index into `classes_`."""
    return model._y


def select_training_rows(model: BaseKNN, indices: IntArray) -> FloatArray | pd.DataFrame:
    """Return the training rows at `indices`, with the column names and categories that `fit` received."""
    rows = model._X[indices]
    names = getattr(model, "feature_names_in_", None)
    if names is None and not model.categories_:
        return rows
    table = pd.DataFrame(rows, columns=names)
    for column, categories in model.categories_.items():
        codes = rows[:, column].astype(int)
        table.isetitem(column, pd.Categorical.from_codes(np.where(codes < len(categories), codes, -1), categories))
    return table


def get_encoding(model: BaseKNN) -> Encoding:
    """Return the encoding of a model that has categories or fills missing values."""
    assert model._finder.encoding is not None
    return model._finder.encoding


def get_metric(model: BaseKNN) -> DistanceMetric:
    """Return the fitted metric, which holds the encoded training rows and their scaler."""
    return model._finder.metric


def get_tie_priorities(model: BaseKNN) -> IntArray:
    """Return the priority of each training row in a random tie. The lowest wins."""
    return model._finder.tie_priorities


def get_rounding_errors(model: BaseKNN) -> RoundingErrors:
    """Return the errors within which the model treats two distances as equal."""
    metric = get_metric(model)
    bounds = metric.error_bounds
    absolute = bounds.absolute_errors if isinstance(bounds, MinkowskiErrorBounds) else np.zeros(metric.X.shape[1])
    return RoundingErrors(COORDINATE_ERROR, absolute, bounds.relative_error)
