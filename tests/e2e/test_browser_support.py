"""Older browsers, simulated by removing features from Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.driver import REPOSITORY_ROOT
from tests.e2e.page_actions import (
    MIN_DRAWN_CANVAS_LENGTH,
    PLANE,
    expect_url_parameter,
    get_plane_point,
    get_readout,
    read_canvas,
)

# Absent from Safari 17, Chrome 112 or Firefox 121.
REMOVE_NEWER_FEATURES = """
    const remove = (owner, names) => names.split(" ").forEach((name) => delete owner[name]);
    remove(Iterator.prototype, "toArray map filter take drop flatMap reduce forEach some every find");
    remove(Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom");
    remove(Promise, "withResolvers try");
    remove(Object, "groupBy");
    remove(Map, "groupBy");
    remove(Array, "fromAsync");
    remove(RegExp, "escape");
    remove(URL, "parse canParse");
    remove(AbortSignal, "any");
    remove(Uint8Array, "fromBase64");
    remove(Element.prototype, "checkVisibility");
    remove(CanvasRenderingContext2D.prototype, "reset");
    remove(Intl, "Segmenter DurationFormat");
    remove(window, "Iterator URLPattern Float16Array Temporal requestIdleCallback");
"""
REMOVE_UNICODE_SETS = "delete RegExp.prototype.unicodeSets;"
REMOVE_HAS_SELECTOR = "CSS.supports = (condition) => !condition.includes(':has');"
# Older versions of iOS report a tap's click as a mouse's.
EMULATE_OLD_IPHONE = """
    delete CanvasRenderingContext2D.prototype.reset;
    addEventListener("click", (event) => Object.defineProperty(event, "pointerType", { value: "mouse" }), true);
"""


@pytest.fixture
def unchecked_page(browser):
    """A page whose scripts may throw without failing the test."""
    with browser.new_page() as page:
        yield page


def test_oldest_supported_browser_runs_app(open_page):
    page = open_page("ties-and-k?k=35", init_script=REMOVE_NEWER_FEATURES)
    expect(get_readout(page, "k")).to_have_text("35")
    expect(page.get_by_text("too old")).to_have_count(0)


def test_old_iphone_taps_figure(open_page):
    page = open_page("?k=5", device="phone", init_script=EMULATE_OLD_IPHONE)
    page.locator(PLANE).scroll_into_view_if_needed()
    assert len(read_canvas(page)) > MIN_DRAWN_CANVAS_LENGTH
    page.touchscreen.tap(*get_plane_point(page, 0.85, 0.15))
    expect_url_parameter(page, r"q=[789][\d.]*_[\d.]*")


@pytest.mark.parametrize("script", [REMOVE_UNICODE_SETS + REMOVE_NEWER_FEATURES, REMOVE_HAS_SELECTOR], ids=["v", "has"])
def test_unsupported_browser_sees_documented_minimum(unchecked_page, server_url, script):
    documentation = " ".join((REPOSITORY_ROOT / "docs/deployment.md").read_text().split())
    unchecked_page.add_init_script(script)
    unchecked_page.goto(server_url)
    alert = unchecked_page.get_by_role("alert")
    expect(alert).to_contain_text("too old")
    expect(alert).to_be_in_viewport()
    minimum_versions = re.findall(r"[A-Z]\w+ \d+", alert.text_content())
    assert minimum_versions
    assert [version for version in minimum_versions if version not in documentation] == []


def test_failure_to_draw_is_reported(open_page):
    page = open_page("", init_script="delete window.DecompressionStream", wait_for="script")
    expect(page.get_by_role("alert")).to_contain_text("too old")


def test_join_page_warns_only_after_error(unchecked_page, server_url):
    unchecked_page.add_init_script(REMOVE_UNICODE_SETS)
    unchecked_page.goto(f"{server_url}/join")
    expect(unchecked_page.get_by_text("too old")).to_have_count(0)
    unchecked_page.evaluate("reportError(new SyntaxError())")
    expect(unchecked_page.get_by_text("too old")).to_be_visible()
