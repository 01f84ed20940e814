"""The value at which an upload is split, as a reference that a URL can hold without revealing the value.

A reference is the number of a data row that has the value, then a 16-bit checksum of the column: `57-3fa2`.
"""

from typing import NamedTuple
from zlib import crc32

import pandas as pd

from knn_core.categories import format_as_text
from knn_core.tables.dates import parse_order
from knn_core.tables.table_split import select_by_value, suggest_split_value

UNKNOWN_REFERENCE = "unknown"  # matches no column, so the user is asked for the value


class SplitValue(NamedTuple):
    text: str  # empty if the reference does not match the column
    reference: str


def resolve_split_value(column: pd.Series, text: str, reference: str, date_order: str) -> SplitValue:
    """Return the split that `text` gives, or else `reference`, or else the default.

    A `text` between two values of `column` becomes the higher one, which selects the same test rows.
    """
    texts = format_as_text(column)
    ordinal = parse_order(column, date_order)
    checksum = f"{crc32(repr(texts.tolist()).encode()) % 16**4:04x}"
    if reference and not text:
        references = [f"{index + 1}-{checksum}" for index in range(len(column))]
        if reference not in references:
            return SplitValue("", reference)
        index = references.index(reference)
    else:
        text = text or suggest_split_value(column, date_order)
        try:
            is_test_row = select_by_value(column, text, date_order)[0]
        except ValueError:
            return SplitValue(text, UNKNOWN_REFERENCE)  # `prepare` reports the cause
        index = int(is_test_row.argmax() if ordinal is None else ordinal.where(is_test_row).argmin())
    value, value_text = column.iloc[index], str(texts.iloc[index])
    is_rounded = isinstance(value, float) and float(value_text) != value  # `format_as_text` keeps 15 significant digits
    return SplitValue(str(value) if is_rounded else value_text, f"{index + 1}-{checksum}")
