"""Encode a column as class labels."""

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from knn_core._validation import quote_value
from knn_core.categories import format_as_text
from knn_core.errors import AmbiguousInputError
from knn_core.model_selection.splits import TUNING_FOLD_COUNT
from knn_core.tables.column_roles import MAX_CLASSES
from knn_core.tables.spellings import count_spellings, has_two_common_spellings


def encode_classes(column: pd.Series, spellings: str | None) -> tuple[np.ndarray, list[str]]:
    """Return the labels and notes on them. Text takes each class's most common spelling; numbers keep their type."""
    text = format_as_text(column)
    classes = count_spellings(text)
    if spellings == "different":
        classes = [{spelling: count} for counts in classes for spelling, count in counts.items()]
    _check_classes(column, classes, spellings)
    labels = text.map({spelling: next(iter(counts)) for counts in classes for spelling in counts})
    notes = [
        f"The labels {', '.join(map(repr, counts))} differ only in case or spaces, and count as one class."
        for counts in classes
        if len(counts) > 1
    ]
    notes += [
        f"Class {quote_value(label)} has only {count} {'rows' if count > 1 else 'row'}: too few for the test rows and "
        f"each of the {TUNING_FOLD_COUNT} folds to have one. Expect it to be missed."
        for label, count in labels.value_counts().items()
        if count < TUNING_FOLD_COUNT + 2
    ]
    values = column.astype(object).infer_objects().to_numpy()
    if values.dtype.kind == "f":  # the classifier takes floats for a regression target, unless they are objects
        is_integral = (np.abs(values) < 2**53).all() and not (values % 1).any()
        return values.astype(int if is_integral else object), notes
    return values if values.dtype.kind in "iub" else labels.to_numpy(object), notes


def _check_classes(column: pd.Series, classes: list[dict[str, int]], spellings: str | None) -> None:
    name = quote_value(column.name)
    if len(classes) > min(MAX_CLASSES, len(column) / 2):
        alternative = ", or regression" if is_numeric_dtype(column) else ""
        raise ValueError(
            f"Column {name} has {len(classes):,} different values in {len(column):,} rows, which is too many "
            f"classes (the limit is {MAX_CLASSES}, or half the rows). Choose another label{alternative}."
        )
    for counts in classes:
        if spellings is None and has_two_common_spellings(counts.values()):
            raise AmbiguousInputError(
                f"In column {name}, the labels {', '.join(map(repr, list(counts)[:6]))} differ only in case or "
                "spaces, but more than one of them is too common to be a slip. Are they one class?",
                {"They are one class": {"spellings": "same"}, "They are different": {"spellings": "different"}},
            )
    if len(classes) == 1:
        only_class = next(iter(classes[0]))
        raise ValueError(f"Column {name} has only one class, {only_class!r}, so there is nothing to tell apart.")
