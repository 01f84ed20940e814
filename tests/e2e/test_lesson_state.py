"""What a step keeps in the browser: a deck's scene, the progress marks, and the scroll position."""

import json

from playwright.sync_api import expect

from tests.e2e.driver import wait_until_rendered
from tests.e2e.page_actions import (
    MAIN,
    NARROW_VIEWPORT,
    expect_slider_value,
    expect_url_parameter,
    get_button,
    get_slider,
    skip_question,
)


def add_to_deck(page):
    """Add the current step to the deck, and return its stored route."""
    page.get_by_role("button", name="+ Add to deck").click()
    return json.loads(page.evaluate("localStorage['knn-lab.decks']"))["decks"][0]["items"][-1]["scene"]


def click_while_scrolled(page, button_text):
    page.locator(MAIN).evaluate("(main) => main.scrollTo(0, 200)")
    expect(page.locator(MAIN)).to_have_js_property("scrollTop", 200)
    get_button(page, button_text).dispatch_event("click")


def expect_scrolled_to_top(page, selector):
    """Wait for the page that contains `selector`, and check its scroll position."""
    expect(page.locator(selector).first).to_be_attached()
    wait_until_rendered(page)
    expect(page.locator(MAIN)).to_have_js_property("scrollTop", 0)


def test_deck_and_slide_keep_only_manual_settings(open_page):
    page = open_page("ties-and-k?step=everyone")
    skip_question(page)
    assert add_to_deck(page) == "ties-and-k/everyone"
    answer_k = get_slider(page).get_attribute("aria-valuetext")
    get_slider(page).press("ArrowLeft")
    get_slider(page).press("ArrowRight")  # the answer's value again, but now set manually
    expect_url_parameter(page, f"manual.k={answer_k}")
    assert add_to_deck(page) == f"ties-and-k/everyone?k={answer_k}"
    get_button(page, "Present").click()
    expect(get_button(page, "Reveal")).to_be_visible()
    expect_slider_value(page, answer_k)


def test_step_bar_ignores_answer_from_url(open_page):
    page = open_page("voting?step=tally&answer=skip")
    finished_steps = page.get_by_role("radio", name="(done)")
    assert "answer" not in page.wait_for_function("localStorage['knn-lab.progress']").json_value()
    expect(finished_steps).to_have_count(0)
    get_button(page, "Reset").click()
    skip_question(page)
    expect(finished_steps).to_have_text(["k neighbours"])
    page.reload()
    expect(finished_steps).to_have_text(["k neighbours"])


def test_navigation_resets_scroll(open_page):
    page = open_page("", viewport=NARROW_VIEWPORT)
    for button_text in ("The short path, in an hour", "Carry on where you left off"):
        click_while_scrolled(page, button_text)
        expect_scrolled_to_top(page, ".st-key-options")
        page.go_back()
        expect_scrolled_to_top(page, ".st-key-carry-on")


def test_next_question_resets_scroll(open_page):
    page = open_page("practice?question=nearest-distance", viewport=NARROW_VIEWPORT)
    click_while_scrolled(page, "Next question")
    expect_scrolled_to_top(page, ".pick")
