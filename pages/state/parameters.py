"""The types of setting that a scene can have, and their URL formats.

docs/stored-formats.md specifies the formats. The browser's implementation is pages/board/web/url_codec.js, and
tests/pages/board/test_url_codec.py compares the two.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from pages.board.model_layers import Window
from pages.board.spec import Color, Handle, SliderSpec

type SettingValues = Mapping[Any, Any]  # maps a Setting[T] to a T, which no annotation can express


@dataclass(frozen=True, eq=False)
class Setting[T](ABC):
    """A typed value that is stored in a URL parameter. Settings are compared and hashed by identity.

    Attributes
    ----------
    name : str
        The name of the parameter. Stored URLs contain it, so it must never change.
    default : T
        The value when the parameter is absent or invalid.
    is_in_url : bool
        If false, the value is kept only in the session.
    is_board_controlled : bool
        Whether the board's scripts change the value, as opposed to a Streamlit widget.
    url_codec : str
        The key of the function in web/url_sync.js that writes a move to the URL. If empty, a move reruns the page.
    """

    name: str
    default: T
    is_in_url: bool = field(default=True, kw_only=True)
    is_board_controlled: ClassVar[bool] = False
    url_codec: ClassVar[str] = ""

    @property
    def is_precomputed(self) -> bool:
        """Whether a figure covers every value of the setting, so that a step does not receive the current one."""
        return self.is_board_controlled

    def parse(self, text: str | None) -> T:
        """Return the value of a URL parameter, or `default` if it is absent, malformed or out of range."""
        try:
            return self.default if text is None else self._parse(text)
        except ValueError, OverflowError:
            return self.default

    def serialize(self, value: T) -> str:
        """Return the URL parameter for `value`. An empty string omits the parameter."""
        return str(value)

    def to_board(self, value: T) -> object:
        """Convert `value` to the JSON value that the board's scripts use."""
        return value

    def from_board(self, value: Any) -> T:
        """Invert `to_board`."""
        return value

    @abstractmethod
    def _parse(self, text: str) -> T:
        """Return the value of `text`. If it is invalid, return `default` or raise ValueError."""


@dataclass(frozen=True, eq=False)
class Choice(Setting[str]):
    """One of a fixed set of options.

    Attributes
    ----------
    label : str
    options : mapping of str to str
        The label of each option, by the ID that the URL stores.
    """

    label: str
    options: Mapping[str, str]

    def _parse(self, text: str) -> str:
        return text if text in self.options else self.default


@dataclass(frozen=True, eq=False)
class Seed(Setting[int]):
    """A random seed.

    Attributes
    ----------
    dependent_setting : Setting, optional
        A setting that applies to one sample only, and is reset when the user draws another.
    """

    name: str = "seed"
    default: int = 1
    dependent_setting: Setting[Any] | None = None
    MAX_VALUE = 999_999

    def _parse(self, text: str) -> int:
        seed = int(text)
        return seed if 0 <= seed <= self.MAX_VALUE else self.default


@dataclass(frozen=True, eq=False)
class Slider[N: (int, float)](Setting[N]):
    """A number that selects the frame of a figure.

    Attributes
    ----------
    label : str
    values : sequence of int or float
        The value of each frame, in increasing order. The last may be infinite.
    format_value : callable
        Returns the text that is displayed for a value.
    marks : sequence of float, or mapping of float to str
        The values to label under the slider, optionally with their texts. By default, the first and the last.
    is_log : bool
        Whether the values are positioned on a logarithmic scale.
    """

    label: str
    values: Sequence[N]
    _: KW_ONLY
    format_value: Callable[[Any], str] = "{:,g}".format
    marks: Sequence[float] | Mapping[float, str] = ()
    is_log: bool = False
    is_board_controlled = True
    url_codec = "stops"

    def get_frame_index(self, value: float) -> int:
        """Return the index of the nearest of `values`, or the lower index in a tie."""
        # The difference of two infinities is NaN, so equality is tested first.
        distances = [0 if candidate == value else abs(candidate - value) for candidate in self.values]
        return distances.index(min(distances))

    def select_frame(self, value: float, frames: Sequence[Any] | np.ndarray) -> Any:
        """Return the element of `frames`, which has one for each frame, that corresponds to `value`."""
        return frames[self.get_frame_index(value)]

    def to_board(self, value: N) -> int:
        return self.get_frame_index(value)

    def from_board(self, value: int) -> N:
        return self.values[value]

    def serialize(self, value: N) -> str:
        return f"{value:.10g}"

    def _parse(self, text: str) -> N:
        value = float(text)
        max_finite_value = max(filter(math.isfinite, self.values))
        is_in_range = self.values[0] <= value <= max_finite_value or text == self.serialize(self.values[-1])
        return self.values[self.get_frame_index(value)] if is_in_range else self.default

    @cached_property
    def spec(self) -> SliderSpec:
        """The description from which the browser draws the slider."""
        scaled = np.log(self.values) if self.is_log else np.array(self.values, float)
        if math.isinf(scaled[-1]):
            scaled[-1] = scaled[-2] + (scaled[-2] - scaled[0]) / 8
        positions = (scaled - scaled[0]) / (scaled[-1] - scaled[0])
        marks = self.marks or (self.values[0], self.values[-1])
        mark_labels = marks if isinstance(marks, Mapping) else {value: self.format_value(value) for value in marks}
        return SliderSpec(
            self.name,
            self.label,
            value_labels=[self.format_value(value) for value in self.values],
            url_values=[self.serialize(value) for value in self.values],
            positions=positions.round(5).tolist(),
            marks=[(self.get_frame_index(value), label) for value, label in mark_labels.items()],
        )


@dataclass(frozen=True, eq=False)
class TracedRange(Setting[tuple[float, float] | None]):
    """The lowest and highest values that `slider` has visited, between which a traced layer is drawn."""

    slider: Slider[Any]
    is_board_controlled = True
    url_codec = "stops"

    def to_board(self, value: tuple[float, float] | None) -> list[int] | None:
        return [self.slider.to_board(limit) for limit in value] if value else None

    def from_board(self, value: Sequence[int] | None) -> tuple[float, float] | None:
        return (self.slider.from_board(value[0]), self.slider.from_board(value[1])) if value else None

    def serialize(self, value: tuple[float, float] | None) -> str:
        return "_".join(map(self.slider.serialize, value or ()))

    def _parse(self, text: str) -> tuple[float, float] | None:
        low, high = sorted(map(self.slider.parse, text.split("_")))
        return (low, high) if low < high else None


@dataclass(frozen=True, eq=False)
class PointSetting(Setting[tuple[float, float]]):
    """The position of a draggable handle.

    Attributes
    ----------
    window : Window
        The ranges of the two coordinates.
    step : (float, float)
        Each coordinate is a multiple of its step.
    """

    window: Window
    step: tuple[float, float]
    is_board_controlled = True
    url_codec = "point"

    def build_handle(self, label: str = "The query", symbol: str = "?", arrow_color: Color | None = None) -> Handle:
        low, high = zip(*self.window, strict=True)
        return Handle(self.name, low, high, self.step, label, symbol, arrow_color)

    def serialize(self, value: tuple[float, float]) -> str:
        return "_".join(f"{coordinate:.10g}" for coordinate in value)

    def _parse(self, text: str) -> tuple[float, float]:
        point = [float(part) for part in text.split("_")]
        if not all(low <= value <= high for value, (low, high) in zip(point, self.window, strict=True)):
            return self.default
        x, y = (float(f"{round(value / step) * step:.12g}") for value, step in zip(point, self.step, strict=True))
        return x, y


@dataclass(frozen=True, eq=False)
class PointSelection(Setting[tuple[int, ...]]):
    """The indices of the points that the user has selected in a figure."""

    is_board_controlled = True

    def serialize(self, value: tuple[int, ...]) -> str:
        return "_".join(map(str, value))

    def _parse(self, text: str) -> tuple[int, ...]:
        return tuple(map(int, text.split("_")))


SELECTED_POINTS = PointSelection("picks", (), is_in_url=False)  # in a shared URL, it would reveal the answer
