"""Record and compare the settings that a user has cross-validated."""

from typing import Any

import pandas as pd
import streamlit as st

from pages.state.parameters import Setting
from pages.text.formatting import format_count, format_percent
from pages.ui.widgets import render_selectbox
from pages.views.lab import charts, parameters
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import format_column_names
from pages.views.lab.session import Trial, get_lab_session
from pages.views.lab.widgets import render_prose, render_table

MAX_HISTORY_LENGTH = 40  # of the trials in a history, and of the histories in a session
RESTORED_SETTINGS: tuple[Setting[Any], ...] = (
    parameters.FEATURES,
    parameters.CATEGORIES,
    parameters.MISSING_VALUES,
    parameters.THRESHOLD,
    parameters.POSITIVE_CLASS,
    *parameters.MODEL_SETTINGS,
)


def _get_trials(experiment: Experiment) -> dict[str, Trial]:
    """Return the history for the current label and split, since only its scores are comparable."""
    data = experiment.data
    arguments = [data.prepare_arguments.get(name) for name in ("label", "task", "spellings", "split", "by", "at")]
    key = repr((data.source.cache_key, arguments, data.scene[parameters.SEED]))
    histories = get_lab_session().trials
    histories[key] = histories.pop(key, {})  # reinsert it as the most recently used
    _evict_oldest(histories)
    return histories[key]


def _evict_oldest[T](entries: dict[str, T]) -> None:
    if len(entries) > MAX_HISTORY_LENGTH:
        del entries[next(iter(entries))]


def record_trial(experiment: Experiment) -> None:
    trials = _get_trials(experiment)
    key = experiment.cache_key
    number = trials[key].number if key in trials else 1 + max((trial.number for trial in trials.values()), default=0)
    settings = {setting: experiment.scene[setting] for setting in RESTORED_SETTINGS} | {parameters.K: experiment.k}
    trials[key] = Trial(number, settings, _build_table_row(experiment, number), experiment.validation.curve.error)
    _evict_oldest(trials)
    get_lab_session().last_trial_key = experiment.base_cache_key


def record_final_trial(experiment: Experiment) -> None:
    """Record the trial once more after its stage is left, since the last slider move arrives with that click."""
    session = get_lab_session()
    if session.last_trial_key and session.last_trial_key == experiment.base_cache_key:
        record_trial(experiment)
    session.last_trial_key = None


def _build_table_row(experiment: Experiment, number: int) -> dict[str, object]:
    data, validation, score = experiment.data, experiment.validation, experiment.validation_score
    row: dict[str, object] = {
        "try": number,
        "settings": f"{format_count(len(data.features), 'feature')}, {experiment.describe_settings()}",
        "your k": experiment.k,
        "error": experiment.format_error(score.error),
        "best k": validation.best_k,
        "its error": experiment.format_error(validation.scores[validation.best_k].error),
    }
    if experiment.binary_classes:
        rarer_index = list(validation.classes).index(experiment.binary_classes[0])
        for name, value in (("recall", score.recall[rarer_index]), ("precision", score.precision[rarer_index])):
            row[name] = "" if pd.isna(value) else format_percent(value)
    return row | {
        "rows": len(data.dataset.y),
        "features": format_column_names(data.features),
        "ties": experiment.describe_tie_rules(),
    }


def render_history(experiment: Experiment) -> None:
    trials = _get_trials(experiment)
    trials_by_id = {str(trial.number): trial for trial in trials.values()}
    curves = {f"try {trial.number}": trial.error_by_k for trial in trials.values()}
    figure = charts.build_error_curves(curves, experiment.error_name, is_percent=experiment.data.is_classification)
    charts.render_chart(figure, "The curve of each setting that was tried")
    render_table(pd.DataFrame([trial.table_row for trial in trials.values()]), "What has been tried")

    def restore_trial(trial_id: str) -> None:
        experiment.scene.set_values(trials_by_id[trial_id].settings)

    if len(trials) == 1:
        render_prose("Change a setting, or the features, and it joins this list.")
    else:
        labels = {
            trial_id: f"Try {trial_id}: {trial.table_row['settings']}, k = {trial.settings[parameters.K]}"
            for trial_id, trial in trials_by_id.items()
        }
        render_selectbox("Go back to", labels, str(trials[experiment.cache_key].number), "restore", restore_trial)
    if experiment.binary_classes:
        st.caption("Recall and precision are those of the rarer class, at your k.")
