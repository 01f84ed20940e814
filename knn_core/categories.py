"""Compare the values of a categorical column as people write them: 1 and 1.0, True and "true", "P2" and "p2"."""

import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from knn_core._arrays import IntArray


def format_as_text(column: pd.Series) -> pd.Series:
    """Return `column` as text. An integral value has no decimal point, and a missing value stays missing."""
    if column.dtype == "str":
        return column
    if column.dtype.type is np.float32:
        column = column.astype("str").astype(float)
    return column.astype(object).map(_format_value, na_action="ignore")


def _format_value(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def normalize_name(name: str) -> str:
    """Return a key that is equal for names that differ only in case, spaces or an integer's leading zeros."""
    key = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    return key.lstrip("0") or "0" if key.isdigit() else key


def normalize_column(column: pd.Series) -> pd.Series:
    """Return `column` with text replaced by its `normalize_name` key."""
    if column.dtype.kind != "O":
        return column
    text = format_as_text(column)
    return text.map({name: normalize_name(name) for name in text.dropna().unique()})


def encode_groups(column: pd.Series) -> IntArray:
    """Return a code from 0 for each row, which all spellings of a value share. Each missing value has its own."""
    codes, values = pd.factorize(normalize_column(column))
    is_missing = codes < 0
    codes[is_missing] = len(values) + np.arange(is_missing.sum())
    return codes


def match_categories(column: pd.Series, categories: pd.Index) -> IntArray:
    """Return the index in `categories` of each value of `column`, or -1 for a new or missing value.

    A value that equals no category matches by its text, or else by `normalize_name` if that fits only one category.
    """
    codes = categories.get_indexer(column.astype(object))
    if not (is_unmatched := (codes < 0) & column.notna().to_numpy()).any():
        return codes
    names = format_as_text(categories.to_series()).tolist()
    keys = list(map(normalize_name, names))
    key_counts = Counter(keys)
    index_by_name = {name: index for index, name in enumerate(names)}
    index_by_key = {key: index for index, key in enumerate(keys) if key_counts[key] == 1}
    value_codes, values = pd.factorize(format_as_text(column[is_unmatched]))
    matches = np.array([index_by_name.get(value, index_by_key.get(normalize_name(value), -1)) for value in values])
    codes = codes.copy()
    codes[is_unmatched] = matches[value_codes]
    return codes
