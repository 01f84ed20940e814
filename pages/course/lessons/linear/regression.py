"""Experiments that compare k-NN regression with least squares on a known regression function."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knn_core import KNNRegressor
from knn_core._arrays import FloatArray, IntArray
from knn_core.inspection import find_neighbors
from knn_core.voting import average_targets
from pages.board.common_layers import build_estimate_readout, build_line_with_error_band
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Axis, ChartPanel, Layer, LegendEntry, Line, PanelRow, PerFrame, Readout, Scatter
from pages.course.distributions import Estimate
from pages.state.parameters import Slider
from pages.state.ranges import build_linear_range
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_percent
from pages.workers.cache import RESULT_CACHE_SIZE, cache_in_worker, run_in_batches
from pages.workers.progress import track_progress

TRAIN_SIZE = 100
TEST_SIZE = 100
NOISE_SD = 0.3
REPETITIONS = 30
K_VALUES = np.arange(1, 31)
CURVATURE = Slider(
    "bend",
    1.0,
    "Bend in the truth",
    build_linear_range(0, 1, 0.05),
    format_value=format_percent,
    marks={0: "straight", 1: "curved"},
)
NOISE_FEATURE_COUNT = Slider("noise", 0, "Features of pure noise", [0, 1, 2, 3, 5, 9, 14, 19], marks=(0, 5, 19))


def compute_true_response(x: FloatArray, curvature: float = 1) -> FloatArray:
    return (1 - curvature) * x + curvature * np.sin(3 * x)


class Predictions(NamedTuple):
    linear: FloatArray  # shape (target_count, query_count)
    knn: FloatArray  # shape (target_count, query_count)
    best_ks: IntArray  # shape (target_count,)

    def compute_errors(self, true_responses: FloatArray) -> FloatArray:
        """Return the mean squared errors of least squares and of k-NN, of shape (2, target_count)."""
        return ((np.array([self.linear, self.knn]) - true_responses) ** 2).mean(axis=2)


def predict_with_both_models(X: FloatArray, targets: FloatArray, queries: FloatArray) -> Predictions:
    """Fit least squares and k-NN to each row of `targets`, of shape (target_count, len(X)), and predict `queries`.

    Each target gets the k with the lowest leave-one-out error. All targets share the neighbour searches.
    """
    model = KNNRegressor(len(K_VALUES)).fit(X, targets[0])
    squared_errors = np.zeros((len(targets), len(K_VALUES)))
    for batch in find_neighbors(model, None, len(K_VALUES)):
        residuals = average_targets(batch, targets, K_VALUES, "uniform") - targets[:, batch.query_indices, None]
        squared_errors += (residuals**2).sum(axis=1)
    best_ks = K_VALUES[squared_errors.argmin(axis=1)]

    unique_ks, k_indices = np.unique(best_ks, return_inverse=True)
    knn_predictions = np.empty((len(targets), len(queries)))
    for batch in find_neighbors(model, queries, int(best_ks.max())):
        means = average_targets(batch, targets, unique_ks, "uniform")  # shape (target, query, k)
        knn_predictions[:, batch.query_indices] = means[np.arange(len(targets)), :, k_indices]

    center = X.mean(axis=0)
    slopes = np.linalg.lstsq(X - center, targets.T, rcond=None)[0]
    linear_predictions = targets.mean(axis=1) + (queries - center) @ slopes
    return Predictions(linear_predictions.T, knn_predictions, best_ks)


class ComparisonResult(NamedTuple):
    """Each model's mean squared error from the true response, for each slider value."""

    figure: SerializedFigure
    linear_errors: FloatArray
    knn_errors: FloatArray


def _build_comparison(
    fit_layers: Sequence[Layer],
    best_ks: Iterable[int],
    errors: FloatArray,
    x_axis: Axis,
    y_axis: Axis,
    slider_values: Sequence[float],
) -> ComparisonResult:
    """Plot one repetition's fits above the mean of `errors`, which has shape (repetition, model, frame)."""
    linear_error = Estimate.from_repetitions(errors[:, 0])
    knn_error = Estimate.from_repetitions(errors[:, 1])
    error_layers = [
        *build_line_with_error_band(slider_values, linear_error, "dashed", color="earth", trace_until_answered=True),
        *build_line_with_error_band(slider_values, knn_error, trace_until_answered=True),
    ]
    fit_chart = ChartPanel(
        Axis("dose, x (0 is the usual dose)", -1, 1), Axis("response, y", -1.8, 1.8, ticks=(-1, 0, 1)), fit_layers
    )
    figure = serialize_figure(
        PanelRow(fit_chart, size=1.25),
        PanelRow(ChartPanel(x_axis, y_axis, error_layers, cursor_positions=slider_values)),
        legend_entries=[LegendEntry("line", "the truth", dash="dotted")],
        readouts=[
            build_estimate_readout("Error of the line", linear_error, "earth", is_percent=False),
            build_estimate_readout("Error of k-NN", knn_error, is_percent=False),
            Readout("k chosen here", PerFrame(map(str, best_ks))),
        ],
        caption=f"{CAPTION_DETAILS_SEPARATOR}The upper chart is one sample. The errors are mean squared gaps from the "
        f"truth, over {REPETITIONS} samples, and ± is two standard errors. Each sample's k is chosen from 1 to "
        f"{len(K_VALUES)} by leave-one-out, with Euclidean distance.",
    )
    return ComparisonResult(figure, linear_error.mean, knn_error.mean)


@cache_in_worker
def run_curvature_experiment(seed: int) -> ComparisonResult:
    """Compare both models as the true response goes from linear to sinusoidal."""
    rng = np.random.RandomState(seed)
    x = np.linspace(-1, 1, 201).round(2)
    true_responses = np.array([compute_true_response(x, curvature) for curvature in CURVATURE.values])
    repetitions = []
    for _ in track_progress(range(REPETITIONS), "Fitting both"):
        X = rng.uniform(-1, 1, (TRAIN_SIZE, 1))
        noise = NOISE_SD * rng.randn(TRAIN_SIZE)
        targets = np.array([compute_true_response(X[:, 0], curvature) + noise for curvature in CURVATURE.values])
        repetitions.append((X, targets, predict_with_both_models(X, targets, x[:, None])))
    errors = np.array([predictions.compute_errors(true_responses) for _, _, predictions in repetitions])

    X, targets, predictions = repetitions[0]
    layers = [
        Scatter(X[:, 0].round(3), PerFrame(targets.round(3)), color="muted", size=2.5, alpha=0.6),
        Line(x, PerFrame(true_responses.round(3)), "dotted", color="ink"),
        Line(x, PerFrame(predictions.linear.round(3)), "dashed", 3, color="earth", label="least squares"),
        Line(x, PerFrame(predictions.knn.round(3)), label="k-NN"),
    ]
    x_axis = Axis("bend in the truth", 0, 1, is_percent=True)
    y_axis = Axis("error (log scale)", 0.0008, 0.3, is_log=True, ticks=(0.001, 0.01, 0.1), margin_em=4.2)
    return _build_comparison(layers, predictions.best_ks, errors, x_axis, y_axis, CURVATURE.values)


@cache_in_worker
def _simulate_noise_features(repetitions: range, seed: int) -> list[tuple[FloatArray, list[Predictions]]]:
    """Return, for each repetition, the test points' informative feature and the predictions for each noise count."""
    feature_counts = [1 + noise_count for noise_count in NOISE_FEATURE_COUNT.values]
    results = []
    for repetition in track_progress(repetitions, "Fitting both"):
        rng = np.random.RandomState([seed, repetition])
        X_train, X_test = np.split(rng.uniform(-1, 1, (TRAIN_SIZE + TEST_SIZE, feature_counts[-1])), [TRAIN_SIZE])
        y_train = compute_true_response(X_train[:, 0]) + NOISE_SD * rng.randn(TRAIN_SIZE)
        frames = [predict_with_both_models(X_train[:, :d], y_train[None], X_test[:, :d]) for d in feature_counts]
        results.append((X_test[:, 0], frames))
    return results


@lru_cache(RESULT_CACHE_SIZE)
def run_noise_experiment(seed: int) -> ComparisonResult:
    """Compare both models as noise features are appended."""
    repetitions = run_in_batches(_simulate_noise_features, REPETITIONS, seed)
    errors = [
        np.hstack([frame.compute_errors(compute_true_response(x_test)) for frame in frames])
        for x_test, frames in repetitions
    ]

    x_test, frames = repetitions[0]
    x = np.linspace(-1, 1, 101).round(2)
    linear_predictions = PerFrame(frame.linear[0].round(3) for frame in frames)
    layers = [
        Line(x, compute_true_response(x).round(3), "dotted", color="ink"),
        Scatter(x_test.round(3), linear_predictions, color="earth", marker=2, size=3, label="least squares"),
        Scatter(x_test.round(3), PerFrame(frame.knn[0].round(3) for frame in frames), size=3.5, label="k-NN"),
    ]
    best_ks = [frame.best_ks[0] for frame in frames]
    counts = NOISE_FEATURE_COUNT.values
    x_axis = Axis("features of noise", 0, counts[-1])
    return _build_comparison(layers, best_ks, np.array(errors), x_axis, Axis("error", 0, 0.45), counts)
