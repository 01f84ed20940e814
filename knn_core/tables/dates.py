"""Parse a column whose values have an order: numbers, or dates in any usual format."""

import warnings

import pandas as pd
from pandas.api.types import is_numeric_dtype
from pandas.tseries.api import guess_datetime_format

from knn_core._validation import quote_value
from knn_core.categories import format_as_text
from knn_core.errors import AmbiguousInputError
from knn_core.tables.column_roles import coerce_to_numbers

DATE_ORDERS = {"day-first": "The day comes first", "month-first": "The month comes first"}


def parse_order(column: pd.Series, dates: str | None = None) -> pd.Series | None:
    """Return `column` as numbers or as dates, or None if it holds neither. `dates` is a key of `DATE_ORDERS`."""
    if is_numeric_dtype(numbers := coerce_to_numbers(format_as_text(column) if column.dtype == "category" else column)):
        return numbers.astype(float)
    date_format = find_date_format(column, dates)
    return parse_dates(format_as_text(column), date_format) if date_format else None


def parse_dates(text: pd.Series, date_format: str) -> pd.Series:
    return pd.to_datetime(text, errors="coerce", format=date_format, utc=True)


def find_date_format(column: pd.Series, dates: str | None = None) -> str | None:
    """Return the format that fits every value of `column`. If two do, `dates` must choose between them."""
    if (sample := format_as_text(column.dropna()[:5])).empty:
        return None
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # it warns when dayfirst does not fit
        guesses = [guess_datetime_format(sample.iloc[0], dayfirst) for dayfirst in (True, False)]
    candidates = [fmt for fmt in dict.fromkeys(["ISO8601", *guesses, "%d/%m/%y", "%m/%d/%y", "%d.%m.%y"]) if fmt]
    if formats := [fmt for fmt in candidates if parse_dates(sample, fmt).notna().all()]:
        values = format_as_text(column.dropna().drop_duplicates())
        formats = [fmt for fmt in formats if parse_dates(values, fmt).notna().all()]
    if len(formats) < 2 or not formats[1].startswith(("%m/", "%m-")):  # with points, the day always comes first
        return next(iter(formats), None)
    if dates is None:
        question = f"In column {quote_value(column.name)}, dates such as {sample.iloc[-1]} can be read two ways."
        answers = {text: {"dates": order} for order, text in DATE_ORDERS.items()}
        raise AmbiguousInputError(f"{question} Does the day or the month come first?", answers)
    return formats[dates == "month-first"]
