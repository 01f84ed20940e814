import pandas as pd
import pytest

from tests.support.apptest_helpers import assert_no_exception, click_button, open_page
from tests.support.lab_helpers import (
    get_error_readout,
    get_notices,
    has_question,
    open_stage,
    open_upload,
    set_widget,
    unseal_test_set,
)
from tests.support.paths import TABLE_FILES


def open_file(name):
    return open_upload((TABLE_FILES / name).read_bytes())


def test_default_value_is_last_year():
    app = set_widget(open_page("lab", table="penguins", label=1, stage="split"), "Test on", "value")
    assert "'year' is 2009 or above. That locks 120 rows away" in get_notices(app)


def test_invalid_row_count_can_be_corrected():
    app = set_widget(open_page("lab", table="iris", label=5, stage="split", split="first"), "How many rows", "many")
    assert "from 1 to 149" in get_notices(app)
    assert "from 1 to 149" in get_notices(open_stage(app, "choose"))
    assert "locks 30 rows away" in get_notices(set_widget(open_stage(app, "split"), "How many rows", "30"))


@pytest.mark.parametrize(("by", "is_listed"), [(7, True), (2, False)])
def test_only_split_column_lists_dropped_rows(by, is_listed):
    app = open_page("lab", table="penguins", label=1, stage="split", gaps="drop", split="value", by=by)
    assert ("Dropped for a missing value in 'sex'" in get_notices(app)) == is_listed
    assert "'body_mass_g'" not in get_notices(app)


def test_question_precedes_every_score():
    app = open_file("patient_visits.csv")
    for stage_id in ("use", "test", "choose", "split"):
        assert has_question(open_stage(app, stage_id))


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("patient_visits.csv", "quarter of the groups in column 'patient_id"),
        ("rounded_copies.csv", "with all their copies"),
        ("drifting_days.csv", "is 2024-03-26 or above"),
        ("ratings_resampled.csv", "with all their copies"),
    ],
)
def test_answer_removes_leakage(file_name, expected):
    app = click_button(open_stage(open_file(file_name), "split"), "reply-0")
    assert expected in get_notices(app)
    assert float(get_error_readout(unseal_test_set(app)).rstrip("%")) > 35


def test_answer_can_be_changed():
    app = click_button(open_stage(open_file("rounded_copies.csv"), "split"), "reply-1")
    assert not has_question(app)
    button = next(button for button in app.button if button.label == "Change my answer on related rows")
    assert has_question(assert_no_exception(button.click().run()))


def test_undated_series_tests_last_rows():
    app = open_stage(open_upload(pd.read_csv(TABLE_FILES / "drifting_days.csv").drop(columns="day")), "split")
    assert "the last 150 rows" in get_notices(click_button(app, "reply-0"))


def test_ambiguous_dates_raise_question():
    months = pd.date_range("2002", periods=60, freq="MS").strftime("%d/%m/%Y")
    table = pd.read_csv(TABLE_FILES / "rounded_copies.csv")[:60].assign(date=months).iloc[:, [5, 0, 1, 4]]
    app = set_widget(open_stage(open_upload(table), "split"), "Test on", "value")
    assert "day or the month come first" in get_notices(app)
    assert "is 01/10/2005 or above. That locks 15 rows away" in get_notices(click_button(app, "reply-0"))
