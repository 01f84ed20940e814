"""Plot coordinates: the transform to data coordinates, and the grid of query positions."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knn_core._arrays import FloatArray
from pages.board.common_layers import build_axes
from pages.board.model_layers import Window
from pages.board.spec import Axis
from pages.state.parameters import PointSetting
from pages.state.ranges import build_linear_range


class AffineTransform(NamedTuple):
    """The map from plot coordinates, which URLs store, to data coordinates: `position * factor + offset`."""

    factor: tuple[float, float] = (1, 1)
    offset: tuple[float, float] = (0, 0)

    def to_data_coordinates(self, positions: ArrayLike) -> FloatArray:
        return np.asarray(positions, float) * self.factor + self.offset

    def to_plot_coordinates(self, X: FloatArray) -> FloatArray:
        return ((X - self.offset) / self.factor).round(10)

    def build_axes(self, labels: Sequence[str], window: Window) -> tuple[Axis, Axis]:
        """Return axes that span `window` in plot coordinates, with tick labels in data coordinates."""
        x_axis, y_axis = build_axes(labels, window)
        x_axis.factor, y_axis.factor = self.factor
        x_axis.offset, y_axis.offset = self.offset
        return x_axis, y_axis


IDENTITY_TRANSFORM = AffineTransform()


def list_query_positions(query: PointSetting) -> FloatArray:
    """Return every position that `query` can take, with shape (n_positions, 2), sorted by x and then by y."""
    axis_values = [build_linear_range(*limits, step) for limits, step in zip(query.window, query.step, strict=True)]
    return np.array(list(product(*axis_values)))


def find_nearest_index(positions: FloatArray, target: ArrayLike) -> int:
    """Return the index of the row of `positions`, with shape (n_positions, 2), that is nearest to `target`."""
    return int(np.hypot(*(positions - np.asarray(target)).T).argmin())


def find_most_central(positions: FloatArray, query: PointSetting) -> tuple[float, float]:
    """Return the row of `positions` that is nearest to the centre of the window of `query`."""
    x, y = positions[find_nearest_index(positions, np.mean(query.window, axis=1))]
    return float(x), float(y)
