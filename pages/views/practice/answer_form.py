"""The input for a practice question's answer, and the feedback on it."""

from dataclasses import dataclass

import streamlit as st

from pages.course.practice.model import Answer, Grade, PracticeQuestion
from pages.course.practice.number_parser import MAX_ANSWER_LENGTH, InvalidAnswerError


@dataclass
class Attempt:
    """A session's state for one question."""

    is_first_try_used: bool = False  # by a wrong answer, or by opening the solution
    is_solved: bool = False  # correct at the first try
    response: Answer | None = None  # the last one graded
    grade: Grade | None = None

    def submit_response(self, question: PracticeQuestion, response: Answer | None) -> None:
        """Grade and record `response`, or raise `InvalidAnswerError`."""
        if response is None:
            raise InvalidAnswerError("Choose one of the options first.")
        is_numeric = isinstance(question.answer, float)
        self.grade = question.grade_answer(question.parse_number(str(response)) if is_numeric else response)
        self.response = response
        self.is_first_try_used |= not self.grade.is_correct
        self.is_solved |= not self.is_first_try_used


def render_answer_form(
    question: PracticeQuestion, question_id: str, attempt: Attempt, selected_indices: frozenset[int]
) -> None:
    """Render the input, grade a submission into `attempt`, and show the feedback until the input changes."""
    response, is_submitted = _render_input(question, question_id, selected_indices)
    try:
        if is_submitted:
            attempt.submit_response(question, response)
    except InvalidAnswerError as error:
        st.info(f"{error} This does not count as a try.")
        return
    if not attempt.grade or attempt.response != response:
        return
    # A form's text can be edited without a rerun, so the feedback repeats the number that was graded.
    echo = f"You answered {question.parse_number(str(response)).text}. " if isinstance(question.answer, float) else ""
    if not attempt.grade.is_correct:
        st.warning(f"**Not quite.** {echo}{attempt.grade.feedback}")
    elif attempt.is_solved:
        st.success(f"**Right.** {echo}This one counts.")
    else:
        st.success(f"**Right.** {echo}Get a fresh one at the first try to master it.")


def _render_input(
    question: PracticeQuestion, question_id: str, selected_indices: frozenset[int]
) -> tuple[Answer | None, bool]:
    """Return the current response, and whether it was submitted in this run."""
    if isinstance(question.answer, frozenset):
        return selected_indices, st.button("Check", "check", type="primary")
    if question.options:
        option = st.radio("Your answer", question.options, index=None, horizontal=True, key=f"option-{question_id}")
        return option, st.button("Check", "check", type="primary")
    with (
        st.form(f"form-{question_id}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
    ):
        text = st.text_input("Your answer", key=f"typed-{question_id}", max_chars=MAX_ANSWER_LENGTH, autocomplete="off")
        return text, st.form_submit_button("Check", key="check", type="primary")
