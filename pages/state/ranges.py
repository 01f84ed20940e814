"""Sequences of round values for sliders."""

import numpy as np


def build_log_range(low: float, high: float, count: int) -> list[float]:
    """Return up to `count` log-spaced values from `low` to `high`, rounded to two significant digits."""
    return sorted({float(f"{value:.2g}") for value in np.geomspace(low, high, count)})


def build_linear_range(low: float, high: float, step: float) -> list[float]:
    """Return the values from `low` to `high` inclusive, without accumulated rounding error."""
    count = round((high - low) / step) + 1
    return [round(low + index * step, 10) + 0.0 for index in range(count)]  # adding 0.0 converts -0.0 to 0.0
