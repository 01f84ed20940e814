"""The Terms button, which explains the terms that a page uses."""

import streamlit as st

from pages.course.glossary import find_terms
from pages.ui.navigation import render_link


def render_glossary_popover(text: str) -> None:
    """Render a popover that defines the glossary terms in `text`."""
    with st.popover("Terms", icon=":material/menu_book:"):
        st.markdown("\n\n".join(f"**{term.name}** · {term.definition}" for term in find_terms(text)))
        render_link("glossary", "The whole glossary")
