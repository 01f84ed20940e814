"""Experiments that compare k-NN with logistic regression on two Gaussian mixtures."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression

from knn_core import KNNClassifier
from knn_core._arrays import FloatArray, IntArray
from knn_core.model_selection.cross_validation import compute_split_errors
from pages.board.common_layers import (
    build_error_bars,
    build_estimate_readout,
    build_horizontal_line,
    build_line_with_error_band,
    build_unlabeled_axes,
)
from pages.board.decision_regions import DecisionRegions, build_grid
from pages.board.model_layers import Window, build_region_grid, encode_regions
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    ChartPanel,
    GridMask,
    Layer,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    Readout,
    RegionGrid,
)
from pages.course.distributions import Estimate, Population
from pages.course.lessons.datasets import TWO_CLASSES
from pages.state.parameters import Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions, format_number, format_percent
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

WINDOW: Window = ((-3.3, 3.3), (-2.2, 2.2))
KNN_GRID_SHAPE = (90, 60)
FINE_GRID_SHAPE = (240, 160)
REPETITIONS = 10
TEST_SIZE = 1000
MAX_DISPLAYED_POINTS = 400
BAYES_BOUNDARY_LEGEND = LegendEntry("line", "Bayes boundary", dash="dashed")


class GaussianMixture(Population):
    """Two classes, each an equally weighted mixture of five isotropic Gaussians."""

    CENTERS = np.array([
        [(-2.1, 0.9), (-1.9, -0.5), (-0.6, -1.1), (-0.2, 1.1), (1.1, -1.2)],
        [(-0.9, 0.2), (0.4, -0.2), (1.2, 1.0), (2.1, -0.1), (2.2, 1.1)],
    ])  # fmt: skip
    SD = 0.52

    def sample(self, n: int, rng: RandomState) -> tuple[FloatArray, IntArray]:
        y = rng.permutation(n) % 2
        return self.CENTERS[y, rng.randint(5, size=n)] + self.SD * rng.randn(n, 2), y

    def compute_densities(self, X: FloatArray) -> FloatArray:
        """Return each class's density at `X` up to a common factor, of shape (2, len(X))."""
        squared_distances = np.array([cdist(X, centers, "sqeuclidean") for centers in self.CENTERS])
        return np.exp(-squared_distances / (2 * self.SD**2)).sum(axis=2)

    def compute_posterior_distribution(self) -> tuple[FloatArray, FloatArray]:
        densities = self.compute_densities(build_grid((-5, 5), (-4, 4), 150, 120))
        return densities[1] / densities.sum(axis=0), densities.sum(axis=0) / densities.sum()


MIXTURE = GaussianMixture()


def _build_region_panel(points: Points, regions: RegionGrid | PerFrame, title: str | PerFrame = "") -> PlanePanel:
    """Plot `points` and `regions` under the Bayes decision boundary."""
    bayes_predictions = MIXTURE.compute_densities(build_grid(*WINDOW, *FINE_GRID_SHAPE)).argmax(axis=0)
    boundary = GridMask.from_mask(FINE_GRID_SHAPE, bayes_predictions == 1, color="ink", dash="dashed")
    return PlanePanel(*build_unlabeled_axes(WINDOW), points, regions, layers=[boundary], title=title)


def _build_linear_regions(model: LogisticRegression) -> RegionGrid:
    probabilities = model.predict_proba(build_grid(*WINDOW, *FINE_GRID_SHAPE))
    predictions = probabilities.argmax(axis=1).astype(np.int16)
    regions = DecisionRegions(predictions, probabilities.max(axis=1), predictions)
    return RegionGrid(*FINE_GRID_SHAPE, bytes(encode_regions(regions, model.classes_)))


def _build_bayes_risk_line(x_axis: Axis) -> Line:
    return build_horizontal_line(x_axis, MIXTURE.bayes_risk, color="ink", dash="dotted", label="Bayes risk")


def _sample_consecutively(sizes: Iterable[int], rng: RandomState) -> tuple[FloatArray, IntArray]:
    """Draw one class-balanced sample for each of `sizes`, and concatenate them."""
    features, labels = zip(*(MIXTURE.sample(size, rng) for size in sizes), strict=True)
    return np.concatenate(features), np.concatenate(labels)


TRAIN_SIZE = Slider(
    "n", 20, "Training points, n", [10, 20, 40, 80, 160, 320, 640, 1280], is_log=True, marks=(10, 80, 1280)
)


def _choose_k(n: int) -> int:
    """Return an odd k close to √n / 2."""
    return max(1, int(np.sqrt(n) / 2)) | 1


class LearningCurveResult(NamedTuple):
    figure: SerializedFigure
    linear_errors: FloatArray
    knn_errors: FloatArray


@cache_in_worker
def run_learning_curve_experiment(seed: int) -> LearningCurveResult:
    """Estimate both models' test error for each training set size."""
    rng = RandomState(seed)
    sizes = TRAIN_SIZE.values
    errors = np.empty((2, REPETITIONS, len(sizes)))
    linear_regions, knn_regions = [], []  # of the first repetition, which is the one plotted
    for repetition in track_progress(range(REPETITIONS), "Fitting both"):
        X_test, y_test = MIXTURE.sample(TEST_SIZE, rng)
        X, y = _sample_consecutively(np.diff([0, *sizes]), rng)  # each training set is a prefix of the next
        for frame, n in enumerate(sizes):
            linear = LogisticRegression(alpha=0.01).fit(X[:n], y[:n])
            knn = KNNClassifier(_choose_k(n)).fit(X[:n], y[:n])
            errors[:, repetition, frame] = [np.mean(model.predict(X_test) != y_test) for model in (linear, knn)]
            if repetition == 0:
                linear_regions.append(_build_linear_regions(linear))
                knn_regions.append(build_region_grid(knn, WINDOW, None, KNN_GRID_SHAPE))
        if repetition == 0:
            counts = np.minimum(sizes, MAX_DISPLAYED_POINTS)
            points = Points(PerFrame(X[:n].round(2) for n in counts), PerFrame(y[:n] for n in counts))
    linear_error, knn_error = map(Estimate.from_repetitions, errors)

    x_axis = Axis("training points, n", 10, 1280, is_log=True, ticks=sizes)
    layers = [
        _build_bayes_risk_line(x_axis),
        *build_line_with_error_band(
            sizes, linear_error, "dashed", "logistic regression", color="earth", trace_until_answered=True
        ),
        *build_line_with_error_band(sizes, knn_error, label="k-NN", trace_until_answered=True),
    ]
    figure = serialize_figure(
        PanelRow(
            _build_region_panel(points, PerFrame(linear_regions), "Logistic regression"),
            _build_region_panel(points, PerFrame(knn_regions), PerFrame(f"{_choose_k(n)}-NN" for n in sizes)),
            size=1.2,
        ),
        PanelRow(ChartPanel(x_axis, Axis("test error", 0.1, 0.4, is_percent=True), layers, cursor_positions=sizes)),
        class_names=TWO_CLASSES,
        legend_entries=[BAYES_BOUNDARY_LEGEND],
        readouts=[
            build_estimate_readout("Logistic regression's error", linear_error, "earth"),
            build_estimate_readout("k-NN's error", knn_error),
        ],
        caption=PerFrame(
            f"{CAPTION_DETAILS_SEPARATOR}The maps are of one sample, and draw at most {MAX_DISPLAYED_POINTS} of its "
            f"points. The test errors are over {REPETITIONS} samples, and ± is two standard errors. "
            f"{format_conventions(_choose_k(n))}"
            for n in sizes
        ),
    )
    return LearningCurveResult(figure, linear_error.mean, knn_error.mean)


FIXED_TRAIN_SIZE = 200
K_VALUES: Sequence[int] = (151, 101, 67, 51, 35, 25, 17, 11, 7, 5, 3, 1)
PARAMETER_COUNT = 3  # of a linear decision boundary in two dimensions


def _format_flexibility(ratio: float) -> str:
    nearest_odd_k = round(FIXED_TRAIN_SIZE / ratio / 2 - 0.5) * 2 + 1
    return f"{format_number(ratio, 2)}, at k = {nearest_odd_k}"


FLEXIBILITY = Slider(
    "flexibility",
    FIXED_TRAIN_SIZE / 25,
    "Flexibility, n/k",
    [round(FIXED_TRAIN_SIZE / k, 2) for k in K_VALUES],
    format_value=_format_flexibility,
    marks={2: "2", 8: "8", 40: "40", 200: "200"},
    is_log=True,
)


class FlexibilityResult(NamedTuple):
    figure: SerializedFigure
    linear_error: float
    knn_errors: FloatArray


@cache_in_worker
def run_flexibility_experiment(seed: int) -> FlexibilityResult:
    """Estimate k-NN's training and test error for each n/k, and the test error of logistic regression."""
    rng = RandomState(seed)
    samples = [_sample_consecutively([FIXED_TRAIN_SIZE, TEST_SIZE], rng) for _ in range(REPETITIONS)]
    train, test = np.split(np.arange(FIXED_TRAIN_SIZE + TEST_SIZE), [FIXED_TRAIN_SIZE])
    knn_errors, linear_errors = [], []
    for X, y in samples:
        knn_errors.append(compute_split_errors(KNNClassifier(), X, y, [(train, train), (train, test)], K_VALUES))
        linear = LogisticRegression(alpha=0.01).fit(X[train], y[train])
        linear_errors.append([1 - linear.score(X[test], y[test])])
    train_error, test_error = map(Estimate.from_repetitions, np.swapaxes(knn_errors, 0, 1))
    linear_error = Estimate.from_repetitions(np.array(linear_errors))

    ratios = FLEXIBILITY.values
    x_axis = Axis("flexibility, n/k", ratios[0], ratios[-1], is_log=True, ticks=(2, 5, 10, 20, 50, 200))
    layers: list[Layer] = [
        _build_bayes_risk_line(x_axis),
        Line(ratios, train_error.mean, "dashed", color="muted", label="training error", trace_until_answered=True),
        *build_line_with_error_band(ratios, test_error, label="test error", trace_until_answered=True),
        build_error_bars(
            [PARAMETER_COUNT],
            linear_error,
            color="earth",
            marker=2,
            label="logistic regression's test error",
            hide_until_answered=True,
        ),
    ]
    chart = ChartPanel(x_axis, Axis("error", 0, 0.32, is_percent=True), layers, cursor_positions=ratios, size=1.15)
    X, y = samples[0]
    regions = build_region_grid(KNNClassifier().fit(X[train], y[train]), WINDOW, K_VALUES, (120, 80))
    figure = serialize_figure(
        PanelRow(_build_region_panel(Points(X[train].round(2), y[train]), regions), chart),
        class_names=TWO_CLASSES,
        legend_entries=[BAYES_BOUNDARY_LEGEND],
        readouts=[
            Readout("Training error", PerFrame(format_percent(error, 1) for error in train_error.mean), "muted"),
            build_estimate_readout("Test error", test_error),
        ],
        caption=PerFrame(
            f"{CAPTION_DETAILS_SEPARATOR}The map is of one sample. The errors are over {REPETITIONS} samples, and ± is "
            f"two standard errors. {format_conventions(k)}"
            for k in K_VALUES
        ),
    )
    return FlexibilityResult(figure, float(linear_error.mean[0]), test_error.mean)
