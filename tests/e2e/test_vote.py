"""A poll, with the presenter's slide and the phones each in a browser of its own."""

import pytest
from playwright.sync_api import expect

from tests.e2e.axe import find_axe_violations
from tests.e2e.driver import wait_until_rendered
from tests.e2e.page_actions import VERDICT, download_file, expect_url_parameter, get_button_by_name, measure_overflow
from tests.e2e.poll_actions import cast_vote, expect_status, get_poll_bar, open_room

SLIDE_ROUTE = "ties-and-k?step=iris&present=1"
OBSERVER_TEXT = "The phones are following another tab."
MAX_JOIN_PAGE_BYTES = 40_000
# The poll ignores a press that follows another within a second. This moves the page's clock past that interval, and
# then presses the key `count` times in one task. It returns the poll bar's text, in which a warning is only brief.
PRESS_REVEAL_KEY = """(count) => {
  const now = performance.now.bind(performance);
  performance.now = () => now() + 1100;
  for (let i = 0; i < count; i++) document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "b" }));
  return document.querySelector(".vote-strip").textContent;
}"""
RECORD_RECEIVED_MESSAGES = """
  window.receivedMessages = [];
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => receivedMessages.push(JSON.parse(data)));
    }
  };
"""


@pytest.fixture
def slide(open_page):
    return open_page(SLIDE_ROUTE)


@pytest.fixture
def room_code(slide):
    return open_room(slide)


@pytest.fixture
def open_phone(open_page, room_code):
    return lambda: open_page(
        f"join?room={room_code}", device="phone", init_script=RECORD_RECEIVED_MESSAGES, wait_for="load"
    )


@pytest.fixture
def phone(slide, open_phone):
    """A phone that has voted for A."""
    phone = open_phone()
    cast_vote(phone, "A")
    expect(get_poll_bar(slide)).to_contain_text("1 vote ·")
    return phone


def advance_poll(slide):
    slide.evaluate(PRESS_REVEAL_KEY, 1)


def duplicate_tab(page):
    """Return a tab at the same URL, with a copy of the sessionStorage of `page`."""
    with page.context.expect_page() as opened:
        page.evaluate("void open(location.href)")
    return opened.value


def test_two_rounds_of_peer_instruction(slide, open_phone):
    poll_bar = get_poll_bar(slide)
    phones = [open_phone() for _ in range(3)]
    cast_vote(phones[0], "B")  # and then changed
    for phone, letter in zip(phones, "AAC", strict=True):
        cast_vote(phone, letter)
    expect(poll_bar).to_contain_text("3 votes")
    expect(poll_bar).not_to_contain_text("%")
    advance_poll(slide)
    expect(poll_bar.locator(".column")).to_have_text(["67%A", "0%B", "33%C"])
    expect(phones[0].locator(".option").first).to_be_disabled()

    advance_poll(slide)
    for phone, letter in zip(phones, "BBC", strict=True):
        cast_vote(phone, letter)
    expect(poll_bar).to_contain_text("3 second votes")
    polls = [message["poll"] for message in phones[0].evaluate("receivedMessages") if message.get("poll")]
    assert {poll["right"] for poll in polls} == {None}, "A phone received the answer before it was revealed."

    advance_poll(slide)
    expect(poll_bar.locator(".column")).to_have_text(["67%A", "0%B ✓", "33%C", "0%A", "67%B ✓", "33%C"])
    expect_status(phones[2], "The answer is B. You chose C.")
    expect(slide.get_by_role("button", name="Why not C?")).to_be_visible()
    advance_poll(slide)
    expect(slide.get_by_text("Not C,")).to_be_visible()
    wait_until_rendered(slide)
    assert measure_overflow(slide) == 0
    assert find_axe_violations(slide) == []

    slide.keyboard.press("PageDown")
    expect_url_parameter(slide, "step=choose")
    expect_status(phones[0], "Choose one.")
    get_button_by_name(slide, "Room").click()
    csv_path = download_file(slide.get_by_role("button", name="Download the counts"))
    last_column = [line.split(",")[-1] for line in csv_path.read_text(encoding="utf-8-sig").splitlines()]
    assert last_column == ["votes", "2", "0", "1", "0", "2", "1"]


def test_double_press_does_not_reveal_empty_poll(slide, room_code):
    expect(get_poll_bar(slide)).to_contain_text("0 votes")
    assert "Nobody has voted yet" in slide.evaluate(PRESS_REVEAL_KEY, 2)
    get_button_by_name(slide, "Share").click()  # the server handles this after any request to reveal
    expect(slide.get_by_text("Open in present mode")).to_be_visible()
    expect(slide.get_by_text(VERDICT)).to_have_count(0)


def test_typed_room_code_is_validated(open_page, room_code):
    phone = open_page("join/", device="phone", wait_for="load")
    for text, message in (
        ("AB", "six letters"),
        ("BBBBBB", "No room has that code"),
        (f" {room_code.lower()}", "Choose one"),
    ):
        phone.get_by_label("Room code").fill(text)
        phone.get_by_role("button", name="Join").tap()
        expect_status(phone, message)


def test_join_page_is_small_and_accessible(phone):
    sizes = phone.evaluate("performance.getEntries().map((entry) => entry.decodedBodySize ?? 0)")
    assert sum(sizes) < MAX_JOIN_PAGE_BYTES
    assert find_axe_violations(phone) == []


def test_secret_is_not_on_slide(slide, room_code):
    secret = slide.evaluate("JSON.parse(localStorage['knn-lab.room']).secret")
    assert secret not in slide.url + slide.content()


def test_vote_survives_reload(slide, phone):
    for page in (phone, slide):
        page.reload()
    expect_status(phone, "Your vote for A is counted")
    expect(get_poll_bar(slide)).to_contain_text("1 vote ·")


def test_phone_reconnects_on_waking(phone):
    with phone.expect_websocket():
        phone.evaluate("document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))")
    cast_vote(phone, "B")


def test_closing_needs_confirmation(slide, phone):
    get_button_by_name(slide, "Room").click()
    slide.get_by_role("button", name="Close the room").dblclick()  # the second click must not confirm
    cast_vote(phone, "B")
    slide.get_by_role("button", name="Yes, close it").click()
    expect_status(phone, "This room has closed")
    expect(get_poll_bar(slide)).to_be_hidden()


def test_caption_stays_below_table(open_page):
    slide = open_page("evaluation?step=laboratory&present=1")
    open_room(slide)
    wait_until_rendered(slide)
    table_box = slide.locator(".board table").bounding_box()
    assert table_box["y"] + table_box["height"] <= slide.locator(".board .caption").bounding_box()["y"]


def test_duplicate_tab_cannot_reveal(slide, phone):
    duplicate = duplicate_tab(slide)
    expect(get_poll_bar(duplicate)).to_contain_text(OBSERVER_TEXT)
    duplicate.keyboard.press("b")
    expect(duplicate.get_by_text(VERDICT)).to_be_visible()
    expect(get_poll_bar(duplicate)).to_contain_text("will show them this answer")
    slide.reload()
    expect(get_poll_bar(slide)).to_contain_text("1 vote ·")
    cast_vote(phone, "B")


def test_room_moves_only_on_request(slide, phone, server_url):
    question = phone.locator("h2").text_content()
    second_tab = slide.context.new_page()
    second_tab.goto(f"{server_url}/voting?step=tally&present=1")
    expect(get_poll_bar(second_tab)).to_contain_text(OBSERVER_TEXT)
    cast_vote(phone, "B")
    expect(phone.locator("h2")).to_have_text(question)

    second_tab.get_by_role("button", name="Move the room here").click()
    expect(phone.locator("h2")).not_to_have_text(question)
    slide.get_by_role("button", name="Move the room here").click()
    expect_status(phone, "Your vote for B is counted")


def test_tabs_of_one_browser_are_one_phone(slide, phone):
    cast_vote(duplicate_tab(phone), "B")
    expect_status(phone, "Your vote for B is counted")
    expect(get_poll_bar(slide)).to_contain_text("1 vote · 1 phone in the room")
