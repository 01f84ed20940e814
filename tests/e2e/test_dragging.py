"""A drag updates the figure before its release, and reaches the server's state without a rerun."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.driver import wait_until, wait_until_rendered
from tests.e2e.page_actions import (
    BLOCK_LIVE_SOCKET,
    PLANE,
    download_file,
    drag_by_mouse,
    expect_heading,
    expect_point_count,
    expect_slider_value,
    expect_url_parameter,
    get_button,
    get_center,
    get_plane_point,
    get_query_handle,
    get_readout,
    get_slider,
    get_slider_point,
    hold_mouse_drag,
    navigate_to,
    read_canvas,
    read_text,
    select_radio,
)

COUNT_RERUNS = """
  window.rerunCount = 0;
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (this.url.endsWith("/stream")) rerunCount++;
    send.call(this, data);
  };
"""
# On a slow machine the live socket's response timeout would otherwise fire, and fall back to a rerun.
DISABLE_LONG_TIMERS = """
  const setTimer = setTimeout;
  window.setTimeout = (callback, delay, ...rest) => setTimer(callback, delay >= 3000 ? 1e9 : delay, ...rest);
"""
# A marker is opaque, and the decision regions are translucent.
HAS_MARKER = """(canvas, [x, y]) => {
  const { left, top } = canvas.getBoundingClientRect();
  return canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data[3] === 255;
}"""
# Five points in two distant classes. The point at the centre belongs to the left class.
CENTER_POINT_CODE = "H0FeA"
DRAWING_ROUTE = f"playground?board=blank&k=1&points=1BkDIABkFeAOEDIBOEFeB{CENTER_POINT_CODE}"


def open_counting_reruns(open_page, route):
    page = open_page(route, init_script=COUNT_RERUNS + DISABLE_LONG_TIMERS)
    page.evaluate("rerunCount = 0")
    return page


def get_rerun_count(page):
    return page.evaluate("rerunCount")


def get_plane_center(page):
    """Return the position of the drawing's centre, where the keyboard's crosshair starts."""
    return get_center(page.locator(".crosshair"))


class TestLessonDrag:
    @pytest.fixture
    def page(self, open_page):
        """A step whose slider and query have been dragged."""
        page = open_counting_reruns(open_page, "voting?step=tally&answer=skip")
        expect(get_button(page, "Show me")).to_be_hidden()
        drag_by_mouse(page, get_slider_point(page, 0.2), get_slider_point(page, 1.05))
        drag_by_mouse(page, get_center(get_query_handle(page)), get_plane_point(page, 0.7, 0.3))
        expect(page).not_to_have_url(re.compile(r"q=3_2\.6"))
        return page

    def test_updates_state_without_rerun(self, page):
        parameter = f"k={get_slider(page).get_attribute('aria-valuetext')}"
        expect_url_parameter(page, parameter)
        expect(get_button(page, "Show me")).to_be_visible()
        assert parameter in page.evaluate("localStorage['knn-lab.progress']")
        assert get_rerun_count(page) == 0

    def test_reaches_server_with_next_request(self, page):
        wait_until_rendered(page)
        expected_url = page.url
        expected_canvas = read_canvas(page)
        get_button(page, "Share this view").click()
        expect(page.get_by_role("dialog").locator("pre code").first).to_have_text(expected_url)
        page.reload()
        wait_until_rendered(page)
        assert page.url == expected_url
        assert read_canvas(page) == expected_canvas


def test_move_survives_back_navigation(open_page):
    page = open_page("voting")
    get_button(page, "Next").click()
    expect_heading(page, "Ask several neighbours")
    wait_until_rendered(page)
    get_slider(page).press("ArrowRight")
    expect_url_parameter(page, "k=4")
    page.go_back()
    page.locator(".st-key-step-voting-nearest").wait_for()
    wait_until_rendered(page)
    get_button(page, "Next").click()
    expect_slider_value(page, 4)
    expect_url_parameter(page, "k=4")


class TestPointDrag:
    @pytest.fixture
    def page(self, open_page):
        """A drawing whose central point has been dragged to the other class, with k then changed to 3."""
        page = open_counting_reruns(open_page, DRAWING_ROUTE)
        error = get_readout(page, "Leave-one-out error")
        original_error = read_text(error)
        with hold_mouse_drag(page, get_plane_center(page), get_plane_point(page, 0.88, 0.5)):
            expect(error).not_to_have_text(original_error)
        expect(page).not_to_have_url(re.compile(CENTER_POINT_CODE))
        for _ in range(2):
            get_slider(page).press("ArrowRight")
        expect_url_parameter(page, "k=3")
        return page

    def test_ends_with_exact_figure_without_rerun(self, page, open_page):
        expected_canvas = read_canvas(open_page(page.url))
        wait_until(lambda: read_canvas(page) == expected_canvas, "the exact figure")
        assert get_rerun_count(page) == 0

    def test_survives_navigation(self, page):
        navigate_to(page, "Glossary")
        navigate_to(page, "Playground")
        expect_url_parameter(page, "k=3")
        expect_point_count(page, 5)
        assert CENTER_POINT_CODE not in page.url


def test_dragged_point_is_drawn_at_pointer(open_page):
    page = open_page(DRAWING_ROUTE)
    start = get_plane_center(page)
    end = get_plane_point(page, 0.4, 0.2)

    def list_marked_positions():
        return [position for position in (start, end) if page.locator(PLANE).evaluate(HAS_MARKER, list(position))]

    wait_until(lambda: list_marked_positions() == [start], "a marker at the start only")
    with hold_mouse_drag(page, start, end):
        wait_until(lambda: list_marked_positions() == [end], "a marker at the pointer only")
    wait_until(lambda: list_marked_positions() == [end], "a marker at the end only")


def test_first_edit_of_preset_causes_no_rerun(open_page):
    page = open_counting_reruns(open_page, "playground")
    page.mouse.click(*get_plane_point(page, 0.1, 0.1))
    expect_url_parameter(page, "drawn=121")
    assert get_rerun_count(page) == 0
    get_button(page, "Draw again").click()
    expect_url_parameter(page, "seed=2")
    expect_point_count(page, 121)


class TestLabSlider:
    @pytest.fixture
    def page(self, open_page):
        return open_counting_reruns(open_page, "lab?table=penguins&label=2&features=4&stage=choose&k=1")

    def test_updates_warnings_without_rerun(self, page):
        warning = page.get_by_text("At this k: the model never predicts 'Torgersen'")
        expect(warning).to_have_count(0)
        get_slider(page).press("End")
        expect(warning).to_be_visible()
        expect_url_parameter(page, "k=50")
        assert get_rerun_count(page) == 0

    def test_reaches_experiment_history(self, page):
        get_slider(page).press("End")
        select_radio(page, "3 Features")
        page.get_by_text("Drop rows with gaps").click()
        select_radio(page, "5 Choose")
        page.get_by_text("Tried", exact=True).click()
        page.get_by_label("Go back to").click()
        expect(page.get_by_role("option").first).to_have_text(re.compile("Try 1: .*, k = 50$"))


@pytest.mark.parametrize("init_script", ["", BLOCK_LIVE_SOCKET], ids=["live socket", "no live socket"])
def test_new_point_reaches_download_and_url(open_page, init_script):
    page = open_page(DRAWING_ROUTE, init_script=init_script)
    page.mouse.click(*get_plane_point(page, 0.5, 0.2))
    _header, *rows = download_file(get_button(page, "Save points as CSV")).read_text(encoding="utf-8").splitlines()
    assert len(rows) == 6
    page.mouse.click(*get_plane_point(page, 0.6, 0.2))
    expect_point_count(page, 7)
    expect_url_parameter(page, "drawn=7")
