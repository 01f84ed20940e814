"""The state of a lesson's step: its settings, its answer, and which values the user set manually."""

from pages.classroom.slide_payload import Slide
from pages.course.answer_parameter import MANUAL_PREFIX, SKIP_ANSWER, AnswerParameter, ManualValue
from pages.course.model import (
    Action,
    MultipleChoiceQuestion,
    StepContent,
    StepDefinition,
    StepInputs,
    fill_default_settings,
)
from pages.state.parameters import Seed, SettingValues, Slider, TracedRange
from pages.text.formatting import format_prose
from pages.ui import presentation_mode, progress_store
from pages.ui.scene_state import Scene
from pages.workers.lru import LRUCache

# Shared by all sessions, because a step's text quotes numbers that take time to compute.
_content_cache = LRUCache[StepContent](max_size=300)


def get_scene_name(step: StepDefinition) -> str:
    return f"{step.lesson_path}-{step.name}"


class StepScene(Scene):
    """The scene of one step.

    An answer moves the settings to its example. The values that the user set are also recorded in `manual.*` URL
    parameters, so that they can be restored when the answer is reset.
    """

    def __init__(self, step: StepDefinition) -> None:
        self.step = step
        self.answer_setting = AnswerParameter("answer", "", step.step_id)
        self._manual_settings = {
            setting: ManualValue(MANUAL_PREFIX + setting.name, None, setting)
            for setting in step.settings
            if not isinstance(setting, Seed)  # no answer changes the seed
        }
        traced = [TracedRange("traced", None, setting) for setting in step.settings if isinstance(setting, Slider)]
        settings = [*step.settings, *traced, self.answer_setting, *self._manual_settings.values()]
        super().__init__(get_scene_name(step), settings, {"step": step.name} | presentation_mode.get_mode_parameters())
        if not self.answer:
            self._restore_manual_values()

    @property
    def answer(self) -> str:
        """The selected option's ID, SKIP_ANSWER, or "" if the step is unanswered."""
        return self[self.answer_setting]

    def update_values(self, changes: SettingValues) -> None:
        """Apply `changes`. In an answered step they are recorded as manual, unless they include the answer."""
        super().update_values({})  # apply a pending move first
        if self.answer and self.answer_setting not in changes:
            changes = {**changes, **self._get_manual_changes(changes)}
        super().update_values(changes)

    def load_content(self) -> StepContent:
        """Return the step's content for the current values, and validate the URL's answer against it."""
        content = self._get_cached_content()
        evaluation_id = content.test_evaluation_id
        evaluations = progress_store.get_session_evaluations()
        # A result that came from the URL is not an evaluation by this user.
        if evaluation_id and evaluation_id not in evaluations and self.session_state.is_action_pressed:
            evaluations.append(evaluation_id)
        if self.answer not in ("", SKIP_ANSWER, *content.question.options):
            self.update_values({self.answer_setting: ""})
        if self.answer:
            self._infer_manual_values(content.question)
        return content

    def build_slide(self, question: MultipleChoiceQuestion) -> Slide:
        seeds = [str(self[setting]) for setting in self.settings if isinstance(setting, Seed)]
        poll_key = " ".join([self.step.step_id, *seeds])
        explanation = format_prose(question.explanation)
        return Slide.from_question(self.step.title, poll_key, question, explanation, bool(self.answer))

    def run_action(self, action: Action) -> None:
        self.update_values({})  # apply a pending move first
        self.update_values(action.get_changes(self))
        self.session_state.is_action_pressed = True

    def submit_answer(self, question: MultipleChoiceQuestion, answer: str) -> None:
        """Record `answer`, an option's ID or SKIP_ANSWER, and move the settings to its example."""
        self.update_values({})  # apply a pending move first
        if not self.answer:
            pairs = self._manual_settings.items()
            self.update_values({manual: self[setting] for setting, manual in pairs if self[setting] != setting.default})
        self.apply_example(question.get_example(answer), answer)
        self.session_state.is_answer_submitted = True

    def apply_example(self, example: SettingValues | None, answer: str) -> None:
        """Set the answer, and move the settings to `example` unless it is None."""
        values = {} if example is None else fill_default_settings(example, self.step.settings)
        self.reset_values({**values, self.answer_setting: answer}, keep_other_values=True)

    def is_example_applied(self, example: SettingValues) -> bool:
        values = fill_default_settings(example, self.step.settings)
        return all(self[setting] == value for setting, value in values.items())

    def _get_cached_content(self) -> StepContent:
        values = {setting: self[setting] for setting in self.step.settings if not setting.is_precomputed}
        key = (self.step.step_id, *values.values())
        if content := _content_cache.get(key):
            return content
        is_user_specific = False

        def get_test_evaluations() -> list[str]:
            nonlocal is_user_specific
            is_user_specific = True
            return [*progress_store.read_progress().looks, *progress_store.get_session_evaluations()]

        content = self.step.build_content(StepInputs(values, get_test_evaluations))
        return content if is_user_specific else _content_cache.get_or_create(key, lambda: content)

    def _get_manual_parameters(self) -> dict[str, str]:
        return {setting.name: manual.name for setting, manual in self._manual_settings.items()} if self.answer else {}

    def _get_manual_changes(self, changes: SettingValues) -> SettingValues:
        """Return the manual values that record the user's `changes` to an answered step."""
        manual_changes = {}
        is_new_seed = any(isinstance(setting, Seed) for setting in changes)
        for setting, manual in self._manual_settings.items():
            if setting in changes:
                manual_changes[manual] = changes[setting]
            elif is_new_seed and self[manual] is None and self[setting] != setting.default:
                # Examples depend on the seed, so _infer_manual_values would no longer recognise this value.
                manual_changes[manual] = setting.default
        return manual_changes

    def _infer_manual_values(self, question: MultipleChoiceQuestion) -> None:
        """Record as manual each value that `question` cannot have set. A typed or version 2 URL records none."""
        inferred = {
            manual: self[setting]
            for setting, manual in self._manual_settings.items()
            if self[manual] is None
            and self[setting] != setting.default
            and not question.sets_value(setting, self[setting])
        }
        if inferred:
            self.update_values(inferred)

    def _restore_manual_values(self) -> None:
        """Move any manual values of an unanswered step back to their settings."""
        for setting, manual in self._manual_settings.items():
            if self[manual] is not None:
                self.update_values({setting: self[manual], manual: None})
