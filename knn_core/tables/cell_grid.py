"""A file as lines of cells, and the size limits, which are the same for every file format."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

MAX_FILE_BYTES = 20 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 1000
MAX_CELLS = MAX_FILE_BYTES // 2  # the most that a text file can hold; a sparse workbook could claim far more
MAX_CELL_LENGTH = 2**17  # the limit of Python's csv module
MAX_NON_DATA_ROWS = 100  # titles, headers and totals, which do not count against MAX_ROWS
FULL_WIDTH_TO_ASCII = str.maketrans("０１２３４５６７８９．－", "0123456789.-")  # East Asian keyboards type these
TOO_MANY_ROWS_MESSAGE = f"The table has more than {MAX_ROWS:,} rows, which is the limit. Use a sample of it."


class Line(NamedTuple):
    number: int  # in the file, from 1
    cells: list[str]

    @property
    def filled_cells(self) -> list[str]:
        return [cell for cell in map(str.strip, self.cells) if cell]

    @property
    def excerpt(self) -> str:
        text = " | ".join(self.filled_cells)
        return text if len(text) <= 70 else f"{text[:70]}…"

    def find_column(self, text: str) -> int:
        return [cell.strip() for cell in self.cells].index(text)


class Grid(NamedTuple):
    lines: list[Line]  # without the blank lines
    notes: list[str]  # the first states the file's format
    separator: str = ""
    sheet_name: str = ""
    sheet_names: tuple[str, ...] = ()
    dtypes: dict[str, str] | None = None  # by column, if the file declares them; the first line is then the header


def build_long_cell_error(line_number: int) -> ValueError:
    return ValueError(f"Line {line_number} has a cell of more than {MAX_CELL_LENGTH:,} characters, which is the limit.")


def collect_lines(lines: Iterable[Line]) -> list[Line]:
    """Return the lines that are not blank. Raise ValueError as soon as they exceed a limit."""
    collected = []
    max_width = 0
    for line in lines:
        number, cells = line
        if not (text := "".join(cells)).strip():
            continue
        if len(cells) > max_width:
            if "".join(cells[MAX_COLUMNS:]).strip():
                raise ValueError(f"Line {number} has more than {MAX_COLUMNS:,} columns, which is the limit.")
            del cells[MAX_COLUMNS:]
            max_width = len(cells)
        if len(text) > MAX_CELL_LENGTH and max(map(len, cells)) > MAX_CELL_LENGTH:
            raise build_long_cell_error(number)
        collected.append(line)
        if len(collected) > MAX_ROWS + MAX_NON_DATA_ROWS:
            raise ValueError(TOO_MANY_ROWS_MESSAGE)
        if max_width * len(collected) > MAX_CELLS:
            raise ValueError(f"The table spreads over more than {MAX_CELLS:,} cells, which is the limit.")
    return collected


def find_modal_width(lines: list[Line]) -> int:
    """Return the most frequent number of cells, weighted so that short titles and notes do not outvote the data."""
    counts = Counter([len(line.cells) for line in lines])
    return max(counts, key=lambda width: (counts[width] * width**0.5, width), default=0)
