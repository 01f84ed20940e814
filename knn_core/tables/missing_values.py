"""Values that may mark a missing value or may be real: NA among continents, -999 among widths."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from knn_core._arrays import FloatArray
from knn_core._validation import quote_value
from knn_core.errors import AmbiguousInputError
from knn_core.tables.number_parsing import TextColumn, is_missing_text, is_number, parse_number

type MissingMarkers = Mapping[str, Sequence[object]]  # by column: the values that mean missing in it
SENTINEL_PATTERN = re.compile(r"-?99+(?:\.9+)?")
CODE_PATTERNS = {"NA": "[A-Z]{2}", "Na": "[A-Z][a-z]?", "na": "[a-z]{2}"}  # as in EU and SA, or Fe and Mg


def validate_markers(missing: MissingMarkers | None, column_names: list[str]) -> dict[str, Sequence[object]]:
    """Return the argument `missing` with a list for each column."""
    if missing is None:
        return {}
    if not isinstance(missing, Mapping):
        raise ValueError("missing must give a list of values for each of some columns, such as {'width': [-999]}.")
    if unknown_names := [name for name in missing if name not in column_names]:
        raise ValueError(f"missing names the column {quote_value(unknown_names[0])}, and there is no such column.")
    return {name: np.array(markers, object).ravel().tolist() for name, markers in missing.items()}


def mask_markers(numbers: FloatArray, markers: Sequence[object]) -> FloatArray:
    """Return `numbers` with NaN for each that equals one of `markers`."""
    values = [parse_number(marker, ".") for marker in map(str, markers) if is_number(marker)]
    return np.where(np.isin(numbers, values), np.nan, numbers) if values else numbers


def find_ambiguous_marker(column: TextColumn) -> str | None:
    """Return the spelling of NA in `column`, if most of the other values are codes of the same form."""
    values = {cell for cell in column.cells if not is_missing_text(cell)}
    for marker, pattern in CODE_PATTERNS.items():
        if marker in column.cells and 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in values) > len(values):
            return marker
    return None


def find_sentinel(numbers: FloatArray) -> float | None:
    """Return an extreme such as -999 that is the only negative value, or further from the rest than their range."""
    finite = numbers[np.isfinite(numbers)]
    if not any(map(_has_sentinel_form, (finite.min(initial=np.inf), finite.max(initial=-np.inf)))):
        return None  # most columns need no sort
    if len(values := np.unique(finite)) < 3:
        return None
    for extreme, others in ((values[0], values[1:]), (values[-1], values[:-1])):
        is_outlier = extreme < 0 <= others[0] or np.abs(others - extreme).min() > np.ptp(others)
        if is_outlier and _has_sentinel_form(extreme):
            return int(extreme) if extreme.is_integer() else float(extreme)
    return None


def _has_sentinel_form(number: float) -> bool:
    return bool(SENTINEL_PATTERN.fullmatch(f"{number:.15g}"))


def build_marker_question(
    suspects: Mapping[str, str | float], columns: Mapping[str, TextColumn], known_markers: MissingMarkers
) -> AmbiguousInputError:
    """Return one question about the first value in `suspects`, for every column in which it is suspect."""
    value = next(iter(suspects.values()))
    names = [name for name in suspects if suspects[name] == value]
    location = f"column {names[0]!r}" + (f" and {len(names) - 1} more" if len(names) > 1 else "")
    if isinstance(value, str):
        code = next(cell for cell in columns[names[0]].cells if not is_missing_text(cell))
        reason = f"is written like the other values, such as {code!r}, but it is also a common mark for a missing value"
    else:
        reason = "lies far from the other numbers, and it is a common mark for a missing value"

    def list_markers(name: str) -> Sequence[object]:
        if isinstance(value, str):
            return sorted({cell for cell in columns[name].cells if cell and is_missing_text(cell)})
        return [value]

    with_value = {name: list_markers(name) for name in names}
    without_value = {name: [marker for marker in with_value[name] if marker != value] for name in names}
    return AmbiguousInputError(
        f"In {location}, {value} {reason}. Which is it here?",
        {
            f"{value} means missing": {"missing": {**known_markers, **with_value}},
            f"{value} is a real value": {"missing": {**known_markers, **without_value}},
        },
    )
