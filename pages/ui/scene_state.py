"""A scene is a set of settings stored in the URL, so that a reload or a pasted link gives the same figure."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from pages.board.serialization import SerializedFigure
from pages.board.spec import FrameWarnings, SceneState
from pages.state.parameters import Choice, Seed, Setting, SettingValues, Slider
from pages.ui import url_state, widgets
from pages.ui.components import mount_board, mount_state_bridge
from pages.ui.presentation_mode import PRESENT_PARAMETER
from pages.ui.session import get_session


class Scene:
    """Settings that are read from the URL, validated, rendered as controls and written back.

    Create it once in each run, before its controls. `scene[setting]` is a setting's current value.

    Parameters
    ----------
    name : str
        Identifies the scene in the session, in widget keys and in the browser.
    settings : sequence of Setting
    fixed_parameters : mapping of str to str, optional
        URL parameters that none of the scene's controls changes, such as the step.

    Attributes
    ----------
    values : dict
        The parsed values, by setting name.
    session_state : SceneSessionState
        The state that outlives this run.
    """

    def __init__(
        self, name: str, settings: Sequence[Setting[Any]], fixed_parameters: Mapping[str, str] | None = None
    ) -> None:
        self.name = name
        self.settings = settings
        self.fixed_parameters = fixed_parameters or {}
        self.session_state = get_session().scenes[name]
        parameters = url_state.read_parameters()
        self._parse_values({setting.name: parameters.get(setting.name) for setting in settings if setting.is_in_url})
        if self.get_url_parameters() == self.session_state.url_parameters:
            self._parse_values(self.session_state.serialized_values)
        else:  # the scene did not write this URL: a first visit, or Back navigation
            self._start_generation(is_from_url=True)
        self._save_values()
        self._apply_pending_move()
        url_state.write_parameters(self.get_url_parameters())

    def __getitem__[T](self, setting: Setting[T]) -> T:
        return self.values[setting.name]

    def get_url_parameters(self) -> dict[str, str]:
        """Return the URL parameters that reproduce the current values."""
        serialized = {setting.name: setting.serialize(self[setting]) for setting in self.settings if setting.is_in_url}
        return {**self.fixed_parameters, **{name: text for name, text in serialized.items() if text}}

    def update_values(self, changes: SettingValues) -> None:
        """Apply `changes` to the values and the URL, after any pending move. Widget callbacks call it."""
        self._apply_pending_move()
        old = self.session_state.url_parameters or {}
        serialized_changes = {setting.name: setting.serialize(value) for setting, value in changes.items()}
        self._parse_values(self.session_state.serialized_values | serialized_changes)
        self._save_values()
        if self._is_in_current_url():  # an earlier callback of this run may have navigated to another step
            new = self.get_url_parameters()
            url_state.update_parameters({name: new.get(name) for name in new | old if new.get(name) != old.get(name)})

    def reset_values(self, changes: SettingValues, keep_other_values: bool = False) -> None:
        """Apply `changes` and cancel any drag. Other settings return to their defaults, unless `keep_other_values`."""
        defaults = {} if keep_other_values else {setting: setting.default for setting in self.settings}
        self.update_values(defaults | dict(changes))
        self._start_generation(is_from_url=False)

    def render_slider(self, slider: Slider[Any]) -> None:
        mount_board(slider.spec, self._get_key("slider"))

    def render_warnings(self, warnings: FrameWarnings) -> None:
        mount_board(warnings, self._get_key("remarks"))

    def render_segmented_control(self, choice: Choice) -> None:
        key = self._get_key(choice.name)
        widgets.render_segmented_control(choice.label, choice.options, self[choice], key, self._create_setter(choice))

    def render_selectbox(self, choice: Choice, on_change: Callable[[str], None] | None = None) -> None:
        """Render a menu for `choice`. `on_change` replaces the default callback, which sets its value."""
        on_change = on_change or self._create_setter(choice)
        widgets.render_selectbox(choice.label, choice.options, self[choice], self._get_key(choice.name), on_change)

    def render_seed_button(self, seed: Seed, label: str = "Draw again") -> None:
        """Render a button that increments `seed`, and resets the setting that depends on it."""

        def increment_seed() -> None:
            current_value = seed.parse(self.session_state.serialized_values[seed.name])
            changes: dict[Setting[Any], object] = {seed: (current_value + 1) % (seed.MAX_VALUE + 1)}
            if seed.dependent_setting:
                changes[seed.dependent_setting] = seed.dependent_setting.default
            self.update_values(changes)

        with st.container(horizontal=True, vertical_alignment="center", width="content", wrap=False):
            st.button(label, self._get_key(seed.name), icon=":material/casino:", on_click=increment_seed)
            st.caption(f"seed {self[seed]}", width="content")

    def render_figure(
        self,
        figure: SerializedFigure,
        is_revealed: bool = True,
        slider: Slider[Any] | None = None,
        overrides: SettingValues | None = None,
    ) -> None:
        """Render `figure`, and connect it to the scene's values.

        Parameters
        ----------
        figure : SerializedFigure
        is_revealed : bool
            Whether to show the layers that give a question's answer away.
        slider : Slider, optional
            The setting that selects the frame. By default, the scene's first slider.
        overrides : SettingValues, optional
            Values to display instead of the scene's own.
        """
        slider = slider or next((setting for setting in self.settings if isinstance(setting, Slider)), None)
        overrides = overrides or {}
        state = SceneState(
            scene_id=self.name,
            slider_name=slider.name if slider else None,
            values={
                setting.name: setting.to_board(overrides.get(setting, self[setting]))
                for setting in self.settings
                if setting.is_board_controlled
            },
            is_revealed=is_revealed,
            is_presenting=PRESENT_PARAMETER in self.fixed_parameters,
            generation_id=self.session_state.generation_id,
            is_from_url=self.session_state.is_from_url,
            move_sequence=self.session_state.move_sequence,
            url_codecs={
                setting.name: setting.url_codec if setting.is_in_url else "nowhere"
                for setting in self.settings
                if setting.url_codec
            },
            manual_parameters=self._get_manual_parameters(),
        )
        mount_board(figure, self._get_key("picture"))
        mount_state_bridge(state, self._get_key("link"), self._apply_pending_move)

    def _get_manual_parameters(self) -> dict[str, str]:
        """Return `SceneState.manual_parameters`. Only a step has any."""
        return {}

    def _apply_pending_move(self) -> None:
        """Apply the latest move on the board, once: the browser repeats it with every request."""
        state = self.session_state
        move = st.session_state.get(self._get_key("link"), {}).get("move")
        if not move or move["visit"] != state.generation_id or move["stamp"] == state.move_sequence:
            return
        state.move_sequence = move["stamp"]
        changes = {}
        for setting in self.settings:
            if setting.is_board_controlled and setting.name in move["values"]:
                value = setting.from_board(move["values"][setting.name])
                is_changed = setting.serialize(value) != state.serialized_values[setting.name]
                # `values` has every setting. One that was dragged away and back is unchanged, but is in `moved`.
                if is_changed or setting.name in move.get("moved", ()):
                    changes[setting] = value
        self.update_values(changes)

    def _is_in_current_url(self) -> bool:
        parameters = url_state.read_parameters()
        names = self.fixed_parameters.keys() - {PRESENT_PARAMETER}
        return all(parameters.get(name) == self.fixed_parameters[name] for name in names)

    def _create_setter(self, choice: Choice) -> Callable[[str], None]:
        return lambda option: self.update_values({choice: option})

    def _get_key(self, widget_name: str) -> str:
        return f"{widget_name}-of-{self.name}"

    def _parse_values(self, serialized_values: Mapping[str, str | None]) -> None:
        self.values = {setting.name: setting.parse(serialized_values.get(setting.name)) for setting in self.settings}

    def _save_values(self) -> None:
        state = self.session_state
        state.serialized_values = {setting.name: setting.serialize(self[setting]) for setting in self.settings}
        state.url_parameters = self.get_url_parameters()

    def _start_generation(self, is_from_url: bool) -> None:
        self.session_state.generation_id = secrets.token_hex(4)
        self.session_state.is_from_url = is_from_url


def get_last_url_parameters(scene_name: str) -> dict[str, str]:
    """Return the URL parameters with which this session left a scene, or {} if it has not visited it."""
    return get_session().scenes[scene_name].url_parameters or {}


def clear_lesson_scenes(lesson_paths: Iterable[str]) -> None:
    """Discard this session's state for every step of the lessons at `lesson_paths`."""
    prefixes = tuple(f"{path}-" for path in lesson_paths)
    scenes = get_session().scenes
    for name in [name for name in scenes if name.startswith(prefixes)]:
        del scenes[name]
