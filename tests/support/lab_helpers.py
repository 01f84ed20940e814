"""Operate the Lab page in AppTest."""

from html import unescape

import numpy as np
import pandas as pd

from knn_core import datasets
from tests.support.apptest_helpers import assert_no_exception, click_button, get_readouts, open_page

MARKUP_NAMES = ["<b>x</b>", "$x$", ":red[x]", "=1+1"]
CLASS_LABEL = 'it\'s "y"'
NUMERIC_LABEL = "=1+1"
TREES = pd.DataFrame(
    {
        "Year": np.random.RandomState(0).permutation(np.repeat(range(2017, 2023), 10)),
        "width": np.random.RandomState(1).rand(60).round(2),
        "height": np.random.RandomState(2).rand(60).round(2),
        "kind": np.random.RandomState(3).choice(["oak", "elm"], 60),
    }
)


def build_markup_table():
    """Return a table with markup in its names, a category, missing values and two classes. No distances tie."""
    iris = datasets.iris()
    rng = np.random.RandomState(0)
    table = pd.DataFrame(iris.X + rng.rand(150, 4) / 10, columns=MARKUP_NAMES)
    table.iloc[::17, 0] = np.nan
    table["fold"] = rng.choice(["@home", "<i>away</i>", None], 150)
    table[CLASS_LABEL] = np.where(iris.y == 1, MARKUP_NAMES[3], MARKUP_NAMES[0])
    return table


def get_html(app):
    return " ".join(node.proto.body for node in app.get("html"))


def get_notices(app):
    return unescape(get_html(app))


def get_error_readout(app):
    return next(iter(get_readouts(app).values()))


def get_widget(app, label):
    widgets = (*app.selectbox, *app.multiselect, *app.segmented_control, *app.text_input)
    return next(widget for widget in widgets if widget.label == label)


def set_widget(app, label, value):
    return assert_no_exception(get_widget(app, label).set_value(value).run())


def upload_table(app, table, file_name="table.csv"):
    content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
    return assert_no_exception(app.file_uploader[0].set_value((file_name, content, "text/csv")).run())


def confirm_label(app):
    return click_button(app, "onward")


def open_upload(table):
    """Return a new session in which `table` is uploaded and its suggested label is confirmed."""
    return confirm_label(upload_table(open_page("lab"), table))


def open_stage(app, stage_id, view=""):
    set_widget(app, "Stage", stage_id)
    return set_widget(app, "Show", view) if view else app


def unseal_test_set(app):
    return click_button(open_stage(app, "test"), "unseal")


def has_question(app):
    return "One question before it is scored" in [header.value for header in app.header]
