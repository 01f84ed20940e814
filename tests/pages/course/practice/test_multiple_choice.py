import json
from pathlib import Path

import pytest

from pages.course.practice.multiple_choice import format_answer, to_multiple_choice
from pages.course.practice.registry import QUESTION_KINDS

pytestmark = pytest.mark.xdist_group("practice")  # shares the cache of get_questions
# By kind and seed. The extra seeds of pick-voters have more candidate sets than letters, so their options are sampled.
FROZEN_OPTIONS = json.loads((Path(__file__).parent / "reference" / "slide_options.json").read_bytes())


@pytest.mark.parametrize("kind_name", QUESTION_KINDS)
def test_letters_in_stored_links_keep_their_meaning(kind_name):
    for seed, expected in FROZEN_OPTIONS[kind_name].items():
        options = to_multiple_choice(QUESTION_KINDS[kind_name].generate_question(int(seed)), "slide").options
        assert {letter: option.text for letter, option in options.items()} == dict(zip("abcde", expected, strict=False))


@pytest.mark.parametrize("kind_name", QUESTION_KINDS)
def test_options_are_distinct_and_include_every_known_answer(get_questions, kind_name):
    for question in get_questions(kind_name):
        converted = to_multiple_choice(question, "slide")
        feedback_by_text = {option.text: option.feedback for option in converted.options.values()}
        assert len(feedback_by_text) == len(converted.options)
        assert converted.correct_option.text == format_answer(question, question.answer)
        for distractor in question.distractors:
            assert feedback_by_text[format_answer(question, distractor.answer)] == distractor.feedback


@pytest.mark.parametrize("kind_name", QUESTION_KINDS)
def test_text_omits_page_instructions(get_questions, kind_name):
    text = to_multiple_choice(get_questions(kind_name)[0], "homework").text
    assert "click" not in text
    assert "fraction" not in text


@pytest.mark.parametrize(
    "kind_name", ["rank-distance", "same-score", "effective-parameters", "cost-threshold", "count-distances"]
)
def test_options_of_a_count_are_integers(get_questions, kind_name):
    for question in get_questions(kind_name):
        assert all(option.text.isdecimal() for option in to_multiple_choice(question, "slide").options.values())
