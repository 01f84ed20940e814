import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, KNNRegressor


@pytest.mark.parametrize("labels", [[1, 2, 50], ["Mild", "None", "nan"], ["0.5", "1.5", "2.5"]])
def test_labels_are_returned_unchanged(fit_classifier, labels):
    X = [[1], [2], [3]]
    model = fit_classifier(X, labels)
    assert list(model.classes_) == list(model.predict(X)) == labels


@pytest.mark.parametrize(
    ("estimator", "y", "message"),
    [
        (KNNClassifier, [0.5, 1.5], "regression target"),
        (KNNClassifier, ["A", None], "missing"),
        (KNNClassifier, ["A", np.nan], "missing"),
        (KNNClassifier, pd.Series(["A", 1]), "mix text and numbers"),
        (KNNRegressor, np.array(["a", "b"]), "y holds 'a'"),
        (KNNRegressor, [[1], [1, 2]], "rows of y have different lengths"),
    ],
)
def test_invalid_targets_are_rejected(estimator, y, message):
    with pytest.raises(ValueError, match=message):
        estimator(1).fit([[1], [2]], y)
