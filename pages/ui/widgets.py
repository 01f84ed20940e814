"""Controlled widgets: each displays the value that its caller passes, and reports a change through `on_change`.

`options` maps each value to its label.
"""

import secrets
from collections.abc import Callable, Mapping
from typing import Any, TypedDict

import streamlit as st

from pages.ui.session import WidgetInstance, get_session

MAX_TEXT_LENGTH = 100


class _Binding(TypedDict):
    key: str
    on_change: Callable[[], None]


def render_segmented_control(
    label: str, options: Mapping[str, str], value: str, key: str, on_change: Callable[[str], None]
) -> None:
    binding = _bind_value(value, key, on_change)
    st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, label_visibility="collapsed", **binding
    )


def render_selectbox(
    label: str, options: Mapping[str, str], value: str | None, key: str, on_change: Callable[[str], None], **kwargs: Any
) -> None:
    """Render a menu. `kwargs` go to `st.selectbox`."""
    kwargs.setdefault("filter_mode", None)
    st.selectbox(label, list(options), format_func=options.__getitem__, **_bind_value(value, key, on_change), **kwargs)


def render_multiselect(
    label: str, options: Mapping[str, str], values: list[str], key: str, on_change: Callable[[list[str]], None]
) -> None:
    binding = _bind_value(values, key, on_change)
    st.multiselect(label, list(options), format_func=options.__getitem__, placeholder="None", **binding)


def render_text_input(label: str, value: str, key: str, on_change: Callable[[str], None]) -> None:
    st.text_input(label, max_chars=MAX_TEXT_LENGTH, **_bind_value(value, key, on_change))


def render_heading(title: str, caption: str) -> None:
    """Render the title and caption at the start of a page's bar."""
    with st.container(key="heading", gap=None):
        st.title(title, anchor=False)
        st.caption(caption)


def discard_widget_values() -> None:
    """Discard the copies of this session's widget values, which may quote an uploaded table."""
    get_session().widgets.clear()


def _bind_value[T](value: T | None, key: str, on_change: Callable[[T], None]) -> _Binding:
    """Return the arguments that make a Streamlit widget display `value`.

    When anything but the widget changes `value`, the widget gets a new key, which replaces it in the browser.
    Otherwise a quick second interaction would resend its old value, which would look like the user's choice.
    """
    instances = get_session().widgets
    instance = instances.setdefault(key, WidgetInstance(key, value))
    if instance.value != value:
        instance = instances[key] = WidgetInstance(f"{key}-{secrets.token_hex(3)}", value)

    def handle_change() -> None:
        new_value = st.session_state.get(instance.key)
        if new_value is not None and new_value != instance.value:
            instance.value = new_value
            on_change(new_value)

    st.session_state[instance.key] = value
    return {"key": instance.key, "on_change": handle_change}
