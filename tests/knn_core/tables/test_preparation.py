"""`tune` takes the result of `prepare`, with its split, groups, feature names and notes."""

import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, KNNRegressor, prepare, read_table, tune, tune_and_test
from tests.support.paths import TABLE_FILES
from tests.support.table_helpers import HEADER, ROWS, TABLE, read_content, write_delimited

RNG = np.random.RandomState(0)
NOISE = pd.DataFrame(RNG.randn(240, 2), columns=["a", "b"]).assign(y=lambda table: (table.a > 0).astype(int))
MONTHS = pd.date_range("2002-01-01", periods=240, freq="MS")


def test_split_and_groups_are_used():
    table = read_table(TABLE_FILES / "patient_visits.csv")
    dataset = prepare(table, "result", ["m1", "m2", "m3", "m4"], split="groups", by="patient_id")
    result = tune_and_test(KNNClassifier(), dataset)
    assert list(result.test) == list(dataset.test)
    for train, held_out in result.folds:
        assert not set(table.patient_id[train]) & set(table.patient_id[held_out])


def test_swapped_columns_are_refused():
    model = tune_and_test(KNNClassifier(), prepare(NOISE, "y", ["a", "b"])).model
    with pytest.raises(ValueError, match="same order"):
        model.predict(NOISE[["b", "a"]])


def test_model_accepts_new_rows():
    dataset = prepare(NOISE, "y", ["a", "b"])
    model = tune_and_test(KNNClassifier(), dataset).model
    assert list(model.predict(dataset.new_rows(NOISE[["b", "a"]])[0])) == list(model.predict(NOISE[["a", "b"]]))


@pytest.mark.parametrize("labels", [[0, 1], [2.0, 10.0], [False, True], [0.5, 1.5], ["0", "1"]], ids=repr)
@pytest.mark.parametrize("dtype", [None, "category"])
def test_labels_keep_their_type(labels, dtype):
    table = NOISE.assign(y=pd.Series(np.array(labels)[NOISE.y], dtype=dtype))
    model = tune_and_test(KNNClassifier(), prepare(table, "y", ["a"])).model
    assert np.mean(model.predict(table[["a"]]) == table.y.to_numpy()) > 0.9


def test_notes_reach_the_result():
    dataset = prepare(NOISE.assign(b=NOISE.b.mask(NOISE.index < 133)), "y", ["a", "b"])
    notes = " ".join(tune_and_test(KNNClassifier(), dataset).notes)
    assert "133 of the 240 rows were dropped" in notes
    assert "'a' gives the label away" in notes


@pytest.mark.parametrize(
    ("file", "by", "group_count"), [("group_case.csv", "who", 12), ("long_ids.csv", "patient", 20)]
)
def test_groups_are_compared_as_text(file, by, group_count):
    assert (
        len(set(prepare(read_table(TABLE_FILES / file), "result", ["x"], split="groups", by=by).groups)) == group_count
    )


def test_split_value_ignores_case():
    table = NOISE.assign(site=["North", "north ", "South"] * 80)
    assert len(prepare(table, "y", ["a"], split="value", by="site", at="North").test) == 160


@pytest.mark.parametrize("date_format", ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d/%m/%Y %H:%M"])
def test_ambiguous_dates_are_a_question(date_format):
    table = NOISE.assign(month=MONTHS.strftime(date_format))
    options = {"split": "value", "by": "month", "at": table.month[200]}
    with pytest.raises(ValueError, match="day or the month come first"):
        prepare(table, "y", ["a"], **options)
    assert list(prepare(table, "y", ["a"], dates="day-first", **options).test) == list(range(200, 240))


@pytest.mark.parametrize(("dates", "expected"), [("day-first", "01/02/2021"), ("month-first", "02/01/2021")])
def test_date_order_decides_the_split(dates, expected):
    table = NOISE.assign(day=["01/02/2021", "02/01/2021"] * 120)
    dataset = prepare(table, "y", ["a"], split="value", by="day", at="2021-02-01", dates=dates)
    assert set(table.day[dataset.test]) == {expected}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda dataset: tune(KNNClassifier(), dataset, test=[0]), "test cannot be passed with a dataset"),
        (lambda dataset: tune(KNNRegressor(), dataset), "task='classification', and model is a KNNRegressor"),
        (lambda dataset: tune(KNNClassifier(), dataset.X), "both X and y"),
        (lambda dataset: tune(KNNClassifier(), dataset.X, dataset.y, order=[1]), "order must give"),
        (lambda dataset: tune(KNNClassifier(), dataset.X, dataset.y, dependence="no"), "dependence must be one of"),
    ],
)
def test_conflicting_arguments_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(prepare(NOISE, "y", ["a", "b"]))


@pytest.mark.parametrize("marker", ["", "NA", "?", "n/a", "#N/A"])
def test_only_chosen_columns_drop_rows(marker):
    table = read_content(write_delimited(rows=[HEADER, *ROWS[:3], [4.0, marker, "None"], *ROWS[3:]]))
    assert len(prepare(table, "species", ["length"]).y) == 25
    both = prepare(table, "species", ["length", "mass"])
    assert (len(both.y), list(both.dropped), list(both.dropped["mass"])) == (24, ["mass"], [4])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE.assign(species="Tit"), "only one class, 'Tit'"),
        (TABLE.assign(mass=1.0), "constant, 'mass'"),
        (TABLE.assign(mass=[*map(str, range(23)), "heavy"]), "data row 24 holds 'heavy'"),
        (TABLE.assign(mass=np.inf), "infinite"),
        (TABLE.assign(species=list("abcdefghijklmnopqrstuvwx")), "too many classes"),
        (TABLE.head(8), "Too few rows: 8"),
    ],
)
def test_unusable_table_is_rejected(table, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(table, "species", ["mass"])


DATED_TABLE = pd.DataFrame({"size": np.arange(30.0), "day": pd.date_range("2020", periods=30), "kind": [0, 1] * 15})


@pytest.mark.parametrize(
    ("table", "label", "features", "message"),
    [
        (DATED_TABLE, np.str_("z"), ["size"], "no column called 'z'"),
        (DATED_TABLE, "kind", ["day"], "'day' holds dates"),
        (DATED_TABLE[["size", "size", "kind"]], "kind", ["size"], "Two columns are called 'size'"),
        (DATED_TABLE.assign(size=[1, 2] + [np.nan] * 28), "kind", ["size"], "keep the gaps"),
        (pd.DataFrame(np.c_[np.zeros((30, 2)), DATED_TABLE.kind]), np.int64(2), np.arange(2), "constant, 0 among"),
        (np.eye(30), 1, [0], "must be a DataFrame"),
    ],
)
def test_unusable_columns_are_rejected(table, label, features, message):
    with pytest.raises(ValueError, match=message):
        prepare(table, label, features)
