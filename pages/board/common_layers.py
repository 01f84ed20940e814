"""Axes, layers, legend entries and read-outs that many figures use."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

import numpy as np

from knn_core._arrays import FloatArray, IntArray
from pages.board.model_layers import Window
from pages.board.spec import (
    Annotation,
    Area,
    Axis,
    Color,
    Layer,
    LegendEntry,
    Line,
    Numbers,
    PerFrame,
    Readout,
    Scatter,
)

type MeanAndError = tuple[FloatArray, FloatArray]  # simulated means and their standard errors

UNIT_SQUARE: Window = ((0, 1), (0, 1))
MAX_LINEAR_K = 20  # an axis or a slider that reaches a larger k is logarithmic
TIED_VOTE_LEGEND = LegendEntry("hatch", "tied vote")
STACKED_POINTS_LEGEND = LegendEntry("stack", "several on one spot")
MISCLASSIFIED_LEGEND = LegendEntry("ring", "wrongly classified", "warm")
TRUE_BOUNDARY_LEGEND = LegendEntry("line", "true boundary", dash="dashed")


class LayerStyle(TypedDict, total=False):
    """Keyword arguments that are passed on to `Layer`."""

    color: Color
    trace_until_answered: bool
    hide_until_answered: bool


def build_axes(labels: Sequence[str], window: Window) -> tuple[Axis, Axis]:
    return Axis(labels[0], *window[0]), Axis(labels[1], *window[1], margin_em=3.5)


def build_unlabeled_axes(window: Window = UNIT_SQUARE) -> tuple[Axis, Axis]:
    return build_axes(("", ""), window)


def build_k_axis(k_values: Sequence[int]) -> Axis:
    max_k = k_values[-1]
    is_log = max_k > MAX_LINEAR_K
    ticks = [k for k in (1, 3, 10, 30, 100, 300) if k <= max_k] if is_log else k_values
    return Axis("neighbours, k", k_values[0], max_k, is_log=is_log, ticks=ticks)


def build_background_points(X: FloatArray | PerFrame, y: IntArray | PerFrame, class_count: int) -> list[Scatter]:
    """Return a layer of small, faint markers for each class, against which held-out rows stand out."""

    def select_column(label: int, column: int) -> Numbers:
        if isinstance(X, PerFrame) and isinstance(y, PerFrame):
            return PerFrame(rows[labels == label, column] for rows, labels in zip(X.frames, y.frames, strict=True))
        return np.asarray(X)[np.asarray(y) == label, column]

    return [
        Scatter(select_column(label, 0), select_column(label, 1), color=label, marker=label, size=2.5, alpha=0.55)
        for label in range(class_count)
    ]


def build_line_with_error_band(
    x: Numbers, estimate: MeanAndError, dash: str = "solid", label: str = "", **style: Unpack[LayerStyle]
) -> list[Layer]:
    """Return a band of ± two standard errors and the line of the mean."""
    mean, standard_error = estimate
    band = Area(x, mean - 2 * standard_error, mean + 2 * standard_error, alpha=0.13, **style)
    return [band, Line(x, mean, dash, label=label, **style)]


def build_estimate_readout(
    label: str,
    estimate: MeanAndError,
    color: str | None = "accent",
    is_percent: bool = True,
    hide_until_answered: bool = False,
) -> Readout:
    """Return a read-out of the mean ± two standard errors, with one frame for each element of `estimate`."""
    template = "{:.1f}% ± {:.1f}" if is_percent else "{:.3f} ± {:.3f}"
    scale = 100 if is_percent else 1
    texts = PerFrame(template.format(scale * mean, 2 * scale * error) for mean, error in zip(*estimate, strict=True))
    return Readout(label, texts, color, hide_until_answered=hide_until_answered)


def build_error_bars(
    x: Numbers,
    estimate: MeanAndError | Sequence[MeanAndError],
    *,
    label: str = "",
    marker: int = 0,
    size: float = 5,
    **style: Unpack[LayerStyle],
) -> Scatter:
    """Return markers at the means with bars of ± two standard errors. A list of estimates gives one frame each."""

    def shift_mean(error_count: int) -> Numbers:
        if isinstance(estimate, list):
            return PerFrame(mean + error_count * standard_error for mean, standard_error in estimate)
        mean, standard_error = estimate
        return mean + error_count * standard_error

    return Scatter(x, shift_mean(0), shift_mean(-2), shift_mean(2), label=label, marker=marker, size=size, **style)


def build_horizontal_line(
    x_axis: Axis, y: float, *, dash: str = "solid", label: str = "", **style: Unpack[LayerStyle]
) -> Line:
    x = np.array([x_axis.low, x_axis.high])
    return Line(x, [y, y], dash, width=1.6, show_cursor_marker=False, label=label, **style)


def build_true_boundary(vertices: FloatArray) -> Line:
    """Return the dashed line through `vertices`, of shape (vertex_count, 2), that `TRUE_BOUNDARY_LEGEND` describes."""
    return Line(vertices[:, 0].round(4), vertices[:, 1].round(4), color="ink", dash="dashed", width=1.5)


def build_answer_placeholder(position: tuple[float, float]) -> Annotation:
    """Return the text that stands in for a chart's layers until the question is answered."""
    return Annotation("Appears when you answer", position, color="muted", hide_when_answered=True)
