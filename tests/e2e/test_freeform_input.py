"""Drawing a digit, typing a text and dragging a query through the k-d tree."""

import re

from playwright.sync_api import expect

from tests.e2e.page_actions import (
    BLOCK_LIVE_SOCKET,
    drag_by_touch,
    expect_url_parameter,
    get_button,
    get_center,
    get_point,
    get_query_handle,
    get_readout,
    hold_mouse_drag,
)

PREDICTION_LABEL = "k-NN reads"
KEYS_FOR_ZERO = ["Enter", *["ArrowRight"] * 7, *["ArrowDown"] * 12, *["ArrowLeft"] * 7, *["ArrowUp"] * 12, "Enter"]


def get_vertical_stroke(page):
    """Return the start and end of a stroke that draws the digit 1."""
    pad = page.locator(".drawable")
    return get_point(pad, 0.5, 0.1), get_point(pad, 0.5, 0.9)


def test_mouse_drawing_is_classified_and_survives_reload(open_page):
    page = open_page("pictures-and-words")
    prediction = get_readout(page, PREDICTION_LABEL)
    expect(prediction).to_have_text("3")
    with hold_mouse_drag(page, *get_vertical_stroke(page), step_count=12):
        expect(prediction).to_have_text("1")
    expect_url_parameter(page, r"ink=1\.[\w-]{26}")
    page.reload()
    expect(prediction).to_have_text("1")
    page.get_by_role("button", name="Undo").click()
    expect(prediction).to_have_text("–")


def test_keyboard_drawing_is_classified(open_page):
    page = open_page("pictures-and-words")
    prediction = get_readout(page, PREDICTION_LABEL)
    page.get_by_role("button", name="Clear").click()
    expect(prediction).to_have_text("–")
    page.get_by_role("button", name="The pen is up").focus()
    for key in KEYS_FOR_ZERO:
        page.keyboard.press(key)
    expect(prediction).to_have_text("0")
    get_button(page, "Reset").click()
    expect(prediction).to_have_text("3")


def test_touch_drawing_works_without_live_socket(open_page):
    page = open_page("pictures-and-words", device="phone", init_script=BLOCK_LIVE_SOCKET)
    page.locator(".drawable").evaluate("(pad) => pad.scrollIntoView({ block: 'center' })")
    stroke = get_vertical_stroke(page)
    drag_by_touch(page, *stroke)
    expect(get_readout(page, PREDICTION_LABEL)).to_have_text("1")
    assert get_vertical_stroke(page) == stroke, "The page scrolled."


def test_text_is_searched_while_typed(open_page):
    page = open_page("pictures-and-words?step=words")
    text_box = page.get_by_label("Your text")
    nearest_row = page.locator("tbody tr").first
    text_box.clear()
    expect(nearest_row).to_contain_text("There is no word to count")
    text_box.press_sequentially("referee card")
    expect(nearest_row).to_contain_text("Red card")
    page.get_by_text("Cosine", exact=True).click()
    expect(nearest_row).to_contain_text(re.compile(r"card0\.\d\d"))
    text_box.fill("goal " * 100)
    expect(page.get_by_text("That is the limit of 300 characters")).to_be_visible()


def test_typed_text_is_neither_markup_nor_clicker_keys(open_page):
    page = open_page("pictures-and-words?step=words&present=1")
    text = "<img src=x> **b.** referee card"
    text_box = page.get_by_label("Your text")
    text_box.clear()
    text_box.press_sequentially(text)
    expect_url_parameter(page, r"\w+=[^&]*referee\+card")
    page.reload()
    expect(text_box).to_have_value(text)
    expect(page.locator(".st-key-options")).to_be_visible()  # "b" or "." would have revealed the answer
    expect(page.locator(".board img")).to_have_count(0)


def test_tree_search_follows_dragged_query(open_page):
    page = open_page("search?step=prune")
    opened_count = get_readout(page, "Boxes opened")
    expect(opened_count).to_have_text("1 of 32")
    x, y = get_center(get_query_handle(page))
    with hold_mouse_drag(page, (x, y), (x + 9, y - 55)):
        expect(opened_count).to_have_text(re.compile("[2-5] of 32"))
