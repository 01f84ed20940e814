"""Read one sheet of an .xlsx workbook as a grid."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from knn_core.tables.cell_grid import (
    FULL_WIDTH_TO_ASCII,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_NON_DATA_ROWS,
    MAX_ROWS,
    TOO_MANY_ROWS_MESSAGE,
    Grid,
    Line,
    collect_lines,
)

type CellRange = tuple[int, int, int, int]  # left, top, right and bottom, from 1
# Limits on the uncompressed XML.
MAX_SHEET_BYTES = 64 * MAX_CELLS  # every permitted cell, with its markup
MAX_OTHER_BYTES = 100 * 2**20  # shared strings and styles, which openpyxl loads whole
MAX_ROW_BYTES = 8 * 2**20  # it loads a row whole too
UNCACHED_FORMULA = "#FORMULA!"  # the text of a cell whose formula was saved without its value
CORRUPT_FILE_MESSAGE = "This is not an .xlsx workbook that can be opened. Save it again, as .xlsx or CSV."


def read_xlsx(data: bytes, sheet_name: str | None, progress: Callable[[float], None]) -> Grid:
    """Read the sheet `sheet_name`, or else the visible sheet with the most numbers."""
    with warnings.catch_warnings(action="ignore"):  # a warning can quote a cell, and would put it in a log
        row_count, merged_ranges = _scan_archive(data)
        sheets = _load_sheets(data, data_only=True)
        sheet_name = sheet_name or max(sheets, key=lambda title: _score_sheet(sheets[title]))
        if sheet_name not in sheets:
            raise ValueError(f"There is no sheet called {sheet_name!r}. The sheets are {', '.join(map(repr, sheets))}.")
        lines = collect_lines(_read_lines(sheets[sheet_name], data, lambda row: progress(min(row / row_count, 1))))
    width = max((len(line.cells) for line in lines), default=0)
    lines = [Line(number, cells + [""] * (width - len(cells))) for number, cells in lines]
    _fill_merged_cells(lines, merged_ranges.get(sheets[sheet_name]._worksheet_path, []))
    return Grid(lines, [f"Read from the sheet {sheet_name!r}."], sheet_name=sheet_name, sheet_names=tuple(sheets))


def _fill_merged_cells(lines: list[Line], ranges: list[CellRange]) -> None:
    """Copy the first cell of each range to the rest. A title or a note, which is alone on its line, stays one cell."""
    rows = dict(lines)
    cell_count = 0
    for left, top, right, bottom in ranges:
        first_row = rows.get(top, [])
        if len(first_row) >= left and (bottom > top or sum(map(bool, first_row)) > 1):
            width = min(right, len(first_row)) - left + 1
            line_numbers = range(top, min(bottom, lines[-1].number) + 1)
            cell_count += width * len(line_numbers)
            if cell_count > MAX_CELLS:  # only overlapping ranges can cover so many
                raise ValueError(CORRUPT_FILE_MESSAGE)
            for number in filter(rows.__contains__, line_numbers):
                rows[number][left - 1 : right] = [first_row[left - 1]] * width


def _scan_archive(data: bytes) -> tuple[int, dict[str, list[CellRange]]]:
    """Return roughly the row count of the longest sheet, and each sheet's merged ranges, which openpyxl omits.

    Parsing is slow, so a workbook that is plainly too large is rejected here.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sheets = [member for member in archive.infolist() if re.search(r"worksheets/[^/]+$", member.filename)]
            sheet_bytes = sum(member.file_size for member in sheets)
            other_bytes = sum(member.file_size for member in archive.infolist()) - sheet_bytes
            if sheet_bytes > MAX_SHEET_BYTES or other_bytes > MAX_OTHER_BYTES:
                raise OverflowError
            scans = {member.filename: _scan_sheet(archive.open(member)) for member in sheets}
    except OverflowError:
        raise ValueError("Unpacked, the workbook is larger than the limit. Save the sheet as CSV.") from None
    except Exception as error:  # a corrupt archive can fail in any of the layers below
        raise ValueError(CORRUPT_FILE_MESSAGE) from error
    row_counts = [row_count for row_count, _ in scans.values()]
    if min(row_counts, default=0) > MAX_ROWS + MAX_NON_DATA_ROWS:
        raise ValueError(TOO_MANY_ROWS_MESSAGE)
    return max([1, *row_counts]), {path: ranges for path, (_, ranges) in scans.items()}


def _scan_sheet(xml: IO[bytes]) -> tuple[int, list[CellRange]]:
    """Return the number of rows that end in a filled cell, which is a lower bound, and the merged ranges."""
    row_count = 0
    references: set[bytes] = set()
    overlap = b""
    while chunk := xml.read(MAX_ROW_BYTES):
        if len(chunk) == MAX_ROW_BYTES and not re.search(rb"[<:]row\b", chunk):
            raise OverflowError
        references.update(re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', overlap + chunk))
        overlap = chunk[-50:]
        row_count += chunk.count(b"</c></row>") - chunk.count(b"<v></v></c></row>") - chunk.count(b"<v/></c></row>")
    return row_count, sorted(range_boundaries(reference.decode()) for reference in references)


def _load_sheets(data: bytes, data_only: bool) -> dict[str, ReadOnlyWorksheet]:
    """Return the sheets by title. With `data_only`, a formula's cell holds its cached value."""
    try:
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only).worksheets
    except Exception as error:
        raise ValueError(CORRUPT_FILE_MESSAGE) from error
    if not sheets:
        raise ValueError("The workbook has no sheet of cells.")
    return {sheet.title: sheet for sheet in sheets}


def _score_sheet(sheet: ReadOnlyWorksheet) -> tuple[bool, int]:
    number_count = sum(isinstance(cell.value, int | float) for row in islice(_iterate_rows(sheet), 500) for cell in row)
    return sheet.sheet_state == "visible", number_count


def _iterate_rows(sheet: ReadOnlyWorksheet) -> Iterator[tuple[ReadOnlyCell, ...]]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    try:
        for row in islice(sheet.iter_rows(), 2**20):
            yield row if any(cell.value is not None for cell in row[MAX_COLUMNS:]) else row[:MAX_COLUMNS]
    except Exception as error:
        raise ValueError(CORRUPT_FILE_MESSAGE) from error


def _read_lines(sheet: ReadOnlyWorksheet, data: bytes, progress: Callable[[int], None]) -> Iterator[Line]:
    """Yield the rows of `sheet`. An uncached formula looks like an empty cell, so `data` is read again for those."""
    formula_rows = None
    for number, row in enumerate(_iterate_rows(sheet), 1):
        progress(number)
        cells = list(map(_format_cell, row))
        # A cell that is not in the file has no coordinate, and a formula that gave "" has the type "str".
        empty_indices = [j for j, cell in enumerate(row) if cell.value is None and cell.data_type != "str"]
        if stored_indices := [j for j in empty_indices if hasattr(row[j], "coordinate")]:
            formula_rows = formula_rows or enumerate(_iterate_rows(_load_sheets(data, data_only=False)[sheet.title]), 1)
            formula_row = next(other_row for other_number, other_row in formula_rows if other_number == number)
            for j in stored_indices:
                cells[j] = UNCACHED_FORMULA if formula_row[j].data_type == "f" else ""
        yield Line(number, cells)


def _format_cell(cell: ReadOnlyCell) -> str:
    """Return the text of `cell`. A percentage is written as the sheet shows it, with all its digits: 0.925 as 92.5%."""
    value = cell.value
    suffix = ""
    if type(value) in (int, float) and cell.has_style and "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format):
        value = float(f"{value * 100:.15g}")
        suffix = "%"
    if isinstance(value, float):  # a fourth decimal stops 1.234 from being read as a thousand
        return (str(int(value)) if value.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))) + suffix
    return "" if value is None else str(value).translate(FULL_WIDTH_TO_ASCII)
