"""The Practice page: one generated question at a time, with feedback on every answer."""

import secrets

import streamlit as st

from pages.board.serialization import serialize_figure
from pages.board.spec import PanelRow, TablePanel
from pages.classroom.slide_payload import Slide
from pages.course.practice.model import QuestionKind
from pages.course.practice.registry import QUESTION_KINDS, TOPIC_BY_KIND, TOPICS, get_mastered_topics, get_question
from pages.state.parameters import SELECTED_POINTS, Choice, Seed
from pages.text.formatting import format_prose
from pages.ui import presentation_mode, presenter_controls, progress_store
from pages.ui.glossary_popover import render_glossary_popover
from pages.ui.navigation import render_link
from pages.ui.scene_state import Scene
from pages.ui.session import get_session
from pages.ui.widgets import render_heading, render_segmented_control, render_selectbox
from pages.views.practice.answer_form import Attempt, render_answer_form
from pages.views.practice.slide import render_slide

KIND_NAMES = list(QUESTION_KINDS)
KIND = Choice("question", KIND_NAMES[0], "Kind of question", {name: QUESTION_KINDS[name].title for name in KIND_NAMES})
SEED = Seed()


def open_question(kind_name: str, seed: int = SEED.default) -> None:
    scene.reset_values({KIND: kind_name, SEED: seed})


def open_random_question(kind_name: str) -> None:
    open_question(kind_name, secrets.randbelow(SEED.MAX_VALUE + 1))


def render_question_selector(topic: str, kind_name: str) -> None:
    render_selectbox(
        "Topic",
        {name: name for name in TOPICS},
        topic,
        "topic",
        lambda new_topic: open_question(TOPICS[new_topic][0].name),
        width=250,
        label_visibility="collapsed",
    )
    titles = {kind.name: kind.title for kind in TOPICS[topic]}
    render_segmented_control(KIND.label, titles, kind_name, "kind", open_question)


def render_navigation(kind: QuestionKind, seed: int) -> None:
    render_link(kind.step_id, "See it in the lesson")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(
            "Another like this", "another", icon=":material/casino:", on_click=open_random_question, args=[kind.name]
        )
        if presentation_mode.get_deck_position():
            presenter_controls.render_deck_next_button()
        else:
            next_index = (KIND_NAMES.index(kind.name) + 1) % len(KIND_NAMES)
            st.button("Next question", "next", on_click=open_question, args=[KIND_NAMES[next_index]])
        st.caption(f"seed {seed}", width="content")


def format_progress(topic: str, solved_kinds: set[str]) -> str:
    solved_count = sum(kind.name in solved_kinds for kind in TOPICS[topic])
    return (
        f"{solved_count} of {len(TOPICS[topic])} solved in this topic · "
        f"{len(get_mastered_topics(solved_kinds))} of {len(TOPICS)} topics mastered"
    )


if presentation_mode.is_presenting():
    render_slide(KIND, SEED)
    st.stop()

scene = Scene("practice", [KIND, SEED, SELECTED_POINTS], presentation_mode.get_mode_parameters())
progress = progress_store.read_progress()
kind = QUESTION_KINDS[scene[KIND]]
topic = TOPIC_BY_KIND[kind.name]
question = get_question(kind.name, scene[SEED])
question_id = f"{kind.name}-{scene[SEED]}"
attempt: Attempt = get_session().practice_attempts.setdefault(question_id, Attempt())
attempt.is_first_try_used |= question_id in progress.spent

with st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
    heading_container = st.container()  # filled last, because it counts this run's answer
    if presentation_mode.get_deck_position():
        presenter_controls.mount_controls(Slide(kind.title))
    else:
        render_question_selector(topic, kind.name)
    render_glossary_popover(f"{question.text} {question.hint} {question.solution}")

with st.container(key="scene-practice"):
    with st.container(key="words", gap="xsmall"):
        st.header(kind.title, anchor=False)
        st.markdown(format_prose(question.text))
        render_answer_form(question, question_id, attempt, frozenset(scene[SELECTED_POINTS]))

    with st.container(key="picture", gap=None):
        panels = [panel for panel in (question.plane, TablePanel(question.table)) if panel]
        scene.render_figure(serialize_figure(PanelRow(*panels), caption=""))

    with st.container(key="more", gap="xsmall"):
        st.expander("Hint", key=f"hint-{question_id}").markdown(format_prose(question.hint))
        solution_expander = st.expander("Worked solution", key=f"solution-{question_id}", on_change="rerun")
        solution_expander.markdown(question.solution)
        attempt.is_first_try_used |= bool(solution_expander.open)
        render_navigation(kind, scene[SEED])

newly_solved = [kind.name] if attempt.is_solved else []
with heading_container:
    render_heading("Practice", format_progress(topic, {*progress.solved, *newly_solved}))
progress_store.add_progress(solved=newly_solved, spent=[question_id] if attempt.is_first_try_used else [])
