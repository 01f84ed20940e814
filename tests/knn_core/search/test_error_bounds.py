import numpy as np
import pytest


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("query", [0.3, 0.1 + 0.2])
def test_tie_survives_rounded_coordinates(fit_classifier, query, dtype):
    model = fit_classifier(np.array([[0.1], [0.5], [9], [10]], dtype), "ABAB")
    assert list(model.voters([query]).rows) == [0, 1]
    assert list(model.predict_proba([[query]])[0]) == [0.5, 0.5]


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0]])
def test_tie_survives_summation_order(fit_classifier, order):
    X = np.array([(0.1, 0.2, 0.3), (0.3, 0.2, 0.1)])[:, order]
    assert len(fit_classifier(X, "AB", metric="manhattan").voters([0, 0, 0]).rows) == 2


@pytest.mark.parametrize(
    ("X", "query"),
    [
        pytest.param([[30000], [30001]], [0], id="within R's tolerance"),
        pytest.param([[-1], [1 + 1e-12]], [0], id="twelfth digit"),
        pytest.param([[1], [2], [1e15], [2e15]], [0], id="huge outliers"),
        pytest.param([[1.7e9, 1e-8], [1.7e9, 2e-8]], [1.7e9, 0], id="huge equal column"),
        pytest.param([[1e-200], [2e-200]], [0], id="squares underflow"),
    ],
)
def test_different_distances_do_not_tie(fit_classifier, X, query):
    assert list(fit_classifier(X, range(len(X))).voters(query).rows) == [0]


@pytest.mark.parametrize("scaling", ["standard", "iqr", "minmax"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("query_time", [0.001, 0.0008])
def test_large_offset_creates_no_tie(fit_classifier, query_time, metric, scaling):
    X = np.array([[0, 0], [0.001, 1], [0.001, 1.0005], [0, 9]]) + np.array([1.7e9, 0])
    model = fit_classifier(X, "ABCD", metric=metric, scaling=scaling)
    assert list(model.voters([1.7e9 + query_time, 0.2]).rows) == [1]
