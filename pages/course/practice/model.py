"""Practice questions, their generators, and the grading of an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from itertools import combinations
from math import isclose, trunc
from typing import Literal, NamedTuple
from zlib import crc32

from numpy.random import RandomState

from pages.board.spec import PlanePanel, TableData
from pages.course.practice.number_parser import InvalidAnswerError, ParsedNumber, parse_number
from pages.text.formatting import spell_number

type Answer = float | frozenset[int] | str  # a number, the indices of selected points, or one of the options
type Medium = Literal["page", "homework", "slide"]
type QuestionGenerator = Callable[[RandomState], PracticeQuestion | None]

EPSILON = 1e-9  # absorbs floating-point error in comparisons


class Distractor(NamedTuple):
    """The answer that a common mistake produces."""

    answer: Answer
    feedback: str


class Grade(NamedTuple):
    is_correct: bool
    feedback: str


@dataclass(frozen=True, kw_only=True)
class PracticeQuestion:
    """A generated question, answered by typing a number, selecting points or choosing an option.

    Attributes
    ----------
    prompt : str
        Markdown, without the instructions for answering, which `format_text` adds.
    answer : float, frozenset of int or str
    distractors : sequence of Distractor
    hint, solution : str
        Markdown.
    table : TableData, optional
    plane : PlanePanel, optional
    options : sequence of str
        The choices, if `answer` is a string.
    selection : str
        A noun phrase for the points to select, if `answer` is a set.
    decimal_places : int
        The precision to which a numeric answer is graded. 0 is for a count, which must be exact.
    answer_format : {"decimal", "decimal_or_fraction"}, optional
        The form of number that the text asks for.
    """

    prompt: str = ""
    answer: Answer
    distractors: Sequence[Distractor]
    hint: str
    solution: str
    table: TableData | None = None
    plane: PlanePanel | None = None
    options: Sequence[str] = ()
    selection: str = ""
    decimal_places: int = 2
    answer_format: Literal["decimal", "decimal_or_fraction"] | None = None

    @property
    def text(self) -> str:
        return self.format_text("page")

    @property
    def tolerance(self) -> float:
        """The largest error that rounding to `decimal_places` can cause."""
        return 0.5 / 10**self.decimal_places if self.decimal_places else 0

    @property
    def known_answers(self) -> list[Answer]:
        """The correct answer, followed by the distractors' answers."""
        return [self.answer, *(distractor.answer for distractor in self.distractors)]

    @property
    def is_ambiguous(self) -> bool:
        """Whether one response could be taken for two of `known_answers`."""
        return any(self.is_match(*pair, tolerance_factor=3) for pair in combinations(self.known_answers, 2))

    def format_text(self, medium: Medium) -> str:
        """Return the prompt, followed by the instructions for answering that apply in `medium`."""
        sentences = [self.prompt] if self.prompt else []
        if self.selection:
            verb = "In the picture, click" if medium == "page" else "Choose"
            sentences.append(f"{verb} {self.selection}.")
        if self.answer_format and medium != "slide":
            alternative = ", or a fraction" if medium == "page" and self.answer_format == "decimal_or_fraction" else ""
            sentences.append(f"Give {spell_number(self.decimal_places)} decimal places{alternative}.")
        return " ".join(sentences)

    def round_value(self, value: float) -> list[Decimal]:
        """Return `value` rounded to `decimal_places`. A half has two roundings; the worked solution's is first."""
        exact = Decimal(f"{value:.10f}")
        step = Decimal(10) ** -self.decimal_places
        roundings = [
            Decimal(f"{value:.{self.decimal_places}f}"),
            exact.quantize(step, ROUND_HALF_UP),
            exact.quantize(step, ROUND_HALF_DOWN),
        ]
        return list(dict.fromkeys(rounded + 0 for rounded in roundings))  # adding 0 turns -0.00 into 0.00

    def parse_number(self, text: str) -> ParsedNumber:
        """Parse a typed response, or raise `InvalidAnswerError`."""
        has_thousands = any(isinstance(value, float) and value >= 1000 for value in self.known_answers)
        return parse_number(text, is_large_count=has_thousands and self.decimal_places == 0)

    def is_match(self, response: Answer, expected: Answer, tolerance_factor: int = 1) -> bool:
        if isinstance(response, float | int) and isinstance(expected, float | int):
            return abs(response - expected) <= tolerance_factor * self.tolerance + EPSILON
        return response == expected

    def grade_answer(self, response: Answer) -> Grade:
        """Grade `response`. Raise `InvalidAnswerError` if it should not count as an attempt."""
        if self.is_match(response, self.answer):
            return Grade(True, "")
        # This precedes the precision check, because a distractor such as 1 may also be a coarse rounding of the answer.
        if distractor := self._find_distractor(response):
            return Grade(False, distractor.feedback)
        if isinstance(response, float) and isinstance(self.answer, float) and self.decimal_places:
            self._check_precision(response, self.answer)
        if isinstance(response, frozenset) and isinstance(self.answer, frozenset):
            if len(response) != len(self.answer):
                raise InvalidAnswerError(f"Pick {len(self.answer)} on the board; you have picked {len(response)}.")
            return Grade(False, f"You have {len(response & self.answer)} of the {len(self.answer)}. The hint may help.")
        return Grade(False, "Check your working, or open the hint.")

    def _find_distractor(self, response: Answer) -> Distractor | None:
        for distractor in self.distractors:
            roundings = self.round_value(distractor.answer) if isinstance(distractor.answer, float) else []
            if self.is_match(response, distractor.answer) or any(response == float(rounded) for rounded in roundings):
                return distractor
        return None

    def _check_precision(self, response: float, answer: float) -> None:
        """Raise `InvalidAnswerError` if `response` is `answer` with too few decimal places, or without its % sign."""
        if isinstance(response, ParsedNumber):
            decimal_places = response.decimal_places
        else:
            decimal_places = len(f"{response:g}".partition(".")[2])
        if decimal_places is None:
            return

        def is_rounding_of(value: float) -> bool:
            min_decimal_places = 0 if abs(value) >= 1 else 1  # 0 is close to 0.02, but not to 0.4
            return abs(response - value) <= 0.5 * 10 ** -max(decimal_places, min_decimal_places) + EPSILON

        scale = 10**decimal_places
        is_truncated = decimal_places >= 2 and isclose(response, trunc(answer * scale) / scale)
        if is_rounding_of(answer) or is_truncated:
            raise InvalidAnswerError("That is close. Give more decimal places, and round the last.")
        if 0 < answer <= 1 < response and (is_rounding_of(100 * answer) or self.is_match(response / 100, answer)):
            raise InvalidAnswerError("If that is a percentage, add the % sign.")


@dataclass(frozen=True)
class QuestionKind:
    """A family of questions that differ only in their numbers.

    Attributes
    ----------
    name : str
        The ID in links and stored progress, and part of the random seed, so it never changes.
    title : str
    step_id : str
        The step that teaches it.
    generator : callable
        Takes a `RandomState` and returns a question, or None to reject the sample.
    """

    name: str
    title: str
    step_id: str
    generator: QuestionGenerator

    def generate_question(self, seed: int) -> PracticeQuestion:
        """Return the question that `seed` identifies in a link."""
        return self.sample_question(RandomState([crc32(self.name.encode()), seed]))

    def sample_question(self, rng: RandomState) -> PracticeQuestion:
        """Call `generator` until it returns an unambiguous question."""
        while True:
            question = self.generator(rng)
            if question and not question.is_ambiguous:
                return question


def define_kind(name: str, title: str, step_id: str) -> Callable[[QuestionGenerator], QuestionKind]:
    """Return a decorator that wraps a generator in a `QuestionKind`."""
    return lambda generator: QuestionKind(name, title, step_id, generator)
