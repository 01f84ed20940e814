"""Read a file as a DataFrame, with notes on how it was interpreted."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from knn_core._validation import check_option
from knn_core.tables.arff_reader import ARFF_PREFIX, read_arff
from knn_core.tables.cell_grid import MAX_FILE_BYTES, Grid
from knn_core.tables.column_extraction import extract_columns
from knn_core.tables.column_parsing import parse_columns
from knn_core.tables.delimited_reader import decode_text, read_delimited
from knn_core.tables.missing_values import MissingMarkers, validate_markers
from knn_core.tables.number_parsing import DECIMAL_MARK_NAMES
from knn_core.tables.xlsx_reader import read_xlsx

type Source = str | PathLike[str] | BinaryIO
type ProgressCallback = Callable[[float], None]
ZIP_SIGNATURE = b"PK\x03\x04"


@dataclass(frozen=True)
class ParsedTable:
    table: pd.DataFrame
    notes: list[str]
    sheet_name: str
    sheet_names: tuple[str, ...]


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    missing: MissingMarkers | None = None,
) -> pd.DataFrame:
    r"""Read the data rows of a CSV, TSV, aligned text, ARFF or .xlsx file. An option that is None is detected.

    Parameters
    ----------
    source : path or binary file
    separator : {"\t", ";", "|", ",", " "}, default=None
    decimal : {".", ","}, default=None
    header_line : int, default=None
        The line that names the columns, from 1. With 0 there is none, and the columns are c1, c2 and so on.
    sheet : str, default=None
    missing : mapping of column name to list, default=None
        The values that mean missing, such as ``{"width": [-999]}``. In a column of text they replace the defaults.

    Returns
    -------
    table : DataFrame of shape (n_rows, n_columns)
        Missing values are NaN. ``attrs["notes"]`` says how the file was interpreted.

    Raises
    ------
    ValueError
        If the file is malformed or too large, or can be read two ways. The message then gives each answer's argument.

    Examples
    --------
    >>> import io
    >>> read_table(io.BytesIO(b"Survey\nmass;kind\n1,5;tit\n20,25;owl\n"))
        mass kind
    0   1.50  tit
    1  20.25  owl
    """
    return parse_table(
        load_bytes(source), separator=separator, decimal=decimal, header_line=header_line, sheet=sheet, missing=missing
    ).table


def load_bytes(source: Source) -> bytes:
    """Return the contents of `source`, up to one byte beyond the size limit."""
    if isinstance(source, str | PathLike):
        with Path(source).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    if not hasattr(source, "read") or not isinstance(data := source.read(MAX_FILE_BYTES + 1), bytes):
        raise ValueError("source must be a path, or a file that is open in binary mode ('rb').")
    return data


def parse_table(
    data: bytes,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    missing: MissingMarkers | None = None,
    progress: ProgressCallback = lambda proportion: None,
) -> ParsedTable:
    """Implement `read_table` for a file's contents, calling `progress` with the completed proportion."""
    if decimal is not None:
        check_option("decimal", decimal, DECIMAL_MARK_NAMES)
    grid = read_grid(data, separator, sheet, lambda proportion: progress(proportion / 3))
    columns, notes, roles = extract_columns(grid, header_line)
    if grid.dtypes:
        table = pd.DataFrame(columns).replace("", None).astype(grid.dtypes)
    else:
        markers = validate_markers(missing, list(columns))
        table, value_notes = parse_columns(columns, grid, decimal, markers, lambda done: progress((1 + 2 * done) / 3))
        notes += value_notes
    table.attrs |= {"notes": notes, "roles": roles}
    return ParsedTable(table, notes, grid.sheet_name, grid.sheet_names)


def read_grid(
    data: bytes, separator: str | None, sheet: str | None, progress: ProgressCallback = lambda proportion: None
) -> Grid:
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"The file is larger than {MAX_FILE_BYTES >> 20} MB, which is the limit. Use a sample of it.")
    if data.startswith(ZIP_SIGNATURE):
        grid = read_xlsx(data, sheet, progress)
    elif ARFF_PREFIX.match(text := decode_text(data)):
        grid = read_arff(text)
    else:
        grid = read_delimited(text, separator)
    if not grid.lines:
        raise ValueError("The sheet is empty." if grid.sheet_name else "The file is empty.")
    return grid
