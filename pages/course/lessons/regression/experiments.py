"""Experiments on k-NN regression with one feature and a known regression function."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knn_core import KNNRegressor, error_curve
from knn_core._arrays import FloatArray
from knn_core.inspection import find_neighbors, get_targets
from knn_core.voting import average_targets
from pages.board.common_layers import (
    build_estimate_readout,
    build_horizontal_line,
    build_k_axis,
    build_line_with_error_band,
)
from pages.board.model_layers import build_regression_rule
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Axis, ChartPanel, LegendEntry, Line, PanelRow, PerFrame, PlanePanel, Points, Readout
from pages.course.distributions import Estimate
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import PointSetting
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR
from pages.workers.cache import cache_in_worker

TRAIN_SIZE = 40
TEST_SIZE = 1000
NOISE_SD = 0.7
REPETITIONS = 100
DISPLAYED_FIT_COUNT = 12
X_LABEL = "distance along the path, x (km)"
Y_LABEL = "height, y (m)"
CURVE_LEGEND = [
    LegendEntry("line", "k-NN's prediction", "accent"),
    LegendEntry("line", "the true ground", dash="dashed"),
]

K_VALUES = range(1, TRAIN_SIZE + 1)
K = build_k_slider(K_VALUES, 3, marks=(1, 3, 10, TRAIN_SIZE))
QUERY = PointSetting("q", (3.5, 0.0), ((0, 10), (0, 0)), (0.05, 1))
EXTRAPOLATION_QUERY = PointSetting("q", (9.0, 0.0), ((-4, 16), (0, 0)), (0.05, 1))


def compute_true_height(x: FloatArray) -> FloatArray:
    return 2 + 0.5 * x + 1.5 * np.sin(x)


def _sample_readings(n: int, rng: np.random.RandomState) -> tuple[FloatArray, FloatArray]:
    """Return `n` positions in [0, 10], of shape (n, 1), and the noisy height at each."""
    x = rng.choice(10_001, n, replace=False) / 1000  # distinct, so that a curve can interpolate every point
    return x[:, None], (compute_true_height(x) + NOISE_SD * rng.randn(n)).round(2)


def fit_model(k: int, weights: str, seed: int) -> KNNRegressor:
    return KNNRegressor(k, weights=weights).fit(*_sample_readings(TRAIN_SIZE, np.random.RandomState(seed)))


def _predict_for_each_k(model: KNNRegressor, x: FloatArray) -> FloatArray:
    """Return the predictions at `x`, of shape (len(K_VALUES), len(x))."""
    predictions = np.empty((len(K_VALUES), len(x)))
    for batch in find_neighbors(model, x[:, None], TRAIN_SIZE):
        means = average_targets(batch, get_targets(model), np.array(K_VALUES), model.weights)
        predictions[:, batch.query_indices] = means.T
    return predictions


def _build_captions(weights: str, prefix: str = "") -> PerFrame:
    weighting = "equal weights" if weights == "uniform" else "weights of 1/distance"
    return PerFrame(
        f"{CAPTION_DETAILS_SEPARATOR}{prefix}k = {k}, {weighting}, no scaling. Points as near as the k-th also count."
        for k in K_VALUES
    )


def _build_fit_panel(weights: str, seed: int, query: PointSetting | None) -> PlanePanel:
    """Plot the training points, the true curve and the fit for each k, over the range of `query`."""
    X, y = _sample_readings(TRAIN_SIZE, np.random.RandomState(seed))
    model = KNNRegressor(1, weights=weights).fit(X, y)
    x_min, x_max = (query or QUERY).window[0]
    x = np.union1d(np.linspace(x_min, x_max, 701).round(3), X[:, 0])
    predictions = _predict_for_each_k(model, x).round(2)
    is_interpolated = (x >= 0) & (x <= 10)
    extrapolation_masks = [mask for mask in (x <= 0, x >= 10) if mask.sum() > 1]
    return PlanePanel(
        Axis(X_LABEL, x_min, x_max),
        Axis(Y_LABEL, -1, 11 if x_max > 10 else 10, margin_em=3),
        Points(np.column_stack([X, y]), np.zeros(TRAIN_SIZE, int), color="muted"),
        handles=[query.build_handle()] if query else [],
        rule=build_regression_rule(model, PerFrame(K_VALUES)) if query else None,
        layers=[
            Line(x, compute_true_height(x).round(3), "dashed", 1.6, color="ink"),
            Line(x[is_interpolated], PerFrame(predictions[:, is_interpolated])),
            *(Line(x[mask], PerFrame(predictions[:, mask]), hide_until_answered=True) for mask in extrapolation_masks),
        ],
        equal_aspect=False,
    )


@cache_in_worker
def build_regression_figure(
    weights: str, seed: int, query: PointSetting, is_prediction_hidden: bool = False
) -> SerializedFigure:
    """Plot the fit for each k with a draggable `query`."""
    plane = replace(_build_fit_panel(weights, seed, query), hide_prediction_until_answered=is_prediction_hidden)
    return serialize_figure(
        PanelRow(plane),
        legend_entries=[*CURVE_LEGEND, LegendEntry("reach", "the neighbours' reach")],
        caption=_build_captions(weights),
    )


class ErrorResult(NamedTuple):
    figure: SerializedFigure
    train_errors: FloatArray
    test_errors: FloatArray


@cache_in_worker
def run_error_experiment(weights: str, seed: int) -> ErrorResult:
    """Compute the training and test mean squared error for each k."""
    rng = np.random.RandomState(seed)
    X_train, y_train = _sample_readings(TRAIN_SIZE, rng)
    X_test, y_test = _sample_readings(TEST_SIZE, rng)
    X = np.concatenate([X_train, X_test])
    y = np.concatenate([y_train, y_test])
    train, test = np.split(np.arange(len(y)), [TRAIN_SIZE])
    model = KNNRegressor(weights=weights)
    train_errors = error_curve(model, X, y, K_VALUES, [(train, train)]).error.to_numpy()
    test_error = Estimate(*error_curve(model, X, y, K_VALUES, [(train, test)]).to_numpy().T)

    k_axis = build_k_axis(K_VALUES)
    layers = [
        build_horizontal_line(
            k_axis, NOISE_SD**2, color="ink", dash="dotted", label="the noise alone", hide_until_answered=True
        ),
        Line(K_VALUES, train_errors, "dashed", color="muted", label="training error", trace_until_answered=True),
        *build_line_with_error_band(K_VALUES, test_error, label="test error", trace_until_answered=True),
    ]
    figure = serialize_figure(
        PanelRow(_build_fit_panel(weights, seed, None), size=0.85),
        PanelRow(ChartPanel(k_axis, Axis("MSE (m²)", 0, 1.5), layers, cursor_positions=K_VALUES)),
        legend_entries=CURVE_LEGEND,
        readouts=[
            Readout("Training error", PerFrame(f"{error:.3f}" for error in train_errors), "muted"),
            build_estimate_readout(f"Test error, on {TEST_SIZE:,} new readings", test_error, is_percent=False),
        ],
        caption=_build_captions(weights, "± is two standard errors. "),
    )
    return ErrorResult(figure, train_errors, test_error.mean)


class BiasVarianceResult(NamedTuple):
    figure: SerializedFigure
    bias_squared: FloatArray
    variance: FloatArray


@cache_in_worker
def run_bias_variance_experiment(seed: int) -> BiasVarianceResult:
    """Estimate the squared bias and the variance for each k, over independent training sets."""
    rng = np.random.RandomState(seed)
    x = np.linspace(0.05, 9.95, 100).round(2)
    models = (KNNRegressor().fit(*_sample_readings(TRAIN_SIZE, rng)) for _ in range(REPETITIONS))
    fits = np.array([_predict_for_each_k(model, x) for model in models])  # shape (repetition, k, x)
    mean_fit = fits.mean(axis=0)
    variance = fits.var(axis=0).mean(axis=1)
    bias_squared = ((mean_fit - compute_true_height(x)) ** 2).mean(axis=1)

    fit_lines = [
        Line(x, PerFrame(fit.round(2)), width=1, alpha=0.4, color="cool") for fit in fits[:DISPLAYED_FIT_COUNT]
    ]
    fit_lines[0].label = "one survey's fit"
    fit_lines += [
        Line(x, compute_true_height(x), "dashed", 1.6, color="ink", label="the true ground"),
        Line(x, PerFrame(mean_fit.round(2)), color="warm", label="the average fit"),
    ]
    displayed_total = bias_squared.round(2) + variance.round(2)  # round first, so that the three readouts add up
    error_lines, readouts = [], []
    for label, values, displayed_values, color, dash in (
        ("Bias²", bias_squared, bias_squared.round(2), "warm", "dashed"),
        ("Variance", variance, variance.round(2), "cool", "dotted"),
        ("Bias² + variance", bias_squared + variance, displayed_total, "accent", "solid"),
    ):
        error_lines.append(Line(K_VALUES, values, dash, color=color, label=label, trace_until_answered=True))
        readouts.append(Readout(label, PerFrame(f"{value:.2f}" for value in displayed_values), color))
    figure = serialize_figure(
        PanelRow(ChartPanel(Axis(X_LABEL, 0, 10), Axis(Y_LABEL, 0, 10), fit_lines), size=1.25),
        PanelRow(ChartPanel(build_k_axis(K_VALUES), Axis("error (m²)", 0, 1), error_lines, cursor_positions=K_VALUES)),
        readouts=readouts,
        caption=_build_captions(
            "uniform", f"Estimated from {REPETITIONS} surveys, of which {DISPLAYED_FIT_COUNT} are drawn. "
        ),
    )
    return BiasVarianceResult(figure, bias_squared, variance)
