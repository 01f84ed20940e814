"""What every page has: its configuration, the buttons beside the navigation, and the invisible components."""

import streamlit as st

from pages.streamlit_adapter.assets import SCROLL_SCRIPT, read_asset
from pages.streamlit_adapter.reruns import check_for_rerun
from pages.ui import presentation_mode, presenter_controls, share_dialog, url_state
from pages.ui.session import get_session
from pages.workers.execution import current_session_id, interrupt_check, progress_bar

PAGE_ICON = read_asset("ui/icon.svg")
KEYBOARD_SCRIPT = read_asset("ui/keys.js")


def render_toolbar(can_present: bool) -> None:
    """Configure the page and its waits for jobs, and render the toolbar. Call it before the page runs."""
    st.set_page_config(page_icon=PAGE_ICON, layout="wide")
    current_session_id.set(get_session().id)
    interrupt_check.set(check_for_rerun)
    progress_bar.set(None)  # the previous run's placeholder may belong to another page
    with st.container(key="toolbar", horizontal=True, width="content", wrap=False):
        if can_present:
            presenter_controls.render_add_to_deck_button()
        share_dialog.render_share_button()
        if can_present:
            presentation_mode.render_mode_button()
        keyboard = st.components.v2.component("knn_keys", js=KEYBOARD_SCRIPT)
        keyboard(data={"presenting": presentation_mode.is_presenting()}, key="keys")
        st.components.v2.component("knn_scroll", js=SCROLL_SCRIPT)(key="scroll")
        url_state.mount_history_component()
