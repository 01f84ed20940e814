"""A Copy button that works over plain HTTP, as in a classroom. Streamlit's own needs HTTPS."""

import streamlit as st

from pages.streamlit_adapter.assets import read_asset

SCRIPT = read_asset("ui/clipboard.js")
BUTTON_HTML = '<div class="own-buttons"><button>Copy</button><p role="status"></p></div>'


def render_copy_button(label: str, text: str) -> None:
    component = st.components.v2.component("knn_copy", html=BUTTON_HTML, js=SCRIPT, isolate_styles=False)
    component(data={"label": label, "text": text}, key=label)
