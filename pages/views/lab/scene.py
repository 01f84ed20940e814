"""The current values of the lab's settings, and those saved for other tables and labels."""

from collections.abc import Hashable, Iterable
from typing import Any

from pages.state.parameters import Setting, SettingValues
from pages.ui import url_state
from pages.ui.scene_state import Scene
from pages.ui.session import get_session
from pages.views.lab import parameters
from pages.views.lab.parameters import COLUMN_SETTINGS, COLUMNS_CHECKSUM, SPLIT, SPLIT_VALUE, STAGE, TABLE
from pages.views.lab.session import get_lab_session


def get_defaults(settings: Iterable[Setting[Any]]) -> SettingValues:
    return {setting: setting.default for setting in settings}


class LabScene(Scene):
    def __init__(self) -> None:
        state = get_session().scenes["lab"]
        current, requested = state.url_parameters, url_state.read_parameters()
        # Back navigation restores an earlier stage's URL. Take only its stage, so that later decisions are kept.
        if current and requested != current and "stage" in requested and requested.get("table") == current.get("table"):
            stage_id = state.serialized_values["stage"] = STAGE.parse(requested["stage"])
            requested = state.url_parameters = current | {"stage": stage_id}
            url_state.write_parameters(requested)
        # The threshold view has another slider, so it needs its own components in the browser.
        is_threshold_view = requested.get("stage") == "choose" and requested.get("view") == "threshold"
        name = "lab-threshold" if is_threshold_view else "lab"
        get_session().scenes[name] = state
        super().__init__(name, parameters.ALL_SETTINGS)

    def get_url_parameters(self) -> dict[str, str]:
        """Return the URL parameters, omitting the split value if it is a value from an uploaded table."""
        url_parameters = super().get_url_parameters()
        if not self[TABLE] and self[SPLIT] not in parameters.ROW_COUNT_SPLITS:
            url_parameters.pop(SPLIT_VALUE.name, None)
        return url_parameters

    def set_values(self, values: SettingValues) -> None:
        """Set `values`, overriding any drag in progress."""
        self.reset_values(values, keep_other_values=True)

    def set_stage(self, stage_id: str) -> None:
        self.set_values({STAGE: stage_id})

    def swap_saved_values(self, settings: list[Setting[Any]], old_key: Hashable, new_key: Hashable) -> SettingValues:
        """Save the values of `settings` under `old_key`. Return those saved under `new_key`, or else the defaults."""
        saved = get_lab_session().saved_settings
        saved[old_key] = {setting: self[setting] for setting in settings}
        return saved.get(new_key, get_defaults(settings))

    def switch_columns(self, checksum: str) -> None:
        """Save any values that were set for other columns, and restore any that were saved for `checksum`."""
        session = get_lab_session()
        if self[COLUMNS_CHECKSUM] not in ("", checksum):
            session.mismatched_columns = (self[TABLE], checksum)
            values = {setting: self[setting] for setting in COLUMN_SETTINGS}
            session.saved_settings[self[TABLE], self[COLUMNS_CHECKSUM]] = values
            self.set_values(get_defaults(COLUMN_SETTINGS))
        restored = session.saved_settings.pop((self[TABLE], checksum), None)
        if restored and not self[parameters.LABEL]:
            self.set_values(restored)

    def switch_table(self, table_name: str) -> None:
        """Open `table_name`, or the upload if it is empty, with the values that it had when it was last open."""
        values = self.swap_saved_values(parameters.FILE_SETTINGS, self[TABLE], table_name)
        self.set_values({**values, TABLE: table_name, STAGE: "question"})
