"""Helpers that build and inspect a step's content without rendering a page."""

import json
import zlib

from pages.course.model import StepInputs, fill_default_settings
from pages.course.registry import LESSONS
from pages.state.parameters import Slider

STEPS = {step.step_id: step for lesson in LESSONS.values() for step in lesson.steps.values()}


def build_step_content(step_id, **url_parameters):
    step = STEPS[step_id]
    values = {setting: setting.parse(url_parameters.get(setting.name)) for setting in step.settings}
    return step.build_content(StepInputs(values))


def get_answer_parameters(step_id, option_id):
    """Return the URL parameters that the Show me button of an option sets."""
    example = build_step_content(step_id).question.get_example(option_id) or {}
    return {setting.name: setting.serialize(value) for setting, value in example.items()}


def get_answer_settings(step_id, option_id):
    """Return the value of each setting, by name, after an option is chosen."""
    example = build_step_content(step_id).question.get_example(option_id)
    return {setting.name: value for setting, value in fill_default_settings(example, STEPS[step_id].settings).items()}


def decode_figure(figure):
    """Return the JSON part of a serialized figure."""
    return json.loads(zlib.decompress(figure).split(b"\n", 1)[0])


def get_readouts(step_id, **url_parameters):
    """Return a step's readouts, by label, in the slider frame that `url_parameters` selects."""

    def select_frame(value):
        if not isinstance(value, dict):
            return value
        slider = next(setting for setting in STEPS[step_id].settings if isinstance(setting, Slider))
        return slider.select_frame(slider.parse(url_parameters.get(slider.name)), value["each"])

    figure = decode_figure(build_step_content(step_id, **url_parameters).figure)
    return {select_frame(readout["label"]): select_frame(readout["value"]) for readout in figure["readouts"]}


def join_step_text(content):
    """Return a step's introduction, instruction and question as one line."""
    question = content.question
    option_texts = [text for option in question.options.values() for text in (option.text, option.feedback)]
    texts = [content.introduction, content.instruction, question.text, *option_texts, question.explanation]
    return " ".join(" ".join(texts).split())


def count_voters_and_leaders(model, data, query):
    """Return the number of neighbours that vote on `query`, and the number of classes with the most votes."""
    proportions = model.fit(data.X, data.y).predict_proba([query])[0]
    return len(model.voters(query).rows), int((proportions == proportions.max()).sum())
