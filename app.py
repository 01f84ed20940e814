"""kNN Lab's entry point. Start it with `knn-lab` or `streamlit run app.py`."""

import streamlit as st

from pages.server import worker_preload  # noqa: F401

# isort: split
from pages.course.registry import SCENE_PAGES
from pages.server.lifespan import lifespan
from pages.server.middleware import MIDDLEWARE
from pages.server.routes import build_routes
from pages.ui.error_page import show_error_page
from pages.ui.navigation import MENU_SECTIONS, RESUMABLE_PAGES, get_page
from pages.ui.toolbar import render_toolbar
from pages.ui.url_state import enter_page


def main() -> None:
    menu = {section: [get_page(path) for path in paths] for section, paths in MENU_SECTIONS.items()}
    page = st.navigation(menu, position="top")
    enter_page(page.url_path, is_resumable=page.url_path in RESUMABLE_PAGES)
    render_toolbar(can_present=page.url_path in SCENE_PAGES)
    page.run()


# Without st.App, a deep link to a server that has just started would skip this file.
app = st.App(main, lifespan=lifespan, routes=build_routes(), middleware=MIDDLEWARE, on_script_error=show_error_page)
