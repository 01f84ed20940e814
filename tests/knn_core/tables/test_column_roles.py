import numpy as np
import pandas as pd
import pytest

from knn_core import prepare, read_table
from knn_core.tables.column_roles import infer_roles
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import HEADER, ROWS, TABLE, prepare_defaults, read_content, write_delimited


@pytest.mark.parametrize("name", ["Id", "", "patient_id", "anything"])
def test_identifier_is_excluded(name):
    table = TABLE.copy()
    table.insert(0, name, np.arange(1.0, 25))
    assert "an id or a row number" in infer_roles(table).exclusion_reasons[name]


def test_constant_last_column_is_the_label():
    assert (
        infer_roles(pd.DataFrame({"length": np.arange(24) ** 0.5, "mass": TABLE.mass, "kind": "Tit"})).label == "kind"
    )


@pytest.mark.parametrize("name", ["class", "breed"])
@pytest.mark.parametrize("source", ["kind {}".format, int])
def test_label_may_have_too_many_classes(name, source):
    table = pd.DataFrame(np.random.RandomState(0).rand(510, 2), columns=["a", "b"])
    table[name] = [source(i % 51) for i in range(510)]
    label, features, task = infer_roles(table)[:3]
    assert label == name
    if (name, source) != ("breed", int):  # 51 whole numbers under any other name are an amount
        with pytest.raises(ValueError, match=f"'{name}' has 51 different values"):
            prepare(table, label, features, task)


@pytest.mark.parametrize(
    ("file", "shape", "label", "features"),
    [
        ("quoted_line_breaks.csv", (40, 4), "kind", ["length", "width", "note"]),
        ("mixed_tabs_and_spaces.data", (60, 7), "name", ["length", "width", "depth", "age", "height", "girth"]),
        ("three_header_lines.tab", (40, 3), "kind", ["length", "width"]),
        ("numbers_as_header.csv", (60, 4), "class", ["400.5", "410.2", "420.9"]),
        ("windows_header.csv", (40, 3), "Klasse", ["Größe", "Gewicht"]),
        ("last_row_max.csv", (30, 4), "kind", ["length", "width"]),
        ("r_row_numbers.csv", (60, 4), "kind", ["length", "width"]),
        ("remarks_last.csv", (40, 4), "kind", ["length", "width"]),
    ],
)
def test_roles_of_irregular_files(file, shape, label, features):
    table = read_table(TABLE_FILES / file)
    assert (table.shape, *infer_roles(table)[:2]) == (shape, label, features)
    assert len(prepare_defaults(table).y) == shape[0] - file.startswith("mixed")


def test_orange_roles_apply():
    rows = "".join(f"{i % 5}.5\t{i * i % 7}.25\t{i * i % 11}\t{'ab'[i % 2]}\n" for i in range(20))
    roles = infer_roles(read_content("price\tsize\tshop\tcolour\nc\tc\tc\ta b\nclass\t\tmeta\t\n" + rows))
    assert (roles.label, roles.features) == ("price", ["size", "colour"])


def test_coordinate_is_not_a_row_number():
    table = read_content("X,Y,kind\n" + "".join(f"{37 * i % 101},{i * i % 53},{'ab'[i % 2]}\n" for i in range(30)))
    assert infer_roles(table).features == ["X", "Y"]


def test_stray_text_in_first_row_is_named():
    assert (
        "data row 1 holds '2026-05-01"
        in infer_roles(read_table(TABLE_FILES / "first_row_text.xlsx")).exclusion_reasons["dose"]
    )


def test_zero_padded_numbers_are_numeric_features():
    table = read_content("row,month,y\n" + "".join(f"{i:03},{i * 5 % 12:02},{i * i % 29:02}\n" for i in range(40)))
    roles = infer_roles(table, "y")
    assert (roles.features, roles.task) == (["month"], "regression")
    assert prepare(table, *roles[:3]).X[:3, 0].tolist() == [0, 5, 10]


def test_r_row_names_are_excluded():
    table = read_content(write_delimited(rows=[HEADER, *([i + 1, *row] for i, row in enumerate(ROWS))]))
    assert infer_roles(table)[:3] == ("species", ["length", "mass"], "classification")


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("survived:2 pclass:3 sex:text age fare embarked:text", "survived"),
        ("default:text student:text balance income", "default"),
        ("Sales CompPrice ShelveLoc:text Urban:text US:text", "Sales"),
        ("age sex:text bmi smoker:text region:text charges", "charges"),
        ("mpg cyl:3 disp gear:3 carb:3", "mpg"),
        ("sex:text length height shell", "shell"),
        ("price member:text kind:text", "kind"),
    ],
)
def test_label_of_textbook_tables(header, label):
    rng = np.random.RandomState(0)
    columns = {}
    for name, _, kind in (column.partition(":") for column in header.split()):
        if kind == "text":
            columns[name] = rng.choice(["p", "q"], 60)
        else:
            columns[name] = rng.randint(int(kind), size=60) if kind else rng.rand(60)
    assert infer_roles(pd.DataFrame(columns)).label == label


def test_money_percentages_and_booleans_are_features():
    table = read_table(TABLE_FILES / "money_percent_truth.csv")
    assert prepare(table, *infer_roles(table)[:3]).X.iloc[0].tolist() == [8.9, 2157.58, 12.7, "True"]
