"""Encode rows that hold categories and missing values as numeric points. It is fitted to the training rows alone."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_core._arrays import FloatArray, IntArray
from knn_core.scaling import Scaler, fit_scaler

MISSING_VALUE_POLICIES = ("refuse", "fill")
MAX_DENSE_CELLS = 25_000_000


@dataclass(frozen=True)
class Encoding:
    """Median imputation and one-hot encoding. A point is a row's numbers, then a 0 or 1 for each category.

    Attributes
    ----------
    X : ndarray of shape (n_samples, n_features)
        The training rows, with each category as its code.
    numeric_columns : ndarray of shape (n_numeric_features,)
    category_codes : dict
        The codes that occur in each of the other columns.
    """

    X: FloatArray
    numeric_columns: IntArray
    category_codes: dict[int, FloatArray]

    @cached_property
    def medians(self) -> FloatArray:
        """The value that fills each of `numeric_columns`."""
        return np.array([compute_median(self.X[:, column]) for column in self.numeric_columns])

    @property
    def source_columns(self) -> IntArray:
        """For each column of a point, the column of `X` that it encodes."""
        one_hot_sources = ([column] * len(codes) for column, codes in self.category_codes.items())
        return np.concatenate([self.numeric_columns, *one_hot_sources]).astype(int)

    def transform(self, X: FloatArray) -> FloatArray:
        numbers = X[:, self.numeric_columns] if self.category_codes else X
        if (is_missing := np.isnan(numbers)).any():
            numbers = np.where(is_missing, self.medians, numbers)
        if not self.category_codes:
            return numbers
        return np.hstack([numbers, *(X[:, [column]] == codes for column, codes in self.category_codes.items())])

    def fit_scaler(self, points: FloatArray, scaling: str) -> Scaler:
        """Return a scaler for the numeric columns only. Divided by its tiny SD, a rare category would dominate."""
        numeric_count = len(self.numeric_columns)
        return fit_scaler(points[:, :numeric_count], scaling).append_unscaled(points.shape[1] - numeric_count)


def fit_encoding(X: FloatArray, categorical_columns: Collection[int]) -> Encoding:
    numeric_columns = np.array([column for column in range(X.shape[1]) if column not in categorical_columns], int)
    encoding = Encoding(X, numeric_columns, {column: np.unique(X[:, column]) for column in categorical_columns})
    column_count = len(encoding.source_columns)
    if len(X) * column_count > max(MAX_DENSE_CELLS, X.size):
        raise ValueError(
            f"With a column for each category, the table would have {column_count:,} columns and {len(X):,} rows, "
            f"and the limit is {MAX_DENSE_CELLS:,} cells. Leave out the features that have the most categories."
        )
    return encoding


def compute_median(column: FloatArray) -> float:
    """Return the median of the values that are not missing, or 0 if there are none."""
    values = column[~np.isnan(column)]
    return float(np.median(values)) if len(values) else 0.0
