"""The description of a stage, and the widgets that the stages share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from knn_core.errors import AmbiguousInputError
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_count, format_prose
from pages.ui.alerts import show_notice
from pages.ui.widgets import render_segmented_control
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import format_column_name
from pages.views.lab.loaded_table import Arguments, LoadedTable
from pages.views.lab.parameters import VIEW
from pages.views.lab.scene import LabScene

MAX_DISPLAYED_ROWS = 200
MAX_DISPLAYED_COLUMNS = 100
FORMAT_NOTE_COUNT = 2  # how many of a table's notes go above its preview; the rest go below


class Layout(NamedTuple):
    controls: Container
    results: Container
    footer: Container


@dataclass(frozen=True)
class Stage:
    title: str
    lesson_route: str
    lesson_label: str
    render_controls: Callable[[Experiment], None]  # called first, so that they stay visible if the results raise
    render_results: Callable[[Experiment, Container], None]  # the container is for notices, below the controls
    next_label: str = ""  # of the button that leads to the next stage


def render_prose(text: str) -> None:
    """Render Markdown. Text that quotes a table must go through `show_notice`, which escapes it."""
    st.markdown(format_prose(text))


def build_column_options(names: Iterable[str]) -> dict[str, str]:
    return {name: format_column_name(name) for name in names}


def render_view_selector(scene: LabScene, views: Mapping[str, str]) -> str:
    """Render a control with the labels in `views`, and return the ID of the selected view."""
    default = next(iter(views))
    selected = scene[VIEW] if scene[VIEW] in views else default
    render_segmented_control("Show", views, selected, f"view-{default}", lambda view: scene.set_values({VIEW: view}))
    return selected


def render_axis_selectors(names: Sequence[str], defaults: Sequence[str], key: str) -> list[str]:
    """Render menus for the x and y columns, which start at the first two `defaults`, and return the selected names."""
    with st.container(horizontal=True, wrap=False):
        return [
            st.selectbox(label, names, names.index(name), format_column_name, f"{label}-{key}", persist_state="session")
            for label, name in zip(("Across", "Up"), defaults, strict=False)
        ]


def render_table(table: pd.DataFrame, alt: str, max_height: int | None = None, **options: Any) -> None:
    """Render `table`, passing `options` to `st.dataframe`. With `max_height`, in pixels, the height fits the rows."""
    if max_height:
        options["height"] = min(max_height, 38 + 35 * len(table))  # the header, and each row
    displayed = table.iloc[:, :MAX_DISPLAYED_COLUMNS].rename(columns=format_column_name)
    st.dataframe(displayed, alt=alt, **{"hide_index": True, "placeholder": "", **options})


def render_preview(source: LoadedTable) -> None:
    table = source.parsed.table
    row_count, column_count = table.shape
    size = f"{format_count(row_count, 'data row')} and {format_count(column_count, 'column')}."
    show_notice(" ".join([size, *source.parsed.notes[:FORMAT_NOTE_COUNT]]))
    head = table[:MAX_DISPLAYED_ROWS]
    head = head.set_axis(range(1, len(head) + 1))
    render_table(head, "The table as it was read", height=340, hide_index=False, placeholder="gap")
    if row_count > MAX_DISPLAYED_ROWS or column_count > MAX_DISPLAYED_COLUMNS:
        st.caption(
            f"No more than the first {MAX_DISPLAYED_ROWS} rows and {MAX_DISPLAYED_COLUMNS} columns are shown here."
        )


def render_question(error: AmbiguousInputError, on_answer: Callable[[Arguments], None]) -> None:
    st.header("One question before it is scored", anchor=False)
    show_notice(error.question)
    with st.container(horizontal=True, gap="xsmall"):
        for index, (label, arguments) in enumerate(error.answers.items()):
            st.button(label, f"reply-{index}", on_click=on_answer, args=[arguments])
