"""Group the rows that are copies or near-copies of one case, so that a split can keep them together.

Rows can also be equal or close by chance. New cases will then be as close to the training rows, and a score may
fairly profit from that. Each function therefore compares the rows with what independent rows would give.
"""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from knn_core._arrays import FloatArray, IntArray, hash_rows
from knn_core.estimators import KNNRegressor

MIN_CASES = 12  # for a test set and five folds
MAX_DISCRETE_VALUES = 12  # a column with more distinct values is treated as a measurement
MAX_COVERAGE = 1 / 3  # above this, independent rows are expected to repeat
MAX_COPIES = 32  # near-copies of one case that can be detected
ISOLATION_RATIO = 2.1  # other rows are this much further than a row's near-copies; a grid has ratios up to 2
MIN_EXCESS = 0.1  # the proportion of rows, beyond chance, that must have near-copies
MIN_EXCESS_OF_REST = 0.75  # where chance explains many: this much of the others, or twice as many in all
MAX_RADIUS_FACTOR = 4  # rows are linked up to this many times the typical distance between near-copies
SAMPLE_SIZE = 400


def label_equal_rows(X: FloatArray) -> IntArray:
    """Return a code from 0 for each row of `X`, which equal rows share. A missing value equals a missing value."""
    if len(np.unique(hash_rows(X))) == len(X):
        return np.arange(len(X))
    codes = np.unique(_replace_missing(X), axis=0, return_inverse=True)[1]
    return codes if codes.max() + 1 < len(X) else np.arange(len(X))


def select_first_rows(codes: IntArray) -> IntArray:
    """Return the index of the first row with each code."""
    return np.unique(codes, return_index=True)[1]


def group_exact_copies(X: FloatArray, y: np.ndarray) -> IntArray:
    """Return a code from 0 for each row, which it shares only with equal rows that chance does not explain."""
    codes = label_equal_rows(X)
    distinct_count = codes.max() + 1
    if distinct_count == len(X):
        return codes
    if distinct_count >= MIN_CASES and _estimate_coverage(X[select_first_rows(codes)]) < MAX_COVERAGE:
        return codes
    # Nor does chance make every count a multiple of one number, except in a designed experiment, where X determines y.
    labeled_codes = pd.MultiIndex.from_arrays([codes, y]).factorize()[0]
    counts = np.bincount(labeled_codes)
    copy_count = np.gcd.reduce(counts)
    if copy_count > 1 and len(counts) > distinct_count and len(X) // copy_count >= MIN_CASES:
        return labeled_codes.argsort(kind="stable").argsort() // copy_count
    return np.arange(len(X))


def _estimate_coverage(distinct_rows: FloatArray) -> float:
    """Return the expected number of `distinct_rows` that equal a row whose values are drawn from their columns."""
    expected_matches = float(len(distinct_rows))
    for column in _replace_missing(distinct_rows).T:
        values, counts = np.unique(column, return_counts=True)
        expected_matches *= ((counts / len(column)) ** 2).sum()
        if len(values) > MAX_DISCRETE_VALUES:  # a measurement could also take the unused steps between its values
            step = np.diff(values).min()
            expected_matches *= len(values) * step / (np.ptp(values) + step)
    return expected_matches


def group_near_copies(points: FloatArray) -> IntArray | None:
    """Return a code from 0 for each of the scaled `points`, which copies and near-copies share.

    Near-copies show as a jump in a point's sorted neighbour distances. Return None unless far more points have such
    a jump than chance explains.
    """
    # Discrete columns divide any table into isolated cells, so only the measurements count if there are some.
    sample = np.sort(points[sample_rows(len(points))], axis=0)
    is_measurement = np.count_nonzero(np.diff(sample, axis=0), axis=0) >= MAX_DISCRETE_VALUES
    if is_measurement.any() and not is_measurement.all():
        points = points[:, is_measurement]
    codes = label_equal_rows(points)
    distinct = points if codes.max() + 1 == len(points) else points[select_first_rows(codes)]
    if len(distinct) < 2 * MIN_CASES:
        return None
    neighbor_count = min(MAX_COPIES, len(distinct) // MIN_CASES + 1)
    model = KNNRegressor(1).fit(distinct, np.zeros(len(distinct)))
    distances = model.kneighbors(distinct[sample_rows(len(distinct))], neighbor_count + 1)[0][:, 1:]
    ratios = distances[:, 1:] / distances[:, :-1].clip(min=1e-100)
    rows, ranks = np.nonzero(ratios >= ISOLATION_RATIO)
    expected = _estimate_chance_of_jump(ratios, points.shape[1])
    required = expected + max(MIN_EXCESS, min(expected, MIN_EXCESS_OF_REST * (1 - expected)))
    if len(np.unique(rows)) < required * len(distances):
        return None

    is_last_jump = np.append(np.diff(rows) > 0, True)
    inner, outer = distances[rows, ranks][is_last_jump], distances[rows, ranks + 1][is_last_jump]
    radius = min(np.median(np.sqrt(inner * outer)), MAX_RADIUS_FACTOR * np.median(inner))
    distances, neighbors = model.kneighbors(n_neighbors=neighbor_count)
    rows, ranks = np.nonzero(distances < radius)
    links = coo_array((np.ones(len(rows), bool), (rows, neighbors[rows, ranks])), shape=(len(distinct),) * 2)
    return connected_components(links, directed=False)[1][codes]


def sample_rows(row_count: int, size: int = SAMPLE_SIZE) -> IntArray:
    """Return a sorted, reproducible sample of at most `size` row indices."""
    return np.sort(np.random.default_rng(0).permutation(row_count)[:size])


def _estimate_chance_of_jump(ratios: FloatArray, max_dimension: int) -> float:
    """Return the probability that an independent point has a ratio of `ISOLATION_RATIO` or more.

    `ratios[:, j - 1]` is the distance to neighbour j + 1 over the distance to neighbour j. Among independent points
    in D dimensions it exceeds r with probability r^(-jD). D is estimated from the median, which jumps do not move.
    """
    ranks = np.arange(1, ratios.shape[1] + 1)
    dimension = np.log(2) / max(np.median(ranks * np.log(ratios.clip(min=1))), np.log(2) / max_dimension)
    return float(1 - np.prod(1 - np.power(1 / ISOLATION_RATIO, ranks * dimension)))


def _replace_missing(X: FloatArray) -> FloatArray:
    """Replace NaN with a value below its column's range."""
    is_missing = np.isnan(X)
    return np.where(is_missing, np.nan_to_num(X).min(axis=0) - 1, X) if is_missing.any() else X
