"""Time knn_core against scikit-learn. Run `python -m benchmarks.core [SUITE ...]`, with keys of `SUITES`."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from knn_core import KNNClassifier, KNNRegressor, datasets, error_curve
from pages.board.decision_regions import build_grid, compute_decision_regions

COLUMN_COUNTS = (20, 64, 300, 784)
METRICS = ("euclidean", "cosine", "manhattan")
MAX_RUNS = 5
TIME_LIMIT_SECONDS = 3


def measure_best_seconds(function: Callable[[], object]) -> float:
    durations: list[float] = []
    time.sleep(0.1)  # the previous library's threads keep spinning for a moment
    while len(durations) < MAX_RUNS and sum(durations) < TIME_LIMIT_SECONDS:
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return min(durations)


def print_comparison(title: str, function: Callable[[], object], reference: Callable[[], object]) -> None:
    seconds = measure_best_seconds(function)
    reference_seconds = measure_best_seconds(reference)
    ratio = seconds / reference_seconds
    summary = f"{ratio:.2f}× its time" if ratio > 0.1 else f"{1 / ratio:.0f}× as fast"
    print(f"{title}: {1000 * seconds:,.1f} ms against {1000 * reference_seconds:,.1f} ms, {summary}", flush=True)


def make_sample(
    row_count: int, column_count: int, class_count: int = 3, value_count: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return normal noise with random labels. With `value_count`, the features are small integers, which tie."""
    rng = np.random.RandomState(row_count + column_count)
    shape = (row_count, column_count)
    X = rng.randint(value_count, size=shape).astype(float) if value_count else rng.randn(*shape)
    return X, rng.randint(class_count, size=row_count)


def compare_fit_and_predict(
    title: str,
    row_count: int,
    column_count: int,
    query_count: int,
    *,
    k: int = 5,
    method: str = "predict",
    is_regression: bool = False,
    class_count: int = 3,
    value_count: int | None = None,
    **parameters: object,
) -> None:
    X, y = make_sample(row_count + query_count, column_count, class_count, value_count)

    def run(estimator: type[BaseEstimator]) -> object:
        model = estimator(k, **parameters).fit(X[:row_count], y[:row_count])
        return getattr(model, method)(X[row_count:])

    estimator = KNNRegressor if is_regression else KNNClassifier
    reference = KNeighborsRegressor if is_regression else KNeighborsClassifier
    title = f"{title}, {row_count:,} × {column_count}, {query_count:,} queries"
    print_comparison(title, partial(run, estimator), partial(run, reference))


def compare_widths() -> None:
    for metric, column_count in product(METRICS, COLUMN_COUNTS):
        compare_fit_and_predict(metric, 10_000, column_count, 500 if metric == "manhattan" else 2500, metric=metric)


def compare_shapes() -> None:
    for shape in [(150, 4, 50), (1000, 100, 300), (10_000, 5, 2500), (100_000, 2, 20_000), (100_000, 10, 5000)]:
        compare_fit_and_predict("euclidean", *shape)
    compare_fit_and_predict("few queries", 10_000, 784, 50)


def compare_options() -> None:
    cases: dict[str, dict[str, Any]] = {
        "chebyshev": {"metric": "chebyshev"},
        "p = 3": {"metric": "minkowski", "p": 3},
        "weights": {"weights": "distance"},
        "regression": {"is_regression": True},
        "predict_proba": {"method": "predict_proba"},
        "50 classes": {"class_count": 50},
        "k = 100": {"k": 100},
        "0 or 1": {"value_count": 2},
    }
    for title, arguments in cases.items():
        compare_fit_and_predict(title, 1000, 20, 250, **arguments)
        compare_fit_and_predict(title, 10_000, 20, 250 if title == "p = 3" else 2500, **arguments)
    for shape in ((1000, 3, 250), (20_000, 3, 5000)):
        compare_fit_and_predict("four values", *shape, value_count=4)


def predict_each_row(model: BaseEstimator, X: np.ndarray) -> list[np.ndarray]:
    return [model.predict(X[[row]]) for row in range(len(X))]


def compare_single_queries() -> None:
    for row_count, column_count in ((1000, 4), (100_000, 4), (10_000, 300)):
        X, y = make_sample(row_count + 100, column_count)
        print_comparison(
            f"100 single queries, {row_count:,} × {column_count}",
            partial(predict_each_row, KNNClassifier(5).fit(X[100:], y[100:]), X[:100]),
            partial(predict_each_row, KNeighborsClassifier(5).fit(X[100:], y[100:]), X[:100]),
        )


def compare_tuning() -> None:
    cv = StratifiedKFold(5)
    ks = range(1, 51)
    for metric, column_count in product(METRICS, (COLUMN_COUNTS[0], COLUMN_COUNTS[-1])):
        X, y = make_sample(1000 if metric == "manhattan" else 4000, column_count)
        search = GridSearchCV(KNeighborsClassifier(metric=metric), {"n_neighbors": ks}, cv=cv, refit=False)
        print_comparison(
            f"k = 1…50, {metric}, {len(X):,} × {column_count}",
            partial(error_curve, KNNClassifier(metric=metric), X, y, ks, cv),
            partial(search.fit, X, y),
        )


def compare_leave_one_out() -> None:
    """Time what scaling, missing values and categories add to knn_core's own leave-one-out."""
    shapes = ((150, 4), (5000, 20), (2000, 300))
    for shape, metric, scaling in product(shapes, ("euclidean", "cosine"), ("standard", "iqr", "minmax")):
        X, y = make_sample(*shape)
        print_comparison(
            f"Leave-one-out, {metric}, {scaling} against none, {shape}",
            partial(error_curve, KNNClassifier(metric=metric, scaling=scaling), X, y),
            partial(error_curve, KNNClassifier(metric=metric), X, y),
        )
    X, y = make_sample(2000, 9)
    mixed = pd.DataFrame(X).mask((X < -1) & (np.arange(9) < 2))
    mixed[8] = pd.qcut(X[:, 8], 4)
    model = KNNClassifier(scaling="standard", gaps="fill")
    print_comparison(
        "Leave-one-out, missing values and categories against neither",
        partial(error_curve, model, mixed, y),
        partial(error_curve, model, X, y),
    )


def compare_course_workloads() -> None:
    petals = datasets.load_iris_petals()
    points = build_grid((0.5, 7.5), (0, 2.7), 100, 100)
    ks = range(1, 151)
    print_comparison(
        "Iris regions for all 150 k, 100×100",
        lambda: compute_decision_regions(KNNClassifier().fit(petals.X, petals.y), points, ks),
        lambda: [KNeighborsClassifier(k).fit(petals.X, petals.y).predict(points) for k in ks],
    )
    print_comparison(
        "Import",
        partial(subprocess.run, [sys.executable, "-c", "import knn_core"]),
        partial(subprocess.run, [sys.executable, "-c", "import sklearn.neighbors"]),
    )


SUITES = {
    "widths": compare_widths,
    "shapes": compare_shapes,
    "options": compare_options,
    "single-queries": compare_single_queries,
    "tuning": compare_tuning,
    "leave-one-out": compare_leave_one_out,
    "course": compare_course_workloads,
}

if __name__ == "__main__":
    if unknown_names := set(sys.argv[1:]) - SUITES.keys():
        sys.exit(f"SUITE must be one of {', '.join(SUITES)}, got {', '.join(sorted(unknown_names))}.")
    for name in sys.argv[1:] or SUITES:
        SUITES[name]()
