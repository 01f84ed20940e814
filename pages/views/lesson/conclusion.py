"""The course's conclusion page."""

import streamlit as st

from pages.course.lessons import conclusion
from pages.course.routes import resolve_links
from pages.ui import url_state
from pages.ui.navigation import render_link

url_state.write_parameters({})
with st.container(key="reading"):
    st.title(conclusion.TITLE, anchor=False)
    for heading, text in conclusion.SECTIONS.items():
        st.header(heading, anchor=False)
        st.markdown(resolve_links(text))
    render_link("lab", "Try it on a table of your own")
    render_link("practice", "Test yourself in Practice")
