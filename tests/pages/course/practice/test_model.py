from contextlib import suppress
from decimal import ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest

from pages.course.practice.model import Distractor, PracticeQuestion
from pages.course.practice.number_parser import InvalidAnswerError, parse_number
from pages.course.practice.registry import QUESTION_KINDS

pytestmark = pytest.mark.xdist_group("practice")  # shares the cache of get_questions
NON_NUMERIC_KINDS = ["pick-voters", "pick-after-stretch", "pick-by-rank", "choose-k", "wrong-turn"]
NUMERIC_KINDS = [name for name in QUESTION_KINDS if name not in NON_NUMERIC_KINDS]


def create_question(answer, distractors=(), **fields):
    return PracticeQuestion(answer=answer, distractors=distractors, hint="", solution="", **fields)


def generate_spellings(value, decimal_places):
    """Yield `value` rounded by each rule for halves, with and without trailing zeros, and as a percentage."""
    for rounding in (ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_HALF_DOWN):
        rounded = Decimal(f"{value:.10f}").quantize(Decimal(10) ** -decimal_places, rounding)
        yield f"{rounded:f}"
        yield f"{rounded.normalize():f}"
        if decimal_places > 1:
            yield f"{rounded.scaleb(2):f}%"


@pytest.mark.parametrize("kind_name", NUMERIC_KINDS)
def test_rounded_answer_is_correct(get_questions, kind_name):
    for question in get_questions(kind_name):
        for decimal_places in range(question.decimal_places, 5):
            for text in set(generate_spellings(question.answer, decimal_places)):
                assert question.grade_answer(parse_number(text)).is_correct, (question.answer, text)


@pytest.mark.parametrize("kind_name", NUMERIC_KINDS)
def test_other_number_is_wrong(get_questions, kind_name):
    for question in get_questions(kind_name):
        assert not question.grade_answer(question.answer + 0.31415).is_correct


@pytest.mark.parametrize("kind_name", NUMERIC_KINDS)
def test_coarse_rounding_is_wrong_only_as_a_distractor(get_questions, kind_name):
    for question in get_questions(kind_name):
        for decimal_places in range(1, question.decimal_places):
            for text in set(generate_spellings(question.answer, decimal_places)):
                response = parse_number(text)
                if not any(question.is_match(response, distractor.answer) for distractor in question.distractors):
                    with suppress(InvalidAnswerError):
                        assert question.grade_answer(response).is_correct, (question.answer, text)


@pytest.mark.parametrize("kind_name", NUMERIC_KINDS)
def test_typed_distractor_gets_its_feedback(get_questions, kind_name):
    for question in get_questions(kind_name):
        for distractor in question.distractors:
            for text in set(generate_spellings(distractor.answer, question.decimal_places)):
                assert question.grade_answer(question.parse_number(text)) == (False, distractor.feedback), text


@pytest.mark.parametrize("kind_name", NON_NUMERIC_KINDS)
def test_choice_is_graded(get_questions, kind_name):
    for question in get_questions(kind_name):
        responses = {*question.options, *question.known_answers}
        assert [response for response in responses if question.grade_answer(response).is_correct] == [question.answer]
        for distractor in question.distractors:
            assert question.grade_answer(distractor.answer) == (False, distractor.feedback)


@pytest.mark.parametrize(
    ("answer", "decimal_places", "response"),
    [(2 / 3, 2, 0.66), (2 / 3, 2, 0.7), (0.1638, 3, 0.16), (0.1638, 3, 0.163), (0.455, 3, 0.46), (0.325, 3, 0.33)],
)
def test_low_precision_is_not_an_attempt(answer, decimal_places, response):
    with pytest.raises(InvalidAnswerError, match="close"):
        create_question(answer, decimal_places=decimal_places).grade_answer(response)


def test_missing_percent_sign_is_not_an_attempt():
    with pytest.raises(InvalidAnswerError, match="% sign"):
        create_question(0.255, decimal_places=3).grade_answer(25.5)


def test_distractor_takes_precedence_over_low_precision():
    question = create_question(1.35, [Distractor(1.0, "Feedback")])
    assert question.grade_answer(parse_number("1")) == (False, "Feedback")


@pytest.mark.parametrize(
    "text",
    ["29,160", "29 160", "29\N{NARROW NO-BREAK SPACE}160", "29’160", "29160.", "29,160 distances", "n = 29,160.0"],
)
def test_count_accepts_thousands_separators(text):
    assert create_question(29160.0, decimal_places=0).parse_number(text) == 29160


@pytest.mark.parametrize(("answer", "decimal_places", "text"), [(29160.0, 0, "29.160"), (5.831, 2, "5,831")])
def test_ambiguous_separator_is_rejected(answer, decimal_places, text):
    with pytest.raises(InvalidAnswerError, match="could mark thousands or decimals"):
        create_question(answer, decimal_places=decimal_places).parse_number(text)


@pytest.mark.parametrize(
    ("medium", "expected"),
    [
        ("page", "How far? Give two decimal places, or a fraction."),
        ("homework", "How far? Give two decimal places."),
        ("slide", "How far?"),
    ],
)
def test_instructions_depend_on_medium(medium, expected):
    assert create_question(0.5, prompt="How far?", answer_format="decimal_or_fraction").format_text(medium) == expected
