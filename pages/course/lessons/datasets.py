"""Data sets that several lessons use."""

from dataclasses import replace

import numpy as np

from knn_core import datasets
from knn_core.datasets import Dataset
from pages.board.model_layers import Window
from pages.course.lessons.coordinates import AffineTransform

TWO_CLASSES = ("class 0", "class 1")
SPECIES = ("Adélie", "Chinstrap", "Gentoo")
BILL_TRANSFORM = AffineTransform(factor=(2, 2), offset=(34, 10))
BILL_WINDOW: Window = ((0, 10), (0, 7))


def load_penguins(*column_indices: int) -> Dataset:
    return replace(datasets.penguins().select_columns(*column_indices), classes=SPECIES)


def load_mass_and_bill() -> Dataset:
    """Return the body mass and the bill length of every penguin."""
    return load_penguins(3, 0)


def sample_bills(rows_per_class: int, seed: int = 1) -> Dataset:
    """Return the bill length and depth of a sample of penguins whose markers do not overlap in `BILL_WINDOW`."""
    data = load_penguins(0, 1)
    positions = BILL_TRANSFORM.to_plot_coordinates(data.X)
    selected: list[int] = []
    for index in np.random.RandomState(seed).permutation(len(data.y)):
        is_inside_window = 0.3 < positions[index, 0] < 9.7
        is_separated = (np.hypot(*(positions[selected] - positions[index]).T) > 0.45).all()
        class_size = (data.y[selected] == data.y[index]).sum()
        if is_inside_window and is_separated and class_size < rows_per_class:
            selected.append(index)
    return data.select_rows(np.sort(selected))
