"""Builders of the plane panels that several lessons draw."""

from collections.abc import Mapping, Sequence
from typing import Any

from knn_core import KNNClassifier
from knn_core.datasets import Dataset
from pages.board.model_layers import Window, build_region_grid, build_voting_rule
from pages.board.spec import PerFrame, PlanePanel, Points
from pages.course.lessons.coordinates import IDENTITY_TRANSFORM, AffineTransform
from pages.state.parameters import PointSetting
from pages.workers.progress import track_progress


def build_voting_plane(
    data: Dataset,
    model: KNNClassifier,
    query: PointSetting,
    k_values: Sequence[int] | None = None,
    grid_size: tuple[int, int] = (130, 130),
    show_counts: bool = False,
    transform: AffineTransform = IDENTITY_TRANSFORM,
    **panel_options: Any,
) -> PlanePanel:
    """Fit `model`, and return a panel with its decision regions, its training points and a draggable query.

    Parameters
    ----------
    data : Dataset
        Training set with two features.
    model : KNNClassifier
        Classifier, which is fitted in place.
    query : PointSetting
        Setting of the query. Its window is the extent of the panel.
    k_values : sequence of int, optional
        The k of each slider frame. By default there is one frame, for `model.k`.
    grid_size : tuple of int
        Number of columns and rows in the grid of decision regions.
    show_counts : bool
        Whether to label coincident points with their count.
    transform : AffineTransform
        Map from plot coordinates to data coordinates.
    **panel_options
        Passed to `PlanePanel`.
    """
    model.fit(data.X, data.y)
    return PlanePanel(
        *transform.build_axes(data.features, query.window),
        Points(transform.to_plot_coordinates(data.X), data.y, show_counts=show_counts),
        build_region_grid(model, query.window, k_values, grid_size, *transform),
        handles=[query.build_handle()],
        rule=build_voting_rule(model, PerFrame(k_values) if k_values else None, *transform),
        **panel_options,
    )


def build_multi_model_plane(
    data: Dataset,
    models: Sequence[KNNClassifier],
    query: PointSetting,
    grid_size: tuple[int, int],
    points: Points,
    window: Window | None = None,
    transform: AffineTransform = IDENTITY_TRANSFORM,
    **panel_options: Any,
) -> PlanePanel:
    """Return a panel with one slider frame for each of the fitted `models`.

    `points` are in plot coordinates, and `window` defaults to that of `query`. The other parameters are those of
    `build_voting_plane`.
    """
    window = window or query.window
    regions = PerFrame(
        build_region_grid(model, window, None, grid_size, *transform)
        for model in track_progress(models, "Working out the regions")
    )
    return PlanePanel(
        *transform.build_axes(data.features, window),
        points,
        regions,
        handles=[query.build_handle()],
        rule=PerFrame(build_voting_rule(model, None, *transform) for model in models),
        **panel_options,
    )


def build_point_names(point_count: int, names_by_index: Mapping[int, str]) -> list[str]:
    """Return a name for every point, which is empty unless `names_by_index` has one."""
    return [names_by_index.get(index, "") for index in range(point_count)]
