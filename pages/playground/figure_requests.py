"""Validate the browser's requests for a figure while a drawing changes. Settings are parsed as in a URL."""

from typing import NamedTuple, Self

from pages.board.serialization import SerializedFigure
from pages.playground.figure import build_drawing_figure
from pages.playground.parameters import FIGURE_SETTINGS, PRESET, K
from pages.playground.presets import PRESETS, Preset
from pages.state.freeform_parameters import MAX_POINTS, DrawnPoints

MESSAGE_KEYS = ("settings", "points", "frame", "rough")  # wire format


class FigureRequest(NamedTuple):
    """The arguments of `build_drawing_figure`."""

    settings: tuple[str, ...]
    points: DrawnPoints | None
    frame: int | None
    is_preview: bool

    @classmethod
    def parse(cls, message: object) -> Self:
        """Return the request in a decoded JSON message. Raise `ValueError` if the editor could not have sent it."""
        if not isinstance(message, dict) or set(message) != set(MESSAGE_KEYS):
            raise ValueError(f"A request must be an object with the keys {MESSAGE_KEYS}.")
        texts, points, frame, is_preview = (message[key] for key in MESSAGE_KEYS)
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise ValueError("settings must be a list of strings.")
        if frame is not None and (type(frame) is not int or not 0 <= frame < len(K.values)):
            raise ValueError(f"frame must be null or an integer from 0 to {len(K.values) - 1}.")
        if not isinstance(is_preview, bool):
            raise ValueError("rough must be a boolean.")
        values = {setting: setting.parse(text) for setting, text in zip(FIGURE_SETTINGS, texts, strict=True)}
        settings = tuple(setting.serialize(value) for setting, value in values.items())
        if points is not None:
            points = _parse_points(points, PRESETS[values[PRESET]])
        return cls(settings, points, frame, is_preview)


def _parse_points(items: object, preset: Preset) -> DrawnPoints:
    if not isinstance(items, list) or len(items) > MAX_POINTS:
        raise ValueError(f"points must be a list of at most {MAX_POINTS} items.")
    if not all(isinstance(item, list) and list(map(type, item)) == [int, int, int] for item in items):
        raise ValueError("Each point must be a list of three integers.")
    points = tuple((i, j, label) for i, j, label in items)
    if not preset.contains_points(points):
        raise ValueError("A point's grid index or class is out of range.")
    return points


def build_requested_figure(request: FigureRequest) -> SerializedFigure:
    return build_drawing_figure(*request)
