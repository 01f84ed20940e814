"""Brute-force search: a trace of one query, and its operation counts as the training set grows."""

import heapq
from collections.abc import Callable
from functools import cmp_to_key, partial
from typing import NamedTuple

import numpy as np

from knn_core._arrays import IntArray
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
    RadialLines,
    Readout,
    Scatter,
    TableData,
    TablePanel,
)
from pages.course.lessons.datasets import BILL_TRANSFORM, BILL_WINDOW, SPECIES, sample_bills
from pages.state.parameters import Choice, Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions
from pages.workers.cache import cache_in_worker

K = 3
POINTS_PER_SPECIES = 7
POINT_COUNT = POINTS_PER_SPECIES * len(SPECIES)
QUERY = (5.4, 4.0)  # in plot coordinates
ITERATION = Slider(
    "turn",
    6,
    "Run the code",
    range(POINT_COUNT + 2),
    format_value=lambda iteration: {0: "start", POINT_COUNT + 1: "vote"}.get(iteration, f"point {iteration}"),
)
INDENT = "\N{EM SPACE}"
PSEUDOCODE = (
    "start an empty list",
    "for each training point:",
    f"{INDENT}measure its distance",
    f"{INDENT}if it is among the {K} best so far:",
    f"{INDENT}{INDENT}put it on the list",
    f"{INDENT}otherwise forget it",
    "let the list vote",
)
EXECUTED_LINES = {"start": [0], "keep": [2, 3, 4], "discard": [2, 5], "vote": [6]}  # indices into PSEUDOCODE


class ScanResult(NamedTuple):
    figure: SerializedFigure
    last_update: int  # the last iteration that changes the K nearest


@cache_in_worker
def run_scan_experiment() -> ScanResult:
    """Trace a linear scan for the K penguins nearest to QUERY, with one frame for each iteration."""
    dataset = sample_bills(POINTS_PER_SPECIES).select_rows(np.random.RandomState(5).permutation(POINT_COUNT))
    distances = np.linalg.norm(dataset.X - BILL_TRANSFORM.to_data_coordinates(QUERY), axis=1)
    measured_counts = [min(iteration, POINT_COUNT) for iteration in ITERATION.values]
    nearest_by_frame = [distances[:count].argsort()[:K] for count in measured_counts]
    current_by_frame = [[], *([index] for index in range(POINT_COUNT)), []]
    loop_actions = ["keep" if index in nearest_by_frame[index + 1] else "discard" for index in range(POINT_COUNT)]
    actions = ["start", *loop_actions, "vote"]
    prediction = SPECIES[np.bincount(dataset.y[nearest_by_frame[-1]]).argmax()]

    plane = PlanePanel(
        *BILL_TRANSFORM.build_axes(dataset.features, BILL_WINDOW),
        Points(BILL_TRANSFORM.to_plot_coordinates(dataset.X), dataset.y),
        layers=[
            RadialLines(PerFrame(map(np.arange, measured_counts)), QUERY, color="muted", width=1, alpha=0.5),
            RadialLines(PerFrame(current_by_frame), QUERY, color="warm", width=6, alpha=0.5),
            RadialLines(PerFrame(nearest_by_frame), QUERY, width=2.5, has_circle=True),
            Scatter([QUERY[0]], [QUERY[1]], size=10, color="ink"),
            Annotation("?", QUERY, has_halo=False, color="paper"),
        ],
        size=1.9,
    )
    code_rows = [[line] for line in PSEUDOCODE]
    code_table = TablePanel(PerFrame(TableData(["the code"], code_rows, EXECUTED_LINES[action]) for action in actions))
    nearest_texts = PerFrame(
        ", ".join(f"{distance:.1f}" for distance in distances[nearest]) or "empty" for nearest in nearest_by_frame
    )
    figure = serialize_figure(
        PanelRow(plane, code_table),
        class_names=SPECIES,
        legend_entries=[LegendEntry("line", "being measured", "warm"), LegendEntry("line", "on the list", "accent")],
        readouts=[
            Readout("Distances measured", PerFrame(map(str, measured_counts)), "accent"),
            Readout("The list (mm)", nearest_texts),
            Readout("Answer", PerFrame(prediction if action == "vote" else "–" for action in actions)),
        ],
        caption=format_conventions(K),
    )
    return ScanResult(figure, int(nearest_by_frame[-1].max()) + 1)


TRAIN_SIZE = Slider(
    "n", 100, "Training points, n", [100, 300, 1000, 3000, 10_000, 30_000], is_log=True, marks=(100, 1000, 30_000)
)
FEATURE_COUNT = Choice("d", "64", "Features", {"2": "2 features", "64": "64", "784": "784"})
HEAP_SIZE = 5


def _count_comparisons(select: Callable[..., object], n: int) -> int:
    """Return how many comparisons `select(distances, key=...)` makes on `n` random distances."""
    comparison_count = 0

    def compare(a: float, b: float) -> int:
        nonlocal comparison_count
        comparison_count += 1
        return (a > b) - (a < b)

    select(np.random.RandomState(0).random_sample(n).tolist(), key=cmp_to_key(compare))
    return comparison_count


@cache_in_worker
def count_selection_comparisons() -> tuple[IntArray, IntArray]:
    """Return the comparison counts of a full sort and of a heap selection, for each of TRAIN_SIZE."""
    sort_counts = [_count_comparisons(sorted, n) for n in TRAIN_SIZE.values]
    heap_counts = [_count_comparisons(partial(heapq.nsmallest, HEAP_SIZE), n) for n in TRAIN_SIZE.values]
    return np.array(sort_counts), np.array(heap_counts)


@cache_in_worker
def build_query_cost_figure(feature_count: int) -> SerializedFigure:
    """Plot one query's operation counts against the training set size."""
    sizes = TRAIN_SIZE.values
    difference_counts = [n * feature_count for n in sizes]
    sort_counts, heap_counts = count_selection_comparisons()
    build_line = partial(Line, sizes, trace_until_answered=True)
    y_ticks: list[float | tuple[float, str]] = [1, 100, 10_000, (10**6, "1 million"), (10**8, "100 million")]
    chart = ChartPanel(
        Axis("training points, n", sizes[0], sizes[-1], is_log=True, ticks=sizes),
        Axis("work for one query", 1, 10**8, is_log=True, ticks=y_ticks, margin_em=6.6),
        [
            build_line(difference_counts, label="gaps to square"),
            build_line(sort_counts, "dashed", color="warm", label="comparisons, to sort them all"),
            build_line(heap_counts, "dashed", color="cool", label=f"comparisons, to keep the best {HEAP_SIZE}"),
            build_line([feature_count] * len(sizes), "dotted", color="earth", label="a linear model's multiplications"),
        ],
        cursor_positions=sizes,
    )
    return serialize_figure(
        PanelRow(chart),
        readouts=[
            Readout("Distances", PerFrame(f"{n:,}" for n in sizes)),
            Readout("Gaps", PerFrame(f"{count:,}" for count in difference_counts), "accent"),
            Readout("To sort", PerFrame(f"{count:,}" for count in sort_counts), "warm"),
            Readout(f"To keep {HEAP_SIZE}", PerFrame(f"{count:,}" for count in heap_counts), "cool"),
        ],
        caption=f"{CAPTION_DETAILS_SEPARATOR}Comparisons were counted while Python sorted random distances, and while "
        f"it kept the best {HEAP_SIZE} of them in a heap.",
    )
