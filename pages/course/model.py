"""The course as data: lessons, steps and multiple-choice questions.

The lesson page, the slide, the book, the cache warm-up and the tests all read these classes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple

from pages.board.serialization import SerializedFigure
from pages.state.parameters import Choice, Seed, Setting, SettingValues, Slider

LETTERS = "ABCDE"
type StepBuilder = Callable[[StepInputs], StepContent]


@dataclass(frozen=True)
class StepInputs:
    """The values that a step's content may depend on. `inputs[setting]` returns one, or its default.

    Sliders and queries are excluded: the figure holds all their frames, and the text must not change during a drag.

    Attributes
    ----------
    values : mapping of Setting to value
        The step's choices and seed.
    get_test_evaluations : callable
        Returns this user's evaluations on sealed test sets, the earliest first.
    """

    values: SettingValues = field(default_factory=dict)
    get_test_evaluations: Callable[[], Sequence[str]] = list

    def __getitem__[T](self, setting: Setting[T]) -> T:
        if setting.is_precomputed:
            raise TypeError(f"A step cannot depend on {setting.name!r}, which changes in the browser without a rerun.")
        return self.values.get(setting, setting.default)


@dataclass(frozen=True)
class Option:
    """One option of a multiple-choice question.

    Attributes
    ----------
    id : str
        The value of `answer=` in stored links, so it never changes.
    text : str
        Markdown.
    feedback : str
        Markdown that is shown when this option is chosen.
    counterexample : mapping of Setting to value, optional
        Settings that refute this option. The default is the question's `example`.
    """

    id: str
    text: str
    feedback: str = ""
    counterexample: SettingValues | None = None

    @property
    def is_correct(self) -> bool:
        return isinstance(self, CorrectOption)


class CorrectOption(Option):
    """The correct option of a question."""


class WrongOption(Option):
    """An incorrect option."""


class MultipleChoiceQuestion:
    """A question with lettered options: a step's prediction, or a practice question on a slide or in homework.

    Parameters
    ----------
    text : str
        Markdown.
    *options : Option
        In display order. Exactly one is a `CorrectOption`.
    explanation : str
        Markdown that is shown after any answer.
    example : mapping of Setting to value, optional
        The settings that `explanation` describes. None leaves the figure as the user set it.
    extra_examples : mapping of str to settings, optional
        Other settings that `explanation` mentions, by button label.

    Attributes
    ----------
    options : dict of str to Option
        By option ID.
    letters : dict of str to str
        By option ID.
    correct_option : Option
    wrong_options : list of Option
    """

    def __init__(
        self,
        text: str,
        *options: Option,
        explanation: str,
        example: SettingValues | None = None,
        extra_examples: Mapping[str, SettingValues] | None = None,
    ) -> None:
        self.text = text
        self.explanation = explanation
        self.example = example
        self.extra_examples = extra_examples or {}
        self.options = {option.id: option for option in options}
        self.letters = dict(zip(self.options, LETTERS, strict=False))
        (self.correct_option,) = (option for option in options if option.is_correct)
        self.wrong_options = [option for option in options if not option.is_correct]

    def get_example(self, option_id: str) -> SettingValues | None:
        """Return the settings that answering with `option_id` applies to the figure."""
        option = self.options.get(option_id)
        return option.counterexample if option and option.counterexample is not None else self.example

    def sets_value[T](self, setting: Setting[T], value: T) -> bool:
        """Return whether any answer or Show me button sets `setting` to `value`."""
        examples = [*map(self.get_example, self.options), *self.extra_examples.values()]
        return any(
            example and setting in example and setting.serialize(example[setting]) == setting.serialize(value)
            for example in examples
        )


class Action(NamedTuple):
    """A button that changes settings."""

    label: str
    get_changes: Callable[[Any], SettingValues]  # receives the scene, which maps each setting to its current value
    is_disabled: bool
    static_changes: SettingValues  # replaces `get_changes` in the book, which runs no Python


class Expander(NamedTuple):
    """Optional Markdown that is collapsed under a title."""

    title: str
    text: str


@dataclass(frozen=True, kw_only=True)
class StepContent:
    """What a step displays for one `StepInputs`.

    Text is Markdown, in which `[label](lesson/step)` is a link. It may depend on the seed, but on no other setting.

    Attributes
    ----------
    introduction : str
        The text before the question.
    instruction : str
        One line, beside the controls.
    figure : SerializedFigure
    question : MultipleChoiceQuestion
    illustration : str
        The name of a file in `lessons/illustrations`.
    code : str
        A Python listing.
    expander : Expander, optional
        Shown after the explanation.
    controls : sequence of Setting or Action
        The default is the step's sliders, choices and seed.
    test_evaluation_id : str
        Set if the figure shows a sealed test set's result, which the user's progress then records.
    """

    introduction: str
    instruction: str
    figure: SerializedFigure
    question: MultipleChoiceQuestion
    illustration: str = ""
    code: str = ""
    expander: Expander | None = None
    controls: Sequence[Setting[Any] | Action] = ()
    test_evaluation_id: str = ""


class StepDefinition(NamedTuple):
    """A step's metadata, which is available without computing its content."""

    lesson_path: str
    name: str  # the value of `step=` in the URL
    short_label: str  # for the step bar
    title: str
    settings: Sequence[Setting[Any]]
    builder: StepBuilder

    @property
    def step_id(self) -> str:
        return f"{self.lesson_path}/{self.name}"

    def build_content(self, inputs: StepInputs) -> StepContent:
        """Call `builder`, and fill in the default controls."""
        content = self.builder(inputs)
        default_controls = [setting for setting in self.settings if isinstance(setting, Slider | Choice | Seed)]
        return replace(content, controls=content.controls or default_controls)


def fill_default_settings(example: SettingValues, settings: Sequence[Setting[Any]]) -> SettingValues:
    """Return `example` with the default of each of `settings` that it omits, except for the seed."""
    return {setting: setting.default for setting in settings if not isinstance(setting, Seed)} | dict(example)


@dataclass(frozen=True)
class Lesson:
    """A sequence of steps, followed by a recap.

    Attributes
    ----------
    path : str
        The URL path.
    title, summary : str
    duration_minutes : int
    recap : sequence of str
        The main points.
    advice : str
        What to do in practice.
    references : sequence of str
        Further reading.
    steps : dict of str to StepDefinition
        By step name, in order.
    prerequisite_notes : dict of str to str
        By step name: what a user who has skipped earlier steps needs to know.
    """

    path: str
    title: str
    summary: str
    _: KW_ONLY
    duration_minutes: int
    recap: Sequence[str]
    advice: str
    references: Sequence[str]
    steps: dict[str, StepDefinition] = field(default_factory=dict)
    prerequisite_notes: dict[str, str] = field(default_factory=dict)

    def register_step(
        self, name: str, short_label: str, title: str, *settings: Setting[Any]
    ) -> Callable[[StepBuilder], StepDefinition]:
        """Return a decorator that appends a step to the lesson. `settings` are all of the step's URL parameters."""

        def register(builder: StepBuilder) -> StepDefinition:
            return self.steps.setdefault(name, StepDefinition(self.path, name, short_label, title, settings, builder))

        return register
