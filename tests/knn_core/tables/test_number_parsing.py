import numpy as np
import pytest

from knn_core import prepare, read_table
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import prepare_defaults, read_content, try_each_answer, write_delimited


def test_ambiguous_comma_is_a_question():
    content = "mass;kind\n1,234;a\n2,500;b\n3,125;a\n"
    with pytest.raises(ValueError, match=r"1,234 could mean 1234 or 1\.234"):
        read_content(content)
    assert [read_content(content, decimal=mark).mass[0] for mark in ".,"] == [1234, 1.234]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "", "-7", "1.5"], [1.234, np.nan, -7, 1.5]),
        (["1.234", "0.123"], [1.234, 0.123]),
        (["1.234", "1,5"], [1234, 1.5]),
    ],
)
def test_one_cell_decides_the_decimal_mark(cells, values):
    table = read_content(write_delimited(";", [["size", "kind"], *([cell, "a"] for cell in cells)]))
    np.testing.assert_array_equal(table["size"], values)


def test_section_numbers_stay_distinct():
    table = read_table(TABLE_FILES / "section_labels.csv")
    assert set(prepare_defaults(table).y) == {"1.1", "1.10", "2.1"}
    assert set(prepare(table, "length", ["class"], "regression").X[:, 0]) == {1.1, 2.1}


def test_rare_trailing_zero_is_merged():
    table = read_content("size,kind\n" + "2.5,a\n3.5,b\n" * 10 + "2.50,a\n")
    assert table["size"].nunique() == 2
    assert "2.5 and 2.50 count as one number" in table.attrs["notes"][-1]


def test_ambiguous_point_is_a_question():
    point, comma = try_each_answer(lambda **options: read_table(TABLE_FILES / "thousands_with_points.tsv", **options))
    assert (point.Preis[0], comma.Preis[0]) == (3.447, 3447)


def test_comma_beside_decimal_points_is_a_question():
    with pytest.raises(ValueError, match="Is the comma a decimal mark"):
        read_table(TABLE_FILES / "multi_select.csv")


def test_comma_list_stays_text():
    dataset = prepare(read_table(TABLE_FILES / "multi_select.csv", decimal="."), "result", ["tools", "hours"])
    assert list(dataset.X.tools[:2]) == ["1", "1,2"]


@pytest.mark.parametrize("cells", [["007", "12", "0"], ["52000000000000001", "52000000000000002", "3"]])
def test_codes_keep_their_text(cells):
    assert list(read_content("code,kind\n" + "".join(f"{cell},a\n" for cell in cells)).code) == cells
