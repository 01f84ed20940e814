"""Live requests for the figure of a step in which the user draws or types. Settings are parsed as in a URL."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from pages.board.serialization import SerializedFigure
from pages.course.model import StepInputs
from pages.course.registry import LESSONS
from pages.state.freeform_parameters import InputSetting

LIVE_STEPS = {
    step.step_id: step
    for lesson in LESSONS.values()
    for step in lesson.steps.values()
    if any(isinstance(setting, InputSetting) for setting in step.settings)
}


@dataclass(frozen=True)
class StepRequest:
    """A request for the figure of the step `step_id`, with the settings in `url_parameters`."""

    step_id: str
    url_parameters: dict[str, str]

    @classmethod
    def parse(cls, message: Mapping[str, object]) -> Self:
        """Validate a decoded message. Raise ValueError for anything that the board could not have sent."""
        match message:
            case {"step": str(step_id), "link": dict(parameters)} if len(message) == 2 and step_id in LIVE_STEPS:
                if all(isinstance(text, str) for text in parameters.values()):
                    return cls(step_id, parameters)
        raise ValueError(f"message must hold only 'step', one of {list(LIVE_STEPS)}, and 'link', an object of strings.")

    def build_figure(self) -> SerializedFigure:
        step = LIVE_STEPS[self.step_id]
        values = {setting: setting.parse(self.url_parameters.get(setting.name)) for setting in step.settings}
        return step.build_content(StepInputs(values)).figure
