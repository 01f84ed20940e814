"""A step's figure in the book, precomputed for every combination of its options."""

import json
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Self

from pages.board.serialization import SerializedFigure
from pages.course.answer_parameter import SKIP_ANSWER
from pages.course.model import Action, StepContent, StepDefinition, StepInputs, fill_default_settings
from pages.state.freeform_parameters import InputSetting
from pages.state.parameters import Choice, PointSetting, Seed, Setting, SettingValues, Slider

SEED_NOTICE = "This page has one prepared sample (seed {}). The kNN Lab app can draw as many as you like."
INPUT_NOTICE = "This page has only the prepared examples. In the kNN Lab app you can also draw or type your own."
ACTION_NOTICE = "This page cannot test your own choice, so its button shows one that we prepared. The kNN Lab app can."


@dataclass(frozen=True)
class BookFigure:
    """A figure with its controls. `examples` holds the values that each answer or "Show me" button sets."""

    step_id: str
    settings: Sequence[Setting[Any]]
    controls: Sequence[Setting[Any] | Action]
    build_variant: Callable[[StepInputs], SerializedFigure]
    instruction: str = ""
    examples: Mapping[str, SettingValues | None] = field(default_factory=dict)

    @classmethod
    def from_step(cls, step: StepDefinition, content: StepContent) -> Self:
        def build_variant(inputs: StepInputs) -> SerializedFigure:
            return step.build_content(inputs).figure

        question = content.question
        examples = {answer: question.get_example(answer) for answer in [*question.options, SKIP_ANSWER]}
        examples.update(question.extra_examples)
        return cls(step.step_id, step.settings, content.controls, build_variant, content.instruction, examples)

    @property
    def name(self) -> str:
        """The stem of the figure's file names."""
        return self.step_id.replace("/", "-")

    @property
    def action(self) -> Action | None:
        return next((control for control in self.controls if isinstance(control, Action)), None)

    @property
    def slider(self) -> Slider[Any] | None:
        return next((control for control in self.controls if isinstance(control, Slider)), None)

    @property
    def choices(self) -> list[Choice]:
        return [control for control in self.controls if isinstance(control, Choice)]

    @property
    def inputs(self) -> list[InputSetting]:
        return [setting for setting in self.settings if isinstance(setting, InputSetting)]

    @property
    def limitation_notice(self) -> str:
        """The text that says what this figure can do only in the app, if anything."""
        if self.action:
            return ACTION_NOTICE
        if self.inputs:
            return INPUT_NOTICE
        return "".join(SEED_NOTICE.format(control.default) for control in self.controls if isinstance(control, Seed))

    def serialize_variants(self) -> str:
        """Return a script that defines every variant. A page at a `file:` URL can load scripts, but cannot fetch."""
        options = self._list_options()
        variants = {}
        for values in product(*options.values()):
            inputs = StepInputs(dict(zip(options, values, strict=True)))
            variants[" ".join(values)] = b64encode(self.build_variant(inputs)).decode()
        return f"(globalThis.knnFigures ??= {{}})[{json.dumps(self.name)}] = {json.dumps(variants)};\n"

    def serialize_spec(self) -> str:
        """Return the JSON that web/figure.js declares as FigureSpec."""
        handles = [setting.build_handle() for setting in self.settings if isinstance(setting, PointSetting)]
        examples = {name: None if values is None else self._to_board(values) for name, values in self.examples.items()}
        return json.dumps(
            {
                "stepId": self.step_id,
                "name": self.name,
                "slider": self.slider and self.slider.spec.to_wire(),
                "handles": [handle.to_wire() for handle in handles],
                "options": {setting.name: values for setting, values in self._list_options().items()},
                "defaults": self._to_board({}),
                "examples": examples,
                "actionValues": self.action and self._to_board(self.action.static_changes),
            }
        )

    def _list_options(self) -> dict[Setting[str], list[str]]:
        """Return the values of each setting that selects a variant."""
        action_values = self.action.static_changes if self.action else {}
        options: dict[Setting[str], list[str]] = {}
        for setting in self.settings:
            if isinstance(setting, Choice):
                # Only the action button can change a choice that has no control.
                has_control = setting in self.choices
                options[setting] = list(setting.options) if has_control else [setting.default, action_values[setting]]
        return options | {setting: list(setting.examples) for setting in self.inputs}

    def _to_board(self, values: SettingValues) -> dict[str, object]:
        all_values = fill_default_settings(values, self.settings)
        return {setting.name: setting.to_board(value) for setting, value in all_values.items()}
