"""Turn a grid into named columns of text."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from knn_core._validation import check_integer
from knn_core.tables.cell_grid import MAX_ROWS, TOO_MANY_ROWS_MESSAGE, Grid, Line, find_modal_width
from knn_core.tables.delimited_reader import SEPARATOR_NAMES
from knn_core.tables.header_detection import Layout, detect_layout
from knn_core.tables.xlsx_reader import UNCACHED_FORMULA

MAX_LISTED_LINES = 20


class TextTable(NamedTuple):
    columns: dict[str, np.ndarray]  # the cells as they are written
    notes: list[str]  # on the file's format, on its header, and then on anything unusual
    roles: dict[str, str]  # by column, from Orange's header


def extract_columns(grid: Grid, header_line: int | None, keep_summaries: bool = False) -> TextTable:
    if header_line is not None:
        check_integer("header_line", header_line, minimum=0)
    if grid.dtypes:
        header, rows, skipped, roles = Layout(grid.lines[0].cells, grid.lines[1:], [], [])
    else:
        header, rows, skipped, roles = detect_layout(grid.lines, header_line, keep_summaries)
    _check_rows(rows, grid)
    width = find_modal_width(rows)
    names = _align_header(header, width, grid) if header else [""] * width
    cells = _stack_rows(rows, len(names), grid.separator)
    used_columns = [j for j, name in enumerate(names) if name or any(map(str.strip, cells[:, j]))]
    if header:
        indices = dict(zip(_deduplicate_names([names[j] for j in used_columns]), used_columns, strict=True))
        header_note = "The columns are named by a header."
    else:  # only its position identifies a column, so an empty one stays
        indices = {f"c{j + 1}": j for j in range(used_columns[-1] + 1)}
        header_note = "There is no header, so the columns are called c1, c2 and so on."
    notes = [grid.notes[0], header_note, *grid.notes[1:]]
    notes += [
        f"Line {line.number} was set aside as {kind}: {line.excerpt}" for line, kind in skipped[:MAX_LISTED_LINES]
    ]
    if len(skipped) > MAX_LISTED_LINES:
        notes.append(f"So were {len(skipped) - MAX_LISTED_LINES} more lines.")
    columns = {name: cells[:, j] for name, j in indices.items()}
    return TextTable(columns, notes, {name: roles[j].strip() for name, j in indices.items() if j < len(roles)})


def _check_rows(rows: list[Line], grid: Grid) -> None:
    if grid.sheet_name and (line := next((row for row in rows or grid.lines if UNCACHED_FORMULA in row.cells), None)):
        raise ValueError(
            f"Line {line.number} holds a formula that was saved without its value. Open the workbook in Excel or "
            "LibreOffice and save it again, which stores the values."
        )
    if not rows:
        raise ValueError("The file has a heading, but no rows of data under it.")
    if len(rows) > MAX_ROWS:
        raise ValueError(TOO_MANY_ROWS_MESSAGE)


def _align_header(header: list[str], width: int, grid: Grid) -> list[str]:
    """Trim or pad `header` to the data's `width`."""
    while len(header) > width and not header[-1]:
        header = header[:-1]
    if len(header) == width - 1 and any(line.cells[-1].strip() for line in grid.lines[-3:]):
        return ["", *header]  # R writes no name above its row names
    return header + [""] * (width - len(header))


def _stack_rows(rows: list[Line], column_count: int, separator: str) -> np.ndarray:
    """Return the cells as an array of shape (n_rows, column_count). A row of another length cannot be aligned."""
    width = find_modal_width(rows)
    has_trailing_separator = not any(line.cells[-1].strip() for line in rows if len(line.cells) == width)
    for line in rows:
        cells = line.cells
        if len(cells) == width - 1 < column_count and has_trailing_separator:
            cells.append("")
        elif len(cells) < column_count or (len(cells) > column_count and "".join(cells[column_count:]).strip()):
            raise ValueError(
                f"Line {line.number} has {len(cells)} values where {column_count} are expected, when split at "
                f"{SEPARATOR_NAMES[separator]}: {line.excerpt}. Correct that line, or check the separator."
            )
        del cells[column_count:]
    return np.array([line.cells for line in rows], dtype=object, order="F")


def _deduplicate_names(names: list[str]) -> list[str]:
    """Append a number to each repeated name: x, x (2)."""
    counts: Counter[str] = Counter()
    unique_names = []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name or 'unnamed'} ({counts[name]})" in names:
            counts[name] += 1
        unique_names.append(name if counts[name] == 1 else f"{name or 'unnamed'} ({counts[name]})")
    return unique_names
