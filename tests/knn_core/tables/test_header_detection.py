import io

import numpy as np
import pytest

from knn_core import read_table
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import read_content


def test_rare_class_is_not_a_header():
    assert len(read_content("5.0,2.5,elm\n" + "4.5,2.0,ash\n5.5,3.0,oak\n" * 10)) == 21


@pytest.mark.parametrize(
    ("file", "row_count", "columns"),
    [
        ("total_knee.csv", 120, "procedure,smoker,result"),
        ("first_cell_line_break.csv", 20, "address,rooms,result"),
        ("words_no_header.csv", 30, "c1,c2,c3,c4,c5"),
        ("words_header_lost.csv", 30, ",travel,home,passed"),
        ("comment_header.csv", 24, "height,width,result"),
        ("two_level_header.xlsx", 24, "leaf length,leaf width,stem length,stem width,result"),
        ("first_row_text.xlsx", 24, "dose,result"),
        ("hash_header.txt", 24, "height,width,result"),
        ("row_lost.new.csv", 4, "home,travel"),
        ("one_column_comma.new.csv", 2, "length"),
        ("column_shift.new.csv", 2, "c1,c2,c3,c4"),
        ("arff_range.arff", 12, "legs,kind"),
        ("arff_comment.arff", 12, "x,kind"),
        ("arff_spaces.arff", 12, "x,kind"),
        ("arff_weights.arff", 12, "x,kind"),
    ],
)
def test_rows_and_header(file, row_count, columns):
    table = read_table(TABLE_FILES / file)
    assert (len(table), list(table)) == (row_count, columns.split(","))


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_savetxt_header(delimiter):
    file = io.BytesIO()
    np.savetxt(file, np.random.RandomState(0).rand(20, 3), delimiter=delimiter, header=delimiter.join("abc"))
    assert list(read_table(io.BytesIO(file.getvalue()))) == ["a", "b", "c"]


def test_two_level_header_in_csv():
    table = read_content(
        "leaf,,stem,,result\nlength,width,length,width,\n" + "1.5,2.5,3.5,4.5,a\n2.5,3.5,4.5,6.5,b\n" * 5
    )
    assert list(table) == ["leaf length", "leaf width", "stem length", "stem width", "result"]
