"""Mount the browser's controls for a deck and a poll. The deck and its notes never reach the server."""

from collections.abc import Callable
from dataclasses import asdict

import streamlit as st

from pages.classroom.slide_payload import Slide
from pages.course.registry import SCENE_PAGES
from pages.course.routes import parse_route
from pages.streamlit_adapter.assets import build_module_loader
from pages.ui import presentation_mode, url_state
from pages.ui.navigation import get_page
from pages.ui.share_dialog import get_classroom_url

COMPONENT_KEY = "presenter"


def mount_controls(slide: Slide, on_answer: Callable[[str], None] = lambda option_id: None) -> None:
    """Mount the controls on a slide or in a deck.

    `on_answer` receives an option's ID when the presenter selects the poll's most popular wrong option.
    """

    def handle_answer() -> None:
        on_answer(str(st.session_state[COMPONENT_KEY].get("answer", {}).get("option")))

    join_url, is_local_only = get_classroom_url({}, "join")
    data = {
        "slide": asdict(slide),
        "is_presenting": presentation_mode.is_presenting(),
        "deck_position": presentation_mode.get_deck_position(),
        "join_url": join_url,
        "is_local_only": is_local_only,
    }
    script = build_module_loader("classroom/web/presenter_controls.js")
    component = st.components.v2.component("knn_presenter", js=script, isolate_styles=False)
    result = component(
        data=data, key=COMPONENT_KEY, width="content", on_go_change=lambda: None, on_answer_change=handle_answer
    )
    open_deck_route(result.get("go"))


def open_deck_route(route: object) -> None:
    """Open a deck's scene. `route` comes from a file or a URL, so it is validated here."""
    if not isinstance(route, str):
        return
    path, parameters = parse_route(route)
    parameters.pop(url_state.MARKER_PARAMETER, None)
    if path in SCENE_PAGES:
        st.switch_page(get_page(path), query_params=parameters or None)
    st.toast("That scene of the deck is not a lesson, a practice question or a drawing. Press Next to skip it.")


def render_add_to_deck_button() -> None:
    script = build_module_loader("classroom/web/add_to_deck.js")
    st.components.v2.component("knn_add_to_deck", js=script, isolate_styles=False)(key="add-to-deck", width="content")


def render_deck_next_button() -> None:
    """Render the button below a deck's scene. classroom/web/presenter_controls.js handles its click."""
    button = '<button class="primary deck-onward">Next in the deck</button>'
    st.html(f'<div class="classroom">{button}<b class="deck-end">That was the last scene.</b></div>', width="content")
