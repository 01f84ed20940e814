"""Messages that may quote an uploaded file. They are escaped HTML, because Streamlit's alerts would parse Markdown."""

from html import escape

import streamlit as st


def show_notice(*lines: str, is_alert: bool = False) -> None:
    """Show `lines` as the paragraphs of one box, styled as an error if `is_alert`. Without lines, show nothing."""
    if lines:
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
        st.html(f'<div class="notice" role="{"alert" if is_alert else "note"}">{paragraphs}</div>')


def show_upload_error(message: str) -> None:
    """Show why an uploaded file was rejected. page.css hides it once the browser has rejected a later file."""
    with st.container(key="upload-error"):
        show_notice(message, is_alert=True)
