"""The Playground page, which applies every model option to points that the user draws."""

import streamlit as st

from pages.classroom.slide_payload import Slide
from pages.ui import presentation_mode, presenter_controls, url_state
from pages.ui.navigation import get_page
from pages.ui.widgets import render_heading
from pages.views.playground import controls

url_parameters = url_state.read_parameters()
if url_parameters.pop("mode", None) == "table":  # an older URL for the lab
    url_state.write_parameters({})  # otherwise the next visit would restore them and redirect again
    st.switch_page(get_page("lab"), query_params=url_parameters)

scene = controls.create_scene()
with st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
    render_heading("Playground", "Every option of the course, on points that you draw.")
    st.button("Reset", "reset", icon=":material/restart_alt:", on_click=controls.reset_scene, args=[scene])
    if presentation_mode.get_mode_parameters():
        presenter_controls.mount_controls(Slide("Playground"))
controls.render_scene(scene)
