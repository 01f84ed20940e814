"""Experiments on how additional features affect distances and accuracy."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier, datasets
from knn_core._arrays import FloatArray
from knn_core.inspection import find_neighbors
from knn_core.model_selection.cross_validation import (
    assign_stratified_folds,
    compute_split_errors,
    evaluate_leave_one_out,
)
from knn_core.scaling import compute_distance_proportions, fit_scaler
from pages.board.common_layers import (
    MISCLASSIFIED_LEGEND,
    UNIT_SQUARE,
    build_axes,
    build_estimate_readout,
    build_horizontal_line,
    build_line_with_error_band,
)
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Area,
    Axis,
    ChartPanel,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    Readout,
    Scatter,
)
from pages.course.distributions import Estimate
from pages.course.lessons.parameters import IRIS_QUERY
from pages.state.model_parameters import SCALING_PHRASES
from pages.state.parameters import Choice, Slider
from pages.text.formatting import (
    CAPTION_DETAILS_SEPARATOR,
    format_conventions,
    format_number,
    format_percent,
    label_proportions,
)
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

K = 7
REPETITIONS = 5
FOLD_COUNT = 5
IRIS = datasets.iris()
ACCURACY_CAPTION = (
    f"{CAPTION_DETAILS_SEPARATOR}Accuracy is by {FOLD_COUNT}-fold cross-validation over {REPETITIONS} draws. "
    "± is two standard errors of those draws, with the same flowers in each."
)
STANDARDIZED_CAPTION = f"{ACCURACY_CAPTION} {format_conventions(K, SCALING_PHRASES['standard'])}"


def _estimate_accuracy(
    build_matrices: Callable[[FloatArray], list[FloatArray]], noise_feature_count: int, scaling: str, seed: int
) -> Estimate:
    """Cross-validate k-NN on each feature matrix that `build_matrices` derives from standard normal noise."""
    rng = np.random.RandomState(seed)
    model = KNNClassifier(K, scaling=scaling)
    accuracies = []
    for repetition in track_progress(range(REPETITIONS), "Cross-validating"):
        # The folds are equal in size, so the mean of their errors is the overall error.
        folds = assign_stratified_folds(IRIS.y, FOLD_COUNT, repetition)
        splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(FOLD_COUNT)]
        matrices = build_matrices(rng.randn(len(IRIS.y), noise_feature_count))
        accuracies.append([1 - compute_split_errors(model, X, IRIS.y, splits).mean() for X in matrices])
    return Estimate.from_repetitions(np.array(accuracies))


def _build_accuracy_axis(minimum: float) -> Axis:
    return Axis("accuracy", minimum, 1, is_percent=True)


NOISE_FEATURE_COUNT = Slider(
    "noise", 0, "Features of pure noise", [0, 2, 4, 8, 12, 20, 30, 45, 60, 80, 100], marks=(0, 20, 100)
)


class NoiseResult(NamedTuple):
    figure: SerializedFigure
    accuracy: Estimate


@cache_in_worker
def run_noise_experiment(seed: int) -> NoiseResult:
    """Estimate the accuracy on iris as noise features are appended."""
    counts = NOISE_FEATURE_COUNT.values

    def append_noise(noise: FloatArray) -> list[FloatArray]:
        return [np.hstack([IRIS.X, noise[:, :count]]) for count in counts]

    accuracy = _estimate_accuracy(append_noise, counts[-1], "standard", seed)

    displayed_indices = range(0, len(IRIS.y), 4)
    arrows, misclassified = [], []
    for X in append_noise(np.random.RandomState(seed).randn(len(IRIS.y), counts[-1])):
        voters, losses = evaluate_leave_one_out(KNNClassifier(1), fit_scaler(X, "standard").transform(X), IRIS.y)
        arrows.append([(index, int(voters[index][0])) for index in displayed_indices])
        misclassified.append([index for index in displayed_indices if losses[index]])
    petals = datasets.load_iris_petals()
    points = Points(petals.X, IRIS.y, PerFrame(misclassified), PerFrame(arrows))

    x_axis = Axis("features of noise", 0, counts[-1])
    layers = [
        build_horizontal_line(x_axis, 1 / 3, color="muted", dash="dotted", label="a blind guess"),
        *build_line_with_error_band(counts, accuracy, trace_until_answered=True),
    ]
    figure = serialize_figure(
        PanelRow(PlanePanel(*build_axes(petals.features, IRIS_QUERY.window), points), size=1.7),
        PanelRow(ChartPanel(x_axis, _build_accuracy_axis(0.3), layers, cursor_positions=counts)),
        class_names=IRIS.classes,
        legend_entries=[
            LegendEntry("arrow", "to nearest neighbour"),
            LegendEntry("ring", "it is another species", MISCLASSIFIED_LEGEND.color),
        ],
        readouts=[build_estimate_readout("Accuracy", accuracy)],
        caption=f"One flower in four has its arrow. {STANDARDIZED_CAPTION}",
    )
    return NoiseResult(figure, accuracy)


DIMENSIONS = Slider(
    "d", 2, "Dimensions", [2, 3, 4, 6, 10, 15, 25, 40, 60, 100, 200, 500], is_log=True, marks=(2, 10, 100, 500)
)
DIMENSION_AXIS = Axis(
    "dimensions", DIMENSIONS.values[0], DIMENSIONS.values[-1], is_log=True, ticks=list(DIMENSIONS.marks)
)
POINT_COUNT = 300
QUERY_COUNT = 40


class DistanceRatioResult(NamedTuple):
    figure: SerializedFigure
    ratios: FloatArray  # median farthest distance / median nearest distance, for each of DIMENSIONS


@cache_in_worker
def run_distance_ratio_experiment(seed: int) -> DistanceRatioResult:
    """Measure how distances between uniform points concentrate as the dimension grows."""
    dimensions = DIMENSIONS.values
    sample = np.random.RandomState(seed).random_sample((POINT_COUNT + QUERY_COUNT, dimensions[-1]))
    X, queries = np.split(sample, [POINT_COUNT])
    bin_edges = np.linspace(0, 2, 81)
    histograms = []
    nearest, farthest = np.zeros((2, QUERY_COUNT, len(dimensions)))
    for frame, d in enumerate(dimensions):
        model = KNNClassifier(POINT_COUNT).fit(X[:, :d], np.zeros(POINT_COUNT, int))
        distances = np.vstack([batch.distances for batch in find_neighbors(model, queries[:, :d], POINT_COUNT)])
        nearest[:, frame] = distances[:, 0]
        farthest[:, frame] = distances[:, -1]
        counts, _ = np.histogram(distances / distances.mean(axis=1, keepdims=True), bin_edges)
        histograms.append((counts / counts.max()).repeat(2).round(3))
    # Use medians, because a single very near point would dominate a mean of the ratios.
    median_nearest = np.median(nearest, axis=0)
    median_farthest = np.median(farthest, axis=0)
    ratios = median_farthest / median_nearest
    quartiles = np.percentile(farthest / nearest, (25, 75), axis=0)

    outline_x = bin_edges.repeat(2)[1:-1].round(3)  # the left and right edge of each bin
    histogram_chart = ChartPanel(
        Axis("distance from the query, as a multiple of the average", 0, 2),
        Axis("", 0, 1.05),
        [Area(outline_x, np.zeros_like(outline_x), PerFrame(histograms), alpha=0.55)],
        title="How the distances are spread",
    )
    ratio_chart = ChartPanel(
        DIMENSION_AXIS,
        Axis("furthest ÷ nearest", 1, 300, is_log=True, ticks=(1, 10, 100)),
        [Area(dimensions, *quartiles, trace_until_answered=True), Line(dimensions, ratios, trace_until_answered=True)],
        cursor_positions=dimensions,
    )
    figure = serialize_figure(
        PanelRow(histogram_chart),
        PanelRow(ratio_chart),
        readouts=[
            Readout("Nearest", PerFrame(map(format_number, median_nearest))),
            Readout("Furthest", PerFrame(map(format_number, median_farthest))),
            Readout("Furthest ÷ nearest", PerFrame(format_number(ratio, 2) for ratio in ratios), "accent"),
        ],
        caption=f"{CAPTION_DETAILS_SEPARATOR}{POINT_COUNT} points spread evenly in a cube, and Euclidean distance. "
        f"Medians over {QUERY_COUNT} queries, and the band holds the middle half of their ratios.",
    )
    return DistanceRatioResult(figure, ratios)


BOX_VOLUME = 0.1


def compute_box_side(dimension: int) -> float:
    """Return the side length of a hypercube whose volume is BOX_VOLUME."""
    return BOX_VOLUME ** (1 / dimension)


@cache_in_worker
def build_locality_figure(seed: int) -> SerializedFigure:
    """Plot the box of volume BOX_VOLUME at the centre of the unit cube, for each dimension."""
    dimensions = DIMENSIONS.values
    sides = [compute_box_side(d) for d in dimensions]
    X = np.random.RandomState(seed).random_sample((2 * POINT_COUNT, dimensions[-1]))
    inside_masks = [np.abs(X[:, :d] - 0.5).max(axis=1) <= compute_box_side(d) / 2 for d in dimensions]
    extents = [(0.5 - side / 2, 0.5 + side / 2) for side in sides]
    x1, x2 = X[:, :2].round(3).T
    plane = PlanePanel(
        *build_axes(("x₁", "x₂"), UNIT_SQUARE),
        layers=[
            Area(
                PerFrame(extents),
                PerFrame((low, low) for low, _ in extents),
                PerFrame((high, high) for _, high in extents),
                label="the box",
            ),
            Scatter(x1, x2, color="muted", size=1.8, alpha=0.7),
            Scatter(
                PerFrame(x1[mask] for mask in inside_masks),
                PerFrame(x2[mask] for mask in inside_masks),
                size=4,
                label="inside it in every feature",
            ),
        ],
        size=1.5,
    )
    chart = ChartPanel(
        DIMENSION_AXIS,
        Axis("side of the box", 0, 1, is_percent=True),
        [Line(dimensions, sides, trace_until_answered=True)],
        cursor_positions=dimensions,
    )
    return serialize_figure(
        PanelRow(plane, chart),
        readouts=[
            Readout("Share of each axis that it spans", PerFrame(map(format_percent, sides)), "accent"),
            Readout("Points inside", PerFrame(f"{mask.sum()} of {len(X)}" for mask in inside_masks)),
        ],
        caption="Points spread evenly in a unit cube, seen along their first two features.",
    )


COPY_COUNT = Slider(
    "copies", 1, "Times that sepal width is measured", [1, 2, 3, 5, 8, 12, 20, 30], is_log=True, marks=(1, 5, 30)
)
MEASUREMENT_SD_CM = 0.05


class CorrelationResult(NamedTuple):
    figure: SerializedFigure
    accuracy: Estimate
    distance_proportions: list[float]  # sepal width's proportion of the squared distance, for each of COPY_COUNT
    raw_correlation: float  # between two measurements of sepal width
    standardized_correlation: float


@cache_in_worker
def run_correlation_experiment(seed: int) -> CorrelationResult:
    """Estimate the accuracy on iris as noisy copies of sepal width are appended."""
    counts = COPY_COUNT.values
    sepal_width = IRIS.X[:, 1:2]

    def append_copies(noise: FloatArray) -> list[FloatArray]:
        return [np.hstack([IRIS.X, sepal_width + MEASUREMENT_SD_CM * noise[:, : count - 1]]) for count in counts]

    accuracy = _estimate_accuracy(append_copies, counts[-1], "standard", seed)
    matrices = append_copies(np.random.RandomState(seed).randn(len(IRIS.y), counts[-1]))
    other_proportions = [float(compute_distance_proportions(X, "standard")[[0, 2, 3]].sum()) for X in matrices]
    raw_pair = matrices[-1][:, [1, 4]]  # sepal width and its first copy
    standardized_pair = fit_scaler(raw_pair, "standard").transform(raw_pair)

    plane = PlanePanel(
        *build_axes(("sepal width (cm)", "measured again (cm)"), ((1.8, 4.6), (1.8, 4.6))),
        Points(raw_pair.round(3), IRIS.y),
        title="Two of the measurements",
        size=1.3,
    )
    chart = ChartPanel(
        Axis("times measured", 1, counts[-1], is_log=True, ticks=list(COPY_COUNT.marks)),
        _build_accuracy_axis(0.6),
        build_line_with_error_band(counts, accuracy, trace_until_answered=True),
        cursor_positions=counts,
    )
    segments = PerFrame(
        label_proportions(("sepal width", "the other three"), np.array([1 - other, other]))
        for other in other_proportions
    )
    figure = serialize_figure(
        PanelRow(plane, chart),
        class_names=IRIS.classes,
        readouts=[
            build_estimate_readout("Accuracy", accuracy),
            Readout("Share of the squared distance", segments=segments),
        ],
        caption=STANDARDIZED_CAPTION,
    )
    return CorrelationResult(
        figure,
        accuracy,
        distance_proportions=[1 - other for other in other_proportions],
        raw_correlation=float(np.corrcoef(raw_pair.T).min()),  # the off-diagonal entry
        standardized_correlation=float(np.corrcoef(standardized_pair.T).min()),
    )


NOISE_SD = Slider(
    "sd", 0.1, "SD of the noise (cm)", [0.01, 0.03, 0.1, 0.3, 0.5, 1, 2, 3, 10], is_log=True, marks=(0.01, 1, 10)
)
RELEVANCE_NOISE_FEATURES = 8
VIEW = Choice("view", "none", "View", {"none": "Raw", "standard": "Standardised"})


class RelevanceResult(NamedTuple):
    figure: SerializedFigure
    raw_accuracy: Estimate
    standardized_accuracy: Estimate


@cache_in_worker
def _estimate_accuracy_by_noise_sd(scaling: str, seed: int) -> Estimate:
    def append_noise(noise: FloatArray) -> list[FloatArray]:
        return [np.hstack([IRIS.X, sd * noise]) for sd in NOISE_SD.values]

    return _estimate_accuracy(append_noise, RELEVANCE_NOISE_FEATURES, scaling, seed)


@cache_in_worker
def run_relevance_experiment(displayed_scaling: str, seed: int) -> RelevanceResult:
    """Compare the raw and standardised accuracy on iris as the SD of the noise features varies."""
    sds = NOISE_SD.values
    raw = _estimate_accuracy_by_noise_sd("none", seed)
    standardized = _estimate_accuracy_by_noise_sd("standard", seed)
    chart = ChartPanel(
        Axis("SD of the noise (cm)", sds[0], sds[-1], is_log=True, ticks=(0.01, 0.1, 1, 10)),
        _build_accuracy_axis(0.25),
        [
            *build_line_with_error_band(sds, raw, "dashed", "raw", color="muted", trace_until_answered=True),
            *build_line_with_error_band(sds, standardized, label="standardised", hide_until_answered=True),
        ],
        cursor_positions=sds,
    )

    noise = np.random.RandomState(seed).randn(len(IRIS.y))
    matrices = [np.column_stack([IRIS.X[:, 2], sd * noise]) for sd in sds]
    points = Points(PerFrame(fit_scaler(X, displayed_scaling).transform(X).round(3) for X in matrices), IRIS.y)
    unit, x_range = ("cm", (0.5, 7.5)) if displayed_scaling == "none" else ("SDs", (-3.5, 3.5))
    axes = build_axes((f"petal length ({unit})", f"one feature of noise ({unit})"), (x_range, (-4, 4)))
    figure = serialize_figure(
        PanelRow(PlanePanel(*axes, points), chart),
        class_names=IRIS.classes,
        readouts=[
            build_estimate_readout("Accuracy, raw", raw, "muted"),
            build_estimate_readout("Standardised", standardized, hide_until_answered=True),
        ],
        caption=f"{ACCURACY_CAPTION} {format_conventions(K, 'scaled as marked')}",
    )
    return RelevanceResult(figure, raw, standardized)
