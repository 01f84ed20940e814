import numpy as np

from knn_core import KNNClassifier
from knn_core.model_selection.search_cost import count_affordable_queries, estimate_tuning_cost


def test_long_ties_reduce_affordable_queries():
    rng = np.random.RandomState(0)
    X, y = rng.randint(2, size=(40_000, 40)), rng.randint(2, size=40_000)
    assert count_affordable_queries(KNNClassifier().fit(X, y), 30_000) > 30_000
    assert count_affordable_queries(KNNClassifier(metric="chebyshev").fit(X, y), 30_000) < 3000


def test_tuning_cost_depends_on_the_metric():
    euclidean, manhattan, cubic = (
        estimate_tuning_cost(KNNClassifier(metric="minkowski", p=p), 10_000, 50) for p in (2, 1, 3)
    )
    assert euclidean < manhattan < cubic
