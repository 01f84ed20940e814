"""The last step of a lesson: its summary, advice and references, and checklists of its steps and questions."""

import streamlit as st

from pages.course.lessons import conclusion
from pages.course.model import Lesson
from pages.course.practice.registry import QUESTION_KINDS
from pages.course.registry import LESSONS, get_next_page
from pages.course.routes import RECAP_STEP
from pages.text.formatting import format_bullets
from pages.ui import presentation_mode, presenter_controls, progress_store
from pages.ui.navigation import DONE_ICON, TODO_ICON, navigate_to, render_link
from pages.ui.step_view import render_markdown

RECAP_TITLE = "What to take away"


def render_recap(lesson: Lesson) -> None:
    if presentation_mode.is_presenting():
        st.container(key="recap").markdown(format_bullets(lesson.recap))
        return
    progress = progress_store.read_progress()
    with st.container(key="recap"):
        summary_column, checklist_column = st.columns([5, 3], gap="large")
    with summary_column:
        _render_summary(lesson)
    with checklist_column, st.container(gap="xsmall"):
        _render_checklists(lesson, progress)
    progress_store.add_progress(last=f"{lesson.path}/{RECAP_STEP}")


def _render_summary(lesson: Lesson) -> None:
    st.header(RECAP_TITLE, anchor=False)
    st.markdown(format_bullets(lesson.recap))
    st.header("What to do in practice", anchor=False)
    render_markdown(lesson.advice)
    st.header("Where to read on", anchor=False)
    st.markdown(format_bullets(lesson.references))
    next_page = get_next_page(lesson)
    label = f"Next lesson: {LESSONS[next_page].title}" if next_page in LESSONS else f"Finish with: {conclusion.TITLE}"
    if presentation_mode.get_deck_position():
        presenter_controls.render_deck_next_button()
    elif st.button(label, "onward", type="primary"):
        navigate_to(next_page)


def _render_checklists(lesson: Lesson, progress: progress_store.Progress) -> None:
    step_ids = [step.step_id for step in lesson.steps.values()]
    if kinds := [kind for kind in QUESTION_KINDS.values() if kind.step_id in step_ids]:
        st.header("Practise it", anchor=False)
        for kind in kinds:
            icon = DONE_ICON if kind.name in progress.solved else TODO_ICON
            render_link(f"practice?question={kind.name}", kind.title, icon)
    st.header("The steps", anchor=False)
    for name, step in lesson.steps.items():
        render_link(f"{lesson.path}/{name}", step.title, DONE_ICON if step.step_id in progress.steps else TODO_ICON)
