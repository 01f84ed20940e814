"""Settings that hold what the user draws or types. docs/stored-formats.md specifies their URL formats."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import ClassVar

import numpy as np

from knn_core._arrays import IntArray
from pages.board.spec import InputControl
from pages.state.parameters import Setting, SettingValues

type DrawnPoints = tuple[tuple[int, int, int], ...]  # the grid column, grid row and class index of each point

MAX_POINTS = 400
MAX_CLASSES = 6
FORMAT_VERSION = "1"
DIGITS_PER_POINT = 5
BASE64_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
STROKES_PATTERN = re.compile(FORMAT_VERSION + r"(\.([\w-]{2})+)*", re.ASCII)


def _encode_digits(*digits: int) -> str:
    return "".join(BASE64_DIGITS[digit] for digit in digits)


def _decode_digits(text: str) -> list[int]:
    return [BASE64_DIGITS.index(character) for character in text]


@dataclass(frozen=True, eq=False)
class DrawingSetting(Setting[DrawnPoints | None]):
    """The points that the user has drawn in the playground, or None before the first edit."""

    is_board_controlled = True
    url_codec = "drawing"

    def serialize(self, value: DrawnPoints | None) -> str:
        if value is None:
            return ""
        points = (_encode_digits(*divmod(column, 64), *divmod(row, 64), label) for column, row, label in value)
        return FORMAT_VERSION + "".join(points)

    def _parse(self, text: str) -> DrawnPoints | None:
        version, body = text[:1], text[1:]
        if version != FORMAT_VERSION or len(body) > DIGITS_PER_POINT * MAX_POINTS or 0 < len(body) < DIGITS_PER_POINT:
            return None
        complete_length = len(body) - len(body) % DIGITS_PER_POINT  # a truncated URL keeps its complete points
        digit_groups = batched(_decode_digits(body[:complete_length]), DIGITS_PER_POINT, strict=True)
        points = tuple(
            (64 * column_high + column_low, 64 * row_high + row_low, label)
            for column_high, column_low, row_high, row_low, label in digit_groups
        )
        return points if all(label < MAX_CLASSES for _, _, label in points) else None


DRAWING = DrawingSetting("points", None)


@dataclass(frozen=True, eq=False)
class InputSetting(Setting[str]):
    """Input that the user types or draws in a step. Each value needs a new figure, so the book has only the examples.

    Attributes
    ----------
    examples : mapping of str to str
        The button label of each example value.
    label : str
        The label of the text box, or empty if the value is drawn.
    max_length : int
        The maximum length of a value, in characters.
    """

    examples: Mapping[str, str]
    label: str = ""
    max_length: ClassVar[int]
    is_board_controlled = True
    url_codec = "entry"

    @property
    def is_precomputed(self) -> bool:
        return False

    def build_input_control(
        self, value: str, step_id: str, other_settings: SettingValues | None = None
    ) -> InputControl:
        """Return the control for the figure that step `step_id` computes from `value` and `other_settings`."""
        serialized = {setting.name: setting.serialize(other) for setting, other in (other_settings or {}).items()}
        examples = list(self.examples.items())
        return InputControl(self.name, self.label, self.max_length, examples, value, step_id, serialized)


class TextSetting(InputSetting):
    """One line of typed text."""

    max_length = 300

    def _parse(self, text: str) -> str:
        printable = "".join(character if character.isprintable() else " " for character in text[: self.max_length])
        return printable or self.default


class StrokesSetting(InputSetting):
    """Pen strokes on a 64 × 64 grid whose origin is at the top left. The value is the encoded text."""

    max_length = 1000

    def _parse(self, text: str) -> str:
        return text if len(text) <= self.max_length and STROKES_PATTERN.fullmatch(text) else self.default

    @staticmethod
    def encode_strokes(*strokes: Sequence[tuple[int, int]]) -> str:
        return ".".join([FORMAT_VERSION, *("".join(_encode_digits(x, y) for x, y in stroke) for stroke in strokes)])

    @staticmethod
    def decode_strokes(text: str) -> list[IntArray]:
        """Return an array of shape (point_count, 2) for each stroke."""
        _version, *strokes = text.split(".")
        return [np.reshape(_decode_digits(stroke), (-1, 2)) for stroke in strokes]
