"""The home page: an introduction with an interactive figure, the course map, and the user's progress."""

import streamlit as st

from pages.course.lessons import conclusion, home_figure
from pages.course.practice.registry import TOPICS, get_mastered_topics
from pages.course.registry import COURSE_HOURS, GUIDED_LESSONS, HIGHLIGHTS, LESSONS, SHORT_PATH
from pages.course.routes import CONCLUSION_PAGE, parse_route
from pages.ui import progress_store
from pages.ui.navigation import DONE_ICON, TODO_ICON, navigate_to, render_link
from pages.ui.scene_state import Scene, clear_lesson_scenes
from pages.ui.session import get_session
from pages.ui.step_view import render_markdown, render_reset_button


def render_introduction(scene: Scene, resume_route: str) -> None:
    with st.container(key="words", gap="xsmall"):
        st.title("kNN Lab", anchor=False)
        render_markdown(home_figure.INTRODUCTION)
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                scene.render_slider(home_figure.K)
            render_reset_button(scene, {})
    with st.container(key="picture", gap=None):
        scene.render_figure(home_figure.build_home_figure())
    with st.container(key="more", gap="xsmall"):
        render_markdown(home_figure.COURSE_OVERVIEW)
        with st.container(horizontal=True, gap="xsmall"):
            render_start_buttons(resume_route)


def render_start_buttons(resume_route: str) -> None:
    resume_page, _ = parse_route(resume_route)
    can_resume = resume_page in GUIDED_LESSONS
    if can_resume and st.button("Carry on where you left off", "carry-on", type="primary"):
        navigate_to(resume_route)
    if st.button(f"The whole course, in {COURSE_HOURS} hours", "begin", type="secondary" if can_resume else "primary"):
        navigate_to(next(iter(LESSONS)))
    if st.button("The short path, in an hour", "short-path"):
        navigate_to(SHORT_PATH.path)


def render_highlights() -> None:
    st.header("Three experiments to try first", anchor=False)
    with st.container(horizontal=True, key="highlights"):
        for route, label in HIGHLIGHTS.items():
            render_link(route, label)


def render_course_map(progress: progress_store.Progress) -> None:
    st.header("The course", anchor=False)
    with st.container(key="course-map"):
        for number, lesson in enumerate(LESSONS.values(), start=1):
            step_count = len(lesson.steps)
            done_count = sum(step.step_id in progress.steps for step in lesson.steps.values())
            icon = DONE_ICON if done_count == step_count else None
            caption = f"{done_count} of {step_count} steps done · about {lesson.duration_minutes} minutes"
            with st.container(border=True, gap="xxsmall", height="stretch"):
                render_link(lesson.path, f"**{number}. {lesson.title}**", icon)
                st.markdown(lesson.summary)
                st.progress(done_count / step_count, caption)
        with st.container(border=True, gap="xxsmall", height="stretch"):
            render_link(CONCLUSION_PAGE, f"**{conclusion.TITLE}**", None)
            st.markdown(conclusion.SUMMARY)


def render_practice_topics(progress: progress_store.Progress) -> None:
    mastered_topics = get_mastered_topics(progress.solved)
    st.header("Practice", anchor=False)
    st.markdown(
        f"These are questions to work by hand, with new numbers each time. You have mastered {len(mastered_topics)} of "
        f"{len(TOPICS)} topics. To master one, answer each of its kinds of question correctly at the first try."
    )
    with st.container(horizontal=True, gap="xsmall"):
        for topic, kinds in TOPICS.items():
            icon = DONE_ICON if topic in mastered_topics else TODO_ICON
            render_link(f"practice?question={kinds[0].name}", topic, icon)


def render_storage_controls(is_saved: bool) -> None:
    st.caption(
        "Your progress is kept in this browser, and nowhere else. Safari forgets it after a week without a visit, so "
        "save it to a file if you will be away, or to take it to another computer."
        if is_saved
        else "Progress cannot be saved in this browser, so it lasts only until you reload or close this tab. Save it "
        "to a file to keep it."
    )
    with st.container(horizontal=True):
        progress_store.render_file_buttons()
        with st.popover("Clear progress", type="tertiary", key="clearing", on_change="rerun"):
            is_confirmed = st.button("Yes, clear it", "clear", on_click=lambda: st.session_state.update(clearing=False))
    if is_confirmed:
        clear_lesson_scenes(LESSONS)
        get_session().practice_attempts.clear()
        get_session().test_evaluations.clear()
        progress_store.clear_progress()


def render_tool_links() -> None:
    teach_column, lab_column = st.columns(2, gap="large")
    with teach_column:
        st.header("If you teach", anchor=False)
        st.markdown(
            "Any step can be shown as a slide, and shared by link or QR code. There are timed lesson plans, and the "
            "whole course can be saved as web pages that need no server."
        )
        render_link("teach", "See the lesson plans")
    with lab_column:
        st.header("If you have data of your own", anchor=False)
        st.markdown(
            "In the lab you take a table from the question to an honest score, and make each decision yourself. In "
            "the playground you draw points, and try every option on them."
        )
        render_link("lab", "Open the lab")
        render_link("playground", "Open the playground")


scene = Scene("start", [home_figure.K, home_figure.QUERY])
progress = progress_store.read_progress()
with st.container(key="scene-start"):
    render_introduction(scene, progress.last)
render_highlights()
render_course_map(progress)
render_practice_topics(progress)
render_storage_controls(progress.is_saved)
render_tool_links()
