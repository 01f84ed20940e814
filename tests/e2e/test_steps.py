"""The layout and accessibility of every step. Each is loaded once, and measured on a desktop, a phone and a slide."""

from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect

from pages.course.registry import LESSONS
from tests.e2e.axe import find_axe_violations, find_dark_theme_violations
from tests.e2e.driver import wait_until_rendered
from tests.e2e.labels import FIND_LABEL_ERRORS, RECORD_LABELS
from tests.e2e.page_actions import (
    VERDICT,
    get_heading,
    measure_horizontal_overflow,
    measure_overflow,
    use_narrow_viewport,
)
from tests.support.step_helpers import build_step_content

STEP_IDS = [step.step_id for lesson in LESSONS.values() for step in lesson.steps.values()]
FIGURE = ".st-key-figure"
MIN_DESCRIPTION_LENGTH = 30
LIST_ELEMENT_KINDS = """(elements) => elements.map(
  (element) => [element.localName, element.role, element.dataset?.testid].join()
)"""


@dataclass
class StepReport:
    """The measurements of one step. Overflows are in pixels, by the state of the page."""

    outside_viewport: list[str] = field(default_factory=list)
    horizontal_overflows: dict[str, int] = field(default_factory=dict)
    slide_overflows: dict[str, int] = field(default_factory=dict)
    render_errors: list[str] = field(default_factory=list)
    canvas_descriptions: list[str] = field(default_factory=list)
    label_errors: list[str] = field(default_factory=list)
    axe_violations: list[str] = field(default_factory=list)
    has_explanation_on_slide: bool = False


def inspect_desktop(page, report):
    """Measure the step before and after choosing its first option."""

    def check_in_viewport(name, locator, ratio=None):
        try:
            expect(locator).to_be_in_viewport(ratio=ratio)
        except AssertionError:
            report.outside_viewport.append(name)

    check_in_viewport("heading", page.locator("h2"))
    check_in_viewport("figure before the answer", page.locator(FIGURE), 0.995)
    page.locator(".st-key-options button").first.click()
    page.locator(".st-key-read-on button").wait_for()
    wait_until_rendered(page)
    check_in_viewport("verdict", page.get_by_text(VERDICT).first)
    check_in_viewport("figure after the answer", page.locator(FIGURE), 0.995)
    report.horizontal_overflows["desktop"] = measure_horizontal_overflow(page)
    report.render_errors = page.locator(".katex-error, [data-testid=stException]").all_text_contents()
    canvases = page.locator(".stage > canvas")
    report.canvas_descriptions = canvases.evaluate_all("(canvases) => canvases.map((canvas) => canvas.ariaLabel)")


def inspect_phone(page, report):
    report.label_errors = page.locator(FIGURE).evaluate(FIND_LABEL_ERRORS)
    report.horizontal_overflows["phone"] = measure_horizontal_overflow(page)
    step_bar = page.locator(".st-key-bar [role=radiogroup]")
    report.horizontal_overflows["phone's step bar"] = step_bar.evaluate("(bar) => bar.scrollWidth - bar.clientWidth")


def inspect_slide(page, report, option_id):
    """Present the step, and measure it before and after choosing the option `option_id`."""
    page.locator(".st-key-present button").click()
    page.locator(".st-key-answer-skip button", has_text="Reveal").wait_for()
    wait_until_rendered(page)
    report.slide_overflows["question"] = measure_overflow(page)
    page.locator(f".st-key-answer-{option_id} button").click()
    page.locator(".st-key-verdict").wait_for()
    wait_until_rendered(page)
    report.slide_overflows["answer"] = measure_overflow(page)
    report.has_explanation_on_slide = get_heading(page, "Why").is_visible()


def find_longest_wrong_option(step_id):
    """Return the ID of the wrong option whose text and feedback take the most space on a slide."""
    options = build_step_content(step_id).question.wrong_options
    return max(options, key=lambda option: len(option.text + option.feedback)).id


@pytest.fixture(scope="module")
def scanned_element_kinds():
    """The kinds of element that axe has scanned. Steps share their markup, so only one with a new kind is scanned."""
    return set()


@pytest.fixture(scope="module", params=STEP_IDS)
def report(request, page_pool, scanned_element_kinds):
    lesson_path, step_name = request.param.split("/")
    report = StepReport()
    with page_pool.lease() as open_page:
        page = open_page(f"{lesson_path}?step={step_name}", init_script=RECORD_LABELS)
        inspect_desktop(page, report)
        element_kinds = set(page.locator("[class*=st-key-step-] :not(.katex *)").evaluate_all(LIST_ELEMENT_KINDS))
        has_new_markup = not element_kinds <= scanned_element_kinds
        scanned_element_kinds |= element_kinds
        if has_new_markup:
            report.axe_violations += find_axe_violations(page)
        with use_narrow_viewport(page):
            inspect_phone(page, report)
            if has_new_markup:
                report.axe_violations += find_dark_theme_violations(page)
        inspect_slide(page, report, find_longest_wrong_option(request.param))
    return report


def test_figure_and_verdict_are_in_viewport(report):
    assert report.outside_viewport == []


def test_no_horizontal_overflow(report):
    assert set(report.horizontal_overflows.values()) == {0}, report.horizontal_overflows


def test_no_render_errors(report):
    assert report.render_errors == []


def test_canvases_have_descriptions(report):
    assert all(len(description) > MIN_DESCRIPTION_LENGTH for description in report.canvas_descriptions)


def test_labels_are_legible_on_phone(report):
    assert report.label_errors == []


def test_no_axe_violations(report):
    assert set(report.axe_violations) == set()


def test_slide_does_not_scroll(report):
    assert report.slide_overflows == {"question": 0, "answer": 0}


def test_slide_omits_explanation(report):
    assert not report.has_explanation_on_slide
