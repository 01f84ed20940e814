"""A practice question as a slide, with lettered options so that a class can vote on it."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import PanelRow, TablePanel
from pages.classroom.slide_payload import Slide
from pages.course.answer_parameter import SKIP_ANSWER
from pages.course.model import LETTERS, MultipleChoiceQuestion
from pages.course.practice.model import PracticeQuestion
from pages.course.practice.multiple_choice import to_multiple_choice
from pages.course.practice.registry import QUESTION_KINDS, TOPIC_BY_KIND, get_question
from pages.state.parameters import Choice, Seed
from pages.text.formatting import format_prose
from pages.ui import presentation_mode, presenter_controls
from pages.ui.scene_state import Scene
from pages.ui.widgets import render_heading

ANSWER = Choice("answer", "", "Answer", dict.fromkeys([*LETTERS.lower(), SKIP_ANSWER], ""))


def render_slide(kind_setting: Choice, seed_setting: Seed) -> None:
    scene = Scene("practice-slide", [kind_setting, seed_setting, ANSWER], presentation_mode.get_mode_parameters())
    kind = QUESTION_KINDS[scene[kind_setting]]
    seed = scene[seed_setting]
    practice_question = get_question(kind.name, seed)
    question = to_multiple_choice(practice_question, "slide")
    is_revealed = bool(scene[ANSWER])

    def set_answer(option_id: str) -> None:
        scene.update_values({ANSWER: option_id})

    with st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        render_heading(kind.title, f"Practice: {TOPIC_BY_KIND[kind.name]}")
        slide = Slide.from_question(kind.title, f"{kind.name}-{seed}", question, question.explanation, is_revealed)
        presenter_controls.mount_controls(slide, set_answer)
    with st.container(key="step-practice"):
        with st.container(key="card", gap="xsmall"):
            st.markdown(format_prose(question.text))
            if is_revealed:
                _render_feedback(question, scene[ANSWER])
                st.button(
                    "Reset", "reset", icon=":material/restart_alt:", type="tertiary", on_click=set_answer, args=[""]
                )
            else:
                _render_options(question, set_answer)
        with st.container(key="figure", horizontal=True, wrap=False):
            with st.container(key="picture", gap=None):
                scene.render_figure(_build_figure(practice_question, is_revealed))
            if is_revealed:
                st.container(key="solution").markdown(question.explanation)


def _render_options(question: MultipleChoiceQuestion, on_answer: Callable[[str], None]) -> None:
    with st.container(key="options", gap="xxsmall"):
        for option in question.options.values():
            label = f"**{question.letters[option.id]}**\N{EN SPACE}{option.text}"
            st.button(label, f"answer-{option.id}", on_click=on_answer, args=[option.id], width="stretch")
        st.button("Reveal", f"answer-{SKIP_ANSWER}", on_click=on_answer, args=[SKIP_ANSWER], type="primary")


def _render_feedback(question: MultipleChoiceQuestion, option_id: str) -> None:
    chosen = question.options.get(option_id)
    if chosen and not chosen.is_correct:
        st.markdown(f":red[**Not {question.letters[chosen.id]},**] “{chosen.text}”. {chosen.feedback}")
    correct = question.correct_option
    st.container(key="verdict").markdown(f"The answer is {question.letters[correct.id]}, “**{correct.text}**”.")


def _build_figure(question: PracticeQuestion, is_revealed: bool) -> SerializedFigure:
    """Return the table and a read-only plot. The solution replaces the plot, whose data the table also has."""
    table = TablePanel(question.table)
    if is_revealed or not question.plane or not question.plane.points:
        return serialize_figure(PanelRow(table), caption="")
    plane = replace(question.plane, points=replace(question.plane.points, selection_setting=""))
    return serialize_figure(PanelRow(plane, table), caption="")
