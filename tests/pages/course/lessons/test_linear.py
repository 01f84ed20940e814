"""Check the claims of the linear lesson against its experiments, and its models against scikit-learn's."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.neighbors import KNeighborsRegressor

from pages.course.lessons.linear import classification, regression
from tests.support.step_helpers import build_step_content, join_step_text

BAYES_RISK = classification.MIXTURE.bayes_risk


def test_least_squares_wins_on_linear_response(lesson_seed):
    result = regression.run_curvature_experiment(lesson_seed)
    assert 2.5 * result.linear_errors[0] < result.knn_errors[0] < 0.015


def test_knn_wins_on_curved_response(lesson_seed):
    result = regression.run_curvature_experiment(lesson_seed)
    assert result.linear_errors[-1] == pytest.approx(0.17, abs=0.015)
    assert result.knn_errors[-1] == pytest.approx(0.015, abs=0.005)


def test_least_squares_wins_with_noise_features(lesson_seed):
    result = regression.run_noise_experiment(lesson_seed)
    assert result.linear_errors[-1] == pytest.approx(0.23, abs=0.03)
    assert result.knn_errors[-1] == pytest.approx(0.37, abs=0.04)


@pytest.mark.parametrize("step_id", ["linear/bend", "linear/columns"])
def test_text_reports_crossover(step_id, lesson_seed):
    # Building the step raises if the two error curves never cross.
    assert "nan" not in join_step_text(build_step_content(step_id, seed=str(lesson_seed)))


def test_knn_predictions_match_grid_search():
    rng = np.random.RandomState(0)
    X = rng.uniform(-1, 1, (32, 1))
    queries = rng.uniform(-1, 1, (9, 1))
    y = regression.compute_true_response(X[:, 0]) + 0.3 * rng.randn(32)
    grid = {"n_neighbors": regression.K_VALUES[:8]}
    reference = GridSearchCV(KNeighborsRegressor(), grid, cv=LeaveOneOut(), scoring="neg_mean_squared_error").fit(X, y)
    predictions = regression.predict_with_both_models(X, y[None], queries)
    np.testing.assert_allclose(predictions.knn[0], reference.predict(queries))


def test_linear_predictions_match_scikit_learn():
    rng = np.random.RandomState(0)
    X = rng.randn(40, 3) + 5
    targets = rng.randn(2, 40)
    queries = rng.randn(9, 3)
    expected = LinearRegression().fit(X, targets.T).predict(queries).T
    np.testing.assert_allclose(regression.predict_with_both_models(X, targets, queries).linear, expected)


def test_logistic_regression_plateaus_above_bayes_risk(lesson_seed):
    errors = classification.run_learning_curve_experiment(lesson_seed).linear_errors
    assert errors[-1] == pytest.approx(errors[3], abs=0.02)
    assert errors[-1] > BAYES_RISK + 0.1


def test_knn_approaches_bayes_risk(lesson_seed):
    errors = classification.run_learning_curve_experiment(lesson_seed).knn_errors
    assert errors[3] > BAYES_RISK + 0.02
    assert errors[-1] == pytest.approx(BAYES_RISK, abs=0.02)


def test_equal_flexibility_gives_similar_error(lesson_seed):
    result = classification.run_flexibility_experiment(lesson_seed)
    knn_error = classification.FLEXIBILITY.select_frame(classification.PARAMETER_COUNT, result.knn_errors)
    assert knn_error == pytest.approx(result.linear_error, abs=0.03)


def test_error_curve_is_u_shaped(lesson_seed):
    errors = classification.run_flexibility_experiment(lesson_seed).knn_errors
    assert BAYES_RISK < errors.min() < min(errors[0], errors[-1]) - 0.02


def test_bayes_risk_matches_simulation():
    X, y = classification.MIXTURE.sample(100_000, np.random.RandomState(0))
    predictions = classification.MIXTURE.compute_densities(X).argmax(axis=0)
    assert np.mean(predictions != y) == pytest.approx(BAYES_RISK, abs=0.004)


def test_flexibility_labels_show_k():
    labels = classification.FLEXIBILITY.spec.value_labels
    assert [int(label.split()[-1]) for label in labels] == list(classification.K_VALUES)
