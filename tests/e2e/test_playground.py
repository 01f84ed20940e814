"""Editing, saving and recovering a drawing. A point is (x, y, label), on a grid of 1000 × 700."""

from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from pages.state.freeform_parameters import DRAWING
from tests.e2e.driver import wait_until, wait_until_rendered
from tests.e2e.page_actions import (
    PLANE,
    download_file,
    drag_by_touch,
    expect_heading,
    expect_point_count,
    expect_url_parameter,
    get_button,
    get_button_by_name,
    get_plane_point,
    get_readout,
    get_slider,
    hold_mouse_drag,
    read_canvas,
    upload_file,
)

BLANK_ROUTE = "playground?board=blank"
FIRST_CLASS_RGBA = (0, 114, 178, 255)
RECORD_OFFSCREEN_TEXT = """() => {
  const fillText = CanvasRenderingContext2D.prototype.fillText;
  window.offscreenText = [];
  CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    if (!this.canvas.isConnected) offscreenText.push(text);
    fillText.call(this, text, ...rest);
  };
}"""


@pytest.fixture
def page(open_page):
    return open_page(BLANK_ROUTE)


def read_points(page):
    """Return the points in the page's URL."""
    parameters = parse_qs(urlsplit(page.evaluate("location.href")).query)
    return DRAWING.parse(parameters.get("points", [None])[0]) or ()


def wait_for_points(page, predicate):
    """Wait until the points in the URL satisfy `predicate`, and return them."""
    wait_until(lambda: predicate(read_points(page)), "the expected points in the URL")
    wait_until_rendered(page)
    return read_points(page)


def wait_for_labels(page, expected_labels):
    return wait_for_points(page, lambda points: [label for _, _, label in points] == expected_labels)


def click_plane(page, x_proportion, y_proportion=0.5):
    page.mouse.click(*get_plane_point(page, x_proportion, y_proportion))


def add_three_points(page):
    for x_proportion in (0.3, 0.5, 0.7):
        click_plane(page, x_proportion)
    expect_point_count(page, 3)
    expect_url_parameter(page, "drawn=3")


def test_mouse_edits_can_be_undone(page):
    click_plane(page, 0.3, 0.3)
    get_button_by_name(page, "class 4").click()
    click_plane(page, 0.8, 0.7)
    first, second = wait_for_labels(page, [0, 4])
    expect(get_readout(page, "Leave-one-out error")).to_be_visible()

    original_canvas = read_canvas(page)
    with hold_mouse_drag(page, get_plane_point(page, 0.3, 0.3), get_plane_point(page, 0.3, 0.7)):
        wait_until(lambda: read_canvas(page) != original_canvas, "the figure to follow the drag")
    moved, _ = wait_for_points(page, lambda points: points[0] != first)
    assert moved[0] == first[0]
    assert moved[1] < first[1] - 200

    get_button_by_name(page, "Relabel").click()
    click_plane(page, 0.3, 0.7)
    wait_for_labels(page, [4, 4])
    get_button_by_name(page, "Delete").click()
    click_plane(page, 0.3, 0.7)
    assert wait_for_labels(page, [4]) == (second,)

    for _ in range(3):
        get_button_by_name(page, "Undo").click()
    wait_for_points(page, lambda points: points == (first, second))
    page.reload()
    expect_point_count(page, 2)


def test_keyboard_edits(page):
    def press_keys(*keys, expected):
        for key in keys:
            page.locator(".crosshair").press(key)
        wait_for_points(page, lambda points: points == expected)

    press_keys("2", "Enter", expected=((500, 350, 2),))
    press_keys("Enter", "ArrowRight", "Enter", expected=((520, 350, 2),))
    press_keys("Delete", expected=())
    press_keys("Control+z", expected=((520, 350, 2),))


def test_touch_edits(open_page):
    page = open_page(BLANK_ROUTE, device="phone")
    page.locator(PLANE).scroll_into_view_if_needed()
    page.touchscreen.tap(*get_plane_point(page, 0.3, 0.3))
    (tapped,) = wait_for_labels(page, [0])
    drag_by_touch(page, get_plane_point(page, 0.3, 0.3), get_plane_point(page, 0.8, 0.3))
    (dragged,) = wait_for_points(page, lambda points: points != (tapped,))
    assert dragged[0] > tapped[0] + 400


def test_undo_and_redo_cover_reset_upload_and_preset(page):
    add_three_points(page)
    get_button(page, "Reset").click()
    expect_point_count(page, 0)
    get_button(page, "Open saved points").click()
    upload_file(page, b"x1,x2,class,board\n0,0,class 0,blank\n")
    expect_point_count(page, 1)
    page.get_by_role("combobox", name="Start from").click()
    page.get_by_role("option", name="Iris petals").click()
    expect_point_count(page, 150)
    for button_name, expected_counts in (("Undo", (1, 0, 3, 2)), ("Redo", (3, 0, 1, 150))):
        for count in expected_counts:
            get_button_by_name(page, button_name).click()
            expect_point_count(page, count)
    expect_url_parameter(page, "board=iris")


def test_truncated_url_is_reported(page):
    add_three_points(page)
    complete_url = page.url
    for removed_length, expected_count in ((5, 2), (7, 1), (15, 0), (16, 0), (40, 0)):
        page.goto(complete_url[:-removed_length])
        expect(page.get_by_role("alert")).to_contain_text("cut short")
        expect_point_count(page, expected_count)
    get_button(page, "Reset").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_csv_round_trips(open_page):
    csv_path = download_file(get_button(open_page("playground?board=spirals"), "Save points as CSV"))
    page = open_page(BLANK_ROUTE)
    get_button(page, "Open saved points").click()
    upload_file(page, csv_path.read_bytes())
    expect_url_parameter(page, "board=spirals")
    expect_point_count(page, 160)


def test_csv_error_is_visible(page):
    get_button(page, "Open saved points").click()
    upload_file(page, b"a,b,kind\n0.1,0.2,x\n0.3,0.4,y\n")
    error = page.get_by_text("Your drawing is unchanged")
    expect(error).to_be_in_viewport(ratio=1)
    error.click(trial=True)  # fails if another element covers it


class TestComparisonOnPhone:
    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, page_pool):
        with page_pool.lease() as open_page:
            yield open_page("playground?compare=yes", device="phone")

    def test_slider_is_in_viewport_with_figure(self, page):
        page.locator(".plane .stage").first.evaluate("(stage) => stage.scrollIntoView({ block: 'center' })")
        expect(get_slider(page)).to_be_in_viewport(ratio=1)
        expect_heading(page, "Setting B")

    def test_png_has_class_color(self, page):
        with Image.open(download_file(get_button_by_name(page, "Save as PNG"))) as image:
            assert FIRST_CLASS_RGBA in {color for _, color in image.getcolors(10**6)}

    def test_png_legend_has_only_drawn_classes(self, page):
        page.evaluate(RECORD_OFFSCREEN_TEXT)
        download_file(get_button_by_name(page, "Save as PNG"))
        png_text = " ".join(page.evaluate("offscreenText"))
        assert " 0 1 " in png_text
        assert "0 1 2" not in png_text
