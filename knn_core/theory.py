"""The limits of k-NN's error as the sample grows, and a confidence interval for a measured error."""

from typing import overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binom

from knn_core._arrays import FloatArray
from knn_core._search.error_bounds import EPSILON
from knn_core._validation import check_integer, check_no_text, check_rectangular


@overload
def cover_hart_bound(bayes_risk: float, classes: int = 2) -> float: ...
@overload
def cover_hart_bound(bayes_risk: FloatArray | list[float], classes: int = 2) -> FloatArray: ...
def cover_hart_bound(bayes_risk: ArrayLike, classes: int = 2) -> float | FloatArray:
    """Return the upper bound on the limiting error of 1-NN: R*(2 - M R*/(M - 1)).

    Parameters
    ----------
    bayes_risk : float or array-like
        R*, from 0 to (M - 1)/M.
    classes : int, default=2
        M, the number of classes.

    Returns
    -------
    bound : float, or ndarray with the shape of `bayes_risk`

    Examples
    --------
    >>> cover_hart_bound(0.25)
    0.375
    """
    check_integer("classes", classes, minimum=2)
    check_rectangular("bayes_risk", bayes_risk)
    check_no_text("bayes_risk", pd.Series(np.ravel(bayes_risk)))
    risk = np.asarray(bayes_risk, dtype=float)
    chance_error = (classes - 1) / classes
    if not ((risk >= 0) & (risk <= chance_error + EPSILON)).all():
        raise ValueError(f"bayes_risk must be between 0 and {chance_error:.3g} for {classes} classes, got {risk}.")
    bound = risk * (2 - risk / chance_error)
    return bound if bound.ndim else float(bound)


def compute_risk_multiplier(k: ArrayLike) -> FloatArray:
    """Return the upper bound on k-NN's limiting error for two classes, as a multiple of the Bayes risk."""
    return 1 + np.sqrt(2 / np.asarray(k))


def compute_vote_error(posterior: float | FloatArray, k: int) -> FloatArray:
    """Return the probability that the majority of `k` labels differs from a new label.

    Each label is class 1 with probability `posterior`. A tied vote is decided at random.
    """
    predicts_one = binom.sf(k // 2, k, posterior)
    if k % 2 == 0:
        predicts_one += binom.pmf(k // 2, k, posterior) / 2
    return predicts_one * (1 - posterior) + (1 - predicts_one) * posterior


def compute_wilson_interval(proportion: float, sample_size: int, z: float = 1.96) -> tuple[float, float]:
    """Return a 95% confidence interval for `proportion`. Unlike ± 2 standard errors, it has a width at 0 and at 1."""
    center = proportion + z**2 / (2 * sample_size)
    half_width = z * (proportion * (1 - proportion) / sample_size + z**2 / (4 * sample_size**2)) ** 0.5
    denominator = 1 + z**2 / sample_size
    lower = (center - half_width) / denominator if proportion > 0 else 0.0
    upper = (center + half_width) / denominator if proportion < 1 else 1.0
    return lower, upper
