"""The shared search of cv="loo" gives what a fit for each row gives."""

from collections import Counter

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut

from knn_core import KNNClassifier, KNNRegressor, error_curve
from knn_core._search.algorithm_selection import Algorithm
from knn_core._search.leave_one_out import group_by_encoding, plan_scaled_searches
from knn_core.distances import METRICS, Cosine
from knn_core.encoding import fit_encoding
from knn_core.model_selection.cross_validation import evaluate_leave_one_out
from knn_core.neighbors import DISTANCE_TIES
from knn_core.scaling import SCALINGS, fit_scaler
from knn_core.voting import VOTE_TIES
from tests.support.exact_arithmetic import compute_exact_distances, make_lattice_sample, select_exact_voters


def assert_matches_refitting(model, X, y, ks):
    np.testing.assert_allclose(error_curve(model, X, y, ks, "loo"), error_curve(model, X, y, ks, LeaveOneOut()))


@pytest.mark.parametrize(
    "parameters", [{}, {"distance_ties": "random", "vote_ties": "nearest"}, {"weights": "distance"}], ids=str
)
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("metric", [name for name in METRICS if name != "minkowski"])
def test_every_metric_and_scaling(metric, scaling, parameters):
    rng = np.random.RandomState(2)
    X, y = rng.randint(1, 9, (45, 4)) / 10 * (1, 1, 50, 0), rng.randint(3, size=45)
    X[0, 0] = 40  # most of its column's spread
    X[1, 3] = 1  # all of its column's spread
    assert_matches_refitting(KNNClassifier(metric=metric, scaling=scaling, **parameters), X, y, range(1, 9))


@pytest.mark.parametrize("distance_ties", DISTANCE_TIES)
@pytest.mark.parametrize("vote_ties", VOTE_TIES)
@pytest.mark.parametrize("metric", ["euclidean", "rank"])
def test_every_tie_rule(metric, vote_ties, distance_ties):
    _, X, y = make_lattice_sample(7, 40)
    model = KNNClassifier(metric=metric, distance_ties=distance_ties, vote_ties=vote_ties)
    assert_matches_refitting(model, X, y, [2, 4])


@pytest.mark.parametrize("scaling", ["standard", "iqr", "minmax"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_shared_index_loses_no_voter(force_algorithm, metric, scaling):
    rng = np.random.RandomState(4)
    X, y = rng.standard_t(3, (90, 3)), rng.randn(90)
    model = KNNRegressor(metric=metric, scaling=scaling)
    expected = error_curve(model, X, y, [1, 2, 3], LeaveOneOut())
    for algorithm in (Algorithm.PRODUCT_FLOAT32, Algorithm.PRODUCT_FLOAT64, Algorithm.TREE):
        force_algorithm(algorithm)
        np.testing.assert_allclose(error_curve(model, X, y, [1, 2, 3]), expected)


@pytest.mark.parametrize("first_value", [1, 1.25])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_rows_that_leave_the_range_unchanged(metric, first_value):
    rng = np.random.RandomState(5)
    X, y = rng.randint(3, size=(40, 6)) / 2, rng.randn(40)
    X[0, 0] = first_value
    assert_matches_refitting(KNNRegressor(metric=metric, scaling="minmax", weights="distance"), X, y, [1, 4])


def test_rows_that_are_already_min_max_scaled():
    rng = np.random.RandomState(0)
    X, y = rng.rand(20, 3), rng.randn(20)
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    assert_matches_refitting(KNNRegressor(scaling="minmax", weights="distance"), X, y, [1, 4])


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("row_count", range(8, 13))
def test_quartiles_at_every_size(row_count, metric):
    X, y = np.random.RandomState(row_count).rand(row_count, 6), np.arange(float(row_count))
    assert_matches_refitting(KNNRegressor(metric=metric, scaling="iqr", weights="distance"), X, y, [3])


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_identical_row_stays_in(scaling):
    assert error_curve(KNNClassifier(scaling=scaling), [[4], [4], [9], [11]], list("ABAA"), [1]).error[1] == 2 / 4


def test_cosine_rejects_a_row_at_the_center_of_the_others():
    X = np.array([[0, 0], [1, 2], [-1, -2], [2, -1], [-2, 1], [7, 7]]) + 3
    with pytest.raises(ValueError, match="zero vector once scaled"):
        error_curve(KNNClassifier(metric="cosine", scaling="standard"), X, np.arange(6) % 2, [1])


@pytest.mark.parametrize(("seed", "row_count"), [(0, 14), (1, 14), (2, 14), (0, 45), (1, 45)])
@pytest.mark.parametrize(
    ("metric", "scaling"),
    [
        ("euclidean", "none"),
        ("euclidean", "standard"),
        ("euclidean", "minmax"),
        ("manhattan", "none"),
        ("manhattan", "minmax"),
        ("chebyshev", "none"),
        ("cosine", "none"),
        ("rank", "none"),
    ],
)
def test_ties_match_exact_arithmetic(metric, scaling, seed, row_count):
    rows, X, y = make_lattice_sample(seed, row_count)
    distances = [
        compute_exact_distances(rows[:row] + rows[row + 1 :], rows[row], metric, scaling) for row in range(row_count)
    ]
    for k in (1, 4):
        voters, losses = evaluate_leave_one_out(KNNClassifier(k, metric=metric, scaling=scaling), X, y)
        for row in range(row_count):
            expected = [index + (index >= row) for index in select_exact_voters(distances[row], k)]
            votes = Counter(y[expected])
            leading = [label for label, count in votes.items() if count == max(votes.values())]
            assert sorted(voters[row]) == expected
            assert losses[row] == pytest.approx(1 - (y[row] in leading) / len(leading))


@pytest.mark.parametrize("scaling", ["standard", "iqr", "minmax"])
@pytest.mark.parametrize("column_count", [3, 5, 40])
def test_rotation_bound_holds(scaling, column_count):
    X = np.random.RandomState(column_count).standard_t(4, (120, column_count))
    metric = Cosine(X, fit_scaler(X, scaling))
    rotated, unchanged = plan_scaled_searches(metric, scaling, np.arange(len(X)), column_count)
    assert len(rotated.indices) > 2
    assert len(rotated.indices) + len(unchanged.indices) > 20
    for row in rotated.indices:
        others = np.delete(X, row, axis=0)
        directions = Cosine(others, fit_scaler(others, scaling)).directions
        chords = np.linalg.norm(directions - np.delete(metric.directions, row, axis=0), axis=1)
        assert chords.max() <= rotated.queries[row, -2] + 1e-12


def test_rows_are_grouped_by_remaining_medians():
    X = np.array([[1, 0], [2, 0], [3, 0], [4, 1], [5, 1], [np.nan, 1], [np.nan, 2]])
    groups = group_by_encoding(fit_encoding(X, {1}))
    assert sorted(group.tolist() for group in groups) == [[0, 1], [2, 5], [3, 4]]
