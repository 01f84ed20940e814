"""Experiments on the choice of k, with the iris petals and with noisy data whose true boundary is known."""

from typing import Literal, NamedTuple

import numpy as np

from knn_core import KNNClassifier, datasets, error_curve
from knn_core._arrays import FloatArray
from pages.board.common_layers import (
    STACKED_POINTS_LEGEND,
    TIED_VOTE_LEGEND,
    TRUE_BOUNDARY_LEGEND,
    UNIT_SQUARE,
    build_axes,
    build_horizontal_line,
    build_k_axis,
    build_line_with_error_band,
    build_true_boundary,
    build_unlabeled_axes,
)
from pages.board.decision_regions import TIED_VOTE, build_grid, compute_decision_regions
from pages.board.model_layers import build_region_grid, encode_regions
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Annotation,
    Axis,
    ChartPanel,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    Readout,
    RegionGrid,
)
from pages.course.distributions import Estimate, LabelNoise, simulate_error
from pages.course.lessons.datasets import TWO_CLASSES
from pages.course.lessons.figures import build_voting_plane
from pages.course.lessons.parameters import IRIS_QUERY
from pages.course.lessons.scoring import compute_training_error
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import Choice, PointSetting
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions, format_number, format_percent
from pages.workers.cache import cache_in_worker

IRIS_K_VALUES = range(1, 151)
IRIS_K = build_k_slider(IRIS_K_VALUES, 7, marks=(1, 7, 35, 150))
LARGE_K = build_k_slider(IRIS_K_VALUES, 35, marks=(1, 7, 35, 150))


class IrisErrors(NamedTuple):
    figure: SerializedFigure
    training_errors: FloatArray  # indexed by k - 1
    leave_one_out_errors: FloatArray  # one element shorter, because leave-one-out requires k < n


def _build_leave_one_out_readout(errors: FloatArray, color: str) -> Readout:
    """Return a readout of `errors`, with a final frame for k = n, where leave-one-out is undefined."""
    texts = [format_percent(error, 1) for error in errors]
    return Readout("Leave-one-out error", PerFrame([*texts, "needs k < n"]), color)


@cache_in_worker
def compute_iris_errors(max_plotted_error: float) -> IrisErrors:
    data = datasets.load_iris_petals()
    k_values = IRIS_K_VALUES
    training_errors = compute_training_error(data, k_values)
    leave_one_out_errors = error_curve(KNNClassifier(), data.X, data.y, k_values[:-1]).error.to_numpy()
    chart = ChartPanel(
        Axis("neighbours, k", 1, k_values[-1], is_log=True, ticks=list(IRIS_K.marks)),
        Axis("error", 0, max_plotted_error, is_percent=True),
        [
            Line(k_values, training_errors, "dashed", color="muted", trace_until_answered=True),
            Line(k_values[:-1], leave_one_out_errors, trace_until_answered=True),
        ],
        cursor_positions=k_values,
    )
    figure = serialize_figure(
        PanelRow(build_voting_plane(data, KNNClassifier(), IRIS_QUERY, k_values, grid_size=(260, 100)), size=1.75),
        PanelRow(chart),
        class_names=data.classes,
        legend_entries=[
            TIED_VOTE_LEGEND,
            LegendEntry("line", "training", "muted", "dashed"),
            LegendEntry("line", "leave-one-out", "accent"),
        ],
        readouts=[
            Readout("k", PerFrame(map(str, k_values))),
            Readout("Training error", PerFrame(format_percent(error, 1) for error in training_errors), "muted"),
            _build_leave_one_out_readout(leave_one_out_errors, "accent"),
        ],
        caption=PerFrame(map(format_conventions, k_values)),
    )
    return IrisErrors(figure, training_errors, leave_one_out_errors)


DUPLICATES_QUERY = PointSetting("q", (4.65, 1.65), ((4.35, 5.35), (1.35, 2.05)), (0.01, 0.01))
DUPLICATE_POSITION = (4.8, 1.8)


class DuplicatesResult(NamedTuple):
    figure: SerializedFigure
    class_counts: list[int]  # of the flowers at DUPLICATE_POSITION
    petal_error_count: float
    all_feature_error_count: float


@cache_in_worker
def measure_duplicates() -> DuplicatesResult:
    """Count the training errors of 1-NN that come from identical irises with different labels."""
    petals = datasets.load_iris_petals()
    row_count = len(petals.y)
    petal_error_count = row_count * float(compute_training_error(petals, [1])[0])
    all_feature_error_count = row_count * float(compute_training_error(datasets.iris(), [1])[0])

    model = KNNClassifier(1)
    plane = build_voting_plane(petals, model, DUPLICATES_QUERY, grid_size=(120, 84), show_counts=True)
    plane.layers = [Annotation("P", (DUPLICATE_POSITION[0] + 0.005, DUPLICATE_POSITION[1] + 0.04), color="ink")]
    error_text = f"{format_number(petal_error_count)} of {row_count}"
    figure = serialize_figure(
        PanelRow(plane),
        class_names=petals.classes,
        legend_entries=[TIED_VOTE_LEGEND, STACKED_POINTS_LEGEND],
        readouts=[Readout("Training flowers wrongly classified", error_text, "accent", hide_until_answered=True)],
        caption=f"A close-up of the petals. A number such as ×3 counts the flowers on one spot.{format_conventions(1)}",
    )
    class_counts = np.bincount(petals.y[model.voters(DUPLICATE_POSITION).rows], minlength=3).tolist()
    return DuplicatesResult(figure, class_counts, petal_error_count, all_feature_error_count)


NOISY_ROW_COUNT = 225
TEST_SIZE = 400
REPETITION_COUNT = 20
LABEL_NOISE = 0.2
NOISY_K_VALUES = [*range(1, 32, 2), 35, 39, 45, 51, 59, 67, 77, 89, 101, 115, 131, 151, 171, 195, NOISY_ROW_COUNT]
NOISY_K = build_k_slider(NOISY_K_VALUES, 1, marks=(1, 5, 15, 51, NOISY_ROW_COUNT))
BOUNDARY_SHAPE = Choice("shape", "round", "True boundary", {"round": "Round", "winding": "Winding"})


@cache_in_worker
def estimate_test_error(shape: str, seed: int) -> Estimate:
    """Return the test error for each of `NOISY_K_VALUES`, averaged over repeated samples."""
    population = LabelNoise(LABEL_NOISE, shape)
    rng = np.random.RandomState(seed)
    return simulate_error(population, NOISY_ROW_COUNT, NOISY_K_VALUES, rng, REPETITION_COUNT, TEST_SIZE)


@cache_in_worker
def build_tuning_figure(shape: str, seed: int) -> SerializedFigure:
    """Return the regions and the leave-one-out error of one noisy sample, beside the simulated test error."""
    population = LabelNoise(LABEL_NOISE, shape)
    X, y = population.sample(NOISY_ROW_COUNT, np.random.RandomState(seed))
    k_values = NOISY_K_VALUES
    test_error = estimate_test_error(shape, seed)
    leave_one_out_errors = error_curve(KNNClassifier(), X, y, k_values[:-1]).error.to_numpy()

    plane = PlanePanel(
        *build_axes(("x₁", "x₂"), UNIT_SQUARE),
        Points(X.round(4), y),
        build_region_grid(KNNClassifier().fit(X, y), UNIT_SQUARE, k_values, grid_size=(105, 105)),
        layers=[build_true_boundary(population.compute_boundary())],
        size=1.45,
    )
    k_axis = build_k_axis(k_values)
    layers = [
        *build_line_with_error_band(k_values, test_error, label="test error", trace_until_answered=True),
        Line(
            k_values[:-1],
            leave_one_out_errors,
            "dashed",
            1.6,
            color="cool",
            label="leave-one-out",
            trace_until_answered=True,
        ),
        build_horizontal_line(k_axis, population.bayes_risk, color="muted", dash="dotted", label="lowest possible"),
    ]
    chart = ChartPanel(k_axis, Axis("error", 0.1, 0.55, is_percent=True), layers, cursor_positions=k_values)
    return serialize_figure(
        PanelRow(plane, chart),
        class_names=TWO_CLASSES,
        legend_entries=[TRUE_BOUNDARY_LEGEND],
        readouts=[
            Readout("Test error", PerFrame(format_percent(error, 1) for error in test_error.mean), "accent"),
            _build_leave_one_out_readout(leave_one_out_errors, "cool"),
        ],
        caption=PerFrame(
            "The band is the test error's uncertainty. Leave-one-out, on one sample, is much noisier."
            f"{CAPTION_DETAILS_SEPARATOR}It is the mean over {REPETITION_COUNT} samples, ± 2 standard errors. The "
            f"leave-one-out error is for the sample that is drawn.{format_conventions(k)}"
            for k in k_values
        ),
    )


POCKET_POPULATION = LabelNoise(0.1, "pocket")
SAMPLE_COUNT = 3


class ResamplingResult(NamedTuple):
    figure: SerializedFigure
    disagreement: FloatArray  # for each k: the proportion of the square where the samples' predictions differ or tie
    pocket_recall: FloatArray  # for each k: the mean proportion of the pocket that is predicted as class 1


@cache_in_worker
def _fit_samples(seed: int) -> tuple[list[PlanePanel], FloatArray, FloatArray]:
    """Return a panel for each of several samples, and the `disagreement` and `pocket_recall` of their models."""
    rng = np.random.RandomState(seed)
    grid_size = (60, 60)
    grid = build_grid(*UNIT_SQUARE, *grid_size)
    planes, winners = [], []
    for sample_index in range(SAMPLE_COUNT):
        X, y = POCKET_POPULATION.sample(NOISY_ROW_COUNT, rng)
        model = KNNClassifier().fit(X, y)
        regions = compute_decision_regions(model, grid, NOISY_K_VALUES)
        winners.append(regions.winners)
        planes.append(
            PlanePanel(
                *build_unlabeled_axes(),
                Points(X.round(4), y),
                RegionGrid(*grid_size, PerFrame(map(bytes, encode_regions(regions, model.classes_)))),
                layers=[build_true_boundary(POCKET_POPULATION.compute_boundary())],
                title=f"Sample {sample_index + 1}",
            )
        )
    predictions = np.array(winners)  # shape (n_samples, n_k_values, n_cells)
    disagreement = ((predictions != predictions[0]) | (predictions == TIED_VOTE)).any(axis=0).mean(axis=1)
    is_in_pocket = POCKET_POPULATION.compute_posterior(grid) > 0.5
    return planes, disagreement, (predictions[:, :, is_in_pocket] == 1).mean(axis=(0, 2))


@cache_in_worker
def compare_samples(seed: int, plotted_quantity: Literal["variance", "bias"]) -> ResamplingResult:
    """Compare models fitted on independent samples, and plot their variance or their bias against k."""
    planes, disagreement, pocket_recall = _fit_samples(seed)
    if plotted_quantity == "variance":
        proportions = disagreement
        readout_label = "Area where the samples disagree"
        y_axis = Axis("disagreement", 0, 0.5, is_percent=True)
    else:
        proportions = pocket_recall
        readout_label = "Share of the pocket called class 1"
        y_axis = Axis("pocket found", 0, 1, is_percent=True)
    line = Line(NOISY_K_VALUES, proportions, trace_until_answered=True)
    figure = serialize_figure(
        PanelRow(*planes, size=1.35),
        PanelRow(ChartPanel(build_k_axis(NOISY_K_VALUES), y_axis, [line], cursor_positions=NOISY_K_VALUES)),
        class_names=TWO_CLASSES,
        legend_entries=[TRUE_BOUNDARY_LEGEND],
        readouts=[Readout(readout_label, PerFrame(map(format_percent, proportions)), "accent")],
        caption=PerFrame(
            f"Three samples of {NOISY_ROW_COUNT} points, from the same population.{format_conventions(k)}"
            for k in NOISY_K_VALUES
        ),
    )
    return ResamplingResult(figure, disagreement, pocket_recall)
