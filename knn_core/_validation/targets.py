"""Check and convert `y`."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from knn_core._arrays import FloatArray, IntArray
from knn_core._validation import check_no_text, check_rectangular, is_simple_array


def validate_targets(y: Any, X: FloatArray) -> np.ndarray:
    """Return `y` as an array with one value for each row of `X`, none of them missing."""
    if is_simple_array(y, ndim=1, dtype_kinds="iubf") and len(y) == len(X) and np.isfinite(y).all():
        return y
    check_rectangular("y", y)
    values = np.asarray(y, dtype=None if hasattr(y, "dtype") else object)
    if values.ndim and (is_missing := pd.isna(values)).any():
        raise ValueError(f"y is missing (NaN) in row {np.argwhere(is_missing)[0, 0]}, counting from 0. Drop that row.")
    y = column_or_1d(y, warn=True)
    check_consistent_length(X, y)
    return y


def encode_labels(y: np.ndarray) -> tuple[np.ndarray, IntArray]:
    """Return the sorted classes, and the index of each label among them."""
    if y.dtype == object:
        if len({issubclass(label_type, str) for label_type in set(map(type, y))}) > 1:
            raise ValueError("The labels in y mix text and numbers. Make them all text, or all integers.")
        # Fractions are valid labels only with dtype object, which is how `prepare` returns them.
        if not isinstance(y[0], str) and not any(isinstance(label, float) and label % 1 > 0 for label in y):
            y = np.array(y.tolist())
    if not isinstance(y[0], str) and y.dtype.kind not in "iubO":
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
    if y.dtype != object:
        return np.unique(y, return_inverse=True)
    indices = {label: index for index, label in enumerate(sorted(set(y)))}  # `np.unique` sorts objects slowly
    return np.array(list(indices), object), np.array([indices[label] for label in y])


def convert_numeric_targets(y: np.ndarray) -> FloatArray:
    """Return a copy of `y` as finite floats."""
    if y.dtype.kind in "OUS":
        check_no_text("y", pd.Series(y))
    if y.dtype == float and np.isfinite(y).all():  # scikit-learn's checks take longer than a small fit
        return y.copy()
    return check_array(y, ensure_2d=False, dtype=float, input_name="y", copy=True)
