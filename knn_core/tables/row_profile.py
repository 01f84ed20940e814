"""What a grid's data rows look like, and how one line compares with them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from knn_core._arrays import FloatArray
from knn_core.categories import normalize_name
from knn_core.tables.cell_grid import Line, find_modal_width
from knn_core.tables.number_parsing import NUMBER_PATTERNS, is_missing_number, is_number, is_quantity, parse_number

type Statistic = Callable[[FloatArray], float | list[float]]


class NumericCell(NamedTuple):
    """A number on a line under one decimal mark, with the other values of its column."""

    value: float
    tolerance: float  # half of the last written digit
    column: FloatArray

    def equals(self, statistic: Statistic) -> bool:
        return bool(np.isclose(self.value, statistic(self.column), rtol=1e-9, atol=self.tolerance).any())

    def is_sum(self) -> bool:
        return self.equals(np.sum)

    def is_nontrivial_sum(self) -> bool:
        """Return whether it is the sum and not also a value of the column, as 1 + 0 + 0 would be."""
        return self.is_sum() and self.value not in self.column

    def is_outlier(self) -> bool:
        return bool(np.abs(self.column - self.value).min() > np.ptp(self.column))


class RowProfile:
    """The width and the column types of a data row, estimated from a sample of `lines`."""

    def __init__(self, lines: list[Line]) -> None:
        self.width = find_modal_width(lines)
        full_lines = [line for line in lines if len(line.cells) == self.width]
        self.sample = [line.cells for line in full_lines[len(full_lines) // 3 :: max(1, len(full_lines) // 100)]]
        columns = [list(map(str.strip, cells)) for cells in zip(*self.sample, strict=True)]
        self.filled_width = sum(map(any, columns))
        self.numeric_columns: list[int] = []
        self.categorical_columns: list[int] = []
        for index, cells in enumerate(columns):
            values = [cell for cell in cells if not is_missing_number(cell)]
            if values and 2 * sum(map(is_quantity, values)) >= len(values):
                self.numeric_columns.append(index)
            if values and 2 * len(set(values)) <= len(values):
                self.categorical_columns.append(index)

    def count_numbers_and_words(self, line: Line) -> tuple[int, int]:
        """Return how many of the numeric columns hold a number on `line`, and how many hold words."""
        cells = [line.cells[j].strip() for j in self.numeric_columns if j < len(line.cells)]
        number_count = sum(map(is_quantity, cells))
        return number_count, sum(not is_missing_number(cell) for cell in cells) - number_count

    def has_known_categories(self, line: Line) -> bool:
        """Return whether most of the categorical columns of text hold one of their usual values on `line`."""
        rows = [cells for cells in self.sample if cells != line.cells]
        indices = [j for j in self.categorical_columns if j not in self.numeric_columns and j < len(line.cells)]
        return is_majority(
            [normalize_name(line.cells[j]) in {normalize_name(row[j]) for row in rows} - {""} for j in indices]
        )

    def check_numbers(self, line: Line, rows: list[Line], predicate: Callable[[NumericCell], bool]) -> Iterator[bool]:
        """Yield for each number on `line` whether it meets `predicate` against `rows`, under some decimal mark.

        Each result parses a whole column, so a caller that can stop early should.
        """
        for j in self.numeric_columns:
            if j < len(line.cells) and is_number(text := line.cells[j].strip()):
                cells = [row.cells[j].strip() for row in rows if j < len(row.cells)]
                interpretations = [
                    NumericCell(parse_number(text, mark), 0.5 * 0.1 ** len(text.partition(mark)[2]), np.array(column))
                    for mark, pattern in NUMBER_PATTERNS.items()
                    if pattern.fullmatch(text)
                    and (column := [parse_number(cell, mark) for cell in filter(pattern.fullmatch, cells)])
                ]
                yield any(map(predicate, interpretations))


def is_majority(flags: Iterable[bool]) -> bool:
    return sum(1 if flag else -1 for flag in flags) > 0


def is_unique_in_column(text: str, line: Line, rows: list[Line]) -> bool:
    """Return whether none of `rows` repeats the cell of `line` that holds `text`."""
    index = line.find_column(text)
    return not any(row.cells[index : index + 1] == [line.cells[index]] for row in rows)
