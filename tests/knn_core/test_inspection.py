import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, KNNRegressor
from knn_core.inspection import predict_with_ties, select_training_rows


@pytest.mark.parametrize(
    ("model", "expected"),
    [(KNNClassifier(2), [False, True]), (KNNClassifier(2, threshold=0.5), [False] * 2), (KNNRegressor(2), [False] * 2)],
    ids=str,
)
def test_tied_votes_are_reported(model, expected):
    queries = [[0], [9]]
    predictions, is_tied = predict_with_ties(model.fit([[0], [1], [8]], [0, 0, 1]), queries)
    assert list(predictions) == list(model.predict(queries))
    assert list(is_tied) == expected


def test_training_rows_keep_names_and_categories():
    X = pd.DataFrame({"size": [1.0, 2.0, np.nan], "kind": pd.Categorical(["a", None, "b"])})
    model = KNNClassifier(1, gaps="fill").fit(X, [0, 1, 0])
    pd.testing.assert_frame_equal(select_training_rows(model, np.arange(3)), X)
