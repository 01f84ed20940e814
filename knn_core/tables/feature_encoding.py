"""Encode a column as a feature: floats, or categories."""

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from knn_core._validation import MAX_MAGNITUDE, quote_value
from knn_core._validation.float32 import convert_float32
from knn_core.categories import format_as_text, normalize_name
from knn_core.tables.column_roles import (
    MAX_CATEGORIES,
    STRAY_TEXT_ADVICE,
    coerce_to_numbers,
    could_be_categorical,
    describe_stray_text,
)
from knn_core.tables.spellings import count_spellings, has_two_common_spellings


def encode_feature(column: pd.Series, is_category: bool) -> tuple[pd.Series, list[str]]:
    """Return `column` as floats, or as categories if it holds words or `is_category` is set, and notes on it."""
    name = quote_value(column.name)
    if not column.count():
        raise ValueError(f"Column {name} is empty.")
    if not is_category and column.dtype != "category":
        numbers = coerce_to_numbers(column)
        if is_numeric_dtype(numbers) or column.dtype.kind in "Mm" or describe_stray_text(numbers):
            return validate_numbers(numbers), []
    if not could_be_categorical(column):
        raise ValueError(
            f"Column {name} has {column.nunique():,} different values in {column.count():,} rows, which is too "
            f"many categories (the limit is {MAX_CATEGORIES}, or half the rows). Leave it out."
        )
    text = format_as_text(column)
    categories: dict[str, str] = {}
    notes = []
    for counts in count_spellings(text):
        most_common = next(iter(counts))
        is_boolean = normalize_name(most_common) in ("true", "false")
        are_distinct = has_two_common_spellings(counts.values()) and not is_boolean
        categories |= {spelling: spelling if are_distinct else most_common for spelling in counts}
        if len(counts) > 1:
            outcome = (
                "More than one is common, so they are kept apart" if are_distinct else "They count as one category"
            )
            notes.append(f"In column {name}, {', '.join(map(repr, counts))} differ only in case or spaces. {outcome}.")
    return text.map(categories).astype("category"), notes


def validate_numbers(column: pd.Series) -> pd.Series:
    """Return `column` as floats. Raise ValueError if it holds dates, text or an infinite value."""
    name = quote_value(column.name)
    if column.dtype.kind in "Mm":
        raise ValueError(f"Column {name} holds dates or durations. Convert them to numbers first, such as days.")
    if stray_text := describe_stray_text(column):
        raise ValueError(f"Column {name} should hold numbers, but {stray_text}. {STRAY_TEXT_ADVICE}.")
    if not is_numeric_dtype(column) and column.count():
        example = quote_value(column.dropna().iloc[0])
        raise ValueError(f"Column {name} holds text, such as {example}, where numbers are needed.")
    numbers = column.astype(float)
    if column.dtype.type is np.float32:
        numbers[:] = convert_float32(numbers.to_numpy(np.float32))
    if len(invalid_rows := np.flatnonzero(np.abs(numbers.to_numpy()) > MAX_MAGNITUDE)):
        raise ValueError(f"Column {name} has an infinite or too large value in data row {invalid_rows[0] + 1}.")
    return numbers
