"""Helpers that open a page in AppTest, interact with it and read its output."""

import json
from pathlib import Path

from streamlit.testing.v1 import AppTest

from tests.support.step_helpers import decode_figure
from tests.support.streamlit_internals import list_components, select_page

ENTRY_SCRIPT = Path(__file__).with_name("apptest_entry.py")


def open_page(path="", **url_parameters):
    """Open the page at `path` in a new session."""
    app = AppTest.from_file(str(ENTRY_SCRIPT), default_timeout=120)
    if path:
        select_page(app, path)
    return open_parameters(app, **url_parameters)


def open_parameters(app, **url_parameters):
    """Rerun the current page with only `url_parameters` in its URL."""
    app.query_params.clear()
    app.query_params.update({name: str(value) for name, value in url_parameters.items()})
    return assert_no_exception(app.run())


def assert_no_exception(app):
    assert not app.exception, app.exception[0].message
    return app


def click_button(app, key):
    return assert_no_exception(app.button(key=key).click().run())


def get_markdown_text(app):
    """Return all of the page's Markdown as one line."""
    return " ".join(word for element in app.markdown for word in element.value.split())


def get_figure_bytes(app):
    return next((component.bytes for component in list_components(app) if component.bytes), None)


def _list_component_data(app, name):
    return [json.loads(component.json) for component in list_components(app) if component.component_name == name]


def get_scene_state(app):
    return _list_component_data(app, "knn_link")[0]


def get_progress_update(app):
    """Return the fields that the page adds to the stored progress."""
    return next(data["more"] for data in _list_component_data(app, "knn_progress") if data["action"] == "add")


def get_readouts(app):
    """Return the figure's readouts, by label, in the current slider frame."""
    state = get_scene_state(app)

    def select_frame(value):
        return value["each"][state["values"][state["slider"]]] if isinstance(value, dict) else value

    readouts = decode_figure(get_figure_bytes(app))["readouts"]
    return {select_frame(readout["label"]): select_frame(readout["value"]) for readout in readouts}
