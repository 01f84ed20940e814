"""The page of every lesson: one step or the recap, below a bar that navigates between them."""

from urllib.parse import urlencode

import streamlit as st

from pages.classroom.slide_payload import Slide
from pages.course.answer_parameter import MANUAL_PREFIX, reset_answer
from pages.course.registry import GUIDED_LESSONS
from pages.course.routes import RECAP_STEP
from pages.state.parameters import Seed
from pages.streamlit_adapter.containers import Container
from pages.ui import presentation_mode, presenter_controls, progress_store, url_state
from pages.ui.glossary_popover import render_glossary_popover
from pages.ui.scene_state import get_last_url_parameters
from pages.ui.step_scene import StepScene, get_scene_name
from pages.ui.step_view import render_step
from pages.ui.widgets import render_heading, render_segmented_control
from pages.views.lesson.recap import RECAP_TITLE, render_recap

lesson = GUIDED_LESSONS[url_state.get_page_path()]
step_titles = {name: step.title for name, step in lesson.steps.items()} | {RECAP_STEP: RECAP_TITLE}
step_names = list(step_titles)


def open_step(step_name: str) -> None:
    """Navigate to a step, with the settings that this session left it with."""
    parameters = {"step": step_name}
    if step_name != RECAP_STEP:
        parameters |= get_last_url_parameters(get_scene_name(lesson.steps[step_name]))
    parameters = presentation_mode.remove_deck_position(parameters)
    was_presented = parameters.pop(presentation_mode.PRESENT_PARAMETER, None)
    if presentation_mode.is_presenting() and not was_presented:
        parameters = reset_answer(parameters)  # the slide must not show the presenter's own earlier answer
    url_state.write_parameters(parameters | presentation_mode.get_mode_parameters())


def render_step_bar(step_name: str) -> tuple[Container | None, Container | None]:
    """Render the title and the navigation. Return the containers for a slide's notes and the presenter's controls."""
    index = step_names.index(step_name)
    is_presenting = presentation_mode.is_presenting()
    is_in_deck = presentation_mode.get_deck_position() is not None
    notes = presenter_slot = None
    with st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if is_presenting:
            caption = lesson.title if is_in_deck else f"{lesson.title}, {index + 1} of {len(step_names)}"
            render_heading(step_titles[step_name], caption)
        else:
            st.container(key="heading", width="stretch" if is_in_deck else "content").title(lesson.title, anchor=False)
        if is_presenting or is_in_deck:
            presenter_slot = st.container(key="presenter-slot", width="content")
        if is_in_deck:  # a deck's notes are in another window, and the browser renders its Back and Next
            return st.container(key="unseen-notes") if is_presenting else None, presenter_slot
        if not is_presenting:
            labels = {name: step.short_label for name, step in lesson.steps.items()} | {RECAP_STEP: "Recap"}
            render_segmented_control("Step", labels, step_name, f"steps-of-{lesson.path}", open_step)
            progress_store.mark_finished_steps([step.step_id for step in lesson.steps.values()])
        elif step_name != RECAP_STEP:
            notes = st.popover("Notes", icon=":material/notes:")
        next_name = step_names[(index + 1) % len(step_names)]
        st.button("Back", "back", on_click=open_step, args=[step_names[index - 1]], disabled=index == 0)
        is_last = step_name == RECAP_STEP
        st.button("Next", "next", on_click=open_step, args=[next_name], disabled=is_last, type="primary")
    return notes, presenter_slot


def render_step_page(step_name: str) -> None:
    scene = StepScene(lesson.steps[step_name])
    notes, presenter_slot = render_step_bar(step_name)
    content, footer = render_step(scene, lesson.prerequisite_notes.get(step_name, ""), notes)
    question = content.question

    def submit_poll_answer(option_id: str) -> None:
        if option_id in question.options:
            scene.submit_answer(question, option_id)

    if presenter_slot:
        with presenter_slot:
            presenter_controls.mount_controls(scene.build_slide(question), submit_poll_answer)
    if not presentation_mode.is_presenting():
        with footer.container(horizontal=True, gap="xsmall"):
            visible_texts = [content.introduction, question.text]
            if scene.answer:
                render_next_button(step_names[step_names.index(step_name) + 1])
                visible_texts.append(question.explanation)
            render_glossary_popover(" ".join(visible_texts))
    if not presentation_mode.is_figure_only():
        save_progress(scene)


def render_next_button(next_name: str) -> None:
    if presentation_mode.get_deck_position():
        presenter_controls.render_deck_next_button()
    else:
        st.button(f"Next: {step_titles[next_name]}", "read-on", type="primary", on_click=open_step, args=[next_name])


def render_recap_page() -> None:
    url_state.write_parameters({"step": RECAP_STEP} | presentation_mode.get_mode_parameters())
    _, presenter_slot = render_step_bar(RECAP_STEP)
    if presenter_slot:
        with presenter_slot:
            presenter_controls.mount_controls(Slide(f"{lesson.title}: {RECAP_TITLE.lower()}"))
    render_recap(lesson)


def save_progress(scene: StepScene) -> None:
    """Store what the user did in `scene`. An answer that came from the URL is neither counted nor resumed."""
    # An opened test set is resumed from the stored evaluations, which hold only the user's own.
    seeds = [setting for setting in scene.settings if isinstance(setting, Seed)]
    excluded = {*scene.fixed_parameters, *(seed.dependent_setting.name for seed in seeds if seed.dependent_setting)}

    def format_route(parameters: dict[str, str]) -> str:
        included = {name: text for name, text in parameters.items() if name.removeprefix(MANUAL_PREFIX) not in excluded}
        return f"{lesson.path}/{scene.step.name}?{urlencode(included)}".rstrip("?")

    progress_store.add_progress(
        steps=[scene.step.step_id] if scene.answer and scene.session_state.is_answer_submitted else [],
        looks=progress_store.get_session_evaluations(),
        last=format_route(reset_answer(scene.get_url_parameters())),
        last_if_done=[scene.step.step_id, format_route(scene.get_url_parameters())],
    )


requested_step = url_state.read_parameters().get("step", "")
if requested_step == RECAP_STEP:
    render_recap_page()
else:
    render_step_page(requested_step if requested_step in step_names else step_names[0])
