"""Convert columns of text to numbers where they hold numbers, with notes on each decision."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from knn_core._arrays import FloatArray
from knn_core.tables import missing_values
from knn_core.tables.cell_grid import Grid
from knn_core.tables.column_roles import MAX_CLASSES
from knn_core.tables.missing_values import MissingMarkers
from knn_core.tables.number_parsing import TextColumn, check_decimal_marks_agree, infer_decimal_mark
from knn_core.tables.spellings import has_two_common_spellings


class _PaddedNumber(NamedTuple):
    """Two spellings of one number that differ by a trailing zero, as the sections 1.1 and 1.10 do."""

    both_are_common: bool
    first: str
    second: str


def parse_columns(
    texts: Mapping[str, np.ndarray],
    grid: Grid,
    decimal: str | None,
    markers: MissingMarkers,
    progress: Callable[[float], None],
) -> tuple[pd.DataFrame, list[str]]:
    """Return the table, with its format in `attrs`, and the notes. Raise a question about any ambiguous value."""
    columns: dict[str, TextColumn] = {}
    for name, cells in texts.items():
        progress(len(columns) / len(texts) / 2)
        columns[name] = TextColumn.from_cells(cells, markers.get(name, ()))
    table_marks = set() if grid.sheet_name else {mark for column in columns.values() for mark in column.mark_examples}
    if decimal is None:
        check_decimal_marks_agree(columns)
    parsed: dict[str, FloatArray | pd.Series] = {}
    suspects: dict[str, str | float | None] = {}
    notes = [
        f"In column {name!r}, a missing value is written as {' or '.join(map(str, values))}."
        for name, values in markers.items()
        if values
    ]
    for name, column in columns.items():
        progress((1 + len(parsed) / len(columns)) / 2)
        if decimal == "." and list(column.mark_examples) == [","]:  # lists such as "1,2"
            parsed[name] = column.to_text().astype("category")  # a category is never coerced to a number
        elif not column.is_numeric:
            parsed[name] = column.to_text(use_default_markers=name not in markers)
            suspects[name] = missing_values.find_ambiguous_marker(column)
            if len(set(filter(None, column.cells))) < sum(map(bool, column.cells)):
                notes.append(f"In column {name!r}, values that differ only in the spaces around them count as one.")
        else:
            mark = decimal or infer_decimal_mark(name, column, table_marks, grid.separator)
            if mark == ",":
                notes.append("Decimals are written with a comma.")
            numbers = missing_values.mask_markers(column.to_numbers(mark), markers.get(name, ()))
            suspects[name] = missing_values.find_sentinel(numbers)
            padded = _find_padded_number(column, numbers)
            is_text = column.has_identifiers() or (padded and padded.both_are_common)
            parsed[name] = column.to_text().mask(np.isnan(numbers)) if is_text else numbers
            if padded:
                outcome = "are both common, so they are kept apart as labels" if is_text else "count as one number"
                notes.append(f"In column {name!r}, {padded.first} and {padded.second} {outcome}.")
    if unresolved := {name: value for name, value in suspects.items() if value and name not in markers}:
        raise missing_values.build_marker_question(unresolved, columns, markers)
    table = pd.DataFrame(parsed)
    decimal = decimal or max(table_marks, default=None)
    table.attrs["format"] = {"separator": grid.separator, "decimal": decimal, "missing": markers}
    return table, list(dict.fromkeys(notes))


def _find_padded_number(column: TextColumn, numbers: FloatArray) -> _PaddedNumber | None:
    if (
        len(column.cells) > MAX_CLASSES
        or not (is_fraction := np.isfinite(numbers) & (numbers != numbers.round())).any()
    ):
        return None
    fractions = pd.Series(np.array(column.cells, object)[column.codes])[is_fraction]
    candidates = [
        _PaddedNumber(has_two_common_spellings(counts), *counts.index[:2])
        for _, cells in fractions.groupby(numbers[is_fraction])
        if len(counts := cells.value_counts()) > 1 and counts.index[0].rstrip("0") == counts.index[1].rstrip("0")
    ]
    return max(candidates, key=lambda candidate: candidate.both_are_common, default=None)
