import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from knn_core import KNNClassifier, KNNRegressor
from knn_core.distances import METRICS

SCALERS = {"none": FunctionTransformer, "standard": StandardScaler, "iqr": RobustScaler, "minmax": MinMaxScaler}


@pytest.mark.parametrize("model", [KNNClassifier(vote_ties="lowest"), KNNRegressor()], ids=str)
def test_passes_estimator_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert len(results) > 40
    assert [(result["check_name"], result["exception"]) for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize(
    ("model", "extra"), [(KNNClassifier(), {"predict_proba", "classes_"}), (KNNRegressor(), set())]
)
def test_only_documented_members_are_public(model, extra):
    model.fit(np.eye(6), np.arange(6) % 2)
    names = {name for name in dir(model) if not name.startswith("_")} - {*dir(BaseEstimator()), *model.get_params()}
    expected = {"fit", "predict", "score", "set_score_request", "voters", "kneighbors", "categories_", "n_features_in_"}
    assert names == expected | extra


@pytest.mark.parametrize("shape", [(25, 3), (400, 2), (200, 14)], ids=str)
@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"])
def test_predictions_match_scikit_learn(metric, scaling, shape):
    rng = np.random.RandomState(0)
    X, queries = rng.randn(*shape) * 7 + 1, rng.randn(40, shape[1]) * 7
    y = rng.randint(3, size=len(X))
    scaler = SCALERS[scaling]().fit(X)
    X_scaled, scaled_queries = scaler.transform(X), scaler.transform(queries)
    for weights in ("uniform", "distance"):
        parameters = {"metric": metric, "weights": weights, "p": 3 if metric == "minkowski" else 2}
        classifier = KNNClassifier(9, scaling=scaling, vote_ties="lowest", **parameters).fit(X, y)
        expected = KNeighborsClassifier(9, **parameters).fit(X_scaled, y).predict_proba(scaled_queries)
        np.testing.assert_allclose(classifier.predict_proba(queries), expected, atol=1e-7)
        np.testing.assert_array_equal(classifier.predict(queries), expected.argmax(axis=1))
        regressor = KNNRegressor(9, scaling=scaling, **parameters).fit(X, y)
        expected = KNeighborsRegressor(9, **parameters).fit(X_scaled, y).predict(scaled_queries)
        np.testing.assert_allclose(regressor.predict(queries), expected, atol=1e-7)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("arguments", [{}, {"n_neighbors": 11}, {"X": [[0.5, 1, -1]], "n_neighbors": 200}])
def test_kneighbors_matches_scikit_learn(metric, arguments):
    X, y = np.random.RandomState(0).randn(200, 3), np.arange(200) % 2
    model = KNNClassifier(4, metric=metric).fit(X, y)
    distances, indices = KNeighborsClassifier(4, metric=metric).fit(X, y).kneighbors(**arguments)
    np.testing.assert_allclose(model.kneighbors(**arguments)[0], distances, rtol=1e-6)
    np.testing.assert_array_equal(model.kneighbors(**arguments, return_distance=False), indices)


@pytest.mark.parametrize("metric", METRICS)
def test_kneighbors_without_queries_leaves_each_row_out(metric):
    X, y = np.random.RandomState(1).randint(1, 6, (40, 2)) / 10, np.arange(40) % 2
    model = KNNClassifier(6, metric=metric)
    distances, indices = model.fit(X, y).kneighbors()
    for row in range(len(X)):
        others = np.delete(np.arange(len(X)), row)
        (expected_distances,), (positions,) = model.fit(X[others], y[others]).kneighbors(X[[row]])
        assert list(indices[row]) == list(others[positions])
        assert distances[row] == pytest.approx(expected_distances)


def test_kneighbors_cuts_a_tie_in_row_order(fit_classifier):
    model = fit_classifier([[0.5], [0.1], [0.5], [0.1], [9]], "ABABA", k=3)
    assert model.kneighbors([[0.3]])[1].tolist() == [[0, 1, 2]]


def test_kneighbors_follows_random_priorities(fit_classifier):
    model = fit_classifier([[0.5], [0.1], [0.5], [0.1], [9]], "ABABA", k=3, distance_ties="random")
    assert list(model.kneighbors([[0.3]])[1][0]) == list(model.voters([0.3]).rows)


@pytest.mark.parametrize(("count", "message"), [(2, "once a row is left out"), (0, "n_neighbors must be an integer")])
def test_kneighbors_rejects_invalid_count(fit_classifier, count, message):
    with pytest.raises(ValueError, match=message):
        fit_classifier([[0], [1]], "AB").kneighbors(n_neighbors=count)


def test_voters_accepts_any_form_of_one_row(fit_classifier):
    table = pd.DataFrame({"a": [1, 5], "b": [1, 5]})
    model = fit_classifier(table, "AB")
    for query in ([4, 4], np.array([4, 4]), table.iloc[1], table.iloc[[1]]):
        assert list(model.voters(query).rows) == [1]


def test_fit_copies_the_rows(fit_classifier):
    X = np.array([[1.0], [5.0]])
    model = fit_classifier(X, "AB")
    X[0] = 9
    assert model.predict([[0]])[0] == "A"


@pytest.mark.parametrize("positive", ["yes", "no"])
@pytest.mark.parametrize("vote_count", [1, 3, 7, 10])
def test_threshold_is_inclusive(positive, vote_count):
    rng = np.random.RandomState(0)
    X, y = rng.randn(300, 2), rng.choice(["yes", "no"], 300, p=[0.25, 0.75])
    model = KNNClassifier(10, threshold=vote_count / 10, positive=positive).fit(X, y)
    positive_votes = (y[model.kneighbors(X, return_distance=False)] == positive).sum(axis=1)
    assert list(model.predict(X) == positive) == list(positive_votes >= vote_count)
