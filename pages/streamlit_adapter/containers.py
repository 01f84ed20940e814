"""The type that `st.container`, `st.popover` and `st.empty` return, which `streamlit.typing` does not export."""

from streamlit.delta_generator import DeltaGenerator

type Container = DeltaGenerator
