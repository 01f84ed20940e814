"""A small table, and functions that write and read it in memory."""

import io

import openpyxl
import pandas as pd
import pytest

from knn_core import prepare, read_table
from knn_core.errors import AmbiguousInputError
from knn_core.tables.column_roles import infer_roles

HEADER = ["length", "mass", "species"]
ROWS = [
    [round(3.25 + 0.37 * (7 * i % 11), 2), 1200.5 + 130 * (5 * i % 13), ["Mésange", "Héron cendré", "None"][i % 3]]
    for i in range(24)
]
TABLE = pd.DataFrame(ROWS, columns=HEADER)


def write_delimited(separator=",", rows=(HEADER, *ROWS), format_cell=str, line_end="\n"):
    return "".join(separator.join(map(format_cell, row)) + line_end for row in rows)


def write_workbook(customize=lambda sheet: None, **rows_by_sheet):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        customize(sheet)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def read_content(content, **options):
    return read_table(io.BytesIO(content if isinstance(content, bytes) else content.encode()), **options)


def prepare_defaults(table, **options):
    roles = infer_roles(table)
    return prepare(table, roles.label, roles.features, roles.task, **options)


def try_each_answer(function):
    """Return the result of `function` under each answer to the question that it raises."""
    with pytest.raises(AmbiguousInputError, match="pass") as raised:
        function()
    return [function(**arguments) for arguments in raised.value.answers.values()]
