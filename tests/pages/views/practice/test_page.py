import pytest

from pages.course.practice.registry import QUESTION_KINDS, get_question
from tests.support.apptest_helpers import (
    assert_no_exception,
    click_button,
    get_figure_bytes,
    open_page,
    open_parameters,
)

COVER_HART = get_question("cover-hart", 1)


def submit_text(app, text):
    app.text_input[0].set_value(text)
    return click_button(app, "check")


def test_link_opens_every_kind():
    app = open_page("practice")
    for kind_name, kind in QUESTION_KINDS.items():
        open_parameters(app, question=kind_name, seed=77)
        assert app.query_params == {"question": kind_name, "seed": "77"}
        assert app.header[0].value == kind.title


def test_link_gives_every_session_the_same_question():
    first, second = (get_figure_bytes(open_page("practice", question="pick-voters", seed=77)) for _ in range(2))
    assert first == second is not None


@pytest.mark.parametrize("kind_name", ["cover-hart", "pick-voters", "choose-k"])
def test_empty_response_is_not_an_attempt(kind_name):
    app = click_button(open_page("practice", question=kind_name), "check")
    assert "does not count as a try" in app.info[0].value


def test_invalid_text_keeps_the_first_try():
    app = open_page("practice", question="cover-hart")
    assert ":red" not in submit_text(app, ":red[x]").info[0].value
    assert "This one counts" in submit_text(app, f"{100 * COVER_HART.answer:.2f}%").success[0].value
    assert app.caption[0].value.startswith("1 of 2 solved")


def test_distractor_uses_the_first_try():
    app = open_page("practice", question="cover-hart")
    distractor = COVER_HART.distractors[0]
    assert distractor.feedback in submit_text(app, f"{distractor.answer:.3f}").warning[0].value
    assert "fresh one" in submit_text(app, f"{COVER_HART.answer:.3f}").success[0].value


def test_new_question_clears_the_feedback():
    app = submit_text(open_page("practice", question="cover-hart"), f"{COVER_HART.answer:.3f}")
    assert app.success
    assert not click_button(app, "another").success


def test_feedback_echoes_only_the_number():
    app = submit_text(open_page("practice", question="effective-parameters"), ":red[k] = 25")
    assert "You answered 25." in app.success[0].value


def test_topic_opens_its_first_kind():
    app = open_page("practice", question="<b>", seed="x")
    assert_no_exception(app.selectbox(key="topic").set_value("Tuning").run())
    assert app.query_params["question"] == "choose-k"
