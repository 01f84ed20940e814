import io

import pytest

from knn_core import read_table
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import read_content

ARFF = """% made up
@RELATION birds

@attribute 'wing span'\tREAL
@attribute nest { 1, 2 }
@attribute seen date "yyyy-MM-dd"
@attribute note string
@attribute class {Mésange, 'Héron cendré'}
@DATA
1.5,1,2020-01-01,'a, b',Mésange
% and one more
?, 2, 2020-01-02, ?, 'Héron cendré'
"""


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_dense_rows(encode):
    table = read_table(io.BytesIO(encode(ARFF)))
    assert table.astype(object).fillna("missing").to_numpy().tolist() == [
        [1.5, "1", "2020-01-01", "a, b", "Mésange"],
        ["missing", "2", "2020-01-02", "missing", "Héron cendré"],
    ]
    assert table.nest.dtype == "category"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1.5,1,", "1.5,", "Line 10 does not have one value for each"),
        ("?, 2,", "?, 3,", "Line 12 has a value that its attribute does not list"),
        ("1.5,", "5kg,", "Line 10 has something other than a number"),
        ("note string", "note relational", "Line 7 gives a type other"),
        ("@DATA", "", "is not valid ARFF"),
        (ARFF[ARFF.index("1.5,") :], "", "no rows of data"),
    ],
)
def test_error_names_the_line(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        read_content(ARFF.replace(old, new))


def test_integer_means_numeric():
    assert read_table(TABLE_FILES / "arff_integer.arff").speed[0] == 1.5


def test_weights_are_noted():
    assert "instance weights" in read_table(TABLE_FILES / "arff_weights.arff").attrs["notes"][-1]


def test_sparse_rows():
    header = "@relation r\n@attribute x real\n@attribute 'it\\'s' {no,'5% yes'}\n@data\n"
    table = read_content(header + "{0 2.5}\n{1 '5% yes'}, {3}\n{}\n")
    assert table.to_dict("list") == {"x": [2.5, 0, 0], "it's": ["no", "5% yes", "no"]}
