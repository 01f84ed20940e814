from knn_core import prepare, read_table
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import TABLE, prepare_defaults, try_each_answer


def test_common_spellings_are_a_question():
    table = read_table(TABLE_FILES / "genotypes.csv")
    merged, separate = try_each_answer(lambda **options: prepare_defaults(table, **options))
    assert (len(set(merged.y)), set(separate.y)) == (2, {"AA", "Aa", "aa", "BB"})


def test_rare_spellings_join_their_class():
    dataset = prepare(TABLE.assign(species=["Tit"] * 11 + ["tit", "T IT"] + ["Owl"] * 11), "species", ["mass"])
    assert sorted(set(dataset.y)) == ["Owl", "Tit"]
    assert "differ only in case or spaces" in dataset.notes[0]


def test_rare_class_is_noted():
    dataset = prepare(TABLE.assign(species=["Tit"] * 22 + ["Jay"] * 2), "species", ["mass"])
    assert "'Jay' has only 2 rows" in dataset.notes[0]
