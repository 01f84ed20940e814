"""Offer a table's columns to `find_dependence`, and turn its finding into a question about the split."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from knn_core._arrays import FloatArray
from knn_core.errors import AmbiguousInputError
from knn_core.estimators import KNNClassifier, KNNRegressor
from knn_core.inspection import get_features
from knn_core.model_selection.dependence import COPIES_ANSWER, INDEPENDENT_ANSWER, Answers, find_dependence
from knn_core.model_selection.duplicates import label_equal_rows
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.tables.dates import parse_order
from knn_core.tables.table_split import encode_features, suggest_split_value

MIN_TIMESTAMP = 1e7  # an integer this large may be a date such as 20240131, or a count of seconds


def build_split_question(table: pd.DataFrame, dataset: PreparedDataset) -> AmbiguousInputError | None:
    """Return the question that must be answered before `dataset`, which was prepared from `table`, is scored."""
    identifiers: dict[Hashable, pd.Series] = {}
    dates: dict[Hashable, FloatArray] = {}
    counters: dict[Hashable, FloatArray] = {}
    rows = table if len(dataset.rows) == len(table) else table.iloc[dataset.rows - 1]
    for name, column in rows.drop(columns=dataset.label).items():
        is_text = not is_numeric_dtype(column)
        ordered = _try_parse_order(column)
        if ordered is not None and ordered.dtype.kind == "M":
            dates[name] = ordered.rank().to_numpy()
        elif ordered is not None and _is_counter(values := ordered.to_numpy()):
            counters[name] = values
        if is_text or ordered is None or not (ordered.to_numpy()[:1000] % 1 > 0).any():
            identifiers[name] = column

    model = (KNNClassifier if dataset.task == "classification" else KNNRegressor)(1, gaps="fill")
    fitted = model.fit(dataset.frame.set_axis(range(len(dataset.features)), axis=1), dataset.y)
    # Rows with equal features are different cases if the table's other columns distinguish many of them.
    distinct_count = label_equal_rows(get_features(fitted)).max() + 1
    check_equal_rows = distinct_count < len(dataset.y) and (
        label_equal_rows(encode_features(rows, dataset.label)[0]).max() < 1.1 * distinct_count
    )
    dependence = find_dependence(fitted, dataset.features, identifiers, dates, counters, check_equal_rows)
    if dependence is None:
        return None
    answer: Answers = COPIES_ANSWER
    if dependence.kind == "identifier":
        answer = {"Keep each group on one side": {"split": "groups", "by": dependence.column}}
    elif dependence.kind == "time" and dependence.column is None:
        answer = {"Test on the last rows": {"split": "last", "at": len(table) // 4}}
    elif dependence.kind == "time":
        at = suggest_split_value(table[dependence.column], "day-first")
        answer = {"Test on the latest rows": {"split": "value", "by": dependence.column, "at": at}}
    return AmbiguousInputError(dependence.question, answer | INDEPENDENT_ANSWER)


def _try_parse_order(column: pd.Series) -> pd.Series | None:
    """Parse ambiguous dates as day-first. Even if that is wrong, enough of them stay adjacent to detect a series."""
    try:
        return parse_order(column, "day-first")
    except ValueError:
        return None  # its decimal mark is ambiguous


def _is_counter(values: FloatArray) -> bool:
    """Return whether `values` are mostly distinct and are either timestamps or mostly evenly spaced."""
    if 2 * len(np.unique(values[:100])) < len(values[:100]) and values[0] < MIN_TIMESTAMP:
        return False
    steps = np.diff(distinct := np.unique(values[np.isfinite(values)]))
    if 2 * len(steps) < len(values):
        return False
    return bool(distinct[0] >= MIN_TIMESTAMP or np.isclose(steps, np.median(steps), atol=0).mean() > 0.75)
