"""Stage 2: inspect the columns, and select the label and the task."""

from functools import partial

import pandas as pd
import streamlit as st
from pandas.api.types import is_numeric_dtype

from knn_core.errors import AmbiguousInputError
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_number
from pages.ui.alerts import show_notice
from pages.ui.widgets import render_selectbox
from pages.views.lab import charts, widgets
from pages.views.lab.column_summary import format_most_common, summarize_columns
from pages.views.lab.data_selection import DataSelection
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import format_column_name
from pages.views.lab.jobs import run_table_job
from pages.views.lab.parameters import LABEL, LABEL_SETTINGS, SPELLINGS, TASK


def confirm_label(data: DataSelection) -> None:
    data.scene.set_values({LABEL: data.get_column_indices([data.label])})
    data.scene.set_stage("features")


def render_controls(experiment: Experiment) -> None:
    data, scene = experiment.data, experiment.scene

    def set_label(name: str) -> None:
        table_key = (data.source.file.digest, data.columns_checksum)
        values = scene.swap_saved_values(LABEL_SETTINGS, (table_key, data.label), (table_key, name))
        scene.set_values({**values, LABEL: data.get_column_indices([name])})

    widgets.render_prose("""
        The column that you want to predict is the **label**. The lab can only guess which one that is, so check it.
        Naming a class is **classification**, and predicting an amount is **regression**.
    """)
    with st.container(key="selects", horizontal=True, gap="xsmall"):
        options = widgets.build_column_options(data.column_names)
        render_selectbox("Predict", options, data.label, "label", set_label, filter_mode="contains")
        render_selectbox(TASK.label, TASK.options, data.task, "task", lambda task: scene.set_values({TASK: task}))
    if scene[SPELLINGS]:
        st.button("Change my answer on spellings", type="tertiary", on_click=scene.set_values, args=[{SPELLINGS: ""}])


def render_results(experiment: Experiment, notice_container: Container) -> None:
    data = experiment.data
    try:
        summary = f"{data.source.file.name} has {len(data.dataset.y):,} usable rows. {_describe_label(data)}"
        with notice_container:
            show_notice(summary)
    except AmbiguousInputError:
        raise  # the page asks the question
    except ValueError as error:  # the views below help the user to choose another label
        show_notice(str(error), is_alert=True)
    view = widgets.render_view_selector(data.scene, {"columns": "Columns", "plot": "Plot two columns", "table": "Rows"})
    if view == "columns":
        _render_column_summary(data)
    elif view == "plot":
        _render_scatter_plot(data)
    else:
        widgets.render_preview(data.source)
    show_notice(*data.source.parsed.notes[widgets.FORMAT_NOTE_COUNT :])


def _describe_label(data: DataSelection) -> str:
    name, y = format_column_name(data.label), data.dataset.y
    if data.is_classification:
        return f"Column {name!r} has {len(set(y))} classes: {format_most_common(pd.Series(y))}."
    return f"Column {name!r} runs from {format_number(y.min(), 6)} to {format_number(y.max(), 6)}."


def _render_column_summary(data: DataSelection) -> None:
    summary = run_table_job(data.source, "summary", (), partial(summarize_columns, data.table))
    summary = summary.assign(column=summary["column"].map(format_column_name))
    histogram = st.column_config.BarChartColumn(y_min=0, width="small")
    widgets.render_table(summary, "Each column's kind, gaps and spread", column_config={"shape": histogram})


def _render_scatter_plot(data: DataSelection) -> None:
    names = data.column_names
    numeric_features = [name for name in data.features if is_numeric_dtype(data.table[name])]
    defaults = [*data.sort_for_plotting(numeric_features), *data.features, *names, *names]  # at least two
    x_name, y_name = widgets.render_axis_selectors(names, defaults, data.columns_checksum)
    figure = charts.build_scatter_plot(data.table, x_name, y_name, data.label, data.is_classification)
    charts.render_chart(figure, "Two columns, by label")
    if len(data.table) > charts.MAX_POINTS:
        st.caption(f"A sample of {charts.MAX_POINTS:,} of the {len(data.table):,} rows.")


STAGE = widgets.Stage(
    "What do you want to predict?",
    "regression/mean",
    "Lesson: classes and amounts",
    render_controls,
    render_results,
    "Yes, predict this column",
)
