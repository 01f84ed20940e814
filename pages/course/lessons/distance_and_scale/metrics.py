"""Experiments on Minkowski distance and cosine distance."""

import math

from knn_core import KNNClassifier
from pages.board.common_layers import TIED_VOTE_LEGEND, build_axes
from pages.board.model_layers import Window, build_voting_rule
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Line, PanelRow, PerFrame, PlanePanel, Points, Readout, TablePanel
from pages.course.lessons.datasets import BILL_TRANSFORM, BILL_WINDOW, sample_bills
from pages.course.lessons.figures import build_multi_model_plane
from pages.state.parameters import Choice, PointSetting, Slider
from pages.text.formatting import format_conventions
from pages.workers.cache import cache_in_worker

POWER = Slider(
    "p",
    2.0,
    "The power, p",
    [0.5, 0.6, 0.7, 0.85, 1, 1.2, 1.4, 1.7, 2, 2.5, 3, 4, 5, 7, 10, math.inf],
    is_log=True,
    format_value=lambda p: "∞" if p == math.inf else f"{p:g}",
    marks={0.5: "½", 1: "Manhattan", 2: "Euclidean", math.inf: "∞"},
)
MINKOWSKI_QUERY = PointSetting("q", (5.0, 3.5), BILL_WINDOW, (0.05, 0.05))
MINKOWSKI_K = 7
METRIC_NAMES_BY_POWER = {1: "Manhattan", 2: "Euclidean", math.inf: "Chebyshev"}


def compute_distance(a: tuple[float, float], b: tuple[float, float], metric: str, p: float = 2) -> float:
    return float(KNNClassifier(1, metric=metric, p=p).fit([a], [0]).voters(b).distances[0])


@cache_in_worker
def build_minkowski_figure() -> SerializedFigure:
    data = sample_bills(rows_per_class=14)
    models = [KNNClassifier(MINKOWSKI_K, metric="minkowski", p=p).fit(data.X, data.y) for p in POWER.values]
    points = Points(BILL_TRANSFORM.to_plot_coordinates(data.X), data.y)
    metric_names = [METRIC_NAMES_BY_POWER.get(p, "Minkowski") for p in POWER.values]
    distances = [compute_distance((0, 0), (3, 4), "minkowski", p) for p in POWER.values]
    return serialize_figure(
        PanelRow(build_multi_model_plane(data, models, MINKOWSKI_QUERY, (110, 77), points, transform=BILL_TRANSFORM)),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND],
        readouts=[
            Readout("Distance", PerFrame(metric_names), "accent"),
            Readout("Distance for gaps of 3 and 4", PerFrame(f"{distance:.2f}" for distance in distances)),
        ],
        caption=PerFrame(format_conventions(MINKOWSKI_K, metric=name) for name in metric_names),
    )


VECTOR_WINDOW: Window = ((-3, 3), (-1.6, 2.6))
VECTOR_A = PointSetting("a", (2.0, 0.0), VECTOR_WINDOW, (0.1, 0.1))
VECTOR_B = PointSetting("b", (-2.0, -0.8), VECTOR_WINDOW, (0.1, 0.1))
VECTOR_C = PointSetting("c", (0.0, 2.0), VECTOR_WINDOW, (0.1, 0.1))
METRIC = Choice("metric", "cosine", "Distance", {"cosine": "Cosine distance", "euclidean": "Euclidean"})


@cache_in_worker
def build_triangle_figure(metric: str) -> SerializedFigure:
    """Return three draggable vectors, and a table that tests the triangle inequality on them."""
    x_limits, y_limits = VECTOR_WINDOW
    plane = PlanePanel(
        *build_axes(("x₁", "x₂"), VECTOR_WINDOW),
        handles=[
            vector.build_handle(label=f"Vector {vector.name}", symbol=vector.name, arrow_color=color)
            for vector, color in ((VECTOR_A, "accent"), (VECTOR_B, "cool"), (VECTOR_C, "earth"))
        ],
        layers=[Line(x_limits, (0, 0), width=0.6, color="muted"), Line((0, 0), y_limits, width=0.6, color="muted")],
    )
    rule = build_voting_rule(KNNClassifier(1, metric=metric).fit([VECTOR_A.default], [0]))
    table = TablePanel(computed_content="triangle", rule=rule)
    caption = "Cosine distance is 1 − cos(angle)." if metric == "cosine" else "Euclidean distance between the tips."
    return serialize_figure(PanelRow(plane, size=4), PanelRow(table), caption=caption)
