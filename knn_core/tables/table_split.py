"""Choose a table's test rows. The choice does not depend on the features, so trying others never unseals a row."""

from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core._validation import MAX_MAGNITUDE, check_option, check_seed, quote_value
from knn_core.categories import encode_groups, format_as_text, normalize_column, normalize_name
from knn_core.model_selection.dependence import DEPENDENCE_OPTIONS, group_copies
from knn_core.model_selection.duplicates import group_exact_copies, select_first_rows
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.model_selection.splits import MIN_GROUPS, select_test_mask
from knn_core.tables.column_roles import coerce_to_numbers, infer_roles
from knn_core.tables.dates import DATE_ORDERS, find_date_format, parse_dates, parse_order

SPLITS = ("random", "first", "last", "value", "groups")
MAX_PERIODS = 20  # with no more values than this, such as years, the last alone is a fair test set


@dataclass(frozen=True)
class SplitOptions:
    """The arguments of `prepare` that have these names, validated."""

    split: str | None
    by: str | None
    at: object
    seed: int | None
    dates: str | None
    dependence: str | None

    def __post_init__(self) -> None:
        check_seed(self.seed)
        for name, allowed in (("split", SPLITS), ("dates", DATE_ORDERS), ("dependence", DEPENDENCE_OPTIONS)):
            if getattr(self, name) is not None:
                check_option(name, getattr(self, name), allowed)
        for name, splits in (("by", ("value", "groups")), ("at", ("first", "last", "value"))):
            if (getattr(self, name) is not None) != (self.split in splits):
                raise ValueError(f"Give {name} with split={' or '.join(map(repr, splits))}, and with no other.")


def split_dataset(table: pd.DataFrame, dataset: PreparedDataset, options: SplitOptions) -> PreparedDataset:
    """Return `dataset`, which was prepared from `table`, with its `test`, `groups` and `order`."""
    split = options.split
    cases = _assign_cases(table, dataset, options)
    is_test = np.zeros(len(table), bool)
    order = None
    if split in ("random", "groups"):
        is_test = _select_random_cases(table, dataset, cases, options)
    elif split in ("first", "last"):
        is_test = _mask_leading_rows(len(table), options.at)
    elif split == "value":
        is_test, order = select_by_value(table[options.by], options.at, options.dates)
    if split == "last":
        is_test = is_test[::-1]
        order = np.arange(len(table), dtype=float)

    kept_rows = dataset.rows - 1
    is_test = is_test[kept_rows]
    groups = cases[kept_rows] if split == "groups" or options.dependence == "copies" else None
    test = np.flatnonzero(is_test if groups is None else np.isin(groups, groups[is_test]))
    if split is not None and len(test) in (0, len(kept_rows)):
        cause = "is a copy of a test row" if len(test) > is_test.sum() else "was dropped for a missing value"
        raise ValueError(f"Every {'training' if len(test) else 'test'} row {cause}.")
    if split == "groups":  # each group is named by its first spelling
        groups = table[options.by].groupby(cases).transform("first").to_numpy(object)[kept_rows]
    order = None if order is None else order[kept_rows]
    return replace(dataset, test=test if split else None, groups=groups, order=order)


def _assign_cases(table: pd.DataFrame, dataset: PreparedDataset, options: SplitOptions) -> IntArray:
    """Return a code for each row, which its group or its copies share. It is -1 where no code is needed or known."""
    cases = np.full(len(table), -1)
    is_labeled = table[dataset.label].notna().to_numpy()
    if options.split == "groups":
        is_usable = is_labeled & table[options.by].notna().to_numpy()
        cases[is_usable] = encode_groups(table[options.by][is_usable])
    elif options.dependence == "copies":
        cases[is_labeled] = _group_copies(table[is_labeled], dataset)
    elif options.split == "random":
        X, _ = encode_features(table[is_labeled], dataset.label)
        cases[is_labeled] = group_exact_copies(X, pd.factorize(table[dataset.label][is_labeled])[0])
    return cases


def _select_random_cases(
    table: pd.DataFrame, dataset: PreparedDataset, cases: IntArray, options: SplitOptions
) -> BoolArray:
    if (case_count := cases.max() + 1) < MIN_GROUPS:
        subject = "The table" if options.by is None else f"Column {quote_value(options.by)}"
        raise ValueError(
            f"{subject} has {case_count} groups, and at least {MIN_GROUPS} are needed: one to test and one for each "
            "fold. To test on one of a few groups, split by its value."
        )
    strata = np.zeros(case_count, int)
    if dataset.task == "classification":
        strata = pd.factorize(table[dataset.label][cases >= 0])[0][select_first_rows(cases[cases >= 0])]
    return select_test_mask(strata, options.seed)[cases]


def _mask_leading_rows(row_count: int, at: object) -> BoolArray:
    if isinstance(at, bool) or not isinstance(at, Integral) or not 0 < int(at) < row_count:
        raise ValueError(f"The number of test rows must be from 1 to {row_count - 1:,}, not {quote_value(at)}.")
    return np.arange(row_count) < int(at)


def _group_copies(table: pd.DataFrame, dataset: PreparedDataset) -> IntArray:
    """Compare the rows by the suggested features, or by the chosen ones if those show few copies."""
    groups = group_copies(*encode_features(table, dataset.label))
    if groups.max() + 1 > 0.9 * len(table):
        return group_copies(*encode_features(table, dataset.label, dataset.features))
    return groups


def select_by_value(column: pd.Series, at: object, dates: str | None) -> tuple[BoolArray, FloatArray | None]:
    """Return the mask of the rows at or beyond `at`, and each row's rank. Text has no ranks, and must equal `at`."""
    name = quote_value(column.name)
    ordered = parse_order(column, dates)
    if ordered is None:
        is_test = normalize_column(format_as_text(column)) == normalize_name(str(at))
        description = quote_value(at)
    else:
        date_format = find_date_format(column, dates) if ordered.dtype.kind == "M" else None
        start = pd.to_numeric(str(at), errors="coerce")
        if date_format:
            text = pd.Series([str(at)])
            start = parse_dates(text, date_format).fillna(parse_dates(text, "ISO8601"))[0]
        if pd.isna(start):
            expected = f"a date such as {column.dropna().iloc[0]}" if date_format else "a number"
            raise ValueError(f"To split by column {name}, give {expected}, not {quote_value(at)}.")
        is_test = ordered >= start
        description = f"{at} or {'later' if date_format else 'more'}"
    if not is_test.any():
        raise ValueError(f"No row has {description} in column {name}, so there would be nothing to test.")
    if is_test.sum() == column.count():
        raise ValueError(f"Every row has {description} in column {name}, so there would be nothing to train on.")
    return is_test.to_numpy(bool), None if ordered is None else ordered.rank().to_numpy()


def suggest_split_value(column: pd.Series, dates: str | None = None) -> str:
    """Return the value of `column` from which the last period, or about a quarter of the rows, would be tested."""
    names = format_as_text(column).dropna()
    ordered = parse_order(column, dates)
    if names.empty or ordered is None:
        return max(names, default="")
    ordered = ordered.dropna()
    start = ordered.max() if ordered.nunique() <= MAX_PERIODS else ordered.quantile(0.75, interpolation="higher")
    return names[(ordered == start).idxmax()]


def encode_features(table: pd.DataFrame, label: str, features: list[str] | None = None) -> tuple[FloatArray, list[int]]:
    """Return `features`, by default the suggested ones, as numbers, and the indices of those that are categories."""
    features = features or infer_roles(table, label).features
    columns = [coerce_to_numbers(table[name]) for name in features] or [pd.Series(range(len(table)))]
    values = [column.to_numpy(float) if is_numeric_dtype(column) else pd.factorize(column)[0] for column in columns]
    categorical = [index for index, column in enumerate(columns) if not is_numeric_dtype(column)]
    return np.array(values, float).T.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE), categorical
