"""The wire format is frozen, because scripts that no type checker covers read it."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from knn_core import KNNClassifier
from pages.board import spec
from pages.board.model_layers import build_voting_rule
from pages.board.serialization import serialize_figure

REFERENCE_FILE = Path(__file__).parent / "reference" / "wire_format.json"


def serialize_example():
    """Return a figure with one instance of every class that a figure can contain."""
    handle = spec.Handle("q", (0, 1), (2, 3), (0.5, 0.25))
    axis = spec.Axis("x", 0, spec.PerFrame([1, 2]), is_log=True, factor=2, offset=3)
    rule = spec.VotingRule(
        k=3,
        metric_name="Minkowski",
        p=np.inf,
        weights="uniform",
        distance_ties="all",
        vote_ties="random",
        tie_priority=np.array([1, 0]),
        center=np.array([1.0, 2.0]),
        spread=np.array([3.0, np.inf]),
        factor=(5, 6),
        offset=(7, 8),
        rounding_error=0.1,
        absolute_error=np.array([0.2, 0.3]),
        relative_error=0.4,
        warp=spec.AxisWarp(0, 1, np.array([2.0])),
    )
    layers = [
        spec.Line([0], [np.nan], hide_until_answered=True),
        spec.Area([0], [1], [2], trace_until_answered=True),
        spec.Scatter([0], [1], [2], [3], hide_when_answered=True),
        spec.Annotation("note", (1, 2), has_halo=False),
        spec.GridMask(2, 1, b"ab"),
        spec.Boxes([[0, 1, 2, 3]], [0]),
        spec.RadialLines([0], (1, 2)),
    ]
    editor = spec.PointEditor(
        "points", "moons", [[0, 1, 0]], (2, 3), (4, 5), (6, 7), ["A"], 8, ["a"], None, {}, 9, True
    )
    points = spec.Points([[0, 1]], [0], [1], [(2, 3)])
    plane = spec.PlanePanel(
        axis,
        axis,
        points,
        spec.RegionGrid(1, 2, b"cd"),
        rule=rule,
        layers=layers,
        editor=editor,
        hide_regions_until_answered=True,
    )
    table = spec.TablePanel(
        spec.PerHandlePosition(handle, [spec.TableData(["header"], [[(0, "cell")]], [0])], np.array([0]))
    )
    return serialize_figure(
        spec.PanelRow(plane, spec.ChartPanel(axis, axis, []), size=2),
        spec.PanelRow(
            table, spec.GalleryPanel([spec.ImageTile([0, 16], "label", "note")]), spec.DrawingPadPanel("pad")
        ),
        caption="caption",
        class_names=["A"],
        legend_entries=[spec.LegendEntry("ring", "label")],
        readouts=[spec.Readout("label", "value")],
        input_control=spec.InputControl("text", "label", 300, [("value", "button")], "current", "lesson/step", {}),
    )


def test_figure_matches_reference():
    text, _, cells = zlib.decompress(serialize_example()).partition(b"\n")
    expected = json.loads(REFERENCE_FILE.read_text(encoding="utf-8"))
    assert text.decode() == json.dumps(expected, separators=(",", ":"))
    assert cells == b"cdab"


def test_slider_keys():
    expected = {"name": "k", "label": "K", "texts": ["one"], "in_link": ["1"], "places": [0], "marks": []}
    assert spec.SliderSpec(*expected.values()).to_wire() == expected


def test_warning_keys():
    assert spec.FrameWarnings([["warning"]]).to_wire() == {"at_each_frame": [["warning"]]}


def test_scene_state_keys():
    keys = ["scene", "slider", "values", "revealed", "presenting", "visit", "by_link", "stamp", "in_browser"]
    expected = {key: index for index, key in enumerate([*keys, "manual_parameters"])}
    assert spec.SceneState(*expected.values()).to_wire() == expected


@pytest.mark.parametrize(("metric", "expected"), [("manhattan", "Minkowski"), ("cosine", "Cosine"), ("rank", "Rank")])
def test_metric_wire_name(metric, expected):
    model = KNNClassifier(1, metric=metric).fit([[1, 2], [3, 1]], [0, 1])
    assert build_voting_rule(model).to_wire()["space"] == expected


def test_unsupported_value_raises():
    with pytest.raises(TypeError, match="type set"):
        serialize_figure(caption={"caption"})
