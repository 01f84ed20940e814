import numpy as np
import pandas as pd
import pytest

from knn_core import prepare, read_table
from knn_core.tables.column_roles import infer_roles
from tests.support.paths import TABLE_FILES


def test_leaking_column_gets_a_note():
    table = read_table(TABLE_FILES / "label_in_a_feature.csv")
    dataset = prepare(table, *infer_roles(table)[:3])
    assert dataset.giveaways == ["change"]
    assert "Column 'change' gives the label away" in dataset.notes[0]


@pytest.mark.parametrize(
    ("label", "feature", "task"), [("ill", "alive", "classification"), ("x", "cube", "regression")]
)
def test_recoded_label_is_a_leak(label, feature, task):
    rng = np.random.RandomState(0)
    x, is_ill = rng.randn(240), rng.rand(240) < 0.5
    table = pd.DataFrame({"x": x, "cube": x**3, "ill": is_ill, "alive": np.where(is_ill, "no", "yes")})
    table = table.assign(site=list("NSE") * 80, year=2003 + np.arange(240) // 60)
    assert prepare(table, label, ["site", feature, "year"], task).giveaways == [feature]


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("row_count", [12, 24, 60])
def test_noise_is_no_leak_in_sorted_rows(row_count, task):
    table = pd.DataFrame(np.random.RandomState(0).randn(row_count, 300)).add_prefix("x")
    table = table.assign(flat=[0] * (row_count - 1) + [1], y=np.arange(row_count) * 2 // row_count)
    assert prepare(table, "y", list(table)[:-1], task).giveaways == []
