from tests.support.apptest_helpers import click_button, open_page
from tests.support.lab_helpers import (
    TREES,
    confirm_label,
    get_notices,
    get_widget,
    open_stage,
    open_upload,
    set_widget,
    upload_table,
)

PENGUIN_SETTINGS = {"table": "penguins", "label": 1, "features": "3-4", "k": 7, "stage": "question"}


def test_settings_return_with_label():
    app = open_page("lab", **PENGUIN_SETTINGS)
    expected = dict(app.query_params)
    assert "k" not in set_widget(app, "Predict", "sex").query_params
    assert dict(set_widget(app, "Predict", "species").query_params) == expected


def test_settings_return_with_table():
    app = open_page("lab", **PENGUIN_SETTINGS)
    expected = dict(app.query_params)
    assert "label" not in click_button(open_stage(app, "data"), "table-wine").query_params
    assert dict(click_button(open_stage(app, "data"), "table-penguins").query_params) == expected


def test_settings_return_with_header():
    app = open_stage(upload_table(open_page("lab", label=4, features="2", split="first"), TREES), "data")
    expected = dict(app.query_params)
    assert "label" not in set_widget(app, "Header", "0").query_params
    assert dict(set_widget(app, "Header", "auto").query_params) == expected


def test_features_survive_correction():
    app = set_widget(open_upload(TREES), "Features", ["width"])
    set_widget(open_stage(app, "data"), "Decimal mark", "'.'")
    assert get_widget(open_stage(app, "features"), "Features").value == ["width"]


def test_reset_restores_suggested_features():
    app = confirm_label(click_button(open_page("lab", table="iris", label=5, features="3"), "reset"))
    assert len(get_widget(app, "Features").value) == 4


def test_changed_columns_are_reported(data_directory):
    TREES.to_csv(data_directory / "trees.csv", index=False)
    parameters = open_page("lab", table="trees.csv", label=4, stage="features").query_params
    TREES.iloc[:, ::-1].to_csv(data_directory / "trees.csv", index=False)
    assert "had other columns" in get_notices(open_page("lab", **parameters))
