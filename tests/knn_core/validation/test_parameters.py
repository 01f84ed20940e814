import numpy as np
import pytest

from knn_core.distances import METRICS

X = [[1], [2], [3]]


@pytest.mark.parametrize(
    "parameters",
    [
        {"k": 0},
        {"k": 1.5},
        {"k": True},
        {"metric": "l2"},
        {"scaling": None},
        {"weights": "near"},
        {"p": 1},
        {"p": 0, "metric": "minkowski"},
        {"distance_ties": "x"},
        {"vote_ties": "x"},
        {"gaps": "x"},
        {"random_state": -1},
        {"threshold": 30},
        {"positive": "C", "threshold": 0.3},
    ],
    ids=str,
)
def test_error_names_the_parameter(fit_classifier, parameters):
    with pytest.raises(ValueError, match=f"^{next(iter(parameters))} "):
        fit_classifier(X, "ABA", **parameters)


@pytest.mark.parametrize(
    ("parameters", "text"),
    [({"k": np.int64(0)}, "0"), ({"metric": np.str_("l2")}, "'l2'"), ({"p": np.float64(-1)}, "-1.0")],
)
def test_error_shows_numpy_scalars_as_python_values(fit_classifier, parameters, text):
    with pytest.raises(ValueError, match=rf"got {text}\.$"):
        fit_classifier(X, "ABA", **parameters)


@pytest.mark.parametrize("metric", METRICS)
def test_k_above_row_count_is_rejected(fit_classifier, metric):
    with pytest.raises(ValueError, match="k = 4 is more than"):
        fit_classifier(X, "ABA", k=4, metric=metric)


def test_threshold_needs_two_classes(fit_classifier):
    with pytest.raises(ValueError, match="exactly two classes, and there are 3"):
        fit_classifier(X, "ABC", threshold=0.3)
