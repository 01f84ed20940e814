"""Experiments on rank distance: a worked example, transformations, outliers, ties and clustered data."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knn_core import KNNClassifier, error_curve
from knn_core._arrays import FloatArray, IntArray
from knn_core.datasets import Dataset
from knn_core.distances import compute_ranks
from knn_core.scaling import fit_scaler
from pages.board.common_layers import TIED_VOTE_LEGEND, build_axes, build_estimate_readout, build_k_axis
from pages.board.model_layers import Window, build_region_grid, build_voting_rule
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    AxisWarp,
    Cell,
    ChartPanel,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PerHandlePosition,
    PlanePanel,
    Points,
    Readout,
    TableData,
    TablePanel,
    VotingRule,
)
from pages.course.distributions import Estimate
from pages.course.lessons.coordinates import find_most_central, list_query_positions
from pages.course.lessons.datasets import TWO_CLASSES
from pages.course.lessons.figures import build_multi_model_plane, build_point_names, build_voting_plane
from pages.course.lessons.scoring import count_differences, find_voter_sets
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import Choice, PointSetting, Slider
from pages.state.ranges import build_log_range
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, TIE_CONVENTION, format_conventions, format_number
from pages.workers.cache import cache_in_worker

EXAMPLE_DATA = Dataset(
    np.array([(1, 2), (2, 7), (3, 4), (6, 9), (8, 1), (9, 6)], float),
    np.array([0, 1, 0, 1, 0, 1]),
    ("x₁", "x₂"),
    TWO_CLASSES,
)
POINT_NAMES = tuple("PQRSTU")
EXAMPLE_QUERY = PointSetting("q", (4.5, 5.0), ((0, 10), (0, 10)), (0.5, 0.5))


def compute_example_ranks(query: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """Return the ranks of `EXAMPLE_DATA` with `query` as the last row, and each point's differences from that row."""
    ranks = compute_ranks(np.vstack([EXAMPLE_DATA.X, query]))
    return ranks, np.abs(ranks[:-1] - ranks[-1])


def _format_pair(pair: ArrayLike) -> str:
    first, second = np.asarray(pair)
    return f"{first:g}, {second:g}"


def build_rank_table(query: ArrayLike) -> TableData:
    """Return the calculation of the rank distance from `query` to each point of `EXAMPLE_DATA`."""
    ranks, differences = compute_example_ranks(query)
    distances = differences.max(axis=1)
    rows: list[list[Cell]] = []
    for index, name in enumerate(POINT_NAMES):
        pairs = map(_format_pair, (EXAMPLE_DATA.X[index], ranks[index], differences[index]))
        rows.append([(int(EXAMPLE_DATA.y[index]), name), *pairs, f"{distances[index]:g}"])
    rows.append(["query", _format_pair(query), _format_pair(ranks[-1]), "", ""])
    nearest_indices = np.flatnonzero(distances == distances.min()).tolist()
    return TableData(["point", "values", "ranks", "gaps", "distance"], rows, nearest_indices)


@cache_in_worker
def build_example_figure() -> SerializedFigure:
    handle = EXAMPLE_QUERY.build_handle()
    plane = PlanePanel(
        *build_axes(EXAMPLE_DATA.features, EXAMPLE_QUERY.window),
        Points(EXAMPLE_DATA.X, EXAMPLE_DATA.y, names=POINT_NAMES),
        handles=[handle],
        rule=build_voting_rule(KNNClassifier(1, metric="rank").fit(EXAMPLE_DATA.X, EXAMPLE_DATA.y)),
    )
    tables = PerHandlePosition(handle, [build_rank_table(query) for query in list_query_positions(EXAMPLE_QUERY)])
    return serialize_figure(
        PanelRow(plane, TablePanel(tables, size=1.05, hidden_column_count=1)),
        class_names=EXAMPLE_DATA.classes,
        caption=format_conventions(1, metric="rank"),
    )


K = 3
ROW_COUNT = 30
# Training values are odd multiples of GRID_STEP and query values are even multiples, so they are never equal.
GRID_STEP = 0.02
QUERY = PointSetting("q", (5.4, 4.4), ((0.4, 9.6), (0.4, 9.6)), (2 * GRID_STEP, 2 * GRID_STEP))
TRANSFORM_FUNCTIONS: dict[str, Callable[[FloatArray], FloatArray]] = {
    "none": lambda x: x,
    "units": lambda x: 10 * x,
    "log": np.log,
    "cube": lambda x: x**3,
    "exp": np.exp,
    "fold": lambda x: np.abs(x - 5).round(9),
}
FORMULAS = {"none": "x₁", "units": "10x₁", "log": "log x₁", "cube": "x₁³", "exp": "exp x₁", "fold": "|x₁ − 5|"}
TRANSFORMATION = Choice("map", "none", "Replace x₁ by", FORMULAS)


def generate_scatter() -> Dataset:
    """Return a fixed sample of two classes, in which no two points share a value of either feature."""
    rng = np.random.RandomState(11)
    odd_numbers = np.arange(51, 450, 2)
    X = np.column_stack([rng.choice(odd_numbers, ROW_COUNT, replace=False) * GRID_STEP for _ in range(2)]).round(2)
    y = (X[:, 1] > X[:, 0] + 1.5 * np.sin(X[:, 0])).astype(int)
    return Dataset(X, y, ("x₁", "x₂"), TWO_CLASSES)


def _build_rank_plane(data: Dataset, X_transformed: FloatArray, model: KNNClassifier, rule: VotingRule) -> PlanePanel:
    """Return a panel in rank coordinates, where a position represents every query that would have those ranks."""
    rank_count = len(X_transformed) + 1
    window: Window = ((0.5, rank_count + 0.5), (0.5, rank_count + 0.5))
    X_sorted = np.sort(X_transformed, axis=0)
    boundaries = np.vstack([X_sorted[0] - 1, X_sorted, X_sorted[-1] + 1])
    midpoints = (boundaries[:-1] + boundaries[1:]) / 2

    def convert_ranks_to_values(ranks: FloatArray) -> FloatArray:
        return np.take_along_axis(midpoints, ranks.round().astype(int) - 1, axis=0)

    return PlanePanel(
        *build_axes(("rank of x₁", "rank of x₂"), window),
        Points(data.X, data.y),
        build_region_grid(model, window, grid_size=(2 * rank_count, 2 * rank_count), transform=convert_ranks_to_values),
        handles=[QUERY.build_handle()],
        rule=rule,
        use_rank_coordinates=True,
        title="Ranks: rank distance",
    )


class TransformationResult(NamedTuple):
    figure: SerializedFigure
    changed_counts: dict[str, int]  # by metric: the number of points whose voters the transformation changes


@cache_in_worker
def transform_feature(transformation: str) -> TransformationResult:
    """Apply `transformation` to x₁, and compare its effects on Euclidean distance and rank distance."""
    data = generate_scatter()
    transform_x1 = TRANSFORM_FUNCTIONS[transformation]

    def transform_points(points: FloatArray) -> FloatArray:
        return np.column_stack([transform_x1(points[:, 0]), points[:, 1]])

    X = transform_points(data.X)
    low, high = QUERY.window[0]
    warp = AxisWarp(low, GRID_STEP, transform_x1(np.arange(low, high + GRID_STEP / 2, GRID_STEP).round(2)))
    models = {metric: KNNClassifier(K, metric=metric).fit(X, data.y) for metric in ("euclidean", "rank")}
    rules = {metric: replace(build_voting_rule(model), warp=warp) for metric, model in models.items()}
    changed_counts = {
        metric: count_differences(find_voter_sets(model, data.X, data.y), find_voter_sets(model, X, data.y))
        for metric, model in models.items()
    }

    x_axis, y_axis = build_axes((FORMULAS[transformation], "x₂"), QUERY.window)
    x_axis.ticks = [(x, format_number(float(transform_x1(np.array(x))), 3)) for x in (1.0, 3.0, 5.0, 7.0, 9.0)]
    value_plane = PlanePanel(
        x_axis,
        y_axis,
        Points(data.X, data.y),
        build_region_grid(models["euclidean"], QUERY.window, transform=transform_points),
        handles=[QUERY.build_handle()],
        rule=rules["euclidean"],
        title="Values: Euclidean distance",
    )
    figure = serialize_figure(
        PanelRow(value_plane, _build_rank_plane(data, X, models["rank"], rules["rank"])),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND],
        readouts=[
            Readout("Points with new Euclidean neighbours", f"{changed_counts['euclidean']} of {ROW_COUNT}"),
            Readout("With new neighbours by rank", f"{changed_counts['rank']} of {ROW_COUNT}", "accent"),
        ],
        caption="Among the values, the points are drawn where they were, and only the axis is relabelled."
        + format_conventions(K, metric="Euclidean or rank"),
    )
    return TransformationResult(figure, changed_counts)


OUTLIER_X = Slider(
    "x",
    9.7,
    "The outlier's x₁",
    [9.7, *build_log_range(10, 10_000, 31)[1:]],
    is_log=True,
    marks=(9.7, 100, 1000, 10_000),
)
OUTLIER_Y = 4.01


class OutlierResult(NamedTuple):
    figure: SerializedFigure
    standard_deviations: list[float]  # of x₁, for each frame


@cache_in_worker
def sweep_outlier() -> OutlierResult:
    """Compare standardised Euclidean distance with rank distance, with an outlier at each value of `OUTLIER_X`."""
    data = generate_scatter()
    X_by_frame = [np.vstack([data.X, (x, OUTLIER_Y)]) for x in OUTLIER_X.values]
    y = np.append(data.y, 0)
    points = Points(PerFrame(X_by_frame), y, names=build_point_names(len(y), {ROW_COUNT: "outlier"}))
    window: Window = ((0.4, 9.7), QUERY.window[1])
    planes = []
    for title, options in (("Euclidean, scaled by SD", {"scaling": "standard"}), ("Rank distance", {"metric": "rank"})):
        models = [KNNClassifier(K).set_params(**options).fit(X, y) for X in X_by_frame]
        planes.append(build_multi_model_plane(data, models, QUERY, (60, 60), points, window, title=title))
    standard_deviations = [fit_scaler(X, "standard").spread[0] for X in X_by_frame]
    outlier_ranks = [compute_ranks(X)[-1, 0] for X in X_by_frame]
    figure = serialize_figure(
        PanelRow(*planes),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND],
        readouts=[
            Readout("The outlier's rank", PerFrame(f"{rank:g} of {len(y)}" for rank in outlier_ranks), "accent"),
            Readout("SD of x₁", PerFrame(map(format_number, standard_deviations))),
        ],
        caption=f"{CAPTION_DETAILS_SEPARATOR}k = {K}. {TIE_CONVENTION}",
    )
    return OutlierResult(figure, standard_deviations)


TIE_K = build_k_slider(range(1, 11), 3)
DISTANCE_TIE_RULE = Choice("ties", "all", "Ties for last place", {"all": "All vote", "random": "Draw lots"})


class TieResult(NamedTuple):
    figure: SerializedFigure
    tie_counts: dict[str, IntArray]  # by metric, for each k


@cache_in_worker
def _count_distance_ties(metric: str) -> IntArray:
    """Return, for each k, the number of points whose k-th and (k + 1)-th neighbours are equally far away."""
    data = generate_scatter()
    tie_counts = []
    for k in TIE_K.values:
        voter_sets = find_voter_sets(KNNClassifier(k, metric=metric), data.X, data.y)
        tie_counts.append(sum(len(voters) > k for voters in voter_sets))
    return np.array(tie_counts)


@cache_in_worker
def find_three_way_tie(k: int) -> tuple[float, float]:
    """Return a query position at which at least three points tie for the k-th nearest."""
    data = generate_scatter()
    positions = list_query_positions(QUERY)[::13]
    distances, _ = KNNClassifier(k, metric="rank").fit(data.X, data.y).kneighbors(positions, k + 2)
    return find_most_central(positions[distances[:, k - 1] == distances[:, k + 1]], QUERY)


@cache_in_worker
def measure_ties(tie_rule: str, seed: int) -> TieResult:
    """Count distance ties under both metrics, and draw the regions of rank distance under `tie_rule`."""
    data = generate_scatter()
    k_values = TIE_K.values
    tie_counts = {metric: _count_distance_ties(metric) for metric in ("rank", "euclidean")}
    count_texts = {
        metric: PerFrame(f"{count} of {ROW_COUNT}" for count in counts) for metric, counts in tie_counts.items()
    }
    model = KNNClassifier(metric="rank", distance_ties=tie_rule, random_state=seed)
    chart = ChartPanel(
        build_k_axis(k_values),
        Axis("points with a tie", 0, 1, is_percent=True),
        [
            Line(k_values, tie_counts["rank"] / ROW_COUNT, label="rank", hide_until_answered=True),
            Line(k_values, tie_counts["euclidean"] / ROW_COUNT, "dashed", color="muted", label="Euclidean"),
        ],
        cursor_positions=k_values,
    )
    legend_entries = [TIED_VOTE_LEGEND]
    if tie_rule == "all":
        rule_text = "All who tie for last place vote"
    else:
        rule_text = f"Seed {seed} picks among those who tie for last place"
        legend_entries.append(LegendEntry("ring", "as near, but lost the draw", dash="dotted"))
    figure = serialize_figure(
        PanelRow(build_voting_plane(data, model, QUERY, k_values, size=1.7), chart),
        class_names=data.classes,
        legend_entries=legend_entries,
        readouts=[
            Readout("Points with a tie, by rank", count_texts["rank"], "accent", hide_until_answered=True),
            Readout("Points with a tie, by Euclidean distance", count_texts["euclidean"]),
        ],
        caption=PerFrame(f"k = {k}, rank distance, no scaling. {rule_text}." for k in k_values),
    )
    return TieResult(figure, tie_counts)


CLUSTER_K = build_k_slider(range(1, 8), 3)
CLUSTER_REPETITION_COUNT = 20
CLUSTER_TRAIN_SIZE = 72
CLUSTER_TEST_SIZE = 240
CLUSTER_WINDOW: Window = ((-1.6, 11.6), (-0.7, 1.7))
CLUSTER_QUERY = PointSetting("q", (5.0, 0.3), CLUSTER_WINDOW, (0.05, 0.05))
# An unfitted model for each distance, and the factor by which its features are multiplied.
CLUSTER_MODELS = {
    "ranks": (KNNClassifier(metric="rank"), (1.0, 1.0)),
    "sd": (KNNClassifier(scaling="standard"), (1.0, 1.0)),
    "halved": (KNNClassifier(), (0.5, 1.0)),
}
CLUSTER_DISTANCE = Choice(
    "by", "none", "Distance", {"none": "Points only", "ranks": "Ranks", "sd": "SD", "halved": "x₁ halved"}
)


def _sample_clusters(rng: np.random.RandomState) -> tuple[FloatArray, IntArray]:
    """Return training rows and then test rows from a 6 × 2 chequerboard of clusters, round if x₁ is halved."""
    indices = np.arange(CLUSTER_TRAIN_SIZE + CLUSTER_TEST_SIZE)
    centers = np.column_stack([indices % 6, indices // 6 % 2])
    return (centers + 0.19 * rng.randn(len(indices), 2)) * (2, 1), centers.sum(axis=1) % 2


@cache_in_worker
def estimate_cluster_errors(seed: int) -> dict[str, Estimate]:
    """Return the test error for each k, by distance, averaged over repeated samples."""
    rng = np.random.RandomState(seed)
    samples = [_sample_clusters(rng) for _ in range(CLUSTER_REPETITION_COUNT)]
    split = np.split(np.arange(CLUSTER_TRAIN_SIZE + CLUSTER_TEST_SIZE), [CLUSTER_TRAIN_SIZE])
    estimates = {}
    for distance_name, (model, factor) in CLUSTER_MODELS.items():
        errors = [error_curve(model, X * factor, y, CLUSTER_K.values, [split]).error for X, y in samples]
        estimates[distance_name] = Estimate.from_repetitions(np.array(errors))
    return estimates


@cache_in_worker
def build_cluster_figure(distance_name: str, seed: int) -> SerializedFigure:
    X, y = _sample_clusters(np.random.RandomState(seed))
    X_train, y_train = X[:CLUSTER_TRAIN_SIZE], y[:CLUSTER_TRAIN_SIZE]
    plane = PlanePanel(*build_axes(("x₁", "x₂"), CLUSTER_WINDOW), Points(X_train, y_train), equal_aspect=False)
    if distance_name in CLUSTER_MODELS:
        template, factor = CLUSTER_MODELS[distance_name]
        model = KNNClassifier(**template.get_params()).fit(X_train * factor, y_train)
        plane.regions = build_region_grid(model, CLUSTER_WINDOW, CLUSTER_K.values, (220, 90), factor)
        plane.rule = build_voting_rule(model, PerFrame(CLUSTER_K.values), factor)
        plane.handles = [CLUSTER_QUERY.build_handle()]
    return serialize_figure(
        PanelRow(plane),
        class_names=TWO_CLASSES,
        legend_entries=[TIED_VOTE_LEGEND],
        readouts=[
            build_estimate_readout(f"Error: {CLUSTER_DISTANCE.options[name]}", error, None, hide_until_answered=True)
            for name, error in estimate_cluster_errors(seed).items()
        ],
        caption=PerFrame(
            f"The axes differ in scale. Errors are averages over {CLUSTER_REPETITION_COUNT} samples, and ± shows their "
            f"uncertainty, as two standard errors.{CAPTION_DETAILS_SEPARATOR}k = {k}. {TIE_CONVENTION}"
            for k in CLUSTER_K.values
        ),
    )
