"""Check the claims of the distance-and-scale lesson against its experiments."""

import numpy as np
import pytest

from knn_core import datasets
from pages.course.lessons.distance_and_scale import metrics, scalers, units
from tests.support.step_helpers import decode_figure, get_answer_settings

SCALINGS = ("standard", "iqr", "minmax")


def compute_mean_error(dataset_name, scaling):
    return scalers.compute_leave_one_out_errors(dataset_name, scaling).mean()


def compute_detour_distance(a, b, c):
    return metrics.compute_distance(a, b, "cosine") + metrics.compute_distance(b, c, "cosine")


def test_stretched_view_is_filled_by_data():
    plane = decode_figure(units.sweep_multiplier("stretched").figure)["rows"][0]["panels"][0]
    low, high = (units.MULTIPLIER.select_frame(10, plane["y"][limit]["each"]) for limit in ("low", "high"))
    assert np.ptp(datasets.example_one().X[:, 1]) > (high - low) / 3


def test_mass_dominates_in_grams_only():
    proportions = units.sweep_mass_unit().mass_proportions
    assert proportions[0] > 0.99
    assert proportions[-1] < 0.05


def test_intermediate_unit_is_most_accurate():
    accuracies = units.sweep_mass_unit().accuracies
    assert 0 < np.argmax(accuracies) < len(accuracies) - 1


@pytest.mark.parametrize("unit", ["m", "cm"])
def test_shift_preserves_voters(unit):
    assert not any(units.sweep_flipper_shift(unit).changed_counts)


def test_unit_scales_squared_difference_quadratically():
    ratio = units.sweep_flipper_shift("cm").flipper_term / units.sweep_flipper_shift("m").flipper_term
    assert ratio == pytest.approx(100**2)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_scaling_cancels_unit(scaling):
    assert scalers.scale_penguins(scaling, "g").accuracy == scalers.scale_penguins(scaling, "kg").accuracy


@pytest.mark.parametrize("scaling", SCALINGS)
def test_scaling_lowers_wine_error(scaling):
    assert compute_mean_error("Wine", scaling) < compute_mean_error("Wine", "none") / 4


@pytest.mark.parametrize("scaling", SCALINGS)
def test_scaling_raises_iris_error(scaling):
    assert compute_mean_error("Iris", scaling) > compute_mean_error("Iris", "none")


def test_batch_scaler_fails_on_single_species():
    expected_count = scalers.classify_batch("training", "gentoo").correct_count
    assert scalers.classify_batch("batch", "gentoo").correct_count < expected_count / 2


def test_iqr_is_more_robust_than_sd():
    spread_ratios = scalers.sweep_outlier_mass("standard").spread_ratios
    assert spread_ratios["iqr"].max() < 1.15
    assert spread_ratios["standard"][-1] > 10


def test_rotating_b_breaks_triangle_inequality():
    settings = get_answer_settings("distance-and-scale/cosine", "by-direction")
    a, b, c = (settings[name] for name in "abc")
    assert compute_detour_distance(a, b, c) < metrics.compute_distance(a, c, "cosine")


def test_shortening_b_preserves_detour_distance():
    settings = get_answer_settings("distance-and-scale/cosine", "by-length")
    a, b, c = (settings[name] for name in "abc")
    default_distance = compute_detour_distance(a, metrics.VECTOR_B.default, c)
    assert compute_detour_distance(a, b, c) == pytest.approx(default_distance)
    assert default_distance > metrics.compute_distance(a, c, "cosine")
