import io
import zipfile

import pandas as pd
import pytest

from knn_core import read_table
from tests.support.table_helpers import HEADER, ROWS, TABLE, read_content, write_delimited, write_workbook

SUMS = [round(TABLE.length.sum(), 2), TABLE.mass.sum()]


def make_number_formatter(thousands, decimal):
    return lambda cell: cell if isinstance(cell, str) else f"{cell:,}".translate({44: thousands, 46: decimal})


VARIANTS = {
    "plain": write_delimited(),
    **{name: write_delimited().encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{repr(end): write_delimited(line_end=end) for end in ("\r\n", "\r", "\n\n", ",\n")},
    **{repr(mark): write_delimited(mark) for mark in (";", "\t", "|", ", ")},
    "aligned": write_delimited("", format_cell="{!s:<16}".format),
    "a doubled tab": write_delimited("\t").replace("\t", "\t\t", 5).replace("\t\t", "\t", 4),
    "all quoted": write_delimited(format_cell='"{}"'.format),
    "decimal commas": write_delimited(";", format_cell=make_number_formatter("", ",")),
    "thousands with points": write_delimited(";", format_cell=make_number_formatter(".", ",")),
    "thousands with spaces": write_delimited(";", format_cell=make_number_formatter("\N{NO-BREAK SPACE}", ",")),
    "thousands with commas": write_delimited(format_cell=lambda cell: f'"{make_number_formatter(",", ".")(cell)}"'),
    "full-width digits": write_delimited().replace("3.25", "３．２５"),
    "dashes for units": write_delimited(rows=[HEADER, ["-", "-", "-"], *ROWS]),
    "titles": "Bird survey\nCounted in May, by the river\n\n" + write_delimited(),
    "empty rows": write_delimited(rows=[HEADER, *ROWS[:5], ["", "", ""], *ROWS[5:], ["", "", ""]]),
    "units": write_delimited(rows=[HEADER, ["cm", "g", ""], *ROWS]),
    "a named total": write_delimited(rows=[HEADER, *ROWS, [*SUMS, "Total"]]),
    "a bare total": write_delimited(rows=[HEADER, *ROWS, [*SUMS, ""]]),
    "a footnote": write_delimited() + "\nSource: the survey\n",
    "the header twice": write_delimited(rows=[HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "a row of means, and of the largest": write_delimited(
        rows=[HEADER, *ROWS, [*(round(total / 24, 1) for total in SUMS), "Mean"], [*TABLE[HEADER[:2]].max(), "Max"]]
    ),
    "a total in unsaved formulas": write_workbook(birds=[HEADER, *ROWS, ["=SUM(A2:A25)", "=SUM(B2:B25)", "Total"]]),
    "Orange's header": write_delimited("\t", [HEADER, ["c", "continuous", "d"], ["", "", "class"], *ROWS]),
    "Orange's header with no roles": write_delimited("\t", [HEADER, ["c", "c", "d"], ["", "", ""], *ROWS]),
    "a workbook": write_workbook(birds=[HEADER, *ROWS]),
    "a later sheet": write_workbook(about=[["Read me first"]], birds=[["Survey"], [], HEADER, *ROWS, [*SUMS, "Total"]]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant_gives_the_same_table(variant):
    pd.testing.assert_frame_equal(read_content(VARIANTS[variant]), TABLE, check_dtype=False)


def test_skipped_lines_are_noted():
    assert "Line 2 was set aside as units: cm | g" in read_content(VARIANTS["units"]).attrs["notes"]
    assert any(
        note.startswith("Line 26 was set aside as a total")
        for note in read_content(VARIANTS["a bare total"]).attrs["notes"]
    )


def write_zip_of_zeros(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", bytes(size))
    return file.getvalue()


INVALID_FILES = {
    "empty": lambda: "",
    "no rows of data": lambda: write_delimited(rows=[HEADER]),
    "Line 4 has 2 values where 3": lambda: write_delimited(rows=[HEADER, *ROWS[:2], [1, 2], *ROWS]),
    "Line 3 opens a quotation mark": lambda: write_delimited(rows=[HEADER, ROWS[0], [1, 2, '"x'], *ROWS]),
    "Line 26 holds a null character": lambda: write_delimited() + "1,2,a\0b\n",
    "neither a text table": lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9,
    "not an .xlsx workbook": lambda: VARIANTS["a workbook"][:900],
    "larger than 20 MB": lambda: b"1" * (20 * 2**20 + 1),
    "Unpacked": lambda: write_zip_of_zeros(101 * 2**20),
    "Line 3 has a cell of more than 131,072": lambda: write_delimited(
        rows=[HEADER, ROWS[0], [1, 2, "so " * 700_000], *ROWS]
    ),
    "Line 2 has a cell of more than": lambda: write_delimited(
        ";", [HEADER, [1, 2, '"' + "so\n" * 700_000 + '"'], *ROWS]
    ),
    "Line 2 opens a quotation mark": lambda: write_delimited(rows=[HEADER, [1, 2, '"x'], *ROWS * 1000]),
    "Line 4 opens a quotation mark": lambda: write_delimited(
        rows=[HEADER, *ROWS[:2], [1, 2, '"x'], *ROWS, [1, 2, 'x"']]
    ),
    "This is JSON": lambda: TABLE.to_json(orient="records", indent=2),
    "This is HTML": lambda: TABLE.to_html(),
    "Line 2 holds a formula that was saved without": lambda: write_workbook(
        birds=[HEADER, *([1, "=A2", "x"] for _ in ROWS)]
    ),
    "Line 1 holds a formula": lambda: write_workbook(birds=[["=1+1", "=2+2"]] * 20),
    "more than 100,000 rows": lambda: "a,b\n" + "1,2\n" * 100_001,
    "more than 1,000 columns": lambda: write_delimited(rows=[range(1001)] * 3),
}


@pytest.mark.parametrize("cause", INVALID_FILES)
def test_error_names_its_cause(cause):
    with pytest.raises(ValueError, match=cause):
        read_content(INVALID_FILES[cause]())


def test_limits_are_inclusive():
    assert read_content("a,b\n" + "1,2\n" * 100_000).shape == (100_000, 2)
    assert read_content(write_delimited(rows=[[f"x{j}" for j in range(1000)], *[[0.5] * 1000] * 3])).shape == (3, 1000)


def test_long_rows_are_split():
    table = read_content(write_delimited(rows=[[*HEADER, "note"], *([*row, "so " * 25_000] for row in ROWS)]))
    assert table.shape == (24, 4)


@pytest.mark.parametrize(
    "content",
    ["x,y\n3.447,a\n2.656,b\n", "x\ty\n3.447\ta\n0.451\tb\n", "x,y\n1,M\n2,F\n3,NA\n", "x,y\n-1,a\n5,b\n9,a\n"],
)
def test_unambiguous_file_raises_no_question(content):
    assert read_content(content).x.max() < 10


def test_path_without_header(tmp_path):
    (tmp_path / "birds.data").write_text(write_delimited(rows=ROWS), encoding="utf-8")
    assert read_table(tmp_path / "birds.data").to_numpy().tolist() == ROWS
