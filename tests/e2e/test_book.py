"""The exported book, opened from disk and from a static host under a sub-path."""

import re
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from pages.course.registry import GUIDED_LESSONS
from tests.e2e.axe import find_axe_violations
from tests.e2e.page_actions import (
    VERDICT,
    expect_slider_value,
    get_button_by_name,
    get_center,
    get_heading,
    get_slider,
)
from tests.e2e.page_pool import DEVICES

pytestmark = pytest.mark.xdist_group("book")

MAX_BOOK_BYTES = 15e6
LINK_PATTERN = re.compile(r'(?:href|src)="(?!data:)([^"#]*)#?([^"]*)"')
READ_OPACITY = """(canvas, [x, y]) => {
  const box = canvas.getBoundingClientRect();
  const scale = canvas.width / box.width;
  return canvas.getContext("2d").getImageData((x - box.x) * scale, (y - box.y) * scale, 1, 1).data[3];
}"""


@pytest.fixture(scope="module")
def hosted_url(book_directory):
    handler = partial(SimpleHTTPRequestHandler, directory=book_directory.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a%20course/knn"
        server.shutdown()


@pytest.fixture
def open_book(browser, book_directory):
    """A function that opens a page of the book. The test fails if a script throws or a request leaves the book."""
    errors = []

    def open_book(path, base_url=None, device="desktop", **context_options):
        base_url = base_url or book_directory.as_uri()

        def check_url(request):
            if not request.url.startswith((base_url, "data:")):
                errors.append(f"External request to {request.url}")

        page = exit_stack.enter_context(browser.new_page(**DEVICES[device] | context_options))
        page.on("request", check_url)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(f"{base_url}/{path}")
        wait_for_figures(page)
        return page

    with ExitStack() as exit_stack:
        yield open_book
    assert errors == []


def wait_for_figures(page):
    page.locator("body[data-loaded]").wait_for()
    expect(page.locator("figure .board[data-frame]")).to_have_count(page.locator("figure").count())


def test_size_is_within_limit(book_directory):
    assert sum(path.stat().st_size for path in book_directory.rglob("*")) < MAX_BOOK_BYTES


def test_links_resolve(book_directory):
    for path in book_directory.rglob("*.html"):
        for target, anchor in set(LINK_PATTERN.findall(path.read_text())):
            target_text = (path.parent / target if target else path).read_text()
            assert not anchor or f'id="{anchor}"' in target_text, (path, target, anchor)


@pytest.mark.parametrize("lesson_path", GUIDED_LESSONS)
def test_steps_can_be_answered_on_phone(open_book, lesson_path):
    page = open_book(f"{lesson_path}.html", device="phone")
    for step_name in GUIDED_LESSONS[lesson_path].steps:
        step = page.locator(f"#{step_name}")
        expect(get_heading(step, "Why")).to_be_hidden()
        step.locator(".options button").first.tap()
        expect(step.get_by_text(VERDICT)).to_be_in_viewport()
        expect(get_heading(step, "Why")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth - innerWidth") == 0


@pytest.mark.parametrize("is_hosted", [False, True], ids=["disk", "hosted"])
def test_controls_update_figure(open_book, hosted_url, is_hosted):
    page = open_book("distance-and-scale.html#scalers", hosted_url if is_hosted else None)
    step = page.locator("#scalers")
    expect(step.locator("figure")).to_be_in_viewport(ratio=1)
    accuracy = step.locator(".readout .number").first
    expect(accuracy).to_have_text("0.77")
    get_button_by_name(step, "SD").click()
    expect(accuracy).to_have_text("0.94")

    canvas = step.locator("canvas[role=img]")
    original_voters = canvas.get_attribute("data-voters")
    page.mouse.click(*get_center(canvas))
    expect(canvas).not_to_have_attribute("data-voters", original_voters)

    get_slider(page.locator("#stretch")).press("End")
    expect(page.locator("#stretch .readout .number").first).to_have_text("0.30")


def test_answer_and_settings_survive_reload(open_book):
    page = open_book("ties-and-k.html#pocket")
    step = page.locator("#pocket")
    step.get_by_role("button", name="cleaner outline").click()
    expect_slider_value(step, 9)
    step.locator(".why .show").first.click()
    page.reload()
    expect(step.get_by_text("At first it does")).to_be_visible()
    expect_slider_value(step, 101)


def test_index_resumes_last_step(open_book):
    page = open_book("ties-and-k.html#pocket")
    step = page.locator("#pocket")
    option = step.get_by_role("button", name="cleaner outline")
    option.click()
    page.get_by_role("link", name="kNN Lab").click()
    expect(page.get_by_text("1 of 9 steps done")).to_be_visible()
    page.get_by_role("link", name="Carry on").click()
    expect(step.get_by_text(VERDICT)).to_be_visible()
    step.get_by_role("button", name="Reset").click()
    expect(option).to_be_visible()


def test_step_bar_ignores_answer_from_url(open_book):
    page = open_book("voting.html?step=tally&answer=skip#tally")
    # "Show me" is hidden while its example is on screen, so a locator by role would never find it.
    page.locator("#tally .why .show").first.dispatch_event("click")
    page.locator("#nearest").get_by_role("button", name="Skip to the explanation").click()
    page.reload()
    expected_label = GUIDED_LESSONS["voting"].steps["nearest"].short_label
    expect(page.get_by_role("link", name="(done)")).to_have_text([expected_label])


def test_server_action_shows_prepared_result(open_book):
    step = open_book("evaluation.html#sealed").locator("#sealed")
    expect(step.get_by_text("This page cannot test your own choice").first).to_be_visible()
    step.get_by_role("button", name="Open the test set").click()
    expect(step.get_by_text("The figure to report is")).to_be_visible()


def test_freeform_inputs_offer_prepared_examples(open_book):
    page = open_book("pictures-and-words.html#draw")
    digit_step = page.locator("#draw")
    get_button_by_name(digit_step, "7").click()
    expect(digit_step.locator(".readout .number").first).to_have_text("7")
    expect(digit_step.get_by_text("only the prepared examples")).to_be_visible()

    text_step = page.locator("#words")
    text_step.get_by_role("button", name="Planets").click()
    get_button_by_name(text_step, "Cosine").click()
    expect(text_step.locator("tbody tr").first).to_contain_text("Giant worlds")


def test_share_dialog_has_url_and_iframe(open_book, hosted_url):
    page = open_book("ties-and-k.html?step=iris&k=35&q=nan_1&answer=constructor#iris", hosted_url)
    page.locator("#iris").get_by_role("button", name="Share").click()
    shared_url, snippet = page.locator("dialog pre").all_text_contents()
    assert shared_url == f"{hosted_url}/ties-and-k.html?step=iris&k=35&q=5.4_1.15#iris"
    page.set_content(snippet)
    iframe = page.frame_locator("iframe")
    expect_slider_value(iframe, 35)
    expect(iframe.locator(".readout .number").last).to_have_text("6.0%")
    expect(iframe.get_by_text("Predict")).to_have_count(0)


@pytest.mark.parametrize(  # the most panels, the most controls, a table and a text box
    "name", ["rare-classes-curves", "evaluation-sealed", "ties-and-k-software", "pictures-and-words-embeddings"]
)
def test_figure_fits_iframe_in_700px_column(open_book, name):
    page = open_book(f"figures/{name}.html", viewport={"width": 700, "height": 640})
    assert page.locator("html").evaluate("(root) => [root.scrollWidth, root.scrollHeight]") == [700, 640]


def test_formulas_are_typeset(open_book):
    page = open_book("consistency.html?step=chord&answer=skip#chord")
    page.get_by_text("The bound in three lines").first.click()
    expect(page.locator("#chord math[display=block]").first).to_be_visible()


class TestPrinting:
    @pytest.fixture
    def page(self, open_book):
        page = open_book("voting.html", color_scheme="dark")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.emulate_media(media="print")
        expect(page.locator(".board:visible")).to_have_count(2 * len(GUIDED_LESSONS["voting"].steps))
        return page

    def test_answers_come_last(self, page):
        expect(page.locator("#plurality").get_by_text("It answers Gentoo")).to_be_hidden()
        expect(page.locator(".answers").get_by_text("It answers Gentoo")).to_be_visible()

    def test_query_is_aligned_with_canvas(self, page):
        figure = page.locator("#plurality .on-paper")
        query_position = list(get_center(figure.locator(".handle").first))
        # The opaque lines to the query's neighbours meet under it.
        assert figure.locator("canvas[role=img]").first.evaluate(READ_OPACITY, query_position) == 255


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "path", ["index.html", "voting.html?step=formula&answer=voters", "figures/ties-and-k-iris.html"]
)
def test_no_axe_violations(open_book, path, color_scheme):
    assert find_axe_violations(open_book(path, color_scheme=color_scheme)) == []


def test_missing_figure_is_reported(browser, hosted_url):
    with browser.new_page() as page:
        page.route("**/pictures/voting-tally.js", lambda route: route.abort())
        page.goto(f"{hosted_url}/voting.html")
        expect(page.get_by_role("alert")).to_contain_text("Part of the book may be missing")
        expect(page.locator("#weights .board[data-frame]")).to_be_visible()
