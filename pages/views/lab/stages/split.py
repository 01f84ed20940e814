"""Stage 4: select the test rows."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from knn_core.categories import format_as_text
from knn_core.model_selection.splits import MIN_RELIABLE_TEST_ROWS
from knn_core.tables.column_roles import MAX_CATEGORIES
from knn_core.tables.dates import parse_order
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_count
from pages.ui.alerts import show_notice
from pages.ui.session_cache import get_session_cached
from pages.ui.widgets import render_selectbox, render_text_input
from pages.views.lab import charts, parameters
from pages.views.lab.data_selection import DataSelection
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import describe_dropped_rows, format_column_name
from pages.views.lab.parameters import CLEARED_SPLIT_VALUE, DEPENDENCE, SPLIT, SPLIT_COLUMN, SPLIT_VALUE
from pages.views.lab.widgets import Stage, build_column_options, render_prose, render_table

SPLIT_EXPLANATIONS = {
    "random": "This suits separate cases that came in no special order.",
    "first": "Textbooks often split like this, so that everyone has the same test rows. It is fair only if the rows "
    "are in no special order.",
    "last": "If the rows were recorded one after another, train on the earlier ones and test on the later ones. The "
    "folds will follow the order of the rows too.",
    "value": "To forecast, train on the past and test on what came later. A random split would let the model see the "
    "future.",
    "groups": "If one patient or school gives several rows, a random split would put some on each side, and the model "
    "would score well just by recognising them.",
}
COLUMN_KEYWORDS = {  # the default split column is the first whose name has one of these words
    "value": ("year", "date", "time", "month", "day"),
    "groups": ("id", "patient", "subject", "group", "school"),
}


def render_controls(experiment: Experiment) -> None:
    data, scene = experiment.data, experiment.scene
    split = scene[SPLIT]

    def set_column(name: str) -> None:
        scene.set_values({**CLEARED_SPLIT_VALUE, SPLIT_COLUMN: data.get_column_indices([name])})

    render_prose("""
        Before you choose anything, some rows are locked away as a **test set**. They stand in for the new cases that
        the model will meet, so pick them in the way that those will arrive.
    """)
    scene.render_selectbox(SPLIT, on_change=partial(_set_split, data))
    if split in parameters.COLUMN_SPLITS:
        label = "The column" if split == "value" else "The column that names the groups"
        options = build_column_options(data.non_label_columns)
        selected = data.split_column if data.split_column in options else None
        render_selectbox(label, options, selected, "by", set_column, filter_mode="contains")
    if split in parameters.ROW_COUNT_SPLITS:
        render_text_input("How many rows", data.split_value, "at-first", partial(_set_split_value, data))
    elif split != "value":
        scene.render_seed_button(parameters.SEED)
    elif data.split_column is not None:
        _render_value_selector(data)
    render_prose(SPLIT_EXPLANATIONS[split])
    for setting, topic in ((DEPENDENCE, "related rows"), (parameters.DATE_ORDER, "dates")):
        if scene[setting]:
            st.button(f"Change my answer on {topic}", type="tertiary", on_click=scene.set_values, args=[{setting: ""}])


def _set_split(data: DataSelection, split: str) -> None:
    indices = None
    if keywords := COLUMN_KEYWORDS.get(split):
        names = data.non_label_columns
        matches = [name for word in keywords for name in names if word in name.casefold().replace("_", " ").split()]
        indices = data.get_column_indices((matches or names)[:1])
    data.scene.set_values({**CLEARED_SPLIT_VALUE, SPLIT: split, SPLIT_COLUMN: indices})


def _set_split_value(data: DataSelection, text: str) -> None:
    data.scene.set_values({**CLEARED_SPLIT_VALUE, SPLIT_VALUE: text})


def _list_distinct_values(column: pd.Series, date_order: str) -> tuple[list[str], bool]:
    """Return the sorted distinct values of `column` as text, and whether they are numbers or dates."""
    ordinal = parse_order(column, date_order)
    texts = format_as_text(column)
    sorted_texts = texts.sort_values() if ordinal is None else texts[ordinal.sort_values().index]
    return sorted_texts.dropna().unique().tolist(), ordinal is not None


def _render_value_selector(data: DataSelection) -> None:
    key = (data.source.cache_key, data.split_column, data.date_order)
    list_values = partial(_list_distinct_values, data.table[data.split_column], data.date_order)
    values, is_ordinal = get_session_cached("split values", key, list_values)
    label = "Test on this value and all above it" if is_ordinal else "Test on the rows that have this value"
    set_value = partial(_set_split_value, data)
    if len(values) <= MAX_CATEGORIES and data.split_value in ("", *values):
        render_selectbox(label, {value: value for value in values}, data.split_value or None, "at", set_value)
    else:
        render_text_input(label, data.scene[SPLIT_VALUE] or data.split_value, "at-typed", set_value)
    if not is_ordinal:
        render_prose(
            "This column has no order that the lab can read. To split by date, write the dates like 2005-01-31."
        )


def describe_test_set(data: DataSelection) -> str:
    """Return a noun phrase for the test rows."""
    arguments, split = data.prepare_arguments, data.scene[SPLIT]
    column = format_column_name(arguments.get("by", ""))
    if split == "groups":
        return f"a random quarter of the groups in column {column!r} (seed {arguments['seed']})"
    if split == "random":
        phrase = f"a random quarter of the rows (seed {arguments['seed']})"
    elif split == "value":
        suffix = "" if data.dataset.order is None else " or above"
        phrase = f"the rows in which {column!r} is {arguments['at']}{suffix}"
    else:
        phrase = f"the {split} {arguments['at']:,} rows"
    return f"{phrase}, with all their copies" if data.scene[DEPENDENCE] == "copies" else phrase


def render_results(experiment: Experiment, notice_container: Container) -> None:
    data = experiment.data
    data.check_independence()
    dataset, split = data.dataset, data.scene[SPLIT]
    is_test = np.isin(np.arange(len(dataset.y)), dataset.test)  # type: ignore[arg-type]
    show_notice(
        f"The test set is {describe_test_set(data)}. That locks {format_count(int(is_test.sum()), 'row')} away, and "
        f"leaves {(~is_test).sum():,} for training."
    )
    if data.scene[DEPENDENCE] == "none" and split != "groups":
        show_notice("You answered that every row is a separate case. If that is not so, the score will be too good.")
    if is_test.sum() < MIN_RELIABLE_TEST_ROWS:
        show_notice("With so few test rows, the score will be mostly luck.", is_alert=True)

    column = data.prepare_arguments.get("by")
    axis_name = "data row" if column is None else format_column_name(column)
    values = pd.Series(dataset.rows) if column is None else data.table[column].iloc[dataset.rows - 1]
    figure = charts.build_split_chart(axis_name, values, is_test, data.date_order, is_grouped=split == "groups")
    charts.render_chart(figure, "Where the test rows lie")
    if data.is_classification:
        counts = pd.crosstab(dataset.y, np.where(is_test, "test rows", "training rows")).iloc[:, ::-1]
        render_table(counts.rename_axis("class").reset_index(), "Each class's rows on each side of the split")
        if unseen := list(counts.index[counts["training rows"] == 0]):
            show_notice(f"Class {unseen[0]!r} has no training rows, so the model can never predict it.", is_alert=True)
    if column in data.features:
        show_notice(
            f"Column {axis_name!r} is also a feature. No training row shares a test row's value of it, so it may do "
            "more harm than good. You can leave it out in stage 3."
        )
    if column is not None:
        show_notice(*describe_dropped_rows(dataset, column))


STAGE = Stage(
    "Which rows will test it?",
    "evaluation/laboratory",
    "Lesson: why we hold rows out",
    render_controls,
    render_results,
    "Next: choose the model",
)
