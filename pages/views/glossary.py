"""The Glossary page."""

import streamlit as st

from pages.course.glossary import INTRODUCTION, SECTIONS, format_entries
from pages.course.routes import resolve_links
from pages.ui import url_state

url_state.write_parameters({})
with st.container(key="reading"):
    st.title("Glossary", anchor=False)
    st.markdown(INTRODUCTION)
    for heading, terms in SECTIONS.items():
        st.header(heading, anchor=False)
        st.markdown(resolve_links(format_entries(terms)))
