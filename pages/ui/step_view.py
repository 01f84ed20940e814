"""Render a step, as a lesson page or as a slide: its introduction, figure, controls, question and explanation."""

from functools import lru_cache
from inspect import cleandoc

import streamlit as st

from pages.course.answer_parameter import SKIP_ANSWER
from pages.course.lessons.illustrations import render_illustration
from pages.course.model import Action, MultipleChoiceQuestion, StepContent, WrongOption
from pages.course.routes import resolve_links
from pages.state.parameters import Choice, Seed, SettingValues, Slider
from pages.streamlit_adapter.containers import Container
from pages.text.formatting import format_prose
from pages.ui import presentation_mode
from pages.ui.scene_state import Scene
from pages.ui.step_scene import StepScene
from pages.workers.execution import progress_bar


@lru_cache(2000)
def _format_markdown(text: str) -> str:
    return resolve_links(format_prose(text))


def render_markdown(text: str) -> None:
    """Render a lesson's prose. It is cached for all sessions, so `text` must not hold a user's data."""
    st.markdown(_format_markdown(text))


def render_reset_button(scene: Scene, kept_values: SettingValues) -> None:
    """Render a button that returns `scene` to its defaults, except for `kept_values`."""
    icon = ":material/restart_alt:"
    st.button("Reset", "reset", icon=icon, type="tertiary", on_click=scene.reset_values, args=[kept_values])


# This is not an st.fragment, because a fragment's rerun cannot interrupt a script that is waiting for a job.
def render_step(scene: StepScene, prerequisite_note: str, notes: Container | None) -> tuple[StepContent, Container]:
    """Render the step of `scene`, and return its content and the container below its question.

    Passing a `notes` container makes the step a slide, whose introduction and explanation go into `notes`.
    """
    is_slide = notes is not None
    with st.container(key=f"step-{scene.name}"):  # laid out first, to hold a slow step's progress bar
        introduction = st.container(key="lead", gap="xsmall")
        if not is_slide:
            introduction.header(scene.step.title, anchor=False)
        with st.container(key="figure", gap="xsmall"):
            with st.container(key="picture", gap=None):
                progress_bar.set(st.empty())
                figure = st.container(gap=None)
            control_panel = None if is_slide else st.container(key="control-panel", gap="xxsmall")
        card = st.container(key="card", gap="xsmall")
        footer = st.container(key="after", gap="xsmall")
    content = scene.load_content()
    with notes or introduction:
        _render_introduction(content, prerequisite_note)
    with figure:
        scene.render_figure(content.figure, is_revealed=bool(scene.answer) or presentation_mode.is_figure_only())
    with control_panel or footer:
        _render_controls(scene, content, is_slide)
    with card:
        if scene.answer:
            _render_feedback(scene, content.question, is_slide)
        else:
            _render_question(scene, content.question)
    if scene.answer or is_slide:
        with notes or footer:
            _render_explanation(scene, content, is_slide)
    return content, footer


def _render_introduction(content: StepContent, prerequisite_note: str) -> None:
    if prerequisite_note:
        with st.container(key="prerequisite"):
            render_markdown(prerequisite_note)
    first_paragraph, _, other_paragraphs = _format_markdown(content.introduction).partition("\n\n")
    st.markdown(first_paragraph)
    if content.illustration:
        st.html(render_illustration(content.illustration))
    if content.code:
        st.code(content.code, wrap_lines=True)
    if other_paragraphs:
        st.markdown(other_paragraphs)


def _render_controls(scene: StepScene, content: StepContent, is_slide: bool) -> None:
    with st.container(key="instruction", horizontal=True, vertical_alignment="center", wrap=False):
        if not is_slide:
            st.markdown(format_prose(content.instruction), width="stretch")
        render_reset_button(scene, {scene.answer_setting: scene.answer} if presentation_mode.is_figure_only() else {})
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="xsmall"):
        for control in content.controls:
            match control:
                case Slider():
                    scene.render_slider(control)
                case Choice():
                    scene.render_segmented_control(control)
                case Seed():
                    scene.render_seed_button(control)
                case Action(label=label, is_disabled=is_disabled):
                    st.button(
                        label, "action", on_click=scene.run_action, args=[control], type="primary", disabled=is_disabled
                    )


def _render_question(scene: StepScene, question: MultipleChoiceQuestion) -> None:
    render_markdown(f"**Predict.** {question.text}")
    with st.container(key="options", gap="xxsmall"):
        for option_id, option in question.options.items():
            label = f"**{question.letters[option_id]}**\N{EN SPACE}{format_prose(option.text)}"
            key = f"answer-{option_id}"
            st.button(label, key, on_click=scene.submit_answer, args=[question, option_id], width="stretch")
        is_presenting = presentation_mode.is_presenting()
        st.button(
            "Reveal" if is_presenting else "Skip to the explanation",
            f"answer-{SKIP_ANSWER}",
            on_click=scene.submit_answer,
            args=[question, SKIP_ANSWER],
            type="primary" if is_presenting else "tertiary",
        )


def _render_feedback(scene: StepScene, question: MultipleChoiceQuestion, is_slide: bool) -> None:
    render_markdown(question.text)
    letters = question.letters
    selected = question.options.get(scene.answer)
    if isinstance(selected, WrongOption):
        letter = letters[selected.id]
        prefix = f":red[**Not {letter},**]" if is_slide else f":red[**Not quite.**] You chose {letter},"
        render_markdown(f"{prefix} “{selected.text}”. {selected.feedback}")
        if question.get_example(selected.id) != question.example:
            _render_example_button(scene, "Show me", "show-me", question.get_example(selected.id))
    elif is_slide:  # the poll's bars are labelled only by letter
        lines = [f"Not {letters[option.id]}: {format_prose(option.text)}" for option in question.wrong_options]
        st.caption("  \n".join(lines))
    with st.container(key="verdict", gap="xsmall"):
        correct = question.correct_option
        prefix = ":green[**Right.**] The answer is" if selected is correct else "The answer is"
        render_markdown(f"{prefix} {letters[correct.id]}, “**{format_prose(correct.text)}**”.")
        if is_slide:
            _render_example_button(scene, "Show the answer", "show-me-why", question.example)


def _render_explanation(scene: StepScene, content: StepContent, is_slide: bool) -> None:
    st.subheader("Why", anchor=False)
    render_markdown(content.question.explanation)
    with st.container(horizontal=True, gap="xsmall"):
        if not is_slide:
            _render_example_button(scene, "Show me", "show-me-why", content.question.example)
        for index, (label, example) in enumerate(content.question.extra_examples.items()):
            _render_example_button(scene, label, f"show-me-also-{index}", example)
    if content.expander:
        st.expander(content.expander.title).markdown(cleandoc(content.expander.text))


def _render_example_button(scene: StepScene, label: str, key: str, example: SettingValues | None) -> None:
    if example is None:
        return
    # step_view.css hides the button of an applied example, except on a phone, where it scrolls to the figure.
    status = "applied" if scene.is_example_applied(example) else "unapplied"
    with st.container(key=f"{status}-{key}", width="content"):
        st.button(label, key, icon=":material/visibility:", on_click=scene.apply_example, args=[example, scene.answer])
