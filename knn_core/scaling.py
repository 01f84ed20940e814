"""Put the features on a common scale, which is fitted to the training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_core._arrays import FloatArray
from knn_core._search.batching import generate_batches
from knn_core._search.error_bounds import is_equal_within_rounding


@dataclass(frozen=True)
class Scaler:
    """The map from x to (x - center) / spread.

    Attributes
    ----------
    center : ndarray of shape (n_features,)
    spread : ndarray of shape (n_features,)
        Infinite for a constant feature, which then adds nothing to any distance.
    """

    center: FloatArray
    spread: FloatArray

    @cached_property
    def is_identity(self) -> bool:
        return not self.center.any() and bool((self.spread == 1).all())

    def transform(self, X: FloatArray) -> FloatArray:
        if self.is_identity:
            return X
        centered = X - self.center
        return np.divide(centered, self.spread, out=centered)

    def append_unscaled(self, column_count: int) -> Scaler:
        """Return a scaler for `column_count` more columns, which it leaves unchanged."""
        if not column_count:
            return self
        shape = (*self.center.shape[:-1], column_count)
        return Scaler(np.hstack([self.center, np.zeros(shape)]), np.hstack([self.spread, np.ones(shape)]))


def fit_scaler(X: FloatArray, scaling: str) -> Scaler:
    """Return the scaler for `X`, of shape (n_samples, n_features). `scaling` is a key of `SCALINGS`."""
    fit = SCALINGS[scaling]
    if fit is None:
        return Scaler(np.zeros(X.shape[1]), np.ones(X.shape[1]))
    minimum, maximum = X.min(axis=0), X.max(axis=0)
    is_constant = is_equal_within_rounding(minimum, maximum)
    scaler = fit(X, Scaler(minimum, np.where(is_constant, 1.0, maximum - minimum)))
    return Scaler(scaler.center, np.where(is_constant, np.inf, scaler.spread))


def _fit_standard(X: FloatArray, minmax: Scaler) -> Scaler:
    """Return the mean and the standard deviation, with divisor n - 1."""
    mean = X.mean(axis=0)
    sums, squares = np.zeros((2, X.shape[1]))
    for batch in generate_batches(*X.shape):
        deviations = (X[batch] - mean) / minmax.spread  # in units of the range, so that the squares cannot overflow
        sums += deviations.sum(axis=0)
        squares += np.square(deviations, out=deviations).sum(axis=0)
    squares -= sums**2 / len(X)  # corrects for the rounding error of the mean
    return Scaler(mean, minmax.spread * np.sqrt(squares.clip(min=0) / max(1, len(X) - 1)))


def _fit_iqr(X: FloatArray, minmax: Scaler) -> Scaler:
    """Return the median and the interquartile range, or the range where that is zero."""
    _, lower, median, upper, _ = compute_quartiles(np.sort(X.T).T)
    return Scaler(median, np.where(is_equal_within_rounding(lower, upper), minmax.spread, upper - lower))


# Each function takes the training rows and their min-max scaler.
SCALINGS: dict[str, Callable[[FloatArray, Scaler], Scaler] | None] = {
    "none": None,
    "standard": _fit_standard,
    "iqr": _fit_iqr,
    "minmax": lambda X, minmax: minmax,
}


def compute_quartiles(sorted_columns: FloatArray, excluded_index: int | None = None) -> FloatArray:
    """Return each column's minimum, three quartiles and maximum, ignoring the row at `excluded_index`.

    The result has shape (5, n_features). It equals that of `np.quantile`, which is slower.
    """
    row_count = len(sorted_columns) if excluded_index is None else len(sorted_columns) - 1
    positions = np.linspace(0, row_count - 1, 5)
    indices = np.array([np.floor(positions), np.ceil(positions)], int)
    if excluded_index is not None:
        indices += indices >= excluded_index
    below, above = sorted_columns[indices]
    return below + (positions % 1)[:, None] * (above - below)


def compute_distance_proportions(X: FloatArray, scaling: str = "none") -> FloatArray:
    """Return each feature's proportion of the squared Euclidean distance, summed over all pairs of rows."""
    variances = fit_scaler(X, scaling).transform(X).var(axis=0)
    return variances / (variances.sum() or 1.0)
