"""Axe, keyboard and phone use. test_steps.py runs axe on the lessons' steps."""

import pytest
from playwright.sync_api import expect

from pages.course.registry import LESSONS
from tests.e2e.axe import find_axe_violations, find_dark_theme_violations
from tests.e2e.driver import wait_until_rendered
from tests.e2e.page_actions import (
    PLANE,
    VERDICT,
    drag_by_touch,
    expect_slider_value,
    expect_url_parameter,
    get_center,
    get_query_handle,
    get_slider,
    get_slider_point,
    measure_horizontal_overflow,
    use_narrow_viewport,
)

# Each route, and what to wait for.
ROUTES = {
    "": "figure",
    "consistency?present=1": "figure",
    "consistency?step=recap": "script",
    "distance-and-scale?step=helps&answer=b": "figure",
    "ties-and-k?step=software&answer=skip": "figure",
    "practice?question=pick-voters": "figure",
    "playground?compare=yes": "figure",
    "lab": "script",
    "lab?table=penguins&label=1&stage=features": "script",
    "lab?table=breast-cancer&label=31&stage=choose": "figure",
    "lab?table=penguins&label=1&stage=use": "script",
    "lab?table=penguins&label=1&stage=use&view=code": "script",
    "teach": "script",
    "glossary": "script",
    "when-to-use": "script",
}
MAX_TAB_PRESSES = 60
HAS_FOCUS_RING = """(element) => {
  const { outlineStyle, boxShadow } = getComputedStyle(element);
  return outlineStyle !== "none" || boxShadow !== "none";
}"""
WATCH_SCROLL_END = """() => {
  window.hasScrollEnded = false;
  addEventListener("scrollend", () => (hasScrollEnded = true), { capture: true, once: true });
}"""


class TestEveryPage:
    @pytest.fixture(scope="class", params=ROUTES)
    @classmethod
    def page(cls, request, page_pool):
        with page_pool.lease() as open_page:
            page = open_page(request.param, wait_for=ROUTES[request.param])
            page.emulate_media(reduced_motion="reduce")
            yield page

    def test_no_axe_violations(self, page):
        assert find_axe_violations(page) == []

    def test_fits_phone(self, page):
        with use_narrow_viewport(page):
            assert measure_horizontal_overflow(page) == 0

    def test_dark_theme_contrast(self, page):
        assert find_dark_theme_violations(page) == []


def test_answer_scrolls_verdict_into_view_on_phone(open_page):
    page = open_page("linear", device="phone")
    for step_name in LESSONS["linear"].steps:
        step = page.locator(f".st-key-step-linear-{step_name}")
        expect(step.locator("h2")).to_be_in_viewport()
        step.locator(".st-key-options button").first.tap()
        expect(page.get_by_text(VERDICT).first).to_be_in_viewport()
        page.locator(".st-key-read-on button").tap()


class TestSliderOnPhone:
    @pytest.fixture
    def page(self, open_page):
        return open_page("ties-and-k?step=everyone&k=150&answer=skip", device="phone")

    def test_step_button_changes_k_by_one(self, page):
        page.get_by_role("button", name="One step down").tap()
        expect_url_parameter(page, "k=149")

    def test_vertical_swipe_only_scrolls(self, page):
        page.locator(".st-key-figure").scroll_into_view_if_needed()
        plane = page.locator(PLANE)
        assert plane.bounding_box()["height"] > 200
        original_url = page.url
        curve = page.locator(".curve canvas[role=img]")
        for get_start in (lambda: get_slider_point(page, 0.3), lambda: get_center(curve)):
            x, y = get_start()
            original_top = plane.bounding_box()["y"]
            page.evaluate(WATCH_SCROLL_END)
            drag_by_touch(page, (x, y), (x + 3, y - 90))
            page.wait_for_function("hasScrollEnded")
            assert plane.bounding_box()["y"] < original_top - 30
        expect_slider_value(page, 150)
        assert page.url == original_url

    def test_show_me_restores_example_in_viewport(self, page):
        get_slider(page).scroll_into_view_if_needed()
        page.touchscreen.tap(*get_slider_point(page, 0))
        expect_url_parameter(page, "k=1")
        page.get_by_role("button", name="Show me").tap()
        expect_url_parameter(page, "k=149")
        expect(page.locator(PLANE)).to_be_in_viewport(ratio=0.9)
        expect(get_slider(page)).to_be_in_viewport()


def test_phone_menu_closes(open_page):
    page = open_page("voting", device="phone")
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap()
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()


def focus_by_tab(target):
    """Press Tab until `target` has the focus, and check that it shows a focus ring."""
    for _ in range(MAX_TAB_PRESSES):
        target.page.keyboard.press("Tab")
        if target.evaluate("(element) => element.matches(':focus-visible')"):
            assert target.evaluate(HAS_FOCUS_RING)
            return
    pytest.fail(f"{MAX_TAB_PRESSES} presses of Tab did not reach {target}.")


def test_step_works_by_keyboard(open_page):
    page = open_page("voting?step=tally")
    focus_by_tab(page.locator(".st-key-options button").first)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not quite")).to_be_visible()
    expect(page.locator(".st-key-card")).to_be_focused()
    wait_until_rendered(page)

    original_description = page.locator(PLANE).get_attribute("aria-label")
    focus_by_tab(get_slider(page))
    page.keyboard.press("ArrowRight")
    expect_url_parameter(page, "k=2")
    expect(page.locator(PLANE)).not_to_have_attribute("aria-label", original_description)

    focus_by_tab(get_query_handle(page))
    page.keyboard.press("ArrowUp")
    expect_url_parameter(page, r"q=3_2\.7")

    focus_by_tab(page.locator(".st-key-next button"))
    page.keyboard.press("Enter")
    expect_url_parameter(page, "step=algorithm")
