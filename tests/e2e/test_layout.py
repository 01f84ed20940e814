"""Layout at other screen sizes, and in an iframe. test_steps.py measures every step at the usual sizes."""

import pytest
from playwright.sync_api import expect

from tests.e2e.page_actions import expect_slider_value, get_slider, measure_overflow, read_text

LIST_CLIPPED_BUTTONS = """() => [...document.querySelectorAll("[data-testid=stMain] button p")].filter((label) => {
  const [inner, outer] = [label, label.closest("button")].map((element) => element.getBoundingClientRect());
  return inner.right > outer.right || inner.height > outer.height || label.scrollWidth > label.clientWidth + 1;
}).map((label) => label.textContent)"""


@pytest.mark.parametrize(
    "route", ["voting?step=weights", "evaluation?step=sealed", "distance-and-scale?step=new-data", ""]
)
def test_buttons_are_not_clipped_on_large_screen(open_page, route):
    page = open_page(route, viewport={"width": 1920, "height": 1080})
    assert page.evaluate(LIST_CLIPPED_BUTTONS) == []


def test_navigation_order(open_page):
    navigation = open_page("").get_by_test_id("stTopNav")
    titles = ["kNN Lab", "Lessons", "Practice"]
    x_positions = [navigation.get_by_text(title, exact=True).first.bounding_box()["x"] for title in titles]
    assert x_positions == sorted(x_positions)


def test_iframe_snippet_shows_only_figure(open_page, server_url):
    page = open_page("ties-and-k?step=iris&k=35")
    page.get_by_role("button", name="Share this view").click()
    page.get_by_text("Put this figure in a course page").click()
    snippet = read_text(page.locator("code", has_text="<iframe"))
    page.goto(f"{server_url}/_stcore/health")
    page.evaluate("(html) => (document.body.innerHTML = html)", f'<div style="width: 700px">{snippet}</div>')
    iframe = page.frame_locator("iframe")
    expect_slider_value(iframe, 35)
    expect(get_slider(iframe)).to_be_in_viewport()
    expect(iframe.get_by_text("Predict.")).to_be_hidden()
    expect(iframe.locator(".board[data-frame]")).to_be_visible()
    assert measure_overflow(iframe) == 0


def test_landscape_phone_shows_figure_with_slider(open_page):
    page = open_page("ties-and-k?step=iris", viewport={"width": 844, "height": 390})
    page.locator(".st-key-figure").evaluate("(figure) => figure.scrollIntoView()")
    expect(page.locator(".board")).to_be_in_viewport(ratio=0.99)
    expect(get_slider(page)).to_be_in_viewport(ratio=1)
    plane_box = page.locator(".plane .stage").bounding_box()
    assert plane_box["width"] > 300
    assert plane_box["height"] > 200
