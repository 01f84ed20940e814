"""The datasets that a drawing can start from, and the grid that its points snap to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from sklearn.datasets import make_circles, make_moons

from knn_core import datasets
from knn_core._arrays import BoolArray, FloatArray, IntArray
from pages.board.model_layers import Window
from pages.course.distributions import LabelNoise
from pages.state.freeform_parameters import MAX_CLASSES, DrawnPoints
from pages.state.parameters import PointSetting


@dataclass(frozen=True, eq=False)
class Preset:
    """The initial points of a drawing, and its coordinate system.

    Attributes
    ----------
    title : str
        Label in the menu.
    sample : callable
        Returns `X` of shape (n_points, 2) and class indices `y` for a `RandomState`.
    is_random : bool
        Whether the result of `sample` depends on the seed.
    window : tuple
        The range of each axis. Grid index 0 is at its lower end.
    grid_step : tuple of float
        Grid spacing along each axis.
    feature_names, dataset_classes : tuple of str
        Names of the axes, and of the first classes. The other classes are numbered.
    equal_aspect : bool
        Whether both axes are drawn to the same scale.
    bayes_classifier : callable, optional
        Returns whether class 1 is the more probable at each row of `X`.
    """

    title: str
    sample: Callable[[RandomState], tuple[FloatArray, IntArray]]
    is_random: bool = True
    window: Window = ((-5, 5), (-3.5, 3.5))
    grid_step: tuple[float, float] = (0.01, 0.01)
    feature_names: tuple[str, ...] = ("x₁", "x₂")
    dataset_classes: tuple[str, ...] = ()
    equal_aspect: bool = True
    bayes_classifier: Callable[[FloatArray], BoolArray] | None = None

    @property
    def class_names(self) -> tuple[str, ...]:
        return (*self.dataset_classes, *(f"class {index}" for index in range(len(self.dataset_classes), MAX_CLASSES)))

    @property
    def grid_origin(self) -> FloatArray:
        return np.array(self.window)[:, 0]

    @cached_property
    def max_grid_index(self) -> IntArray:
        return (np.ptp(self.window, axis=1) / self.grid_step).round().astype(int)

    @property
    def query(self) -> PointSetting:
        x, y = self.to_coordinates((self.max_grid_index * (0.54, 0.58)).round())
        return PointSetting("q", (float(x), float(y)), self.window, self.grid_step)

    def to_coordinates(self, grid_indices: np.ndarray) -> FloatArray:
        return (self.grid_origin + grid_indices * self.grid_step).round(6)

    def to_arrays(self, points: DrawnPoints) -> tuple[FloatArray, IntArray]:
        """Return the coordinates and the class indices of `points`."""
        table = np.array(points, int).reshape(-1, 3)
        return self.to_coordinates(table[:, :2]), table[:, 2]

    def snap_to_grid(self, X: FloatArray, y: IntArray) -> DrawnPoints:
        indices = ((X - self.grid_origin) / self.grid_step).round().astype(int).clip(0, self.max_grid_index)
        return tuple((int(i), int(j), int(label)) for (i, j), label in zip(indices, y, strict=True))

    def contains_points(self, points: DrawnPoints) -> bool:
        max_i, max_j = self.max_grid_index.tolist()
        return all(0 <= i <= max_i and 0 <= j <= max_j and 0 <= label < MAX_CLASSES for i, j, label in points)

    def generate_points(self, seed: int) -> DrawnPoints:
        return self.snap_to_grid(*self.sample(RandomState(seed)))


def _sample_moons(rng: RandomState) -> tuple[FloatArray, IntArray]:
    X, y = make_moons(120, noise=0.22, random_state=rng)
    return (X - (0.5, 0.25)) * 2.4, y


def _sample_circles(rng: RandomState) -> tuple[FloatArray, IntArray]:
    X, y = make_circles(120, noise=0.13, factor=0.45, random_state=rng)
    return X * 2.6, y


def _sample_spirals(rng: RandomState) -> tuple[FloatArray, IntArray]:
    radius = np.tile(np.sqrt(np.linspace(0.02, 1, 80)), 2)
    y = np.repeat([0, 1], 80)
    angle = np.pi * (3 * radius + y)
    return 3.2 * radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) + 0.13 * rng.randn(160, 2), y


def _sample_xor(rng: RandomState) -> tuple[FloatArray, IntArray]:
    X = rng.uniform((-4.7, -3.2), (4.7, 3.2), (140, 2))
    return X, (X.prod(axis=1) > 0).astype(int)


def _sample_pocket(rng: RandomState) -> tuple[FloatArray, IntArray]:
    X, y = LabelNoise(0.03, "pocket").sample(160, rng)
    return (X - 0.5) * 6.6, y


MIXTURE_CENTERS = np.array([[(-2.8, 1.2), (0, -1.4), (2.6, 1.4)], [(-2.4, -1.4), (-0.2, 1.3), (2.8, -1.1)]])
MIXTURE_SD = 0.85


def _sample_mixture(rng: RandomState) -> tuple[FloatArray, IntArray]:
    y = np.arange(160) % 2
    return MIXTURE_CENTERS[y, rng.randint(3, size=160)] + MIXTURE_SD * rng.randn(160, 2), y


def _classify_mixture(X: FloatArray) -> BoolArray:
    squared_distances = ((X[:, None, None] - MIXTURE_CENTERS) ** 2).sum(axis=3)  # (point, class, component)
    densities = np.exp(-squared_distances / (2 * MIXTURE_SD**2)).sum(axis=2)
    return densities[:, 1] > densities[:, 0]


def _build_dataset_preset(
    title: str, data: datasets.Dataset, window: Window, grid_step: tuple[float, float], equal_aspect: bool = False
) -> Preset:
    return Preset(
        title, lambda _: (data.X, data.y), False, window, grid_step, data.features, data.classes, equal_aspect
    )


# A URL stores points as grid indices, so a preset's window and grid step must never change.
PRESETS = {
    "blank": Preset("Blank board", lambda _: (np.empty((0, 2)), np.empty(0, int)), is_random=False),
    "moons": Preset("Moons", _sample_moons),
    "circles": Preset("Circles", _sample_circles),
    "spirals": Preset("Spirals", _sample_spirals),
    "xor": Preset("XOR", _sample_xor),
    "pocket": Preset("Unbalanced pocket", _sample_pocket),
    "mixture": Preset("Gaussian mixture", _sample_mixture, bayes_classifier=_classify_mixture),
    "iris": _build_dataset_preset(
        "Iris petals", datasets.load_iris_petals(), ((0.5, 7.5), (0, 3)), (0.01, 0.01), equal_aspect=True
    ),
    "wine": _build_dataset_preset("Wine", datasets.wine().select_columns(12, 6), ((200, 1800), (0, 5.5)), (1, 0.01)),
    "penguins": _build_dataset_preset(
        "Penguins", datasets.penguins().select_columns(3, 0), ((2500, 6500), (30, 62)), (5, 0.1)
    ),
}
