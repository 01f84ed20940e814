"""Invariants that hold for every step of every lesson."""

import re
from collections import Counter
from functools import cache
from itertools import product

import pytest

from pages.course.answer_parameter import SKIP_ANSWER
from pages.course.glossary import TERMS
from pages.course.lessons import conclusion
from pages.course.model import StepInputs
from pages.course.registry import GUIDED_LESSONS, HIGHLIGHTS, LESSONS
from pages.course.routes import CONCLUSION_PAGE
from pages.export.book.markdown_renderer import render_blocks
from pages.state.freeform_parameters import TextSetting
from pages.state.parameters import Choice, Seed, Slider
from pages.text.formatting import format_prose
from tests.support.step_helpers import STEPS, build_step_content, decode_figure, join_step_text

MALFORMED_VALUES = ("", "nan", "-1e999", "1e12", "<b>x</b>", "1_2_x", "nan_nan", "9" * 5000)
MAX_FIGURE_BYTES = 500_000
MAX_ENUMERATED_OPTIONS = 7
EXAM_TERMS = [
    "overfit", "underfit", "decision boundary", "training error", "test error", "Bayes classifier", "hyperparameter",
    "non-parametric", "lazy learning", "bias–variance trade-off", "curse of dimensionality", "feature scaling",
    "data leakage", "precision", "recall", "cross-validation", "Bayes risk",
]  # fmt: skip

get_default_content = cache(build_step_content)


@pytest.fixture(params=STEPS)
def step(request):
    return STEPS[request.param]


@pytest.fixture
def content(step):
    return get_default_content(step.step_id)


@cache
def build_variants(step_id):
    """Return the step's content for every combination of its choices."""
    step = STEPS[step_id]
    choices = [
        setting
        for setting in step.settings
        if isinstance(setting, Choice) and len(setting.options) <= MAX_ENUMERATED_OPTIONS
    ]
    combinations = product(*(choice.options for choice in choices))
    return [step.build_content(StepInputs(dict(zip(choices, values, strict=True)))) for values in combinations]


def find_frame_counts(value):
    """Return the lengths of all per-frame values in a decoded figure."""
    if isinstance(value, dict):
        return {len(value["each"])} if "each" in value else find_frame_counts(list(value.values()))
    if isinstance(value, list):
        return set().union(*map(find_frame_counts, value))
    return set()


def list_step_texts():
    return [join_step_text(get_default_content(step_id)) for step_id in STEPS]


def test_text_is_independent_of_choices(step, content):
    assert {join_step_text(variant) for variant in build_variants(step.step_id)} == {join_step_text(content)}


def test_figure_size_is_within_limit(step):
    assert max(len(variant.figure) for variant in build_variants(step.step_id)) < MAX_FIGURE_BYTES


def test_frame_count_matches_slider(step):
    expected_counts = {len(setting.values) for setting in step.settings if isinstance(setting, Slider)}
    assert find_frame_counts(decode_figure(build_variants(step.step_id)[-1].figure)) <= expected_counts


def test_step_cannot_read_slider():
    slider = STEPS["voting/tally"].settings[0]
    with pytest.raises(TypeError, match=rf"\b{slider.name}\b"):
        StepInputs()[slider]


def test_text_has_no_formatting_artifacts(content):
    artifacts = r"\b(nan|inf)\b|\bNone\b(?! of)|np\.|\de[-+]\d|[{}](?![^$]*\$)"
    assert not re.search(artifacts, join_step_text(content))
    assert not re.search(r"\b(\d+) of the \1\b", join_step_text(content))


def test_text_does_not_assume_control_state(content):
    assert not re.search("shown now|now shown|as now|now shows", join_step_text(content))


def test_text_has_minimum_length(content):
    assert len(content.introduction.split()) > 45
    assert len(content.question.explanation.split()) > 45


def test_markdown_renders_completely(content):
    expander_text = content.expander.text if content.expander else ""
    unindented_text = expander_text.replace("\n    ", "\n").replace("\n        ", "\n")
    html = render_blocks(f"{format_prose(join_step_text(content))}\n\n{unindented_text}")
    assert not re.search(r"\$|\\\w|\*\*", re.sub("<code.*?</code>", "", html, flags=re.DOTALL))


def test_options_are_distinct(content):
    question = content.question
    assert len({option.text for option in question.options.values()}) == len(question.wrong_options) + 1 >= 2
    assert len({option.feedback for option in question.wrong_options}) == len(question.wrong_options)


def test_option_ids_are_valid(content):
    assert SKIP_ANSWER not in content.question.options
    assert all(re.fullmatch("[a-z-]{2,40}", option_id) for option_id in content.question.options)


def test_examples_round_trip_through_url(step, content):
    question = content.question
    examples = [question.get_example(option_id) or {} for option_id in question.options]
    for example in [*examples, *question.extra_examples.values()]:
        assert set(example) <= {setting for setting in step.settings if not isinstance(setting, Seed)}
        assert {setting: setting.parse(setting.serialize(value)) for setting, value in example.items()} == example


def test_malformed_value_parses_to_default(step):
    for setting, text in product(step.settings, MALFORMED_VALUES):
        is_valid_text = isinstance(setting, TextSetting) and text != ""
        assert setting.parse(text) == setting.default or is_valid_text


def get_correct_letter(question):
    return question.letters[question.correct_option.id]


def get_correct_length_rank(question):
    return sum(len(option.text) < len(question.correct_option.text) for option in question.wrong_options)


@pytest.mark.parametrize("get_cue", [get_correct_letter, get_correct_length_rank])
def test_correct_option_is_not_guessable(get_cue):
    questions = [get_default_content(step_id).question for step_id in STEPS]
    counts = Counter(get_cue(question) for question in questions if len(question.options) == 3)
    assert all(0.2 < count / counts.total() < 0.45 for count in counts.values()), counts


def test_links_have_valid_targets():
    texts = [*list_step_texts(), *conclusion.SECTIONS.values(), *(lesson.advice for lesson in GUIDED_LESSONS.values())]
    targets = set(re.findall(r"\]\((.*?)\)", " ".join(texts)))
    assert len(targets) > 10
    assert targets | set(HIGHLIGHTS) <= {*STEPS, *LESSONS, CONCLUSION_PAGE}


@pytest.mark.parametrize("term", EXAM_TERMS)
def test_exam_term_is_defined_at_first_use(term):
    first_text = next(text for text in map(str.lower, list_step_texts()) if term.lower() in text)
    assert f"**{term.lower()}" in first_text


@pytest.mark.parametrize("term", EXAM_TERMS)
def test_exam_term_is_in_glossary(term):
    assert any(term.lower() in entry.name.lower() for entry in TERMS)
