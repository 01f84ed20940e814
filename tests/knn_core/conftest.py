import tracemalloc

import pytest

from knn_core import KNNClassifier
from knn_core._search.exact_search import ExactSearch


@pytest.fixture
def fit_classifier():
    def fit(X, labels, k=1, **parameters):
        return KNNClassifier(k, **parameters).fit(X, list(labels))

    return fit


@pytest.fixture
def force_algorithm(monkeypatch):
    def force(algorithm):
        monkeypatch.setattr(ExactSearch, "select_algorithm", lambda *_: (algorithm, 1))

    return force


@pytest.fixture
def measure_peak_bytes():
    def measure(function, *arguments):
        tracemalloc.start()
        try:
            function(*arguments)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    return measure
