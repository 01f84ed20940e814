import numpy as np
import pytest

from knn_core import KNNClassifier
from pages.board.decision_regions import TIED_VOTE, build_grid, compute_decision_regions
from pages.playground.presets import PRESETS
from pages.state.freeform_parameters import DRAWING


@pytest.mark.parametrize("preset_id", PRESETS)
def test_url_round_trip(preset_id):
    points = PRESETS[preset_id].generate_points(1)
    assert DRAWING.parse(DRAWING.serialize(points)) == points


def test_version_1_points():
    assert DRAWING.parse("1BkDIAPoK8F") == ((100, 200, 0), (1000, 700, 5))


@pytest.mark.parametrize("preset_id", PRESETS)
def test_version_1_grid(preset_id):
    corners = {"iris": [7.5, 3, 700, 300], "wine": [1800, 5.5, 1600, 550], "penguins": [6500, 62, 800, 320]}
    preset = PRESETS[preset_id]
    actual = [*preset.to_coordinates(preset.max_grid_index), *preset.max_grid_index]
    assert actual == corners.get(preset_id, [5, 3.5, 1000, 700])


@pytest.mark.parametrize("preset_id", ["moons", "circles"])
def test_tie_breaks_are_unbiased(preset_id):
    preset = PRESETS[preset_id]
    proportions = []
    for seed in range(1, 9):
        model = KNNClassifier(2, random_state=seed).fit(*preset.to_arrays(preset.generate_points(seed)))
        regions = compute_decision_regions(model, build_grid(*preset.window, 80, 60), break_ties=True)
        proportions.append(regions.predictions[regions.winners == TIED_VOTE].mean())
    assert 0.35 < np.mean(proportions) < 0.65
