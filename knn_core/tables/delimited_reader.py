"""Read CSV, TSV and space-aligned text as a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet

from knn_core._validation import check_option
from knn_core.tables.cell_grid import (
    FULL_WIDTH_TO_ASCII,
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    Grid,
    Line,
    build_long_cell_error,
    collect_lines,
    find_modal_width,
)
from knn_core.tables.number_parsing import is_number, is_quantity

# In order of preference: an earlier separator is less likely to occur inside a cell.
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "runs of spaces"}
SAMPLE_LINE_COUNT = 120
ASCII_LINE = re.compile(rb"(?<![^\r\n])[^\0\x1b\r\n\x80-\xff]*+[\r\n]")
QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"?')
# A number that should have had a cell of its own. A date with its time does not match.
UNSPLIT_NUMBER = re.compile(r"\d[,;|\t]|[,;|\t]-?\d|(?<!\S)-?[\d.]+ +-?[\d.]+(?!\S)")
UNSUPPORTED_FORMATS = {"JSON": r'\{\s*"|\[\s*[\[{]', "HTML or XML": r"<(?:\?xml|!doctype|html|table)"}


def decode_text(data: bytes) -> str:
    sample = ASCII_LINE.sub(b"", data) or data[:1000]  # ASCII lines would dilute the evidence of an encoding
    encoding = chardet.detect(sample, max_bytes=MAX_FILE_BYTES, prefer_superset=True)["encoding"]
    if not encoding:
        raise ValueError("This is neither a text table nor an .xlsx workbook. Save it as CSV or .xlsx.")
    text = io.TextIOWrapper(io.BytesIO(data), encoding, "replace").read().translate(FULL_WIDTH_TO_ASCII)
    if "\0" in text:
        number = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {number} holds a null character, so this is not plain text. Save it as CSV or .xlsx.")
    return text


def read_delimited(text: str, separator: str | None) -> Grid:
    """Split `text` at `separator`, which is detected if it is None."""
    for name, prefix in UNSUPPORTED_FORMATS.items():
        if re.match(rf"\s*(?:{prefix})", text, re.IGNORECASE):
            raise ValueError(f"This is {name}, not a table of rows and columns. Save it as CSV or .xlsx.")

    raw_lines = text.split("\n")
    sample = "\n".join(islice(filter(str.strip, raw_lines), SAMPLE_LINE_COUNT))
    separator = _detect_separator(sample) if separator is None else separator
    check_option("separator", separator, SEPARATOR_NAMES)
    if separator == " ":
        lines = _split_aligned(raw_lines)
    else:
        lines = collect_lines(_split_csv(raw_lines, separator, skip_initial_space=f'{separator} "' in sample))
    if separator == "\t":  # a second tab may only align the columns
        width = find_modal_width(lines)
        for line in lines:
            if len(line.cells) > width == len(line.filled_cells):
                line.cells[:] = filter(str.strip, line.cells)
    return Grid(lines, [f"Values are separated by {SEPARATOR_NAMES[separator]}."], separator)


def _detect_separator(sample: str) -> str:
    """Return the separator that gives rows of equal width and leaves no two numbers in one cell."""
    header, *rows = QUOTED_CELL.sub("quoted", sample).strip("\n").split("\n")
    if rows and "," not in header and all(is_number(row) and " " not in row for row in rows):
        return ";"  # one column of numbers, whose commas are not separators

    def score_separator(separator: str) -> float:
        delimiter = None if separator == " " else separator
        lines = [Line(0, row.split(delimiter, MAX_COLUMNS)[:MAX_COLUMNS]) for row in (header, *rows)]
        if separator == "\t":  # a doubled tab should not count against it
            lines = max(lines, [Line(0, list(filter(None, line.cells))) for line in lines], key=_score_regularity)
        counts = Counter(cell[:200].strip() for line in lines for cell in line.cells)
        split_count = sum(counts[cell] for cell in counts if is_quantity(cell) or not UNSPLIT_NUMBER.search(cell))
        return _score_regularity(lines) * (1 + split_count) / (1 + counts.total())

    scores = {separator: score_separator(separator) for separator in SEPARATOR_NAMES}
    best_score = max(scores.values())
    return next(separator for separator in scores if scores[separator] >= 0.85 * best_score) if best_score else ","


def _score_regularity(lines: list[Line]) -> float:
    """Return the proportion of `lines` that have the modal width, or 0 if that width is 1."""
    width = find_modal_width(lines)
    return sum(len(line.cells) == width for line in lines) / len(lines) if width > 1 else 0


def _split_csv(raw_lines: list[str], separator: str, skip_initial_space: bool) -> Iterator[Line]:
    reader = csv.reader((f"{line}\n" for line in raw_lines), delimiter=separator, skipinitialspace=skip_initial_space)
    line_number = 1
    previous_cells: list[str] = []
    try:
        for cells in reader:
            if reader.line_num > line_number:
                _check_quotes(raw_lines[line_number - 1 : reader.line_num], line_number, separator, previous_cells)
            yield Line(line_number, cells)
            line_number = reader.line_num + 1
            previous_cells = cells or previous_cells
    except csv.Error:
        if reader.line_num > line_number:  # a stray quotation mark can also make a cell too long
            end = next((i for i in range(line_number, len(raw_lines)) if '"' in raw_lines[i]), len(raw_lines))
            _check_quotes(raw_lines[line_number - 1 : end + 1], line_number, separator, previous_cells)
        raise build_long_cell_error(line_number) from None


def _check_quotes(raw_lines: list[str], line_number: int, separator: str, previous_cells: list[str]) -> None:
    """Raise ValueError if the quoted cell that spans `raw_lines` never closes, or contains a whole row."""

    def mask_numbers(cells: list[str]) -> list[bool]:
        return [is_number(cell.strip()) for cell in cells]

    row_mask = mask_numbers(previous_cells)
    quoted_lines = [raw_lines[0].rpartition('"')[2], *(line.partition('"')[0] for line in raw_lines[1:])]
    contains_row = any(row_mask) and any(mask_numbers(line.split(separator)) == row_mask for line in quoted_lines)
    remainder = "".join(raw_lines[1:])
    if contains_row or ('"' not in remainder and remainder.strip()):
        raise ValueError(
            f"Line {line_number} opens a quotation mark that swallows the rows after it. Close or remove it."
        )


def _split_aligned(raw_lines: list[str]) -> list[Line]:
    """Split at every space, or only at runs of spaces if that is more regular, as with "Iris setosa"."""
    stripped = [line.strip() for line in raw_lines]
    at_spaces = collect_lines(_split_csv([line.replace("\t", " ") for line in stripped], " ", skip_initial_space=True))
    at_runs = collect_lines(Line(number, re.split(r"\s{2,}|\t", line)) for number, line in enumerate(stripped, 1))
    lines = max(at_spaces, at_runs, key=_score_regularity)
    for _, cells in lines:
        if cells[0] == "#" and len(cells) == find_modal_width(lines[-3:]) + 1:  # a comment mark is not a column
            cells[:2] = [f"# {cells[1]}"]
    return lines
