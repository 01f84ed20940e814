"""The message for an uncaught exception in a page. The traceback goes to the server's log."""

import streamlit as st

from pages.ui.alerts import show_notice


def show_error_page(_: Exception) -> bool:
    """Show a generic error message, and return True so that Streamlit shows no traceback."""
    show_notice(
        "Something went wrong on the server while it was drawing this page. Your settings are still in the link, and "
        "your progress is safe. If trying again does not help, reload the page.",
        is_alert=True,
    )
    st.button("Try again", "try-again")
    return True
