"""Presentation mode and its share dialog. test_steps.py checks that every step fits a slide."""

import pytest
import segno
from playwright.sync_api import expect

from pages.course.registry import LESSONS
from tests.e2e.driver import wait_until, wait_until_rendered
from tests.e2e.page_actions import (
    VERDICT,
    expect_heading,
    expect_url_parameter,
    get_button,
    get_slider,
    measure_overflow,
    read_canvas,
)

RECAP_TITLE = "What to take away"


def test_clicker_presents_lesson_on_large_screen(open_page):
    page = open_page("distance-and-scale?present=1", viewport={"width": 1920, "height": 1080})
    for step_name in LESSONS["distance-and-scale"].steps:
        step = page.locator(f".st-key-step-distance-and-scale-{step_name}")
        for selector, key in ((".st-key-options", "b"), (".st-key-verdict", "PageDown")):
            step.locator(selector).wait_for()
            wait_until_rendered(page)
            assert measure_overflow(page) == 0, step_name
            page.keyboard.press(key)
    expect_heading(page, RECAP_TITLE)
    wait_until_rendered(page, has_figure=False)
    expect(page.locator(".st-key-picture")).to_have_count(0)
    page.keyboard.press("PageUp")
    expect(step.locator(".st-key-verdict")).to_be_visible()
    expect_url_parameter(page, "present=1")


@pytest.mark.parametrize("lesson_path", LESSONS)
def test_recap_slide_does_not_scroll(open_page, lesson_path):
    page = open_page(f"{lesson_path}?step=recap&present=1", wait_for="script")
    expect_heading(page, RECAP_TITLE)
    assert measure_overflow(page) == 0


def test_reveal_key_works_with_caps_lock(open_page):
    page = open_page("voting?step=tally&present=1")
    page.keyboard.press("B")
    expect(page.get_by_text(VERDICT)).to_be_visible()


def test_curve_is_hidden_until_revealed(open_page):
    page = open_page("distance-and-scale?s=100&answer=skip")
    get_button(page, "Present").click()
    expect(get_button(page, "Reveal")).to_be_visible()
    wait_until_rendered(page)
    hidden_curve = read_canvas(page, 1)
    for key, multiplier in (("Home", r"0\.1"), ("End", "100")):
        get_slider(page).press(key)
        expect_url_parameter(page, f"s={multiplier}")
    wait_until_rendered(page)
    assert read_canvas(page, 1) == hidden_curve
    get_button(page, "Reveal").click()
    wait_until(lambda: read_canvas(page, 1) != hidden_curve, "the curve to be drawn")


def test_clicker_overrides_focused_slider(open_page):
    page = open_page("distance-and-scale?present=1")
    get_slider(page).press("PageDown")
    expect_url_parameter(page, "step=units")


def test_exit_returns_to_lesson(open_page):
    page = open_page("voting?present=1")
    get_button(page, "Exit").click()
    expect(get_button(page, "Skip to the explanation")).to_be_visible()


def test_share_dialog_has_current_url(open_page):
    page = open_page("ties-and-k?present=1")
    get_slider(page).press("End")
    expect_url_parameter(page, "k=150")
    page.get_by_role("button", name="Share").click()
    dialog = page.get_by_role("dialog")
    shared_url = dialog.locator("pre code").first
    expect(shared_url).to_have_text(page.url)
    expected_qr_code = segno.make_qr(page.url).png_data_uri(scale=4)
    expect(dialog.get_by_role("img", name="QR code")).to_have_attribute("src", expected_qr_code)
    expect(dialog).to_contain_text("Only this computer can open this link")
    dialog.get_by_text("Open in present mode").click()
    expect(shared_url).to_have_text(page.url.replace("&present=1", ""))
