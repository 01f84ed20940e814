"""Convert a drawing to and from CSV. The error messages are shown to the user."""

from typing import Any

import pandas as pd

from knn_core.errors import AmbiguousInputError
from knn_core.tables.reader import parse_table
from pages.playground.presets import PRESETS
from pages.state.freeform_parameters import MAX_POINTS, DrawnPoints

COLUMNS = ["x1", "x2", "class", "board"]


def build_drawing_table(preset_id: str, points: DrawnPoints) -> pd.DataFrame:
    preset = PRESETS[preset_id]
    X, y = preset.to_arrays(points)
    columns = (*X.T, [preset.class_names[index] for index in y], preset_id)
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def parse_drawing_csv(content: bytes) -> tuple[str, DrawnPoints]:
    """Return the preset ID and the points of a saved drawing."""
    table = _parse_drawing_table(content, {})
    if len(table) > MAX_POINTS:
        raise ValueError(f"A drawing holds at most {MAX_POINTS} points, and this file has {len(table):,}.")
    if pd.isna(table["board"][0]):
        raise ValueError(f"Data row 1 names no board. The boards are {', '.join(PRESETS)}.")
    preset_id = str(table["board"][0]).casefold()
    if preset_id not in PRESETS:
        raise ValueError(f"There is no board called {preset_id!r}. The boards are {', '.join(PRESETS)}.")
    preset = PRESETS[preset_id]

    class_indices = {name.casefold(): index for index, name in enumerate(preset.class_names)}
    y = table["class"].map(lambda name: str(name).casefold()).map(class_indices)
    if y.isna().any():
        raise ValueError(f"The class in data row {y.isna().argmax() + 1} is none of {', '.join(preset.class_names)}.")
    X = table[["x1", "x2"]].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    (left, right), (bottom, top) = preset.window
    is_inside = (((left, bottom) <= X) & ((right, top) >= X)).all(axis=1)
    if not is_inside.all():
        raise ValueError(
            f"Data row {is_inside.argmin() + 1} is not a point on the board, where x1 runs from {left} to {right} and "
            f"x2 from {bottom} to {top}."
        )
    return preset_id, preset.snap_to_grid(X, y.to_numpy(int))


def _parse_drawing_table(content: bytes, options: dict[str, Any]) -> pd.DataFrame:
    """Return the table in `content`. Never raise `AmbiguousInputError`, whose message is written for a programmer."""
    try:
        table = parse_table(content, **options).table.rename(columns=str.casefold)
    except AmbiguousInputError as error:
        answer = next(iter(error.answers.values()))
        if "missing" in answer:  # a drawing has no missing values, so 999 is a coordinate
            return _parse_drawing_table(content, options | {"missing": {name: [] for name in answer["missing"]}})
        _parse_drawing_table(content, options | answer)  # raises if the columns are wrong, the more useful error
        raise ValueError(
            f"The file can be read in two ways. {error.question} Write each point on a line of its own, with "
            "plain numbers such as 1500 or 1.5, and open the file again."
        ) from None
    if sorted(table) != sorted(COLUMNS):
        absent = [name for name in COLUMNS if name not in table]
        cause = f"no column called {absent[0]}" if absent else f"{table.shape[1]} columns"
        raise ValueError(
            f"A saved drawing has the columns {', '.join(COLUMNS)}, and this file has {cause}. For any other table, "
            "use the Lab."
        )
    return table
