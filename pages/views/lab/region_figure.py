"""A dataset's decision regions in two of its features, with a draggable query."""

from dataclasses import replace

import numpy as np
from sklearn.base import clone

from knn_core._arrays import FloatArray, IntArray
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.model_selection.tuning import CrossValidationResult
from pages.board.common_layers import STACKED_POINTS_LEGEND, TIED_VOTE_LEGEND
from pages.board.model_layers import Window, build_region_grid, build_voting_rule
from pages.board.palette import PALETTE
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Axis, PanelRow, PlanePanel, Points
from pages.state.parameters import PointSetting
from pages.text.formatting import format_number

MAX_POINTS = 1500
MAX_CLASSES = len(PALETTE["light"]["classes"])


def build_region_figure(
    dataset: PreparedDataset, validation: CrossValidationResult, k: int, x_name: str, y_name: str
) -> tuple[SerializedFigure, PointSetting]:
    """Return the figure for a model that is fitted on two features of the training rows, and its query setting."""
    X = dataset.frame[[x_name, y_name]].to_numpy(float)
    rows = validation.plan.train[np.isfinite(X[validation.plan.train]).all(axis=1)]
    if len(rows) < k:
        raise ValueError(f"Only {len(rows)} training rows have both of these features, which is fewer than k.")
    if len(rows) > MAX_POINTS:
        rows = np.sort(np.random.RandomState(0).choice(rows, MAX_POINTS, replace=False))
    X, y = X[rows], dataset.y[rows]
    query = _build_query_setting(X)
    x_axis = Axis(x_name, *query.window[0])
    y_axis = Axis(y_name, *query.window[1], margin_em=4.5)
    plane = PlanePanel(x_axis, y_axis, handles=[query.build_handle()], equal_aspect=False)
    model = clone(validation.model).set_params(k=k, gaps="refuse")
    if dataset.task == "classification":
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) > MAX_CLASSES:
            raise ValueError(f"The picture can tell {MAX_CLASSES} classes apart, and this label has {len(classes)}.")
        class_names = list(classes)
        legend = [TIED_VOTE_LEGEND, STACKED_POINTS_LEGEND]
        plane.regions = build_region_grid(model.fit(X, codes), query.window, grid_size=(90, 60))
        plane.rule = build_voting_rule(model, break_ties=True)
    else:
        codes, class_names = _bin_into_terciles(y, dataset.label)
        legend = [STACKED_POINTS_LEGEND]
        plane.rule = replace(build_voting_rule(model.fit(X, y)), targets=y)
    plane.points = Points(X, codes)
    caption = (
        f"This model sees only these two features of {len(rows):,} training rows, and has no threshold. It is not the "
        "one that is scored."
    )
    figure = serialize_figure(
        PanelRow(plane), class_names=class_names, legend_entries=legend, caption=caption, is_savable=True
    )
    return figure, query


def _build_query_setting(X: FloatArray) -> PointSetting:
    """Return a point at the centre of `X`, whose step on each axis is a power of ten."""
    window: Window = (_compute_padded_range(X[:, 0]), _compute_padded_range(X[:, 1]))
    x_step, y_step = (10.0 ** np.floor(np.log10((high - low) / 200)) for low, high in window)
    x, y = (
        float(f"{round((low + high) / 2 / step) * step:.12g}")
        for (low, high), step in zip(window, (x_step, y_step), strict=True)
    )
    return PointSetting("q", (x, y), window, (float(x_step), float(y_step)), is_in_url=False)


def _compute_padded_range(values: FloatArray) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    padding = 0.06 * (high - low) or max(0.1 * abs(low), 1)
    return low - padding, high + padding


def _bin_into_terciles(y: FloatArray, label: str) -> tuple[IntArray, list[str]]:
    """Return each target's bin index and the bins' names, so that the figure can colour them as classes."""
    edges = np.unique(np.quantile(y, (1 / 3, 2 / 3), method="lower"))
    return edges.searchsorted(y), [*(f"{label} up to {format_number(edge, 6)}" for edge in edges), "higher"]
