import io
import re
import zipfile

import pytest

from knn_core import read_table
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import HEADER, ROWS, read_content, write_workbook


def test_only_text_cells_are_ambiguous():
    assert read_content(write_workbook(birds=[["mass", "kind"], [3.725, "a"], [4.125, "b"]])).mass[0] == 3.725
    with pytest.raises(ValueError, match=r"3\.725 could mean"):
        read_content(write_workbook(birds=[["mass", "kind"], ["3.725", "a"], ["4.125", "b"]]))


def test_merged_cells_share_their_value():
    assert list(read_table(TABLE_FILES / "merged.xlsx").dose[:4]) == [5, 5, 10, 10]


def write_large_workbook(row_count, column_count):
    template = zipfile.ZipFile(io.BytesIO(write_workbook(birds=[[1, 2]])))
    row = b"<row>" + b'<c t="n" s="0"><v>0.123456789012</v></c>' * column_count + b"</row>"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in template.namelist():
            archive.writestr(name, re.sub(rb"<row.*</row>", row * row_count, template.read(name)))
    return file.getvalue()


def test_sheet_may_exceed_the_file_size_limit_once_unpacked():
    assert read_content(write_large_workbook(50_000, 11)).shape == (50_000, 11)


@pytest.mark.parametrize(("shape", "cause"), [((200_000, 2), "more than 100,000 rows"), ((1, 500_000), "Unpacked")])
def test_oversized_sheet_is_rejected(shape, cause):
    with pytest.raises(ValueError, match=cause):
        read_content(write_large_workbook(*shape))


def test_openpyxl_warnings_are_suppressed(recwarn):
    def format_as_date(sheet):
        sheet.cell(sheet.max_row, 2).number_format = "yyyy-mm-dd"  # the value is out of range for a date

    assert len(read_content(write_workbook(format_as_date, birds=[HEADER, *ROWS * 30, [1, 987654321, "x"]]))) == 721
    assert not recwarn


@pytest.mark.parametrize(("number_format", "expected"), [("0%", [7, 92.125]), ('0.00"%"', [0.07, 0.92125])])
def test_percent_format(number_format, expected):
    def apply_format(sheet):
        for cell in sheet["A"]:
            cell.number_format = number_format

    content = write_workbook(apply_format, rates=[["rate", "kind"], [0.07, "a"], [0.92125, "b"]])
    assert list(read_content(content).rate) == expected


def test_merged_title_and_note_are_not_data():
    def merge_cells(sheet):
        for reference in ("A1:C1", "A3:B3", "A6:C6"):
            sheet.merge_cells(reference)

    rows = [["Survey"], ["x", "y", "kind"], [1.5, None, "a"], [2.5, 3.5, "b"], [4.5, 1.5, "a"], ["Source: us"]]
    table = read_content(write_workbook(merge_cells, survey=rows))
    assert (list(table), list(table.y)) == (["x", "y", "kind"], [1.5, 3.5, 1.5])
