"""Read the rows that a model is to predict, with the format and the columns of its training table."""

from collections import Counter
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from knn_core._arrays import FloatArray
from knn_core._validation import check_option, quote_value
from knn_core.categories import format_as_text, match_categories, normalize_name
from knn_core.tables.cell_grid import MAX_NON_DATA_ROWS, Grid
from knn_core.tables.column_extraction import extract_columns
from knn_core.tables.column_roles import has_default_names
from knn_core.tables.feature_encoding import validate_numbers
from knn_core.tables.missing_values import (
    MissingMarkers,
    build_marker_question,
    find_sentinel,
    mask_markers,
    validate_markers,
)
from knn_core.tables.number_parsing import (
    DECIMAL_MARK_NAMES,
    TextColumn,
    infer_decimal_mark,
    is_missing_number,
    is_missing_text,
)
from knn_core.tables.reader import Source, load_bytes, read_grid


class Dataset(Protocol):
    """The attributes of `PreparedDataset` that describe its table."""

    @property
    def schema(self) -> pd.DataFrame: ...
    @property
    def frame(self) -> pd.DataFrame: ...
    @property
    def label(self) -> str: ...


class NewRows(NamedTuple):
    X: FloatArray | pd.DataFrame  # in the form of the dataset's X
    notes: list[str]
    table: pd.DataFrame  # every column, as it was written


def read_new_rows(
    dataset: Dataset,
    source: Source | pd.DataFrame,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    missing: MissingMarkers | None = None,
) -> NewRows:
    """Implement `PreparedDataset.new_rows`, and also return the table as it was written."""
    if decimal is not None:
        check_option("decimal", decimal, DECIMAL_MARK_NAMES)
    training_format = dataset.schema.attrs.get("format", {})
    markers = training_format.get("missing", {}) | validate_markers(missing, list(dataset.schema))
    if isinstance(source, pd.DataFrame):
        table = source
        notes = source.attrs.get("notes", [])[2:]
        separator = training_format.get("separator") or ","
    else:
        grid, matched_line = _read_grid(load_bytes(source), dataset, separator, sheet)
        text = extract_columns(grid, matched_line if header_line is None else header_line, keep_summaries=True)
        table = pd.DataFrame(text.columns)
        notes = text.notes[2:]
        separator = grid.separator
    table = _rename_columns(table, dataset)

    X = _parse_numeric_features(table, dataset, markers, separator, decimal)
    for name, training_column in dataset.frame.items():
        convert = _convert_categories if training_column.dtype == "category" else _convert_numbers
        X[name], column_notes = convert(X[name], training_column, markers)
        notes += column_notes
        if missing_count := int(X[name].isna().sum()):
            notes.append(f"Column {name!r} has a missing value in {_format_row_count(missing_count)}.")
    frame = pd.DataFrame(X)
    return NewRows(frame if (dataset.frame.dtypes == "category").any() else frame.to_numpy(float), notes, table)


def _read_grid(data: bytes, dataset: Dataset, separator: str | None, sheet: str | None) -> tuple[Grid, int | None]:
    """Return the grid, and the number of the line with the most of the training table's column names, if any."""
    grid = read_grid(data, separator, sheet)
    names = {normalize_name(str(name)) for name in dataset.schema} - {""}
    counts = {number: len(names & set(map(normalize_name, cells))) for number, cells in grid.lines[:MAX_NON_DATA_ROWS]}
    if any(counts.values()):
        return grid, max(counts, key=counts.__getitem__)
    # Without a header, 2,5 may be one value or two, and "leaf length" one name or two.
    training_separator = dataset.schema.attrs.get("format", {}).get("separator")
    if separator is None and training_separator and grid.separator not in ("", training_separator):
        other_grid, matched_line = _read_grid(data, dataset, training_separator, sheet)
        if matched_line or len(other_grid.lines[0].cells) >= dataset.schema.shape[1] - 1:
            return other_grid, matched_line
    return grid, None


def _rename_columns(table: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Give `table` the training table's column names: by position if it has no header, or else by their spelling."""
    names = list(dataset.schema)
    advice = "Give them a header with the names of the model's features."
    if has_default_names(table) and list(table) != list(dataset.frame):
        if table.shape[1] == len(names) - 1:
            names.remove(dataset.label)
        if table.shape[1] != len(names):
            raise ValueError(
                f"The new rows have no header and {table.shape[1]} columns, where the table has {len(names)} with its "
                f"label. {advice}"
            )
        return table.set_axis(names, axis=1)
    unmatched = {normalize_name(str(name)): name for name in dataset.frame if name not in table}
    table = table.rename(columns=lambda name: name if name in names else unmatched.pop(normalize_name(str(name)), name))
    counts = Counter(table.columns)
    if absent := [name for name in dataset.frame if counts[name] != 1]:
        noun = "single column" if counts[absent[0]] else "column"
        remainder = f", nor {len(absent) - 1} more of the features" if len(absent) > 1 else ""
        raise ValueError(f"The new rows have no {noun} called {quote_value(absent[0])}{remainder}. {advice}")
    return table


def _parse_numeric_features(
    table: pd.DataFrame, dataset: Dataset, markers: MissingMarkers, separator: str, decimal: str | None
) -> dict[str, pd.Series]:
    """Return the features of `table`, with text parsed as numbers wherever the training table had numbers."""
    features = dict(table[list(dataset.frame)].items())
    texts = {
        name: TextColumn.from_cells(format_as_text(column).to_numpy(object, na_value=""), markers.get(name, ()))
        for name, column in features.items()
        if column.dtype.kind == "O"
        and (is_numeric_dtype(dataset.frame[name]) or is_numeric_dtype(dataset.schema[name]))
    }
    table_marks = {mark for text in texts.values() for mark in text.mark_examples} if separator else set()
    training_format = dataset.schema.attrs.get("format", {})
    is_same_format = separator == training_format.get("separator") or table.shape[1] == 1
    if not table_marks and is_same_format and training_format.get("decimal"):
        table_marks = {training_format["decimal"]}
    for name, text in texts.items():
        if text.is_numeric or all(map(is_missing_number, text.cells)):
            mark = decimal or infer_decimal_mark(name, text, table_marks, separator)
            features[name] = pd.Series(text.to_numbers(mark), table.index, name=name)
    return features


def _convert_categories(
    column: pd.Series, training_column: pd.Series, markers: MissingMarkers
) -> tuple[pd.Series, list[str]]:
    categories = training_column.cat.categories
    text = format_as_text(column).astype("str").str.strip()
    codes = match_categories(text, categories)
    is_marker = text.isin(list(map(str, markers.get(column.name, ())))) | text.fillna("").map(is_missing_text)
    values = text.mask(codes >= 0, categories.take(codes).to_numpy()).mask(is_marker & ~text.isin(categories))
    if (new_values := values[codes < 0].dropna()).empty:
        return values, []
    return values, [
        f"Column {column.name!r} has a new category, such as {new_values.iloc[0]!r}, in "
        f"{_format_row_count(len(new_values))}. It counts as equally unlike all the known ones."
    ]


def _convert_numbers(
    column: pd.Series, training_column: pd.Series, markers: MissingMarkers
) -> tuple[pd.Series, list[str]]:
    values = pd.Series(mask_markers(validate_numbers(column).to_numpy(), markers.get(column.name, ())), column.index)
    low, high = training_column.min(), training_column.max()
    if not (outliers := values[(values < low) | (values > high)].tolist()):
        return values, []
    sentinel = find_sentinel(np.append(training_column, outliers))
    if sentinel and sentinel in outliers and column.name not in markers:
        raise build_marker_question({column.name: sentinel}, {}, markers)
    return values, [
        f"Column {column.name!r} lies outside the table's range, {low:g} to {high:g}, in "
        f"{_format_row_count(len(outliers))}. Check the unit: k-NN gives an answer even when no neighbour is near."
    ]


def _format_row_count(count: int) -> str:
    return "one row" if count == 1 else f"{count:,} rows"
