"""Restarts, crashes and cleanup. These tests share one instrumented server, under a sub-path, and one restart."""

from contextlib import ExitStack

import pandas as pd
import pytest
from playwright.sync_api import expect

from pages.course.practice.registry import QUESTION_KINDS
from tests.e2e.driver import APP_WITHOUT_WARMUP, find_free_port, run_server, wait_until, wait_until_rendered
from tests.e2e.page_actions import (
    RESUME_TEXT,
    confirm_target,
    download_file,
    expect_heading,
    expect_point_count,
    expect_slider_value,
    expect_url_parameter,
    get_button,
    get_plane_point,
    get_readout,
    get_slider,
    read_canvas,
    select_radio,
    skip_question,
    submit_answer,
    upload_large_table,
    wait_for_error_curve,
)
from tests.e2e.poll_actions import cast_vote, expect_status, get_poll_bar, open_room
from tests.e2e.server_workers import find_workers
from tests.e2e.stored_progress import VERSION_1, build_progress_script, wait_for_progress

INSTRUMENTED_APP = APP_WITHOUT_WARMUP.with_name("instrumented_app.py")
BASE_PATH = "knn/lab"


class RestartableServer:
    def __init__(self):
        self._port = find_free_port()
        self._exit_stack = ExitStack()
        self.origin = f"http://127.0.0.1:{self._port}"
        self.url = f"{self.origin}/{BASE_PATH}"

    def start(self):
        flags = [f"--server.baseUrlPath={BASE_PATH}", "--server.disconnectedSessionTTL=1"]
        with pytest.MonkeyPatch.context() as monkeypatch:
            monkeypatch.setenv("KNN_LAB_WORKERS", "1")
            self._exit_stack.enter_context(run_server(INSTRUMENTED_APP, *flags, port=self._port))

    def stop(self):
        self._exit_stack.close()


@pytest.fixture(scope="module")
def server():
    server = RestartableServer()
    server.start()
    yield server
    server.stop()


def test_history_works_under_sub_path(open_page, server):
    url = f"{server.url}/voting?step=tally&k=5"
    page = open_page(url)
    get_button(page, "Next").click()
    page.locator(".st-key-step-voting-algorithm").wait_for()
    page.go_back()
    expect_slider_value(page, 5)
    assert page.url.startswith(url)


def test_script_error_shows_no_details(open_page, server):
    page = open_page(server.url)
    page.request.get(f"{server.origin}/inject-error")
    page.get_by_role("link", name="Playground", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Something went wrong on the server")
    assert "secret" not in page.inner_text("body")
    get_button(page, "Try again").click()
    expect(get_readout(page, "Points")).to_be_visible()


def test_worker_restarts_after_crash(open_page, server):
    page = open_page(f"{server.url}/voting?step=soft")
    for seed in (2, 3):
        for worker in find_workers(server.url):
            worker.kill()
        get_button(page, "Draw again").click()
        expect(page.get_by_text(f"seed {seed}")).to_be_visible()
        wait_until_rendered(page)
        expect(page.get_by_role("alert")).to_have_count(0)


class TestUpload:
    @pytest.fixture
    def page(self, open_page, server):
        """A lab that has scored an upload large enough for Starlette to spool it to disk, which would fail."""
        page = open_page(f"{server.url}/lab", wait_for="script")
        upload_large_table(page, megabytes=2)
        confirm_target(page)
        select_radio(page, "5 Choose")
        wait_for_error_curve(page)
        select_radio(page, "7 Use")
        select_radio(page, "Take it away")
        expect(get_button(page, "Script and notebook")).to_be_visible()
        assert self.count_uploads(page, server) >= 2
        return page

    @staticmethod
    def count_uploads(page, server):
        return page.request.get(f"{server.origin}/upload-count").json()

    def test_is_released_on_request(self, page, server):
        select_radio(page, "1 Data")
        get_button(page, "Forget my file").click()
        wait_until(lambda: self.count_uploads(page, server) == 0, "the upload to be released")

    def test_is_released_after_disconnect(self, page, server):
        page.goto("about:blank")
        wait_until(lambda: self.count_uploads(page, server) == 0, "the upload to be released")


# A scenario is a generator in three parts: before the server stops, while it is down, and after it has restarted.


def check_progress_is_resumed(open_page, base_url):
    page = open_page(f"{base_url}/voting?step=tally")
    skip_question(page)
    wait_for_progress(page, '["voting/tally"]')
    page.goto("about:blank")
    yield
    yield
    page.goto(base_url)
    expect(page.get_by_text("1 of 7 steps done")).to_be_visible()
    get_button(page, RESUME_TEXT).click()
    expect_heading(page, "Ask several neighbours")


def check_open_home_page_keeps_progress(open_page, base_url):
    page = open_page(base_url, init_script=build_progress_script(VERSION_1))
    expect(page.get_by_text("2 of 7 steps done")).to_be_visible()
    yield
    expect(get_button(page, RESUME_TEXT)).to_be_disabled()
    yield
    expect(get_button(page, RESUME_TEXT)).to_be_enabled()
    wait_until_rendered(page)
    expect(page.get_by_text("2 of 7 steps done")).to_be_visible()
    get_button(page, RESUME_TEXT).click()
    expect_url_parameter(page, "step=soft")


def check_first_attempt_stays_used(open_page, base_url):
    page = open_page(f"{base_url}/practice?question=cover-hart")
    submit_answer(page, 0.999)
    wait_for_progress(page, "cover-hart-1")
    yield
    expect(get_button(page, "Check")).to_be_disabled()
    yield
    expect(get_button(page, "Check")).to_be_enabled()
    wait_until_rendered(page)
    submit_answer(page, QUESTION_KINDS["cover-hart"].generate_question(1).answer)
    expect(page.get_by_text("Get a fresh one")).to_be_visible()


def check_reload_gives_same_figure(open_page, base_url):
    page = open_page(f"{base_url}/playground?board=xor")
    get_slider(page).press("End")
    expect_url_parameter(page, "k=51")
    page.get_by_role("button", name="Clear").click()
    page.locator(".crosshair").press("Enter")
    expect_point_count(page, 1)
    expect_url_parameter(page, "drawn=1")
    expected_canvas = read_canvas(page)
    yield
    yield
    page.reload()
    wait_until_rendered(page)
    assert read_canvas(page) == expected_canvas


def open_drawing(open_page, base_url):
    page = open_page(f"{base_url}/playground?board=blank")
    page.mouse.click(*get_plane_point(page, 0.3, 0.5))
    expect_point_count(page, 1)
    expect_url_parameter(page, "drawn=1")
    return page


def add_point_offline(page):
    expect(page.get_by_text("Connecting", exact=True)).to_be_visible()
    page.locator(".crosshair").dispatch_event("keydown", {"key": "Enter"})
    page.wait_for_function("JSON.parse(sessionStorage.getItem('knn-lab.unsent.draw'))?.values.points.length === 2")


def expect_both_points(page):
    expect_point_count(page, 2)
    expect_url_parameter(page, "drawn=2")
    assert len(pd.read_csv(download_file(get_button(page, "Save points as CSV")))) == 2


def check_offline_point_survives_reconnection(open_page, base_url):
    page = open_drawing(open_page, base_url)
    yield
    add_point_offline(page)
    yield
    expect_both_points(page)


def check_offline_point_survives_reload(open_page, base_url):
    page = open_drawing(open_page, base_url)
    yield
    add_point_offline(page)
    url = page.url
    page.goto("about:blank")
    yield
    page.goto(url)
    expect_both_points(page)


def check_room_can_be_reopened(open_page, base_url):
    slide = open_page(f"{base_url}/practice?question=wrong-turn&present=1")
    phone = open_page(f"{base_url}/join?room={open_room(slide)}", device="phone", wait_for="load")
    cast_vote(phone, "A")
    yield
    expect_status(phone, "Connecting…")
    yield
    expect_status(phone, "the server was restarted")
    expect(get_poll_bar(slide)).to_contain_text("The room has gone")
    slide.get_by_role("button", name="Open it again").click()
    cast_vote(phone, "C")
    expect(get_poll_bar(slide)).to_contain_text("1 vote ·")


RESTART_SCENARIOS = [
    check_progress_is_resumed,
    check_reload_gives_same_figure,
    check_offline_point_survives_reload,
    check_offline_point_survives_reconnection,
    check_open_home_page_keeps_progress,
    check_first_attempt_stays_used,
    check_room_can_be_reopened,
]


@pytest.fixture(scope="module")
def restarted_scenarios(page_pool, server):
    """The generator of each scenario, run up to its last part."""
    with page_pool.lease() as open_page:
        generators = {scenario: scenario(open_page, server.url) for scenario in RESTART_SCENARIOS}
        for change_server_state in (server.stop, server.start):
            for generator in generators.values():
                next(generator)
            change_server_state()
        yield generators


@pytest.mark.parametrize("scenario", RESTART_SCENARIOS)
def test_restart(restarted_scenarios, scenario):
    assert list(restarted_scenarios[scenario]) == []  # runs the last part
