import pandas as pd
import pytest

from pages.views.lab.split_value import UNKNOWN_REFERENCE, resolve_split_value
from tests.support.apptest_helpers import open_page
from tests.support.lab_helpers import TREES, get_notices, open_stage, set_widget, upload_table

VALUE_MENU = "Test on this value and all above it"
SPLIT_AT_2020 = "is 2020 or above. That locks 30 rows away"


@pytest.fixture(scope="module")
def url_parameters():
    """The URL of an upload of `TREES` that is split at the year 2020."""
    app = upload_table(open_page("lab", label=4, features="2", split="first"), TREES)
    set_widget(open_stage(app, "split"), "Test on", "value")
    return dict(set_widget(app, VALUE_MENU, "2020").query_params)


@pytest.mark.parametrize(
    ("values", "text", "expected"),
    [
        ([3, 1, None, 2], "1.5", "2"),
        ([3, 1, 2], "", "3"),
        ([0.1, 0.1 + 0.2, 0.5], "0.2", "0.30000000000000004"),
        (["31/01/2005", None, "01/03/2005", "15/02/2005"], "01/02/2005", "15/02/2005"),
        (["north", "south", "west"], "south", "south"),
    ],
)
def test_reference_round_trip(values, text, expected):
    column = pd.Series(values)
    resolved = resolve_split_value(column, text, "", "day-first")
    assert resolved.text == expected
    assert resolve_split_value(column, "", resolved.reference, "day-first") == resolved


def test_invalid_value_has_no_reference():
    assert resolve_split_value(TREES["Year"], "soon", "", "day-first") == ("soon", UNKNOWN_REFERENCE)


def test_url_omits_value(url_parameters):
    assert "2020" not in str(url_parameters)


def test_value_survives_reload(url_parameters):
    app = upload_table(open_page("lab", **url_parameters), TREES)
    assert SPLIT_AT_2020 in get_notices(open_stage(app, "split"))


def test_value_returns_after_other_file(url_parameters):
    app = upload_table(open_page("lab", **url_parameters), TREES.rename(columns={"width": "depth"}))
    assert "label" not in app.query_params
    upload_table(open_stage(app, "data"), TREES)
    assert dict(open_stage(app, "split").query_params) == url_parameters


def test_changed_column_requests_value(url_parameters):
    app = open_stage(upload_table(open_page("lab", **url_parameters), TREES[::-1]), "split")
    assert "Choose again which value" in get_notices(app)
    assert SPLIT_AT_2020 in get_notices(set_widget(app, VALUE_MENU, "2020"))
