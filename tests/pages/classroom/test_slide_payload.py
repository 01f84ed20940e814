import re
from dataclasses import asdict

import pytest

from pages.classroom.messages import parse_question
from pages.classroom.slide_payload import Slide
from tests.support.step_helpers import STEPS, build_step_content


@pytest.mark.parametrize("step_id", STEPS)
def test_question_is_plain_text_that_a_room_accepts(step_id):
    slide = Slide.from_question(STEPS[step_id].title, step_id, build_step_content(step_id).question, "", False)
    question = parse_question(asdict(slide.question))
    assert not re.search(r"\*\*|[$\\{}]|\w_\w", " ".join([question.text, *question.options]))
