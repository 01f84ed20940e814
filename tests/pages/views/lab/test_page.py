import pandas as pd
import pytest

from pages.views.lab import table_catalog
from tests.support.apptest_helpers import click_button, get_figure_bytes, get_readouts, open_page
from tests.support.lab_helpers import (
    CLASS_LABEL,
    MARKUP_NAMES,
    NUMERIC_LABEL,
    build_markup_table,
    confirm_label,
    get_html,
    get_notices,
    open_stage,
    set_widget,
    unseal_test_set,
    upload_table,
)

VIEWS = {
    "data": [],
    "question": ["plot", "table"],
    "features": [],
    "split": [],
    "choose": ["threshold", "tried", "mistakes", "features", "neighbours", "board"],
    "test": [],
    "use": ["rows", "code"],
}  # except each stage's first


def assert_markup_is_escaped(app):
    markdown = [node.value for node in (*app.markdown, *app.caption)]
    labels = [widget.label for widget in (*app.button, *app.text_input, *app.selectbox)]
    unescaped = " ".join([*markdown, *labels, *app.query_params.values()])
    assert not any(name in unescaped for name in (*MARKUP_NAMES, "<i>away"))
    html = get_html(app) + str(app.get("plotly_chart"))
    assert not any(text in html for text in ("<b>", "<i>", 'role="alert"'))


@pytest.mark.parametrize("table", table_catalog.BUILT_IN_TABLES)
def test_defaults_beat_baseline(table):
    app = click_button(open_page("lab"), f"table-{table}")
    for _ in range(4):
        assert 'role="alert"' not in get_html(click_button(app, "onward"))
    assert not get_figure_bytes(app)
    readouts = get_readouts(click_button(app, "unseal")).values()
    error, _, _, baseline = (float(text.split()[0].strip("%").replace(",", "")) for text in readouts)
    assert error < (0.8 if table == "diabetes" else 0.2) * baseline


def test_score_needs_confirmed_label():
    app = open_page("lab", table="iris", stage="choose")
    assert not get_figure_bytes(app)
    assert "First confirm which column" in get_notices(app)


@pytest.mark.parametrize("label", [CLASS_LABEL, NUMERIC_LABEL])
def test_every_view_escapes_markup(label):
    app = set_widget(upload_table(open_page("lab"), build_markup_table()), "Predict", label)
    unseal_test_set(confirm_label(app))
    for stage_id, views in VIEWS.items():
        assert_markup_is_escaped(open_stage(app, stage_id))
        for view in views:
            if view != "threshold" or label == CLASS_LABEL:
                assert_markup_is_escaped(set_widget(app, "Show", view))


@pytest.mark.parametrize(("columns", "expected"), [(["kind"], "only one column"), (["name", "kind"], "free text")])
def test_table_without_features_is_explained(columns, expected):
    table = pd.DataFrame({"name": [f"pupil {index}" for index in range(30)], "kind": ["a", "b"] * 15})
    assert expected in get_notices(upload_table(open_page("lab"), table[columns]))
