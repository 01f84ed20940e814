import pytest

from pages.playground.figure import build_drawing_figure
from pages.playground.parameters import FIGURE_SETTINGS
from pages.playground.presets import PRESETS
from pages.state.model_parameters import METRIC_LABELS
from tests.support.step_helpers import decode_figure


def serialize_settings(**overrides):
    return tuple(overrides.get(setting.name, setting.serialize(setting.default)) for setting in FIGURE_SETTINGS)


def get_readout_values(figure):
    return {readout["label"]: readout["value"] for readout in decode_figure(figure)["readouts"]}


@pytest.mark.parametrize("preset_id", PRESETS)
def test_every_preset_and_metric(preset_id):
    for metric in METRIC_LABELS:
        settings = serialize_settings(
            board=preset_id, metric=metric, scaling="iqr", weights="distance", edge="first", compare="yes"
        )
        figure = build_drawing_figure(settings, None, frame=21, is_preview=True)
        is_undefined = preset_id == "blank" or "zero vector" in decode_figure(figure)["caption"]
        assert ("Area where they disagree" in get_readout_values(figure)) != is_undefined


@pytest.mark.parametrize("preset_id", PRESETS)
def test_figure_size(preset_id):
    settings = serialize_settings(board=preset_id, scaling="iqr", weights="distance", edge="first", compare="yes")
    assert len(build_drawing_figure(settings, None)) < 500_000


def test_identical_models_agree():
    figure = build_drawing_figure(serialize_settings(compare="yes", k_b="same"), None, frame=4)
    assert get_readout_values(figure)["Area where they disagree"] == "0.0%"


@pytest.mark.parametrize("points", [((9, 9, 5),), ((9, 9, 0), (9, 9, 3)), ((500, 350, 0), (1, 2, 1))])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "rank"])
def test_smallest_drawings(points, metric):
    figure = build_drawing_figure(serialize_settings(metric=metric, scaling="standard"), points)
    assert get_readout_values(figure)["Points"] == f"{len(points)} of 400"
