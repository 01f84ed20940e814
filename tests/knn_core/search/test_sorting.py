import numpy as np
import pytest

from knn_core._search.sorting import argsort_rows, select_smallest


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("length", "count"), [(7, 7), (50, 3), (1013, 5), (5000, 60)])
def test_select_smallest_handles_ties_and_negatives(dtype, length, count):
    scores = np.random.RandomState(length).randint(-20, 200, (9, length)).astype(dtype)
    positions = select_smallest(scores, count)
    selected = np.take_along_axis(scores, positions, axis=1)
    assert all(len(set(row)) == count for row in positions)
    np.testing.assert_array_equal(np.sort(selected), np.sort(scores)[:, :count])
    np.testing.assert_array_equal(selected[:, -1], selected.max(axis=1))


def test_argsort_rows_resolves_the_last_bit():
    array = 1 + np.random.RandomState(0).randint(50, size=(5, 300)) * np.finfo(float).eps
    order, values = argsort_rows(array)
    np.testing.assert_array_equal(values, np.sort(array))
    np.testing.assert_array_equal(np.take_along_axis(array, order, axis=1), values)
