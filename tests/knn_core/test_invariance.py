"""Equivalent representations of the same data give the same voters and the same error curve."""

import numpy as np
import pytest

from knn_core import KNNClassifier, datasets, error_curve
from knn_core.distances import METRICS
from knn_core.scaling import SCALINGS

METRIC_CASES = [*((name, 2) for name in METRICS if name != "minkowski"), ("minkowski", 3), ("minkowski", 0.5)]


def compute_results(model, X, y, queries, row_ids=range(24)):
    model.fit(X, y)
    voters = [sorted(row_ids[index] for index in model.voters(query).rows) for query in queries]
    return voters, list(error_curve(model, X, y, range(1, 8)).error.round(12))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize(("metric", "p"), METRIC_CASES)
def test_results_are_invariant_to_representation(metric, p, scaling, seed):
    rng = np.random.RandomState(seed)
    X, y, queries = rng.randint(11, 19, (24, 4)) / 10, rng.randint(3, size=24), rng.randint(11, 19, (4, 4)) / 10
    model = KNNClassifier(3, metric=metric, p=p, scaling=scaling)
    expected = compute_results(model, X, y, queries)

    rows, columns = rng.permutation(len(X)), rng.permutation(4)
    assert compute_results(model, X[rows], y[rows], queries, rows) == expected
    assert compute_results(model, X[:, columns], y, queries[:, columns]) == expected
    assert compute_results(model, X, np.array(["z", "None", "a"])[y], queries) == expected
    for unit in (2.54, 10 ** rng.uniform(-12, 12)):
        assert compute_results(model, X * unit, y, queries * unit) == expected
    if metric != "cosine":
        for shift in (1e6, rng.uniform(-1e6, 1e6, 4), -X.mean(axis=0)):
            assert compute_results(model, X + shift, y, queries + shift) == expected


@pytest.mark.parametrize(
    "dataset",
    [datasets.iris(), datasets.load_iris_petals(), datasets.penguins().select_columns(0, 1)],
    ids=["iris", "petals", "bills"],
)
def test_real_data_curve_is_invariant_to_shifts(dataset):
    expected = error_curve(KNNClassifier(), dataset.X, dataset.y, range(1, 100))
    for shift in (1e6, -1e6, -5, -dataset.X.mean(axis=0)):
        curve = error_curve(KNNClassifier(), dataset.X + shift, dataset.y, range(1, 100))
        np.testing.assert_allclose(curve.error, expected.error)
