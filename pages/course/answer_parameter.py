"""The URL parameters of an answered step: the answer, and the values that the user set manually."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pages.state.parameters import Setting

SKIP_ANSWER = "skip"
MANUAL_PREFIX = "manual."
MAX_OPTION_ID_LENGTH = 40
UNAFFECTED_PARAMETERS = ("step", "seed", "present", "figure", "deck")  # no answer changes these
# By step ID, the option IDs that a, b and c stood for in version 1 links. The file never changes.
VERSION_1_ANSWERS: dict[str, list[str]] = json.loads(Path(__file__).with_name("first_answers.json").read_bytes())


@dataclass(frozen=True, eq=False)
class AnswerParameter(Setting[str]):
    """An option ID. It is not validated here, because only the step's content lists the options."""

    step_id: str

    def _parse(self, text: str) -> str:
        option_ids_by_letter = dict(zip("abc", VERSION_1_ANSWERS.get(self.step_id, []), strict=False))
        return option_ids_by_letter.get(text, text[:MAX_OPTION_ID_LENGTH])


@dataclass(frozen=True, eq=False)
class ManualValue[T](Setting[T | None]):
    """The value that the user last gave to `setting`, which an answer or Show me may since have overwritten.

    It is set only while the step is answered. None stands for the default of `setting`.
    """

    setting: Setting[T]

    def serialize(self, value: T | None) -> str:
        return "" if value is None else self.setting.serialize(value)

    def _parse(self, text: str) -> T | None:
        return self.setting.parse(text) if text else None


def reset_answer(parameters: Mapping[str, str]) -> dict[str, str]:
    """Return the URL `parameters` without the answer, and without the changes that answering made to a step.

    `resetAnswer` in classroom/web/routes.js does the same in the browser.
    """
    if "answer" not in parameters or "step" not in parameters:
        return {name: text for name, text in parameters.items() if name != "answer"}
    unaffected = {name: text for name, text in parameters.items() if name in UNAFFECTED_PARAMETERS}
    manual = {
        name.removeprefix(MANUAL_PREFIX): text for name, text in parameters.items() if name.startswith(MANUAL_PREFIX)
    }
    return manual | unaffected
