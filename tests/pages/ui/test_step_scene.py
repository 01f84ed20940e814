"""Present keeps the settings that the user set, and drops those that an answer or Show me set."""

import pytest

from pages.course.answer_parameter import reset_answer
from tests.support.apptest_helpers import assert_no_exception, click_button, get_progress_update, open_page
from tests.support.step_helpers import STEPS, build_step_content

VERSION_3_LINK = {"step": "pocket", "k": "101", "seed": "7", "answer": "skip", "manual.k": "9"}


def reload_page(path, app):
    return open_page(path, **app.query_params)


def test_present_restores_initial_settings():
    app = open_page("ties-and-k", step="everyone")
    initial = dict(app.query_params)
    assert click_button(app, "answer-skip").query_params["k"] != initial["k"]
    assert click_button(app, "present").query_params == initial | {"present": "1"}


def test_value_set_before_answer_survives_show_me_and_reload():
    app = click_button(click_button(open_page("ties-and-k", step="pocket", k=101), "answer-cleaner"), "show-me")
    assert app.query_params["k"] == "9"
    assert click_button(reload_page("ties-and-k", app), "present").query_params["k"] == "101"


def test_choice_made_after_answer_is_kept():
    app = click_button(open_page("rank-distance", step="maps"), "answer-skip")
    control = app.segmented_control[-1]
    choice = next(setting for setting in STEPS["rank-distance/maps"].settings if setting.name == "map")
    expected = next(option for option in choice.options if option not in (choice.default, control.value))
    assert_no_exception(control.set_value(expected).run())
    assert click_button(click_button(app, "show-me-why"), "present").query_params["map"] == expected


def test_new_seed_does_not_make_example_manual():
    app = open_page("ties-and-k", step="choose")
    initial = dict(app.query_params)
    answer_k = click_button(app, "answer-skip").query_params["k"]
    click_button(app, "seed-of-ties-and-k-choose")
    (slider_value,) = build_step_content("ties-and-k/choose", seed="2").question.example.values()
    assert str(slider_value) != answer_k
    expected = initial | {"seed": "2", "present": "1"}
    assert click_button(reload_page("ties-and-k", app), "present").query_params == expected


def test_presenting_resets_earlier_answer():
    app = open_page("ties-and-k", step="everyone")
    initial = dict(app.query_params)
    for key in ("answer-skip", "next", "present", "back"):
        click_button(app, key)
    assert app.query_params == initial | {"present": "1"}


@pytest.mark.parametrize(("linked_k", "expected_k"), [("101", None), ("21", "21")])
def test_version_2_link_keeps_only_values_outside_examples(linked_k, expected_k):
    app = open_page("ties-and-k", step="pocket", k=linked_k, answer="skip")
    assert reset_answer(app.query_params).get("k") == expected_k


def test_version_3_link_is_preserved():
    app = open_page("ties-and-k", **VERSION_3_LINK)
    assert app.query_params == VERSION_3_LINK
    assert click_button(app, "present").query_params == {"step": "pocket", "k": "9", "seed": "7", "present": "1"}


@pytest.mark.parametrize("answer", ["skip", "cleaner", "a"])
def test_linked_answer_is_not_progress(answer):
    app = click_button(open_page("ties-and-k", step="pocket", answer=answer), "show-me-why")
    assert get_progress_update(app) == {"steps": [], "looks": [], "last": "ties-and-k/pocket?seed=1"}


def test_submitted_answer_is_progress():
    app = click_button(click_button(open_page("ties-and-k", step="pocket", answer="skip"), "reset"), "answer-cleaner")
    assert get_progress_update(app)["steps"] == ["ties-and-k/pocket"]


@pytest.mark.parametrize("answer", ["", "skip"])
def test_linked_test_result_is_not_progress(answer):
    update = get_progress_update(open_page("evaluation", step="sealed", unsealed="standard.rank.9", answer=answer))
    assert update["looks"] == []
    assert "unsealed" not in update["last"]
