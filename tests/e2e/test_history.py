"""Back, Forward and rapid input, judged only by what a user sees."""

import re

import pytest
from playwright.sync_api import expect

from pages.course.registry import LESSONS
from tests.e2e.driver import wait_until_rendered
from tests.e2e.page_actions import (
    expect_heading,
    expect_slider_value,
    expect_url_parameter,
    get_button,
    get_slider,
    navigate_to,
    read_canvas,
    skip_question,
)

TALLY_TITLE = "Ask several neighbours"
# In one task, so that the click always comes while the key press is being debounced.
PRESS_KEY_THEN_CLICK = """(target, slider) => {
  slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true, composed: true }));
  target.click();
}"""
CLICK_NEXT_REPEATEDLY = """async (intervalMs) => {
  window.visitedSteps = [];
  navigation.addEventListener("currententrychange", () => {
    visitedSteps.push(new URLSearchParams(location.search).get("step"));
  });
  for (let i = 0; i < 4; i++) {
    document.querySelector(".st-key-next button").click();
    await new Promise((resolve) => setTimeout(resolve, intervalMs));
  }
}"""


def expect_k(page, k):
    expect_slider_value(page, k)
    expect_url_parameter(page, f"k={k}")


def wait_for_step(page, step_name):
    """Wait until a step of the voting lesson is rendered."""
    page.locator(f".st-key-step-voting-{step_name}").wait_for()
    wait_until_rendered(page)
    expect_url_parameter(page, f"step={step_name}")


def increment_k_then_click(page, target):
    target.evaluate(PRESS_KEY_THEN_CLICK, get_slider(page).element_handle())


def test_only_steps_add_history_entries(open_page):
    page = open_page("voting")
    expected_length = page.evaluate("history.length") + 2
    get_button(page, "Next").click()
    wait_for_step(page, "tally")
    skip_question(page)
    get_slider(page).press("ArrowRight")
    expect_k(page, 4)
    get_button(page, "Next").click()
    wait_for_step(page, "algorithm")
    assert page.evaluate("history.length") == expected_length

    page.go_back()
    expect_heading(page, TALLY_TITLE)
    expect_k(page, 4)
    expect_heading(page, "Why")
    page.go_back()
    expect_url_parameter(page, "step=nearest")
    page.go_forward()
    expect_k(page, 4)
    assert page.evaluate("history.length") == expected_length


def test_first_page_adds_one_history_entry(open_page):
    assert open_page("voting").evaluate("history.length") == 2  # after the page that the tab started with


def test_rapid_back_keeps_forward_entries(open_page):
    page = open_page("voting")
    for step_name in ("tally", "algorithm", "plurality"):
        get_button(page, "Next").click()
        expect_url_parameter(page, f"step={step_name}")
    # Each Back follows the previous one at once, before the server can respond.
    page.evaluate("""async () => {
      for (let i = 0; i < 3; i++) {
        history.back();
        await new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
      }
    }""")
    wait_for_step(page, "nearest")
    page.evaluate("history.go(3)")
    wait_for_step(page, "plurality")


@pytest.mark.parametrize("title", ["Practice", "kNN Lab", "Glossary", "Ties and k"])
def test_back_from_other_page_restores_step(open_page, title):
    page = open_page("regression?step=beyond&k=9")
    expected_url = page.url
    expected_canvas = read_canvas(page)
    navigate_to(page, title)
    wait_until_rendered(page, has_figure=title != "Glossary")
    page.go_back()
    expect_k(page, 9)
    wait_until_rendered(page)
    assert page.url == expected_url
    assert read_canvas(page) == expected_canvas


def test_resume_adds_history_entry(open_page):
    page = open_page("regression?step=beyond&k=9")
    expected_url = page.url
    navigate_to(page, "kNN Lab")
    resume_button = get_button(page, "Carry on where you left off")
    resume_button.click()
    expect(page).to_have_url(expected_url)
    expect_k(page, 9)
    page.go_back()
    expect(resume_button).to_be_visible()


def test_back_from_lesson_restores_question(open_page):
    page = open_page("practice?question=cover-hart&seed=15")
    page.get_by_role("link", name="See it in the lesson").click()
    expect_heading(page, "Consistency")
    page.go_back()
    expect_heading(page, "The Cover–Hart bound")
    expect(page).to_have_url(re.compile(r"/practice\?question=cover-hart&seed=15$"))


def test_next_keeps_pending_key_press(open_page):
    page = open_page("voting?step=tally")
    increment_k_then_click(page, get_button(page, "Next"))
    wait_for_step(page, "algorithm")
    page.go_back()
    expect_heading(page, TALLY_TITLE)
    expect_k(page, 4)


@pytest.mark.parametrize(
    ("button_text", "next_button_text", "expected_k"),
    [("Skip to the explanation", "Next: ", 3), ("Present", "Reveal", 4), ("Reset", "Skip to the explanation", 3)],
)
def test_button_applies_after_pending_key_press(open_page, button_text, next_button_text, expected_k):
    page = open_page("voting?step=tally")
    increment_k_then_click(page, get_button(page, button_text))
    expect(page.get_by_role("button", name=next_button_text)).to_be_visible()
    expect_url_parameter(page, f"k={expected_k}")
    wait_until_rendered(page)
    expect_k(page, expected_k)


def test_share_includes_pending_key_press(open_page):
    page = open_page("voting?step=tally")
    increment_k_then_click(page, get_button(page, "Share this view"))
    expect(page.get_by_role("dialog")).to_contain_text("k=4")
    expect_url_parameter(page, "k=4")


def test_pending_key_press_stays_with_its_page(open_page):
    page = open_page("voting?step=tally")
    increment_k_then_click(page, page.get_by_role("link", name="kNN Lab"))
    expect(page.get_by_role("heading", name="The course")).to_be_visible()
    expect_k(page, 5)
    page.go_back()
    expect_k(page, 4)


@pytest.mark.parametrize("interval_ms", [5, 50])
def test_rapid_next_never_goes_backward(open_page, interval_ms):
    page = open_page("voting")
    page.evaluate(CLICK_NEXT_REPEATEDLY, interval_ms)
    page.locator(".st-key-step-voting-nearest").wait_for(state="detached")
    get_button(page, "Share this view").click()  # the server handles this after every earlier click
    expect(page.get_by_role("dialog")).to_be_visible()
    step_names = list(LESSONS["voting"].steps)
    step_indices = [step_names.index(name) for name in page.evaluate("visitedSteps")]
    assert step_indices == sorted(step_indices)
    assert step_indices[-1] > 0
