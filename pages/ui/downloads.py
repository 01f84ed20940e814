"""Download buttons that build their file only when clicked."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pages.text.csv_encoding import encode_csv


def render_download_button(label: str, file_name: str, build_content: Callable[[], bytes]) -> None:
    st.download_button(label, build_content, file_name, on_click="ignore", icon=":material/download:")


def render_csv_download_button(label: str, file_name: str, build_table: Callable[[], pd.DataFrame]) -> None:
    render_download_button(label, file_name, lambda: encode_csv(build_table()))
