"""Stage 3: select the features, and the policy for missing values."""

from functools import partial

import pandas as pd
import streamlit as st
from pandas.api.types import is_numeric_dtype

from knn_core.tables.column_roles import could_be_categorical
from knn_core.tables.leakage import describe_leakage
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_count
from pages.ui.alerts import show_notice
from pages.ui.session_cache import get_session_cached
from pages.ui.widgets import render_multiselect
from pages.views.lab.data_selection import DataSelection
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import MAX_LISTED_ITEMS, describe_dropped_rows, format_column_name
from pages.views.lab.parameters import CATEGORIES, FEATURES, MISSING_VALUES, ColumnsSetting
from pages.views.lab.widgets import Stage, build_column_options, render_prose, render_table

MAX_EXCLUSION_NOTES = 3


def render_controls(experiment: Experiment) -> None:
    data = experiment.data

    def render_column_selector(label: str, setting: ColumnsSetting, names: list[str], selected: list[str]) -> None:
        def set_columns(new_names: list[str]) -> None:
            data.scene.set_values({setting: data.get_column_indices(new_names)})

        render_multiselect(label, build_column_options(names), selected, setting.name, set_columns)

    render_prose("""
        The **features** are the columns that go into the distance. k-NN cannot ignore a useless one, so keep only those
        that could matter, and that you would know for a new case.
    """)
    render_column_selector("Features", FEATURES, data.non_label_columns, data.features)
    candidates = get_session_cached("coded columns", data.source.cache_key, partial(_find_coded_columns, data))
    if names := [name for name in data.features if name in candidates or name in data.categories]:
        selected = [name for name in data.categories if name in names]
        render_column_selector("Of those, numbers that are only codes for categories", CATEGORIES, names, selected)
    data.scene.render_segmented_control(MISSING_VALUES)


def _find_coded_columns(data: DataSelection) -> set[str]:
    """Return the columns that could be category codes: a few integers, or values such as 1, 2 and 3+."""
    names = set()
    for name, column in data.table.items():
        is_integral = is_numeric_dtype(column) and not (column.to_numpy(float) % 1 > 0).any()
        if (is_integral or name in data.suggested_roles.stray_text_columns) and could_be_categorical(column):
            names.add(name)
    return names


def _describe_exclusion(data: DataSelection, name: str) -> str:
    return f"Column {format_column_name(name)!r} is left out: {data.suggested_roles.exclusion_reasons[name]}."


def show_feature_warnings(data: DataSelection) -> None:
    """Warn of label leakage and of numeric columns that were excluded for stray text. Either can invalidate a score."""
    warnings = [describe_leakage(data.dataset.giveaways)] if data.dataset.giveaways else []
    excluded = [name for name in data.suggested_roles.stray_text_columns if name not in data.features]
    warnings += [_describe_exclusion(data, name) for name in excluded[:MAX_EXCLUSION_NOTES]]
    show_notice(*warnings, is_alert=True)


def render_results(experiment: Experiment, notice_container: Container) -> None:
    data = experiment.data
    dataset, roles = data.dataset, data.suggested_roles
    show_feature_warnings(data)
    missing_count = int(dataset.frame.isna().sum().sum())
    prefix = "All" if len(dataset.y) == len(data.table) else f"{len(dataset.y):,} of the"
    suffix = f", with {format_count(missing_count, 'gap')} to fill" if missing_count else ""
    show_notice(f"{prefix} {len(data.table):,} rows are used{suffix}.")

    rows = [
        (format_column_name(name), int(data.table[name].isna().sum()), _describe_usage(data, name))
        for name in data.non_label_columns
    ]
    table = pd.DataFrame(rows, columns=["column", "gaps", "used as"])
    widths = {"gaps": st.column_config.Column(width=60), "used as": st.column_config.Column(width=480)}
    render_table(table, "How each column is used", max_height=300, column_config=widths)
    excluded = [name for name in roles.exclusion_reasons if name not in dataset.features][:MAX_EXCLUSION_NOTES]
    show_notice(*(_describe_exclusion(data, name) for name in excluded if name not in roles.stray_text_columns))
    if (dataset.frame.dtypes == "category").any():
        render_prose("""
            Categories have no order, so each gets a column of its own, with 1 for the rows that are in it and 0 for the
            rest. This is **one-hot encoding**. Those columns are never scaled, so any two categories are equally far
            apart, however rare they are.
        """)
    if missing_count and data.scene[MISSING_VALUES] == "fill":
        render_prose("""
            A missing number is filled with its column's median, which is learnt from the training rows alone so that
            nothing leaks from the test rows. A missing category counts as one more category.
        """)
    with st.container():
        show_notice(*describe_dropped_rows(dataset), *dataset.column_notes[:MAX_LISTED_ITEMS])


def _describe_usage(data: DataSelection, name: str) -> str:
    if name not in data.dataset.features:
        return f"left out: {data.suggested_roles.exclusion_reasons.get(name, 'you chose to')}"
    column = data.dataset.frame[name]
    if column.dtype == "category":
        return format_count(len(column.cat.categories), "category", "categories")
    return "a number"


STAGE = Stage(
    "What makes two rows alike?",
    "dimension/noise",
    "Lesson: why useless features do harm",
    render_controls,
    render_results,
    "Next: the split",
)
