"""The app's pages, and links between them. A route has the form `page/step?settings`."""

import streamlit as st

from pages.course.lessons import conclusion
from pages.course.registry import GUIDED_LESSONS
from pages.course.routes import CONCLUSION_PAGE, parse_route
from pages.streamlit_adapter.assets import PAGES_DIRECTORY
from pages.ui.presentation_mode import get_mode_parameters, remove_deck_position
from pages.ui.session import get_session

VIEWS_DIRECTORY = PAGES_DIRECTORY / "views"
# Page paths by menu section. A page's script is views/<path>/page.py, unless `_create_page` names another.
MENU_SECTIONS = {
    "": ["", "practice", "playground", "lab", "teach", "glossary"],
    "Lessons": [*GUIDED_LESSONS, CONCLUSION_PAGE],
}
RESUMABLE_PAGES = ("playground", "lab", "practice")  # a URL without parameters opens these as they were left
TODO_ICON = ":material/radio_button_unchecked:"
DONE_ICON = ":material/check_circle:"


def get_page(path: str) -> st.Page:
    """Return the page at `path`. Pages are created once a session, since that costs a twentieth of a rerun."""
    pages = get_session().pages
    if path not in pages:
        pages[path] = _create_page(path)
    return pages[path]


def _create_page(path: str) -> st.Page:
    if path == "":
        return st.Page(VIEWS_DIRECTORY / "home.py", title="kNN Lab", default=True)
    if path in GUIDED_LESSONS:
        return st.Page(VIEWS_DIRECTORY / "lesson" / "page.py", title=GUIDED_LESSONS[path].title, url_path=path)
    if path == CONCLUSION_PAGE:
        return st.Page(VIEWS_DIRECTORY / "lesson" / "conclusion.py", title=conclusion.TITLE, url_path=path)
    if path == "glossary":
        return st.Page(VIEWS_DIRECTORY / "glossary.py", title="Glossary", url_path=path)
    return st.Page(VIEWS_DIRECTORY / path / "page.py", title=path.title(), url_path=path)


def render_link(route: str, label: str, icon: str | None = ":material/arrow_forward:") -> None:
    """Render a link to `route` that keeps the presentation mode, but leaves any deck."""
    path, parameters = parse_route(route)
    parameters = parameters | remove_deck_position(get_mode_parameters())
    st.page_link(get_page(path), label=label, icon=icon, query_params=parameters or None)


def navigate_to(route: str) -> None:
    """Stop this run, and open `route`."""
    path, parameters = parse_route(route)
    st.switch_page(get_page(path), query_params=parameters or None)
