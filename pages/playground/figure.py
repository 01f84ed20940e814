"""The figure of a drawing under one model, or under two side by side."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier
from knn_core._arrays import IntArray
from knn_core.model_selection.cross_validation import compute_held_out_errors
from knn_core.model_selection.search_cost import estimate_query_cost
from pages.board.common_layers import STACKED_POINTS_LEGEND, TIED_VOTE_LEGEND, build_axes, build_k_axis
from pages.board.decision_regions import build_grid, compute_decision_regions
from pages.board.model_layers import build_voting_rule, encode_regions
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    ChartPanel,
    GridMask,
    Layer,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PlanePanel,
    PointEditor,
    Readout,
    RegionGrid,
    VotingRule,
)
from pages.playground.parameters import (
    FIGURE_SETTINGS,
    POINT_COUNT_PARAMETER,
    PRESET,
    SEED,
    K,
    ModelConfig,
    list_model_configs,
)
from pages.playground.presets import PRESETS, Preset
from pages.state.freeform_parameters import DRAWING, MAX_POINTS, DrawnPoints
from pages.text.formatting import format_percent
from pages.workers.cache import RESULT_CACHE_SIZE, cache_in_worker

MAX_GRID_SIZE = (150, 106)
MAX_CELL_COUNT = 150 * 106
MIN_CELL_COUNT = 40 * 28
MAX_FULL_RESOLUTION_POINTS = 180
PREVIEW_BUDGET_NANOSECONDS = 2.5e6
LEAVE_ONE_OUT_NANOSECONDS_PER_POINT = 5000
VOTE_NANOSECONDS_PER_NEIGHBOR = 30
BAYES_GRID_SIZE = (300, 210)


class _ModelResult(NamedTuple):
    config: ModelConfig
    k_values: list[int]  # for each slider frame
    errors: list[float]  # leave-one-out, for each slider frame; NaN if there are too few points
    regions: RegionGrid
    rule: VotingRule
    predictions: IntArray  # shape (n_frames, n_cells); ties are broken only if two models are compared


def build_drawing_figure(
    settings: tuple[str, ...], drawing: DrawnPoints | None, frame: int | None = None, is_preview: bool = False
) -> SerializedFigure:
    """Return the playground's figure.

    Parameters
    ----------
    settings : tuple of str
        The serialised value of each of `FIGURE_SETTINGS`.
    drawing : tuple of (int, int, int), or None
        The grid indices and the class of each point. None selects the preset's initial points.
    frame : int, optional
        Index into `K.values`. If it is set, the regions are computed for that k alone.
    is_preview : bool
        Whether to use a coarse grid, which is fast enough to follow a drag.
    """
    values = {setting: setting.parse(text) for setting, text in zip(FIGURE_SETTINGS, settings, strict=True)}
    preset = PRESETS[values[PRESET]]
    configs = list_model_configs(values)
    initial_points = _get_initial_points(preset, values[SEED])
    points = initial_points if drawing is None else drawing
    caption = ""
    try:
        results = _evaluate_models(preset, points, configs, values[SEED], frame, is_preview) if points else []
    except ValueError as error:
        results = []
        caption = str(error)

    editor = PointEditor(
        setting_name=DRAWING.name,
        preset_id=values[PRESET],
        initial_points=np.array(initial_points),
        grid_origin=preset.grid_origin,
        grid_step=preset.grid_step,
        max_grid_index=preset.max_grid_index,
        class_names=preset.class_names,
        max_points=MAX_POINTS,
        serialized_settings=settings,
        displayed_points=None if drawing is None else np.array(drawing, int).reshape(-1, 3),
        url_parameters={
            POINT_COUNT_PARAMETER: None if drawing is None else str(len(drawing)),
            DRAWING.name: DRAWING.serialize(drawing) or None,
        },
        frame=frame,
        is_coarse=is_preview,
    )
    planes = [_build_plane(preset, editor, has_points=bool(points)) for _ in configs]
    legend = [TIED_VOTE_LEGEND, STACKED_POINTS_LEGEND]
    if preset.bayes_classifier:
        legend.append(LegendEntry("line", "Bayes boundary", dash="dashed"))
    readouts, lines = [], []
    for name, plane, result, color in zip("AB", planes, results, ("accent", "cool"), strict=False):
        prefix = f"{name}: " if len(configs) > 1 else ""
        plane.regions = result.regions
        plane.rule = result.rule
        summary = result.config.options.format_summary()
        plane.title = PerFrame(
            f"{prefix}k = {k}{' (all the points)' if k == len(points) else ''}, {summary}" for k in result.k_values
        )
        errors = PerFrame("needs more points" if np.isnan(rate) else format_percent(rate, 1) for rate in result.errors)
        readouts.append(Readout(f"{prefix}Leave-one-out error", errors, color))
        lines.append(Line(K.values, result.errors, "solid" if name == "A" else "dashed", color=color))
        caption += f"{prefix}{result.config.options.format_tie_rules()} "
    if len(results) == 2:
        mask, readout = _build_disagreement(results[0], results[1], frame)
        for plane in planes:
            plane.layers = [*plane.layers, mask]
        legend.append(LegendEntry("area", "A and B disagree", "warm"))
        readouts.append(readout)

    max_error = max((rate for result in results for rate in result.errors if rate > 0), default=0.1)
    y_axis = Axis("error", 0, 1.05 * max_error, is_percent=True)
    chart = ChartPanel(build_k_axis(K.values), y_axis, lines, cursor_positions=K.values, size=0.36)
    if len(planes) == 1:
        rows = [PanelRow(*planes, chart)]
    else:
        rows = [PanelRow(*planes, size=3), PanelRow(replace(chart, size=1))]
    return serialize_figure(
        *rows,
        class_names=preset.class_names,
        show_class_legend=False,
        legend_entries=legend,
        readouts=[*readouts, Readout("Points", f"{len(points)} of {MAX_POINTS}")],
        caption=caption,
        is_savable=True,
    )


@cache_in_worker
def build_preset_figure(settings: tuple[str, ...]) -> SerializedFigure:
    """Return the figure of an unedited preset, which all sessions share."""
    return build_drawing_figure(settings, None)


@lru_cache(RESULT_CACHE_SIZE)
def _get_initial_points(preset: Preset, seed: int) -> DrawnPoints:
    return preset.generate_points(seed)


def _evaluate_models(
    preset: Preset, points: DrawnPoints, configs: list[ModelConfig], seed: int, frame: int | None, is_preview: bool
) -> list[_ModelResult]:
    X, y = preset.to_arrays(points)
    models = [
        KNNClassifier(1, random_state=seed, **config.options.to_estimator_arguments()).fit(X, y) for config in configs
    ]
    max_k = max(config.fixed_k or K.values[frame or 0] for config in configs)
    grid_size = _select_grid_size(models, len(y), max_k, is_preview)
    grid = build_grid(*preset.window, *grid_size)
    results = []
    for model, config in zip(models, configs, strict=True):
        k_values = [min(config.fixed_k or k, len(y)) for k in K.values]
        distinct_ks, frame_indices = np.unique(k_values if frame is None else [k_values[frame]], return_inverse=True)
        regions = compute_decision_regions(model, grid, distinct_ks, break_ties=len(models) > 1)
        cells = list(map(bytes, encode_regions(regions, model.classes_)[frame_indices]))
        errors = _compute_leave_one_out_errors(model, k_values, len(y))
        region_grid = RegionGrid(*grid_size, PerFrame(cells) if frame is None else cells[0])
        rule = build_voting_rule(model, PerFrame(k_values), break_ties=True)
        results.append(_ModelResult(config, k_values, errors, region_grid, rule, regions.predictions[frame_indices]))
    return results


def _select_grid_size(models: list[KNNClassifier], point_count: int, k: int, is_preview: bool) -> tuple[int, int]:
    """Return the numbers of columns and rows, which fall as the cost of a cell rises, to keep the latency steady."""
    cell_count = MAX_CELL_COUNT / (len(models) * max(1, point_count / MAX_FULL_RESOLUTION_POINTS))
    if is_preview:
        vote_cost = VOTE_NANOSECONDS_PER_NEIGHBOR * k
        cell_cost = sum(estimate_query_cost(model, k, MIN_CELL_COUNT) + vote_cost for model in models)
        budget = PREVIEW_BUDGET_NANOSECONDS - LEAVE_ONE_OUT_NANOSECONDS_PER_POINT * len(models) * point_count
        cell_count = np.clip(budget / cell_cost, MIN_CELL_COUNT, cell_count / 2)
    scale = np.sqrt(cell_count / MAX_CELL_COUNT)
    max_columns, max_rows = MAX_GRID_SIZE
    # With an odd number of columns, a cell could lie on the origin, where cosine distance is undefined.
    return 2 * int(max_columns / 2 * scale), int(max_rows * scale)


def _compute_leave_one_out_errors(model: KNNClassifier, k_values: list[int], point_count: int) -> list[float]:
    """Return the error at each k. `error_curve` would refit `model` and build a DataFrame, too slow for a drag."""
    valid_ks = sorted({k for k in k_values if k < point_count})
    errors = compute_held_out_errors(model, np.array(valid_ks), "loo").tolist() if valid_ks else []
    error_by_k = dict(zip(valid_ks, errors, strict=True))
    return [error_by_k.get(k, np.nan) for k in k_values]


def _build_plane(preset: Preset, editor: PointEditor, has_points: bool) -> PlanePanel:
    """Return a panel without regions, whose title says why it has none."""
    return PlanePanel(
        *build_axes(preset.feature_names, preset.window),
        handles=[preset.query.build_handle()],
        layers=_build_bayes_layers(preset),
        equal_aspect=preset.equal_aspect,
        editor=editor,
        title="No regions: the note below says why" if has_points else "Click the board to add a point",
    )


@cache
def _build_bayes_layers(preset: Preset) -> list[Layer]:
    if not preset.bayes_classifier:
        return []
    is_class_1 = preset.bayes_classifier(build_grid(*preset.window, *BAYES_GRID_SIZE))
    return [GridMask.from_mask(BAYES_GRID_SIZE, is_class_1, dash="dashed", color="ink")]


def _build_disagreement(first: _ModelResult, second: _ModelResult, frame: int | None) -> tuple[GridMask, Readout]:
    """Return the mask of the cells where the two models' predictions differ, and a readout of their proportion."""
    is_different = first.predictions != second.predictions
    grid_size = (first.regions.column_count, first.regions.row_count)
    mask = GridMask.from_mask(grid_size, is_different if frame is None else is_different[0], alpha=0.45, color="warm")
    areas = [format_percent(proportion, 1) for proportion in is_different.mean(axis=1)]
    return mask, Readout("Area where they disagree", PerFrame(areas) if frame is None else areas[0], "warm")
