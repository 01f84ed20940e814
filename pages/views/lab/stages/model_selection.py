"""Stage 5: select k and the other model settings, by cross-validation on the training rows."""

from functools import partial

import numpy as np
import streamlit as st

from knn_core.model_selection.metrics import Score
from pages.state.model_parameters import build_k_slider
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_count
from pages.ui.alerts import show_notice
from pages.ui.downloads import render_csv_download_button
from pages.ui.scene_state import Scene
from pages.ui.session_cache import get_session_cached
from pages.ui.widgets import render_selectbox
from pages.views.lab import charts, experiment_history, result_tables, score_figures
from pages.views.lab.experiment import Experiment
from pages.views.lab.jobs import run_table_job
from pages.views.lab.parameters import MODEL_SETTINGS, NO_THRESHOLD, POSITIVE_CLASS, THRESHOLD, K
from pages.views.lab.region_figure import build_region_figure
from pages.views.lab.stages.features import show_feature_warnings
from pages.views.lab.widgets import Stage, render_axis_selectors, render_prose, render_table, render_view_selector

*MAIN_SETTINGS, DISTANCE_TIES, VOTE_TIES = MODEL_SETTINGS
VIEW_LABELS = {
    "score": "Error by k",
    "threshold": "Threshold",
    "tried": "Tried",
    "mistakes": "Mistakes",
    "features": "Features",
    "neighbours": "Neighbours",
    "board": "Regions",
}
CURVE_HELP = """
    Drag along the curve to choose k. Where it is flat, any k will do. The **baseline** ignores the features, so a model
    must beat it to be of any use. If the linear model does as well as k-NN, it is the simpler one to use.
"""
SQUARED_ERROR_HELP = """
    The **mean squared error** is the average of the squared misses. Its square root is the size of a typical miss.
"""
PRECISION_RECALL_HELP = """
    **Precision** is the share of the rows called a class that truly are that class. **Recall** is the share of a
    class's rows that were found.
"""


def describe_model(experiment: Experiment) -> str:
    features = format_count(len(experiment.data.features), "feature")
    return f"Your model: k = {experiment.k}, {experiment.describe_settings()}, on {features}."


def render_class_scores(score: Score, linear_score: Score | None, classes: np.ndarray) -> None:
    charts.render_chart(charts.build_confusion_heatmap(score, classes), "The confusion matrix")
    render_table(result_tables.build_class_score_table(score, linear_score, classes), "Precision and recall by class")


def render_controls(experiment: Experiment) -> None:
    render_prose("""
        These figures come from **cross-validation**: each training row is predicted from other training rows. No test
        row is used, so try as many settings as you like, and do so before you open the test set.
    """)
    with st.container(key="selects", horizontal=True, gap="xsmall"):
        for setting in MAIN_SETTINGS:
            experiment.scene.render_selectbox(setting)
        with st.popover("Ties", width="stretch"):
            experiment.scene.render_selectbox(DISTANCE_TIES)
            if experiment.data.is_classification:
                experiment.scene.render_selectbox(VOTE_TIES)


def render_results(experiment: Experiment, notice_container: Container) -> None:
    views = dict(VIEW_LABELS)
    if not experiment.binary_classes:
        del views["threshold"]
    view = render_view_selector(experiment.scene, views)
    validation, k = experiment.validation, experiment.k
    experiment_history.record_trial(experiment)
    with notice_container:
        show_feature_warnings(experiment.data)
    if view == "score":
        _render_k_view(experiment, notice_container)
    elif view == "threshold":
        _render_threshold_view(experiment, notice_container)
    else:
        warnings = result_tables.list_validation_warnings(experiment.validation_score, validation, f"With k = {k}")
        with notice_container:
            show_notice(*warnings, is_alert=True)
        if view != "tried":
            show_notice(f"k = {k}, {experiment.describe_settings()}.")
        FIXED_K_VIEWS[view](experiment)
    show_notice(*validation.plan.notes)


def _render_k_view(experiment: Experiment, notice_container: Container) -> None:
    scene, validation = experiment.scene, experiment.validation
    figure, warnings = experiment.get_cached("k figure", partial(score_figures.build_k_figure, experiment))
    scene.render_figure(figure, slider=K, overrides={K: experiment.k})
    with notice_container:
        scene.render_warnings(warnings)
    with st.container(key="controls", horizontal=True, vertical_alignment="center"):
        k_values = list(validation.scores)
        marks = {1, k_values[-1]}
        if validation.best_k < 0.7 * k_values[-1]:  # otherwise its label would overlap the last
            marks.add(validation.best_k)
        scene.render_slider(build_k_slider(k_values, 1, marks=sorted(marks)))
        st.button(f"Use the best k, {validation.best_k}", "best", on_click=scene.set_values, args=[{K: K.default}])
    render_prose(CURVE_HELP + (PRECISION_RECALL_HELP if experiment.data.is_classification else SQUARED_ERROR_HELP))
    render_csv_download_button("Curve as CSV", "curve.csv", validation.curve.reset_index)


def _render_threshold_view(experiment: Experiment, notice_container: Container) -> None:
    scene = experiment.scene

    def set_positive_class(option: str) -> None:
        scene.set_values({POSITIVE_CLASS: option})

    key = (experiment.base_cache_key, experiment.k, experiment.positive_class)
    build_figure = partial(score_figures.build_threshold_figure, experiment)
    figure, warnings = get_session_cached("threshold figure", key, build_figure)
    scene.render_figure(figure, slider=THRESHOLD, overrides={K: experiment.k})
    with notice_container:
        scene.render_warnings(warnings)
    with st.container(key="controls", horizontal=True, vertical_alignment="center"):
        scene.render_slider(THRESHOLD)
        labels = dict(zip(POSITIVE_CLASS.options, experiment.binary_classes, strict=True))
        render_selectbox(POSITIVE_CLASS.label, labels, scene[POSITIVE_CLASS], "positive", set_positive_class, width=160)
    render_prose("""
        The model predicts the class that you look for wherever it has at least this share of the vote. A lower
        threshold finds more of that class, which is higher **recall**. It also raises more false alarms, which usually
        means lower **precision**. Where to put it depends on what each kind of mistake would cost you.
    """)
    st.button("Use most votes", on_click=scene.set_values, args=[{THRESHOLD: NO_THRESHOLD}], type="tertiary")


def _render_errors_view(experiment: Experiment) -> None:
    data, validation = experiment.data, experiment.validation
    if data.is_classification:
        render_class_scores(experiment.validation_score, validation.linear, validation.classes)
        render_prose(f"{PRECISION_RECALL_HELP} {score_figures.TIED_VOTE_NOTE}")
    else:
        assert validation.estimates is not None
        predicted = validation.estimates[:, experiment.k - 1]
        table = result_tables.build_prediction_table(data.dataset, validation.plan.validation_indices, predicted)
        charts.render_chart(charts.build_residual_plot(table, data.label), "Each row's miss against its prediction")
        st.caption("Each dot is a training row, predicted while its fold was held out. Point at one to see its row.")


def _render_features_view(experiment: Experiment) -> None:
    render_prose("""
        Each feature's share of the squared Euclidean distance between rows. A large share need not be a useful one.
    """)
    bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
    table = result_tables.build_variance_table(experiment.model, experiment.data.dataset.features)
    render_table(table, "Shares of the distance", column_config={"as recorded": bar, "as scaled": bar})


def _render_neighbors_view(experiment: Experiment) -> None:
    data = experiment.data
    train_rows = data.dataset.rows[experiment.validation.plan.train]
    key = f"row-{data.source.file.id}"
    first_row = int(train_rows[0])
    row = st.number_input("Data row", 1, len(data.table), first_row, key=key, width=200, persist_state="session")
    if row not in train_rows:
        is_test_row = row in data.dataset.rows
        reason = "is in the test set, which is sealed" if is_test_row else "was dropped for a missing value"
        show_notice(f"Data row {row} {reason}. Choose another.")
        return
    table = result_tables.build_leave_one_out_table(experiment, int(train_rows.searchsorted(row)))
    st.caption(f"The row itself, then its {format_count(len(table) - 1, 'neighbour')} among the other training rows.")
    render_table(table, "The row and its neighbours")


def _render_regions_view(experiment: Experiment) -> None:
    data = experiment.data
    names = [name for name, column in data.dataset.frame.items() if column.dtype != "category"]
    if len(names) < 2:
        show_notice("To draw regions, the lab needs two features that are numbers.")
        return
    x_name, y_name = render_axis_selectors(names, data.sort_for_plotting(names), str(hash(tuple(names))))
    if x_name == y_name:
        show_notice("Choose two different features.")
        return
    build_figure = partial(build_region_figure, data.dataset, experiment.base_validation, experiment.k, x_name, y_name)
    figure, query = run_table_job(data.source, "regions", (experiment.signature, x_name, y_name), build_figure)
    Scene("columns", [query], experiment.scene.get_url_parameters()).render_figure(figure)


FIXED_K_VIEWS = {
    "tried": experiment_history.render_history,
    "mistakes": _render_errors_view,
    "features": _render_features_view,
    "neighbours": _render_neighbors_view,
    "board": _render_regions_view,
}
STAGE = Stage(
    "Choose the model", "evaluation/curve", "Lesson: choosing k", render_controls, render_results, "Next: the test"
)
