"""Check the claims of the regression lesson against its experiments."""

import pytest

from pages.course.lessons.regression import experiments
from tests.support.step_helpers import decode_figure


def test_bias_and_variance_readouts_add_up():
    readouts = decode_figure(experiments.run_bias_variance_experiment(1).figure)["readouts"]
    for texts in zip(*(readout["value"]["each"] for readout in readouts), strict=True):
        bias_squared, variance, total = map(float, texts)
        assert bias_squared + variance == pytest.approx(total)


def test_larger_k_trades_variance_for_bias(lesson_seed):
    _, bias_squared, variance = experiments.run_bias_variance_experiment(lesson_seed)
    assert bias_squared[9] > bias_squared[0]
    assert variance[9] < variance[0]


def test_distance_weights_interpolate_training_points(lesson_seed):
    assert experiments.run_error_experiment("distance", lesson_seed).train_errors.max() < 1e-12


def test_extrapolation_is_constant(lesson_seed):
    near, far = experiments.fit_model(3, "uniform", lesson_seed).predict([[11], [16]])
    assert near == far
