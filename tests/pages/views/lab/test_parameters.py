import pytest

from pages.views.lab.parameters import FEATURES
from tests.support.apptest_helpers import get_readouts, open_page
from tests.support.lab_helpers import TREES, get_notices, get_widget, open_stage, set_widget, upload_table


@pytest.mark.parametrize("indices", [(), (0,), (0, 1, 2, 5, 7, 8), tuple(range(1000))])
def test_columns_round_trip(indices):
    assert FEATURES.parse(FEATURES.serialize(indices)) == indices


def test_url_reproduces_scores():
    app = open_page("lab", table="penguins", label=1, stage="features")
    set_widget(app, "Features", ["island", "body_mass_g"])
    set_widget(app, "Gaps", "drop")
    set_widget(app, "Of those, numbers that are only codes for categories", [])
    set_widget(open_stage(app, "split"), "Test on", "value")
    set_widget(open_stage(app, "choose"), "Metric", "manhattan")
    assert get_readouts(open_page("lab", **app.query_params)) == get_readouts(app)


def test_version_1_url():
    query = (
        "table=penguins&stage=choose&view=score&columns=5d14&label=7&task=classification&spellings=same&features=1_3-6"
        "&categories=5&k=9&threshold=0.3&positive=commoner&gaps=drop&split=value&by=8&at=2009&seed=4&metric=manhattan"
        '&scaling=iqr&weights=distance&edge=first&vote=nearest&reading={"decimal":".","header_line":1}'
    )
    parameters = dict(pair.split("=") for pair in query.split("&"))
    app = open_page("lab", **parameters)
    assert dict(app.query_params) == parameters
    assert get_readouts(app)["Threshold"] == "30%"
    assert "Manhattan, scaled by IQR, weighted, predicting 'male'" in get_notices(open_stage(app, "test"))


def test_version_1_upload_url_requests_split_value():
    app = upload_table(open_page("lab", label=4, split="value", by=1), TREES)
    assert "Choose again which value" in get_notices(app)


def test_version_2_upload_url():
    parameters = {"label": 4, "split": "value", "by": 1, "at_row": "4-0ccf", "file": "f5ed"}
    rows = "".join(f"{2017 + row % 6};{row},5;{row % 7};{'ab'[row % 5 % 2]}\n" for row in range(60))
    app = upload_table(open_page("lab", **parameters, corrections='{"header_line":0,"decimal":","}'), rows.encode())
    assert "is 2020 or above. That locks 30 rows away" in get_notices(open_stage(app, "split"))
    assert get_widget(open_stage(app, "data"), "Decimal mark").value == "','"


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"split": "last", "at": 30, "dependence": "none"}, "the last 30 rows. That locks 30 rows"),
        ({"split": "random", "dependence": "copies", "dates": "month-first"}, "with all their copies"),
    ],
)
def test_version_2_url_keeps_answers(parameters, expected):
    assert expected in get_notices(open_page("lab", table="iris", label=5, stage="split", **parameters))


MALFORMED_VALUES = {
    "table": ["", "é" * 9000],
    "view": ["[["],
    "reading": ["0", "[[", '{"missing":{"a":1},"sheet":3}'],
    "columns": ["0"],
    "label": ["0", "1-999999999999", "none"],
    "features": ["-1", "1-999999999999", "none"],
    "categories": ["1-999999999999", "[["],
    "by": ["0", "1-999999999999", "none"],
    "at": ["-1", "[[", "é" * 9000],
    "k": ["0", "-1", "1-999999999999"],
}


@pytest.mark.parametrize(("name", "values"), MALFORMED_VALUES.items(), ids=MALFORMED_VALUES)
def test_malformed_url_renders(name, values):
    valid = {"table": "iris", "stage": "choose", "label": 5, "split": "value", "by": 1}
    for value in values:
        assert open_page("lab", **valid | {name: value}).header
