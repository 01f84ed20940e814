import numpy as np

from knn_core import KNNClassifier
from pages.board.decision_regions import TIED_VOTE, build_grid, compute_decision_regions
from pages.board.model_layers import build_region_grid

MODEL = KNNClassifier(1, vote_ties="lowest").fit([[0, 0.5], [0.9, 0.5]], [0, 1])  # the boundary is at x = 0.45
WINDOW = ((0, 1), (0, 1))


def test_grid_starts_at_bottom_left():
    assert build_grid((0, 4), (0, 2), 2, 2).tolist() == [[1, 0.5], [3, 0.5], [1, 1.5], [3, 1.5]]


def test_break_ties_changes_only_predictions():
    regions = compute_decision_regions(MODEL, np.array([[0.8, 0.5]]), [1, 2], break_ties=True)
    assert regions.winners.tolist() == [[1], [TIED_VOTE]]
    assert regions.predictions.tolist() == [[1], [0]]


def test_each_k_has_a_frame():
    assert build_region_grid(MODEL, WINDOW, [1, 2], (2, 1)).cells.frames == [b"\x1f\x2f", b"\0\0"]


def test_single_frame_is_refined_at_boundary():
    grid = build_region_grid(MODEL, WINDOW, grid_size=(4, 1))
    assert (grid.column_count, grid.row_count) == (12, 3)
    assert grid.cells == 3 * (5 * b"\x1f" + 7 * b"\x2f")
