"""A step's figure under the mouse, the keyboard and touch."""

import pytest
from playwright.sync_api import expect

from pages.course.lessons.rank_distance.experiments import build_rank_table
from pages.course.lessons.voting.experiments import WEIGHTED_QUERY, compute_vote
from tests.e2e.driver import wait_until, wait_until_rendered
from tests.e2e.page_actions import (
    drag_by_touch,
    expect_url_parameter,
    get_button,
    get_center,
    get_query_handle,
    get_readout,
    get_slider,
    get_slider_point,
    hold_mouse_drag,
    hold_touch_drag,
    read_canvas,
)
from tests.e2e.server_workers import suspend_workers

RECORD_SLIDER_VALUES = """(slider) => {
  window.sliderValues = [];
  slider.addEventListener("keyup", () => sliderValues.push(Number(slider.ariaValueText)));
}"""
READ_CENTER_COLOR = """(canvas) =>
  [...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data].slice(0, 3)"""


def test_figure_follows_slider_before_release(open_page):
    page = open_page("distance-and-scale")
    accuracy = get_readout(page, "Leave-one-out accuracy")
    expect(accuracy).to_have_text("1.00")
    original_plane = read_canvas(page, 0)
    original_curve = read_canvas(page, 1)
    with hold_mouse_drag(page, get_slider_point(page, 1 / 3), get_slider_point(page, 2 / 3)):
        expect(accuracy).to_have_text("0.30")
        assert read_canvas(page, 0) != original_plane
        assert read_canvas(page, 1) != original_curve
        expect_url_parameter(page, "s=1")
    expect_url_parameter(page, "s=10")


def test_arrow_key_reaches_every_k(open_page):
    page = open_page("ties-and-k")
    get_slider(page).evaluate(RECORD_SLIDER_VALUES)
    get_slider(page).press("Home")
    for _ in range(149):
        page.keyboard.press("ArrowRight")
    assert page.evaluate("sliderValues") == list(range(1, 151))
    expect(page.locator(".tally")).to_contain_text("tied vote")
    expect_url_parameter(page, "k=150")


def test_earlier_move_does_not_reset_held_slider(open_page):
    page = open_page("ties-and-k")
    page.mouse.click(*get_slider_point(page, 0))
    with hold_mouse_drag(page, get_slider_point(page, 0), get_slider_point(page, 1), step_count=2):
        expect_url_parameter(page, "k=1")
        wait_until_rendered(page)
        expect(get_readout(page, "k")).to_have_text("150")
    expect_url_parameter(page, "k=150")


def test_dragged_query_is_reproduced_by_url(open_page):
    page = open_page("ties-and-k")
    x, y = get_center(get_query_handle(page))
    with hold_mouse_drag(page, (x, y), (x - 300, y + 60)):
        expect(page.locator(".verdict")).to_have_text("→ setosa")
    expect_url_parameter(page, r"q=1\.\d+_0\.\d+")
    assert read_canvas(open_page(page.url)) == read_canvas(page)


def test_caption_follows_dragged_vector(open_page):
    page = open_page("distance-and-scale?step=cosine")
    a, b, c = (get_center(page.get_by_label(f"Vector {name}")) for name in "abc")
    with hold_mouse_drag(page, b, (a[0], c[1])):
        expect(page.get_by_text("the detour is shorter")).to_be_visible()


def test_zero_vector_is_explained(open_page):
    page = open_page("distance-and-scale?step=cosine&b=0_0")
    expect(page.get_by_text("has no direction")).to_be_visible()


def test_weight_table_matches_core(open_page):
    page = open_page("voting?step=weights&weights=distance&answer=skip")
    vote = compute_vote(3, WEIGHTED_QUERY)
    expected_rows = [
        f"{species}{distance:.2f}{1 / distance:.2f}"
        for species, distance in zip(vote.species, vote.distances, strict=True)
    ]
    expect(page.locator(".board tbody tr")).to_have_text(expected_rows)


def test_rank_table_matches_core(open_page):
    page = open_page("rank-distance?step=by-hand&q=8_9.5&answer=skip")
    expected_distances = [row[-1] for row in build_rank_table((8, 9.5)).rows]
    expect(page.locator(".board tbody td:last-child")).to_have_text(expected_distances)


def test_reset_restores_defaults(open_page):
    page = open_page("ties-and-k?step=iris&k=35")
    get_button(page, "Reset").click()
    expect(get_readout(page, "k")).to_have_text("7")
    expect_url_parameter(page, "k=7")


def test_slider_traces_hidden_curve(open_page):
    page = open_page("distance-and-scale")
    hidden_curve = read_canvas(page, 1)
    for key in ("End", "Home"):
        get_slider(page).press(key)
    expect_url_parameter(page, r"s=0\.1")
    page.locator(".marks").get_by_text("1", exact=True).click()
    expect_url_parameter(page, "s=1")
    wait_until_rendered(page)
    assert read_canvas(page, 1) != hidden_curve


def test_traced_curve_is_reproduced_by_shared_url(open_page):
    page = open_page("distance-and-scale?step=stretch")
    for key in ("End", "Home", "Shift+ArrowRight"):
        get_slider(page).press(key)
    expect_url_parameter(page, r"traced=0\.1_100")
    get_button(page, "Share this view").click()
    shared_url = page.get_by_role("dialog").locator("pre code").first.text_content()
    assert read_canvas(open_page(shared_url), 1) == read_canvas(page, 1)


def test_touch_drags_slider(open_page):
    page = open_page("?k=5", device="phone")
    with hold_touch_drag(page, get_slider_point(page, 0.39), get_slider_point(page, 1)):
        expect(page.locator(".aside")).to_contain_text("60 neighbours")
    expect_url_parameter(page, "k=60")


def test_touch_drags_query(open_page):
    page = open_page("", device="phone")
    get_query_handle(page).scroll_into_view_if_needed()
    x, y = get_center(get_query_handle(page))
    drag_by_touch(page, (x, y), (x + 80, y - 80))
    expect_url_parameter(page, r"q=[67][\d.]*_[45][\d.]*")


def test_canvas_matches_pixel_density(open_page):
    canvas = open_page("", device="phone").locator(".stage > canvas")
    assert canvas.evaluate("(canvas) => canvas.width / canvas.clientWidth") == pytest.approx(2, abs=0.01)


def test_colors_follow_theme(open_page):
    page = open_page("")
    swatch = page.locator(".swatch").first
    assert swatch.evaluate(READ_CENTER_COLOR) == [0, 114, 178]
    page.emulate_media(color_scheme="dark")
    wait_until(lambda: swatch.evaluate(READ_CENTER_COLOR) == [74, 168, 232], "the dark theme's blue")


def test_slow_job_shows_progress_bar(open_page, server_url):
    page = open_page("voting?step=soft&seed=40")
    with suspend_workers(server_url):
        get_button(page, "Draw again").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_hidden()
