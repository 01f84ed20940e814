"""Convert a practice question to multiple choice, for slides and homework."""

from itertools import combinations
from zlib import crc32

from numpy.random import RandomState

from pages.course.model import LETTERS, CorrectOption, MultipleChoiceQuestion, WrongOption
from pages.course.practice.distances import format_point_names
from pages.course.practice.model import EPSILON, Answer, Medium, PracticeQuestion


def format_answer(question: PracticeQuestion, answer: Answer) -> str:
    """Return `answer` as an option's text. All of a question's numbers get one format, so none stands out."""
    if isinstance(answer, frozenset):
        noun = "Points" if len(answer) > 1 else "Point"
        return f"{noun} {format_point_names(answer)}"
    if isinstance(answer, str):
        return answer
    are_all_integers = all(
        isinstance(value, float) and abs(value - round(value)) < EPSILON for value in question.known_answers
    )
    decimal_places = 0 if are_all_integers else question.decimal_places
    return f"{answer:z.{decimal_places}f}".replace("-", "−")


def _sample_selections(question: PracticeQuestion, selection_size: int) -> list[Answer]:
    """Return the known selections, padded with random ones so that a point's frequency does not reveal the answer."""
    assert question.table
    known = [answer for answer in question.known_answers if isinstance(answer, frozenset)]
    point_count = len(question.table.rows) - 1  # the last row is the query
    candidate_indices = range(point_count) if selection_size == 1 else sorted(frozenset().union(*known))
    all_selections = map(frozenset, combinations(candidate_indices, selection_size))
    unused = [selection for selection in all_selections if selection not in known]
    # Stored slide links name options by letter, so this seed must not change, and test_multiple_choice.py freezes the
    # result. To reword the solution of pick-voters, keep its present text as the seed.
    order = RandomState(crc32(question.solution.encode())).permutation(len(unused))
    selections = known + [unused[index] for index in order]
    return [*sorted(selections[: len(LETTERS)], key=sorted)]


def to_multiple_choice(question: PracticeQuestion, medium: Medium) -> MultipleChoiceQuestion:
    """Return `question` with lettered options, in an order that does not reveal the correct one."""
    if isinstance(question.answer, frozenset):
        answers = _sample_selections(question, len(question.answer))
    else:
        answers = list(question.options) or sorted(question.known_answers)
    feedback_by_answer = dict(question.distractors)
    options = []
    for letter, answer in zip(LETTERS.lower(), answers, strict=False):
        option_type = CorrectOption if answer == question.answer else WrongOption
        options.append(option_type(letter, format_answer(question, answer), feedback_by_answer.get(answer, "")))
    return MultipleChoiceQuestion(question.format_text(medium), *options, explanation=question.solution)
