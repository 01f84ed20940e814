"""The URL's query parameters. Pages read and write them here, never through `st.query_params`.

The browser sends its URL with every rerun request, and after a quick second interaction that URL is one response out
of date. So each URL that the app writes carries a marker parameter, which browser_history.js hides from the address
bar. A marked URL is an echo, and the parameters that the app wrote last apply. An unmarked URL is a navigation.
"""

from collections.abc import Mapping

import streamlit as st

from pages.streamlit_adapter.assets import HISTORY_SCRIPT
from pages.ui.session import get_session

MARKER_PARAMETER = "_"  # its value is the page's path, or PROVISIONAL_MARKER
PROVISIONAL_MARKER = "-"  # the page has not written its parameters yet
NON_RESUMED_PARAMETERS = ("present", "deck")


def get_page_path() -> str:
    """Return the path of the running page, without a leading slash."""
    return get_session().page_path.removeprefix("/")


def read_parameters() -> dict[str, str]:
    """Return a copy of the running page's current parameters."""
    parameters = st.query_params.to_dict()
    if parameters.pop(MARKER_PARAMETER, None) is None:
        return parameters
    session = get_session()
    return dict(session.url_parameters.get(session.page_path, parameters))


def write_parameters(parameters: Mapping[str, str], is_provisional: bool = False) -> None:
    """Replace the running page's parameters. Every page calls it in every run."""
    session = get_session()
    session.url_parameters[session.page_path] = dict(parameters)
    if st.context.url:  # AppTest has no URL, and no script to hide the marker
        parameters = {**parameters, MARKER_PARAMETER: PROVISIONAL_MARKER if is_provisional else session.page_path}
    st.query_params.from_dict(parameters)


def update_parameters(changes: Mapping[str, str | None]) -> None:
    """Apply `changes` from a callback, unless the user has just navigated away. None removes a parameter."""
    if st.query_params.get(MARKER_PARAMETER) == get_session().page_path or not st.context.url:
        write_parameters({name: text for name, text in (read_parameters() | dict(changes)).items() if text is not None})


def enter_page(path: str, is_resumable: bool) -> None:
    """Make `path` the running page. If `is_resumable`, a URL without parameters restores its previous ones."""
    session = get_session()
    session.page_path = f"/{path}"
    marker = st.query_params.get(MARKER_PARAMETER)
    if marker == session.page_path:
        return
    # Another page's marker means that a click on a link overtook that page's response.
    parameters = read_parameters() if marker in (None, PROVISIONAL_MARKER) else {}
    if is_resumable and not parameters:
        previous = session.url_parameters.get(session.page_path, {})
        parameters = {name: text for name, text in previous.items() if name not in NON_RESUMED_PARAMETERS}
    write_parameters(parameters, is_provisional=True)


def mount_history_component() -> None:
    """Mount browser_history.js, which manages the history entries and reruns the page after a reconnection."""
    component = st.components.v2.component("knn_history", js=HISTORY_SCRIPT)
    component(key="history", on_reconnected_change=lambda: None)
