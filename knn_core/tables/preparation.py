"""Turn a table and a choice of columns into X and y, accounting for every dropped row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from knn_core._arrays import IntArray
from knn_core._validation import check_option, quote_value
from knn_core.model_selection.duplicates import MIN_CASES
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.tables.column_roles import coerce_to_numbers
from knn_core.tables.feature_encoding import encode_feature, validate_numbers
from knn_core.tables.label_encoding import encode_classes
from knn_core.tables.leakage import describe_leakage, find_leaking_features
from knn_core.tables.split_question import build_split_question
from knn_core.tables.table_split import SplitOptions, split_dataset


def prepare(
    table: pd.DataFrame,
    label: str,
    features: Sequence[str],
    task: str = "classification",
    *,
    spellings: str | None = None,
    categories: Sequence[str] = (),
    gaps: str = "drop",
    split: str | None = None,
    by: str | None = None,
    at: object = None,
    seed: int | None = 0,
    dates: str | None = None,
    dependence: str | None = None,
) -> PreparedDataset:
    """Select the label and the features of `table`, and choose its test rows.

    A row is dropped only if it lacks the label, a feature or the column `by`.

    Parameters
    ----------
    table : DataFrame of shape (n_rows, n_columns)
    label : str
    features : sequence of str
    task : {"classification", "regression"}, default="classification"
    spellings : {"same", "different"}, default=None
        Whether labels that differ only in case or spaces are one class. By default a rare spelling is a typo, and a
        common one raises a ValueError that asks.
    categories : sequence of str, default=()
        Numeric columns to treat as categories. Columns of words always are.
    gaps : {"drop", "keep"}, default="drop"
        With "keep", a missing feature stays in X as NaN, for a model with ``gaps="fill"``.
    split : {"random", "first", "last", "value", "groups"}, default=None
        The test rows: a random quarter, the first or last `at` rows, those whose value in column `by` is `at` or
        more, or a quarter of the groups in column `by`.
    by : str, default=None
    at : int, float or str, default=None
    seed : int or None, default=0
    dates : {"day-first", "month-first"}, default=None
        For a column `by` whose dates can be read both ways.
    dependence : {"copies", "none"}, default=None
        Whether equal rows and near-copies are copies of one case, or every row is a separate case. By default `tune`
        raises a ValueError that asks, if the rows appear to be related.

    Returns
    -------
    dataset : PreparedDataset

    Examples
    --------
    >>> table = pd.DataFrame({"mass": [None, *range(15)], "kind": ["tit", "owl"] * 8})
    >>> dataset = prepare(table, "kind", ["mass"], split="last", at=4)
    >>> dataset.X.shape, dataset.dropped, dataset.test
    ((15, 1), {'mass': array([1])}, array([11, 12, 13, 14]))
    """
    check_option("task", task, ("classification", "regression"))
    check_option("gaps", gaps, ("drop", "keep"))
    if spellings is not None:
        check_option("spellings", spellings, ("same", "different"))
    split_options = SplitOptions(split, by, at, seed, dates, dependence)
    features = _list_unique_names(features)
    categories = _list_unique_names(categories)
    key_columns = [label] if by is None else _list_unique_names([label, by])
    _check_columns(table, label, features, key_columns + categories)
    schema = table.iloc[:0].copy()
    table = table.reset_index(drop=True)
    table.attrs = {"roles": table.attrs.get("roles", {})}  # pandas deep-copies attrs whenever a column is selected

    encoded = {name: encode_feature(table[name], name in categories) for name in features}
    X = pd.DataFrame({name: column for name, (column, _) in encoded.items()})
    target = table[label]
    if not target.count():
        raise ValueError(f"Column {quote_value(label)} is empty.")
    if task == "regression":
        target = validate_numbers(coerce_to_numbers(target))
    required = {name: table[name] for name in key_columns} | {label: target}
    if gaps == "drop":
        required.update(X.items())
    kept_rows, dropped = _find_complete_rows(pd.DataFrame(required), key_columns)
    X = X.iloc[kept_rows].reset_index(drop=True)
    target = target.iloc[kept_rows]

    column_notes = _check_constant_features(X) + [note for _, notes in encoded.values() for note in notes]
    if task == "classification":
        y, class_notes = encode_classes(target, spellings)
        column_notes += class_notes
    elif target.nunique() == 1:
        raise ValueError(f"Column {quote_value(label)} is constant, so there is nothing to predict.")
    else:
        y = target.to_numpy(float)
    notes = column_notes.copy()
    if leaks := find_leaking_features(X, y, task):
        notes.append(describe_leakage(leaks))
    if dropped:
        notes.append(
            f"{len(table) - len(y):,} of the {len(table):,} rows were dropped for a missing value, most often in "
            f"column {quote_value(_find_most_missing(dropped))}."
        )

    X = X if (X.dtypes == "category").any() else X.to_numpy(float)
    dataset = PreparedDataset(X, y, label, features, task, kept_rows + 1, dropped, column_notes, notes, leaks, schema)
    dataset = split_dataset(table, dataset, split_options)
    is_structure_known = dependence is not None or dataset.groups is not None or dataset.order is not None
    if not is_structure_known and (question := build_split_question(table, dataset)):
        return replace(dataset, question=question, notes=[*notes, str(question)])
    return dataset


def _list_unique_names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _check_columns(table: pd.DataFrame, label: str, features: list[str], other_names: list[str]) -> None:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"table must be a DataFrame, as read_table returns, not a {type(table).__name__}.")
    duplicate_names = set(table.columns[table.columns.duplicated()])
    for name in (*other_names, *features):
        if name not in table:
            raise ValueError(f"There is no column called {quote_value(name)}.")
        if name in duplicate_names:
            raise ValueError(f"Two columns are called {quote_value(name)}. Rename one of them.")
    if not features or label in features:
        raise ValueError("Choose at least one column as a feature, and do not include the label.")


def _find_complete_rows(required: pd.DataFrame, key_columns: list[str]) -> tuple[IntArray, dict[str, IntArray]]:
    """Return the indices of the rows with no missing value, and by column the numbers (from 1) of the others."""
    is_missing = required.isna()
    dropped: dict[str, IntArray] = {name: np.flatnonzero(mask) + 1 for name, mask in is_missing.items() if mask.any()}
    kept_rows = np.flatnonzero(~is_missing.any(axis=1))
    if len(kept_rows) >= MIN_CASES:
        return kept_rows, dropped
    message = f"Too few rows: {len(kept_rows)} can be used, and tuning and testing need at least {MIN_CASES}."
    if dropped:
        name = _find_most_missing(dropped)
        message += f" Column {quote_value(name)} is missing in {len(dropped[name])} of the {len(required)}."
        if name not in key_columns:
            message += " Leave it out, or keep the gaps and have them filled."
    raise ValueError(message)


def _find_most_missing(dropped: dict[str, IntArray]) -> str:
    return max(dropped, key=lambda name: len(dropped[name]))


def _check_constant_features(X: pd.DataFrame) -> list[str]:
    """Return a note on each constant feature. Raise ValueError if all are constant."""

    def is_constant(column: pd.Series) -> bool:
        if column.dtype == "category":
            return column.nunique(dropna=False) <= 1
        return not np.fmin.reduce(values := column.to_numpy()) < np.fmax.reduce(values)

    names = [quote_value(name) for name, column in X.items() if is_constant(column)]
    if len(names) == X.shape[1]:
        raise ValueError(
            f"Every chosen feature is constant, {names[0]} among them, so all rows are the same distance apart."
        )
    return [f"Column {name} is constant, so it tells no row from another." for name in names]
