"""Experiments that compare raw with standardised irises, on one fixed split and on repeated random splits."""

from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier, datasets
from knn_core._arrays import FloatArray, IntArray
from knn_core.model_selection.cross_validation import assign_stratified_folds, compute_split_errors
from pages.board.common_layers import MISCLASSIFIED_LEGEND, STACKED_POINTS_LEGEND, build_axes, build_background_points
from pages.board.confusion_matrix import build_confusion_table
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    Cell,
    ChartPanel,
    LegendEntry,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    Readout,
    Scatter,
    TableData,
    TablePanel,
)
from pages.course.lessons.figures import build_point_names
from pages.state.model_parameters import SCALING_PHRASES
from pages.state.parameters import Choice, Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions, format_percent
from pages.workers.cache import cache_in_worker

K = 7
IRIS = datasets.iris()
PETALS = datasets.load_iris_petals()
TRAIN_INDICES, TEST_INDICES = datasets.get_iris_laboratory_split()
TRAIN, TEST = IRIS.select_rows(TRAIN_INDICES), IRIS.select_rows(TEST_INDICES)
TEST_FLOWER_NUMBERS = TEST_INDICES + 1  # Lessons number the flowers from 1.
SCALING_LABELS = {"none": "Raw", "standard": "Standardised"}
SCALING = Choice("scaling", "none", "Scaling", SCALING_LABELS)
NEIGHBOR_SCALING = Choice("scaling", "standard", "Scaling", SCALING_LABELS)


def _fit_model(scaling: str) -> KNNClassifier:
    return KNNClassifier(K, scaling=scaling).fit(TRAIN.X, TRAIN.y)


def _format_caption_details(scaling: str) -> str:
    conventions = format_conventions(K, SCALING_PHRASES[scaling])
    return f"{CAPTION_DETAILS_SEPARATOR}The model uses all four measurements; two are drawn.{conventions}"


class HoldoutResult(NamedTuple):
    figure: SerializedFigure
    misclassified_flowers: IntArray  # flower numbers
    disputed_flowers: IntArray  # numbers of the flowers on which the two scalings disagree


@cache_in_worker
def evaluate_holdout(scaling: str) -> HoldoutResult:
    """Evaluate both scalings on the fixed split, and draw the errors of `scaling`."""
    predictions = {name: _fit_model(name).predict(TEST.X) for name in SCALING_LABELS}
    error_indices = {name: np.flatnonzero(y_pred != TEST.y) for name, y_pred in predictions.items()}
    disputed_flowers = TEST_FLOWER_NUMBERS[predictions["none"] != predictions["standard"]]

    names_by_index = {index: f"no. {TEST_FLOWER_NUMBERS[index]}" for index in error_indices[scaling].tolist()}
    point_names = build_point_names(len(TEST.y), names_by_index)
    plane = PlanePanel(
        *build_axes(PETALS.features, ((2.9, 7.1), (0.9, 2.6))),
        Points(PETALS.X[TEST_INDICES], TEST.y, error_indices[scaling], names=point_names),
        layers=build_background_points(PETALS.X[TRAIN_INDICES], TRAIN.y, 3),
    )
    readouts = []
    for name, label in SCALING_LABELS.items():
        color = "accent" if name == scaling else None
        readouts.append(Readout(f"{label}: mistakes", f"{len(error_indices[name])} of {len(TEST.y)}", color))
    readouts.append(Readout("Answers that differ", str(len(disputed_flowers)), hide_until_answered=True))
    figure = serialize_figure(
        PanelRow(plane, size=2.7),
        PanelRow(TablePanel(build_confusion_table(TEST.y, predictions[scaling], IRIS.classes))),
        class_names=IRIS.classes,
        legend_entries=[MISCLASSIFIED_LEGEND],
        readouts=readouts,
        caption=f"Large marks are test flowers. Setosa lies off to the left.{_format_caption_details(scaling)}",
    )
    return HoldoutResult(figure, TEST_FLOWER_NUMBERS[error_indices[scaling]], disputed_flowers)


FLOWER = Slider("flower", 55, "Test flower", TEST_FLOWER_NUMBERS.tolist(), format_value="no. {}".format)


class NeighborResult(NamedTuple):
    figure: SerializedFigure
    voter_indices: list[IntArray]  # into IRIS, for each test flower
    distances: list[FloatArray]


def _build_neighbor_table(indices: IntArray, distances: FloatArray) -> TableData:
    rows: list[list[Cell]] = [
        [(int(IRIS.y[index]), IRIS.classes[IRIS.y[index]]), f"no. {index + 1}", f"{distance:.3f}"]
        for index, distance in zip(indices, distances, strict=True)
    ]
    return TableData(["neighbour", "flower", "distance"], rows)


@cache_in_worker
def inspect_neighbors(scaling: str) -> NeighborResult:
    """List the voters of each test flower, with one frame for each flower."""
    model = _fit_model(scaling)
    voters_by_flower = [model.voters(flower) for flower in TEST.X]
    voter_indices = [TRAIN_INDICES[voters.rows] for voters in voters_by_flower]
    distances = [voters.distances for voters in voters_by_flower]

    # In each frame, point 0 is the test flower and the others are its voters.
    indices_by_frame = [np.r_[flower, voters] for flower, voters in zip(TEST_INDICES, voter_indices, strict=True)]
    points = Points(
        PerFrame(PETALS.X[indices] for indices in indices_by_frame),
        PerFrame(IRIS.y[indices] for indices in indices_by_frame),
        arrows=PerFrame([(0, voter) for voter in range(1, len(indices))] for indices in indices_by_frame),
        names=["test flower"],
    )
    x_axis, y_axis = (
        Axis(label, PerFrame(centers - 0.9), PerFrame(centers + 0.9))
        for label, centers in zip(PETALS.features, PETALS.X[TEST_INDICES].T, strict=True)
    )
    background = build_background_points(PETALS.X[TRAIN_INDICES], TRAIN.y, 3)
    tables = PerFrame(map(_build_neighbor_table, voter_indices, distances, strict=True))
    figure = serialize_figure(
        PanelRow(PlanePanel(x_axis, y_axis, points, layers=background, size=1.3), TablePanel(tables)),
        class_names=IRIS.classes,
        legend_entries=[LegendEntry("arrow", "to a neighbour"), STACKED_POINTS_LEGEND],
        readouts=[
            Readout("It is", PerFrame(IRIS.classes[label] for label in TEST.y)),
            Readout("The vote says", PerFrame(IRIS.classes[label] for label in model.predict(TEST.X)), "accent"),
        ],
        caption=_format_caption_details(scaling),
    )
    return NeighborResult(figure, voter_indices, distances)


SPLIT_COUNT = Slider(
    "splits",
    10,
    "Random splits tried",
    [*range(1, 11), 15, 20, 30, 50, 70, 100, 150, 200],
    is_log=True,
    marks=(1, 10, 200),
)
MAX_STACK_HEIGHT = 14
# The label, colour and marker of a split, by the sign of standardised errors minus raw errors.
OUTCOME_STYLES = {-1: ("Standardised won", "cool", 1), 0: ("Drawn", "muted", 0), 1: ("Raw won", "accent", 2)}


class RepeatedSplitResult(NamedTuple):
    figure: SerializedFigure
    error_counts: IntArray  # shape (n_splits, 2): raw, then standardised


def split_stratified(y: IntArray, seed: int) -> tuple[IntArray, IntArray]:
    """Return training indices and test indices, with 30% of each class in the test set."""
    is_test = assign_stratified_folds(y, 10, seed) < 3
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def generate_splits(y: IntArray, seed: int) -> list[tuple[IntArray, IntArray]]:
    """Return as many independent stratified splits as the maximum of `SPLIT_COUNT`."""
    split_seeds = np.random.RandomState(seed).randint(2**31 - 1, size=SPLIT_COUNT.values[-1])
    return [split_stratified(y, split_seed) for split_seed in split_seeds.tolist()]


def _lay_out_dot_plot(values: IntArray) -> tuple[FloatArray, FloatArray]:
    """Return the x and y of a dot for each value. Equal values are stacked, in several columns if they are many."""
    stack_indices = np.array([(values[:index] == value).sum() for index, value in enumerate(values)])
    column_count = int(stack_indices.max()) // MAX_STACK_HEIGHT + 1
    rows, columns = np.divmod(stack_indices, column_count)
    return values + (columns - (column_count - 1) / 2) * 0.8 / max(column_count, 4), rows + 0.7


@cache_in_worker
def evaluate_repeated_splits(seed: int) -> RepeatedSplitResult:
    """Count the errors of both scalings on many random splits, and draw a dot plot of the differences."""
    splits = generate_splits(IRIS.y, seed)
    # A deterministic rule for tied votes keeps the error counts integral.
    models = [KNNClassifier(K, scaling=scaling, vote_ties="nearest") for scaling in SCALING_LABELS]
    errors = np.column_stack([compute_split_errors(model, IRIS.X, IRIS.y, splits) for model in models])
    error_counts = (len(TEST.y) * errors).round().astype(int)
    differences = error_counts[:, 1] - error_counts[:, 0]

    dots_by_frame = [_lay_out_dot_plot(differences[:split_count]) for split_count in SPLIT_COUNT.values]
    layers, readouts = [], []
    for sign, (label, color, marker) in OUTCOME_STYLES.items():
        has_outcome = np.sign(differences) == sign
        x_by_frame = [x[has_outcome[: len(x)]] for x, _ in dots_by_frame]
        y_by_frame = [y[has_outcome[: len(y)]] for _, y in dots_by_frame]
        layers.append(Scatter(PerFrame(x_by_frame), PerFrame(y_by_frame), color=color, marker=marker, size=6))
        readouts.append(Readout(label, PerFrame(str(len(x)) for x in x_by_frame), color))
    for column, label in enumerate(SCALING_LABELS.values()):
        means = PerFrame(format_percent(errors[:split_count, column].mean(), 1) for split_count in SPLIT_COUNT.values)
        readouts.append(Readout(f"{label}: mean error", means, hide_until_answered=True))

    x_limit = max(4, int(np.abs(differences).max()))
    x_axis = Axis("mistakes when standardised, minus mistakes when raw", -x_limit - 0.6, x_limit + 0.6)
    x_axis.ticks = range(-x_limit, x_limit + 1)
    y_axis = Axis("", 0, PerFrame(max(6, y.max() + 1) for _, y in dots_by_frame))
    figure = serialize_figure(
        PanelRow(ChartPanel(x_axis, y_axis, layers)),
        readouts=readouts,
        caption=f"Each mark is one split, with {len(TEST.y)} test flowers.{CAPTION_DETAILS_SEPARATOR}k = {K}, "
        "Euclidean distance, with the scale from the training set. Points as near as the k-th also vote, and the "
        "nearest settles a tied vote.",
    )
    return RepeatedSplitResult(figure, error_counts)
