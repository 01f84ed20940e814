"""Stage 6: evaluate the model on the test set."""

import streamlit as st

from knn_core.model_selection.metrics import list_score_warnings
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_count, format_times
from pages.ui.alerts import show_notice
from pages.views.lab import charts, result_tables, score_figures
from pages.views.lab.evaluation_log import EvaluationLog
from pages.views.lab.experiment import Experiment
from pages.views.lab.stages.features import show_feature_warnings
from pages.views.lab.stages.model_selection import describe_model, render_class_scores
from pages.views.lab.widgets import Stage, render_prose


def render_controls(experiment: Experiment) -> None:
    render_prose("""
        You kept the settings that scored well in cross-validation, so that score is a little too good. Test rows give
        an honest figure only while they have had no part in any choice, which means **once**.
    """)


def render_results(experiment: Experiment, notice_container: Container) -> None:
    log = EvaluationLog(experiment)
    data, plan = experiment.data, experiment.validation.plan
    with notice_container:
        error = experiment.format_error(experiment.validation_score.error)
        show_notice(f"{describe_model(experiment)} Its cross-validation {experiment.error_name} is {error}.")
        show_feature_warnings(data)
    if not log.is_unsealed:
        _render_unseal_prompt(log, len(plan.test))
        return
    result = experiment.test_result
    log.record_evaluation()
    show_notice(log.describe_evaluations(), is_alert=len(log.scores) > 1)
    with notice_container:
        show_notice(*list_score_warnings(result.score, result.baseline, result.classes), is_alert=True)
    experiment.scene.render_figure(score_figures.build_test_figure(experiment))
    if not data.is_classification:
        predictions = result_tables.build_prediction_table(data.dataset, result.test, result.predicted)
        figure = charts.build_residual_plot(predictions, data.label)
        charts.render_chart(figure, "Each test row's miss against its prediction")
    elif len(result.classes) > score_figures.MAX_MATRIX_CLASSES:
        render_class_scores(result.score, result.linear, result.classes)
    show_notice(*result_tables.describe_tied_votes(data.dataset, result), *plan.notes)


def _render_unseal_prompt(log: EvaluationLog, test_row_count: int) -> None:
    with st.container(key="seal", border=True, horizontal_alignment="center"):
        title = f":material/lock: {format_count(test_row_count, 'test row')}, sealed"
        st.subheader(title, anchor=False, text_alignment="center")
        if log.scores:
            render_prose(f"""
                You have already opened a test set for this question {format_times(len(log.scores))}, with other
                settings. You can look again, but it will be counted, and the new figure will be less honest than the
                first.
            """)
        else:
            render_prose("""
                Have you finished choosing? If you change the model after this, the test can no longer vouch for it.
            """)
        icon = ":material/lock_open:"
        st.button("Open the test set", "unseal", type="primary", icon=icon, on_click=log.unseal_test_set)


STAGE = Stage(
    "Test it, once",
    "evaluation/peeking",
    "Lesson: why only one look counts",
    render_controls,
    render_results,
    "Next: use the model",
)
