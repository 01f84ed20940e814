"""Parse text as numbers, whichever marks it uses for decimals and thousands."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from knn_core._arrays import FloatArray, IntArray
from knn_core.errors import AmbiguousInputError

SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
MISSING_MARKERS = {"", "na", "n/a", "nan", "null", "?", "<na>"} | SPREADSHEET_ERRORS
NUMERIC_MISSING_MARKERS = MISSING_MARKERS | {"none", "-", "–", "—", ".", "..", "--"}  # in text, these can name a class
DECIMAL_MARK_NAMES = {".": "point", ",": "comma"}


def _compile_number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    integer = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}'’ \u00a0\u202f][0-9]{{3}})+"
    return re.compile(rf"[-+−]?(?:(?:{integer})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?")


NUMBER_PATTERNS = {".": _compile_number_pattern(".", ","), ",": _compile_number_pattern(",", ".")}  # by decimal mark
PLAIN_DECIMALS = re.compile(r"(?:(?:-?[0-9]+(?:\.[0-9]+)?)?\0)*+")  # each cell ends with a null character
NUMBER_WITH_UNIT = re.compile(r"[$€£¥<>~≈]? ?[-+−]?\d[\d.,]* ?(?:[^\W\d_]|[%°/$€£²³]){0,6}")


def is_missing_text(cell: str) -> bool:
    return cell.casefold() in MISSING_MARKERS or cell == "NaT"  # pandas' missing date; Nat is a name


def is_missing_number(cell: str) -> bool:
    return cell.casefold() in NUMERIC_MISSING_MARKERS


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in NUMBER_PATTERNS.values())


def is_quantity(cell: str) -> bool:
    """Return whether `cell` is a number, with or without a unit."""
    return bool(NUMBER_WITH_UNIT.fullmatch(cell)) or is_number(cell)


def strip_unit_symbol(cells: list[str]) -> list[str]:
    """Remove the currency or percent symbol from `cells`, if they use only one. ($5) becomes -5, as in accounts."""
    text = "".join(cells)
    symbols = [re.escape(symbol) for symbol in "$€£¥₹%" if symbol in text]
    if len(symbols) != 1:
        return cells
    if symbols == ["%"] and any(is_number(cell) and parse_number(cell, ".") for cell in cells):
        return cells  # beside 12%, a bare 0.5 may be a half or half of one per cent
    pattern = re.compile(rf"(\()?([-+−]?)(?:{symbols[0]}\s?([-+−]?[\d.,'’\s]+)|([\d.,'’\s]+){symbols[0]})(?(1)\))")
    return [
        ("-" if match[1] else match[2]) + (match[3] or match[4]).strip() if (match := pattern.fullmatch(cell)) else cell
        for cell in cells
    ]


def parse_number(cell: str, decimal: str) -> float:
    if decimal == ".":
        try:
            return float(cell)
        except ValueError:
            pass  # it has thousands separators or a Unicode minus sign
    return float(re.sub(rf"[^-+0-9eE{decimal}]", "", cell.replace("−", "-")).replace(",", "."))


class TextColumn(NamedTuple):
    """A dictionary-encoded column of text, so that each distinct cell is parsed once."""

    codes: IntArray  # for each row, an index into `cells`
    cells: list[str]
    is_numeric: bool
    mark_examples: dict[str, str]  # by decimal mark: a cell that is a number under that mark alone
    ambiguous_cell: str = ""  # such as 1,234, which has a different value under each mark

    @classmethod
    def from_cells(cls, row_cells: np.ndarray, missing_markers: Sequence[object] = ()) -> Self:
        """Encode `row_cells`. Those in `missing_markers` become empty."""
        codes, distinct_cells = pd.factorize(row_cells)
        cells = list(map(str.strip, distinct_cells.tolist()))
        if markers := set(map(str, missing_markers)):
            cells = ["" if cell in markers else cell for cell in cells]
        # Fast paths: unsigned integers, and plain decimals of which one rules out a decimal comma.
        if (text := "".join(cells)).isascii() and text.isdigit():
            return cls(codes, cells, True, {})
        if "\0" not in text and PLAIN_DECIMALS.fullmatch("\0".join([*cells, ""])):
            for cell in filter(None, cells):
                if not NUMBER_PATTERNS[","].fullmatch(cell):
                    return cls(codes, cells, True, {".": cell})
        amounts = strip_unit_symbol(cells)
        mark_examples = {}
        ambiguous_cell = ""
        for cell in amounts:
            marks = [mark for mark, pattern in NUMBER_PATTERNS.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                mark_examples[marks[0]] = cell
            elif not marks and not is_missing_number(cell):
                return cls(codes, cells, False, {})
            elif marks and not ambiguous_cell and ("." in cell or "," in cell):
                ambiguous_cell = cell
        return cls(codes, amounts, any(map(is_number, amounts)), mark_examples, ambiguous_cell)

    def has_identifiers(self) -> bool:
        """Return whether the cells are digits that a float would not preserve, as in 007 or an id of 17 digits."""
        if self.mark_examples or self.ambiguous_cell:
            return False
        return bool(re.search(r"\0(?:0\d|\d{16})", "\0".join(["", *self.cells])))

    def to_text(self, use_default_markers: bool = True) -> pd.Series:
        values = [
            None if not cell or (use_default_markers and is_missing_text(cell)) else unicodedata.normalize("NFC", cell)
            for cell in self.cells
        ]
        return pd.Series(np.array(values, dtype=object)[self.codes])

    def to_numbers(self, decimal: str) -> FloatArray:
        """Parse each cell with the mark `decimal`, or with the other mark if only that fits. The rest are NaN."""
        marks = ".," if decimal == "." else ",."

        def parse_cell(cell: str) -> float:
            return next((parse_number(cell, mark) for mark in marks if NUMBER_PATTERNS[mark].fullmatch(cell)), np.nan)

        if decimal == ".":
            with suppress(ValueError):  # the fast path, which most columns take
                return np.fromiter(map(float, self.cells), float)[self.codes]
        return np.array([parse_cell(cell) for cell in self.cells])[self.codes]


def check_decimal_marks_agree(columns: Mapping[str, TextColumn]) -> None:
    """Raise a question if columns use different marks. Beside decimal points, 1,2 may be a list of two choices."""
    examples = {
        mark: (name, cell)
        for name, column in columns.items()
        for mark, cell in column.mark_examples.items()
        if len(column.mark_examples) == 1
    }
    if len(examples) == 2:
        name, cell = examples[","]
        other_name, other_cell = examples["."]
        raise AmbiguousInputError(
            f"Column {name!r} has {cell}, but column {other_name!r} has {other_cell}. Is the comma a decimal mark?",
            {f"Yes, {cell} is a number": {"decimal": ","}, f"No, {cell} is text": {"decimal": "."}},
        )


def infer_decimal_mark(name: str, column: TextColumn, table_marks: set[str], separator: str) -> str:
    """Return the mark that `column` shows, or else that of `table_marks`. Raise a question if it stays ambiguous."""
    marks = set(column.mark_examples) or table_marks
    if len(marks) == 1:
        return next(iter(marks))
    cell = column.ambiguous_cell
    # Commas or spaces between the columns suggest a decimal point, unless 3.447 stands beside a bare 451.
    has_integers = any(other.lstrip("-+−").isdigit() and other != "0" for other in column.cells)
    if not cell or ("." in cell and not marks and separator in (",", " ") and not has_integers):
        return "."
    values = {mark: f"{parse_number(cell, mark):g}" for mark in DECIMAL_MARK_NAMES}
    raise AmbiguousInputError(
        f"In column {name!r}, {cell} could mean {values['.']} or {values[',']}. "
        "Is the decimal mark a point or a comma?",
        {f"A {DECIMAL_MARK_NAMES[mark]}, so it is {value}": {"decimal": mark} for mark, value in values.items()},
    )
