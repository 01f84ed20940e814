import pytest

from knn_core import read_table
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import read_content, try_each_answer


def test_nat_is_case_sensitive():
    assert read_content("x,day,name\n1.5,2020-01-01,Nat\n2.5,NaT,Bo\n").isna().sum().tolist() == [0, 1, 0]


def test_na_among_codes_is_a_question():
    as_missing, as_value = try_each_answer(lambda **options: read_table(TABLE_FILES / "continents.csv", **options))
    assert (as_missing.continent.isna().sum(), (as_value.continent == "NA").sum()) == (18, 18)


def test_keeping_na_preserves_other_markers():
    content = "size,element\n" + "1,Fe\n2,Na\nNA,K\n4,?\n5,\n"
    _, as_value = try_each_answer(lambda **options: read_content(content, **options))
    assert as_value.isna().sum().tolist() == [1, 2]


def test_sentinel_is_a_question():
    as_missing, as_value = try_each_answer(lambda **options: read_table(TABLE_FILES / "sentinels.csv", **options))
    assert as_missing.width.min() > 0
    assert as_missing.width.isna().sum() == (as_value.width == -999).sum() > 0


def test_answer_applies_to_suspect_columns_only():
    content = "age,mark\n" + "".join(f"{20 + i},{10 * i + 9}\n" for i in range(10)) + "99,50\n"
    as_missing, _ = try_each_answer(lambda **options: read_content(content, **options))
    assert (as_missing.age.max(), as_missing.mark.max()) == (29, 99)


@pytest.mark.parametrize(("missing", "cause"), [([-999], "for each of some columns"), ({"z": []}, "no such column")])
def test_invalid_markers_are_rejected(missing, cause):
    with pytest.raises(ValueError, match=cause):
        read_content("x,y\n1,a\n2,b\n", missing=missing)


def test_spreadsheet_error_is_missing_in_text():
    assert set(read_table(TABLE_FILES / "spss_null.csv").result.dropna()) == {"ill", "well"}
