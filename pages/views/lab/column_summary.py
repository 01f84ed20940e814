"""Summary statistics of a table's columns. They run in a worker, so this module must not import Streamlit."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from knn_core.categories import format_as_text
from knn_core.tables.column_roles import coerce_to_numbers, could_be_categorical, describe_stray_text

MAX_LISTED_VALUES = 4
HISTOGRAM_BIN_COUNT = 12


class _Distribution(NamedTuple):
    kind: str
    distinct_count: int
    histogram: list[int]
    description: str


def format_most_common(values: pd.Series) -> str:
    counts = values.value_counts()
    text = ", ".join(f"{value[:30]} ({count:,})" for value, count in counts[:MAX_LISTED_VALUES].items())
    omitted_count = len(counts) - MAX_LISTED_VALUES
    return f"{text} and {omitted_count:,} more" if omitted_count > 0 else text


def summarize_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each column of `table`, under the headings that the page shows."""
    rows = []
    for name, column in table.items():
        values = coerce_to_numbers(column).dropna()
        if values.empty:
            distribution = _Distribution("empty", 0, [], "")
        elif is_numeric_dtype(values):
            distribution = _summarize_numbers(np.sort(values.to_numpy(float)))
        else:
            distribution = _summarize_text(values, has_numbers=bool(describe_stray_text(column)))
        kind, *statistics = distribution
        rows.append((name, kind, len(column) - len(values), *statistics))
    return pd.DataFrame(rows, columns=["column", "kind", "gaps", "values", "shape", "spread"])


def _summarize_numbers(sorted_values: np.ndarray) -> _Distribution:
    distinct_count = 1 + int((sorted_values[1:] != sorted_values[:-1]).sum())
    finite = sorted_values[np.isfinite(sorted_values)].clip(-1e150, 1e150)
    # `np.histogram` raises if the range is tiny relative to the magnitude, so the values are shifted or coded.
    shifted = pd.factorize(finite)[0] if distinct_count < 3 else finite - finite[:1]
    histogram = np.histogram(shifted, HISTOGRAM_BIN_COUNT)[0].tolist()
    description = f"{sorted_values[0]:.6g} to {sorted_values[-1]:.6g}, median {np.median(sorted_values):.6g}"
    return _Distribution("numbers", distinct_count, histogram, description)


def _summarize_text(values: pd.Series, has_numbers: bool) -> _Distribution:
    kind = "numbers and text" if has_numbers else "categories" if could_be_categorical(values) else "text"
    counts = values.value_counts()
    histogram = counts[:HISTOGRAM_BIN_COUNT].tolist()
    return _Distribution(kind, int((counts > 0).sum()), histogram, format_most_common(format_as_text(values)))
