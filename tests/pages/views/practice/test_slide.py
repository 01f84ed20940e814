from pages.course.practice.registry import get_question
from tests.support.apptest_helpers import click_button, get_markdown_text, open_page


def test_solution_is_hidden_until_revealed():
    solution = " ".join(get_question("pick-voters", 1).solution.split())
    app = open_page("practice", question="pick-voters", present=1)
    assert solution not in get_markdown_text(app)
    assert solution in get_markdown_text(click_button(app, "answer-skip"))


def test_wrong_option_shows_its_feedback():
    smallest_distractor = min(get_question("cover-hart", 1).distractors)
    app = open_page("practice", question="cover-hart", present=1, answer="a")
    assert smallest_distractor.feedback in get_markdown_text(app)
