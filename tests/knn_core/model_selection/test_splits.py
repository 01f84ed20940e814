"""The split that `tune` makes, from arrays or from the arguments of `prepare`."""

import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, datasets, prepare, read_table, tune, tune_and_test
from knn_core.model_selection import search_cost
from knn_core.tables.column_roles import infer_roles
from tests.support.paths import TABLE_FILES

WINE = datasets.wine()


def make_visits(seed=0):
    """Return four visits each of sixty patients, whose label is independent of their measurements."""
    rng = np.random.RandomState(seed)
    patients = np.arange(240) // 4
    table = pd.DataFrame(rng.randn(60, 3)[patients] + 0.01 * rng.randn(240, 3), columns=["a", "b", "c"])
    days = pd.date_range("2003-01-01", periods=240, freq="5D")
    labels = rng.choice(["ill", "well"], 60)[patients]
    return table.assign(
        patient=patients, year=days.year, day=days.strftime("%Y-%m-%d"), site=list("NSE") * 80, ill=labels
    )


def prepare_visits(table, features="abc", **split):
    return prepare(table, "ill", list(features), dependence="none", **split)


def test_smallest_table_may_have_a_class_of_one():
    result = tune_and_test(KNNClassifier(), np.arange(12.0)[:, None], [0] * 6 + [1] * 5 + [2])
    assert (len(result.train), len(result.test)) == (9, 3)


def test_seeded_sample_is_scored_beyond_the_budget(monkeypatch):
    monkeypatch.setattr(search_cost, "SEARCH_BUDGET_NANOSECONDS", 0)
    first, second = (tune_and_test(KNNClassifier(), WINE.X, WINE.y) for _ in range(2))
    assert sum(len(held_out) for _, held_out in first.folds) == len(first.test) == 5
    assert first.curve.equals(second.curve)
    assert "sample of 5 of its 134" in first.notes[0]


@pytest.mark.parametrize("test", [[], [500], "all", [0.5], np.zeros(178, bool)])
def test_invalid_test_rows_are_rejected(test):
    with pytest.raises(ValueError, match="test must select"):
        tune(KNNClassifier(), WINE.X, WINE.y, test=test)


@pytest.mark.parametrize(
    ("split", "query"),
    [
        ({"split": "first", "at": 50}, "index < 50"),
        ({"split": "value", "by": "year", "at": 2005}, "year >= 2005"),
        ({"split": "value", "by": "year", "at": "2006"}, "year == 2006"),
        ({"split": "value", "by": "day", "at": "2005-07-01"}, "day >= '2005-07-01'"),
        ({"split": "value", "by": "site", "at": "N"}, "site == 'N'"),
    ],
)
def test_requested_rows_are_the_test_set(split, query):
    table = make_visits()
    table.loc[[3, 200], "a"] = np.nan
    dataset = prepare_visits(table, **split)
    plan = tune(KNNClassifier(), dataset).plan
    assert list(dataset.rows[plan.test] - 1) == list(table.dropna().query(query).index)
    assert sorted([*plan.train, *plan.test]) == list(range(238))


@pytest.mark.parametrize("date_format", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%d %H:%M"])
def test_split_accepts_any_date_format(date_format):
    table = make_visits()
    table["day"] = pd.to_datetime(table.day).dt.strftime(date_format)
    assert list(prepare_visits(table, split="value", by="day", at=table.day[200]).test) == list(range(200, 240))


@pytest.mark.parametrize("seed", range(3))
def test_groups_stay_on_one_side(seed):
    plan = tune(KNNClassifier(), prepare_visits(make_visits(seed), split="groups", by="patient")).plan
    for train, held_out in [(plan.train, plan.test), *plan.folds]:
        assert not set(train // 4) & set(held_out // 4)


@pytest.mark.parametrize("split", [{"split": "random"}, {"split": "groups", "by": "patient"}])
def test_test_set_is_independent_of_the_features(split):
    table = make_visits()
    table.loc[::7, "b"] = np.nan
    complete, incomplete, categorical = (
        prepare_visits(table, features, **split) for features in ("ac", "ab", ["site"])
    )
    assert list(complete.test) == list(categorical.test)
    assert set(incomplete.rows[incomplete.test]) == set(complete.rows[complete.test]) & set(incomplete.rows)


def test_random_split_keeps_copies_together():
    table = read_table(TABLE_FILES / "noise_three_times.csv")
    dataset = prepare(table, *infer_roles(table)[:3], split="random")
    X_test, X_train = dataset.X[dataset.test], np.delete(dataset.X, dataset.test, axis=0)
    assert not set(map(tuple, X_test)) & set(map(tuple, X_train))


@pytest.mark.parametrize(
    ("split", "message"),
    [
        ({"split": "first", "at": 240}, "from 1 to 239, not 240"),
        ({"split": "first", "at": "ten"}, "not 'ten'"),
        ({"split": "first", "at": 237}, "are left for training: there are 3"),
        ({"split": "first"}, "Give at with"),
        ({"by": "year"}, "Give by with"),
        ({"split": "value", "by": "year", "at": 2010}, "No row has 2010 or more"),
        ({"split": "value", "by": "year", "at": 2003}, "nothing to train on"),
        ({"split": "value", "by": "year", "at": "late"}, "give a number, not 'late'"),
        ({"split": "value", "by": "day", "at": "July"}, "give a date"),
        ({"split": "value", "by": "ill", "at": "ill"}, "Every training row is of the class 'well'"),
        ({"split": "groups", "by": "site"}, "'site' has 3 groups"),
        ({"split": "groups", "by": "ward"}, "no column called 'ward'"),
    ],
)
def test_impossible_split_is_rejected(split, message):
    with pytest.raises(ValueError, match=message):
        tune(KNNClassifier(), prepare_visits(make_visits(), **split))
