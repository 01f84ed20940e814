"""Figures of building and searching a k-d tree: on a map of shops, and in a cube of many dimensions."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from knn_core._arrays import FloatArray, IntArray
from pages.board.common_layers import (
    UNIT_SQUARE,
    build_estimate_readout,
    build_horizontal_line,
    build_line_with_error_band,
    build_unlabeled_axes,
)
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    Boxes,
    ChartPanel,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PerHandlePosition,
    PlanePanel,
    Points,
    RadialLines,
    Readout,
    Scatter,
)
from pages.course.distributions import Estimate
from pages.course.lessons.coordinates import find_most_central, list_query_positions
from pages.course.lessons.search.kd_tree import KDTree, SearchTrace
from pages.state.parameters import PointSetting, Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_percent
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

MAP_DEPTH = 5
MAP_LEAF_SIZE = 4
MAP_LEAF_COUNT = 2**MAP_DEPTH
SHOP_COUNT = MAP_LEAF_COUNT * MAP_LEAF_SIZE
SPLIT_COUNT = Slider("cuts", 3, "Cuts made", range(MAP_LEAF_COUNT), marks=[2**level - 1 for level in (0, 2, 3, 4, 5)])


def build_map_tree(seed: int) -> KDTree:
    return KDTree(RandomState(seed).uniform(0.01, 0.99, (SHOP_COUNT, 2)).round(4), MAP_DEPTH)


def _build_shop_points(tree: KDTree) -> Points:
    return Points(tree.X, np.zeros(SHOP_COUNT, int), color="muted")


def _flatten_bounds(bounds: FloatArray) -> FloatArray:
    """Return one row of (left, bottom, right, top) for each node."""
    return bounds.reshape(-1, 4).round(4)


@cache_in_worker
def build_construction_figure(seed: int) -> SerializedFigure:
    """Plot the map and the tree after each split."""
    tree = build_map_tree(seed)
    split_counts = SPLIT_COUNT.values
    # Nodes are numbered breadth first: split i + 1 divides node i into nodes 2i + 1 and 2i + 2.
    nodes = np.arange(2 * MAP_LEAF_COUNT - 1)
    node_depths = np.log2(nodes + 1).astype(int)
    leaves_by_frame = [nodes[count : 2 * count + 1] for count in split_counts]
    newest_by_frame = [leaves[-2:] for leaves in leaves_by_frame]
    tree_depths = [node_depths[2 * count] for count in split_counts]

    corners = _flatten_bounds(np.concatenate(tree.bounds))
    boxes = [
        Boxes(corners, PerFrame(newest_by_frame), alpha=0.16, width=0),
        Boxes(corners, PerFrame(leaves_by_frame), color="ink", width=1.6),
    ]
    plane = PlanePanel(*build_unlabeled_axes(), _build_shop_points(tree), layers=boxes, title=f"{SHOP_COUNT} shops")

    x = ((nodes + 1.5) / 2**node_depths - 1).round(4)
    y = -node_depths
    # Each edge is three points: the parent, the child, and a NaN that breaks the line.
    parents = (nodes[1:] - 1) // 2
    edge_x = np.column_stack([x[parents], x[1:], x[1:]])
    edge_y = np.column_stack([y[parents], y[1:], np.full(len(parents), np.nan)])

    def select_edges(coordinates: FloatArray) -> PerFrame:
        return PerFrame(coordinates[: 2 * count].ravel() for count in split_counts)

    def locate_nodes(frames: list[IntArray]) -> tuple[PerFrame, PerFrame]:
        return PerFrame(x[frame] for frame in frames), PerFrame(y[frame] for frame in frames)

    diagram = ChartPanel(
        Axis("", 0, 1),
        Axis("", -MAP_DEPTH - 0.3, 0.3),
        [
            Line(select_edges(edge_x), select_edges(edge_y), width=1.4, color="ink"),
            Scatter(*locate_nodes(leaves_by_frame), color="muted", marker=2, size=3),
            Scatter(*locate_nodes(newest_by_frame), marker=2, size=4.5),
        ],
        title="The same cuts, as a tree",
        size=0.7,
    )
    return serialize_figure(
        PanelRow(plane, diagram),
        legend_entries=[LegendEntry("area", "the newest boxes", "accent")],
        readouts=[
            Readout("Boxes", PerFrame(str(count + 1) for count in split_counts)),
            Readout("Levels", PerFrame(map(str, tree_depths))),
            Readout("Shops in each new box", PerFrame(str(SHOP_COUNT // 2**depth) for depth in tree_depths), "accent"),
        ],
        caption="",
    )


QUERY = PointSetting("q", (0.52, 0.44), UNIT_SQUARE, (0.01, 0.01))
MAP_SEED = 1  # the default seed, so that the searched map is the one that the previous step builds


class PruningResult(NamedTuple):
    figure: SerializedFigure
    cross_split_query: tuple[float, float]  # a query whose nearest shop is not in its own leaf
    cross_split_proportion: float  # the proportion of such queries
    mean_distance_count: float  # distances computed for each query


def _index_by_query_position(values: list[tuple[int, ...]]) -> PerHandlePosition:
    """Deduplicate `values`, which has one entry for each position of QUERY."""
    indices = {value: index for index, value in enumerate(dict.fromkeys(values))}
    return PerHandlePosition(QUERY.build_handle(), list(indices), np.array([indices[value] for value in values]))


@cache_in_worker
def run_pruning_experiment() -> PruningResult:
    """Search the map from every position of QUERY."""
    tree = build_map_tree(MAP_SEED)
    queries = list_query_positions(QUERY)
    trace = tree.trace_search(queries)
    visited_leaves = _index_by_query_position(
        [tuple(order[:count].tolist()) for order, count in zip(trace.leaf_order, trace.visited_counts, strict=True)]
    )
    nearest_shops = _index_by_query_position([(index,) for index in trace.nearest_indices.tolist()])

    def map_visited_leaves(function: Callable[[tuple[int, ...]], object]) -> PerHandlePosition:
        return replace(visited_leaves, values=[function(leaves) for leaves in visited_leaves.values])

    measured_shops = map_visited_leaves(lambda leaves: tree.leaf_indices[list(leaves)].ravel())
    leaf_counts = map_visited_leaves(lambda leaves: f"{len(leaves)} of {MAP_LEAF_COUNT}")
    distance_counts = map_visited_leaves(lambda leaves: f"{len(leaves) * MAP_LEAF_SIZE} of {SHOP_COUNT}")
    corners = _flatten_bounds(tree.bounds[-1])
    layers = [
        Boxes(corners, color="muted"),
        Boxes(corners, visited_leaves, alpha=0.16, width=2, is_numbered=True),
        RadialLines(measured_shops, width=1, alpha=0.55),
        RadialLines(nearest_shops, color="warm", width=3, has_circle=True),
    ]
    plane = PlanePanel(*build_unlabeled_axes(), _build_shop_points(tree), handles=[QUERY.build_handle()], layers=layers)
    figure = serialize_figure(
        PanelRow(plane),
        legend_entries=[
            LegendEntry("area", "opened", "accent"),
            LegendEntry("line", "measured", "accent"),
            LegendEntry("ring", "through the nearest", "warm"),
        ],
        readouts=[Readout("Boxes opened", leaf_counts), Readout("Distances measured", distance_counts, "accent")],
        caption=f"{CAPTION_DETAILS_SEPARATOR}k = 1, Euclidean distance. The boxes are numbered in the order that they "
        "are opened.",
    )

    nearest_distances = trace.best_distances[:, -1]
    crosses_split = trace.best_distances[:, 0] > nearest_distances
    # A legible example visits three leaves and has a circle large enough to see.
    is_legible = crosses_split & (trace.visited_counts == 3) & (nearest_distances > 0.05)
    example = find_most_central(queries[is_legible], QUERY)
    return PruningResult(figure, example, crosses_split.mean(), trace.visited_counts.mean() * MAP_LEAF_SIZE)


CUBE_DEPTH = 10
CUBE_LEAF_SIZE = 10
CUBE_LEAF_COUNT = 2**CUBE_DEPTH
CUBE_POINT_COUNT = CUBE_LEAF_COUNT * CUBE_LEAF_SIZE
DIMENSION_QUERY_COUNT = 60
DIMENSIONS = Slider("d", 2, "Dimensions", [2, 3, 4, 5, 7, 10, 14, 20, 30], is_log=True, marks=(2, 5, 10, 30))
VISITED_LEAF_LEGEND = LegendEntry("marker", "opened", "accent", marker=2)
CUBE_CAPTION = (
    f"{CAPTION_DETAILS_SEPARATOR}{CUBE_POINT_COUNT:,} points spread evenly in a cube, k = 1, Euclidean distance."
)


def _trace_cube_search(dimension: int, query_count: int, seed: int) -> SearchTrace:
    """Build a tree of uniform points in the unit cube, and search it for uniform queries."""
    X = RandomState(seed).random_sample((CUBE_POINT_COUNT + query_count, dimension))
    return KDTree(X[:CUBE_POINT_COUNT], CUBE_DEPTH).trace_search(X[CUBE_POINT_COUNT:])


def _build_leaf_grid(visited_by_frame: list[IntArray], outlined_leaf: int | None = None) -> PlanePanel:
    """Plot each leaf as a square, and highlight those that one query visits."""
    side = 2 ** (CUBE_DEPTH // 2)
    x, y = np.divmod(np.arange(CUBE_LEAF_COUNT), side)
    squares = np.column_stack([x + 0.08, y + 0.08, x + 0.92, y + 0.92])
    layers = [
        Boxes(squares, color="muted", alpha=0.15, width=0),
        Boxes(squares, PerFrame(visited_by_frame), alpha=0.9, width=0),
    ]
    if outlined_leaf is not None:
        layers.append(Boxes(squares[[outlined_leaf]] + (-0.4, -0.4, 0.4, 0.4), color="warm", width=2.5))
    axes = build_unlabeled_axes(((0, side), (0, side)))
    return PlanePanel(*axes, layers=layers, title=f"The {CUBE_LEAF_COUNT:,} boxes, for one query")


class DimensionResult(NamedTuple):
    figure: SerializedFigure
    distance_counts: FloatArray  # the mean for each of DIMENSIONS


@cache_in_worker
def run_dimension_experiment(seed: int) -> DimensionResult:
    """Estimate how many distances an exact search computes as the dimension grows."""
    dimensions = DIMENSIONS.values
    counts, visited_by_frame = [], []
    for dimension in track_progress(dimensions, "Searching"):
        trace = _trace_cube_search(dimension, DIMENSION_QUERY_COUNT, seed)
        counts.append(trace.visited_counts * CUBE_LEAF_SIZE)
        median_query = trace.visited_counts.argsort()[DIMENSION_QUERY_COUNT // 2]
        visited_by_frame.append(trace.leaf_order[median_query, : trace.visited_counts[median_query]])
    distance_count = Estimate.from_repetitions(np.array(counts, float).T)

    x_axis = Axis("dimensions", dimensions[0], dimensions[-1], is_log=True, ticks=(2, 5, 10, 20, 30))
    y_axis = Axis("distances for each query", 0, 1.05 * CUBE_POINT_COUNT, margin_em=5.3)
    layers = [
        build_horizontal_line(x_axis, CUBE_POINT_COUNT, color="muted", dash="dashed", label="brute force"),
        *build_line_with_error_band(dimensions, distance_count, label="the tree", trace_until_answered=True),
    ]
    count_texts = PerFrame(f"{mean:,.0f} ± {2 * se:,.0f}" for mean, se in zip(*distance_count, strict=True))
    percentages = PerFrame(format_percent(mean / CUBE_POINT_COUNT, 1) for mean in distance_count.mean)
    figure = serialize_figure(
        PanelRow(_build_leaf_grid(visited_by_frame), ChartPanel(x_axis, y_axis, layers, cursor_positions=dimensions)),
        legend_entries=[VISITED_LEAF_LEGEND],
        readouts=[
            Readout("Distances for each query", count_texts, "accent"),
            Readout("Share of all points", percentages),
        ],
        caption=f"{CUBE_CAPTION} Means of {DIMENSION_QUERY_COUNT} queries, ± two standard errors. The boxes are those "
        "of a middling query.",
    )
    return DimensionResult(figure, distance_count.mean)


HIGH_DIMENSION = 20
EARLY_STOPPING_QUERY_COUNT = 300
MAX_LEAVES = Slider(
    "boxes",
    CUBE_LEAF_COUNT,
    "Most boxes to open",
    [2**level for level in range(CUBE_DEPTH + 1)],
    is_log=True,
    marks=(1, 32, CUBE_LEAF_COUNT),
)


class EarlyStoppingResult(NamedTuple):
    figure: SerializedFigure
    recalls: FloatArray  # the proportion of queries that find their true nearest neighbour, for each of MAX_LEAVES
    excess_distances: FloatArray  # the mean of (distance found / true distance − 1) over the other queries


@cache_in_worker
def run_early_stopping_experiment(seed: int) -> EarlyStoppingResult:
    """Estimate the quality of an approximate search that visits at most MAX_LEAVES leaves."""
    trace = _trace_cube_search(HIGH_DIMENSION, EARLY_STOPPING_QUERY_COUNT, seed)
    limits = np.array(MAX_LEAVES.values)
    approximate_distances = trace.best_distances[:, limits - 1]
    true_distances = trace.best_distances[:, -1:]
    is_exact = approximate_distances == true_distances
    recall = Estimate.from_repetitions(is_exact.astype(float))
    miss_counts = (~is_exact).sum(axis=0)
    excess_distances = (approximate_distances / true_distances - 1).sum(axis=0) / np.maximum(miss_counts, 1)
    visited_counts = np.minimum(trace.visited_counts[:, None], limits)  # shape (query, limit)

    # Plot the query that reaches its nearest neighbour after the median number of leaves.
    nearest_leaf_ranks = (trace.best_distances == true_distances).argmax(axis=1)
    median_query = nearest_leaf_ranks.argsort()[EARLY_STOPPING_QUERY_COUNT // 2]
    leaf_order = trace.leaf_order[median_query]
    grid = _build_leaf_grid(
        [leaf_order[:count] for count in visited_counts[median_query]], leaf_order[nearest_leaf_ranks[median_query]]
    )
    chart = ChartPanel(
        Axis("most boxes to open", 1, CUBE_LEAF_COUNT, is_log=True, ticks=(1, 4, 32, 256, CUBE_LEAF_COUNT)),
        Axis("true nearest found", 0, 1.03, is_percent=True),
        build_line_with_error_band(MAX_LEAVES.values, recall, trace_until_answered=True),
        cursor_positions=MAX_LEAVES.values,
    )
    excess_texts = PerFrame(format_percent(excess) if excess else "no misses" for excess in excess_distances)
    figure = serialize_figure(
        PanelRow(grid, chart),
        legend_entries=[VISITED_LEAF_LEGEND, LegendEntry("line", "holds the true nearest", "warm")],
        readouts=[
            Readout("Distances", PerFrame(f"{mean * CUBE_LEAF_SIZE:,.0f}" for mean in visited_counts.mean(axis=0))),
            build_estimate_readout("True nearest found", recall),
            Readout("A miss is further by", excess_texts),
        ],
        caption=f"{CUBE_CAPTION} Means of {EARLY_STOPPING_QUERY_COUNT} queries in {HIGH_DIMENSION} dimensions, ± two "
        "standard errors.",
    )
    return EarlyStoppingResult(figure, recall.mean, excess_distances)
