"""Convert a fitted model to the decision regions and the voting rule of a figure."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter, minimum_filter

from knn_core import KNNClassifier, KNNRegressor
from knn_core._arrays import FloatArray, IntArray
from knn_core.distances import Cosine, Minkowski, Rank
from knn_core.estimators import BaseKNN
from knn_core.inspection import get_metric, get_rounding_errors, get_targets, get_tie_priorities
from pages.board.decision_regions import TIED_VOTE, DecisionRegions, build_grid, compute_decision_regions
from pages.board.spec import CLASS_CODE_STEP, PerFrame, RegionGrid, VotingRule

type Window = tuple[tuple[float, float], tuple[float, float]]  # the x range and the y range

UPSAMPLING_FACTOR = 3
# The keys of the distance functions in web/voters.js. With any other metric, the browser shows no voters.
METRIC_WIRE_NAMES = {Minkowski: "Minkowski", Cosine: "Cosine", Rank: "Rank"}


def build_region_grid(
    model: KNNClassifier,
    window: Window,
    k_values: Iterable[int] | None = None,
    grid_size: tuple[int, int] = (100, 100),
    factor: Sequence[float] = (1, 1),
    offset: Sequence[float] = (0, 0),
    transform: Callable[[FloatArray], FloatArray] = np.asarray,
) -> RegionGrid:
    """Compute the decision regions of a fitted classifier.

    Parameters
    ----------
    model : KNNClassifier
    window : Window
        The area that the grid covers, in plot coordinates.
    k_values : iterable of int, optional
        The k of each frame. By default there is one frame, for `model.k`, with a finer grid along its boundaries.
    grid_size : (int, int)
        The numbers of columns and rows.
    factor, offset, transform
        The features of the point at `xy` are `transform(xy * factor + offset)`.
    """

    def compute_cells(xy: FloatArray) -> NDArray[np.uint8]:
        regions = compute_decision_regions(model, transform(xy * factor + offset), k_values)
        return encode_regions(regions, model.classes_)

    cells = compute_cells(build_grid(*window, *grid_size))
    if k_values is not None:
        return RegionGrid(*grid_size, PerFrame(map(bytes, cells)))

    cells = cells.reshape(grid_size[::-1])
    class_codes = cells // CLASS_CODE_STEP
    is_near_boundary = _upsample(maximum_filter(class_codes, 3) != minimum_filter(class_codes, 3))
    fine_cells = _upsample(cells)
    row_count, column_count = fine_cells.shape
    if is_near_boundary.any():
        low, high = np.transpose(window)
        cell_centers = np.fliplr(np.argwhere(is_near_boundary)) + 0.5
        fine_cells[is_near_boundary] = compute_cells(low + (high - low) * cell_centers / (column_count, row_count))[0]
    return RegionGrid(column_count, row_count, fine_cells.tobytes())


def _upsample(grid: np.ndarray) -> np.ndarray:
    return grid.repeat(UPSAMPLING_FACTOR, axis=0).repeat(UPSAMPLING_FACTOR, axis=1)


def encode_regions(regions: DecisionRegions, classes: IntArray) -> NDArray[np.uint8]:
    """Return one byte for each k and point.

    The high four bits hold the winning class plus one. The low four hold the colour's intensity, which grows with the
    winner's margin over an even split of the votes. A tied vote is 0.
    """
    even_proportion = 1 / max(2, len(classes))
    # Only eight of the sixteen intensities are used, because fewer distinct bytes compress better.
    levels = ((regions.vote_proportions - even_proportion) * (7 / (1 - even_proportion)) + 0.5).astype(np.uint8)
    class_codes = (CLASS_CODE_STEP * (classes + 1)).astype(np.uint8)
    return np.where(regions.winners == TIED_VOTE, 0, class_codes[regions.winners] + (2 * levels + 1))


def build_regression_rule(model: KNNRegressor, k: PerFrame) -> VotingRule:
    """Return the rule for a plane whose x axis is the model's only feature and whose y axis is the target."""
    rule = build_voting_rule(model, k)
    spread = np.append(rule.spread, np.inf)  # excludes the target from the distance
    absolute_error = np.append(rule.absolute_error, 0)
    return replace(
        rule, spread=spread, absolute_error=absolute_error, targets=get_targets(model), is_target_on_y_axis=True
    )


def build_voting_rule(
    model: BaseKNN,
    k: int | PerFrame | None = None,
    factor: Sequence[float] = (1, 1),
    offset: Sequence[float] = (0, 0),
    break_ties: bool = False,
) -> VotingRule:
    """Return the rule with which the browser reproduces a fitted model's vote.

    Parameters
    ----------
    model : KNNClassifier or KNNRegressor
    k : int or PerFrame, optional
        By default, `model.k`.
    factor, offset : sequence of float, of length 2
        The features of the point at `xy` are `xy * factor + offset`.
    break_ties : bool
        Whether the browser applies `model.vote_ties`, instead of displaying a tied vote as a tie.
    """
    metric = get_metric(model)
    errors = get_rounding_errors(model)
    return VotingRule(
        k=k or model.k,
        metric_name=METRIC_WIRE_NAMES.get(type(metric), ""),
        p=metric.p if isinstance(metric, Minkowski) else None,
        weights=model.weights,
        distance_ties=model.distance_ties,
        vote_ties=model.vote_ties if break_ties else None,
        tie_priority=get_tie_priorities(model) if break_ties or model.distance_ties == "random" else None,
        center=metric.scaler.center,
        spread=metric.scaler.spread,
        factor=factor,
        offset=offset,
        rounding_error=errors.coordinate,
        absolute_error=errors.absolute,
        relative_error=errors.relative,
    )
