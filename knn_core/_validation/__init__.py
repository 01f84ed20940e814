"""Checks of the caller's input. Each raises a ValueError that names the parameter and its value."""

from collections.abc import Collection, Hashable
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

MAX_MAGNITUDE = 1e150  # its square still fits in a float
MAX_SEED = 2**32 - 1


def quote_value(value: object) -> str:
    """Return `repr(value)` as the caller would write it: 3, and not np.int64(3)."""
    return repr(value.item() if isinstance(value, np.generic) else value)


def check_option(name: str, value: object, options: Collection[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, got {quote_value(value)}.")


def check_integer(name: str, value: object, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}, got {quote_value(value)}.")


def check_seed(seed: object) -> None:
    if seed is None or isinstance(seed, np.random.RandomState):
        return
    if not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise ValueError(f"random_state must be None or an integer from 0 to {MAX_SEED}, got {quote_value(seed)}.")


def check_p(p: object, metric: str) -> None:
    """Check the Minkowski exponent `p`."""
    if not isinstance(p, Real) or not float(p) > 0:
        raise ValueError(f"p must be a number above 0, got {quote_value(p)}.")
    if p != 2 and metric != "minkowski":
        raise ValueError(f"p = {p} needs metric='minkowski', got metric={quote_value(metric)}.")


def check_threshold(threshold: object, positive: Hashable, classes: np.ndarray) -> int:
    """Check that `threshold` and `positive` suit `classes`, and return the index of the positive class."""
    if not isinstance(threshold, Real) or not 0 < float(threshold) <= 1:
        raise ValueError(f"threshold must be None, or a proportion above 0 and up to 1, got {quote_value(threshold)}.")
    if len(classes) != 2:
        raise ValueError(f"threshold needs exactly two classes, and there are {len(classes)}.")
    if positive is not None and positive not in list(classes):
        raise ValueError(f"positive must be {' or '.join(map(quote_value, classes))}, got {quote_value(positive)}.")
    return 1 if positive is None else list(classes).index(positive)


def check_enough_rows(k: int, row_count: int, condition: str = "") -> None:
    if k > row_count:
        raise ValueError(
            f"k = {k} is more than the number of training rows{condition} (n_samples = {row_count}). "
            "Choose a smaller k, or add rows."
        )


def check_rectangular(name: str, rows: Any) -> None:
    """Check that the rows of a nested list have equal lengths."""
    if isinstance(rows, list | tuple):
        try:
            np.shape(rows)
        except ValueError:
            raise ValueError(f"The rows of {name} have different lengths. Give each the same columns.") from None


def check_no_text(name: str, column: pd.Series) -> None:
    for value in column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]:
        if isinstance(value, str) or not isinstance(value, Collection):  # scikit-learn reports a nested collection
            raise ValueError(f"{name} holds {quote_value(value)}, which is not a number. Correct it or drop its row.")


def is_simple_array(value: object, ndim: int, dtype_kinds: str) -> bool:
    """Return whether `value` can skip scikit-learn's checks, which would take longer than a small search."""
    return type(value) is np.ndarray and value.ndim == ndim and value.dtype.kind in dtype_kinds and value.size > 0
