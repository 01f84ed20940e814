import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_core import KNNClassifier, KNNRegressor, datasets, error_curve, tune, tune_and_test

WINE = datasets.wine()


@pytest.fixture(scope="module")
def scaled_result():
    return tune_and_test(KNNClassifier(scaling="standard"), WINE.X, WINE.y)


@pytest.fixture(scope="module")
def result_at_k4():
    return tune_and_test(KNNClassifier(), WINE.X, WINE.y, k=4, linear=True)


@pytest.fixture(scope="module")
def imbalanced_sample():
    y = np.where(np.arange(600) % 20 == 0, "buys", "does not")
    return np.random.RandomState(0).randn(600, 2) + 0.8 * (y == "buys")[:, None], y


def test_test_rows_do_not_affect_the_curve(scaled_result):
    X = WINE.X.copy()
    X[scaled_result.test] *= 1000
    result = tune_and_test(KNNClassifier(scaling="standard"), X, WINE.y)
    assert result.curve.equals(scaled_result.curve)
    assert scaled_result.error < 0.1 < result.error


def test_best_k_is_tested_by_default(scaled_result):
    assert scaled_result.curve.error[scaled_result.model.k] == scaled_result.curve.error.min()


def test_requested_k_is_tested(result_at_k4):
    assert result_at_k4.model.k == 4


def test_baseline_predicts_the_largest_class(scaled_result):
    assert scaled_result.baseline == np.mean(WINE.y[scaled_result.test] != 1)


def test_scores_match_scikit_learn(result_at_k4):
    y_test, predicted, score = WINE.y[result_at_k4.test], result_at_k4.predicted, result_at_k4.score
    precision, recall, *_ = precision_recall_fscore_support(y_test, predicted, average=None)
    assert result_at_k4.error == np.mean(predicted != y_test)
    np.testing.assert_array_equal(score.confusion, confusion_matrix(y_test, predicted))
    np.testing.assert_allclose([score.precision, score.recall], [precision, recall])


def test_tied_votes_are_flagged(result_at_k4):
    proportions = np.sort(result_at_k4.model.predict_proba(WINE.X[result_at_k4.test]))
    assert result_at_k4.tied.any()
    assert list(result_at_k4.tied) == list(proportions[:, -1] == proportions[:, -2])


def test_linear_classifier_matches_scikit_learn(result_at_k4):
    train, test = result_at_k4.train, result_at_k4.test
    reference = make_pipeline(StandardScaler(), LogisticRegression()).fit(WINE.X[train], WINE.y[train])
    assert result_at_k4.linear.error == pytest.approx(1 - reference.score(WINE.X[test], WINE.y[test]))


def test_regression_errors_match_scikit_learn():
    X = np.random.RandomState(0).rand(200, 2)
    y = X**2 @ (3, 1)
    result = tune_and_test(KNNRegressor(), X, y, linear=True)
    for score, reference in [(result.score, KNeighborsRegressor(result.model.k)), (result.linear, LinearRegression())]:
        predicted = reference.fit(X[result.train], y[result.train]).predict(X[result.test])
        assert score.error == pytest.approx(np.mean((predicted - y[result.test]) ** 2))


@pytest.mark.parametrize("has_duplicates", [False, True])
@pytest.mark.parametrize(
    "model", [KNNClassifier(), KNNClassifier(weights="distance", vote_ties="nearest"), KNNRegressor()], ids=str
)
def test_curve_matches_error_curve(model, has_duplicates):
    rng = np.random.RandomState(3)
    X, y = (rng.randint(7, size=(1500, 2)), rng.randint(3, size=1500)) if has_duplicates else (WINE.X, WINE.y)
    result = tune(model, X, y)
    pd.testing.assert_frame_equal(result.curve, error_curve(model, X, y, range(1, 51), result.plan.folds))


@pytest.mark.parametrize("vote_ties", ["random", "nearest"])
def test_confusion_matrix_agrees_with_error(vote_ties):
    result = tune(KNNClassifier(vote_ties=vote_ties), WINE.X, WINE.y)
    for score in result.scores.values():
        assert 1 - score.confusion.trace() / len(result.plan.train) == pytest.approx(score.error)


def test_with_threshold_matches_tuning_again(imbalanced_sample):
    result = tune(KNNClassifier(), *imbalanced_sample, linear=True).with_threshold(0.1, "buys")
    expected = tune(KNNClassifier(threshold=0.1, positive="buys"), *imbalanced_sample, linear=True)
    pd.testing.assert_frame_equal(result.curve, expected.curve)
    assert result.linear.error == expected.linear.error
    assert result.test(25).score.recall[0] == expected.test(25).score.recall[0] > 0


def test_constant_predictions_get_notes(imbalanced_sample):
    notes = " ".join(tune_and_test(KNNClassifier(), *imbalanced_sample, k=50).notes)
    assert "only ever predicts one class, 'does not'" in notes
    assert "no better than the baseline" in notes


def test_good_model_gets_no_notes(scaled_result):
    assert scaled_result.notes == []


@pytest.mark.parametrize("model", [KNNClassifier(), KNNRegressor()], ids=str)
def test_y_may_be_a_column(model):
    expected = tune_and_test(model, WINE.X, WINE.y)
    for y in (WINE.y[:, None], WINE.y[:, None].tolist(), pd.DataFrame(WINE.y), pd.Series(WINE.y)):
        result = tune_and_test(model, WINE.X, y)
        assert (result.error, result.baseline, result.interval) == (
            expected.error,
            expected.baseline,
            expected.interval,
        )


def test_model_keeps_feature_names():
    table = pd.DataFrame(WINE.X, columns=WINE.features)
    result = tune_and_test(KNNClassifier(scaling="standard"), table, WINE.y)
    assert list(result.model.predict(table.iloc[result.test])) == list(result.predicted)
    with pytest.raises(ValueError, match="same order"):
        result.model.predict(table.iloc[:, ::-1])


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [("knn", WINE.y, "model must be .* got str"), (KNNRegressor(), [[1], [1, 2]] * 89, "rows of y have different")],
)
def test_invalid_arguments_are_rejected(model, y, message):
    with pytest.raises(ValueError, match=message):
        tune_and_test(model, WINE.X, y)
