import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from knn_core import KNNClassifier, KNNRegressor

DAYS = pd.DataFrame({"day": pd.date_range("2020", periods=2)})
MISSING_DAY = DAYS.where(DAYS.day < DAYS.day.max())


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, None, pd.NA, "tall"])
def test_invalid_value_error_names_its_column(fit_classifier, value):
    valid = pd.DataFrame({"mass": [1, 2], "height": [3, 4]})
    invalid = pd.DataFrame({"mass": [1, 2], "height": [3, value]})
    with pytest.raises(ValueError, match="Column 'height'"):
        fit_classifier(invalid, "AB")
    with pytest.raises(ValueError, match="Column 'height'"):
        fit_classifier(valid, "AB").predict(invalid)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, 2], [1]], "rows of X have different lengths"),
        (np.array([["1", "b"]] * 2), "Column 1 holds 'b'"),
        ([[1, "b"]] * 2, "Column 1 holds 'b'"),
        (pd.DataFrame(np.nan, [0, 1], np.array([3, 4])), "Column 3 has a missing value"),
        (MISSING_DAY, "'day' has a missing value .* row 1"),
        (MISSING_DAY.assign(size=1.0), "'day' has a missing value .* row 1"),
        (MISSING_DAY - DAYS.day[0], "'day' has a missing value .* row 1"),
        (MISSING_DAY.to_numpy(), "Column 0 has a missing value .* row 1"),
        (sparse.eye_array(100_000), "limit is 25,000,000"),
    ],
)
def test_invalid_features_are_rejected(fit_classifier, X, message):
    with pytest.raises(ValueError, match=message):
        fit_classifier(X, "AB")


@pytest.mark.parametrize(
    ("query", "message"),
    [([1, [2, 3]], "rows of the query"), (["a", "b"], "Column 0 holds 'a'"), (np.eye(2), "one row, got 2")],
)
def test_invalid_query_is_rejected(fit_classifier, query, message):
    with pytest.raises(ValueError, match=message):
        fit_classifier(np.eye(2), "AB").voters(query)


def test_dates_count_in_seconds(fit_classifier):
    model = fit_classifier(DAYS.astype("datetime64[ns]"), "AB", k=2)
    assert list(model.voters(DAYS.astype("datetime64[s]")[:1]).distances) == [0, 86_400]


def test_sparse_pipeline_matches_scikit_learn():
    X = np.random.RandomState(0).randint(4, size=(200, 2))
    y = X.sum(axis=1) % 2
    actual, expected = (
        make_pipeline(OneHotEncoder(), model).fit(X, y).predict(X)
        for model in (KNNClassifier(), KNeighborsClassifier())
    )
    assert list(actual) == list(expected)


def test_sparse_query_has_voters():
    X = sparse.csr_array(np.eye(6))
    assert list(KNNRegressor(1).fit(X, range(6)).voters(X[[4]]).rows) == [4]
