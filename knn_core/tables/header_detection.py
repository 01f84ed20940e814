"""Divide a grid's lines into the header, the data rows, and the lines to skip."""

import re
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from knn_core.tables.cell_grid import MAX_NON_DATA_ROWS, Line
from knn_core.tables.column_roles import LABEL_NAMES, ORANGE_ROLES
from knn_core.tables.number_parsing import is_missing_number, is_number
from knn_core.tables.row_profile import NumericCell, RowProfile, is_majority, is_unique_in_column
from knn_core.tables.summary_rows import find_subtotals, is_footnote, is_summary

UNIT_PATTERN = re.compile(
    r"[(\[].*[)\]]|(?:[µμmcdk]?(?:m|g|l|s|mol|pa|hz)|%|°?[cfk]|in|lbs?|h|min|years?|days?|units?)(?:[²³23]|/\w+)?", re.I
)
ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "t", "time"}


class Layout(NamedTuple):
    header: list[str] | None
    rows: list[Line]
    skipped_lines: list[tuple[Line, str]]  # each with a description for the notes
    roles: list[str]  # the third line of a file from Orange


def detect_layout(lines: list[Line], header_line: int | None, keep_summaries: bool = False) -> Layout:
    """Return the layout of `lines`. `header_line` is the header's line number: 0 for none, or None to detect it."""
    profile = RowProfile(lines)
    line_numbers = [line.number for line in lines]
    if header_line and header_line not in line_numbers:
        raise ValueError(f"Line {header_line} is blank or beyond the end, so it cannot name the columns.")
    if header_line is None:
        header_line = _detect_header_line(lines, profile)
    if header_line:
        start = line_numbers.index(header_line)
        header, rows, skipped, roles = _read_header(lines[start], lines[start + 1 :], profile)
    else:
        is_row = (profile.count_numbers_and_words(line)[0] or _could_be_header(line, profile) for line in lines)
        start = next((index for index, flag in enumerate(is_row) if flag), 0)
        header, rows, skipped, roles = Layout(None, lines[start:], [], [])
    skipped += [(line, "a title") for line in lines[:start]]

    while rows and len(skipped) < MAX_NON_DATA_ROWS:
        if is_footnote(rows[-1], rows[:-1], profile):
            skipped.append((rows.pop(), "a note"))
        elif not keep_summaries and is_summary(rows[-1], rows[:-1], profile):
            skipped.append((rows.pop(), "a total or summary"))
        elif not keep_summaries and is_summary(rows[0], rows[1:], profile):
            skipped.append((rows.pop(0), "a total or summary"))
        else:
            break
    subtotals = set() if keep_summaries else find_subtotals(rows, profile)
    skipped += [(line, "a total") for line in rows if line.number in subtotals]
    return Layout(header, [line for line in rows if line.number not in subtotals], sorted(skipped), roles)


def _detect_header_line(lines: list[Line], profile: RowProfile) -> int:
    def score_header(line: Line) -> tuple[bool, bool, int, bool]:
        is_comment = line.cells[0].startswith("# ")
        is_prose = all(cell.startswith(" ") for cell in line.cells[1:])
        name_count = len({line.cells[0].strip(), *line.filled_cells})
        return not _is_units(line), not is_comment, name_count, not is_prose

    top_lines = lines[:MAX_NON_DATA_ROWS]
    first_row = next((index for index, line in enumerate(top_lines) if _is_data(line, profile)), None)
    if candidates := [line for line in top_lines[:first_row] if _could_be_header(line, profile)]:
        return max(candidates, key=score_header).number
    if first_row is not None and _is_numeric_header(lines[first_row], lines[first_row + 1 :], profile):
        return lines[first_row].number
    return 0


def _read_header(header: Line, rows: list[Line], profile: RowProfile) -> Layout:
    """Take the names from `header`, and remove from `rows` the lines that continue or repeat it."""
    names = [" ".join(cell.split()) for cell in header.cells]
    names[0] = re.sub(r"^# (?=\S+$)", "", names[0])  # numpy.savetxt writes its header as a comment
    skipped = []
    roles = []
    if len(rows) > 1 and _is_orange_header(rows[0], rows[1]):
        skipped.append((types := rows.pop(0), "the columns' types"))
        if rows[0].number == types.number + 1:  # the line of roles may be blank
            roles = rows[0].cells
            skipped.append((rows.pop(0), "the columns' roles"))
    while rows and _is_subheading(rows[0], profile) and len(skipped) < MAX_NON_DATA_ROWS:
        line = rows.pop(0)
        parents = pd.Series(names).replace("", None).ffill().fillna("").tolist()
        if len(set(parents)) < len(line.cells) == len(names) and not _is_units(line):
            pairs = zip(parents, map(str.strip, line.cells), strict=True)
            names = [" ".join(dict.fromkeys(pair)).strip() for pair in pairs]
            skipped.append((line, "the second line of the header"))
        else:
            skipped.append((line, "units"))
    skipped += [(line, "the header again") for line in rows if line.cells == header.cells]
    return Layout(names, [line for line in rows if line.cells != header.cells], skipped, roles)


def _is_data(line: Line, profile: RowProfile) -> bool:
    number_count, word_count = profile.count_numbers_and_words(line)
    is_typical = number_count > word_count if profile.numeric_columns else profile.has_known_categories(line)
    return is_typical and len(line.filled_cells) > 0.7 * profile.filled_width


def _could_be_header(line: Line, profile: RowProfile) -> bool:
    number_count, word_count = profile.count_numbers_and_words(line)
    is_wide = len(line.filled_cells) > 0.5 * profile.filled_width or len(line.cells) == profile.filled_width - 1
    return is_wide and word_count >= number_count and (word_count > 0 or not profile.numeric_columns)


def _is_subheading(line: Line, profile: RowProfile) -> bool:
    if set(line.filled_cells) <= {"-", "–", "—"}:
        return True
    number_count, word_count = profile.count_numbers_and_words(line)
    is_text = word_count > 0 and (_is_units(line) or word_count > max(1, len(profile.numeric_columns) / 2))
    return is_text and not number_count and not profile.has_known_categories(line)


def _is_units(line: Line) -> bool:
    return is_majority([bool(UNIT_PATTERN.fullmatch(cell)) or is_missing_number(cell) for cell in line.filled_cells])


def _is_orange_header(types: Line, next_line: Line) -> bool:
    """Return whether these are Orange's line of types, where a type may list the values, and its line of roles."""
    roles = next_line.filled_cells if next_line.number == types.number + 1 else []
    has_only_types = all(cell in ORANGE_TYPES or " " in cell for cell in types.filled_cells)
    return has_only_types and bool(ORANGE_TYPES & set(types.filled_cells)) and set(roles) <= set(ORANGE_ROLES)


def _is_numeric_header(line: Line, rows: list[Line], profile: RowProfile) -> bool:
    """Return whether `line` is a header such as `400.5,410.2,class` or `0,1,2,3`."""
    cells = line.filled_cells
    words = [cell for cell in cells if not is_number(cell)]
    if not rows or not all(is_unique_in_column(word, line, rows) for word in words):
        return False
    top_rows = rows[:MAX_NON_DATA_ROWS]
    if _is_arithmetic_sequence(line) and 5 * sum(map(_is_arithmetic_sequence, top_rows)) <= len(top_rows):
        return bool(words) or (len(cells) >= 3 and cells[0] == "0")
    # In a column of names every word is unique, so only a column of classes gives evidence.
    if not words or line.find_column(words[-1]) not in profile.categorical_columns:
        return False
    return words[-1].casefold() in LABEL_NAMES or is_majority(profile.check_numbers(line, rows, NumericCell.is_outlier))


def _is_arithmetic_sequence(line: Line) -> bool:
    numbers = list(filter(is_number, line.filled_cells))
    steps = {float(b) - float(a) for a, b in pairwise(numbers)} if all(map(str.isdecimal, numbers)) else set()
    return len(steps) == 1 and min(steps) > 0
