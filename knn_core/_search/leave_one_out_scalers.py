"""For every training row at once, the scaler that the other rows would give.

Each function takes `X` and its scaler, and returns a scaler whose arrays have the shape of `X`.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from knn_core._arrays import FloatArray
from knn_core.scaling import Scaler, compute_quartiles, fit_scaler


def _fit_standard(X: FloatArray, scaler: Scaler) -> Scaler:
    row_count = len(X)
    z_scores = scaler.transform(X)
    z_scores = z_scores - z_scores.mean(axis=0)  # corrects for the rounding error of the mean
    variance_ratios = (row_count - 1 - z_scores**2 * row_count / (row_count - 1)) / (row_count - 2)
    spreads = scaler.spread * np.sqrt(np.where(np.isfinite(scaler.spread), variance_ratios.clip(min=1e-300), 1))
    return Scaler(scaler.center + (scaler.center - X) / (row_count - 1), spreads)


def _fit_from_quartiles(scaling: str, X: FloatArray, scaler: Scaler) -> Scaler:
    """Fit one scaler for each segment of the sorted rows, since any row between two quartiles has the same effect."""
    row_count, column_count = X.shape
    sorted_columns = np.sort(X.T).T
    quartile_starts = [int(level * (row_count - 2)) + offset for level in (0.25, 0.5, 0.75) for offset in (1, 2)]
    starts = sorted({0, 1, *quartile_starts, row_count - 1})
    scalers = [fit_scaler(compute_quartiles(sorted_columns, excluded_index=start), scaling) for start in starts]
    segments = np.zeros(X.shape, np.int8)
    for start in starts[1:]:
        segments += sorted_columns[start] <= X
    flat_indices = segments * np.intp(column_count) + np.arange(column_count)
    centers = np.take([segment_scaler.center for segment_scaler in scalers], flat_indices)
    spreads = np.take([segment_scaler.spread for segment_scaler in scalers], flat_indices)
    return Scaler(centers, spreads)


# A scaling that is not listed is refitted for each row.
LEAVE_ONE_OUT_SCALINGS: dict[str, Callable[[FloatArray, Scaler], Scaler]] = {
    "standard": _fit_standard,
    "iqr": partial(_fit_from_quartiles, "iqr"),
    "minmax": partial(_fit_from_quartiles, "minmax"),
}
