"""The version that students read is the oracle for the estimators, wherever nothing ties."""

import numpy as np
import pytest

from knn_core import KNNClassifier, KNNRegressor, by_hand, error_curve

pytestmark = pytest.mark.parametrize("k", [1, 3, 9])


@pytest.fixture(params=[(12, 1), (40, 2), (100, 3), (40, 20)], ids=str)
def sample(request):
    row_count, column_count = request.param
    rng = np.random.RandomState(row_count)
    X, queries = rng.randn(row_count, column_count).tolist(), rng.randn(15, column_count).tolist()
    return X, rng.choice(["yes", "no"], row_count).tolist(), queries


def test_neighbors_match(sample, k):
    X, labels, queries = sample
    distances, indices = KNNClassifier(k).fit(X, labels).kneighbors(queries)
    assert indices.tolist() == [by_hand.nearest(X, query, k) for query in queries]
    assert distances[0] == pytest.approx([by_hand.distance(X[index], queries[0]) for index in indices[0]])


def test_classification_matches(sample, k):
    X, labels, queries = sample
    expected = [by_hand.classify(X, labels, query, k) for query in queries]
    assert KNNClassifier(k).fit(X, labels).predict(queries).tolist() == expected


def test_regression_matches(sample, k):
    X, _, queries = sample
    targets = np.sin(np.arange(len(X))).tolist()
    expected = [by_hand.regress(X, targets, query, k) for query in queries]
    assert KNNRegressor(k).fit(X, targets).predict(queries) == pytest.approx(expected)


def test_leave_one_out_error_matches(sample, k):
    X, labels, _ = sample
    expected = by_hand.compute_leave_one_out_error(X, labels, k)
    assert error_curve(KNNClassifier(), X, labels, [k]).error[k] == pytest.approx(expected)
