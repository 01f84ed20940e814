"""Check `X`, and convert it from any supported container and dtype to an array of floats."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from knn_core._arrays import FloatArray, convert_memory_order
from knn_core._validation import MAX_MAGNITUDE, check_no_text, check_rectangular, is_simple_array, quote_value
from knn_core._validation.float32 import convert_float32
from knn_core.categories import match_categories
from knn_core.encoding import MAX_DENSE_CELLS


def validate_features(model: BaseEstimator, X: Any, *, reset: bool) -> FloatArray:
    """Return `X` as floats, with each category as its code.

    With `reset`, as in `fit`, record the features' number, names and categories on `model`, and return a copy.
    Otherwise check `X` against them.
    """
    check_rectangular("X", X)
    original = X
    X = _convert_float32_columns(_convert_sparse(X))
    is_copy = X is not original and isinstance(X, np.ndarray)
    is_sequence = isinstance(X, np.ndarray | list | tuple)
    feature_names = getattr(model, "feature_names_in_", None)
    if reset:
        dtypes = X.dtypes if isinstance(X, pd.DataFrame) else ()
        model.categories_ = {column: dtype.categories for column, dtype in enumerate(dtypes) if dtype == "category"}
    elif is_sequence and feature_names is not None and np.shape(X)[1:] == feature_names.shape:
        X = pd.DataFrame(X, columns=feature_names, copy=False)
    if model.categories_:
        X = _encode_categories(X, model.categories_, fill_missing=model.gaps == "fill")
    X = _convert_text_and_dates(X)

    can_skip_checks = is_simple_array(X, ndim=2, dtype_kinds="f") and feature_names is None
    if can_skip_checks and (reset or X.shape[1] == model.n_features_in_):
        model.n_features_in_ = X.shape[1]
        array = X
    else:
        array = validate_data(model, X, reset=reset, dtype=np.float64, ensure_all_finite=False)
    values = convert_memory_order(array, copy=reset and not is_copy)
    _check_magnitudes(values, X.columns if isinstance(X, pd.DataFrame) else None, allow_nan=model.gaps == "fill")
    return values


def reshape_query(model: BaseEstimator, query: Any) -> Any:
    """Return one query, which may be one-dimensional, as a table of one row."""
    check_rectangular("the query", query)
    query = _convert_sparse(query)
    if np.ndim(query) < 2:
        names = query.index if isinstance(query, pd.Series) else getattr(model, "feature_names_in_", None)
        query = np.asarray(query, dtype=object if model.categories_ else None).reshape(1, -1)
        if hasattr(model, "feature_names_in_") and names is not None and len(names) == query.shape[1]:
            query = pd.DataFrame(query, columns=names)
    if len(query) != 1:
        raise ValueError(f"query must be one row, got {len(query)} rows.")
    return query


def _check_magnitudes(values: FloatArray, column_names: pd.Index | None, allow_nan: bool) -> None:
    if values.min() >= -MAX_MAGNITUDE and values.max() <= MAX_MAGNITUDE:
        return
    is_invalid = np.abs(values) > MAX_MAGNITUDE
    if not allow_nan:
        is_invalid |= np.isnan(values)
    if not is_invalid.any():
        return
    row, column = np.argwhere(is_invalid)[0]
    name = quote_value(column if column_names is None else column_names[column])
    if np.isnan(values[row, column]):
        problem, remedy = "a missing value (NaN)", "Give the model gaps='fill'"
    else:
        problem, remedy = f"an infinite or too large value ({values[row, column]})", "Correct it"
    raise ValueError(f"Column {name} has {problem} in row {row}, counting from 0. {remedy}, or drop that row.")


def _convert_sparse(X: Any) -> Any:
    """Return a sparse `X` as a dense array, and any other `X` unchanged."""
    if not issparse(X):
        return X
    if (cell_count := math.prod(X.shape)) > MAX_DENSE_CELLS:
        raise ValueError(
            f"X is a sparse matrix of shape {X.shape}, which has {cell_count:,} cells, and the limit is "
            f"{MAX_DENSE_CELLS:,}. Use fewer rows or columns."
        )
    return X.toarray()


def _convert_float32_columns(X: Any) -> Any:
    """Convert the float32 columns of `X` before a cast to a common dtype discards their precision."""
    if isinstance(X, pd.DataFrame):
        indices = [index for index, dtype in enumerate(X.dtypes) if dtype.type is np.float32]
        if not indices:
            return X
        converted = convert_float32(X.iloc[:, indices].to_numpy(np.float32, na_value=np.nan))
        if len(indices) == X.shape[1]:
            return pd.DataFrame(converted, X.index, X.columns, copy=False)
        X = X.copy(deep=False)
        X.isetitem(indices, converted)
        return X
    if hasattr(X, "columns"):  # another library's data frame, whose names scikit-learn reads
        return X
    array = np.asarray(X)
    return convert_float32(array) if array.dtype == np.float32 else X


def _encode_categories(X: Any, categories_by_column: dict[int, pd.Index], fill_missing: bool) -> pd.DataFrame:
    """Replace each category by its index, and a new one by -1. With `fill_missing`, a missing one gets the next."""
    table = pd.DataFrame(X).copy()
    for index, categories in categories_by_column.items():
        if index < table.shape[1]:  # `validate_data` reports a wrong number of columns
            column = table.iloc[:, index]
            missing_code = len(categories) if fill_missing else np.nan
            table.isetitem(index, np.where(column.isna(), missing_code, match_categories(column, categories)))
    return table


def _convert_text_and_dates(X: Any) -> Any:
    if isinstance(X, np.ndarray | list | tuple) and np.ndim(X) == 2 and np.asarray(X).dtype.kind in "OUSMm":
        X = pd.DataFrame(X)
    if isinstance(X, pd.DataFrame) and X.select_dtypes(["number", "bool"], exclude="timedelta").shape != X.shape:
        return X.apply(_convert_column)
    return X


def _convert_column(column: pd.Series) -> pd.Series:
    """Convert dates and durations to seconds. NumPy would convert a missing one to a huge negative number."""
    if column.dtype.kind == "M":
        column = column - pd.Timestamp(0, tz=column.dt.tz).as_unit("s")
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    check_no_text(f"Column {quote_value(column.name)}", column)
    return column.mask(column.isna(), np.nan) if column.dtype == object else column  # pd.NA does not cast to float
