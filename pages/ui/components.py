"""Mount the board's components. Those of one scene find each other by their keys, which end in `-of-<scene>`."""

from collections.abc import Callable

import streamlit as st

from pages.board.serialization import SerializedFigure
from pages.board.spec import FrameWarnings, SceneState, SliderSpec
from pages.streamlit_adapter.assets import build_module_loader, read_asset

BOARD_STYLE = read_asset("board/web/board.css")


def mount_board(spec: SerializedFigure | SliderSpec | FrameWarnings, key: str) -> None:
    """Mount a figure, the slider that selects its frame, or the warnings for each frame."""
    component = st.components.v2.component("knn_board", js=build_module_loader("board/web/board.js"), css=BOARD_STYLE)
    component(data=spec.to_wire() if isinstance(spec, SliderSpec | FrameWarnings) else spec, key=key)


def mount_state_bridge(state: SceneState, key: str, on_move: Callable[[], None]) -> None:
    """Mount the invisible component that sends `state` to the browser, and returns each completed move.

    It is separate from the figure, so that a move does not resend the frames.
    """
    component = st.components.v2.component("knn_link", js=build_module_loader("board/web/state_bridge.js"))
    component(data=state.to_wire(), key=key, on_move_change=on_move)
