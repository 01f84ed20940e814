"""Experiments on feature scaling: its effect on units, new data, outliers and the error rate."""

from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier, datasets, error_curve
from knn_core._arrays import FloatArray
from knn_core.datasets import Dataset
from knn_core.scaling import compute_distance_proportions, fit_scaler
from pages.board.common_layers import (
    MISCLASSIFIED_LEGEND,
    STACKED_POINTS_LEGEND,
    TIED_VOTE_LEGEND,
    build_axes,
    build_background_points,
)
from pages.board.model_layers import Window, build_region_grid, build_voting_rule
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Axis, ChartPanel, Line, PanelRow, PerFrame, PlanePanel, Points, Readout
from pages.course.lessons.datasets import load_mass_and_bill
from pages.course.lessons.figures import build_multi_model_plane, build_point_names
from pages.course.lessons.parameters import PENGUIN_K, PENGUIN_QUERY
from pages.course.lessons.scoring import compute_error_probabilities, compute_leave_one_out_accuracy
from pages.state.model_parameters import SCALING_LABELS, SCALING_PHRASES, build_scaling_choice
from pages.state.parameters import Choice, Slider
from pages.state.ranges import build_log_range
from pages.text.formatting import format_conventions, format_number, format_percent, label_proportions
from pages.workers.cache import cache_in_worker

SCALING = build_scaling_choice("none")
MASS_UNIT = Choice("unit", "g", "Unit of mass", {"g": "Grams", "kg": "Kilograms"})
UNITS_PER_GRAM = {"g": 1, "kg": 0.001}


class ScalingResult(NamedTuple):
    figure: SerializedFigure
    accuracy: float


@cache_in_worker
def scale_penguins(scaling: str, unit: str) -> ScalingResult:
    """Classify the penguins under `scaling`, with their mass recorded in `unit`."""
    data = load_mass_and_bill()
    factor = (UNITS_PER_GRAM[unit], 1)
    X = data.X * factor
    model = KNNClassifier(PENGUIN_K, scaling=scaling).fit(X, data.y)
    accuracy = compute_leave_one_out_accuracy(model, X, data.y)
    mass_spread, bill_spread = fit_scaler(X, scaling).spread
    proportions = compute_distance_proportions(X, scaling)

    x_axis, y_axis = build_axes((f"body mass ({unit})", data.features[1]), PENGUIN_QUERY.window)
    x_axis.factor = factor[0]
    plane = PlanePanel(
        x_axis,
        y_axis,
        Points(data.X, data.y),
        build_region_grid(model, PENGUIN_QUERY.window, grid_size=(200, 70), factor=factor),
        handles=[PENGUIN_QUERY.build_handle()],
        rule=build_voting_rule(model, factor=factor),
        equal_aspect=False,
    )
    figure = serialize_figure(
        PanelRow(plane),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND, STACKED_POINTS_LEGEND],
        readouts=[
            Readout("Leave-one-out accuracy", f"{accuracy:.2f}", "accent"),
            Readout("Features divided by", f"{format_number(mass_spread)} {unit}, {format_number(bill_spread)} mm"),
            Readout("Share of the squared distance", segments=label_proportions(("mass", "bill"), proportions)),
        ],
        caption=format_conventions(PENGUIN_K, SCALING_PHRASES[scaling]),
    )
    return ScalingResult(figure, accuracy)


SCALE_SOURCE = Choice("scale", "batch", "Scale", {"batch": "Scale from the batch", "training": "From the training set"})
BATCH = Choice("batch", "mixed", "The batch", {"mixed": "Mixed batch", "gentoo": "All Gentoo", "adelie": "All Adélie"})
BATCH_SIZE = 30


class BatchResult(NamedTuple):
    figure: SerializedFigure
    correct_count: float  # fractional if a vote is tied


def _split_batch(batch_name: str) -> tuple[Dataset, Dataset]:
    """Return the training set and one batch. The training set excludes all three batches, so it never varies."""
    data = load_mass_and_bill()
    shuffled = np.random.RandomState(0).permutation(len(data.y))
    batches = {name: shuffled[data.y[shuffled] == label][:BATCH_SIZE] for name, label in (("adelie", 0), ("gentoo", 2))}
    remaining = shuffled[~np.isin(shuffled, list(batches.values()))]
    # The single-species batches came from the start of the order, so only its end has a typical mix of species.
    train_indices, batches["mixed"] = np.split(remaining, [-BATCH_SIZE])
    return data.select_rows(train_indices), data.select_rows(batches[batch_name])


@cache_in_worker
def classify_batch(scale_source: str, batch_name: str) -> BatchResult:
    """Classify a batch of new penguins, standardised by a scaler fitted on the "training" set or on the "batch"."""
    train, batch = _split_batch(batch_name)
    train_scaler = fit_scaler(train.X, "standard")
    batch_scaler = train_scaler if scale_source == "training" else fit_scaler(batch.X, "standard")
    X_train = train_scaler.transform(train.X)
    X_batch = batch_scaler.transform(batch.X)
    model = KNNClassifier(PENGUIN_K).fit(X_train, train.y)
    error_probabilities = compute_error_probabilities(model, X_batch, batch.y)
    correct_count = float((1 - error_probabilities).sum())

    window: Window = ((-4.5, 4.5), (-3, 3.2))
    plane = PlanePanel(
        *build_axes(("body mass (SDs from the mean)", "bill length (SDs from the mean)"), window),
        Points(X_batch, batch.y, np.flatnonzero(error_probabilities)),
        build_region_grid(model, window, grid_size=(120, 84)),
        layers=build_background_points(X_train, train.y, 3),
    )
    conventions = format_conventions(PENGUIN_K, SCALING_PHRASES["standard"])
    figure = serialize_figure(
        PanelRow(plane),
        class_names=train.classes,
        legend_entries=[MISCLASSIFIED_LEGEND, TIED_VOTE_LEGEND],
        readouts=[Readout("New penguins named correctly", f"{format_number(correct_count)} of {BATCH_SIZE}", "accent")],
        caption=f"Large marks are the new batch, small ones the training set.{conventions}",
    )
    return BatchResult(figure, correct_count)


PENGUIN_SUBSET = load_mass_and_bill().select_rows(np.arange(0, 342, 6))
OUTLIER_INDEX = int(np.abs(PENGUIN_SUBSET.X[:, 0] - 4000).argmin())
OUTLIER_K = 3
TRUE_MASS = float(PENGUIN_SUBSET.X[OUTLIER_INDEX, 0])
OUTLIER_MASS = Slider(
    "mass",
    TRUE_MASS,
    "One penguin's recorded mass",
    [TRUE_MASS, *build_log_range(4400, 100_000, 32)],
    is_log=True,
    format_value=lambda grams: f"{grams / 1000:g} kg",
    marks=(TRUE_MASS, 20_000, 100_000),
)
# The label, colour and dash of each scaling's measure of spread.
SPREAD_STYLES = {
    "standard": ("SD", "accent", "solid"),
    "iqr": ("IQR", "cool", "dashed"),
    "minmax": ("Range", "earth", "dotted"),
}
OUTLIER_SCALING = Choice("scaling", "standard", "Scaling", {name: SCALING_LABELS[name] for name in SPREAD_STYLES})


class OutlierResult(NamedTuple):
    figure: SerializedFigure
    spread_ratios: dict[str, FloatArray]  # by scaling: the spread in each frame divided by the true spread


@cache_in_worker
def sweep_outlier_mass(scaling: str) -> OutlierResult:
    """Fit a model for each value of `OUTLIER_MASS`, and measure the spread of mass."""
    data = PENGUIN_SUBSET
    X_by_frame = [data.X.copy() for _ in OUTLIER_MASS.values]
    for X, mass in zip(X_by_frame, OUTLIER_MASS.values, strict=True):
        X[OUTLIER_INDEX, 0] = mass
    models = [KNNClassifier(OUTLIER_K, scaling=scaling).fit(X, data.y) for X in X_by_frame]
    spreads = {name: np.array([fit_scaler(X, name).spread[0] for X in X_by_frame]) for name in SPREAD_STYLES}
    spread_ratios = {name: spread / spread[0] for name, spread in spreads.items()}

    points = Points(PerFrame(X_by_frame), data.y, names=build_point_names(len(data.y), {OUTLIER_INDEX: "P"}))
    plane = build_multi_model_plane(data, models, PENGUIN_QUERY, (66, 66), points, equal_aspect=False, size=1.7)
    kilograms = [mass / 1000 for mass in OUTLIER_MASS.values]
    chart = ChartPanel(
        Axis("recorded mass (kg)", kilograms[0], kilograms[-1], is_log=True, ticks=(5, 20, 100)),
        Axis("spread ÷ true spread", 0.8, 40, is_log=True, ticks=(1, 3, 10, 30)),
        [
            Line(kilograms, spread_ratios[name], dash, color=color, label=label, trace_until_answered=True)
            for name, (label, color, dash) in SPREAD_STYLES.items()
        ],
        cursor_positions=kilograms,
    )
    figure = serialize_figure(
        PanelRow(plane, chart),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND],
        readouts=[
            Readout(f"{label} of mass", PerFrame(f"{grams:,.0f} g" for grams in spreads[name]), color)
            for name, (label, color, _) in SPREAD_STYLES.items()
        ],
        caption=format_conventions(OUTLIER_K, SCALING_PHRASES[scaling]),
    )
    return OutlierResult(figure, spread_ratios)


COMPARISON_K_VALUES = range(1, 26)
DATASET_LOADERS = {"Wine": datasets.wine, "Iris": datasets.iris}
MAX_PLOTTED_ERRORS = {"Wine": 0.4, "Iris": 0.1}


@cache_in_worker
def compute_leave_one_out_errors(dataset_name: str, scaling: str) -> FloatArray:
    data = DATASET_LOADERS[dataset_name]()
    return error_curve(KNNClassifier(scaling=scaling), data.X, data.y, COMPARISON_K_VALUES).error.to_numpy()


@cache_in_worker
def build_comparison_figure(scaling: str) -> SerializedFigure:
    """Return the error curves of wine and iris, without scaling and with `scaling`."""
    max_k = COMPARISON_K_VALUES[-1]
    charts, readouts = [], []
    for dataset_name, load_dataset in DATASET_LOADERS.items():
        lines = []
        for plotted_scaling in dict.fromkeys(("none", scaling)):
            color, dash = ("muted", "dashed") if plotted_scaling == "none" else ("accent", "solid")
            errors = compute_leave_one_out_errors(dataset_name, plotted_scaling)
            label = SCALING_PHRASES[plotted_scaling]
            lines.append(Line(COMPARISON_K_VALUES, errors, dash, color=color, label=label))
            readouts.append(Readout(f"{dataset_name}, {label}", format_percent(errors.mean(), 1), color))
        y_axis = Axis("leave-one-out error", 0, MAX_PLOTTED_ERRORS[dataset_name], is_percent=True)
        title = f"{dataset_name}: {len(load_dataset().features)} features"
        charts.append(ChartPanel(Axis("neighbours, k", 1, max_k), y_axis, lines, title=title))
    conventions = format_conventions(f"1 to {max_k}", "the scale refitted without the hidden point")
    caption = f"The figures at the top are averages over k. The two error axes differ.{conventions}"
    return serialize_figure(PanelRow(*charts), readouts=readouts, caption=caption)
