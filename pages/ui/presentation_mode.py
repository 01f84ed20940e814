"""The URL parameters that show a scene as a slide, as its figure alone, or as part of a deck."""

import re
from collections.abc import Mapping

import streamlit as st

from pages.course.answer_parameter import reset_answer
from pages.streamlit_adapter.assets import FIGURE_STYLE_FILE, PRESENTATION_STYLE_FILE
from pages.ui import url_state

PRESENT_PARAMETER = "present"
FIGURE_PARAMETER = "figure"
DECK_PARAMETER = "deck"


def is_presenting() -> bool:
    return url_state.read_parameters().get(PRESENT_PARAMETER) == "1"


def is_figure_only() -> bool:
    return url_state.read_parameters().get(FIGURE_PARAMETER) == "1"


def get_deck_position() -> int | None:
    """Return the scene's 1-based position in a deck, or None outside one. Only the browser knows which deck."""
    text = url_state.read_parameters().get(DECK_PARAMETER, "")
    return int(text) if re.fullmatch("[1-9][0-9]{0,2}", text) else None


def get_mode_parameters() -> dict[str, str]:
    """Return those of this module's parameters that are in the URL with a valid value."""
    parameters = url_state.read_parameters()
    mode_parameters = {name: "1" for name in (PRESENT_PARAMETER, FIGURE_PARAMETER) if parameters.get(name) == "1"}
    if position := get_deck_position():
        mode_parameters[DECK_PARAMETER] = str(position)
    return mode_parameters


def remove_deck_position(parameters: Mapping[str, str]) -> dict[str, str]:
    """Return `parameters` without the deck position, for a URL that leaves the deck or is shared."""
    return {name: text for name, text in parameters.items() if name != DECK_PARAMETER}


def render_mode_button() -> None:
    """Apply the current mode's style sheet, and render the Present or Exit button."""
    if is_figure_only():
        st.html(FIGURE_STYLE_FILE)
    elif is_presenting():
        st.html(PRESENTATION_STYLE_FILE)
        st.button("Exit", "present", icon=":material/close:", type="tertiary", on_click=_stop_presenting)
    else:
        st.button("Present", "present", icon=":material/co_present:", type="tertiary", on_click=_start_presenting)


def _start_presenting() -> None:
    parameters = url_state.read_parameters()
    removals = dict.fromkeys(parameters)
    url_state.update_parameters(removals | reset_answer(parameters) | {PRESENT_PARAMETER: "1"})


def _stop_presenting() -> None:
    url_state.update_parameters({PRESENT_PARAMETER: None})
