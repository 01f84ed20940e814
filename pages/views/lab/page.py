"""The Lab page, which takes a table through seven stages to a test score."""

import streamlit as st

from knn_core.errors import AmbiguousInputError
from pages.streamlit_adapter.session_cleanup import drop_old_callbacks
from pages.ui.alerts import show_notice
from pages.ui.navigation import render_link
from pages.ui.widgets import render_heading, render_segmented_control
from pages.views.lab import corrections, experiment_history, upload
from pages.views.lab.data_selection import DataSelection
from pages.views.lab.experiment import Experiment
from pages.views.lab.jobs import JobCancelledError, set_cancelled_job
from pages.views.lab.parameters import READ_OPTIONS, STAGE, STAGE_IDS, TABLE
from pages.views.lab.scene import LabScene
from pages.views.lab.session import get_lab_session
from pages.views.lab.stages import data, features, final_evaluation, model_selection, prediction, split, target
from pages.views.lab.widgets import Layout, render_question
from pages.workers.execution import progress_bar

STAGES = {  # all but "data", which also works without a table
    "question": target.STAGE,
    "features": features.STAGE,
    "split": split.STAGE,
    "choose": model_selection.STAGE,
    "test": final_evaluation.STAGE,
    "use": prediction.STAGE,
}
CHANGED_TABLE_NOTICE = "The choices in the link were made when this table had other columns, so they do not apply."
CHANGED_UPLOAD_NOTICE = "Your earlier choices were made for other columns. They return if you open that table again."


def reset_settings(scene: LabScene) -> None:
    scene.reset_values({TABLE: scene[TABLE], READ_OPTIONS: scene[READ_OPTIONS], STAGE: "question"})


def load_experiment(scene: LabScene) -> Experiment | None:
    """Return the experiment on the open table, if there is one, and bring the URL up to date with it."""
    try:
        table = data.load_open_table(scene)
        if table is None:
            return None
        upload.discard_stale_rows(table)
        if not scene[TABLE]:
            corrections.save_read_options(scene, table)
        selection = DataSelection(scene, table)
        scene.switch_columns(selection.columns_checksum)
        if selection.is_label_confirmed:
            selection.write_to_url()
        return Experiment(selection)
    except ValueError, JobCancelledError:
        return None  # the data stage reports the cause


def select_stage(scene: LabScene, experiment: Experiment | None) -> str:
    """Return the ID of the requested stage, or of an earlier one that must be completed first."""
    if experiment is None or scene[STAGE] == "data":
        return "data"
    return scene[STAGE] if experiment.data.is_label_confirmed else "question"


def render_stage(stage_id: str, experiment: Experiment, layout: Layout) -> None:
    stage, scene, selection = STAGES[stage_id], experiment.scene, experiment.data
    with layout.controls:
        st.header(stage.title, anchor=False)
        if scene[STAGE] != stage_id:
            show_notice("First confirm which column is to be predicted, with the button below.")
        has_other_columns = get_lab_session().mismatched_columns == (scene[TABLE], selection.columns_checksum)
        if has_other_columns and not selection.is_label_confirmed:
            show_notice(CHANGED_TABLE_NOTICE if scene[TABLE] else CHANGED_UPLOAD_NOTICE, is_alert=bool(scene[TABLE]))
        if stage_id == "question":
            corrections.show_mismatch_notice(selection.source)
        stage.render_controls(experiment)
    with layout.footer:
        notice_container = st.container(gap="xsmall")
        if stage_id == "question":
            st.button(stage.next_label, "onward", type="primary", on_click=target.confirm_label, args=[selection])
        elif stage.next_label:
            st.button(
                stage.next_label,
                "onward",
                type="secondary" if stage_id == "test" else "primary",  # that stage's primary button opens the test set
                on_click=scene.set_stage,
                args=[STAGE_IDS[STAGE_IDS.index(stage_id) + 1]],
            )
        render_link(stage.lesson_route, stage.lesson_label, ":material/school:")
    with layout.results:
        stage.render_results(experiment, notice_container)


def main() -> None:
    """Render the page. Streamlit retains a page's globals, so a user's table must only be held in local variables."""
    scene = LabScene()
    toolbar = st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall")
    body = st.container()
    with st.container(key="opening"):
        progress_bar.set(st.empty())
        experiment = load_experiment(scene)
    stage_id = select_stage(scene, experiment)

    with toolbar:
        render_heading("Lab", "From a table to an honest score.")
        render_segmented_control(STAGE.label, STAGE.options, stage_id, "steps-of-lab", scene.set_stage)
        st.button("Reset", "reset", icon=":material/restart_alt:", on_click=reset_settings, args=[scene])
    with body, st.container(key=f"scene-lab-{stage_id}"):
        layout = Layout(*(st.container(key=key, gap="xsmall") for key in ("words", "picture", "more")))
    progress_bar.set(layout.results.empty())

    try:
        if experiment and experiment.data.is_label_confirmed and stage_id != "choose":
            experiment_history.record_final_trial(experiment)
        if experiment and stage_id != "data":
            render_stage(stage_id, experiment, layout)
        else:
            data.render_stage(scene, layout)
    except AmbiguousInputError as error:
        assert experiment is not None  # the data stage handles the questions about reading a file
        with layout.results:
            render_question(error, experiment.data.apply_answer)
    except ValueError as error:
        with layout.results:
            show_notice(str(error), is_alert=True)
    except JobCancelledError:
        with layout.results:
            show_notice("Cancelled.")
            st.button("Run it after all", "resume", on_click=set_cancelled_job, args=[None])


main()
drop_old_callbacks()  # they refer to the tables of earlier runs
