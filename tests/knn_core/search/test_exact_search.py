"""Every algorithm finds the voters that exact arithmetic does."""

import pickle
import weakref

import numpy as np
import pytest

from knn_core import KNNClassifier, KNNRegressor
from knn_core._search.algorithm_selection import Algorithm
from knn_core.distances import METRICS
from knn_core.inspection import find_neighbors, get_features
from tests.support.exact_arithmetic import compute_exact_distances, select_exact_voters

EUCLIDEAN_ALGORITHMS = [Algorithm.PRODUCT_FLOAT32, Algorithm.PRODUCT_FLOAT64, Algorithm.TREE]
SCAN_ALGORITHMS = [Algorithm.SCAN, Algorithm.TREE]


def find_voters(model, queries):
    voters = {}
    for neighbors in find_neighbors(model, queries, model.k):
        counts = neighbors.voter_counts[:, model.k - 1]
        for query_index, indices, count in zip(neighbors.query_indices, neighbors.indices, counts, strict=True):
            voters[query_index] = sorted(indices[:count])
    return [voters[index] for index in range(len(queries))]


def compute_integer_distances(X, query, metric):
    if metric in ("cosine", "rank"):
        return compute_exact_distances(X.tolist(), query.tolist(), metric)
    differences = np.abs(X - query).astype(object)
    if metric == "chebyshev":
        return differences.max(axis=1).tolist()
    return (differences**2 if metric == "euclidean" else differences).sum(axis=1).tolist()


@pytest.mark.parametrize("column_count", [2, 9, 40, 300])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "chebyshev", "rank"])
def test_ties_are_exact_at_any_offset_and_unit(force_algorithm, metric, column_count):
    rng = np.random.RandomState(column_count)
    shape = (128, column_count)
    # Each row differs from one pattern in a few columns, so that distances tie often at any width.
    integers = rng.randint(3, 9, column_count) + rng.randint(-2, 3, shape) * (rng.rand(*shape) < 4 / column_count)
    expected = [
        select_exact_voters(compute_integer_distances(integers[:120], query, metric), 4) for query in integers[120:]
    ]
    assert metric == "cosine" or any(len(voters) > 4 for voters in expected)
    for algorithm in EUCLIDEAN_ALGORITHMS if metric in ("euclidean", "cosine") else SCAN_ALGORITHMS:
        force_algorithm(algorithm)
        for unit, offset in [(0.1, 0), (2.54e-30, 0), (1e40, 0), (0.1, 0 if metric == "cosine" else 1e6)]:
            X, queries = np.split(integers * unit + offset, [120])
            model = KNNClassifier(4, metric=metric).fit(X, np.arange(120) % 3)
            assert find_voters(model, queries) == expected, (algorithm, unit, offset)


@pytest.mark.parametrize("column_count", [3, 64, 784])
def test_matrix_product_does_not_decide_the_order(force_algorithm, column_count):
    rng = np.random.RandomState(0)
    # Two distant clusters, within which the differences are far below the rounding error of a squared length.
    integers = rng.randint(-40, 40, (310, column_count)) + rng.choice([-(10**9), 10**9], (310, 1))
    X, queries = np.split(integers, [300])
    expected = [select_exact_voters(compute_integer_distances(X, query, "euclidean"), 3) for query in queries]
    product_scores = (X.astype(float) ** 2).sum(axis=1) - 2 * queries.astype(float) @ X.T
    assert [sorted(scores.argsort()[:3]) for scores in product_scores] != expected
    for algorithm in EUCLIDEAN_ALGORITHMS:
        force_algorithm(algorithm)
        assert find_voters(KNNClassifier(3).fit(X, np.arange(300) % 2), queries) == expected, algorithm


@pytest.mark.parametrize("factor", [1e-140, 1e19, 1e140])
@pytest.mark.parametrize(
    ("p", "algorithm"),
    [(2, Algorithm.PRODUCT_FLOAT32), (3, Algorithm.TREE), (0.5, Algorithm.TREE), (0.5, Algorithm.SCAN)],
)
def test_extreme_values_lose_no_voter(force_algorithm, p, algorithm, factor):
    X = np.random.RandomState(1).randn(220, 3).round(1)
    X[::3] *= factor
    model = KNNClassifier(3, metric="minkowski", p=p).fit(X[:200], np.arange(200) % 2)
    force_algorithm(Algorithm.BRUTE_FORCE)
    expected = find_voters(model, X[200:])
    force_algorithm(algorithm)
    assert find_voters(model, X[200:]) == expected


@pytest.mark.parametrize("model", [KNNClassifier(4), KNNClassifier(4, weights="distance"), KNNRegressor(4)], ids=str)
def test_duplicate_queries_keep_their_order(model):
    rng = np.random.RandomState(3)
    queries = rng.randint(7, size=(1500, 2))
    model.fit(queries[:100], rng.randint(3, size=100))
    expected = np.concatenate([model.predict(batch) for batch in np.split(queries, 15)])  # too small to deduplicate
    np.testing.assert_array_equal(model.predict(queries), expected)


def test_memory_is_bounded_when_every_row_ties(measure_peak_bytes):
    model = KNNClassifier(3).fit(np.zeros((2000, 2)), np.arange(2000) % 2)
    distance_matrix_bytes = 2000 * 2000 * 8
    assert measure_peak_bytes(model.predict_proba, np.ones((2000, 2))) < distance_matrix_bytes / 2


@pytest.mark.parametrize("metric", METRICS)
def test_model_has_no_reference_cycle(metric):
    X = np.random.RandomState(0).rand(300, 30)
    model = KNNClassifier(metric=metric, scaling="standard").fit(X, np.arange(300) % 2)
    model.predict(X)
    rows = weakref.ref(get_features(model))
    del model
    assert rows() is None


def test_pickle_omits_the_indexes():
    X = np.random.RandomState(0).rand(600, 30)
    model = KNNClassifier().fit(X, np.arange(600) % 3)
    initial_size = len(pickle.dumps(model))
    expected = model.predict(X)
    pickled = pickle.dumps(model)
    assert len(pickled) < 1.1 * initial_size
    np.testing.assert_array_equal(pickle.loads(pickled).predict(X), expected)
