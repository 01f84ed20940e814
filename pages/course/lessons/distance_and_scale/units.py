"""Experiments on how the unit and the origin of a feature affect the neighbours."""

from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier, datasets
from knn_core._arrays import FloatArray
from knn_core.model_selection.cross_validation import evaluate_leave_one_out
from knn_core.scaling import compute_distance_proportions
from pages.board.common_layers import MISCLASSIFIED_LEGEND, STACKED_POINTS_LEGEND, TIED_VOTE_LEGEND, build_axes
from pages.board.model_layers import Window, build_region_grid, build_voting_rule
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    ChartPanel,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    Readout,
    TableData,
    TablePanel,
)
from pages.course.lessons.coordinates import find_nearest_index
from pages.course.lessons.datasets import load_mass_and_bill, load_penguins
from pages.course.lessons.figures import build_point_names
from pages.course.lessons.parameters import PENGUIN_K, PENGUIN_QUERY
from pages.course.lessons.scoring import compute_leave_one_out_accuracy, count_differences, find_voter_sets
from pages.state.parameters import Choice, PointSetting, Slider
from pages.state.ranges import build_linear_range, build_log_range
from pages.text.formatting import format_conventions, format_number, label_proportions
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

MULTIPLIER = Slider(
    "s",
    1.0,
    "Multiply x₁ by",
    sorted({*build_log_range(0.1, 100, 61), 0.29, 0.3, 3.3}),  # The extra values are beside the jumps in accuracy.
    marks=(0.1, 1, 10, 100),
    is_log=True,
)
VIEW = Choice("view", "original", "View", {"original": "Draw unstretched", "stretched": "Draw stretched"})
VIEW_CAPTIONS = {
    "original": "The points are drawn as recorded. The outline round the ? joins spots that now count as equally far.",
    "stretched": "The points are drawn as the distance sees them, in close-up once they no longer fit.",
}
STRETCH_QUERY = PointSetting("q", (6.0, 8.4), ((0, 14.5), (-1.5, 12.5)), (0.1, 0.1))


class StretchResult(NamedTuple):
    figure: SerializedFigure
    accuracies: list[float]  # for each frame
    error_counts: list[int]


def _compute_zoomed_window(multiplier: float) -> Window:
    """Return a window, in unstretched coordinates, that keeps its aspect ratio when stretched by `multiplier`.

    The zoom is limited so that the window always contains several points.
    """
    (left, right), (bottom, top) = STRETCH_QUERY.window
    zoom = min(multiplier, 6) if multiplier > 1 else min(1 / multiplier, 3)
    half_width = (right - left) * max(1, 1 / multiplier) / zoom / 2
    half_height = (top - bottom) * max(1, multiplier) / zoom / 2
    center_x = 7 if multiplier > 1 else (left + right) / 2
    center_y = (bottom + top) / 2
    return (center_x - half_width, center_x + half_width), (center_y - half_height, center_y + half_height)


def _build_accuracy_chart(slider: Slider[float], x_label: str, accuracies: list[float], y_min: float) -> ChartPanel:
    return ChartPanel(
        Axis(x_label, slider.values[0], slider.values[-1], is_log=True, ticks=list(slider.marks)),
        Axis("leave-one-out accuracy", y_min, 1),
        [Line(slider.values, accuracies, trace_until_answered=True)],
        cursor_positions=slider.values,
    )


@cache_in_worker
def sweep_multiplier(view: str) -> StretchResult:
    """Evaluate 1-NN by leave-one-out, with x₁ multiplied by each value of `MULTIPLIER`."""
    data = datasets.example_one()
    windows, regions, rules, arrows, misclassified, accuracies = [], [], [], [], [], []
    for multiplier in track_progress(MULTIPLIER.values, "Working out the regions"):
        factor = (multiplier, 1)
        model = KNNClassifier(1).fit(data.X * factor, data.y)
        voter_indices, losses = evaluate_leave_one_out(model, data.X * factor, data.y)
        windows.append(_compute_zoomed_window(multiplier) if view == "stretched" else STRETCH_QUERY.window)
        regions.append(build_region_grid(model, windows[-1], grid_size=(84, 84), factor=factor))
        rules.append(build_voting_rule(model, factor=factor))
        arrows.append([(index, int(voter)) for index, voters in enumerate(voter_indices) for voter in voters])
        misclassified.append(np.flatnonzero(losses))
        accuracies.append(float(1 - losses.mean()))
    error_counts = [len(indices) for indices in misclassified]

    x_axis, y_axis = (
        Axis(label, PerFrame(window[axis][0] for window in windows), PerFrame(window[axis][1] for window in windows))
        for axis, label in enumerate(data.features)
    )
    if view == "stretched":
        x_axis.label = "x₁ after multiplying"
        x_axis.factor = PerFrame(MULTIPLIER.values)
    plane = PlanePanel(
        x_axis,
        y_axis,
        Points(data.X, data.y, PerFrame(misclassified), PerFrame(arrows)),
        PerFrame(regions),
        handles=[STRETCH_QUERY.build_handle()],
        rule=PerFrame(rules),
        size=1.6,
    )
    figure = serialize_figure(
        PanelRow(plane, _build_accuracy_chart(MULTIPLIER, "multiplier of x₁", accuracies, y_min=0)),
        class_names=data.classes,
        legend_entries=[LegendEntry("arrow", "to nearest neighbour"), MISCLASSIFIED_LEGEND, TIED_VOTE_LEGEND],
        readouts=[
            Readout("Leave-one-out accuracy", PerFrame(f"{accuracy:.2f}" for accuracy in accuracies), "accent"),
            Readout("Wrongly classified", PerFrame(f"{count} of {len(data.y)}" for count in error_counts)),
        ],
        caption=VIEW_CAPTIONS[view] + format_conventions(1, "x₁ multiplied as set"),
    )
    return StretchResult(figure, accuracies, error_counts)


MASS_UNIT = Slider(
    "unit",
    1.0,
    "Count mass in units of",
    build_log_range(1, 1000, 31),
    is_log=True,
    marks=(1, 10, 100, 1000),
    format_value=lambda grams: "1 kg" if grams == 1000 else f"{grams:g}\N{NO-BREAK SPACE}g",
)


class MassUnitResult(NamedTuple):
    figure: SerializedFigure
    accuracies: list[float]  # for each frame
    mass_proportions: list[float]  # of the mean squared distance


@cache_in_worker
def sweep_mass_unit() -> MassUnitResult:
    """Evaluate k-NN by leave-one-out, with the penguins' mass recorded in each value of `MASS_UNIT`."""
    data = load_mass_and_bill()
    regions, rules, accuracies, proportions = [], [], [], []
    for grams in track_progress(MASS_UNIT.values, "Working out the regions"):
        factor = (1 / grams, 1)
        X = data.X * factor
        model = KNNClassifier(PENGUIN_K).fit(X, data.y)
        regions.append(build_region_grid(model, PENGUIN_QUERY.window, grid_size=(150, 50), factor=factor))
        rules.append(build_voting_rule(model, factor=factor))
        accuracies.append(compute_leave_one_out_accuracy(model, X, data.y))
        proportions.append(compute_distance_proportions(X))

    plane = PlanePanel(
        *build_axes(data.features, PENGUIN_QUERY.window),
        Points(data.X, data.y),
        PerFrame(regions),
        handles=[PENGUIN_QUERY.build_handle()],
        rule=PerFrame(rules),
        equal_aspect=False,
        size=1.8,
    )
    segments = PerFrame(label_proportions(("mass", "bill"), pair) for pair in proportions)
    conventions = format_conventions(PENGUIN_K, "mass in the unit set")
    figure = serialize_figure(
        PanelRow(plane, _build_accuracy_chart(MASS_UNIT, "unit of mass (g)", accuracies, y_min=0.7)),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND, STACKED_POINTS_LEGEND],
        readouts=[
            Readout("Leave-one-out accuracy", PerFrame(f"{accuracy:.2f}" for accuracy in accuracies), "accent"),
            Readout("Share of the squared distance", segments=segments),
        ],
        caption=f"The axis stays in grams; only the distance changes.{conventions}",
    )
    return MassUnitResult(figure, accuracies, [mass for mass, _ in proportions])


SHIFT = Slider("shift", 0.0, "Add to every flipper length", build_linear_range(0, 100, 10), format_value="{:g}".format)
LENGTH_UNIT = Choice("unit", "cm", "Unit of flipper length", {"cm": "Flippers in centimetres", "m": "In metres"})
UNITS_PER_CENTIMETER = {"m": 0.01, "cm": 1.0}
FLIPPER_QUERY = PointSetting("q", (20.3, 4.4), ((16.8, 23.6), (3.0, 6.2)), (0.02, 0.02))


class ShiftResult(NamedTuple):
    figure: SerializedFigure
    changed_counts: list[int]  # for each frame, the number of penguins whose voters differ from those without a shift
    flipper_term: float  # of the squared distance between penguins P and Q
    bill_term: float


def _build_difference_table(X_pair: FloatArray, unit: str) -> TableData:
    """Return the flipper and bill lengths of two penguins, with their differences and squared differences."""
    rows = []
    for label, (first, second) in zip((f"flipper ({unit})", "bill (cm)"), X_pair.T, strict=True):
        difference = abs(first - second)
        rows.append([label, *(format_number(value, 7) for value in (first, second, difference, difference**2))])
    return TableData(["", "penguin P", "penguin Q", "gap", "squared gap"], rows, highlighted_rows=[0])


@cache_in_worker
def sweep_flipper_shift(unit: str) -> ShiftResult:
    """Find every penguin's voters, with flipper length recorded in `unit` and increased by each value of `SHIFT`."""
    data = load_penguins(2, 0).select_rows(np.arange(0, 342, 6))
    p_index = find_nearest_index(data.X, (180, 38))
    q_index = find_nearest_index(data.X, (210, 49))
    X_centimeters = data.X / 10
    factor = (UNITS_PER_CENTIMETER[unit], 1)
    grid_size = (100, 48) if unit == "cm" else (40, 110)
    regions, rules, tables, voter_sets = [], [], [], []
    for shift in track_progress(SHIFT.values, "Working out the regions"):
        offset = (shift, 0)
        X = X_centimeters * factor + offset
        model = KNNClassifier(PENGUIN_K).fit(X, data.y)
        regions.append(build_region_grid(model, FLIPPER_QUERY.window, None, grid_size, factor, offset))
        rules.append(build_voting_rule(model, factor=factor, offset=offset))
        voter_sets.append(find_voter_sets(model, X, data.y))
        tables.append(_build_difference_table(X[[p_index, q_index]], unit))
    changed_counts = [count_differences(voter_sets[0], shifted) for shifted in voter_sets]
    flipper_term, bill_term = (X[p_index] - X[q_index]) ** 2

    x_axis, y_axis = build_axes((f"flipper length ({unit}), after adding", "bill length (cm)"), FLIPPER_QUERY.window)
    x_axis.factor = factor[0]
    x_axis.offset = PerFrame(SHIFT.values)
    plane = PlanePanel(
        x_axis,
        y_axis,
        Points(X_centimeters, data.y, names=build_point_names(len(data.y), {p_index: "P", q_index: "Q"})),
        PerFrame(regions),
        handles=[FLIPPER_QUERY.build_handle()],
        rule=PerFrame(rules),
        equal_aspect=unit == "cm",
    )
    count_texts = PerFrame(str(count or "none") for count in changed_counts)
    proportions = compute_distance_proportions(X_centimeters * factor)
    figure = serialize_figure(
        PanelRow(plane, size=3.6),
        PanelRow(TablePanel(PerFrame(tables))),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND, STACKED_POINTS_LEGEND],
        readouts=[
            Readout("Neighbours that adding changes", count_texts, "accent"),
            Readout("Share of the squared distance", segments=label_proportions(("flipper", "bill"), proportions)),
        ],
        caption=format_conventions(PENGUIN_K),
    )
    return ShiftResult(figure, changed_counts, float(flipper_term), float(bill_term))
