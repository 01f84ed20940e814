"""Text that several parts of the lab show. It may quote a table, so it must never be rendered as Markdown."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from knn_core.model_selection.prepared_dataset import PreparedDataset
from pages.text.formatting import format_percent

MAX_LISTED_ITEMS = 25  # notes of one kind, or items in a note


def format_column_name(name: str) -> str:
    return name or "(unnamed)"


def format_column_names(names: Sequence[str]) -> str:
    return format_truncated_list([format_column_name(name) for name in names])


def format_truncated_list(items: Sequence[object]) -> str:
    text = ", ".join(map(str, items[:MAX_LISTED_ITEMS]))
    omitted_count = len(items) - MAX_LISTED_ITEMS
    return f"{text} and {omitted_count:,} more" if omitted_count > 0 else text


def format_proportion(proportion: float) -> str:
    """Return a percentage, or a dash for NaN, which is the precision of a class that is never predicted."""
    return "–" if np.isnan(proportion) else format_percent(proportion)


def format_fractional_count(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def describe_dropped_rows(dataset: PreparedDataset, column: str | None = None) -> list[str]:
    """Return a note on each set of rows that was dropped for missing values: in `column`, or else in any column."""
    columns_by_rows = defaultdict(list)
    for name, row_numbers in dataset.dropped.items():
        columns_by_rows[tuple(row_numbers)].append(name)
    notes = []
    for rows, names in columns_by_rows.items():
        if column is None or column in names:
            quoted_names = format_truncated_list([repr(format_column_name(name)) for name in names])
            noun = "data rows" if len(rows) > 1 else "data row"
            notes.append(f"Dropped for a missing value in {quoted_names}: {noun} {format_truncated_list(rows)}.")
    return notes[:MAX_LISTED_ITEMS]
