"""Figures for the course's data sets that were computed without knn_core: in exact arithmetic, or in R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, datasets, error_curve

LEAVE_ONE_OUT_ERRORS = pd.read_csv(Path(__file__).parent / "reference" / "iris_leave_one_out.csv", index_col="k")
IRIS = datasets.iris()
TRAIN, TEST = datasets.get_iris_laboratory_split()


def fit_laboratory_model(scaling):
    return KNNClassifier(7, scaling=scaling).fit(IRIS.X[TRAIN], IRIS.y[TRAIN])


@pytest.mark.parametrize(
    ("factor", "accuracy"),
    [(0.1, 0), (0.2981, 0), (0.2982, 1), (1, 1), (3.2659, 1), (3.2661, 0.3), (10, 0.3), (100, 0.3)],
)
def test_example_one_accuracy(factor, accuracy):
    dataset = datasets.example_one()
    assert 1 - error_curve(KNNClassifier(), dataset.X * [factor, 1], dataset.y, [1]).error[1] == pytest.approx(accuracy)


@pytest.mark.parametrize("column", LEAVE_ONE_OUT_ERRORS)
def test_iris_leave_one_out_errors(column):
    features, metric, *scaling = column.split("_")
    dataset = datasets.load_iris_petals() if features == "petals" else IRIS
    model = KNNClassifier(metric=metric, scaling=scaling[0] if scaling else "none")
    curve = error_curve(model, dataset.X, dataset.y, range(1, 150))
    np.testing.assert_allclose(150 * curve.error, LEAVE_ONE_OUT_ERRORS[column], atol=1e-6)


def test_petal_training_errors():
    petals, indices = datasets.load_iris_petals(), np.arange(150)
    curve = error_curve(KNNClassifier(), petals.X, petals.y, [1, 2, 3, 5, 7], cv=[(indices, indices)])
    np.testing.assert_allclose(150 * curve.error, [1, 3.5, 4, 6, 5])


@pytest.mark.parametrize(("scaling", "row_numbers"), [("none", [71, 84, 107]), ("standard", [84, 107, 134])])
def test_laboratory_misclassified_rows(scaling, row_numbers):
    is_wrong = fit_laboratory_model(scaling).predict(IRIS.X[TEST]) != IRIS.y[TEST]
    assert list(TEST[is_wrong] + 1) == row_numbers


def test_laboratory_row_134_has_eight_voters():
    voters = fit_laboratory_model("none").voters(IRIS.X[133])
    assert list(np.bincount(IRIS.y[TRAIN][voters.rows])) == [0, 3, 5]


def test_laboratory_distances_use_divisor_n_minus_one():
    voters = fit_laboratory_model("standard").voters(IRIS.X[5])
    assert list(voters.distances.round(3)) == [0.225, 0.444, 0.503, 0.554, 0.6, 0.652, 0.906]


@pytest.mark.parametrize(("grams_per_unit", "accuracy"), [(1, 0.75), (100, 0.94), (1000, 0.92)])
def test_penguin_accuracy_depends_on_units(grams_per_unit, accuracy):
    dataset = datasets.penguins().select_columns(0, 3)
    model = KNNClassifier(distance_ties="first", vote_ties="lowest")  # scikit-learn's rules
    error = error_curve(model, dataset.X / [1, grams_per_unit], dataset.y, [7]).error[7]
    assert 1 - error == pytest.approx(accuracy, abs=0.01)
