"""Serialise a figure once, so that a rerun only sends its cached bytes."""

import json
import math
import zlib
from collections.abc import Sequence
from typing import NewType

import numpy as np

from pages.board.palette import PALETTE
from pages.board.spec import InputControl, LegendEntry, PanelRow, PerFrame, Readout
from pages.board.wire import WireObject

SerializedFigure = NewType("SerializedFigure", bytes)


def serialize_figure(
    *rows: PanelRow,
    caption: str | PerFrame,
    class_names: Sequence[str] = (),
    legend_entries: Sequence[LegendEntry] = (),
    readouts: Sequence[Readout] = (),
    show_class_legend: bool = True,
    is_savable: bool = False,
    input_control: InputControl | None = None,
) -> SerializedFigure:
    """Return a figure in the format that `unpack` in web/picture.js reads.

    Parameters
    ----------
    *rows : PanelRow
        The panels, from the top.
    caption : str or PerFrame
        The text under the panels. Anything after its first line is collapsed behind "Details".
    class_names : sequence of str
        The name of each class index.
    legend_entries : sequence of LegendEntry
        The entries that follow the classes in the legend.
    readouts : sequence of Readout
    show_class_legend : bool
        Whether the legend lists the classes.
    is_savable : bool
        Whether the figure has a "Save as PNG" button.
    input_control : InputControl, optional

    Returns
    -------
    SerializedFigure
        One line of JSON followed by the binary grid cells that it refers to, compressed with zlib.
    """
    figure = {
        "rows": rows,
        "caption": caption,
        "classes": class_names,
        "keys": legend_entries,
        "readouts": readouts,
        "legend": show_class_legend,
        "savable": is_savable,
        "entry": input_control,
        "palette": PALETTE,
    }
    binary_data = bytearray()
    text = json.dumps(to_json_value(figure, binary_data), separators=(",", ":"), allow_nan=False)
    return SerializedFigure(zlib.compress(text.encode() + b"\n" + binary_data, level=4))


def to_json_value(value: object, binary_data: bytearray) -> object:
    """Convert `value` to JSON types. A `bytes` value is appended to `binary_data` and replaced by its offsets."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else {"number": json.dumps(value)}
    if isinstance(value, (list, tuple, range)):
        return [to_json_value(item, binary_data) for item in value]
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist() if np.isfinite(np.asarray(value)).all() else to_json_value(value.tolist(), binary_data)
    if isinstance(value, bytes):
        binary_data += value
        return {"bytes": [len(binary_data) - len(value), len(binary_data)]}
    if isinstance(value, PerFrame):
        return {"each": to_json_value(value.frames, binary_data)}
    if isinstance(value, dict):
        return {key: to_json_value(item, binary_data) for key, item in value.items()}
    if isinstance(value, WireObject):
        return to_json_value({"kind": value.wire_kind, **value.to_wire()}, binary_data)
    raise TypeError(f"A figure cannot contain a value of type {type(value).__name__}.")
