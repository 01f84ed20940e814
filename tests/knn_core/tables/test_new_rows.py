"""New rows are read with the format of the training file."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, prepare, read_table
from knn_core.tables.new_rows import read_new_rows
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import read_content

SURVEY = "width;land;result\n" + "".join(
    f"{-999 if i == 3 else f'{i},5'};{['NA', 'EU', 'SA', '?'][i % 4]};{'ab'[i % 2]}\n" for i in range(24)
)


def prepare_file(name, features):
    table = read_table(TABLE_FILES / f"{name}.csv")
    return prepare(table, table.columns[-1], features, categories=["area"] if name == "zero_codes" else [])


def prepare_survey(missing):
    table = read_table(io.BytesIO(SURVEY.encode()), missing=missing)
    return prepare(table, "result", ["width", "land"], gaps="keep")


def list_values(X):
    return pd.DataFrame(X).astype(object).where(pd.DataFrame(X).notna(), None).to_numpy().tolist()


CASES = [
    ("column_shift.new.csv", ["c1", "c2", "c3"], [[2.5, None, 28.5], [9.5, None, 20.5]]),
    ("percent.new.xlsx", ["attendance"], [[92], [85], [10]]),
    ("one_column_comma.new.csv", ["length"], [[2.5], [22.25]]),
    ("row_lost.new.csv", ["home", "travel"], [["town", "car"], ["farm", "bus"], ["town", "foot"], ["village", None]]),
    ("zero_codes.new.csv", ["area"], [["01"], ["02"]]),
]


@pytest.mark.parametrize(
    "load", [Path, lambda path: io.BytesIO(path.read_bytes()), read_table], ids=["path", "file", "table"]
)
@pytest.mark.parametrize(("file", "features", "expected"), CASES)
def test_values(file, features, expected, load):
    X, _ = prepare_file(file.partition(".")[0], features).new_rows(load(TABLE_FILES / file))
    assert list_values(X) == expected


def test_training_decimal_mark_applies():
    X, _ = prepare_file("thousands", ["savings"]).new_rows(TABLE_FILES / "thousands.new.csv")
    assert X.tolist() == [[7500], [6300]]


def test_own_decimal_mark_takes_precedence():
    X, _ = prepare_file("thousands", ["savings", "rate"]).new_rows(io.BytesIO(b"savings,rate\n7.500,0.5\n"))
    assert X.tolist() == [[7.5, 0.5]]


def test_training_separator_applies_without_header():
    X, _ = prepare_file("one_column_comma", ["length"]).new_rows(io.BytesIO(b"2,5\n22,25\n"))
    assert X.tolist() == [[2.5], [22.25]]


def test_unused_columns_keep_their_text():
    rows = read_new_rows(prepare_file("ids", ["x"]), io.BytesIO(b"id,x,price\n7100000000000000011,3,1.50\n007,4,NA\n"))
    assert rows.table.to_numpy().tolist() == [["7100000000000000011", "3", "1.50"], ["007", "4", "NA"]]


def test_no_row_is_taken_for_a_summary():
    X, _ = prepare_file("ids", ["x"]).new_rows(io.BytesIO(b"name,x\nAnn,1\nBo,2\nCy,3\nDi,4\nTotal,10\nMax,4\n"))
    assert X.ravel().tolist() == [1, 2, 3, 4, 10, 4]


def test_reader_notes_are_returned():
    _, notes = prepare_file("ids", ["x"]).new_rows(io.BytesIO(b"New cases\nname,x\nAnn,1\nBo,2\n"))
    assert notes == ["Line 1 was set aside as a title: New cases"]


@pytest.mark.parametrize(
    ("missing", "expected"),
    [
        ({"width": [-999], "land": ["?"]}, [[None, "NA"], [2.5, None], [None, None]]),
        ({"width": [], "land": ["?", "NA"]}, [[-999, None], [2.5, None], [None, None]]),
    ],
)
def test_typed_cases_match_a_file(missing, expected):
    dataset, cells = prepare_survey(missing), [["-999", "NA"], ["2,5", ""], ["NA", "?"]]
    file = io.BytesIO("\n".join(map(";".join, [dataset.features, *cells])).encode())
    typed = [list_values(dataset.new_rows(pd.DataFrame([row], columns=dataset.features))[0])[0] for row in cells]
    assert list_values(dataset.new_rows(file)[0]) == typed == expected


@pytest.mark.parametrize("make_source", [lambda: io.BytesIO(b"x\n-999\n"), lambda: pd.DataFrame({"x": ["-999"]})])
def test_new_sentinel_is_a_question(make_source):
    dataset = prepare_file("ids", ["x"])
    with pytest.raises(ValueError, match="-999 lies far"):
        dataset.new_rows(make_source())
    assert np.isnan(dataset.new_rows(make_source(), missing={"x": [-999]})[0]).all()


def test_numeric_categories_match_by_value():
    dataset = prepare(read_table(TABLE_FILES / "codes_at_predict.csv"), "result", ["region"], categories=["region"])
    X, notes = dataset.new_rows(io.BytesIO(b"region\n1.0\n02\n"))
    assert (list(X.region), notes) == (["1", "2"], [])


def test_predict_accepts_the_raw_table():
    table = read_table(TABLE_FILES / "codes_at_predict.csv")
    dataset = prepare(table, "result", ["region", "x"], categories=["region"])
    assert KNNClassifier().fit(dataset.X, dataset.y).score(table[dataset.features], table.result) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"1,2,3,4,5\n2,3,4,5,6\n", "no header and 5 columns"),
        (b"a,b\n1,2\n3,4\n", "no column called 'c1'"),
        (b"c1,c2,c3\n1,2,big\n3,4,5\n6,7,8\n", "data row 1 holds 'big'"),
    ],
)
def test_unusable_rows_are_refused(content, cause):
    with pytest.raises(ValueError, match=cause):
        prepare_file("column_shift", ["c1", "c2", "c3"]).new_rows(io.BytesIO(content))


def test_notes_name_unusual_values():
    dataset = prepare_file("row_lost", ["age", "home"])
    X, notes = dataset.new_rows(read_content("home,extra,age\nTOWN,1,30\nEly,2,600\nfarm,3,\n"))
    assert (list(X), list(X.home)) == (["age", "home"], ["town", "Ely", "farm"])
    assert all(word in note for word, note in zip(("outside", "missing value", "'Ely'"), notes, strict=True))


def test_typed_subset_of_default_names():
    X, _ = prepare_file("column_shift", ["c1", "c2"]).new_rows(pd.DataFrame({"c1": ["2.5"], "c2": ["-"]}))
    assert list_values(X) == [[2.5, None]]
