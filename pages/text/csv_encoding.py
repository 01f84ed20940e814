"""Encode a table as a CSV file that is safe to open in a spreadsheet."""

import re

import pandas as pd

NUMBER_PATTERN = re.compile(r"[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?")
FORMULA_PATTERN = re.compile(r"\s*[=+\-@]")


def escape_csv_formula[T](cell: T) -> T | str:
    """Prefix `cell` with an apostrophe if it is text that a spreadsheet would evaluate as a formula."""
    is_formula = isinstance(cell, str) and FORMULA_PATTERN.match(cell) and not NUMBER_PATTERN.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def encode_csv(table: pd.DataFrame) -> bytes:
    """Return `table` as UTF-8 with a byte order mark, without its index and with its formulas escaped."""

    def escape_column(column: pd.Series) -> pd.Series:
        return column.astype(object).map(escape_csv_formula) if column.dtype.kind == "O" else column

    escaped = table.apply(escape_column).rename(columns=escape_csv_formula)
    return escaped.to_csv(index=False, float_format=lambda number: str(number).removesuffix(".0")).encode("utf-8-sig")
