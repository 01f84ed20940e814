"""Stage 7: predict new cases, and export the experiment."""

import io
import re
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from knn_core import KNNClassifier
from knn_core.errors import AmbiguousInputError
from knn_core.inspection import predict_with_ties
from knn_core.model_selection.search_cost import count_affordable_queries
from knn_core.tables.new_rows import read_new_rows
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_count, format_number, format_percent
from pages.ui.alerts import show_notice, show_upload_error
from pages.ui.clipboard import render_copy_button
from pages.ui.downloads import render_csv_download_button, render_download_button
from pages.views.lab import result_tables, upload, widgets
from pages.views.lab.evaluation_log import EvaluationLog
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import MAX_LISTED_ITEMS, format_column_name, format_column_names
from pages.views.lab.jobs import run_file_job
from pages.views.lab.report import build_report
from pages.views.lab.script_export import ScriptExport
from pages.views.lab.session import get_lab_session
from pages.views.lab.stages.model_selection import describe_model

MAX_INPUTS = 100
NEW_ROW_LIMIT_FACTOR = 10  # times the number of rows that a test may score
VIEW_LABELS = {"case": "One new case", "rows": "A file of new rows", "code": "Take it away"}
STANDALONE_SCRIPT_HELP = """
    This is `study.py`, which is in the download with the same code as a notebook, and with your table and its split. It
    follows the lab's rules for ties, so it prints the lab's figures, and it needs only pandas and scikit-learn. Running
    it scores the test rows, so that counts as a look too.
"""
LIBRARY_SCRIPT_HELP = """
    This is `exact.py`, which is in the download too. It gives exactly the lab's figures, ties included. It needs Python
    3.15 or newer and `knn_core`: get a copy of kNN Lab's folder from whoever runs this site, and run `pip install .` in
    it.
"""


def render_controls(experiment: Experiment) -> None:
    widgets.render_prose("""
        The model is your settings and the training rows. Give it a new case, and it answers from that case's
        neighbours. Look at them: if they do not seem alike to you, do not trust the answer.
    """)


def render_results(experiment: Experiment, notice_container: Container) -> None:
    view = widgets.render_view_selector(experiment.scene, VIEW_LABELS)
    description = describe_model(experiment)  # it may wait for a job, whose Cancel button belongs in this container
    with notice_container:
        show_notice(description)
    {"case": _render_case_view, "rows": _render_new_rows_view, "code": _render_export_view}[view](experiment)


def _render_case_view(experiment: Experiment) -> None:
    data = experiment.data
    X_train = data.dataset.frame.iloc[experiment.validation.plan.train]
    decimal_mark = data.table.attrs.get("format", {}).get("decimal") or "."
    values = {name: _format_typical_value(column, decimal_mark) for name, column in X_train.items()}
    with st.container(key="selects-case", height=250 if len(values) > 12 else "content", border=False):
        for name in X_train.columns[:MAX_INPUTS]:
            values[name] = _render_feature_input(name, X_train[name], values[name], data.source.file.id)
    suffix = f" Only the first {MAX_INPUTS} can be changed here." if len(values) > MAX_INPUTS else ""
    st.caption(f"Each box starts at a typical value of the training rows. An empty one is missing.{suffix}")
    read_options = get_lab_session().case_read_options[data.source.file.id, data.columns_checksum]
    try:
        query, notes = data.dataset.new_rows(pd.DataFrame([values]), **read_options)
    except AmbiguousInputError as error:
        widgets.render_question(error, read_options.update)
        return
    _render_prediction(experiment, query, notes)


def _format_typical_value(column: pd.Series, decimal_mark: str) -> str:
    if not column.count():
        return ""
    return column.mode()[0] if column.dtype == "category" else f"{column.median():.10g}".replace(".", decimal_mark)


def _render_feature_input(name: str, column: pd.Series, default: str, file_id: str) -> str:
    is_categorical = column.dtype == "category"
    # A widget's label is parsed as Markdown, so it gets only the name's letters and digits, and is hidden.
    label = re.sub(r"[\W_]+", " ", name).strip() or "unnamed"
    key = f"{upload.CASE_KEY_PREFIX}{hash((file_id, name, is_categorical))}"
    options: dict[str, Any] = {"key": key, "label_visibility": "collapsed", "persist_state": "session"}
    with st.container(gap=None):
        st.html(f'<div class="box-name">{escape(format_column_name(name))}</div>')
        if not is_categorical:
            return st.text_input(label, default, max_chars=40, **options)
        categories = [*column.cat.categories, ""]
        return st.selectbox(label, categories, categories.index(default), lambda value: value or "(missing)", **options)


def _render_prediction(experiment: Experiment, query: result_tables.FeatureRows, notes: list[str]) -> None:
    """Render the prediction for the single row in `query`, with its explanation and its neighbours."""
    model = experiment.model
    (prediction,), (is_tied,) = predict_with_ties(model, query)
    neighbors = result_tables.build_neighbor_table(experiment, query)
    if isinstance(model, KNNClassifier):
        votes = sorted(zip(model.predict_proba(query)[0], model.classes_, strict=True), reverse=True)
        tally = ", ".join(f"{format_percent(proportion)} for {name}" for proportion, name in votes[:5] if proportion)
        explanation = f"The vote was {tally}."
        if len(neighbors) > experiment.k:
            explanation += f" It has {len(neighbors)} neighbours, since some tie for last place."
        if is_tied:
            explanation += " The vote is tied, so the rule for tied votes settled it."
        if experiment.threshold is not None:
            threshold = format_percent(experiment.threshold)
            explanation += f" Your threshold says {experiment.positive_class} wherever it has {threshold} or more."
    else:
        prediction = format_number(prediction, 4)
        statistic = "weighted mean" if model.weights == "distance" else "mean"
        explanation = f"That is the {statistic} of its {format_count(len(neighbors), 'neighbour')}."
    label = format_column_name(experiment.data.label)
    content = f"Predicted {escape(label)}: <strong>{escape(str(prediction))}</strong>. {escape(explanation)}"
    st.html(f'<p class="answer" role="status">{content}</p>')
    show_notice(*notes[:MAX_LISTED_ITEMS])
    widgets.render_table(neighbors[: widgets.MAX_DISPLAYED_ROWS], "Its neighbours, nearest first", max_height=250)


def _render_new_rows_view(experiment: Experiment) -> None:
    data = experiment.data
    label = "New rows, with a column for each feature. They need no label."
    pending = upload.render_uploader(label, upload.NEW_ROWS_UPLOADER, upload.discard_new_rows)
    if not pending:
        show_notice(f"The features are {format_column_names(data.features)}.")
        return
    if not upload.is_file_listed(upload.NEW_ROWS_UPLOADER):  # the uploader is empty after a visit to another view
        icon = ":material/close:"
        st.button("Remove these rows", "remove-rows", type="tertiary", icon=icon, on_click=upload.discard_new_rows)

    file = pending.file
    read_key = repr((data.source.cache_key, data.prepare_arguments, pending.read_options))
    read = partial(read_new_rows, data.dataset, io.BytesIO(file.content), **pending.read_options)
    try:
        X, notes, table = run_file_job(file, upload.NEW_ROWS_JOB, read_key, read)
    except AmbiguousInputError as error:
        widgets.render_question(error, pending.read_options.update)
        return
    except ValueError as error:
        show_upload_error(f"{file.name}: {error}")
        return
    max_rows = NEW_ROW_LIMIT_FACTOR * count_affordable_queries(experiment.model, len(experiment.validation.plan.train))
    if len(table) > max_rows:
        show_upload_error(f"With this many training rows and features, the limit is {max_rows:,} new rows at a time.")
        return

    predict = partial(result_tables.predict_rows, experiment.model, table, X)
    key = (experiment.signature, read_key)
    predictions = run_file_job(file, upload.NEW_PREDICTIONS_JOB, key, predict, experiment.is_heavy)
    show_notice(f"{file.name}: {format_count(len(table), 'row')} predicted.", *notes[:MAX_LISTED_ITEMS])
    config = {result_tables.VOTE_PROPORTION_COLUMN: st.column_config.NumberColumn(format="percent")}
    head = predictions[: widgets.MAX_DISPLAYED_ROWS]
    widgets.render_table(head, "The new rows and their predictions", max_height=220, column_config=config)
    render_csv_download_button("These predictions as CSV", "new-predictions.csv", lambda: predictions)
    row = st.number_input("Show the neighbours of row", 1, len(table), 1, key=f"new-{file.id}", width=240)
    _render_prediction(experiment, X[row - 1 : row], [])


def _render_export_view(experiment: Experiment) -> None:
    log = EvaluationLog(experiment)
    export = ScriptExport.from_experiment(experiment)
    with st.container(horizontal=True, gap="xsmall"):
        if log.is_unsealed:
            result = experiment.test_result
            log.record_evaluation()
            report = build_report(experiment, log.describe_evaluations())
            render_download_button("One-page report", "report.html", report.encode)
            build_table = partial(
                result_tables.build_prediction_table, export.dataset, result.test, result.predicted, result.tied
            )
            render_csv_download_button("Test predictions as CSV", "predictions.csv", build_table)
        render_download_button("Script and notebook", "knn-study.zip", export.build_archive)
    if not log.is_unsealed:
        widgets.render_prose(
            "The report and the test predictions appear here once you have opened the test set for this model."
        )
    uses_library = st.toggle("Show the exact version, which uses knn_core", key="exact")
    widgets.render_prose(LIBRARY_SCRIPT_HELP if uses_library else STANDALONE_SCRIPT_HELP)
    code = export.build_library_script() if uses_library else export.build_standalone_script()
    render_copy_button("Copy the code", code)
    st.code(code, wrap_lines=True)


STAGE = widgets.Stage(
    "Use it", "evaluation/neighbours", "Lesson: checking the neighbours", render_controls, render_results
)
