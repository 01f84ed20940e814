"""The Teach page's form for exporting homework, which does the same as `knn-lab questions`."""

from functools import partial
from pathlib import Path

import streamlit as st

from pages.course.practice.registry import TOPICS
from pages.course.registry import LESSONS
from pages.export.homework.formats import FORMATS, render_homework
from pages.export.homework.output import get_key_path
from pages.export.homework.variants import (
    DEFAULT_VARIANT_COUNT,
    MAX_SEED,
    MAX_VARIANT_COUNT,
    describe_homework,
    generate_seed,
)
from pages.ui.downloads import render_download_button
from pages.ui.session_cache import run_session_job
from pages.workers.execution import progress_bar

IMPORT_INSTRUCTIONS = {
    "moodle": "In Moodle, open the question bank, choose **Import** and then **Moodle XML format**. Each kind of "
    "question becomes a category, from which a quiz can draw one at random.",
    "qti": "In Canvas, choose **Import Course Content** and then **QTI .zip file**. It becomes a quiz that draws one "
    "variant of each kind.",
    "html": "Open it in a browser, and print it. It has a numbered paper for each variant. The answers are only in the "
    "key, so download that too.",
}


def _format_topic_label(topic: str) -> str:
    """Return `topic`, followed by the titles of the lessons that teach it."""
    lesson_titles = dict.fromkeys(LESSONS[kind.step_id.split("/")[0]].title for kind in TOPICS[topic])
    return topic if list(lesson_titles) == [topic] else f"{topic} ({'; '.join(lesson_titles)})"


def _submit_request() -> None:
    """Record the form's values. A generated seed stays in its input, so that another format gets the same questions."""
    state = st.session_state
    if state["homework-seed"] is None:
        state["homework-seed"] = generate_seed()
    state["homework-request"] = [state[f"homework-{name}"] for name in ("topics", "format", "variants", "seed")]


def render_homework_form() -> None:
    st.markdown(
        "These are Practice's questions with fresh numbers, for marks. Each has its table, its tolerance, replies to "
        "the usual slips and a worked solution. Students cannot look them up in Practice."
    )
    selected_topics = st.multiselect(
        "Topics", list(TOPICS), format_func=_format_topic_label, key="homework-topics", placeholder="All topics"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        format_name = st.selectbox(
            "For", list(FORMATS), format_func=lambda name: FORMATS[name].title, key="homework-format"
        )
        variant_count = st.number_input(
            "Variants", 1, MAX_VARIANT_COUNT, DEFAULT_VARIANT_COUNT, key="homework-variants"
        )
        seed = st.number_input("Seed", 0, MAX_SEED, None, key="homework-seed", placeholder="A fresh one")
        st.button("Write the homework", "homework", type="primary", on_click=_submit_request)
    request = [selected_topics, format_name, variant_count, seed]
    result_container = st.container()
    topics = selected_topics or list(TOPICS)
    if seed is None or st.session_state.get("homework-request") != request:
        return
    progress_bar.set(result_container.empty())
    questions, key = run_session_job(
        "homework",
        repr(request),
        partial(render_homework, format_name, topics, variant_count, seed),
        is_heavy=variant_count > DEFAULT_VARIANT_COUNT,
    )
    file_name = f"knn-homework{FORMATS[format_name].suffix}"
    with result_container:
        with st.container(horizontal=True):
            render_download_button(f"Download {file_name}", file_name, lambda: questions)
            if key:
                render_download_button("Download the key", get_key_path(Path(file_name)).name, lambda: key)
        st.markdown(
            f"It holds {describe_homework(topics, variant_count)}. {IMPORT_INSTRUCTIONS[format_name]} "
            f"Its seed is `{seed}`. "
            "Keep that from your students, since the same seed writes the same questions and their answers. Empty "
            "its box for fresh ones."
        )
