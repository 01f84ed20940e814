"""Locators, gestures, measurements and assertions that the browser tests share."""

import re
from contextlib import contextmanager

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.e2e.driver import wait_until_rendered

MAIN = "[data-testid=stMain]"
PLANE = ".plane canvas[role=img]"
RESUME_TEXT = "Carry on where you left off"
VERDICT = re.compile("The answer is [A-D],")
NARROW_VIEWPORT = {"width": 360, "height": 720}
MIN_DRAWN_CANVAS_LENGTH = 10_000  # the data URL of a blank canvas is shorter
# An init script that makes every connection to the live socket fail.
BLOCK_LIVE_SOCKET = """
  window.WebSocket = class extends WebSocket {
    constructor(url, ...rest) { super(String(url).replace(/live$/, "no-such-route"), ...rest); }
  };
"""


def get_button(page, text):
    """Return the button that shows `text`, with or without an icon."""
    return page.get_by_role("button").filter(has=page.get_by_text(text, exact=True))


def get_button_by_name(page, name):
    """Return the button whose accessible name is exactly `name`."""
    return page.get_by_role("button", name=name, exact=True)


def click_button(page, name):
    get_button_by_name(page, name).click()


def get_heading(page, text):
    return page.get_by_role("heading", name=text, exact=True)


def get_slider(page):
    return page.get_by_role("slider")


def get_query_handle(page):
    return page.locator("button.handle")


def get_readout(page, label):
    """Return the element that holds the value of the readout called `label`."""
    return page.locator(".readout", has=page.get_by_text(label, exact=True)).locator(".number")


def get_point(locator, x_proportion, y_proportion):
    """Return the viewport coordinates of a point, given as proportions of the element's width and height."""
    box = locator.bounding_box()
    return box["x"] + x_proportion * box["width"], box["y"] + y_proportion * box["height"]


def get_center(locator):
    return get_point(locator, 0.5, 0.5)


def get_plane_point(page, x_proportion, y_proportion):
    return get_point(page.locator(PLANE), x_proportion, y_proportion)


def get_slider_point(page, proportion):
    """Return the viewport coordinates of the slider's thumb when it is at `proportion` of its range."""
    slider = page.locator("#slider")
    box = slider.bounding_box()
    thumb_width = slider.evaluate("(node) => 1.4 * parseFloat(getComputedStyle(node).fontSize)")
    return box["x"] + thumb_width / 2 + proportion * (box["width"] - thumb_width), box["y"] + box["height"] / 2


def read_canvas(page, index=0):
    """Return the pixels of the figure's panel `index`, as a data URL."""
    return page.locator(".stage > canvas").nth(index).evaluate("(canvas) => canvas.toDataURL()")


def read_text(locator):
    """Return the element's text. `inner_text` would be empty while a rerun hides the element as stale."""
    expect(locator).to_be_visible()
    return locator.text_content()


def measure_horizontal_overflow(page):
    return page.locator(MAIN).evaluate("(main) => main.scrollWidth - main.clientWidth")


def measure_overflow(page):
    """Return the number of pixels by which the page can scroll, in whichever direction that is greater."""
    return page.locator(MAIN).evaluate(
        "(main) => Math.max(main.scrollHeight - main.clientHeight, main.scrollWidth - main.clientWidth)"
    )


def expect_url_parameter(page, pattern):
    """Wait until one `name=value` pair of the URL matches the regular expression `pattern`."""
    page.wait_for_function("(pattern) => RegExp(pattern).test(location.search)", arg=f"[?&]{pattern}(&|$)")


def expect_heading(page, text):
    get_heading(page, text).wait_for()


def expect_slider_value(page, value):
    expect(get_slider(page)).to_have_attribute("aria-valuetext", str(value))


def expect_point_count(page, count):
    """Wait until the playground has drawn `count` points."""
    expect(get_readout(page, "Points")).to_have_text(f"{count} of 400")
    wait_until_rendered(page)


def navigate_to(page, title):
    """Go to the page called `title` through the navigation bar."""
    link = page.get_by_role("link", name=title, exact=True).first
    if not link.is_visible():
        page.get_by_text("Lessons", exact=True).filter(visible=True).first.click()
        link = page.get_by_role("menuitem", name=title)
    link.click()
    expect_heading(page, title)


def skip_question(page):
    get_button(page, "Skip to the explanation").click()
    expect_heading(page, "Why")
    wait_until_rendered(page)


def submit_answer(page, value):
    """Enter and check a numeric answer to a practice question."""
    page.get_by_label("Your answer").fill(f"{value:.3f}")
    get_button(page, "Check").click()


def select_radio(page, name):
    page.get_by_role("radio", name=name).click()


def confirm_target(page):
    """Accept the lab's suggested target column."""
    get_button(page, "Yes, predict this column").click()
    expect_heading(page, "What makes two rows alike?")


def wait_for_error_curve(page):
    """Wait until the lab has drawn its cross-validation curve."""
    page.get_by_text("Cross-validation error, k =").wait_for()
    wait_until_rendered(page)


def upload_file(page, content, name="table.csv"):
    """Upload `content`, which is bytes or a DataFrame, to the page's last file input."""
    buffer = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "text/csv", "buffer": buffer})


def upload_large_table(page, megabytes):
    """Upload a table of about `megabytes` that is fast to score, since nearly all of it is one column of free text."""
    row_count = 300
    remarks = [f"{row} " + "so " * (megabytes * 10**6 // (3 * row_count)) for row in range(row_count)]
    labels = ["a", "b"] * (row_count // 2)
    upload_file(page, pd.DataFrame({"remarks": remarks, "x": np.arange(row_count) ** 1.5, "label": labels}))


def download_file(button):
    """Click `button`, and return the path of the file that it downloads."""
    with button.page.expect_download() as download:
        button.click()
    return download.value.path()


@contextmanager
def hold_mouse_drag(page, start, end, step_count=6):
    """Drag the mouse from `start` to `end`, and release its button on exit."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=step_count)
    yield
    page.mouse.up()


def drag_by_mouse(page, start, end):
    with hold_mouse_drag(page, start, end):
        pass


@contextmanager
def hold_touch_drag(page, start, end, step_count=8):
    """Drag a touch point from `start` to `end`, and end the touch on exit."""
    devtools = page.context.new_cdp_session(page)
    for step in range(step_count + 1):
        x, y = (first + (last - first) * step / step_count for first, last in zip(start, end, strict=True))
        event = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        devtools.send("Input.dispatchTouchEvent", event)
    try:
        yield
    finally:
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag_by_touch(page, start, end):
    with hold_touch_drag(page, start, end):
        pass


@contextmanager
def use_narrow_viewport(page):
    """Resize the page to a small phone's width until exit, which is much faster than loading it again."""
    original_size = page.viewport_size
    page.set_viewport_size(NARROW_VIEWPORT)
    wait_until_rendered(page, has_figure=False)
    yield
    page.set_viewport_size(original_size)
