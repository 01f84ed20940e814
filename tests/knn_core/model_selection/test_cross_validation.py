import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    LeaveOneGroupOut,
    LeavePGroupsOut,
    RepeatedKFold,
    StratifiedKFold,
)

from knn_core import KNNClassifier, KNNRegressor, datasets, error_curve
from knn_core.model_selection.cross_validation import assign_stratified_folds, evaluate_leave_one_out

WINE = datasets.wine()


def test_curve_matches_grid_search():
    X, y = np.random.RandomState(1).randn(60, 3) * [1, 10, 100], np.arange(60) % 3
    model = KNNClassifier(scaling="standard", vote_ties="lowest")
    search = GridSearchCV(model, {"k": range(1, 9)}, cv=StratifiedKFold(5)).fit(X, y)
    curve = error_curve(model, X, y, range(1, 9), StratifiedKFold(5))
    np.testing.assert_allclose(curve.error, 1 - search.cv_results_["mean_test_score"])


@pytest.mark.parametrize("cv", [4, KFold(4, shuffle=True, random_state=1)])
def test_error_is_pooled_over_rows(cv):
    X = np.c_[[1, 2, 3, 4, 11, 12, 13, 14, 30]]
    assert error_curve(KNNClassifier(), X, list("AAAABBBBC"), [1], cv).error[1] == pytest.approx(1 / 9)


def test_curve_is_mean_and_standard_error_of_losses():
    _, losses = evaluate_leave_one_out(KNNClassifier(3), WINE.X, WINE.y)
    expected = [losses.mean(), losses.std(ddof=1) / len(losses) ** 0.5]
    np.testing.assert_allclose(error_curve(KNNClassifier(), WINE.X, WINE.y, [3]).loc[3], expected)


@pytest.mark.parametrize("model", [KNNClassifier(), KNNRegressor()], ids=str)
def test_repeated_folds_do_not_shrink_standard_error(model):
    splits = list(KFold(10, shuffle=True, random_state=0).split(WINE.X))
    expected = error_curve(model, WINE.X, WINE.y, [1, 7], splits)
    np.testing.assert_allclose(error_curve(model, WINE.X, WINE.y, [1, 7], splits * 3), expected)
    reshuffled = error_curve(model, WINE.X, WINE.y, [1, 7], RepeatedKFold(n_splits=10, n_repeats=8, random_state=0))
    np.testing.assert_allclose(reshuffled.se, expected.se, rtol=0.2)


@pytest.mark.parametrize(("cv", "ungrouped_cv"), [("loo", "loo"), (LeaveOneGroupOut(), "loo"), (5, 5)], ids=str)
def test_group_of_copies_counts_as_one_row(cv, ungrouped_cv):
    X, y = WINE.X[::3], WINE.y[::3]
    indices = np.repeat(np.arange(len(y)), 3)
    curve = error_curve(KNNClassifier(), X[indices], y[indices], [1], cv, groups=indices.astype(str))
    np.testing.assert_allclose(curve, error_curve(KNNClassifier(), X, y, [1], ungrouped_cv))


@pytest.mark.parametrize("cv", [GroupShuffleSplit(3, random_state=0), GroupKFold(4), LeavePGroupsOut(1)], ids=repr)
def test_splitter_receives_original_groups(cv):
    rng = np.random.RandomState(0)
    X, y, groups = rng.rand(80, 2), rng.rand(80), rng.choice(list("qwertyuiop"), 80)
    actual = error_curve(KNNRegressor(), X, y, [1, 3], cv, groups=groups)
    expected = error_curve(KNNRegressor(), X, y, [1, 3], list(cv.split(X, y, groups)), groups=groups)
    pd.testing.assert_frame_equal(actual, expected)


@pytest.mark.parametrize("model", [KNNClassifier(), KNNClassifier(weights="distance"), KNNRegressor()], ids=str)
def test_duplicate_held_out_rows_keep_their_targets(model):
    rng = np.random.RandomState(3)
    X, y = rng.randint(7, size=(1500, 2)), rng.randint(3, size=1500)
    train, test = np.split(np.arange(1500), [100])
    small_splits = [(train, batch) for batch in np.split(test, 14)]  # too small to deduplicate
    expected = error_curve(model, X, y, [1, 4], small_splits)
    np.testing.assert_allclose(error_curve(model, X, y, [1, 4], [(train, test)]), expected)


def test_progress_counts_scored_rows():
    counts = []
    error_curve(KNNClassifier(), WINE.X, WINE.y, [1], 2, counts.append)
    assert counts == [89, 178]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ks": []}, "at least one k"),
        ({"ks": np.arange(3)}, "Every k .* got 0"),
        ({"ks": [1, 6]}, "k = 6 is more than .* once a row is left out"),
        ({"ks": [1, 5], "cv": 3}, "k = 5 is more than .* in a fold"),
        ({"cv": "ten"}, "cv must be"),
        ({"cv": np.float64(2.5)}, "cv must be .* got 2.5"),
        ({"cv": 1}, "at least 2"),
        ({"cv": 9}, "9 folds need"),
        ({"cv": []}, "no rows"),
        ({"cv": [([0, 1], [99])]}, "indices, from 0 to 5"),
        ({"cv": [([0.5, 1], [4])]}, "indices, from 0 to 5"),
        ({"cv": [1, 2]}, "a pair of lists"),
        ({"groups": [1, 2]}, "each of the 6 rows"),
        ({"groups": [None] * 6}, "none missing"),
        ({"cv": 5, "groups": [1, 2] * 3}, "there are 2"),
        ({"cv": [([0, 1], [2])], "groups": [1, 2] * 3}, "both sides"),
    ],
)
def test_invalid_arguments_are_rejected(arguments, message):
    with pytest.raises(ValueError, match=message):
        error_curve(KNNClassifier(), np.eye(6), list("ABABAB"), **{"ks": [1]} | arguments)


def test_folds_are_stratified():
    y = np.repeat([0, 1, 2], [23, 9, 2])
    folds = assign_stratified_folds(y, 5, seed=0)
    for mask in (y >= 0, y == 0, y == 1, y == 2):
        assert np.ptp(np.bincount(folds[mask], minlength=5)) <= 1


def test_folds_depend_on_the_seed():
    assert (assign_stratified_folds(WINE.y, 5, seed=0) != assign_stratified_folds(WINE.y, 5, seed=1)).any()
