"""web/url_codec.js must read and write URL parameters as pages/state/parameters.py does."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pages.course.registry import LESSONS
from pages.state.parameters import PointSetting, Slider, TracedRange

SETTINGS = dict.fromkeys(
    setting for lesson in LESSONS.values() for step in lesson.steps.values() for setting in step.settings
)
# With a default of None, Python reports invalid text as JavaScript does.
SLIDERS = [replace(setting, default=None) for setting in SETTINGS if isinstance(setting, Slider)]
POINTS = [replace(setting, default=None) for setting in SETTINGS if isinstance(setting, PointSetting)]
UNUSUAL_TEXTS = [
    "",
    " ",
    "abc",
    "nan",
    "inf",
    "-inf",
    "Infinity",
    "1e999",
    "0x2",
    "2px",
    "1,5",
    " 2",
    "+2",
    "2.",
    ".5e1",
]


def list_slider_texts(slider):
    """Return some exact values, values between them, values beyond the ends and unusual text."""
    values = [value for value in slider.values if np.isfinite(value)]
    pairs = list(pairwise(values))[:: len(values) // 5 + 1]
    numbers = [low + fraction * (high - low) for low, high in pairs for fraction in (0, 0.3, 0.5, 0.7)]
    return [*map(slider.serialize, [*numbers, values[-1], values[0] - 1, values[-1] + 1]), *UNUSUAL_TEXTS]


def list_point_texts(point):
    """Return positions on the grid, between its lines and outside the window, and unusual text."""
    low, high = np.transpose(point.window)
    positions = [*(low + offset * np.array(point.step) for offset in (-1, 0, 0.3, 0.5, 1.5, 2.5, 7)), high, high + 1]
    valid_text = point.serialize(low)
    unusual = [valid_text.partition("_")[0], f"{valid_text}_1", *(f"{text}_{low[1]}" for text in UNUSUAL_TEXTS)]
    return [*map(point.serialize, positions), *unusual]


def test_parse_frame(node_runner):
    cases = [(slider, text) for slider in SLIDERS for text in list_slider_texts(slider)]
    frames = node_runner("url_codec.js", "parseFrame", [(slider.spec, text) for slider, text in cases])
    for (slider, text), frame in zip(cases, frames, strict=True):
        assert (None if frame is None else slider.from_board(frame)) == slider.parse(text), (slider.name, text)


def test_serialize_frames(node_runner):
    calls = []
    expected = []
    for slider in SLIDERS:
        traced = TracedRange("traced", None, slider)
        for setting, value in [(slider, slider.values[1]), (traced, (slider.values[0], slider.values[-1]))]:
            calls.append((slider.spec, setting.to_board(value)))
            expected.append(setting.serialize(value))
    assert node_runner("url_codec.js", "serializeFrames", calls) == expected


def test_parse_point(node_runner):
    cases = [(point, text) for point in POINTS for text in list_point_texts(point)]
    positions = node_runner("url_codec.js", "parsePoint", [(point.build_handle(), text) for point, text in cases])
    for (point, text), position in zip(cases, positions, strict=True):
        assert (position and tuple(position)) == point.parse(text), (point.window, text)


def test_serialize_point(node_runner):
    cases = [
        (point, np.min(point.window, axis=1) + index * np.array(point.step)) for point in POINTS for index in (0, 3, 7)
    ]
    texts = node_runner("url_codec.js", "serializePoint", [(position,) for _, position in cases])
    assert texts == [point.serialize(position) for point, position in cases]
