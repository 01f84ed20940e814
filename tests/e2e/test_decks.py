"""Presenting and sharing a deck. test_deck_editor.py covers editing one."""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.driver import wait_until_rendered
from tests.e2e.page_actions import (
    VERDICT,
    click_button,
    download_file,
    expect_heading,
    expect_point_count,
    expect_slider_value,
    expect_url_parameter,
    get_button_by_name,
    get_readout,
    get_slider,
    measure_horizontal_overflow,
)

REFERENCE_DIRECTORY = Path(__file__).with_name("reference")
VERSION_1_DECK = json.loads((REFERENCE_DIRECTORY / "deck-1.json").read_bytes())
VERSION_1_ROUTE = (REFERENCE_DIRECTORY / "deck-1.txt").read_text().strip()
PRIVATE_NOTE = "<i>Private</i> remark"
ITEMS = [
    {"scene": "ties-and-k/iris?k=150", "title": "Iris", "note": ""},
    {"scene": "voting/tally", "title": "Ask several neighbours", "note": PRIVATE_NOTE},
    {"scene": "search/prune", "title": "Pruning", "note": ""},
    {"scene": "practice?question=precision", "title": "Precision", "note": ""},
]
RECORD_SENT_MESSAGES = """
  window.sentMessages = [];
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    sentMessages.push(typeof data === "string" ? data : new TextDecoder().decode(data));
    send.call(this, data);
  };
"""


def build_storage_script(items):
    """Return an init script that stores one deck of `items`, unless a deck is already stored."""
    stored = {"version": 1, "current": "a1", "decks": [{"id": "a1", "title": "Week 5", "items": items}]}
    return f"localStorage['knn-lab.decks'] ??= {json.dumps(json.dumps(stored))};"


def open_notes_window(slide):
    with slide.context.expect_page() as opened:
        click_button(slide, "Notes window")
    return opened.value


@pytest.fixture
def slide(open_page):
    """The first slide of a deck of ITEMS."""
    page = open_page("teach", init_script=build_storage_script(ITEMS) + RECORD_SENT_MESSAGES, wait_for="script")
    click_button(page, "Present")
    expect_slider_value(page, 150)
    expect(page.get_by_text("1 of 4")).to_be_visible()
    return page


def test_scene_is_added_once_with_its_settings(open_page):
    page = open_page("ties-and-k?step=iris&answer=skip")
    get_slider(page).press("End")
    expect_url_parameter(page, "k=150")
    for _ in range(2):
        click_button(page, "+ Add to deck")
    (deck,) = json.loads(page.evaluate("localStorage['knn-lab.decks']"))["decks"]
    assert deck["title"] == "My deck"
    assert [item["scene"] for item in deck["items"]] == ["ties-and-k/iris?k=150"]


def test_notes_stay_in_notes_window(slide):
    notes = open_notes_window(slide)
    expect(notes.get_by_text("Ask several neighbours")).to_be_visible()  # the next slide's title
    notes.keyboard.press("PageDown")
    expect(notes.get_by_text(PRIVATE_NOTE)).to_be_visible()
    expect(notes.get_by_text("more of them ✓")).to_be_visible()
    expect_heading(slide, "Ask several neighbours")
    wait_until_rendered(slide)
    assert not re.search("Private|has one vote", slide.locator("body").inner_text())
    slide.keyboard.press("b")
    expect(notes.get_by_text("The answer is showing")).to_be_visible()
    sent_messages = slide.evaluate("sentMessages")
    assert sent_messages
    assert not any("Private" in message for message in sent_messages)


def test_position_and_answers_survive_reload(slide):
    slide.keyboard.press("PageDown")
    expect_heading(slide, "Ask several neighbours")
    wait_until_rendered(slide)
    slide.keyboard.press("b")
    expect(slide.get_by_text(VERDICT)).to_be_visible()
    for _ in range(2):
        slide.keyboard.press("PageDown")
    expect_heading(slide, "Precision at a threshold")
    slide.reload()
    expect(slide.get_by_text("4 of 4")).to_be_visible()
    for _ in range(2):
        slide.keyboard.press("PageUp")
    expect(slide.locator(".st-key-step-voting-tally .st-key-verdict")).to_be_visible()


def test_shared_url_omits_deck_position(slide):
    click_button(slide, "Share")
    expect(slide.get_by_role("dialog").locator("code").first).not_to_contain_text("deck=")


def test_editor_hides_notes_after_presenting(slide, server_url):
    slide.goto(f"{server_url}/teach")  # this tab may still be on the projector
    expect(slide.locator(".editor li a")).to_have_count(len(ITEMS))
    expect(slide.get_by_label("Note on scene 2")).to_have_count(0)
    click_button(slide, "Show the notes")
    expect(slide.get_by_label("Note on scene 2")).to_have_value(PRIVATE_NOTE)


def test_second_tab_finds_deck(slide, server_url):
    second_tab = slide.context.new_page()
    second_tab.goto(f"{server_url}/search?step=prune&present=1&deck=3")
    expect(second_tab.get_by_text("3 of 4")).to_be_visible()


def test_position_without_deck_is_ignored(open_page):
    expect(open_page("voting?deck=3").locator(".st-key-next")).to_be_visible()


def test_version_1_url_opens(open_page):
    page = open_page(f"{VERSION_1_ROUTE}.", wait_for="load")  # with the full stop of a sentence that quoted it
    click_button(page, "Add to my decks")
    assert json.loads(download_file(get_button_by_name(page, "Save as a file")).read_bytes()) == VERSION_1_DECK


INVALID_ROUTES = {
    "truncated": (VERSION_1_ROUTE[:-9], "cut short"),
    "oversized": ("deck#1." + urlsafe_b64encode(zlib.compress(b" " * 5_000_000)).decode(), "too large"),
    "later version": ("deck#2.AA", "later release"),
    "no fragment": ("deck", "cut short"),
}


@pytest.mark.parametrize(("route", "message"), INVALID_ROUTES.values(), ids=INVALID_ROUTES)
def test_invalid_url_is_rejected(open_page, route, message):
    expect(open_page(route, wait_for="load").get_by_role("status")).to_contain_text(message)


@pytest.fixture(scope="module")
def student_url(page_pool):
    with page_pool.lease() as open_page:
        page = open_page("teach", init_script=build_storage_script(VERSION_1_DECK["items"]), wait_for="script")
        click_button(page, "Link for students")
        url_input = page.get_by_label("The link")
        expect(url_input).not_to_be_empty()
        return url_input.input_value()


def test_student_url_omits_notes(student_url):
    assert "back row" in json.dumps(VERSION_1_DECK)
    assert b"back row" not in zlib.decompress(urlsafe_b64decode(student_url.split("#1.")[1] + "==="))


def test_student_follows_deck_on_phone(open_page, student_url):
    page = open_page(student_url, device="phone", wait_for="load")
    expect_heading(page, "Week 5")
    click_button(page, "Start")
    expect(get_readout(page, "k")).to_have_text("35")
    page.locator(".st-key-options button").first.tap()
    click_button(page, "Next in the deck")
    expect_heading(page, "The score to beat")
    assert measure_horizontal_overflow(page) == 0
    click_button(page, "Next")
    expect_point_count(page, 2)
    page.go_back()
    expect(page.get_by_text("2 of 3: Practice")).to_be_visible()
    click_button(page, "Leave the deck")
    expect(page.get_by_role("button", name="Next question")).to_be_visible()
