"""The playground's scene, and the controls around its figure."""

import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from pages.playground.csv_io import build_drawing_table, parse_drawing_csv
from pages.playground.figure import build_drawing_figure, build_preset_figure
from pages.playground.parameters import (
    COMPARE,
    FIGURE_SETTINGS,
    MODEL_A_SETTINGS,
    MODEL_B_K,
    MODEL_B_SETTINGS,
    POINT_COUNT_PARAMETER,
    PRESET,
    SEED,
    K,
)
from pages.playground.presets import PRESETS
from pages.state.freeform_parameters import DRAWING, MAX_POINTS, DrawnPoints
from pages.state.parameters import Choice, Setting
from pages.text.formatting import format_count
from pages.ui import presentation_mode, url_state
from pages.ui.alerts import show_notice, show_upload_error
from pages.ui.downloads import render_csv_download_button
from pages.ui.scene_state import Scene
from pages.ui.session_cache import run_session_job
from pages.workers.execution import progress_bar


@dataclass
class _PlaygroundSession:
    url_error: str = ""
    url_error_generation_id: str | None = None  # `url_error` is shown until the scene is reset
    upload_error: str = ""
    uploader_key_suffix: str = ""  # a new suffix closes the popover and empties its uploader


def _get_playground_session() -> _PlaygroundSession:
    return st.session_state.setdefault("playground", _PlaygroundSession())


class DrawingScene(Scene):
    def get_url_parameters(self) -> dict[str, str]:
        drawing = self[DRAWING]
        point_count = {} if drawing is None else {POINT_COUNT_PARAMETER: str(len(drawing))}
        return {**self.fixed_parameters, **point_count, **super().get_url_parameters()}


def _list_settings(preset_id: str) -> list[Setting[Any]]:
    query = PRESETS[preset_id].query  # its range depends on the preset
    return [PRESET, SEED, K, *MODEL_A_SETTINGS, COMPARE, MODEL_B_K, *MODEL_B_SETTINGS, query, DRAWING]


def create_scene() -> Scene:
    url_parameters = url_state.read_parameters()
    preset_id = PRESET.parse(url_parameters.get(PRESET.name))
    scene = DrawingScene("draw", _list_settings(preset_id), {"mode": "draw"} | presentation_mode.get_mode_parameters())
    if scene[PRESET] != preset_id:  # an Undo has changed the preset, and so the list of settings
        return create_scene()
    drawing = scene[DRAWING]
    if drawing and not PRESETS[preset_id].contains_points(drawing):
        scene.update_values({DRAWING: None})
    if error := _find_url_error(url_parameters, preset_id):
        session = _get_playground_session()
        session.url_error = error
        session.url_error_generation_id = scene.session_state.generation_id
    return scene


def _find_url_error(url_parameters: dict[str, str], preset_id: str) -> str:
    """Return a message if the drawing in the URL is truncated or invalid, and otherwise an empty string."""
    text = url_parameters.get(DRAWING.name)
    expected = url_parameters.get(POINT_COUNT_PARAMETER, "")
    if text is None and not expected:
        return ""
    advice = "Links are often cut when they are sent in a message. Ask for it again, or for the points as a CSV file."
    points = DRAWING.parse(text)
    if points is None or not PRESETS[preset_id].contains_points(points):
        return f"The link that you opened was cut short or damaged, and its drawing is lost. {advice}"
    if expected.isdecimal() and len(expected) < 4 and len(points) < int(expected):
        return f"The link that you opened was cut short, and held only {len(points)} of {expected} points. {advice}"
    if text != DRAWING.serialize(points):
        return f"The link that you opened was cut short after {format_count(len(points), 'point')}. {advice}"
    if not points and not expected:
        return f"The link that you opened held no points. If it should have, it was cut short. {advice}"
    return ""


def reset_scene(scene: Scene) -> None:
    scene.reset_values({PRESET: scene[PRESET]})


def _switch_preset(scene: Scene, preset_id: str, points: DrawnPoints | None = None) -> None:
    scene.update_values({})  # applies any pending move while the old preset's settings are in place
    scene.settings = _list_settings(preset_id)
    query = PRESETS[preset_id].query
    scene.reset_values({PRESET: preset_id, DRAWING: points, query: query.default}, keep_other_values=True)


def _open_uploaded_drawing(scene: Scene, key: str) -> None:
    session = _get_playground_session()
    if key.endswith(session.uploader_key_suffix) and (file := st.session_state.get(key)):
        try:
            _switch_preset(scene, *parse_drawing_csv(file.getvalue()))
        except ValueError as error:
            session.upload_error = f"{file.name}: {error} Your drawing is unchanged."
        else:
            session.uploader_key_suffix = secrets.token_hex(4)


def _render_selectboxes(scene: Scene, settings: list[Choice], key: str) -> None:
    with st.container(key=key, horizontal=True, gap="xsmall"):
        for setting in settings:
            scene.render_selectbox(setting)


def _render_file_controls(scene: Scene, points: DrawnPoints) -> None:
    session = _get_playground_session()
    with st.container(horizontal=True, gap="xsmall"):
        build_table = partial(build_drawing_table, scene[PRESET], points)
        render_csv_download_button("Save points as CSV", "drawing.csv", build_table)
        with st.popover("Open saved points", key=f"opener-{session.uploader_key_suffix}"):
            key = f"drawing-file-{session.uploader_key_suffix}"
            open_drawing = partial(_open_uploaded_drawing, scene, key)
            if st.file_uploader("A drawing saved from here", key=key, on_change=open_drawing):
                show_upload_error(session.upload_error)


def render_scene(scene: Scene) -> None:
    preset, drawing = PRESETS[scene[PRESET]], scene[DRAWING]
    session = _get_playground_session()
    has_url_error = session.url_error_generation_id == scene.session_state.generation_id
    # The container is always rendered, since adding an element above the figure would remount the figure.
    with st.container(key="damage" if has_url_error else "unseen-damage"):
        if has_url_error:
            show_notice(session.url_error, is_alert=True)

    with st.container(key="scene-draw"):
        with st.container(key="words", gap="xsmall"):
            scene.render_selectbox(PRESET, on_change=partial(_switch_preset, scene))
            scene.render_seed_button(SEED, label="Draw again" if preset.is_random else "Draw the ties again")
        with st.container(key="k"):
            scene.render_slider(K)
        figure_container = st.container(key="picture", gap=None)
        with st.container(key="more", gap="xsmall"):  # before the slow figure, so that a download is up to date
            scene.render_segmented_control(COMPARE)
            is_comparing = scene[COMPARE] == "yes"
            if is_comparing:
                st.subheader("Setting A, with the k above", anchor=False)
            _render_selectboxes(scene, MODEL_A_SETTINGS, "selects")
            if is_comparing:
                st.subheader("Setting B", anchor=False)
                _render_selectboxes(scene, [MODEL_B_K, *MODEL_B_SETTINGS], "selects-b")
            _render_file_controls(scene, preset.generate_points(scene[SEED]) if drawing is None else drawing)
            st.caption(
                f"The link holds your drawing, up to {MAX_POINTS} points. After a reset or a change of board, "
                "**Undo** brings it back. Once you have changed the points, a new seed only settles ties afresh."
            )
            st.expander("Drawing by keyboard").markdown(
                "Tab to the crosshair and move it with the arrow keys, or with **N** and **P** to the next and "
                "previous point. **Enter** uses the chosen tool; on a point, Add picks it up, and Enter again puts it "
                "down. **0** to **5** choose a class, **Delete** removes a point, **Ctrl+Z** undoes and **Ctrl+Y** "
                "redoes."
            )
    with figure_container:
        progress_bar.set(st.empty())
        settings = tuple(setting.serialize(scene[setting]) for setting in FIGURE_SETTINGS)
        if drawing is None:
            figure = build_preset_figure(settings)
        else:
            figure = run_session_job("drawing", (settings, drawing), partial(build_drawing_figure, settings, drawing))
        scene.render_figure(figure)
