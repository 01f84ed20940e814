"""Progress in the browser's storage: finished steps, practice attempts and test-set evaluations."""

import json

import pytest
from playwright.sync_api import expect

from pages.course.practice.distances import POINT_NAMES
from pages.course.practice.registry import QUESTION_KINDS
from tests.e2e.driver import wait_until_rendered
from tests.e2e.page_actions import (
    RESUME_TEXT,
    download_file,
    expect_heading,
    expect_slider_value,
    expect_url_parameter,
    get_button,
    get_readout,
    navigate_to,
    read_text,
    skip_question,
    submit_answer,
    upload_file,
)
from tests.e2e.stored_progress import VERSION_1, VERSION_2, build_progress_script, read_progress, wait_for_progress

BLOCK_STORAGE = """for (const method of ["getItem", "setItem", "removeItem"])
  Storage.prototype[method] = () => { throw new DOMException("", "SecurityError") }"""


def expect_finished_steps(page, count):
    expect(page.get_by_text(f"{count} of 7 steps done")).to_be_visible()


def pick_correct_voters(page):
    """Answer "pick-voters" at seed 5, and return the button of one of the picked points."""
    for row in QUESTION_KINDS["pick-voters"].generate_question(5).answer:
        point = page.get_by_role("button", name=f"Point {POINT_NAMES[row]}")
        point.click()
    get_button(page, "Check").click()
    return point


def test_progress_can_be_cleared(open_page):
    page = open_page("", init_script=build_progress_script(VERSION_1))
    expect(get_button(page, RESUME_TEXT)).to_be_visible()
    page.get_by_role("button", name="Clear progress").click()
    page.get_by_role("button", name="Yes, clear it").click()
    expect(get_button(page, RESUME_TEXT)).to_have_count(0)
    expect(page.get_by_role("button", name="Yes, clear it")).to_be_hidden()
    assert read_progress(page) is None


def test_version_1_is_read(open_page):
    page = open_page("", init_script=build_progress_script(VERSION_1))
    expect_finished_steps(page, 2)
    expect(page.get_by_text("mastered 1 of 14 topics")).to_be_visible()
    assert read_progress(page) == VERSION_1


def test_version_1_is_upgraded_without_loss(open_page):
    page = open_page("voting?step=weights", init_script=build_progress_script(VERSION_1))
    skip_question(page)
    wait_for_progress(page, "answer=skip")
    progress = read_progress(page)
    expected_changes = {"version": 2, "steps": [*VERSION_1["steps"], "voting/weights"], "looks": []}
    assert progress == VERSION_1 | expected_changes | {"last": progress["last"]}


def test_version_2_is_read(open_page, server_url):
    page = open_page("", init_script=build_progress_script(VERSION_2))
    get_button(page, RESUME_TEXT).click()
    expect_slider_value(page, 7)
    page.goto(f"{server_url}/evaluation?step=sealed")
    expect(page.get_by_text("Test error of k = 9, Rank, scaled by SD")).to_be_visible()


def test_later_version_is_untouched(open_page):
    later_version = {"version": 99, "other": "things"}
    page = open_page("voting", init_script=build_progress_script(later_version))
    skip_question(page)
    assert read_progress(page) == later_version


@pytest.mark.parametrize(
    "text",
    ["{not json", "[]", '{"version": 1, "steps": 7, "solved": [null, {}], "last": "no/where"}'],
    ids=["syntax", "array", "field types"],
)
def test_corrupt_storage_is_replaced(open_page, text):
    page = open_page("voting", init_script=build_progress_script(text))
    skip_question(page)
    navigate_to(page, "kNN Lab")
    expect_finished_steps(page, 1)


def test_blocked_storage_falls_back_to_session(open_page):
    page = open_page("voting", init_script=BLOCK_STORAGE)
    skip_question(page)
    navigate_to(page, "kNN Lab")
    expect_finished_steps(page, 1)
    expect(page.get_by_text("cannot be saved in this browser")).to_be_visible()


def test_progress_reaches_other_tab(open_page, server_url):
    home = open_page("")
    lesson = home.context.new_page()
    lesson.goto(f"{server_url}/voting?step=tally")
    skip_question(lesson)
    expect_finished_steps(home, 1)
    get_button(home, RESUME_TEXT).click()
    expect_heading(home, "Ask several neighbours")


@pytest.mark.parametrize("progress", [VERSION_1, VERSION_2], ids=["version 1", "version 2"])
def test_file_is_loaded(open_page, progress):
    page = open_page("")
    upload_file(page, json.dumps(progress).encode())
    expect_finished_steps(page, 2)
    assert read_progress(page) == {"looks": []} | progress | {"version": 2}


@pytest.mark.parametrize("progress", [VERSION_1, VERSION_2], ids=["version 1", "version 2"])
def test_file_is_saved(open_page, progress):
    page = open_page("", init_script=build_progress_script(progress))
    path = download_file(page.get_by_role("button", name="Save progress to a file"))
    assert json.loads(path.read_bytes()) == {"looks": []} | progress | {"version": 2}


def test_invalid_file_changes_nothing(open_page):
    page = open_page("", init_script=build_progress_script(VERSION_2))
    for content, message in ((b"a,b", "not a progress file"), (b'{"version": 3}', "a later release")):
        upload_file(page, content)
        expect(page.get_by_text(message)).to_be_visible()
    assert read_progress(page) == VERSION_2


def test_first_attempt_counts(open_page):
    page = open_page("practice?question=pick-voters&seed=5")
    pick_correct_voters(page)
    expect(page.get_by_text("This one counts")).to_be_visible()
    assert page.url.endswith("?question=pick-voters&seed=5")
    wait_for_progress(page, "pick-voters")


def test_attempt_after_solution_does_not_count(open_page):
    page = open_page("practice?question=pick-voters&seed=5")
    page.get_by_text("Worked solution").click()
    expect(page.get_by_text("The three smallest")).to_be_visible()
    pick_correct_voters(page)
    expect(page.get_by_text("Get a fresh one")).to_be_visible()


def test_reload_does_not_restore_first_attempt(open_page):
    page = open_page("practice?question=cover-hart")
    page.get_by_text("Worked solution").click()
    wait_for_progress(page, "cover-hart-1")
    page.reload()
    wait_until_rendered(page)
    submit_answer(page, QUESTION_KINDS["cover-hart"].generate_question(1).answer)
    expect(page.get_by_text("Get a fresh one")).to_be_visible()


def test_changed_points_clear_verdict(open_page):
    page = open_page("practice?question=pick-voters&seed=5")
    picked_point = pick_correct_voters(page)
    expect(page.get_by_text("Right.")).to_be_visible()
    picked_point.click()
    expect(page.get_by_text("Right.")).to_have_count(0)


def test_changed_option_clears_verdict(open_page):
    question = QUESTION_KINDS["choose-k"].generate_question(5)
    page = open_page("practice?question=choose-k&seed=5")
    options = page.get_by_role("radiogroup", name="Your answer")
    options.get_by_text(question.answer, exact=True).click()
    get_button(page, "Check").click()
    expect(page.get_by_text("Right.")).to_be_visible()
    options.get_by_text(question.distractors[0].answer, exact=True).click()
    expect(page.get_by_text("Right.")).to_have_count(0)


class TestOpenedTestSet:
    @pytest.fixture
    def page(self, open_page):
        page = open_page("evaluation?step=sealed&k=5")
        get_button(page, "Open the test set").click()
        self.expect_opened(page)
        return page

    @staticmethod
    def expect_opened(page):
        expect(page.get_by_text("Test error of k = 5")).to_be_visible()
        expect(get_button(page, "Open the test set")).to_be_disabled()
        wait_until_rendered(page)

    def test_survives_reset_reload_and_resume(self, page):
        get_button(page, "Reset").click()
        expect_url_parameter(page, "k=1")
        self.expect_opened(page)
        page.reload()
        self.expect_opened(page)
        navigate_to(page, "kNN Lab")
        get_button(page, RESUME_TEXT).click()
        self.expect_opened(page)

    def test_is_counted_until_new_seed(self, page, server_url):
        label = read_text(page.get_by_text("Test error of k = 5"))
        first_error = read_text(get_readout(page, label)).split()[0]
        wait_for_progress(page, "wine-1:")
        page.goto(f"{server_url}/evaluation?step=sealed&unsealed=standard.manhattan.9&answer=skip")
        expect(page.get_by_text("this test set 2 times")).to_be_visible()
        expect(page.get_by_text(f"Only the first look counts: report {first_error}")).to_be_visible()
        get_button(page, "Draw again").click()
        expect(get_readout(page, "Test error")).to_have_text("sealed")
